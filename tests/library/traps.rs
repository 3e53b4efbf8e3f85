//! Damage that must not pass for a clean dump.

use fastrand::Rng;

use super::*;

#[test]
fn full_grids_do_not_stand_in_for_lost_puzzles() {
    assert_reads(&[
        ("puzzle,target\nnan,$S\nNaN,$S\n", "2:length 3:length"),
        ("id,puzzle_str,solution_str\n0,#NUM!,$S\n", "2:length"),
        ("id,clues,solution\n0,,$S\n1,,$S\n", "error: *column 2 'clues' may be where*"),
        ("cells,solution\nlost,$S\n", "error: *column 1 'cells' may be where*"),
        (",$S\n,$S\n", "error: *column 1 may be where*"),
        (&"oops,$S\n".repeat(3), "error: *column 1 may be where*"),
        ("a,b\n530070000600195,$S\n", "error: *column 1 'a' may be where*"),
        (&format!("level,solution\n{}", "easy,$S\n".repeat(3)), "*4:valid"),
        ("puzzle_id,clues,level,solution\na7,25,hard,$S\n", "2:valid"),
    ]);
}

#[test]
fn ruined_first_rows_are_not_titles() {
    assert_reads(&[
        ("alpha,\nbeta,\ngamma,$P\n", "1:missing 2:missing 3:valid"),
        ("My puzzles,\ngamma,$P\n", "2:valid"),
        ("oops 1.2\noops 3.4\n$P 1.2\n", "1:length 2:length 3:valid"),
        ("cells\nERROR: none found\n???\n$P\n", "2:length 3:length 4:valid"),
        ("oops\noops\n$P\n", "1:length 2:length 3:valid"),
    ]);
}

#[test]
fn marked_ids_and_other_comments() {
    assert_reads(&[
        ("#1,$P\n#2,NaN\n# a note, too\n#3,\n#4,$Q\n", "1:valid 2:length 4:missing 5:valid"),
        ("% easy\n$P\n// hard\n$Q\n%\n", "2:valid 4:valid"),
        ("%1,$P\n//2,$I\n", "1:valid 2:box"),
    ]);
}

#[test]
fn boards_that_are_not_checked_are_noticed_anywhere() {
    let far = "1,$P,easy\n".repeat(4000);
    let grid: String = (0..9).map(|row| format!("# {}\n", &PUZZLE[row * 9..][..9])).collect();
    assert_reads(&[
        (
            &format!("{far}2,$P,easy3,$I,hard\n"),
            "*4000:valid error: dump, line 4001: column 4 holds puzzles too*",
        ),
        (&format!("{far}# 2 $I\n"), "*4000:valid warning: *a comment has a board*line 4001"),
        (&format!("{far}{grid}"), "*4000:valid warning: *a comment has a board*line 4001"),
        ("$P\n$Q\n$S\n$S\n", "1:valid 2:valid 3:valid 4:valid error: *as many full grids*"),
        ("$P\n$S\n$P\n$S\n$Q\n$S\n", "1:valid 3:valid 5:changed-clue"),
    ]);
}

#[test]
fn suspicious_digits_never_pass() {
    let from_zero: String = spelled("$P\n")
        .chars()
        .map(|cell| cell.to_digit(10).map_or(cell, |digit| (b'/' + digit as u8).into()))
        .collect();
    assert_reads(&[
        (&from_zero.repeat(6), "error: *never a 9*"),
        (&format!("{}{}\n", &GRID[..15], "0".repeat(66)), "1:spreadsheet"),
        (&format!("{}\n", "0".repeat(81)), "1:valid"),
    ]);
}

#[test]
fn other_sizes_and_pointers_are_named() {
    let small = "1 0 0 4\n0 0 1 0\n0 1 0 0\n4 0 0 0\n";
    let grid: String = (0..9).map(|row| format!("{}\n", &PUZZLE[row * 9..][..9])).collect();
    assert_reads(&[
        ("puzzle\n0200430234010004\n", "*error: dump: *4x4*"),
        ("0200430234010004\n$P\n", "1:length 2:valid"),
        (&format!("{}\n", "120056".repeat(6)), "*error: dump: *6x6*"),
        (&format!("{small}\n{small}"), "*error: dump: *4x4*"),
        (&"1 0 12 4 16 0 0 0 9 10 0 0 0 2 0 3\n".repeat(16), "*error: dump: *16x16*"),
        (&format!("{grid}\n{small}\n{grid}"), "1:valid 11:length 16:valid"),
        (
            "version https://git-lfs.github.com/spec/v1\noid sha256:53\nsize 16\n",
            "error: *Git LFS*",
        ),
    ]);
}

