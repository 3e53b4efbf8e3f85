//! What a check found, in total.

use std::fmt;
use std::ops::RangeInclusive;
use std::time::Duration;

use serde::{Serialize, Serializer};

use super::input_summary::InputSummary;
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
    pub(crate) matching: Matching,
    pub(crate) has_grades: bool,
    pub(crate) totals: Totals,
    pub(crate) inputs: Vec<InputSummary>,
    pub(crate) against: Vec<InputSummary>,
    /// The name of the file that the solutions came from, if they had their own.
    pub(crate) solution_file: Option<String>,
    warnings: Vec<Warning>,
    warning_texts: Vec<String>,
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
            matching: Matching::Exact,
            has_grades: false,
            totals: Totals::default(),
            inputs: Vec::new(),
            against: Vec::new(),
            solution_file: None,
            warnings: Vec::new(),
            warning_texts: Vec::new(),
            elapsed: Duration::ZERO,
            threads: 0,
            kernel,
            size,
            left_out: 0,
        }
    }

    pub(crate) fn warn(&mut self, warning: Warning) {
        self.warning_texts.push(warning.to_string());
        self.warnings.push(warning);
    }

    /// Those that the counts list.
    fn statuses(&self) -> impl Iterator<Item = Status> {
        Status::ALL.iter().copied().filter(|status| match status {
            Status::NotMinimal => self.checks.contains(&"minimal"),
            Status::Undecided => self.size != Size::NINE,
            _ => true,
        })
    }

    /// How many rows were checked, malformed ones included.
    pub fn boards(&self) -> u64 {
        self.totals.boards()
    }

    /// How many of them have this status.
    pub fn count(&self, status: Status) -> u64 {
        self.totals.count(status)
    }

    /// How many boards have this grade, if [`Options::with_difficulty`](crate::Options) was set.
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

    /// How many solutions were judged: those beside a board that keeps the rule. All but the
    /// [`Status::BadSolution`] ones were right.
    pub fn solutions_checked(&self) -> u64 {
        self.totals.solutions_checked
    }

    /// Lines that hold no board: titles, headers, comments and empty ones.
    pub fn skipped_lines(&self) -> u64 {
        self.totals.skipped_lines
    }

    /// How many files of folders and zips were left out, as source code, documents or media.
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

    /// Sentences about whatever could hide boards, such as a column left unchecked. Show them.
    pub fn warnings(&self) -> &[String] {
        &self.warning_texts
    }

    /// The same [warnings](Self::warnings), as data.
    pub fn warning_details(&self) -> &[Warning] {
        &self.warnings
    }
}

/// What `--stats` writes. Keys that belong to an option are there only if it was used.
#[derive(Serialize)]
struct Stats {
    complete: bool,
    checks: Vec<&'static str>,
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    matching: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<usize>,
    #[serde(rename = "box", skip_serializing_if = "Option::is_none")]
    box_shape: Option<[usize; 2]>,
    boards: u64,
    #[serde(serialize_with = "as_map")]
    counts: Vec<(&'static str, u64)>,
    solutions: SolutionCounts,
    #[serde(serialize_with = "as_map")]
    clues: Vec<(String, u64)>,
    #[serde(serialize_with = "as_map", skip_serializing_if = "Vec::is_empty")]
    difficulty: Vec<(&'static str, u64)>,
    skipped_lines: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    left_out: Option<u64>,
    bytes: u64,
    seconds: f64,
    boards_per_second: f64,
    bytes_per_second: f64,
    threads: usize,
    kernel: &'static str,
    inputs: Vec<InputSummary>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    against: Vec<InputSummary>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct SolutionCounts {
    checked: u64,
    right: u64,
}

/// Keeps the keys in the order given.
fn as_map<K: Serialize, S: Serializer>(
    pairs: &[(K, u64)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(key, count)| (key, count)))
}

impl From<Summary> for Stats {
    fn from(summary: Summary) -> Stats {
        let seconds = summary.elapsed.as_secs_f64().max(1e-9);
        let checked = summary.solutions_checked();
        let clues = summary.totals.by_clues.iter().enumerate().filter(|(_, count)| **count > 0);
        Stats {
            complete: summary.complete,
            boards: summary.boards(),
            counts: summary
                .statuses()
                .map(|status| (status.name(), summary.count(status)))
                .collect(),
            size: (summary.size != Size::NINE).then(|| summary.size.side()),
            box_shape: (summary.size != Size::NINE)
                .then(|| [summary.size.box_rows(), summary.size.box_columns()]),
            solutions: SolutionCounts {
                checked,
                right: checked - summary.count(Status::BadSolution),
            },
            clues: clues.map(|(clues, &count)| (clues.to_string(), count)).collect(),
            difficulty: Difficulty::ALL
                .iter()
                .filter(|_| summary.has_grades)
                .map(|&grade| (grade.name(), summary.graded(grade)))
                .collect(),
            matching: match summary.matching {
                Matching::Exact => None,
                Matching::Symmetry => Some("symmetry"),
                Matching::Solution => Some("solution"),
            },
            skipped_lines: summary.skipped_lines(),
            left_out: Some(summary.left_out).filter(|&files| files > 0),
            bytes: summary.bytes(),
            seconds,
            boards_per_second: summary.boards() as f64 / seconds,
            bytes_per_second: summary.bytes() as f64 / seconds,
            threads: summary.threads,
            kernel: summary.kernel.name(),
            checks: summary.checks,
            inputs: summary.inputs,
            against: summary.against,
            warnings: summary.warning_texts,
        }
    }
}

/// A check that met trouble. Inputs without trouble were still checked.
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
