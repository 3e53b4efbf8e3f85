//! Adds up the batches of one source, or of one named input, and says what is odd about the sum.

use crate::check::job::Job;
use crate::read::batch::row_warnings::RowWarnings;
use crate::read::dump::{Description, Dump};
use crate::report::totals::Totals;
use crate::rule::reason::Reason;
use crate::rule::size::Size;
use crate::rule::status::Status;
use crate::warning::WarningKind;

#[derive(Default)]
pub struct SourceTally {
    pub totals: Totals,
    row_warnings: RowWarnings,
    first_malformed: Option<u64>,
    /// The side of some board of another size, and the rows that have one.
    other_sizes: Option<(usize, u64)>,
    /// How many rows have a symbol that is no cell, but the right number of them, and the line of the first.
    foreign_symbols: Option<(u64, u64)>,
}

impl SourceTally {
    /// Starts with what stands above the first row.
    pub fn of_preamble(dump: &Dump) -> SourceTally {
        let mut tally = SourceTally::default();
        tally.totals.bytes = dump.preamble.len() as u64;
        tally.totals.skipped_lines = dump.preamble_lines();
        tally.row_warnings.add(&dump.preamble_warnings(), 1);
        tally
    }

    pub fn add(&mut self, job: &Job) {
        let rows = &job.batch.rows;
        let statuses = &job.batch.verdicts.statuses;
        self.totals.add(&job.totals);
        self.row_warnings.add(&rows.row_warnings, job.first_line);
        if job.totals.count(Status::Malformed) == 0 {
            return;
        }
        for index in (0..statuses.len()).filter(|&index| statuses[index] == Status::Malformed) {
            let Err(error) = job.batch.board(index) else { continue };
            let line = job.first_line + u64::from(rows.row(index).line);
            self.first_malformed.get_or_insert(line);
            if let Some(side) = error.other_size() {
                self.other_sizes.get_or_insert((side, 0)).1 += 1;
            } else if error.reason() == Reason::Character {
                self.foreign_symbols.get_or_insert((0, line)).0 += 1;
            }
        }
    }

    /// The side of its boards, if all are of another size.
    pub fn only_other_size(&self) -> Option<usize> {
        self.other_sizes.filter(|&(_, rows)| rows == self.totals.boards()).map(|(side, _)| side)
    }

    /// `wants_puzzles` says that the boards were to be solved.
    pub fn warnings(
        &self,
        description: &Description,
        is_against: bool,
        wants_puzzles: bool,
    ) -> Vec<WarningKind> {
        let Description { numbering, alphabet, .. } = description;
        let (boards, malformed) = (self.totals.boards(), self.totals.count(Status::Malformed));
        // A typing error here and there says nothing about the alphabet.
        let are_many =
            |count: u64| (count >= 3 && count * 100 >= boards) || (count == 2 && boards <= 3);
        let foreign =
            self.foreign_symbols.filter(|&(count, _)| are_many(count) && !alphabet.is_stated());
        let grids = self.totals.with_clues(alphabet.size().cells());
        let found = [
            self.first_malformed.filter(|_| is_against).map(|line| WarningKind::MalformedAgainst {
                count: malformed,
                first: numbering.place(line),
            }),
            foreign.map(|(count, line)| WarningKind::ForeignSymbols {
                count,
                first: numbering.place(line),
            }),
            (wants_puzzles && !is_against && grids > 0 && grids + malformed == boards)
                .then_some(WarningKind::OnlyFullGrids),
        ];
        self.row_warnings
            .warnings(*numbering)
            .into_iter()
            .chain(found.into_iter().flatten())
            .collect()
    }
}

#[derive(Default)]
pub struct InputTally {
    /// Some source has rows that are not boards of another size.
    pub has_the_right_size: bool,
    pub other_side: Option<usize>,
    pub has_errors: bool,
    pub passed_over: Vec<String>,
}

/// A warning if the boards, which came without solutions, look like puzzles mixed with theirs.
pub fn unmatched_solutions(totals: &Totals, size: Size) -> Option<WarningKind> {
    let grids = totals.with_clues(size.cells());
    let malformed = totals.count(Status::Malformed);
    let puzzles = totals.boards() - grids - malformed;
    // A malformed row may have been either.
    (grids > 0 && puzzles > 0 && grids.abs_diff(puzzles) <= malformed)
        .then_some(WarningKind::UnmatchedSolutions { grids })
}
