//! Adds up the batches of one source, or of one named input, and raises the doubts that only the sum shows.

use std::collections::HashSet;

use super::remnants::Remnants;
use crate::batch::rows::Comments;
use crate::check::job::{Job, Opened};
use crate::check::options::Options;
use crate::detect::Plan;
use crate::doubt::Doubt;
use crate::error::{Error, ErrorKind};
use crate::format::dump::Dump;
use crate::format::heading::Heading;
use crate::input::members::{extension, folder};
use crate::input::suspicion::Suspicion;
use crate::report::checked::{Selection, selected};
use crate::report::totals::Totals;
use crate::rule::matching::Matching;
use crate::rule::size::Size;
use crate::rule::status::Status;
use crate::spelling::parse_error::ParseErrorKind;
use crate::spelling::thresholds::MOST_TYPING_ERRORS;
use crate::warning::WarningKind;

/// How many rows are malformed in one way, and the line of the first.
#[derive(Clone, Copy, Default)]
struct Count {
    rows: u64,
    first_line: u64,
}

impl Count {
    fn add(&mut self, line: u64) {
        self.first_line = if self.rows == 0 { line } else { self.first_line };
        self.rows += 1;
    }
}

#[derive(Default)]
pub struct SourceTally {
    pub totals: Totals,
    heading: Heading,
    comments: Comments,
    /// The rows with a board of another size, and the side of the last.
    other_sizes: (Count, usize),
    /// The rows with the right number of symbols, of which some are no cells, and those with many such.
    foreign_symbols: Count,
    other_alphabets: Count,
    remnants: Remnants,
}

impl SourceTally {
    /// Starts with what stands above the first row.
    pub fn of_preamble(dump: &Dump) -> SourceTally {
        let mut tally = SourceTally {
            heading: Heading::new(&dump.preamble),
            comments: dump.preamble_comments(),
            ..SourceTally::default()
        };
        tally.totals.bytes = dump.preamble.len() as u64;
        tally.totals.skipped_lines = dump.preamble_lines();
        tally
    }

    pub fn add(&mut self, job: &Job, plan: &Plan) {
        let (batch, alphabet) = (&job.batch, plan.alphabet());
        self.totals.add(&job.totals);
        self.heading.add(batch);
        self.comments.add(batch.rows.comments, job.first_line);
        let problems = selected(&batch.verdicts.statuses, Selection::Problems);
        for index in problems.take_while(|_| job.totals.count(Status::Malformed) > 0) {
            let (Err(error), row) = (batch.board(index), batch.rows.row(index)) else { continue };
            let line = job.first_line + u64::from(row.line);
            match error.0 {
                ParseErrorKind::OtherSize { found, .. } => {
                    self.other_sizes.0.add(line);
                    self.other_sizes.1 = found;
                }
                ParseErrorKind::Foreign { count, .. } => {
                    self.foreign_symbols.add(line);
                    if count > alphabet.size().scaled(MOST_TYPING_ERRORS).max(2) {
                        self.other_alphabets.add(line);
                    }
                }
                _ => {}
            }
            let text = batch.text().get(row.start as usize..row.end as usize).unwrap_or_default();
            if job.is_against() {
                // Once a column is stated, the others may have boards of their own.
                let may_be_misplaced =
                    plan.doubts_puzzles || batch.rows.ragged.binary_search(&row.start).is_ok();
                self.remnants.add(error, text, may_be_misplaced, line, alphabet);
            }
        }
    }

    /// The side of its boards, if all are of another size.
    pub fn only_other_size(&self) -> Option<usize> {
        let (count, side) = self.other_sizes;
        (count.rows > 0 && count.rows == self.totals.boards()).then_some(side)
    }

    pub fn warnings(&self, dump: &Dump) -> impl Iterator<Item = WarningKind> + use<> {
        let (numbering, alphabet) = (dump.description.numbering, dump.description.plan.alphabet());
        let (Count { rows: count, first_line }, boards) =
            (self.foreign_symbols, self.totals.boards());
        // A typing error here and there says nothing about the alphabet.
        let are_many = (count >= 3 && count * 100 >= boards) || (count == 2 && boards <= 3);
        let foreign = WarningKind::ForeignSymbols { count, first: numbering.place(first_line) };
        let comment = self.comments.first_board(alphabet).map(|line| numbering.place(line));
        let comment = comment.map(|first| WarningKind::BoardInComment { first });
        comment.into_iter().chain((are_many && !alphabet.is_stated()).then_some(foreign))
    }

