//! Times the same check on 1, 2, 4 and more threads, up to the machine's cores.

use super::inputs::Inputs;
use super::timing::{check, median, quoted, rate, rounds, seconds};
use super::{COUNT, is_chosen};

/// What the input is, its file, its boards and the flags. One thread needs some tenths of a second for each.
#[rustfmt::skip]
const ROWS: &[(&str, &str, usize, &str)] = &[
    ("one board a line", "plain.txt", 20_000_000, COUNT),
    ("one board a line", "plain.txt", 20_000_000, ""),
    ("puzzle, solution", "pairs.csv", 10_000_000, COUNT),
    ("9x9 arrays", "arrays.txt", 2_000_000, COUNT),
    ("nine-line grids", "grids.txt", 4_000_000, COUNT),
    ("JSON Lines with solutions", "pairs.jsonl", 3_000_000, COUNT),
    ("NumPy, `uint8`", "boards.npy", 20_000_000, COUNT),
    ("a folder, 1,000 boards a file", "folder", 5_000_000, COUNT),
    ("Parquet with solutions, snappy", "pairs.parquet", 2_000_000, COUNT),
    ("the same Parquet, as lists of integers", "lists.parquet", 500_000, COUNT),
    ("solutions in a second file", "two-files", 2_000_000, COUNT),
    ("gzip", "plain.txt.gz", 1_000_000, COUNT),
    ("distinct boards", "plain.txt", 1_000_000, "--rows none --duplicates"),
    ("distinct boards", "plain.txt", 1_000_000, "--rows none --duplicates --match symmetry"),
    ("minimal puzzles", "proper.txt", 1_000_000, "--unique-solution"),
    ("minimal puzzles", "proper.txt", 300_000, "--with-difficulty"),
];

pub fn print_table(inputs: &Inputs, wanted: &[String]) {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let counts: Vec<usize> = (0..=cores.ilog2()).map(|power| 1 << power).collect();
    let names: String = counts.iter().map(|threads| format!(" `-j{threads}` |")).collect();
    println!("| input | flags |{names} speed-up |\n{}|", "|---".repeat(counts.len() + 3));
    for &(input, name, boards, flags) in ROWS.iter().filter(|it| is_chosen(wanted, it.0, it.3)) {
        let file = inputs.path(name, boards);
        let time_on = |threads: &usize| {
            let command = check(name, &format!("-j{threads} {flags}"));
            seconds(&command, &file, 1).expect("the check is completed")
        };
        let rounds = rounds(|| Vec::from_iter(counts.iter().map(time_on)));
        let time = |index: usize| median(rounds.iter().map(|it| it[index])).expect("it ran");
        let rates = (0..counts.len()).map(|index| format!(" {} |", rate(boards, time(index))));
        let speed_up = time(0) / time(counts.len() - 1);
        println!("| {input} | {} |{} {speed_up:.1} |", quoted(flags), rates.collect::<String>());
    }
}
