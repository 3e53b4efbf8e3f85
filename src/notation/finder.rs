//! Finds boards in any text: source code, Markdown, logs, a model's reply.
//!
//! A board stands apart from other cells, as one of these:
//!
//! - a word of 81 cells;
//! - a bracketed list;
//! - a line of separated values, nine lines of them, or one stretch of them.
//!
//! With 72 to 90 cells it is a damaged board, and without a digit it is nothing. At other sizes these
//! counts are in proportion. The text is read from left to right, and each answer depends only on the
//! [`SearchPoint`] and on a bounded stretch after it.

mod found;
mod recall;

use std::ops::{Range, RangeInclusive};

pub use found::Found;
use found::FoundAs;
pub use recall::Recall;

use super::alphabet::Alphabet;
use super::symbols::{Symbols, characters, is_decimal, is_ruler, whole_number, without_decoration};
use super::tokens::{Token, TokenKind, Tokens};
use crate::rule::cell::is_clue;

/// For each cell, the most bytes that a board is looked for in.
const REACH_PER_CELL: usize = 64;
/// No board has more levels of brackets. Without this limit, each bracket of a long run would search all of it.
const MOST_LEVELS: usize = 8;

/// Where the search stands, and what it needs to know of the text before.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct SearchPoint {
    pub offset: usize,
    /// Cells came last, with nothing but decoration since.
    pub follows_cells: bool,
    /// And they are on this line.
    pub line_has_cells: bool,
}

/// The answer depends on text still to come.
pub struct NeedsMore;

/// Whether each word is one cell, or each character is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum CellSpacing {
    Spaced,
    Packed,
}

/// The cells from one place on, and how they are laid out.
#[derive(Default)]
struct CellStretch<'a> {
    symbols: Vec<&'a [u8]>,
    first_cell: usize,
    lines: Vec<CellLine>,
    /// How many cells stand before each closing bracket.
    bracket_ends: Vec<usize>,
    /// Where the bracket that it starts with is closed, if it is.
    end_of_list: Option<usize>,
    /// A list inside it is a board by itself.
    has_an_inner_board: bool,
    /// More cells follow than any board has.
    is_endless: bool,
}

struct CellLine {
    cells: usize,
    end: usize,
    follows_a_gap: bool,
}

#[derive(Clone, Copy)]
pub struct Finder<'a> {
    tokens: Tokens<'a>,
    /// Nothing follows the text.
    is_last: bool,
}

