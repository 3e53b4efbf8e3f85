//! Says what to try about the library's errors and warnings, in terms of flags.

use ninefold::{Error, ErrorKind, Role, Warning, WarningKind};

/// The error as a message, with advice.
pub fn for_error(error: &Error) -> String {
    let advice = match error.kind() {
        ErrorKind::BadDelimiter => "try one of , ; | : tab space",
        ErrorKind::Threads { .. } => "ask for fewer with -j",
        ErrorKind::KeepNeedsOneInput | ErrorKind::KeepNeedsText { .. } => {
            "in place of --keep, --export writes the valid boards of any inputs"
        }
        ErrorKind::SolutionsNeedOneInput => {
            "give --solution-file a file, or a zip's member as ARCHIVE:MEMBER"
        }
        ErrorKind::Open(_) => "check the name and its permissions",
        ErrorKind::Read(_) | ErrorKind::Archive { .. } => "try a fresh copy",
        ErrorKind::NoBoards { why, .. } if !why.starts_with(':') => {
            "a board is 81 cells (1-9, or one of .0_-* for a blank). If they are there, point at them with --column and --delimiter"
        }
        ErrorKind::NoSuchColumn { role, .. } => {
            flag_advice(*role, ["check --column", "check --solution", "check --with-column"])
        }
        ErrorKind::AmbiguousColumn { role, .. } => flag_advice(
            *role,
            [
                "choose with --column",
                "choose with --solution (or --solution none)",
                "give --with-column a number",
            ],
        ),
        ErrorKind::AmbiguousCells { .. } => "name the board's first column with --column",
        ErrorKind::SameColumn { .. } => "name the board with --column",
        ErrorKind::NoColumns { .. } => "leave out the column flags",
        ErrorKind::RowTooLong => "look for a missing line end or an unclosed quote",
        ErrorKind::OpenQuote => "close it or remove it",
        ErrorKind::IndexFull => "check the dump in parts",
        _ => "",
    };
    let place = match (error.input(), error.place()) {
        (Some(input), Some(place)) => format!("{input}, {place}: "),
        (Some(input), None) => format!("{input}: "),
        (None, _) => String::new(),
    };
    format!("{place}{}{}{advice}", error.kind(), if advice.is_empty() { "" } else { "; " })
}

fn flag_advice(role: Role, [board, solution, carried]: [&str; 3]) -> &str {
    match role {
        Role::Board => board,
        Role::Solution => solution,
        _ => carried,
    }
}

/// The flag that settles a warning, if one does.
pub fn for_warning(warning: &Warning) -> Option<&'static str> {
    Some(match warning.kind() {
        WarningKind::UncheckedColumns { .. } => "to check them, use --column or --solution",
        WarningKind::LostPuzzles { .. } | WarningKind::SwappedNames { .. } => {
            "--column says which column to check"
        }
        WarningKind::UnmatchedSolutions { .. } => {
            "if they are in a file of their own, give it to --solution-file"
        }
        _ => return None,
    })
}
