//! Reads boards that have a line for each row, and decides how far a damaged one reaches.

use std::collections::VecDeque;
use std::ops::Range;

use super::alphabet::Alphabet;
use super::grid_line::{EMPTY_PLACES, GridLine, Label, LineKind, LineReader};
use super::lexer::Lexer;
use super::parse_error::{ParseError, ParseErrorKind};
use super::plausible::{are_rows_of_a_puzzle, are_unlike_numbers, could_be_a_grid, could_be_rows};
use super::thresholds::{FEWEST_CELLS, FEWEST_DIGITS, fewest_rows, most_cells};
use crate::lines::{self, is_comment, line_at};
use crate::rule::cell::{different_digits, digit_of};
use crate::rule::conflict::keeps_the_rule;
use crate::rule::kernel::Kernel;
use crate::rule::size::{MAX_CELLS, MAX_SIDE, Size};

/// How many lines may stand between two rows.
const LONGEST_BREAK: usize = 3;

/// A longer line is text, whatever follows. So the boards in minified code need not wait for its end.
const LONGEST_LINE: usize = 16 << 10;

/// After a probe has met a row, none is made for so many bytes. Among grids it would only repeat work.
const PAUSE_AMONG_GRIDS: usize = 4096;

/// What a text is taken to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Context {
    /// Only most of a grid is a damaged grid.
    FreeText,
    /// A file of grids. Even a single row is a damaged grid, and comments are passed over.
    Grids,
}

/// A board that stands in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    pub span: Range<usize>,
    /// If it is whole, its cells have been written to where the caller asked.
    pub outcome: Result<(), ParseError>,
}

#[derive(Clone, Default)]
struct Line {
    content: Range<usize>,
    is_comment: bool,
    row: GridLine,
}

/// Nine rows that make a grid, by their indices among the reader's lines.
#[derive(Clone, Copy)]
struct Rows {
    indices: [u8; MAX_SIDE],
    /// No further row follows directly.
    is_bounded: bool,
    /// Either all of its bands are set apart, or none is.
    is_even: bool,
}

/// Which [faint](LineKind::Faint) lines are rulers. The others are rows.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rulers {
    None,
    BetweenBands,
    All,
}

pub struct GridReader<'a> {
    text: &'a [u8],
    alphabet: &'a Alphabet,
    context: Context,
    /// Set if plain rows may take the fast paths. The scalar kernel takes none, which makes it their plain twin.
    pub kernel: Option<Kernel>,
    line_reader: LineReader<'a>,
    /// The lines from the one that was last asked about, as far as they have been needed.
    lines: VecDeque<Line>,
    next_line: usize,
    /// Up to where the last [probe](Self::is_soon_text) holds, and whether it met text.
    probed: (usize, bool),
    /// An answer has depended on how the text goes on after its end.
    pub has_met_the_end: bool,
}

/// Reads a field that is a grid, with no more around it than rulers and a line of column labels.
pub fn read_field(
    text: &[u8],
    alphabet: &Alphabet,
    cells: &mut [u8],
) -> Option<Result<(), ParseError>> {
    let mut reader = GridReader::new(text, alphabet, Context::FreeText, Some(Kernel::best()));
    let found = lines::lines(text).take(5).find_map(|line| reader.read(line.start, cells))?;
    let words = |part: &[u8]| {
        let words = Lexer::new(part, alphabet).words();
        words.filter(|word| part[word.span()].iter().any(u8::is_ascii_alphanumeric)).count()
    };
    let above = &text[..found.span.start];
    let side = alphabet.size().side();
    let has_labels = words(above) == side || (words(above) <= side / 2 && has_each_digit(above));
    ((words(above) == 0 || has_labels) && words(&text[found.span.end..]) == 0)
        .then_some(found.outcome)
}

/// Whether the line could be one row of a grid, perhaps with a blank that is not known.
pub fn is_a_row(line: &[u8], alphabet: &Alphabet) -> bool {
    let side = alphabet.size().side();
    let row = (line.len() >= side).then(|| LineReader::new(alphabet).read(line));
    row.is_some_and(|row| row.kind >= LineKind::Broken && usize::from(row.count) == side)
}

