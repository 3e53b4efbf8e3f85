//! Gives each row of a batch its status by the rule and by its solution.

use super::rows::{Row, RowList, Slot};
use crate::report::solution_fault::SolutionFault;
use crate::rule::bits::ones;
use crate::rule::board::Board;
use crate::rule::kernel::{EMPTY_BOARD, Kernel, LANES, PairScan};
use crate::rule::status::Status;

/// What is known of each row.
#[derive(Default)]
pub struct Verdicts {
    pub statuses: Vec<Status>,
    /// Zero for a malformed row.
    pub clues: Vec<u8>,
    /// The rows' solutions were judged too.
    pub with_solutions: bool,
}

impl Verdicts {
    /// Runs the kernel over all rows. Returns those whose board or solution was taken to stand in
    /// the text as 81 cells, but does not.
    pub fn judge(
        &mut self,
        kernel: Kernel,
        text: &[u8],
        rows: &RowList,
        with_solutions: bool,
    ) -> Vec<usize> {
        let Verdicts { statuses, clues, .. } = self;
        statuses.clear();
        statuses.resize(rows.count(), Status::Valid);
        clues.clear();
        let mut misplaced = Vec::new();
        // A short last call leaves earlier boards in its spare lanes, whose findings are masked out.
        let [mut boards, mut solutions] = [[EMPTY_BOARD; LANES]; 2];
        for first in (0..rows.count()).step_by(LANES) {
            rows.gather(text, first, |row| row.board, &mut boards);
            let scan = if with_solutions {
                rows.gather(text, first, |row| row.solution, &mut solutions);
                kernel.scan_pairs(&boards, &solutions)
            } else {
                PairScan { puzzles: kernel.scan(&boards), foreign: 0, wrong: 0 }
            };
            clues.extend_from_slice(&scan.puzzles.clues);

            let in_use = u32::MAX >> (first + LANES).saturating_sub(rows.count());
            for lane in ones((scan.puzzles.foreign | scan.puzzles.repeats | scan.wrong) & in_use) {
                let has = |mask: u32| mask >> lane & 1 == 1;
                statuses[first + lane] = if has(scan.puzzles.foreign) {
                    clues[first + lane] = 0;
                    Status::Malformed
                } else if has(scan.puzzles.repeats) {
                    Status::Invalid
                } else {
                    Status::BadSolution
                };
                let is_in_text =
                    |slot: fn(Row) -> Slot| slot(rows.row(first + lane)).offset().is_some();
                if (has(scan.puzzles.foreign) && is_in_text(|row| row.board))
                    || (has(scan.foreign) && is_in_text(|row| row.solution))
                {
                    misplaced.push(first + lane);
                }
            }
        }
        clues.truncate(rows.count());
        self.with_solutions = with_solutions;
        misplaced
    }

    /// Judges one row anew, after it has been read again.
    pub fn revise(&mut self, text: &[u8], rows: &RowList, index: usize) {
        let row = rows.row(index);
        (self.statuses[index], self.clues[index]) = match rows.board(text, row.board) {
            Err(_) => (Status::Malformed, 0),
            Ok(cells) => {
                let board = Board::from_cells(cells);
                let is_solved =
                    || SolutionFault::find(cells, rows.board(text, row.solution)).is_none();
                let status = match board.is_valid() {
                    false => Status::Invalid,
                    true if self.with_solutions && !is_solved() => Status::BadSolution,
                    true => Status::Valid,
                };
                (status, board.clues() as u8)
            }
        };
    }
}
