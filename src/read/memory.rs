//! Boards in memory: an input with nothing left to guess.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;

use super::batch::Batch;
use super::batch::boards::{BoardStore, Slot};
use super::batch::fields::trim;
use super::dump::{BatchReader, Description, Dump, ReadSettings};
use super::keep::Keeping;
use super::npy::element::{ArrayReader, ElementType};
use crate::error::ErrorKind;
use crate::notation::alphabet::Alphabet;
use crate::notation::reader::BoardReader;
use crate::place::Numbering;
use crate::rule::cell::Cells;
use crate::rule::kernel::{Kernel, prefetch};
use crate::rule::size::Size;

/// A trait of its own, so that the texts' lifetime is no part of the type, and an input's may be shortened. It
/// takes many at a time, so that the function that gives them is inlined.
trait Texts: Send + Sync {
    /// Stores the boards with these indices, and adds their slots to `slots`.
    fn store(
        &self,
        indices: &[usize],
        kernel: Kernel,
        alphabet: &Alphabet,
        store: &mut BoardStore,
        slots: &mut Vec<Slot>,
    );
}

struct TextsFromFn<'a, F> {
    count: usize,
    text_at: F,
    texts: PhantomData<&'a [u8]>,
}

impl<'a, F: Fn(usize) -> Option<Cow<'a, [u8]>> + Send + Sync> Texts for TextsFromFn<'a, F> {
    fn store(
        &self,
        indices: &[usize],
        kernel: Kernel,
        alphabet: &Alphabet,
        store: &mut BoardStore,
        slots: &mut Vec<Slot>,
    ) {
        let (mut reader, is_plain) = (BoardReader::new(alphabet), alphabet.has_plain_cells());
        kernel.vectorised(
            #[inline(always)]
            |kernel| {
                for &index in indices {
                    let text = if index < self.count { (self.text_at)(index) } else { None };
                    let text = text.as_deref().unwrap_or_default();
                    slots.push(match <&Cells>::try_from(text) {
                        Ok(board) if is_plain && kernel.has_digits_and_dots(board) => {
                            // Texts mostly lie back to back.
                            prefetch::ahead_of(board);
                            store.store_nine(board)
                        }
                        _ => match reader.read(kernel, trim(text), store.room(1)) {
                            Ok(()) => store.add(1),
                            Err(error) => store.store_damaged(error, Slot::ABSENT),
                        },
                    });
                }
            },
        );
    }
}

/// Boards in memory, as numbers or as text. Their size and symbols are those of
/// [`Options::alphabet`](crate::Options), and are never guessed.
///
/// They can be [validated](Self::validate) and [scored](Self::score) directly, and
/// [`Input::boards`](crate::Input::boards) takes them through any [`Check`](crate::Check).
pub struct Boards<'a> {
    items: Items<'a>,
    picks: Option<&'a [usize]>,
}

