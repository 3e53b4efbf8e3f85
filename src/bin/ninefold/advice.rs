//! Says what to try about the library's errors and warnings, in terms of flags.

use ninefold::{Error, ErrorKind, Role, Warning, WarningKind};

/// The error as a message, with advice.
pub fn for_error(error: &Error) -> String {
    let advice = match error.kind() {
        ErrorKind::BadDelimiter => "try one of , ; | : tab space",
        ErrorKind::Threads { .. } => "ask for fewer with -j",
        ErrorKind::KeepNeedsOneInput
        | ErrorKind::KeepNeedsText { .. }
        | ErrorKind::KeepWouldMisalign => {
            "in place of --keep, --export writes the valid boards of any inputs"
        }
        ErrorKind::SolutionsNeedOneInput => {
            "give --solution-file a file, or a zip's member as ARCHIVE:MEMBER"
        }
        ErrorKind::Open(_) => "check the name and its permissions",
        ErrorKind::Read(_) | ErrorKind::Archive { .. } => "try a fresh copy",
        ErrorKind::NoBoards { has_a_cause: false, .. } => {
            "a board is 81 cells (1-9, or one of .0_-* for a blank). If they are there, point at them with --column and --delimiter, state their --size, --digits or --blank, or try --format prose"
        }
        ErrorKind::OtherSize { side, .. } => &format!("state their size with --size {side}"),
        ErrorKind::NeedsNineByNine { .. } => {
            "at this --size, leave out --with-difficulty, --with-canonical and --match"
        }
        ErrorKind::NotThatFormat { .. } => "check --format",
        ErrorKind::ExtractNeedsColumn => "with --extract, give --column or --solution",
        ErrorKind::BadGlob { .. } => "check --glob",
        ErrorKind::TooManyGroups => "give --by a column with fewer values",
        ErrorKind::NoSuchColumn { role: Role::Grouped, .. } => {
            "--by takes a column, or file or clues"
        }
        ErrorKind::AmbiguousColumn { role: Role::Grouped, .. } => "give --by a number",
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
pub fn for_warning(warning: &Warning) -> Option<String> {
    let advice = match warning.kind() {
        WarningKind::UncheckedColumns { .. } => "to check them, use --column or --solution",
        WarningKind::LostPuzzles { .. } | WarningKind::SwappedNames { .. } => {
            "--column says which column to check"
        }
        WarningKind::UnmatchedSolutions { .. } => {
            "if they are in a file of their own, give it to --solution-file"
        }
        WarningKind::UncheckedPredictions { .. } | WarningKind::LatePredictions { .. } => {
            "to check them, use --solution, with --extract if they are free text"
        }
        WarningKind::DigitsFromZero => {
            "state the symbols, as with --digits 0-8, or with --digits 1-9 if they are right as they are"
        }
        WarningKind::ForeignSymbols { .. } => {
            "if those symbols are meant, state them with --digits and --blank"
        }
        WarningKind::BoxesTurned { rows, columns, .. } => {
            &format!("state them with --box {rows}x{columns}")
        }
        WarningKind::BoardsLeftOut | WarningKind::SkippedBoards { .. } => {
            "--format prose checks every board in a text"
        }
        WarningKind::OnlyFullGrids => "--column says which column to check",
        _ => return None,
    };
    Some(advice.into())
}
