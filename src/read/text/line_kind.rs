//! What a line or a value is, judged by itself: a comment, a placeholder, something like a board.
//! Every reader asks here. Rulers are [`is_ruler`](crate::notation::symbols::is_ruler)'s.

use crate::notation::parse::{is_spreadsheet_error, is_spreadsheet_number};
use crate::rule::bits::count;
use crate::rule::cell::{all_cells, is_cell, is_digit};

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

/// Whether something like a board stands anywhere in the text, in one piece or spelled out.
pub fn holds_a_board(text: &[u8]) -> bool {
    if count(text, is_cell) < 50 || count(text, is_digit) < 2 {
        return false;
    }
    let words = text.split(|byte| b" \t\r\n,;:|/[]'\"".contains(byte));
    let spelled_out: usize =
        words.filter(|word| matches!(word.len(), 1 | 9) && all_cells(word)).map(<[u8]>::len).sum();
    let mut runs = text.split(|&byte| !is_cell(byte));
    spelled_out >= 60 || runs.any(|run| run.len() >= 50 && count(run, is_digit) >= 2)
}

/// How many runs of 81 cells the text has, not counting rulers.
pub fn count_plain_boards(mut text: &[u8]) -> usize {
    let mut boards = 0;
    // Any run that starts before the last byte that is not a cell is too short, so prose goes by
    // 81 bytes at a time.
    while let Some(window) = text.first_chunk::<81>() {
        let skipped = if all_cells(window) {
            boards += usize::from(count(window, is_digit) > 0);
            81
        } else {
            window.iter().rposition(|&byte| !is_cell(byte)).map_or(81, |at| at + 1)
        };
        text = &text[skipped..];
    }
    boards
}

/// Whether the line could be a grid's row in a style that is not read, as `A | 5 3 . | . 7 . | ...`.
pub fn resembles_a_grid_row(line: &[u8]) -> bool {
    if count(line, is_cell) < 9 {
        return false;
    }
    let words =
        || line.split(|&byte| !is_cell(byte)).filter(|word| !word.iter().all(|&byte| byte == b'-'));
    let cells: Vec<u8> = words().flatten().copied().collect();
    let numbers_columns = cells.ends_with(b"123456789") || cells.ends_with(b"012345678");
    // A label may add a digit at either end.
    (9..=11).contains(&cells.len())
        && words().all(|word| matches!(word.len(), 1 | 3 | 9))
        && !numbers_columns
}
