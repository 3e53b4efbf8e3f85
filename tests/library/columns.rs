//! Which column is the board, and which the solution.

use ninefold::{Column, Delimiter, SolutionColumn};

use super::*;

#[test]
fn content_decides_first() {
    assert_reads(&[
        ("$S,$P\n$S,$Q\n", "1:valid 2:changed-clue"),
        ("id,clues,answer\n1,$Q,$S\n", "2:changed-clue"),
        ("puzzle,grid\n17,$I\n", "2:box"),
        ("puzzle,Solution\n$P,128\n", "2:valid"),
        ("id,solution\n1,$S\n", "2:valid"),
        ("solution,puzzle\n$P,$S\n", "error: *names and content disagree"),
        ("12345678901234567890123,$I\n", "1:box"),
        ("3f2a9c01b7e45d68a1c3f2a9c01b7e45d68a1c3f,2024-01-01T12:00:00.000000Z,$I\n", "1:box"),
    ]);
}

#[test]
fn names_break_ties() {
    assert_reads(&[
        ("hint,PUZZLE\n$P,$I\n", "error: *column 1 'hint' holds puzzles too*"),
        ("puzzle_rotated,puzzle\n$P,$I\n", "error: *'puzzle_rotated' holds puzzles too*"),
        ("puzzle,result,solution\n$Q,$S,$S\n", "2:changed-clue"),
        ("unsolved,solved\n$P,$P\n", "2:incomplete"),
        ("puzzle,solution\n$P,$D\n$P,\n$P,\n", "2:malformed 3:missing 4:missing"),
        ("   puzzle  solution\n0  $P  $P\n", "2:incomplete"),
        ("a,b\n$P,$Q\n", "error: *column 2 'b' holds puzzles too*"),
        ("$P,$S,$S\n", "1:valid"),
        (
            &format!("$P,$S,{}\n", GRID.chars().rev().collect::<String>()),
            "error: *column 3 holds solutions*",
        ),
    ]);
}

#[test]
fn solutions_never_stand_in_for_damaged_boards() {
    assert_reads(&[
        ("$D,$S\n", "1:length"),
        ("4.30021E+78,$S\n", "1:spreadsheet"),
        ("4,30021E+78;1,23457E+80\n", "1:spreadsheet"),
        ("$P,1.23457E+80\n", "1:malformed"),
        ("$P,$S.0\n", "1:malformed"),
        ("12..3....4..5......98...,$S\n", "error: *may be where the puzzles belong"),
        ("puzzle,solution\n,$S\nlost,$S\n", "error: *may be where the puzzles belong"),
        ("$P,$S\n,$S\n,$S\n,$S\n", "1:valid 2:missing 3:missing 4:missing"),
        (&format!("{},$S\n", PUZZLE.replace('.', "?")), "1:changed-clue"),
        (&format!("{},$S\n", PUZZLE.replacen('.', "?", 40)), "1:character"),
    ]);
}

#[test]
fn a_column_with_few_boards_is_a_doubt() {
    assert_reads(&[("$P:1:$S\n$Q:0\n$Q:2\n", "error: dump, line 1: column 3 holds solutions*")]);
}

#[test]
fn flags_override() {
    let name = |name: &str| Column::Name(name.into());
    let number = |number: usize| Column::Number(number.try_into().unwrap());
    let table = "Id,A,B,Prediction\n1,$P,$I,$Q\n";
    let cases = [
        (Some(name("b")), SolutionColumn::Auto, "error: *'Prediction' holds solutions*"),
        (Some(name("b")), SolutionColumn::None, "2:box"),
        (Some(number(2)), SolutionColumn::At(name("prediction")), "2:incomplete"),
        (Some(number(1)), SolutionColumn::None, "2:length"),
        (Some(name("c")), SolutionColumn::Auto, "error: *no column 'c'*column 2 'A'*"),
        (Some(number(5)), SolutionColumn::Auto, "error: *no column 5*"),
        (Some(number(2)), SolutionColumn::At(name("a")), "error: *both board and solution*"),
    ];
    for (column, solution, expected) in cases {
        let mut options = Options::default();
        (options.column, options.solution) = (column, solution);
        assert_matches(&read_with(table, options), expected, table);
    }

    let mut options = Options::default();
    options.solution = SolutionColumn::None;
    options.delimiter = Some(Delimiter::Byte(b'/'));
    assert_eq!(read_with("$Q/$S\n", options.clone()), "1:valid");
    options.delimiter = Some(Delimiter::Byte(b'-'));
    assert_matches(&read_with("$Q\n", options), "error: *cannot be the delimiter*", "");
}

