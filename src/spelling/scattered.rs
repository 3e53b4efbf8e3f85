//! Reads a board whose rows are scattered among other text:
//!
//! ```text
//! row = new int[] {5, 3, 0, 0, 7, 0, 0, 0, 0};
//! rows.add(row);
//! row = new int[] {6, 0, 0, 1, 9, 5, 0, 0, 0};
//! ```
//!
//! The text between two rows is a *joint*. If the joints are alike, they are decoration, whatever they say.
//! If they are not, or a row is missing, the board is damaged. Rows alone are weak evidence, so the cells
//! must also be [plausible](super::plausible).

use std::ops::Range;

use super::alphabet::Alphabet;
use super::grid_line::names_another_unit;
use super::lexer::{Lexer, Token, Word};
use super::plausible::{have_sound_rows, nearly_keep_the_rule};
use super::stand_ins::{has_another_blank, symbols};
use super::thresholds::{FEWEST_CELLS, fewest_rows};

/// Rows that are more bytes apart belong to different boards.
const LONGEST_JOINT: usize = 256;

/// Words that follow each other and have the same number of cells.
#[derive(Clone, Default)]
struct Stretch {
    span: Range<usize>,
    /// Its first byte, which may be a counter or a bullet. In a row without either, it is zero.
    label: u8,
    /// How many cells each word has.
    width: usize,
    words: usize,
    /// Its full stop may also be one blank too many.
    may_be_too_long: bool,
}

impl Stretch {
    fn cells(&self) -> usize {
        self.width * self.words
    }
}

struct Row {
    /// The stretch that it is, or is part of.
    stretch: Stretch,
    /// How many words the joint before it has.
    joint: usize,
}

impl Row {
    fn span(&self) -> Range<usize> {
        self.stretch.span.clone()
    }

    /// Whether the next row is written like this one, with the same bullet or the next counter.
    fn goes_with(&self, next: &Row) -> bool {
        let (this, next) = (&self.stretch, &next.stretch);
        next.label.wrapping_sub(this.label) == u8::from(!b"\0-*".contains(&this.label))
            && (this.width, this.may_be_too_long) == (next.width, next.may_be_too_long)
    }
}

/// Gathers rows from the tokens of a text.
pub struct ScatteredRows<'a> {
    text: &'a [u8],
    alphabet: &'a Alphabet,
    rows: Vec<Row>,
    /// The cells of the rows, and then those of the stretch. An unknown blank is zero.
    cells: Vec<u8>,
    stretch: Stretch,
    /// How many words have come since the last row.
    joint: usize,
    /// Where a bracket opened, if only cells have come since. A line end then does not end the row.
    list_start: Option<usize>,
    /// The text is now about columns or boxes, which have as many cells as rows.
    is_about_other_units: bool,
    /// The first rows are a whole board, and the row after them is not joined alike.
    has_left_a_board: bool,
}

/// Reads a field that is such a board, whole, with no more words before or after it than a joint has.
pub fn read_field(text: &[u8], alphabet: &Alphabet, cells: &mut [u8]) -> Option<()> {
    let (mut scattered, side) = (ScatteredRows::new(text, alphabet), alphabet.size().side());
    let mut lexer = Lexer::new(text, alphabet);
    while let Some(token) = lexer.next() {
        scattered.note(token, lexer.offset);
    }
    scattered.end_stretch();
    let rows = &scattered.rows;
    let longest_joint = rows.iter().skip(1).map(|row| row.joint).max()?;
    let is_bare = longest_joint > 0 && rows[0].joint.max(scattered.joint) <= longest_joint;
    (is_bare
        && rows.len() == side
        && !scattered.cells.contains(&0)
        && scattered.are_joined_alike(0))
    .then(|| cells.copy_from_slice(&scattered.cells))
}

