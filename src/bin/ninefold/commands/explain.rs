//! `ninefold explain`.

use std::collections::HashSet;
use std::fmt::Write;
use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::path::Path;

use ninefold::{Alphabet, Grid, Options, Place, Solutions, Status};

use super::visit_rows;
use crate::args::ExplainArgs;
use crate::exit::{CommandError, Exit};
use crate::output::{is_dash, print};
use crate::terminal::grid;
use crate::terminal::messages::shown;
use crate::terminal::style::{FAINT, STRONG, counted, of_status, wrapped};

struct Subject {
    /// The file and line, if it is from a dump.
    source: Option<String>,
    board: Option<Grid>,
    /// The solution or prediction that the dump gives for it.
    given_solution: Option<Grid>,
    status: Status,
    detail: String,
}

pub fn run(args: ExplainArgs) -> Result<Exit, CommandError> {
    let path = Path::new(&args.subject);
    let options = args.input.into_options()?;
    let subject = match (args.line, options.alphabet.parse(&args.subject.to_string_lossy())) {
        (Some(line), _) => find(path, line.get(), options)?,
        (None, Ok(board)) => {
            let board = board.under(&options).map_err(|error| CommandError::from(&error))?;
            let status = if board.conflicts().is_empty() { Status::Valid } else { Status::Invalid };
            Subject {
                source: None,
                board: Some(board),
                given_solution: None,
                status,
                detail: String::new(),
            }
        }
        (None, Err(_)) if path.exists() || is_dash(path) => {
            return Err(format!(
                "{} is a dump; say which of its boards to explain with --line N",
                shown(path)
            )
            .into());
        }
        (None, Err(_))
            if !is_meant_as_a_board(&args.subject.to_string_lossy(), &options.alphabet) =>
        {
            return Err(format!(
                "{} is not a board, a file or an option; see `ninefold explain --help`",
                shown(path)
            )
            .into());
        }
        (None, Err(error)) => Subject {
            source: None,
            board: None,
            given_solution: None,
            status: Status::Malformed,
            detail: error.to_string(),
        },
    };
    print(&render(&subject))?;
    Ok(if subject.status == Status::Valid { Exit::Success } else { Exit::Problems })
}

/// A damaged board has few kinds of letter, if any. File names and options are made of them.
fn is_meant_as_a_board(text: &str, alphabet: &Alphabet) -> bool {
    // A board of another size may have the usual letters.
    let digits: String = (1..=25)
        .filter_map(|digit| alphabet.symbol(digit))
        .chain((text.len() >= 144).then(|| "ABCDEFGHIJKLMNOP".into()))
        .collect();
    let is_foreign = |letter: &char| {
        letter.is_alphabetic() && !digits.to_uppercase().contains(letter.to_ascii_uppercase())
    };
    let letters: HashSet<char> = text.chars().filter(is_foreign).collect();
    let is_long = text.chars().count() >= 60;
    text.starts_with('[')
        || if is_long { letters.len() <= 3 } else { letters.is_empty() && !text.contains('/') }
}

