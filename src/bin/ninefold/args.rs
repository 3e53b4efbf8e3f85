//! The command line and its help.

use std::ffi::OsString;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::PossibleValuesParser;
use clap::{ArgGroup, Args, Parser, Subcommand, ValueEnum};
use ninefold::{Column, Format, GroupBy, Matching};

use crate::input_args::{DataArgs, InputArgs, column, one_of};

const EXAMPLES_FIRST: &str =
    "{about}\n\n{before-help}{usage-heading} {usage}\n\n{all-args}{after-help}";

const STATUSES: &str = "\
Statuses (the first that applies wins):
  malformed     not 81 cells (1-9, or one of .0_-* for a blank)
  invalid       a digit repeats in a row, a column, a box or a region
  bad-solution  the row's solution does not solve its board
  unsolvable    no solution (with --unique-solution)
  ambiguous     more than one solution (with --unique-solution)
  undecided     too hard for the solver (never a classic 9x9 board)
  not-minimal   a clue is not needed (with --minimal)
  duplicate     seen before (with --duplicates or --against)
  valid         none of the above

Exit status:
  0    every board is valid
  1    some board is not, or there was a warning (with --strict)
  2    the check could not be completed
  141  the output was a pipe, and it closed";

/// Bulk-check Sudoku puzzle dumps
#[derive(Parser)]
#[command(version, max_term_width = 80, help_template = EXAMPLES_FIRST, after_help = STATUSES, before_help = "\
Examples:
  ninefold check puzzles.csv -o results.csv
  ninefold check bank.txt --unique-solution --duplicates --keep clean.txt
  ninefold explain puzzles.csv --line 3
  ninefold bench")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Check every board of one or more dumps
    #[command(help_template = EXAMPLES_FIRST, after_help = STATUSES, before_help = "\
Examples:
  ninefold check puzzles.csv -o results.csv
  ninefold check archive.zip --rows problems --with-column id
  ninefold check bank.txt --unique-solution --duplicates --keep clean.txt
  ninefold check test.csv --against train.csv.gz --keep fresh.csv
  ninefold check puzzles/ --by file
  ninefold check outputs.csv --solution prediction --by model --rows none")]
    Check(Box<CheckArgs>),
    /// Draw one board with its conflicts, or solve and grade it
    #[command(help_template = EXAMPLES_FIRST, after_help = "Exit status: 0 valid, 1 not valid, 2 an error", before_help = "\
Examples:
  ninefold explain puzzles.csv --line 3
  ninefold explain \"$(head -n 1 puzzles.txt)\"")]
    Explain(Box<ExplainArgs>),
    /// Write a CSV dump of random boards, for benchmarks and tests
    #[command(help_template = EXAMPLES_FIRST, after_help = "\
Without --proper, most puzzles have many solutions. The same arguments give the
same bytes on every machine and in every release.", before_help = "\
Examples:
  ninefold generate --count 1000000 -o million.csv
  ninefold generate --count 1000 --invalid 0.1 --labels")]
    Generate(GenerateArgs),
    /// Race the validators on this machine, and your own
    #[command(help_template = EXAMPLES_FIRST, after_help = "\
PROGRAM reads boards on standard input, 81 characters a line with . for blanks,
and prints a line for each: true, 1 or valid; false, 0 or invalid.

Exit status: 0 done, 1 PROGRAM gave a wrong answer, 2 an error", before_help = "\
Examples:
  ninefold bench
  ninefold bench puzzles.csv --threads 1,4,16 --format json
  ninefold bench -- python3 my_validator.py
  ninefold bench --program ./mine --program 'node theirs.js'")]
    Bench(Box<BenchArgs>),
    /// Print a shell's completion script
    #[command(help_template = EXAMPLES_FIRST, before_help = "\
Example:
  source <(ninefold completions bash)")]
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    #[command(help_template = EXAMPLES_FIRST, before_help = "\
Example:
  ninefold man | man -l -")]
    Man,
}

#[derive(Args)]
#[command(group = ArgGroup::new("index").args(["duplicates", "against"]).multiple(true))]
pub struct CheckArgs {
    /// Dumps, or folders of them [default: standard input]
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,

