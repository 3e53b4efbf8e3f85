//! Decodes Parquet files, and Arrow files and streams, into stretches of columns.

use std::io::{BufReader, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch};
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_schema::{DataType, Field, FieldRef, Fields};
use parquet::arrow::arrow_reader::{ParquetRecordBatchReader, RowGroups};
use parquet::arrow::{ProjectionMask, parquet_to_arrow_field_levels, parquet_to_arrow_schema};
use parquet::basic::Compression;
use parquet::file::metadata::ParquetMetaDataReader;

use super::footers::{JOINED, end_of_blocks, refuse_joined};
use super::pages;
use super::read_ahead::{ParquetFile, side_by_side};
use crate::error::ErrorKind;
use crate::limits::{MAX_BATCH_ROWS, MAX_ROW};
use crate::source::content::{Content, Reader};
use crate::source::file::SharedFile;

/// About how much of a Parquet file is decoded at a time.
const STRETCH_BYTES: i64 = 2 << 20;

/// The same rows of each column, or `None` for a column that is not wanted.
pub type Stretch = Vec<Option<ArrayRef>>;

pub enum Decoder<'a> {
    /// Each column has a reader of its own, so that they can be decoded side by side.
    Parquet {
        readers: Vec<Option<ParquetRecordBatchReader>>,
        rows_left: usize,
    },
    ArrowFile(Box<FileReader<SharedFile>>),
    ArrowStream(Box<StreamReader<BufReader<Reader<'a>>>>),
}

/// Calls the library, which may fail or panic on a corrupt file. What it worked on is not used again then.
fn guarded<T, E: ToString>(
    format: &'static str,
    call: impl FnOnce() -> Result<T, E>,
) -> Result<T, ErrorKind> {
    let outcome = catch_unwind(AssertUnwindSafe(call));
    match outcome.map_err(|_| ErrorKind::broken(format, pages::UNDECODABLE))? {
        Ok(value) => Ok(value),
        Err(error) if error.to_string().contains(pages::PAGE_LIMIT) => {
            Err(ErrorKind::Unsupported {
                what: pages::PAGE_LIMIT,
                remedy: "save it with smaller row groups",
            })
        }
        Err(error) => Err(ErrorKind::broken(
            format,
            error.to_string().rsplit("error: ").next().unwrap_or_default(),
        )),
    }
}

impl<'a> Decoder<'a> {
    /// The format says that a file holds a stream, but Polars' files do not. So a file is read by its footer.
    pub fn of_arrow(
        content: Content<'a>,
        is_a_file: bool,
    ) -> Result<(Decoder<'a>, Fields), ErrorKind> {
        if is_a_file {
            let file = content.into_file().map_err(ErrorKind::Read)?;
            refuse_joined(&file, guarded("Arrow", || end_of_blocks(&file))?, *b"W1ARROW1")?;
            let reader = guarded("Arrow", || FileReader::try_new(file, None))?;
            let fields = reader.schema().fields.clone();
            return Ok((Decoder::ArrowFile(Box::new(reader)), fields));
        }
        let reader =
            guarded("Arrow", || StreamReader::try_new_buffered(content.into_reader(), None))?;
        let fields = reader.schema().fields.clone();
        Ok((Decoder::ArrowStream(Box::new(reader)), fields))
    }