/// Whether the line numbers the columns of a grid, from 0 or from 1.
pub fn numbers_the_columns(line: &[u8], alphabet: &Alphabet) -> bool {
    let row = LineReader::new(alphabet).read(line);
    row.kind == LineKind::Row && row.counts_up(alphabet.size().side()) && !is_comment(line)
}

/// Whether the text is a comment of some source code, and too short to hold a board.
fn is_a_short_comment(text: &[u8], size: Size) -> bool {
    let text = text.trim_ascii();
    text.len() < size.scaled(FEWEST_CELLS)
        && (is_comment(text)
            || matches!(text, [b';', ..] | [b'/', b'*', ..] | [b'-', b'-', b' ', ..]))
}

/// Whether the text counts up, as `123 456 789` does.
fn has_each_digit(text: &[u8]) -> bool {
    let digits = || text.iter().filter(|byte| byte.is_ascii_digit());
    digits().count() > 3 && digits().is_sorted()
}

impl<'a> GridReader<'a> {
    /// Without a kernel, no line takes the fast path.
    pub fn new(
        text: &'a [u8],
        alphabet: &'a Alphabet,
        context: Context,
        kernel: Option<Kernel>,
    ) -> GridReader<'a> {
        GridReader {
            text,
            alphabet,
            context,
            kernel: kernel.filter(|&it| it != Kernel::SCALAR && alphabet.has_plain_cells()),
            line_reader: LineReader::new(alphabet),
            lines: VecDeque::new(),
            next_line: 0,
            probed: (0, false),
            has_met_the_end: false,
        }
    }

    /// The grid whose first row is the line at this offset, whole or damaged. Its span ends before the line
    /// end of its last row.
    pub fn read(&mut self, start: usize, cells: &mut [u8]) -> Option<Found> {
        while self.lines.front().is_some_and(|line| line.content.start != start) {
            self.lines.pop_front();
        }
        if self.lines.is_empty() {
            if self.context == Context::FreeText && self.is_soon_text(start) {
                return None;
            }
            self.next_line = start;
        }
        let (kind, side) = (self.kind(0), self.size().side());
        if matches!(kind, LineKind::Text | LineKind::Gap) {
            return None;
        }
        let here = self.rows_from(0).filter(|&rows| {
            let indices = rows.indices[..side].iter().map(|&index| usize::from(index));
            !self.are_other_numbers(indices) && !self.starts_with_column_numbers(rows)
        });
        if let Some(rows) = here.filter(|rows| rows.is_bounded && kind == LineKind::Row) {
            return Some(self.whole(rows, cells));
        }
        let is_sound = here.is_some_and(|rows| self.keeps_the_rule(rows));
        if self.may_be_a_caption() && !(is_sound && here.is_some_and(|rows| rows.is_bounded)) {
            let below = (1..LONGEST_BREAK)
                .find(|&index| matches!(self.kind(index), LineKind::Faint | LineKind::Row));
            let next = self.rows_from(below.unwrap_or(LONGEST_BREAK));
            if next.is_some_and(|rows| rows.is_bounded || (!is_sound && self.keeps_the_rule(rows)))
            {
                return None;
            }
        }
        // Grids may follow each other without a gap, but a few rows more belong to this one.
        let here = here.filter(|rows| {
            let after = usize::from(rows.indices[side - 1]) + 1;
            let more = (after..after + side).filter(|&index| self.kind(index) > LineKind::Gap);
            let has_more = more.count() > side / 2;
            let is_the_next_grid = |index: usize| {
                self.kind(index - 1) != LineKind::Row
                    && self.rows_from(index).is_some_and(|it| it.is_bounded && it.is_even)
            };
            rows.is_bounded
                || (has_more
                    && !(after + 1..after + side / 2 + LONGEST_BREAK).any(is_the_next_grid))
        });
        match here {
            Some(rows)
                if is_sound
                    || rows.is_bounded
                    || usize::from(rows.indices[side - 1]) >= side
                    || !self.has_slipped() =>
            {
                Some(self.whole(rows, cells))
            }
            _ => self.damaged(cells),
        }
    }

    /// Whether a line of text comes too soon for a grid to start here. In free text even a damaged 9x9 grid
    /// has six rows, so where there are no grids, only every sixth line needs to be read.
    fn is_soon_text(&mut self, start: usize) -> bool {
        if start > self.probed.0 {
            let line = (1..fewest_rows(self.size()))
                .fold(self.line_at(start), |it, _| self.line_at(it.end));
            let kind = self.read_line(line).row.kind;
            let pause = if kind == LineKind::Row { PAUSE_AMONG_GRIDS } else { 0 };
            // A line that is cut short may yet become a row.
            self.probed =
                (line.start + pause, kind == LineKind::Text && line.end < self.text.len());
        }
        self.probed.1
    }

    /// Lets reading go back to an earlier line.
    pub fn forget_the_probe(&mut self) {
        self.probed.1 = false;
    }

    /// A line that is too long is given no bytes, so each line after it is that line again.
    fn line_at(&self, start: usize) -> lines::Line<'a> {
        let near = &self.text[..self.text.len().min(start + LONGEST_LINE + "\r\n".len())];
        let line = line_at(near, start);
        if line.content_end > start + LONGEST_LINE { line_at(&near[..start], start) } else { line }
    }

    fn size(&self) -> Size {
        self.alphabet.size()
    }

    #[inline(always)]
    fn kind(&mut self, index: usize) -> LineKind {
        if index >= self.lines.len() {
            self.read_lines(index);
        }
        self.lines[index].row.kind
    }

    /// Reads on up to the line with this index. Beyond the end of the text, each line is text.
    fn read_lines(&mut self, last: usize) {
        if self.lines.is_empty() {
            self.lines.reserve(4 * self.size().side());
        }
        while self.lines.len() <= last {
            if let Some(kernel) = self.kernel {
                kernel.vectorised(
                    #[inline(always)]
                    |kernel| {
                        while self.lines.len() <= last.max(15) && self.add_plain(kernel).is_some() {
                        }
                    },
                );
            }
            if self.lines.len() <= last {
                let line = self.line_at(self.next_line);
                self.has_met_the_end |= line.end == self.text.len();
                let read = self.read_line(line);
                self.lines.push_back(read);
                self.next_line = line.end;
            }
        }
    }

    /// A comment may stand between rows. In free text it may also be a row, or hold a board of its own.
    fn read_line(&mut self, line: lines::Line) -> Line {
        let row = match self.context {
            _ if line.start == line.end => Some(GridLine::default()),
            Context::Grids if is_comment(line.content) => None,
            Context::Grids => Some(self.line_reader.read(line.content)),
            Context::FreeText => Some(self.line_reader.read(line.content)).filter(|row| {
                row.kind != LineKind::Text || !is_a_short_comment(line.content, self.size())
            }),
        };
        Line {
            content: line.start..line.content_end,
            is_comment: row.is_none(),
            row: row.unwrap_or(GridLine { kind: LineKind::Gap, ..GridLine::default() }),
        }
    }

    #[inline(always)]
    fn add_plain(&mut self, kernel: Kernel) -> Option<()> {
        let start = self.next_line;
        let (window, _) = self.text.get(start..start + 34)?.split_first_chunk()?;
        let (row, length) = GridLine::read_plain(kernel, window)?;
        let next =
            start + length + 1 + usize::from(self.text[start + length..].starts_with(b"\r\n"));
        self.lines.push_back(Line { content: start..start + length, is_comment: false, row });
        self.next_line = next;
        Some(())
    }

    /// Whether the lines with these indices are a table of numbers in free text, such as a font's metrics.
    fn are_other_numbers(&self, indices: impl ExactSizeIterator<Item = usize> + Clone) -> bool {
        let rows = indices.map(|index| &self.lines[index].row);
        let cells = rows.clone().map(|row| &row.cells[..self.size().side()]);
        self.context == Context::FreeText
            && rows.clone().filter(|row| row.is_uneven).count() * 2 > rows.len()
            && !are_unlike_numbers(self.size(), &Vec::from_iter(cells).concat())
    }

    /// Whether these rows are really the numbers of the columns and a grid without its last row, which is broken.
    fn starts_with_column_numbers(&mut self, rows: Rows) -> bool {
        let side = self.size().side();
        let after = usize::from(rows.indices[side - 1]) + 1;
        self.lines[0].row.counts_up(side)
            && self.kind(after) == LineKind::Broken
            && (usize::from(self.lines[after].row.count) == side || !self.keeps_the_rule(rows))
    }

    /// Whether the first line could also be a title, or the labels of the columns.
    fn may_be_a_caption(&self) -> bool {
        let row = &self.lines[0].row;
        // A spreadsheet pads a title with empty places.
        let is_padded = self.lines.get(1).is_some_and(|next| {
            row.blanks & !next.row.blanks & EMPTY_PLACES != 0 && next.row.cells.contains(&b'0')
        });
        is_padded
            || row.kind != LineKind::Row
            || row.label.shape != 0
            || row.counts_up(self.size().side())
    }

    /// The whole grid that starts with this line. One that ends where the rows do is preferred.
    fn rows_from(&mut self, first: usize) -> Option<Rows> {
        let with_faint_rows = self.collect_rows(first, Rulers::None);
        let has_faint_lines = || self.lines.iter().any(|line| line.row.kind == LineKind::Faint);
        if with_faint_rows.is_some_and(|rows| rows.is_bounded) || !has_faint_lines() {
            return with_faint_rows;
        }
        let others = [Rulers::BetweenBands, Rulers::All].map(|it| self.collect_rows(first, it));
        let bounded = others.into_iter().flatten().find(|rows| rows.is_bounded);
        bounded.or(with_faint_rows).or(others[1])
    }

    fn collect_rows(&mut self, first: usize, rulers: Rulers) -> Option<Rows> {
        let (size, side) = (self.size(), self.size().side());
        let mut indices = [0; MAX_SIDE];
        let (mut next, mut breaks, mut blanks) = (first, [0u32; 2], [0; 2]);
        for (row, index) in indices[..side].iter_mut().enumerate() {
            let after_last_row = next;
            loop {
                let is_between_bands =
                    next == after_last_row && row.is_multiple_of(size.box_rows());
                match (self.kind(next), rulers) {
                    (LineKind::Row, _) | (LineKind::Faint, Rulers::None) => break,
                    (LineKind::Faint, Rulers::BetweenBands) if row == 0 || !is_between_bands => {
                        break;
                    }
                    (LineKind::Gap | LineKind::Faint, _)
                        if row > 0 && next - after_last_row < LONGEST_BREAK => {}
                    _ => return None,
                }
                breaks[usize::from(self.lines[next].is_comment)] |= 1 << row;
                next += 1;
            }
            let line = &self.lines[next].row;
            blanks[usize::from(line.kind == LineKind::Faint)] |= line.blanks;
            (*index, next) = (next as u8, next + 1);
        }
        let is_bounded = self.kind(next) != LineKind::Row;
        let breaks = breaks[0] | if is_bounded { 0 } else { breaks[1] };
        // A break elsewhere, or a comment among too many rows, may be where one grid ends too soon and the next begins.
        let are_regular =
            |pitch: usize| crate::rule::bits::ones(breaks).all(|row| row % pitch == 0);
        let has_regular_breaks = are_regular(size.box_rows())
            || are_regular(size.box_columns())
            || breaks.count_ones() as usize == side - 1;
        let labels = indices[..side].iter().map(|&index| self.lines[usize::from(index)].row.label);
        let [in_rows, in_faint_rows] = blanks;
        let is_even = [1, size.box_rows(), size.box_columns(), side]
            .contains(&(breaks.count_ones() as usize + 1));
        (has_regular_breaks && in_faint_rows & !in_rows == 0 && are_alike(labels, side))
            .then_some(Rows { indices, is_bounded, is_even })
    }

    fn copy_cells(&self, rows: Rows, cells: &mut [u8]) {
        let side = self.size().side();
        for (cells, &index) in cells.chunks_exact_mut(side).zip(&rows.indices) {
            let row = &self.lines[usize::from(index)].row.cells;
            match cells.first_chunk_mut::<9>().filter(|_| side == 9) {
                Some(nine) => nine.copy_from_slice(&row[..9]),
                None => cells.copy_from_slice(&row[..side]),
            }
        }
    }

    fn keeps_the_rule(&self, rows: Rows) -> bool {
        let cells = &mut [0; MAX_CELLS][..self.size().cells()];
        self.copy_cells(rows, cells);
        keeps_the_rule(self.size(), cells)
    }

    fn whole(&self, rows: Rows, cells: &mut [u8]) -> Found {
        self.copy_cells(rows, cells);
        let last = &self.lines[usize::from(rows.indices[self.size().side() - 1])];
        Found { span: self.lines[0].content.start..last.content.end, outcome: Ok(()) }
    }

    fn starts_a_sound_grid(&mut self, index: usize) -> bool {
        self.rows_from(index).is_some_and(|rows| self.keeps_the_rule(rows))
    }

    /// Among grids without gaps, a lost or extra row shows only in where the next sound grid starts.
    fn has_slipped(&mut self) -> bool {
        let side = self.size().side();
        !self.starts_a_sound_grid(side)
            && (self.starts_a_sound_grid(side - 1) || self.starts_a_sound_grid(side + 1))
    }

    /// One damaged grid. It reaches to where the next whole one starts, as near to nine rows on as can be.
    fn damaged(&mut self, cells: &mut [u8]) -> Option<Found> {
        let (size, side) = (self.size(), self.size().side());
        // The lines that could start the next grid, each with the number of rows above it.
        let (mut starts, mut rows, mut skipped) =
            (Vec::with_capacity(2 * side + 1), Vec::with_capacity(2 * side), 0);
        for index in 0..usize::from(u8::MAX) - 4 * side {
            match self.kind(index) {
                LineKind::Text if self.context == Context::FreeText => break,
                _ if skipped > LONGEST_BREAK || rows.len() >= 2 * side => break,
                LineKind::Text | LineKind::Gap => skipped += 1,
                kind => {
                    starts.push((index, rows.len()));
                    rows.extend((kind != LineKind::Faint).then_some(index));
                    skipped = 0;
                }
            }
        }
        starts.push((usize::MAX, rows.len()));
        starts.retain(|&(_, count)| count > 0 && count < 2 * side - 1);
        starts.sort_by_key(|&(_, count)| count.abs_diff(side));
        let follows_a_break = |&(index, count): &(usize, usize)| index > rows[count - 1] + 1;
        let next = starts.iter().find(|start| match start.0 {
            usize::MAX => start.1 <= side + side / 2,
            index => self.rows_from(index).is_some_and(|next| {
                next.is_even
                    && ((next.is_bounded && follows_a_break(start)) || self.keeps_the_rule(next))
            }),
        });
        let near = starts.iter().take(3).find(|start| follows_a_break(start));
        let count = next.or(near).or(starts.first())?.1;
        let lines = || rows[..count].iter().map(|&index| &self.lines[index].row);
        let whole_rows = || lines().filter(|line| line.kind == LineKind::Row);
        let with_shape = |shape: u32| whole_rows().filter(|it| it.label.shape == shape).count();
        let shape = whole_rows().map(|line| line.label.shape).max_by_key(|&it| with_shape(it));
        // Any text may stand before the first row, if none is missing.
        let is_led_in = lines()
            .next()
            .is_some_and(|it| it.kind == LineKind::Row && Some(it.label.shape) != shape);
        let alike = shape.map_or(0, with_shape) + usize::from(is_led_in && count == side);
        let has_other_blanks = || lines().all(|line| usize::from(line.count) == side);
        // Nine constants of some source code have different names, and nine broken rows do not.
        let is_all_broken = || {
            let shape = self.lines[rows[count / 2]].row.label.shape;
            let alike = lines().filter(|line| line.label.shape == shape).count();
            // A row of nothing but an unknown blank passes for a ruler.
            let has_its_rows = count == side || (count < side && has_other_blanks());
            has_its_rows && whole_rows().count() * 2 < side && alike * 2 > side
        };
        // Fractions, dates and constants may have about nine characters too, so cells that touch must look like rows.
        let is_plausible = || {
            let cells = Vec::from_iter(lines().map(|line| &line.cells[..side])).concat();
            let are_apart = lines().filter(|line| line.is_packed).count() * 2 < count;
            if alike * 2 > count {
                return are_apart || could_be_rows(size, &cells);
            }
            is_all_broken()
                && could_be_a_grid(size, &cells)
                && (are_apart || has_other_blanks() || are_rows_of_a_puzzle(size, &cells))
        };
        let is_a_grid = match self.context {
            _ if self.lines[0].row.kind == LineKind::Faint => false,
            Context::Grids => {
                whole_rows().any(|line| line.label.shape == 0 || count >= 3)
                    || (count >= side - 1 && has_other_blanks())
            }
            Context::FreeText => {
                (size.scaled(FEWEST_CELLS)..=most_cells(size))
                    .contains(&(count * side))
                    // At 4x4, a list of moves such as `(1,2) = 3` has a row's width.
                    && !lines().all(|line| line.foreign == '=')
                    && is_plausible()
                    && !self.are_other_numbers(rows[..count].iter().copied())
                    && different_digits(lines().flat_map(|line| line.cells)) >= FEWEST_DIGITS
            }
        };
        let is_odd =
            |line: &GridLine| line.kind == LineKind::Broken || Some(line.label.shape) != shape;
        let foreign =
            lines().flat_map(|line| &line.cells[..side]).filter(|&&cell| cell == 0).count();
        let damage = match lines().enumerate().find(|(_, line)| is_odd(line)) {
            _ if count != side => ParseErrorKind::RowCount { rows: count, side },
            Some((row, line)) => line.damage(row, foreign, size),
            None => {
                let is_irregular = |row: &usize| {
                    rows[*row] > rows[row - 1] + 1 && !row.is_multiple_of(size.box_rows())
                };
                match (1..side).find(is_irregular) {
                    Some(after_row) => ParseErrorKind::GridInterrupted { after_row },
                    None => lines().next()?.damage(0, foreign, size),
                }
            }
        };
        cells
            .chunks_mut(side)
            .zip(lines())
            .for_each(|(row, line)| row.copy_from_slice(&line.cells[..side]));
        let span = self.lines[0].content.start..self.lines[rows[count - 1]].content.end;
        is_a_grid.then_some(Found { span, outcome: Err(damage.into()) })
    }
}

