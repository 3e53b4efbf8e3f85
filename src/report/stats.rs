//! The form in which a summary is serialised.

use serde::{Serialize, Serializer};

use super::input_summary::InputSummary;
use super::summary::Summary;
use crate::rule::difficulty::Difficulty;
use crate::rule::status::Status;

/// What `--stats` writes. Every key is there in every run.
#[derive(Serialize)]
pub struct Stats {
    complete: bool,
    checks: Vec<&'static str>,
    #[serde(rename = "match")]
    matching: &'static str,
    rule: Vec<&'static str>,
    size: usize,
    #[serde(rename = "box")]
    box_shape: [usize; 2],
    boards: u64,
    #[serde(serialize_with = "as_map")]
    counts: Vec<(&'static str, u64)>,
    solutions: SolutionCounts,
    #[serde(serialize_with = "as_map")]
    clues: Vec<(String, u64)>,
    #[serde(serialize_with = "as_map")]
    difficulty: Vec<(&'static str, u64)>,
    groups: Vec<GroupStats>,
    skipped_lines: u64,
    left_out: u64,
    bytes: u64,
    seconds: f64,
    boards_per_second: f64,
    bytes_per_second: f64,
    threads: usize,
    kernel: &'static str,
    inputs: Vec<InputSummary>,
    against: Vec<InputSummary>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct GroupStats {
    value: String,
    boards: u64,
    #[serde(serialize_with = "as_map")]
    counts: Vec<(&'static str, u64)>,
    #[serde(serialize_with = "as_map")]
    difficulty: Vec<(&'static str, u64)>,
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
        let grades = || Difficulty::ALL.iter().copied();
        let groups = summary.groups.iter().map(|group| GroupStats {
            value: group.value().into(),
            boards: group.boards(),
            counts: Status::ALL
                .iter()
                .copied()
                .map(|status| (status.name(), group.count(status)))
                .collect(),
            difficulty: grades().map(|grade| (grade.name(), group.graded(grade))).collect(),
        });
        Stats {
            complete: summary.complete,
            groups: groups.collect(),
            rule: summary.rule().into(),
            boards: summary.boards(),
            counts: Status::ALL
                .iter()
                .copied()
                .map(|status| (status.name(), summary.count(status)))
                .collect(),
            size: summary.size.side(),
            box_shape: [summary.size.box_rows(), summary.size.box_columns()],
            solutions: SolutionCounts {
                checked,
                right: checked - summary.count(Status::BadSolution),
            },
            clues: clues.map(|(clues, &count)| (clues.to_string(), count)).collect(),
            difficulty: grades().map(|grade| (grade.name(), summary.graded(grade))).collect(),
            matching: summary.matching.name(),
            skipped_lines: summary.skipped_lines(),
            left_out: summary.left_out,
            bytes: summary.bytes(),
            seconds,
            boards_per_second: summary.boards() as f64 / seconds,
            bytes_per_second: summary.bytes() as f64 / seconds,
            threads: summary.threads,
            kernel: summary.kernel.name(),
            checks: summary.checks,
            inputs: summary.inputs,
            against: summary.against,
            warnings: summary.warnings.iter().map(ToString::to_string).collect(),
        }
    }
}
