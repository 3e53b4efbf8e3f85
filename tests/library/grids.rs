//! Nine-line grids.

use super::*;

/// The board's rows from `rows`, each ended by a line feed.
fn lines(board: &str, rows: std::ops::Range<usize>) -> String {
    rows.map(|row| format!("{}\n", &board[row * 9..][..9])).collect()
}

fn drawn(board: &str, row: fn(&[char]) -> String, ruler: &str) -> String {
    let cells: Vec<char> = board.chars().collect();
    let band = |band: &[char]| band.chunks(9).map(row).collect::<String>();
    cells.chunks(27).map(band).collect::<Vec<_>>().join(ruler)
}

#[test]
fn a_drawn_row_may_have_its_number_on_the_right() {
    for (bar, width, blank) in [("│", 1, " "), ("|", 1, " "), ("|", 3, ".")] {
        let drawn = |board: &str, first: usize| {
            let line = |(row, number): (&[u8], usize)| {
                let places =
                    row.chunks(width).map(|it| format!(" {} {bar}", str::from_utf8(it).unwrap()));
                format!("{bar}{}{number}\n", String::from_iter(places).replace('.', blank))
            };
            String::from_iter(board.as_bytes().chunks(9).zip(first..).map(line))
        };
        let text = format!("{}\n{}", drawn(PUZZLE, 0), drawn(INVALID, 1));
        assert_reads(&[(&text, "1:valid 11:box")]);
    }
}

#[test]
fn drawings() {
    let barred = |row: &[char]| {
        format!("| {} |\n", row.chunks(3).map(String::from_iter).collect::<Vec<_>>().join(" | "))
    };
    let listed = |row: &[char]| format!("  {row:?},\n");
    let valid = lines(PUZZLE, 0..9);
    let invalid = lines(INVALID, 0..9);
    assert_reads(&[
        (&format!("{valid}{invalid}"), "1:valid 10:box"),
        (
            &invalid
                .replace('.', "0")
                .chars()
                .map(|cell| {
                    if cell == '\n' {
                        "\n".into()
                    } else {
                        format!("{cell}.000000000000000000e+00 ")
                    }
                })
                .collect::<String>(),
            "1:box",
        ),
        (
            &format!("Grid 01\n{valid}2\n{invalid}2024-01-01\n{valid}\nE450023\nI001\n"),
            "2:valid 12:box 22:valid",
        ),
        (&format!("*-----*\n{}*-----*\n", drawn(INVALID, barred, "|--+--|\n")), "2:box"),
        (&format!("{}\n{valid}", drawn(INVALID, barred, "\n")), "1:box 13:valid"),
        (&drawn(INVALID, barred, ":-------+-------+-------:\n"), "1:box"),
        (
            &format!("[[\n{}],\n[\n{}]]\n", drawn(PUZZLE, listed, ""), drawn(INVALID, listed, "")),
            "1:valid 12:box",
        ),
        (&format!("{}# halfway\n{}", lines(PUZZLE, 0..4), lines(PUZZLE, 4..9)), "1:valid"),
    ]);
}

#[test]
fn nine_dashes_are_a_row_only_where_dashes_are_blanks() {
    let with_an_empty_row = format!("{}{}", &PUZZLE[..72], ".".repeat(9)).replace('.', "-");
    let plain = |row: &[char]| String::from_iter(row) + "\n";
    assert_reads(&[
        (&lines(&with_an_empty_row, 0..9).repeat(2), "1:valid 10:valid"),
        (&drawn(PUZZLE, plain, "---------\n"), "1:valid"),
        (&drawn(&PUZZLE.replace('.', "-"), plain, "---------\n"), "1:valid"),
    ]);
}

#[test]
fn a_damaged_grid_is_one_row() {
    let (valid, short) = (lines(PUZZLE, 0..9), lines(PUZZLE, 0..5));
    assert_reads(&[
        (&format!("{short}Grid 2\n{valid}"), "1:length 7:valid"),
        (&format!("{short}\n{valid}\n{short}"), "1:length 7:valid 17:length"),
        (&format!("{}{valid}", valid.replacen("4..5.", "4.5.", 1)), "1:length 10:valid"),
        (&format!("{}\n{valid}", valid.replacen("12", "1x", 1)), "1:character 11:valid"),
        (&format!("{}\n{valid}", valid.replace("..79", ".79")), "1:length 11:valid"),
        (&format!("{valid}\n{}", valid.replace('.', "x")), "1:valid 11:character"),
    ]);
}

#[test]
fn a_board_of_the_other_shape_is_never_passed_over() {
    let valid = lines(PUZZLE, 0..9);
    assert_reads(&[
        (&format!("{valid}$I\n$D\n$P easy\n{valid}"), "1:valid 10:box 11:length 12:valid 13:valid"),
        (&format!("{valid}{}", "$P\n".repeat(12)), "1:length *9:length 10:valid *"),
    ]);
}

#[test]
fn a_board_in_a_comment_between_the_bands_is_warned_of() {
    let grid = format!("{}# $I\n{}", lines(PUZZLE, 0..3), lines(PUZZLE, 3..9));
    assert_reads(&[(&grid, "1:valid warning: *comment*line 4")]);
}

#[test]
fn zero_bytes_in_place_of_grids_are_one_row() {
    let (valid, zeros) = (lines(PUZZLE, 0..9), "\0".repeat(500));
    let many = valid.repeat(100);
    assert_reads(&[
        (&format!("{many}{zeros}"), "*892:valid 901:length"),
        (&format!("{many}{zeros}\n{zeros}\n{valid}"), "*892:valid 901:length 903:valid"),
        (&format!("{many}{zeros}{valid}"), "*892:valid 901:length*"),
    ]);
}
