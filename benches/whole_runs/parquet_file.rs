//! Writes puzzles and solutions as Parquet.

use std::fs::File;

use parquet::basic::Compression;
use parquet::data_type::{ByteArray, ByteArrayType, Int32Type};
use parquet::errors::Result;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::parser::parse_message_type;

/// Each board is a string or, with `as_lists`, a list of 81 integers.
pub fn write(rows: &[&(String, String)], as_lists: bool, file: File) -> Result<()> {
    let fields = ["puzzle", "solution"].map(|name| {
        if as_lists {
            format!("required group {name} (LIST) {{ repeated group list {{ required int32 element; }} }}")
        } else {
            format!("required binary {name} (STRING);")
        }
    });
    let schema = parse_message_type(&format!("message m {{ {} }}", fields.concat()))?;
    let properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_dictionary_enabled(as_lists)
        .build();
    let mut writer = SerializedFileWriter::new(file, schema.into(), properties.into())?;
    for rows in rows.chunks(125_000) {
        let mut group = writer.next_row_group()?;
        let (puzzles, solutions): (Vec<&str>, Vec<&str>) =
            rows.iter().map(|(puzzle, solution)| (&puzzle[..], &solution[..])).unzip();
        for boards in [puzzles, solutions] {
            let mut column = group.next_column()?.expect("there are two");
            if as_lists {
                write_lists(&boards, &mut column)?;
            } else {
                let strings: Vec<ByteArray> = boards.into_iter().map(ByteArray::from).collect();
                column.typed::<ByteArrayType>().write_batch(&strings, None, None)?;
            }
            column.close()?;
        }
        group.close()?;
    }
    writer.close().map(drop)
}

fn write_lists(boards: &[&str], column: &mut SerializedColumnWriter) -> Result<()> {
    // A repetition level of 0 starts a row.
    let repetitions: [i16; 81] = std::array::from_fn(|cell| i16::from(cell > 0));
    for board in boards {
        let digits: Vec<i32> = board.bytes().map(|cell| cell.saturating_sub(b'0').into()).collect();
        column.typed::<Int32Type>().write_batch(&digits, Some(&[1; 81]), Some(&repetitions))?;
    }
    Ok(())
}
