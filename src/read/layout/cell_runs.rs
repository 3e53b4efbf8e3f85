//! Finds boards that are spelled as 81 columns of one cell each.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::Range;

use super::column::{BoardColumn, Spread};
use super::hints::{Column, Hints};
use super::likeness::{Likeness, Look};
use super::sample::Sample;
use crate::error::Cause;
use crate::read::record::Record;
use crate::rule::board::Board;
use crate::rule::cell::is_blank;
use crate::rule::parse::from_values;
use crate::rule::spelling::Spelling;

/// This many one-cell values make a row a board, though perhaps a damaged one.
const MOST_CELLS: usize = 60;
/// Enough rows to tell which alignment keeps the rule.
const ROWS_TO_ALIGN: usize = 200;

pub fn is_written_cell(value: &[u8]) -> bool {
    !value.is_empty() && Spelling::Usual.cell(value).is_some()
}

/// How much some values, one to a cell, look like a board.
pub fn look<'a>(values: impl Iterator<Item = &'a [u8]>) -> Look {
    let (mut cells, mut written, mut blanks, mut run, mut longest_run) = (0, 0, 0, 0, 0);
    for value in values {
        let cell = Spelling::Usual.cell(value);
        run = if cell.is_some() { run + 1 } else { 0 };
        longest_run = longest_run.max(run);
        cells += usize::from(cell.is_some());
        written += usize::from(cell.is_some() && !value.is_empty());
        blanks += usize::from(cell.is_some_and(is_blank));
    }
    let likeness = match (written, longest_run) {
        // A title that a spreadsheet padded with empty fields.
        (0, _) => Likeness::None,
        (_, 81..) => Likeness::Exact,
        (8.., _) if cells >= MOST_CELLS => Likeness::Damaged,
        _ => Likeness::None,
    };
    Look { likeness, is_full: blanks == 0 }
}

/// As [`look`], wherever in the row the cells are.
pub fn look_anywhere(record: Record) -> Look {
    if record.width() < MOST_CELLS {
        return Look::default();
    }
    // Spreadsheets pad a row with empty fields, and an id and a rating are not a board.
    let has_clues = record.fields().filter(|value| is_written_cell(value)).count() >= 8;
    if has_clues { look(record.fields()) } else { Look::default() }
}

pub fn find(sample: &Sample, hints: &Hints) -> Result<Vec<BoardColumn>, Cause> {
    let is_row = |record: &Record| look_anywhere(*record).likeness > Likeness::None;
    let Some(first_row) = sample.records().position(|record| is_row(&record)) else {
        return Ok(Vec::new());
    };
    let rows: Vec<Record> = sample.records().filter(is_row).collect();
    let header =
        sample.records().take(first_row).rfind(|record| record.width() >= 81 && !record.is_blank());
    let is_unused = |index: usize| {
        rows.iter().filter(|row| !row.field(index).is_empty()).count() * 2 < rows.len()
    };
    let holds_cells = |index: usize| {
        rows.iter().filter(|row| Spelling::Usual.cell(row.field(index)).is_some()).count() * 2
            >= rows.len()
    };
    let writes_blanks = |run: &Range<usize>| {
        let has_blank = |row: &Record| {
            run.clone()
                .filter(|&index| matches!(row.field(index), [byte] if is_blank(*byte)))
                .count()
                > 8
        };
        rows.iter().any(has_blank)
    };
    let is_numbered = |index: usize| {
        header.is_some_and(|header| header.field(index).iter().any(u8::is_ascii_digit))
    };

    let mut boards = Vec::new();
    for whole in runs(0..commonest(rows.iter().map(|row| row.width())), holds_cells) {
        // One-digit ids, labels and empty columns can lengthen a run.
        let has_written_blanks = writes_blanks(&whole);
        let without_gaps =
            narrowed(whole.clone(), |index| !(has_written_blanks && is_unused(index)));
        let cells_end =
            whole.clone().rfind(|&index| !is_unused(index)).map_or(0, |index| index + 1);
        for run in without_gaps.into_iter().flat_map(|run| narrowed(run, is_numbered)) {
            let first = pointed_at(&run, header, hints)
                .map_or_else(|| best_alignment(&run, &rows, is_unused), Ok)?;
            boards.extend(
                (first..=run.end - 81).step_by(81).map(|index| (index, cells_end.max(index + 81))),
            );
        }
    }
    let used_width = commonest(rows.iter().map(|row| row.used_width()));
    let column = |board @ &(index, cells_end): &(usize, usize)| {
        let spread = if boards.last() == Some(board) {
            Spread { cells_end, row_width: Some(used_width.max(cells_end)) }
        } else {
            Spread { cells_end: index + 81, row_width: None }
        };
        BoardColumn { index, spread: Some(spread) }
    };
    Ok(boards.iter().map(column).collect())
}

