//! NumPy's `.npy` arrays. [`header`] says what they hold, [`element`] decodes their numbers, and
//! [`streams`] hands out their bytes board by board.

pub mod element;
mod header;
mod streams;

use super::dump::{Columns, Description};
use super::text::{Layout, Parser};
use crate::batch::Batch;
use crate::batch::boards::{BoardStore, Slot};
use crate::detect::{Plan, alphabets, unread};
use crate::error::ErrorKind;
use crate::escape::printable;
use crate::limits::{MAX_ROW, SAMPLE_SIZE};
use crate::rule::cell::different_digits;
use crate::rule::kernel::Kernel;
use crate::rule::size::Size;
use crate::source::block::Block;
use crate::source::content::Content;
use crate::spelling::alphabet::Alphabet;
use crate::spelling::field::NAMED_SIDES;
use crate::stated::Stated;
use element::{ArrayReader, ElementType};
use header::ArrayHeader;

/// How many boards show the alphabet.
const SAMPLED_BOARDS: usize = 256;

pub fn is_npy(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x93NUMPY")
}

fn broken(detail: impl std::fmt::Display) -> ErrorKind {
    ErrorKind::broken("NumPy array", detail)
}

fn unsupported(what: &'static str) -> ErrorKind {
    ErrorKind::Unsupported {
        what,
        remedy: "save the boards as integers, as with `array.astype('uint8')`",
    }
}

/// `block` holds the content's first bytes, before and after.
pub fn layout<'a>(
    content: Content<'a>,
    block: &mut Block,
    stated: &Stated,
) -> Result<(Content<'a>, Layout), ErrorKind> {
    let ArrayHeader { element: name, is_fortran_order, shape, length: start } =
        ArrayHeader::parse(block.text())?;
    let name = name.ok_or(unsupported("NumPy arrays of records are not read"))?;
    match name.trim_start_matches(['<', '>', '|', '=']) {
        "O" | "O4" | "O8" => {
            return Err(unsupported(
                "a NumPy array of objects is not read, as unpickling it could run code",
            ));
        }
        "b1" | "?" => return Err(ErrorKind::no_boards_because("it is an array of booleans")),
        _ => {}
    }
    let (element, size) = (ElementType::named(&name), stated.alphabet.size());
    let (count, axes) = count_boards(&shape, element.is_some_and(ElementType::is_long_text), size)?;
    if stated.columns().any(|column| Some(column) != stated.board.as_ref() || !column.is_first()) {
        return Err(ErrorKind::NoColumns { contents: "bare boards" });
    }
    let reader_of = |alphabet: &Alphabet| {
        element
            .map(|it| ArrayReader::new(it, axes == 0, alphabet))
            .filter(|it| it.length() <= MAX_ROW)
    };
    let usual =
        reader_of(&stated.alphabet).ok_or(unsupported("a NumPy array of this type is not read"))?;
    let record_length = usual.length();
    let length =
        count.checked_mul(record_length as u64).and_then(|bytes| bytes.checked_add(start as u64));
    let length =
        length.ok_or_else(|| broken("its header claims more boards than a file can hold"))?;
    if let Some(found) = content.length().filter(|&found| found != length) {
        let whole = found.saturating_sub(start as u64) / record_length as u64;
        return Err(broken(format!(
            "its header claims {count} boards in {length} bytes, but it has {whole} in {found}"
        )));
    }
    let mut content =
        if content.length().is_some() { content } else { streams::exactly(length, content) };
    if is_fortran_order && axes > 0 {
        content = streams::transposed(
            content,
            start,
            count,
            record_length / size.cells(),
            size,
            axes == 2,
        )
        .map_err(ErrorKind::Read)?;
    }
    content.peek(SAMPLE_SIZE.max(start + record_length), block);

    let data = block.text().get(start..).ok_or_else(|| broken("it ends in its header"))?;
    let sample = &data[..(data.len() / record_length).min(SAMPLED_BOARDS) * record_length];
    let whole = |alphabet: &Alphabet| {
        reader_of(alphabet)
            .iter()
            .flat_map(|it| boards_in(sample, it))
            .flatten()
            .collect::<Vec<_>>()
    };
    // Puzzles that can be read settle it, and spare a look at each number as text.
    let is_settled = whole(&stated.alphabet).len() * record_length == sample.len();
    let texts = usual.texts(if is_settled { &[] } else { sample });
    let alphabet =
        alphabets::guess(&texts.all().fields().collect::<Vec<_>>().join(&b' '), stated, whole);
    let reader = reader_of(&alphabet).unwrap_or(usual);
    let boards = boards_in(sample, &reader);
    if axes == 0 && reader.has_only_other_texts(sample, count) {
        return Err(ErrorKind::no_boards_because("it is an array of other texts"));
    }
    if (count, axes) == (size.side() as u64, 2)
        && boards.iter().flatten().all(|it| different_digits(it.clone()) <= 1 && it.contains(&b'1'))
    {
        return Err(ErrorKind::no_boards_because(
            "it is one one-hot board; save its `argmax` instead",
        ));
    }
    // Its blocks have a fixed number of boards, and cannot hold one back for its pair.
    let plan = Plan { is_paired: false, ..Plan::of_boards(boards, &alphabet, stated)? };
    let form = format!("NumPy array of {}, shape {shape:?}", printable(name.as_bytes()));
    let description = Description::new(form, &plan, Columns::None).of_binary("NumPy");
    Ok((content, Layout::new(reader, description, start, record_length)))
}

