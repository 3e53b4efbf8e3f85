//! Guesses an input's alphabet by trial, unless that was stated: it may have another blank, or tokens.

use std::collections::BTreeMap;

use super::likeness::is_written_cell;
use crate::batch::fields::Record;
use crate::rule::bits::count;
use crate::rule::cell::{is_clue, is_full};
use crate::rule::conflict::keeps_the_rule;
use crate::spelling::alphabet::Alphabet;
use crate::spelling::finder::whole_boards;
use crate::spelling::lexer::{characters, is_box_drawing, plain_words};
use crate::spelling::numbers::whole_number;
use crate::spelling::unescape::Unescaped;
use crate::spelling::vector;
use crate::stated::Stated;

/// A longer symbol is not taken for a blank. `undefined` and `Cell.EMPTY` are.
const LONGEST_MARK: usize = 12;

/// How many of the commonest marks are tried.
const MARKS_TO_TRY: usize = 2;

pub type Boards = Vec<Vec<u8>>;

/// The alphabet of a sample with this text. `read` gives its whole boards in any alphabet.
pub fn guess(text: &[u8], stated: &Stated, read: impl Fn(&Alphabet) -> Boards) -> Alphabet {
    let (usual, size) = (&stated.alphabet, stated.alphabet.size());
    if usual.is_stated() {
        return usual.clone();
    } else if let Some(puzzles) = &stated.puzzle_alphabet {
        return of_solutions(text, puzzles, read);
    }
    // JSON writes `·` as `\u00b7`.
    let text = &Unescaped::of(text, false).text;
    let marks = commonest_marks(text, usual);
    let known = if marks.is_empty() { Vec::new() } else { read(usual) };
    // Another alphabet has to give more puzzles than this one, out of the digits that are left.
    let clues = |board: &Vec<u8>| count(board, is_clue);
    let left = usual.count_digits_and_blanks(text).0.saturating_sub(known.iter().map(clues).sum());
    if left * 2 < known.iter().filter(|it| !is_full(it)).map(clues).sum() {
        return usual.clone();
    }
    let puzzles = |boards: &Boards| boards.len() - full(boards);
    let are_valid = |boards: &Boards| {
        boards.iter().filter(|it| keeps_the_rule(size, it)).count() * 2 > boards.len()
    };
    let tokens = Alphabet::tokens(size);
    for (mark, _) in marks.iter().filter(|(_, count)| *count > puzzles(&known)) {
        let is_top_token = tokens.cell(mark).is_some();
        if is_top_token {
            // One stray 10 among full grids says nothing.
            let boards = read(&tokens);
            let is_a_gain = boards.len().saturating_sub(known.len()) * 4 > boards.len();
            if is_a_gain && (are_valid(&boards) || full(&boards) * 2 > boards.len()) {
                return tokens;
            }
        }
        let mut boards = read(&Alphabet::with_only_blank(size, mark));
        let grids = full(&boards);
        boards.retain(|board| !is_full(board));
        // A mark that stands once in a few full grids is damage.
        let is_common = boards.len() > puzzles(&known) && boards.len() * 4 > grids;
        if is_common && (!is_top_token || are_valid(&boards)) {
            return Alphabet::with_blank(size, mark);
        }
    }
    usual.clone()
}

/// Solutions share their puzzles' alphabet, unless most of them are better in another: readable where they
/// were not, or full where they were not.
pub fn of_solutions(
    text: &[u8],
    puzzles: &Alphabet,
    read: impl Fn(&Alphabet) -> Boards,
) -> Alphabet {
    let size = puzzles.size();
    let known = read(puzzles);
    let (usual, marks) = (Alphabet::usual(size), commonest_marks(text, puzzles));
    if puzzles.is_stated() || (marks.is_empty() && full(&known) == known.len()) {
        return puzzles.clone();
    }
    let with_blanks = marks.iter().map(|(mark, _)| Alphabet::with_blank(size, mark));
    let is_better = |other: &Alphabet| {
        let boards = read(other);
        boards.len() + full(&boards) > known.len() + full(&known) + boards.len() / 2
    };
    let mut others = [usual, Alphabet::tokens(size)].into_iter().chain(with_blanks);
    others.find(is_better).unwrap_or_else(|| puzzles.clone())
}

fn full(boards: &Boards) -> usize {
    boards.iter().filter(|board| is_full(board)).count()
}

/// The whole boards in these records, in whichever fields they are.
pub fn boards_in(records: &[Record], stated: &Stated, alphabet: &Alphabet) -> Boards {
    let (mut boards, cells) = (Vec::new(), alphabet.size().cells());
    for record in records {
        for text in record.fields().filter(|field| field.len() >= cells) {
            match stated.extract {
                Some(_) => boards.extend(whole_boards(text, alphabet)),
                None => boards.extend(vector::parse(text, alphabet)),
            }
        }
        let fields = Vec::from_iter(record.fields().filter(|_| record.width() >= cells));
        for run in fields.split(|value| alphabet.cell(value).is_none()) {
            // One-digit ids lengthen a run at its start.
            let runs = run
                .rchunks_exact(cells)
                .filter(|it| it.iter().any(|it| is_written_cell(it, alphabet)));
            boards.extend(runs.map(|run| run.iter().filter_map(|it| alphabet.cell(it)).collect()));
        }
    }
    boards
}

/// The symbols that are no cells and stand most often among digits, with their counts.
fn commonest_marks<'a>(text: &'a [u8], alphabet: &Alphabet) -> Vec<(&'a [u8], usize)> {
    let mut counts = BTreeMap::new();
    let mut count = |mark: &'a [u8]| {
        if alphabet.cell(mark).is_none() && !is_box_drawing(mark) {
            *counts.entry(mark).or_insert(0) += 1;
        }
    };
    let mut words = plain_words(text).peekable();
    let mut before = &b""[..];
    while let Some(word) = words.next() {
        let neighbours = [std::mem::replace(&mut before, word), words.peek().map_or(b"", |it| it)];
        if word.len() > "-1.0".len() && alphabet.all_cells(word) {
            continue;
        }
        // A blank stands between cells, or between the tags that wrap it. A short word of a sentence does not.
        let is_among_cells = || {
            neighbours[0] == neighbours[1]
                || neighbours.iter().all(|&it| it == word || alphabet.cell(it).is_some())
        };
        if whole_number(word).len() <= LONGEST_MARK && is_among_cells() {
            count(whole_number(word));
        }
        if word.len() > 2 && word.iter().any(|&byte| alphabet.is_digit(byte)) {
            characters(word).for_each(&mut count);
        }
    }
    let mut marks = Vec::from_iter(counts);
    marks.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    // The top token is rare beside the other marks of a text, so it is tried whenever it occurs.
    let tokens = Alphabet::tokens(alphabet.size());
    let is_tried = |(rank, (mark, _)): &(usize, (&[u8], usize))| {
        *rank < MARKS_TO_TRY || tokens.cell(mark).is_some()
    };
    marks.into_iter().enumerate().filter(is_tried).map(|(_, mark)| mark).collect()
}
