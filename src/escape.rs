//! Keeps text from the input inert, on a terminal and in a spreadsheet.

use std::fmt::Write;
use std::sync::LazyLock;

/// Text on one line, with everything that a terminal would act on spelled out.
pub fn printable(text: &[u8]) -> String {
    escaped(text, false)
}

fn escaped(text: &[u8], keep_layout: bool) -> String {
    let mut shown = String::with_capacity(text.len());
    for chunk in text.utf8_chunks() {
        let mut characters = chunk.valid().chars().peekable();
        while let Some(character) = characters.next() {
            let is_layout = matches!(character, '\t' | '\n')
                || (character == '\r' && characters.peek() == Some(&'\n'));
            let reorders = matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
            if (character.is_control() || reorders) && !(keep_layout && is_layout) {
                shown.extend(character.escape_default());
            } else {
                shown.push(character);
            }
        }
        for byte in chunk.invalid() {
            let _ = write!(shown, "\\x{byte:02x}");
        }
    }
    shown
}

fn starts_a_formula(text: &[u8]) -> bool {
    matches!(text.trim_ascii_start(), [b'=' | b'+' | b'-' | b'@', ..])
}

/// The first few items, for a message.
pub fn listed(items: &[String]) -> String {
    const MOST: usize = 8;
    items[..items.len().min(MOST)].join(", ") + if items.len() > MOST { ", ..." } else { "" }
}

/// Appends one CSV field, in quotes if it needs them.
pub fn push_field(csv: &mut Vec<u8>, text: &[u8]) {
    static DIALECT: LazyLock<csv_core::Writer> = LazyLock::new(csv_core::Writer::new);
    if !DIALECT.should_quote(text) {
        return csv.extend_from_slice(text);
    }
    // At worst, every byte is a quote and is doubled.
    let inside = csv.len() + 1;
    csv.resize(inside + 2 * text.len(), b'"');
    let (_, _, written) = csv_core::quote(text, &mut csv[inside..], b'"', b'"', true);
    csv.truncate(inside + written);
    csv.push(b'"');
}

/// Appends a value that came from the input.
#[inline]
pub fn push_value(csv: &mut Vec<u8>, value: &[u8]) {
    if value.iter().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_')) {
        csv.extend_from_slice(value);
    } else {
        push_escaped(csv, value);
    }
}

fn push_escaped(csv: &mut Vec<u8>, value: &[u8]) {
    let mut text = escaped(value, true);
    let is_number = || {
        text.parse::<f64>().is_ok() && text.contains(|character: char| character.is_ascii_digit())
    };
    if starts_a_formula(value) && !is_number() {
        text.insert(0, '\'');
    }
    push_field(csv, text.as_bytes());
}

/// Appends a file name that is already [`printable`]. It still names the same file.
pub fn push_file_name(csv: &mut Vec<u8>, name: &str) {
    let prefix = if starts_a_formula(name.as_bytes()) { "./" } else { "" };
    push_field(csv, format!("{prefix}{name}").as_bytes());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_stay_text() {
        let cases: [(&[u8], &str); 11] = [
            (b"=SUM(A1)", "'=SUM(A1)"),
            (b"@x", "'@x"),
            (b"-1+2", "'-1+2"),
            (b"-inf", "'-inf"),
            (b"-1.5e3", "-1.5e3"),
            (b"+7", "+7"),
            (b"a \"b\", c", "\"a \"\"b\"\", c\""),
            (b"two\r\nlines", "\"two\r\nlines\""),
            (b"over\rwrite\x1b[2J", "over\\rwrite\\u{1b}[2J"),
            (b"caf\xe9", "caf\\xe9"),
            ("café\u{202e}\u{9b}".as_bytes(), "café\\u{202e}\\u{9b}"),
        ];
        for (value, expected) in cases {
            let mut csv = Vec::new();
            push_value(&mut csv, value);
            assert_eq!(String::from_utf8(csv).unwrap(), expected);
        }
    }
}
