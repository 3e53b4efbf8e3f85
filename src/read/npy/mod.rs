//! NumPy's `.npy` arrays. [`element`] decodes their numbers, and [`streams`] hands out their bytes
//! board by board.

mod element;
mod streams;

use npyz::{DType, NpyHeader, Order, TypeChar};

use super::batch::Batch;
use super::dump::{Description, Removal};
use super::layout::{doubts, spelling};
use super::limits::{MAX_ROW, SAMPLE_SIZE};
use super::source::block::Block;
use super::source::content::Content;
use super::text::{Format, Layout};
use crate::error::ErrorKind;
use crate::notation::symbols::Symbols;
use crate::place::Numbering;
use crate::read::batch::rows::Slot;
use crate::rule::kernel::Kernel;
use crate::stated::Stated;
use element::Boards;

/// NumPy itself refuses longer headers, and deeper ones are no array of numbers.
const LONGEST_HEADER: usize = 10_000;
const MOST_BRACKETS: usize = 8;
/// How many boards show the spelling.
const SAMPLED_BOARDS: usize = 256;

pub fn is_npy(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x93NUMPY")
}

fn broken(detail: impl std::fmt::Display) -> ErrorKind {
    ErrorKind::broken("NumPy array", detail)
}

/// `block` holds the content's first bytes, before and after.
pub fn layout<'a>(
    content: Content<'a>,
    block: &mut Block,
    stated: &Stated,
) -> Result<(Content<'a>, Layout), ErrorKind> {
    let (header, start) = header(block.text())?;
    let DType::Plain(element) = header.dtype() else {
        return Err(unsupported("NumPy arrays of records are not read"));
    };
    if header.uses_pickled_array() {
        return Err(unsupported(
            "a NumPy array of objects is not read, as unpickling it could run code",
        ));
    }
    if element.type_char() == TypeChar::Bool {
        return Err(ErrorKind::no_boards(": it is an array of booleans"));
    }
    let shape = without_channels(header.shape());
    let (count, per_board) = match (&shape[..], element::is_text(&element)) {
        ([81] | [9, 9], false) => (1, 81),
        (&[count, 81] | &[count, 9, 9], _) => (count, 81),
        (&[count], true) => (count, 1),
        (&[.., rows, side @ (4 | 6 | 12 | 16)], _) if rows == side => {
            return Err(ErrorKind::OtherSize { side: side as usize });
        }
        _ => {
            return Err(ErrorKind::no_boards(format!(
                ": its shape is {:?}, not (N, 81) or (N, 9, 9)",
                header.shape()
            )));
        }
    };
    if stated.name_columns() {
        return Err(ErrorKind::NoColumns { contents: "bare boards" });
    }
    let mut boards = Boards::new(&element, per_board)
        .filter(|it| it.length() <= MAX_ROW)
        .ok_or(unsupported("a NumPy array of this type is not read"))?;
    let length =
        count.checked_mul(boards.length() as u64).and_then(|bytes| bytes.checked_add(start as u64));
    let length =
        length.ok_or_else(|| broken("its header claims more boards than a file can hold"))?;
    if let Some(found) = content.length().filter(|&found| found != length) {
        let whole = found.saturating_sub(start as u64) / boards.length() as u64;
        return Err(broken(format!(
            "its header claims {count} boards in {length} bytes, but it has {whole} in {found}"
        )));
    }
    let mut content =
        if content.length().is_some() { content } else { streams::exactly(length, content) };
    if header.order() == Order::Fortran && per_board > 1 {
        let is_square = shape.ends_with(&[9, 9]);
        content = streams::transposed(content, start, count, boards.length() / 81, is_square)
            .map_err(ErrorKind::Read)?;
    }
    content.peek(SAMPLE_SIZE.max(start + boards.length()), block);

    let data = block.text().get(start..).ok_or_else(|| broken("it ends in its header"))?;
    let sample = || data.chunks_exact(boards.length()).take(SAMPLED_BOARDS);
    // Plain digits in the first boards settle it, and spare a look at each number as text.
    if sample().any(|board| boards.read(board).is_err()) {
        let texts: Vec<_> = sample().map(|board| boards.text(board)).collect();
        let spelling = spelling::of_boards(
            &texts.iter().map(|text| Symbols::of(text).values).collect::<Vec<_>>(),
        );
        boards = boards.spelled(spelling);
    }
    let description = Description {
        numbering: Numbering::Records,
        removal: Removal::Impossible("NumPy"),
        warnings: doubts::about_boards(
            data.chunks_exact(boards.length())
                .take(SAMPLED_BOARDS)
                .filter_map(|board| boards.read(board).ok()),
        )
        .into_iter()
        .collect(),
        ..Description::new(
            format!("NumPy array of {element}, shape {:?}", header.shape()),
            boards.spelling,
        )
    };
    let record_length = boards.length();
    Ok((
        content,
        Layout { format: Box::new(boards), description, start, record_length, nesting: Vec::new() },
    ))
}