/// Whether an array in which no boards were found has some in another shape: one-hot, or (N, 2, 81), say.
pub fn may_hold_boards(sample: &[u8], alphabet: &Alphabet) -> Option<bool> {
    let (header, size) = (ArrayHeader::parse(sample).ok()?, alphabet.size());
    let axes = axes_of(&header.shape);
    if is_one_hot(&axes, size) || is_one_hot(axes.get(1..)?, size) {
        return Some(true);
    }
    let (element, data) = (ElementType::named(&header.element?)?, sample.get(header.length..)?);
    let length = (data.len() / element.width).min(unread::column::SAMPLED_CELLS) * element.width;
    let texts = ArrayReader::new(element, false, alphabet).texts(&data[..length]);
    let values = Vec::from_iter(texts.all().fields());
    let fits = |alphabet| unread::column::are_cells_of_boards(&values, alphabet, axes.len() == 1);
    // A board's cells do not lie together in (N, 81, 2).
    let side = size.side() as u64;
    let has_its_axes = axes.windows(1).chain(axes.windows(2)).any(|it| is_a_board(it, side));
    let cells = values.iter().map(|value| alphabet.cell(value)).collect::<Option<Vec<_>>>();
    let has_all_digits = cells.is_some_and(|it| u64::from(different_digits(it)) == side);
    Some(
        (axes.len() > 1 && has_its_axes && has_all_digits)
            || fits(alphabet)
            || fits(&Alphabet::tokens(size)),
    )
}

/// An axis of length 1 after the first, such as the channel in (N, 9, 9, 1), moves no byte and is left out.
fn axes_of(shape: &[u64]) -> Vec<u64> {
    let others = shape.iter().skip(1).filter(|&&length| length != 1);
    shape.first().into_iter().chain(others).copied().collect()
}

fn is_a_board(axes: &[u64], side: u64) -> bool {
    axes == [side * side] || axes == [side, side]
}

/// Whether these axes are a board's, with one more for the digits before or after them, or are all that in one.
fn is_one_hot(axes: &[u64], size: Size) -> bool {
    let side = size.side() as u64;
    let fits = |(classes, board): (&u64, &[u64])| {
        (side..=side + 2).contains(classes) && is_a_board(board, side)
    };
    // At smaller sizes, too many other arrays have such a length.
    let is_flat = side >= 9 && (side..=side + 2).any(|classes| axes == [classes * side * side]);
    is_flat || axes.split_first().is_some_and(fits) || axes.split_last().is_some_and(fits)
}

/// `None` for each that is damaged.
fn boards_in(sample: &[u8], reader: &ArrayReader) -> Vec<Option<Vec<u8>>> {
    let (mut store, mut slots) = (BoardStore::of(reader.alphabet.size()), Vec::new());
    reader.store(Kernel::best(), sample, &mut store, &mut slots);
    slots.into_iter().map(|slot| Some(store.board(&[], slot).ok()?.into())).collect()
}

/// How many boards an array of this shape has, and how many axes each takes: none if it is one text.
fn count_boards(shape: &[u64], is_long_text: bool, size: Size) -> Result<(u64, usize), ErrorKind> {
    let (axes, side, cells) = (axes_of(shape), size.side() as u64, size.cells() as u64);
    let has_side = |other: &usize| axes.len() > 1 && is_a_board(&axes[1..], *other as u64);
    match &axes[..] {
        [] | [_] if is_long_text => Ok((axes.iter().product(), 0)),
        board if !is_long_text && is_a_board(board, side) => Ok((1, board.len())),
        [count, board @ ..] if is_a_board(board, side) => Ok((*count, board.len())),
        [_, inner @ ..] if is_one_hot(inner, size) => Err(ErrorKind::no_boards_because(format!(
            "its shape {shape:?} is that of one-hot boards or of logits; save their `argmax` instead"
        ))),
        // A flat array of 16 or 64 numbers for each item is too common to be taken for small boards.
        _ => Err(match NAMED_SIDES.into_iter().find(has_side) {
            Some(found) if axes.len() == 3 => ErrorKind::OtherSize { side: found, checked: size },
            Some(found) => ErrorKind::no_boards_because(format!(
                "its shape is {shape:?}, not (N, {cells}) or (N, {side}, {side}); for {found}x{found} boards, state their size"
            )),
            None => ErrorKind::no_boards_because(format!(
                "its shape is {shape:?}, not (N, {cells}) or (N, {side}, {side})"
            )),
        }),
    }
}

impl Parser for ArrayReader {
    /// Blocks are a whole number of boards long.
    fn find_cut(&self, _: &[u8]) -> Option<usize> {
        Some(0)
    }

    fn parse(&self, kernel: Kernel, batch: &mut Batch) {
        let (text, rows, mut slots) = (batch.block.text(), &mut batch.rows, Vec::new());
        self.store(kernel, text, &mut rows.boards, &mut slots);
        rows.push_records(slots.len(), self.length(), |index| (slots[index], Slot::ABSENT));
        if batch.block.reaches_the_end() && rows.settled < text.len() {
            rows.fail(broken("it ends inside a board"));
        }
    }
}
