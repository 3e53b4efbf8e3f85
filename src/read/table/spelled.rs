//! The fast path through a table whose boards are spelled out: arrays, spaced digits, 81 columns.
//!
//! Each board is read through a [stencil](crate::notation::stencil) made from an earlier row, and the fields around the
//! boards are stepped over. A row that differs in any other way is left to be read carefully.

use super::dialect::{Delimited, Dialect, Spaced, after_line_end, is_line_end, pass_fields};
use super::shape::Table;
use super::splitter::Separator;
use crate::notation::reader::BoardReader;
use crate::notation::stencil::Syntax;
use crate::read::batch::boards::Slot;
use crate::read::batch::fields::Record;
use crate::read::batch::rows::{Row, RowList};
use crate::read::layout::BoardColumn;
use crate::read::limits::MAX_ROW;
use crate::read::text::lines::{BOM, count_ends, line_at};
use crate::rule::bits::count;
use crate::rule::kernel::Kernel;

pub struct SpelledRows<'a> {
    table: &'a Table,
    kernel: Kernel,
    /// From left to right: the columns with boards, and their readers.
    columns: Vec<(BoardColumn, BoardReader<'a>)>,
    model: Option<ModelRow>,
    /// A row with so many bytes besides its boards needs a closer look.
    pub room_for_a_board: usize,
}

/// What the rows that the stencils fit have in common.
struct ModelRow {
    /// For each board: the fields to step over before it.
    fields_before: Vec<usize>,
    lines: u32,
    /// The model's text after its boards, line end included.
    tail: Vec<u8>,
    other_tails: OtherTails,
}

/// What a row may have after its boards, besides the model's very bytes.
#[derive(Clone, Copy)]
enum OtherTails {
    Any,
    /// Boards with a column for each cell are only whole in a row of the usual width.
    OfTheSameWidth,
    None,
}

