//! The rows of one batch, as offsets into its text.

use std::ops::Range;

use super::fields::Fields;
use crate::error::ErrorKind;

use super::boards::{BoardStore, Slot};
use crate::limits::MAX_BATCH_ROWS;
use crate::spelling::alphabet::Alphabet;
use crate::spelling::finder::has_a_board;
use crate::spelling::grid::is_a_row;

use crate::rule::kernel::LANES;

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
    pub fn moved_down(self, steps: u32) -> Row {
        let bytes = steps * (self.end - self.start);
        Row {
            start: self.start + bytes,
            end: self.end + bytes,
            line: self.line + steps,
            board: self.board.moved(bytes as usize),
            solution: self.solution.moved(bytes as usize),
        }
    }
}

/// Why the rows stop before the text does, other than that a row goes on in the next block.
#[derive(Debug)]
pub enum EarlyEnd {
    /// The rest has to wait for another batch.
    Full,
    /// The input cannot be read further. The error lies this many lines after the last row.
    Failed(ErrorKind, u32),
}

/// The comments that have a board in them, or rows of one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Comments {
    first_line: Option<u64>,
    /// A whole board counts for all its rows.
    rows: usize,
}

impl Comments {
    pub fn note(&mut self, comment: &[u8], line: u64, alphabet: &Alphabet) {
        let rows = match () {
            _ if has_a_board(comment, alphabet) => alphabet.size().side(),
            _ => usize::from(is_a_row(comment, alphabet)),
        };
        self.add(Comments { first_line: (rows > 0).then_some(0), rows }, line);
    }

    /// Adds the comments of a later text, whose line 0 has this number.
    pub fn add(&mut self, later: Comments, first_line: u64) {
        self.first_line = self.first_line.or(later.first_line.map(|line| first_line + line));
        self.rows += later.rows;
    }

    /// The line of the first, if they make up a board.
    pub fn first_board(&self, alphabet: &Alphabet) -> Option<u64> {
        self.first_line.filter(|_| self.rows >= alphabet.size().side())
    }
}

/// Where an input numbers its records, every "line" here is a record.
#[derive(Default)]
pub struct RowList {
    pub listed: Vec<Row>,
    /// How many rows follow the first at a fixed stride. Often all do, so they are not listed.
    pub strided: u32,
    pub boards: BoardStore,
    /// Each row has a solution to be judged, even if that is absent.
    pub has_solutions: bool,
    /// The carried columns of each row in turn.
    pub carried: Fields,
    /// The id of each row, if that is compared with another file's.
    pub ids: Fields,
    /// The map of each row's regions, if rows have their own.
    pub maps: Fields,
    /// The bytes that the rows and the skipped lines cover. The rest belongs to a later batch.
    pub settled: usize,
    /// The lines in those bytes.
    pub lines: u32,
    pub skipped_lines: u32,
    /// The rows that no fast path took, so that tests can tell whether those fire.
    pub careful_rows: usize,
    /// Where each malformed row of a table starts that has more or fewer fields than the others.
    pub ragged: Vec<u32>,
    pub comments: Comments,
    /// Set if the list may have fewer rows than usual.
    pub limit: Option<usize>,
    pub stop: Option<EarlyEnd>,
}

impl RowList {
    pub fn clear(&mut self) {
        self.listed.clear();
        self.boards.clear();
        self.has_solutions = false;
        self.carried.clear();
        self.strided = 0;
        self.settled = 0;
        self.lines = 0;
        self.skipped_lines = 0;
        self.careful_rows = 0;
        self.ragged.clear();
        self.comments = Comments::default();
        self.ids.clear();
        self.maps.clear();
        self.limit = None;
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
        if self.listed.len() >= self.limit.unwrap_or(MAX_BATCH_ROWS) {
            self.stop = Some(EarlyEnd::Full);
        }
        self.stop.is_some()
    }

    pub fn fail(&mut self, error: impl Into<ErrorKind>) {
        self.stop = Some(EarlyEnd::Failed(error.into(), 0));
    }

    pub fn count(&self) -> usize {
        self.listed.len() + self.strided as usize
    }

    /// All rows but the strided ones.
    pub fn listed(&self) -> &[Row] {
        &self.listed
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

    pub fn list_strided(&mut self) {
        if let strided @ 1.. = std::mem::take(&mut self.strided) {
            let first = self.listed[0];
            self.listed.splice(1..1, (1..=strided).map(|steps| first.moved_down(steps)));
        }
    }

    /// Points the kernel's lanes at one slot of each row from `first` on, as far as there are rows.
    #[inline(always)]
    pub fn gather<'a, Cells: TryFrom<&'a [u8]>>(
        &'a self,
        text: &'a [u8],
        first: usize,
        cell_count: usize,
        slot: impl Fn(Row) -> Slot,
        lanes: &mut [Cells; LANES],
    ) {
        let as_cells =
            |cells: &'a [u8]| Cells::try_from(cells).ok().expect("a lane takes that many cells");
        let strided = self.strided as usize;
        if first + LANES <= strided
            && let Some(offset) = slot(self.row(first)).offset()
        {
            let row = self.row(first);
            let length = (row.end - row.start) as usize;
            let rows = text[row.start as usize..][..LANES * length].chunks_exact(length);
            let offset = offset - row.start as usize;
            for (cells, row) in lanes.iter_mut().zip(rows) {
                *cells = as_cells(&row[offset..][..cell_count]);
            }
        } else if strided == 0
            && let Some(rows) = self.listed.get(first..first + LANES)
            && let Some(run) = self.boards.run_of_81(rows.iter().map(|row| slot(*row)))
        {
            for (cells, board) in lanes.iter_mut().zip(run) {
                *cells = as_cells(board);
            }
        } else if first > strided {
            for (cells, row) in lanes.iter_mut().zip(&self.listed[first - strided..]) {
                *cells = as_cells(self.boards.cells(text, slot(*row), cell_count));
            }
        } else {
            for (cells, index) in lanes.iter_mut().zip(first..self.count()) {
                *cells = as_cells(self.boards.cells(text, slot(self.row(index)), cell_count));
            }
        }
    }

    pub fn skip(&mut self, lines: u32) {
        self.lines += lines;
        self.skipped_lines += lines;
    }

    /// Gives each row the solution that `store` puts among the boards.
    #[inline(always)]
    pub fn set_solutions(&mut self, mut store: impl FnMut(&mut BoardStore) -> Slot) {
        self.list_strided();
        self.has_solutions = true;
        for row in &mut self.listed {
            row.solution = store(&mut self.boards);
        }
    }
}
