//! The library through its public API: what it makes of each shape of dump.

mod against;
#[cfg(feature = "parquet")]
mod arrow;
mod columns;
mod dialects;
mod findings;
mod fixtures;
mod formats;
mod grids;
mod limits;
mod memory;
mod rows;
mod traps;
mod unchecked;
mod writers;

use std::ops::ControlFlow;

use ninefold::{Check, Input, Options};

const PUZZLE: &str =
    "12..3....4..5......98.....35...6...4...8.3..57...2...6......2.....419..8....8..79";
const INVALID: &str =
    "12..3....4..5......91.....35...6...4...8.3..57...2...6......2.....419..8....8..79";
const GRID: &str =
    "123456789457189236689237145231564897574891362896372451312645978745918623968723514";

/// Writes out a fixture's placeholders: `$P` is a puzzle of 27 clues that `$S` solves, `$Z` the same
/// with zeros, `$Q` another puzzle, `$I` an invalid board, and `$D` is `$P` less a cell.
fn spelled(template: &str) -> String {
    let clue = |(at, digit): (usize, char)| if (at * 7 + at / 9) % 3 == 1 { digit } else { '.' };
    let puzzle: String = GRID.chars().enumerate().map(clue).collect();
    let places = [
        ("$P", &puzzle[..]),
        ("$Z", &puzzle.replace('.', "0")),
        ("$D", &puzzle[1..]),
        ("$S", GRID),
        ("$Q", PUZZLE),
        ("$I", INVALID),
    ];
    places.iter().fold(template.into(), |text, (place, board)| text.replace(place, board))
}

fn pick<'a>(rng: &mut fastrand::Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn read_with(template: &str, options: Options) -> String {
    read_input(Input::reader("dump", spelled(template).as_bytes()), options)
}

/// Each row as `line:status` or `line:reason`, then any warnings and errors.
fn read_input(input: Input, options: Options) -> String {
    let mut said = Vec::new();
    let check = Check::new(options).on_finding(|row| {
        said.push(format!(
            "{}:{}",
            row.line(),
            row.reason().map_or(row.status().name(), |it| it.name())
        ));
        ControlFlow::Continue(())
    });
    match check.run([input]) {
        Ok(summary) => {
            said.extend(summary.warnings().iter().map(|warning| format!("warning: {warning}")))
        }
        Err(trouble) => said.push(format!("error: {trouble}")),
    }
    said.join(" ")
}

/// `*` in the expected text stands for anything. Returns a complaint if the text does not fit.
fn mismatch(found: &str, expected: &str, fixture: &str) -> Option<String> {
    let mut parts = expected.split('*');
    let start = found.strip_prefix(parts.next().unwrap());
    let rest =
        start.and_then(|rest| parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1)));
    let fixture: String = fixture.chars().take(300).collect();
    let found = &found[found.char_indices().nth_back(300).map_or(0, |(at, _)| at)..];
    let fits = rest.is_some_and(|rest| rest.is_empty() || expected.ends_with('*'));
    (!fits).then(|| format!("{fixture:?}\n   found: {found}\nexpected: {expected}\n"))
}

#[track_caller]
fn assert_matches(found: &str, expected: &str, fixture: &str) {
    assert_eq!(mismatch(found, expected, fixture), None);
}

/// Fails with every case that is read otherwise.
#[track_caller]
fn assert_reads(cases: &[(&str, &str)]) {
    let complaint = |(template, expected): &(&str, &str)| {
        mismatch(&read_with(template, Options::default()), expected, template)
    };
    let complaints: String = cases.iter().filter_map(complaint).collect();
    assert!(complaints.is_empty(), "\n{complaints}");
}
