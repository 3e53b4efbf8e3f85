//! The values of an Arrow array, by their logical type. Parquet, Arrow files and Python's columns all come
//! through here, so a value means the same in each.

use std::io::Write;
use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::{
    Array, BinaryArray, BinaryViewArray, BooleanArray, FixedSizeBinaryArray, GenericListViewArray,
    LargeBinaryArray, OffsetSizeTrait, downcast_run_array, make_array,
};
use arrow_buffer::{Buffer, NullBuffer};
use arrow_schema::{DataType, Field, FieldRef};

use crate::format::npy::element::ElementType;
use crate::limits::MAX_ROW;
use crate::rule::size::Size;

pub struct Column {
    nulls: Option<NullBuffer>,
    values: Values,
}

enum Values {
    Binary(BinaryArray),
    LargeBinary(LargeBinaryArray),
    View(BinaryViewArray),
    Fixed(FixedSizeBinaryArray),
    Uuid(FixedSizeBinaryArray),
    Booleans(BooleanArray),
    Numbers(Buffer, ElementType),
    /// With the bytes of each, and the digits after the point.
    Decimals(Buffer, usize, i8),
    /// For each list, which of the items it has.
    List {
        spans: Vec<Range<usize>>,
        items: Box<Column>,
        is_transposed: bool,
    },
    Struct(Vec<(String, Column)>),
    /// A dictionary, runs or a union, whose values stand in other columns. The function gives a row's column, and
    /// its row there.
    Indirect(Box<dyn Fn(usize) -> (usize, usize) + Send + Sync>, Vec<Column>),
    /// Dates, times, and whatever else is neither text nor a plain number.
    Other,
}

/// One step from a value to a part of it.
#[derive(Clone, Copy)]
pub enum Step {
    Field(usize),
    Item(usize),
}

impl Column {
    pub fn new(array: &dyn Array, field: &Field) -> Column {
        let (data, kind) = (array.to_data(), array.data_type());
        let raw = |width: usize| data.buffers()[0].slice(data.offset() * width);
        let extension = field.extension_type_name().unwrap_or_default();
        let permutation =
            field.extension_type_metadata().and_then(|it| it.split_once("permutation"));
        let permutation =
            permutation.and_then(|(_, rest)| rest.split(']').next()).unwrap_or_default();
        let permutation: String = permutation.chars().filter(char::is_ascii_digit).collect();
        let is_transposed = permutation == "10";
        let child = |index: usize, field: &Field| {
            Column::new(&make_array(data.child_data()[index].clone()), field)
        };
        let list = |spans, item: &Field| Values::List {
            spans,
            items: child(0, item).into(),
            is_transposed,
        };
        let values = match kind {
            // Polars keeps pointers to Python's objects in a column of this type.
            _ if extension.starts_with("POLARS_EXTENSION")
                || !(is_transposed || permutation.as_bytes().is_sorted()) =>
            {
                Values::Other
            }
            DataType::Utf8 => Values::Binary(array.as_string::<i32>().clone().into()),
            DataType::Binary => Values::Binary(array.as_binary().clone()),
            DataType::LargeUtf8 => Values::LargeBinary(array.as_string::<i64>().clone().into()),
            DataType::LargeBinary => Values::LargeBinary(array.as_binary().clone()),
            DataType::Utf8View => Values::View(array.as_string_view().clone().to_binary_view()),
            DataType::BinaryView => Values::View(array.as_binary_view().clone()),
            DataType::FixedSizeBinary(16) if extension == "arrow.uuid" => {
                Values::Uuid(array.as_fixed_size_binary().clone())
            }
            DataType::FixedSizeBinary(_) => Values::Fixed(array.as_fixed_size_binary().clone()),
            DataType::Boolean => Values::Booleans(array.as_boolean().clone()),
            DataType::Decimal32(_, scale) => Values::Decimals(raw(4), 4, *scale),
            DataType::Decimal64(_, scale) => Values::Decimals(raw(8), 8, *scale),
            DataType::Decimal128(_, scale) => Values::Decimals(raw(16), 16, *scale),
            DataType::List(item) => list(between(array.as_list::<i32>().offsets()), item),
            DataType::LargeList(item) => list(between(array.as_list::<i64>().offsets()), item),
            DataType::ListView(item) => list(viewed(array.as_list_view::<i32>()), item),
            DataType::LargeListView(item) => list(viewed(array.as_list_view::<i64>()), item),
            DataType::Map(entry, _) => list(between(array.as_map().offsets()), entry),
            &DataType::FixedSizeList(ref item, length) => {
                let span = |row: usize| row * length as usize..(row + 1) * length as usize;
                list((0..array.len()).map(span).collect(), item)
            }
            DataType::Struct(fields) => {
                let named = |(index, field): (usize, &FieldRef)| {
                    (field.name().clone(), child(index, field))
                };
                Values::Struct(fields.iter().enumerate().map(named).collect())
            }
            DataType::Dictionary(..) if !data.child_data()[0].is_empty() => {
                let keys = array.as_any_dictionary().normalized_keys();
                Values::Indirect(Box::new(move |row| (0, keys[row])), vec![child(0, field)])
            }
            DataType::RunEndEncoded(_, values) => downcast_run_array!(
                array => {
                    let ends = array.run_ends().clone();
                    Values::Indirect(Box::new(move |row| (0, ends.get_physical_index(row))), vec![child(1, values)])
                }
                _ => Values::Other,
            ),
            DataType::Union(fields, _) => {
                let (union, ids) =
                    (array.as_union().clone(), Vec::from_iter(fields.iter().map(|it| it.0)));
                let locate = move |row| {
                    let index = ids.iter().position(|&id| id == union.type_id(row));
                    (index.unwrap_or(0), union.value_offset(row))
                };
                let columns =
                    fields.iter().enumerate().map(|(index, (_, field))| child(index, field));
                Values::Indirect(Box::new(locate), columns.collect())
            }
            DataType::Null | DataType::Dictionary(..) => Values::Struct(Vec::new()),
            _ => {
                let letter = [
                    (kind.is_floating(), 'f'),
                    (kind.is_signed_integer(), 'i'),
                    (kind.is_unsigned_integer(), 'u'),
                ];
                let name = letter
                    .iter()
                    .find(|it| it.0)
                    .map(|it| format!("={}{}", it.1, kind.primitive_width().unwrap_or(0)));
                let element = name.and_then(|name| ElementType::named(&name));
                element
                    .map_or(Values::Other, |element| Values::Numbers(raw(element.width), element))
            }
        };
        // The nulls of indirect values are found where those stand.
        let nulls = if kind.is_null() { array.logical_nulls() } else { array.nulls().cloned() };
        Column { nulls: nulls.filter(|nulls| nulls.null_count() > 0), values }
    }

