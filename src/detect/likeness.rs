//! How much a value looks like a board.

use crate::rule::bits::count;
use crate::rule::cell::{self, is_clue, is_mask};
use crate::rule::size::MAX_CELLS;
use crate::spelling::alphabet::Alphabet;
use crate::spelling::finder::{Finder, could_have_a_board};
use crate::spelling::lexer::characters;
use crate::spelling::numbers::is_spreadsheet_number;
use crate::spelling::thresholds::{FEWEST_CELLS, FEWEST_COLUMNS, FEWEST_WRITTEN, FRAGMENT};
use crate::spelling::vector;

/// Longer text is not taken apart. A 9x9 array with a line and 90 spaces for each cell is shorter.
const LONGEST_BOARD: usize = 8192;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    #[default]
    None,
    /// Nothing but cells, yet so short that it may as well be an id.
    Fragment,
    /// A board that is damaged, or of another size.
    Damaged,
    Exact,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Look {
    pub likeness: Likeness,
    /// It shows no blank, as a solution would.
    pub is_full: bool,
    /// It has nothing but 0 and 1.
    pub is_mask: bool,
}

impl Look {
    fn of(likeness: Likeness, is_full: bool) -> Look {
        Look { likeness, is_full, is_mask: false }
    }

    pub fn is_a_board(self) -> bool {
        self.likeness >= Likeness::Damaged && !self.is_mask
    }
}

pub fn look(field: &[u8], alphabet: &Alphabet) -> Look {
    let size = alphabet.size();
    if is_spreadsheet_number(field) {
        // A full grid has all 81 digits before the point, and no 0 among those that escaped rounding.
        let kept = &field[..(field.len() - 5).min(14)];
        return Look::of(
            Likeness::Damaged,
            field.len() > 8 && field.ends_with(b"80") && !kept.contains(&b'0'),
        );
    } else if field.len() < size.scaled(64).min(16) {
        return Look::default();
    }
    let (digits, blanks) = alphabet.count_digits_and_blanks(field);
    // Damage may have added a point or a zero, or points between the thousands. More blanks are those of a puzzle.
    let is_full = (digits >= size.cells() && blanks * 3 < size.cells())
        || (digits * 100 >= (digits + blanks) * 95 && digits >= size.scaled(FEWEST_CELLS));
    let is_worth_reading = field.len() <= size.scaled(LONGEST_BOARD).max(LONGEST_BOARD)
        && (digits + blanks >= 3 || field[0] == b'[');
    if is_worth_reading {
        let cells = &mut [0; MAX_CELLS][..size.cells()];
        match vector::read(field, alphabet, cells) {
            Ok(()) => {
                let is_full = cell::is_full(cells);
                return Look { likeness: Likeness::Exact, is_full, is_mask: is_mask(size, cells) };
            }
            Err(error) if error.other_size().is_some() => {
                return Look::of(Likeness::Damaged, blanks == 0);
            }
            // Words around a board are a prompt, and not damage.
            Err(_)
                if digits + blanks < field.len()
                    && could_have_a_board(field, alphabet)
                    && Finder::of_whole(field, alphabet).next(cells).is_some_and(|found| {
                        let around =
                            field[..found.span.start].iter().chain(&field[found.span.end..]);
                        around.filter(|byte| byte.is_ascii_alphanumeric()).count() <= 2
                    }) =>
            {
                return Look::of(Likeness::Damaged, is_full);
            }
            Err(_) => {}
        }
    }
    let (cells, length) = (digits + blanks, characters(field).take(4 * MAX_CELLS).count());
    let is_one_word = !field.iter().any(|byte| b" ,\n[".contains(byte));
    let likeness = match () {
        // A ruler has no digit.
        _ if length < size.scaled(64).min(FRAGMENT) || (digits == 0 && field.contains(&b'-')) => {
            Likeness::None
        }
        _ if cells == field.len() && cells < size.scaled(FEWEST_CELLS) => Likeness::Fragment,
        _ if is_one_word
            && length.abs_diff(size.cells()) <= size.side() / 4
            && cells * 2 >= length =>
        {
            Likeness::Damaged
        }
        _ if is_one_word
            && length >= size.scaled(FEWEST_CELLS)
            && cells * 3 >= length * 2
            && cells * 100 >= count(field, |byte| byte.is_ascii()) * 85 =>
        {
            Likeness::Damaged
        }
        _ => Likeness::None,
    };
    Look::of(likeness, is_full || (blanks == 0 && cells == length))
}

pub fn is_written_cell(value: &[u8], alphabet: &Alphabet) -> bool {
    !value.is_empty() && alphabet.cell(value).is_some()
}

/// How much some values, one to a cell, look like a board.
pub fn look_at_cells<'a>(values: impl Iterator<Item = &'a [u8]>, alphabet: &Alphabet) -> Look {
    let (mut cells, mut written, mut blanks, mut ones, mut run, mut longest_run) =
        (0, 0, 0, 0, 0, 0);
    for value in values {
        let cell = alphabet.cell(value);
        run = (run + 1) * usize::from(cell.is_some());
        longest_run = longest_run.max(run);
        cells += usize::from(cell.is_some());
        written += usize::from(cell.is_some() & !value.is_empty());
        blanks += usize::from(cell.is_some_and(|cell| !is_clue(cell)));
        ones += usize::from(cell == Some(b'1'));
    }
    let size = alphabet.size();
    let likeness = match () {
        // Spreadsheets pad a title with empty fields, and an id and a rating are not a board.
        _ if written < size.scaled(FEWEST_WRITTEN).max(4) => Likeness::None,
        _ if longest_run >= size.cells() => Likeness::Exact,
        _ if cells >= size.scaled(FEWEST_COLUMNS) => Likeness::Damaged,
        _ => Likeness::None,
    };
    Look { likeness, is_full: blanks == 0, is_mask: ones > size.side() && ones + blanks == cells }
}
