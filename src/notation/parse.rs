//! From a board's text to its cells, or to what is wrong with it.

use super::alphabet::Alphabet;
use super::parse_error::{Hint, ParseError, ParseErrorKind};
use super::symbols::{Symbols, is_one_ascii_word, whole_number};
use crate::rule::cell::{Cell, digit_of, is_blank};

/// Reads one trimmed field: a board's cells, with or without decoration.
pub fn field(text: &[u8], alphabet: &Alphabet) -> Result<Vec<u8>, ParseError> {
    if alphabet.is_plain(text) && text.len() == 81 {
        return Ok(text.into());
    }
    if text.len() == alphabet.size().cells() && text.is_ascii() {
        return match text.iter().position(|&byte| !alphabet.is_cell(byte)) {
            Some(at) => Err(ParseErrorKind::Character {
                found: text[at].into(),
                cell: alphabet.size().cell(at),
            }
            .into()),
            None => Ok(text.iter().map(|&byte| alphabet.narrow().get(byte)).collect()),
        };
    }
    let may_be_another_size = NAMED_SIDES.iter().any(|side| side * side == text.len());
    if text.len() < 16
        || (is_one_ascii_word(text) && !may_be_another_size && whole_number(text) == text)
    {
        return Err(diagnose(text, alphabet).into());
    }
    let symbols = Symbols::of(text, alphabet.size());
    from_symbols(&symbols, alphabet).map_err(|error| {
        let cells = symbols.values.iter().filter(|value| alphabet.cell(value).is_some()).count();
        let is_spelled_out = symbols.values.len() < text.len() && cells * 2 > symbols.values.len();
        let says_enough = is_spelled_out || text[0] == b'[' || error.other_size().is_some();
        if says_enough && !is_spreadsheet_number(text) {
            error
        } else {
            diagnose(text, alphabet).into()
        }
    })
}

pub fn from_symbols(symbols: &Symbols, alphabet: &Alphabet) -> Result<Vec<u8>, ParseError> {
    let Symbols { values, row_lengths, .. } = symbols;
    let side = alphabet.size().side();
    // Rows of 8 and 10 also add up to 81.
    if values.len() == side * side
        && let Some(row) = row_lengths.iter().position(|&cells| cells != side)
    {
        return Err(
            ParseErrorKind::RowLength { row: row + 1, cells: row_lengths[row], side }.into()
        );
    }
    match other_size(values).filter(|&found| found != side) {
        Some(found) => Err(ParseErrorKind::OtherSize { found, side }.into()),
        None => from_values(values.iter().copied(), alphabet),
    }
}

/// The sides by which a board of the wrong size is named.
pub const NAMED_SIDES: [usize; 7] = [4, 6, 8, 9, 12, 16, 25];

/// The side of the board that these values make, if it is one of [`NAMED_SIDES`].
fn other_size(values: &[&[u8]]) -> Option<usize> {
    let side = NAMED_SIDES.into_iter().find(|side| side * side == values.len())?;
    let digit = |value: &&[u8]| match *whole_number(value) {
        [] => Some(0),
        [byte] if is_blank(byte) => Some(0),
        [byte] => Some(digit_of(byte.to_ascii_uppercase())).filter(|&digit| digit > 0),
        [tens @ b'1'..=b'2', ones @ b'0'..=b'9'] => Some((tens - b'0') * 10 + ones - b'0'),
        _ => None,
    };
    // Larger boards may be in letters alone, from `A` on.
    let highest = if side > 9 { 25 } else { side as u8 };
    let digits: Vec<u8> = values
        .iter()
        .map(|value| digit(value).filter(|&it| it <= highest))
        .collect::<Option<_>>()?;
    (digits.iter().filter(|&&digit| digit > 0).count() >= 3).then_some(side)
}

/// The characters that are not cells, each with its place among the characters.
pub fn foreign_symbols(text: &str, alphabet: &Alphabet) -> impl Iterator<Item = (usize, char)> {
    let is_cell =
        |symbol: char| alphabet.cell(symbol.encode_utf8(&mut [0; 4]).as_bytes()).is_some();
    text.chars().enumerate().filter(move |&(_, symbol)| !is_cell(symbol))
}

