//! What a line or a value is, judged by itself: a comment, a placeholder, a grid's row.
//! Every reader asks here. Rulers are [`is_ruler`](crate::notation::symbols::is_ruler)'s.

use crate::notation::alphabet::Alphabet;
use crate::notation::parse::{is_spreadsheet_error, is_spreadsheet_number};
use crate::rule::bits::count;

/// What follows the `#`, `%` or `//` that the text starts with. A spreadsheet's `#N/A` has no marker.
pub fn after_comment_marker(text: &[u8]) -> Option<&[u8]> {
    match text {
        [b'#', ..] if is_spreadsheet_error(text) => None,
        [b'#' | b'%', rest @ ..] | [b'/', b'/', rest @ ..] => Some(rest),
        _ => None,
    }
}

/// Whether the line is a comment whatever follows. `#12` is not: it may be an id.
pub fn is_remark(line: &[u8]) -> bool {
    matches!(after_comment_marker(line), Some([next, ..]) if !next.is_ascii_alphanumeric())
}

/// Whether the value is what programs write in place of one that was lost.
pub fn is_placeholder(value: &[u8]) -> bool {
    const WORDS: [&str; 17] = [
        "nan",
        "na",
        "n/a",
        "<na>",
        "null",
        "none",
        "nil",
        "undefined",
        "inf",
        "error",
        "err",
        "failed",
        "fail",
        "timeout",
        "missing",
        "\\n",
        "[]",
    ];
    // As in `ERROR: no puzzle` and `Failed!`.
    let first_part = value.split(|byte| b":!".contains(byte)).next().unwrap_or(value);
    is_spreadsheet_error(value)
        || is_spreadsheet_number(value)
        || (!value.is_empty() && value.iter().all(|&byte| byte == b'?'))
        || WORDS.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(first_part))
}

pub fn is_number(value: &[u8]) -> bool {
    value.iter().any(u8::is_ascii_digit)
        && value.iter().all(|byte| byte.is_ascii_digit() || b".,-+".contains(byte))
}

/// A value without its digits, by which the ids of one column are alike: `#12` and `#7` give `#`.
pub fn without_digits(value: &[u8]) -> Vec<u8> {
    if is_number(value) {
        Vec::new()
    } else {
        value.iter().copied().filter(|byte| !byte.is_ascii_digit()).collect()
    }
}

/// How many runs of a board's worth of cells the text has, not counting rulers.
pub fn count_plain_boards(mut text: &[u8], alphabet: &Alphabet) -> usize {
    let (mut boards, cells) = (0, alphabet.size().cells());
    // Any run that starts before the last byte that is not a cell is too short, so prose goes by
    // a board's length at a time.
    while let Some(window) = text.get(..cells) {
        let skipped = if alphabet.all_cells(window) {
            boards += usize::from(window.iter().any(|&byte| alphabet.is_digit(byte)));
            cells
        } else {
            window.iter().rposition(|&byte| !alphabet.is_cell(byte)).map_or(cells, |at| at + 1)
        };
        text = &text[skipped..];
    }
    boards
}

/// Whether the line could be a grid's row in a style that is not read, as `A | 5 3 . | . 7 . | ...`.
pub fn resembles_a_grid_row(line: &[u8], alphabet: &Alphabet) -> bool {
    let (size, is_cell) = (alphabet.size(), |byte| alphabet.is_cell(byte));
    // Any date or version has as many digits as the row of a small board.
    if size.side() < 9 || count(line, is_cell) < size.side() {
        return false;
    }
    let words =
        || line.split(|&byte| !is_cell(byte)).filter(|word| !word.iter().all(|&byte| byte == b'-'));
    let cells: Vec<u8> = words().flatten().copied().collect();
    let numbers_columns = cells.ends_with(b"123456789") || cells.ends_with(b"012345678");
    // A label may add a digit at either end.
    (size.side()..=size.side() + 2).contains(&cells.len())
        && words().all(|word| [1, size.box_columns(), size.side()].contains(&word.len()))
        && !numbers_columns
}
