//! What the user says about an input. Guesses only fill in the rest.

use std::fmt;
use std::num::NonZeroUsize;

use crate::escape::printable;
use crate::spelling::alphabet::Alphabet;
use crate::spelling::extract::Extract;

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
    pub(crate) fn is_first(&self) -> bool {
        *self == Column::Number(NonZeroUsize::MIN)
    }

    /// Whether it names this path, or its last part.
    pub(crate) fn ends_with(&self, path: &[u8]) -> bool {
        self.is_named(path)
            || path.rsplit(|&byte| byte == b'.').next().is_some_and(|it| self.is_named(it))
    }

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

/// The regions of a jigsaw, which take the place of its boxes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Regions {
    /// One map for all boards. It is spelled like a board, and has a symbol for each region.
    Map(String),
    /// The column with each board's own map.
    Column(Column),
}

impl Regions {
    /// A map, or else the name of a column. A map repeats its few symbols far more than a name does.
    pub fn map_or_name(text: &str) -> Regions {
        let symbols = || text.chars().filter(|symbol| !symbol.is_whitespace());
        let different = symbols().collect::<std::collections::HashSet<_>>().len();
        if symbols().count() >= (3 * different).max(12) {
            Regions::Map(text.into())
        } else {
            Regions::Column(Column::Name(text.into()))
        }
    }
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
    /// It holds the maps of their regions.
    Regions,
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
    /// An Arrow file or stream, such as Feather.
    Arrow,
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
        Format::Arrow,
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
            Format::Arrow => "arrow",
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
            Format::Arrow => "Arrow",
            Format::Npy => "a NumPy array",
            Format::Prose => "text",
        }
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
    /// The board column, if the input has one of this name.
    pub preferred: Option<Column>,
    /// The shape of the boxes was given, and is not just the usual one for the size.
    pub has_box: bool,
    /// Each board must have one solution, and no rule was stated.
    pub doubts_the_rule: bool,
    /// The column with each board's map of regions.
    pub regions: Option<Column>,
    pub solution: SolutionColumn,
    pub carried: Vec<Column>,
    /// The column to group by. It is carried too, after the others.
    pub grouped: Option<Column>,
    pub delimiter: Option<Delimiter>,
}

impl Stated {
    /// Makes the preferred column the board column, if it is among these names.
    pub fn resolved(&self, names: &[Vec<u8>]) -> Stated {
        let preferred =
            self.preferred.clone().filter(|it| names.iter().any(|name| it.ends_with(name)));
        Stated { board: self.board.clone().or(preferred), ..self.clone() }
    }

    pub fn solution_column(&self) -> Option<&Column> {
        match &self.solution {
            SolutionColumn::At(column) => Some(column),
            _ => None,
        }
    }

    pub fn columns(&self) -> impl Iterator<Item = &Column> + Clone {
        self.board
            .iter()
            .chain(self.solution_column())
            .chain(&self.carried)
            .chain(&self.grouped)
            .chain(&self.regions)
    }
}

pub fn can_separate(byte: u8, alphabet: &Alphabet) -> bool {
    byte.is_ascii() && !alphabet.is_cell(byte) && !b"\"\r\n".contains(&byte)
}