impl<'a> ScatteredRows<'a> {
    pub fn new(text: &'a [u8], alphabet: &'a Alphabet) -> ScatteredRows<'a> {
        ScatteredRows {
            text,
            alphabet,
            rows: Vec::new(),
            cells: Vec::new(),
            stretch: Stretch::default(),
            joint: 0,
            list_start: None,
            is_about_other_units: false,
            has_left_a_board: false,
        }
    }

    /// Whether nothing that it has seen could be part of a board.
    pub fn is_idle(&self) -> bool {
        self.cells.is_empty() && self.list_start.is_none()
    }

    /// Whether the text from this offset on can no longer change what the first rows are.
    pub fn is_complete(&self, offset: usize) -> bool {
        self.rows.last().is_some_and(|last| {
            let joint_end = if self.stretch.words > 0 { self.stretch.span.start } else { offset };
            joint_end > last.span().end + LONGEST_JOINT
                || self.has_left_a_board
                || self.rows.len() > 2 * self.alphabet.size().side()
        })
    }

    /// Takes the next token, which ends at this offset.
    #[inline(always)]
    pub fn note(&mut self, token: Token, end: usize) {
        match token {
            Token::Word(word) => self.add(word),
            Token::LineEnd if self.list_start.is_some() => {}
            _ => {
                self.end_stretch();
                self.list_start = (token == Token::Open).then(|| end - 1);
            }
        }
    }

    #[inline(always)]
    fn add(&mut self, word: Word) {
        let (size, bytes) = (self.alphabet.size(), &self.text[word.span()]);
        if word.cell == 0 && word.foreign == word.length {
            return self.add_to_the_joint(bytes);
        }
        // A full stop after a row ends a sentence.
        let earlier = if word.length == self.stretch.width + 1 { self.stretch.cells() } else { 0 };
        let has_a_stop =
            word.cell == 0 && earlier + word.length == size.side() + 1 && bytes.ends_with(b".");
        let width = if word.cell == 0 { word.length - usize::from(has_a_stop) } else { 1 };
        let is_a_ruler = || bytes.iter().all(|byte| b"-*".contains(byte));
        let is_part_of_a_row = word.cell != 0
            || ([1, size.box_columns(), size.side()].contains(&width)
                && (word.foreign == 0 || has_another_blank(bytes, width, self.alphabet))
                && !is_a_ruler());
        if !is_part_of_a_row {
            return self.add_to_the_joint(bytes);
        }
        if width != self.stretch.width {
            self.end_stretch();
        }
        if self.cells.is_empty() {
            self.cells.reserve(2 * self.alphabet.size().cells());
            self.rows.reserve(2 * self.alphabet.size().side());
        }
        if self.stretch.words == 0 {
            let start = self.list_start.unwrap_or(word.start);
            self.stretch =
                Stretch { span: start..start, label: bytes[0], width, ..Stretch::default() };
        }
        (self.stretch.span.end, self.stretch.words) = (word.end, self.stretch.words + 1);
        self.stretch.may_be_too_long = has_a_stop && width > 1;
        if word.cell != 0 {
            self.cells.push(word.cell);
        } else {
            let symbols = symbols(bytes, self.alphabet).take(width);
            self.cells.extend(symbols.map(|symbol| self.alphabet.cell(symbol).unwrap_or(0)));
        }
    }

    #[inline(always)]
    fn add_to_the_joint(&mut self, word: &[u8]) {
        self.end_stretch();
        (self.joint, self.list_start) = (self.joint + 1, None);
        if !self.rows.is_empty() {
            let names_a_row = word.get(..3).is_some_and(|it| it.eq_ignore_ascii_case(b"row"));
            self.is_about_other_units =
                !names_a_row && (self.is_about_other_units || names_another_unit(word));
        }
    }

    #[inline(always)]
    fn end_stretch(&mut self) {
        if self.stretch.words > 0 {
            self.judge_stretch();
        }
    }

    /// A stretch is kept if it is whole rows, with at most a label before them.
    fn judge_stretch(&mut self) {
        let (size, side) = (self.alphabet.size(), self.alphabet.size().side());
        let (mut stretch, first) = (std::mem::take(&mut self.stretch), self.rows.len() * side);
        let count = self.cells.len() - first;
        let labels = usize::from(stretch.width == 1 && count % side == 1);
        let is_rows = (side..size.scaled(FEWEST_CELLS)).contains(&count) && count % side == labels;
        if !is_rows || self.is_about_other_units {
            self.cells.truncate(first);
            self.joint += stretch.words;
            return;
        }
        self.cells.drain(first..first + labels);
        self.joint += labels;
        if labels == 0 {
            stretch.label = 0;
        }
        for _ in 0..count / side {
            let joint = std::mem::take(&mut self.joint);
            self.rows.push(Row { stretch: stretch.clone(), joint });
        }
        self.has_left_a_board =
            self.rows.len() == side + 1 && self.are_joined_alike(0) && !self.are_joined_alike(1);
    }

    /// Where the board is that starts the rows before this offset, whole or damaged. It forgets all rows.
    #[inline(always)]
    pub fn take_board(&mut self, end: usize) -> Option<Range<usize>> {
        if self.is_idle() {
            return None;
        }
        self.end_stretch();
        self.rows.retain(|row| row.span().end <= end);
        let board = self.board();
        self.rows.clear();
        self.cells.clear();
        (self.list_start, self.is_about_other_units, self.has_left_a_board) = (None, false, false);
        board
    }

    fn board(&self) -> Option<Range<usize>> {
        let rows = self.rows_of_the_board()?;
        let (size, side) = (self.alphabet.size(), self.alphabet.size().side());
        let cells = &self.cells[rows.start * side..rows.end * side];
        let is_whole = || rows.len() == side && self.are_joined_alike(rows.start);
        let span = self.rows[rows.start].span().start..self.rows[rows.end - 1].span().end;
        // One mark between the rows, as in `12../..3./`, is as sure a sign as a line end would be.
        let is_sure = || span.len() < size.cells() + side || have_sound_rows(size, cells);
        (nearly_keep_the_rule(size, cells) || (is_whole() && is_sure())).then_some(span)
    }

    /// The indices of the first board's rows. The joint between two boards mostly differs from those inside
    /// them, which shows where the next one starts.
    fn rows_of_the_board(&self) -> Option<Range<usize>> {
        let (size, count) = (self.alphabet.size(), self.rows.len());
        let (side, fewest) = (size.side(), fewest_rows(size));
        (count >= fewest).then_some(())?;
        let first = (0..count).find(|&row| self.are_joined_alike(row)).unwrap_or(count);
        let starts = (first..count).take_while(|&row| self.are_joined_alike(row)).count();
        Some(match starts {
            // Other rows may stand around a board, such as the numbers of its columns.
            1 if first < fewest => first..first + side,
            // The last row of a damaged board also fits before `Row 1:`.
            1 | 2 if first >= fewest => 0..first + starts - 1,
            // A few rows more are no further board, so they belong to this one.
            _ if count <= side + side / 2 => 0..count,
            _ if first == 0 => 0..side,
            // A bad cell has most likely cost it one row.
            _ => 0..side - 1,
        })
    }

    /// Whether a board's rows from this one on have joints of as many words, whose numbers do not go down.
    /// The joints between bands may differ from the others.
    fn are_joined_alike(&self, first: usize) -> bool {
        let size = self.alphabet.size();
        let Some(rows) = self.rows.get(first..first + size.side()) else { return false };
        let model =
            |index: usize| if index.is_multiple_of(size.box_rows()) { size.box_rows() } else { 1 };
        let numbers = rows.windows(2).filter_map(|pair| {
            let joint = self.text.get(pair[0].span().end..pair[1].span().start)?;
            let digits = joint.iter().filter(|byte| byte.is_ascii_digit());
            digits
                .map(|digit| u64::from(digit - b'0'))
                .reduce(|sum, digit| sum.saturating_mul(10).saturating_add(digit))
        });
        (1..rows.len()).all(|index| rows[index].joint == rows[model(index)].joint)
            && rows.is_sorted_by(Row::goes_with)
            && numbers.is_sorted()
    }
}