/// Drops the axes of length 1 after the first, such as the channel in (N, 9, 9, 1). They move no byte.
fn without_channels(shape: &[u64]) -> Vec<u64> {
    let others = shape.iter().skip(1).filter(|&&length| length != 1);
    shape.first().into_iter().chain(others).copied().collect()
}

fn unsupported(what: &'static str) -> ErrorKind {
    ErrorKind::Unsupported {
        what,
        remedy: "save the boards as integers, as with `array.astype('uint8')`",
    }
}

/// The header and its length. The library would allocate whatever length it claims, and recurse as
/// deep as it nests, so both are looked at first.
fn header(bytes: &[u8]) -> Result<(NpyHeader, usize), ErrorKind> {
    let length = match bytes[6..] {
        [1, _, a, b, ..] => 10 + usize::from(u16::from_le_bytes([a, b])),
        [2 | 3, _, a, b, c, d, ..] => {
            (u32::from_le_bytes([a, b, c, d]) as usize).saturating_add(12)
        }
        _ => return Err(broken("its header is cut short, or of an unknown version")),
    };
    let text = bytes
        .get(..length)
        .filter(|_| length <= LONGEST_HEADER)
        .ok_or_else(|| broken("its header is cut short or too long"))?;
    if text.iter().filter(|byte| b"([{".contains(byte)).count() > MOST_BRACKETS {
        return Err(unsupported("NumPy arrays of records are not read"));
    }
    let header = super::guard::without_panics(|| NpyHeader::from_reader(text)).map_err(broken)?;
    Ok((header.map_err(broken)?, length))
}

impl Format for Boards {
    /// Blocks are a whole number of boards long.
    fn find_cut(&self, _: &[u8]) -> Option<usize> {
        Some(0)
    }

    fn parse(&self, kernel: Kernel, batch: &mut Batch) {
        let (text, rows) = (batch.block.text(), &mut batch.rows);
        kernel.vectorised(
            #[inline(always)]
            |_| {
                let length = self.length();
                let count = text.len() / self.length();
                if self.are_plain_digits(text) {
                    let (copies, slot_of) = rows.store_many(text.as_chunks().0);
                    copies.as_flattened_mut().iter_mut().for_each(|digit| *digit += b'0');
                    rows.push_records(count, length, |index| (slot_of(index), Slot::ABSENT));
                } else {
                    let slots: Vec<Slot> = text
                        .chunks_exact(length)
                        .map(|board| rows.store(self.read(board)))
                        .collect();
                    rows.push_records(count, length, |index| (slots[index], Slot::ABSENT));
                }
            },
        );
        if batch.block.reaches_the_end() && rows.settled < text.len() {
            rows.fail(broken("it ends inside a board"));
        }
        batch.judge(kernel, false);
    }
}
