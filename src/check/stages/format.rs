//! Counts a batch's rows and writes their results, ready to be delivered.

use super::{Flow, Order, Stage};
use crate::check::job::Job;
use crate::report::checked::{Selection, selected};
use crate::report::groups::GroupBy;
use crate::report::origin::Origins;
use crate::report::results::{ResultColumn, ResultTable, push_board};
use crate::report::totals::Totals;

pub struct Formatting<'s> {
    origins: &'s Origins,
    /// For a file that was named, and for one in a folder or a zip. `None` if no results are written.
    tables: Option<[ResultTable; 2]>,
    /// The character for a blank, if the valid boards are exported.
    export_blank: Option<u8>,
    by: Option<&'s GroupBy>,
}

impl<'s> Formatting<'s> {
    pub fn new(
        origins: &'s Origins,
        table: Option<ResultTable>,
        export_blank: Option<u8>,
        by: Option<&'s GroupBy>,
    ) -> Formatting<'s> {
        let with_file = |mut table: ResultTable| {
            if !table.columns.contains(&ResultColumn::File) {
                table.columns.insert(1, ResultColumn::File);
            }
            table
        };
        Formatting {
            origins,
            tables: table.map(|table| [table.clone(), with_file(table)]),
            export_blank,
            by,
        }
    }

    pub fn table_for(&self, job: &Job) -> Option<&ResultTable> {
        Some(
            &self.tables.as_ref().filter(|_| !job.is_against())?
                [usize::from(job.opened().member.is_some())],
        )
    }
}

impl Stage for Formatting<'_> {
    fn order(&self) -> Order {
        Order::Any
    }

    fn run(&self, job: &mut Job) -> Flow {
        let mut results = std::mem::take(&mut job.results);
        results.clear();
        if let (Some(table), Some(checked)) = (self.table_for(job), job.checked(self.origins)) {
            table.write(&checked, &mut results);
        }
        job.exported.clear();
        if let Some(blank) = self.export_blank.filter(|_| !job.is_against()) {
            for cells in selected(&job.batch.verdicts.statuses, Selection::Valid)
                .filter_map(|index| job.batch.board(index).ok())
            {
                push_board(&mut job.exported, cells, blank);
                job.exported.push(b'\n');
            }
        }
        job.totals = Totals::of_batch(&job.batch, &job.analyses);
        job.results = results;
        let mut groups = std::mem::take(&mut job.groups);
        if let (Some(by), Some(checked), false) =
            (self.by, job.checked(self.origins), job.is_against())
        {
            groups.count(&checked, by);
        }
        job.groups = groups;
        Flow::Continue
    }
}
