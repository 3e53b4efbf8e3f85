//! Finds the boards in free text. It only decides where each starts and ends: what stands there is read as
//! a [grid](super::grid) or as a [field](super::field), so a board means the same everywhere.
//!
//! Besides grids, a board is one long word, or a *run* of cells that no two words of text interrupt.

use std::ops::{Range, Sub};

use super::alphabet::Alphabet;
use super::grid::{Context, Found, GridReader};
use super::lexer::{Lexer, Token, Word, without_emphasis};
use super::numbers::is_decimal;
use super::plain_grid;
use super::stand_ins::{has_another_blank, is_a_stand_in, symbols};
use super::thresholds::{FEWEST_CELLS, FEWEST_DIGITS, FRAGMENT, MOST_CELLS, NEARLY_ALL_CELLS};
use super::vector::BoardReader;
use crate::lines::{is_comment, line_at};
use crate::rule::bits::all;
use crate::rule::cell::{different_digits, is_clue, is_mask};
use crate::rule::kernel::Kernel;
use crate::rule::size::{MAX_CELLS, Size};

/// Whether the text has a board in it, whole or damaged.
pub fn has_a_board(text: &[u8], alphabet: &Alphabet) -> bool {
    let cells = &mut [0; MAX_CELLS][..alphabet.size().cells()];
    could_have_a_board(text, alphabet) && Finder::of_whole(text, alphabet).next(cells).is_some()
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

/// A quick sign that cells are no ruler or mask: one of the first sixteen is from 2 to 9.
#[inline(always)]
pub fn has_a_high_digit(cells: &[u8]) -> bool {
    cells.first_chunk::<16>().is_some_and(|first| !all(first, |cell| !matches!(cell, b'2'..=b'9')))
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

/// So many words may join two rows on one line, as `/`, `<br>` and `new int[]` do.
const LONGEST_JOINT: usize = 4;

/// How a word counts in a run. A board is written in only one of the first three ways.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    /// One cell, as `5`.
    Single,
    /// A box's width of cells, as `53.`.
    Group,
    /// A row or more, as `53..7....`.
    Packed,
    Stray,
}

/// A place in a run, and what has been counted up to there.
#[derive(Clone, Copy, Default)]
struct Mark {
    offset: usize,
    /// By [`Style`].
    cells: [usize; 4],
    closing_brackets: usize,
    stand_ins: usize,
}

impl Sub for Mark {
    type Output = Mark;

    fn sub(self, earlier: Mark) -> Mark {
        let cells = std::array::from_fn(|style| self.cells[style] - earlier.cells[style]);
        // A bracket may open before its run starts, and so before some marks that are no cells.
        let closing_brackets = self.closing_brackets.saturating_sub(earlier.closing_brackets);
        let stand_ins = self.stand_ins.saturating_sub(earlier.stand_ins);
        Mark { cells, closing_brackets, stand_ins, ..self }
    }
}

impl Mark {
    fn total(self) -> usize {
        self.cells.iter().sum()
    }
}

/// The run that is being followed. Its marks start at a word, except for `end`.
#[derive(Default)]
struct Run {
    start: Mark,
    /// The start of the words that have the same style as the last.
    piece: Mark,
    line: Option<Mark>,
    end: Mark,
    /// Where the word before the line's first ended, and where that before the piece's did.
    ends_before: [usize; 2],
    last: Option<Style>,
    /// Where the run ended before its last word, if that is text which may not belong to it.
    before_text: Option<Mark>,
    brackets: Vec<Mark>,
    /// Where its last word starts.
    last_word: usize,
    /// How many words have been passed over since its last whole row.
    joint: usize,
    piece_follows_a_joint: bool,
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
            lexer: Lexer::new(text, 0, alphabet),
            is_at_a_line: true,
            follows_a_board: false,
            grids: GridReader::new(text, alphabet, context, Some(kernel)),
            fields: BoardReader::new(kernel, alphabet),
            run: Run::default(),
            ready: None,
            settled: 0,
            limit: text.len(),
            is_last,
        }
    }

    pub fn of_whole(text: &'a [u8], alphabet: &'a Alphabet) -> Finder<'a> {
        Finder::new(text, alphabet, Context::FreeText, Kernel::best(), true)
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
        (self.is_at_a_line, self.run.last, self.ready) = (false, None, None);
        self.finish_run();
    }

    fn settle(&mut self, offset: usize) {
        if offset <= self.limit && self.ready.is_none() {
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
            // A ruler, a row of zeros and a mask of 0 and 1 all have the cells of a board.
            let is_nothing = || {
                !has_a_high_digit(cells)
                    && (!cells.iter().any(|&cell| is_clue(cell)) || is_mask(self.size, cells))
            };
            if found.outcome.is_err() || self.context == Context::Grids || !is_nothing() {
                return Some(found);
            }
        }
    }

    /// The grid that starts on this line, if one does. The outer `None` means that more text is needed.
    fn grid(&mut self, cells: &mut [u8]) -> Option<Option<Found>> {
        let start = self.lexer.offset;
        let run = self.run.end - self.run.start;
        let has_a_run = run.total() - run.cells[Style::Stray as usize] >= self.size.side();
        if self.run.last.is_none() && self.run.brackets.is_empty() {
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
        let found = self.grids.read(start, cells).filter(|it| it.outcome.is_ok() || !has_a_run);
        if self.grids.has_met_the_end && !self.is_last {
            return None;
        }
        if found.is_some() && self.run.last.is_some() {
            self.end_run();
            return Some(None);
        }
        self.is_at_a_line = false;
        match &found {
            Some(found) => self.lexer.offset = found.span.end,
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

    /// Goes on to the end of the line, or of a board. `None` at the end of the text.
    fn follow_the_line(&mut self) -> Option<()> {
        let line_start = self.lexer.offset;
        while self.ready.is_none() {
            let token = self.lexer.next();
            let offset = self.lexer.offset;
            match token {
                _ if offset == self.text.len() && !self.is_last => return None,
                None => {
                    self.end_line();
                    self.end_run();
                    return self.ready.as_ref().map(drop);
                }
                Some(Token::Word(word)) => self.add(word),
                Some(Token::StandIn) => self.run.end.stand_ins += 1,
                Some(Token::Open) => {
                    self.run.brackets.push(Mark { offset: offset - 1, ..self.run.end })
                }
                Some(Token::Close { .. }) => self.close_bracket(offset),
                Some(Token::LineEnd) => {
                    let is_empty = self.text[line_start..offset].trim_ascii().is_empty()
                        && self.text[..line_start]
                            .last()
                            .is_some_and(|byte| b"\n\r".contains(byte));
                    self.end_line();
                    if (is_empty && self.run.brackets.is_empty()) || self.run.joint > 1 {
                        self.end_run();
                    }
                    self.is_at_a_line = true;
                    break;
                }
            }
        }
        Some(())
    }

    #[inline(always)]
    fn add(&mut self, word: Word) {
        let (size, length, bytes) = (self.size, word.length, &self.text[word.span()]);
        let is_a_group = || length == size.box_columns() && self.text.get(word.end) != Some(&b',');
        // `**5` is a cell in bold, unless it follows a group.
        let goes_on_in_groups = || {
            self.run.last == Some(Style::Group)
                && length == size.box_columns()
                && !bytes.ends_with(b".0")
        };
        // Markdown writes `53__7` as `53\_\_7`.
        let is_escaped = || match self.text[..word.start] {
            [.., before, b'\\'] => {
                word.foreign == 0
                    && b"_*".contains(&bytes[0])
                    && self.fields.alphabet.is_cell(before)
            }
            _ => false,
        };
        let style = match () {
            _ if is_escaped() => Style::Packed,
            _ if word.cell != 0 && !goes_on_in_groups() => Style::Single,
            _ if length >= size.scaled(FEWEST_CELLS).max(size.side() + 1) => {
                return self.add_long(word);
            }
            _ if word.foreign > 0 && !has_another_blank(bytes, length, self.fields.alphabet) => {
                Style::Stray
            }
            _ if length.is_multiple_of(size.side()) => Style::Packed,
            _ if length >= FRAGMENT && !is_decimal(bytes) => Style::Packed,
            _ if is_a_group() => Style::Group,
            _ => Style::Stray,
        };
        if self.run.last != Some(style) || style == Style::Stray {
            self.end_piece();
        }
        if style == Style::Stray {
            if self.run.last.is_some() && self.joins_rows(bytes) {
                return self.run.joint += 1;
            }
            // One symbol may stand in place of cells. Two words are text, and so is the end of a label.
            let is_a_word = length > 1 && bytes != b"-1";
            let is_text = is_a_word
                && self.run.last == Some(Style::Stray)
                && self.text[self.run.last_word..self.run.end.offset] != *bytes;
            if is_text || self.run.joint == LONGEST_JOINT || b":=<>`".contains(&bytes[0]) {
                return self.end_run();
            }
            if self.run.last.is_none() && is_a_word {
                self.settle(word.start);
                return self.run.brackets.clear();
            }
        }
        let run = &mut self.run;
        let here = Mark { offset: word.start, ..run.end };
        let has_no_digit = || length > 1 && !bytes.iter().any(u8::is_ascii_digit);
        run.before_text =
            (style == Style::Stray && (word.foreign > 1 || has_no_digit())).then_some(run.end);
        if run.last.is_none() {
            run.start = here;
        }
        if run.last != Some(style) || run.joint > 0 {
            (run.piece, run.ends_before[1]) = (here, run.end.offset);
            run.piece_follows_a_joint = run.joint > 0;
        }
        if run.line.is_none() {
            (run.line, run.ends_before[0]) = (Some(here), run.end.offset);
        }
        run.end.cells[style as usize] +=
            if matches!(style, Style::Group | Style::Packed) { length } else { 1 };
        (run.end.offset, run.last) = (word.end, Some(style));
        (run.last_word, run.joint) = (word.start, 0);
    }

    /// Whether this word stands between two rows of a board that may go on. If it does go on, it is damaged.
    fn joins_rows(&self, word: &[u8]) -> bool {
        let Run { start, end, line, joint, .. } = self.run;
        let (counts, total) = (end - start, (end - start).total());
        line.is_some()
            && joint < LONGEST_JOINT
            && counts.cells[Style::Stray as usize] == 0
            && total < self.size.cells()
            && total.is_multiple_of(self.size.side())
            && !matches!(word, [b'a'..=b'z' | b'A'..=b'Z' | b'?'])
            && !word.iter().any(u8::is_ascii_digit)
    }

    /// A long word stands by itself. Emphasis, a full stop, and the mark that joins it to a name are dropped.
    fn add_long(&mut self, word: Word) {
        self.end_run();
        let (text, cells) = (self.text, self.size.cells());
        let Range { mut start, mut end } = word.span();
        let follows_a_name = text[..start].last().is_some_and(u8::is_ascii_alphabetic)
            && !text[..start - 1].ends_with(b"\\");
        start += usize::from(
            follows_a_name && b"_-.".contains(&text[start]) && word.length <= cells + 1,
        );
        let length =
            |start: usize, end: usize| word.length - (start - word.start) - (word.end - end);
        end -= usize::from(length(start, end) > cells && text[end - 1] == b'.');
        while length(start, end) >= cells + 2 && text[start] == b'*' && text[end - 1] == b'*' {
            (start, end) = (start + 1, end - 1);
        }
        let count = length(start, end);
        let is_a_board = match (count == cells, word.foreign) {
            (true, 0) => true,
            _ => {
                let symbols = symbols(&text[start..end], self.fields.alphabet);
                let may_be_joined = word.foreign == 0 && count.is_multiple_of(cells);
                (count <= self.size.scaled(MOST_CELLS) || may_be_joined)
                    && !(is_decimal(&text[start..end]) && count != cells)
                    && self.resembles_a_board(symbols, count)
            }
        };
        self.ready = self.ready.take().or(is_a_board.then_some(start..end));
    }

    /// Whether `count` symbols are nearly all cells, or are a whole board with an unknown mark for a blank.
    fn resembles_a_board<'s>(
        &self,
        symbols: impl Iterator<Item = &'s [u8]> + Clone,
        count: usize,
    ) -> bool {
        let alphabet = self.fields.alphabet;
        let mut foreign = symbols.clone().filter(|symbol| alphabet.cell(symbol).is_none());
        let is_close = foreign.clone().count() * 8 <= count || {
            let first = foreign.next();
            count.abs_diff(self.size.cells()) <= 2 * self.size.side()
                && foreign.all(|it| Some(it) == first || is_a_stand_in(it))
        };
        is_close && different_digits(symbols.filter_map(|it| alphabet.cell(it))) >= FEWEST_DIGITS
    }

    /// Notes the text between two marks, if it is a board.
    fn consider(&mut self, start: Mark, end: Mark) {
        let (counts, size) = (end - start, self.size);
        let total = counts.total();
        if total + counts.stand_ins < size.scaled(FEWEST_CELLS) || total == 0 {
            return;
        }
        let [singles, groups, packed, strays] = counts.cells;
        let is_whole = total == size.cells() && singles.max(groups).max(packed) == total;
        let span = start.offset..end.offset;
        let text = &self.text[span.clone()];
        let words = Lexer::new(text, 0, self.fields.alphabet).words().map(|it| &text[it.span()]);
        let has_enough = total >= size.scaled(FEWEST_CELLS)
            || (total + counts.stand_ins).abs_diff(size.cells()) <= 2 * size.side();
        let in_most = |passes: fn(&[u8]) -> bool| {
            words.clone().filter(|word| passes(word)).count() * 2 >= words.clone().count()
        };
        // `7.3` is a group of cells among others, and a number among its like.
        if groups * 2 >= total && in_most(|word| is_decimal(word) && !word.ends_with(b".")) {
            return;
        }
        let is_damaged = || {
            let words = words.clone();
            let is_packed = packed.max(groups) > singles;
            let symbols: Vec<&[u8]> = match is_packed {
                true => words.flat_map(|it| symbols(it, self.fields.alphabet)).collect(),
                false => words
                    .map(|it| if it.len() > 2 { without_emphasis(it, false) } else { it })
                    .collect(),
            };
            // Short numbers and lists of coordinates have as many digits as a board, but not in rows.
            let are_numbers = groups * 2 >= total
                && in_most(|word| word[0] != b'0' && word.iter().all(u8::is_ascii_digit));
            let is_like_rows = (!are_numbers || symbols.len().abs_diff(size.cells()) <= 1)
                && counts.closing_brackets <= 2 * size.side();
            let is_spelled_out = (singles + strays).max(groups).max(packed) * 4 >= total * 3
                || total == size.cells();
            has_enough
                && is_like_rows
                && is_spelled_out
                && self.resembles_a_board(symbols.iter().copied(), total)
        };
        let may_be_joined = singles == total && total == 2 * size.cells();
        if is_whole || ((total <= size.scaled(MOST_CELLS) || may_be_joined) && is_damaged()) {
            self.ready.get_or_insert(span);
        }
    }

    /// Notes the run up to where its line or its last piece starts, and goes on from there.
    fn split_run(&mut self, at: Mark, end_before: usize) {
        self.consider(self.run.start, Mark { offset: end_before, ..at });
        self.run.start = at;
        if self.run.piece.offset < at.offset {
            self.run.piece = at;
        }
    }

    /// A piece of exactly a board's cells is one, whatever else its run has. After a joint, most of them do.
    #[inline(always)]
    fn end_piece(&mut self) {
        let Run { piece, end, last, ends_before, .. } = self.run;
        let count = (end - piece).total();
        let is_apart = self.run.piece_follows_a_joint && count >= self.size.scaled(FEWEST_CELLS);
        if last.is_some_and(|it| it != Style::Stray) && (count == self.size.cells() || is_apart) {
            self.split_run(piece, ends_before[1]);
            self.finish_run();
        }
    }

    /// A line with nearly a board's cells does not go on with the lines above.
    fn end_line(&mut self) {
        let Run { start, end, ends_before, .. } = self.run;
        let Some(line) = self.run.line.take() else { return };
        let (count, size) = ((end - line).total(), self.size);
        let is_after_a_board = (line - start).total() >= size.scaled(FEWEST_CELLS);
        if count >= size.cells() || (count >= size.scaled(NEARLY_ALL_CELLS) && is_after_a_board) {
            self.split_run(line, ends_before[0]);
        }
        if count >= size.cells() {
            self.end_run();
        }
    }

    /// The innermost list that has enough cells is a board, apart from what stands around it.
    fn close_bracket(&mut self, offset: usize) {
        self.run.end.closing_brackets += 1;
        let Some(open) = self.run.brackets.pop() else { return };
        let end = Mark { offset, ..self.run.end };
        if (end - open).total() >= self.size.scaled(FEWEST_CELLS) && self.run.last.is_some() {
            self.consider(self.run.start, open);
            (self.run.start, self.run.end, self.run.before_text) = (open, end, None);
            self.finish_run();
        }
    }

    fn end_run(&mut self) {
        self.end_piece();
        self.finish_run();
    }

    fn finish_run(&mut self) {
        if self.run.last.take().is_some() {
            let end = self.run.before_text.take().filter(|it| it.offset > self.run.start.offset);
            self.consider(self.run.start, end.unwrap_or(self.run.end));
        }
        let run = &mut self.run;
        (run.start, run.piece, run.line, run.joint) = (run.end, run.end, None, 0);
        run.brackets.clear();
    }
}

#[cfg(test)]
mod tests;