fn diagnose(text: &[u8], alphabet: &Alphabet) -> ParseErrorKind {
    if text.is_empty() {
        return ParseErrorKind::Missing;
    }
    if is_spreadsheet_number(text) {
        return ParseErrorKind::Spreadsheet;
    }
    let size = alphabet.size();
    let (cells, first_foreign) = if alphabet.all_cells(text) {
        (text.len(), None)
    } else {
        let characters = String::from_utf8_lossy(text);
        (characters.chars().count(), foreign_symbols(&characters, alphabet).next())
    };
    let hint = match first_foreign {
        Some((at, found)) if cells == size.cells() => {
            return ParseErrorKind::Character { found, cell: size.cell(at) };
        }
        None if cells == size.cells() * size.side() => Some(Hint::Candidates),
        _ if is_spreadsheet_error(text) => Some(Hint::SpreadsheetError),
        Some((_, found)) => Some(Hint::Foreign(found)),
        None if (size.scaled(50)..size.cells()).contains(&cells)
            && text.iter().all(u8::is_ascii_digit) =>
        {
            Some(Hint::LostZeros)
        }
        None => None,
    };
    ParseErrorKind::Length { cells, side: size.side(), hint }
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

/// Reads a board that is spelled one value to a cell.
pub fn from_values<'a>(
    values: impl Iterator<Item = &'a [u8]>,
    alphabet: &Alphabet,
) -> Result<Vec<u8>, ParseError> {
    let size = alphabet.size();
    let mut cells = vec![b'.'; size.cells()];
    let mut count = 0;
    let mut damage = None;
    for value in values {
        if let Some(slot) = cells.get_mut(count) {
            match alphabet.cell(value) {
                Some(byte) => *slot = byte,
                None => damage = damage.or_else(|| Some(foreign_value(value, size.cell(count)))),
            }
        }
        count += 1;
    }
    match damage {
        _ if count == 0 => Err(ParseErrorKind::Missing.into()),
        _ if count != cells.len() => {
            Err(ParseErrorKind::Length { cells: count, side: size.side(), hint: None }.into())
        }
        Some(damage) => Err(damage.into()),
        None => Ok(cells),
    }
}

fn foreign_value(value: &[u8], cell: Cell) -> ParseErrorKind {
    let text = String::from_utf8_lossy(value);
    let mut characters = text.chars();
    match (characters.next(), characters.next()) {
        (Some(found), None) => ParseErrorKind::Character { found, cell },
        _ => ParseErrorKind::WideCell(cell),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::board::Board;
    use crate::testing::THREE_BOARDS;

    const BOARD: &str = THREE_BOARDS[0];

    fn complaint(text: &str) -> String {
        let error = field(text.as_bytes(), &Alphabet::default()).unwrap_err();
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
    fn decoration_changes_no_board() {
        let mut rng = fastrand::Rng::with_seed(13);
        for _ in 0..3000 {
            let mut pick = |choices: &[&'static str]| choices[rng.usize(..choices.len())];
            let blank = pick(&[".", "0", "_", "-", "*", "x", "+", "□"]);
            let (before, after) = [("", ""), ("", ""), ("'", "'"), ("np.int64(", ")")]
                [pick(&["", "a", "ab", "abc"]).len()];
            let gap = if before.is_empty() { pick(&["", " ", ",", ", ", "\t"]) } else { ", " };
            let stack_gap = pick(&[gap, " | ", "│"]);
            let (open, close) = [("", "\n"), ("", "\r\n"), ("| ", " |\n"), ("[", "], "), ("", " ")]
                [pick(&["", "a", "ab", "abc", "abcd"]).len()];
            let ruler = if close.ends_with('\n') {
                pick(&[
                    "",
                    "\n",
                    "------+------+------\n",
                    "- - - + - - - + - - -\n",
                    "├───┼───┤\n",
                ])
            } else {
                ""
            };
            let board = Board::from_cells(&crate::testing::random_board(&mut rng));
            let cell = |&byte: &u8| {
                format!("{before}{}{after}", char::from(byte).to_string().replace('.', blank))
            };
            let stack = |cells: &[u8]| cells.iter().map(cell).collect::<Vec<_>>().join(gap);
            let row = |cells: &[u8]| {
                format!(
                    "{open}{}{close}",
                    cells.chunks(3).map(stack).collect::<Vec<_>>().join(stack_gap)
                )
            };
            let band = |cells: &[u8]| cells.chunks(9).map(row).collect::<String>();
            let text = board.cells().chunks(27).map(band).collect::<Vec<_>>().join(ruler);
            let alphabet = Alphabet::with_blank(crate::Size::NINE, blank.as_bytes());
            let found = field(text.trim().as_bytes(), &alphabet)
                .map(|cells| Board::from_cells(&cells.try_into().unwrap()));
            assert_eq!(found, Ok(board), "{text}");
        }
    }

    #[test]
    fn other_sizes_are_named() {
        assert_eq!(
            complaint("0200430234010004"),
            "length: a 4x4 board; only 9x9 boards are checked without --size 4"
        );
        assert!(
            complaint(&format!("{:?}", [[1, 0, 12, 4, 0, 0, 0, 0, 0, 0, 0, 9]; 12]))
                .contains("12x12")
        );
        assert_eq!(complaint("0200430234010005"), "length: 16 cells instead of 81");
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
