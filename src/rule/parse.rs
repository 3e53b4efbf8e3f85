//! From the ways a board is spelled to its 81 cells, or to what is wrong with it.

use super::cell::{Cell, Cells, all_cells, foreign_symbols, is_cell, is_digit};
use super::damage::{Damage, Hint, ParseError};

/// Reads one trimmed field: 81 characters, or an array.
pub fn field(text: &[u8]) -> Result<Cells, ParseError> {
    if let Ok(cells) = <&Cells>::try_from(text)
        && all_cells(cells)
    {
        return Ok(*cells);
    }
    match text.strip_suffix(b",").unwrap_or(text) {
        array @ [b'[', .., b']'] => from_array(array),
        _ => Err(diagnose(text).into()),
    }
}

fn diagnose(text: &[u8]) -> Damage {
    if text.is_empty() {
        return Damage::Missing;
    }
    if is_spreadsheet_number(text) {
        return Damage::Spreadsheet;
    }
    let characters = String::from_utf8_lossy(text);
    let cells = characters.chars().count();
    let foreign = foreign_symbols(&characters).next();
    let hint = match foreign {
        Some((at, found)) if cells == 81 => {
            return Damage::Character { found, cell: Cell(at as u8) };
        }
        _ if is_spreadsheet_error(text) => Some(Hint::SpreadsheetError),
        Some((_, found)) => Some(Hint::Foreign(found)),
        None if (50..81).contains(&cells) && text.iter().all(u8::is_ascii_digit) => {
            Some(Hint::LostZeros)
        }
        None => None,
    };
    Damage::Length { cells, hint }
}

/// Whether something like a board stands anywhere in the text, which then must not be skipped.
pub fn contains_a_board(text: &[u8]) -> bool {
    let words = text.split(|byte| b" \t,;:|/[]'\"".contains(byte));
    let spelled_out: usize =
        words.filter(|word| matches!(word.len(), 1 | 9) && all_cells(word)).map(<[u8]>::len).sum();
    let mut runs = text.split(|&byte| !is_cell(byte));
    (spelled_out >= 60 && text.iter().any(|&byte| is_digit(byte)))
        || runs.any(|run| run.len() >= 50 && run.iter().any(|&byte| is_digit(byte)))
}

/// Scientific notation, with a point or a comma, for a number of about a board's length.
pub fn is_spreadsheet_number(text: &[u8]) -> bool {
    // The sign is required: a short hash such as `3e75` is not a number.
    let ([mantissa @ .., b'E' | b'e', b'+', b'4'..=b'8', b'0'..=b'9']
    | [mantissa @ .., b'E' | b'e', b'+', b'0', b'4'..=b'8', b'0'..=b'9']) = text
    else {
        return false;
    };
    match mantissa {
        [b'1'..=b'9'] => true,
        [b'1'..=b'9', b'.' | b',', decimals @ ..] => decimals.iter().all(u8::is_ascii_digit),
        _ => false,
    }
}

/// `#N/A`, `#REF!`, `#NAME?` and their translations.
pub fn is_spreadsheet_error(text: &[u8]) -> bool {
    let Some(word) = text.strip_prefix(b"#") else {
        return false;
    };
    let shouted =
        word.len() <= 16 && !word.iter().any(|&byte| byte.is_ascii_lowercase() || byte == b' ');
    shouted
        && matches!(
            word,
            [_, _, .., b'!' | b'?'] | [b'N' | b'I', b'/', _] | b"NV" | b"GETTING_DATA"
        )
}

/// The character for a value that stands for one cell, in a column or an array of its own.
pub fn one_cell(value: &[u8]) -> Option<u8> {
    match *value {
        [] => Some(b'.'),
        [byte] if is_cell(byte) => Some(byte),
        // pandas writes a column that has gaps as floats, and NumPy writes `4.000e+00`.
        [digit @ b'0'..=b'9', ref rest @ ..] => {
            let rest = match rest {
                [decimals @ .., b'e' | b'E', b'+', b'0', b'0']
                | [decimals @ .., b'e' | b'E', b'+', b'0'] => decimals,
                _ => rest,
            };
            match rest {
                [] => Some(digit),
                [b'.' | b',', b'0', zeros @ ..] => {
                    zeros.iter().all(|&byte| byte == b'0').then_some(digit)
                }
                _ => None,
            }
        }
        _ => None,
    }
}

/// Reads a board that is spelled one value to a cell.
pub fn from_values<'a>(values: impl Iterator<Item = &'a [u8]>) -> Result<Cells, ParseError> {
    let mut cells = [b'.'; 81];
    let mut count = 0;
    let mut damage = None;
    for value in values {
        if let Some(slot) = cells.get_mut(count) {
            match one_cell(value) {
                Some(byte) => *slot = byte,
                None => damage = damage.or_else(|| Some(foreign_value(value, Cell(count as u8)))),
            }
        }
        count += 1;
    }
    match (count, damage) {
        (81, None) => Ok(cells),
        (81, Some(damage)) => Err(damage.into()),
        (0, _) => Err(Damage::Missing.into()),
        _ => Err(Damage::Length { cells: count, hint: None }.into()),
    }
}

