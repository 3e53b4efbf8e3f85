//! No board of a training set goes uncompared without a word.

use fastrand::Rng;
use ninefold::{Column, Matching, Status};

use super::fixtures::Spelling;
use super::*;

/// How many boards of `test` are in `train`, or the error.
pub fn compare(test: &str, train: &[u8], options: Options) -> String {
    let check = Check::new(options).against(Input::reader("train", train));
    match check.run([Input::reader("test", test.as_bytes())]) {
        Ok(summary) => format!("{} repeated", summary.count(Status::Duplicate)),
        Err(incomplete) => incomplete.to_string(),
    }
}

#[test]
fn a_board_outside_its_column_is_compared_or_doubted() {
    // The start, a record, the record with the misplaced board, and the end.
    let hosts = [
        ["id,name,puzzle\n", "1,Kim,$P\n", "2,Lee, Jo,\"@\"\n", ""],
        ["id,puzzle,level\n", "1,$P,easy\n", "\"@\",easy\n", ""],
        ["id,puzzle\n", "1,$P\n", "2;@\n", ""],
        ["", "$P 1.5\n", "hard @\n", ""],
        ["", "{\"puzzle\": \"$P\"}\n", "{\"quiz\": \"@\"}\n", ""],
        ["[\n", "{\"puzzle\": \"$P\"},\n", "{\"data\": {\"text\": \"@\"}},\n", "]"],
        ["<a>\n", "<game puzzle=\"$P\"/>\n", "<game board=\"@\"/>\n", "</a>"],
    ];
    let mut rng = Rng::with_seed(61);
    let digits: Vec<u8> = PUZZLE.bytes().map(|cell| cell.saturating_sub(b'0')).collect();
    for round in 0..280 {
        let [start, record, misplaced, end] = hosts[round % hosts.len()];
        let board = Spelling::random(&mut rng).text(&digits).replace('\n', " ");
        // Some lie beyond the sample.
        let before = if round % 20 == 0 { 3500 } else { rng.usize(12..40) };
        let mut options = Options::default();
        // A stated column excuses other keys, but not a row of a table whose fields have slipped.
        options.column = (end.is_empty() && !record.starts_with('{') && rng.bool())
            .then(|| Column::Name("puzzle".into()));
        let with = |board: &str| {
            let middle = misplaced.replace('@', board);
            let train = [start, &record.repeat(before), &middle, &record.repeat(3), end].concat();
            compare(&format!("puzzle\n{PUZZLE}\n"), spelled(&train).as_bytes(), options.clone())
        };
        assert_eq!(with("none"), "0 repeated", "{misplaced}");
        let line = start.lines().count() + before + 1;
        let found = with(&board);
        assert!(
            found == "1 repeated" || found.starts_with(&format!("train, line {line}: a malformed")),
            "{misplaced} {board} {before}: {found}"
        );
    }
}

#[test]
fn a_stated_column_may_be_empty_beside_other_puzzles() {
    let mut options = Options::default();
    options.column = Some(Column::Name("old".into()));
    for train in
        ["new,old\n$P,$P\n$Q,\n$Q,n/a\n", "{\"new\": \"$P\", \"old\": \"$P\"}\n{\"new\": \"$Q\"}\n"]
    {
        let found = compare(&spelled("old\n$P\n$Q\n"), spelled(train).as_bytes(), options.clone());
        assert_eq!(found, "1 repeated", "{train}");
    }
}

#[test]
fn a_board_that_runs_through_several_rows_is_doubted_wherever_it_stands() {
    let mut rng = Rng::with_seed(62);
    for round in 0..60 {
        let width = [1, 3, 9, 18][round % 4];
        let lines = PUZZLE.as_bytes().chunks(width).flat_map(|line| [line, b"\n"].concat());
        // The rows without a board come to about as much text as is searched at a time.
        let (sound, failed) = (spelled("$P\n").repeat(2000), rng.usize(1625..1640));
        let mut train = (sound + &format!("{:39}\n", "no puzzle").repeat(failed)).into_bytes();
        assert_eq!(compare(PUZZLE, &train, Options::default()), "0 repeated");
        train.extend(lines);
        let expected = format!("train, line {}: *cannot be compared", 2001 + failed);
        assert_matches(&compare(PUZZLE, &train, Options::default()), &expected, &width.to_string());
    }
}

#[test]
fn the_solution_of_a_missing_puzzle_matters_only_where_full_grids_are_compared() {
    let (refused, mut by_solution) = ("train, line 3: *cannot be compared", Options::default());
    by_solution.matching = Matching::Solution;
    for (train, options, expected) in [
        ("puzzle,solution\n$P,$S\n,$S\n", Options::default(), "0 repeated"),
        ("puzzle,solution\n$P,$S\n,$S\n", by_solution, refused),
        ("id,grid\n1,$S\n$S\n2,$S\n3,$S\n", Options::default(), refused),
    ] {
        assert_matches(&compare(PUZZLE, spelled(train).as_bytes(), options), expected, train);
    }
}

#[test]
fn a_column_of_full_grids_is_not_compared_with_puzzles_alone() {
    let (test, refused) = (spelled("puzzle,solution\n$P,$S\n"), "*only with the puzzles of train");
    let [by_name, by_number] =
        [Column::Name("solution".into()), Column::Number(2.try_into().unwrap())];
    for (header, column, expected) in [
        ("puzzle,solution", &by_name, "1 repeated"),
        ("quizzes,solutions", &by_name, refused),
        ("puzzle,solution", &by_number, refused),
    ] {
        let mut options = Options::default();
        options.column = Some(column.clone());
        let train = spelled(&format!("{header}\n$P,$S\n"));
        assert_matches(&compare(&test, train.as_bytes(), options.clone()), expected, header);
        assert_eq!(compare(&test, GRID.as_bytes(), options), "1 repeated");
    }
}
