//! Whatever could make it untrue that every board of an input was checked, as what it is.

/// A reason to think that a check has missed boards or misread them. It ends the check of its input with
/// [`ErrorKind::Doubt`](crate::ErrorKind::Doubt), unless the [`Options`](crate::Options) settle it.
///
/// Text from an input is safe to print.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each variant and field means")]
pub enum Doubt {
    #[error("{column} holds puzzles too, and they would not be checked")]
    #[non_exhaustive]
    OtherPuzzles { column: String },
    #[error("{board} would be checked against {solution}, but names and content disagree")]
    #[non_exhaustive]
    SwappedColumns { board: String, solution: String },
    #[error("full grids would be checked, but {column} may be where the puzzles belong")]
    #[non_exhaustive]
    LostPuzzles { column: String },
    #[error("{column} holds solutions or predictions, or is named so, and would not be checked")]
    #[non_exhaustive]
    OtherSolutions { column: String },
    #[error("there are as many full grids as puzzles ({grids}), and they were not paired")]
    #[non_exhaustive]
    UnpairedGrids { grids: u64 },
    #[error("every board is a full grid, so there was nothing to solve")]
    OnlyFullGrids,
    #[error("the boards have zeros but never a {highest}, so their digits may count from 0")]
    #[non_exhaustive]
    DigitsFromZero { highest: usize },
    #[error("many boards fail, but would not with boxes of {rows} rows and {columns} columns")]
    #[non_exhaustive]
    BoxesTurned { rows: usize, columns: usize },
    #[error("many boards fail under the classic rule, but would not under {rule}")]
    #[non_exhaustive]
    OtherRule { rule: String },
    #[error("{column} holds maps of regions, so the boards may be jigsaws")]
    #[non_exhaustive]
    RegionMaps { column: String },
    #[error("a board stands in text that would get no row")]
    UnreadBoard,
    #[error("over 1 MiB of values stands before the first record of a list, and would get no rows")]
    UnreadValues,
    #[error("the key {key} occurs twice in one record")]
    #[non_exhaustive]
    RepeatedKey { key: String },
    #[error("a quote swallows a line that would be a row")]
    SwallowedRow,
    #[error("the entity &{name}; is not read, and may stand for boards")]
    #[non_exhaustive]
    UnreadEntity { name: String },
    #[error("the encoding {name} is not known")]
    #[non_exhaustive]
    UnknownEncoding { name: String },
    #[error("{column} has several texts that hold boards")]
    #[non_exhaustive]
    SeveralTexts { column: String },
    #[error("this row has the id {row}, but its solution has the id {solution}")]
    #[non_exhaustive]
    IdsDiffer { row: String, solution: String },
    #[error("a malformed row may be a board that the inputs repeat, and cannot be compared")]
    DamagedAgainst,
    #[error("every board is a full grid, and would be compared only with the puzzles of {against}")]
    #[non_exhaustive]
    NothingToCompare { against: String },
    #[error("this row would be dropped only because its symbols are not known")]
    DroppedSymbols,
    #[error("this row would be dropped only because its board is {side}x{side}")]
    #[non_exhaustive]
    DroppedSize { side: usize },
    #[error("the count above the rows would be wrong without those that are dropped")]
    StaleCount,
    #[error("it may hold boards, and is not read: {why}")]
    #[non_exhaustive]
    UnreadFile { why: String },
}
