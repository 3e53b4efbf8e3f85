//! Tells the titles and the header from the first row, which may have lost its board.

use std::collections::HashSet;

use super::sample::{Sample, announced_separator};
use super::shape::{is_a_ruler, is_comment};
use super::splitter::Separator;
use crate::batch::fields::Record;
use crate::detect::likeness::{Likeness, look};
use crate::detect::values::{after_comment_marker, is_number, is_placeholder, without_digits};
use crate::detect::{BoardColumn, evidence, names};
use crate::error::ErrorKind;
use crate::spelling::finder::{Finder, has_a_board};
use crate::spelling::grid::{Found, is_a_row};
use crate::stated::Stated;

/// How many rows show what a row's other fields are like.
const MODEL_ROWS: usize = 64;

pub struct Header {
    /// Empty if there is no header.
    pub names: Vec<Vec<u8>>,
    /// The header as it is written.
    pub line: Option<Vec<u8>>,
    /// The index of the first record that is a row.
    pub first_row: usize,
}

/// The top of a sample, seen from the columns that hold most of its boards.
pub struct Top<'a> {
    sample: &'a Sample<'a>,
    stated: &'a Stated,
    columns: Vec<BoardColumn>,
}

impl<'a> Top<'a> {
    pub fn of(sample: &'a Sample<'a>, stated: &'a Stated) -> Result<Top<'a>, ErrorKind> {
        // Runs of one-cell columns are placed with the help of their names, so until the header is
        // known, the nearest line that is wide enough stands in for it.
        let above =
            (0..sample.board_like().next().unwrap_or(0)).map(|index| sample.records.get(index));
        let wide = above
            .rev()
            .find(|record| record.width() >= sample.alphabet.size().cells() && !record.is_blank());
        let names: Vec<_> =
            wide.iter().flat_map(|record| record.fields()).map(<[u8]>::to_vec).collect();
        let candidates = evidence::candidates(
            &sample.rows_from(0),
            &sample.tallies,
            &names,
            stated,
            &sample.alphabet,
        )?;
        let columns = candidates.iter().filter(|it| it.is_dense).map(|it| it.column).collect();
        Ok(Top { sample, stated, columns })
    }

    pub fn header(&self) -> Header {
        let sample = self.sample;
        let first_row = self.first_row();
        let Some(header) = self.header_above(first_row) else {
            let first_row = if self.columns.is_empty() { 0 } else { first_row };
            return Header { names: Vec::new(), line: None, first_row };
        };
        let has_ruler = header + 1 < first_row && is_a_ruler(self.record(header + 1));
        Header {
            names: self.names(self.record(header), first_row),
            line: Some(sample.text_of(header).to_vec()),
            first_row: header + 1 + usize::from(has_ruler),
        }
    }

    fn record(&self, index: usize) -> Record<'a> {
        self.sample.records.get(index)
    }

    fn is_comment(&self, record: Record) -> bool {
        after_comment_marker(record.field(0)).is_some()
            && self.columns.iter().all(|&column| is_comment(record, column, &self.sample.alphabet))
    }

    fn is_board_like(&self, index: usize) -> bool {
        let record = self.record(index);
        let alphabet = &self.sample.alphabet;
        let underlines = || {
            index > 0
                && is_a_ruler(record)
                && self.sample.text_of(index - 1).iter().any(u8::is_ascii_alphabetic)
        };
        let in_column = || {
            self.columns
                .iter()
                .take_while(|it| it.index < record.width())
                .any(|it| it.look(record, alphabet).likeness > Likeness::None)
        };
        // `cell1,cell2,cell3` looks like cells with text around them, but no board has a different value in each.
        let names_the_cells = || {
            self.columns.iter().any(|it| it.spread.is_some())
                && HashSet::<&[u8]>::from_iter(record.fields()).len() >= alphabet.size().cells()
        };
        let anywhere = || {
            (has_a_board(self.sample.text_of(index), alphabet) && !names_the_cells())
                || record.fields().any(|field| look(field, alphabet).likeness >= Likeness::Damaged)
        };
        (in_column() || anywhere()) && !self.is_comment(record) && !underlines()
    }

