//! Runs single stages on one block, for benches/. This is not part of the public API.

use crate::check::finding::Judged;
use crate::check::judge::Verdicts;
use crate::check::results::Format;
use crate::read::layout::{self, Hints, Layout};
use crate::read::rows::{Pace, split_table};
use crate::rule::solver::Solver;
use crate::{Kernel, Options};

/// A block of a table, split and judged once already.
pub struct Block<'a> {
    layout: Layout,
    text: &'a [u8],
    verdicts: Verdicts,
    solver: Solver,
    results: Vec<u8>,
}

impl<'a> Block<'a> {
    pub fn new(dump: &'a [u8]) -> Block<'a> {
        let layout = layout::find(dump, true, &Hints::default()).expect("a dump with boards");
        let (text, mut verdicts) = (&dump[layout.start..], Verdicts::default());
        verdicts.split_and_judge(&layout.shape, Kernel::best(), text, true);
        Block { layout, text, verdicts, solver: Solver::default(), results: Vec::new() }
    }

    /// Without a kernel, it takes the careful path.
    pub fn split(&mut self, guessing: Option<Kernel>) -> usize {
        let pace = guessing.map_or(Pace::Careful, Pace::Guessing);
        split_table(
            self.layout.table().expect("a table"),
            self.text,
            pace,
            &mut self.verdicts.rows,
        );
        self.verdicts.rows.count()
    }

    pub fn judge(&mut self, kernel: Kernel) {
        self.verdicts.judge(kernel, self.text, self.layout.has_solutions());
    }

    pub fn solve(&mut self, kernel: Kernel) {
        let rows = &self.verdicts.rows;
        let boards =
            (0..rows.count()).map(|index| (index, rows.cells(self.text, rows.row(index).board)));
        self.solver.count(kernel, boards, |_, solutions| _ = std::hint::black_box(solutions));
    }

    pub fn explain(&self) -> usize {
        self.judged().findings(true).map(|finding| finding.reason().len()).sum()
    }

    pub fn format(&mut self) -> usize {
        let mut results = std::mem::take(&mut self.results);
        results.clear();
        Format::new(&Options::default(), None, None).write(&self.judged(), &mut results);
        self.results = results;
        self.results.len()
    }

    fn judged(&self) -> Judged<'_> {
        Judged {
            text: self.text,
            verdicts: &self.verdicts,
            notes: &[],
            first_line: 1_000_000,
            origins: &[],
        }
    }
}
