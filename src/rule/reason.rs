//! Why a row has its status.

use std::fmt;

/// The word in the `reason` column, as data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// The board, or its solution, is empty or absent.
    Missing,
    /// A spreadsheet rounded the board to a number.
    Spreadsheet,
    /// The board is not 81 cells.
    Length,
    /// One of its 81 cells is not a digit or a blank.
    Character,
    /// Its first repeat is in a row.
    Row,
    /// Its first repeat is in a column.
    Column,
    /// Its first repeat is in a box.
    Box,
    /// Its first repeat is in a region of a jigsaw.
    Region,
    /// Its first repeat is in a diagonal.
    Diagonal,
    /// Its first repeat is in another unit that the rule adds, such as a window.
    ExtraRegion,
    /// The row's map of regions is damaged.
    Regions,
    /// The solution is not 81 cells.
    Malformed,
    /// The solution has a blank.
    Incomplete,
    /// A digit repeats in the solution, or the board repeats an earlier one.
    Repeat,
    /// The solution differs from a clue.
    ChangedClue,
    /// The board is in a dump that the inputs are checked against.
    Against,
}

impl Reason {
    /// Every reason.
    pub const ALL: &'static [Reason] = &[
        Reason::Missing,
        Reason::Spreadsheet,
        Reason::Length,
        Reason::Character,
        Reason::Row,
        Reason::Column,
        Reason::Box,
        Reason::Region,
        Reason::Diagonal,
        Reason::ExtraRegion,
        Reason::Regions,
        Reason::Malformed,
        Reason::Incomplete,
        Reason::Repeat,
        Reason::ChangedClue,
        Reason::Against,
    ];

    /// The word in the `reason` column.
    pub fn name(self) -> &'static str {
        match self {
            Reason::Missing => "missing",
            Reason::Spreadsheet => "spreadsheet",
            Reason::Length => "length",
            Reason::Character => "character",
            Reason::Row => "row",
            Reason::Column => "column",
            Reason::Box => "box",
            Reason::Region => "region",
            Reason::Diagonal => "diagonal",
            Reason::ExtraRegion => "extra-region",
            Reason::Regions => "regions",
            Reason::Malformed => "malformed",
            Reason::Incomplete => "incomplete",
            Reason::Repeat => "repeat",
            Reason::ChangedClue => "changed-clue",
            Reason::Against => "against",
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
