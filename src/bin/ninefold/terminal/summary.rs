//! The summary of a check.

use std::fmt::Write;

use anstyle::Style;
use indicatif::HumanCount;
use ninefold::{Difficulty, Matching, Options, Status, Summary};

use super::style::{BAD, FAINT, compact, counted, of_status, percentage, wrapped};

const LABEL_WIDTH: usize = 14;
const INPUTS_SHOWN: usize = 5;

pub fn render(summary: &Summary, options: &Options, is_complete: bool) -> String {
    let mut text = String::new();
    let mut line = |label: &str, style: Style, value: &str| {
        let _ = writeln!(text, "{style}{label:LABEL_WIDTH$}{style:#}{value}");
    };
    let prose = |value: String| wrapped(&value, LABEL_WIDTH);

    for input in summary.inputs().iter().take(INPUTS_SHOWN) {
        line("read", FAINT, &prose(format!("{}: {}", input.name(), input.layout())));
    }
    if let more @ 1.. = summary.inputs().len().saturating_sub(INPUTS_SHOWN) {
        line(
            "read",
            FAINT,
            &format!("{}; --stats lists them all", counted(more as u64, "more input")),
        );
    }

    for input in summary.against().iter().take(INPUTS_SHOWN) {
        line(
            "against",
            FAINT,
            &prose(format!("{}: {}", input.name(), counted(input.boards(), "board"))),
        );
    }
    if let more @ 1.. = summary.against().len().saturating_sub(INPUTS_SHOWN) {
        let boards = summary.against()[INPUTS_SHOWN..].iter().map(|input| input.boards()).sum();
        line(
            "against",
            FAINT,
            &format!(
                "{} with {}; --stats lists them all",
                counted(more as u64, "more input"),
                counted(boards, "board")
            ),
        );
    }

    if let files @ 1.. = summary.left_out() {
        line(
            "left out",
            FAINT,
            &format!("{} of source code, documents or media", counted(files, "file")),
        );
    }
    let boards = HumanCount(summary.boards()).to_string();
    let clues = match summary.clues().map(|clues| clues.into_inner()) {
        Some((fewest, most)) if fewest == most => format!("{}, ", counted(most as u64, "clue")),
        Some((fewest, most)) => format!("{fewest} to {most} clues, "),
        None => String::new(),
    };
    line(
        "boards",
        FAINT,
        &format!("{boards}  {clues}{} skipped", counted(summary.skipped_lines(), "line")),
    );
    for &status in
        Status::ALL.iter().filter(|&&status| status == Status::Valid || summary.count(status) > 0)
    {
        let count = summary.count(status);
        let share = percentage(summary.count(status), summary.boards());
        line(
            status.name(),
            of_status(status),
            &format!("{:>1$}  {share:>6}", HumanCount(count).to_string(), boards.len()),
        );
    }
    if let checked @ 1.. = summary.solutions_checked() {
        let right = checked - summary.count(Status::BadSolution);
        let share = percentage(right, checked);
        line(
            "solutions",
            FAINT,
            &format!("{share} right ({} of {})", HumanCount(right), HumanCount(checked)),
        );
    }

    if options.with_difficulty {
        let grades = Difficulty::ALL
            .iter()
            .map(|&grade| format!("{} {grade}", HumanCount(summary.graded(grade))));
        line("difficulty", FAINT, &prose(grades.collect::<Vec<_>>().join(", ")));
    }

    let seconds = summary.elapsed().as_secs_f64().max(1e-9);
    let speed = format!(
        "{} boards/s, {:.1} MB/s",
        compact(summary.boards() as f64 / seconds),
        summary.bytes() as f64 / seconds / 1e6
    );
    let threads = counted(summary.threads() as u64, "thread");
    line(
        "time",
        FAINT,
        &prose(format!("{seconds:.3} s, {speed}, {threads}, {}", summary.kernel().name())),
    );
    if !is_complete {
        line("incomplete", BAD, "these figures cover only what could be checked");
    }
    if options.matching == Matching::Exact && (options.duplicates || !summary.against().is_empty())
    {
        line(
            "not checked",
            FAINT,
            "whether boards are equivalent, not just equal (--match symmetry)",
        );
    }
    if !(options.unique_solution || options.minimal || options.matching == Matching::Solution) {
        line("not checked", FAINT, "that each board has exactly one solution (--unique-solution)");
    }
    text
}
