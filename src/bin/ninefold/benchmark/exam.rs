//! Examines the user's validator on boards that catch the usual mistakes.

use ninefold::{Board, Kernel};

use super::baselines::Digits;
use super::program::{Program, as_lines};
use crate::exit::CommandError;
use crate::generator::Generator;
use crate::terminal::grid;
use crate::terminal::style::{BAD, counted};

/// So many of the wrong boards are asked again, each by itself.
const ASKED_AGAIN: usize = 5;

pub struct Mistakes {
    wrong: usize,
    asked: usize,
    label: String,
    /// A board with few clues that it also gets wrong alone.
    counterexample: Option<Board>,
}

pub fn questions() -> Result<Vec<Board>, CommandError> {
    let with = |clues: &[(usize, u8)]| {
        let mut digits = [0; 81];
        for &(cell, digit) in clues {
            digits[cell] = digit;
        }
        digits
    };
    let mut boards = vec![with(&[])];
    boards.extend((0..81).map(|cell| with(&[(cell, cell as u8 % 9 + 1)])));
    // Every pair of cells with equal digits, whether or not they see each other. The digit varies
    // from pair to pair, and each digit also meets each kind of unit.
    for (pair, (a, b)) in (0..81).flat_map(|b| (0..b).map(move |a| (a, b))).enumerate() {
        let digits = if a == 0 { 1..=9 } else { (pair % 9) as u8 + 1..=(pair % 9) as u8 + 1 };
        boards.extend(digits.map(|digit| with(&[(a, digit), (b, digit)])));
    }
    // Three copies fool a check by XOR, and 81 fives one by sums.
    boards.extend(
        [[0, 4, 8], [0, 36, 72], [0, 10, 20]].map(|cells| with(&cells.map(|cell| (cell, 4)))),
    );
    boards.push([5; 81]);

    let generator = Generator::new(20, 0, 81, 0.0)?;
    for grid in generator.recipes().map(|recipe| generator.make(recipe).board().digits()) {
        boards.extend(
            [grid, latin_square(grid), without_a_solution(grid)].into_iter().chain(same_sums(grid)),
        );
    }
    Ok(boards.into_iter().map(|digits| Board::from_digits(digits).expect("digits")).collect())
}

/// A full grid whose units all still sum to 45: one is added and taken away at the corners of a
/// rectangle that lies within one box.
fn same_sums(mut grid: Digits) -> Option<Digits> {
    let fits = |&corner: &usize| {
        grid[corner].max(grid[corner + 10]) < 9 && grid[corner + 1].min(grid[corner + 9]) > 1
    };
    let corner = (0..9).map(|square| square / 3 * 27 + square % 3 * 3).find(fits)?;
    for (offset, change) in [(0, 1), (10, 1), (1, -1), (9, -1)] {
        grid[corner + offset] = grid[corner + offset].wrapping_add_signed(change);
    }
    Some(grid)
}

/// Rows and columns that keep the rule, in boxes that do not: two rows of different bands are swapped.
fn latin_square(mut grid: Digits) -> Digits {
    for column in 0..9 {
        grid.swap(column, 27 + column);
    }
    grid
}

/// Eight digits of the first row, and the ninth further down in the empty cell's column.
fn without_a_solution(grid: Digits) -> Digits {
    let mut digits = [0; 81];
    digits[..8].copy_from_slice(&grid[..8]);
    digits[44] = grid[8];
    digits
}

impl Mistakes {
    /// `None` if every verdict of the program on the boards is right.
    pub fn of(
        program: &Program,
        boards: &[Board],
        verdicts: &[bool],
    ) -> Result<Option<Mistakes>, CommandError> {
        let answers = boards.iter().zip(verdicts).zip(Kernel::best().validate(boards));
        let mut wrong: Vec<Board> = answers
            .filter(|((_, said), right)| *said != right)
            .map(|((board, _), _)| *board)
            .collect();
        wrong.sort_by_cached_key(Board::clues);
        let mut counterexample = None;
        for &board in wrong.iter().take(ASKED_AGAIN) {
            if program.run(as_lines(&[board]))?.verdicts != [board.is_valid()] {
                counterexample = Some(board);
                break;
            }
        }
        let mistakes = Mistakes {
            wrong: wrong.len(),
            asked: boards.len(),
            label: program.label.clone(),
            counterexample,
        };
        Ok((mistakes.wrong > 0).then_some(mistakes))
    }

    pub fn render(&self) -> String {
        let (wrong, asked) =
            (indicatif::HumanCount(self.wrong as u64), counted(self.asked as u64, "board"));
        let count = format!("{} is {BAD}wrong{BAD:#} on {wrong} of {asked}.", self.label);
        let Some(board) = self.counterexample else {
            return format!(
                "{count}\nAsked about one of those alone it is right, so it keeps state between boards.\n"
            );
        };
        let mistake = match board.conflicts().first() {
            Some(conflict) => format!("valid, but {conflict}"),
            None => "invalid, but no digit repeats in a row, a column or a box".into(),
        };
        let drawn = grid::render(&board.into(), None);
        format!(
            "{count} One with few clues:\n\n{drawn}\n{board}\n\nThe program calls it {mistake}.\n"
        )
    }
}
