//! Samples one column.

use parquet::basic::Type;

use super::ParquetFile;
use super::cursor::Cursor;
use crate::error::Error;
use crate::notation::alphabet::Alphabet;
use crate::notation::finder::has_a_board;
use crate::place::Place;
use crate::read::batch::fields::Fields;
use crate::read::layout::likeness::{Likeness, look};
use crate::stated::Stated;

/// How many rows decide the layout, unless the columns are so many that it takes fewer.
const SAMPLED_ROWS: usize = 1024;
const SAMPLED_VALUES: usize = 1 << 16;
/// Once a column's sample is this large, only the start of a long value is added to it.
const SAMPLED_BYTES: usize = 1 << 20;
const START_OF_A_VALUE: usize = 4096;

/// A column's first values. If they are boards, its cursor is kept: it has unpacked a page, which may
/// be a large part of the file.
pub fn first_values(
    file: &ParquetFile,
    column: usize,
    stated: &Stated,
) -> Result<(Fields, Option<Cursor>), Error> {
    let columns = file.metadata.file_metadata().schema_descr().num_columns();
    let rows = (SAMPLED_VALUES / columns).clamp(1, SAMPLED_ROWS);
    let (mut values, mut bytes, mut is_complete) = (Fields::default(), 0, true);
    for group in 0..file.metadata.num_row_groups() {
        let wanted = file.rows_in(group).min(rows - values.count());
        let read = Cursor::new(file, group, column).and_then(|mut cursor| {
            cursor.read(wanted, &mut |value| {
                bytes += value.len();
                let kept = if bytes <= SAMPLED_BYTES {
                    value.len()
                } else {
                    value.len().min(START_OF_A_VALUE)
                };
                is_complete &= kept == value.len();
                values.push(&value[..kept]);
            })?;
            Ok(cursor)
        });
        let cursor = read.map_err(|kind| kind.at(Place::Record(values.count() as u64 + 1)))?;
        if values.count() == rows {
            let is_a_board = |value| look(value, &stated.alphabet).likeness >= Likeness::Damaged;
            let has_boards = values.all().fields().take(8).any(is_a_board);
            return Ok((values, (group == 0 && has_boards && is_complete).then_some(cursor)));
        }
    }
    Ok((values, None))
}

/// Whether a column of text or lists that starts with nulls has boards where it first has values.
pub fn has_later_boards(file: &ParquetFile, column: usize, alphabet: &Alphabet) -> bool {
    for (group, metadata) in file.metadata.row_groups().iter().enumerate() {
        let chunk = metadata.column(column);
        let is_text = matches!(chunk.column_type(), Type::BYTE_ARRAY | Type::FIXED_LEN_BYTE_ARRAY);
        let nulls = chunk.statistics().and_then(|statistics| statistics.null_count_opt());
        if !(is_text || chunk.column_descr().max_rep_level() > 0)
            || nulls == chunk.num_values().try_into().ok()
        {
            continue;
        }
        // A column that cannot be read is not checked either, so its failure harms nothing.
        let Ok(mut cursor) = Cursor::new(file, group, column) else { return false };
        let (mut left, mut values, mut has_boards) = (file.rows_in(group), 0, false);
        while left > 0 && values < SAMPLED_ROWS {
            let mut visit = |value: &[u8]| {
                values += usize::from(!value.is_empty());
                has_boards = has_boards || has_a_board(value, alphabet);
            };
            let rows = left.min(SAMPLED_ROWS);
            left = cursor.read(rows, &mut visit).map_or(0, |()| left - rows);
        }
        if values > 0 {
            return has_boards;
        }
    }
    false
}
