//! Parquet. [`pages`] holds the library to limits, [`cursor`] reads one column of one row group as
//! text, and [`reader`] decodes the needed columns side by side.

mod board_page;
mod column_parser;
mod cursor;
mod levels;
mod pages;
mod reader;

use std::sync::Arc;

use parquet::basic::{Compression, ConvertedType, LogicalType, Type};
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};
use parquet::schema::types::ColumnDescriptor;

use super::dump::{Description, Dump, ReadSettings, Removal};
use super::guard::without_panics;
use super::layout::Columns;
use super::layout::likeness::{Likeness, look};
use super::source::file::SharedFile;
use crate::error::{Error, ErrorKind};
use crate::notation::spelling::Spelling;
use crate::place::{Numbering, Place};
use crate::read::batch::fields::{Fields, Records};
use cursor::Cursor;
use reader::{ParquetReader, map_on};

/// How many rows decide the layout, unless the columns are so many or so long that it takes fewer.
const SAMPLED_ROWS: usize = 1024;
const SAMPLED_BYTES: usize = 4 << 20;

pub struct ParquetFile {
    file: SharedFile,
    metadata: ParquetMetaData,
}

impl ParquetFile {
    fn rows_in(&self, group: usize) -> usize {
        self.metadata.row_group(group).num_rows().try_into().unwrap_or(0)
    }
}

fn broken(detail: impl std::fmt::Display) -> ErrorKind {
    let detail = detail.to_string();
    let detail = detail.trim_start_matches("Parquet error: ").trim_start_matches("External: ");
    ErrorKind::broken("Parquet", detail)
}

/// Calls the library, which may fail or panic on a corrupt file.
fn guarded<T>(call: impl FnOnce() -> parquet::errors::Result<T>) -> Result<T, ErrorKind> {
    without_panics(call).map_err(broken)?.map_err(broken)
}

pub fn open<'a>(file: SharedFile, settings: &ReadSettings) -> Result<Dump<'a>, Error> {
    let metadata = guarded(|| {
        ParquetMetaDataReader::new().parse_and_finish(&pages::Bounded::footer(file.clone()))
    })?;
    let file = Arc::new(ParquetFile { file, metadata });
    let schema = file.metadata.file_metadata().schema_descr();
    let groups = 0..file.metadata.num_row_groups();
    let rows: u64 = groups.map(|group| file.rows_in(group) as u64).fold(0, u64::saturating_add);
    if Ok(rows) != file.metadata.file_metadata().num_rows().try_into() {
        return Err(broken("its row groups do not add up to its rows").into());
    }
    let mut chunks = file.metadata.row_groups().iter().flat_map(|group| group.columns());
    if chunks.any(|chunk| matches!(chunk.compression(), Compression::BROTLI(_) | Compression::LZO))
    {
        let what = "Parquet that is packed with Brotli or LZO is not read";
        let remedy = "save it with snappy, zstd, gzip or lz4";
        return Err(ErrorKind::Unsupported { what, remedy }.into());
    }
    let sampled_rows = (SAMPLED_BYTES / 64 / schema.num_columns().max(1)).clamp(1, SAMPLED_ROWS);
    let sampled = map_on(settings.threads, (0..schema.num_columns()).collect(), |column| {
        sample(&file, column, sampled_rows)
    });
    let sampled: Vec<_> =
        sampled.into_iter().collect::<Result<_, _>>().map_err(|kind| kind.at(Place::Record(1)))?;
    let mut table = Records::default();
    for row in 0..sampled.iter().map(|(values, _)| values.count()).max().unwrap_or(0) {
        sampled.iter().for_each(|(values, _)| table.fields.push(values.all().field(row)));
        table.end_record();
    }
    let names = schema.columns().iter().map(|column| name_of(column)).collect();
    let columns = Columns::of_records(&table.to_vec(), names, &settings.stated)?;
    if columns.carried.iter().any(|&column| !is_shown_as_stored(&schema.column(column))) {
        let what = "dates, times and decimals are not carried from Parquet";
        let remedy = "carry an id, or join the results on `line`";
        return Err(ErrorKind::Unsupported { what, remedy }.into());
    }
    let description = Description {
        numbering: Numbering::Records,
        removal: Removal::Impossible("Parquet"),
        ..Description::with_columns("Parquet", &columns)
    };
    let begun = sampled
        .into_iter()
        .map(|(values, cursor)| cursor.map(|cursor| cursor.with_unread(values)))
        .collect();
    Ok(Dump {
        description,
        preamble: Vec::new(),
        reader: Box::new(ParquetReader::new(file, columns, begun, rows, settings)),
    })
}

/// A column's first values. If they are boards, its cursor is kept: it has unpacked a page, which may
/// be a large part of the file.
fn sample(
    file: &Arc<ParquetFile>,
    column: usize,
    rows: usize,
) -> Result<(Fields, Option<Cursor>), ErrorKind> {
    let mut values = Fields::default();
    for group in 0..file.metadata.num_row_groups() {
        let mut cursor = Cursor::new(file, group, column)?;
        // A value of more than a few kilobytes is no board, and its start is enough to show that.
        let longest = SAMPLED_BYTES / SAMPLED_ROWS;
        let wanted = file.rows_in(group).min(rows - values.count());
        let mut is_complete = true;
        cursor.read(wanted, &mut |value| {
            is_complete &= value.len() <= longest;
            values.push(&value[..value.len().min(longest)]);
        })?;
        if values.count() == rows {
            let has_boards = values
                .all()
                .fields()
                .take(8)
                .any(|value| look(value, Spelling::Usual).likeness >= Likeness::Damaged);
            return Ok((values, (group == 0 && has_boards && is_complete).then_some(cursor)));
        }
    }
    Ok((values, None))
}

/// Its path, without the levels that only wrap a list's items.
fn name_of(column: &ColumnDescriptor) -> Vec<u8> {
    let is_wrapper = |part: &str| {
        column.max_rep_level() > 0
            && ["list", "element", "item", "array", "bag", "array_element"].contains(&part)
    };
    let parts = column
        .path()
        .parts()
        .iter()
        .enumerate()
        .filter(|(depth, part)| *depth == 0 || !is_wrapper(part));
    parts.map(|(_, part)| &part[..]).collect::<Vec<_>>().join(".").into()
}

/// Whether the stored number or text is also the value that other programs show.
fn is_shown_as_stored(column: &ColumnDescriptor) -> bool {
    use ConvertedType::{
        DATE, DECIMAL, INTERVAL, TIME_MICROS, TIME_MILLIS, TIMESTAMP_MICROS, TIMESTAMP_MILLIS,
    };
    column.physical_type() != Type::INT96
        && !matches!(
            column.converted_type(),
            DATE | DECIMAL
                | INTERVAL
                | TIME_MICROS
                | TIME_MILLIS
                | TIMESTAMP_MICROS
                | TIMESTAMP_MILLIS
        )
        && !matches!(
            column.logical_type_ref(),
            Some(LogicalType::Time { .. } | LogicalType::Timestamp { .. } | LogicalType::Float16)
        )
}
