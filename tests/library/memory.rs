//! Boards in memory get the answers that they would get in a file.

use std::sync::Arc;

use fastrand::Rng;
use ninefold::{Boards, ErrorKind, Results, Status};

use super::fixtures::{self, Spelling, random_rows};
use super::*;

fn columns(input: Input, options: &Options) -> Results {
    let mut results = Results::default();
    Check::new(options.clone()).columns(&mut results).run([input]).unwrap();
    (results.inputs, results.lines, results.details, results.originals) = Default::default();
    results
}

#[test]
fn digits_and_texts_are_checked_validated_and_scored_like_a_file() {
    let mut rng = Rng::with_seed(43);
    for copies in [1, 5, 1200] {
        let rows: Vec<_> = (0..copies).flat_map(|_| random_rows(&mut rng, false)).collect();
        let puzzles: Vec<u8> = rows.iter().flat_map(|row| row.puzzle.clone().unwrap()).collect();
        let solutions: Vec<u8> = rows.iter().flat_map(|row| row.solution.clone()).collect();
        let texts: Vec<String> = puzzles.chunks(81).map(|board| format!("{board:?}")).collect();
        let wide: Vec<u8> =
            puzzles.iter().flat_map(|&digit| f64::from(digit).to_be_bytes()).collect();
        let mut options = Options::default();
        (options.with_board, options.threads) = (true, Some(3.try_into().unwrap()));
        let file = fixtures::csv(&rows, Spelling::random(&mut rng));
        let expected = columns(Input::reader("file", file.as_bytes()), &options);
        let forms = || {
            [
                Boards::digits(&puzzles),
                Boards::texts(&texts),
                Boards::numbers(&wide, ">f8").unwrap(),
            ]
        };
        for boards in forms() {
            let labels = Boards::digits(&solutions);
            let keep_the_rule: Vec<bool> =
                expected.statuses.iter().map(|&it| it != Status::Invalid).collect();
            assert!(boards.validate(&options).unwrap() == keep_the_rule);
            let scores = boards.score(&labels, Some(&labels), &options).unwrap();
            assert!(scores.statuses == expected.statuses && scores.reasons == expected.reasons);
            let blanks: Vec<u32> = expected.clues.iter().map(|&it| 81 - u32::from(it)).collect();
            assert!(scores.blanks == blanks && scores.blanks_right == blanks);
            assert!(scores.cells_right.iter().all(|&it| it == 81));
            assert!(columns(Input::boards("memory", boards, Some(labels)), &options) == expected);
        }
    }
}

#[test]
fn a_cancelled_run_ends_even_on_an_endless_input() {
    let mut options = Options::default();
    let cancel = options.cancel.insert(Arc::default()).clone();
    let start = spelled("$P\n").repeat(4000);
    let endless = std::io::Read::chain(start.as_bytes(), std::io::repeat(b'\n'));
    let check = Check::new(options.clone())
        .on_progress(|_| cancel.store(true, std::sync::atomic::Ordering::Relaxed));
    let incomplete = check.run([Input::reader("endless", endless)]).unwrap_err();
    assert!(matches!(incomplete.errors[0].kind(), ErrorKind::Cancelled));
    assert!(matches!(
        Boards::digits(&[0; 81]).validate(&options).unwrap_err().kind(),
        ErrorKind::Cancelled
    ));
}

#[test]
fn picked_boards_may_repeat_and_one_that_does_not_exist_is_not_valid() {
    let texts = [PUZZLE, INVALID];
    let digits = Vec::from_iter(texts.concat().bytes().map(|cell| cell.saturating_sub(b'0')));
    for boards in [Boards::texts(&texts), Boards::digits(&digits)] {
        let verdicts = boards.picked(&[1, 0, 0, 2]).validate(&Options::default()).unwrap();
        assert_eq!(verdicts, [false, true, true, false]);
    }
}

#[test]
fn counts_that_do_not_fit_are_errors() {
    let options = Options::default();
    let error = Boards::digits(&[0; 100]).validate(&options).unwrap_err();
    assert!(error.to_string().contains("whole 9x9 boards"), "{error}");
    let error = Boards::digits(&[0; 81]).with_regions(&[]).validate(&options).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::MapCount { boards: 1, maps: 0, .. }));
    let error = Boards::digits(&[0; 81]).score(&Boards::digits(&[0; 162]), None, &options);
    assert!(matches!(
        error.unwrap_err().kind(),
        ErrorKind::CountsDiffer { rows: 1, solutions: 2, .. }
    ));
}
