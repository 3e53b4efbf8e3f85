//! Finds boards that are spelled as 81 columns of one cell each.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::Range;

use super::column::{BoardColumn, Spread};
use super::likeness::{Likeness, Look, MOST_CELLS, look_at_cells};
use crate::error::ErrorKind;
use crate::notation::parse::from_values;
use crate::notation::spelling::Spelling;
use crate::read::batch::fields::Record;
use crate::rule::board::Board;
use crate::rule::cell::is_blank;
use crate::stated::{Column, Stated};

/// Enough rows to tell which alignment keeps the rule.
const ROWS_TO_ALIGN: usize = 200;

/// How much a record looks like a board of one-cell columns, wherever in it they are.
pub fn look_anywhere(record: Record, spelling: Spelling) -> Look {
    if record.width() < MOST_CELLS {
        Look::default()
    } else {
        look_at_cells(record.fields(), spelling)
    }
}

pub fn find(
    records: &[Record],
    names: &[Vec<u8>],
    stated: &Stated,
    spelling: Spelling,
) -> Result<Vec<BoardColumn>, ErrorKind> {
    let is_row = |record: &Record| look_anywhere(*record, spelling).likeness > Likeness::None;
    let rows: Vec<Record> = records.iter().copied().filter(is_row).collect();
    if rows.is_empty() {
        return Ok(Vec::new());
    }
    let is_unused = |index: usize| {
        rows.iter().filter(|row| !row.field(index).is_empty()).count() * 2 < rows.len()
    };
    let holds_cells = |index: usize| {
        rows.iter().filter(|row| spelling.cell(row.field(index)).is_some()).count() * 2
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
    let is_numbered =
        |index: usize| names.get(index).is_some_and(|name| name.iter().any(u8::is_ascii_digit));

    let mut boards = Vec::new();
    for whole in runs(0..commonest(rows.iter().map(|row| row.width())), holds_cells) {
        // One-digit ids, labels and empty columns can lengthen a run.
        let has_written_blanks = writes_blanks(&whole);
        let without_gaps =
            narrowed(whole.clone(), |index| !(has_written_blanks && is_unused(index)));
        let cells_end =
            whole.clone().rfind(|&index| !is_unused(index)).map_or(0, |index| index + 1);
        for run in without_gaps.into_iter().flat_map(|run| narrowed(run, is_numbered)) {
            let first = pointed_at(&run, names, stated)
                .map_or_else(|| best_alignment(&run, &rows, is_unused, spelling), Ok)?;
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
fn pointed_at(run: &Range<usize>, names: &[Vec<u8>], stated: &Stated) -> Option<usize> {
    let index_of = |column: &Column| match column {
        Column::Number(number) => Some(number.get() - 1),
        _ => names.iter().position(|name| column.is_named(name)),
    };
    let mut given = stated.board.iter().chain(stated.solution_column()).filter_map(index_of);
    given
        .find(|index| (run.start..=run.end - 81).contains(index))
        .map(|index| run.start + (index - run.start) % 81)
}

/// Shifted by a cell, nearly every board breaks the rule.
fn best_alignment(
    run: &Range<usize>,
    rows: &[Record],
    is_unused: impl Fn(usize) -> bool,
    spelling: Spelling,
) -> Result<usize, ErrorKind> {
    let spare = run.len() % 81;
    let keeps_rule = |row: &Record, first: usize| {
        from_values((first..row.width().min(first + 81)).map(|index| row.field(index)), spelling)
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
        [(best, _), (second, _), ..] if best == second => {
            Err(ErrorKind::AmbiguousCells { first: run.start + 1, last: run.end })
        }
        _ => Ok(ranked[0].1),
    }
}
