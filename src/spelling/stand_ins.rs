//! Marks beyond ASCII that stand where cells are missing. They are decoration anywhere else, but here that
//! would cut a board into pieces too small to be noticed.
//!
//! A word processor turns `...` into `…`, which is read as the three dots again. It turns `--` or `---` into
//! a dash, and one board among many may have `·` for its blanks. Such a board is damaged.

use super::alphabet::Alphabet;
use super::lexer::{Word, characters};
use super::thresholds::{MOST_CELLS, NEARLY_ALL_CELLS};

const ELLIPSIS: &str = "…";
const STAND_INS: [&str; 14] =
    [ELLIPSIS, "–", "—", "−", "·", "•", "∙", "⋅", "□", "■", "○", "×", "．", "＿"];

pub fn is_a_stand_in(character: &[u8]) -> bool {
    STAND_INS.iter().any(|mark| mark.as_bytes() == character)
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
pub fn word_at(text: &[u8], start: usize, alphabet: &Alphabet) -> Option<Word> {
    let (before, size) = (&text[..start], alphabet.size());
    let is_inside_one = before.last().is_some_and(|&byte| alphabet.is_cell(byte))
        || STAND_INS.iter().any(|mark| before.ends_with(mark.as_bytes()));
    let is_cell = |symbol: &[u8]| alphabet.cell(symbol).is_some();
    let parts = characters(if is_inside_one { b"" } else { &text[start..] });
    let parts = parts.take_while(|it| is_cell(it) || is_a_stand_in(it));
    let end = start + parts.clone().map(<[u8]>::len).sum::<usize>();
    let written = parts.filter(|it| is_cell(it)).count();
    let symbols = symbols(&text[start..end], alphabet);
    let (length, foreign) = (symbols.clone().count(), symbols.filter(|it| !is_cell(it)).count());
    // At 4x4, `1…` is more often the end of a sentence than a row.
    let fills_rows = foreign == 0
        && (length == size.box_columns() || (length > 4 && length.is_multiple_of(size.side())));
    // No mark stands for more cells than it has bytes.
    let could_be_a_board = (1..size.cells()).contains(&written)
        && end - start >= size.scaled(NEARLY_ALL_CELLS)
        && length <= size.scaled(MOST_CELLS);
    let length = if foreign > 0 { size.cells() } else { length };
    (written < length && (fills_rows || could_be_a_board)).then_some(Word {
        start,
        end,
        cell: 0,
        length,
        foreign,
    })
}
