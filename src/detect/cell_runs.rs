//! Finds boards that are spelled with a column for each cell.

use std::cmp::Reverse;
use std::ops::Range;

use super::column::{BoardColumn, Spread};
use super::likeness::{Likeness, Look, look_at_cells};
use crate::batch::fields::Record;
use crate::error::ErrorKind;
use crate::rule::cell::different_digits;
use crate::rule::conflict::keeps_the_rule;
use crate::spelling::alphabet::Alphabet;
use crate::spelling::field::read_values;
use crate::spelling::thresholds::{FEWEST_COLUMNS, FEWEST_DIGITS, FEWEST_WRITTEN};
use crate::stated::{Column, Stated};

/// Enough rows to tell which alignment keeps the rule.
const ROWS_TO_ALIGN: usize = 200;

/// How much a record looks like a board of one-cell columns, wherever in it they are.
pub fn look_anywhere(record: Record, alphabet: &Alphabet) -> Look {
    if record.width() < alphabet.size().scaled(FEWEST_COLUMNS) {
        Look::default()
    } else {
        look_at_cells(record.fields(), alphabet)
    }
}

pub fn find(
    records: &[Record],
    names: &[Vec<u8>],
    stated: &Stated,
    alphabet: &Alphabet,
) -> Result<Vec<BoardColumn>, ErrorKind> {
    let cells = alphabet.size().cells();
    let is_row = |record: &Record| look_anywhere(*record, alphabet).likeness > Likeness::None;
    let rows: Vec<Record> = records.iter().copied().filter(is_row).collect();
    if rows.is_empty() {
        return Ok(Vec::new());
    }
    let is_unused = |index: usize| {
        rows.iter().filter(|row| !row.field(index).is_empty()).count() * 2 < rows.len()
    };
    let holds_cells = |index: usize| {
        rows.iter().filter(|row| alphabet.cell(row.field(index)).is_some()).count() * 2
            >= rows.len()
    };
    let writes_blanks = |run: &Range<usize>| {
        let has_blank = |row: &Record| {
            run.clone()
                .filter(|&index| matches!(row.field(index), [byte] if alphabet.is_blank(*byte)))
                .count()
                > alphabet.size().scaled(FEWEST_WRITTEN)
        };
        rows.iter().any(has_blank)
    };
    let is_numbered =
        |index: usize| names.get(index).is_some_and(|name| name.iter().any(u8::is_ascii_digit));

    let mut boards = Vec::new();
    for whole in runs(0..commonest(rows.iter().map(|row| row.width()), cells), cells, holds_cells) {
        // One-digit ids, labels and empty columns can lengthen a run.
        let has_written_blanks = writes_blanks(&whole);
        let without_gaps =
            narrowed(whole.clone(), cells, |index| !(has_written_blanks && is_unused(index)));
        let cells_end =
            whole.clone().rfind(|&index| !is_unused(index)).map_or(0, |index| index + 1);
        for run in without_gaps.into_iter().flat_map(|run| narrowed(run, cells, is_numbered)) {
            let first = pointed_at(&run, cells, names, stated);
            let fits_no_board = first.is_none() && run.len() % cells > alphabet.size().side();
            if fits_no_board && has_few_digits(&run, &rows, alphabet) {
                continue;
            }
            let first = first.or_else(|| best_alignment(&run, &rows, is_unused, alphabet));
            let Some(first) = first else {
                // The user has said that the boards are elsewhere.
                let ambiguous = ErrorKind::AmbiguousCells { first: run.start + 1, last: run.end };
                if stated.board.is_some() { continue } else { return Err(ambiguous) }
            };
            boards.extend(
                (first..=run.end - cells)
                    .step_by(cells)
                    .map(|index| (index, cells_end.max(index + cells))),
            );
        }
    }
    let used_width = commonest(rows.iter().map(|row| row.used_width()), cells);
    let column = |board @ &(index, cells_end): &(usize, usize)| {
        let spread = if boards.last() == Some(board) {
            Spread { cells, cells_end, row_width: Some(used_width.max(cells_end)) }
        } else {
            Spread { cells, cells_end: index + cells, row_width: None }
        };
        BoardColumn { index, spread: Some(spread) }
    };
    Ok(boards.iter().map(column).collect())
}

