//! Finds the boards in free text. It only decides where each starts and ends: what stands there is read as
//! a [grid](super::grid) or as a [field](super::field), so a board means the same everywhere.
//!
//! Besides grids, a board is one long word, a [`run`] of cells, or else [scattered](super::scattered) rows.

mod judge;
mod list;
mod run;

use std::ops::Range;

use super::alphabet::Alphabet;
use super::grid::{Context, Found, GridReader};
use super::lexer::Lexer;
use super::parse_error::{ParseError, ParseErrorKind};
use super::plain_grid;
use super::plausible::is_a_lookalike;
use super::scattered::ScatteredRows;
use super::thresholds::FEWEST_CELLS;
use super::unescape::Unescaped;
use super::vector::BoardReader;
use crate::lines::{is_comment, line_at};
use crate::rule::kernel::Kernel;
use crate::rule::size::{MAX_CELLS, Size};
use run::Run;

/// Whether the text has a board in it, whole or damaged.
pub fn has_a_board(text: &[u8], alphabet: &Alphabet) -> bool {
    let cells = &mut [0; MAX_CELLS][..alphabet.size().cells()];
    could_have_a_board(text, alphabet)
        && Finder::of_whole(&Unescaped::of(text, false).text, alphabet).next(cells).is_some()
}

/// The cells of each whole board in the text.
pub fn whole_boards(text: &[u8], alphabet: &Alphabet) -> Vec<Vec<u8>> {
    let (mut finder, mut cells) =
        (Finder::of_whole(text, alphabet), vec![0; alphabet.size().cells()]);
    std::iter::from_fn(|| Some(finder.next(&mut cells)?.outcome.map(|()| cells.clone())))
        .flatten()
        .collect()
}

/// A quick test that most text fails.
pub fn could_have_a_board(text: &[u8], alphabet: &Alphabet) -> bool {
    text.len() >= alphabet.size().scaled(FEWEST_CELLS)
        && (!alphabet.has_plain_cells() || text.iter().any(u8::is_ascii_digit))
}

/// Whether a board that ends here takes the rest of its line with it, in a file of grids. It does unless
/// the next board may start there.
#[inline(always)]
pub fn takes_its_line(text: &[u8], end: usize, alphabet: &Alphabet) -> bool {
    if text.get(end) == Some(&b'\n') {
        return true;
    }
    let rest = &text[end..text.len().min(end + alphabet.size().scaled(FEWEST_CELLS))];
    let after = line_at(rest, 0);
    let (digits, blanks) = alphabet.count_digits_and_blanks(after.content);
    let ends_the_line = end + rest.len() == text.len() || after.end > after.content_end;
    ends_the_line && digits + blanks < alphabet.size().side() && !after.content.contains(&b'[')
}

pub struct Finder<'a> {
    text: &'a [u8],
    size: Size,
    context: Context,
    lexer: Lexer<'a>,
    is_at_a_line: bool,
    follows_a_board: bool,
    grids: GridReader<'a>,
    fields: BoardReader<'a>,
    run: Run,
    scattered: ScatteredRows<'a>,
    /// The lines before this offset lie in a list that is a board, so none of them starts a grid.
    list_end: usize,
    /// The first board whose end has been seen.
    ready: Option<Range<usize>>,
    /// No board that is still to be returned starts before this offset, and a search may start again there.
    pub settled: usize,
    /// The text from here on is only looked at to see how a board before it ends.
    limit: usize,
    is_last: bool,
}

