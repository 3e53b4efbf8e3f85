//! `ninefold explain`.

use std::collections::HashSet;
use std::fmt::Write;
use std::ops::ControlFlow;
use std::path::Path;

use ninefold::{Board, Options, Place, Solutions, Status};

use super::visit_rows;
use crate::args::ExplainArgs;
use crate::exit::{Exit, Trouble};
use crate::output::{is_dash, print};
use crate::terminal::grid;
use crate::terminal::messages::shown;
use crate::terminal::style::{FAINT, STRONG, counted, of_status, wrapped};

struct Subject {
    /// The file and line, if it is from a dump.
    source: Option<String>,
    board: Option<Board>,
    /// The solution or prediction that the dump gives for it.
    given_solution: Option<Board>,
    status: Status,
    detail: String,
}

pub fn run(args: ExplainArgs) -> Result<Exit, Trouble> {
    let path = Path::new(&args.subject);
    let subject = match (args.line, args.subject.to_string_lossy().parse::<Board>()) {
        (Some(line), _) => find(path, line.get(), args.input.into_options()?)?,
        (None, Ok(board)) => {
            let status = if board.is_valid() { Status::Valid } else { Status::Invalid };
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
        (None, Err(_)) if !is_meant_as_a_board(&args.subject.to_string_lossy()) => {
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
fn is_meant_as_a_board(text: &str) -> bool {
    let letters: HashSet<char> = text.chars().filter(|letter| letter.is_alphabetic()).collect();
    let is_long = text.chars().count() >= 60;
    text.starts_with('[')
        || if is_long { letters.len() <= 3 } else { letters.is_empty() && !text.contains('/') }
}

fn find(path: &Path, line: u64, options: Options) -> Result<Subject, Trouble> {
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
    text += &(grid::render(board, grid::in_conflict(&conflicts)) + "\n");
    text += &verdict(&match status {
        Status::Valid => format!("{clues}, and every digit keeps the rule"),
        Status::Invalid => format!("{clues}, {}", counted(conflicts.len() as u64, "conflict")),
        _ => detail.clone(),
    });
    for conflict in &conflicts {
        let _ = writeln!(text, "  {conflict}");
    }
    if let Some(given) = given_solution.filter(|_| *status == Status::BadSolution) {
        let conflicts = given.conflicts();
        let clues = board.digits();
        let digits = given.digits();
        let is_wrong = |cell: usize| {
            grid::in_conflict(&conflicts)(cell)
                || digits[cell] == 0
                || ![0, digits[cell]].contains(&clues[cell])
        };
        let _ =
            writeln!(text, "\nThe solution that is given:\n\n{}", grid::render(&given, is_wrong));
    }
    if conflicts.is_empty() { text + &analysis(board) } else { text }
}

/// What a valid board is.
fn analysis(board: &Board) -> String {
    const LABEL_WIDTH: usize = 16;
    let mut text = match board.solutions() {
        Solutions::None => "The board has no solution.\n".into(),
        Solutions::One => "The board has one solution.\n".into(),
        Solutions::Several { differ_at, .. } => {
            format!("The board has several solutions: two differ at {differ_at}.\n")
        }
    };
    let unneeded = board.unneeded_clues().map(|cells| match &cells[..] {
        [] => "none: the puzzle is minimal".into(),
        _ => wrapped(
            &cells.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "),
            LABEL_WIDTH,
        ),
    });
    // 81 characters have a line to themselves, so that they can be copied.
    let facts = [
        ("difficulty", board.difficulty().map(|grade| grade.to_string())),
        ("unneeded clues", unneeded),
        ("solution", board.solution().map(|solution| format!("\n{solution}"))),
        ("canonical form", board.canonical().map(|form| format!("\n{form}"))),
    ];
    text.push('\n');
    for (label, value) in facts {
        if let Some(value) = value {
            let width = if value.starts_with('\n') { 0 } else { LABEL_WIDTH };
            let _ = writeln!(text, "{FAINT}{label:width$}{FAINT:#}{value}");
        }
    }
    text
}
