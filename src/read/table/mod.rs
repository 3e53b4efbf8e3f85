//! Tables and plain lists: rows of fields, one of which is a board.
//!
//! [`sample`] finds the separator and [`header`] the first row. [`careful`] defines what a row is.
//! [`guess`] is the fast path for boards of one byte for each cell, and [`spelled`] for all others.

mod careful;
mod carried;
mod dialect;
mod first_rows;
mod guess;
mod header;
mod reader;
mod sample;
mod shape;
mod spelled;
mod splitter;
mod window;

pub use first_rows::layout_from_first_rows;
pub use sample::Sample;
pub use shape::Table;

use super::dump::Description;
use super::layout::Columns;
use super::text::Layout;
use crate::error::ErrorKind;
use crate::escape::printable;
use crate::read::text::line_kind::after_comment_marker;
use crate::read::text::lines::lines;
use crate::stated::{Column, Stated};
use crate::warning::WarningKind;
use header::Top;
use splitter::Separator;

/// More than this, and they may be rows of some other kind.
const MOST_TITLES: usize = 20;

/// `is_whole` says that the sample is the entire input.
pub fn layout(sample: &Sample, is_whole: bool, stated: &Stated) -> Result<Layout, ErrorKind> {
    Ok(described(sample, find(sample, is_whole, stated)?))
}

fn described(
    sample: &Sample,
    (table, start, warnings): (Table, usize, Option<WarningKind>),
) -> Layout {
    let form = match table.separator {
        Separator::Byte(b',') => Some("comma-separated".into()),
        Separator::Byte(b'\t') => Some("tab-separated".into()),
        Separator::Byte(byte) => Some(format!("separated by '{}'", printable(&[byte]))),
        Separator::Spaces | Separator::None => {
            let Columns { board, solution, .. } = table.columns;
            (board.index > 0 || board.width() > 1 || solution.is_some())
                .then(|| "space-separated".into())
        }
    };
    let mut description =
        Description::with_columns(form.as_deref().unwrap_or("one board a line"), &table.columns);
    description.names_columns = form.is_some();
    description.warnings.extend(warnings);
    let record_length = sample.text.len() / sample.records.count();
    Layout { parser: Box::new(table), description, start, record_length, nesting: Vec::new() }
}

/// The table, where its rows start, and a warning about what stands above them.
pub fn find(
    sample: &Sample,
    is_whole: bool,
    stated: &Stated,
) -> Result<(Table, usize, Option<WarningKind>), ErrorKind> {
    // With no sign of a board, only a name, or a number and more input to come, is worth a try.
    let is_pointed_at = match &stated.board {
        Some(column @ Column::Name(_)) => sample.has_field_named(column),
        Some(Column::Number(_)) => {
            (!is_whole || stated.extract.is_some()) && !sample.text.is_empty()
        }
        None => false,
    };
    if sample.lines_with_boards() == 0 && !is_pointed_at {
        return Err(ErrorKind::no_boards_in_sample(is_whole));
    }
    let header = Top::of(sample, stated)?.header();
    if is_whole && header.first_row == sample.records.count() {
        return Err(ErrorKind::no_boards_in_sample(is_whole));
    }
    let start = sample.start_of(header.first_row);
    let rows = sample.rows_from(header.first_row);
    let columns = match stated.extract {
        Some(_) => Columns::of_records(&rows, header.names, stated)?,
        None => Columns::choose(&rows, header.names, stated, &sample.alphabet, None)?,
    };
    let is_title = |line: &[u8]| !line.is_empty() && after_comment_marker(line).is_none();
    let titles: Vec<_> = lines(&sample.text[..start])
        .map(|line| line.content.trim_ascii())
        .filter(|line| is_title(line))
        .collect();
    // A line that stands twice above the rows is likelier a failed row, such as `TIMEOUT`, than a title.
    let repeats =
        |pair: &[&[u8]]| pair[0] == pair[1] && pair[0].iter().any(u8::is_ascii_alphanumeric);
    let are_doubtful = titles.len() > MOST_TITLES || titles.windows(2).any(repeats);
    let table = Table::new(sample, header.first_row, columns, header.repeatable_lines);
    Ok((table, start, are_doubtful.then_some(WarningKind::ManyTitles { lines: titles.len() })))
}
