//! Recognises boards that list their clues, each with its place.

use super::is_a_puzzle;
use crate::rule::cell::{character_of, is_clue};
use crate::rule::size::Size;
use crate::spelling::thresholds::FEWEST_CLUES;

/// The ways to number the cells in the order in which they are listed.
#[derive(Clone, Copy)]
enum Numbering {
    /// One number runs through all cells, as in `{20: 7}`.
    Index,
    RowAndColumn,
    /// The second number is the one that changes slowly.
    ColumnAndRow,
}

impl Numbering {
    /// How many numbers a clue has, with its digit.
    fn width(self) -> usize {
        if matches!(self, Numbering::Index) { 2 } else { 3 }
    }

    /// How many other numbers, such as ids, may stand beside a clue. An index alone is too weak a sign for any.
    fn most_others(self) -> usize {
        if matches!(self, Numbering::Index) { 0 } else { 2 }
    }

    /// The index and the digit of a clue, whose place counts from `first`. `None` if they fit no 9x9 board.
    fn clue(self, numbers: &[u8], first: u8) -> Option<(usize, u8)> {
        let below = |at: usize, end: u8| numbers[at].checked_sub(first).filter(|&it| it < end);
        let index = match self {
            Numbering::Index => below(0, 81)?,
            Numbering::RowAndColumn => below(0, 9)? * 9 + below(1, 9)?,
            Numbering::ColumnAndRow => below(1, 9)? * 9 + below(0, 9)?,
        };
        Some((index.into(), Some(numbers[self.width() - 1]).filter(|&digit| digit <= 9)?))
    }

    /// Whether the numbers start with a puzzle's clues, in order, each followed by so many `others`.
    fn starts_a_puzzle(self, numbers: &[u8], first: u8, others: usize) -> bool {
        let (mut cells, mut next) = ([b'.'; 81], 0);
        let clues =
            numbers.windows(self.width()).step_by(self.width() + others).map_while(|clue| {
                let (index, digit) = self.clue(clue, first).filter(|&(index, _)| index >= next)?;
                (cells[index], next) = (character_of(digit), index + 1);
                Some(())
            });
        // A puzzle with one solution has a clue in any two rows of a band.
        clues.count() >= FEWEST_CLUES
            && [&cells[..18], &cells[63..]].iter().all(|rows| rows.iter().any(|&it| is_clue(it)))
            && is_a_puzzle(Size::NINE, &cells)
    }
}

/// Whether the text lists the clues or cells of a 9x9 board in order, each after its place, as `"2,3": 7`, `B3 = 7`
/// and `20:7` do.
pub fn has_placed_clues(text: &[u8]) -> bool {
    let mut numbers = Vec::new();
    for word in text.split(|byte| !byte.is_ascii_alphanumeric()) {
        if let [row @ b'A'..=b'I', b'1'..=b'9'] = word {
            numbers.push(row - b'A' + 1);
        }
        numbers.extend(word.split(|byte| !byte.is_ascii_digit()).filter_map(|run| match run {
            [] => None,
            [ones] => Some(ones - b'0'),
            [tens, ones] => Some((tens - b'0') * 10 + (ones - b'0')),
            _ => Some(u8::MAX),
        }));
    }
    [Numbering::Index, Numbering::RowAndColumn, Numbering::ColumnAndRow].into_iter().any(|it| {
        let starts_a_puzzle = |rest: &[u8], first: u8| {
            it.clue(rest, first).is_some()
                && (0..=it.most_others()).any(|others| it.starts_a_puzzle(rest, first, others))
        };
        let mut rests = (0..numbers.len().saturating_sub(FEWEST_CLUES)).map(|at| &numbers[at..]);
        rests.any(|rest| starts_a_puzzle(rest, 0) || starts_a_puzzle(rest, 1))
    })
}

#[test]
fn clues_with_their_places_are_named_and_other_numbers_are_not() {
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
        let styles: [fn(Clue) -> String; 8] = [
            |(row, column, digit)| format!("{row},{column},{digit}\n"),
            |(row, column, digit)| format!(r#"{{"c": {column}, "r": {row}, "value": {digit}}}"#),
            |(row, column, digit)| format!("R{}C{}={digit} ", row + 1, column + 1),
            |(row, column, digit)| format!("{}{} = {digit}\n", char::from(b'A' + row), column + 1),
            |(row, column, digit)| format!("{}:{digit} ", row * 9 + column + 1),
            |(row, column, digit)| format!("board[{}] = {digit};\n", row * 9 + column),
            |(row, column, digit)| format!(r#"{{"at": {}, "is": {digit}}},"#, row * 9 + column),
            |(row, column, digit)| {
                format!("INSERT INTO cells VALUES (7, {row}, {column}, {digit});")
            },
        ];
        for style in styles {
            assert!(is_refused(format!("size 9\n{}", String::from_iter(clues().map(style)))));
        }
        let ratings =
            (0..900).map(|_| format!("{},{},{}\n", rng.u8(..9), rng.u8(..9), rng.u8(1..10)));
        assert!(!is_refused(ratings.collect()));
        assert!(!is_refused((0..81).map(|level| format!("{level}={} ", rng.u8(..10))).collect()));
    }
    assert!(!is_refused(
        (0..81).map(|at| format!("{} {} {}\n", at / 9, at % 9, at % 9 + 1)).collect()
    ));
    assert!(!is_refused((0..81).map(|at| format!("{at}: {}\n", at % 10)).collect()));
}