impl<'a> Finder<'a> {
    /// `is_last` says that nothing follows the text. If something does, a board near the end is held back.
    pub fn new(
        text: &'a [u8],
        alphabet: &'a Alphabet,
        context: Context,
        kernel: Kernel,
        is_last: bool,
    ) -> Finder<'a> {
        Finder {
            text,
            size: alphabet.size(),
            context,
            lexer: Lexer::new(text, alphabet),
            is_at_a_line: true,
            follows_a_board: false,
            grids: GridReader::new(text, alphabet, context, Some(kernel)),
            fields: BoardReader::new(kernel, alphabet),
            run: Run::default(),
            scattered: ScatteredRows::new(text, alphabet),
            list_end: 0,
            ready: None,
            settled: 0,
            limit: text.len(),
            is_last,
        }
    }

    pub fn of_whole(text: &'a [u8], alphabet: &'a Alphabet) -> Finder<'a> {
        // A single line is no grid, and reading it as the row of one would take half of the search.
        let is_at_a_line = memchr::memchr2(b'\n', b'\r', text).is_some();
        Finder {
            is_at_a_line,
            ..Finder::new(text, alphabet, Context::FreeText, Kernel::best(), true)
        }
    }

    /// Searches only up to `limit`, in a text that may start inside a line.
    pub fn up_to(mut self, limit: usize, is_at_a_line: bool) -> Finder<'a> {
        if !is_at_a_line {
            self.start_afresh(0);
        }
        Finder { limit, ..self }
    }

    /// Goes on from the end of a board, and forgets what was seen beyond it. A block may start there, and so
    /// what is found does not depend on where a text is cut.
    fn start_afresh(&mut self, offset: usize) {
        // A closing quote, emphasis and a full stop belong to the board before them, and are no blanks.
        let marks = match self.text[offset..] {
            [b'"' | b'\'', ..] => 1,
            ref rest => rest.iter().take(5).take_while(|byte| b"*.".contains(byte)).count(),
        };
        let after = self.text.get(offset + marks).filter(|_| marks > 0);
        let starts_a_board = after.is_some_and(|&byte| self.fields.alphabet.is_cell(byte));
        self.lexer.offset = offset + if starts_a_board { 0 } else { marks };
        (self.is_at_a_line, self.ready, self.lexer.floor) = (false, None, offset);
        self.list_end = 0;
        self.run.forget();
        self.grids.forget_the_probe();
    }

    fn settle(&mut self, offset: usize) {
        self.lexer.floor = offset;
        if offset <= self.limit && self.ready.is_none() && self.scattered.is_idle() {
            self.settled = offset;
        }
    }

    /// The next board. If it is whole, it is in `cells`.
    pub fn next(&mut self, cells: &mut [u8]) -> Option<Found> {
        loop {
            let found = match self.ready.take() {
                Some(span) => {
                    let is_last = self.context == Context::Grids
                        && takes_its_line(self.text, span.end, self.fields.alphabet);
                    let line_end = || line_at(self.text, span.end).content_end;
                    self.start_afresh(if is_last { line_end() } else { span.end });
                    self.follows_a_board = true;
                    Found { outcome: self.fields.read(&self.text[span.clone()], cells), span }
                }
                None if self.is_at_a_line => match self.grid(cells)? {
                    Some(found) => found,
                    None => continue,
                },
                None => {
                    self.ready = self.plain_board_close_by();
                    if self.ready.is_some() {
                        continue;
                    }
                    self.follow_the_line()?;
                    continue;
                }
            };
            // Scattered rows come first. The search goes on from their end, and finds this board again.
            self.ready = self.scattered.take_board(found.span.start);
            if self.ready.is_none() && found.outcome.is_err() && self.context == Context::FreeText {
                self.ready = self.without_loose_marks(found.span.clone());
            }
            if self.ready.is_some() {
                continue;
            }
            if found.outcome.is_err()
                || self.context == Context::Grids
                || !is_a_lookalike(self.size, cells)
            {
                return Some(found);
            }
        }
    }

    /// The grid that starts on this line, if one does. The outer `None` means that more text is needed.
    fn grid(&mut self, cells: &mut [u8]) -> Option<Option<Found>> {
        let start = self.lexer.offset;
        if start < self.list_end {
            self.is_at_a_line = false;
            return Some(None);
        }
        let has_a_run = self.run.cells() >= self.size.side();
        if !self.run.has_begun() && self.run.open_bracket().is_none() && self.scattered.is_idle() {
            self.settle(start);
            (start < self.limit).then_some(())?;
            let plain = self
                .grids
                .kernel
                .and_then(|it| plain_grid::read(it, self.text, start, self.fields.alphabet, cells));
            if let Some(span) = plain.filter(|span| span.start < self.limit) {
                // The line end after its last row has nothing to say.
                self.lexer.offset = line_at(self.text, span.end).end;
                return Some(Some(Found { span, outcome: Ok(()) }));
            }
        }
        // The rest of a list that began on an earlier line is not a grid that has lost some rows.
        let is_the_rest = |found: &Found| match found.outcome {
            Err(ParseError(ParseErrorKind::RowCount { rows, side })) => has_a_run && rows < side,
            Err(ParseError(ParseErrorKind::RowLength { .. })) => has_a_run,
            _ => false,
        };
        let found = self.grids.read(start, cells).filter(|found| !is_the_rest(found));
        if self.grids.has_met_the_end && !self.is_last {
            return None;
        }
        if let Some(found) = &found {
            self.list_end = self.end_of_wrapped_list(found, cells)?;
        }
        let mut found = found.filter(|_| start >= self.list_end);
        // Labels and lines of text that do not suit a grid may still be joints.
        if let Some(Found { span, outcome }) = &mut found
            && outcome.is_err_and(|it| it.has_all_rows())
        {
            *outcome = self.fields.read(&self.text[span.clone()], cells).or(*outcome);
        }
        if found.is_some() && self.run.has_begun() {
            self.end_run();
            return Some(None);
        }
        self.is_at_a_line = false;
        match &found {
            Some(found) => self.start_afresh(found.span.end),
            None if self.context == Context::Grids && is_comment(&self.text[start..]) => {
                self.lexer.offset = line_at(self.text, start).content_end;
            }
            None => {}
        }
        Some(found)
    }

    /// The fast path for a bank of boards in source code: a word of 81 cells, after too little text to hold
    /// another board. It is taken only straight after a board.
    fn plain_board_close_by(&mut self) -> Option<Range<usize>> {
        let is_due = std::mem::take(&mut self.follows_a_board) && self.context == Context::FreeText;
        let kernel = self.grids.kernel.filter(|_| is_due)?;
        let start = plain_grid::next_word(
            kernel,
            &self.text[self.lexer.offset..self.limit.max(self.lexer.offset)],
        )?;
        Some(self.lexer.offset + start..self.lexer.offset + start + 81)
    }
}

#[cfg(test)]
mod tests;
