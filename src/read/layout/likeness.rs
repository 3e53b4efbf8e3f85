//! How much a value looks like a board.

use crate::notation::alphabet::Alphabet;
use crate::notation::parse;
use crate::notation::symbols::{Symbols, is_decoration, is_one_ascii_word};
use crate::rule::bits::count;
use crate::rule::cell::is_clue;
use crate::rule::size::Size;

/// This many one-cell values make a board, though perhaps a damaged one.
pub fn most_cells(size: Size) -> usize {
    size.scaled(60)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    #[default]
    None,
    /// Nothing but cells, yet so short that it may as well be an id.
    Fragment,
    /// A whole Sudoku, but of another size.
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

pub fn look(field: &[u8], alphabet: &Alphabet) -> Look {
    if parse::is_spreadsheet_number(field) {
        // A full grid has all 81 digits before the point, and no 0 among those that escaped rounding.
        let is_full = field.len() > 8
            && field.ends_with(b"80")
            && !field[..(field.len() - 5).min(14)].contains(&b'0');
        return Look { likeness: Likeness::Damaged, is_full };
    }
    let size = alphabet.size();
    if field.len() < size.scaled(64).min(16) {
        return Look::default();
    }
    if field.len() == 81 && alphabet.is_plain(field) {
        return Look { likeness: Likeness::Exact, is_full: count(field, is_clue) == 81 };
    }
    let (digits, blanks) = alphabet.count_digits_and_blanks(field);
    if field.len() == size.cells() && digits + blanks == size.cells() {
        return Look { likeness: Likeness::Exact, is_full: blanks == 0 };
    }
    if field.len() == size.cells() && is_one_ascii_word(field) {
        return look_at_characters(field, digits, blanks, alphabet);
    }
    // Long prose is not worth taking apart. `null` in every cell is 324 letters.
    let letters = count(field, |byte| byte.is_ascii_alphabetic() && !alphabet.is_cell(byte));
    let may_be_spelled = (digits + blanks >= 3 || field[0] == b'[')
        && field.len() <= size.scaled(8192).max(8192)
        && (letters < size.scaled(400).max(400) || field.contains(&b'('));
    let spelled = may_be_spelled.then(|| look_at_symbols(field, alphabet)).flatten();
    spelled.unwrap_or_else(|| look_at_characters(field, digits, blanks, alphabet))
}

fn look_at_symbols(field: &[u8], alphabet: &Alphabet) -> Option<Look> {
    let (size, side) = (alphabet.size(), alphabet.size().side());
    let symbols = Symbols::of(field, size);
    let cells = || symbols.values.iter().filter_map(|value| alphabet.cell(value));
    let values = symbols.values.len();
    let is_full = cells().all(is_clue);
    let likeness = match parse::from_symbols(&symbols, alphabet) {
        // Under the wrong separator, an id and a short board might add up to 81 cells.
        Ok(_) if symbols.is_uneven => Likeness::Damaged,
        Ok(_) => Likeness::Exact,
        Err(error) if error.other_size().is_some() => Likeness::OtherSize,
        // One row of a grid, however long its numbers are.
        Err(_) if values == side && cells().count() == side => Likeness::None,
        Err(_) if !field.iter().any(|&byte| is_decoration(byte)) => return None,
        Err(_) => {
            let rows = &symbols.row_lengths;
            // A list of coordinates has as many digits as a board, but not in whole rows.
            let has_whole_rows =
                rows.iter().filter(|length| length.abs_diff(side) <= side / 4).count() * 2
                    >= rows.len();
            let mut foreign = symbols.values.iter().filter(|value| alphabet.cell(value).is_none());
            let first = foreign.next();
            let is_close =
                cells().count() * 100 >= values * 85 || foreign.all(|value| Some(value) == first);
            // A stray quote may have swallowed another row, with that row's board.
            // And words around a grid are a prompt, not damage.
            let has_words = symbols
                .values
                .iter()
                .filter(|value| value.len() > 4 && alphabet.cell(value).is_none())
                .count()
                > 1;
            let is_a_jumble = field.contains(&b'\n') && rows.is_empty() && symbols.is_uneven;
            let is_damaged = (most_cells(size)..=size.scaled(120)).contains(&values)
                && has_whole_rows
                && is_close
                && !is_a_jumble
                && !has_words;
            return match is_damaged && cells().count() >= size.scaled(8) {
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

fn look_at_characters(field: &[u8], digits: usize, blanks: usize, alphabet: &Alphabet) -> Look {
    let (size, cells) = (alphabet.size(), digits + blanks);
    let likeness = match field.len() {
        length if length < size.scaled(64).min(20) => Likeness::None,
        // A ruler.
        _ if digits == 0 && count(field, |byte| matches!(byte, b'.' | b'0')) < most_cells(size) => {
            Likeness::None
        }
        length if length < size.scaled(50) && cells == length => Likeness::Fragment,
        // A stray quote has swallowed other rows. That says nothing about this column.
        _ if field.contains(&b'\n')
            && cells + count(field, |byte| byte.is_ascii_whitespace()) < field.len() =>
        {
            Likeness::None
        }
        length
            if length.abs_diff(size.cells()) <= size.side() / 4
                && cells * 2 >= field.len()
                && !field.contains(&b' ') =>
        {
            Likeness::Damaged
        }
        length if length >= size.scaled(50) && cells * 100 >= field.len() * 85 => Likeness::Damaged,
        _ if has_a_foreign_blank(field, cells, alphabet) => Likeness::Damaged,
        _ => Likeness::None,
    };
    // Damage may have added a point or a zero, or points between the thousands.
    Look { likeness, is_full: digits >= size.cells() || digits * 100 >= field.len() * 95 }
}

/// About a board's length, with one symbol such as `x` or `?` among the cells.
fn has_a_foreign_blank(field: &[u8], cells: usize, alphabet: &Alphabet) -> bool {
    let size = alphabet.size();
    if cells < size.scaled(10).max(4) || field.len() > 4 * size.scaled(90) {
        return false;
    }
    let lengths = most_cells(size)..=size.scaled(90);
    if field.is_ascii() {
        let mark = field.iter().copied().find(|&byte| !alphabet.is_cell(byte));
        let marks = mark.map_or(0, |mark| count(field, |byte| byte == mark));
        return cells + marks == field.len() && lengths.contains(&field.len());
    }
    let text = String::from_utf8_lossy(field);
    let mut foreign = parse::foreign_symbols(&text, alphabet).map(|(_, symbol)| symbol);
    let first = foreign.next();
    foreign.all(|symbol| Some(symbol) == first) && lengths.contains(&text.chars().count())
}

pub fn is_written_cell(value: &[u8], alphabet: &Alphabet) -> bool {
    !value.is_empty() && alphabet.cell(value).is_some()
}

/// How much some values, one to a cell, look like a board.
pub fn look_at_cells<'a>(values: impl Iterator<Item = &'a [u8]>, alphabet: &Alphabet) -> Look {
    let mut cells = 0;
    let mut written = 0;
    let mut blanks = 0;
    let mut run = 0;
    let mut longest_run = 0;
    for value in values {
        let cell = alphabet.cell(value);
        run = (run + 1) * usize::from(cell.is_some());
        longest_run = longest_run.max(run);
        cells += usize::from(cell.is_some());
        written += usize::from(cell.is_some() & !value.is_empty());
        blanks += usize::from(cell.is_some_and(|cell| !is_clue(cell)));
    }
    let size = alphabet.size();
    let likeness = match () {
        // Spreadsheets pad a title with empty fields, and an id and a rating are not a board.
        _ if written < size.scaled(8).max(4) => Likeness::None,
        _ if longest_run >= size.cells() => Likeness::Exact,
        _ if cells >= most_cells(size) => Likeness::Damaged,
        _ => Likeness::None,
    };
    Look { likeness, is_full: blanks == 0 }
}
