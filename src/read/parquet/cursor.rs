//! Reads one column of one row group, and gives each row's value as text.

use std::fmt::{Display, LowerExp};
use std::io::Write;
use std::sync::mpsc::{self, Receiver};

use parquet::basic::{LogicalType, SortOrder};
use parquet::column::reader::{ColumnReader, get_column_reader};
use parquet::errors::ParquetError;

use super::board_page::BoardPage;
use super::levels::Levels;
use super::pages::CheckedPages;
use super::{ParquetFile, broken, guarded};
use crate::error::ErrorKind;
use crate::read::batch::fields::Fields;
use crate::rule::cell::character_of;
use crate::rule::size::Size;

pub struct Cursor {
    reader: ColumnReader,
    levels: Levels,
    /// Parquet stores an unsigned integer as the signed one with the same bits.
    is_unsigned: bool,
    is_uuid: bool,
    size: Size,
    /// The pages that bypass `reader`, and the one of them that is being read.
    board_pages: Receiver<Result<BoardPage, ParquetError>>,
    board_page: BoardPage,
    /// Values that were read for the sample, and how many of them have been handed out again.
    unread: Fields,
    handed_out: usize,
}

impl Cursor {
    pub fn new(file: &ParquetFile, group: usize, column: usize) -> Result<Cursor, ErrorKind> {
        guarded(|| {
            let chunk = file.metadata.row_group(group).column(column);
            let (sender, board_pages) = mpsc::channel();
            let pages = CheckedPages::new(file.file.clone(), chunk, file.rows_in(group), sender)?;
            Ok(Cursor {
                reader: get_column_reader(chunk.column_descr_ptr(), Box::new(pages)),
                levels: Levels::new(chunk.column_descr(), file.size),
                size: file.size,
                is_uuid: chunk.column_descr().logical_type_ref() == Some(&LogicalType::Uuid),
                is_unsigned: chunk.column_descr().sort_order() == SortOrder::UNSIGNED,
                board_pages,
                board_page: BoardPage::default(),
                unread: Fields::default(),
                handed_out: 0,
            })
        })
    }

    pub fn with_unread(self, unread: Fields) -> Cursor {
        Cursor { unread, ..self }
    }

    /// Visits the next `rows` values. A null is empty, and a list is spelled as in JSON.
    pub fn read(&mut self, rows: usize, visit: &mut impl FnMut(&[u8])) -> Result<(), ErrorKind> {
        let again = rows.min(self.unread.count() - self.handed_out);
        for value in self.unread.record(self.handed_out..self.handed_out + again).fields() {
            visit(value);
        }
        self.handed_out += again;
        let size = self.size;
        let is_a_digit = |byte: &u8| usize::from(*byte) <= size.side();
        let visit = &mut |value: &[u8]| match value {
            // A board as NumPy's `tobytes` gives it: a byte for each cell, with 0 for a blank.
            [first, ..]
                if is_a_digit(first)
                    && value.len() == size.cells()
                    && value.iter().all(is_a_digit) =>
            {
                visit(&Vec::from_iter(value.iter().map(|&digit| character_of(digit).max(b'0'))))
            }
            _ => visit(value),
        };
        let mut left = rows - again;
        loop {
            left -= self.board_page.read(left, visit);
            left -= self.decode(left, visit)?;
            if left == 0 {
                return Ok(());
            }
            let next = self.board_pages.try_recv();
            self.board_page = next
                .map_err(|_| broken("a column has fewer rows than its row group"))?
                .map_err(broken)?;
        }
    }

