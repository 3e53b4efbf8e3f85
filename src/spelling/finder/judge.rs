//! Decides whether a long word or a [run](super::run) of cells is a board, whole or damaged, or other text.

use std::ops::Range;

use super::Finder;
use super::run::Mark;
use crate::rule::bits;
use crate::rule::cell::{different_digits, is_clue};
use crate::rule::size::MAX_CELLS;
use crate::spelling::html;
use crate::spelling::lexer::{Lexer, Word, without_emphasis};
use crate::spelling::numbers::{are_fractions, is_decimal};
use crate::spelling::plausible::{are_unlike_numbers, could_be_rows, hardly_break_the_rule};
use crate::spelling::stand_ins::{is_a_stand_in, symbols};
use crate::spelling::thresholds::{
    FEWEST_CELLS, FEWEST_DIGITS, FRAGMENT, SEARCHED_CELLS, most_cells,
};

/// No number is written as `070` or `5..`, though a group of cells may be.
fn is_a_number(word: &[u8]) -> bool {
    word[0] != b'0' && word.iter().all(u8::is_ascii_digit)
}

/// Digits that only end with a point are the end of a sentence.
fn is_a_fraction(word: &[u8]) -> bool {
    is_decimal(word) && !word.ends_with(b".")
}

/// A point at the end is a full stop, and does not count.
fn has_several_blank_marks(cells: &[u8]) -> bool {
    let mut blanks = cells.strip_suffix(b".").unwrap_or(cells).iter().filter(|&&it| !is_clue(it));
    blanks.next().is_some_and(|first| blanks.any(|it| it != first))
}