#[test]
fn ruining_boards_changes_neither_the_layout_nor_the_rows() {
    let mut rng = Rng::with_seed(31);
    for _ in 0..3000 {
        let separator = pick(&mut rng, &[",", ";", "\t", "|"]);
        let shape =
            pick(&mut rng, &["ip", "pl", "npl", "ips", "ps", "psl", "hps", "hp", "lp", "isp"]);
        let names = pick(&mut rng, &["", "puzzle", "cells"]);
        let rows = rng.usize(2..60);
        let intact = rng.usize(..rows);
        let ruins: Vec<_> = (0..rows)
            .map(|_| pick(&mut rng, &["", "NaN", "TIMEOUT", "#NUM!", "4.3E+78", "$D", "null"]))
            .collect();
        let (top, share) = (rng.usize(..rows), rng.u8(..3));
        let ruined: Vec<bool> =
            (0..rows).map(|row| row != intact && (row < top || rng.u8(..4) < share)).collect();
        let table = |is_ruined: &dyn Fn(usize) -> bool| {
            let line = |value: &dyn Fn(char) -> String| {
                shape.chars().map(value).collect::<Vec<_>>().join(separator) + "\n"
            };
            let header = line(&|kind| match kind {
                'p' => names.into(),
                's' => "solution".into(),
                'l' => "level".into(),
                _ => "id".into(),
            });
            let row = |row: usize| {
                line(&|kind| match kind {
                    'p' => if is_ruined(row) { ruins[row] } else { "$P" }.into(),
                    's' => "$S".into(),
                    'l' => "very hard".into(),
                    'i' => row.to_string(),
                    'h' => format!("#{row}"),
                    _ => format!("p{row}"),
                })
            };
            spelled(
                &(0..rows)
                    .map(row)
                    .fold(if names.is_empty() { String::new() } else { header }, |text, row| {
                        text + &row
                    }),
            )
        };
        let outline = |text: &str| {
            let summary = Check::new(Options::default())
                .run([Input::reader("dump", text.as_bytes())])
                .expect(text);
            (
                summary.inputs()[0].layout().to_owned(),
                summary.boards(),
                summary.count(ninefold::Status::Valid),
            )
        };
        let (layout, boards, _) = outline(&table(&|_| false));
        let damaged = table(&|row| ruined[row]);
        assert_eq!(
            outline(&damaged),
            (layout, boards, ruined.iter().filter(|ruined| !**ruined).count() as u64),
            "{damaged}"
        );
    }
}

#[test]
fn one_damaged_grid_changes_one_row() {
    let mut rng = Rng::with_seed(32);
    for _ in 0..2000 {
        let between = pick(
            &mut rng,
            &["\n", "\n\n", "Grid 7\n", "# puzzle 7\n", "\n20240101\n", "=====\n", ""],
        );
        let band_gap =
            if between.is_empty() { "" } else { pick(&mut rng, &["", "", "\n", "---+---+---\n"]) };
        let (count, damage) = (rng.usize(3..14), rng.u8(..6));
        // Without gaps, a last row that stands twice at the end is the start of another grid.
        let victim = rng.usize(..count - usize::from(between.is_empty() && damage == 4));
        let row = rng.usize(..9);
        let mut text = String::new();
        for grid in 0..count {
            // Each grid has its own digits, so that rows of two do not fit together.
            let mut digits: Vec<char> = ('1'..='9').collect();
            rng.shuffle(&mut digits);
            let cells: String = GRID
                .bytes()
                .map(|digit| if rng.u8(..8) == 0 { '.' } else { digits[usize::from(digit - b'1')] })
                .collect();
            text += between;
            for index in 0..9 {
                let line = &cells[index * 9..][..9];
                text += &match damage {
                    _ if (grid, index) != (victim, row) => format!("{line}\n"),
                    0 => String::new(),
                    1 => format!("{}\n", &line[..rng.usize(1..9)]),
                    2 => format!("{line}5\n"),
                    3 => format!("{}x\n", &line[..8]),
                    4 => format!("{line}\n{line}\n"),
                    _ => "ERROR\n".into(),
                };
                text += if index == 2 || index == 5 { band_gap } else { "" };
            }
        }
        let found = read_with(&text, Options::default());
        let problems: Vec<_> = found
            .split(' ')
            .enumerate()
            .filter(|(_, row)| !row.ends_with(":valid"))
            .map(|(index, _)| index)
            .collect();
        assert_eq!((found.split(' ').count(), problems.len()), (count, 1), "{found}\n{text}");
        // Without gaps, a grid's extra last row is also the next one's extra first row.
        assert!(problems[0].abs_diff(victim) <= usize::from(between.is_empty()), "{found}\n{text}");
    }
}
