//! What to try about each error and warning. The advice names settings, and each front end spells them in
//! its own way.

use crate::doubt::Doubt;
use crate::error::{Error, ErrorKind};
use crate::stated::Role;
use crate::warning::WarningKind;

/// Spells a setting, given its name and perhaps a value: `("solution", Some("none"))` may give `--solution none`.
pub type Spelling = fn(&str, Option<&str>) -> String;

/// Replaces each `{name}` and `{name=value}`.
fn spelled(template: &str, spell: Spelling) -> String {
    let part = |(index, part): (usize, &str)| match (index % 2, part.split_once('=')) {
        (0, _) => part.into(),
        (_, Some((name, value))) => spell(name, Some(value)),
        (_, None) => spell(part, None),
    };
    template.split(['{', '}']).enumerate().map(part).collect()
}

impl Error {
    /// What to try, with the settings spelled by `spell`. Their names are those of the command's flags.
    ///
    /// ```
    /// use ninefold::{Check, Input};
    ///
    /// let outcome = Check::new(Default::default()).run([Input::reader("notes", &b"Hello"[..])]);
    /// let advice = outcome.unwrap_err().errors[0].advice(|name, _| format!("--{name}"));
    /// assert!(advice.unwrap().contains("--column"));
    /// ```
    pub fn advice(&self, spell: Spelling) -> Option<String> {
        let mut template = self.kind().template()?;
        // These settings are about the inputs, and may not reach a dump that they are compared with.
        if self.is_in_against && ["{column}", "{format"].iter().any(|it| template.contains(it)) {
            template += ", in a check of this file alone; then compare with its {export}";
        }
        Some(spelled(&template, spell))
    }
}

impl ErrorKind {
    fn template(&self) -> Option<String> {
        let setting_for = |role: &Role| match role {
            Role::Board => "{column}",
            Role::Solution => "{solution}",
            Role::Carried => "{with-column}",
            Role::Grouped => "{by}",
            Role::Regions => "{regions}",
        };
        let template = match self {
            ErrorKind::Doubt(doubt) => &doubt.settled_by(),
            ErrorKind::BadDelimiter => "give {delimiter} one of , ; | : tab space",
            ErrorKind::Threads { .. } => "ask for fewer with {threads}",
            ErrorKind::KeepNeedsOneInput
            | ErrorKind::KeepNeedsText { .. }
            | ErrorKind::KeepWouldMisalign => {
                "in place of {keep}, {export} writes the valid boards of any inputs"
            }
            ErrorKind::NothingToWrite => "look at the results without {keep} and {export}",
            ErrorKind::SolutionsNeedOneInput => {
                "give {solution-file} a file, or a zip's member as ARCHIVE:MEMBER"
            }
            ErrorKind::Open(_) => "check the name and its permissions",
            ErrorKind::Read(_) | ErrorKind::Archive { .. } => "try a fresh copy",
            ErrorKind::NoBoards { has_a_cause: false, .. } => {
                "if they are there, point at them with {column} and {delimiter}, state their {size}, \
                 {digits} or {blank}, or try {format=prose}"
            }
            ErrorKind::OtherSize { side, .. } => &format!("state their size with {{size={side}}}"),
            ErrorKind::NotAtThisSize { .. } => {
                "at this {size}, leave out {with-difficulty}, {with-canonical} and {match}"
            }
            ErrorKind::NotUnderThisRule { .. } => {
                "with {rule}, {regions} or {extra-regions}, leave out {with-difficulty}, {with-canonical} and {match}"
            }
            ErrorKind::NoWindows { .. } => {
                "{rule=windoku} is for 9x9; give other windows to {extra-regions}"
            }
            ErrorKind::BadRegions(_) | ErrorKind::MapCount { .. } => "check {regions} and {size}",
            ErrorKind::BadExtraRegions(_) => {
                "check {extra-regions}, where . marks a cell that is in none"
            }
            ErrorKind::NotThatFormat { .. } => "check {format}",
            ErrorKind::ExtractNeedsColumn => "with {extract}, give {column} or {solution}",
            ErrorKind::BadGlob { .. } => "check {glob}",
            ErrorKind::TooManyGroups => "give {by} a column with fewer values",
            ErrorKind::NoSuchColumn { role: Role::Grouped, .. } => {
                "{by} takes a column, or file or clues"
            }
            ErrorKind::NoSuchColumn { role, .. } => &format!("check {}", setting_for(role)),
            ErrorKind::AmbiguousColumn { role, .. } => {
                &format!("give {} a number", setting_for(role))
            }
            ErrorKind::AmbiguousCells { .. } => "name the board's first column with {column}",
            ErrorKind::SameColumn { .. } => "name the board with {column}",
            ErrorKind::NoColumns { .. } => "name no columns",
            ErrorKind::RowTooLong => "look for a missing line end or an unclosed quote",
            ErrorKind::OpenQuote => "close it or remove it",
            ErrorKind::IndexFull | ErrorKind::OutOfMemory => "check the dump in parts",
            _ => return None,
        };
        Some(template.into())
    }
}

