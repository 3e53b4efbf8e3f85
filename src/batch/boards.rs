//! Where the boards of one batch are: in its text, or beside it.

use crate::rule::cell::Cells;
use crate::rule::kernel::Kernel;
use crate::rule::size::{MAX_CELLS, Size};
use crate::spelling::alphabet::Alphabet;
use crate::spelling::parse_error::{ParseError, ParseErrorKind};

/// What a kernel gets for a damaged board: bytes that it will not accept.
static NO_CELLS: [u8; MAX_CELLS] = [0; MAX_CELLS];

/// Where a board is: in the block's text, or, if it had to be spelled out or is damaged, beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot(u32);

impl Slot {
    // No block comes near a gigabyte, so these never pass for offsets.
    const BESIDE: u32 = 1 << 30;
    const DAMAGED: u32 = 1 << 31;
    pub const ABSENT: Slot = Slot(u32::MAX);

    #[inline(always)]
    pub fn in_text(offset: usize) -> Slot {
        Slot(offset as u32)
    }

    #[inline(always)]
    pub fn is_damaged(self) -> bool {
        self.0 >= Slot::DAMAGED
    }

    /// Where it is in the text, if it stands there with one byte for each cell.
    #[inline(always)]
    pub fn offset(self) -> Option<usize> {
        (self.0 < Slot::BESIDE).then_some(self.0 as usize)
    }

    /// The slot so many bytes further on. An absent one stays absent.
    #[inline(always)]
    pub fn moved(self, bytes: usize) -> Slot {
        Slot(self.0.saturating_add(bytes as u32))
    }
}

#[derive(Default)]
pub struct BoardStore {
    pub size: Size,
    /// The boards beside the text, back to back. Only the first `used` bytes count, so that a batch
    /// that is reused need not zero them again.
    cells: Vec<u8>,
    used: usize,
    /// Each with the slot of such cells as could be read, or an absent one.
    damaged: Vec<(ParseError, Slot)>,
    /// The text with a cell for each byte, unless the kernel knows the input's own symbols.
    translated: Vec<u8>,
    is_translated: bool,
}

impl BoardStore {
    pub fn of(size: Size) -> BoardStore {
        BoardStore { size, ..BoardStore::default() }
    }

    pub fn clear(&mut self) {
        (self.used, self.is_translated) = (0, false);
        self.damaged.clear();
    }

    /// From now on, a slot in the text gives the cells that the bytes there stand for.
    pub fn translate(&mut self, kernel: Kernel, text: &[u8], alphabet: &Alphabet) {
        self.is_translated = !alphabet.is_the_kernels();
        if self.is_translated {
            self.translated.resize(text.len(), 0);
            kernel.translate(alphabet.narrow(), text, &mut self.translated);
        }
    }

    /// Room for so many boards, which are only stored once they are [added](Self::add).
    #[inline(always)]
    pub fn room(&mut self, boards: usize) -> &mut [u8] {
        let end = self.used + boards * self.size.cells();
        if self.cells.len() < end {
            self.cells.resize(end.next_multiple_of(4096), 0);
        }
        &mut self.cells[self.used..end]
    }

    /// Stores what was written into the [room](Self::room), and returns the slot of the first board.
    #[inline(always)]
    pub fn add(&mut self, boards: usize) -> Slot {
        let slot = Slot(Slot::BESIDE + self.used as u32);
        self.used += boards * self.size.cells();
        slot
    }

    #[inline]
    pub fn store(&mut self, board: Result<impl AsRef<[u8]>, ParseError>) -> Slot {
        match board {
            Ok(cells) if cells.as_ref().len() == 81 => self.store_nine(cells.as_ref()),
            Ok(cells) => {
                self.room(1).copy_from_slice(cells.as_ref());
                self.add(1)
            }
            Err(error) => self.store_damaged(error, Slot::ABSENT),
        }
    }

    /// Stores the board that was read into the [room](Self::room), or what was wrong with it.
    #[inline(always)]
    pub fn add_outcome(&mut self, outcome: Result<(), ParseError>) -> Slot {
        match outcome {
            Ok(()) => self.add(1),
            Err(error) => self.store_damaged(error, Slot::ABSENT),
        }
    }

    /// Stores the cells of a 9x9 board, by a copy of a fixed size.
    #[inline(always)]
    pub fn store_nine(&mut self, cells: &[u8]) -> Slot {
        let (start, end) = (self.used, self.used + 81);
        match self.cells.get_mut(start..end) {
            Some(room) => room.copy_from_slice(&cells[..81]),
            None => self.room(1).copy_from_slice(&cells[..81]),
        }
        self.used = end;
        Slot(Slot::BESIDE + start as u32)
    }

    /// `remains` has the cells that could be read, if the board has the right number of them.
    pub fn store_damaged(&mut self, error: ParseError, remains: Slot) -> Slot {
        self.damaged.push((error, remains));
        Slot(Slot::DAMAGED + self.damaged.len() as u32 - 1)
    }

    /// What the slots in the text refer to. `cells` and `nine` must be given this.
    #[inline(always)]
    pub fn source<'a>(&'a self, text: &'a [u8]) -> &'a [u8] {
        if self.is_translated { &self.translated } else { text }
    }

    /// The bytes to give a kernel, if a board has `count` of them.
    #[inline(always)]
    pub fn cells<'a>(&'a self, source: &'a [u8], slot: Slot, count: usize) -> &'a [u8] {
        let at = |bytes: &'a [u8], offset: u32| {
            bytes.get(offset as usize..(offset as usize).wrapping_add(count))
        };
        at(source, slot.0)
            .or_else(|| at(&self.cells, slot.0.wrapping_sub(Slot::BESIDE)))
            .unwrap_or(&NO_CELLS[..count])
    }

    #[inline(always)]
    pub fn nine<'a>(&'a self, source: &'a [u8], slot: Slot) -> &'a Cells {
        self.cells(source, slot, 81).try_into().expect("81 cells were asked for")
    }

    #[inline(always)]
    pub fn board<'a>(&'a self, text: &'a [u8], slot: Slot) -> Result<&'a [u8], ParseError> {
        match slot.is_damaged() {
            true => {
                Err(self.damage(slot).map_or(ParseErrorKind::Missing.into(), |(error, _)| *error))
            }
            false => Ok(self.cells(self.source(text), slot, self.size.cells())),
        }
    }

    /// These boards, if they are 9x9 and were stored one straight after the other.
    #[inline(always)]
    pub fn run_of_81(
        &self,
        slots: impl ExactSizeIterator<Item = Slot> + Clone,
    ) -> Option<&[Cells]> {
        let first =
            slots.clone().next().filter(|it| !it.is_damaged() && self.size == Size::NINE)?;
        let run = self
            .cells
            .get(first.0.checked_sub(Slot::BESIDE)? as usize..)?
            .get(..81 * slots.len())?;
        let strays = slots
            .enumerate()
            .fold(0, |strays, (index, slot)| strays | (slot.0 ^ (first.0 + 81 * index as u32)));
        (strays == 0).then_some(run.as_chunks().0)
    }

    /// A board's cells, with a zero for each that could not be read.
    #[inline(always)]
    pub fn remains<'a>(&'a self, text: &'a [u8], slot: Slot) -> &'a [u8] {
        let slot = self.damage(slot).map_or(slot, |(_, remains)| *remains);
        self.cells(self.source(text), slot, self.size.cells())
    }

    #[inline(always)]
    fn damage(&self, slot: Slot) -> Option<&(ParseError, Slot)> {
        self.damaged.get(slot.0.checked_sub(Slot::DAMAGED)? as usize)
    }
}
