//! Draws a board.

use std::fmt::Write;

use ninefold::{Board, Conflict};

use super::style::{BAD, FAINT};

/// Whether a cell is part of one of these conflicts.
pub fn in_conflict(conflicts: &[Conflict]) -> impl Fn(usize) -> bool {
    |cell| conflicts.iter().any(|it| it.earlier.index() == cell || it.later.index() == cell)
}

/// Marked cells stand in brackets, so that they show without colour too.
pub fn render(board: &Board, is_marked: impl Fn(usize) -> bool) -> String {
    let ruler = format!("{FAINT}   +---------+---------+---------+{FAINT:#}\n");
    let mut text = format!("{FAINT}    c1 c2 c3  c4 c5 c6  c7 c8 c9{FAINT:#}\n");
    for (cell, digit) in board.digits().into_iter().enumerate() {
        if cell % 27 == 0 {
            text += &ruler;
        }
        if cell % 9 == 0 {
            let _ = write!(text, "{FAINT}r{} |{FAINT:#}", cell / 9 + 1);
        }
        let _ = match digit {
            0 if is_marked(cell) => write!(text, "{BAD}[.]{BAD:#}"),
            0 => write!(text, " {FAINT}.{FAINT:#} "),
            _ if is_marked(cell) => write!(text, "{BAD}[{digit}]{BAD:#}"),
            _ => write!(text, " {digit} "),
        };
        if cell % 3 == 2 {
            let _ = write!(text, "{FAINT}|{FAINT:#}{}", if cell % 9 == 8 { "\n" } else { "" });
        }
    }
    text + &ruler
}
