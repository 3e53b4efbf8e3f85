//! An opened input: how it is read, and the reader that fills its batches.

use super::keep::Keeping;
use crate::batch::Batch;
use crate::batch::rows::{Comments, EarlyEnd};
use crate::detect::Plan;
use crate::error::{Error, ErrorKind};
use crate::limits::MAX_BATCH_ROWS;
use crate::lines::{count_ends, lines};
use crate::place::Numbering;
use crate::rule::kernel::Kernel;
use crate::stated::Stated;

/// What a reader needs to know about the run.
#[derive(Clone)]
pub struct ReadSettings {
    pub stated: Stated,
    pub kernel: Kernel,
    pub threads: usize,
    /// Each board will take long to check, so blocks should be small enough to share out evenly.
    pub small_blocks: bool,
    /// Lets tests put a block's edge anywhere.
    pub block_size: Option<usize>,
}

impl ReadSettings {
    /// `rows_in_all` is an estimate, if there is one.
    pub fn rows_per_block(&self, rows_in_all: Option<u64>) -> usize {
        if !self.small_blocks {
            return MAX_BATCH_ROWS;
        }
        // A large board may take seconds.
        let (fewest, most) =
            if self.stated.alphabet.size().side() > 9 { (1, 16) } else { (32, 1024) };
        rows_in_all.map_or(most, |rows| (rows / (4 * self.threads as u64)).clamp(fewest, most))
            as usize
    }
}

pub struct Dump<'a> {
    pub description: Description,
    /// The titles and header above the first row.
    pub preamble: Vec<u8>,
    /// The lines of the file that come before the part of it that is read.
    pub lines_before: u64,
    pub reader: Box<dyn BatchReader + 'a>,
}

impl<'a> Dump<'a> {
    pub fn new(description: Description, reader: impl BatchReader + 'a) -> Dump<'a> {
        Dump { description, preamble: Vec::new(), lines_before: 0, reader: Box::new(reader) }
    }

    /// The number of the line, or the record, with which the first block starts.
    pub fn first_line(&self) -> u64 {
        match self.description.numbering {
            Numbering::Lines => self.lines_before + self.preamble_lines() + 1,
            Numbering::Records => 1,
        }
    }

    /// A binary header has no lines, whatever its bytes are.
    pub fn preamble_lines(&self) -> u64 {
        let has_lines = self.description.numbering == Numbering::Lines;
        if has_lines { count_ends(&self.preamble).into() } else { 0 }
    }

    pub fn preamble_comments(&self) -> Comments {
        let (mut comments, plan) = (Comments::default(), &self.description.plan);
        // The names of one-cell columns may look like a board, but they are no comment.
        let is_their_header = |line: &[u8]| {
            plan.names.len() >= plan.alphabet().size().cells()
                && plan.names.iter().all(|name| memchr::memmem::find(line, name).is_some())
        };
        for (line, number) in lines(&self.preamble).zip(1..) {
            if !is_their_header(line.content) {
                comments.note(line.content, number, plan.alphabet());
            }
        }
        comments
    }

    /// [Fetches](BatchReader::fetch) a block.
    pub fn fetch(&self, number: u64, batch: &mut Batch) {
        batch.rows.boards.size = self.description.plan.alphabet().size();
        batch.number = number;
        self.reader.fetch(number, batch);
    }

    /// [Joins](BatchReader::join) a batch whose line 0 has this number. Fails if the input cannot be
    /// read beyond the batch's rows.
    pub fn join(&self, batch: &mut Batch, first_line: u64) -> Result<(), Error> {
        self.reader.join(batch);
        let (kind, further) = match batch.rows.stop.take() {
            Some(EarlyEnd::Failed(kind, further)) => (Some(kind), further),
            Some(EarlyEnd::Full) => (None, 0),
            None => (batch.block.failure.take().map(ErrorKind::Read), 0),
        };
        let place =
            self.description.numbering.place(first_line + u64::from(batch.rows.lines + further));
        kind.map_or(Ok(()), |kind| Err(kind.at(place)))
    }
}

/// Fills batches in three steps, of which the second takes most of the time.
pub trait BatchReader: Send + Sync {
    /// How many blocks may be fetched at once, in any order. Any further block may be fetched once
    /// the one before it has been, and was not the last.
    fn independent_blocks(&self) -> u64;

    /// Block 0 must be fetched into the batch that the input was opened with.
    fn fetch(&self, number: u64, batch: &mut Batch);

    /// Finds the rows, on a guess about how the block before ended.
    fn parse(&self, _: &mut Batch) {}

    /// Called for each batch in order. Parses it again if the guess was wrong. If the batch then
    /// stops as full, this is called again with it, for the rest of its block.
    fn join(&self, _: &mut Batch) {}
}

/// How an input is read.
pub struct Description {
    /// The format in words, as `comma-separated`.
    pub form: String,
    pub plan: Plan,
    /// Whether its columns are worth naming in the summary and the statistics.
    pub columns: Columns,
    pub numbering: Numbering,
    pub keeping: Keeping,
    /// The caller has handed over each board as one, so their number and their kind are no surprise.
    pub is_in_memory: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Columns {
    /// It has nothing but boards.
    None,
    /// It is a plain list, whose first field is the board.
    Implied,
    Named,
}

impl Description {
    /// Describes lines of text. Other formats change what differs.
    pub fn new(form: impl Into<String>, plan: &Plan, columns: Columns) -> Description {
        let (numbering, keeping) = (Numbering::Lines, Keeping::Lines);
        Description {
            form: form.into(),
            plan: plan.clone(),
            columns,
            numbering,
            keeping,
            is_in_memory: false,
        }
    }

    pub fn is_prose(&self) -> bool {
        matches!(self.keeping, Keeping::Impossible("prose"))
    }

    /// Makes it the description of a format that numbers its records and cannot be kept, with its name.
    pub fn of_binary(self, format: &'static str) -> Description {
        Description { numbering: Numbering::Records, keeping: Keeping::Impossible(format), ..self }
    }
}
