//! The rows of one batch, as offsets into its text.

use std::ops::Range;

use super::fields::Fields;
use crate::error::ErrorKind;
use crate::notation::damage::{Damage, ParseError};
use crate::read::limits::MAX_BATCH_ROWS;
use crate::read::text::line_kind::{holds_a_board, resembles_a_grid_row};
use crate::rule::cell::Cells;
use crate::rule::kernel::{LANES, Lanes};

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

    #[inline(always)]
    pub fn is_damaged(self) -> bool {
        self.0 >= Slot::DAMAGED
    }

    /// Where it is in the text, if it stands there as 81 plain characters.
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
    /// The row `steps` lines further down, if all between are like this one.
    #[inline(always)]
    pub(in crate::read) fn moved_down(self, steps: u32) -> Row {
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

/// Why the rows stop before the text does, other than that a row goes on in the next block.
#[derive(Debug)]
pub enum Stop {
    /// The rest has to wait for another batch.
    Full,
    /// The input cannot be read further. The trouble lies this many lines after the last row.
    Failed(ErrorKind, u32),
}

/// Something that reading came across, and that may deserve a warning.
#[derive(Clone, Copy, Debug)]
pub enum Oddity {
    SpanningRow,
    SkippedBoard,
    SkippedGridRow,
    ExtraBoard,
    SkippedSiblings,
}

/// For each [`Oddity`]: how often it was met, and on which line first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Oddities([Option<(u64, u64)>; 5]);

impl Oddities {
    pub fn note(&mut self, oddity: Oddity, line: u32) {
        let (count, first) = self.0[oddity as usize].get_or_insert((0, line.into()));
        (*count, *first) = (*count + 1, u64::from(line).min(*first));
    }

    /// Adds those of a later stretch, whose line 0 is `first_line`.
    pub fn add(&mut self, later: &Oddities, first_line: u64) {
        for (sum, later) in self.0.iter_mut().zip(later.0) {
            if let Some((count, first)) = later {
                sum.get_or_insert((0, first_line + first)).0 += count;
            }
        }
    }

    pub fn count_and_first(&self, oddity: Oddity) -> Option<(u64, u64)> {
        self.0[oddity as usize]
    }
}

#[derive(Clone, Copy)]
pub struct Checkpoint {
    pub rows: usize,
    carried: usize,
    lines: u32,
}

/// Where an input numbers its records, every "line" here is a record.
#[derive(Default)]
pub struct RowList {
    pub(in crate::read) listed: Vec<Row>,
    /// How many rows follow the first at a fixed stride. Often all do, so they are not listed.
    pub strided: u32,
    spelled: Vec<Cells>,
    damaged: Vec<ParseError>,
    /// The carried columns of each row in turn.
    pub carried: Fields,
    /// The bytes that the rows and the skipped lines cover. The rest belongs to a later batch.
    pub settled: usize,
    /// The lines in those bytes.
    pub lines: u32,
    pub skipped_lines: u32,
    /// The rows that no fast path took, so that tests can tell whether those fire.
    pub careful_rows: usize,
    pub oddities: Oddities,
    pub stop: Option<Stop>,
}

impl RowList {
    pub fn clear(&mut self) {
        self.listed.clear();
        self.spelled.clear();
        self.damaged.clear();
        self.carried.clear();
        self.strided = 0;
        self.settled = 0;
        self.lines = 0;
        self.skipped_lines = 0;
        self.careful_rows = 0;
        self.oddities = Oddities::default();
        self.stop = None;
    }

    /// Adds a row that starts on the current line.
    #[inline]
    pub fn push(&mut self, bytes: Range<usize>, board: Slot, solution: Slot) {
        let (start, end) = (bytes.start as u32, bytes.end as u32);
        self.listed.push(Row { start, end, line: self.lines, board, solution });
    }

    /// Makes the rows `count` records of one length, with the board and solution that `slots` gives.
    #[inline(always)]
    pub fn push_records(
        &mut self,
        count: usize,
        length: usize,
        slots: impl Fn(usize) -> (Slot, Slot),
    ) {
        self.listed.extend((0..count).map(|index| {
            let start = (index * length) as u32;
            let (board, solution) = slots(index);
            Row { start, end: start + length as u32, line: index as u32, board, solution }
        }));
        (self.settled, self.lines) = (count * length, count as u32);
    }

    /// Whether no more rows should be added. If so, that becomes the reason to stop.
    #[inline]
    pub fn stops_as_full(&mut self) -> bool {
        if self.listed.len() >= MAX_BATCH_ROWS {
            self.stop = Some(Stop::Full);
        }
        self.stop.is_some()
    }

    /// How far the list has come, to [go back](Self::go_back) to.
    #[inline]
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { rows: self.listed.len(), carried: self.carried.count(), lines: self.lines }
    }

    /// Forgets the rows that were added since.
    pub fn go_back(&mut self, to: Checkpoint) {
        self.listed.truncate(to.rows);
        self.carried.truncate(to.carried);
        self.lines = to.lines;
    }

    pub fn fail(&mut self, trouble: ErrorKind) {
        self.stop = Some(Stop::Failed(trouble, 0));
    }

    /// Notes whether text that is about to be skipped looks like a board or a grid's row.
    pub fn note_skipped(&mut self, line: &[u8]) {
        if let Some(oddity) = oddity_of_skipped(line) {
            self.oddities.note(oddity, self.lines);
        }
    }

    pub fn count(&self) -> usize {
        self.listed.len() + self.strided as usize
    }

    /// Whether row `n` is on line `n`.
    pub fn has_a_row_on_every_line(&self) -> bool {
        let is_in_place = |(index, row): (usize, &Row)| {
            row.line == index as u32 + if index == 0 { 0 } else { self.strided }
        };
        self.listed.iter().enumerate().fold(true, |all, row| all & is_in_place(row))
    }

    #[inline(always)]
    pub fn row(&self, index: usize) -> Row {
        match index.checked_sub(self.strided as usize) {
            Some(listed @ 1..) => self.listed[listed],
            _ => self.listed[0].moved_down(index as u32),
        }
    }

    pub(in crate::read) fn list_strided(&mut self) {
        if let strided @ 1.. = std::mem::take(&mut self.strided) {
            let first = self.listed[0];
            self.listed.splice(1..1, (1..=strided).map(|steps| first.moved_down(steps)));
        }
    }

    /// Points the kernel's lanes at one slot of each row from `first` on, as far as there are rows.
    #[inline(always)]
    pub fn gather<'a>(
        &'a self,
        text: &'a [u8],
        first: usize,
        slot: impl Fn(Row) -> Slot,
        lanes: &mut Lanes<'a>,
    ) {
        let strided = self.strided as usize;
        if first + LANES <= strided {
            let row = self.row(first);
            let length = (row.end - row.start) as usize;
            let rows = text[row.start as usize..][..LANES * length].chunks_exact(length);
            let offset = (slot(row).0 - row.start) as usize;
            for (cells, row) in lanes.iter_mut().zip(rows) {
                *cells = row[offset..].first_chunk().expect("strided rows have one shape");
            }
        } else if first > strided {
            for (cells, row) in lanes.iter_mut().zip(&self.listed[first - strided..]) {
                *cells = self.cells(text, slot(*row));
            }
        } else {
            for (cells, index) in lanes.iter_mut().zip(first..self.count()) {
                *cells = self.cells(text, slot(self.row(index)));
            }
        }
    }

    pub fn skip(&mut self, lines: u32) {
        self.lines += lines;
        self.skipped_lines += lines;
    }

    #[inline]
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

    /// Stores boards in one go. Returns their copies, and where the one with a given index is.
    #[inline(always)]
    pub fn store_many(
        &mut self,
        boards: &[Cells],
    ) -> (&mut [Cells], impl Fn(usize) -> Slot + use<>) {
        let first = self.spelled.len();
        self.spelled.extend_from_slice(boards);
        (&mut self.spelled[first..], move |index| Slot(Slot::SPELLED + (first + index) as u32))
    }

    /// Gives each row the next of these solutions, or none once they run out.
    pub fn set_solutions(
        &mut self,
        mut solutions: impl Iterator<Item = Result<Cells, ParseError>>,
    ) {
        self.list_strided();
        for index in 0..self.listed.len() {
            self.listed[index].solution =
                solutions.next().map_or(Slot::ABSENT, |it| self.store(it));
        }
    }

    /// The side of the boards of another size, and how many rows have one.
    pub fn other_sizes(&self) -> Option<(usize, usize)> {
        let damage = |row: &Row| self.damaged.get(row.board.0.checked_sub(Slot::DAMAGED)? as usize);
        let mut sides = self.listed.iter().filter_map(|row| damage(row)?.other_size());
        sides.next().map(|side| (side, 1 + sides.count()))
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

    #[inline(always)]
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

pub fn oddity_of_skipped(line: &[u8]) -> Option<Oddity> {
    if holds_a_board(line) {
        Some(Oddity::SkippedBoard)
    } else {
        resembles_a_grid_row(line).then_some(Oddity::SkippedGridRow)
    }
}
