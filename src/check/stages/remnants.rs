//! Looks through the malformed rows of an `against` dump for boards that an input might repeat. Those rows get no
//! results, so nothing else would show that a board went uncompared.

use crate::lines::without_ends;
use crate::rule::cell::is_full;
use crate::rule::reason::Reason;
use crate::spelling::alphabet::Alphabet;
use crate::spelling::finder::Finder;
use crate::spelling::parse_error::{Hint, ParseError, ParseErrorKind};
use crate::spelling::thresholds::FRAGMENT;
use crate::spelling::unescape::Unescaped;

/// Rows are searched once they have so many bytes.
const SEARCHED_BYTES: usize = 64 << 10;
/// So many of those bytes are kept, as a board may go on in the next row.
const KEPT_BYTES: usize = 8 << 10;

#[derive(Default)]
pub struct Remnants {
    /// The latest malformed rows, each on a line of its own. A board may stand in any field, or run through several rows.
    text: Vec<u8>,
    /// For each of them, where it ends in `text`, and its line in the dump.
    rows: Vec<(usize, u64)>,
    first_puzzle: Option<u64>,
    first_full_grid: Option<u64>,
}

impl Remnants {
    /// Takes the next malformed row. Its text is empty if it is in memory, and is searched if its board
    /// `may_be_misplaced`.
    pub fn add(
        &mut self,
        error: ParseError,
        text: &[u8],
        may_be_misplaced: bool,
        line: u64,
        alphabet: &Alphabet,
    ) {
        if self.first_puzzle.is_some() {
            return;
        } else if has_much_of_a_board(error, text, alphabet) {
            self.search(alphabet);
            self.first_puzzle.get_or_insert(line);
            return;
        } else if !may_be_misplaced {
            return;
        }
        self.text.extend(without_ends(text).iter().chain(b"\n"));
        self.rows.push((self.text.len(), line));
        if self.text.len() >= SEARCHED_BYTES {
            self.search(alphabet);
            let passed = self.rows.partition_point(|row| row.0 + KEPT_BYTES <= self.text.len());
            let cut = self.rows.drain(..passed).next_back().map_or(0, |row| row.0);
            self.text.drain(..cut);
            self.rows.iter_mut().for_each(|row| row.0 -= cut);
        }
    }

    /// The line of the first row that may be a board. Unless `with_full_grids`, those are only the solutions of
    /// puzzles that are missing.
    pub fn first(&mut self, with_full_grids: bool, alphabet: &Alphabet) -> Option<u64> {
        self.search(alphabet);
        self.first_puzzle.or(self.first_full_grid.filter(|_| with_full_grids))
    }

    fn search(&mut self, alphabet: &Alphabet) {
        let unescaped = Unescaped::of(&self.text, false);
        let mut finder = Finder::of_whole(&unescaped.text, alphabet);
        let cells = &mut vec![0; alphabet.size().cells()];
        while let Some(found) = finder.next(cells) {
            let start = unescaped.source_offset(found.span.start);
            let (_, line) = self.rows[self.rows.partition_point(|row| row.0 <= start)];
            match found.outcome.is_ok() && is_full(cells) {
                true => self.first_full_grid.get_or_insert(line),
                false => self.first_puzzle.get_or_insert(line),
            };
        }
    }
}

/// Whether what stands in the place of a row's board could be one that is damaged.
fn has_much_of_a_board(error: ParseError, text: &[u8], alphabet: &Alphabet) -> bool {
    let fewest = alphabet.size().scaled(FRAGMENT).max(8);
    let (digits, blanks) = alphabet.count_digits_and_blanks(text);
    match error.0 {
        ParseErrorKind::Length { cells, hint: Some(Hint::Foreign(_)), .. } if !text.is_empty() => {
            cells.min(digits + blanks) >= fewest
        }
        ParseErrorKind::Length { cells, .. } => cells >= fewest,
        ParseErrorKind::OtherSize { found, .. } => found * found >= fewest,
        ParseErrorKind::BrokenRecord => digits + blanks >= fewest,
        _ => error.reason() != Reason::Missing,
    }
}
