//! Colours, wrapping and numbers. `anstream` drops the colours where they are not wanted.

use anstyle::{AnsiColor, Style};
use console::measure_text_width;
use ninefold::Status;

/// Text is laid out for 80 columns, or for a terminal that is narrower.
pub fn width() -> usize {
    console::Term::stderr()
        .size_checked()
        .map_or(80, |(_, columns)| usize::from(columns).clamp(40, 80))
}

pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const CAUTION: Style = AnsiColor::Yellow.on_default();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const FAINT: Style = Style::new().dimmed();
pub const STRONG: Style = Style::new().bold();

pub fn of_status(status: Status) -> Style {
    match status {
        Status::Valid => GOOD,
        Status::Ambiguous | Status::Undecided | Status::NotMinimal | Status::Duplicate => CAUTION,
        _ => BAD,
    }
}

/// Breaks text that starts at column `indent` between words, and lines the rest up under it.
pub fn wrapped(text: &str, indent: usize) -> String {
    let (mut lines, mut column) = (String::new(), indent);
    let width = width();
    for word in text.split(' ') {
        let length = measure_text_width(word);
        if column > indent && column + 1 + length > width {
            lines += &format!("\n{:indent$}", "");
            column = indent;
        } else if column > indent {
            lines.push(' ');
            column += 1;
        }
        lines += word;
        column += length;
    }
    lines
}

/// Text of exactly `width` columns: padded, or with its middle cut out, since paths differ at both ends.
pub fn fitted(text: &str, width: usize) -> String {
    let mut fitted = text.to_owned();
    if measure_text_width(text) > width {
        let start = fitting(text.chars(), width / 3);
        let end = fitting(text.chars().rev(), width - 1 - measure_text_width(&start));
        fitted = format!("{start}…{}", end.chars().rev().collect::<String>());
    }
    let padding = width.saturating_sub(measure_text_width(&fitted));
    fitted + &" ".repeat(padding)
}

/// As many of the characters as fit in `width` columns.
fn fitting(characters: impl Iterator<Item = char>, width: usize) -> String {
    let mut used = 0;
    characters
        .take_while(|character| {
            used += measure_text_width(character.encode_utf8(&mut [0; 4]));
            used <= width
        })
        .collect()
}

/// A bar that fills this share of `width` columns, to an eighth of one. It is never empty.
pub fn bar(share: f64, width: usize) -> String {
    let eighths = ((share * (width * 8) as f64).round() as usize).max(1);
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

/// As `1 line` and `1,200 lines`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", indicatif::HumanCount(count), if count == 1 { "" } else { "s" })
}

/// As `812`, `81.2k` and `112M`.
pub fn compact(number: f64) -> String {
    let units = [(1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (scale, unit) = units.into_iter().find(|(scale, _)| number >= *scale).unwrap_or((1.0, ""));
    format!("{:.*}{unit}", usize::from(number / scale < 99.95 && scale > 1.0), number / scale)
}

/// Only all of them is 100%, and only none is 0%.
pub fn percentage(part: u64, whole: u64) -> String {
    match 100.0 * part as f64 / whole as f64 {
        _ if part == whole => "100%".into(),
        share if part > 0 && share < 0.01 => "<0.01%".into(),
        share => format!("{:.2}%", share.min(99.99)),
    }
}

#[test]
fn a_share_is_never_rounded_to_all_or_nothing() {
    let shares = [0, 1, 500_000, 999_999, 1_000_000].map(|part| percentage(part, 1_000_000));
    assert_eq!(shares, ["0.00%", "<0.01%", "50.00%", "99.99%", "100%"]);
}
