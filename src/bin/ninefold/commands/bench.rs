//! `ninefold bench`.

use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::path::Path;

use ninefold::{Board, Options, SolutionColumn};

use super::visit_rows;
use crate::args::{BenchArgs, ReportFormat};
use crate::benchmark::program::Program;
use crate::benchmark::{exam, race, report};
use crate::exit::{Exit, Trouble};
use crate::generator::Generator;
use crate::output::print;
use crate::terminal::messages::{shown, warning};
use crate::terminal::style::counted;

const MOST_BOARDS: usize = 1_000_000;
/// Too many for a branch predictor to learn.
const GENERATED_BOARDS: u64 = 50_000;

pub fn run(args: BenchArgs) -> Result<Exit, Trouble> {
    let (boards, source) = match &args.file {
        Some(path) => (read_boards(path)?, format!("from {}", shown(path))),
        None => (generated_boards()?, "of 30 clues, a tenth of them invalid".into()),
    };
    let program = Program::new(&args.program, args.timeout);
    if let Some(program) = &program
        && let Some(mistakes) = exam::first_mistakes(program, &boards)?
    {
        print(&mistakes.render())?;
        return Ok(Exit::Problems);
    }
    let records = race::run(&boards, &thread_counts(&args.threads), program.as_ref())?;
    print(&match args.format {
        ReportFormat::Table => report::table(&records, &source, std::io::stdout().is_terminal()),
        ReportFormat::Csv => report::csv(&records),
        ReportFormat::Json => report::json(&records),
    })?;
    Ok(Exit::Success)
}

fn read_boards(path: &Path) -> Result<Vec<Board>, Trouble> {
    let mut options = Options::default();
    options.solution = SolutionColumn::None;
    let (mut boards, mut malformed) = (Vec::new(), 0);
    visit_rows(path, options, |finding| {
        finding.board().map_or_else(|| malformed += 1, |board| boards.push(board));
        if boards.len() < MOST_BOARDS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    if boards.is_empty() {
        return Err(format!(
            "{}: no boards to race on, as every row is malformed; `ninefold check` says why",
            shown(path)
        )
        .into());
    }
    if malformed > 0 {
        warning(&format!("{}: {} left out", shown(path), counted(malformed, "malformed row")));
    }
    Ok(boards)
}

fn generated_boards() -> Result<Vec<Board>, Trouble> {
    let generator = Generator::new(GENERATED_BOARDS, 0, 30, 0.1)?;
    Ok(generator.recipes().map(|recipe| generator.make(recipe).board()).collect())
}

fn thread_counts(given: &[u16]) -> Vec<usize> {
    let mut counts: Vec<usize> = given.iter().map(|&threads| threads.into()).collect();
    if counts.is_empty() {
        let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get());
        counts = (0..=cores.ilog2()).map(|doublings| 1 << doublings).chain([cores]).collect();
    }
    counts.sort_unstable();
    counts.dedup();
    counts
}