/// Whether the header numbers a run's cells, but not in rising order: `c1, c10, c11` after a sort.
pub fn is_out_of_order(column: BoardColumn, names: &[Vec<u8>]) -> bool {
    let number = |name: &Vec<u8>| {
        String::from_utf8_lossy(name)
            .replace(|letter: char| !letter.is_ascii_digit(), "")
            .parse::<u64>()
            .ok()
    };
    let numbers: Vec<u64> =
        names.iter().skip(column.index).take(column.width()).filter_map(number).collect();
    HashSet::<&u64>::from_iter(&numbers).len() == 81 && !numbers.is_sorted()
}

/// The commonest width, counting a short row as 81. Of equals, that which fits whole boards best.
fn commonest(widths: impl Iterator<Item = usize>) -> usize {
    let mut widths: Vec<usize> = widths.map(|width| width.max(81)).collect();
    widths.sort_unstable();
    let same_widths = widths.chunk_by(|a, b| a == b);
    same_widths
        .max_by_key(|same| (same.len(), same[0] / 81, Reverse(same[0])))
        .map_or(81, |same| same[0])
}

/// The stretches of at least 81 columns that all pass the test.
fn runs(columns: Range<usize>, passes: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let mut runs = Vec::new();
    let mut start = columns.start;
    for end in columns.clone().filter(|&index| !passes(index)).chain([columns.end]) {
        if end - start >= 81 {
            runs.push(start..end);
        }
        start = end + 1;
    }
    runs
}

/// The run without the columns that fail the test, provided that no board is lost that way.
fn narrowed(run: Range<usize>, passes: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let parts = runs(run.clone(), passes);
    let boards: usize = parts.iter().map(|part| part.len() / 81).sum();
    if boards == run.len() / 81 { parts } else { vec![run] }
}

/// Where the run's first board starts, if a flag says where one of its boards does.
fn pointed_at(run: &Range<usize>, header: Option<Record>, hints: &Hints) -> Option<usize> {
    let index_of = |column: &Column| match column {
        Column::Number(number) => Some(number.get() - 1),
        _ => header?.fields().position(|name| column.is_named(name)),
    };
    let mut given = hints.board.iter().chain(hints.solution_column()).filter_map(index_of);
    given
        .find(|index| (run.start..=run.end - 81).contains(index))
        .map(|index| run.start + (index - run.start) % 81)
}

/// Shifted by a cell, nearly every board breaks the rule.
fn best_alignment(
    run: &Range<usize>,
    rows: &[Record],
    is_unused: impl Fn(usize) -> bool,
) -> Result<usize, Cause> {
    let spare = run.len() % 81;
    let keeps_rule = |row: &Record, first: usize| {
        from_values(row.fields().skip(first).take(81), Spelling::Usual)
            .is_ok_and(|cells| Board::from_cells(&cells).is_valid())
    };
    let score = |first: usize| {
        let valid = rows.iter().take(ROWS_TO_ALIGN).filter(|row| keeps_rule(row, first)).count();
        (valid, first == run.start && (run.end - spare..run.end).all(&is_unused))
    };
    let mut ranked: Vec<_> =
        (run.start..=run.start + spare).map(|first| (score(first), first)).collect();
    ranked.sort_unstable_by_key(|&(score, _)| Reverse(score));
    match ranked[..] {
        [(best, _), (second, _), ..] if best == second => Err(Cause::Columns(format!(
            "columns {} to {} each hold one cell, which is more than a board; name the board's first column with --column",
            run.start + 1,
            run.end
        ))),
        _ => Ok(ranked[0].1),
    }
}
