//! Guesses where a row starts, in bytes from anywhere in a table. A wrong guess costs only time, but much of it:
//! the block is parsed again while the others wait.

use super::dialect::is_line_end;
use super::shape::Table;
use super::splitter::{Separator, Splitter};
use crate::lines::{after_next_end, line_at};
use crate::rule::cell::is_nearly_full;

pub fn start_of_a_row(table: &Table, window: &[u8]) -> Option<usize> {
    let unquoted = match table.separator {
        Separator::Byte(separator) => unquoted_line_end(window, separator),
        Separator::Spaces | Separator::None => None,
    };
    let start =
        unquoted.and_then(|at| after_next_end(window, at)).or_else(|| after_next_end(window, 0))?;
    if !table.plan.is_paired {
        return Some(start);
    }
    // A solution stays with the puzzle above it.
    let mut splitter = Splitter::new(table.separator);
    let (record, extent) = splitter.read(window, line_at(window, start));
    let board = table.plan.board.column.parse(record, table.plan.alphabet());
    let is_a_solution = board.is_ok_and(|cells| is_nearly_full(&cells));
    after_next_end(window, extent.last_line.start).filter(|_| is_a_solution).or(Some(start))
}

/// The first line end outside quotes. The window may start inside them, so they are only counted from one that
/// clearly ends a field, as the first does in `a","b`.
fn unquoted_line_end(window: &[u8], separator: u8) -> Option<usize> {
    let ends_a_field = |&at: &usize| {
        window[..at].last().is_some_and(|&before| before != separator && before != b'"')
            && window.get(at + 1).is_some_and(|&after| after == separator || is_line_end(after))
    };
    let closing = memchr::memchr_iter(b'"', window).find(ends_a_field)?;
    let mut is_quoted = true;
    (closing..window.len()).find(|&at| {
        is_quoted ^= window[at] == b'"';
        !is_quoted && is_line_end(window[at])
    })
}
