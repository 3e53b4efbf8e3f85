//! Cuts text into words and decoration. This is the grammar of a board's text: fields, grids and
//! prose are all read through it, and it allocates nothing.
//!
//! *Decoration* means nothing. It is white space, `,;|&`, quotes, brackets, rulers, LaTeX's commands, colour
//! codes, lone zero bytes, empty comments, the tags of a table's rows, the names and prefixes that Python prints around values,
//! and all beyond ASCII that is no letter, digit or cell, unless it [stands in](stand_ins) for cells.
//!
//! A *word* is what stands between decoration. It may be one cell (`5`, `-1`, `3.0`), several (`53..7`),
//! or none (`Row`).

use std::ops::Range;

use super::alphabet::Alphabet;
use super::thresholds::FEWEST_CELLS;
use super::{html, stand_ins};
use crate::rule::bits::count;
use crate::rule::kernel::translate::ByteMap;

/// The classes of bytes that are not cells. The class of a cell is its character, which is higher.
pub mod class {
    pub const GAP: u8 = 1;
    pub const OPEN: u8 = 2;
    pub const ROW_END: u8 = 3;
    pub const LINE_END: u8 = 4;
    pub const PARENTHESIS_END: u8 = 5;
    pub const QUOTE: u8 = 6;
    /// A backslash, or the control character that starts a terminal's colour code.
    pub const ESCAPE: u8 = 7;
    /// These stand alone even if they touch a word, as in `p=5`.
    pub const OPERATOR: u8 = 8;
    pub const LOWEST_CELL: u8 = b'*';
}

/// The class of each byte, before an alphabet adds its cells. Any other byte has class 0.
pub const CLASSES: ByteMap = ByteMap::EMPTY
    .with(b" \t\x0B\x0C\x1A,;|&", class::GAP)
    .with(b"[{(", class::OPEN)
    .with(b"]}", class::ROW_END)
    .with(b"\n\r", class::LINE_END)
    .with(b")", class::PARENTHESIS_END)
    .with(b"\"'", class::QUOTE)
    .with(b"\\\x1B", class::ESCAPE)
    .with(b"<>=:/`", class::OPERATOR);

/// How far beyond a token the text may decide what that is. The farthest is the end of a cell in HTML.
pub const LOOK_AHEAD: usize = html::LONGEST_ELEMENT;

/// No symbol is longer. NumPy's `5.000000000000000000e+00` has 24 bytes.
const LONGEST_SYMBOL: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Word(Word),
    Open,
    /// A square or curly bracket may end a row of a board. A round one may just end `int64(5)`.
    Close {
        may_end_a_row: bool,
    },
    LineEnd,
    /// A mark such as `·` by itself. It is decoration, but some boards have it for their blanks.
    StandIn(Word),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word {
    pub start: usize,
    pub end: usize,
    /// The cell that the whole word stands for, or zero.
    pub cell: u8,
    /// How many characters it has.
    pub length: usize,
    /// How many of them are not cells.
    pub foreign: usize,
}

impl Word {
    pub fn span(self) -> Range<usize> {
        self.start..self.end
    }
}

#[derive(Clone)]
pub struct Lexer<'a> {
    text: &'a [u8],
    alphabet: &'a Alphabet,
    /// Where the next token is looked for.
    pub offset: usize,
    /// What stands before this offset is not looked at, as if the text started here.
    pub floor: usize,
}

