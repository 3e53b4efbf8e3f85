//! The border between reading and checking.

pub mod boards;
pub mod fields;
pub mod nesting;
mod other_rules;
pub mod rows;
pub mod verdicts;

use crate::rule::cell::Cells;
use crate::rule::kernel::Kernel;
use crate::rule::status::Status;
use crate::rule::units::Rule;
use crate::source::block::Block;
use crate::spelling::alphabet::Alphabet;
use crate::spelling::parse_error::ParseError;
use nesting::Nesting;
use rows::RowList;
use verdicts::Verdicts;

/// Some thousand rows of one input, with their boards, solutions, positions and carried fields.
///
/// A plain row's boards stay where they were read, in the block. Batches are reused, so their
/// buffers stop growing after the first few blocks.
#[derive(Default)]
pub struct Batch {
    pub block: Block,
    /// The number of the block in its input.
    pub number: u64,
    pub rows: RowList,
    pub verdicts: Verdicts,
    /// The rule that the rows were last [judged under](Self::judge_under).
    rule: Rule,
    /// What the rows' maps of regions are read with.
    map_alphabet: Alphabet,
    /// The verdicts are those of these rows. A table asks for them early, to confirm its guesses.
    pub is_judged: bool,
    /// Where the text starts until it is parsed, and where the rows stop afterwards.
    pub nesting: Nesting,
    /// What `nesting` was taken to be at the start.
    pub assumed_nesting: Nesting,
    /// The rows stopped as full, and the rest of the block is still to be parsed.
    pub is_continued: bool,
}

impl Batch {
    /// A batch that holds a whole input, not yet parsed.
    #[cfg(any(test, feature = "bench-stages"))]
    pub fn of_text(mut text: &[u8]) -> Batch {
        let mut batch = Batch::default();
        batch.block.fill(0, text.len() + 1, |buffer, _| std::io::Read::read(&mut text, buffer));
        batch
    }

    pub fn text(&self) -> &[u8] {
        self.block.text()
    }

    #[inline(always)]
    pub fn board(&self, index: usize) -> Result<&[u8], ParseError> {
        self.rows.boards.board(self.text(), self.rows.row(index).board)
    }

    /// A row's cells, in a batch of 9x9 boards.
    #[inline(always)]
    pub fn nine(&self, index: usize) -> &Cells {
        self.rows.boards.nine(self.rows.boards.source(self.text()), self.rows.row(index).board)
    }

    #[inline(always)]
    pub fn solution(&self, index: usize) -> Result<&[u8], ParseError> {
        self.rows.boards.board(self.text(), self.rows.row(index).solution)
    }

    /// Gives every row its verdict, unless that has been done. The rows must not be guesses.
    pub fn judge(&mut self, kernel: Kernel) {
        if !std::mem::replace(&mut self.is_judged, true) {
            let misplaced = self.verdicts.judge(kernel, self.block.text(), &self.rows);
            debug_assert!(misplaced.is_empty());
        }
    }

    /// Overrules the verdict on a row whose board has been read.
    pub fn mark_malformed(&mut self, index: usize, error: ParseError) {
        self.rows.list_strided();
        self.rows.listed[index].board = self.rows.boards.add_outcome(Err(error));
        (self.verdicts.statuses[index], self.verdicts.clues[index]) = (Status::Malformed, 0);
    }

    /// Whether, once joined, its block holds more rows than it could take.
    pub fn has_more_rows(&self) -> bool {
        self.is_continued
    }

    /// Whether, once joined, it ends its input.
    pub fn is_last(&self) -> bool {
        self.block.is_last && !self.is_continued
    }

    /// Leaves it without text and rows.
    pub fn clear(&mut self) {
        self.block.clear();
        self.is_continued = false;
        self.clear_rows();
    }

    /// Leaves it without rows.
    pub fn clear_rows(&mut self) {
        self.rows.clear();
        self.is_judged = false;
        self.verdicts.statuses.clear();
        self.verdicts.clues.clear();
    }
}
