//! Exit statuses, and the errors that lead to them.

use std::io;

/// Spells one of the library's settings as a flag.
pub fn flag(name: &str, value: Option<&str>) -> String {
    match (name, value) {
        ("glob", Some(value)) => format!("-g '{value}'"),
        (_, Some(value)) => format!("--{name} {value}"),
        (_, None) => format!("--{name}"),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Success = 0,
    Problems = 1,
    Error = 2,
    ClosedPipe = 141,
}

/// Why a command could not be completed.
#[derive(Debug, PartialEq, Eq)]
pub enum CommandError {
    /// The cause, and what to try.
    Message(String),
    /// Whoever read the output has stopped, which needs no comment.
    ClosedPipe,
}

impl From<String> for CommandError {
    fn from(message: String) -> CommandError {
        CommandError::Message(message)
    }
}

impl From<&str> for CommandError {
    fn from(message: &str) -> CommandError {
        CommandError::Message(message.into())
    }
}

/// For the errors of an [`Output`](crate::output::Output), which name it already.
impl From<io::Error> for CommandError {
    fn from(error: io::Error) -> CommandError {
        if error.kind() == io::ErrorKind::BrokenPipe {
            CommandError::ClosedPipe
        } else {
            error.to_string().into()
        }
    }
}

impl From<&ninefold::Error> for CommandError {
    fn from(error: &ninefold::Error) -> CommandError {
        match error.kind() {
            ninefold::ErrorKind::Write(cause) if cause.kind() == io::ErrorKind::BrokenPipe => {
                CommandError::ClosedPipe
            }
            _ => match error.advice(flag) {
                Some(advice) => format!("{error}; {advice}").into(),
                None => error.to_string().into(),
            },
        }
    }
}
