//! Gives each row of a batch its status by the rule and by its solution.

use super::boards::Slot;
use super::rows::{Row, RowList};
use crate::rule::bits::ones;
use crate::rule::cell::{fills_in, is_clue};
use crate::rule::conflict::keeps_the_rule;
use crate::rule::kernel::any_rule::{RuleTask, StoredVector};
use crate::rule::kernel::{EMPTY_BOARD, Kernel, LANES};
use crate::rule::size::{MAX_CELLS, Size};
use crate::rule::status::Status;
use crate::rule::units::Rule;

/// What is known of each row.
#[derive(Default)]
pub struct Verdicts {
    pub statuses: Vec<Status>,
    /// Zero for a malformed row.
    pub clues: Vec<u16>,
    /// For boards that are not 9x9: their size, with its rows, columns and boxes.
    units: (Size, Vec<Vec<u16>>),
    /// The working memory of the kernel for any size and rule.
    pub(super) room: Vec<StoredVector>,
}

/// What a kernel found in one set of lanes. Bit `i` speaks of lane `i`.
struct LaneProblems {
    foreign: u32,
    repeats: u32,
    foreign_solution: u32,
    wrong_solution: u32,
}

impl Verdicts {
    /// Runs the kernel over all rows. Returns those whose board or solution was taken to stand in
    /// the text as cells, but does not.
    pub fn judge(&mut self, kernel: Kernel, text: &[u8], rows: &RowList) -> Vec<usize> {
        static EMPTY: [u8; MAX_CELLS] = [b'.'; MAX_CELLS];
        let (size, text) = (rows.boards.size, rows.boards.source(text));
        self.statuses.clear();
        self.statuses.resize(rows.count(), Status::Valid);
        self.clues.clear();
        if self.units.0 != size {
            self.units = (size, Rule::classic(size).units());
        }
        let mut misplaced = Vec::new();
        // A short last call leaves earlier boards in its spare lanes, whose findings are masked out.
        let [mut boards, mut solutions] = [[EMPTY_BOARD; LANES]; 2];
        let [mut grids, mut full_grids] = [[&EMPTY[..size.cells()]; LANES]; 2];
        for first in (0..rows.count()).step_by(LANES) {
            let mut problems =
                LaneProblems { foreign: 0, repeats: 0, foreign_solution: 0, wrong_solution: 0 };
            if size == Size::NINE {
                rows.gather(text, first, 81, |row| row.board, &mut boards);
                let scan = if rows.has_solutions {
                    rows.gather(text, first, 81, |row| row.solution, &mut solutions);
                    let pairs = kernel.scan_pairs(&boards, &solutions);
                    (problems.foreign_solution, problems.wrong_solution) =
                        (pairs.foreign, pairs.wrong);
                    pairs.puzzles
                } else {
                    kernel.scan(&boards)
                };
                (problems.foreign, problems.repeats) = (scan.foreign, scan.repeats);
                self.clues.extend(scan.clues.iter().map(|&clues| u16::from(clues)));
            } else {
                rows.gather(text, first, size.cells(), |row| row.board, &mut grids);
                let task = RuleTask { size, units: &self.units.1, boards: &grids, maps: None };
                let scan = kernel.scan_rule(task, &mut self.room);
                (problems.foreign, problems.repeats) = (scan.foreign, scan.repeats);
                self.clues.extend_from_slice(&scan.clues);
                if rows.has_solutions {
                    rows.gather(text, first, size.cells(), |row| row.solution, &mut full_grids);
                    let scan =
                        kernel.scan_rule(RuleTask { boards: &full_grids, ..task }, &mut self.room);
                    (problems.foreign_solution, problems.wrong_solution) =
                        (scan.foreign, scan.foreign | scan.repeats);
                    for lane in 0..LANES {
                        problems.wrong_solution |=
                            u32::from(!fills_in(grids[lane], full_grids[lane])) << lane;
                    }
                }
            }
            self.record(&problems, first, rows, &mut misplaced);
        }
        self.clues.truncate(rows.count());
        misplaced
    }

    #[inline(always)]
    fn record(
        &mut self,
        problems: &LaneProblems,
        first: usize,
        rows: &RowList,
        misplaced: &mut Vec<usize>,
    ) {
        let in_use = u32::MAX >> (first + LANES).saturating_sub(rows.count());
        for lane in ones((problems.foreign | problems.repeats | problems.wrong_solution) & in_use) {
            let has = |mask: u32| mask >> lane & 1 == 1;
            self.statuses[first + lane] = if has(problems.foreign) {
                self.clues[first + lane] = 0;
                Status::Malformed
            } else if has(problems.repeats) {
                Status::Invalid
            } else {
                Status::BadSolution
            };
            let is_in_text =
                |slot: fn(Row) -> Slot| slot(rows.row(first + lane)).offset().is_some();
            if (has(problems.foreign) && is_in_text(|row| row.board))
                || (has(problems.foreign_solution) && is_in_text(|row| row.solution))
            {
                misplaced.push(first + lane);
            }
        }
    }

    /// Judges one row anew, after it has been read again.
    pub fn revise(&mut self, text: &[u8], rows: &RowList, index: usize) {
        let (row, size) = (rows.row(index), rows.boards.size);
        let board = rows.boards.board(text, row.board);
        let is_solved = |board: &[u8]| {
            let solution = rows.boards.board(text, row.solution);
            solution
                .is_ok_and(|solution| fills_in(board, solution) && keeps_the_rule(size, solution))
        };
        self.clues[index] =
            board.map_or(0, |cells| cells.iter().filter(|&&cell| is_clue(cell)).count() as u16);
        self.statuses[index] = match board {
            Err(_) => Status::Malformed,
            Ok(cells) if !keeps_the_rule(size, cells) => Status::Invalid,
            Ok(cells) if rows.has_solutions && !is_solved(cells) => Status::BadSolution,
            Ok(_) => Status::Valid,
        };
    }
}
