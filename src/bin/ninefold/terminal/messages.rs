//! Errors, warnings and notes on standard error.

use std::io::{IsTerminal, Write};
use std::path::Path;

use anstyle::Style;
use ninefold::Summary;

use super::style::{BAD, CAUTION, STRONG, wrapped};
use crate::exit::{CommandError, flag};

/// If standard error is gone, there is nowhere to say so.
pub fn tell(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

fn labelled(label: &str, style: Style, message: &str) -> String {
    // A log keeps a message on one line, for `grep`.
    let message =
        if std::io::stderr().is_terminal() { &wrapped(message, label.len() + 2) } else { message };
    format!("{style}{label}:{style:#} {message}\n")
}

pub fn error(error: &CommandError) {
    if let CommandError::Message(message) = error {
        tell(&labelled("error", BAD, message));
    }
}

/// A check's warnings, each with any advice.
pub fn warnings_of(summary: &Summary) -> String {
    let mut text = String::new();
    for found in summary.warnings() {
        text += &labelled("warning", CAUTION, &found.to_string());
        text += &labelled("note", STRONG, &found.kind().advice(flag));
    }
    text
}

pub fn warning(message: &str) {
    tell(&labelled("warning", CAUTION, message));
}

pub fn note(message: &str) {
    tell(&labelled("note", STRONG, message));
}

/// A path that is safe to print.
pub fn shown(path: &Path) -> String {
    ninefold::Input::path(path).name().into()
}
