//! The verdict on a row.

use std::fmt;

/// The verdict on a row. Of the problems, the first that applies wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// No check found a problem.
    Valid,
    /// The row holds no well-formed board.
    Malformed,
    /// A digit repeats in a row, a column, a box or another unit of the rule.
    Invalid,
    /// The row's solution does not solve its board.
    BadSolution,
    /// The board has no solution.
    Unsolvable,
    /// The board has more than one solution.
    Ambiguous,
    /// The solver reached the limit of its effort, which never happens to a classic 9x9 board.
    Undecided,
    /// The board has a clue that it does not need.
    NotMinimal,
    /// The board was seen before.
    Duplicate,
}

impl Status {
    /// Every status, in that order.
    pub const ALL: &'static [Status] = &[
        Status::Valid,
        Status::Malformed,
        Status::Invalid,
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