    pub fn of_parquet(file: SharedFile) -> Result<(Decoder<'a>, Fields), ErrorKind> {
        let footer = pages::Bounded::footer(file.clone());
        let metadata = Arc::new(guarded("Parquet", || {
            ParquetMetaDataReader::new().parse_and_finish(&footer)
        })?);
        let chunks = || metadata.row_groups().iter().flat_map(|group| group.columns());
        let end_of_data = guarded("Parquet", || {
            let ends =
                chunks().map(|chunk| chunk.byte_range()).map(|(start, length)| start + length);
            Ok::<_, String>(ends.max().unwrap_or(0))
        })?;
        refuse_joined(&file, end_of_data, *b"PAR1PAR1")?;
        if chunks().any(|chunk| chunk.file_path().is_some_and(|path| !path.is_empty())) {
            return Err(ErrorKind::no_boards_because("it only describes other Parquet files"));
        } else if chunks()
            .any(|chunk| matches!(chunk.compression(), Compression::BROTLI(_) | Compression::LZO))
        {
            let what = "Parquet that is packed with Brotli or LZO is not read";
            return Err(ErrorKind::Unsupported {
                what,
                remedy: "save it with snappy, zstd, gzip or lz4",
            });
        }
        // A value may take eight bytes once it is decoded, however little it takes in the file.
        let row_bytes = metadata.row_groups().iter().map(|group| {
            let values =
                group.columns().iter().fold(0i64, |sum, it| sum.saturating_add(it.num_values()));
            (
                values / group.num_rows().max(1),
                group.total_byte_size().max(values.saturating_mul(8)) / group.num_rows().max(1),
            )
        });
        let (values, bytes) =
            row_bytes.fold((0, 1), |most, it| (most.0.max(it.0), most.1.max(it.1)));
        if values > 16 * MAX_ROW as i64 {
            return Err(ErrorKind::RowTooLong);
        }
        let rows = ((STRETCH_BYTES / bytes) as usize).clamp(1, MAX_BATCH_ROWS);
        let (about, groups) =
            (metadata.file_metadata(), ParquetFile { file, metadata: metadata.clone() });
        guarded("Parquet", || {
            let schema = about.schema_descr();
            let fields = parquet_to_arrow_schema(schema, about.key_value_metadata())
                .or_else(|_| parquet_to_arrow_schema(schema, None))?
                .fields;
            let fields: Fields = fields.iter().map(with_views).collect();
            let reader = |index: usize| {
                let levels = parquet_to_arrow_field_levels(
                    schema,
                    ProjectionMask::roots(schema, [index]),
                    Some(&fields),
                )?;
                ParquetRecordBatchReader::try_new_with_row_groups(&levels, &groups, rows, None)
                    .map(Some)
            };
            let readers = (0..fields.len()).map(reader).collect::<Result<_, _>>()?;
            Ok::<_, parquet::errors::ParquetError>((
                Decoder::Parquet { readers, rows_left: groups.num_rows() },
                fields,
            ))
        })
    }

    /// Stops decoding the columns with these indices, where that saves work.
    pub fn leave_out(&mut self, columns: impl Iterator<Item = usize>) {
        if let Decoder::Parquet { readers, .. } = self {
            columns.for_each(|index| readers[index] = None);
        }
    }

    /// `None` at the end.
    pub fn next(&mut self) -> Result<Option<Stretch>, ErrorKind> {
        let stretch =
            |batch: RecordBatch| Some(batch.columns().iter().cloned().map(Some).collect());
        match self {
            Decoder::ArrowFile(reader) => {
                Ok(guarded("Arrow", || reader.next().transpose())?.and_then(stretch))
            }
            Decoder::ArrowStream(reader) => match guarded("Arrow", || reader.next().transpose())? {
                Some(batch) => Ok(stretch(batch)),
                // Only padding may follow its end.
                None => match reader.get_mut().bytes().find(|byte| !matches!(byte, Ok(0))) {
                    Some(byte) => Err(byte.map_or_else(ErrorKind::Read, |_| JOINED)),
                    None => Ok(None),
                },
            },
            Decoder::Parquet { rows_left: 0, .. } => Ok(None),
            Decoder::Parquet { readers, rows_left } => {
                let decode = |(_, reader): (_, &mut Option<ParquetRecordBatchReader>)| {
                    let Some(reader) = reader else { return Ok(None) };
                    let column = |batch: RecordBatch| batch.column(0).clone();
                    guarded("Parquet", || reader.next().transpose())
                        .map(|batch| Some(batch.map(column)))
                };
                let outcomes = side_by_side(readers, decode);
                // The first column's error is reported, whichever thread failed first.
                let columns = outcomes.into_iter().collect::<Result<Vec<_>, _>>()?;
                let mut lengths =
                    columns.iter().flatten().map(|it| it.as_ref().map_or(0, |array| array.len()));
                let rows = lengths.next().filter(|&rows| {
                    (1..=*rows_left).contains(&rows) && lengths.all(|it| it == rows)
                });
                *rows_left -= rows
                    .ok_or(ErrorKind::broken("Parquet", "a column has too few or too many rows"))?;
                Ok(Some(columns.into_iter().map(Option::flatten).collect()))
            }
        }
    }
}

/// The same field with views for its texts. A view points into its page, so that a long text in a dictionary
/// is not copied for each row that has it.
fn with_views(field: &FieldRef) -> FieldRef {
    let kind = match field.data_type() {
        DataType::Utf8 | DataType::LargeUtf8 => DataType::Utf8View,
        DataType::Binary | DataType::LargeBinary => DataType::BinaryView,
        DataType::List(item) => DataType::List(with_views(item)),
        DataType::LargeList(item) => DataType::LargeList(with_views(item)),
        DataType::Struct(fields) => DataType::Struct(fields.iter().map(with_views).collect()),
        kind => kind.clone(),
    };
    Arc::new(Field::clone(field).with_data_type(kind))
}