impl<'a> SpelledRows<'a> {
    pub fn new(table: &'a Table, kernel: Kernel) -> SpelledRows<'a> {
        let used = [Some(table.columns.board), table.columns.solution].into_iter().flatten();
        let readers = table.columns.notations.iter().map(|it| BoardReader::new(&it.alphabet));
        let mut columns: Vec<_> = used.zip(readers).collect();
        columns.sort_by_key(|(column, _)| column.index);
        let room_for_a_board = table.columns.alphabet().size().scaled(72);
        SpelledRows { table, kernel, columns, model: None, room_for_a_board }
    }

    /// Takes the last row in the list, whose fields are `record`, as the model for those that follow.
    pub fn learn_the_last(&mut self, text: &[u8], rows: &RowList, record: Record) {
        let is_sound = |row: &&Row| {
            !row.board.is_damaged() && (self.columns.len() == 1 || !row.solution.is_damaged())
        };
        let is_free_text = self.table.columns.notations.iter().any(|it| it.extract.is_some());
        if let Some(&row) = rows.listed.last().filter(is_sound)
            && !is_free_text
            && self.columns[0].1.is_time_to_learn()
        {
            self.model = self.learn(row, text, rows, record);
        }
    }

    fn learn(
        &mut self,
        model: Row,
        text: &[u8],
        rows: &RowList,
        record: Record,
    ) -> Option<ModelRow> {
        let SpelledRows { table, kernel, .. } = *self;
        let mut fields_before = Vec::new();
        let mut at = model.start as usize;
        let mut next_field = 0;
        let mut lines = 1;
        for (index, (column, reader)) in self.columns.iter_mut().enumerate() {
            let before = column.index.checked_sub(next_field)?;
            let (start, end) = kernel.vectorised(
                #[inline(always)]
                |kernel| match table.separator {
                    Separator::Byte(separator) => extent(
                        Delimited { kernel, separator },
                        text,
                        at,
                        before,
                        index,
                        column.width(),
                    ),
                    Separator::Spaces => {
                        extent(Spaced { kernel }, text, at, before, index, column.width())
                    }
                    Separator::None => Some((at, line_at(text, at).content_end)),
                },
            )?;
            let slot = if *column == table.columns.board { model.board } else { model.solution };
            let syntax = match (table.separator, column.spread) {
                (Separator::Byte(separator), Some(_)) => Syntax::Separated(separator),
                _ => Syntax::Free,
            };
            // The byte after the board is part of the stencil, which marks off its last cell.
            reader
                .learn_only(text.get(start..=end)?, rows.boards.board(text, slot).ok()?, syntax)
                .then_some(())?;
            fields_before.push(before);
            (at, next_field) = (end, column.index + column.width());
            lines += count_ends(&text[start..end]);
        }
        let usual_width =
            self.columns.iter().find_map(|(column, _)| Some(column.spread?.row_width));
        let other_tails = match (table.separator, usual_width) {
            (Separator::None, _) => OtherTails::None,
            (_, None) => OtherTails::Any,
            (Separator::Byte(_), Some(width)) if width == Some(record.width()) => {
                OtherTails::OfTheSameWidth
            }
            _ => OtherTails::None,
        };
        let tail = text.get(at..model.end as usize)?.to_vec();
        // Only the careful path warns, so a row that deserves a warning is no model.
        let is_plain = lines == rows.lines - model.line
            && (lines == 1 || !table.may_hide_rows(record))
            && tail.ends_with(b"\n")
            && !text[model.start as usize..].starts_with(BOM);
        is_plain.then_some(ModelRow { fields_before, lines, tail, other_tails })
    }

    /// Adds rows for as long as it can.
    pub fn add_rows(&mut self, text: &[u8], rows: &mut RowList) {
        self.kernel.vectorised(
            #[inline(always)]
            |kernel| match self.table.separator {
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
        &mut self,
        dialect: impl Dialect,
        kernel: Kernel,
        text: &[u8],
        rows: &mut RowList,
    ) -> Option<()> {
        let model = self.model.as_ref()?;
        let (start, mut slots) = (rows.settled, [Slot::ABSENT; 2]);
        let mut at = (*text.get(start)? != BOM[0]).then_some(start)?;
        let (mut in_boards, mut has_an_empty_board) = (0, false);
        for (index, ((column, reader), &before)) in
            self.columns.iter_mut().zip(&model.fields_before).enumerate()
        {
            at = board_start(dialect, text, at, before, index)?;
            let length = reader.read_start(kernel, &text[at..], rows.boards.room(1))? - 1;
            slots[usize::from(column.index != self.table.columns.board.index)] = rows.boards.add(1);
            (at, in_boards) = (at + length, in_boards + length);
            has_an_empty_board |= length < rows.boards.size.cells();
        }
        let end = model
            .row_end(dialect, self.table.separator, text, at)
            .filter(|end| end - start <= MAX_ROW)?;
        // Other fields that have room for a board need a look, and a row of nothing but separators is no row.
        let has_room = end - start - in_boards >= self.room_for_a_board;
        if has_room || has_an_empty_board {
            return None;
        }
        rows.push(start..end, slots[0], slots[1]);
        (rows.settled, rows.lines) = (end, rows.lines + model.lines);
        Some(())
    }
}

impl ModelRow {
    #[inline(always)]
    fn row_end(
        &self,
        dialect: impl Dialect,
        separator: Separator,
        text: &[u8],
        at: usize,
    ) -> Option<usize> {
        if text.get(at..at + self.tail.len())?.iter().zip(&self.tail).all(|(a, b)| a == b) {
            return Some(at + self.tail.len());
        }
        let line_end = if is_line_end(text[at]) { at } else { dialect.rest_of_row(text, at)? };
        let fits = match (self.other_tails, separator) {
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

/// Where that board starts and ends, if it takes `fields` fields.
#[inline(always)]
fn extent(
    dialect: impl Dialect,
    text: &[u8],
    at: usize,
    before: usize,
    index: usize,
    fields: usize,
) -> Option<(usize, usize)> {
    let start = board_start(dialect, text, at, before, index)?;
    let last = pass_fields(dialect, text, fields - 1, start)?;
    // A board in quotes may span lines.
    let end = match text[last..] {
        [b'"', ..] => last + 2 + memchr::memchr(b'"', &text[last + 1..])?,
        _ => dialect.field(text, last)?,
    };
    dialect.separator(text, end).or_else(|| is_line_end(*text.get(end)?).then_some(end))?;
    Some((start, end))
}
