//! Counts lines, or records, for formats whose records start and end anywhere in a line.

use crate::batch::rows::{EarlyEnd, RowList};
use crate::error::ErrorKind;
use crate::lines::count_ends;
use crate::place::Numbering;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Span {
    Record,
    Other,
}

/// Moves a list of rows along its text. A line that no record touches counts as skipped.
pub struct LineCounter<'a> {
    pub text: &'a [u8],
    pub numbering: Numbering,
    /// Whether the line on which the settled text ends has a record.
    pub has_a_record: bool,
}

impl LineCounter<'_> {
    /// Settles the text up to this offset.
    #[inline(always)]
    pub fn pass(&mut self, to: usize, span: Span, rows: &mut RowList) {
        if self.numbering == Numbering::Records {
            rows.lines += u32::from(span == Span::Record);
        } else if to > rows.settled {
            let passed = &self.text[rows.settled..to];
            let ends = count_ends(passed);
            rows.lines += ends;
            if span == Span::Other {
                rows.skipped_lines += ends.saturating_sub(self.has_a_record.into());
                self.has_a_record &= ends == 0;
            } else {
                self.has_a_record = !matches!(passed, [.., b'\n' | b'\r']);
            }
        }
        rows.settled = to;
    }

    /// Settles a record that has no line end, except perhaps as its last byte.
    #[inline(always)]
    pub fn pass_within_a_line(&mut self, to: usize, rows: &mut RowList) {
        let (ends_its_line, has_lines) =
            (self.text[to - 1] == b'\n', self.numbering == Numbering::Lines);
        rows.lines += u32::from(ends_its_line || !has_lines);
        self.has_a_record = if has_lines { !ends_its_line } else { self.has_a_record };
        rows.settled = to;
    }

    /// Settles the rest of the input.
    pub fn finish(&mut self, rows: &mut RowList) {
        self.pass(self.text.len(), Span::Other, rows);
        let ends_inside_a_line = !matches!(self.text.last(), None | Some(b'\n' | b'\r'));
        rows.skipped_lines += u32::from(
            self.numbering == Numbering::Lines && ends_inside_a_line && !self.has_a_record,
        );
    }

    /// Stops the rows, because of something at this offset.
    pub fn fail(&self, at: usize, error: impl Into<ErrorKind>, rows: &mut RowList) {
        let between =
            self.text.get(rows.settled..at).filter(|_| self.numbering == Numbering::Lines);
        rows.stop = Some(EarlyEnd::Failed(error.into(), between.map_or(0, count_ends)));
    }
}
