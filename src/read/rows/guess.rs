//! The fast path through a table.
//!
//! It jumps over the 81 bytes where a board should be, and reads only the few bytes around them.
//! The kernel looks at those 81 anyway: if they are all cells, no line end, quote or separator hides
//! among them, and the guess was right. At anything unusual this gives up on the row, which is
//! then read carefully.

use super::list::{Row, Rows, Slot};
use crate::read::MAX_ROW;
use crate::read::layout::Table;
use crate::read::lines::BOM;
use crate::read::record::Separator;

/// The fields to pass over on the way to the boards.
#[derive(Clone, Copy)]
pub struct Plan {
    separator: Separator,
    before: usize,
    /// The fields between board and solution, if there is a solution.
    between: Option<usize>,
    solution_first: bool,
}

impl Plan {
    pub fn new(table: &Table) -> Option<Plan> {
        let is_spread = table.board.spread.is_some()
            || table.solution.is_some_and(|column| column.spread.is_some());
        if is_spread || table.separator == Separator::None {
            return None;
        }
        let (board, solution) = (table.board.index, table.solution.map(|column| column.index));
        Some(Plan {
            separator: table.separator,
            before: board.min(solution.unwrap_or(board)),
            between: solution.map(|solution| solution.abs_diff(board) - 1),
            solution_first: solution.is_some_and(|solution| solution < board),
        })
    }

    /// Adds rows from `start` on for as long as it can, and returns where it stopped.
    pub fn guess_rows(&self, text: &[u8], start: usize, rows: &mut Rows) -> usize {
        match (self.separator, self.between) {
            (Separator::Byte(separator), None) => {
                self.walk::<_, false>(Delimited(separator), text, start, rows)
            }
            (Separator::Byte(separator), Some(_)) => {
                self.walk::<_, true>(Delimited(separator), text, start, rows)
            }
            (_, None) => self.walk::<_, false>(Spaced, text, start, rows),
            (_, Some(_)) => self.walk::<_, true>(Spaced, text, start, rows),
        }
    }

    #[inline(never)]
    fn walk<D: Dialect, const PAIRS: bool>(
        self,
        dialect: D,
        text: &[u8],
        mut start: usize,
        rows: &mut Rows,
    ) -> usize {
        // Locals stay in registers; fields behind `rows` would be stored for every row.
        let (mut list, mut line) = (std::mem::take(&mut rows.list), rows.lines);
        while let Some((board, solution, end)) = self.row::<D, PAIRS>(dialect, text, start) {
            list.push(Row { start: start as u32, end: end as u32, line, board, solution });
            (start, line) = (end, line + 1);
        }
        (rows.list, rows.lines) = (list, line);
        start
    }

    #[inline(always)]
    fn row<D: Dialect, const PAIRS: bool>(
        self,
        dialect: D,
        text: &[u8],
        start: usize,
    ) -> Option<(Slot, Slot, usize)> {
        let pass_fields = |count: usize, at: usize| {
            (0..count).try_fold(at, |at, _| dialect.separator(text, dialect.field(text, at)?))
        };
        if self.before > 0 && *text.get(start)? == BOM[0] {
            return None;
        }
        let (first, mut at) = board(text, pass_fields(self.before, start)?)?;
        let mut second = Slot::ABSENT;
        if PAIRS {
            (second, at) = board(text, pass_fields(self.between?, dialect.separator(text, at)?)?)?;
        }
        if !matches!(text.get(at)?, b'\n' | b'\r') {
            at = dialect.rest_of_row(text, at)?;
        }
        let end =
            if text[at] == b'\r' && text.get(at + 1) == Some(&b'\n') { at + 2 } else { at + 1 };
        let (board, solution) =
            if PAIRS && self.solution_first { (second, first) } else { (first, second) };
        (at - start <= MAX_ROW).then_some((board, solution, end))
    }
}

/// The place of a board that starts at `at`, with or without quotes, and where it ends.
#[inline(always)]
fn board(text: &[u8], at: usize) -> Option<(Slot, usize)> {
    match *text.get(at)? {
        b'"' => (*text.get(at + 82)? == b'"').then_some((Slot::in_text(at + 1), at + 83)),
        b'*'..=b'9' | b'_' => Some((Slot::in_text(at), at + 81)),
        _ => None,
    }
}