impl Finder<'_> {
    /// The board in a long word. Emphasis, a full stop, and the mark that joins it to a name are dropped.
    pub(super) fn board_in_word(&self, word: Word) -> Option<Range<usize>> {
        let (text, cells) = (self.text, self.size.cells());
        let Range { mut start, mut end } = word.span();
        let before = self.lexer.before(start);
        let follows_a_name =
            before.last().is_some_and(u8::is_ascii_alphabetic) && !matches!(before, [.., b'\\', _]);
        start += usize::from(
            follows_a_name && b"_-.".contains(&text[start]) && word.length <= cells + 1,
        );
        let length =
            |start: usize, end: usize| word.length - (start - word.start) - (word.end - end);
        // After a bullet, a last point is one of the board's blanks, and to drop it would shift the board.
        let has_a_bullet =
            || b"_-*".contains(&text[start]) && !text[start + 1..end].contains(&text[start]);
        let is_left_over = length(start, end) > cells && !length(start, end).is_multiple_of(cells);
        end -= usize::from(is_left_over && text[end - 1] == b'.' && !has_a_bullet());
        while length(start, end) >= cells + 2 && text[start] == b'*' && text[end - 1] == b'*' {
            (start, end) = (start + 1, end - 1);
        }
        let count = length(start, end);
        let is_damaged = || {
            let symbols = symbols(&text[start..end], self.fields.alphabet);
            let may_be_joined = word.foreign == 0 && count.is_multiple_of(cells);
            let is_too_long = count > most_cells(self.size) && !may_be_joined;
            if is_too_long || (count != cells && is_a_fraction(&text[start..end])) {
                return self.starts_with_a_board(symbols);
            }
            let has_rows = || could_be_rows(self.size, &self.cells_of(symbols.clone()));
            // Too few cells for a small board are as many as a date or an id has, so they must have no other fault.
            let may_be_a_date = count < FRAGMENT.min(cells)
                && (word.foreign > 0 || has_several_blank_marks(&self.cells_of(symbols.clone())));
            !may_be_a_date
                && self.resembles_a_board(symbols.clone(), count)
                && (count == cells || word.foreign == 0 || has_rows())
        };
        let is_whole = count == cells && word.foreign == 0;
        (is_whole || (is_damaged() && !are_fractions(&text[start..end]))).then_some(start..end)
    }

    /// The whole board that is left of a damaged one without the punctuation at its ends, such as a list's bullet or
    /// number. A mark that also stands between its digits is a blank, and stays.
    pub(super) fn without_loose_marks(&mut self, span: Range<usize>) -> Option<Range<usize>> {
        let (text, alphabet) = (self.text[span.clone()].trim_ascii_start(), self.fields.alphabet);
        let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let text = match &text[digits..] {
            [b'.' | b')', b' ', rest @ ..] if digits > 0 && rest.get(1) != Some(&b'.') => rest,
            _ => text,
        };
        let is_a_digit = |byte: &u8| alphabet.is_digit(*byte);
        let inside = &text[text.iter().position(is_a_digit)?..text.iter().rposition(is_a_digit)?];
        let is_loose =
            |byte: &&u8| **byte == b' ' || (b"*_-.~$".contains(byte) && !inside.contains(byte));
        let start = span.end - text.len() + text.iter().take_while(is_loose).count();
        let board = start..span.end - text.iter().rev().take_while(is_loose).count();
        let cells = &mut [0; MAX_CELLS][..self.size.cells()];
        (board != span && self.fields.read(&self.text[board.clone()], cells).is_ok())
            .then_some(board)
    }

    /// Whether the run in this span, which has these counts, is a board.
    pub(super) fn is_a_board(&self, span: Range<usize>, counts: Mark) -> bool {
        let (size, total) = (self.size, counts.total());
        if total + counts.stand_ins < size.scaled(FEWEST_CELLS) || total == 0 {
            return false;
        }
        let (text, [singles, groups, packed, _]) = (&self.text[span], counts.cells);
        let words = Lexer::new(text, self.fields.alphabet).words().map(|it| &text[it.span()]);
        // `7.3` or `-73` is a group of cells among others, and a number among its like. So is `534` before a comma.
        let is_signed_or_a_fraction = |word: &[u8]| match word {
            [b'-', digits @ ..] if !digits.is_empty() && digits.iter().all(u8::is_ascii_digit) => {
                true
            }
            _ => is_a_fraction(word),
        };
        let has_commas = groups == total && text.get(size.box_columns()) == Some(&b',');
        if (groups * 2 >= total && in_most(words.clone(), is_signed_or_a_fraction))
            || (has_commas && words.clone().all(is_a_number))
        {
            return false;
        }
        let is_of_one_style = singles.max(groups).max(packed) == total;
        let is_whole = is_of_one_style && total == size.cells();
        let may_be_joined = is_of_one_style && total.is_multiple_of(size.cells());
        if total > most_cells(size) && !may_be_joined {
            let first = self.symbols_of(words.take(size.scaled(SEARCHED_CELLS)), counts);
            return self.starts_with_a_board(first.into_iter());
        }
        let is_a_path = || singles * 2 < total && are_fractions(text);
        is_whole || (!is_a_path() && self.is_damaged(words, counts))
    }

    /// Whether too many symbols for a board have one near their start, as an id, a puzzle and its solution
    /// have, or `7.` and a puzzle. Only the rule tells that from a long number, or from a table of small ones.
    fn starts_with_a_board<'s>(&self, symbols: impl Iterator<Item = &'s [u8]>) -> bool {
        let size = self.size;
        // Where two boards were joined, two of their cells may have become one symbol.
        let is_one = |cells: &[u8]| {
            bits::count(cells, |it| it == 0) <= 1 && hardly_break_the_rule(size, cells)
        };
        self.cells_of(symbols.take(size.scaled(SEARCHED_CELLS))).windows(size.cells()).any(is_one)
    }

    /// What stands for each cell of a run: its characters if most cells touch, and else its words.
    fn symbols_of<'w>(&self, words: impl Iterator<Item = &'w [u8]>, counts: Mark) -> Vec<&'w [u8]> {
        let [singles, groups, packed, _] = counts.cells;
        match packed.max(groups) > singles {
            true => words.flat_map(|it| symbols(it, self.fields.alphabet)).collect(),
            false => words
                .map(|it| html::cell(it).map_or(it, |(_, shown)| shown))
                .map(|it| if it.len() > 2 { without_emphasis(it, false) } else { it })
                .collect(),
        }
    }

    fn is_damaged<'w>(&self, words: impl Iterator<Item = &'w [u8]> + Clone, counts: Mark) -> bool {
        let (size, total) = (self.size, counts.total());
        let [singles, groups, packed, strays] = counts.cells;
        let has_enough = total >= size.scaled(FEWEST_CELLS)
            || (total + counts.stand_ins).abs_diff(size.cells()) <= 2 * size.side();
        let is_spelled_out = counts.closing_brackets <= 2 * size.side()
            && ((singles + strays).max(groups).max(packed) * 4 >= total * 3
                || total == size.cells());
        if !has_enough || !is_spelled_out {
            return false;
        }
        let symbols = self.symbols_of(words.clone(), counts);
        if !self.resembles_a_board(symbols.iter().copied(), total) {
            return false;
        }
        // Short numbers and lists of coordinates have as many digits as a board, but not in rows.
        let are_numbers = groups * 2 >= total && in_most(words.clone(), is_a_number);
        // Several long words that are no rows or bands are more often long numbers.
        let lengths = [size.side(), size.box_rows() * size.side()];
        let is_a_fragment = |word: &&[u8]| !lengths.contains(&word.len()) || is_decimal(word);
        let has_fragments = packed > singles && words.filter(is_a_fragment).count() > 1;
        let cells = self.cells_of(symbols.into_iter());
        let is_wrong_twice =
            bits::count(&cells, |cell| cell == 0) > 2 && total.abs_diff(size.cells()) > size.side();
        let is_far_from_a_board =
            has_fragments || are_numbers || is_wrong_twice || total > 2 * size.cells();
        !is_far_from_a_board || are_unlike_numbers(size, &cells)
    }

    /// Whether `count` symbols are nearly all cells, or are a whole board with an unknown mark for a blank.
    fn resembles_a_board<'s>(
        &self,
        symbols: impl Iterator<Item = &'s [u8]> + Clone,
        count: usize,
    ) -> bool {
        let alphabet = self.fields.alphabet;
        let foreign = symbols.clone().filter(|symbol| alphabet.cell(symbol).is_none());
        let foreign_count = foreign.clone().count();
        let is_close = foreign_count * 8 <= count || {
            // Other marks, such as those of a comment, may stand at either end.
            let blank = foreign.clone().nth(foreign_count / 2);
            let others = foreign.filter(|&it| Some(it) != blank && !is_a_stand_in(it));
            count.abs_diff(self.size.cells()) <= 2 * self.size.side()
                && others.count() <= self.size.side() / 2
        };
        is_close && different_digits(symbols.filter_map(|it| alphabet.cell(it))) >= FEWEST_DIGITS
    }

    /// The cell for each symbol, or zero if it is none.
    fn cells_of<'s>(&self, symbols: impl Iterator<Item = &'s [u8]>) -> Vec<u8> {
        symbols.map(|it| self.fields.alphabet.cell(it).unwrap_or(0)).collect()
    }
}

/// Whether at least half of the words pass.
fn in_most<'w>(words: impl Iterator<Item = &'w [u8]> + Clone, passes: fn(&[u8]) -> bool) -> bool {
    words.clone().filter(|word| passes(word)).count() * 2 >= words.count()
}