impl Iterator for Lexer<'_> {
    type Item = Token;

    #[inline(always)]
    fn next(&mut self) -> Option<Token> {
        loop {
            let start = self.offset;
            let byte = *self.text.get(start)?;
            self.offset += 1;
            let word = match self.class(start) {
                class::GAP => continue,
                // One cell by itself is the commonest word by far.
                cell @ class::LOWEST_CELL..
                    if (class::GAP..=class::LINE_END).contains(&self.class(start + 1)) =>
                {
                    Some(Word { start, end: start + 1, cell, length: 1, foreign: 0 })
                }
                class::OPEN => return Some(Token::Open),
                class::ROW_END => return Some(Token::Close { may_end_a_row: true }),
                class::PARENTHESIS_END => return Some(Token::Close { may_end_a_row: false }),
                class::LINE_END if byte == b'\r' && self.rest().starts_with(b"\n") => continue,
                class::LINE_END => return Some(Token::LineEnd),
                class::QUOTE => self.empty_string(start).or_else(|| self.spaced_string()),
                0 | class::OPERATOR if self.is_a_string_prefix(start) => continue,
                class::ESCAPE => {
                    if byte == b'\\' {
                        self.pass_command()
                    } else {
                        self.pass_colour()
                    }
                    continue;
                }
                class::OPERATOR => self.operator(start),
                0 if !byte.is_ascii() && self.pass_lone_stand_in(start) => {
                    let word = Word { start, end: self.offset, cell: 0, length: 1, foreign: 1 };
                    return Some(Token::StandIn(word));
                }
                _ => self.word(start),
            };
            if let Some(word) = word {
                return Some(Token::Word(word));
            }
        }
    }
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a [u8], alphabet: &'a Alphabet) -> Lexer<'a> {
        Lexer { text, alphabet, offset: 0, floor: 0 }
    }

    pub fn words(self) -> impl Iterator<Item = Word> + Clone {
        self.filter_map(|token| if let Token::Word(word) = token { Some(word) } else { None })
    }

    /// The words, among which each [stand-in](Token::StandIn) counts as one that is no cell.
    pub fn words_and_stand_ins(self) -> impl Iterator<Item = Word> {
        self.filter_map(|token| match token {
            Token::Word(word) | Token::StandIn(word) => Some(word),
            _ => None,
        })
    }

    fn rest(&self) -> &'a [u8] {
        &self.text[self.offset..]
    }

    /// The text from the floor up to this offset.
    pub fn before(&self, at: usize) -> &'a [u8] {
        &self.text[self.floor.min(at)..at]
    }

    pub fn class_before(&self, at: usize) -> u8 {
        if at > self.floor { self.class(at - 1) } else { class::GAP }
    }

    /// There is a gap on either side of the text.
    #[inline(always)]
    fn class(&self, at: usize) -> u8 {
        self.text.get(at).map_or(class::GAP, |&byte| self.alphabet.classes().get(byte))
    }

    /// Python prints bytes as `b'53..7....'`, and `="030070000"` keeps a spreadsheet from dropping zeros.
    #[inline(always)]
    fn is_a_string_prefix(&self, start: usize) -> bool {
        matches!(self.text[start..], [b'b', b'\'', ..] | [b'=', b'"', ..])
            && is_a_gap(self.class_before(start))
            && (start + 2..)
                .take(self.alphabet.size().side())
                .all(|at| self.class(at) >= class::LOWEST_CELL)
    }

    /// `""` and `" "` are blanks, if they stand by themselves.
    fn empty_string(&mut self, start: usize) -> Option<Word> {
        let last = self.offset + usize::from(self.rest().starts_with(b" "));
        let is_empty = self.text.get(last) == Some(&self.text[start])
            && matches!(self.class_before(start), class::GAP | class::OPEN | class::LINE_END)
            && is_a_gap(self.class(last + 1))
            && !self.before(start).ends_with(b"split(");
        is_empty.then(|| {
            self.offset = last + 1;
            Word { start, end: last + 1, cell: b'.', length: 1, foreign: 0 }
        })
    }

    /// A string of a board's length that has spaces for its blanks is one word, or it would pass for a few numbers.
    fn spaced_string(&mut self) -> Option<Word> {
        let (start, size) = (self.offset, self.alphabet.size());
        let (string, after) = self.rest().split_at_checked(size.cells())?;
        let is_one = after.first() == Some(&self.text[start - 1])
            && string.iter().all(|&byte| byte == b' ' || self.alphabet.is_digit(byte))
            && memchr::memmem::find(string, b"  ").is_some();
        is_one.then(|| {
            self.offset += string.len();
            let foreign = count(string, |byte| byte == b' ');
            Word { start, end: self.offset, cell: 0, length: string.len(), foreign }
        })
    }

    /// Moves past the name after a backslash, as in `\hline` or `\n`, and past arguments that hold no cells.
    fn pass_command(&mut self) {
        let rest = self.rest();
        let name = &rest[..rest.iter().take_while(|byte| byte.is_ascii_lowercase()).count()];
        let is_an_escape = name.iter().skip(1).all(|&byte| self.alphabet.is_cell(byte));
        self.offset += if is_an_escape { name.len().min(1) } else { name.len() };
        let arguments = match name {
            b"begin" => 2,
            b"end" | b"color" | b"textcolor" | b"cellcolor" | b"cline" | b"hspace" => 1,
            _ => 0,
        };
        for _ in 0..arguments {
            let argument = self.rest().strip_prefix(b"{").unwrap_or_default();
            let length = argument.iter().take(4 * LONGEST_SYMBOL).position(|&byte| byte == b'}');
            self.offset += length.map_or(0, |length| length + 2);
        }
    }

    /// Moves past the rest of a colour code, such as `[1;31m`.
    fn pass_colour(&mut self) {
        let code =
            self.rest().iter().take(LONGEST_SYMBOL).take_while(|it| b"[;0123456789".contains(it));
        let length = code.count();
        self.offset += if self.rest().get(length) == Some(&b'm') { length + 1 } else { 0 };
    }

    #[cold]
    fn pass_lone_stand_in(&mut self, start: usize) -> bool {
        let mark = characters(&self.text[start..]).next().unwrap_or_default();
        let ends_a_word = (class::GAP..=class::ESCAPE).contains(&self.class(start + mark.len()));
        let is_one = ends_a_word
            && self.before(start).last().is_none_or(u8::is_ascii)
            && stand_ins::is_never_cells(mark, self.alphabet);
        self.offset += if is_one { mark.len() - 1 } else { 0 };
        is_one
    }

    /// Whether decoration stands here that is escaped as in a URL, such as `%2C` for a comma.
    fn is_escaped_decoration(&self, at: usize) -> bool {
        let hex = self.text[at..].strip_prefix(b"%").and_then(|rest| rest.get(..2));
        let byte = hex.and_then(|hex| u8::from_str_radix(str::from_utf8(hex).ok()?, 16).ok());
        byte.is_some_and(|it| {
            (class::GAP..=class::QUOTE).contains(&self.alphabet.classes().get(it))
        })
    }

    /// UTF-16 that was appended to other text has a zero byte beside each cell. Several in a row are damage.
    fn is_a_lone_zero(&self, at: usize) -> bool {
        !self.before(at).ends_with(&[0]) && self.text.get(at + 1) != Some(&0)
    }

    /// The length of the markup that starts here, and its word if it is a cell in HTML. The tags of
    /// rows are decoration.
    fn markup(&self, start: usize) -> Option<(usize, Option<Word>)> {
        let text = &self.text[start..];
        let cell = || {
            let (bytes, shown) = html::cell(text).filter(|(_, shown)| shown.len() <= 2)?;
            let cell = self.alphabet.cell(shown).unwrap_or(0);
            let foreign = usize::from(cell == 0);
            Some((bytes, Some(Word { start, end: start + bytes, cell, length: 1, foreign })))
        };
        let (length, word) = html::row_tag(text).map(|length| (length, None)).or_else(cell)?;
        // An attribute may hold a board of its own.
        let cells = count(&text[..length], |byte| self.alphabet.is_cell(byte));
        (cells < self.alphabet.size().scaled(FEWEST_CELLS)).then_some((length, word))
    }

    /// A run of one operator is one word, and so is the `/**` that opens a comment. `====` is a ruler.
    fn operator(&mut self, start: usize) -> Option<Word> {
        let byte = self.text[start];
        if byte == b'<'
            && let Some((length, word)) = self.markup(start)
        {
            self.offset = start + length;
            return word;
        }
        let opens_a_comment = byte == b'/' && is_a_gap(self.class_before(start));
        if opens_a_comment && let Some(length) = rest_of_an_empty_comment(self.rest()) {
            self.offset += length;
            return None;
        }
        let goes_on = |&&next: &&u8| next == byte || (next == b'*' && opens_a_comment);
        self.offset += self.rest().iter().take_while(goes_on).count();
        let length = self.offset - start;
        let word = Word { start, end: self.offset, cell: 0, length, foreign: length };
        (byte != b'=' || length < 4).then_some(word)
    }

    /// The bytes of the character at this offset, and whether it is a cell. `None` if it ends a word.
    #[inline(always)]
    fn character(&self, at: usize) -> Option<(usize, bool)> {
        match self.class(at) {
            class::LOWEST_CELL.. => Some((1, true)),
            0 if self.text[at] == b'%' && self.is_escaped_decoration(at) => None,
            0 if self.text[at] == 0 && self.is_a_lone_zero(at) => None,
            0 if self.text[at].is_ascii() => Some((1, false)),
            0 => {
                let bytes = characters(&self.text[at..]).next()?;
                let is_cell = self.alphabet.cell(bytes).is_some();
                // Drawings are mostly box characters, and Unicode's tables are slow.
                let is_a_mark = is_box_drawing(bytes)
                    || str::from_utf8(bytes).is_ok_and(|it| !it.contains(char::is_alphanumeric));
                (is_cell || !is_a_mark).then_some((bytes.len(), is_cell))
            }
            _ => None,
        }
    }

    /// The word at `start`, unless it turns out to be decoration.
    fn word(&mut self, start: usize) -> Option<Word> {
        let (text, size) = (self.text, self.alphabet.size());
        let mut word = self.longest_word(start, text.len());
        if text.get(word.end).is_some_and(|byte| !byte.is_ascii())
            && let Some(word) = self.with_stand_ins(word)
        {
            self.offset = word.end;
            return Some(word);
        }
        self.offset = word.end;
        let bytes = &text[word.span()];
        if matches!(bytes, [b'*' | b'_', ..] | [.., b'*' | b'_' | b'.' | b'!'])
            && word.length > size.side()
            && let Some(cells) = self.without_punctuation(word)
        {
            return Some(cells);
        }
        let after_slash = || self.longest_word(word.end + 1, text.len());
        match bytes {
            [] if text[start] == b'%' => self.offset += "%2C".len(),
            [] => self.offset += characters(&text[start..]).next().map_or(1, <[u8]>::len),
            // The shaft of an arrow is no blank.
            b"-" | b"--" if self.rest().starts_with(b">") => {}
            _ if word.cell != 0 && self.rest().first() != Some(&b'/') => return Some(word),
            // `5/6` is one symbol, and no cell.
            _ if self.rest().starts_with(b"/")
                && word.foreign == 0
                && self.class(word.end + 1) > b'0'
                && word.length + after_slash().length <= size.side() + 1 =>
            {
                let after = after_slash();
                let (length, foreign) = (word.length + 1 + after.length, 1 + after.foreign);
                self.offset = after.end;
                return Some(Word { end: after.end, cell: 0, length, foreign, ..word });
            }
            // The end of a comment.
            [b'*', ..] if bytes.len() < 3 && self.rest().starts_with(b"/") => {
                return Some(Word { cell: 0, foreign: word.length, ..word });
            }
            // Markdown's bold may close a label, as in `**Answer:**`.
            b"**" if self.before(start).ends_with(b":") => {}
            // As in `array([4], dtype=int8)`.
            b"dtype" if self.rest().starts_with(b"=") => {
                self.offset = self.longest_word(self.offset + 1, text.len()).end;
            }
            // The name of a function, or of a method as in `"53..7....".toCharArray()`.
            [b'.', first, _, _, ..] | [first, _, ..]
                if first.is_ascii_alphabetic()
                    && word.length < LONGEST_SYMBOL
                    && self.rest().starts_with(b"(") => {}
            // Haskell and OCaml write an optional value without brackets.
            b"Just" | b"Some" if matches!(self.rest(), [b' ', b'0'..=b'9', ..]) => {}
            // It joins the pieces of a string in source code.
            b"+" if matches!(self.before(start).trim_ascii_end(), [.., b'"' | b'\'']) => {}
            // Dashes that fill rows or a box may be blanks, and any others are a ruler.
            [_, _, _, _, ..]
                if bytes.iter().all(|byte| b"-+*".contains(byte))
                    && (word.foreign > 0
                        || !(word.length.is_multiple_of(size.side())
                            || word.length == size.box_columns())) => {}
            _ => {
                let is_mixed = word.cell == 0 && (1..word.length).contains(&word.foreign);
                if is_mixed && !stand_ins::has_another_blank(bytes, word.length, self.alphabet) {
                    word = self.without_neighbour(word);
                    self.offset = word.end;
                }
                return Some(word);
            }
        }
        None
    }

    /// The row or board that is left of a word without Markdown's emphasis and the end of a sentence. With
    /// them it is too long, so they are no blanks, unless it has such blanks too.
    #[cold]
    fn without_punctuation(&self, word: Word) -> Option<Word> {
        let (size, bytes) = (self.alphabet.size(), &self.text[word.span()]);
        let emphasis = bytes.iter().take(3).take_while(|byte| b"*_".contains(byte)).count();
        let (opening, rest) = bytes.split_at(emphasis);
        let fits = |&length: &usize| {
            rest.split_at_checked(length).is_some_and(|(cells, closing)| {
                let mut touching = opening.last().into_iter().chain(closing.first());
                length < bytes.len()
                    && closing.len() <= 4
                    && closing.iter().all(|byte| b"*_.!".contains(byte))
                    && self.alphabet.all_cells(cells)
                    && !touching.any(|mark| cells.contains(mark))
            })
        };
        let (start, length) =
            (word.start + emphasis, [size.cells(), size.side()].into_iter().find(fits)?);
        Some(self.longest_word(start, start + length))
    }

    /// The word together with the marks after it, if they stand in for cells. Text before its cells comes first.
    #[cold]
    fn with_stand_ins(&self, word: Word) -> Option<Word> {
        characters(&self.text[word.end..]).next().filter(|it| stand_ins::is_a_stand_in(it))?;
        let last_cells = self.text[word.span()].iter().rev();
        let start = word.end - last_cells.take_while(|&&it| self.alphabet.is_cell(it)).count();
        let whole = stand_ins::word_at(self.text, start, self.before(start), self.alphabet)?;
        Some(if start == word.start { whole } else { self.longest_word(word.start, start) })
    }

    /// The longest word from `start` up to `limit`. A board's worth of cells ends it, whatever follows.
    #[inline(always)]
    fn longest_word(&self, start: usize, limit: usize) -> Word {
        let mut word = Word { start, end: start, cell: 0, length: 0, foreign: 0 };
        let mut run = 0;
        while word.end < limit
            && let Some((bytes, is_cell)) = self.character(word.end)
            && (is_cell || run < self.alphabet.size().cells())
        {
            // A run that is longer than a row is mostly a whole board, which is passed in one step.
            let is_a_board = run == 10
                && self.text[word.end - 10..limit]
                    .first_chunk::<81>()
                    .is_some_and(|it| self.alphabet.is_plain(it));
            let (bytes, count) = if is_a_board { (71, 71) } else { (bytes, 1) };
            (word.end, word.length) = (word.end + bytes, word.length + count);
            word.foreign += usize::from(!is_cell);
            run = if is_cell { run + count } else { 0 };
        }
        let bytes = &self.text[word.span()];
        if (1..=LONGEST_SYMBOL).contains(&bytes.len()) {
            let ends_a_line =
                self.class(word.end) == class::LINE_END || word.end == self.text.len();
            word.cell = self.alphabet.cell(bytes).unwrap_or_else(|| {
                let symbol = without_emphasis(bytes, ends_a_line);
                // `****8****` is a row.
                let is_shorter = (1..bytes.len()).contains(&symbol.len()) && bytes.len() != 9;
                is_shorter.then(|| self.alphabet.cell(symbol)).flatten().unwrap_or(0)
            });
        }
        word
    }

    /// Text may touch cells, as in `Answer5`, `9!` and `id7xBOARD`. This is the part that comes first.
    /// One letter, repeated or not, stays with its cells: `R3` is a label, and `5xx` may have blanks.
    fn without_neighbour(&self, word: Word) -> Word {
        let bytes = &self.text[word.span()];
        let is_foreign = |byte: &&u8| !self.alphabet.is_cell(**byte);
        let is_text = |run: &[u8]| {
            let is_one_letter =
                run.iter().all(|byte| byte.is_ascii_alphabetic() && *byte == run[0]);
            !is_one_letter && run.len() < bytes.len()
        };
        let before = bytes.iter().take_while(is_foreign).count();
        let after = bytes.len() - bytes.iter().rev().take_while(is_foreign).count();
        let last_run = bytes.len() - bytes.iter().rev().take_while(|it| !is_foreign(it)).count();
        let is_before_a_board = bytes.len() - last_run >= self.alphabet.size().cells();
        match () {
            _ if is_before_a_board => self.longest_word(word.start, word.start + last_run),
            // A full stop ends a sentence, and is no blank.
            _ if bytes[before..] == *b"." => word,
            // Where letters are cells, `Column` does not start with one.
            _ if bytes.len() < self.alphabet.size().side()
                && bytes[0].is_ascii_alphabetic()
                && bytes[1..].iter().all(u8::is_ascii_lowercase) =>
            {
                word
            }
            _ if is_text(&bytes[..before]) => self.longest_word(word.start, word.start + before),
            _ if is_text(&bytes[after..]) => self.longest_word(word.start, word.start + after),
            _ => word,
        }
    }
}

