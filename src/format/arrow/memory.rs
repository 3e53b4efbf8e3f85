//! An Arrow column in memory, as texts.

use std::borrow::Cow;

use arrow_array::ArrayRef;
use arrow_schema::{DataType, Field};

use super::column::Column;
use crate::rule::size::Size;

/// The values of an Arrow column of texts or lists, for [`Boards::from_fn`](crate::Boards::from_fn).
pub struct ArrowColumn {
    /// Each with the index of its first value.
    chunks: Vec<(usize, Column)>,
    count: usize,
}

impl ArrowColumn {
    /// How many lists deep the values of such a column lie. `None` unless it can hold boards.
    pub fn depth_of(field: &Field) -> Option<usize> {
        use DataType::{
            Dictionary, FixedSizeList, LargeList, LargeListView, List, ListView, RunEndEncoded,
        };
        let is_a_tensor = field.extension_type_name() == Some("arrow.fixed_shape_tensor");
        match field.data_type() {
            // Polars hands over a column of Python's objects as their addresses, which are shorter than any board.
            DataType::FixedSizeBinary(..=8) => None,
            List(item)
            | LargeList(item)
            | ListView(item)
            | LargeListView(item)
            | FixedSizeList(item, _) => match item.data_type() {
                DataType::Null => Some(1),
                number if number.is_numeric() => {
                    let shape = field
                        .extension_type_metadata()
                        .and_then(|it| it.split_once("shape")?.1.split(']').next());
                    Some(1 + shape.filter(|_| is_a_tensor).map_or(0, |it| it.matches(',').count()))
                }
                _ => Some(ArrowColumn::depth_of(item)? + 1),
            },
            Dictionary(_, values) => values.is_string().then_some(0),
            RunEndEncoded(_, values) => ArrowColumn::depth_of(values),
            text => (text.is_string() || text.is_binary() || text.is_null()).then_some(0),
        }
    }

    /// The column that these arrays make, one after the other.
    pub fn new(field: &Field, arrays: &[ArrayRef]) -> ArrowColumn {
        let mut column = ArrowColumn { chunks: Vec::new(), count: 0 };
        for array in arrays {
            column.chunks.push((column.count, Column::new(array, field)));
            column.count += array.len();
        }
        column
    }

    /// How many values it has.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The value with this index, as it would be read from a file, except that NaN is a blank. `None` for a null.
    #[inline(always)]
    pub fn text(&self, index: usize, size: Size) -> Option<Cow<'_, [u8]>> {
        let (first, chunk) = match &self.chunks[..] {
            [only] => only,
            chunks => {
                chunks.get(chunks.partition_point(|(first, _)| *first <= index).checked_sub(1)?)?
            }
        };
        let row = index - first;
        Some(match chunk.bytes(row).filter(|_| !chunk.is_null(row)) {
            Some(text @ [b' '..=u8::MAX, ..]) => text.into(),
            _ => spelled(chunk, row, size)?.into(),
        })
    }
}

fn spelled(chunk: &Column, row: usize, size: Size) -> Option<Vec<u8>> {
    chunk.part(row, &[])?;
    let mut room = Vec::new();
    let text = String::from_utf8_lossy(chunk.text(row, size, &mut room));
    Some(
        if chunk.items().is_some() { text.replace("NaN", "null") } else { text.into() }
            .into_bytes(),
    )
}
