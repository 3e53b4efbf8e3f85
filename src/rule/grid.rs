//! A board of any size.

use std::fmt;

use super::board::Board;
use super::cell::{character_of, digit_of};
use super::conflict::{self, Conflict};
use super::size::Size;

/// A board whose [`Size`] is a value. It may break the rule. [`Alphabet::parse`](crate::Alphabet::parse)
/// reads one, and it prints a character for each cell: `.`, `1` to `9`, and `A` to `P`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Grid {
    size: Size,
    cells: Vec<u8>,
}

impl Grid {
    /// Every character that is not a digit becomes a blank.
    pub(crate) fn from_cells(size: Size, cells: &[u8]) -> Grid {
        Grid { size, cells: cells.iter().map(|&cell| character_of(digit_of(cell))).collect() }
    }

    pub(crate) fn cells(&self) -> &[u8] {
        &self.cells
    }

    /// Its size.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The cells in reading order, with 0 for a blank.
    pub fn digits(&self) -> Vec<u8> {
        self.cells.iter().map(|&cell| digit_of(cell)).collect()
    }

    /// How many cells are filled.
    pub fn clues(&self) -> usize {
        self.cells.iter().filter(|&&cell| cell != b'.').count()
    }

    /// Every repeat, as [`Board::conflicts`] gives them. A valid board has none.
    pub fn conflicts(&self) -> Vec<Conflict> {
        conflict::all(self.size, &self.cells)
    }

    /// The same board, if it is 9x9.
    pub fn to_board(&self) -> Option<Board> {
        Some(Board::from_cells(self.cells[..].try_into().ok()?))
    }
}

impl From<Board> for Grid {
    fn from(board: Board) -> Grid {
        Grid::from_cells(Size::NINE, board.cells())
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&String::from_utf8_lossy(&self.cells))
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Grid({self})")
    }
}
