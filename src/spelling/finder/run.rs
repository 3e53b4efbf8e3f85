//! Follows a *run*: cells that no two words of text interrupt. It decides where a run ends, and asks
//! [`judge`](super::judge) whether it is a board.

use std::ops::Sub;

use super::Finder;
use crate::rule::bits::count;
use crate::rule::size::MAX_CELLS;
use crate::spelling::lexer::class::{GAP, QUOTE};
use crate::spelling::lexer::{LOOK_AHEAD, Token, Word};
use crate::spelling::numbers::is_decimal;
use crate::spelling::stand_ins::has_another_blank;
use crate::spelling::thresholds::{FEWEST_CELLS, FRAGMENT, NEARLY_ALL_CELLS};
use crate::spelling::wrapped::{self, Series};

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
pub struct Mark {
    offset: usize,
    /// By [`Style`].
    pub cells: [usize; 4],
    pub closing_brackets: usize,
    pub stand_ins: usize,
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
    pub fn total(self) -> usize {
        self.cells.iter().sum()
    }
}

/// The run that is being followed. Its marks start at a word, except for `end`.
#[derive(Default)]
pub struct Run {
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
}

impl Run {
    pub fn has_begun(&self) -> bool {
        self.last.is_some()
    }

    /// Where the outermost bracket that is still open stands.
    pub fn open_bracket(&self) -> Option<usize> {
        self.brackets.first().map(|mark| mark.offset)
    }

    /// How many cells it has, without the stray symbols among them.
    pub fn cells(&self) -> usize {
        let counts = self.end - self.start;
        counts.total() - counts.cells[Style::Stray as usize]
    }

    pub fn forget(&mut self) {
        (self.start, self.piece) = (self.end, self.end);
        (self.last, self.line) = (None, None);
        self.brackets.clear();
    }
}