    /// The first board-like record, or an earlier one that is a row whose board is ruined.
    fn first_row(&self) -> usize {
        let count = self.sample.records.count();
        let Some(board_like) = (0..count).find(|&index| self.is_board_like(index)) else {
            return count;
        };
        let mut first = board_like;
        let mut model = None;
        for index in (0..board_like).rev().filter(|&index| !self.record(index).is_blank()) {
            let model = model.get_or_insert_with(|| UsualFields::of(self, board_like));
            if self.is_ruined_row(index, model) {
                first = index;
            } else if !self.is_comment(self.record(index)) {
                break;
            }
        }
        // A line that stands twice is a row that failed, such as `no puzzle found`.
        let is_repeated = |&index: &usize| {
            let text = self.sample.text_of(index);
            text == self.sample.text_of(index + 1)
                && text.iter().any(u8::is_ascii_alphanumeric)
                && !self.is_comment(self.record(index))
                && !self.has_known_name(self.record(index))
        };
        let first = (0..first.saturating_sub(1)).find(is_repeated).unwrap_or(first);
        // A grid above a table is not a title.
        let is_grid_row = |index: usize| {
            is_a_row(self.sample.text_of(index), &self.sample.alphabet)
                && !self.is_comment(self.record(index))
        };
        let first = (0..first.saturating_sub(2))
            .find(|&index| (index..index + 3).all(is_grid_row))
            .unwrap_or(first);
        self.wrapped_board_above(first).unwrap_or(first)
    }

    /// The record above this one at which a board of several lines starts, other than in a comment.
    fn wrapped_board_above(&self, row: usize) -> Option<usize> {
        let (sample, alphabet) = (self.sample, &self.sample.alphabet);
        let mut finder = Finder::of_whole(&sample.text[..sample.start_of(row)], alphabet);
        let cells = &mut vec![0; alphabet.size().cells()];
        std::iter::from_fn(|| finder.next(cells)).find_map(|Found { span, .. }| {
            let index = sample.record_at(span.start);
            (span.end > sample.start_of(index + 1) && !self.is_comment(self.record(index)))
                .then_some(index)
        })
    }

    fn is_ruined_row(&self, index: usize, model: &UsualFields) -> bool {
        let record = self.record(index);
        let boards = || {
            self.columns
                .iter()
                .take_while(|it| it.index < record.width())
                .map(|it| record.field(it.index))
        };
        let alphabet = &self.sample.alphabet;
        // Up to ten digits may be a count or a date, unless they are a row's worth that has blanks between them.
        let is_long =
            |field: &[u8]| field.len() > 10 || (field.len() >= 9 && !is_date_or_count(field));
        let is_remnant = |field: &[u8]| {
            (is_long(field) && alphabet.all_cells(field) && !is_a_ruler(record))
                || is_placeholder(field)
        };
        if boards().any(is_remnant) {
            return true;
        }
        // pandas names unnamed columns `0,1,2`.
        let counts_up = |from: usize| {
            record
                .fields()
                .zip(from..)
                .all(|(field, number)| field == number.to_string().as_bytes())
        };
        // `Top 95` above `BOARD 1.2` is a title, unless there are several such lines: between spaces, any
        // words make fields.
        let may_be_title = self.sample.separator == Separator::Spaces
            && self.columns.first().is_some_and(|it| it.index == 0)
            && record.field(0).iter().any(u8::is_ascii_alphabetic)
            && ![index.wrapping_sub(1), index + 1]
                .into_iter()
                .any(|other| other < model.first && model.fits(self.record(other)));
        let lacks_its_board = self.sample.separator == Separator::Spaces
            && self.columns.first().is_some_and(|it| it.index > 0)
            && record.width() + 1 == model.forms.len();
        if (record.width() != model.forms.len() && !lacks_its_board)
            || record.width() == 0
            || may_be_title
            || counts_up(0)
            || counts_up(1)
            || self.has_known_name(record)
            || announced_separator(self.sample.text_of(index), &self.sample.alphabet).is_some()
        {
            return false;
        }
        match model.resemblance(record) {
            1.. => true,
            // With nothing else to go by, a header stands once, at the top of its columns, and has a
            // different name for each.
            0 if record.width() > 1
                && !lacks_its_board
                && !self.is_comment(record)
                && !is_a_ruler(record) =>
            {
                let is_under_another =
                    index > 0 && self.could_be_header(index - 1, Some(record.width()));
                // A title that a spreadsheet has padded with empty fields is rarely one word.
                let is_a_name_alone = boards().all(<[u8]>::is_empty)
                    && !record.fields().any(|field| field.contains(&b' '));
                is_a_name_alone
                    || is_under_another
                    || boards().zip(boards().skip(1)).any(|(a, b)| a == b && !a.is_empty())
            }
            _ => false,
        }
    }

    fn has_known_name(&self, record: Record) -> bool {
        self.columns
            .iter()
            .take_while(|it| it.index <= record.width())
            .any(|column| names::is_known(record.field(column.index)))
            || self
                .stated
                .columns()
                .chain(&self.stated.preferred)
                .any(|column| record.fields().any(|name| column.is_named(name)))
    }

