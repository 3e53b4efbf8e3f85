//! How much a field looks like a board.

use crate::rule::bits::count;
use crate::rule::cell::{foreign_symbols, is_blank, is_cell, is_digit};
use crate::rule::parse;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    #[default]
    None,
    /// Nothing but cells, yet so short that it may as well be an id.
    Fragment,
    Damaged,
    Exact,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Look {
    pub likeness: Likeness,
    /// It shows no blank, as a solution would.
    pub is_full: bool,
}

pub fn look(field: &[u8]) -> Look {
    if parse::is_spreadsheet_number(field) {
        // A full grid has all 81 digits before the point, and no 0 among those that escaped rounding.
        let is_full = field.len() > 8
            && field.ends_with(b"80")
            && !field[..(field.len() - 5).min(14)].contains(&b'0');
        return Look { likeness: Likeness::Damaged, is_full };
    }
    if field.len() < 20 {
        return Look::default();
    }
    if field[0] == b'[' {
        return match parse::field(field, crate::rule::spelling::Spelling::Usual) {
            Ok(cells) => look(&cells),
            Err(_) if count(field, is_cell) >= 60 => damaged(field),
            Err(_) => Look::default(),
        };
    }
    let (digits, blanks) = (count(field, is_digit), count(field, is_blank));
    let cells = digits + blanks;
    let likeness = match field.len() {
        81 if cells == 81 => Likeness::Exact,
        // A ruler.
        _ if digits == 0 && count(field, |byte| matches!(byte, b'.' | b'0')) < 60 => Likeness::None,
        ..50 if cells == field.len() => Likeness::Fragment,
        // A stray quote has swallowed other rows. That says nothing about this column.
        _ if field.contains(&b'\n')
            && cells + count(field, |byte| byte.is_ascii_whitespace()) < field.len() =>
        {
            Likeness::None
        }
        79..=83 if cells * 2 >= field.len() && !field.contains(&b' ') => Likeness::Damaged,
        50.. if cells * 100 >= field.len() * 85 => Likeness::Damaged,
        _ if has_a_foreign_blank(field, cells) => Likeness::Damaged,
        _ => Likeness::None,
    };
    // Damage may have added a point or a zero, or points between the thousands.
    let is_full = if likeness == Likeness::Exact {
        blanks == 0
    } else {
        digits >= 81 || digits * 100 >= field.len() * 95
    };
    Look { likeness, is_full }
}

fn damaged(field: &[u8]) -> Look {
    Look { likeness: Likeness::Damaged, is_full: count(field, is_blank) == 0 }
}

/// About a board's length, with one symbol such as `x` or `?` among the cells.
fn has_a_foreign_blank(field: &[u8], cells: usize) -> bool {
    if cells < 10 || field.len() > 4 * 90 {
        return false;
    }
    let text = String::from_utf8_lossy(field);
    let mut foreign = foreign_symbols(&text).map(|(_, symbol)| symbol);
    let first = foreign.next();
    foreign.all(|symbol| Some(symbol) == first) && (60..=90).contains(&text.chars().count())
}
