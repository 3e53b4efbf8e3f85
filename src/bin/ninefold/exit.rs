//! Exit statuses, and the trouble that leads to them.

use std::io;

use crate::advice;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Success = 0,
    Problems = 1,
    Trouble = 2,
    ClosedPipe = 141,
}

/// Why a command could not be completed.
#[derive(Debug, PartialEq, Eq)]
pub enum Trouble {
    /// The cause, and what to try.
    Message(String),
    /// Whoever read the output has stopped, which needs no comment.
    ClosedPipe,
}

impl From<String> for Trouble {
    fn from(message: String) -> Trouble {
        Trouble::Message(message)
    }
}

impl From<&str> for Trouble {
    fn from(message: &str) -> Trouble {
        Trouble::Message(message.into())
    }
}

/// For the errors of an [`Output`](crate::output::Output), which name it already.
impl From<io::Error> for Trouble {
    fn from(error: io::Error) -> Trouble {
        if error.kind() == io::ErrorKind::BrokenPipe {
            Trouble::ClosedPipe
        } else {
            error.to_string().into()
        }
    }
}

impl From<&ninefold::Error> for Trouble {
    fn from(error: &ninefold::Error) -> Trouble {
        match error.kind() {
            ninefold::ErrorKind::Write(cause) if cause.kind() == io::ErrorKind::BrokenPipe => {
                Trouble::ClosedPipe
            }
            _ => advice::for_error(error).into(),
        }
    }
}