impl Doubt {
    fn settled_by(&self) -> String {
        let template = match self {
            Doubt::OtherPuzzles { .. }
            | Doubt::SwappedColumns { .. }
            | Doubt::LostPuzzles { .. }
            | Doubt::OnlyFullGrids => "say which column to check with {column}",
            Doubt::OtherSolutions { .. } => {
                "name the solutions with {solution}, adding {extract} for free text, or give {solution=none}"
            }
            Doubt::UnpairedGrids { .. } => {
                "give the solutions to {solution-file}, or keep them apart with {solution=none}"
            }
            Doubt::DigitsFromZero { highest: 9 } => {
                "state them with {digits=0-8}, or with {digits=1-9} if 0 is a blank"
            }
            Doubt::DigitsFromZero { .. } => "list them in order with {digits}",
            Doubt::BoxesTurned { rows, columns } => {
                &format!("state the boxes, as with {{box={rows}x{columns}}}")
            }
            Doubt::OtherRule { rule } => &format!(
                "state it with {{rule={}}}, or give {{rule=classic}}",
                rule.replace(" and ", "} {rule=")
            ),
            Doubt::RegionMaps { .. } => {
                "give that column to {regions}, or name the others with {column} and {solution}"
            }
            Doubt::UnreadBoard => "check every board with {format=prose}, or just one {column}",
            Doubt::UnreadValues | Doubt::RepeatedKey { .. } | Doubt::SwallowedRow => {
                "mend the file, or check every board with {format=prose}"
            }
            Doubt::UnreadEntity { .. } | Doubt::UnknownEncoding { .. } => {
                "save it as plain UTF-8, or check its text as it is with {format=prose}"
            }
            Doubt::SeveralTexts { .. } => {
                "give the path of one, as in {solution=choices.0.message.content}"
            }
            Doubt::IdsDiffer { .. } => "sort both files by their id",
            Doubt::DamagedAgainst => {
                "mend it, or compare with what {export} or {keep} makes of this file"
            }
            Doubt::NothingToCompare { .. } => {
                "give {column} a name that both files have, or compare with the {export} of that file's grids"
            }
            Doubt::DroppedSymbols => "state the symbols with {blank} and {digits}",
            Doubt::DroppedSize { .. } => "state the size that is meant with {size}",
            Doubt::StaleCount => "write the valid boards alone with {export}",
            Doubt::UnreadFile { .. } => "leave it out with {glob=!NAME}",
        };
        template.into()
    }
}

impl WarningKind {
    /// What to try, as for [`Error::advice`].
    pub fn advice(&self, spell: Spelling) -> String {
        let template = match self {
            WarningKind::BoardInComment { .. } => "{format=prose} checks every board in a text",
            WarningKind::ForeignSymbols { .. } => {
                "if those symbols are meant, state them with {digits} and {blank}"
            }
        };
        spelled(template, spell)
    }
}
