//! Splits a block of a table into rows: by a fast path while that works, and carefully where it does not.

use super::careful::{Careful, RecordKind};
use super::guess::Guesser;
use super::shape::Table;
use super::spelled::SpelledRows;
use crate::read::batch::Batch;
use crate::read::batch::row_warnings::RowWarning;
use crate::read::text::Parser;
use crate::read::text::lines::after_next_end;
use crate::rule::kernel::Kernel;

impl Parser for Table {
    fn find_cut(&self, window: &[u8]) -> Option<usize> {
        // A row of several lines has quotes, and mostly ends with one.
        let is_closing = |&at: &usize| matches!(window.get(at + 1), Some(b'\n' | b'\r'));
        let closing =
            self.is_multiline.then(|| memchr::memchr_iter(b'"', window).find(is_closing)).flatten();
        closing.and_then(|at| after_next_end(window, at)).or_else(|| after_next_end(window, 0))
    }

    fn parse(&self, kernel: Kernel, batch: &mut Batch) {
        batch.rows.has_solutions = self.columns.solution.is_some();
        if self.is_plain {
            if !self.guess(kernel, batch).confirm() {
                self.split_carefully(kernel, batch);
            }
            self.note_extra_boards(batch);
        } else {
            self.split_spelled(kernel, batch);
        }
        if !self.columns.carried.is_empty() {
            self.carry_columns(kernel, batch.block.text(), &mut batch.rows);
        }
    }
}

/// A batch some of whose rows are guesses. Only [`confirm`](Self::confirm) gives it back.
#[must_use]
pub struct Guessed<'a> {
    table: &'a Table,
    kernel: Kernel,
    batch: &'a mut Batch,
}

impl Guessed<'_> {
    /// Judges the rows, and reads again those in which the kernel found something other than cells.
    /// If one of them does not end where it was guessed to, the rows after it are wrong too: the
    /// answer is then `false`, and the block must be split anew.
    pub fn confirm(self) -> bool {
        let Batch { block, rows, verdicts, is_judged, .. } = self.batch;
        let misplaced = verdicts.judge(self.kernel, block.text(), rows);
        *is_judged = true;
        let mut careful = Careful::new(self.table, self.kernel);
        misplaced.into_iter().all(|index| {
            rows.list_strided();
            let guess = rows.listed[index];
            let reading = careful.read(block.text(), guess.start as usize, false);
            if !matches!(reading, Ok(Some(it)) if it.end == guess.end as usize && it.lines == 1 && it.kind == RecordKind::Row) {
                return false;
            }
            (rows.listed[index].board, rows.listed[index].solution) = careful.store_boards(rows);
            verdicts.revise(block.text(), rows, index);
            true
        })
    }
}

impl Table {
    pub fn guess<'a>(&'a self, kernel: Kernel, batch: &'a mut Batch) -> Guessed<'a> {
        let text = batch.block.text();
        let is_last = batch.block.reaches_the_end();
        let rows = &mut batch.rows;
        rows.boards.translate(kernel, text, self.columns.alphabet());
        let guesser = Guesser::new(self, kernel);
        let mut careful = Careful::new(self, kernel);
        guesser.add_rows(text, rows);
        while careful.add(text, is_last, rows).is_some() {
            guesser.add_rows(text, rows);
        }
        Guessed { table: self, kernel, batch }
    }

    pub fn split_carefully(&self, kernel: Kernel, batch: &mut Batch) {
        batch.clear_rows();
        batch.rows.has_solutions = self.columns.solution.is_some();
        let mut careful = Careful::new(self, kernel);
        while careful
            .add(batch.block.text(), batch.block.reaches_the_end(), &mut batch.rows)
            .is_some()
        {}
    }

    fn split_spelled(&self, kernel: Kernel, batch: &mut Batch) {
        let text = batch.block.text();
        let is_last = batch.block.reaches_the_end();
        let rows = &mut batch.rows;
        let mut careful = Careful::new(self, kernel);
        let mut spelled = SpelledRows::new(self, kernel);
        while let Some(kind) = careful.add(text, is_last, rows) {
            if kind == RecordKind::Row {
                spelled.learn_the_last(text, rows, careful.record());
            }
            spelled.add_rows(text, rows);
        }
    }

    fn note_extra_boards(&self, batch: &mut Batch) {
        let Batch { block, rows, .. } = batch;
        // Strided rows have nothing but their boards.
        for row in &rows.listed {
            if (row.end - row.start) as usize >= self.long_row
                && !row.board.is_damaged()
                && self.has_an_extra_board(block.text(), *row)
            {
                rows.row_warnings.note(RowWarning::ExtraBoard, row.line);
            }
        }
    }
}
