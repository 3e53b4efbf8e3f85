//! What can keep a check from being completed.

use std::{fmt, io};

/// One piece of trouble: where it was, its cause, and what to try.
#[derive(Debug)]
pub struct Error {
    input: Option<String>,
    line: Option<u64>,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error("{0}")]
    Options(String),
    #[error("cannot open it: {0}; check the name and its permissions")]
    Open(#[source] io::Error),
    #[error("it is a folder; name the files in it instead")]
    Folder,
    #[error("cannot read it: {0}; it may be cut short or corrupt, so try a fresh copy")]
    Read(#[source] io::Error),
    #[error("cannot unpack it: {0}; try a fresh copy, or unzip it first")]
    Zip(String),
    #[error("{format}; {advice}")]
    Refused { format: &'static str, advice: &'static str },
    /// Like `Refused`, but nothing that could hold boards, so a zip may have it.
    #[error("it is {0}, not a text dump; name a file of boards instead")]
    NotData(&'static str),
    #[error(
        "no boards found{}; a board is 81 cells (1-9, or one of .0_-* for a blank). If they are \
         there, point at them with --column and --delimiter",
        if *.in_sample_only { " in the first 256 KiB" } else { "" }
    )]
    NoBoards { in_sample_only: bool },
    #[error("no boards found: it is empty; check the command or download that made it")]
    Empty,
    #[error("{0}")]
    Columns(String),
    #[error(
        "this row is longer than the limit of 1 MiB; look for a missing line end or an unclosed quote"
    )]
    RowTooLong,
    #[error("a quote opens in this row and never closes; close it or remove it")]
    OpenQuote,
    #[error("too many distinct boards to remember; check the dump in parts")]
    IndexFull,
    #[error("{0}")]
    Write(#[source] io::Error),
}

impl Cause {
    pub fn at(self, input: &str, line: Option<u64>) -> Error {
        Error { input: Some(input.into()), line, cause: self }
    }
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Error {
        Error { input: None, line: None, cause }
    }
}

impl Error {
    /// The name of the input that the trouble is in, if it is in one.
    pub fn input(&self) -> Option<&str> {
        self.input.as_deref()
    }

    /// The line of that input, from 1, if it is known.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// The failure to read or write that caused the trouble, if one did.
    pub fn io_error(&self) -> Option<&io::Error> {
        std::error::Error::source(&self.cause)?.downcast_ref()
    }

    pub(crate) fn cause(&self) -> &Cause {
        &self.cause
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.input, self.line) {
            (Some(input), Some(line)) => write!(f, "{input}, line {line}: {}", self.cause),
            (Some(input), None) => write!(f, "{input}: {}", self.cause),
            (None, _) => self.cause.fmt(f),
        }
    }
}

impl std::error::Error for Error {}
