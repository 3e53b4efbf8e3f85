//! Finds out more about each board than the kernel did, as far as the run needs it.

use super::{Flow, Order, Stage};
use crate::check::index::KeyMaker;
use crate::check::job::Job;
use crate::read::batch::Batch;
use crate::report::checked::{Analyses, Selection, selected};
use crate::rule::cell::Cell;
use crate::rule::kernel::{EMPTY_BOARD, Kernel, LANES};
use crate::rule::solver::Solutions;
use crate::rule::status::Status;

pub struct Analysing {
    pub kernel: Kernel,
    /// Someone will ask why a row is invalid.
    pub locates_repeats: bool,
    pub unique_solution: bool,
    /// Set if boards are looked up in the index.
    pub key_maker: Option<KeyMaker>,
}

impl Stage for Analysing {
    fn order(&self) -> Order {
        Order::Any
    }

    fn run(&self, job: &mut Job) -> Flow {
        let is_against = job.is_against();
        let Job { batch, analyses, solver, keys, .. } = job;
        analyses.cells.resize(batch.rows.count(), Cell(0));
        if self.locates_repeats && !is_against {
            locate_repeats(self.kernel, batch, analyses);
        }
        let Batch { block, rows, verdicts, .. } = batch;
        let cells = |index: usize| rows.cells(block.text(), rows.row(index).board);
        if self.unique_solution && !is_against {
            let valid: Vec<usize> = selected(&verdicts.statuses, Selection::Valid).collect();
            solver.count(
                self.kernel,
                valid.into_iter().map(|index| (index, cells(index))),
                |index, solutions| match solutions {
                    Solutions::One => {}
                    Solutions::None => verdicts.statuses[index] = Status::Unsolvable,
                    Solutions::Several { differ_at } => {
                        (verdicts.statuses[index], analyses.cells[index]) =
                            (Status::Ambiguous, differ_at)
                    }
                },
            );
        }
        if let Some(key_maker) = &self.key_maker {
            analyses.originals.resize(rows.count(), 0);
            keys.iter_mut().for_each(Vec::clear);
            for index in selected(&verdicts.statuses, Selection::Valid) {
                let key = key_maker.key(cells(index));
                keys[key.shard()].push((index, key));
            }
        }
        Flow::Continue
    }
}

/// Finds the first repeat of each invalid board, a full set of lanes at a time.
pub fn locate_repeats(kernel: Kernel, batch: &Batch, analyses: &mut Analyses) {
    let statuses = &batch.verdicts.statuses;
    let mut invalid = selected(statuses, Selection::Problems)
        .filter(|&index| statuses[index] == Status::Invalid)
        .peekable();
    let (mut indices, mut lanes) = ([0; LANES], [EMPTY_BOARD; LANES]);
    while invalid.peek().is_some() {
        let mut count = 0;
        for index in invalid.by_ref().take(LANES) {
            (indices[count], lanes[count]) =
                (index, batch.rows.cells(batch.text(), batch.rows.row(index).board));
            count += 1;
        }
        for (&index, cell) in indices[..count].iter().zip(kernel.first_repeats(&lanes)) {
            analyses.cells[index] = Cell(cell);
        }
    }
}