trait Dialect: Copy {
    /// From a field's start to its end.
    fn field(self, text: &[u8], at: usize) -> Option<usize>;
    /// From a field's end to the start of the next.
    fn separator(self, text: &[u8], at: usize) -> Option<usize>;
    /// From a field's end, which is not the line's, to the line end.
    fn rest_of_row(self, text: &[u8], at: usize) -> Option<usize>;
}

#[derive(Clone, Copy)]
struct Delimited(u8);

impl Dialect for Delimited {
    #[inline(always)]
    fn field(self, text: &[u8], at: usize) -> Option<usize> {
        if *text.get(at)? != b'"' {
            return find(
                text,
                at,
                |word| below(word, b'\r' + 1) | equal(word, self.0),
                |byte| byte == self.0 || is_line_end(byte),
            );
        }
        let mut at = at;
        // Two quotes inside read as one quoted stretch straight after another.
        while *text.get(at)? == b'"' {
            at = find(
                text,
                at + 1,
                |word| below(word, b'\r' + 1) | equal(word, b'"'),
                |byte| byte == b'"' || is_line_end(byte),
            )?;
            at = (text[at] == b'"').then_some(at + 1)?;
        }
        Some(at)
    }

    #[inline(always)]
    fn separator(self, text: &[u8], at: usize) -> Option<usize> {
        let mut next = (*text.get(at)? == self.0).then_some(at + 1)?;
        // A quote after a space opens nothing, so the space cannot simply be dropped there.
        if *text.get(next)? == b' ' && *text.get(next + 1)? != b'"' {
            next += 1;
        }
        Some(next)
    }

    #[inline(always)]
    fn rest_of_row(self, text: &[u8], mut at: usize) -> Option<usize> {
        if text[at] != self.0 {
            return None;
        }
        let stop =
            find(text, at, |word| below(word, b'"' + 1), |byte| byte == b'"' || is_line_end(byte))?;
        if text[stop] != b'"' {
            return Some(stop);
        }
        while !is_line_end(*text.get(at)?) {
            at = self.field(text, self.separator(text, at)?)?;
        }
        Some(at)
    }
}

#[derive(Clone, Copy)]
struct Spaced;

impl Dialect for Spaced {
    #[inline(always)]
    fn field(self, text: &[u8], at: usize) -> Option<usize> {
        let end = find(text, at, |word| below(word, b' ' + 1), |_| true)?;
        (end > at && text[at] != b'"').then_some(end)
    }

    #[inline(always)]
    fn separator(self, text: &[u8], at: usize) -> Option<usize> {
        let mut next = at;
        while matches!(text.get(next)?, b' ' | b'\t') {
            next += 1;
        }
        (next > at).then_some(next)
    }

    #[inline(always)]
    fn rest_of_row(self, text: &[u8], at: usize) -> Option<usize> {
        if !matches!(text[at], b' ' | b'\t') {
            return None;
        }
        find(text, at, |word| below(word, b'\r' + 1), is_line_end)
    }
}

#[inline(always)]
fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

const ONES: u64 = u64::from_le_bytes([1; 8]);

/// Marks the first byte of `word` below `limit` by its top bit. Later marks may be false.
#[inline(always)]
fn below(word: u64, limit: u8) -> u64 {
    word.wrapping_sub(ONES * u64::from(limit)) & !word & (ONES << 7)
}

#[inline(always)]
fn equal(word: u64, byte: u8) -> u64 {
    below(word ^ (ONES * u64::from(byte)), 1)
}

/// The first wanted byte from `at` on, eight at a time: fields are too short for `memchr` to pay.
/// `marks` may mark more than is wanted. Gives up within eight bytes of the end.
#[inline(always)]
fn find(
    text: &[u8],
    mut at: usize,
    marks: impl Fn(u64) -> u64,
    is_wanted: impl Fn(u8) -> bool,
) -> Option<usize> {
    loop {
        let bytes = text.get(at..)?.first_chunk::<8>()?;
        let marked = marks(u64::from_le_bytes(*bytes));
        if marked == 0 {
            at += 8;
            continue;
        }
        let first = marked.trailing_zeros() as usize / 8;
        if is_wanted(bytes[first]) {
            return Some(at + first);
        }
        at += first + 1;
    }
}