/// How much of a comment follows its first slash, if it only draws a line, as `/* | */` does.
fn rest_of_an_empty_comment(rest: &[u8]) -> Option<usize> {
    let inside = rest[..rest.len().min(LONGEST_SYMBOL)].strip_prefix(b"*")?;
    let length = inside.iter().take_while(|byte| b" |*+-".contains(byte)).count();
    (inside[..length].ends_with(b"*") && inside.get(length) == Some(&b'/')).then_some(length + 2)
}

fn is_a_gap(class: u8) -> bool {
    (class::GAP..=class::PARENTHESIS_END).contains(&class)
}

/// A word without Markdown's asterisks, and without a full stop that ends its line.
pub fn without_emphasis(mut word: &[u8], ends_a_line: bool) -> &[u8] {
    if let ([cell, b'.'], true) = (word, ends_a_line) {
        return std::slice::from_ref(cell);
    }
    while let [b'*', rest @ ..] | [rest @ .., b'*'] | [rest @ .., b'*', b'.'] = word {
        word = rest;
    }
    word
}

/// Whether the character is one of those from `─` to `╿`, with which boxes are drawn.
pub fn is_box_drawing(character: &[u8]) -> bool {
    matches!(character, [0xE2, 0x94 | 0x95, _])
}

/// The runs of bytes between ASCII decoration and operators. Unlike a [`Lexer`]'s words, they need no alphabet.
pub fn plain_words(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    text.split(|&byte| CLASSES.get(byte) != 0).filter(|word| !word.is_empty())
}

