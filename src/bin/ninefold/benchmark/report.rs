//! A race's records as a table, CSV or JSON.

use std::fmt::Write;

use super::race::Timing;
use crate::terminal::style::{FAINT, GOOD, STRONG, bar, compact, counted};

const BAR_WIDTH: usize = 20;

pub fn table(records: &[Timing], source: &str, with_bars: bool) -> String {
    let Timing { version, cpu, boards, samples, .. } = &records[0];
    let mut text = format!("{STRONG}ninefold {version}{STRONG:#} on {cpu}\n");
    let _ = writeln!(
        text,
        "{} {source}; the median of {samples} runs\n",
        counted(*boards as u64, "board")
    );
    let _ =
        writeln!(text, "{FAINT}validator   threads  ns/board  spread  boards/s  speed-up{FAINT:#}");
    let fastest = records.iter().map(|record| record.boards_per_second).fold(0.0, f64::max);
    for record in records {
        let Timing { validator, threads, ns_per_board, speedup, .. } = record;
        let spread = format!("±{:.1}%", record.spread * 100.0);
        let rate = compact(record.boards_per_second);
        let _ = write!(
            text,
            "{validator:11} {threads:7} {ns_per_board:9.1} {spread:>7} {rate:>9} {speedup:8.0$}x",
            if *speedup < 1.0 { 2 } else { 1 }
        );
        if with_bars {
            let _ = write!(
                text,
                "  {GOOD}{}{GOOD:#}",
                bar(record.boards_per_second / fastest, BAR_WIDTH)
            );
        }
        text.push('\n');
    }
    if let Some(startup) = records.iter().find_map(|record| record.startup_seconds?) {
        let _ = writeln!(
            text,
            "\n`program` is timed as a whole process. On no boards it takes {:.1} ms.",
            startup * 1e3
        );
    }
    text
}

pub fn csv(records: &[Timing]) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    records.iter().try_for_each(|record| writer.serialize(record)).expect("records are flat");
    String::from_utf8_lossy(&writer.into_inner().expect("a `Vec` takes anything")).into_owned()
}

pub fn json(records: &[Timing]) -> String {
    serde_json::to_string_pretty(records).expect("records are plain data") + "\n"
}