impl<'a> Finder<'a> {
    pub fn new(text: &'a [u8], alphabet: &'a Alphabet, is_last: bool) -> Finder<'a> {
        Finder { tokens: Tokens { text, alphabet }, is_last }
    }

    fn board_lengths(self) -> RangeInclusive<usize> {
        let size = self.tokens.alphabet.size();
        size.scaled(72)..=size.scaled(90)
    }

    /// The next board that starts before `limit`. `position` moves up to its start, or to where the
    /// search has to stop; [`pass`](Self::pass) moves it past the board.
    pub fn next(
        self,
        position: &mut SearchPoint,
        limit: usize,
        mut recall: Option<&mut Recall>,
    ) -> Result<Option<Found<'a>>, NeedsMore> {
        let shortest = *self.board_lengths().start();
        // Up to here there is no prose, so there is no use in looking for it again.
        let mut looked_at = 0;
        while position.offset < limit {
            if position.offset >= looked_at {
                looked_at = limit.min(position.offset + shortest);
                if let Some(offset) = self
                    .tokens
                    .after_last_prose(position.offset..looked_at)
                    .filter(|&end| self.is_settled(end))
                {
                    (*position, looked_at) = (SearchPoint { offset, ..SearchPoint::default() }, 0);
                    continue;
                }
            }
            let Some(token) =
                self.token_at(position.offset)?.filter(|token| token.span.start < limit)
            else {
                // What is left before the limit may be half of a decoration, so it is not passed.
                break;
            };
            // At 4x4, a number with many decimals is as long as a board.
            let word = &self.tokens.text[token.span.clone()];
            let is_long = word.len() >= shortest
                && (word.len() == self.tokens.alphabet.size().cells()
                    || whole_number(word).len() > 2);
            let mut spelled_out = |stands_apart| match &mut recall {
                Some(recall) => self.recalled(&token, stands_apart, recall),
                None => self.spelled_out(&token, stands_apart),
            };
            let found = match token.kind {
                TokenKind::Open => spelled_out(false)?,
                TokenKind::Word if is_long => self.long_word(token.span.clone()),
                TokenKind::Word if !position.line_has_cells => {
                    spelled_out(!position.follows_cells)?
                }
                _ => None,
            };
            if found.is_some() || token.span.end > limit {
                return Ok(found);
            }
            let is_cells = token.kind == TokenKind::Word && !is_long;
            let is_decoration = !matches!(token.kind, TokenKind::Word | TokenKind::Other);
            *position = SearchPoint {
                offset: token.span.end,
                follows_cells: is_cells || (is_decoration && position.follows_cells),
                line_has_cells: is_cells
                    || (is_decoration
                        && position.line_has_cells
                        && token.kind != TokenKind::LineEnd),
            };
        }
        Ok(None)
    }

    pub fn pass(position: &mut SearchPoint, found: &Found) {
        *position = SearchPoint { offset: found.span.end, ..SearchPoint::default() };
    }

    /// Whether enough text follows to be sure of a token that ends here.
    fn is_settled(self, end: usize) -> bool {
        self.is_last || end + 4 < self.tokens.text.len()
    }

    #[inline]
    fn token_at(self, offset: usize) -> Result<Option<Token>, NeedsMore> {
        let token = self.tokens.at(offset);
        let end = token.as_ref().map_or(self.tokens.text.len(), |token| token.span.end);
        if self.is_settled(end) { Ok(token) } else { Err(NeedsMore) }
    }

    /// The word without a sentence's full stop and Markdown's emphasis, if that makes it fit.
    fn trimmed(self, word: Range<usize>, fits: impl Fn(&[u8]) -> bool) -> Option<Range<usize>> {
        let (Range { mut start, mut end }, text) = (word, self.tokens.text);
        for _ in 0..5 {
            match text[start..end] {
                ref word if fits(word) => return Some(start..end),
                [b'*', b'*', ..] => start += 2,
                [.., b'*', b'*'] => end -= 2,
                [.., _, b'.' | b'?'] => end -= 1,
                _ => break,
            }
        }
        None
    }

    fn long_word(self, word: Range<usize>) -> Option<Found<'a>> {
        let Tokens { text, alphabet } = self.tokens;
        let cells = alphabet.size().cells();
        let found =
            |span: Range<usize>| Found { first_cell: span.start, span, form: FoundAs::Word };
        let is_whole = |word: &[u8]| word.len() == cells && alphabet.all_cells(word);
        if let Some(span) = self.trimmed(word.clone(), is_whole) {
            return text[span.clone()]
                .iter()
                .any(|&byte| alphabet.is_digit(byte))
                .then(|| found(span));
        }
        // One other character may cling to a board, as the `n` of `\n` or a curly quote does.
        let mut runs = text[word.clone()].split(|&byte| !alphabet.is_cell(byte));
        if let Some(run) = runs.find(|run| run.len() >= cells && run.len() < word.len()) {
            let start =
                word.start + text[word.clone()].windows(run.len()).position(|it| it == run)?;
            return self.long_word(start..start + run.len());
        }
        let symbols: Vec<&[u8]> = characters(&text[word.clone()]).take(2 * cells).collect();
        self.is_board_like(&symbols).then(|| found(word))
    }

    /// Whether there are about as many symbols as a board has, and they are cells, but for a few strays
    /// or one other mark that may be their blank.
    fn is_board_like(self, symbols: &[&[u8]]) -> bool {
        let alphabet = self.tokens.alphabet;
        if !self.board_lengths().contains(&symbols.len()) {
            return false;
        }
        let digits = symbols.iter().filter(|it| alphabet.cell(it).is_some_and(is_clue)).count();
        let foreign: Vec<&[u8]> =
            symbols.iter().copied().filter(|it| alphabet.cell(it).is_none()).collect();
        let is_one_mark = foreign.windows(2).all(|pair| {
            pair[0] == pair[1] && (!is_decimal(pair[0]) || whole_number(pair[0]) == b"-1")
        });
        digits > 0
            && (foreign.len() * 20 <= symbols.len()
                || (is_one_mark && digits * 10 >= symbols.len()))
    }

    /// The board that starts with this bracket, or with this first word of a line. `stands_apart` says
    /// that no cells came before it.
    fn spelled_out(
        self,
        first: &Token,
        stands_apart: bool,
    ) -> Result<Option<Found<'a>>, NeedsMore> {
        let cells = self.tokens.alphabet.size().cells();
        let end = self.tokens.text.len().min(first.span.start + self.board_lengths().start());
        if self
            .tokens
            .after_last_prose(first.span.start..end)
            .is_some_and(|end| self.is_settled(end))
        {
            return Ok(None);
        }
        let mut damaged = None;
        for spacing in [CellSpacing::Spaced, CellSpacing::Packed] {
            let stretch = self.stretch(first, spacing)?;
            match self.board_in(stretch, first, stands_apart && spacing == CellSpacing::Spaced) {
                Some(found) if found.has_symbols(cells) => return Ok(Some(found)),
                found => damaged = damaged.or(found),
            }
        }
        Ok(damaged)
    }

    /// Reads on from `first` until something other than cells and decoration comes, or too many cells have.
    fn stretch(self, first: &Token, spacing: CellSpacing) -> Result<CellStretch<'a>, NeedsMore> {
        let Tokens { text, alphabet } = self.tokens;
        let size = alphabet.size();
        let mut stretch = CellStretch::default();
        // For each open bracket, the cells before it.
        let mut open = Vec::new();
        let (mut at, mut line_ends, mut follows_a_comma) = (first.span.start, 1, false);
        let mut next = Some(first.clone());
        while let Some(Token { kind, span }) =
            next.filter(|_| at - first.span.start < REACH_PER_CELL * size.cells())
        {
            at = span.end;
            let before = stretch.symbols.len();
            match kind {
                TokenKind::Other => break,
                TokenKind::Comma => {}
                TokenKind::LineEnd => line_ends += 1,
                TokenKind::Open if open.len() == MOST_LEVELS => break,
                TokenKind::Open => open.push(before),
                TokenKind::Close => {
                    let inside = before - open.pop().unwrap_or(before);
                    if inside > 1 && stretch.bracket_ends.last() != Some(&before) {
                        stretch.bracket_ends.push(before);
                    }
                    if first.kind == TokenKind::Open && open.is_empty() {
                        stretch.end_of_list = Some(at);
                        break;
                    }
                    stretch.has_an_inner_board |= self.board_lengths().contains(&inside);
                }
                TokenKind::Word => {
                    if line_ends > 0
                        && let Some(end) = self.end_of_ruler(span.start, first.span.start)
                    {
                        at = end;
                    } else if self.add_word(span, spacing, follows_a_comma, &mut stretch) {
                        if line_ends > 0 {
                            stretch.lines.push(CellLine {
                                cells: 0,
                                end: at,
                                follows_a_gap: line_ends > 1,
                            });
                        }
                        line_ends = 0;
                        let line = stretch.lines.last_mut().expect("a line has begun");
                        line.cells += stretch.symbols.len() - before;
                        line.end = stretch
                            .symbols
                            .last()
                            .map_or(at, |last| offset_in(text, last) + last.len());
                    } else {
                        break;
                    }
                }
            }
            follows_a_comma = kind == TokenKind::Comma;
            if stretch.symbols.len() > size.cells() + 2 * size.side() + size.scaled(9) {
                stretch.is_endless = true;
                break;
            }
            if stretch.symbols.is_empty() && kind == TokenKind::Word {
                break;
            }
            next = self.token_at(at)?;
        }
        Ok(stretch)
    }

    /// The end of the line, if from this word on it only draws a ruler. A row of dashes is no ruler in a
    /// grid that has dashes among its digits.
    fn end_of_ruler(self, start: usize, grid_start: usize) -> Option<usize> {
        let Tokens { text, alphabet } = self.tokens;
        if !is_ruler(&text[start..=start]) || (start > 0 && text[start - 1] == b'[') {
            return None;
        }
        let is_in_line = |byte: &&u8| !matches!(byte, b'\n' | b'\r');
        let end = start
            + text[start..].iter().take(8 * alphabet.size().side()).take_while(is_in_line).count();
        let marks = without_decoration(&text[start..end]);
        let grid = &text[grid_start..text.len().min(end + 8 * alphabet.size().side())];
        let is_the_blank = || {
            let mut lines = grid.split(|&byte| byte == b'\n');
            lines.any(|line| {
                line.contains(&marks[0]) && line.iter().any(|&byte| alphabet.is_digit(byte))
            })
        };
        (is_ruler(&marks) && !(marks.len() == alphabet.size().side() && is_the_blank()))
            .then_some(end)
    }

    /// Returns whether the word is cells, with this spacing.
    fn add_word(
        self,
        word: Range<usize>,
        spacing: CellSpacing,
        follows_a_comma: bool,
        stretch: &mut CellStretch<'a>,
    ) -> bool {
        let Tokens { text, alphabet } = self.tokens;
        let size = alphabet.size();
        let length =
            |word: &[u8]| if word.is_ascii() { word.len() } else { characters(word).count() };
        let is_value = |word: &[u8]| {
            let number = whole_number(word);
            length(number) <= 1
                || matches!(
                    number,
                    b"null" | b"None" | b"nan" | b"NaN" | [b'0'..=b'9' | b'-', b'0'..=b'9']
                )
                || alphabet.cell(word).is_some()
                || is_decimal(word)
        };
        // With commas between them, `0.5` and `123` are numbers, not groups of three cells.
        let is_group = |word: &[u8]| length(word) == size.box_columns() && !follows_a_comma;
        let is_row = |word: &[u8]| length(word) == size.side();
        let span = match spacing {
            CellSpacing::Spaced => self.trimmed(word, is_value),
            CellSpacing::Packed if is_group(&text[word.clone()]) => Some(word),
            CellSpacing::Packed => self
                .trimmed(word.clone(), is_row)
                .or_else(|| {
                    self.trimmed(word.clone(), is_group).filter(|_| !stretch.symbols.is_empty())
                })
                .or_else(|| {
                    (length(&text[word.clone()]).abs_diff(size.side()) <= size.side() / 4)
                        .then_some(word)
                }),
        };
        let Some(span) = span else { return false };
        if stretch.symbols.is_empty() {
            stretch.first_cell = span.start;
        }
        match (spacing, &text[span.clone()]) {
            (CellSpacing::Spaced, b"null" | b"None") => {
                stretch.symbols.push(&text[span.end..span.end])
            }
            (CellSpacing::Spaced, word) => stretch.symbols.push(word),
            (CellSpacing::Packed, word) => stretch.symbols.extend(characters(word)),
        }
        true
    }

    fn board_in(
        self,
        stretch: CellStretch<'a>,
        first: &Token,
        may_be_whole_stretch: bool,
    ) -> Option<Found<'a>> {
        let CellStretch { mut symbols, first_cell, lines, bracket_ends, .. } = stretch;
        let fits = |cells: usize| self.board_lengths().contains(&cells);
        let rows = self.rows_of_grid(&lines, &symbols);
        let in_rows = rows.iter().map(|line| line.cells).sum();
        let in_brackets =
            [0].iter().chain(&bracket_ends).zip(&bracket_ends).map(|(start, end)| end - start);
        let (span, count, row_lengths) = match (first.kind, stretch.end_of_list) {
            _ if stretch.has_an_inner_board => return None,
            (TokenKind::Open, end) => {
                (first.span.start..end?, symbols.len(), in_brackets.collect())
            }
            _ if fits(lines.first()?.cells) => {
                (first_cell..lines[0].end, lines[0].cells, Vec::new())
            }
            _ if fits(in_rows) => (
                first_cell..rows.last()?.end,
                in_rows,
                rows.iter().map(|line| line.cells).collect(),
            ),
            // A caption's number may stand above a grid, which is then found from its own first line.
            _ if !may_be_whole_stretch || stretch.is_endless => return None,
            _ if symbols.len() != self.tokens.alphabet.size().cells()
                && self.has_a_later_board(&lines) =>
            {
                return None;
            }
            _ => (first_cell..lines.last()?.end, symbols.len(), Vec::new()),
        };
        symbols.truncate(count);
        let row_lengths = if row_lengths.len() > 1 { row_lengths } else { Vec::new() };
        self.is_board_like(&symbols).then_some(Found {
            span,
            first_cell,
            form: FoundAs::Symbols(Symbols { values: symbols, row_lengths, is_uneven: false }),
        })
    }

    fn has_a_later_board(self, lines: &[CellLine]) -> bool {
        let side = self.tokens.alphabet.size().side();
        lines.iter().any(|line| self.board_lengths().contains(&line.cells))
            || lines.iter().filter(|line| line.cells == side).count() + 1 >= side
    }

    /// The first lines, as far as they are the rows of one grid.
    fn rows_of_grid<'b>(self, lines: &'b [CellLine], symbols: &[&[u8]]) -> &'b [CellLine] {
        let Tokens { alphabet, .. } = self.tokens;
        let (side, band) = (alphabet.size().side(), alphabet.size().box_rows());
        let has_gaps_throughout = lines.iter().take(3).skip(1).all(|line| line.follows_a_gap);
        let is_row = |(index, line): &(usize, &CellLine)| {
            line.cells.abs_diff(side) <= side / 4
                && (!line.follows_a_gap
                    || *index == 0
                    || (*index < side && (has_gaps_throughout || index % band == 0)))
        };
        let run = lines.iter().enumerate().take_while(is_row).count();
        let counts_up = symbols
            .iter()
            .zip(1..=side)
            .all(|(symbol, number)| *symbol == number.to_string().as_bytes());
        let has_a_heading =
            counts_up && lines.iter().filter(|line| line.cells == side).count() == side + 1;
        // One row too many belongs to this grid, and more than that are the next one.
        let rows = &lines[..if run == side + 1 { run } else { run.min(side) }];
        let is_regular = rows.iter().filter(|line| line.cells == side).count() * 2 > rows.len();
        if is_regular && !has_a_heading { rows } else { &[] }
    }
}

