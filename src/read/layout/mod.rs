//! Finds an input's layout from a sample of its first bytes. Pure: bytes and hints in, a
//! [`Layout`] out. docs/input.md states the rules in prose.

mod cell_runs;
mod choice;
mod column;
mod header;
mod hints;
mod likeness;
mod names;
mod sample;

pub use column::BoardColumn;
pub use hints::{Column, Delimiter, Hints, SolutionColumn, can_separate};

use super::grid::{self, GridStyle};
use super::lines::lines;
use super::record::Separator;
use crate::error::Cause;
use header::Header;
use sample::Sample;

/// More than this, and they may be rows of some other kind.
const MOST_TITLES: usize = 20;

#[derive(Debug)]
pub struct Layout {
    pub shape: Shape,
    /// Where the first row starts, after titles and header.
    pub start: usize,
    /// What was left unchecked.
    pub warnings: Vec<String>,
}

impl Layout {
    pub fn has_solutions(&self) -> bool {
        self.table().is_some_and(|table| table.solution.is_some())
    }

    pub fn table(&self) -> Option<&Table> {
        match &self.shape {
            Shape::Table(table) => Some(table),
            Shape::Grids(_) => None,
        }
    }
}

#[derive(Debug)]
pub enum Shape {
    Table(Table),
    Grids(GridStyle),
}

#[derive(Debug)]
pub struct Table {
    pub separator: Separator,
    pub board: BoardColumn,
    pub solution: Option<BoardColumn>,
    /// The columns to carry into the results.
    pub carried: Vec<usize>,
    /// The header's fields, if there is one.
    pub names: Vec<Vec<u8>>,
    /// Lines that are skipped wherever they stand, such as the header of a second, joined file.
    pub skipped: Vec<Vec<u8>>,
}

/// `is_whole` says that the sample is the entire input.
pub fn find(text: &[u8], is_whole: bool, hints: &Hints) -> Result<Layout, Cause> {
    if is_whole && text.trim_ascii().is_empty() {
        return Err(Cause::Empty);
    }
    let sample = Sample::best(text, hints);
    if let Some(style) = grid::find_style(text, sample.board_rows()) {
        if hints.name_columns() {
            return Err(Cause::Columns(
                "it holds nine-line grids, which have no columns; leave out the column flags"
                    .into(),
            ));
        }
        return Ok(Layout { shape: Shape::Grids(style), start: 0, warnings: Vec::new() });
    }
    let no_boards = Cause::NoBoards { in_sample_only: !is_whole };
    // With no sign of a board, only a name, or a number and more input to come, is worth a try.
    let is_pointed_at = match &hints.board {
        Some(column @ Column::Name(_)) => {
            sample.records().any(|record| record.fields().any(|name| column.is_named(name)))
        }
        Some(Column::Number(_)) => !is_whole,
        None => false,
    };
    if sample.board_rows() == 0 && !is_pointed_at {
        return Err(no_boards);
    }

    let profiles = column::profiles(&sample, hints)?;
    let header = Header::find(&sample, &profiles, hints);
    if is_whole && header.rows_start == text.len() {
        return Err(no_boards);
    }
    let mut choice = choice::choose(&sample, profiles, &header.names, hints)?;
    let start = header.rows_start;
    let titles = lines(&text[..start])
        .filter(|line| !matches!(line.content.trim_ascii(), [] | [b'#', ..]))
        .count();
    if titles > MOST_TITLES {
        choice
            .warnings
            .push(format!("{titles} lines above the first row were taken for titles, and skipped"));
    }
    let mut skipped = header.repeatable_lines;
    skipped.extend(lines(&text[..start]).filter_map(|line| match line.content.trim_ascii() {
        // What closes a JSON array or a Markdown code block is as little a row as what opens it.
        b"[" => Some(b"]".to_vec()),
        [b'`', b'`', b'`', ..] => Some(b"```".to_vec()),
        content => sample::announced_separator(content).map(|_| line.content.to_vec()),
    }));
    let table = Table {
        separator: sample.separator,
        board: choice.board,
        solution: choice.solution,
        carried: choice.carried,
        names: header.names,
        skipped,
    };
    Ok(Layout { shape: Shape::Table(table), start, warnings: choice.warnings })
}
