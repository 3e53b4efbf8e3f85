//! The fast path through a table whose boards have one byte for each cell.
//!
//! It jumps over the bytes where a board should be, and reads only the few bytes around them.
//! The kernel looks at those anyway: if they are all cells, no line end, quote or separator hides
//! among them, and the guess was right. At anything unusual this gives up on the row, which is
//! then read carefully.

use super::dialect::{Delimited, Dialect, Spaced, after_line_end, is_line_end, pass_fields};
use super::shape::Table;
use super::splitter::Separator;
use super::window;
use crate::batch::boards::Slot;
use crate::batch::rows::{Row, RowList};
use crate::limits::MAX_ROW;
use crate::lines::BOM;
use crate::rule::kernel::Kernel;
use crate::rule::kernel::translate::ByteMap;

/// The fields to pass over on the way to the boards.
#[derive(Clone, Copy)]
pub struct Guesser<'a> {
    kernel: Kernel,
    separator: Separator,
    before: usize,
    /// The fields between board and solution, if there is a solution.
    between: Option<usize>,
    solution_first: bool,
    cells: usize,
    symbols: &'a ByteMap,
}

impl<'a> Guesser<'a> {
    pub fn new(table: &'a Table, kernel: Kernel) -> Guesser<'a> {
        let board = table.plan.board.column.index;
        let solution = table.plan.solution.as_ref().map(|it| it.column.index);
        Guesser {
            kernel,
            separator: table.separator,
            before: board.min(solution.unwrap_or(board)),
            between: solution.map(|solution| solution.abs_diff(board) - 1),
            solution_first: solution.is_some_and(|solution| solution < board),
            cells: table.plan.alphabet().size().cells(),
            symbols: table.plan.alphabet().narrow(),
        }
    }

    /// Adds rows for as long as it can.
    pub fn add_rows(&self, text: &[u8], rows: &mut RowList) {
        let start = rows.settled;
        rows.settled = self.kernel.vectorised(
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
        rows: &mut RowList,
    ) -> usize {
        while let Some((board, solution, end)) = self.row::<D, PAIRS>(dialect, text, start) {
            let mut last =
                Row { start: start as u32, end: end as u32, line: rows.lines, board, solution };
            rows.listed.push(last);
            if rows.listed.len() == 1 {
                rows.strided = window::count_strided(text, last, self.cells);
                last = last.moved_down(rows.strided);
            } else if rows.listed.len().is_multiple_of(8) {
                // Only now and then, as in some tables no row is like another.
                window::add_short_rows::<PAIRS>(
                    self.kernel,
                    &mut rows.listed,
                    text,
                    self.separator,
                    self.before,
                    self.cells,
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
        let (first, mut at) = self.board(text, pass_fields(dialect, text, self.before, start)?)?;
        let mut second = Slot::ABSENT;
        if PAIRS {
            (second, at) = self.board(
                text,
                pass_fields(dialect, text, self.between?, dialect.separator(text, at)?)?,
            )?;
        }
        if !is_line_end(*text.get(at)?) {
            at = dialect.rest_of_row(text, at)?;
        }
        let end = after_line_end(text, at);
        let (board, solution) =
            if PAIRS && self.solution_first { (second, first) } else { (first, second) };
        (at - start <= MAX_ROW).then_some((board, solution, end))
    }

    /// The place of a board that starts at `at`, with or without quotes, and where it ends.
    #[inline(always)]
    fn board(self, text: &[u8], at: usize) -> Option<(Slot, usize)> {
        match *text.get(at)? {
            b'"' => (*text.get(at + self.cells + 1)? == b'"')
                .then_some((Slot::in_text(at + 1), at + self.cells + 2)),
            byte => (self.symbols.get(byte) != 0).then_some((Slot::in_text(at), at + self.cells)),
        }
    }
}
