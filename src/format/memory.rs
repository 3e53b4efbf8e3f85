//! Boards in memory: an input with nothing left to guess.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;

use super::dump::{BatchReader, Columns, Description, Dump, ReadSettings};
use super::npy::element::{ArrayReader, ElementType};
use crate::batch::Batch;
use crate::batch::boards::{BoardStore, Slot};
use crate::batch::fields::trim;
use crate::detect::Plan;
use crate::error::ErrorKind;
use crate::rule::cell::Cells;
use crate::rule::kernel::{Kernel, prefetch};
use crate::rule::size::Size;
use crate::spelling::alphabet::Alphabet;
use crate::spelling::vector::BoardReader;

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
        let (mut reader, is_plain) =
            (BoardReader::new(kernel, alphabet), alphabet.has_plain_cells());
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
                        _ => match reader.read(trim(text), store.room(1)) {
                            // The cells that could be read still count in a score.
                            Err(error) if error.has_all_cells() => {
                                let remains = store.add(1);
                                store.store_damaged(error, remains)
                            }
                            outcome => store.add_outcome(outcome),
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
    maps: Option<&'a [String]>,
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
        Some(Boards { items: Items::Numbers(bytes, element), picks: None, maps: None })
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
            maps: None,
        }
    }

    /// The boards with these indices instead, which may repeat. One that does not exist is missing.
    #[must_use]
    pub fn picked(self, indices: &'a [usize]) -> Boards<'a> {
        Boards { picks: Some(indices), ..self }
    }

    /// The same boards as jigsaws, each with the map of regions that has its index. An empty map stands for
    /// the usual boxes, and a bad one makes its board malformed.
    #[must_use]
    pub fn with_regions(self, maps: &'a [String]) -> Boards<'a> {
        Boards { maps: Some(maps), ..self }
    }

    pub(crate) fn has_maps(&self) -> bool {
        self.maps.is_some()
    }

    /// Fails if the numbers do not make whole boards, or the maps are not one for each.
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
        if let Some(maps) = self.maps.filter(|maps| maps.len() != count) {
            return Err(ErrorKind::MapCount { boards: count, maps: maps.len() });
        }
        Ok(self.picks.map_or(count, <[_]>::len))
    }

    /// Counts the boards, and fails unless each of the `others` has as many.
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
                let reader = ArrayReader::new(element, false, alphabet).with_nan_as_blank();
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
        if let Some(maps) = self.maps {
            for index in indices.clone().map(|index| self.picks.map_or(index, |picks| picks[index]))
            {
                rows.maps.push(maps.get(index).map_or(&[], String::as_bytes));
            }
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
    let description = Description::new("boards in memory", &Plan::bare(&alphabet), Columns::None);
    let description =
        Description { is_in_memory: true, ..description.of_binary("boards in memory") };
    let most = super::text::BLOCK_SIZE / alphabet.size().cells();
    let rows_per_block =
        settings.block_size.unwrap_or(settings.rows_per_block(Some(count as u64)).min(most));
    let reader = MemoryReader { input, alphabet, kernel: settings.kernel, count, rows_per_block };
    Ok(Dump::new(description, reader))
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
}