enum Items<'a> {
    Numbers(&'a [u8], ElementType),
    Texts(usize, Box<dyn Texts + 'a>),
}

impl<'a> Boards<'a> {
    /// A byte for each cell, board after board. In the usual alphabet, 0 is a blank.
    pub fn digits(cells: &'a [u8]) -> Boards<'a> {
        Boards::numbers(cells, "u1").expect("NumPy has that type")
    }

    /// A number for each cell, of the type that NumPy has this name for, such as `<i8` or `>f4`. `None`
    /// unless that is an integer or a float of up to eight bytes.
    pub fn numbers(bytes: &'a [u8], numpy_type: &str) -> Option<Boards<'a>> {
        let element = ElementType::named(numpy_type).filter(|it| it.is_number())?;
        Some(Boards { items: Items::Numbers(bytes, element), picks: None })
    }

    /// A text for each board, in any spelling.
    pub fn texts<T: AsRef<[u8]> + Sync>(texts: &'a [T]) -> Boards<'a> {
        Boards::from_fn(texts.len(), |index| Some(texts[index].as_ref().into()))
    }

    /// The texts that `text_at` gives for the indices below `count`. `None` is a missing board.
    pub fn from_fn(
        count: usize,
        text_at: impl Fn(usize) -> Option<Cow<'a, [u8]>> + Send + Sync + 'a,
    ) -> Boards<'a> {
        Boards {
            items: Items::Texts(
                count,
                Box::new(TextsFromFn { count, text_at, texts: PhantomData }),
            ),
            picks: None,
        }
    }

    /// The boards with these indices instead, which may repeat. One that does not exist is missing.
    #[must_use]
    pub fn picked(self, indices: &'a [usize]) -> Boards<'a> {
        Boards { picks: Some(indices), ..self }
    }

    /// Fails if the numbers do not make whole boards.
    pub(crate) fn count(&self, size: Size) -> Result<usize, ErrorKind> {
        let count = match self.items {
            Items::Numbers(bytes, element)
                if !bytes.len().is_multiple_of(element.width * size.cells()) =>
            {
                return Err(ErrorKind::broken(
                    "array",
                    format!("its numbers do not make whole {size} boards"),
                ));
            }
            Items::Numbers(bytes, element) => bytes.len() / (element.width * size.cells()),
            Items::Texts(count, _) => count,
        };
        Ok(self.picks.map_or(count, <[_]>::len))
    }

    /// The same, and fails unless each of the `others` has as many.
    pub(crate) fn count_with<'b, 'c: 'b>(
        &self,
        others: impl IntoIterator<Item = &'b Boards<'c>>,
        size: Size,
    ) -> Result<usize, ErrorKind> {
        let rows = self.count(size)?;
        for other in others {
            let solutions = other.count(size)?;
            if solutions != rows {
                return Err(ErrorKind::CountsDiffer {
                    rows: rows as u64,
                    solutions: solutions as u64,
                });
            }
        }
        Ok(rows)
    }

    /// Stores the boards with these indices, and makes `slots` theirs.
    pub(crate) fn store(
        &self,
        indices: Range<usize>,
        kernel: Kernel,
        alphabet: &Alphabet,
        store: &mut BoardStore,
        slots: &mut Vec<Slot>,
    ) {
        let picked = |index: usize| self.picks.map_or(index, |picks| picks[index]);
        slots.clear();
        slots.reserve(indices.len());
        match &self.items {
            &Items::Numbers(bytes, element) => {
                let reader = ArrayReader::new(element, false, alphabet);
                let length = reader.length();
                if self.picks.is_none() {
                    return reader.store(
                        kernel,
                        &bytes[indices.start * length..indices.end * length],
                        store,
                        slots,
                    );
                }
                for index in indices.map(picked) {
                    match bytes.chunks_exact(length).nth(index) {
                        Some(board) => reader.store(kernel, board, store, slots),
                        None => slots.push(Slot::ABSENT),
                    }
                }
            }
            Items::Texts(_, texts) => {
                texts.store(&Vec::from_iter(indices.map(picked)), kernel, alphabet, store, slots)
            }
        }
    }

    /// Makes the batch's rows these boards, with any solutions.
    pub(crate) fn fill(
        &self,
        solutions: Option<&Boards>,
        indices: Range<usize>,
        kernel: Kernel,
        alphabet: &Alphabet,
        batch: &mut Batch,
    ) {
        let (rows, mut slots) = (&mut batch.rows, [(); 2].map(|()| Vec::new()));
        rows.boards.size = alphabet.size();
        for (boards, slots) in [self].into_iter().chain(solutions).zip(&mut slots) {
            boards.store(indices.clone(), kernel, alphabet, &mut rows.boards, slots);
        }
        rows.has_solutions = solutions.is_some();
        let length = alphabet.size().cells() * (1 + usize::from(rows.has_solutions));
        rows.push_records(indices.len(), length, |index| {
            (slots[0][index], slots[1].get(index).copied().unwrap_or(Slot::ABSENT))
        });
    }
}

impl fmt::Debug for Boards<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Boards").finish_non_exhaustive()
    }
}

/// Boards, and perhaps a solution for each.
pub struct InMemory<'a> {
    pub boards: Boards<'a>,
    pub solutions: Option<Boards<'a>>,
}

struct MemoryReader<'a> {
    input: InMemory<'a>,
    alphabet: Alphabet,
    kernel: Kernel,
    count: usize,
    rows_per_block: usize,
}

pub fn dump<'a>(input: InMemory<'a>, settings: &ReadSettings) -> Result<Dump<'a>, ErrorKind> {
    let alphabet = settings.stated.alphabet.clone();
    let count = input.boards.count_with(&input.solutions, alphabet.size())?;
    let description = Description {
        numbering: Numbering::Records,
        keeping: Keeping::Impossible("boards in memory"),
        is_in_memory: true,
        ..Description::new("boards in memory", &alphabet)
    };
    let most = super::text::BLOCK_SIZE / alphabet.size().cells();
    let rows_per_block =
        settings.block_size.unwrap_or(settings.rows_per_block(Some(count as u64)).min(most));
    let reader = MemoryReader { input, alphabet, kernel: settings.kernel, count, rows_per_block };
    Ok(Dump { description, preamble: Vec::new(), reader: Box::new(reader) })
}

impl BatchReader for MemoryReader<'_> {
    fn independent_blocks(&self) -> u64 {
        self.count.div_ceil(self.rows_per_block).max(1) as u64
    }

    fn fetch(&self, number: u64, batch: &mut Batch) {
        let [first, end] =
            [number, number + 1].map(|block| self.count.min(block as usize * self.rows_per_block));
        batch.clear();
        self.input.boards.fill(
            self.input.solutions.as_ref(),
            first..end,
            self.kernel,
            &self.alphabet,
            batch,
        );
        batch.block.is_last = end == self.count;
    }

    /// Fetching has found the rows already.
    fn parse(&self, _: &mut Batch) {}

    /// Rows never span batches.
    fn join(&self, _: &mut Batch) {}
}
