//! Reads a field that holds one board and nothing else, or says what is wrong with it.

use std::borrow::Cow;
use std::sync::LazyLock;

use super::alphabet::Alphabet;
use super::lexer::{Lexer, Token, Word};
use super::numbers::{is_decimal, is_spreadsheet_error, is_spreadsheet_number};
use super::parse_error::{Hint, ParseError, ParseErrorKind};
use super::stand_ins::symbols;
use super::thresholds::FEWEST_CELLS;
use super::unescape::Unescaped;
use super::{grid, scattered, wrapped};
use crate::rule::bits::count;
use crate::rule::cell::digit_of;
use crate::rule::kernel::Kernel;
use crate::rule::size::{MAX_SIDE, Size};

/// The sides by which a board of the wrong size is named.
pub const NAMED_SIDES: [usize; 7] = [4, 6, 8, 9, 12, 16, 25];

/// The cells of a trimmed field.
pub fn parse(text: &[u8], alphabet: &Alphabet) -> Result<Vec<u8>, ParseError> {
    let mut cells = vec![0; alphabet.size().cells()];
    read(text, alphabet, &mut cells).map(|()| cells)
}

/// Reads a trimmed field into `cells`. This defines the right answer for the vector pass.
pub fn read(text: &[u8], alphabet: &Alphabet, cells: &mut [u8]) -> Result<(), ParseError> {
    let is_a_board_long = || symbols(text, alphabet).take(cells.len() + 1).count() == cells.len();
    let is_bare = || if text.is_ascii() { text.len() == cells.len() } else { is_a_board_long() };
    let is_clean = alphabet.all_cells(text);
    if is_clean || text.len() < 16 || is_bare() {
        return read_characters(text, is_clean, alphabet, cells);
    }
    read_decorated(text, alphabet, cells).or_else(|damage| match Unescaped::of(text, false).text {
        Cow::Owned(unescaped) => read_decorated(unescaped.trim_ascii(), alphabet, cells),
        Cow::Borrowed(_) => Err(damage),
    })
}

/// Reads a field as a grid, word by word, as wrapped cells or as scattered rows, whichever gives a board.
fn read_decorated(text: &[u8], alphabet: &Alphabet, cells: &mut [u8]) -> Result<(), ParseError> {
    // The other readers pass over some text, which must not be a board of its own.
    let longest_piece = alphabet.size().scaled(FEWEST_CELLS);
    let is_a_board =
        |run: &[u8]| run.len() > longest_piece && run.iter().any(|&it| alphabet.is_digit(it));
    if text.split(|&byte| !alphabet.is_cell(byte)).any(is_a_board) {
        return read_words(text, alphabet, cells);
    }
    let has_lines = memchr::memchr2(b'\n', b'\r', text).is_some();
    let as_a_grid = has_lines.then(|| grid::read_field(text, alphabet, cells)).flatten();
    if as_a_grid == Some(Ok(())) {
        return Ok(());
    }
    let may_be_scattered = as_a_grid.is_none_or(|it| it.is_err_and(|it| it.has_all_rows()));
    read_words(text, alphabet, cells).or_else(|damage| {
        match wrapped::read_field(text, alphabet, cells) {
            Some(Ok(())) => Ok(()),
            _ if may_be_scattered && scattered::read_field(text, alphabet, cells).is_some() => {
                Ok(())
            }
            Some(wrapped) if !damage.has_all_cells() => as_a_grid.unwrap_or(wrapped),
            _ => as_a_grid.unwrap_or(Err(damage)),
        }
    })
}

/// Reads a board that is spelled one value to a cell.
pub fn read_values<'a>(
    values: impl Iterator<Item = &'a [u8]>,
    alphabet: &Alphabet,
    cells: &mut [u8],
) -> Result<(), ParseError> {
    let mut filling = Filling::of(alphabet.size(), cells);
    values.for_each(|value| filling.push(alphabet.cell(value).unwrap_or(0), value));
    filling.finish()
}

/// A board whose cells are being written, and the first thing that is wrong with it.
struct Filling<'a> {
    size: Size,
    cells: &'a mut [u8],
    count: usize,
    /// The first symbol that is no cell, if it is one character, and its index.
    foreign: Option<(Option<char>, usize)>,
}

