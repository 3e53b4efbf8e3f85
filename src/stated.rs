//! What the user says about an input. Guesses only fill in the rest.

use std::fmt;
use std::num::NonZeroUsize;

use crate::escape::printable;
use crate::notation::alphabet::Alphabet;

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
    /// The rows are grouped by it.
    Grouped,
}

/// The format of an input, after any unpacking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Rows of fields, or a plain list.
    Table,
    /// A line for each row of a board.
    Grids,
    /// A JSON document.
    Json,
    /// A JSON value on each line.
    JsonLines,
    /// An XML document.
    Xml,
    /// A Parquet file.
    Parquet,
    /// A NumPy array.
    Npy,
    /// Any text. Each board in it is a row, and all else is passed over.
    Prose,
}

impl Format {
    /// Every format.
    pub const ALL: &'static [Format] = &[
        Format::Table,
        Format::Grids,
        Format::Json,
        Format::JsonLines,
        Format::Xml,
        Format::Parquet,
        Format::Npy,
        Format::Prose,
    ];

    /// The word for it after `--format`.
    pub fn name(self) -> &'static str {
        match self {
            Format::Table => "table",
            Format::Grids => "grids",
            Format::Json => "json",
            Format::JsonLines => "jsonl",
            Format::Xml => "xml",
            Format::Parquet => "parquet",
            Format::Npy => "npy",
            Format::Prose => "prose",
        }
    }

    /// What it is called in a sentence.
    pub(crate) fn description(self) -> &'static str {
        match self {
            Format::Table => "a table",
            Format::Grids => "a list of grids",
            Format::Json => "JSON",
            Format::JsonLines => "JSON Lines",
            Format::Xml => "XML",
            Format::Parquet => "Parquet",
            Format::Npy => "a NumPy array",
            Format::Prose => "text",
        }
    }
}

/// Where a board is in a field of free text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Extract {
    /// It is the last one there, whole or damaged.
    LastBoard,
    /// The same, but a solution must lie inside the last `<TAG>...</TAG>`, in any letter case.
    InTag(String),
}

impl Extract {
    pub(crate) fn tag(&self) -> Option<&str> {
        match self {
            Extract::LastBoard => None,
            Extract::InTag(tag) => Some(tag),
        }
    }

    /// The board that it finds in a solution's text, as that stands there.
    ///
    /// ```
    /// let four = ninefold::Alphabet::usual(ninefold::Size::new(4).unwrap());
    /// let found = ninefold::Extract::LastBoard.find("So it is **1234341221434321**.", &four);
    /// assert_eq!(found.unwrap(), "1234341221434321");
    /// ```
    pub fn find(&self, text: &str, alphabet: &Alphabet) -> Option<String> {
        let board =
            crate::notation::finder::last_board(text.as_bytes(), self.tag(), alphabet, None)?;
        Some(String::from_utf8_lossy(&board).into_owned())
    }
}

/// What an input is read for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Check,
    /// To be checked with solutions from another file.
    Puzzles,
    /// It is that other file.
    Solutions,
    /// Its boards are only remembered, to compare the others with.
    Against,
}

#[derive(Clone, Default)]
pub struct Stated {
    pub purpose: Purpose,
    pub format: Option<Format>,
    /// The usual one for the size, unless digits or blanks were stated.
    pub alphabet: Alphabet,
    /// For a file of solutions: the alphabet that their puzzles turned out to have.
    pub puzzle_alphabet: Option<Alphabet>,
    pub extract: Option<Extract>,
    pub board: Option<Column>,
    /// Chooses the board column, but only among columns that are otherwise tied.
    pub tie_breaker: Option<Column>,
    pub solution: SolutionColumn,
    pub carried: Vec<Column>,
    /// The column to group by. It is carried too, after the others.
    pub grouped: Option<Column>,
    pub delimiter: Option<Delimiter>,
}

impl Stated {
    pub fn solution_column(&self) -> Option<&Column> {
        match &self.solution {
            SolutionColumn::At(column) => Some(column),
            _ => None,
        }
    }

    pub fn columns(&self) -> impl Iterator<Item = &Column> {
        self.board.iter().chain(self.solution_column()).chain(&self.carried).chain(&self.grouped)
    }

    /// How the board and the solution are found in their fields, where those are free text.
    pub fn extracts(&self) -> [Option<Extract>; 2] {
        let in_board = self.extract.clone().filter(|_| self.board.is_some());
        let holds_solutions = self.purpose == Purpose::Solutions;
        [
            in_board.map(|extract| if holds_solutions { extract } else { Extract::LastBoard }),
            self.extract.clone().filter(|_| self.solution_column().is_some()),
        ]
    }

    /// Whether the values under this key or name may be the free text that holds the boards.
    pub fn has_boards_in_text(&self, name: &[u8]) -> bool {
        let is_meant = |column: &Column| match column {
            Column::Name(path) => {
                Column::Name(path.rsplit('.').next().unwrap_or(path).into()).is_named(name)
            }
            Column::Number(_) => true,
        };
        self.extract.is_some() && self.board.as_ref().is_some_and(is_meant)
    }

    pub fn name_columns(&self) -> bool {
        self.columns().next().is_some()
    }
}

pub fn can_separate(byte: u8, alphabet: &Alphabet) -> bool {
    byte.is_ascii() && !alphabet.is_cell(byte) && !b"\"\r\n".contains(&byte)
}
