//! No board goes unchecked without a word, and a small blemish changes nothing around it.

use fastrand::Rng;

use super::fixtures::{self, Spelling, random_rows};
use super::*;

/// Each row's status and board, and the warnings.
fn outcome(text: &str) -> (Vec<String>, Vec<String>) {
    let mut rows = Vec::new();
    let check = Check::new(Options::default()).on_finding(|row| {
        rows.push(format!(
            "{} {}",
            row.status(),
            row.board().map(|it| it.to_string()).unwrap_or_default()
        ));
        ControlFlow::Continue(())
    });
    let said = match check.run([Input::reader("dump", text.as_bytes())]) {
        Ok(summary) => summary.warnings().iter().map(|it| format!("warning: {it}")).collect(),
        Err(incomplete) => vec![incomplete.to_string()],
    };
    (rows, said)
}

#[test]
fn a_planted_board_gets_a_row_or_a_message() {
    // The start, a record, the planted board among the records, and the end.
    let hosts = [
        ["", "$P\n", "# see @\n", ""],
        ["id,puzzle,note\n", "1,$P,fine\n", "2,$P,\"was @ before\"\n", ""],
        ["", "{\"puzzle\": \"$P\"}\n", "{\"puzzle\": \"$P\", \"old\": {\"text\": \"@\"}}\n", ""],
        [
            "{\"all\": [",
            "{\"puzzle\": \"$P\"},\n",
            "{\"puzzle\": \"$P\", \"why\": \"Try @.\"},\n",
            "null]}",
        ],
        ["<a>\n", "<game data=\"$P\"/>\n", "<!-- @ -->\n", "</a>"],
        ["<a>\n", "<game data=\"$P\" n=\"1\"/>\n", "<game data=\"$P\" n=\"@\"/>\n", "</a>"],
        ["<a>\n", "<game data=\"$P\"/>\n", "<note>Try @ next</note>\n", "</a>"],
    ];
    let mut rng = Rng::with_seed(41);
    let digits: Vec<u8> = PUZZLE.bytes().map(|cell| cell.saturating_sub(b'0')).collect();
    for round in 0..280 {
        let [start, record, planted, end] = hosts[round % hosts.len()];
        let board = Spelling::random(&mut rng).text(&digits).replace('\n', " ");
        // Some lie beyond the sample.
        let before = if round % 20 == 0 { 3500 } else { rng.usize(..40) };
        let with = |board: &str| {
            spelled(
                &[
                    start,
                    &record.repeat(before),
                    &planted.replace('@', board),
                    &record.repeat(12),
                    end,
                ]
                .concat(),
            )
        };
        assert_eq!(outcome(&with("nothing")).1, [""; 0]);
        let (rows, warnings) = outcome(&with(&board));
        assert!(
            rows.iter().any(|row| row.ends_with(PUZZLE)) || !warnings.is_empty(),
            "{planted} {board} {before}"
        );
    }
}

#[test]
fn a_grid_that_is_escaped_or_has_another_blank_does_not_hide_in_a_table() {
    let labelled = |row: usize| format!("Row {}: {}\n", row + 1, &INVALID[row * 9..][..9]);
    let grid: String = (0..9).map(labelled).collect();
    let escaped = grid.replace('.', " . ").replace('\n', "\\n");
    assert_reads(&[
        (&format!("puzzle,note\n$P,fine\n$Q,{escaped}\n"), "*column 2 'note' holds puzzles too*"),
        (&format!("{}\n{}", grid.replace('.', "x"), "$P\n".repeat(20)), "1:*11:valid*"),
    ]);
}

#[test]
fn a_board_that_separators_or_line_breaks_cut_up_does_not_hide() {
    let rows = Vec::from_iter((0..9).map(|row| &INVALID[row * 9..][..9]));
    let list = format!("{:?}", Vec::from_iter(INVALID.bytes().map(|it| it.saturating_sub(b'0'))));
    let games = "<game data=\"$P\"/>\n".repeat(60_000);
    assert_reads(&[
        (&format!("$P,a\n$Q,b\n$P,{}\n", rows.join(",")), "*line 3*holds puzzles too*"),
        (&format!("$P a\n$Q b\n$P {list}\n"), "*line 3*holds puzzles too*"),
        (
            &format!("Title\n{}\n{}\n{}", &list[..121], &list[121..], "$P\n".repeat(12)),
            "2:length 3:length 4:valid *",
        ),
        (&format!("<a>{}{games}</a>", rows.join("<br/>")), "1:box *"),
        (&format!("<a><b>{}</b><b>$P<br/></b></a>", rows.join("<br/>")), "1:box 2:valid"),
    ]);
}

#[test]
fn a_puzzle_does_not_hide_in_the_solution_above_it_when_a_line_end_is_lost() {
    let mut options = Options::default();
    options.solution = ninefold::SolutionColumn::None;
    for header in ["", "puzzle,solution\n"] {
        let rows = format!("{header}{}", "$P,$S\n".repeat(5));
        assert!(read_with(&rows, options.clone()).ends_with(":valid"));
        for appended in ["$I,$S\n", "$I\n$P\n"] {
            let joined = format!("{}{appended}", rows.trim_end());
            assert_matches(&read_with(&joined, options.clone()), "*holds puzzles too*", &joined);
        }
    }
}

#[test]
fn a_comment_or_a_stray_symbol_changes_nothing_else() {
    let mut rng = Rng::with_seed(42);
    for _ in 0..300 {
        let rows: Vec<_> = (0..2).flat_map(|_| random_rows(&mut rng, false)).collect();
        let spelling = Spelling::random(&mut rng);
        let (clean, row) = (fixtures::csv(&rows, spelling), rng.usize(1..rows.len()));
        let (mut expected, warnings) = outcome(&clean);
        let start = clean.find(&format!("\n{row},\"")).unwrap() + 1;

        let mut commented = clean.clone();
        commented.insert_str(start, pick(&mut rng, &["# x, y; z\n", "// 0 1 2\n", "% level 10\n"]));
        assert_eq!(outcome(&commented), (expected.clone(), warnings.clone()), "{commented}");

        let mut blemished = clean.clone();
        let quote = start + clean[start..].find('"').unwrap();
        let cell = quote + clean[quote..].find(['5', '6', '7']).unwrap();
        blemished.replace_range(cell..=cell, pick(&mut rng, &["q", "!", "é"]));
        expected[row] = "malformed ".into();
        assert_eq!(outcome(&blemished), (expected, warnings), "{blemished}");
    }
}
