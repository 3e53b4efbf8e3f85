//! Joins each puzzle with the full grid on the row after it.

use crate::batch::boards::Slot;
use crate::batch::rows::{Row, RowList};
use crate::rule::cell::is_nearly_full;

impl RowList {
    fn is_a_grid(&self, text: &[u8], row: Row) -> bool {
        self.boards.board(text, row.board).is_ok_and(is_nearly_full)
    }

    /// How many rows the pair that starts at this index has. `None` if that depends on a row still to come.
    fn pair_length(&self, text: &[u8], index: usize) -> Option<usize> {
        let row = self.listed[index];
        if self.is_a_grid(text, row) {
            return Some(1);
        }
        let next = *self.listed.get(index + 1)?;
        let is_its_solution =
            self.is_a_grid(text, next) || (next.board.is_damaged() && !row.board.is_damaged());
        Some(1 + usize::from(is_its_solution))
    }

    /// Whether the last row is a puzzle whose solution may follow.
    pub fn ends_inside_a_pair(&self, text: &[u8]) -> bool {
        let mut index = 0;
        while index < self.listed.len() {
            let Some(length) = self.pair_length(text, index) else { return true };
            index += length;
        }
        false
    }

    /// Makes one row of each pair. A full grid by itself is its own solution.
    pub fn join_pairs(&mut self, text: &[u8]) {
        let (mut pairs, mut index) = (Vec::new(), 0);
        let (rows, mut firsts) = (self.listed.len(), Vec::new());
        while let Some(&row) = self.listed.get(index) {
            let length = self.pair_length(text, index).unwrap_or(1);
            let last = self.listed[index + length - 1];
            let has_a_solution = length == 2 || self.is_a_grid(text, row);
            pairs.push(Row {
                end: last.end,
                solution: if has_a_solution { last.board } else { Slot::ABSENT },
                ..row
            });
            firsts.push(index);
            index += length;
        }
        (self.listed, self.has_solutions) = (pairs, true);
        // A pair has the fields of its puzzle.
        for fields in [&mut self.carried, &mut self.ids, &mut self.maps] {
            let all = std::mem::take(fields);
            let width = all.count() / rows.max(1);
            for first in &firsts {
                all.record(first * width..(first + 1) * width)
                    .fields()
                    .for_each(|it| fields.push(it));
            }
        }
    }
}