fn find(path: &Path, line: u64, options: Options) -> Result<Subject, CommandError> {
    let name = shown(path);
    let mut found = None;
    let mut nearest = None::<Place>;
    visit_rows(path, options, |finding| {
        if finding.line() <= line && line <= finding.last_line() {
            let source = Some(format!("{}, {}", finding.input(), finding.place()));
            found = Some(Subject {
                source,
                board: finding.board(),
                given_solution: finding.given_solution(),
                status: finding.status(),
                detail: finding.detail(),
            });
        }
        nearest = nearest
            .into_iter()
            .chain([finding.place()])
            .min_by_key(|start| start.number().abs_diff(line));
        let is_past = finding.line() > line && finding.input() == name;
        if found.is_some() || is_past { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    let nearest = nearest.map(|place| format!("; the nearest is on {place}")).unwrap_or_default();
    found.ok_or_else(|| format!("{name} has no board on line {line}{nearest}").into())
}

fn render(subject: &Subject) -> String {
    let Subject { source, board, given_solution, status, detail } = subject;
    let mut text =
        source.as_ref().map(|source| format!("{STRONG}{source}{STRONG:#}\n\n")).unwrap_or_default();
    let style = of_status(*status);
    let verdict = |detail: &str| {
        format!("{style}{status}{style:#}: {}\n", wrapped(detail, status.name().len() + 2))
    };
    let Some(board) = board else {
        return text + &verdict(detail);
    };
    let conflicts = board.conflicts();
    let clues = counted(board.clues() as u64, "clue");
    text += &(grid::render(board, None) + "\n");
    text += &verdict(&match status {
        Status::Valid => format!("{clues}, and every digit keeps the rule"),
        Status::Invalid => format!("{clues}, {}", counted(conflicts.len() as u64, "conflict")),
        _ => detail.clone(),
    });
    for conflict in &conflicts {
        let _ = writeln!(text, "  {conflict}");
    }
    if let Some(given) = given_solution.as_ref().filter(|_| *status == Status::BadSolution) {
        let _ =
            writeln!(text, "\nThe solution that is given:\n\n{}", grid::render(given, Some(board)));
    }
    if conflicts.is_empty() { text + &analysis(board) } else { text }
}

/// What a valid board is.
fn analysis(grid: &Grid) -> String {
    const LABEL_WIDTH: usize = 16;
    let Ok((count, solution)) = grid.solve() else {
        return "The solver reached the limit of its effort, so the solutions are not counted.\n"
            .into();
    };
    let mut text = match count {
        Solutions::None => "The board has no solution.\n\n".into(),
        Solutions::One => "The board has one solution.\n\n".into(),
        Solutions::Several { .. } => two_solutions(grid),
    };
    let unneeded = match solution.as_ref().map(|_| grid.unneeded_clues()) {
        None | Some(Ok(None)) => None,
        Some(Ok(Some(cells))) if cells.is_empty() => Some("none: the puzzle is minimal".into()),
        Some(Ok(Some(cells))) => {
            Some(Vec::from_iter(cells.iter().map(ToString::to_string)).join(" "))
        }
        Some(Err(undecided)) => Some(format!("not known: {undecided}")),
    };
    let grade = grid.to_board().and_then(|board| board.difficulty()).map(|grade| grade.to_string());
    for (label, value) in [("difficulty", grade), ("unneeded clues", unneeded)] {
        if let Some(value) = value {
            let _ = writeln!(
                text,
                "{FAINT}{label:LABEL_WIDTH$}{FAINT:#}{}",
                wrapped(&value, LABEL_WIDTH)
            );
        }
    }
    let canonical = grid.canonical();
    for (label, shown) in [("solution", solution), ("canonical form", canonical)] {
        let Some(shown) = shown else { continue };
        let _ = writeln!(text, "{FAINT}{label}{FAINT:#}");
        // A script gets a 9x9 board on a line of its own, which is one character too long for a terminal.
        if shown.to_board().is_some() && !std::io::stdout().is_terminal() {
            let _ = writeln!(text, "{shown}");
        }
        let _ = writeln!(text, "{}", grid::compact(&shown));
    }
    format!("{}\n", text.trim_end())
}

/// Shows an author where a board with several solutions could take another clue.
fn two_solutions(grid: &Grid) -> String {
    let Ok(Some([first, second])) = grid.two_solutions() else { return String::new() };
    let differing = first.faults(Some(&second)).into_iter().filter(|&differs| differs).count();
    let lead = format!(
        "The board has several solutions. These two differ in the {differing} cells in square brackets, so it needs a clue in one of those."
    );
    let drawn = [grid::render(&first, Some(&second)), grid::render(&second, Some(&first))];
    format!("{}\n\n{}\n", wrapped(&lead, 0), drawn.join("\n"))
}