impl<'a> Filling<'a> {
    fn of(size: Size, cells: &'a mut [u8]) -> Filling<'a> {
        Filling { size, cells, count: 0, foreign: None }
    }

    /// `cell` is zero if the symbol stands for none.
    #[inline(always)]
    fn push(&mut self, cell: u8, symbol: &[u8]) {
        if let Some(slot) = self.cells.get_mut(self.count) {
            *slot = cell;
            if cell == 0 && self.foreign.is_none() {
                let text = String::from_utf8_lossy(symbol);
                let found = text.chars().next().filter(|_| text.chars().count() == 1);
                self.foreign = Some((found, self.count));
            }
        }
        self.count += 1;
    }

    #[inline(always)]
    fn push_characters(&mut self, text: &[u8], alphabet: &Alphabet) {
        symbols(text, alphabet)
            .for_each(|symbol| self.push(alphabet.cell(symbol).unwrap_or(0), symbol));
    }

    fn finish(&self) -> Result<(), ParseError> {
        match self.count {
            0 => Err(ParseErrorKind::Missing.into()),
            count if count != self.cells.len() => {
                Err(ParseErrorKind::length(count, self.size).into())
            }
            _ => self.foreign.map_or(Ok(()), |(found, index)| {
                let count = self.cells.iter().filter(|&&cell| cell == 0).count();
                Err(ParseErrorKind::Foreign { found, cell: self.size.cell(index), count }.into())
            }),
        }
    }
}

/// Takes every character for a cell, which suits text that is not spelled out. `is_clean` says that each is one.
fn read_characters(
    text: &[u8],
    is_clean: bool,
    alphabet: &Alphabet,
    cells: &mut [u8],
) -> Result<(), ParseError> {
    let size = alphabet.size();
    let count = if is_clean { text.len() } else { symbols(text, alphabet).count() };
    if is_spreadsheet_number(text) {
        return Err(ParseErrorKind::Spreadsheet.into());
    } else if count == 0 || count == cells.len() {
        if is_clean && count > 0 && Kernel::best().translate(alphabet.narrow(), text, cells) {
            return Ok(());
        }
        let mut filling = Filling::of(size, cells);
        filling.push_characters(text, alphabet);
        return filling.finish();
    } else if let Some(error) = other_size(symbols(text, alphabet), count, size) {
        return Err(error);
    }
    let foreign = || symbols(text, alphabet).find(|symbol| alphabet.cell(symbol).is_none());
    let hint = match (!is_clean).then(foreign).flatten() {
        _ if is_spreadsheet_error(text) => Some(Hint::SpreadsheetError),
        Some(symbol) => String::from_utf8_lossy(symbol).chars().next().map(Hint::Foreign),
        None if count == size.cells() * size.side() => Some(Hint::Candidates),
        None => ((size.scaled(FEWEST_CELLS)..size.cells()).contains(&count)
            && text.iter().all(u8::is_ascii_digit))
        .then_some(Hint::LostZeros),
    };
    Err(ParseErrorKind::Length { cells: count, side: size.side(), hint }.into())
}

/// What a first look at a text's words shows.
#[derive(Default)]
struct Survey {
    words: usize,
    characters: usize,
    /// The characters that are no cells, outside words that are one.
    foreign: usize,
    /// The words that could be one value, such as `5`, `12` and `null`.
    short: usize,
    decimals: usize,
    longest: usize,
}

impl Survey {
    fn of(text: &[u8], alphabet: &Alphabet) -> Survey {
        let mut survey = Survey::default();
        for word in Lexer::new(text, alphabet).words() {
            let bytes = &text[word.span()];
            survey.words += 1;
            survey.characters += word.length;
            survey.foreign += if word.cell == 0 { word.foreign } else { 0 };
            survey.short += usize::from(word.cell != 0 || word.length <= 2);
            survey.decimals += usize::from(word.length > 2 && is_decimal(bytes));
            survey.longest = survey.longest.max(word.length);
        }
        survey
    }

