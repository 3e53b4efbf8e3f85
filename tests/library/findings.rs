//! What a finding tells its caller about a row.

use ninefold::{Board, Difficulty, Finding, Place, Status};

use super::*;

fn each_finding<T: Send>(dump: &str, options: Options, ask: fn(&Finding) -> T) -> Vec<T> {
    let mut answers = Vec::new();
    let check = Check::new(options).on_finding(|row| {
        answers.push(ask(row));
        ControlFlow::Continue(())
    });
    check.run([Input::reader("dump", spelled(dump).as_bytes())]).unwrap();
    answers
}

#[test]
fn only_an_invalid_board_has_a_conflict_and_a_malformed_one_has_no_clues() {
    let ask = |row: &Finding| (row.status(), row.clues(), row.conflict().is_some());
    assert_eq!(
        each_finding("$P\n$I\n$D\n", Options::default(), ask),
        [
            (Status::Valid, Some(27), false),
            (Status::Invalid, Some(25), true),
            (Status::Malformed, None, false)
        ]
    );
}

#[test]
fn a_duplicate_names_its_original() {
    let mut options = Options::default();
    options.duplicates = true;
    let originals = each_finding("$Q\n$P\n$Z\n", options, |row| row.original());
    assert_eq!(originals, [None, None, Some(("dump".into(), Place::Line(2)))]);
}

#[test]
fn a_solution_a_grade_and_a_canonical_form_are_there_only_on_request() {
    let ask = |row: &Finding| {
        ([row.solution(), row.canonical()].map(|it| Some(it?.to_string())), row.difficulty())
    };
    let puzzle = format!(".{}", &GRID[1..]);
    let dump = format!("{puzzle}\n$I\n");
    assert_eq!(each_finding(&dump, Options::default(), ask)[0], ([None, None], None));
    let mut options = Options::default();
    (options.with_solution, options.with_canonical, options.with_difficulty) = (true, true, true);
    let canonical = puzzle.parse::<Board>().unwrap().canonical().unwrap().to_string();
    assert_eq!(
        each_finding(&dump, options, ask),
        [([Some(GRID.into()), Some(canonical)], Some(Difficulty::Simple)), ([None, None], None)]
    );
}
