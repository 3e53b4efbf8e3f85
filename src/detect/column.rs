//! A column that may hold boards: one field, or a field for each cell.

use super::likeness::{Look, is_written_cell, look, look_at_cells};
use crate::batch::fields::Record;
use crate::escape::printable;
use crate::spelling::alphabet::Alphabet;
use crate::spelling::parse_error::{ParseError, ParseErrorKind};
use crate::spelling::{field, vector};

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
    /// How many fields a board takes.
    pub cells: usize,
    /// Where the one-cell fields end, a label after the board included.
    pub cells_end: usize,
    /// How many fields a row has. `None` if another board follows, whose own check covers this one.
    pub row_width: Option<usize>,
}

impl BoardColumn {
    pub fn single(index: usize) -> BoardColumn {
        BoardColumn { index, spread: None }
    }

    pub fn width(self) -> usize {
        self.spread.map_or(1, |spread| spread.cells)
    }

    pub fn covers(self, index: usize) -> bool {
        (self.index..self.index + self.width()).contains(&index)
    }

    /// As `column 2 'puzzle'`, or `columns 1-81`.
    pub fn label(self, names: &[Vec<u8>]) -> String {
        const LONGEST_NAME: usize = 40;
        match names.get(self.index).filter(|name| !name.is_empty()) {
            _ if self.spread.is_some() => {
                format!("columns {}-{}", self.index + 1, self.index + self.width())
            }
            Some(name) => format!(
                "column {} '{}'",
                self.index + 1,
                printable(&name[..name.len().min(LONGEST_NAME)])
            ),
            None => format!("column {}", self.index + 1),
        }
    }

    /// Its fields in this record, as far as the record has them.
    pub fn values<'a>(self, record: Record<'a>) -> impl Iterator<Item = &'a [u8]> + Clone {
        (self.index..record.width().min(self.index + self.width()))
            .map(move |index| record.field(index))
    }

    pub fn parse(self, record: Record, alphabet: &Alphabet) -> Result<Vec<u8>, ParseError> {
        let mut cells = vec![0; alphabet.size().cells()];
        self.read(record, alphabet, &mut cells).map(|()| cells)
    }

    pub fn read(
        self,
        record: Record,
        alphabet: &Alphabet,
        cells: &mut [u8],
    ) -> Result<(), ParseError> {
        let Some(spread) = self.spread else {
            return vector::read(record.field(self.index), alphabet, cells);
        };
        let values = self.values(record);
        if values.clone().all(<[u8]>::is_empty) {
            return Err(ParseErrorKind::Missing.into());
        }
        field::read_values(values, alphabet, cells)?;
        let runs_over = is_written_cell(record.field(self.index + self.width()), alphabet);
        let extra = spread
            .row_width
            .filter(|_| runs_over)
            .map_or(0, |usual| record.used_width().saturating_sub(usual));
        match (spread.cells + extra).saturating_sub(spread.cells_end.saturating_sub(record.width()))
        {
            found if found == spread.cells => Ok(()),
            found => Err(ParseErrorKind::length(found, alphabet.size()).into()),
        }
    }

    pub fn look(self, record: Record, alphabet: &Alphabet) -> Look {
        match self.spread {
            Some(_) => look_at_cells(self.values(record), alphabet),
            None => look(record.field(self.index), alphabet),
        }
    }
}
