//! What a check found, in total.

use std::fmt;
use std::ops::RangeInclusive;
use std::time::Duration;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::judge::Verdicts;
use super::status::Status;
use crate::error::Error;
use crate::escape::printable;
use crate::read::layout::{BoardColumn, Shape};
use crate::read::record::Separator;
use crate::rule::kernel::Kernel;

/// Counts that add up over blocks and inputs.
#[derive(Clone, Debug)]
pub struct Totals {
    by_status: [u64; Status::ALL.len()],
    by_clues: [u64; 82],
    solutions_checked: u64,
    pub skipped_lines: u64,
    pub bytes: u64,
}

impl Default for Totals {
    fn default() -> Totals {
        Totals {
            by_status: Default::default(),
            by_clues: [0; 82],
            solutions_checked: 0,
            skipped_lines: 0,
            bytes: 0,
        }
    }
}

impl Totals {
    pub fn of_block(verdicts: &Verdicts, with_solutions: bool, bytes: usize) -> Totals {
        let skipped_lines = verdicts.rows.skipped_lines.into();
        let mut totals = Totals { skipped_lines, bytes: bytes as u64, ..Totals::default() };
        for &status in Status::ALL {
            if totals.boards() == verdicts.statuses.len() as u64 {
                break;
            }
            // Byte-sized sums vectorise.
            let count_few =
                |few: &[Status]| few.iter().map(|&it| u8::from(it == status)).sum::<u8>();
            totals.by_status[status as usize] =
                verdicts.statuses.chunks(224).map(|few| u64::from(count_few(few))).sum();
        }
        // Several tallies, so that boards with equal clues do not each wait for the sum before.
        let mut tallies = [[0u32; 256]; 4];
        let (fours, rest) = verdicts.clues.as_chunks::<4>();
        for four in fours {
            tallies.iter_mut().zip(four).for_each(|(tally, &clues)| tally[usize::from(clues)] += 1);
        }
        rest.iter().for_each(|&clues| tallies[0][usize::from(clues)] += 1);
        totals.by_clues =
            std::array::from_fn(|clues| tallies.iter().map(|tally| u64::from(tally[clues])).sum());
        totals.by_clues[0] -= totals.count(Status::Malformed);
        if with_solutions {
            totals.solutions_checked =
                totals.boards() - totals.count(Status::Malformed) - totals.count(Status::Invalid);
        }
        totals
    }

    pub fn add(&mut self, other: &Totals) {
        self.by_status.iter_mut().zip(other.by_status).for_each(|(sum, count)| *sum += count);
        self.by_clues.iter_mut().zip(other.by_clues).for_each(|(sum, count)| *sum += count);
        self.solutions_checked += other.solutions_checked;
        self.skipped_lines += other.skipped_lines;
        self.bytes += other.bytes;
    }

    pub fn count(&self, status: Status) -> u64 {
        self.by_status[status as usize]
    }

    pub fn boards(&self) -> u64 {
        self.by_status.iter().sum()
    }
}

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

/// One input, or one member of a zip.
#[derive(Clone, Debug, serde::Serialize)]
pub struct InputSummary {
    name: String,
    layout: String,
    board_column: Option<UsedColumn>,
    solution_column: Option<UsedColumn>,
    boards: u64,
}

#[derive(Clone, Debug, serde::Serialize)]
struct UsedColumn {
    number: usize,
    name: Option<String>,
    fields: usize,
}

impl InputSummary {
    pub(crate) fn new(name: &str, shape: &Shape, boards: u64) -> InputSummary {
        let layout = "nine-line grids".to_owned();
        let mut summary = InputSummary {
            name: name.into(),
            layout,
            board_column: None,
            solution_column: None,
            boards,
        };
        let Shape::Table(table) = shape else {
            return summary;
        };
        let used = |column: BoardColumn| UsedColumn {
            number: column.index + 1,
            name: table.names.get(column.index).map(|name| printable(name)),
            fields: column.width(),
        };
        (summary.board_column, summary.solution_column) =
            (Some(used(table.board)), table.solution.map(used));
        let form = match table.separator {
            Separator::Byte(b',') => "comma-separated".into(),
            Separator::Byte(b'\t') => "tab-separated".into(),
            Separator::Byte(byte) => format!("separated by '{}'", printable(&[byte])),
            Separator::Spaces
                if table.board.index > 0 || table.board.width() > 1 || table.solution.is_some() =>
            {
                "space-separated".into()
            }
            Separator::Spaces | Separator::None => {
                summary.layout = "one board a line".into();
                return summary;
            }
        };
        let solutions =
            table.solution.map(|column| format!(", solutions in {}", column.label(&table.names)));
        summary.layout = format!(
            "{form}, boards in {}{}",
            table.board.label(&table.names),
            solutions.unwrap_or_default()
        );
        summary
    }

    /// Its name, safe to print.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How it was read, in words: the separator and the columns used.
    pub fn layout(&self) -> &str {
        &self.layout
    }

    pub(crate) fn has_solutions(&self) -> bool {
        self.solution_column.is_some()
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
