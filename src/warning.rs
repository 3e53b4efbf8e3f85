//! What is worth knowing about an input, although the results are right.

use std::fmt;

use crate::place::Place;

/// Something about an input that its user should look at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub(crate) input: String,
    pub(crate) kind: WarningKind,
}

/// What a [`Warning`] is about.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each variant and field means")]
pub enum WarningKind {
    #[error("a comment has a board in it, which was not checked; the first is at {first}")]
    #[non_exhaustive]
    BoardInComment { first: Place },
    #[error("rows with symbols that are no digit or blank: {count}, the first at {first}")]
    #[non_exhaustive]
    ForeignSymbols { count: u64, first: Place },
}

impl Warning {
    /// The name of the input that it is about.
    pub fn input(&self) -> &str {
        &self.input
    }

    /// What it is about.
    pub fn kind(&self) -> &WarningKind {
        &self.kind
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.input, self.kind)
    }
}