/// The bytes of each UTF-8 character. A byte that is part of none counts as one.
pub fn characters(mut text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    std::iter::from_fn(move || {
        let length = match text {
            [] => return None,
            [0xC2..=0xDF, 0x80..=0xBF, ..] => 2,
            [0xE0..=0xEF, 0x80..=0xBF, 0x80..=0xBF, ..] => 3,
            [0xF0..=0xF4, 0x80..=0xBF, 0x80..=0xBF, 0x80..=0xBF, ..] => 4,
            _ => 1,
        };
        text.split_off(..length)
    })
}

#[test]
fn words_are_what_stands_between_decoration() {
    let alphabet = Alphabet::default();
    for (text, expected) in [
        ("[5, null, 3.0]", "5=5 null=. 3.0=3"),
        ("array([np.int64(7)], dtype=int8)", "7=7"),
        (r"\begin{array}{c|c} 1 & \textbf{2} \\ \hline \end{array}", "1=1 2=2"),
        ("['5' '' ' ' '3']", "5=5 ''=. ' '=. 3=3"),
        ("│ 4\u{a0}5 │ ---+--- ==== “6”。", "4=4 5=5 6=6"),
        ("Row3: **8** 9! R3 5xx", "Row 3=3 : **8**=8 9=9 ! R3 5xx"),
        ("\"53.\" + \".7.\" /* 1 */", "53. .7. /* 1=1 * /"),
        ("\x1B[1;31m5\x1B[0m3 /* | */ 4 /**/ 2", "5=5 3=3 4=4 2=2"),
        ("b'53..7....' =\"030070000\" 'a b' 1", "53..7.... 030070000 a b 1=1"),
        ("答案是9 ..", "答案是 9=9 ..=."),
    ] {
        let shown = |word: Word| match word.cell {
            0 => text[word.span()].to_owned(),
            cell => format!("{}={}", &text[word.span()], char::from(cell)),
        };
        let words = Lexer::new(text.as_bytes(), &alphabet).words().map(shown);
        assert_eq!(words.collect::<Vec<_>>().join(" "), expected);
    }
}
