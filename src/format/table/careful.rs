//! Reads one record of a table, field by field. This defines the right answer for the fast paths.

use super::shape::Table;
use super::splitter::Splitter;
use crate::batch::rows::RowList;
use crate::doubt::Doubt;
use crate::error::ErrorKind;
use crate::format::sink::Sink;
use crate::limits::MAX_ROW;
use crate::lines::{line_at, without_ends};
use crate::rule::kernel::Kernel;

pub struct Careful<'a> {
    pub table: &'a Table,
    pub splitter: Splitter,
    pub sink: Sink<'a>,
}

impl<'a> Careful<'a> {
    pub fn new(table: &'a Table, kernel: Kernel) -> Careful<'a> {
        Careful {
            table,
            splitter: Splitter::new(table.separator),
            sink: Sink::new(&table.plan, kernel),
        }
    }

    /// Adds the record at `rows.settled` to the list, and returns whether the list goes on. `is_last` says
    /// that nothing follows the text.
    #[inline]
    pub fn add(&mut self, text: &[u8], is_last: bool, rows: &mut RowList) -> bool {
        let has_more = rows.settled < text.len() && !rows.stops_as_full();
        has_more
            && self
                .add_record(text, is_last, rows)
                .map_err(|error| rows.fail(error))
                .unwrap_or(false)
    }

    #[inline(always)]
    fn add_record(
        &mut self,
        text: &[u8],
        is_last: bool,
        rows: &mut RowList,
    ) -> Result<bool, ErrorKind> {
        let start = rows.settled;
        let (record, extent) = self.splitter.read(text, line_at(text, start));
        let (last_line, end) = (extent.last_line, extent.last_line.end);
        if last_line.content_end - start > MAX_ROW {
            return Err(ErrorKind::RowTooLong);
        } else if !is_last && (extent.open_quote || end == last_line.content_end) {
            return Ok(false);
        } else if extent.open_quote {
            return Err(ErrorKind::OpenQuote);
        } else if self.table.is_filler(record, without_ends(&text[start..end])) {
            rows.skip(extent.lines);
        } else if self.table.is_comment(record) {
            rows.comments.note(&text[start..end], rows.lines.into(), self.table.plan.alphabet());
            rows.skip(extent.lines);
        } else if extent.lines > 1 && self.table.swallows_a_row(record, &text[start..end]) {
            return Err(Doubt::SwallowedRow.into());
        } else {
            let slots = self.sink.store_boards(record, &mut rows.boards);
            self.sink.add_stored(rows, start..end, record, slots)?;
            rows.ragged.extend(self.table.is_ragged(record, slots.board).then_some(start as u32));
            rows.careful_rows += 1;
            rows.lines += extent.lines;
        }
        rows.settled = end;
        Ok(true)
    }
}
