//! How much a value looks like a board.

use crate::notation::parse;
use crate::notation::spelling::Spelling;
use crate::notation::symbols::{Symbols, is_decoration};
use crate::rule::bits::count;
use crate::rule::cell::{foreign_symbols, is_blank, is_digit};

/// This many one-cell values make a board, though perhaps a damaged one.
pub const MOST_CELLS: usize = 60;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    #[default]
    None,
    /// Nothing but cells, yet so short that it may as well be an id.
    Fragment,
    /// A whole Sudoku, but not 9x9.
    OtherSize,
    Damaged,
    Exact,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Look {
    pub likeness: Likeness,
    /// It shows no blank, as a solution would.
    pub is_full: bool,
}

pub fn look(field: &[u8], spelling: Spelling) -> Look {
    if parse::is_spreadsheet_number(field) {
        // A full grid has all 81 digits before the point, and no 0 among those that escaped rounding.
        let is_full = field.len() > 8
            && field.ends_with(b"80")
            && !field[..(field.len() - 5).min(14)].contains(&b'0');
        return Look { likeness: Likeness::Damaged, is_full };
    }
    if field.len() < 16 {
        return Look::default();
    }
    let digits = count(field, is_digit);
    let blanks = count(field, is_blank);
    if field.len() == 81 && digits + blanks == 81 && spelling.keeps_usual_cells() {
        return Look { likeness: Likeness::Exact, is_full: blanks == 0 };
    }
    // Long prose is not worth taking apart. `null` in every cell is 324 letters.
    let letters = count(field, |byte| byte.is_ascii_alphabetic());
    let may_be_spelled =
        digits + blanks >= 3 && field.len() <= 8192 && (letters < 400 || field.contains(&b'('));
    let spelled = may_be_spelled.then(|| look_at_symbols(field, spelling)).flatten();
    spelled.unwrap_or_else(|| look_at_characters(field, digits, blanks))
}

fn look_at_symbols(field: &[u8], spelling: Spelling) -> Option<Look> {
    let symbols = Symbols::of(field);
    let cells = || symbols.values.iter().filter_map(|value| spelling.cell(value));
    let values = symbols.values.len();
    let is_full = !cells().any(is_blank);
    let likeness = match parse::from_symbols(&symbols, spelling) {
        // Under the wrong separator, an id and a short board might add up to 81 cells.
        Ok(_) if symbols.is_uneven => Likeness::Damaged,
        Ok(_) => Likeness::Exact,
        Err(error) if error.other_size().is_some() => Likeness::OtherSize,
        // One row of a grid, however long its numbers are.
        Err(_) if values == 9 && cells().count() == 9 => Likeness::None,
        Err(_) if !field.iter().any(|&byte| is_decoration(byte)) => return None,
        Err(_) => {
            let rows = &symbols.row_lengths;
            // A list of coordinates has as many digits as a board, but not in rows of nine.
            let has_rows_of_nine =
                rows.iter().filter(|length| (7..=11).contains(*length)).count() * 2 >= rows.len();
            let mut foreign = symbols.values.iter().filter(|value| spelling.cell(value).is_none());
            let first = foreign.next();
            let is_close =
                cells().count() * 100 >= values * 85 || foreign.all(|value| Some(value) == first);
            // A stray quote may have swallowed another row, with that row's board.
            // And words around a grid are a prompt, not damage.
            let has_words = symbols
                .values
                .iter()
                .filter(|value| value.len() > 4 && spelling.cell(value).is_none())
                .count()
                > 1;
            let is_a_jumble = field.contains(&b'\n') && rows.is_empty() && symbols.is_uneven;
            let is_damaged = (MOST_CELLS..=120).contains(&values)
                && has_rows_of_nine
                && is_close
                && !is_a_jumble
                && !has_words;
            return match is_damaged && cells().count() >= 8 {
                true => Some(Look {
                    likeness: Likeness::Damaged,
                    is_full: is_full && cells().count() * 100 >= values * 95,
                }),
                false => (field[0] == b'[').then(Look::default),
            };
        }
    };
    Some(Look { likeness, is_full })
}

fn look_at_characters(field: &[u8], digits: usize, blanks: usize) -> Look {
    let cells = digits + blanks;
    let likeness = match field.len() {
        ..20 => Likeness::None,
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
    Look { likeness, is_full: digits >= 81 || digits * 100 >= field.len() * 95 }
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

pub fn is_written_cell(value: &[u8], spelling: Spelling) -> bool {
    !value.is_empty() && spelling.cell(value).is_some()
}

/// How much some values, one to a cell, look like a board.
pub fn look_at_cells<'a>(values: impl Iterator<Item = &'a [u8]>, spelling: Spelling) -> Look {
    let mut cells = 0;
    let mut written = 0;
    let mut blanks = 0;
    let mut run = 0;
    let mut longest_run = 0;
    for value in values {
        let cell = spelling.cell(value);
        run = if cell.is_some() { run + 1 } else { 0 };
        longest_run = longest_run.max(run);
        cells += usize::from(cell.is_some());
        written += usize::from(cell.is_some() && !value.is_empty());
        blanks += usize::from(cell.is_some_and(is_blank));
    }
    let likeness = match (written, longest_run) {
        // Spreadsheets pad a title with empty fields, and an id and a rating are not a board.
        (..8, _) => Likeness::None,
        (_, 81..) => Likeness::Exact,
        _ if cells >= MOST_CELLS => Likeness::Damaged,
        _ => Likeness::None,
    };
    Look { likeness, is_full: blanks == 0 }
}