fn one_to_a_column(template: &str, blank: &str) -> String {
    spelled(template)
        .chars()
        .map(|cell| cell.to_string().replace('.', blank))
        .collect::<Vec<_>>()
        .join(",")
}

#[test]
fn boards_in_81_columns() {
    let [p, q, i, s, d] = ["$P", "$Q", "$I", "$S", "$D"].map(|board| one_to_a_column(board, "0"));
    let gaps = one_to_a_column("$Q", "");
    let names = (1..=81).map(|cell| format!("c{cell}")).collect::<Vec<_>>().join(",");
    let numbers = (0..81).map(|cell| cell.to_string()).collect::<Vec<_>>().join(",");
    assert_reads(&[
        (
            &format!("{p}\n{i}\n{d}\n{q},7\n{q},\n{q},a note\n"),
            "1:valid 2:box 3:length 4:length 5:valid 6:valid",
        ),
        (&format!("{d}\n{p}\n{q}\n"), "1:length 2:valid 3:valid"),
        (&format!("{gaps}\n{}\n", gaps.replace("1,", "1.0,")), "1:valid 2:valid"),
        (&format!("{}\n{}\n", p.replace(',', " "), i.replace(',', " ")), "1:valid 2:box"),
        (&format!("{names},label\n{i},0\n{q},1\n{d},1\n"), "2:box 3:valid 4:length"),
        (&format!(",{numbers}\n0,{i}\n1,{i}\n"), "2:box 3:box"),
        (&format!("1,{q}\n2,{s}\n3,{i}\n"), "1:valid 2:valid 3:box"),
        (&format!("{p},{s}\n{q},{s}\n{p}\n"), "1:valid 2:changed-clue 3:missing"),
        (&format!("{}.000e+00\n", i.replace(',', ".000e+00 ")), "1:box"),
        (&format!("{p}\n{p}\n{}\n", q.replacen('1', "1.5", 1)), "1:valid 2:valid 3:character"),
        (&format!("{}\n{q}\n", names.rsplit(',').collect::<Vec<_>>().join(",")), "2:valid"),
        (&format!("{}\n", i.replace(',', "E+00,")), "1:box"),
        (&format!("{q},$S\n"), "1:changed-clue"),
        (&format!("$Q,[{s}]\n"), "error: *one-cell columns holds solutions*"),
        (
            &format!("{p},128\n{q},7\n{q},5,99\n{d},99\n{i},64\n"),
            "1:valid 2:valid 3:length 4:character 5:box",
        ),
        (&format!("{p}\n{q}\n{}\n", q.replacen('0', "10", 1)), "1:valid 2:valid 3:character"),
        (&format!("{}\n", ["5"; 82].join(",")), "error: *columns 1 to 82*"),
    ]);
}

#[test]
fn one_digit_columns_that_fit_no_board_do_not_stop_another_column() {
    let with = |extras: &str| format!("$Q,x,{extras}\n$I,x,{extras}\n");
    let columns = |digits: &str, count| {
        Vec::from_iter(digits.chars().cycle().take(count).map(String::from)).join(",")
    };
    assert_reads(&[
        (&with(&format!("3,{}", columns("100", 81))), "1:valid 2:box"),
        (&with(&columns("1100", 82)), "1:valid 2:box"),
        (&with(&columns("7710", 82)), "error: *more than a board"),
    ]);
    let mut options = Options::default();
    options.column = Some(Column::Number(1.try_into().unwrap()));
    assert_eq!(read_with(&with(&columns("7710", 82)), options), "1:valid 2:box");
}

#[test]
fn a_table_of_prompts_is_split_as_its_header_is() {
    let mut options = Options::default();
    options.extract = Some(ninefold::Extract::LastBoard);
    options.column = Some(Column::Name("prompt".into()));
    for text in [
        "prompt\nSolve $Q\nSolve $I\n",
        "prompt\nTry this: $Q\nTry this: $I\n",
        "id,prompt\n1,Try this: $Q\n2,\"Well, try $I\"\n",
    ] {
        assert_eq!(read_with(text, options.clone()), "2:valid 3:box", "{text}");
    }
}
