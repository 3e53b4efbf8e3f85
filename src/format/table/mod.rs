//! Tables and plain lists: rows of fields, one of which is a board.
//!
//! [`sample`] finds the separator and [`header`] the first row. [`careful`] defines what a row is.
//! [`guess`] is the fast path for boards of one byte for each cell, and [`cells`] for 81 columns.

mod careful;
mod carried;
mod cells;
mod cut;
mod dialect;
mod guess;
mod header;
mod reader;
mod sample;
mod shape;
mod splitter;
mod window;

pub use sample::Sample;
pub use shape::Table;

use super::dump::{Columns, Description};
use super::text::Layout;
use crate::detect::Plan;
use crate::error::ErrorKind;
use crate::escape::printable;
use crate::lines::{after_last_end, lines};
use crate::rule::cell::{character_of, is_nearly_full};
use crate::stated::{Column, Stated};
use header::Top;
use splitter::Separator;

/// So many flawless lines are sample enough. Studying all of it would take ten times as long as checking it.
const FIRST_LINES: usize = 16;
/// A table with few boards and more lines than this above its rows is more likely a document.
const MOST_TITLES: usize = 32;

/// `is_whole` says that the sample is the entire input.
pub fn layout(sample: &Sample, is_whole: bool, stated: &Stated) -> Result<Layout, ErrorKind> {
    let (table, start) = find(sample, is_whole, stated)?;
    let Plan { board, solution, .. } = &table.plan;
    let (form, columns) = match table.separator {
        Separator::Byte(b',') => ("comma-separated".into(), Columns::Named),
        Separator::Byte(b'\t') => ("tab-separated".into(), Columns::Named),
        Separator::Byte(byte) => (format!("separated by '{}'", printable(&[byte])), Columns::Named),
        _ if board.column.index > 0 || board.column.width() > 1 || solution.is_some() => {
            ("space-separated".into(), Columns::Named)
        }
        _ => ("one board a line".into(), Columns::Implied),
    };
    let description = Description::new(form, &table.plan, columns);
    Ok(Layout::new(table, description, start, sample.text.len() / sample.records.count()))
}

/// The layout of the common dump, from its first lines and its last. What the others could show, the sink sees too,
/// except for what takes many boards to tell: how their boxes lie, and which rule suits them.
pub fn layout_from_first_lines(text: &[u8], stated: &Stated) -> Option<Layout> {
    let size = stated.alphabet.size();
    (size.turned() == size && !stated.doubts_the_rule).then_some(())?;
    let first = lines(text).nth(FIRST_LINES)?.start;
    let last =
        after_last_end(text[first..].trim_ascii_end()).map_or(text.len(), |last| first + last);
    let ends = [&text[..first], &text[last..]].concat();
    let sample = Sample::best(&ends, stated);
    let layout = layout(&sample, false, stated).ok()?;
    let plan = &layout.description.plan;
    let is_a_puzzle_with_the_top_digit = |record: &&crate::batch::fields::Record| {
        let board = plan.board.column.parse(**record, plan.alphabet());
        board.is_ok_and(|cells| {
            cells.contains(&character_of(size.side() as u8)) && !is_nearly_full(&cells)
        })
    };
    let is_sure = sample.is_flawless_from(layout.start)
        && plan.doubt.is_none()
        && sample.rows_from(0).iter().filter(is_a_puzzle_with_the_top_digit).nth(1).is_some();
    is_sure.then_some(layout)
}

/// The table, and where its rows start.
pub fn find(sample: &Sample, is_whole: bool, stated: &Stated) -> Result<(Table, usize), ErrorKind> {
    // With no sign of a board, only a name, or a number and more input to come, is worth a try.
    let is_pointed_at = match stated.board.as_ref().or(stated.preferred.as_ref()) {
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
    let rows = sample.rows_from(header.first_row);
    let mut plan = Plan::of_records(&rows, header.names, &sample.alphabet, stated)?;
    // A line of a document may have a word such as `input` where a header would, but the lines below do not fit it.
    let (width, is_delimited) = (plan.names.len(), matches!(sample.separator, Separator::Byte(_)));
    let fits = (is_delimited && width > 1)
        || rows.iter().filter(|it| it.width() == width).count() * 2 > rows.len();
    plan.is_convincing &= stated.board.is_some()
        || sample.board_like().count() * 2 >= rows.len()
        || (header.first_row <= MOST_TITLES && fits);
    let table = Table::new(sample, header.first_row, plan, header.line);
    Ok((table, sample.start_of(header.first_row)))
}
