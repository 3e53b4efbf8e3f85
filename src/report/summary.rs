//! What a check found, in total.

use std::fmt;
use std::ops::RangeInclusive;
use std::time::Duration;

use serde::Serialize;

use super::groups::Group;
use super::input_summary::InputSummary;
use super::stats::Stats;
use super::totals::Totals;
use crate::error::Error;
use crate::rule::difficulty::Difficulty;
use crate::rule::kernel::Kernel;
use crate::rule::matching::Matching;
use crate::rule::size::Size;
use crate::rule::status::Status;
use crate::warning::Warning;

/// The totals of a check. It serialises to what `ninefold check --stats` writes.
#[derive(Clone, Debug, Serialize)]
#[serde(into = "Stats")]
pub struct Summary {
    pub(crate) complete: bool,
    pub(crate) checks: Vec<&'static str>,
    pub(crate) rule: Vec<&'static str>,
    pub(crate) matching: Matching,

    pub(crate) totals: Totals,
    pub(crate) groups: Vec<Group>,

    pub(crate) inputs: Vec<InputSummary>,
    pub(crate) against: Vec<InputSummary>,
    /// The name of the file that the solutions came from, if they had their own.
    pub(crate) solution_file: Option<String>,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) elapsed: Duration,
    pub(crate) threads: usize,
    pub(crate) kernel: Kernel,
    pub(crate) size: Size,
    pub(crate) left_out: u64,
}

impl Summary {
    pub(crate) fn new(kernel: Kernel, size: Size) -> Summary {
        Summary {
            complete: false,
            checks: Vec::new(),
            rule: Vec::new(),
            matching: Matching::Exact,
            totals: Totals::default(),
            groups: Vec::new(),

            inputs: Vec::new(),
            against: Vec::new(),
            solution_file: None,
            warnings: Vec::new(),
            elapsed: Duration::ZERO,
            threads: 0,
            kernel,
            size,
            left_out: 0,
        }
    }

    /// What the rule adds to the classic one or changes in it, as in `["jigsaw", "diagonal"]`, or `["classic"]`.
    pub fn rule(&self) -> &[&'static str] {
        if self.rule.is_empty() { &["classic"] } else { &self.rule }
    }

    /// How many rows were checked, malformed ones included.
    pub fn boards(&self) -> u64 {
        self.totals.boards()
    }

    /// How many of them have this status.
    pub fn count(&self, status: Status) -> u64 {
        self.totals.count(status)
    }

    /// How many valid boards have this grade, if [`Options::with_difficulty`](crate::Options) was set.
    pub fn graded(&self, difficulty: Difficulty) -> u64 {
        self.totals.by_difficulty[difficulty as usize]
    }

    /// The fewest and the most clues of any board that is not malformed.
    pub fn clues(&self) -> Option<RangeInclusive<usize>> {
        let occurs = |count: &u64| *count > 0;
        Some(
            self.totals.by_clues.iter().position(occurs)?
                ..=self.totals.by_clues.iter().rposition(occurs)?,
        )
    }

    /// How many boards have this number of clues.
    pub fn with_clues(&self, clues: usize) -> u64 {
        self.totals.with_clues(clues)
    }

    /// The rows by the value that [`Options::by`](crate::Options) names: numbers in order, then other values as they
    /// first came.
    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    /// How many solutions were judged: those beside a board that keeps the rule. All but the
    /// [`Status::BadSolution`] ones were right.
    pub fn solutions_checked(&self) -> u64 {
        self.totals.solutions_checked
    }

    /// Lines that hold no board: titles, headers, comments and empty ones.
    pub fn skipped_lines(&self) -> u64 {
        self.totals.skipped_lines
    }

    /// How many files of folders and zips were left out, as they are media or have no boards.
    pub fn left_out(&self) -> u64 {
        self.left_out
    }

    /// The text checked, after unpacking and decoding.
    pub fn bytes(&self) -> u64 {
        self.totals.bytes
    }

    /// The wall time of the whole check.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// How many threads it had.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// The kernel that it ran on.
    pub fn kernel(&self) -> Kernel {
        self.kernel
    }

    /// What was read, and how.
    pub fn inputs(&self) -> &[InputSummary] {
        &self.inputs
    }

    /// The dumps that the inputs were checked [against](crate::Check::against).
    pub fn against(&self) -> &[InputSummary] {
        &self.against
    }

    /// What is worth showing although the results are right, such as a board in a comment.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

/// A check that met errors. Inputs without one were still checked.
#[derive(Debug)]
#[non_exhaustive]
pub struct Incomplete {
    /// At least one, in the order met.
    pub errors: Vec<Error>,
    /// What was checked all the same.
    pub summary: Box<Summary>,
}

impl fmt::Display for Incomplete {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.errors.iter().map(Error::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Incomplete {}
