//! The fast path through a table.
//!
//! It jumps over the 81 bytes where a board should be, and reads only the few bytes around them.
//! The kernel looks at those 81 anyway: if they are all cells, no line end, quote or separator hides
//! among them, and the guess was right. At anything unusual this gives up on the row, which is
//! then read carefully.

use super::alike;
use super::list::{Row, Rows, Slot};
use crate::read::MAX_ROW;
use crate::read::layout::Table;
use crate::read::lines::BOM;
use crate::read::record::Separator;
use crate::rule::kernel::Kernel;
use crate::rule::kernel::window::WINDOW;

/// The fields to pass over on the way to the boards.
#[derive(Clone, Copy)]
pub struct Plan {
    kernel: Kernel,
    separator: Separator,
    before: usize,
    /// The fields between board and solution, if there is a solution.
    between: Option<usize>,
    solution_first: bool,
}

impl Plan {
    pub fn new(table: &Table, kernel: Kernel) -> Option<Plan> {
        let is_spread = table.board.spread.is_some()
            || table.solution.is_some_and(|column| column.spread.is_some());
        if is_spread || table.separator == Separator::None {
            return None;
        }
        let (board, solution) = (table.board.index, table.solution.map(|column| column.index));
        Some(Plan {
            kernel,
            separator: table.separator,
            before: board.min(solution.unwrap_or(board)),
            between: solution.map(|solution| solution.abs_diff(board) - 1),
            solution_first: solution.is_some_and(|solution| solution < board),
        })
    }

    /// Adds rows from `start` on for as long as it can, and returns where it stopped.
    pub fn guess_rows(&self, text: &[u8], start: usize, rows: &mut Rows) -> usize {
        self.kernel.vectorised(
            #[inline(always)]
            |kernel| match (self.separator, self.between) {
                (Separator::Byte(separator), None) => {
                    self.walk::<_, false>(Delimited { kernel, separator }, text, start, rows)
                }
                (Separator::Byte(separator), _) => {
                    self.walk::<_, true>(Delimited { kernel, separator }, text, start, rows)
                }
                (_, None) => self.walk::<_, false>(Spaced { kernel }, text, start, rows),
                (_, _) => self.walk::<_, true>(Spaced { kernel }, text, start, rows),
            },
        )
    }

    #[inline(always)]
    fn walk<D: Dialect, const PAIRS: bool>(
        self,
        dialect: D,
        text: &[u8],
        mut start: usize,
        rows: &mut Rows,
    ) -> usize {
        while let Some((board, solution, end)) = self.row::<D, PAIRS>(dialect, text, start) {
            let mut last =
                Row { start: start as u32, end: end as u32, line: rows.lines, board, solution };
            rows.listed.push(last);
            if rows.listed.len() == 1 {
                rows.twins = alike::count_twins(text, last);
                last = last.moved_down(rows.twins);
            } else if rows.listed.len().is_multiple_of(8) {
                // Only now and then, as in some tables no row is like another.
                alike::add_cousins::<PAIRS>(
                    self.kernel,
                    &mut rows.listed,
                    text,
                    self.separator,
                    self.before,
                );
                last = rows.listed[rows.listed.len() - 1];
            }
            (start, rows.lines) = (last.end as usize, last.line + 1);
        }
        start
    }

    #[inline(always)]
    fn row<D: Dialect, const PAIRS: bool>(
        self,
        dialect: D,
        text: &[u8],
        start: usize,
    ) -> Option<(Slot, Slot, usize)> {
        if self.before > 0 && *text.get(start)? == BOM[0] {
            return None;
        }
        let (first, mut at) = board(text, pass_fields(dialect, text, self.before, start)?)?;
        let mut second = Slot::ABSENT;
        if PAIRS {
            (second, at) = board(
                text,
                pass_fields(dialect, text, self.between?, dialect.separator(text, at)?)?,
            )?;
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

#[inline(always)]
fn pass_fields(dialect: impl Dialect, text: &[u8], count: usize, mut at: usize) -> Option<usize> {
    for _ in 0..count {
        at = dialect.separator(text, dialect.field(text, at)?)?;
    }
    Some(at)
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
struct Delimited {
    kernel: Kernel,
    separator: u8,
}

impl Dialect for Delimited {
    #[inline(always)]
    fn field(self, text: &[u8], at: usize) -> Option<usize> {
        if *text.get(at)? != b'"' {
            return find(self.kernel, text, at, [self.separator, b'\n', b'\r']);
        }
        let mut at = at;
        // Two quotes inside read as one quoted stretch straight after another.
        while *text.get(at)? == b'"' {
            at = find(self.kernel, text, at + 1, [b'"', b'\n', b'\r'])?;
            at = (text[at] == b'"').then_some(at + 1)?;
        }
        Some(at)
    }

    #[inline(always)]
    fn separator(self, text: &[u8], at: usize) -> Option<usize> {
        let mut next = (*text.get(at)? == self.separator).then_some(at + 1)?;
        // A quote after a space opens nothing, so the space cannot simply be dropped there.
        if *text.get(next)? == b' ' && *text.get(next + 1)? != b'"' {
            next += 1;
        }
        Some(next)
    }

    #[inline(always)]
    fn rest_of_row(self, text: &[u8], mut at: usize) -> Option<usize> {
        if text[at] != self.separator {
            return None;
        }
        let stop = find(self.kernel, text, at, [b'"', b'\n', b'\r'])?;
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
struct Spaced {
    kernel: Kernel,
}

impl Dialect for Spaced {
    #[inline(always)]
    fn field(self, text: &[u8], at: usize) -> Option<usize> {
        let end = find(self.kernel, text, at, [b' ', b'\t', b'\n', b'\r'])?;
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
        find(self.kernel, text, at, [b'\n', b'\r'])
    }
}

#[inline(always)]
fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// The first of the `wanted` bytes from `at` on. Fields are too short for a call to `memchr` to pay.
/// It gives up near the end of the text.
#[inline(always)]
fn find<const N: usize>(
    kernel: Kernel,
    text: &[u8],
    mut at: usize,
    wanted: [u8; N],
) -> Option<usize> {
    loop {
        match kernel.positions(text.get(at..)?.first_chunk()?, wanted) {
            0 => at += WINDOW,
            found => return Some(at + found.trailing_zeros() as usize),
        }
    }
}
