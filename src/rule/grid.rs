//! A board of any size.

use std::fmt;

use super::board::Board;
use super::cell::{character_of, digit_of};
use super::conflict::Conflict;
use super::size::Size;
use super::units::Rule;

/// A board of any [`Size`], under any rule, which it may break. [`Alphabet::parse`](crate::Alphabet::parse)
/// reads one, and it prints a character for each cell: `.`, `1` to `9`, and `A` to `P`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Grid {
    pub(crate) rule: Rule,
    cells: Vec<u8>,
}

impl Grid {
    /// Every character that is not a digit becomes a blank.
    pub(crate) fn from_cells(size: Size, cells: &[u8]) -> Grid {
        Grid::under_rule(Rule::classic(size), cells)
    }

    pub(crate) fn under_rule(rule: Rule, cells: &[u8]) -> Grid {
        Grid { rule, cells: cells.iter().map(|&cell| character_of(digit_of(cell))).collect() }
    }

    pub(crate) fn cells(&self) -> &[u8] {
        &self.cells
    }

    /// Its size.
    pub fn size(&self) -> Size {
        self.rule.size
    }

    /// The cells in reading order, with 0 for a blank.
    pub fn digits(&self) -> Vec<u8> {
        self.cells.iter().map(|&cell| digit_of(cell)).collect()
    }

    /// Each cell's box or, in a jigsaw, its region, counted from 0.
    pub fn regions(&self) -> Vec<u8> {
        self.rule.map()
    }

    /// How many cells are filled.
    pub fn clues(&self) -> usize {
        self.cells.iter().filter(|&&cell| cell != b'.').count()
    }

    /// Every repeat, as [`Board::conflicts`] gives them. A valid board has none.
    pub fn conflicts(&self) -> Vec<Conflict> {
        self.rule.conflicts(&self.cells)
    }

    /// The same board, if it is 9x9 and under the classic rule.
    pub fn to_board(&self) -> Option<Board> {
        self.cells[..].try_into().ok().filter(|_| self.rule.is_classic()).map(Board::from_cells)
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
