//! Recognises boards that list their clues, each with its place.

use super::{has_most_digits, is_a_puzzle};
use crate::rule::bits::count;
use crate::rule::cell::{character_of, is_clue};
use crate::rule::size::Size;
use crate::spelling::plausible::hardly_break_the_rule;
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

    /// Whether some run of these clues, whose places go up, is a puzzle. Each clue is followed by so many `others`.
    fn has_a_puzzle(self, numbers: &[u8], first: u8, others: usize) -> bool {
        let clues = numbers.windows(self.width()).step_by(self.width() + others);
        let clues = Vec::from_iter(clues.map(|clue| self.clue(clue, first)));
        let runs = clues.chunk_by(|a, b| a.zip(*b).is_some_and(|(a, b)| a.0 < b.0));
        runs.filter(|run| run.len() >= FEWEST_CLUES).any(|run| {
            let mut cells = [b'.'; 81];
            run.iter().flatten().for_each(|&(index, digit)| cells[index] = character_of(digit));
            // Bare rows and columns are a strong sign, so the board may be a jigsaw or have empty rows.
            if self.width() == 3 && others == 0 {
                let is_common =
                    |digit| count(&cells, |it| it == digit) * 3 > count(&cells, is_clue);
                return has_most_digits(Size::NINE, &cells)
                    && !(b'1'..=b'9').any(is_common)
                    && hardly_break_the_rule(Size::NINE, &cells);
            }
            // A puzzle with one solution has a clue in any two rows of a band.
            [&cells[..18], &cells[63..]].iter().all(|rows| rows.iter().any(|&it| is_clue(it)))
                && is_a_puzzle(Size::NINE, &cells)
        })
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
        (0..=it.most_others()).any(|others| {
            let mut rests = (0..it.width() + others).filter_map(|start| numbers.get(start..));
            rests.any(|rest| it.has_a_puzzle(rest, 0, others) || it.has_a_puzzle(rest, 1, others))
        })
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

#[test]
fn a_board_with_empty_rows_or_other_boxes_is_named_and_a_table_of_digits_is_not() {
    let mut rng = fastrand::Rng::with_seed(74);
    let is_named = |cells: &[u8]| {
        let clues = cells.iter().enumerate().filter(|(_, cell)| is_clue(**cell));
        let line = |(at, &cell)| format!("b[{}][{}] = {};\n", at / 9, at % 9, char::from(cell));
        has_placed_clues(String::from_iter(clues.map(line)).as_bytes())
    };
    for _ in 0..200 {
        let grid = crate::testing::random_grid(&mut rng);
        let mut board = crate::testing::puzzle_of(&grid, 45, &mut rng);
        // With the rows in disorder, only the boxes break the rule, as those of a jigsaw do.
        rng.shuffle(board.as_chunks_mut::<9>().0);
        assert!(is_named(&board), "{}", board.escape_ascii());
        board[..18].fill(b'.');
        assert!(is_named(&board), "{}", board.escape_ascii());
        assert!(!is_named(&[(); 81].map(|()| rng.u8(b'1'..=b'9'))));
    }
    let unrolled_loop = (1..=9).map(|row| format!("{row} 1 {row}; {row} {} 2;", row + 1));
    assert!(!has_placed_clues(String::from_iter(unrolled_loop).as_bytes()));
}