impl Finder<'_> {
    /// Goes on to the end of the line, or of a board. `None` at the end of the text.
    pub(super) fn follow_the_line(&mut self) -> Option<()> {
        let line_start = self.lexer.offset;
        while self.ready.is_none() {
            let token = self.lexer.next();
            let offset = self.lexer.offset;
            if offset + LOOK_AHEAD > self.text.len() && !self.is_last {
                return None;
            }
            if self.scattered.is_complete(offset) {
                self.ready = self.scattered.take_board(offset);
            }
            if let Some(token) = token.filter(|_| self.ready.is_none()) {
                self.scattered.note(token, offset);
            }
            match token {
                _ if self.ready.is_some() => {}
                None => {
                    self.end_line();
                    self.end_run();
                    self.ready = self.ready.take().or_else(|| self.scattered.take_board(offset));
                    return self.ready.as_ref().map(drop);
                }
                Some(Token::Word(word)) => self.add(word),
                Some(Token::StandIn(_)) => self.run.end.stand_ins += 1,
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
                    if is_empty && self.run.brackets.is_empty() {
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
        // `**5` is a cell in bold, unless it follows a group.
        let goes_on_in_groups = || {
            self.run.last == Some(Style::Group)
                && length == size.box_columns()
                && !bytes.ends_with(b".0")
        };
        // Markdown writes `53__7` as `53\_\_7`.
        let is_escaped = || match *self.lexer.before(word.start) {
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
            _ if length >= size.scaled(FEWEST_CELLS) => return self.add_long(word),
            // A board may be wrapped at any width, and one bad cell must not cost it a whole line.
            _ if word.foreign == 1 && length >= FRAGMENT && !is_decimal(bytes) => Style::Packed,
            _ if word.foreign > 0 && !has_another_blank(bytes, length, self.fields.alphabet) => {
                Style::Stray
            }
            _ if length.is_multiple_of(size.side()) => Style::Packed,
            _ if length >= FRAGMENT && !is_decimal(bytes) => Style::Packed,
            _ if length == size.box_columns() && !self.is_an_odd_item(word) => Style::Group,
            _ => Style::Stray,
        };
        let has_text = word.cell == 0 && word.foreign > 0;
        // A dash that starts a line may be the bullet of a list, as in YAML.
        let is_a_bullet = bytes == b"-" && self.run.line.is_none();
        if (has_text || is_a_bullet) && self.takes_wrapped_cells(word) {
            return;
        }
        if self.lexer.class_before(word.start) == QUOTE && self.ends_at_a_string(word.start) {
            return;
        }
        if self.run.last != Some(style) || style == Style::Stray || is_a_bullet {
            self.end_piece();
        }
        if style == Style::Stray {
            // One symbol may stand in place of cells. Two words are text, and so is the end of a label.
            let is_a_word = length > 1 && bytes != b"-1";
            // The cells that touch a stray symbol, as in `?7...95.6`, are the rest of its row.
            let is_text = is_a_word
                && (word.start > self.run.end.offset || word.foreign > 0)
                && self.run.last == Some(Style::Stray)
                && self.text[self.run.last_word..self.run.end.offset] != *bytes;
            let is_an_operator = b":=<>`".contains(&bytes[0]) && length == bytes.len();
            if is_text || is_an_operator {
                return self.end_run();
            }
            // Punctuation may touch a board's first cells, as in `_5`, and to drop those would shift the board.
            let may_start_a_board = word.foreign == 0
                && b"*_-.".contains(&bytes[0])
                && bytes[bytes.len() - 1].is_ascii_digit();
            if self.run.last.is_none() && is_a_word && !may_start_a_board {
                // Only such a word is read in the same way if the text starts with it.
                let follows_decoration =
                    (GAP..=QUOTE).contains(&self.lexer.class_before(word.start));
                if follows_decoration && !b"*.".contains(&bytes[0]) {
                    self.settle(word.start);
                }
                return self.run.brackets.clear();
            }
        }
        let run = &mut self.run;
        // The empty places of `5,,,7` are not read here, but they must not hide a board.
        if style == Style::Single && run.last == Some(style) && run.line.is_some() {
            let commas = count(&self.text[run.end.offset..word.start], |it| it == b',');
            run.end.cells[Style::Stray as usize] += commas.saturating_sub(1);
        }
        let here = Mark { offset: word.start, ..run.end };
        let has_no_digit = || length > 1 && !bytes.iter().any(u8::is_ascii_digit);
        run.before_text =
            (style == Style::Stray && (word.foreign > 1 || has_no_digit())).then_some(run.end);
        if run.last.is_none() {
            run.start = here;
        }
        if run.last != Some(style) {
            (run.piece, run.ends_before[1]) = (here, run.end.offset);
        }
        if run.line.is_none() {
            (run.line, run.ends_before[0]) = (Some(here), run.end.offset);
        }
        run.end.cells[style as usize] +=
            if matches!(style, Style::Group | Style::Packed) { length } else { 1 };
        (run.end.offset, run.last) = (word.end, Some(style));
        run.last_word = word.start;
    }

    /// Whether a word of a box's width is one item among shorter ones, as in `5, 255, 3`, and not a group.
    fn is_an_odd_item(&self, word: Word) -> bool {
        let Some(rest) = self.text[word.end..].strip_prefix(b",") else { return false };
        let next = rest.strip_prefix(b" ").unwrap_or(rest).get(..word.length);
        let is_another_group =
            |next: &[u8]| self.fields.alphabet.all_cells(next) && *next != self.text[word.span()];
        self.run.last != Some(Style::Group) && !next.is_some_and(is_another_group)
    }

    /// Looks for [wrapped] cells that start in this word, or just before it. Returns whether it has dealt
    /// with the word.
    fn takes_wrapped_cells(&mut self, word: Word) -> bool {
        let (text, alphabet) = (self.text, self.fields.alphabet);
        let before = (self.run.last == Some(Style::Single)).then_some(self.run.last_word);
        let inside = word.span().filter(|&at| text[at].is_ascii_digit());
        for first in before.into_iter().chain(inside) {
            let series = wrapped::read(text, first, alphabet);
            let end = series.as_ref().map_or(first, |it| it.end);
            match series {
                _ if !self.is_last && end + wrapped::LOOK_AHEAD > text.len() => {
                    self.lexer.offset = text.len();
                }
                Some(Series { board: Some(found), .. }) => {
                    self.end_run();
                    self.ready.get_or_insert(found.span);
                }
                Some(Series { long_row_end: Some(end), .. }) => {
                    self.end_run();
                    self.lexer.offset = end;
                }
                _ => continue,
            }
            return true;
        }
        false
    }

    /// A string that is a board stands by itself, and so does most of one after most of another. Returns
    /// whether a board has been found, in the string that starts at this offset or before it.
    fn ends_at_a_string(&mut self, start: usize) -> bool {
        let (near, size) = (&self.text[start..self.text.len().min(start + LOOK_AHEAD)], self.size);
        let quote = self.text[start - 1];
        let end = memchr::memchr3(quote, b'\n', b'\r', near).filter(|&end| near[end] == quote);
        let (string, fewest) =
            (near[..end.unwrap_or(0)].trim_ascii_end(), size.scaled(FEWEST_CELLS));
        if string.len() < fewest || count(string, |it| self.fields.alphabet.is_cell(it)) < fewest {
            return false;
        }
        let is_whole = self.fields.read(string, &mut [0; MAX_CELLS][..size.cells()]).is_ok();
        if is_whole || self.run.cells() >= fewest {
            self.end_run();
        }
        self.ready = self.ready.take().or(is_whole.then(|| start..start + string.len()));
        self.ready.is_some()
    }

    /// A long word stands by itself, unless it is a string that the next one completes.
    fn add_long(&mut self, word: Word) {
        self.end_run();
        let joined = self.end_of_its_rest(word).map(|end| word.start..end);
        self.ready = self.ready.take().or(joined).or_else(|| self.board_in_word(word));
    }

    /// Where a board ends that source code has broken in two to fit its lines, as in `"53..7" + "..79"`.
    fn end_of_its_rest(&self, word: Word) -> Option<usize> {
        let missing =
            self.size.cells().checked_sub(word.length).filter(|&it| it > 0 && word.foreign == 0)?;
        let near = &self.text[word.end..self.text.len().min(word.end + LOOK_AHEAD)];
        let (quote, after) = near.split_first().filter(|(first, _)| b"\"'".contains(first))?;
        let gap = after.iter().position(|it| !it.is_ascii_whitespace() && !b"+\\".contains(it))?;
        let rest =
            after[gap..].strip_prefix(&[*quote])?.get(..=missing)?.strip_suffix(&[*quote])?;
        self.fields.alphabet.all_cells(rest).then_some(word.end + gap + 2 + missing)
    }

    /// Notes the text between two marks, if it is a board.
    fn consider(&mut self, start: Mark, end: Mark) {
        let span = start.offset..end.offset;
        if self.is_a_board(span.clone(), end - start) {
            self.ready.get_or_insert(span);
        }
    }

    /// Notes the run up to where its line or its last piece starts, and goes on from there.
    fn split_run(&mut self, at: Mark, end_before: usize) {
        self.consider(self.run.start, Mark { offset: end_before, ..at });
        self.run.start = at;
        // A list that opened before the split no longer lies inside the run.
        self.run.brackets.retain(|open| open.total() >= at.total());
        if self.run.piece.offset < at.offset {
            self.run.piece = at;
        }
    }

    /// A piece of exactly a board's cells is one, whatever else its run has.
    #[inline(always)]
    fn end_piece(&mut self) {
        let Run { piece, end, last, ends_before, .. } = self.run;
        let count = (end - piece).total();
        if last.is_some_and(|it| it != Style::Stray) && count == self.size.cells() {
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

    pub(super) fn end_run(&mut self) {
        self.end_piece();
        self.finish_run();
    }

    fn finish_run(&mut self) {
        if self.run.last.take().is_some() {
            let end = self.run.before_text.take().filter(|it| it.offset > self.run.start.offset);
            self.consider(self.run.start, end.unwrap_or(self.run.end));
        }
        self.run.forget();
    }
}