fn foreign_value(value: &[u8], cell: Cell) -> Damage {
    let text = String::from_utf8_lossy(value);
    let mut characters = text.chars();
    match (characters.next(), characters.next()) {
        (Some(found), None) => Damage::Character { found, cell },
        _ => Damage::WideCell(cell),
    }
}

/// Reads a flat or 9x9 array as JSON, Python and NumPy print them.
fn from_array(text: &[u8]) -> Result<Cells, ParseError> {
    let mut values: Vec<&[u8]> = Vec::with_capacity(81);
    let mut rows = Vec::with_capacity(10);
    for part in text.split(|&byte| byte == b']') {
        let before = values.len();
        array_values(part, &mut values);
        if values.len() > before {
            rows.push(values.len() - before);
        }
    }
    if values.len() == 9 && values.iter().all(|row| row.len() == 9) {
        return from_values(values.iter().flat_map(|row| row.chunks(1)));
    }
    // Rows of 8 and 10 also add up to 81.
    if let (2.., 81, Some(row)) =
        (rows.len(), values.len(), rows.iter().position(|&cells| cells != 9))
    {
        return Err(Damage::RowLength { row: row + 1, cells: rows[row] }.into());
    }
    from_values(values.into_iter())
}

fn array_values<'a>(mut text: &'a [u8], values: &mut Vec<&'a [u8]>) {
    let is_gap = |byte: &u8| matches!(byte, b'[' | b',' | b';') || byte.is_ascii_whitespace();
    while let Some(start) = text.iter().position(|byte| !is_gap(byte)) {
        text = &text[start..];
        let quote = Some(text[0]).filter(|byte| matches!(byte, b'"' | b'\''));
        if let Some(length) = quote.and_then(|quote| memchr::memchr(quote, &text[1..])) {
            values.push(text[1..=length].trim_ascii());
            text = &text[length + 2..];
        } else {
            let (value, rest) = text.split_at(text.iter().position(is_gap).unwrap_or(text.len()));
            values.push(if matches!(value, b"null" | b"None") { b"" } else { value });
            text = rest;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::board::Board;
    use crate::testing::THREE_BOARDS;

    const BOARD: &str = THREE_BOARDS[0];

    fn complaint(text: &str) -> String {
        let error = field(text.as_bytes()).unwrap_err();
        format!("{}: {error}", error.reason())
    }

    #[test]
    fn damage_is_named() {
        assert_eq!(complaint(""), "missing: no board in this row");
        assert_eq!(complaint(&BOARD[1..]), "length: 80 cells instead of 81");
        assert_eq!(
            complaint(&format!("{BOARD}x")),
            "length: 82 cells instead of 81; 'x' is not a cell"
        );
        for (foreign, shown) in [("x", "'x'"), ("é", "U+00E9"), ("\u{1b}", "U+001B")] {
            let expected = format!("character: r1c3 is {shown}: not a digit or a blank");
            assert_eq!(complaint(&BOARD.replacen('.', foreign, 1)), expected);
        }
        for number in ["4.30021E+78", "4,3E+78", "1E+80", "4.300209005009001e+78", "8.6E+080"] {
            assert!(complaint(number).starts_with("spreadsheet: "), "{number}");
        }
        assert!(complaint("1.16171e+06").starts_with("length: "));
        assert!(complaint("#N/A").ends_with("error value"));
        assert!(complaint(&BOARD.replace('.', "0")[4..]).contains("leading zeros"));
    }

    #[test]
    fn arrays_in_every_spelling_give_the_same_board() {
        let board: Board = BOARD.parse().unwrap();
        let digits = board.digits();
        let nested = format!("{:?}", digits.chunks(9).collect::<Vec<_>>());
        let strings = format!("{:?}", BOARD.chars().map(String::from).collect::<Vec<_>>());
        let spellings = [
            format!("{digits:?}"),
            format!("{nested},"),
            nested.replace(' ', ""),
            nested.replace(',', ""),
            nested.replace('0', "null"),
            strings.replace('.', ""),
            strings.replace('.', " "),
            strings.replace('"', "'"),
            format!("{:?}", (0..9).map(|row| &BOARD[row * 9..][..9]).collect::<Vec<_>>()),
        ];
        for text in spellings {
            assert_eq!(text.parse(), Ok(board), "{text}");
        }
    }

    #[test]
    fn damaged_arrays_are_not_boards() {
        let mut rows = vec![vec![0; 9]; 9];
        rows[0][1] = 12;
        assert_eq!(
            complaint(&format!("{rows:?}")),
            "character: the value at r1c2 is not one digit or a blank"
        );
        rows[2].pop();
        assert_eq!(complaint(&format!("{rows:?}")), "length: 80 cells instead of 81");
        rows[5].push(0);
        assert_eq!(complaint(&format!("{rows:?}")), "length: row 3 has 8 cells instead of 9");
    }
}
