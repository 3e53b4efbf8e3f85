//! The summary of a check.

use std::fmt::Write;

use anstyle::Style;
use indicatif::HumanCount;
use ninefold::{Difficulty, InputSummary, Matching, Options, Status, Summary};

use super::groups;
use super::style::{BAD, FAINT, compact, counted, of_status, percentage, width, wrapped};

const LABEL_WIDTH: usize = 14;
const INPUTS_SHOWN: usize = 3;

pub fn render(summary: &Summary, options: &Options, is_complete: bool) -> String {
    let mut text = String::new();
    let mut line = |label: &str, style: Style, value: &str| {
        let _ = writeln!(text, "{style}{label:LABEL_WIDTH$}{style:#}{value}");
    };
    let prose = |value: String| wrapped(&value, LABEL_WIDTH);

    for layout in layouts(summary.inputs()) {
        line("read", FAINT, &prose(layout));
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
        line("left out", FAINT, &prose(format!("{} without boards", counted(files, "file"))));
    }
    if summary.rule() != ["classic"] {
        line("rule", FAINT, &summary.rule().join(", "));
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
        &prose(format!("{boards}  {clues}{} skipped", counted(summary.skipped_lines(), "line"))),
    );
    if let Some(histogram) = clue_histogram(summary) {
        line("clues", FAINT, &histogram);
    }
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
            &prose("whether boards are equivalent, not just equal (--match symmetry)".into()),
        );
    }
    if !(options.unique_solution || options.minimal || options.matching == Matching::Solution) {
        line(
            "not checked",
            FAINT,
            &prose("that each board has exactly one solution (--unique-solution)".into()),
        );
    }
    text.extend(options.by.as_ref().map(|by| groups::render(summary, by, options.with_difficulty)));
    text
}

/// How the inputs were read. Of many, those that were read alike share a line.
fn layouts(inputs: &[InputSummary]) -> Vec<String> {
    let mut kinds: Vec<(&InputSummary, u64)> = Vec::new();
    let mut others = 0;
    for input in inputs {
        let alike = kinds
            .iter()
            .position(|(first, _)| first.layout() == input.layout())
            .filter(|_| inputs.len() > INPUTS_SHOWN);
        match alike {
            Some(kind) => kinds[kind].1 += 1,
            None if kinds.len() < INPUTS_SHOWN => kinds.push((input, 0)),
            None => others += 1,
        }
    }
    let lines = kinds.into_iter().map(|(first, more)| match more {
        0 => format!("{}: {}", first.name(), first.layout()),
        _ => format!("{} and {} more: {}", first.name(), HumanCount(more), first.layout()),
    });
    lines
        .chain(
            (others > 0)
                .then(|| format!("{}; --stats lists them all", counted(others, "more input"))),
        )
        .collect()
}

/// A block for each number of clues, as high as it has boards, as in `22 ▁▃█▅ ▁ 27`. If they do not fit on a
/// line, neighbours share a block.
fn clue_histogram(summary: &Summary) -> Option<String> {
    const BLOCKS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let clues = summary.clues()?;
    let (fewest, most) = (clues.start().to_string(), clues.end().to_string());
    let counts: Vec<u64> = clues.map(|clues| summary.with_clues(clues)).collect();
    let room = width() - LABEL_WIDTH - fewest.len() - most.len() - 2;
    let sums: Vec<u64> = counts
        .chunks(counts.len().div_ceil(room))
        .map(|neighbours| neighbours.iter().sum())
        .collect();
    let highest = *sums.iter().max()?;
    let blocks: String =
        sums.iter().map(|sum| BLOCKS[(sum * 8).div_ceil(highest) as usize]).collect();
    Some(if fewest == most {
        format!("{most} {blocks}")
    } else {
        format!("{fewest} {blocks} {most}")
    })
}