    /// Whether each character is a cell, as in `53. .7.`. Otherwise each word is, as in `[5, -1, 3.0]`.
    fn is_packed(&self, size: Size) -> bool {
        let are_numbers = self.words > size.side() && self.decimals * 4 > self.words * 3;
        let are_groups = self.characters == size.cells()
            && self.words * self.longest == size.cells()
            && self.longest.is_multiple_of(size.box_columns());
        self.words != size.cells() && !are_numbers && (are_groups || self.short * 2 < self.words)
    }
}

/// Follows one kind of mark that may end rows, such as closing brackets.
#[derive(Default)]
struct RowMarks {
    rows: usize,
    last: usize,
    fault: Option<ParseErrorKind>,
}

impl RowMarks {
    /// Notes a mark after so many cells.
    fn note(&mut self, count: usize, side: usize) {
        let cells = count - std::mem::replace(&mut self.last, count);
        self.rows += usize::from(cells > 0);
        if !cells.is_multiple_of(side) {
            self.fault.get_or_insert(ParseErrorKind::RowLength { row: self.rows, cells, side });
        }
    }
}

/// Reads the words of a text, whatever its lines. Rows of 8 and 10 cells also add up to 81, so the ends of
/// rows are checked where they show: at closing brackets, or if there are nine lines or nine words.
pub fn read_words(text: &[u8], alphabet: &Alphabet, cells: &mut [u8]) -> Result<(), ParseError> {
    let (size, side) = (alphabet.size(), alphabet.size().side());
    let survey = Survey::of(text, alphabet);
    let is_list = text.starts_with(b"[");
    // `[325, 133, ...]` is a list of numbers, even if it has 81 digits.
    let has_numbers = is_list
        && survey.words > side
        && count(text, |byte| byte == b',') + 1 >= survey.words
        && !text.contains(&b'"');
    let is_packed = survey.is_packed(size) && !has_numbers;
    let is_prose = survey.foreign * 2 >= survey.characters && survey.words != size.cells();
    if !is_list && (survey.characters == text.len() || is_prose || is_spreadsheet_number(text)) {
        return read_characters(text, alphabet.all_cells(text), alphabet, cells);
    }
    let mut filling = Filling::of(size, cells);
    let [mut brackets, mut lines, mut words] = [(); 3].map(|()| RowMarks::default());
    for token in Lexer::new(text, alphabet).chain([Token::LineEnd]) {
        match token {
            Token::Word(word) if is_packed && text[word.start] != b'"' => {
                filling.push_characters(&text[word.span()], alphabet);
                words.note(filling.count, side);
            }
            Token::Word(word) => filling.push(word.cell, &text[word.span()]),
            Token::Close { may_end_a_row: true } => brackets.note(filling.count, side),
            Token::LineEnd => lines.note(filling.count, side),
            _ => {}
        }
    }
    // NumPy wraps a flat array at any width, so the lines of a list are not rows.
    let lines = lines.fault.filter(|_| lines.rows == side && brackets.rows == 0);
    let fault = brackets.fault.or(lines).or(words.fault.filter(|_| words.rows == side));
    let symbols_of = |word: Word| {
        let whole = (!is_packed).then_some(&text[word.span()]);
        symbols(if is_packed { &text[word.span()] } else { b"" }, alphabet).chain(whole)
    };
    let symbols = Lexer::new(text, alphabet).words().flat_map(symbols_of);
    match fault.filter(|_| filling.count == size.cells()) {
        Some(fault) => Err(fault.into()),
        None => other_size(symbols, filling.count, size).map_or_else(|| filling.finish(), Err),
    }
}

/// The error that names the size of a board with these `count` symbols, if it is one of [`NAMED_SIDES`].
fn other_size<'a>(
    symbols: impl Iterator<Item = &'a [u8]>,
    count: usize,
    size: Size,
) -> Option<ParseError> {
    static LARGEST: LazyLock<Alphabet> =
        LazyLock::new(|| Alphabet::usual(Size::new(MAX_SIDE).expect("the largest size")));
    let found =
        NAMED_SIDES.into_iter().find(|&side| side * side == count && side != size.side())?;
    // Larger boards may be in letters alone, from `A` on.
    let highest = if found > 9 { MAX_SIDE } else { found };
    let mut clues = 0;
    for symbol in symbols {
        let digit = usize::from(digit_of(LARGEST.cell(symbol)?));
        clues += usize::from((digit <= highest).then_some(digit)? > 0);
    }
    (clues >= 3).then(|| ParseErrorKind::OtherSize { found, side: size.side() }.into())
}

#[cfg(test)]
mod tests;