/// For each cell, which of the run's columns holds it, if the header numbers them from 0 or 1 but not in
/// order: `c1, c10, c11` after a sort.
pub fn order(column: BoardColumn, names: &[Vec<u8>]) -> Option<Vec<usize>> {
    let number = |name: &Vec<u8>| {
        String::from_utf8_lossy(name).replace(|it: char| !it.is_ascii_digit(), "").parse().ok()
    };
    let names = names.get(column.index..column.index + column.spread?.cells)?;
    let numbers: Vec<usize> = names.iter().map(number).collect::<Option<_>>()?;
    let mut order: Vec<usize> = (0..numbers.len()).collect();
    order.sort_by_key(|&column| numbers[column]);
    let first = numbers[order[0]];
    let is_each_once = order.iter().zip(first..).all(|(&column, number)| numbers[column] == number);
    (first <= 1 && is_each_once && !order.is_sorted()).then_some(order)
}

/// The commonest width, counting a short row as a whole board. Of equals, that which fits whole boards best.
fn commonest(widths: impl Iterator<Item = usize>, cells: usize) -> usize {
    let mut widths: Vec<usize> = widths.map(|width| width.max(cells)).collect();
    widths.sort_unstable();
    let same_widths = widths.chunk_by(|a, b| a == b);
    same_widths
        .max_by_key(|same| (same.len(), same[0] / cells, Reverse(same[0])))
        .map_or(cells, |same| same[0])
}

/// The stretches of at least `cells` columns that all pass the test.
fn runs(columns: Range<usize>, cells: usize, passes: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let mut runs = Vec::new();
    let mut start = columns.start;
    for end in columns.clone().filter(|&index| !passes(index)).chain([columns.end]) {
        if end - start >= cells {
            runs.push(start..end);
        }
        start = end + 1;
    }
    runs
}

/// The run without the columns that fail the test, provided that no board is lost that way.
fn narrowed(run: Range<usize>, cells: usize, passes: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let parts = runs(run.clone(), cells, passes);
    let boards: usize = parts.iter().map(|part| part.len() / cells).sum();
    if boards == run.len() / cells { parts } else { vec![run] }
}

/// Whether most rows have too few different digits in the run for a puzzle, as the margin of an image has.
fn has_few_digits(run: &Range<usize>, rows: &[Record], alphabet: &Alphabet) -> bool {
    let digits =
        |row: &Record| different_digits(run.clone().filter_map(|it| alphabet.cell(row.field(it))));
    rows.iter().filter(|row| digits(row) >= FEWEST_DIGITS).count() * 2 < rows.len()
}

/// Where the run's first board starts, if a flag says where one of its boards does.
fn pointed_at(
    run: &Range<usize>,
    cells: usize,
    names: &[Vec<u8>],
    stated: &Stated,
) -> Option<usize> {
    let index_of = |column: &Column| match column {
        Column::Number(number) => Some(number.get() - 1),
        _ => names.iter().position(|name| column.is_named(name)),
    };
    let mut given = stated.board.iter().chain(stated.solution_column()).filter_map(index_of);
    given
        .find(|index| (run.start..=run.end - cells).contains(index))
        .map(|index| run.start + (index - run.start) % cells)
}

/// Shifted by a cell, nearly every board breaks the rule. `None` if two alignments are as good, and not masks.
fn best_alignment(
    run: &Range<usize>,
    rows: &[Record],
    is_unused: impl Fn(usize) -> bool,
    alphabet: &Alphabet,
) -> Option<usize> {
    let cells = alphabet.size().cells();
    let spare = run.len() % cells;
    let keeps_rule = |row: &Record, first: usize| {
        let (values, mut board) = (row.fields().skip(first).take(cells), vec![0; cells]);
        read_values(values, alphabet, &mut board).is_ok() && keeps_the_rule(alphabet.size(), &board)
    };
    let score = |first: usize| {
        let rows = || rows.iter().take(ROWS_TO_ALIGN);
        let valid = rows().filter(|row| keeps_rule(row, first)).count();
        let is_a_mask =
            rows().all(|row| look_at_cells(row.fields().skip(first).take(cells), alphabet).is_mask);
        (valid, is_a_mask, first == run.start && (run.end - spare..run.end).all(&is_unused))
    };
    let mut ranked: Vec<_> =
        (run.start..=run.start + spare).map(|first| (score(first), first)).collect();
    ranked.sort_unstable_by_key(|&(score, _)| Reverse(score));
    match ranked[..] {
        [(best @ (_, false, _), _), (second, _), ..] if best == second => None,
        _ => Some(ranked[0].1),
    }
}
