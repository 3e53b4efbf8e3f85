//! The senses in which two boards can be the same.

/// What makes a board a duplicate of another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Matching {
    /// It has the same cells.
    #[default]
    Exact,
    /// It has the same [canonical form](crate::Board::canonical).
    Symmetry,
    /// Its only solution has the same canonical form as the other's.
    Solution,
}

impl Matching {
    /// Every way of matching.
    pub const ALL: &'static [Matching] = &[Matching::Exact, Matching::Symmetry, Matching::Solution];

    /// The word for it after `--match`.
    pub fn name(self) -> &'static str {
        match self {
            Matching::Exact => "exact",
            Matching::Symmetry => "symmetry",
            Matching::Solution => "solution",
        }
    }
}
