//! The verdict on a row.

use std::fmt;

/// The verdict on a row. Of the problems, the first that applies wins, in the order given here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// No check found a problem.
    Valid,
    /// The board is not 81 cells.
    Malformed,
    /// A digit repeats in a row, a column or a box.
    Invalid,
    /// The row's solution does not solve its board.
    BadSolution,
    /// The board has no solution.
    Unsolvable,
    /// The board has more than one solution.
    Ambiguous,
    /// The board was seen before.
    Duplicate,
    /// The board has a clue that it does not need. This ranks before [`Duplicate`](Self::Duplicate).
    NotMinimal,
    /// The solver reached the limit of its effort, which never happens at 9x9. This ranks after
    /// [`Ambiguous`](Self::Ambiguous).
    Undecided,
}

impl Status {
    /// Every status, in the order in which summaries list them.
    pub const ALL: &'static [Status] = &[
        Status::Valid,
        Status::Invalid,
        Status::Malformed,
        Status::BadSolution,
        Status::Unsolvable,
        Status::Ambiguous,
        Status::Undecided,
        Status::NotMinimal,
        Status::Duplicate,
    ];

    /// The word in the `status` column.
    pub fn name(self) -> &'static str {
        match self {
            Status::Valid => "valid",
            Status::Malformed => "malformed",
            Status::Invalid => "invalid",
            Status::BadSolution => "bad-solution",
            Status::Unsolvable => "unsolvable",
            Status::Ambiguous => "ambiguous",
            Status::NotMinimal => "not-minimal",
            Status::Undecided => "undecided",
            Status::Duplicate => "duplicate",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
