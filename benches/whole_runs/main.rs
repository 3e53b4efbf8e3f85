//! Times whole runs of `ninefold check` beside other programs on the same files, and prints the table
//! of docs/performance.md. With `--threads`, it prints that of the threads instead. Other arguments choose the rows
//! that mention them.

mod inputs;
mod parquet_file;
mod shuffled;
mod threads;
mod timing;

use std::path::Path;

use inputs::Inputs;
use timing::{check, median, quoted, rate, rounds, seconds};

/// A name, and a shell command on the file `$F`. One that prints a time reports its own.
type Baseline = (&'static str, &'static str);

const WC: Baseline = ("`wc -l`", r#"wc -l "$F""#);
const WC_EACH: Baseline = ("`wc -l`", r#"wc -l "$F"/*"#);
const SORT: Baseline = ("`sort -u`", r#"LC_ALL=C sort -u "$F""#);
const DUCKDB: Baseline = (
    "DuckDB's load",
    r#"python3 -c 'import duckdb, sys, time
duckdb.sql("select 1").fetchall()
start = time.perf_counter()
duckdb.sql(f"select sum(len(puzzle) + len(solution)) from \"{sys.argv[1]}\"").fetchall()
sys.exit(print(time.perf_counter() - start, file=sys.stderr))' "$F""#,
);
const COUNT: &str = "--rows none";

/// What the input is, its file, its boards, the flags, and the baseline.
#[rustfmt::skip]
const ROWS: &[(&str, &str, usize, &str, Option<Baseline>)] = &[
    ("one board a line", "plain.txt", 5_000_000, COUNT, Some(("`cat`", r#"cat "$F""#))),
    ("one board a line", "plain.txt", 5_000_000, COUNT, Some(WC)),
    ("one board a line", "plain.txt", 5_000_000, "", Some(WC)),
    ("one board a line", "plain.txt", 5_000_000, "--rows none -j1", Some(WC)),
    ("puzzle, solution", "pairs.csv", 2_000_000, COUNT, Some(WC)),
    ("id, puzzle, solution, rating", "ragged.csv", 2_000_000, COUNT, Some(WC)),
    ("id, puzzle, solution, rating", "ragged.csv", 2_000_000, "--with-board --with-column 1", Some(WC)),
    ("id, puzzle, solution, all quoted", "quoted.csv", 2_000_000, COUNT, Some(WC)),
    ("id, puzzle, solution, rating", "ragged.csv", 2_000_000, "--rows none --by 4", Some(WC)),
    ("puzzle, and a sentence with numbers in it", "notes.csv", 200_000, COUNT, Some(WC)),
    ("solutions in a second file", "two-files", 2_000_000, COUNT, Some(WC_EACH)),
    ("`x` for blanks", "x-blanks.txt", 2_000_000, COUNT, Some(WC)),
    ("UTF-16", "utf-16.txt", 1_000_000, COUNT, Some(WC)),
    ("all malformed", "malformed.txt", 1_000_000, "", Some(WC)),
    ("all invalid", "invalid.txt", 3_000_000, "", Some(WC)),
    ("9x9 arrays", "arrays.txt", 1_000_000, COUNT, Some(WC)),
    ("81 columns", "cells.csv", 1_000_000, COUNT, Some(WC)),
    ("81 columns, blanks empty", "empty-cells.csv", 1_000_000, COUNT, Some(WC)),
    ("81 columns, as pandas' floats", "float-cells.csv", 1_000_000, COUNT, Some(WC)),
    ("JSON arrays with `null`", "nulls.jsonl", 400_000, COUNT, Some(WC)),
    ("drawn grids with `_`", "drawn.txt", 500_000, COUNT, Some(WC)),
    ("source code", "source.ts", 1_000_000, "--rows none --format prose", Some(WC)),
    ("Markdown with nine-line grids", "notes.md", 200_000, "--rows none --format prose", Some(WC)),
    ("a model's replies", "replies.jsonl", 200_000, "--rows none --solution reply --extract=answer", Some(WC)),
    ("nine-line grids", "grids.txt", 1_000_000, COUNT, Some(WC)),
    ("a folder, 1,000 boards a file", "folder", 2_000_000, COUNT, Some(WC_EACH)),
    ("gzip", "plain.txt.gz", 1_000_000, COUNT, Some(("`gzip -dc`", r#"gzip -dc "$F""#))),
    ("NumPy, `uint8`", "boards.npy", 2_000_000, COUNT, Some(WC)),
    ("NumPy, as tokens", "tokens.npy", 2_000_000, COUNT, Some(WC)),
    ("NumPy, `int64`", "int64.npy", 500_000, COUNT, Some(WC)),
    ("4x4, one board a line", "4x4.txt", 5_000_000, "--rows none --size 4", Some(WC)),
    ("16x16, one board a line", "16x16.txt", 500_000, "--rows none --size 16", Some(WC)),
    ("25x25, one board a line", "25x25.txt", 200_000, "--rows none --size 25", Some(WC)),
    ("one board a line", "plain.txt", 5_000_000, "--rows none --rule diagonal", Some(WC)),
    ("a board and its map of regions", "jigsaw.csv", 2_000_000, "--rows none --regions 2", Some(WC)),
    ("JSON Lines, each row spelled another way", "mixed.jsonl", 400_000, COUNT, Some(WC)),
    ("XML, boards in attributes", "games.xml", 2_000_000, COUNT, Some(WC)),
    ("XML, boards in child elements", "nested.xml", 500_000, COUNT, Some(WC)),
    ("XML, with a second level of children", "deep.xml", 500_000, COUNT, Some(WC)),
    ("source code with a board in a hundred lines", "sparse.ts", 5_000, "--rows none --format prose", Some(WC)),
    ("source code with a statement between rows", "scattered.java", 50_000, "--rows none --format prose", Some(WC)),
    ("JSON Lines with solutions", "pairs.jsonl", 1_000_000, COUNT, Some(DUCKDB)),
    ("a JSON list with solutions", "pairs.json", 1_000_000, COUNT, Some(DUCKDB)),
    ("Parquet with solutions, snappy", "pairs.parquet", 1_000_000, COUNT, Some(DUCKDB)),
    ("the same Parquet, as lists of integers", "lists.parquet", 500_000, COUNT, Some(DUCKDB)),
    ("distinct boards", "plain.txt", 1_000_000, "--rows none --duplicates", Some(SORT)),
    ("distinct boards", "plain.txt", 1_000_000, "--rows none --duplicates --match symmetry", Some(SORT)),
    ("minimal puzzles", "proper.txt", 100_000, "-j1 --unique-solution", None),
    ("minimal puzzles", "proper.txt", 20_000, "-j1 --minimal", None),
    ("minimal puzzles", "proper.txt", 100_000, "-j1 --with-difficulty", None),
    ("minimal puzzles", "proper.txt", 100_000, "-j1 --with-canonical", None),
    ("boards with a map each", "jigsaw.csv", 20_000, "-j1 --unique-solution --regions 2", None),
    ("famously hard puzzles", "hard.txt", 10_000, "-j1 --unique-solution", None),
    ("4x4, half filled", "4x4.txt", 200_000, "-j1 --unique-solution --size 4", None),
    ("16x16, half filled", "16x16.txt", 5_000, "-j1 --unique-solution --size 16", None),
    ("full grids", "full.txt", 20_000, "-j1 --with-canonical", None),
];

fn is_chosen(wanted: &[String], input: &str, flags: &str) -> bool {
    wanted.iter().all(|word| input.contains(word) || flags.contains(word))
}

fn main() {
    let mut wanted: Vec<String> =
        std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let inputs = Inputs::new(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("whole-runs"));
    match wanted.extract_if(.., |argument| argument == "--threads").count() {
        0 => print_table(&inputs, &wanted),
        _ => threads::print_table(&inputs, &wanted),
    }
}

fn print_table(inputs: &Inputs, wanted: &[String]) {
    println!("| input | flags | boards/s | baseline | time, against it |\n|---|---|---|---|---|");
    for &(input, name, boards, flags, baseline) in ROWS {
        if !is_chosen(wanted, input, flags) {
            continue;
        }
        let file = inputs.path(name, boards);
        // The first runs also bring the file into the page cache.
        let baseline = baseline.filter(|(_, command)| seconds(command, &file, 0).is_some());
        let rounds = rounds(|| {
            let ours = seconds(&check(name, flags), &file, 1).expect("the check is completed");
            (ours, baseline.and_then(|(_, command)| seconds(command, &file, 0)))
        });
        let time = median(rounds.iter().map(|&(ours, _)| ours)).expect("it ran");
        let ratio = median(rounds.iter().filter_map(|&(ours, theirs)| Some(ours / theirs?)));
        println!(
            "| {input} | {} | {} | {} | {} |",
            quoted(flags),
            rate(boards, time),
            baseline.map_or("", |(name, _)| name),
            ratio.map(|ratio| format!("{ratio:.2}")).unwrap_or_default()
        );
    }
}
