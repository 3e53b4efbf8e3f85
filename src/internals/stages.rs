//! Runs single stages on one batch, for benches/.

use crate::batch::Batch;
use crate::check::stages::analyse::locate_repeats;
use crate::format::table::{self, Sample, Table};
use crate::format::text::Parser;
use crate::report::checked::{Analyses, Checked};
use crate::report::origin::{Origin, Origins};
use crate::stated::Stated;
use crate::{Kernel, Options};

/// A block of a table, parsed once already.
pub struct TableBatch {
    table: Table,
    batch: Batch,
    analyses: Analyses,
    results: Vec<u8>,
}

impl TableBatch {
    pub fn new(dump: &[u8]) -> TableBatch {
        let stated = Stated::default();
        let (table, start) =
            table::find(&Sample::best(dump, &stated), true, &stated).expect("a dump with boards");
        let mut batch = TableBatch {
            table,
            batch: Batch::of_text(&dump[start..]),
            analyses: Analyses::default(),
            results: Vec::new(),
        };
        batch.parse(Kernel::best());
        batch.locate_repeats(Kernel::best());
        batch
    }

    /// Splits and judges.
    pub fn parse(&mut self, kernel: Kernel) {
        self.batch.clear_rows();
        self.table.parse(kernel, &mut self.batch);
        self.batch.judge(kernel);
    }

    pub fn parse_carefully(&mut self) {
        self.table.split_carefully(Kernel::best(), &mut self.batch);
    }

    pub fn judge(&mut self, kernel: Kernel) {
        self.batch.is_judged = false;
        self.batch.judge(kernel);
    }

    pub fn locate_repeats(&mut self, kernel: Kernel) {
        locate_repeats(kernel, &self.batch, &mut self.analyses);
    }

    pub fn format(&mut self) -> usize {
        let origin = Origin {
            name: String::new(),
            numbering: Default::default(),
            base: 0,
            is_against: false,
        };
        let batch = &self.batch;
        let analyses = &self.analyses;
        let origins = &Origins::default();
        self.results.clear();
        let checked = Checked { batch, analyses, first_line: 1_000_000, origin: &origin, origins };
        Options::default().result_table(false).write(&checked, &mut self.results);
        self.results.len()
    }
}
