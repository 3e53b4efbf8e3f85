//! A text whose layout has been found, ready to be read in blocks.

use std::sync::Mutex;

use super::layout::{self, Hints, Layout};
use super::lines::lines;
use super::source::blocks::{Block, Blocks, CAN_READ_AT, Stream};
use super::source::container::Text;
use super::source::refusal;
use super::{MAX_ROW, SAMPLE_SIZE};
use crate::error::{Cause, Error};

pub struct Dump<'a> {
    pub layout: Layout,
    /// The titles and header above the first row.
    pub preamble: Vec<u8>,
    pub preamble_lines: u64,
    /// Everything after the preamble.
    pub blocks: Blocks<'a>,
    /// In bytes, if it is known.
    pub length: Option<u64>,
    /// The mean line length in the sample.
    pub line_length: usize,
}

impl<'a> Dump<'a> {
    /// `block` is only lent, to save touching fresh memory.
    pub fn open(
        name: &str,
        text: Text<'a>,
        hints: &Hints,
        block: &mut Block,
    ) -> Result<Dump<'a>, Error> {
        let mut stream = Stream::new(text.reader);
        stream.next_block(SAMPLE_SIZE, block);
        if block.text().len() < SAMPLE_SIZE / 2 && !block.is_last {
            // A long row was cut off, and it may be the first.
            stream.take_back(block, 0);
            stream.next_block(SAMPLE_SIZE + MAX_ROW, block);
        }
        let sample = block.text();
        if let Some(refused) = refusal::by_content(sample) {
            return Err(refused.at(name, None));
        }
        let layout = match layout::find(sample, block.is_last, hints) {
            Ok(layout) => layout,
            Err(cause) => {
                return Err(
                    deeper_trouble(name, &mut stream, block).unwrap_or(cause.at(name, None))
                );
            }
        };

        let preamble = sample[..layout.start].to_vec();
        if let Some(error) = too_long(name, &preamble, 0) {
            return Err(error);
        }
        let line_ends = memchr::memchr_iter(b'\n', sample)
            .count()
            .max(memchr::memchr_iter(b'\r', sample).count());
        let line_length = sample.len() / line_ends.max(1);
        // If decoding left the first bytes alone, it would leave them all alone.
        let plain_file = text.file.filter(|(_, head)| CAN_READ_AT && sample.starts_with(head));
        let (blocks, length) = match plain_file {
            Some((file, _)) => {
                let length = file.metadata().ok().map(|metadata| metadata.len());
                (Blocks::File { file, start: layout.start as u64 }, length)
            }
            None => {
                let length = block.is_last.then_some(sample.len() as u64);
                stream.take_back(block, layout.start);
                (Blocks::Stream(Mutex::new(stream)), length)
            }
        };
        let preamble_lines = lines(&preamble).count() as u64;
        Ok(Dump { layout, preamble, preamble_lines, blocks, length, line_length })
    }
}

/// A sample may have no layout because the file is broken, or because a row never ends.
fn deeper_trouble(name: &str, stream: &mut Stream, block: &mut Block) -> Option<Error> {
    let mut lines_before = 0;
    if !block.is_last && too_long(name, block.text(), 0).is_none() {
        lines_before = lines(block.text()).count();
        stream.next_block(1, block);
    }
    let failure = block.failure.take().map(|failure| Cause::Read(failure).at(name, None));
    failure.or_else(|| too_long(name, block.text(), lines_before))
}

fn too_long(name: &str, text: &[u8], lines_before: usize) -> Option<Error> {
    let line = lines(text).position(|line| line.content_end - line.start > MAX_ROW)?;
    Some(Cause::RowTooLong.at(name, Some((lines_before + line + 1) as u64)))
}
