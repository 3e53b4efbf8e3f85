//! Reads the boards of one checked column, in any format.

use std::borrow::Cow;
use std::ops::Range;

use super::column::BoardColumn;
use crate::notation::alphabet::Alphabet;
use crate::notation::finder::{self, Recall};
use crate::notation::parse_error::ParseError;
use crate::notation::reader::BoardReader;
use crate::read::batch::boards::{BoardStore, Slot};
use crate::read::batch::fields::{Record, trim};
use crate::rule::cell::Cells;
use crate::rule::kernel::Kernel;
use crate::stated::Extract;

/// How a column writes its boards.
#[derive(Clone, Debug, PartialEq)]
pub struct Notation {
    pub alphabet: Alphabet,
    /// Set if its fields are free text.
    pub extract: Option<Extract>,
}

impl Notation {
    /// The part of a field that is its board.
    #[inline]
    pub fn board_text<'a>(&'a self, field: &'a [u8], recall: Option<&mut Recall>) -> Cow<'a, [u8]> {
        match &self.extract {
            Some(extract) => {
                finder::last_board(field, extract.tag(), &self.alphabet, recall).unwrap_or_default()
            }
            None => field.into(),
        }
    }
}

pub struct FieldReader<'a> {
    kernel: Kernel,
    notation: &'a Notation,
    reader: BoardReader<'a>,
    recall: Recall<'a>,
}

impl<'a> FieldReader<'a> {
    pub fn new(kernel: Kernel, notation: &'a Notation) -> FieldReader<'a> {
        let (reader, recall) =
            (BoardReader::new(&notation.alphabet), Recall::new(kernel, &notation.alphabet));
        FieldReader { kernel, notation, reader, recall }
    }

    /// Whether the field is a 9x9 board that the kernel can take as it is.
    #[inline(always)]
    pub fn is_plain(&self, field: &[u8]) -> bool {
        self.notation.extract.is_none()
            && <&Cells>::try_from(field).is_ok_and(|cells| self.notation.alphabet.is_plain(cells))
    }

    /// Reads the board in a trimmed field.
    #[inline]
    pub fn read(&mut self, field: &[u8], cells: &mut [u8]) -> Result<(), ParseError> {
        self.reader.read(
            self.kernel,
            &self.notation.board_text(field, Some(&mut self.recall)),
            cells,
        )
    }

    /// Stores the board in a trimmed field.
    #[inline]
    pub fn store(&mut self, field: &[u8], boards: &mut BoardStore) -> Slot {
        match self.read(field, boards.room(1)) {
            Ok(()) => boards.add(1),
            Err(error) => boards.store_damaged(error, Slot::ABSENT),
        }
    }

    /// The same for a field in the batch's own text. A plain board stays where it is.
    #[inline(always)]
    pub fn store_from(&mut self, text: &[u8], span: Range<usize>, boards: &mut BoardStore) -> Slot {
        if self.is_plain(&text[span.clone()]) {
            Slot::in_text(span.start)
        } else {
            self.store(trim(&text[span]), boards)
        }
    }

    /// Stores the board in one column of a record, which may be a field for each cell.
    pub fn store_column(
        &mut self,
        column: BoardColumn,
        record: Record,
        boards: &mut BoardStore,
    ) -> Slot {
        match column.spread {
            Some(_) => boards.store(column.read(record, &self.notation.alphabet)),
            None => self.store(record.field(column.index), boards),
        }
    }
}
