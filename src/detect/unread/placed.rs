//! Recognises boards that list their clues, each with its place.

use crate::rule::bits::count;
use crate::rule::cell::different_digits;
use crate::spelling::thresholds::FEWEST_CLUES;

/// Whether the text lists the clues or cells of a 9x9 board in order, each after its place, as `"2,3": 7` and `B3 = 7` do.
pub fn has_placed_clues(text: &[u8]) -> bool {
    let mut numbers = Vec::new();
    for word in text.split(|byte| !byte.is_ascii_alphanumeric()) {
        if let [row @ b'A'..=b'I', b'1'..=b'9'] = word {
            numbers.push(row - b'A' + 1);
        }
        let runs = word.split(|byte| !byte.is_ascii_digit()).filter(|run| !run.is_empty());
        numbers.extend(runs.map(|run| if run.len() == 1 { run[0] - b'0' } else { u8::MAX }));
    }
    let starts_a_board = |start: usize, by_columns: bool| {
        let place = |&[a, b, _]: &[u8; 3]| if by_columns { [b, a] } else { [a, b] };
        let triples = numbers[start..].as_chunks().0;
        let is_next = |pair: &&[[u8; 3]]| {
            place(&pair[0]) < place(&pair[1]) && pair.as_flattened().iter().all(|&it| it <= 9)
        };
        let count = triples.windows(2).take_while(is_next).count() + 1;
        count >= FEWEST_CLUES
            && are_clues(triples[..count].iter().filter(|it| it[2] != 0).copied().collect())
    };
    (0..numbers.len()).any(|start| starts_a_board(start, false) || starts_a_board(start, true))
}

/// Whether these places and digits are those of a puzzle, whichever number the places count from.
fn are_clues(clues: Vec<[u8; 3]>) -> bool {
    let clash = |a: &[u8; 3], b: &[u8; 3]| a[2] == b[2] && (a[0] == b[0] || a[1] == b[1]);
    let clashes = (0..clues.len()).filter(|&at| clues[..at].iter().any(|it| clash(it, &clues[at])));
    let digits = Vec::from_iter(clues.iter().map(|clue| b'0' + clue[2]));
    clues.len() >= FEWEST_CLUES
        && digits.iter().all(|&digit| count(&digits, |it| it == digit) * 3 <= digits.len())
        && different_digits(digits) >= 7
        && clashes.count() * FEWEST_CLUES <= clues.len()
}

#[test]
fn clues_with_their_places_are_named_and_other_triples_are_not() {
    use crate::rule::cell::is_clue;
    use crate::spelling::alphabet::Alphabet;
    type Clue = (u8, u8, u8);
    let mut rng = fastrand::Rng::with_seed(73);
    let is_refused =
        |text: String| super::refusal(text.as_bytes(), true, &Alphabet::default()).is_some();
    for _ in 0..100 {
        let puzzle =
            crate::testing::puzzle_of(&crate::testing::random_grid(&mut rng), 30, &mut rng);
        let clues = || {
            (0..81)
                .zip(puzzle)
                .filter(|it| is_clue(it.1))
                .map(|(at, it)| (at / 9, at % 9, it - b'0'))
        };
        let styles: [fn(Clue) -> String; 4] = [
            |(row, column, digit)| format!("{row},{column},{digit}\n"),
            |(row, column, digit)| format!(r#"{{"c": {column}, "r": {row}, "value": {digit}}}"#),
            |(row, column, digit)| format!("R{}C{}={digit} ", row + 1, column + 1),
            |(row, column, digit)| format!("{}{} = {digit}\n", char::from(b'A' + row), column + 1),
        ];
        for style in styles {
            assert!(is_refused(format!("size 9\n{}", String::from_iter(clues().map(style)))));
        }
        let ratings =
            (0..900).map(|_| format!("{},{},{}\n", rng.u8(..9), rng.u8(..9), rng.u8(1..10)));
        assert!(!is_refused(ratings.collect()));
    }
    assert!(!is_refused(
        (0..81).map(|at| format!("{} {} {}\n", at / 9, at % 9, at % 9 + 1)).collect()
    ));
}
