//! The form in which a summary is serialised.

use serde::{Serialize, Serializer};

use super::input_summary::InputSummary;
use super::summary::Summary;
use crate::rule::difficulty::Difficulty;
use crate::rule::matching::Matching;
use crate::rule::size::Size;
use crate::rule::status::Status;

/// What `--stats` writes. Keys that belong to an option are there only if it was used.
#[derive(Serialize)]
pub struct Stats {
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
    #[serde(skip_serializing_if = "Option::is_none")]
    groups: Option<Vec<GroupStats>>,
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
struct GroupStats {
    value: String,
    boards: u64,
    #[serde(serialize_with = "as_map")]
    counts: Vec<(&'static str, u64)>,
    #[serde(serialize_with = "as_map", skip_serializing_if = "Vec::is_empty")]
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
        let grades = || Difficulty::ALL.iter().copied().filter(|_| summary.has_grades);
        let groups = summary.groups.iter().map(|group| GroupStats {
            value: group.value().into(),
            boards: group.boards(),
            counts: summary.statuses().map(|status| (status.name(), group.count(status))).collect(),
            difficulty: grades().map(|grade| (grade.name(), group.graded(grade))).collect(),
        });
        Stats {
            complete: summary.complete,
            groups: summary.is_grouped.then(|| groups.collect()),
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
            difficulty: grades().map(|grade| (grade.name(), summary.graded(grade))).collect(),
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
