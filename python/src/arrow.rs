//! Gives the values of an Arrow column as text. A list is spelled as in JSON.

use std::borrow::Cow;
use std::io::Write;
use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::{
    Float16Type, Float32Type, Float64Type, Int8Type, Int16Type, Int32Type, Int64Type, UInt8Type,
    UInt16Type, UInt32Type, UInt64Type,
};
use arrow_array::{Array, ArrayRef, ArrowPrimitiveType};
use arrow_schema::DataType;

/// One chunk's value at an index, or `None` for a null.
pub type TextAt<'a> = Box<dyn Fn(usize) -> Option<Cow<'a, [u8]>> + Send + Sync + 'a>;
/// Appends the value at an index, as an item of a list.
type Spell<'a> = Box<dyn Fn(usize, &mut Vec<u8>) + Send + Sync + 'a>;

/// How many lists deep the values lie, if the type is text, or lists of numbers or text.
pub fn depth_of(kind: &DataType) -> Option<usize> {
    use DataType::{
        Binary, BinaryView, Dictionary, FixedSizeBinary, FixedSizeList, LargeBinary, LargeList,
        LargeUtf8, List, Utf8, Utf8View,
    };
    match kind {
        Utf8 | LargeUtf8 | Utf8View | Binary | LargeBinary | BinaryView | FixedSizeBinary(_) => {
            Some(0)
        }
        Dictionary(_, values) => depth_of(values).filter(|&depth| depth == 0),
        List(item) | LargeList(item) | FixedSizeList(item, _) => match item.data_type() {
            number if number.is_integer() || number.is_floating() => Some(1),
            item => Some(depth_of(item)? + 1),
        },
        _ => None,
    }
}

/// For an array whose type has a [depth](depth_of).
pub fn texts_of(array: &ArrayRef) -> TextAt<'_> {
    fn of<'a, A: Array>(
        array: &'a A,
        value: impl Fn(&'a A, usize) -> &'a [u8] + Send + Sync + 'a,
    ) -> TextAt<'a> {
        Box::new(move |index| array.is_valid(index).then(|| value(array, index).into()))
    }
    match array.data_type() {
        DataType::Utf8 => of(array.as_string::<i32>(), |it, index| it.value(index).as_bytes()),
        DataType::LargeUtf8 => of(array.as_string::<i64>(), |it, index| it.value(index).as_bytes()),
        DataType::Utf8View => of(array.as_string_view(), |it, index| it.value(index).as_bytes()),
        DataType::Binary => of(array.as_binary::<i32>(), |it, index| it.value(index)),
        DataType::LargeBinary => of(array.as_binary::<i64>(), |it, index| it.value(index)),
        DataType::BinaryView => of(array.as_binary_view(), |it, index| it.value(index)),
        DataType::FixedSizeBinary(_) => {
            of(array.as_fixed_size_binary(), |it, index| it.value(index))
        }
        DataType::Dictionary(..) => {
            let dictionary = array.as_any_dictionary();
            let keys = if dictionary.values().is_empty() {
                Vec::new()
            } else {
                dictionary.normalized_keys()
            };
            let values = texts_of(dictionary.values());
            Box::new(move |index| values(*keys.get(index).filter(|_| array.is_valid(index))?))
        }
        _ => {
            let spell = speller_of(array);
            Box::new(move |index| {
                array.is_valid(index).then(|| {
                    let mut text = Vec::with_capacity(256);
                    spell(index, &mut text);
                    text.into()
                })
            })
        }
    }
}

fn speller_of(array: &ArrayRef) -> Spell<'_> {
    fn numbers<T: ArrowPrimitiveType>(
        array: &ArrayRef,
        as_float: impl Fn(T::Native) -> f64 + Send + Sync + 'static,
    ) -> Spell<'_> {
        let array = array.as_primitive::<T>();
        Box::new(move |index, text| {
            match array.is_valid(index).then(|| as_float(array.value(index))) {
                None => text.extend_from_slice(b"null"),
                Some(number) if f64::from(number as i8) == number => {
                    text.extend_from_slice(itoa::Buffer::new().format(number as i8).as_bytes())
                }
                Some(number) => _ = write!(text, "{number:?}"),
            }
        })
    }
    fn lists<'a>(
        items: &'a ArrayRef,
        range_of: impl Fn(usize) -> Option<Range<usize>> + Send + Sync + 'a,
    ) -> Spell<'a> {
        let spell_item = speller_of(items);
        Box::new(move |index, text| {
            text.push(b'[');
            for (position, item) in range_of(index).unwrap_or_default().enumerate() {
                text.extend((position > 0).then_some(b','));
                spell_item(item, text);
            }
            text.push(b']');
        })
    }
    match array.data_type() {
        DataType::Int8 => numbers::<Int8Type>(array, f64::from),
        DataType::Int16 => numbers::<Int16Type>(array, f64::from),
        DataType::Int32 => numbers::<Int32Type>(array, f64::from),
        DataType::Int64 => numbers::<Int64Type>(array, |number| number as f64),
        DataType::UInt8 => numbers::<UInt8Type>(array, f64::from),
        DataType::UInt16 => numbers::<UInt16Type>(array, f64::from),
        DataType::UInt32 => numbers::<UInt32Type>(array, f64::from),
        DataType::UInt64 => numbers::<UInt64Type>(array, |number| number as f64),
        DataType::Float16 => numbers::<Float16Type>(array, f64::from),
        DataType::Float32 => numbers::<Float32Type>(array, f64::from),
        DataType::Float64 => numbers::<Float64Type>(array, f64::from),
        DataType::List(_) => {
            let (list, offsets) = (array.as_list::<i32>(), array.as_list::<i32>().value_offsets());
            lists(list.values(), move |index| {
                list.is_valid(index).then(|| offsets[index] as usize..offsets[index + 1] as usize)
            })
        }
        DataType::LargeList(_) => {
            let (list, offsets) = (array.as_list::<i64>(), array.as_list::<i64>().value_offsets());
            lists(list.values(), move |index| {
                list.is_valid(index).then(|| offsets[index] as usize..offsets[index + 1] as usize)
            })
        }
        &DataType::FixedSizeList(_, length) => {
            let (list, length) = (array.as_fixed_size_list(), length as usize);
            lists(list.values(), move |index| {
                list.is_valid(index).then(|| index * length..(index + 1) * length)
            })
        }
        _ => {
            let texts = texts_of(array);
            Box::new(move |index, text| {
                text.extend([b"\"", &*texts(index).unwrap_or_default(), b"\""].concat())
            })
        }
    }
}
