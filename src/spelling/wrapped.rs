//! Reads a board whose cells are all wrapped in the same text, as in `[5u8, 3u8, ...`, `$5$ & $3$` and
//! `<b>5</b><b>3</b>`. Text that stands between all the cells of a row is decoration, whatever it says.
//!
//! That text is the *separator*. It is whatever first repeats between three cells. A row ends where something
//! else follows a cell, and the next starts where the separator is met again.

use std::ops::Range;

use super::alphabet::Alphabet;
use super::grid::Found;
use super::lexer::{Lexer, Word};
use super::parse_error::{ParseError, ParseErrorKind};
use super::plausible::could_be_rows;
use super::thresholds::{FEWEST_CELLS, FEWEST_DIGITS, most_cells};
use crate::rule::cell::different_digits;
use crate::rule::size::Size;

const LONGEST_SEPARATOR: usize = 48;

/// How far one row's last cell may be from the next row's first.
const LONGEST_ROW_BREAK: usize = 2 * LONGEST_SEPARATOR;

/// How far reading looks beyond the last cell that it takes.
pub const LOOK_AHEAD: usize = LONGEST_ROW_BREAK + LONGEST_SEPARATOR + 5;

/// Cells with one separator.
pub struct Series {
    /// The board that they start with, whole or damaged, if there is one.
    pub board: Option<Found>,
    pub cells: Vec<u8>,
    /// Where the last cell that was looked at ends.
    pub end: usize,
    /// Set if the first row is too long for a board, so that none of its cells starts one.
    pub long_row_end: Option<usize>,
}

struct Row {
    span: Range<usize>,
    /// How many cells it has.
    length: usize,
}

struct Reader<'a> {
    text: &'a [u8],
    alphabet: &'a Alphabet,
    separator: &'a [u8],
}

/// The series whose first cell is at this offset.
pub fn read(text: &[u8], first: usize, alphabet: &Alphabet) -> Option<Series> {
    let (reader, size) = (Reader::at(text, first, alphabet)?, alphabet.size());
    let count = |rows: &[Row]| rows.iter().map(|row| row.length).sum::<usize>();
    let mut all_rows =
        std::iter::successors(Some(reader.row(first)), |row| reader.row_after(row)).peekable();
    let mut rows = Vec::new();
    // A row is taken if it brings the count nearer to a board's. Where a bad cell has cost a few, the next board stays whole.
    while let Some(row) =
        all_rows.next_if(|row| rows.is_empty() || 2 * count(&rows) + row.length <= 2 * size.cells())
    {
        rows.push(row);
    }
    // A few rows more are no further board, so they belong to this one.
    let more: Vec<_> = all_rows.take(size.side()).collect();
    let end = more.last().or(rows.last())?.span.end;
    if count(&more) < size.scaled(FEWEST_CELLS) {
        rows.extend(more);
    }
    let symbols = rows.iter().flat_map(|row| reader.cells_from(row.span.start));
    let cells: Vec<u8> =
        symbols.take(size.cells()).flat_map(|it| alphabet.cell(&text[it])).collect();
    let lengths: Vec<usize> = rows.iter().map(|row| row.length).collect();
    let span = first..rows.last()?.span.end;
    let board = outcome(&lengths, size)
        .filter(|_| different_digits(cells.iter().copied()) >= FEWEST_DIGITS)
        // Many short rows are as often versions, such as `4_1_0`.
        .filter(|_| rows.len() <= 2 * size.side() || could_be_rows(size, &cells))
        .map(|outcome| Found { span, outcome });
    let long_row_end = (lengths[0] > size.cells()).then_some(rows[0].span.end);
    Some(Series { board, cells, end, long_row_end })
}