/// Where a part of the text starts in it.
pub fn offset_in(text: &[u8], part: &[u8]) -> usize {
    part.as_ptr().addr().wrapping_sub(text.as_ptr().addr())
}

/// Every board in a complete text.
pub fn boards<'a>(text: &'a [u8], alphabet: &'a Alphabet) -> impl Iterator<Item = Found<'a>> {
    search(text, alphabet, None)
}

fn search<'a>(
    text: &'a [u8],
    alphabet: &'a Alphabet,
    mut recall: Option<&mut Recall>,
) -> impl Iterator<Item = Found<'a>> {
    let finder = Finder::new(text, alphabet, true);
    let limit = if text.len() < *finder.board_lengths().start() { 0 } else { text.len() };
    let mut position = SearchPoint::default();
    std::iter::from_fn(move || {
        let found = finder.next(&mut position, limit, recall.as_deref_mut()).ok()??;
        Finder::pass(&mut position, &found);
        Some(found)
    })
}

/// How many boards in the text deserve a warning if they get no row: the whole ones, and damaged words.
/// A list of some 80 small numbers may well be something else.
pub fn count_boards(text: &[u8], alphabet: &Alphabet) -> usize {
    let cells = alphabet.size().cells();
    boards(text, alphabet).filter(|it| it.is_one_word() || it.has_symbols(cells)).count()
}

