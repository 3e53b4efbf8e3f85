//! The values of an Arrow array, by their logical type. Parquet, Arrow files and Python's columns all come
//! through here, so a value means the same in each.

use std::io::Write;
use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::{
    Array, BinaryArray, BinaryViewArray, BooleanArray, FixedSizeBinaryArray, LargeBinaryArray,
};
use arrow_buffer::{Buffer, NullBuffer};
use arrow_schema::{DataType, Field};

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
    /// A list's items lie between two neighbours among the offsets.
    List {
        offsets: Vec<usize>,
        items: Box<Column>,
        is_transposed: bool,
    },
    Struct(Vec<(String, Column)>),
    Dictionary(Vec<usize>, Box<Column>),
    /// Dates, times, and whatever else is not shown as it is stored.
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
        let list = |offsets: Vec<usize>, items: &dyn Array, item: &Field, is_transposed| {
            Values::List { offsets, items: Box::new(Column::new(items, item)), is_transposed }
        };
        let extension = field.extension_type_name().unwrap_or_default();
        let permutation =
            field.extension_type_metadata().and_then(|it| it.split_once("permutation"));
        let permutation =
            permutation.and_then(|(_, rest)| rest.split(']').next()).unwrap_or_default();
        let permutation: String = permutation.chars().filter(char::is_ascii_digit).collect();
        let values = match kind {
            // Polars keeps pointers to Python's objects in a column of this type.
            _ if extension.starts_with("POLARS_EXTENSION")
                || !(permutation == "10" || permutation.as_bytes().is_sorted()) =>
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
            DataType::List(item) => {
                let array = array.as_list::<i32>();
                list(
                    array.offsets().iter().map(|&it| it as usize).collect(),
                    array.values(),
                    item,
                    false,
                )
            }
            DataType::LargeList(item) => {
                let array = array.as_list::<i64>();
                list(
                    array.offsets().iter().map(|&it| it as usize).collect(),
                    array.values(),
                    item,
                    false,
                )
            }
            DataType::FixedSizeList(item, length) => {
                let offsets = (0..=array.len()).map(|row| row * *length as usize).collect();
                list(offsets, array.as_fixed_size_list().values(), item, permutation == "10")
            }
            DataType::Map(entry, _) => {
                let array = array.as_map();
                list(
                    array.offsets().iter().map(|&it| it as usize).collect(),
                    array.entries(),
                    entry,
                    false,
                )
            }
            DataType::Struct(fields) => {
                let columns = fields.iter().zip(array.as_struct().columns());
                Values::Struct(
                    columns
                        .map(|(field, it)| (field.name().clone(), Column::new(it, field)))
                        .collect(),
                )
            }
            DataType::Dictionary(..) if !array.as_any_dictionary().values().is_empty() => {
                let dictionary = array.as_any_dictionary();
                Values::Dictionary(
                    dictionary.normalized_keys(),
                    Box::new(Column::new(dictionary.values(), field)),
                )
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
        Column { nulls: array.logical_nulls().filter(|nulls| nulls.null_count() > 0), values }
    }

    /// Whether its values can be written as text.
    pub fn is_readable(&self) -> bool {
        match &self.values {
            Values::List { items: inner, .. } | Values::Dictionary(_, inner) => inner.is_readable(),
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
            (Values::Dictionary(keys, values), _) => values.part(keys[row], steps),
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
        if let Values::List { offsets, .. } = &self.values {
            offsets[row]..offsets[row + 1]
        } else {
            0..0
        }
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
        if let Values::List { offsets, items: inner, .. } = &items.values {
            let rows = &offsets[range.start..=range.end];
            (items.nulls.is_none() && rows.windows(2).all(|row| row[1] - row[0] == size.side()))
                .then_some(())?;
            (range, cells) = (offsets[range.start]..offsets[range.end], inner);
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
            // A board may be binary, with a byte from 0 to 9 for each cell.
            Some(bytes)
                if bytes.len() == size.cells()
                    && bytes.iter().all(|&it| usize::from(it) <= size.side()) =>
            {
                let _ = write!(room, "{bytes:?}");
            }
            Some(bytes) => return bytes,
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
