//! What a check found, in total.

use std::fmt;
use std::ops::RangeInclusive;
use std::time::Duration;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::input_summary::InputSummary;
use super::status::Status;
use super::totals::Totals;
use crate::error::Error;
use crate::rule::kernel::Kernel;

/// The totals of a check. It serialises to what `ninefold check --stats` writes.
#[derive(Clone, Debug)]
pub struct Summary {
    pub(crate) complete: bool,
    pub(crate) checks: Vec<&'static str>,
    pub(crate) totals: Totals,
    pub(crate) inputs: Vec<InputSummary>,
    pub(crate) warnings: Vec<String>,
    pub(crate) elapsed: Duration,
    pub(crate) threads: usize,
    pub(crate) kernel: Kernel,
}

impl Summary {
    /// How many rows were checked, malformed ones included.
    pub fn boards(&self) -> u64 {
        self.totals.boards()
    }

    /// How many of them have this status.
    pub fn count(&self, status: Status) -> u64 {
        self.totals.count(status)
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

    /// Sentences about whatever could hide boards, such as a column left unchecked. Show them.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

struct Map<I>(I);

impl<K: Serialize, V: Serialize, I: Iterator<Item = (K, V)> + Clone> Serialize for Map<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.clone())
    }
}

impl Serialize for Summary {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let seconds = self.elapsed.as_secs_f64().max(1e-9);
        let clues = self.totals.by_clues.iter().enumerate().filter(|(_, count)| **count > 0);
        let checked = self.solutions_checked();
        let solutions =
            [("checked", checked), ("right", checked - self.count(Status::BadSolution))];
        let mut stats = serializer.serialize_struct("Summary", 15)?;
        stats.serialize_field("complete", &self.complete)?;
        stats.serialize_field("checks", &self.checks)?;
        stats.serialize_field("boards", &self.boards())?;
        stats.serialize_field(
            "counts",
            &Map(Status::ALL.iter().map(|&status| (status.name(), self.count(status)))),
        )?;
        stats.serialize_field("solutions", &Map(solutions.into_iter()))?;
        stats.serialize_field(
            "clues",
            &Map(clues.map(|(clues, count)| (clues.to_string(), count))),
        )?;
        stats.serialize_field("skipped_lines", &self.skipped_lines())?;
        stats.serialize_field("bytes", &self.bytes())?;
        stats.serialize_field("seconds", &seconds)?;
        stats.serialize_field("boards_per_second", &(self.boards() as f64 / seconds))?;
        stats.serialize_field("bytes_per_second", &(self.bytes() as f64 / seconds))?;
        stats.serialize_field("threads", &self.threads)?;
        stats.serialize_field("kernel", self.kernel.name())?;
        stats.serialize_field("inputs", &self.inputs)?;
        stats.serialize_field("warnings", &self.warnings)?;
        stats.end()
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
