//! Reads one record of a table, field by field. This defines the right answer for the fast paths.

use super::shape::Table;
use super::splitter::Splitter;
use crate::error::ErrorKind;
use crate::read::batch::boards::Slot;
use crate::read::batch::fields::{Fields, Record};
use crate::read::batch::row_warnings::RowWarning;
use crate::read::batch::rows::RowList;
use crate::read::layout::FieldReader;
use crate::read::limits::MAX_ROW;
use crate::read::text::lines::{line_at, without_ends};
use crate::rule::kernel::Kernel;

pub struct Careful<'a> {
    table: &'a Table,
    splitter: Splitter,
    fields: Fields,
    readers: [FieldReader<'a>; 2],
}

pub struct WholeRecord {
    pub end: usize,
    pub lines: u32,
    pub kind: RecordKind,
}

#[derive(PartialEq, Eq)]
pub enum RecordKind {
    Row,
    Comment,
    Filler,
}

impl<'a> Careful<'a> {
    pub fn new(table: &'a Table, kernel: Kernel) -> Careful<'a> {
        Careful {
            table,
            splitter: Splitter::new(table.separator),
            fields: Fields::default(),
            readers: table.columns.readers(kernel),
        }
    }

    /// The fields of the record that was read last.
    pub fn record(&self) -> Record<'_> {
        self.fields.all()
    }

    /// Stores its board and its solution.
    pub fn store_boards(&mut self, rows: &mut RowList) -> (Slot, Slot) {
        self.table.columns.store_boards(self.fields.all(), &mut self.readers, &mut rows.boards)
    }

    /// `None` if the record goes on after the text. `is_last` says that nothing does.
    pub fn read(
        &mut self,
        text: &[u8],
        start: usize,
        is_last: bool,
    ) -> Result<Option<WholeRecord>, ErrorKind> {
        self.fields.clear();
        let extent = self.splitter.read(text, line_at(text, start), &mut self.fields);
        let (last_line, lines) = (extent.last_line, extent.lines);
        if last_line.content_end - start > MAX_ROW {
            return Err(ErrorKind::RowTooLong);
        }
        if !is_last && (extent.open_quote || last_line.end == last_line.content_end) {
            return Ok(None);
        }
        let kind = match self.record() {
            _ if extent.open_quote => return Err(ErrorKind::OpenQuote),
            record if self.table.is_filler(record, without_ends(&text[start..last_line.end])) => {
                RecordKind::Filler
            }
            record if self.table.is_comment(record) => RecordKind::Comment,
            _ => RecordKind::Row,
        };
        Ok(Some(WholeRecord { end: last_line.end, lines, kind }))
    }

    /// Adds the record at `rows.settled` to the list. Returns its kind, or `None` if the list stops.
    pub fn add(&mut self, text: &[u8], is_last: bool, rows: &mut RowList) -> Option<RecordKind> {
        let start = rows.settled;
        if start == text.len() || rows.stops_as_full() {
            return None;
        }
        let WholeRecord { end, lines, kind } =
            self.read(text, start, is_last).map_err(|error| rows.fail(error)).ok()??;
        if kind == RecordKind::Row {
            let (board, solution) = self.store_boards(rows);
            rows.push(start..end, board, solution);
            rows.careful_rows += 1;
            if !self.table.is_plain
                && !board.is_damaged()
                && self.table.has_an_extra_field(self.record())
            {
                rows.row_warnings.note(RowWarning::ExtraBoard, rows.lines);
            }
            if lines > 1 && self.table.may_hide_rows(self.record()) {
                rows.row_warnings.note(RowWarning::SpanningRow, rows.lines);
            }
            rows.lines += lines;
        } else {
            if kind == RecordKind::Comment {
                rows.note_skipped(&text[start..end], self.table.columns.alphabet());
            }
            rows.skip(lines);
        }
        rows.settled = end;
        Some(kind)
    }
}
