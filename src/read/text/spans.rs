//! Counts lines, or records, for formats whose records start and end anywhere in a line.

use std::ops::Range;

use super::lines::count_ends;
use crate::error::ErrorKind;
use crate::notation::alphabet::Alphabet;
use crate::place::Numbering;
use crate::read::batch::row_warnings::RowWarning;
use crate::read::batch::rows::{EarlyEnd, RowList};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Span {
    Record,
    Other,
}

/// Moves a list of rows along its text. A line that no record touches counts as skipped.
pub struct LineCounter<'a> {
    pub alphabet: &'a Alphabet,
    pub numbering: Numbering,
    /// About the line on which the settled text ends.
    pub has_a_record: bool,
}

impl LineCounter<'_> {
    /// Settles the text up to this offset.
    #[inline(always)]
    pub fn pass(&mut self, text: &[u8], to: usize, span: Span, rows: &mut RowList) {
        if self.numbering == Numbering::Records {
            rows.lines += u32::from(span == Span::Record);
        } else {
            let ends = count_ends(&text[rows.settled..to]);
            rows.lines += ends;
            if span == Span::Other {
                rows.skipped_lines += ends.saturating_sub(self.has_a_record.into());
            }
            self.has_a_record = span == Span::Record || (self.has_a_record && ends == 0);
        }
        rows.settled = to;
    }

    /// Settles a record that is known to have no line end.
    #[inline(always)]
    pub fn pass_word(&mut self, to: usize, rows: &mut RowList) {
        rows.lines += u32::from(self.numbering == Numbering::Records);
        (rows.settled, self.has_a_record) = (to, true);
    }

    /// Settles the rest of the input.
    pub fn finish(&mut self, text: &[u8], rows: &mut RowList) {
        self.pass(text, text.len(), Span::Other, rows);
        let ends_inside_a_line = !matches!(text.last(), Some(b'\n' | b'\r'));
        rows.skipped_lines += u32::from(
            self.numbering == Numbering::Lines && ends_inside_a_line && !self.has_a_record,
        );
    }

    /// The lines from the end of the settled text to this offset.
    pub fn lines_to(&self, text: &[u8], at: usize, rows: &RowList) -> u32 {
        if self.numbering == Numbering::Lines {
            count_ends(text.get(rows.settled..at).unwrap_or_default())
        } else {
            0
        }
    }

    pub fn fail(&self, text: &[u8], at: usize, error: ErrorKind, rows: &mut RowList) {
        rows.stop = Some(EarlyEnd::Failed(error, self.lines_to(text, at, rows)));
    }

    /// Whether text that is about to be skipped looks like a board, and on which line it starts.
    #[inline(always)]
    pub fn warning_about(
        &self,
        text: &[u8],
        skipped: Range<usize>,
        rows: &RowList,
    ) -> Option<(RowWarning, u32)> {
        let warning = RowWarning::of_skipped(&text[skipped.clone()], self.alphabet)?;
        Some((warning, rows.lines + self.lines_to(text, skipped.start, rows)))
    }

    pub fn note_skipped(&self, text: &[u8], skipped: Range<usize>, rows: &mut RowList) {
        if let Some((warning, line)) = self.warning_about(text, skipped, rows) {
            rows.row_warnings.note(warning, line);
        }
    }
}
