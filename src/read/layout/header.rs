//! Tells the titles and the header from the first row.

use super::column::{BoardColumn, Profile};
use super::hints::Hints;
use super::likeness::{Likeness, look};
use super::names;
use super::sample::{Sample, announced_separator};
use crate::read::grid;
use crate::read::record::{Record, Separator};
use crate::rule::cell::all_cells;
use crate::rule::parse::{contains_a_board, is_spreadsheet_error};

pub struct Header {
    /// Empty if there is no header.
    pub names: Vec<Vec<u8>>,
    /// The header's line and the ruler under it.
    pub repeatable_lines: Vec<Vec<u8>>,
    /// Where the first row starts.
    pub rows_start: usize,
}

impl Header {
    pub fn find(sample: &Sample, profiles: &[Profile], hints: &Hints) -> Header {
        let dense = profiles.iter().filter(|profile| profile.is_dense(profiles));
        let top = Top { sample, hints, columns: dense.map(|profile| profile.column).collect() };

        let first_row = top.first_row();
        let Some(header) = top.header_above(first_row) else {
            let first_row = if top.columns.is_empty() { 0 } else { first_row };
            return Header {
                names: Vec::new(),
                repeatable_lines: Vec::new(),
                rows_start: sample.start_of(first_row),
            };
        };
        let has_ruler = header + 1 < first_row && is_ruler(sample.record(header + 1));
        let after = header + 1 + usize::from(has_ruler);
        // Further down, 81 dashes are an empty board.
        let is_repeatable = |&index: &usize| {
            sample.record(index).fields().all(|field| look(field).likeness < Likeness::Exact)
        };
        Header {
            names: top.names(sample.record(header), first_row),
            repeatable_lines: (header..after)
                .filter(is_repeatable)
                .map(|index| sample.text_of(index).to_vec())
                .collect(),
            rows_start: sample.start_of(after),
        }
    }
}

/// The top of a sample, seen from the columns that hold most of its boards.
struct Top<'a> {
    sample: &'a Sample<'a>,
    hints: &'a Hints,
    columns: Vec<BoardColumn>,
}

