//! Reads one column of one row group, and gives each row's value as text.

use std::io::Write;

use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::data_type::DataType;
use parquet::errors::{ParquetError, Result};

use super::pages::CheckedPages;
use super::{ParquetFile, guarded};
use crate::error::ErrorKind;
use crate::read::fields::Fields;
use crate::read::limits::MAX_ROW;

/// How many rows the library decodes at a time. Few enough for their values to stay in the cache.
const ROWS_AT_ONCE: usize = 256;

pub struct Cursor {
    reader: ColumnReader,
    levels: Levels,
    /// Values that were read for the sample, and how many of them have been handed out again.
    unread: Fields,
    handed_out: usize,
}

/// Parquet stores only the values that exist. For each place in a row, a *definition level* below the
/// highest says that it is null, and a *repetition level* says which list it starts: 0 a new row, 1 a
/// new inner list if there are two depths, and the highest just one more item.
struct Levels {
    highest_definition: i16,
    depth: i16,
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
}

impl Cursor {
    pub fn new(file: &ParquetFile, group: usize, column: usize) -> Result<Cursor, ErrorKind> {
        guarded(|| {
            let chunk = file.metadata.row_group(group).column(column);
            let (pages, column) = (
                CheckedPages::new(file.file.clone(), chunk, file.rows_in(group))?,
                chunk.column_descr_ptr(),
            );
            let levels = Levels {
                highest_definition: column.max_def_level(),
                depth: column.max_rep_level(),
                definitions: Vec::new(),
                repetitions: Vec::new(),
            };
            Ok(Cursor {
                reader: get_column_reader(column, Box::new(pages)),
                levels,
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
        self.unread.record(self.handed_out..self.handed_out + again).fields().for_each(&mut *visit);
        self.handed_out += again;
        let (levels, rows) = (&mut self.levels, rows - again);
        fn shown(value: &impl std::fmt::Display, text: &mut Vec<u8>) {
            let _ = write!(text, "{value}");
        }
        fn integer(value: &impl itoa::Integer, text: &mut Vec<u8>) {
            text.extend_from_slice(itoa::Buffer::new().format(*value).as_bytes());
        }
        let mut is_too_long = false;
        let visit = &mut |value: &[u8]| {
            if value.len() <= MAX_ROW { visit(value) } else { is_too_long = true }
        };
        guarded(|| match &mut self.reader {
            ColumnReader::ByteArrayColumnReader(it) => {
                levels.read(it, rows, |value| Some(value.data()), |_, _| {}, visit)
            }
            ColumnReader::FixedLenByteArrayColumnReader(it) => {
                levels.read(it, rows, |value| Some(value.data()), |_, _| {}, visit)
            }
            ColumnReader::Int32ColumnReader(it) => levels.read(it, rows, |_| None, integer, visit),
            ColumnReader::Int64ColumnReader(it) => levels.read(it, rows, |_| None, integer, visit),
            ColumnReader::FloatColumnReader(it) => levels.read(it, rows, |_| None, shown, visit),
            ColumnReader::DoubleColumnReader(it) => levels.read(it, rows, |_| None, shown, visit),
            ColumnReader::BoolColumnReader(it) => levels.read(it, rows, |_| None, shown, visit),
            ColumnReader::Int96ColumnReader(it) => levels.read(it, rows, |_| None, shown, visit),
        })?;
        if is_too_long { Err(ErrorKind::RowTooLong) } else { Ok(()) }
    }
}

impl Levels {
    /// A value either has `bytes` of its own, or is spelled by `spell`.
    fn read<T: DataType>(
        &mut self,
        reader: &mut ColumnReaderImpl<T>,
        mut rows: usize,
        bytes: impl Fn(&T::T) -> Option<&[u8]>,
        spell: impl Fn(&T::T, &mut Vec<u8>),
        visit: &mut impl FnMut(&[u8]),
    ) -> Result<()> {
        let (mut values, mut text) = (Vec::new(), Vec::new());
        while rows > 0 {
            values.clear();
            self.definitions.clear();
            self.repetitions.clear();
            let (found, _, places) = reader.read_records(
                rows.min(ROWS_AT_ONCE),
                Some(&mut self.definitions),
                Some(&mut self.repetitions),
                &mut values,
            )?;
            let (mut values, mut first, mut visited) = (values.iter(), 0, 0);
            if self.depth == 0
                && values.len() == found
                && let Some(values) = values.clone().map(&bytes).collect::<Option<Vec<_>>>()
            {
                // Strings, and no null among them.
                values.into_iter().for_each(&mut *visit);
                (first, visited) = (places, found);
            }
            while first < places {
                let rest = self.repetitions.get(first + 1..).unwrap_or_default();
                let end = first + 1 + rest.iter().take_while(|&&level| level != 0).count();
                let mut next = |place: usize| {
                    self.definitions
                        .get(place)
                        .is_none_or(|&level| level == self.highest_definition)
                        .then(|| values.next())
                        .flatten()
                };
                text.clear();
                if self.depth == 0 {
                    let value = next(first);
                    value.inspect(|value| spell(value, &mut text));
                    visit(value.and_then(&bytes).unwrap_or(&text));
                } else {
                    self.spell_list(first..end, &mut text, |place, text| match next(place) {
                        Some(value) => match bytes(value) {
                            Some(content) => [b"\"", content, b"\""]
                                .into_iter()
                                .for_each(|part| text.extend_from_slice(part)),
                            None => spell(value, text),
                        },
                        None => text.extend_from_slice(b"null"),
                    });
                    visit(&text);
                }
                (first, visited) = (end, visited + 1);
            }
            if found == 0 || visited != found {
                return Err(ParquetError::General(
                    "a column has fewer rows than its row group".into(),
                ));
            }
            rows -= found;
        }
        Ok(())
    }

    /// 81 digits, flat or in nines, are spelled as just that, which is the quickest to read.
    fn spell_list(
        &self,
        places: std::ops::Range<usize>,
        text: &mut Vec<u8>,
        mut spell_item: impl FnMut(usize, &mut Vec<u8>),
    ) {
        let starts_a_row = |place: usize| self.repetitions[place] < self.depth;
        let is_square = places.len() == 81
            && (1..81).all(|at| starts_a_row(places.start + at) == (self.depth > 1 && at % 9 == 0));
        text.push(b'[');
        for place in places.clone() {
            if place > places.start {
                if starts_a_row(place) && !is_square {
                    text.extend_from_slice(b"],[")
                } else {
                    text.push(b',')
                }
            }
            if text.len() <= MAX_ROW {
                spell_item(place, text);
            }
        }
        text.push(b']');
        if is_square && text.len() == 2 * 81 + 1 {
            (0..81).for_each(|cell| text[cell] = text[2 * cell + 1]);
            text.truncate(81);
        } else if text == b"[null]" {
            // A list that is null or empty has one place too.
            text.clear();
        }
    }
}
