//! Reads any format that is a run of bytes, in blocks that are parsed side by side.
//!
//! A block is cut where a record is *likely* to start, and parsed as if one did. When its turn
//! comes, that is checked against how the block before it really ended. If that one left part of a
//! record over, or ended in other containers than was assumed, the block is parsed again with the
//! truth. So a cut only ever affects the speed.

mod pairs;
pub mod spans;

use std::sync::Mutex;

use super::dump::{BatchReader, Description, Dump, ReadSettings};
use crate::batch::Batch;
use crate::batch::nesting::Nesting;
use crate::batch::rows::EarlyEnd;
use crate::rule::kernel::Kernel;
use crate::source::block::Block;
use crate::source::content::{Content, Spacing};
use crate::sync::lock;

/// Stays in a core's L2 cache from the read to the verdict.
pub const BLOCK_SIZE: usize = 256 << 10;

pub trait Parser: Send + Sync {
    /// Where a record is likely to start, in bytes from anywhere in the input. Never inside a CRLF.
    fn find_cut(&self, window: &[u8]) -> Option<usize>;

    /// Fills the batch's empty list of rows. A record that the text does not finish
    /// is left unsettled, unless the block reaches the end of the input.
    fn parse(&self, kernel: Kernel, batch: &mut Batch);
}

/// What a format has learnt from a sample.
pub struct Layout {
    pub parser: Box<dyn Parser>,
    pub description: Description,
    /// Where the first row starts, after titles and header.
    pub start: usize,
    /// The usual length of a record. Blocks are a multiple of it, so fixed-size records are cut well.
    pub record_length: usize,
    /// The containers that are open between the sample's last records.
    pub nesting: Nesting,
}

impl Layout {
    pub fn new(
        parser: impl Parser + 'static,
        description: Description,
        start: usize,
        record_length: usize,
    ) -> Layout {
        Layout {
            parser: Box::new(parser),
            description,
            start,
            record_length,
            nesting: Nesting::default(),
        }
    }
}

struct TextReader<'a> {
    content: Content<'a>,
    parser: Box<dyn Parser>,
    kernel: Kernel,
    spacing: Spacing,
    is_paired: bool,
    /// The sample was the whole input, and serves as its only block.
    is_one_block: bool,
    likely_nesting: Mutex<Nesting>,
    handover: Mutex<Handover>,
}

/// What one block hands to the next.
#[derive(Default)]
struct Handover {
    /// The start of a record that goes on in the next block.
    unfinished: Vec<u8>,
    /// How much of that has been parsed without finding its end.
    tried: usize,
    nesting: Nesting,
}

/// `sample` holds the content's first bytes.
pub fn dump<'a>(
    content: Content<'a>,
    sample: &Block,
    layout: Layout,
    settings: &ReadSettings,
) -> Dump<'a> {
    let Layout { parser, description, start, record_length, nesting } = layout;
    let record_length = record_length.max(1);
    let length = content.length().or(sample.is_last.then_some(sample.text().len() as u64));
    let rows = settings.rows_per_block(length.map(|length| length / record_length as u64));
    let rows = rows.max(1024 / record_length).min(BLOCK_SIZE / record_length).max(1);
    let size = settings.block_size.unwrap_or(rows * record_length);
    let reader = TextReader {
        content,
        parser,
        kernel: settings.kernel,
        is_paired: description.plan.is_paired,
        spacing: Spacing {
            start: start as u64,
            size,
            window: (4 * record_length).max(1024).min(size),
        },
        is_one_block: sample.is_last
            && sample.failure.is_none()
            && sample.text().len() - start <= size,
        likely_nesting: Mutex::new(nesting),
        handover: Mutex::default(),
    };
    Dump { preamble: sample.text()[..start].into(), ..Dump::new(description, reader) }
}

impl TextReader<'_> {
    fn parse_from(&self, nesting: &Nesting, batch: &mut Batch) {
        let parse = |batch: &mut Batch, limit| {
            batch.nesting.clone_from(nesting);
            batch.clear_rows();
            batch.rows.limit = limit;
            self.parser.parse(self.kernel, batch);
        };
        parse(batch, None);
        if self.is_paired {
            let is_full = matches!(batch.rows.stop, Some(EarlyEnd::Full));
            let goes_on = is_full || (batch.rows.stop.is_none() && !batch.block.is_last);
            // A puzzle at the end of the batch waits for the next, which has its solution.
            if goes_on && batch.rows.ends_inside_a_pair(batch.block.text()) {
                parse(batch, Some(batch.rows.count() - 1));
                batch.rows.stop = is_full.then_some(EarlyEnd::Full);
            }
            batch.rows.join_pairs(batch.block.text());
        }
    }
}

impl BatchReader for TextReader<'_> {
    fn independent_blocks(&self) -> u64 {
        let length = self.content.length().filter(|_| !self.is_one_block).unwrap_or(0);
        length.saturating_sub(self.spacing.start).div_ceil(self.spacing.size as u64).max(1)
    }

    fn fetch(&self, number: u64, batch: &mut Batch) {
        if self.is_one_block {
            batch.block.drop_front(self.spacing.start as usize);
        } else {
            let find_cut = |window: &[u8]| self.parser.find_cut(window).unwrap_or(0);
            self.content.read(number, self.spacing, find_cut, &mut batch.block);
        }
        batch.is_continued = false;
        batch.assumed_nesting =
            if number > 0 { lock(&self.likely_nesting).clone() } else { Nesting::default() };
    }

    fn parse(&self, batch: &mut Batch) {
        let nesting = std::mem::take(&mut batch.assumed_nesting);
        self.parse_from(&nesting, batch);
        batch.assumed_nesting = nesting;
    }

    fn join(&self, batch: &mut Batch) {
        let Handover { unfinished, tried, nesting } = &mut *lock(&self.handover);
        if batch.is_continued {
            batch.block.drop_front(batch.rows.settled);
            self.parse_from(nesting, batch);
        } else if unfinished.len() + batch.text().len() < 2 * *tried && !batch.block.is_last {
            // Waiting until a long record has doubled keeps the work on it linear.
            unfinished.extend_from_slice(batch.text());
            return batch.clear_rows();
        } else if !unfinished.is_empty() || batch.assumed_nesting != *nesting {
            batch.block.prepend(unfinished);
            self.parse_from(nesting, batch);
        }
        unfinished.clear();
        batch.is_continued = matches!(batch.rows.stop, Some(EarlyEnd::Full));
        if batch.rows.stop.is_none() {
            unfinished.extend_from_slice(&batch.text()[batch.rows.settled..]);
        }
        *tried = unfinished.len();
        if batch.nesting != *nesting {
            nesting.clone_from(&batch.nesting);
            if batch.rows.count() > 0 {
                lock(&self.likely_nesting).clone_from(nesting);
            }
        }
    }
}
