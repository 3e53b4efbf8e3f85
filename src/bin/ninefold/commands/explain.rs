//! `ninefold explain`.

use std::fmt::Write;
use std::ops::ControlFlow;
use std::path::Path;

use ninefold::{Board, Options, Solutions, Status};

use super::visit_rows;
use crate::args::ExplainArgs;
use crate::exit::{Exit, Trouble};
use crate::output::{is_dash, print};
use crate::terminal::grid;
use crate::terminal::messages::shown;
use crate::terminal::style::{STRONG, counted, of_status, wrapped};

struct Subject {
    /// The file and line, if it is from a dump.
    source: Option<String>,
    board: Option<Board>,
    status: Status,
    detail: String,
}

pub fn run(args: ExplainArgs) -> Result<Exit, Trouble> {
    let path = Path::new(&args.subject);
    let subject = match (args.line, args.subject.to_string_lossy().parse::<Board>()) {
        (Some(line), _) => find(path, line.get(), args.layout.into_options())?,
        (None, Ok(board)) => {
            let status = if board.is_valid() { Status::Valid } else { Status::Invalid };
            Subject { source: None, board: Some(board), status, detail: String::new() }
        }
        (None, Err(_)) if path.is_file() || is_dash(path) => {
            return Err(format!(
                "{} is a dump; say which of its boards to explain with --line N",
                shown(path)
            ));
        }
        (None, Err(error)) => Subject {
            source: None,
            board: None,
            status: Status::Malformed,
            detail: error.to_string(),
        },
    };
    print(&render(&subject))?;
    Ok(if subject.status == Status::Valid { Exit::Success } else { Exit::Problems })
}

fn find(path: &Path, line: u64, options: Options) -> Result<Subject, Trouble> {
    // The results call a zip's member `archive.zip:member`, so that name works here too.
    let (name, text) = (shown(path), path.to_string_lossy());
    let mut archives = text.match_indices(':').map(|(colon, _)| Path::new(&text[..colon]));
    let archive = archives.find(|archive| archive.is_file() && !path.exists());

    let (mut found, mut nearest) = (None, None::<u64>);
    visit_rows(archive.unwrap_or(path), options, |finding| {
        if archive.is_some() && finding.input() != name {
            return ControlFlow::Continue(());
        }
        if finding.line() <= line && line <= finding.last_line() {
            let source = Some(format!("{}, line {}", finding.input(), finding.line()));
            found = Some(Subject {
                source,
                board: finding.board(),
                status: finding.status(),
                detail: finding.detail(),
            });
        }
        nearest =
            nearest.into_iter().chain([finding.line()]).min_by_key(|start| start.abs_diff(line));
        let is_past = finding.line() > line && finding.input() == name;
        if found.is_some() || is_past { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    found.ok_or_else(|| match nearest {
        Some(nearest) => {
            format!("{name} has no board on line {line}; the nearest is on line {nearest}")
        }
        None => {
            format!("{name} is not there; use a name from the `file` column of `ninefold check`")
        }
    })
}

fn render(subject: &Subject) -> String {
    let Subject { source, board, status, detail } = subject;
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
    text += &(grid::render(board, &conflicts) + "\n");
    text += &verdict(&match status {
        Status::Valid => format!("{clues}, and every digit keeps the rule"),
        Status::Invalid => format!("{clues}, {}", counted(conflicts.len() as u64, "conflict")),
        _ => detail.clone(),
    });
    for conflict in &conflicts {
        let _ = writeln!(text, "  {conflict}");
    }
    let _ = match board.solutions() {
        _ if !conflicts.is_empty() => Ok(()),
        Solutions::None => writeln!(text, "The board has no solution."),
        Solutions::One => writeln!(text, "The board has one solution."),
        Solutions::Several { differ_at, .. } => {
            writeln!(text, "The board has several solutions: two differ at {differ_at}.")
        }
    };
    text
}
