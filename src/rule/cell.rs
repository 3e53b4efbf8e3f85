//! The grid's geometry, and the characters in which cells are held.

use super::bits::{all, count};
use super::size::Size;
use std::fmt;

use super::reason::Reason;

/// A board's 81 characters, row by row, as they stand in a dump. Nothing is checked yet.
pub type Cells = [u8; 81];

pub const fn is_digit(byte: u8) -> bool {
    matches!(byte, b'1'..=b'9')
}

pub const fn is_blank(byte: u8) -> bool {
    // `|` rather than `matches!`, so that loops over this vectorise.
    (byte == b'.') | (byte == b'0') | (byte == b'_') | (byte == b'-') | (byte == b'*')
}

pub const fn is_cell(byte: u8) -> bool {
    is_digit(byte) | is_blank(byte)
}

#[inline(always)]
pub fn all_cells(text: &[u8]) -> bool {
    // Nearly all boards have only digits and dots, which take fewer comparisons.
    all(text, |byte| (byte.wrapping_sub(b'.') <= b'9' - b'.') & (byte != b'/'))
        || all(text, is_cell)
}

/// The digit that a cell's character stands for, or 0 for a blank. `A` is 10.
#[inline(always)]
pub const fn digit_of(cell: u8) -> u8 {
    match cell {
        b'1'..=b'9' => cell - b'0',
        b'A'..=b'P' => cell - b'A' + 10,
        _ => 0,
    }
}

/// The character for a digit, or `.` for 0.
#[inline(always)]
pub const fn character_of(digit: u8) -> u8 {
    match digit {
        0 => b'.',
        1..=9 => b'0' + digit,
        _ => b'A' + digit - 10,
    }
}

/// Whether a cell's character is a digit, at any size.
#[inline(always)]
pub const fn is_clue(cell: u8) -> bool {
    is_digit(cell) | (cell.wrapping_sub(b'A') < 16)
}

/// How many different digits the cells have.
pub fn different_digits(cells: impl IntoIterator<Item = u8>) -> u32 {
    (cells.into_iter().fold(0u32, |seen, cell| seen | 1 << digit_of(cell)) >> 1).count_ones()
}

/// Whether two boards are the same, however they write their blanks.
pub fn same_digits(a: &[u8], b: &[u8]) -> bool {
    a.iter().zip(b).fold(true, |same, (&a, &b)| same & ((a == b) | !(is_clue(a) | is_clue(b))))
}

/// Whether the solution has a digit in every cell, and the puzzle's own wherever that has one.
#[inline(always)]
pub fn fills_in(puzzle: &[u8], solution: &[u8]) -> bool {
    let fits = |(&clue, &cell): (&u8, &u8)| is_clue(cell) & (!is_clue(clue) | (clue == cell));
    puzzle.iter().zip(solution).fold(true, |all, pair| all & fits(pair))
}

/// Whether the cells are likelier a solution, perhaps with a slip, than a puzzle.
pub fn is_nearly_full(cells: &[u8]) -> bool {
    count(cells, is_clue) * 100 >= cells.len() * 95
}

/// Whether no cell is blank.
#[inline]
pub fn is_full(cells: &[u8]) -> bool {
    all(cells, is_clue)
}

/// Whether the cells only say yes or no about a board's, as a column named `given` does.
pub fn is_mask(size: Size, cells: &[u8]) -> bool {
    all(cells, |cell| (cell == b'1') | !is_clue(cell)) && count(cells, is_clue) > size.side()
}

/// For each cell, its row, its column and its box, numbered 0..9, 9..18 and 18..27.
pub const UNITS_OF: [[u8; 3]; 81] = {
    let mut units = [[0; 3]; 81];
    let mut cell = 0;
    while cell < 81 {
        let (row, column) = (cell / 9, cell % 9);
        units[cell as usize] = [row, 9 + column, 18 + row / 3 * 3 + column / 3];
        cell += 1;
    }
    units
};

/// For each unit, its cells as bits.
pub const CELLS_OF: [u128; 27] = {
    let mut cells = [0; 27];
    let mut slot = 0;
    while slot < 81 * 3 {
        cells[UNITS_OF[slot / 3][slot % 3] as usize] |= 1 << (slot / 3);
        slot += 1;
    }
    cells
};

/// For each cell, the cells of its three units as bits.
pub static PEERS: [u128; 81] = {
    let mut peers = [0; 81];
    let mut slot = 0;
    while slot < 81 * 3 {
        peers[slot / 3] |= CELLS_OF[UNITS_OF[slot / 3][slot % 3] as usize];
        slot += 1;
    }
    peers
};

/// A position on the board. It prints as `r4c3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    index: u16,
    side: u8,
}

impl Cell {
    pub(crate) const fn new(index: usize, side: usize) -> Cell {
        Cell { index: index as u16, side: side as u8 }
    }

    /// The cell with this index on a 9x9 board.
    #[inline(always)]
    pub(crate) const fn of_81(index: u8) -> Cell {
        Cell::new(index as usize, 9)
    }

    /// The position in reading order, from 0. On a 9x9 board the last is 80.
    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.index)
    }

    /// What it prints as, on a 9x9 board.
    #[inline(always)]
    pub(crate) fn name(self) -> [u8; 4] {
        static NAMES: [[u8; 4]; 128] = {
            let mut names = [*b"r_c_"; 128];
            let mut cell = 0;
            while cell < 81 {
                names[cell as usize] = [b'r', b'1' + cell / 9, b'c', b'1' + cell % 9];
                cell += 1;
            }
            names
        };
        NAMES[self.index() % 128]
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = usize::from(self.side);
        f.pad(&format!("r{}c{}", self.index() / side + 1, self.index() % side + 1))
    }
}

/// Cells in which no digit may repeat, numbered from 1. Boxes count in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Unit {
    /// A row, from the top.
    Row(u8),
    /// A column, from the left.
    Column(u8),
    /// A box.
    Box(u8),
    /// A region of a jigsaw. They count in the order of their first cells.
    Region(u8),
    /// The diagonal from the top left corner, or the one from the top right.
    Diagonal(u8),
    /// Any other unit that the rule adds.
    ExtraRegion(u8),
}

impl Unit {
    /// The unit with this number in [`UNITS_OF`].
    #[inline(always)]
    pub(crate) fn numbered(unit: u8) -> Unit {
        let number = unit % 9 + 1;
        [Unit::Row(number), Unit::Column(number), Unit::Box(number)][usize::from(unit / 9)]
    }

    pub(crate) fn kind_and_number(self) -> (Reason, u8) {
        match self {
            Unit::Row(number) => (Reason::Row, number),
            Unit::Column(number) => (Reason::Column, number),
            Unit::Box(number) => (Reason::Box, number),
            Unit::Region(number) => (Reason::Region, number),
            Unit::Diagonal(number) => (Reason::Diagonal, number),
            Unit::ExtraRegion(number) => (Reason::ExtraRegion, number),
        }
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kind, number) = self.kind_and_number();
        write!(f, "{} {number}", kind.name().replace('-', " "))
    }
}
