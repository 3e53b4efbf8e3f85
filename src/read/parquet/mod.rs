//! Parquet. [`pages`] holds the library to limits, [`cursor`] reads one column of one row group as
//! text, and [`reader`] decodes the needed columns side by side.

mod board_page;

mod cursor;
mod levels;
mod pages;
mod reader;
mod sample;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use parquet::basic::{Compression, ConvertedType, LogicalType, Type};
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};
use parquet::schema::types::ColumnDescriptor;

use super::dump::{Description, Dump, ReadSettings};
use super::keep::Keeping;
use super::layout::Columns;

use super::layout::BoardColumn;
use super::source::file::SharedFile;
use crate::error::{Error, ErrorKind};
use crate::place::Numbering;
use crate::read::batch::fields::Records;
use crate::rule::size::Size;
use crate::warning::WarningKind;
use reader::{ParquetReader, map_on};

pub struct ParquetFile {
    file: SharedFile,
    metadata: ParquetMetaData,
    size: Size,
}

impl ParquetFile {
    fn rows_in(&self, group: usize) -> usize {
        self.metadata.row_group(group).num_rows().try_into().unwrap_or(0)
    }
}

fn broken(detail: impl std::fmt::Display) -> ErrorKind {
    let detail = detail.to_string();
    if detail.contains(pages::PAGE_LIMIT) {
        return ErrorKind::Unsupported {
            what: pages::PAGE_LIMIT,
            remedy: "save it with smaller row groups",
        };
    }
    let detail = detail.trim_start_matches("Parquet error: ").trim_start_matches("External: ");
    ErrorKind::broken("Parquet", detail)
}

/// Calls the library, which may fail or panic on a corrupt file. What it worked on is not used again then.
fn guarded<T>(call: impl FnOnce() -> parquet::errors::Result<T>) -> Result<T, ErrorKind> {
    catch_unwind(AssertUnwindSafe(call))
        .map_err(|_| broken("its data cannot be decoded"))?
        .map_err(broken)
}

pub fn open<'a>(file: SharedFile, settings: &ReadSettings) -> Result<Dump<'a>, Error> {
    let metadata = guarded(|| {
        ParquetMetaDataReader::new().parse_and_finish(&pages::Bounded::footer(file.clone()))
    })?;
    let file = Arc::new(ParquetFile { file, metadata, size: settings.stated.alphabet.size() });
    let schema = file.metadata.file_metadata().schema_descr();
    let groups = 0..file.metadata.num_row_groups();
    let rows: u64 = groups.map(|group| file.rows_in(group) as u64).fold(0, u64::saturating_add);

    let chunks = || file.metadata.row_groups().iter().flat_map(|group| group.columns());
    if chunks().any(|chunk| chunk.file_path().is_some_and(|path| !path.is_empty())) {
        return Err(ErrorKind::no_boards_because("it only describes other Parquet files").into());
    }
    if chunks()
        .any(|chunk| matches!(chunk.compression(), Compression::BROTLI(_) | Compression::LZO))
    {
        let what = "Parquet that is packed with Brotli or LZO is not read";
        let remedy = "save it with snappy, zstd, gzip or lz4";
        return Err(ErrorKind::Unsupported { what, remedy }.into());
    }

    let sampled = map_on(settings.threads, (0..schema.num_columns()).collect(), |column| {
        sample::first_values(&file, column, &settings.stated)
    });
    let sampled: Vec<_> = sampled.into_iter().collect::<Result<_, _>>()?;
    let mut table = Records::default();
    for row in 0..sampled.iter().map(|(values, _)| values.count()).max().unwrap_or(0) {
        for (values, _) in &sampled {
            table.fields.push(values.all().field(row));
        }
        table.end_record();
    }
    let names = schema.columns().iter().map(|column| name_of(column)).collect();
    let mut columns = Columns::of_records(&table.to_vec(), names, &settings.stated)?;
    let is_late = |&column: &usize| {
        !columns.may_have_boards(column)
            && sampled[column].0.all().is_blank()
            && sample::has_later_boards(&file, column, columns.alphabet())
    };
    let late: Vec<_> = (0..sampled.len())
        .filter(is_late)
        .map(|it| BoardColumn::single(it).label(&columns.names))
        .collect();
    if !late.is_empty() {
        columns.warnings.push(WarningKind::UncheckedColumns { columns: late });
    }
    if columns.carried.iter().any(|&column| !is_shown_as_stored(&schema.column(column))) {
        let what = "dates, times and decimals are not carried from Parquet";
        let remedy = "carry an id, or join the results on `line`";
        return Err(ErrorKind::Unsupported { what, remedy }.into());
    }
    let description = Description {
        numbering: Numbering::Records,
        keeping: Keeping::Impossible("Parquet"),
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
