//! Recognises the ways of writing boards that are not read. A text that has one is refused by name, so that it
//! cannot pass for a file without boards.

pub mod column;
mod encoded;
mod keyed;
mod placed;
pub mod symbols;

use crate::error::ErrorKind;
use crate::rule::bits::count;
use crate::rule::cell::{different_digits, is_clue};
use crate::rule::conflict::keeps_the_rule;
use crate::rule::size::Size;
use crate::rule::units::Rule;
use crate::spelling::alphabet::Alphabet;
use crate::spelling::finder::has_a_board;
use crate::spelling::lexer::characters;
use crate::spelling::plausible::{could_be_a_grid, periodic_clues};
use crate::spelling::thresholds::FEWEST_CLUES;

/// `is_whole` says that the sample is the entire input.
pub fn refusal(sample: &[u8], is_whole: bool, alphabet: &Alphabet) -> Option<ErrorKind> {
    // A saved game has three fields for each cell.
    let is_a_saved_game = memchr::memmem::find(sample, b"version: ").is_some()
        && sample
            .split(|byte| !b"|-,0123456789".contains(byte))
            .any(|fields| count(fields, |byte| byte == b'|') >= 3 * alphabet.size().cells());
    let (what, remedy) = if is_a_saved_game {
        ("OpenSudoku's saved games are not read", "export the puzzles alone")
    } else if keyed::has_keyed_cells(sample, is_whole, alphabet) {
        (
            "boards with a key for each cell or row are not read",
            "save each as a string or a list of numbers",
        )
    } else if column::has_a_column_of_cells(sample, alphabet) {
        ("boards with a line for each cell are not read", "save each board on one line")
    } else if placed::has_placed_clues(sample) {
        ("boards with a place for each clue are not read", "save each with all its cells")
    } else if encoded::has_an_encoded_board(sample, alphabet) {
        (
            "boards in Base64 or run lengths are not read",
            "decode them, and save each with all its cells",
        )
    } else if has_a_full_width_board(sample, alphabet) {
        (
            "boards in full-width digits are not read",
            "convert them to ASCII, or state their digits and blank",
        )
    } else {
        return None;
    };
    Some(ErrorKind::Unsupported { what, remedy })
}

/// Whether the text has a board in the digits of Chinese and Japanese type, from `１` to `９`.
fn has_a_full_width_board(text: &[u8], alphabet: &Alphabet) -> bool {
    // In UTF-8, `５` is EF BC 95. Its last byte is 0x60 more than `5`.
    let narrowed = |character: &[u8]| match character {
        [0xEF, 0xBC, last @ 0x81..=0xBF] => vec![last - 0x60],
        [b'0'..=b'9'] => vec![b' '],
        other => other.into(),
    };
    let starts = memchr::memmem::find_iter(text, b"\xEF\xBC");
    starts.filter(|at| matches!(text.get(at + 2), Some(0x91..=0x99))).count() >= FEWEST_CLUES
        && has_a_board(&Vec::from_iter(characters(text).flat_map(narrowed)), alphabet)
}

/// A smaller board than 9x9 has too few cells to tell.
fn is_like_a_board(size: Size, cells: &[u8]) -> bool {
    let clues = count(cells, is_clue);
    // The digits of a tokenizer's `case '1': case '2':` count up, and may even keep the rule.
    let steps_up = cells.windows(2).filter(|pair| is_clue(pair[0]) && pair[0] + 1 == pair[1]);
    size.side() >= 9
        && could_be_a_grid(size, cells)
        && has_most_digits(size, cells)
        && match clues * 4 <= size.cells() * 3 {
            true => steps_up.count() * 4 < clues * 3,
            false => keeps_the_rule(size, cells),
        }
}

/// Whether cells that were picked from very many are a puzzle or a solution, perhaps with a mistake. A wrong digit may
/// repeat in its row, its column and its box.
fn is_a_puzzle(size: Size, cells: &[u8]) -> bool {
    let clues = count(cells, is_clue);
    clues >= size.scaled(FEWEST_CLUES)
        && could_be_a_grid(size, cells)
        && has_most_digits(size, cells)
        && Rule::classic(size).conflicts(cells).len() <= (clues / 8).min(3)
        && periodic_clues(size, cells) * 2 <= clues
}

fn has_most_digits(size: Size, cells: &[u8]) -> bool {
    different_digits(cells.iter().copied()) as usize * 4 >= size.side() * 3
}