impl GridLine {
    fn counts_up(&self, side: usize) -> bool {
        self.cells[..side].iter().map(|&cell| digit_of(cell)).is_sorted_by(|a, b| a + 1 == *b)
    }

    /// What is wrong with this line as the row with this index, in a grid with so many foreign symbols.
    fn damage(&self, row: usize, foreign: usize, size: Size) -> ParseErrorKind {
        let (side, count) = (size.side(), usize::from(self.count));
        let column = self.cells[..side].iter().position(|&cell| cell == 0);
        match column.filter(|_| count == side) {
            Some(column) => {
                let cell = size.cell(row * side + column);
                let found = (!self.is_foreign_long).then_some(self.foreign);
                ParseErrorKind::Foreign { found, cell, count: foreign }
            }
            None if count != side || self.label.is_like_a_cell => {
                let cells = count + usize::from(self.label.is_like_a_cell);
                ParseErrorKind::RowLength { row: row + 1, cells, side }
            }
            None => ParseErrorKind::RowLabel { row: row + 1 },
        }
    }
}

/// Whether the labels are the same but for a counter that goes up. Any text may stand before the first row
/// if the others have none, as in `board = [[5, 3, ...`, or all have one without a counter, such as `+`, or
/// if it ends with the first counter, as in `Here it is: Row 1:`.
#[inline(always)]
fn are_alike(labels: impl Iterator<Item = Label> + Clone, side: usize) -> bool {
    let (Some(first), rest) = (labels.clone().next(), labels.clone().skip(1)) else { return false };
    let shape = rest.clone().next().map_or(0, |second| second.shape);
    let goes_on = Label { shape, ..Label::default() };
    if rest.clone().all(|label| label == goes_on) && (shape == 0 || first.shape != 0) {
        return !first.is_like_a_cell;
    }
    let counts_up = (1..=2).contains(&first.counter)
        && labels.clone().is_sorted_by(|a, b| a.counter < b.counter)
        && labels.clone().all(|label| usize::from(label.counter) <= side + 2);
    let is_fixed = rest.clone().all(|label| label.counter == first.counter)
        && !(first.is_like_a_cell && first.counter > 0);
    let starts_alike = first.shape == shape || (counts_up && !first.is_like_a_cell);
    rest.clone().all(|label| label.shape == shape) && starts_alike && (counts_up || is_fixed)
}
