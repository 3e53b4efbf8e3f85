//! An opened input: how it is read, and the reader that fills its batches.

use super::batch::Batch;
use super::keep::Keeping;
use super::layout::Columns;
use super::source::members::Globs;
use crate::error::{Error, ErrorKind};
use crate::notation::alphabet::Alphabet;
use crate::place::Numbering;
use crate::read::batch::row_warnings::{RowWarning, RowWarnings};
use crate::read::batch::rows::EarlyEnd;
use crate::read::text::lines::{count_ends, lines};
use crate::rule::kernel::Kernel;
use crate::stated::Stated;
use crate::warning::WarningKind;

/// What a reader needs to know about the run.
#[derive(Clone)]
pub struct ReadSettings {
    pub stated: Stated,
    pub globs: Globs,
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
            return super::limits::MAX_BATCH_ROWS;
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
    pub reader: Box<dyn BatchReader + 'a>,
}

impl Dump<'_> {
    pub fn preamble_lines(&self) -> u64 {
        if self.description.numbering == Numbering::Lines {
            count_ends(&self.preamble).into()
        } else {
            0
        }
    }

    pub fn preamble_warnings(&self) -> RowWarnings {
        let mut row_warnings = RowWarnings::default();
        for (line, number) in lines(&self.preamble).zip(0..self.preamble_lines() as u32) {
            if let Some(warning) = RowWarning::of_skipped(line.content, &self.description.alphabet)
            {
                row_warnings.note(warning, number);
            }
        }
        row_warnings
    }

    /// [Fetches](BatchReader::fetch) a block.
    pub fn fetch(&self, number: u64, batch: &mut Batch) {
        batch.rows.boards.size = self.description.alphabet.size();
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
    fn parse(&self, batch: &mut Batch);

    /// Called for each batch in order. Parses it again if the guess was wrong. If the batch then
    /// stops as full, this is called again with it, for the rest of its block.
    fn join(&self, batch: &mut Batch);
}

/// How an input is read.
pub struct Description {
    /// The format in words, as `comma-separated`.
    pub form: String,
    /// `None` if it has nothing but boards.
    pub columns: Option<Columns>,
    /// Whether the columns are worth naming in the summary.
    pub names_columns: bool,
    pub alphabet: Alphabet,
    pub numbering: Numbering,
    pub keeping: Keeping,
    /// The caller has handed over each board as one, so their number and their kind are no surprise.
    pub is_in_memory: bool,
    pub warnings: Vec<WarningKind>,
}

impl Description {
    /// That of lines of text without columns, to be amended.
    pub fn new(form: impl Into<String>, alphabet: &Alphabet) -> Description {
        Description {
            form: form.into(),
            columns: None,
            names_columns: false,
            alphabet: alphabet.clone(),
            numbering: Numbering::Lines,
            keeping: Keeping::Lines,
            is_in_memory: false,
            warnings: Vec::new(),
        }
    }

    pub fn with_columns(form: impl Into<String>, columns: &Columns) -> Description {
        Description {
            columns: Some(columns.clone()),
            names_columns: true,
            warnings: columns.warnings.clone(),
            ..Description::new(form, columns.alphabet())
        }
    }
}
