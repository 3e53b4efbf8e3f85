//! Guesses an input's alphabet, unless that was stated: it may have another blank, or tokens.

use std::collections::BTreeMap;

use super::evidence::Tallies;
use super::likeness::{Likeness, look, most_cells};
use crate::notation::alphabet::Alphabet;
use crate::notation::parse::from_values;
use crate::notation::symbols::{Symbols, whole_number};
use crate::read::batch::fields::Record;
use crate::rule::cell::is_clue;
use crate::rule::conflict::keeps_the_rule;
use crate::stated::Stated;

/// A longer symbol is not taken for a blank.
const LONGEST_MARK: usize = 4;

/// `tallies` are those of the records in the stated alphabet.
pub fn of_records(records: &[Record], tallies: &Tallies, stated: &Stated) -> Alphabet {
    let usual = &stated.alphabet;
    let has_puzzles = tallies.all().any(|it| it.exact * 2 > it.board_like && !it.is_mostly_full());
    // Full grids can be read in more than one alphabet, so solutions need a look even if they are exact.
    let may_share = stated.puzzle_alphabet.as_ref().is_some_and(|it| it != usual);
    if usual.is_stated() || (has_puzzles && !may_share) {
        return usual.clone();
    }
    let doubtful = tallies
        .by_field
        .iter()
        .enumerate()
        .filter(|(_, it)| it.boards > if may_share { 0 } else { it.exact });
    let in_fields =
        doubtful.take(16).map(|(index, _)| of_boards(&symbols_in(records, index, usual), stated));
    let in_columns = std::iter::once_with(|| {
        let wide = records.iter().filter(|record| record.width() >= usual.size().cells());
        let boards: Vec<_> = wide.filter_map(|&record| first_cells(record, usual)).collect();
        if boards.is_empty() { usual.clone() } else { of_boards(&boards, stated) }
    });
    in_fields.chain(in_columns).find(|alphabet| alphabet != usual).unwrap_or_else(|| usual.clone())
}

/// The symbols of each board in one column.
pub fn symbols_in<'a>(
    records: &[Record<'a>],
    index: usize,
    usual: &Alphabet,
) -> Vec<Vec<&'a [u8]>> {
    let fields = records.iter().map(|record| record.field(index));
    let boards = fields.filter(|field| look(field, usual).likeness >= Likeness::Damaged);
    boards.map(|field| Symbols::of(field, usual.size()).values).collect()
}

/// A board's worth of fields in a row that are cells, or else the record's commonest other short value.
fn first_cells<'a>(record: Record<'a>, usual: &Alphabet) -> Option<Vec<&'a [u8]>> {
    let cells = usual.size().cells();
    let is_cell = |value: &&[u8]| usual.cell(value).is_some();
    let mark = commonest(record.fields().filter(|value| !is_cell(value)).filter_map(as_mark));
    let fields: Vec<&[u8]> = record.fields().collect();
    let mut runs =
        fields.split(|value| !is_cell(value) && (mark.is_none() || as_mark(value) != mark));
    // One-digit ids lengthen a run at its start.
    runs.find(|run| run.len() >= cells).map(|run| run[run.len() % cells..][..cells].to_vec())
}

fn as_mark(symbol: &[u8]) -> Option<&[u8]> {
    Some(whole_number(symbol)).filter(|mark| mark.len() <= LONGEST_MARK)
}

pub fn commonest<T: Ord>(items: impl Iterator<Item = T>) -> Option<T> {
    let mut counts = BTreeMap::new();
    for item in items {
        *counts.entry(item).or_insert(0) += 1;
    }
    counts.into_iter().max_by_key(|(_, count)| *count).map(|(item, _)| item)
}

/// The alphabet of these boards, each given as its symbols.
pub fn of_boards(boards: &[Vec<&[u8]>], stated: &Stated) -> Alphabet {
    match &stated.puzzle_alphabet {
        _ if stated.alphabet.is_stated() => stated.alphabet.clone(),
        Some(puzzles) => of_solutions(boards, puzzles),
        None => shared_by_most(boards, &stated.alphabet),
    }
}

/// Solutions share their puzzles' alphabet, unless most of them are clearly better in another: readable
/// where they were not, or full where they were not.
pub fn of_solutions(solutions: &[Vec<&[u8]>], puzzles: &Alphabet) -> Alphabet {
    let own = shared_by_most(solutions, &Alphabet::usual(puzzles.size()));
    let merit = |solution: &[&[u8]], alphabet| {
        from_values(solution.iter().copied(), alphabet)
            .ok()
            .map(|cells| cells.into_iter().all(is_clue))
    };
    let better = solutions.iter().filter(|it| merit(it, &own) > merit(it, puzzles)).count();
    if better * 2 > solutions.len() && !puzzles.is_stated() { own } else { puzzles.clone() }
}

fn shared_by_most(boards: &[Vec<&[u8]>], usual: &Alphabet) -> Alphabet {
    let size = usual.size();
    let marks: Vec<&[u8]> = boards.iter().filter_map(|board| only_mark(board, usual)).collect();
    let Some(mark) = commonest(marks.iter().copied()) else {
        return usual.clone();
    };
    let most_are_valid = |alphabet: &Alphabet| {
        let read =
            boards.iter().filter_map(|board| from_values(board.iter().copied(), alphabet).ok());
        read.filter(|cells| keeps_the_rule(size, cells)).count() * 2 > boards.len()
    };
    // A padding row or a stray token among the others says nothing.
    let have = |number: &[u8]| {
        let has = |board: &&Vec<&[u8]>| board.iter().any(|symbol| whole_number(symbol) == number);
        boards.iter().filter(has).count() * 4 > boards.len()
    };
    let is_shared = marks.iter().filter(|&&it| it == mark).count() * 2 > boards.len();
    let (tokens, with_blank) = (Alphabet::tokens(size), Alphabet::with_blank(size, mark));
    let is_top_token = tokens.cell(mark).is_some();
    if is_top_token && !have(b"0") && (most_are_valid(&tokens) || (is_shared && !have(b"1"))) {
        tokens
    } else if is_shared && (!is_top_token || most_are_valid(&with_blank)) {
        with_blank
    } else {
        usual.clone()
    }
}

/// The one symbol of a board that is not a digit, if it is none of the usual blanks.
fn only_mark<'a>(board: &[&'a [u8]], usual: &Alphabet) -> Option<&'a [u8]> {
    let is_digit = |symbol: &[u8]| usual.cell(symbol).is_some_and(is_clue);
    let first = board
        .iter()
        .find(|symbol| !is_digit(symbol))
        .filter(|symbol| usual.cell(symbol).is_none())?;
    let is_the_mark = |symbol: &[u8]| match (symbol, *first) {
        ([byte], [mark]) => byte == mark,
        (symbol, mark) => symbol == mark,
    };
    let is_one_mark = board.len() >= most_cells(usual.size())
        && board.iter().fold(true, |all, symbol| all & (is_digit(symbol) | is_the_mark(symbol)));
    as_mark(first).filter(|_| is_one_mark)
}
