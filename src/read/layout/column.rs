//! A column that may hold boards: one field, or 81 fields of one cell each.

use super::cell_runs;
use super::hints::Hints;
use super::likeness::{Likeness, Look, look};
use super::sample::{Sample, Tally};
use crate::error::Cause;
use crate::escape::printable;
use crate::read::record::Record;
use crate::rule::cell::Cells;
use crate::rule::damage::{Damage, ParseError};
use crate::rule::parse;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoardColumn {
    /// Its first field, from 0.
    pub index: usize,
    pub spread: Option<Spread>,
}

/// With a cell too many or too few, the 81 fields in the usual place might pass for a board, so the
/// row's width has to tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spread {
    /// Where the one-cell fields end, a label after the board included.
    pub cells_end: usize,
    /// How many fields a row has. `None` if a later run answers for that.
    pub row_width: Option<usize>,
}

impl BoardColumn {
    pub fn single(index: usize) -> BoardColumn {
        BoardColumn { index, spread: None }
    }

    pub fn width(self) -> usize {
        if self.spread.is_some() { 81 } else { 1 }
    }

    pub fn covers(self, index: usize) -> bool {
        (self.index..self.index + self.width()).contains(&index)
    }

    /// As `column 2 'puzzle'`, or `columns 1-81`.
    pub fn label(self, names: &[Vec<u8>]) -> String {
        const LONGEST_NAME: usize = 40;
        match names.get(self.index).filter(|name| !name.is_empty()) {
            _ if self.spread.is_some() => format!("columns {}-{}", self.index + 1, self.index + 81),
            Some(name) => format!(
                "column {} '{}'",
                self.index + 1,
                printable(&name[..name.len().min(LONGEST_NAME)])
            ),
            None => format!("column {}", self.index + 1),
        }
    }

    pub fn read(self, record: Record) -> Result<Cells, ParseError> {
        let Some(spread) = self.spread else {
            return parse::field(record.field(self.index), crate::rule::spelling::Spelling::Usual);
        };
        let values = record.fields().skip(self.index).take(81);
        if values.clone().all(<[u8]>::is_empty) {
            return Err(Damage::Missing.into());
        }
        let cells = parse::from_values(values, crate::rule::spelling::Spelling::Usual)?;
        let runs_over = cell_runs::is_written_cell(record.field(self.index + 81));
        let extra = spread
            .row_width
            .filter(|_| runs_over)
            .map_or(0, |usual| record.used_width().saturating_sub(usual));
        match (81 + extra).saturating_sub(spread.cells_end.saturating_sub(record.width())) {
            81 => Ok(cells),
            cells => Err(Damage::Length { cells, hint: None }.into()),
        }
    }

    pub fn look(self, record: Record) -> Look {
        match self.spread {
            Some(_) => cell_runs::look(record.fields().skip(self.index).take(81)),
            None => look(record.field(self.index)),
        }
    }

    /// Whether the row is a comment, if its boards are in this column.
    pub fn is_comment(self, record: Record) -> bool {
        let [b'#', rest @ ..] = record.field(0) else {
            return false;
        };
        let holds_a_board = match self.index {
            // Before a whole board, `#` comments it out. Before 80 cells, it has replaced one.
            0 if self.spread.is_none() => {
                rest.len() == 80
                    && !rest.contains(&b' ')
                    && look(rest).likeness == Likeness::Damaged
            }
            0 => rest.is_empty() && self.look(record).likeness == Likeness::Damaged,
            _ => self.look(record).likeness > Likeness::None,
        };
        !holds_a_board && !parse::is_spreadsheet_error(record.field(0))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Profile {
    pub column: BoardColumn,
    pub tally: Tally,
}

impl Profile {
    /// Whether it has at least half as many board-like values as the best of `all`.
    pub fn is_dense(&self, all: &[Profile]) -> bool {
        all.iter().all(|other| self.tally.board_like * 2 >= other.tally.board_like)
    }

    pub fn is_mostly_full(&self) -> bool {
        self.tally.full * 2 > self.tally.board_like
    }
}

/// Every column with something board-like in it, from left to right.
pub fn profiles(sample: &Sample, hints: &Hints) -> Result<Vec<Profile>, Cause> {
    let singles = sample.tallies.iter().enumerate();
    let mut profiles: Vec<_> = singles
        .map(|(index, &tally)| Profile { column: BoardColumn::single(index), tally })
        .collect();
    for column in cell_runs::find(sample, hints)? {
        let mut tally = Tally::default();
        sample.records().for_each(|record| tally.add(column.look(record)));
        profiles.push(Profile { column, tally });
    }
    profiles.retain(|profile| profile.tally.board_like > 0);
    profiles.sort_by_key(|profile| profile.column.index);
    Ok(profiles)
}
