//! Recognises boards in symbols that nobody has stated, such as letters, names or escapes.
//!
//! The symbols need not be known. A board is a stretch of 81 that are of only ten kinds, and apart from one kind,
//! which is the blank, they hardly repeat in a row, a column or a box.

use super::is_a_puzzle;
use crate::rule::bits::count;
use crate::rule::cell::{character_of, is_clue};
use crate::rule::size::Size;
use crate::rule::units::Rule;
use crate::spelling::lexer::{characters, plain_words};
use crate::spelling::plausible::periodic_clues;

/// So many symbols before a board may happen to be of its kinds.
const MOST_BEFORE: usize = 8;
/// With fewer clues, some lines of ordinary source code keep the rule.
const FEWEST_SURE_CLUES: usize = 22;
/// Each conflict takes so many clues more.
const CLUES_PER_CONFLICT: usize = 4;

/// Tells whether some cells are a board.
type Test = fn(Size, &[u8]) -> bool;

/// Whether the text has a board whose cells are characters, words, or the items of a list.
pub fn has_a_board_in_any_symbols(text: &[u8], size: Size) -> bool {
    // The last word tells `Cell::Digit(Five)` from `Cell::Empty`.
    let items =
        text.split(|byte| b",;\n".contains(byte)).filter_map(|item| plain_words(item).next_back());
    // Some games store the solution, with a minus before each cell that is hidden.
    let items = items.map(|item| item.strip_prefix(b"-").unwrap_or(item));
    let is_a_board_long =
        |word: &&[u8]| word.len() >= size.cells() && characters(word).count() == size.cells();
    // A smaller board than 9x9 has too few cells to tell.
    size.side() >= 9
        && (plain_words(text)
            .filter(is_a_board_long)
            .any(|it| has_a_puzzle(characters(it), size, is_a_puzzle))
            || has_a_puzzle(plain_words(text).flat_map(characters), size, is_beyond_chance)
            || has_a_puzzle(plain_words(text), size, is_beyond_chance)
            || has_a_puzzle(items, size, is_beyond_chance))
}

/// Looks at the start of each stretch of symbols that is long enough for a board, and has few enough kinds.
fn has_a_puzzle<'a>(symbols: impl Iterator<Item = &'a [u8]>, size: Size, test: Test) -> bool {
    let hash = |symbol: &[u8]| {
        symbol.iter().fold(0u32, |hash, &byte| hash.wrapping_mul(257).wrapping_add(byte.into()))
    };
    let symbols = Vec::from_iter(symbols.map(hash));
    let (mut start, mut kinds) = (0, Vec::new());
    while let Some(window) = symbols.get(start..start + size.cells()) {
        // Counting from the window's end shows how far to jump. In most text, that is nearly all of it.
        let fitting = count_fitting(window.iter().rev(), size, &mut kinds);
        if fitting < size.cells() {
            start += size.cells() - fitting;
            continue;
        }
        let length = count_fitting(symbols[start..].iter(), size, &mut kinds);
        if starts_with_a_puzzle(&symbols[start..][..length], &kinds, size, test) {
            return true;
        }
        start += length + 1 - size.cells();
    }
    false
}

/// Counts the symbols up to the first that is one kind too many for a board, and lists their `kinds`.
fn count_fitting<'a>(
    symbols: impl Iterator<Item = &'a u32>,
    size: Size,
    kinds: &mut Vec<u32>,
) -> usize {
    kinds.clear();
    let fits = |symbol: &&u32| {
        if kinds.len() <= size.side() && !kinds.contains(symbol) {
            kinds.push(**symbol);
        }
        kinds.contains(symbol)
    };
    symbols.take_while(fits).count()
}

/// Whether a puzzle starts among the first of these symbols, with any of their `kinds` as its blank.
fn starts_with_a_puzzle(symbols: &[u32], kinds: &[u32], size: Size, test: Test) -> bool {
    let start = symbols.iter().take(MOST_BEFORE + size.cells());
    let numbers = Vec::from_iter(start.filter_map(|it| kinds.iter().position(|kind| kind == it)));
    (0..kinds.len()).any(|shift| {
        let cell = |number: &usize| character_of(((number + shift) % kinds.len()) as u8);
        let cells = Vec::from_iter(numbers.iter().map(cell));
        cells.windows(size.cells()).any(|board| test(size, board))
    })
}

/// The test for cells whose start and end nothing marks. They must have too many clues, too few conflicts and too
/// little of a pattern to be ordinary text.
fn is_beyond_chance(size: Size, cells: &[u8]) -> bool {
    let (clues, conflicts) = (count(cells, is_clue), || Rule::classic(size).conflicts(cells).len());
    is_a_puzzle(size, cells)
        && clues >= size.scaled(FEWEST_SURE_CLUES) + conflicts() * CLUES_PER_CONFLICT
        && periodic_clues(size, cells) * 3 <= clues
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::cell::digit_of;
    use crate::testing::{puzzle_of, random_grid};

    /// What stands before the cells, the blank and the nine digits, and what stands after each cell.
    const SPELLINGS: [(&str, &str, &str); 6] = [
        ("puzzle: '", "- a b c d e f g h i", ""),
        ("", "〇 一 二 三 四 五 六 七 八 九", " "),
        ("x <- c(", "NA 1L 2L 3L 4L 5L 6L 7L 8L 9L", ", "),
        ("level: .byte ", "$00 $01 $02 $03 $04 $05 $06 $07 $08 $09", ","),
        ("char *p = \"", r"\x00 \x01 \x02 \x03 \x04 \x05 \x06 \x07 \x08 \x09", ""),
        ("let p = [", "Empty D(A) D(B) D(C) D(D) D(E) D(F) D(G) D(H) D(I)", ",\n"),
    ];

    #[test]
    fn a_board_shows_in_any_symbols_and_the_same_symbols_in_disorder_do_not() {
        let mut rng = fastrand::Rng::with_seed(36);
        for (before, symbols, after) in SPELLINGS.repeat(100) {
            let symbols = Vec::from_iter(symbols.split(' '));
            let shows = |cells: &[u8]| {
                let cells = cells.iter().map(|&it| [symbols[usize::from(digit_of(it))], after]);
                let text =
                    format!("// Easy\n{before}{} ends here", String::from_iter(cells.flatten()));
                has_a_board_in_any_symbols(text.as_bytes(), Size::NINE)
            };
            let clues = rng.usize(22..=81);
            let mut board = puzzle_of(&random_grid(&mut rng), clues, &mut rng);
            if clues > 34 {
                board[rng.usize(..81)] = rng.u8(b'1'..=b'9');
            }
            assert!(shows(&board), "{before} {}", board.escape_ascii());
            rng.shuffle(&mut board);
            assert!(clues < 36 || !shows(&board), "{before} {}", board.escape_ascii());
        }
    }

    #[test]
    fn patterns_are_no_boards() {
        for text in ["abcdefghij".repeat(9), "1 0 12 4 16 0 0 0 9 10 0 0 0 2 0 3\n".repeat(16)] {
            assert!(!has_a_board_in_any_symbols(text.as_bytes(), Size::NINE), "{text}");
        }
    }
}