    /// The doubt about an `against` dump that has been read to its end.
    pub fn doubt_as_against(&mut self, dump: &Dump, options: &Options) -> Option<Error> {
        let (description, boards) = (&dump.description, self.totals.boards());
        let alphabet = description.plan.alphabet();
        let compares_full_grids = options.matching == Matching::Solution
            || self.totals.with_clues(alphabet.size().cells()) > 0;
        let has_none =
            boards > 0 && boards == self.totals.count(Status::Malformed) && !description.is_prose();
        let doubt = ErrorKind::from(Doubt::DamagedAgainst);
        match self.remnants.first(compares_full_grids, alphabet) {
            Some(line) => Some(doubt.at(description.numbering.place(line))),
            None => has_none.then(|| doubt.into()),
        }
    }

    /// The doubt about an input that has been read to its end. `kept` and `exported` say where its rows go.
    pub fn doubt(
        &self,
        dump: &Dump,
        [kept, exported]: [bool; 2],
        options: &Options,
    ) -> Option<Error> {
        let at = |count: Count, doubt: Doubt| {
            (count.rows > 0).then(|| {
                ErrorKind::from(doubt).at(dump.description.numbering.place(count.first_line))
            })
        };
        let (boards, (other_sizes, side)) = (self.totals.boards(), self.other_sizes);
        let is_dropping = kept || exported;
        let is_stale = kept
            && self.totals.count(Status::Valid) < boards
            && self.heading.has_the_count(boards, dump.description.keeping);
        (at(self.other_alphabets, Doubt::DroppedSymbols)
            .filter(|_| is_dropping && !options.alphabet.is_stated()))
        .or(at(other_sizes, Doubt::DroppedSize { side })
            .filter(|_| is_dropping && !options.is_size_stated))
        .or(is_stale.then(|| Doubt::StaleCount.into()))
    }
}

/// What is known of one input as the caller named it, which may be a folder or a zip.
#[derive(Default)]
pub struct InputTally {
    /// Some source has rows that are not boards of another size.
    pub has_the_right_size: bool,
    pub other_side: Option<usize>,
    pub has_errors: bool,
    /// The folders and extensions of its dumps, and its files that may be dumps which were not read.
    dumps: HashSet<(String, String)>,
    suspects: Vec<(String, (String, String), Suspicion)>,
}

impl InputTally {
    fn kind_of(opened: &Opened) -> (String, String) {
        (folder(&opened.name).into(), extension(&opened.name))
    }

    pub fn note_dump(&mut self, opened: &Opened) {
        self.dumps.insert(InputTally::kind_of(opened));
    }

    /// Notes a file that is no dump. One that has rows is suspect only for boards that got none.
    pub fn note_other(&mut self, opened: &Opened, has_rows: bool) {
        let suspicion =
            opened.suspicion.filter(|it| !has_rows || matches!(it, Suspicion::Unread(_)));
        self.suspects
            .extend(suspicion.map(|it| (opened.name.clone(), InputTally::kind_of(opened), it)));
    }

    /// A doubt for each file that has unread boards, or is too like the dumps beside it to be left out.
    pub fn doubts(&self) -> impl Iterator<Item = Error> {
        self.suspects.iter().filter_map(|(name, kind, suspicion)| {
            let why = match suspicion {
                Suspicion::Binary if self.dumps.iter().any(|dump| dump.0 == kind.0) => {
                    "it is binary data beside a dump"
                }
                Suspicion::LostDump if self.dumps.contains(kind) => {
                    "it is named like the dumps beside it, but no board was found"
                }
                Suspicion::Unread(why) => why,
                _ => return None,
            };
            Some(Error::from(Doubt::UnreadFile { why: why.into() }).in_input(name))
        })
    }
}

/// The doubt about boards that came without solutions, if they look like puzzles mixed with theirs.
pub fn unpaired_grids(totals: &Totals, size: Size) -> Option<Doubt> {
    let grids = totals.with_clues(size.cells());
    let malformed = totals.count(Status::Malformed);
    let puzzles = totals.boards() - grids - malformed;
    // A malformed row may have been either.
    (grids > 0 && puzzles > 0 && grids.abs_diff(puzzles) <= malformed)
        .then_some(Doubt::UnpairedGrids { grids })
}
