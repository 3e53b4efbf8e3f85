//! A race's records as a table, CSV or JSON.

use std::fmt::Write;

use super::race::Timing;
use crate::terminal::style::{FAINT, GOOD, STRONG, bar, compact, counted, fitted};

const BAR_WIDTH: usize = 20;

pub fn table(records: &[Timing], source: &str, with_bars: bool) -> String {
    let Timing { version, cpu, boards, samples, .. } = &records[0];
    let mut text = format!("{STRONG}ninefold {version}{STRONG:#} on {cpu}\n");
    let _ = writeln!(
        text,
        "{} {source}; the median of {samples} runs\n",
        counted(*boards as u64, "board")
    );
    let width =
        records.iter().map(|it| console::measure_text_width(&it.validator)).fold(11, usize::max);
    // Long commands take room from the bars.
    let bar_width = (BAR_WIDTH + 11).saturating_sub(width).max(8);
    let _ = writeln!(
        text,
        "{FAINT}{:width$} threads  ns/board  spread  boards/s  speed-up{FAINT:#}",
        "validator"
    );
    let fastest = records.iter().map(|record| record.boards_per_second).fold(0.0, f64::max);
    for record in records {
        let Timing { validator, threads, ns_per_board, speedup, .. } = record;
        let validator = fitted(validator, width);
        let spread = format!("±{:.1}%", record.spread * 100.0);
        let rate = compact(record.boards_per_second);
        let _ = write!(
            text,
            "{validator} {threads:7} {ns_per_board:9.1} {spread:>7} {rate:>9} {speedup:8.0$}x",
            if *speedup < 1.0 { 2 } else { 1 }
        );
        if with_bars {
            let _ = write!(
                text,
                "  {GOOD}{}{GOOD:#}",
                bar(record.boards_per_second / fastest, bar_width)
            );
        }
        text.push('\n');
    }
    let startups = records.iter().filter_map(|it| Some((&it.validator, it.startup_seconds? * 1e3)));
    for (index, (name, milliseconds)) in startups.enumerate() {
        if index == 0 {
            text += "\nPrograms are timed as whole processes. `floor` only reads the boards and answers.\n";
        }
        let _ = writeln!(text, "On no boards, `{name}` takes {milliseconds:.1} ms.");
    }
    text
}

pub fn csv(records: &[Timing]) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    // A spreadsheet must not take a command for a formula.
    let as_text = |record: &Timing| {
        let mark = if record.validator.starts_with(['=', '+', '-', '@']) { "'" } else { "" };
        Timing { validator: format!("{mark}{}", record.validator), ..record.clone() }
    };
    records
        .iter()
        .try_for_each(|record| writer.serialize(as_text(record)))
        .expect("records are flat");
    String::from_utf8_lossy(&writer.into_inner().expect("a `Vec` takes anything")).into_owned()
}

pub fn json(records: &[Timing]) -> String {
    serde_json::to_string_pretty(records).expect("records are plain data") + "\n"
}
