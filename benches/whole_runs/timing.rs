//! Times shell commands on an input file.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub const NINEFOLD: &str = env!("CARGO_BIN_EXE_ninefold");
/// Each row of a table takes at least this many rounds of runs, and this long.
const FEWEST_ROUNDS: usize = 7;
const TIME_PER_ROW: Duration = Duration::from_secs(2);

/// The shell command that checks the input `$F`, which has this name.
pub fn check(name: &str, flags: &str) -> String {
    let files = match name {
        "two-files" => r#""$F"/puzzles --solution-file "$F"/solutions"#,
        _ => r#""$F""#,
    };
    format!(r#""$NINEFOLD" check -q {flags} {files}"#)
}

/// `None` if the command fails, as a baseline does that the machine lacks.
pub fn seconds(command: &str, file: &Path, highest_status: i32) -> Option<f64> {
    let started = Instant::now();
    let mut shell = Command::new("sh");
    let output = shell
        .args(["-c", command])
        .env("F", file)
        .env("NINEFOLD", NINEFOLD)
        .stdout(Stdio::null())
        .output()
        .ok()?;
    let own_time = String::from_utf8_lossy(&output.stderr).trim().parse().ok();
    (output.status.code()? <= highest_status)
        .then(|| own_time.unwrap_or(started.elapsed().as_secs_f64()))
}

/// Repeats a round of runs until there are enough for a median.
pub fn rounds<T>(mut round: impl FnMut() -> T) -> Vec<T> {
    let (mut rounds, started) = (Vec::new(), Instant::now());
    while rounds.len() < FEWEST_ROUNDS || started.elapsed() < TIME_PER_ROW {
        rounds.push(round());
    }
    rounds
}

pub fn median(samples: impl Iterator<Item = f64>) -> Option<f64> {
    let mut samples: Vec<f64> = samples.collect();
    samples.sort_by(f64::total_cmp);
    samples.get(samples.len() / 2).copied()
}

/// Boards a second, in thousands or millions.
pub fn rate(boards: usize, seconds: f64) -> String {
    let rate = boards as f64 / seconds;
    if rate < 1e6 { format!("{:.0}k", rate / 1e3) } else { format!("{:.1}M", rate / 1e6) }
}

/// The flags as a cell of a Markdown table.
pub fn quoted(flags: &str) -> String {
    if flags.is_empty() { String::new() } else { format!("`{flags}`") }
}
