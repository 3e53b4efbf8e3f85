//! `ninefold bench`.

use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::path::Path;

use ninefold::{Board, Options, SolutionColumn};

use super::visit_rows;
use crate::args::{BenchArgs, ReportFormat};
use crate::benchmark::exam::Mistakes;
use crate::benchmark::program::{Program, as_lines};
use crate::benchmark::{exam, race, report};
use crate::exit::{CommandError, Exit};
use crate::generator::Generator;
use crate::output::print;
use crate::terminal::messages::{shown, tell, warning};
use crate::terminal::progress::while_waiting;
use crate::terminal::style::{GOOD, counted};

const MOST_BOARDS: usize = 1_000_000;
/// Too many for a branch predictor to learn.
const GENERATED_BOARDS: u64 = 50_000;

pub fn run(args: BenchArgs) -> Result<Exit, CommandError> {
    let (boards, source) = match &args.file {
        Some(path) => (read_boards(path)?, format!("from {}", shown(path))),
        None => (generated_boards()?, "of 30 clues, a tenth of them invalid".into()),
    };
    let program = Program::new(&args.program, args.timeout);
    if let Some(program) = &program {
        let questions = exam::questions()?;
        for asked in [&questions, &boards] {
            let outcome = while_waiting(|show| {
                show(format!("examining on {}", counted(asked.len() as u64, "board")));
                program.run(as_lines(asked))
            })?;
            if let Some(mistakes) = Mistakes::among(asked, &outcome.verdicts) {
                print(&mistakes.render())?;
                return Ok(Exit::Problems);
            }
        }
        let [asked, raced] =
            [&questions, &boards].map(|boards| counted(boards.len() as u64, "board"));
        tell(&format!(
            "{GOOD}passed{GOOD:#} the exam of {asked}, and is right on the race's {raced}\n"
        ));
    }
    let outcome = while_waiting(|show| {
        show("warming up".into());
        race::run(&boards, &thread_counts(&args.threads), program.as_ref(), |round| {
            show(format!("timing, round {round}"))
        })
    })?;
    let records = match outcome {
        Ok(records) => records,
        Err(mistakes) => {
            print(&format!(
                "In a timed run, it answered differently and was\n{}",
                mistakes.render()
            ))?;
            return Ok(Exit::Problems);
        }
    };
    print(&match args.format {
        ReportFormat::Table => report::table(&records, &source, std::io::stdout().is_terminal()),
        ReportFormat::Csv => report::csv(&records),
        ReportFormat::Json => report::json(&records),
    })?;
    Ok(Exit::Success)
}

fn read_boards(path: &Path) -> Result<Vec<Board>, CommandError> {
    let mut options = Options::default();
    options.solution = SolutionColumn::None;
    let (mut boards, mut malformed) = (Vec::new(), 0);
    visit_rows(path, options, |finding| {
        match finding.board() {
            Some(board) => boards.push(board),
            None => malformed += 1,
        }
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

fn generated_boards() -> Result<Vec<Board>, CommandError> {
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
