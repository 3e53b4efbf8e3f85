//! Recognises boards that are encoded as one word, as they are in links and in the ids of games.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::is_a_puzzle;
use crate::rule::size::Size;
use crate::spelling::alphabet::Alphabet;
use crate::spelling::finder::whole_boards;
use crate::spelling::thresholds::FEWEST_CLUES;

/// A longer word of Base64 is a whole file, such as an image or the source map of the code around it.
const LONGEST_BASE64: usize = 2048;

/// The letters that may stand for one blank: `a` in Simon Tatham's Solo, and `g` on puzz.link.
const FIRST_LETTERS: [u8; 2] = *b"ag";

/// Whether some word of the text is a board in Base64 or in run lengths.
pub fn has_an_encoded_board(text: &[u8], alphabet: &Alphabet) -> bool {
    let words = |marks: &'static [u8]| {
        text.split(move |byte| !byte.is_ascii_alphanumeric() && !marks.contains(byte))
    };
    let is_base64 = |word: &[u8]| {
        (alphabet.size().cells()..=LONGEST_BASE64).contains(&word.len())
            && STANDARD_NO_PAD.decode(word).is_ok_and(|it| !whole_boards(&it, alphabet).is_empty())
    };
    let has_run_lengths = |word: &[u8]| {
        let mut boards = FIRST_LETTERS.iter().filter_map(|&first| expand_runs(word, first));
        word.len() > FEWEST_CLUES && boards.any(|cells| is_a_puzzle(Size::NINE, &cells))
    };
    words(b"+/").any(is_base64)
        || (alphabet.size() == Size::NINE && words(b"_").any(has_run_lengths))
}

/// The cells of a word in which each letter is a run of blanks. If `a` is the `first`, then `5_3b7` is `53..7`.
fn expand_runs(word: &[u8], first: u8) -> Option<[u8; 81]> {
    let (mut cells, mut next, mut is_after_a_run) = ([b'.'; 81], 0, false);
    for &byte in word.iter().filter(|&&byte| byte != b'_') {
        match byte {
            b'1'..=b'9' => (*cells.get_mut(next)?, next) = (byte, next + 1),
            // Two runs in a row would have been written as one. That tells a board from a hash.
            b'a'..=b'z' if !is_after_a_run => next += usize::from(byte.checked_sub(first)?) + 1,
            _ => return None,
        }
        is_after_a_run = byte.is_ascii_lowercase() && byte != b'z';
    }
    (next == cells.len()).then_some(cells)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::cell::is_clue;
    use crate::testing::{puzzle_of, random_grid};

    fn shows(text: &str) -> bool {
        has_an_encoded_board(text.as_bytes(), &Alphabet::default())
    }

    fn run_lengths(board: &[u8], first: u8, between_clues: &str) -> String {
        let piece = |run: &[u8]| match is_clue(run[0]) {
            true => {
                Vec::from_iter(run.iter().map(|&it| char::from(it).to_string())).join(between_clues)
            }
            false => run
                .chunks(usize::from(b'z' - first) + 1)
                .map(|it| char::from(first + it.len() as u8 - 1))
                .collect(),
        };
        board.chunk_by(|a, b| is_clue(*a) == is_clue(*b)).map(piece).collect()
    }

    #[test]
    fn an_encoded_board_shows_even_with_a_wrong_digit() {
        let mut rng = fastrand::Rng::with_seed(37);
        for _ in 0..200 {
            let mut board = puzzle_of(&random_grid(&mut rng), rng.usize(24..60), &mut rng);
            board[rng.usize(..81)] = rng.u8(b'1'..=b'9');
            let json = format!(r#"{{"puzzle": "{}"}}"#, board.escape_ascii());
            for text in [
                format!("3x3:{}\n", run_lengths(&board, b'a', "_")),
                format!("p?sudoku/9/9/{}\n", run_lengths(&board, b'g', "")),
                format!("level = \"{}\";", STANDARD_NO_PAD.encode(board)),
                format!("?game={}==&hints=0", STANDARD_NO_PAD.encode(json)),
            ] {
                assert!(shows(&text), "{text}");
            }
        }
    }

    #[test]
    fn hashes_and_keys_are_no_boards() {
        let mut rng = fastrand::Rng::with_seed(38);
        for _ in 0..100_000 {
            let hash = String::from_iter((0..40).map(|_| rng.digit(16)));
            assert!(!shows(&hash), "{hash}");
        }
        for _ in 0..1000 {
            let key = STANDARD_NO_PAD.encode([(); 256].map(|()| rng.u8(..)));
            assert!(!shows(&key), "{key}");
        }
    }
}
