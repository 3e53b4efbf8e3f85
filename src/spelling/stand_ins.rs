//! Marks that stand where cells are missing. Anywhere else they are decoration or text, but here that would
//! cut a board into pieces too small to be noticed.
//!
//! A word processor turns `...` into `…`, which is read as the three dots again. It turns `--` or `---` into
//! a dash, and one board among many may have `·` or `x` for its blanks. Such a board is damaged.

use super::alphabet::Alphabet;
use super::lexer::{Word, characters};
use super::thresholds::{NEARLY_ALL_CELLS, most_cells};
use crate::rule::size::Size;

const ELLIPSIS: &str = "…";
const STAND_INS: [&str; 14] =
    [ELLIPSIS, "–", "—", "−", "·", "•", "∙", "⋅", "□", "■", "○", "×", "．", "＿"];

pub fn is_a_stand_in(character: &[u8]) -> bool {
    STAND_INS.iter().any(|mark| mark.as_bytes() == character)
}

/// Whether the character is a stand-in that the alphabet has no reading for.
pub fn is_never_cells(character: &[u8], alphabet: &Alphabet) -> bool {
    is_a_stand_in(character)
        && character != ELLIPSIS.as_bytes()
        && alphabet.cell(character).is_none()
}

/// Whether so many symbols are a box's width or whole rows. Two are more often a cell and a mark.
fn fills_rows(length: usize, size: Size) -> bool {
    length > 2 && (length == size.box_columns() || length.is_multiple_of(size.side()))
}

/// Whether a word of this length is a part of a board, with one other mark for its blanks, as `5??` is.
pub fn has_another_blank(word: &[u8], length: usize, alphabet: &Alphabet) -> bool {
    let mut marks = symbols(word, alphabet).filter(|it| alphabet.cell(it).is_none());
    let is_long = length >= alphabet.size().scaled(NEARLY_ALL_CELLS);
    (fills_rows(length, alphabet.size())
        || (is_long && marks.clone().nth(alphabet.size().side()).is_some()))
        && !word.iter().any(|&byte| alphabet.is_blank(byte))
        // It marks a heading, or a model's final answer.
        && word != b"####"
        && marks
            .next()
            .is_some_and(|first| !b"!<>=:/`".contains(&first[0]) && marks.all(|it| it == first))
}

/// The symbols of text that has one to a character, but three dots for an ellipsis.
#[inline(always)]
pub fn symbols<'a>(text: &'a [u8], alphabet: &Alphabet) -> impl Iterator<Item = &'a [u8]> + Clone {
    let (mut characters, mut dots) = (characters(text), 0);
    std::iter::from_fn(move || {
        if dots == 0 {
            let character = characters.next()?;
            if character != ELLIPSIS.as_bytes() || alphabet.cell(character).is_some() {
                return Some(character);
            }
            dots = 3;
        }
        dots -= 1;
        Some(b".")
    })
}

/// The word that the cells and stand-ins from `start` on make, if the cells alone are too few for a box's
/// width, a row or a board, and the marks make up for it.
pub fn word_at(text: &[u8], start: usize, before: &[u8], alphabet: &Alphabet) -> Option<Word> {
    let size = alphabet.size();
    let is_inside_one = before.last().is_some_and(|&byte| alphabet.is_cell(byte))
        || STAND_INS.iter().any(|mark| before.ends_with(mark.as_bytes()));
    let is_cell = |symbol: &[u8]| alphabet.cell(symbol).is_some();
    let parts = characters(if is_inside_one { b"" } else { &text[start..] });
    let parts = parts.take_while(|it| is_cell(it) || is_a_stand_in(it));
    let end = start + parts.clone().map(<[u8]>::len).sum::<usize>();
    let written = parts.filter(|it| is_cell(it)).count();
    let symbols = symbols(&text[start..end], alphabet);
    let (length, foreign) = (symbols.clone().count(), symbols.filter(|it| !is_cell(it)).count());
    let is_punctuation = match (written, foreign) {
        // At 4x4, `1…` is more often the end of a sentence than a row.
        (_, 0) => (length, written) == (4, 1),
        // Long dashes are a ruler, or lead up to a board.
        (0 | 1, _) => characters(&text[start..end]).any(|it| it == "—".as_bytes()),
        // Whole rows need no more cells.
        _ => written.is_multiple_of(size.side()),
    };
    let fills_rows = fills_rows(length, size) && !is_punctuation;
    // No mark stands for more cells than it has bytes.
    let could_be_a_board = (1..size.cells()).contains(&written)
        && end - start >= size.scaled(NEARLY_ALL_CELLS)
        && length <= most_cells(size);
    let length = if foreign > 0 && !fills_rows { size.cells() } else { length };
    (written < length && (fills_rows || could_be_a_board)).then_some(Word {
        start,
        end,
        cell: 0,
        length,
        foreign,
    })
}
