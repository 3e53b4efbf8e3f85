//! The rows of one block, as offsets into its text.

use crate::rule::cell::Cells;
use crate::rule::parse::{Damage, ParseError};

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

    pub fn is_in_text(self) -> bool {
        self.0 < Slot::SPELLED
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

/// Why the rows stop before the block does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// A row goes on in the next block.
    Unfinished,
    TooLong,
}

#[derive(Default)]
pub struct Rows {
    pub list: Vec<Row>,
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
        self.list.clear();
        self.spelled.clear();
        self.damaged.clear();
        self.spanning.clear();
        (self.lines, self.skipped_lines, self.stop) = (0, 0, None);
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
        let in_text = text.get(slot.0 as usize..).and_then(<[u8]>::first_chunk);
        in_text.unwrap_or_else(|| {
            self.spelled.get(slot.0.wrapping_sub(Slot::SPELLED) as usize).unwrap_or(&[b'?'; 81])
        })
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