impl Top<'_> {
    fn is_comment(&self, record: Record) -> bool {
        record.field(0).starts_with(b"#")
            && self.columns.iter().all(|column| column.is_comment(record))
    }

    fn is_board_like(&self, index: usize) -> bool {
        let record = self.sample.record(index);
        let underlines = || {
            index > 0
                && is_ruler(record)
                && self.sample.text_of(index - 1).iter().any(u8::is_ascii_alphabetic)
        };
        let in_column = |column: &BoardColumn| column.look(record).likeness > Likeness::None;
        let anywhere = || {
            contains_a_board(self.sample.text_of(index))
                || record.fields().any(|field| look(field).likeness > Likeness::Fragment)
        };
        (self.columns.iter().any(in_column) || anywhere())
            && !self.is_comment(record)
            && !underlines()
    }

    /// The first board-like record, or an earlier one that is plainly a row with a ruined board.
    fn first_row(&self) -> usize {
        let count = self.sample.records().len();
        let Some(board_like) = (0..count).find(|&index| self.is_board_like(index)) else {
            return count;
        };
        let mut first = board_like;
        for (index, record) in self.sample.records().enumerate().take(board_like).rev() {
            if self.is_ruined_row(record, self.sample.record(board_like)) {
                first = index;
            } else if !record.is_blank() && !self.is_comment(record) {
                break;
            }
        }
        // A grid above a table is not a title.
        let is_grid_row = |index: usize| grid::is_plain_row(self.sample.text_of(index));
        (0..first.saturating_sub(2))
            .find(|&index| (index..index + 3).all(is_grid_row))
            .unwrap_or(first)
    }

    fn is_ruined_row(&self, record: Record, model: Record) -> bool {
        let in_boards = |index: usize| self.columns.iter().any(|column| column.covers(index));
        let is_remnant = |field: &[u8]| {
            let is_cells = field.len() > 10 && all_cells(field) && !is_ruler(record);
            is_cells
                || is_spreadsheet_error(field)
                || [&b"nan"[..], b"na", b"n/a", b"null"].contains(&&*field.to_ascii_lowercase())
        };
        if self.columns.iter().any(|column| is_remnant(record.field(column.index))) {
            return true;
        }
        // Or it has numbers just where the model row has them, and is not pandas' `0,1,2`.
        let kinds = |record| {
            (0..model.width())
                .filter(move |&index| !in_boards(index))
                .map(move |index| is_number(Record::field(record, index)))
        };
        let counts_up = |from: usize| {
            record
                .fields()
                .zip(from..)
                .all(|(field, number)| field == number.to_string().as_bytes())
        };
        let is_like_model = record.width() == model.width()
            && kinds(record).eq(kinds(model))
            && kinds(record).any(|is_number| is_number);
        // `Top 95` above `BOARD 1.2` is a title: between spaces, any words make fields.
        let may_be_title = self.sample.separator == Separator::Spaces
            && self
                .columns
                .iter()
                .any(|column| record.field(column.index).iter().any(u8::is_ascii_alphabetic));
        is_like_model
            && !may_be_title
            && !counts_up(0)
            && !counts_up(1)
            && !self.is_comment(record)
            && !self.has_known_name(record)
    }

    fn has_known_name(&self, record: Record) -> bool {
        self.columns.iter().any(|column| names::is_known(record.field(column.index)))
            || self.hints.columns().any(|column| record.fields().any(|name| column.is_named(name)))
    }

    /// R and pandas leave out the name of the index column, which shifts all the others.
    fn names(&self, header: Record, first_row: usize) -> Vec<Vec<u8>> {
        let known_with = |shift: usize| {
            let indices = self.columns.iter().filter_map(|column| column.index.checked_sub(shift));
            indices.filter(|&index| names::is_known(header.field(index))).count()
        };
        let is_one_short = self
            .sample
            .records()
            .nth(first_row)
            .is_some_and(|row| row.width() == header.width() + 1);
        let index_name = (is_one_short && known_with(1) > known_with(0)).then(Vec::new);
        index_name.into_iter().chain(header.fields().map(<[u8]>::to_vec)).collect()
    }

    fn header_above(&self, first_row: usize) -> Option<usize> {
        let row_width = (first_row < self.sample.records().len())
            .then(|| self.sample.record(first_row).width());
        let mut above =
            self.sample.records().enumerate().take(first_row).filter(|&(index, record)| {
                !record.is_blank()
                    && !is_ruler(record)
                    && announced_separator(self.sample.text_of(index)).is_none()
            });
        // Prose has more words than a row has fields.
        let is_prose = |record: Record| {
            self.sample.separator == Separator::Spaces
                && row_width.is_some_and(|width| record.width() > width)
        };
        let by_name =
            |&(_, record): &(usize, Record)| self.has_known_name(record) && !is_prose(record);
        let by_shape = |&(_, record): &(usize, Record)| {
            let is_remark = self.is_comment(record)
                && (record.field(0) != b"#" || self.sample.separator == Separator::Spaces);
            let names_boards =
                self.columns.iter().all(|column| !record.field(column.index).is_empty());
            row_width.is_some_and(|width| width > 1 && width == record.width())
                && names_boards
                && !is_remark
        };
        above.clone().rfind(by_name).or_else(|| above.rfind(by_shape)).map(|(index, _)| index)
    }
}

fn is_ruler(record: Record) -> bool {
    !record.is_blank() && record.fields().flatten().all(|byte| b"-=+|:_* ".contains(byte))
}

fn is_number(field: &[u8]) -> bool {
    field.iter().any(u8::is_ascii_digit)
        && field.iter().all(|byte| byte.is_ascii_digit() || b".,-+".contains(byte))
}
