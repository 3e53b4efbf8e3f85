//! What each column of a sample holds. Nothing is decided here.

use super::cell_runs;
use super::column::BoardColumn;
use super::likeness::{Likeness, Look, look};
use super::names::last_part;
use crate::batch::fields::Record;
use crate::error::ErrorKind;
use crate::spelling::alphabet::Alphabet;
use crate::stated::{Column, Role, Stated};

/// How many values of a column look which way.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub exact: usize,
    /// Exact or damaged.
    pub boards: usize,
    /// Anything from a fragment up.
    pub board_like: usize,
    /// Board-like, and without a blank.
    pub full: usize,
    pub masks: usize,
    /// Not empty, whatever they hold.
    pub values: usize,
}

impl Tally {
    pub fn add(&mut self, look: Look) {
        self.exact += usize::from(look.likeness == Likeness::Exact);
        self.boards += usize::from(look.likeness >= Likeness::Damaged);
        self.board_like += usize::from(look.likeness >= Likeness::Fragment);
        self.full += usize::from(look.likeness >= Likeness::Fragment && look.is_full);
        self.masks += usize::from(look.is_mask);
        self.values += 1;
    }

    pub fn is_mostly_full(&self) -> bool {
        self.full * 2 > self.board_like
    }
}

/// The tallies of a sample, before runs of one-cell columns have been placed.
#[derive(Default)]
pub struct Tallies {
    pub by_field: Vec<Tally>,
    /// Of whole records, as boards that are spelled one cell to a column.
    pub spread: Tally,
}

impl Tallies {
    pub fn of(records: &[Record], alphabet: &Alphabet) -> Tallies {
        let mut tallies = Tallies::default();
        for &record in records {
            tallies.add(record, alphabet);
        }
        tallies
    }

    /// Returns the best likeness in the record.
    pub fn add(&mut self, record: Record, alphabet: &Alphabet) -> Likeness {
        self.by_field.resize(self.by_field.len().max(record.width()), Tally::default());
        let spread = cell_runs::look_anywhere(record, alphabet);
        self.spread.add(spread);
        let mut best = spread.likeness;
        for (tally, field) in
            self.by_field.iter_mut().zip(record.fields()).filter(|(_, field)| !field.is_empty())
        {
            let look = look(field, alphabet);
            best = best.max(look.likeness);
            tally.add(look);
        }
        best
    }

    pub fn all(&self) -> impl Iterator<Item = &Tally> {
        self.by_field.iter().chain([&self.spread])
    }
}

/// A column with something board-like in it.
#[derive(Clone, Copy, Debug)]
pub struct CandidateColumn {
    pub column: BoardColumn,
    pub tally: Tally,
    /// It has at least half as many board-like values as the best column.
    pub is_dense: bool,
}

pub struct Evidence<'a> {
    pub records: &'a [Record<'a>],
    pub names: &'a [Vec<u8>],
    pub alphabet: &'a Alphabet,
    pub tallies: Tallies,
    /// From left to right.
    pub candidates: Vec<CandidateColumn>,
}

impl<'a> Evidence<'a> {
    pub fn gather(
        records: &'a [Record<'a>],
        names: &'a [Vec<u8>],
        stated: &Stated,
        alphabet: &'a Alphabet,
    ) -> Result<Evidence<'a>, ErrorKind> {
        let tallies = Tallies::of(records, alphabet);
        let candidates = candidates(records, &tallies, names, stated, alphabet)?;
        Ok(Evidence { records, names, alphabet, tallies, candidates })
    }

    pub fn width(&self) -> usize {
        self.tallies.by_field.len().max(self.names.len())
    }

    pub fn name(&self, column: BoardColumn) -> &[u8] {
        self.names.get(column.index).map_or(&[], Vec::as_slice)
    }

    pub fn labels(&self, columns: impl IntoIterator<Item = BoardColumn>) -> Vec<String> {
        columns.into_iter().map(|column| column.label(self.names)).collect()
    }

    /// The field that the user means. A nested column also goes by the last part of its path.
    pub fn index_of(&self, column: &Column, role: Role) -> Result<usize, ErrorKind> {
        let all = || (0..self.names.len()).map(BoardColumn::single);
        let named = |part: fn(&[u8]) -> &[u8]| -> Vec<_> {
            all().filter(|&it| column.is_named(part(self.name(it)))).collect()
        };
        let matches = Some(named(|name| name))
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| named(last_part));
        match (column, &matches[..]) {
            (Column::Number(number), _) if number.get() <= self.width() => Ok(number.get() - 1),
            (_, [only]) => Ok(only.index),
            (_, []) => Err(ErrorKind::NoSuchColumn {
                role,
                column: column.clone(),
                names: self.labels(all()),
                width: self.width(),
            }),
            _ => Err(ErrorKind::AmbiguousColumn { role, columns: self.labels(matches) }),
        }
    }

    /// The column that the user means, which may be the run of cells that starts at that field.
    pub fn given(&self, column: &Column, role: Role) -> Result<BoardColumn, ErrorKind> {
        let index = self.index_of(column, role)?;
        let mut known = self.candidates.iter().map(|candidate| candidate.column);
        Ok(known.rfind(|column| column.index == index).unwrap_or(BoardColumn::single(index)))
    }
}

pub fn candidates(
    records: &[Record],
    tallies: &Tallies,
    names: &[Vec<u8>],
    stated: &Stated,
    alphabet: &Alphabet,
) -> Result<Vec<CandidateColumn>, ErrorKind> {
    let singles = tallies.by_field.iter().enumerate();
    let mut found: Vec<_> =
        singles.map(|(index, &tally)| (BoardColumn::single(index), tally)).collect();
    for column in cell_runs::find(records, names, stated, alphabet)? {
        let mut tally = Tally::default();
        let reaching = records.iter().filter(|record| record.width() > column.index);
        for &record in reaching {
            tally.add(column.look(record, alphabet));
        }
        found.push((column, tally));
    }
    found.retain(|(_, tally)| tally.board_like > 0);
    found.sort_by_key(|(column, _)| column.index);
    let most = found.iter().map(|(_, tally)| tally.board_like).max().unwrap_or(0);
    let candidate = |(column, tally): (_, Tally)| CandidateColumn {
        column,
        tally,
        is_dense: tally.board_like * 2 >= most,
    };
    Ok(found.into_iter().map(candidate).collect())
}