    /// Has the library decode up to `rows` values, and returns how many it had pages for.
    fn decode(&mut self, rows: usize, visit: &mut impl FnMut(&[u8])) -> Result<usize, ErrorKind> {
        let levels = &mut self.levels;
        match &mut self.reader {
            ColumnReader::ByteArrayColumnReader(it) => {
                levels.read(it, rows, |value| Some(value.data()), |_, _| {}, |_| 10, visit)
            }
            ColumnReader::FixedLenByteArrayColumnReader(it) if self.is_uuid => levels.read(
                it,
                rows,
                |_| None,
                |value, text| uuid(value.data(), text),
                |_| 10,
                visit,
            ),
            ColumnReader::FixedLenByteArrayColumnReader(it) => {
                levels.read(it, rows, |value| Some(value.data()), |_, _| {}, |_| 10, visit)
            }
            ColumnReader::Int32ColumnReader(it) if self.is_unsigned => levels.read(
                it,
                rows,
                |_| None,
                |it, text| integer(&it.cast_unsigned(), text),
                |it| it.cast_unsigned().min(10) as u8,
                visit,
            ),
            ColumnReader::Int64ColumnReader(it) if self.is_unsigned => levels.read(
                it,
                rows,
                |_| None,
                |it, text| integer(&it.cast_unsigned(), text),
                |_| 10,
                visit,
            ),
            ColumnReader::Int32ColumnReader(it) => levels.read(
                it,
                rows,
                |_| None,
                integer,
                |it| it.cast_unsigned().min(10) as u8,
                visit,
            ),
            ColumnReader::Int64ColumnReader(it) => levels.read(
                it,
                rows,
                |_| None,
                integer,
                |it| it.cast_unsigned().min(10) as u8,
                visit,
            ),
            ColumnReader::FloatColumnReader(it) => {
                levels.read(it, rows, |_| None, float, |_| 10, visit)
            }
            ColumnReader::DoubleColumnReader(it) => {
                levels.read(it, rows, |_| None, float, |_| 10, visit)
            }
            ColumnReader::BoolColumnReader(it) => {
                levels.read(it, rows, |_| None, shown, |_| 10, visit)
            }
            ColumnReader::Int96ColumnReader(it) => {
                levels.read(it, rows, |_| None, shown, |_| 10, visit)
            }
        }
    }
}

/// As `123e4567-e89b-12d3-a456-426614174000`.
fn uuid(bytes: &[u8], text: &mut Vec<u8>) {
    for (index, byte) in bytes.iter().enumerate() {
        let _ = write!(text, "{}{byte:02x}", if [4, 6, 8, 10].contains(&index) { "-" } else { "" });
    }
}

fn shown(value: &impl Display, text: &mut Vec<u8>) {
    let _ = write!(text, "{value}");
}

#[inline]
fn integer(&value: &(impl itoa::Integer + TryInto<u8>), text: &mut Vec<u8>) {
    match value.try_into() {
        Ok(digit @ ..=9) => text.push(b'0' + digit),
        _ => text.extend_from_slice(itoa::Buffer::new().format(value).as_bytes()),
    }
}

/// A cell is a whole number, and those are far quicker to print as integers. A very large or small number
/// gets an exponent, as its many zeros would look like a board.
#[inline]
fn float(value: &(impl Display + LowerExp + Copy + Into<f64>), text: &mut Vec<u8>) {
    let wide: f64 = (*value).into();
    let whole = wide as u8;
    if f64::from(whole).to_bits() == wide.to_bits() {
        integer(&whole, text);
    } else if wide.abs() >= 1e16 {
        shown(&format!("{value:e}").replace('e', "e+"), text);
    } else if wide != 0.0 && wide.abs() < 1e-9 {
        shown(&format_args!("{value:e}"), text);
    } else {
        shown(value, text);
    }
}

#[test]
fn numbers_are_spelled_as_rust_prints_them() {
    for value in [0.0, -0.0, 9.0, 10.0, 255.0, 256.0, -1.0, 0.1, 4.5, f32::NAN, f32::INFINITY] {
        let mut text = Vec::new();
        float(&value, &mut text);
        integer(&(value as i64), &mut text);
        assert_eq!(text, format!("{value}{}", value as i64).as_bytes());
    }
}

#[test]
fn no_number_is_spelled_as_long_as_a_board() {
    let mut text = Vec::new();
    for value in [1e-60, -4.5e78] {
        float(&value, &mut text);
    }
    assert_eq!(text, b"1e-60-4.5e+78");
}
