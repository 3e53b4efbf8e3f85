//! What can be wrong with the text of a board, and how to say it.

use std::fmt;

use crate::rule::cell::Cell;
use crate::rule::reason::Reason;
use crate::rule::size::Size;

/// Why some text is not a board.
///
/// ```
/// let error = "12..3".parse::<ninefold::Board>().unwrap_err();
/// assert_eq!(error.to_string(), "5 cells instead of 81");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParseError(pub(crate) ParseErrorKind);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParseErrorKind {
    Missing,
    /// A spreadsheet read the board as a number: `4.30021E+78`.
    Spreadsheet,
    Length {
        cells: usize,
        side: usize,
        hint: Option<Hint>,
    },
    /// One row of a grid or of a nested array is too long or too short.
    RowLength {
        row: usize,
        cells: usize,
        side: usize,
    },
    /// One row of a grid is not labelled like the others.
    RowLabel {
        row: usize,
    },
    /// A grid has too many rows, or too few.
    RowCount {
        rows: usize,
        side: usize,
    },
    /// Text or an empty line stands between a grid's rows, where none belongs.
    GridInterrupted {
        after_row: usize,
    },
    /// A Sudoku of another size, such as 4x4.
    OtherSize {
        found: usize,
        side: usize,
    },
    /// `count` symbols are no cells. `found` is the first of them, if that is one character.
    Foreign {
        found: Option<char>,
        cell: Cell,
        count: usize,
    },
    /// A map of regions has too many cells, or too few.
    MapLength {
        cells: usize,
        side: usize,
    },
    /// The region that starts at `first` should have from `fewest` to `side` cells.
    RegionSize {
        first: Cell,
        cells: usize,
        fewest: usize,
        side: usize,
    },
    /// The record around the board is not well-formed.
    BrokenRecord,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hint {
    LostZeros,
    /// It has a place for each digit in each cell.
    Candidates,
    SpreadsheetError,
    Foreign(char),
}

impl ParseError {
    /// The kind of damage: [`Missing`](Reason::Missing), [`Spreadsheet`](Reason::Spreadsheet),
    /// [`Length`](Reason::Length) or [`Character`](Reason::Character).
    pub fn reason(&self) -> Reason {
        match self.0 {
            ParseErrorKind::Missing | ParseErrorKind::BrokenRecord => Reason::Missing,
            ParseErrorKind::Spreadsheet => Reason::Spreadsheet,
            ParseErrorKind::Length { .. }
            | ParseErrorKind::RowLength { .. }
            | ParseErrorKind::RowLabel { .. }
            | ParseErrorKind::RowCount { .. }
            | ParseErrorKind::GridInterrupted { .. }
            | ParseErrorKind::OtherSize { .. } => Reason::Length,
            ParseErrorKind::Foreign { .. } => Reason::Character,
            ParseErrorKind::MapLength { .. } | ParseErrorKind::RegionSize { .. } => Reason::Regions,
        }
    }

    /// Whether the text has a symbol for each cell. Those that are cells have then been read.
    pub(crate) fn has_all_cells(&self) -> bool {
        matches!(self.0, ParseErrorKind::Foreign { .. })
    }

    /// Whether it is a grid whose rows are all whole, and only the text around them is odd.
    pub(crate) fn has_all_rows(&self) -> bool {
        matches!(self.0, ParseErrorKind::RowLabel { .. } | ParseErrorKind::GridInterrupted { .. })
    }

    /// The side of the board, if it is a Sudoku of another size.
    pub(crate) fn other_size(&self) -> Option<usize> {
        match self.0 {
            ParseErrorKind::OtherSize { found, .. } => Some(found),
            _ => None,
        }
    }
}

impl ParseErrorKind {
    pub fn length(cells: usize, size: Size) -> ParseErrorKind {
        ParseErrorKind::Length { cells, side: size.side(), hint: None }
    }
}

impl From<ParseErrorKind> for ParseError {
    fn from(damage: ParseErrorKind) -> ParseError {
        ParseError(damage)
    }
}

impl std::error::Error for ParseError {}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = |count: usize| if count == 1 { "" } else { "s" };
        match self.0 {
            ParseErrorKind::Missing => f.write_str("no board in this row"),
            ParseErrorKind::Spreadsheet => f.write_str(
                "a spreadsheet rounded it to a number; import the original again with this column as text",
            ),
            ParseErrorKind::Length { cells, side, hint } => {
                write!(f, "{cells} cell{} instead of {}", plural(cells), side * side)?;
                match hint {
                    Some(Hint::LostZeros) => f.write_str("; were leading zeros lost when it was read as a number?"),
                    Some(Hint::Candidates) => f.write_str("; strings of candidates are not read"),
                    Some(Hint::SpreadsheetError) => f.write_str("; it is a spreadsheet's error value"),
                    Some(Hint::Foreign(found)) => write!(f, "; {} is not a cell", Shown(found)),
                    None => Ok(()),
                }
            }
            ParseErrorKind::RowLength { row, cells, side } => write!(f, "row {row} has {cells} cell{} instead of {side}", plural(cells)),
            ParseErrorKind::OtherSize { found, side } => write!(f, "a {found}x{found} board; only {side}x{side} boards are checked without --size {found}"),
            ParseErrorKind::GridInterrupted { after_row } => write!(f, "the grid breaks off after row {after_row}"),
            ParseErrorKind::RowLabel { row } => write!(f, "the label of row {row} does not go with the others"),
            ParseErrorKind::MapLength { cells, side } => write!(f, "the map has {cells} cell{} instead of {}", plural(cells), side * side),
            ParseErrorKind::RegionSize { first, cells, fewest, side } => {
                let wanted = if fewest == side { side.to_string() } else { format!("{fewest} to {side}") };
                write!(f, "the region at {first} has {cells} cell{} instead of {wanted}", plural(cells))
            }
            ParseErrorKind::BrokenRecord => f.write_str("no board in this row: its record is not well-formed"),
            ParseErrorKind::RowCount { rows, side } => write!(f, "the grid has {rows} row{} instead of {side}", plural(rows)),
            ParseErrorKind::Foreign { found: Some(found), cell, .. } => write!(f, "{cell} is {}: not a digit or a blank", Shown(found)),
            ParseErrorKind::Foreign { cell, .. } => write!(f, "the value at {cell} is not one digit or a blank"),
        }
    }
}

/// A character from the input, in a form that no terminal or spreadsheet acts on.
struct Shown(char);

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            char::REPLACEMENT_CHARACTER => f.write_str("a byte outside ASCII"),
            found @ ' '..='~' => write!(f, "'{found}'"),
            found => write!(f, "U+{:04X}", u32::from(found)),
        }
    }
}