#[inline]
pub fn has_a_board(text: &[u8], alphabet: &Alphabet) -> bool {
    text.len() >= alphabet.size().scaled(72) && count_boards(text, alphabet) > 0
}

/// Whether the line is the cells of one row, and nothing more.
pub fn is_a_row(line: &[u8], alphabet: &Alphabet) -> bool {
    let finder = Finder::new(line, alphabet, true);
    let is_a_row = |first: &Token, spacing| {
        let symbols = finder.stretch(first, spacing).map(|it| it.symbols).unwrap_or_default();
        let mut foreign = symbols.iter().filter(|symbol| alphabet.cell(symbol).is_none());
        let mark = foreign.next();
        symbols.len() == alphabet.size().side() && foreign.all(|symbol| Some(symbol) == mark)
    };
    let first =
        finder.tokens.at(0).filter(|_| finder.tokens.after_last_prose(0..line.len()).is_none());
    first.is_some_and(|first| {
        is_a_row(&first, CellSpacing::Spaced) || is_a_row(&first, CellSpacing::Packed)
    })
}

/// The last board in a text, whole or damaged. With a `tag`, it is the last inside the last
/// `<tag>...</tag>`, in any letter case.
pub fn last_board<'a>(
    text: &'a [u8],
    tag: Option<&str>,
    alphabet: &'a Alphabet,
    recall: Option<&mut Recall>,
) -> Option<std::borrow::Cow<'a, [u8]>> {
    let last_tag = |text: &[u8], opening: &[u8], tag: &str| {
        memchr::memrchr_iter(b'<', text).find(|&at| {
            let name =
                text[at..].strip_prefix(opening).and_then(|rest| rest.split_at_checked(tag.len()));
            name.is_some_and(|(name, rest)| {
                name.eq_ignore_ascii_case(tag.as_bytes()) && rest.starts_with(b">")
            })
        })
    };
    let text = match tag {
        Some(tag) => {
            let inside = &text[..last_tag(text, b"</", tag)?];
            &inside[last_tag(inside, b"<", tag)? + tag.len() + 2..]
        }
        None => text,
    };
    let found = search(text, alphabet, recall).last()?;
    Some(found.text(text, alphabet))
}

#[cfg(test)]
mod tests;
