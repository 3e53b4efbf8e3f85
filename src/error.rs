//! What can keep a check from being completed.

use std::{fmt, io};

use crate::doubt::Doubt;
use crate::escape::listed;
use crate::place::Place;
use crate::rule::size::Size;
use crate::spelling::parse_error::ParseError;
use crate::stated::{Column, Role};

/// One error: its [kind](Error::kind), and where it was.
///
/// It prints as a sentence, to which [`Error::advice`] can add what to try.
#[derive(Debug)]
pub struct Error {
    input: Option<String>,
    place: Option<Place>,
    /// How many later inputs have the same doubt.
    pub(crate) repeats: usize,
    /// Its input is one that the others are compared with.
    pub(crate) is_in_against: bool,
    kind: Box<ErrorKind>,
}

/// What went wrong. Text from an input is safe to print.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each variant and field means")]
pub enum ErrorKind {
    #[error(transparent)]
    Doubt(#[from] Doubt),
    #[error("there is not enough memory")]
    OutOfMemory,
    #[error("no board is valid, so there is nothing to write")]
    NothingToWrite,
    #[error("there is no input to check")]
    NoInput,
    #[error("a cell, a quote or a line end cannot be the delimiter")]
    BadDelimiter,
    #[error("cannot start {threads} threads: {source}")]
    #[non_exhaustive]
    Threads { threads: usize, source: io::Error },
    #[error("keeping a dump's valid rows takes one input")]
    KeepNeedsOneInput,
    #[error("a dump cannot be kept as {format}")]
    #[non_exhaustive]
    KeepNeedsText { format: &'static str },
    #[error("a file of solutions goes with one input, and must itself be one")]
    SolutionsNeedOneInput,
    #[error("it has {rows} rows, but the file of solutions has {solutions}")]
    #[non_exhaustive]
    CountsDiffer { rows: u64, solutions: u64 },

    #[error("cannot open it: {0}")]
    Open(#[source] io::Error),
    #[error("cannot read it: {0}; it may be cut short or corrupt")]
    Read(#[source] io::Error),
    #[error("{0}")]
    Write(#[source] io::Error),
    #[error("cannot unpack it: {detail}")]
    #[non_exhaustive]
    Archive { detail: String },
    #[error("{what}; {remedy}")]
    #[non_exhaustive]
    Unsupported { what: &'static str, remedy: &'static str },
    #[error("broken {format}: {detail}")]
    #[non_exhaustive]
    Broken { format: &'static str, detail: String },

    #[error("no boards found{why}")]
    #[non_exhaustive]
    NoBoards {
        /// Empty, or the rest of the sentence.
        why: String,
        /// The cause is known, so it is no use to look for boards in another way.
        has_a_cause: bool,
    },
    #[error("it holds only {side}x{side} boards, and only {checked} boards are checked")]
    #[non_exhaustive]
    OtherSize { side: usize, checked: Size },
    #[error("there are no {what} for {size} boards")]
    #[non_exhaustive]
    NotAtThisSize { what: &'static str, size: Size },
    #[error("there are no {what} under this rule")]
    #[non_exhaustive]
    NotUnderThisRule { what: &'static str },
    #[error("{size} boards have no windows")]
    #[non_exhaustive]
    NoWindows { size: Size },
    #[error("bad regions: {0}")]
    BadRegions(ParseError),
    #[error("bad extra regions: {0}")]
    BadExtraRegions(ParseError),
    #[error("there are more than 255 extra regions")]
    TooManyRegions,
    #[error("there are {boards} boards, but {maps} maps of regions")]
    #[non_exhaustive]
    MapCount { boards: usize, maps: usize },
    #[error("it is not {format}")]
    #[non_exhaustive]
    NotThatFormat { format: &'static str },
    #[error("extracting boards from text needs the column that holds it")]
    ExtractNeedsColumn,
    #[error("{detail}")]
    #[non_exhaustive]
    BadGlob { detail: String },
    #[error("dropping a board would misalign the lists that run side by side here")]
    KeepWouldMisalign,
    #[error("there are more than 100,000 values to group by")]
    TooManyGroups,
    #[error("the check was cancelled")]
    Cancelled,
    #[error("no column {column}: {}", choices(.names, *.width))]
    #[non_exhaustive]
    NoSuchColumn { role: Role, column: Column, names: Vec<String>, width: usize },
    #[error("several columns could hold the {}: {}", contents(*.role), listed(.columns))]
    #[non_exhaustive]
    AmbiguousColumn { role: Role, columns: Vec<String> },
    #[error("columns {first} to {last} each hold one cell, which is more than a board")]
    #[non_exhaustive]
    AmbiguousCells { first: usize, last: usize },
    #[error("{column} cannot be both board and solution")]
    #[non_exhaustive]
    SameColumn { column: String },
    #[error("it holds {contents}, which have no columns")]
    #[non_exhaustive]
    NoColumns { contents: &'static str },

    #[error("this row is longer than the limit of 1 MiB")]
    RowTooLong,
    #[error("a quote opens in this row and never closes")]
    OpenQuote,
    #[error("it is nested deeper than the limit of 128 levels")]
    TooDeep,
    #[error("too many distinct boards to remember")]
    IndexFull,
}

fn contents(role: Role) -> &'static str {
    match role {
        Role::Board => "boards",
        Role::Solution => "solutions",
        Role::Carried => "values to carry",
        Role::Grouped => "values to group by",
        Role::Regions => "maps of regions",
    }
}

fn choices(names: &[String], width: usize) -> String {
    match names {
        [] => format!("there is no header, so give a number from 1 to {width}"),
        _ => format!("choose from {}", listed(names)),
    }
}

impl ErrorKind {
    pub(crate) fn no_boards() -> ErrorKind {
        ErrorKind::no_boards_in_sample(true)
    }

    pub(crate) fn no_boards_because(cause: impl fmt::Display) -> ErrorKind {
        ErrorKind::NoBoards { why: format!(": {cause}"), has_a_cause: true }
    }

    /// No boards in a sample, which may or may not be the whole input.
    pub(crate) fn no_boards_in_sample(is_whole: bool) -> ErrorKind {
        ErrorKind::NoBoards {
            why: if is_whole { "" } else { " in the first 256 KiB" }.into(),
            has_a_cause: false,
        }
    }

    /// `detail` may quote the input.
    pub(crate) fn broken(format: &'static str, detail: impl fmt::Display) -> ErrorKind {
        let detail: String = detail.to_string().chars().take(300).collect();
        ErrorKind::Broken { format, detail: crate::escape::printable(detail.as_bytes()) }
    }

    pub(crate) fn at(self, place: Place) -> Error {
        Error { place: Some(place), ..self.into() }
    }
}

impl From<ErrorKind> for Error {
    fn from(kind: ErrorKind) -> Error {
        Error { input: None, place: None, repeats: 0, is_in_against: false, kind: Box::new(kind) }
    }
}

impl From<Doubt> for Error {
    fn from(doubt: Doubt) -> Error {
        ErrorKind::Doubt(doubt).into()
    }
}

impl Error {
    /// What went wrong.
    ///
    /// ```
    /// use ninefold::{Check, ErrorKind, Input};
    ///
    /// let outcome = Check::new(Default::default()).run([Input::reader("notes", &b"Hello"[..])]);
    /// assert!(matches!(outcome.unwrap_err().errors[0].kind(), ErrorKind::NoBoards { .. }));
    /// ```
    pub fn kind(&self) -> &ErrorKind {
        &self.kind
    }

    /// The name of the input that the error is in, if it is in one.
    pub fn input(&self) -> Option<&str> {
        self.input.as_deref()
    }

    /// Where in that input, if it is known.
    pub fn place(&self) -> Option<Place> {
        self.place
    }

    /// The failure to read or write that caused it, if one did.
    pub fn io_error(&self) -> Option<&io::Error> {
        match self.kind() {
            ErrorKind::Open(error) | ErrorKind::Read(error) | ErrorKind::Write(error) => {
                Some(error)
            }
            _ => None,
        }
    }

    fn others(&self) -> String {
        if self.repeats == 0 { String::new() } else { format!(" (and {} more)", self.repeats) }
    }

    /// Names the input, unless one is named already.
    pub(crate) fn in_input(mut self, name: &str) -> Error {
        self.input.get_or_insert_with(|| name.into());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.input, self.place) {
            (Some(input), Some(place)) => write!(f, "{input}, {place}{}: ", self.others())?,
            (Some(input), None) => write!(f, "{input}{}: ", self.others())?,
            (None, _) => {}
        }
        self.kind.fmt(f)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.kind.source()
    }
}
