//! Adds up the batches of one source, or of one group of them, and says what is odd about the sum.

use crate::check::job::Job;
use crate::place::Numbering;
use crate::read::batch::rows::{Oddities, Oddity};
use crate::read::dump::Dump;
use crate::report::totals::Totals;
use crate::rule::status::Status;
use crate::warning::WarningKind;

#[derive(Default)]
pub struct SourceTally {
    pub totals: Totals,
    oddities: Oddities,
    first_malformed: Option<u64>,
    /// The side of some board of another size, and the rows that have one.
    other_sizes: Option<(usize, u64)>,
}

impl SourceTally {
    /// Starts with what stands above the first row.
    pub fn of_preamble(dump: &Dump) -> SourceTally {
        let mut tally = SourceTally::default();
        tally.totals.bytes = dump.preamble.len() as u64;
        tally.totals.skipped_lines = dump.preamble_lines();
        tally.oddities.add(&dump.preamble_oddities(), 1);
        tally
    }

    pub fn add(&mut self, job: &Job) {
        let rows = &job.batch.rows;
        let statuses = &job.batch.verdicts.statuses;
        self.totals.add(&job.totals);
        self.oddities.add(&rows.oddities, job.first_line);
        if job.totals.count(Status::Malformed) > 0 {
            let first = || {
                Some(
                    job.first_line
                        + u64::from(
                            rows.row(statuses.iter().position(|&it| it == Status::Malformed)?).line,
                        ),
                )
            };
            self.first_malformed = self.first_malformed.or_else(first);
            if let Some((side, count)) = rows.other_sizes() {
                self.other_sizes.get_or_insert((side, 0)).1 += count as u64;
            }
        }
    }

    /// The side of its boards, if all are of another size.
    pub fn only_other_size(&self) -> Option<usize> {
        self.other_sizes.filter(|&(_, rows)| rows == self.totals.boards()).map(|(side, _)| side)
    }

    pub fn warnings(&self, numbering: Numbering, is_against: bool) -> Vec<WarningKind> {
        let met = |oddity| {
            self.oddities
                .count_and_first(oddity)
                .map(|(count, line)| (count, numbering.place(line)))
        };
        // One or two lines that resemble a grid's rows are no grid.
        let skipped = met(Oddity::SkippedBoard)
            .or(met(Oddity::SkippedGridRow).filter(|(count, _)| *count > 2));
        let malformed =
            self.first_malformed.filter(|_| is_against).map(|line| numbering.place(line));
        let found = [
            met(Oddity::SpanningRow)
                .map(|(count, first)| WarningKind::SpanningRows { count, first }),
            skipped.map(|(count, first)| WarningKind::SkippedBoards { count, first }),
            met(Oddity::ExtraBoard).map(|(count, first)| WarningKind::ExtraBoards { count, first }),
            met(Oddity::SkippedSiblings).map(|(_, first)| WarningKind::SkippedSiblings { first }),
            malformed.map(|first| WarningKind::MalformedAgainst {
                count: self.totals.count(Status::Malformed),
                first,
            }),
        ];
        found.into_iter().flatten().collect()
    }
}

#[derive(Default)]
pub struct GroupTally {
    /// Some source has rows that are not boards of another size.
    pub has_nine_by_nine: bool,
    pub other_side: Option<usize>,
    pub has_errors: bool,
    pub passed_over: Vec<String>,
}

/// A warning if the boards, which came without solutions, look like puzzles mixed with theirs.
pub fn unmatched_solutions(totals: &Totals) -> Option<WarningKind> {
    let grids = totals.by_clues[81];
    let malformed = totals.count(Status::Malformed);
    let puzzles = totals.boards() - grids - malformed;
    // A malformed row may have been either.
    (grids > 0 && puzzles > 0 && grids.abs_diff(puzzles) <= malformed)
        .then_some(WarningKind::UnmatchedSolutions { grids })
}
