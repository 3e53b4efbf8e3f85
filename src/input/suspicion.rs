//! Looks at a file of a folder that is no dump, for signs of boards that would go unchecked.

use std::cell::LazyCell;

use super::layout::most_lines_pass;
use super::{binary, members};
use crate::detect::unread::symbols::has_a_board_in_any_symbols;
use crate::detect::{names, unread};
use crate::error::ErrorKind;
use crate::format::{npy, prose};
use crate::lines::lines;
use crate::source::refusal;
use crate::spelling::grid::Context;
use crate::spelling::lexer::characters;
use crate::stated::Stated;

/// Why a file may hold boards that were not found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suspicion {
    /// It is empty, only a header, or mostly lines of a board's length.
    LostDump,
    /// It is binary data of no known kind.
    Binary,
    /// It has boards in a form that is not read, which this sentence names.
    Unread(&'static str),
}

impl Suspicion {
    /// `None` if the file at this path looks harmless. `is_whole` says that the sample is all of it.
    pub fn of(path: &str, sample: &[u8], is_whole: bool, stated: &Stated) -> Option<Suspicion> {
        if npy::is_npy(sample) {
            let why = "the array has cells, but not the shape of a list of boards";
            return npy::may_hold_boards(sample, &stated.alphabet)?
                .then_some(Suspicion::Unread(why));
        }
        match refusal::unless_text(sample, stated.delimiter) {
            Some(refused) => {
                refusal::is_of_no_known_kind(&refused).then(|| of_binary(sample, path, stated))
            }
            None => of_text(sample, is_whole, stated),
        }
    }
}

fn of_text(sample: &[u8], is_whole: bool, stated: &Stated) -> Option<Suspicion> {
    let refusal = |text: &[u8]| unread::refusal(text, is_whole, &stated.alphabet);
    // Some boards that are read look like those that are not, as `[Cell(5), Cell(3), ...` does.
    let found = LazyCell::new(|| prose::Sample::of(sample, Context::FreeText, stated));
    let has_symbols = |text: &[u8]| has_a_board_in_any_symbols(text, stated.alphabet.size());
    match refusal(sample).and_then(|_| refusal(&found.without_boards(false))) {
        Some(ErrorKind::Unsupported { what, .. }) => Some(Suspicion::Unread(what)),
        _ if has_symbols(sample) && has_symbols(&found.without_boards(true)) => Some(
            Suspicion::Unread("it has a board whose symbols are not the run's digits and blank"),
        ),
        _ => is_a_lost_dump(sample, stated).then_some(Suspicion::LostDump),
    }
}

/// Data that is packed or encrypted shows nothing, but its name may: `puzzles.bin`, `levels.csv.br`.
fn of_binary(sample: &[u8], path: &str, stated: &Stated) -> Suspicion {
    if binary::has_boards(sample, &stated.alphabet) {
        Suspicion::Unread("it is binary data with a board in it")
    } else if members::is_named_as_a_dump(path) {
        Suspicion::Unread("it is binary data with the name of a dump")
    } else {
        Suspicion::Binary
    }
}

fn is_a_lost_dump(sample: &[u8], stated: &Stated) -> bool {
    let size = stated.alphabet.size();
    let is_a_board_long = |line: &[u8]| {
        !line.contains(&b' ') && characters(line).count().abs_diff(size.cells()) <= size.side()
    };
    let is_a_header = lines(sample.trim_ascii()).nth(1).is_none()
        && sample.split(|it| b",;\t|\r\n".contains(it)).any(names::is_known);
    matches!(sample.trim_ascii(), b"" | b"[]")
        || is_a_header
        || most_lines_pass(sample, is_a_board_long)
}
