//! The fast path through a table whose boards are spelled out: arrays, spaced digits, 81 columns.
//!
//! Each board is read through a [`Stencil`] made from an earlier row, and the fields around the
//! boards are stepped over. A row that differs in any other way is left to be read carefully.

use super::dialect::{Delimited, Dialect, Spaced, after_line_end, is_line_end, pass_fields};
use super::shape::Table;
use super::splitter::Separator;
use crate::notation::stencil::Stencil;
use crate::read::batch::fields::Record;
use crate::read::batch::rows::{RowList, Slot};
use crate::read::layout::BoardColumn;
use crate::read::limits::MAX_ROW;
use crate::read::text::lines::{BOM, count_ends};
use crate::rule::bits::count;
use crate::rule::cell::Cells;
use crate::rule::kernel::Kernel;

pub struct SpelledRows {
    kernel: Kernel,
    separator: Separator,
    /// From left to right: the fields to step over before each board, and its stencil.
    boards: Vec<(usize, Stencil)>,
    solution_first: bool,
    lines: u32,
    /// The model's text after its boards, line end included.
    tail: Vec<u8>,
    other_tails: OtherTails,
}

/// What a row may have after its boards, besides the model's very bytes.
#[derive(Clone, Copy)]
enum OtherTails {
    Any,
    /// Boards of 81 columns are only whole in a row of the usual width.
    OfTheSameWidth,
    None,
}

impl SpelledRows {
    /// For rows like the last in the list, whose fields are `record`.
    pub fn like_the_last(
        table: &Table,
        kernel: Kernel,
        text: &[u8],
        rows: &RowList,
        record: Record,
    ) -> Option<SpelledRows> {
        let (model, columns) = (*rows.listed.last()?, &table.columns);
        let mut used: Vec<(BoardColumn, Slot)> =
            columns.solution.map(|it| (it, model.solution)).into_iter().collect();
        used.push((columns.board, model.board));
        used.sort_by_key(|(column, _)| column.index);
        let mut boards = Vec::new();
        let mut at = model.start as usize;
        let mut next_field = 0;
        let mut lines = 1;
        for &(column, slot) in &used {
            let before = column.index.checked_sub(next_field)?;
            at = match table.separator {
                Separator::Byte(separator) => {
                    board_start(Delimited { kernel, separator }, text, at, before, boards.len())
                }
                _ => board_start(Spaced { kernel }, text, at, before, boards.len()),
            }?;
            let spelled = board_text(&text[at..model.end as usize], table.separator)?;
            boards.push((before, Stencil::new(spelled, rows.board(text, slot).ok()?)?));
            at += spelled.len();
            next_field = column.index + column.width();
            lines += count_ends(spelled);
        }
        let usual_width = used.iter().find_map(|(column, _)| Some(column.spread?.row_width));
        let other_tails = match (table.separator, usual_width) {
            (Separator::None, _) => OtherTails::None,
            (_, None) => OtherTails::Any,
            (Separator::Byte(_), Some(width)) if width == Some(record.width()) => {
                OtherTails::OfTheSameWidth
            }
            _ => OtherTails::None,
        };
        let tail = text[at..model.end as usize].to_vec();
        // Only the careful path warns, so a row that deserves a warning is no model.
        let is_plain = lines == rows.lines - model.line
            && (lines == 1 || !table.may_hide_rows(record))
            && tail.ends_with(b"\n")
            && !text[model.start as usize..].starts_with(BOM);
        let solution_first = used[0].0 != columns.board;
        is_plain.then_some(SpelledRows {
            kernel,
            separator: table.separator,
            boards,
            solution_first,
            lines,
            tail,
            other_tails,
        })
    }

    /// Adds rows for as long as it can.
    pub fn add_rows(&self, text: &[u8], rows: &mut RowList) {
        self.kernel.vectorised(
            #[inline(always)]
            |kernel| match self.separator {
                Separator::Byte(separator) => {
                    while self
                        .add_row(Delimited { kernel, separator }, kernel, text, rows)
                        .is_some()
                    {}
                }
                _ => while self.add_row(Spaced { kernel }, kernel, text, rows).is_some() {},
            },
        )
    }

    #[inline(always)]
    fn add_row(
        &self,
        dialect: impl Dialect,
        kernel: Kernel,
        text: &[u8],
        rows: &mut RowList,
    ) -> Option<()> {
        let (start, mut slots) = (rows.settled, [Slot::ABSENT; 2]);
        let mut at = (*text.get(start)? != BOM[0]).then_some(start)?;
        for (index, ((before, stencil), slot)) in self.boards.iter().zip(&mut slots).enumerate() {
            at = board_start(dialect, text, at, *before, index)?;
            let cells: Cells = stencil.read(kernel, &text[at..])?;
            (*slot, at) = (rows.store(Ok(cells)), at + stencil.length());
        }
        let end = self.row_end(dialect, text, at).filter(|end| end - start <= MAX_ROW)?;
        rows.push(
            start..end,
            slots[usize::from(self.solution_first)],
            slots[usize::from(!self.solution_first)],
        );
        (rows.settled, rows.lines) = (end, rows.lines + self.lines);
        Some(())
    }

    #[inline(always)]
    fn row_end(&self, dialect: impl Dialect, text: &[u8], at: usize) -> Option<usize> {
        if text.get(at..at + self.tail.len())?.iter().zip(&self.tail).all(|(a, b)| a == b) {
            return Some(at + self.tail.len());
        }
        let line_end = if is_line_end(text[at]) { at } else { dialect.rest_of_row(text, at)? };
        let fits = match (self.other_tails, self.separator) {
            (OtherTails::Any, _) => true,
            (OtherTails::OfTheSameWidth, Separator::Byte(separator)) => {
                let tails = [&text[at..line_end], &self.tail[..]];
                let [fields, usual] = tails.map(|tail| count(tail, |byte| byte == separator));
                fields == usual && !tails.iter().any(|tail| tail.contains(&b'"'))
            }
            _ => false,
        };
        fits.then(|| after_line_end(text, line_end))
    }
}

/// From the row's start or the end of the board before, to where board number `index` starts.
#[inline(always)]
fn board_start(
    dialect: impl Dialect,
    text: &[u8],
    at: usize,
    before: usize,
    index: usize,
) -> Option<usize> {
    pass_fields(dialect, text, before, if index == 0 { at } else { dialect.separator(text, at)? })
}

/// The start of `text` up to the end of the field that holds its 81st cell.
fn board_text(text: &[u8], separator: Separator) -> Option<&[u8]> {
    let (mut cells, mut in_quotes) = (0, false);
    let end = text.iter().position(|&byte| {
        let ends_a_field = match separator {
            Separator::Byte(separator) => byte == separator,
            Separator::Spaces => matches!(byte, b' ' | b'\t'),
            Separator::None => false,
        };
        cells += usize::from(byte.is_ascii_digit() || byte == b'.');
        in_quotes ^= byte == b'"';
        cells >= 81 && !in_quotes && (ends_a_field || is_line_end(byte))
    })?;
    Some(&text[..end])
}
