//! What could hide boards, or make a verdict mislead, without stopping a check.

use std::fmt;

use crate::escape::listed;
use crate::place::Place;

/// Something about an input that its user should look at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    input: Option<String>,
    kind: WarningKind,
}

/// What a [`Warning`] is about. Text from an input is safe to print.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each variant and field means")]
pub enum WarningKind {
    #[error("boards in {} were not checked", listed(.columns))]
    #[non_exhaustive]
    UncheckedColumns { columns: Vec<String> },
    #[error("{}: named as a solution, but no grids were found there, so it was not checked", listed(.columns))]
    #[non_exhaustive]
    EmptySolutionColumns { columns: Vec<String> },
    #[error("full grids were checked as the boards, but {} may be where the puzzles belong", listed(.columns))]
    #[non_exhaustive]
    LostPuzzles { columns: Vec<String> },
    #[error("despite its name, {column} was taken for the boards, as it has blanks")]
    #[non_exhaustive]
    SwappedNames { column: String },
    #[error(
        "{columns} were read from left to right, though their names number them in another order"
    )]
    #[non_exhaustive]
    CellsOutOfOrder { columns: String },
    #[error("a long run of one-cell columns was not checked, as it is not 81 cells in most rows")]
    UncheckedCells,
    #[error("{lines} lines above the first row were taken for titles, and skipped")]
    #[non_exhaustive]
    ManyTitles { lines: usize },
    #[error(
        "the boards have zeros but never a 9 (or their size's highest digit); if their digits count from 0, every 0 was wrongly read as a blank"
    )]
    DigitsFromZero,
    #[error(
        "most boards end in 60 or more zeros, as after a spreadsheet has rounded them to numbers"
    )]
    RoundedToZeros,
    #[error(
        "rows that span several lines inside quotes: {count}, the first at {first}; if a quote there is stray, it hides boards"
    )]
    #[non_exhaustive]
    SpanningRows { count: u64, first: Place },
    #[error("skipped text that looks like a board or a grid: {count}, the first at {first}")]
    #[non_exhaustive]
    SkippedBoards { count: u64, first: Place },
    #[error(
        "rows with one more board than the others, which was not checked: {count}, the first at {first}"
    )]
    #[non_exhaustive]
    ExtraBoards { count: u64, first: Place },
    #[error("more than 1 MiB of values was skipped before the first record of a list, at {first}")]
    #[non_exhaustive]
    SkippedSiblings { first: Place },
    #[error(
        "there are as many full grids as puzzles ({grids}); if they are the solutions, they were not matched with their puzzles"
    )]
    #[non_exhaustive]
    UnmatchedSolutions { grids: u64 },
    #[error("malformed rows, which nothing can be compared with: {count}, the first at {first}")]
    #[non_exhaustive]
    MalformedAgainst { count: u64, first: Place },
    #[error("{}: named as a model's answers, but not checked", listed(.columns))]
    #[non_exhaustive]
    UncheckedPredictions { columns: Vec<String> },
    #[error(
        "rows with a column that is named as a model's answers, and was not checked: {count}, the first at {first}"
    )]
    #[non_exhaustive]
    LatePredictions { count: u64, first: Place },
    #[error(
        "every board is a full grid, so there was nothing to solve; the puzzles may be elsewhere"
    )]
    OnlyFullGrids,
    #[error(
        "rows that have the right number of cells, but symbols that are no digit or blank: {count}, the first at {first}"
    )]
    #[non_exhaustive]
    ForeignSymbols { count: u64, first: Place },
    #[error(
        "most boards are invalid, but would be valid with boxes of {rows} rows and {columns} columns"
    )]
    #[non_exhaustive]
    BoxesTurned { rows: usize, columns: usize },
    #[error("left out as source code or a document, though there are boards in it")]
    BoardsLeftOut,
    #[error("passed over, as no boards were found in it")]
    PassedOver,
    #[error("{} files were passed over, as no boards were found in them: {}", .files.len(), listed(.files))]
    #[non_exhaustive]
    ManyPassedOver { files: Vec<String> },
}

impl Warning {
    pub(crate) fn new(input: Option<&str>, kind: WarningKind) -> Warning {
        Warning { input: input.map(Into::into), kind }
    }

    /// The name of the input that it is about, unless it is about all of them together.
    pub fn input(&self) -> Option<&str> {
        self.input.as_deref()
    }

    /// What it is about.
    pub fn kind(&self) -> &WarningKind {
        &self.kind
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.input {
            Some(input) => write!(f, "{input}: {}", self.kind),
            None => self.kind.fmt(f),
        }
    }
}
