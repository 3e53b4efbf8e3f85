//! The rows of one block, as offsets into its text.

use crate::rule::cell::Cells;
use crate::rule::damage::{Damage, ParseError};
use crate::rule::kernel::{BATCH, Batch};

/// Where a board is: in the block's text, or, if it had to be spelled out or is damaged, beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot(u32);

impl Slot {
    // No block comes near a gigabyte, so these never pass for offsets.
    const SPELLED: u32 = 1 << 30;
    const DAMAGED: u32 = 1 << 31;
    pub const ABSENT: Slot = Slot(u32::MAX);

    #[inline(always)]
    pub fn in_text(offset: usize) -> Slot {
        Slot(offset as u32)
    }

    /// Where it is in the text, if it was guessed to be there.
    pub fn offset(self) -> Option<usize> {
        (self.0 < Slot::SPELLED).then_some(self.0 as usize)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub start: u32,
    /// After its line end.
    pub end: u32,
    /// Within the block, from 0.
    pub line: u32,
    pub board: Slot,
    pub solution: Slot,
}

impl Row {
    /// The twin of this guessed row that is `steps` lines further down.
    #[inline(always)]
    pub(super) fn moved_down(self, steps: u32) -> Row {
        let bytes = steps * (self.end - self.start);
        Row {
            start: self.start + bytes,
            end: self.end + bytes,
            line: self.line + steps,
            board: Slot(self.board.0 + bytes),
            solution: Slot(self.solution.0.saturating_add(bytes)),
        }
    }
}

/// Why the rows stop before the block does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// A row goes on in the next block.
    Unfinished,
    TooLong,
}

#[derive(Default)]
pub struct Rows {
    pub(super) listed: Vec<Row>,
    /// How many rows after the first are its twins. Often that is all of them, so they are not listed.
    pub(super) twins: u32,
    spelled: Vec<Cells>,
    damaged: Vec<ParseError>,
    /// The lines before the stop, or all of them.
    pub lines: u32,
    pub skipped_lines: u32,
    /// The first line of each row that spans several inside quotes.
    pub spanning: Vec<u32>,
    /// With the offset of the row that it happens at.
    pub stop: Option<(Stop, usize)>,
}

impl Rows {
    pub fn clear(&mut self) {
        self.listed.clear();
        self.spelled.clear();
        self.damaged.clear();
        self.spanning.clear();
        (self.twins, self.lines, self.skipped_lines, self.stop) = (0, 0, 0, None);
    }

    pub fn count(&self) -> usize {
        self.listed.len() + self.twins as usize
    }

    #[inline(always)]
    pub fn row(&self, index: usize) -> Row {
        match index.checked_sub(self.twins as usize) {
            Some(listed @ 1..) => self.listed[listed],
            _ => self.listed[0].moved_down(index as u32),
        }
    }

    pub(super) fn list_twins(&mut self) {
        if let twins @ 1.. = std::mem::take(&mut self.twins) {
            let first = self.listed[0];
            self.listed.splice(1..1, (1..=twins).map(|steps| first.moved_down(steps)));
        }
    }

    /// Points the batch at one slot of each row from `first` on, as far as there are rows.
    #[inline(always)]
    pub fn gather<'a>(
        &'a self,
        text: &'a [u8],
        first: usize,
        slot: impl Fn(Row) -> Slot,
        batch: &mut Batch<'a>,
    ) {
        let twins = self.twins as usize;
        if first + BATCH <= twins {
            let row = self.row(first);
            let length = (row.end - row.start) as usize;
            let rows = text[row.start as usize..][..BATCH * length].chunks_exact(length);
            let offset = (slot(row).0 - row.start) as usize;
            for (cells, row) in batch.iter_mut().zip(rows) {
                *cells = row[offset..].first_chunk().expect("a twin has the same shape");
            }
        } else if first > twins {
            for (cells, row) in batch.iter_mut().zip(&self.listed[first - twins..]) {
                *cells = self.cells(text, slot(*row));
            }
        } else {
            for (cells, index) in batch.iter_mut().zip(first..self.count()) {
                *cells = self.cells(text, slot(self.row(index)));
            }
        }
    }

    pub fn skip(&mut self, lines: u32) {
        self.lines += lines;
        self.skipped_lines += lines;
    }

    pub fn store(&mut self, board: Result<Cells, ParseError>) -> Slot {
        match board {
            Ok(cells) => {
                self.spelled.push(cells);
                Slot(Slot::SPELLED + self.spelled.len() as u32 - 1)
            }
            Err(error) => {
                self.damaged.push(error);
                Slot(Slot::DAMAGED + self.damaged.len() as u32 - 1)
            }
        }
    }

    /// The bytes to give a kernel. For a damaged board, these are bytes that it will not accept.
    #[inline(always)]
    pub fn cells<'a>(&'a self, text: &'a [u8], slot: Slot) -> &'a Cells {
        match text
            .get(slot.0 as usize..(slot.0 as usize).wrapping_add(81))
            .and_then(<[u8]>::first_chunk)
        {
            Some(cells) => cells,
            None => self.cells_beside(slot),
        }
    }

    #[cold]
    #[inline(never)]
    fn cells_beside(&self, slot: Slot) -> &Cells {
        self.spelled.get(slot.0.wrapping_sub(Slot::SPELLED) as usize).unwrap_or(&[b'?'; 81])
    }

    pub fn board<'a>(&'a self, text: &'a [u8], slot: Slot) -> Result<&'a Cells, ParseError> {
        match slot.0.checked_sub(Slot::DAMAGED) {
            Some(index) => {
                Err(self.damaged.get(index as usize).copied().unwrap_or(Damage::Missing.into()))
            }
            None => Ok(self.cells(text, slot)),
        }
    }
}