/// Whether rows of these lengths are a whole board, a damaged one, or none.
fn outcome(lengths: &[usize], size: Size) -> Option<Result<(), ParseError>> {
    let (count, side) = (lengths.iter().sum::<usize>(), size.side());
    // A flat list may be broken into lines of any one length.
    let is_even = lengths.iter().all(|length| length.is_multiple_of(size.box_columns()))
        || lengths.iter().rev().skip(1).all(|&length| length == lengths[0]);
    if count == size.cells() && is_even {
        return Some(Ok(()));
    }
    // A bad cell cuts its row in two, and a piece of one or two cells is passed over.
    let is_nearly_flat = lengths.len() <= 2 && count.abs_diff(size.cells()) <= size.box_columns();
    let near_rows = lengths.iter().filter(|length| length.abs_diff(side) <= 1).count();
    let is_nearly_a_grid = near_rows + 2 >= side.max(5) && count <= most_cells(size) + side;
    let damage = match lengths.iter().position(|&length| length != side) {
        Some(row) if count == size.cells() => {
            ParseErrorKind::RowLength { row: row + 1, cells: lengths[row], side }
        }
        _ => ParseErrorKind::length(count, size),
    };
    (is_nearly_flat || is_nearly_a_grid).then_some(Err(damage.into()))
}

/// Reads a field that is such a board, with no more around it than may stand between its rows.
pub fn read_field(
    text: &[u8],
    alphabet: &Alphabet,
    cells: &mut [u8],
) -> Option<Result<(), ParseError>> {
    let firsts = (0..text.len().min(LONGEST_ROW_BREAK))
        .filter(|&at| lone_cell(text, at, alphabet).is_some());
    // The two bullets of a nested list look like cells.
    let series =
        firsts.take(3).find_map(|at| read(text, at, alphabet).filter(|it| it.board.is_some()))?;
    let found = series.board.filter(|it| text.len() - it.span.end <= LONGEST_ROW_BREAK)?;
    Some(found.outcome.map(|()| cells.copy_from_slice(&series.cells)))
}

/// Where the cell is that starts here, unless it is part of a longer number, such as `0.5`, `-1` or, at 9x9, `12`.
fn lone_cell(text: &[u8], at: usize, alphabet: &Alphabet) -> Option<Range<usize>> {
    let end = at + if matches!(text.get(at..)?, [b'0'..=b'9', b'0'..=b'9', ..]) { 2 } else { 1 };
    (!matches!(text[..at], [.., b'0'..=b'9' | b'.' | b'-'])
        && !text.get(end).is_some_and(u8::is_ascii_digit)
        && alphabet.cell(text.get(at..end)?).is_some())
    .then_some(at..end)
}

impl<'a> Reader<'a> {
    /// Finds the separator after the cell at this offset. It must be more than the usual decoration.
    fn at(text: &'a [u8], first: usize, alphabet: &'a Alphabet) -> Option<Reader<'a>> {
        let after = &text[lone_cell(text, first, alphabet)?.end..];
        // The byte after the first cell comes again after the second, which has one character or two digits.
        let (&start, rest) = after[..after.len().min(LONGEST_SEPARATOR + 2)].split_first()?;
        memchr::memchr_iter(start, rest)
            .filter(|&last| last > 0 && alphabet.is_cell(after[last]))
            .map(|last| &after[..last - usize::from(after[last - 1].is_ascii_digit())])
            .map(|separator| Reader { text, alphabet, separator })
            .find(|it| it.cells_from(first).nth(2).is_some())
            .filter(|it| Lexer::new(it.separator, alphabet).words().next().is_some())
    }

    /// The cell at this offset, and all that the separator leads to.
    fn cells_from(&self, first: usize) -> impl Iterator<Item = Range<usize>> {
        std::iter::successors(lone_cell(self.text, first, self.alphabet), |cell| {
            self.text[cell.end..].starts_with(self.separator).then_some(())?;
            lone_cell(self.text, cell.end + self.separator.len(), self.alphabet)
        })
    }

    fn row(&self, first: usize) -> Row {
        let add =
            |row: Row, cell: Range<usize>| Row { span: first..cell.end, length: row.length + 1 };
        self.cells_from(first).fold(Row { span: first..first, length: 0 }, add)
    }

    fn row_after(&self, Row { span: row, .. }: &Row) -> Option<Row> {
        let starts_a_row = |&at: &usize| self.cells_from(at).nth(1).is_some();
        let first = (row.end..=row.end + LONGEST_ROW_BREAK).find(starts_a_row)?;
        // A board that stands between two rows must not be passed over.
        let (between, size) = (&self.text[row.end..first], self.alphabet.size());
        let mut words = Lexer::new(between, self.alphabet).words();
        let is_a_board = |word: Word| word.length - word.foreign >= size.scaled(FEWEST_CELLS);
        (!words.any(is_a_board)).then(|| self.row(first))
    }
}
