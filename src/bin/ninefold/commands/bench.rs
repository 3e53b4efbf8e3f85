//! `ninefold bench`.

use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::path::Path;

use ninefold::{Board, Format, Options, SolutionColumn};

use super::visit_rows;
use crate::args::BenchArgs;
use crate::benchmark::exam::Mistakes;
use crate::benchmark::program::{self, Program, as_lines};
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
    if args.floor {
        return Ok(program::answer_blindly().map(|()| Exit::Success)?);
    }
    let (reports, formats): (Vec<&str>, Vec<&str>) = args
        .format
        .iter()
        .map(String::as_str)
        .partition(|name| ["table", "csv", "json"].contains(name));
    let options = args
        .data
        .into_options(Format::ALL.iter().copied().find(|it| formats.last() == Some(&it.name())))?;
    let (boards, source) = match &args.file {
        Some(path) => (read_boards(path, options)?, format!("from {}", shown(path))),
        None => (generated_boards()?, "of 30 clues, a tenth of them invalid".into()),
    };
    let mut programs = args
        .commands
        .iter()
        .map(|command| Program::of_command(command, args.timeout))
        .collect::<Result<Vec<_>, _>>()?;
    programs.extend(Program::new("program".into(), args.program, args.timeout));
    let mut have_passed = true;
    for program in &programs {
        have_passed &= examine(program, &boards)?;
    }
    if !have_passed {
        return Ok(Exit::Problems);
    }
    let outcome = while_waiting(|show| {
        show("warming up".into());
        race::run(&boards, &thread_counts(&args.threads), &programs, |round| {
            show(format!("timing, round {round}"))
        })
    })?;
    print(&match (&outcome, reports.last()) {
        (Err(mistakes), _) => {
            format!("In a timed run, it answered differently.\n{}", mistakes.render())
        }
        (Ok(records), Some(&"csv")) => report::csv(records),
        (Ok(records), Some(&"json")) => report::json(records),
        (Ok(records), _) => report::table(records, &source, std::io::stdout().is_terminal()),
    })?;
    Ok(if outcome.is_ok() { Exit::Success } else { Exit::Problems })
}

/// Says whether the program is right on the exam and on the race's boards, and returns that.
fn examine(program: &Program, boards: &[Board]) -> Result<bool, CommandError> {
    let questions = exam::questions()?;
    for asked in [&questions, boards] {
        let mistakes = while_waiting(|show| {
            show(format!("examining on {}", counted(asked.len() as u64, "board")));
            Mistakes::of(program, asked, &program.run(as_lines(asked))?.verdicts)
        })?;
        if let Some(mistakes) = mistakes {
            return print(&mistakes.render()).map(|()| false);
        }
    }
    let [asked, raced] = [&questions, boards].map(|boards| counted(boards.len() as u64, "board"));
    let label = &program.label;
    tell(&format!(
        "{label} {GOOD}passed{GOOD:#} the exam of {asked}, and is right on the race's {raced}\n"
    ));
    Ok(true)
}

fn read_boards(path: &Path, mut options: Options) -> Result<Vec<Board>, CommandError> {
    if options.solution == SolutionColumn::Auto {
        options.solution = SolutionColumn::None;
    }
    let has_another_rule = options.rules.iter().any(|rule| rule.name() != "classic")
        || options.regions.is_some()
        || !options.extra_regions.is_empty();
    if has_another_rule || options.alphabet.size() != ninefold::Size::NINE {
        return Err(
            "only classic 9x9 boards are raced; leave out --size, --rule and the regions".into()
        );
    }
    let (mut boards, mut malformed) = (Vec::new(), 0);
    visit_rows(path, options, |finding| {
        match finding.board().and_then(|grid| grid.to_board()) {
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
