//! What the user says about a layout, overriding what would be found.

use std::fmt;
use std::num::NonZeroUsize;

use crate::escape::printable;
use crate::rule::cell::is_cell;

/// A column of a table.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Column {
    /// Its name in the header, in any letter case.
    Name(String),
    /// Its position, from 1.
    Number(NonZeroUsize),
}

impl Column {
    pub(crate) fn is_named(&self, field: &[u8]) -> bool {
        matches!(self, Column::Name(name) if name.trim().to_lowercase() == String::from_utf8_lossy(field).to_lowercase())
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Column::Name(name) => write!(f, "'{}'", printable(name.as_bytes())),
            Column::Number(number) => number.fmt(f),
        }
    }
}

/// Where each board's solution is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SolutionColumn {
    /// Check the column that looks like one, if any does.
    #[default]
    Auto,
    /// Check no solutions.
    None,
    /// Check this column, which may hold a model's predictions.
    At(Column),
}

/// What separates the fields of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Delimiter {
    /// One ASCII character that is not a cell, a quote or a line end.
    Byte(u8),
    /// Any run of spaces and tabs.
    Spaces,
}

/// What a column is wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// It holds the boards.
    Board,
    /// It holds their solutions.
    Solution,
    /// It is carried into the results.
    Carried,
}

#[derive(Clone, Default)]
pub struct Stated {
    pub board: Option<Column>,
    /// Chooses the board column, but only among columns that are otherwise tied.
    pub tie_breaker: Option<Column>,
    pub solution: SolutionColumn,
    pub carried: Vec<Column>,
    pub delimiter: Option<Delimiter>,
    /// The solutions are in another file, or this is that file. Full grids are then no surprise.
    pub has_solution_file: bool,
}

impl Stated {
    pub fn solution_column(&self) -> Option<&Column> {
        match &self.solution {
            SolutionColumn::At(column) => Some(column),
            _ => None,
        }
    }

    pub fn columns(&self) -> impl Iterator<Item = &Column> {
        self.board.iter().chain(self.solution_column()).chain(&self.carried)
    }

    pub fn name_columns(&self) -> bool {
        self.columns().next().is_some()
    }
}

pub fn can_separate(byte: u8) -> bool {
    byte.is_ascii() && !is_cell(byte) && !b"\"\r\n".contains(&byte)
}
