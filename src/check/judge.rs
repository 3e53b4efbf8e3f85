//! Gives each row of a block its status by the rule and by its solution.

use super::status::Status;
use crate::read::layout::Shape;
use crate::read::rows::{Pace, Rows, confirm_guess, split_grids, split_table};
use crate::rule::bits::ones;
use crate::rule::kernel::{BATCH, EMPTY_BOARD, Kernel, PairScan};

/// A block's rows and what is known of each.
#[derive(Default)]
pub struct Verdicts {
    pub rows: Rows,
    pub statuses: Vec<Status>,
    /// Zero for a malformed row.
    pub clues: Vec<u8>,
    /// Guessed rows in which the kernel found something other than cells.
    doubtful: Vec<usize>,
}

impl Verdicts {
    /// `is_last` says that no text follows.
    pub fn split_and_judge(&mut self, shape: &Shape, kernel: Kernel, text: &[u8], is_last: bool) {
        let table = match shape {
            Shape::Table(table) => table,
            Shape::Grids(style) => {
                split_grids(*style, text, is_last, &mut self.rows);
                return self.judge(kernel, text, false);
            }
        };
        let with_solutions = table.solution.is_some();
        split_table(table, text, Pace::Guessing(kernel), &mut self.rows);
        self.judge(kernel, text, with_solutions);
        if !self.doubtful.is_empty() {
            if !confirm_guess(table, text, &self.doubtful, &mut self.rows) {
                split_table(table, text, Pace::Careful, &mut self.rows);
            }
            self.judge(kernel, text, with_solutions);
        }
    }

    pub fn judge(&mut self, kernel: Kernel, text: &[u8], with_solutions: bool) {
        let Verdicts { rows, statuses, clues, doubtful } = self;
        statuses.clear();
        statuses.resize(rows.count(), Status::Valid);
        clues.clear();
        doubtful.clear();
        // A short last batch leaves earlier boards in its spare lanes, whose findings are masked out.
        let [mut boards, mut solutions] = [[EMPTY_BOARD; BATCH]; 2];
        for first in (0..rows.count()).step_by(BATCH) {
            rows.gather(text, first, |row| row.board, &mut boards);
            let scan = if with_solutions {
                rows.gather(text, first, |row| row.solution, &mut solutions);
                kernel.scan_pairs(&boards, &solutions)
            } else {
                PairScan { puzzles: kernel.scan(&boards), foreign: 0, wrong: 0 }
            };
            clues.extend_from_slice(&scan.puzzles.clues);

            let failed = (scan.puzzles.foreign | scan.puzzles.repeats | scan.wrong)
                & (u32::MAX >> (first + BATCH).saturating_sub(rows.count()));
            for lane in ones(failed) {
                let has = |mask: u32| mask >> lane & 1 == 1;
                statuses[first + lane] = if has(scan.puzzles.foreign) {
                    clues[first + lane] = 0;
                    Status::Malformed
                } else if has(scan.puzzles.repeats) {
                    Status::Invalid
                } else {
                    Status::BadSolution
                };
                if has(scan.puzzles.foreign | scan.foreign)
                    && rows.row(first + lane).board.offset().is_some()
                {
                    doubtful.push(first + lane);
                }
            }
        }
        clues.truncate(rows.count());
    }
}