    /// Whether its values can be written as text.
    pub fn is_readable(&self) -> bool {
        match &self.values {
            Values::List { items, .. } => items.is_readable(),
            Values::Indirect(_, columns) => columns.iter().all(Column::is_readable),
            values => !matches!(values, Values::Other),
        }
    }

    /// Whether a value is too short to hold a board.
    pub fn is_short(&self) -> bool {
        matches!(
            self.values,
            Values::Numbers(..) | Values::Booleans(_) | Values::Uuid(_) | Values::Other
        )
    }

    /// The names of a struct's fields, with their columns.
    pub fn fields(&self) -> &[(String, Column)] {
        if let Values::Struct(fields) = &self.values { fields } else { &[] }
    }

    pub fn items(&self) -> Option<&Column> {
        if let Values::List { items, .. } = &self.values { Some(items) } else { None }
    }

    /// Where the part of a value is that these steps lead to. `None` if that is null or absent.
    #[inline]
    pub fn part(&self, row: usize, steps: &[Step]) -> Option<(&Column, usize)> {
        match (&self.values, steps) {
            _ if self.is_null(row) => None,
            (Values::Indirect(locate, columns), _) => {
                let (index, row) = locate(row);
                columns[index].part(row, steps)
            }
            (_, []) => Some((self, row)),
            (_, [Step::Field(index), rest @ ..]) => self.fields().get(*index)?.1.part(row, rest),
            (_, [Step::Item(index), rest @ ..]) => {
                self.items()?.part(self.items_of(row).nth(*index)?, rest)
            }
        }
    }

    #[inline(always)]
    pub fn is_null(&self, row: usize) -> bool {
        self.nulls.as_ref().is_some_and(|nulls| nulls.is_null(row))
    }

    fn items_of(&self, row: usize) -> Range<usize> {
        if let Values::List { spans, .. } = &self.values { spans[row].clone() } else { 0..0 }
    }

    /// The bytes of a value that is text or binary.
    #[inline]
    pub fn bytes(&self, row: usize) -> Option<&[u8]> {
        Some(match &self.values {
            Values::Binary(array) => array.value(row),
            Values::LargeBinary(array) => array.value(row),
            Values::View(array) => array.value(row),
            Values::Fixed(array) => array.value(row),
            _ => return None,
        })
    }

    /// The fast path: the bytes of a value that is a board's worth of numbers, flat or in rows, without a null.
    #[inline]
    pub fn numbers(&self, row: usize, size: Size) -> Option<(&[u8], ElementType)> {
        let Values::List { items, is_transposed: false, .. } = &self.values else { return None };
        let (mut range, mut cells) = (self.items_of(row), &**items);
        if let Values::List { spans, items: inner, .. } = &items.values {
            let (rows, side) = (&spans[range], size.side());
            let start = rows.first().filter(|_| items.nulls.is_none())?.start;
            let starts = (start..).step_by(side);
            rows.iter()
                .zip(starts)
                .all(|(row, start)| *row == (start..start + side))
                .then_some(())?;
            (range, cells) = (start..start + rows.len() * side, inner);
        }
        let Values::Numbers(bytes, element) = &cells.values else { return None };
        let is_whole = range.len() == size.cells() && cells.nulls.is_none();
        is_whole.then(|| (&bytes[range.start * element.width..range.end * element.width], *element))
    }