    /// R and pandas leave out the name of the index column, which shifts all the others.
    fn names(&self, header: Record, first_row: usize) -> Vec<Vec<u8>> {
        let known_with = |shift: usize| {
            let indices = self.columns.iter().filter_map(|column| column.index.checked_sub(shift));
            indices.filter(|&index| names::is_known(header.field(index))).count()
        };
        let is_one_short = self.row_width(first_row) == Some(header.width() + 1);
        let index_name = (is_one_short && known_with(1) > known_with(0)).then(Vec::new);
        index_name.into_iter().chain(header.fields().map(<[u8]>::to_vec)).collect()
    }

    /// The width of the first row that has its board. A row that has lost it may have fewer fields.
    fn row_width(&self, first_row: usize) -> Option<usize> {
        let index = self.sample.board_like().find(|&index| index >= first_row).unwrap_or(first_row);
        (index < self.sample.records.count()).then(|| self.record(index).width())
    }

    /// Whether the record has as many fields as a row, and a name over each column of boards.
    fn could_be_header(&self, index: usize, row_width: Option<usize>) -> bool {
        let record = self.record(index);
        // `#,puzzle` is a header whose first name is `#`.
        let is_remark = || {
            self.is_comment(record)
                && (record.field(0) != b"#" || self.sample.separator == Separator::Spaces)
        };
        row_width.is_some_and(|width| width > 1 && width == record.width())
            && self.columns.iter().all(|column| !record.field(column.index).is_empty())
            && !is_remark()
    }

    /// The nearest line above with a known name over the boards, or else the nearest that fits.
    fn header_above(&self, first_row: usize) -> Option<usize> {
        let row_width = self.row_width(first_row);
        let mut above = (0..first_row).filter(|&index| {
            let record = self.record(index);
            !record.is_blank()
                && !is_a_ruler(record)
                && announced_separator(self.sample.text_of(index), &self.sample.alphabet).is_none()
        });
        // Prose has more words than a row has fields.
        let is_prose = |record: Record| {
            self.sample.separator == Separator::Spaces
                && row_width.is_some_and(|width| record.width() > width)
        };
        let by_name = |&index: &usize| {
            self.has_known_name(self.record(index)) && !is_prose(self.record(index))
        };
        above
            .clone()
            .rfind(by_name)
            .or_else(|| above.rfind(|&index| self.could_be_header(index, row_width)))
    }
}

/// What the fields beside the boards are like.
struct UsualFields {
    /// The index of the first row that has its board.
    first: usize,
    /// By column: its values without their digits. `None` for a column of boards.
    forms: Vec<Option<HashSet<Vec<u8>>>>,
}

impl UsualFields {
    fn of(top: &Top, first: usize) -> UsualFields {
        let width = top.record(first).width();
        let mut forms = vec![Some(HashSet::new()); width];
        for column in &top.columns {
            for it in forms.iter_mut().skip(column.index).take(column.width()) {
                *it = None;
            }
        }
        let rows = top.sample.board_like().filter(|&index| index >= first).take(MODEL_ROWS);
        for row in rows.map(|index| top.record(index)) {
            for (forms, value) in
                forms.iter_mut().zip(row.fields()).filter(|(_, value)| !value.is_empty())
            {
                for forms in forms.iter_mut() {
                    forms.insert(form_of(value));
                }
            }
        }
        UsualFields { first, forms }
    }

    fn fits(&self, record: Record) -> bool {
        record.width() == self.forms.len() && self.resemblance(record) > 0
    }

    /// The fields that are like a row's, less those that have words where rows have numbers.
    fn resemblance(&self, record: Record) -> isize {
        let columns = self.forms.iter().zip(record.fields()).filter(|(_, value)| !value.is_empty());
        let vote = |(forms, value): (&Option<HashSet<Vec<u8>>>, &[u8])| match forms {
            Some(forms) if forms.contains(&form_of(value)) => 1,
            Some(forms) if forms.len() == 1 && forms.contains(&Vec::new()) => -1,
            _ => 0,
        };
        columns.map(vote).sum()
    }
}

/// What ids of one kind share: `p7` gives `p`, any number nothing, and any hash the same word.
fn form_of(value: &[u8]) -> Vec<u8> {
    let is_hash =
        value.len() >= 8 && value.iter().all(|byte| byte.is_ascii_hexdigit() || *byte == b'-');
    if is_hash && !is_number(value) { b"#hash".to_vec() } else { without_digits(value) }
}

/// Such as `1000000`, `2024-01-31` and `31.01.2024`. The start of a board has no digit twice in nine cells.
fn is_date_or_count(field: &[u8]) -> bool {
    let row = &field[..field.len().min(9)];
    let digits: Vec<u8> = row.iter().copied().filter(|byte| matches!(byte, b'1'..=b'9')).collect();
    let is_round =
        row[0] != b'0' && row[0].is_ascii_digit() && row[1..].iter().all(|&byte| byte == b'0');
    field.len() == 10 || is_round || HashSet::<&u8>::from_iter(&digits).len() < digits.len()
}
