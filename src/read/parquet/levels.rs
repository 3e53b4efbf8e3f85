//! Puts a column's rows together from its values and its levels.
//!
//! Parquet stores only the values that exist. For each place in a row, a *definition level* below the
//! highest says that it is null, and a *repetition level* says which list it starts: 0 a new row, 1 a
//! new inner list if there are two depths, and the highest just one more item.

use std::ops::Range;

use parquet::column::reader::ColumnReaderImpl;
use parquet::data_type::DataType;

use parquet::schema::types::ColumnDescriptor;

use super::{broken, guarded};
use crate::error::ErrorKind;
use crate::read::limits::MAX_ROW;
use crate::rule::size::Size;

/// How many rows the library decodes at a time. Few enough for their values to stay in the cache.
const ROWS_AT_ONCE: usize = 256;

pub struct Levels {
    highest_definition: i16,
    /// How many lists a value lies in.
    depth: i16,
    size: Size,
    /// The repetition levels of a row that is one board, flat or in rows.
    of_a_board: Vec<i16>,
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
}

impl Levels {
    pub fn new(column: &ColumnDescriptor, size: Size) -> Levels {
        let depth = column.max_rep_level();
        let level = |cell: usize| {
            if cell == 0 {
                0
            } else {
                depth - i16::from(depth > 1 && cell.is_multiple_of(size.side()))
            }
        };
        Levels {
            highest_definition: column.max_def_level(),
            depth,
            size,
            of_a_board: (0..size.cells()).map(level).collect(),
            definitions: Vec::new(),
            repetitions: Vec::new(),
        }
    }

    /// Visits up to `rows` rows as text, and returns how many there were. A value either has `bytes`
    /// of its own, or is spelled by `spell`. `digit` gives a number from 0 to 9 as it is, and more for all else.
    pub fn read<T: DataType>(
        &mut self,
        reader: &mut ColumnReaderImpl<T>,
        rows: usize,
        bytes: impl Fn(&T::T) -> Option<&[u8]>,
        spell: impl Fn(&T::T, &mut Vec<u8>),
        digit: impl Fn(&T::T) -> u8,
        visit: &mut impl FnMut(&[u8]),
    ) -> Result<usize, ErrorKind> {
        let (mut values, mut text) = (Vec::new(), Vec::new());
        let mut visited = 0;
        while visited < rows {
            values.clear();
            self.definitions.clear();
            self.repetitions.clear();
            let wanted = (rows - visited).min(ROWS_AT_ONCE);
            let (found, _, places) = guarded(|| {
                reader.read_records(
                    wanted,
                    Some(&mut self.definitions),
                    Some(&mut self.repetitions),
                    &mut values,
                )
            })?;
            let expected = visited + found;
            let mut values = values.iter();
            let mut first = 0;
            while first < places {
                if let Some(end) = self.spell_digits(first, values.as_slice(), &digit, &mut text) {
                    visit(&text);
                    values.nth(end - first - 1);
                    (first, visited) = (end, visited + 1);
                    continue;
                }
                let mut value_at = |place: usize| {
                    let level = self.definitions.get(place);
                    level.is_none_or(|&it| it == self.highest_definition).then(|| values.next())?
                };
                let rest = self.repetitions.get(first + 1..).unwrap_or_default();
                let end = first + 1 + rest.iter().take_while(|&&level| level != 0).count();
                text.clear();
                if self.depth == 0 {
                    let value = value_at(first);
                    if let Some(value) = value {
                        spell(value, &mut text);
                    }
                    visit(value.and_then(&bytes).unwrap_or(&text));
                } else {
                    self.spell_list(first..end, &mut text, |place, text| match value_at(place) {
                        Some(value) => match bytes(value) {
                            Some(content) => text.extend(b"\"".iter().chain(content).chain(b"\"")),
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
                return Err(broken("a column's levels do not fit its rows"));
            }
            if found < wanted {
                break;
            }
        }
        Ok(visited)
    }

    /// The fast path for a row that is a board of digits without a null. Returns the place after it.
    #[inline]
    fn spell_digits<V>(
        &self,
        first: usize,
        values: &[V],
        digit: impl Fn(&V) -> u8,
        text: &mut Vec<u8>,
    ) -> Option<usize> {
        let (cells, end) = (self.size.cells(), first + self.size.cells());
        let is_a_board = self.depth > 0
            && self.repetitions.get(first..end)? == self.of_a_board
            && self.repetitions.get(end).is_none_or(|&level| level == 0)
            && self
                .definitions
                .get(first..end)?
                .iter()
                .fold(true, |all, &level| all & (level == self.highest_definition));
        text.clear();
        text.extend(
            values
                .get(..cells)
                .filter(|_| is_a_board)?
                .iter()
                .map(|value| b'0' + digit(value).min(10)),
        );
        text.iter().fold(true, |all, byte| all & byte.is_ascii_digit()).then_some(end)
    }

    /// A board of single digits, flat or in rows, is spelled as just that, which is the quickest to read.
    fn spell_list(
        &self,
        places: Range<usize>,
        text: &mut Vec<u8>,
        mut spell_item: impl FnMut(usize, &mut Vec<u8>),
    ) {
        let starts_a_row = |place: usize| self.repetitions[place] < self.depth;
        let is_square = self.repetitions[places.clone()] == self.of_a_board;
        let cells = self.size.cells();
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
        if is_square && text.len() == 2 * cells + 1 {
            for cell in 0..cells {
                text[cell] = text[2 * cell + 1];
            }
            text.truncate(cells);
        } else if text == b"[null]" {
            // A list that is null or empty has one place too.
            text.clear();
        }
    }
}
