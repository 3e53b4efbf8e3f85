//! What a value that is no board may be: a comment, a placeholder, a number.

use crate::spelling::numbers::{is_decimal, is_spreadsheet_error, is_spreadsheet_number};
use crate::spelling::thresholds::FRAGMENT;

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

pub fn is_number_or_boolean(value: &[u8]) -> bool {
    let is_a_word = |word: &&str| value.eq_ignore_ascii_case(word.as_bytes());
    (value.len() <= FRAGMENT && is_number(value))
        || is_decimal(value)
        || ["true", "false"].iter().any(is_a_word)
}