    /// Require exactly one solution
    #[arg(long, help_heading = "Deeper checks")]
    pub unique_solution: bool,
    /// Also require that every clue is needed
    #[arg(long, help_heading = "Deeper checks")]
    pub minimal: bool,
    /// Flag boards that repeat an earlier valid one
    #[arg(long, help_heading = "Deeper checks")]
    pub duplicates: bool,
    /// Flag boards that are also in FILE (repeatable)
    #[arg(long, value_name = "FILE", help_heading = "Deeper checks")]
    pub against: Vec<PathBuf>,
    /// The same board means: exact (default), symmetry or solution
    #[arg(
        long = "match",
        value_name = "HOW",
        value_parser = one_of(Matching::ALL, Matching::name),
        requires = "index",
        hide_possible_values = true,
        help_heading = "Deeper checks"
    )]
    pub matching: Option<Matching>,
    /// Take the solutions or predictions from FILE, in order
    #[arg(long, value_name = "FILE", help_heading = "Deeper checks")]
    pub solution_file: Option<PathBuf>,
    /// Exit with 1 after a warning too
    #[arg(long, help_heading = "Deeper checks")]
    pub strict: bool,

    /// Write the results to FILE
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    pub output: Option<PathBuf>,
    /// The rows to write: all (default), problems, valid or none
    #[arg(long, value_name = "WHICH", hide_possible_values = true, help_heading = "Output")]
    pub rows: Option<RowChoice>,
    /// Add the file's name to each row
    #[arg(long, help_heading = "Output")]
    pub with_file: bool,
    /// Add the board to each row
    #[arg(long, help_heading = "Output")]
    pub with_board: bool,
    /// Add its solution, if it has exactly one
    #[arg(long, help_heading = "Output")]
    pub with_solution: bool,
    /// Add its canonical form
    #[arg(long, help_heading = "Output")]
    pub with_canonical: bool,
    /// Add its grade, from simple to expert
    #[arg(long, help_heading = "Output")]
    pub with_difficulty: bool,
    /// Add an input column, such as an id (repeatable)
    #[arg(long, value_name = "NAME|N", value_parser = column, help_heading = "Output")]
    pub with_column: Vec<Column>,
    /// Also write the dump without its problem rows
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub keep: Option<PathBuf>,
    /// Also write the valid boards, one to a line
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub export: Option<PathBuf>,
    /// Write blanks as 0
    #[arg(long, help_heading = "Output")]
    pub zeros: bool,
    /// Add a table to the summary, with a line for each file, clue count or value of a column
    #[arg(long, value_name = "file|clues|NAME|N", value_parser = group_by, help_heading = "Output")]
    pub by: Option<GroupBy>,
    /// Write the summary to FILE as JSON
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub stats: Option<PathBuf>,
    /// Show no progress and no summary
    #[arg(short, long, help_heading = "Output")]
    pub quiet: bool,

    /// Threads to use [default: all cores]
    #[arg(short = 'j', long, value_name = "N", help_heading = "Speed")]
    pub threads: Option<NonZeroUsize>,
    /// The validator to use
    #[arg(long, value_name = "NAME", default_value = "auto", value_parser = ["auto", "scalar", "avx2", "neon"], help_heading = "Speed")]
    pub kernel: String,

    #[command(flatten)]
    pub input: InputArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum RowChoice {
    All,
    Problems,
    Valid,
    None,
}

#[derive(Args)]
pub struct ExplainArgs {
    /// 81 characters or a JSON array; with --line, a dump
    #[arg(value_name = "BOARD|FILE", allow_hyphen_values = true, value_hint = clap::ValueHint::FilePath)]
    pub subject: OsString,
    /// The line of FILE, as in the results of `check`
    #[arg(long, value_name = "N")]
    pub line: Option<NonZeroU64>,
    #[command(flatten)]
    pub input: InputArgs,
}

#[derive(Args)]
pub struct GenerateArgs {
    /// How many boards
    #[arg(long, value_name = "N")]
    pub count: u64,
    /// Another seed gives other boards
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
    /// Filled cells in every board
    #[arg(long, value_name = "K", default_value_t = 30, value_parser = clap::value_parser!(u8).range(..=81))]
    pub clues: u8,
    /// The share of boards with a repeat, from 0 to 1
    #[arg(long, value_name = "FRACTION", default_value_t = 0.0, value_parser = fraction)]
    pub invalid: f64,
    /// Minimal puzzles, each with one solution
    #[arg(long, conflicts_with_all = ["clues", "invalid"])]
    pub proper: bool,
    /// Add `solution`: the grid that the clues came from
    #[arg(long)]
    pub solutions: bool,
    /// Add `valid`: true or false
    #[arg(long)]
    pub labels: bool,
    /// Write to FILE
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
#[command(group = ArgGroup::new("raced").args(["program", "commands"]).multiple(true))]
pub struct BenchArgs {
    /// Race on this dump's first million boards [default: generated ones]
    pub file: Option<PathBuf>,
    /// Thread counts for the best kernel [default: 1, 2, 4 and so on to all cores]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Vec<u16>,
    /// How to report: table (default), csv or json. Any other format of `check` is that of FILE (repeatable)
    #[arg(long, value_name = "NAME", hide_possible_values = true, value_parser = PossibleValuesParser::new(Format::ALL.iter().map(|it| it.name()).chain(["csv"])))]
    pub format: Vec<String>,
    /// A validator of your own, split into words as by a shell (repeatable)
    #[arg(long = "program", id = "commands", value_name = "COMMAND")]
    pub commands: Vec<String>,
    /// Be the floor of a race: answer each line without looking at it
    #[arg(long, hide = true)]
    pub floor: bool,
    /// How long PROGRAM may stay silent
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds, requires = "raced")]
    pub timeout: Duration,
    /// Your own validator, with its arguments
    #[arg(last = true, value_name = "PROGRAM", value_hint = clap::ValueHint::CommandWithArguments)]
    pub program: Vec<OsString>,
    #[command(flatten)]
    pub data: DataArgs,
}

fn group_by(text: &str) -> Result<GroupBy, &'static str> {
    match text {
        "file" => Ok(GroupBy::File),
        "clues" => Ok(GroupBy::Clues),
        _ => column(text).map(GroupBy::Column),
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| *seconds > 0.0 && *seconds < 1e9);
    seconds.map(Duration::from_secs_f64).ok_or("give a number of seconds above 0, such as 2.5")
}

fn fraction(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("give a number from 0 to 1, such as 0.05")
}

#[test]
fn the_definition_is_consistent() {
    <Cli as clap::CommandFactory>::command().debug_assert();
}
