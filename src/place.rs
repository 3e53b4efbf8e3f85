//! Where in an input something is.

use std::fmt;

/// A position in an input, from 1. It prints as `line 3` or `record 3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// A line, as an editor shows it.
    Line(u64),
    /// A record, where lines cannot tell records apart.
    Record(u64),
}

impl Place {
    /// The number, as the results' `line` column has it.
    pub fn number(self) -> u64 {
        match self {
            Place::Line(number) | Place::Record(number) => number,
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Place::Line(number) => write!(f, "line {number}"),
            Place::Record(number) => write!(f, "record {number}"),
        }
    }
}

/// What an input's places count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Numbering {
    #[default]
    Lines,
    Records,
}

impl Numbering {
    pub fn place(self, number: u64) -> Place {
        match self {
            Numbering::Lines => Place::Line(number),
            Numbering::Records => Place::Record(number),
        }
    }
}
