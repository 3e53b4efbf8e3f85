//! Splits a block of a table into rows: by a fast path while that works, and carefully where it does not.

use super::careful::Careful;
use super::cells::CellRows;
use super::cut;
use super::guess::Guesser;
use super::shape::Table;
use crate::batch::Batch;
use crate::batch::rows::Row;
use crate::format::text::Parser;
use crate::lines::{line_at, without_ends};
use crate::rule::kernel::Kernel;

impl Parser for Table {
    fn find_cut(&self, window: &[u8]) -> Option<usize> {
        cut::start_of_a_row(self, window)
    }

    fn parse(&self, kernel: Kernel, batch: &mut Batch) {
        batch.rows.has_solutions = self.plan.solution.is_some();
        let mut careful = Careful::new(self, kernel);
        let (text, is_last, rows) =
            (batch.block.text(), batch.block.reaches_the_end(), &mut batch.rows);
        if self.is_plain {
            rows.boards.translate(kernel, text, self.plan.alphabet());
            let guesser = Guesser::new(self, kernel);
            guesser.add_rows(text, rows);
            while careful.add(text, is_last, rows) {
                guesser.add_rows(text, rows);
            }
            self.carry_columns(kernel, text, rows);
            if !self.confirm(&mut careful, kernel, batch) {
                self.split_carefully(kernel, batch);
            }
        } else {
            let cell_rows = CellRows::of(self);
            while cell_rows.as_ref().is_some_and(|it| it.add(&mut careful, text, rows).is_some())
                || careful.add(text, is_last, rows)
            {}
        }
    }
}

impl Table {
    pub fn split_carefully(&self, kernel: Kernel, batch: &mut Batch) {
        batch.clear_rows();
        batch.rows.has_solutions = self.plan.solution.is_some();
        let mut careful = Careful::new(self, kernel);
        while careful.add(batch.block.text(), batch.block.reaches_the_end(), &mut batch.rows) {}
    }

    /// Judges a batch of guessed rows. Those in which the kernel found something other than cells are read
    /// again, and so are those with room for another board. If one of them is not as it was guessed, or
    /// raises a doubt, the answer is `false`, and the block must be split anew.
    fn confirm(&self, careful: &mut Careful, kernel: Kernel, batch: &mut Batch) -> bool {
        let Batch { block, rows, verdicts, is_judged, .. } = batch;
        let (text, mut unusual) = (block.text(), verdicts.judge(kernel, block.text(), rows));
        *is_judged = true;
        let boards = self.plan.checked().count() * rows.boards.size.cells();
        let long = careful.sink.shortest_board.saturating_add(boards);
        let is_long = |row: &Row| (row.end - row.start) as usize >= long;
        // Strided rows are as long as the first.
        if rows.listed.iter().any(is_long) {
            let has_room = |&index: &usize| {
                let Row { start, end, .. } = rows.row(index);
                ((end - start) as usize).saturating_sub(rows.maps.all().field(index).len()) >= long
            };
            unusual.extend((0..rows.count()).filter(has_room));
        }
        unusual.into_iter().all(|index| {
            rows.list_strided();
            let guess = rows.listed[index];
            let (record, extent) = careful.splitter.read(text, line_at(text, guess.start as usize));
            let is_a_row = extent.last_line.end == guess.end as usize
                && (extent.lines == 1 || guess.board.offset().is_none())
                && !extent.open_quote
                && !self.is_filler(
                    record,
                    without_ends(&text[guess.start as usize..guess.end as usize]),
                )
                && !self.is_comment(record);
            let slots = careful.sink.store_boards(record, &mut rows.boards);
            (rows.listed[index].board, rows.listed[index].solution) = (slots.board, slots.solution);
            if verdicts.statuses[index] != crate::rule::status::Status::Valid {
                verdicts.revise(text, rows, index);
            }
            is_a_row
                && !self.is_ragged(record, slots.board)
                && careful.sink.audit(record, slots, &rows.boards).is_ok()
        })
    }
}
