//! Finds out whether an input has a spelling of its own: another blank, or tokens.

use std::collections::BTreeMap;

use super::evidence::Tallies;
use super::likeness::{Likeness, MOST_CELLS, look};
use crate::notation::parse::from_values;
use crate::notation::spelling::{Mark, Spelling, whole_number};
use crate::notation::symbols::Symbols;
use crate::read::batch::fields::Record;
use crate::rule::board::Board;
use crate::rule::cell::is_blank;

/// `tallies` are those of the records in the usual spelling.
pub fn of_records(records: &[Record], tallies: &Tallies) -> Spelling {
    if tallies.all().any(|it| it.exact * 2 > it.board_like && !it.is_mostly_full()) {
        return Spelling::Usual;
    }
    let doubtful = tallies.by_field.iter().enumerate().filter(|(_, it)| it.boards > it.exact);
    let in_fields = doubtful.take(16).map(|(index, _)| {
        let fields = records.iter().map(|record| record.field(index));
        let boards =
            fields.filter(|field| look(field, Spelling::Usual).likeness >= Likeness::Damaged);
        of_boards(&boards.map(|field| Symbols::of(field).values).collect::<Vec<_>>())
    });
    let in_columns = std::iter::once_with(|| {
        let wide = records.iter().filter(|record| record.width() >= 81);
        of_boards(&wide.filter_map(|&record| first_cells(record)).collect::<Vec<_>>())
    });
    in_fields.chain(in_columns).find(|&spelling| spelling != Spelling::Usual).unwrap_or_default()
}

/// 81 fields in a row that are cells, or else the record's commonest other short value.
fn first_cells(record: Record<'_>) -> Option<Vec<&[u8]>> {
    let is_cell = |value: &&[u8]| Spelling::Usual.cell(value).is_some();
    let mark = commonest(record.fields().filter(|value| !is_cell(value)).filter_map(Mark::new));
    let fields: Vec<&[u8]> = record.fields().collect();
    let mut runs =
        fields.split(|value| !is_cell(value) && (mark.is_none() || Mark::new(value) != mark));
    // One-digit ids lengthen a run at its start.
    runs.find(|run| run.len() >= 81).map(|run| run[run.len() % 81..][..81].to_vec())
}

pub fn commonest<T: Ord>(items: impl Iterator<Item = T>) -> Option<T> {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_insert(0) += 1);
    counts.into_iter().max_by_key(|(_, count)| *count).map(|(item, _)| item)
}

/// The spelling that most of these boards share, each given as its symbols.
pub fn of_boards(boards: &[Vec<&[u8]>]) -> Spelling {
    let marks: Vec<Mark> = boards.iter().filter_map(|board| only_mark(board)).collect();
    let Some(mark) = commonest(marks.iter().copied()) else {
        return Spelling::Usual;
    };
    let most_are_valid = |spelling: Spelling| {
        let read =
            boards.iter().filter_map(|board| from_values(board.iter().copied(), spelling).ok());
        read.filter(|cells| Board::from_cells(cells).is_valid()).count() * 2 > boards.len()
    };
    let has = |number: &[u8]| boards.iter().flatten().any(|symbol| whole_number(symbol) == number);
    let is_shared = marks.iter().filter(|&&it| it == mark).count() * 2 > boards.len();
    if mark.bytes() != b"10" {
        if is_shared { Spelling::Blank(mark) } else { Spelling::Usual }
    } else if !has(b"0") && (most_are_valid(Spelling::Tokens) || (is_shared && !has(b"1"))) {
        Spelling::Tokens
    } else if is_shared && most_are_valid(Spelling::Blank(mark)) {
        Spelling::Blank(mark)
    } else {
        Spelling::Usual
    }
}

/// The one symbol of a board that is not a digit, if it is none of the usual blanks.
fn only_mark(board: &[&[u8]]) -> Option<Mark> {
    let mut others =
        board.iter().filter(|symbol| Spelling::Usual.cell(symbol).is_none_or(is_blank));
    let first = others.next().filter(|symbol| Spelling::Usual.cell(symbol).is_none())?;
    let is_one_mark = board.len() >= MOST_CELLS && others.all(|symbol| symbol == first);
    Mark::new(first).filter(|_| is_one_mark)
}
