//! Puts a column's rows together from its values and its levels.
//!
//! Parquet stores only the values that exist. For each place in a row, a *definition level* below the
//! highest says that it is null, and a *repetition level* says which list it starts: 0 a new row, 1 a
//! new inner list if there are two depths, and the highest just one more item.

use std::ops::Range;

use parquet::column::reader::ColumnReaderImpl;
use parquet::data_type::DataType;
use parquet::errors::{ParquetError, Result};
use parquet::schema::types::ColumnDescriptor;

use crate::read::limits::MAX_ROW;

/// How many rows the library decodes at a time. Few enough for their values to stay in the cache.
const ROWS_AT_ONCE: usize = 256;

pub struct Levels {
    highest_definition: i16,
    /// How many lists a value lies in.
    depth: i16,
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
}

impl Levels {
    pub fn new(column: &ColumnDescriptor) -> Levels {
        Levels {
            highest_definition: column.max_def_level(),
            depth: column.max_rep_level(),
            definitions: Vec::new(),
            repetitions: Vec::new(),
        }
    }

    /// Visits up to `rows` rows as text, and returns how many there were. A value either has `bytes`
    /// of its own, or is spelled by `spell`.
    pub fn read<T: DataType>(
        &mut self,
        reader: &mut ColumnReaderImpl<T>,
        rows: usize,
        bytes: impl Fn(&T::T) -> Option<&[u8]>,
        spell: impl Fn(&T::T, &mut Vec<u8>),
        visit: &mut impl FnMut(&[u8]),
    ) -> Result<usize> {
        let (mut values, mut text) = (Vec::new(), Vec::new());
        let mut visited = 0;
        while visited < rows {
            values.clear();
            self.definitions.clear();
            self.repetitions.clear();
            let wanted = (rows - visited).min(ROWS_AT_ONCE);
            let (found, _, places) = reader.read_records(
                wanted,
                Some(&mut self.definitions),
                Some(&mut self.repetitions),
                &mut values,
            )?;
            let expected = visited + found;
            let mut values = values.iter();
            let mut value_at = |place: usize| {
                let level = self.definitions.get(place);
                level.is_none_or(|&it| it == self.highest_definition).then(|| values.next())?
            };
            let mut first = 0;
            while first < places {
                let rest = self.repetitions.get(first + 1..).unwrap_or_default();
                let end = first + 1 + rest.iter().take_while(|&&level| level != 0).count();
                text.clear();
                if self.depth == 0 {
                    let value = value_at(first);
                    value.inspect(|value| spell(value, &mut text));
                    visit(value.and_then(&bytes).unwrap_or(&text));
                } else {
                    self.spell_list(first..end, &mut text, |place, text| match value_at(place) {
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
                first = end;
                visited += 1;
            }
            if visited != expected {
                return Err(ParquetError::General("a column's levels do not fit its rows".into()));
            }
            if found < wanted {
                break;
            }
        }
        Ok(visited)
    }

    /// 81 digits, flat or in nines, are spelled as just that, which is the quickest to read.
    fn spell_list(
        &self,
        places: Range<usize>,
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
