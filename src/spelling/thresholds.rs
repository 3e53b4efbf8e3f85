//! How much of a board must be there for text to count as one. Each number is for 81 cells, and is
//! [scaled](Size::scaled) to other sizes.

use crate::rule::size::Size;

/// From this many cells up to [`most_cells`], text is a board, though perhaps a damaged one.
pub const FEWEST_CELLS: usize = 50;
/// Of more cells than that, the first so many are searched for a board.
pub const SEARCHED_CELLS: usize = 162;

/// A board with a row too many has 90 cells. On a small board, a row is a larger share.
pub fn most_cells(size: Size) -> usize {
    size.scaled(90).max(size.cells() + size.side())
}

/// How many rows it takes to have [`FEWEST_CELLS`]: six, at 9x9.
pub fn fewest_rows(size: Size) -> usize {
    size.scaled(FEWEST_CELLS).div_ceil(size.side())
}

/// A line or a field with so many cells is nearly a board, and no part of a larger one.
pub const NEARLY_ALL_CELLS: usize = 72;

/// A shorter word of cells is an id, a date or a count. A longer one may be a piece of a board.
pub const FRAGMENT: usize = 20;

/// A damaged board has at least this many different digits, at any size. Rulers and masks have fewer.
pub const FEWEST_DIGITS: u32 = 3;

/// With fewer clues than this, at any size, other numbers would keep the rule by chance.
pub const FEWEST_CLUES: usize = 17;

/// A row with so many one-cell columns is a board, if at least [`FEWEST_WRITTEN`] of them are not empty.
pub const FEWEST_COLUMNS: usize = 60;
pub const FEWEST_WRITTEN: usize = 8;

/// A board with more foreign symbols than this is not mistyped, but written in another alphabet.
pub const MOST_TYPING_ERRORS: usize = 9;