    /// Appends every text that is part of a value.
    pub fn texts<'a>(&'a self, row: usize, texts: &mut Vec<&'a [u8]>) {
        let Some((column, row)) = self.part(row, &[]) else { return };
        texts.extend(column.bytes(row));
        column.fields().iter().for_each(|(_, field)| field.texts(row, texts));
        column
            .items()
            .iter()
            .for_each(|items| column.items_of(row).for_each(|item| items.texts(item, texts)));
    }

    /// A value as a field, spelled into `room` unless it is text. It is empty if it is null.
    #[inline]
    pub fn text<'a>(&'a self, row: usize, size: Size, room: &'a mut Vec<u8>) -> &'a [u8] {
        let Some((column, row)) = self.part(row, &[]) else { return b"" };
        room.clear();
        match column.bytes(row) {
            Some(bytes) => match binary_cells(bytes, size) {
                Some(cells) => _ = write!(room, "{cells:?}"),
                None => return bytes,
            },
            None => column.spell(row, room),
        }
        room
    }

    /// Appends a value much as JSON would spell it. It stops soon after the limit for a row.
    fn spell(&self, row: usize, text: &mut Vec<u8>) {
        let Some((column, row)) = self.part(row, &[]) else {
            return text.extend_from_slice(b"null");
        };
        let mut spell_all = |parts: &mut dyn Iterator<Item = (&Column, usize)>| {
            text.push(b'[');
            for (position, (column, row)) in parts.enumerate() {
                text.extend((position > 0).then_some(b','));
                column.spell(row, text);
                if text.len() > MAX_ROW {
                    break;
                }
            }
            text.push(b']');
        };
        // Writing to a `Vec` cannot fail.
        let _ = match &column.values {
            Values::List { items, is_transposed, .. } => {
                let range = column.items_of(row);
                let side = range.len().isqrt();
                let is_transposed = *is_transposed && side * side == range.len();
                let place = |index: usize| {
                    if is_transposed { index % side * side + index / side } else { index }
                };
                return spell_all(
                    &mut (0..range.len()).map(|index| (&**items, range.start + place(index))),
                );
            }
            Values::Struct(fields) => {
                return spell_all(&mut fields.iter().map(|(_, field)| (field, row)));
            }
            Values::Numbers(bytes, element) => {
                return element.spell(&bytes[row * element.width..][..element.width], text);
            }
            Values::Booleans(array) => write!(text, "{}", array.value(row)),
            Values::Decimals(bytes, width, scale) => {
                let mut wide = [0; 16];
                wide[16 - width..].copy_from_slice(&bytes[row * width..][..*width]);
                let (number, places) = (
                    i128::from_le_bytes(wide) >> (128 - 8 * width),
                    usize::from(scale.unsigned_abs()),
                );
                let digits = format!("{:01$}", number.unsigned_abs(), places + 1);
                let (whole, fraction) = digits.split_at(digits.len() - places);
                match scale {
                    1.. => write!(text, "{}{whole}.{fraction}", if number < 0 { "-" } else { "" }),
                    _ => write!(text, "{number}{}", "0".repeat(places)),
                }
            }
            Values::Uuid(array) => {
                array.value(row).iter().enumerate().try_for_each(|(index, byte)| {
                    write!(
                        text,
                        "{}{byte:02x}",
                        if matches!(index, 4 | 6 | 8 | 10) { "-" } else { "" }
                    )
                })
            }
            Values::Other => write!(text, "?"),
            _ => {
                return text.extend([b"\"", column.bytes(row).unwrap_or_default(), b"\""].concat());
            }
        };
    }
}

/// The spans of lists that lie back to back.
fn between<Offset: OffsetSizeTrait>(offsets: &[Offset]) -> Vec<Range<usize>> {
    offsets.windows(2).map(|pair| pair[0].as_usize()..pair[1].as_usize()).collect()
}

/// The spans of lists that may lie anywhere.
fn viewed<Offset: OffsetSizeTrait>(lists: &GenericListViewArray<Offset>) -> Vec<Range<usize>> {
    let starts = lists.offsets().iter().map(|start| start.as_usize());
    starts.zip(lists.sizes()).map(|(start, length)| start..start + length.as_usize()).collect()
}

/// The digits of a board that is binary, as NumPy's `tobytes` gives it: a little-endian integer for each cell.
#[inline]
fn binary_cells(bytes: &[u8], size: Size) -> Option<Vec<u8>> {
    let is_small = |byte: &u8| usize::from(*byte) <= size.side();
    bytes.first().filter(|first| is_small(first))?;
    let width = [1, 2, 4, 8].into_iter().find(|width| width * size.cells() == bytes.len())?;
    let digit = |cell: &[u8]| {
        (is_small(&cell[0]) && cell[1..].iter().all(|&it| it == 0)).then_some(cell[0])
    };
    bytes.chunks(width).map(digit).collect()
}
