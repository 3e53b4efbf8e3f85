//! Cuts text into blocks of whole lines.
//!
//! Cutting never looks at quotes, so it costs next to nothing. A row that does span a cut is put
//! together afterwards, with [`Block::prepend`].

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::sync::Mutex;

use super::input::Reader;
use crate::read::MAX_ROW;
use crate::read::lines::{after_last_end, after_next_end};

/// How much more is read, at least, to find the end of a line.
const STEP: usize = 1024;
const CACHE_LINE: usize = 64;

#[derive(Default)]
pub struct Block {
    /// Only ever grows, so it is zeroed once.
    buffer: Vec<u8>,
    text: Range<usize>,
    /// No block follows: the input ended or failed, or this block's last line is over the limit.
    pub is_last: bool,
    /// Why nothing could be read after this block's text.
    pub failure: Option<io::Error>,
}

impl Block {
    pub fn text(&self) -> &[u8] {
        &self.buffer[self.text.clone()]
    }

    pub fn prepend(&mut self, text: &[u8]) {
        self.buffer.truncate(self.text.end);
        self.buffer.splice(..self.text.start, text.iter().copied());
        self.text = 0..self.buffer.len();
    }

    /// Empties it, to be read into from `offset` in a file.
    ///
    /// The text is placed as the file has it within a cache line. On AMD Zen 3, the kernel copies
    /// five times slower to an address 1 to 31 bytes further into its page than the source is.
    fn reset(&mut self, offset: u64, length: usize) {
        self.buffer.resize(self.buffer.len().max(length + CACHE_LINE), 0);
        let start = (offset as usize).wrapping_sub(self.buffer.as_ptr().addr()) % CACHE_LINE;
        (self.text, self.is_last, self.failure) = (start..start, false, None);
    }

    fn truncate(&mut self, length: usize) {
        self.text.end = self.text.start + length;
    }

    /// Reads until the text is `length` long. `read` is told how much is there already.
    fn fill(&mut self, length: usize, mut read: impl FnMut(&mut [u8], usize) -> io::Result<usize>) {
        let end = self.text.start + length;
        self.buffer.resize(self.buffer.len().max(end), 0);
        while self.text.end < end && !self.is_last {
            match read(&mut self.buffer[self.text.end..end], self.text.len()) {
                Ok(bytes) => (self.text.end, self.is_last) = (self.text.end + bytes, bytes == 0),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => (self.failure, self.is_last) = (Some(error), true),
            }
        }
    }

    /// Reads `length` bytes, and then on until `find_cut` finds where to stop.
    fn read_to_cut(
        &mut self,
        length: usize,
        mut read: impl FnMut(&mut [u8], usize) -> io::Result<usize>,
        find_cut: impl Fn(&Block) -> Option<usize>,
    ) -> Option<usize> {
        let mut extra = 0;
        loop {
            self.fill(length + extra, &mut read);
            if let Some(cut) = find_cut(self) {
                return Some(cut);
            }
            if self.failure.is_some() {
                // The line that the failure cut short is not a row.
                self.truncate(after_last_end(self.text()).unwrap_or(0));
            }
            self.is_last |= extra > MAX_ROW + 1;
            if self.is_last {
                return None;
            }
            extra = (extra * 2).clamp(STEP, MAX_ROW + STEP);
        }
    }
}

/// Text that can only be read from front to back.
pub struct Stream<'a> {
    reader: Reader<'a>,
    /// Read already, but not yet handed out.
    pending: VecDeque<u8>,
    /// Set once the reader must not be asked again.
    ended: Option<io::Result<()>>,
}

impl<'a> Stream<'a> {
    pub fn new(reader: Reader<'a>) -> Stream<'a> {
        Stream { reader, pending: VecDeque::new(), ended: None }
    }

    pub fn next_block(&mut self, size: usize, block: &mut Block) {
        let read = |buffer: &mut [u8], _| match &mut self.ended {
            _ if !self.pending.is_empty() => self.pending.read(buffer),
            Some(ended) => std::mem::replace(ended, Ok(())).map(|()| 0),
            None => self.reader.read(buffer),
        };
        let find_cut = |block: &Block| after_last_end(block.text()).filter(|_| !block.is_last);
        block.reset(0, size);
        if let Some(cut) = block.read_to_cut(size, read, find_cut) {
            self.unread(&block.text()[cut..]);
            block.truncate(cut);
        }
    }

    /// Takes back the latest block from `start` on, and the way it ended.
    pub fn take_back(&mut self, block: &mut Block, start: usize) {
        self.unread(&block.text()[start..]);
        if block.is_last {
            self.ended = Some(block.failure.take().map_or(Ok(()), Err));
        }
    }

    fn unread(&mut self, text: &[u8]) {
        self.pending.extend(text);
        self.pending.rotate_right(text.len());
    }
}

pub enum Blocks<'a> {
    /// Blocks must be asked for in order, one at a time.
    Stream(Mutex<Stream<'a>>),
    /// Plain text in a file, from `start` on. Any thread may read any block at any time.
    File { file: &'a File, start: u64 },
}

impl Blocks<'_> {
    pub fn read(&self, number: u64, size: usize, block: &mut Block) {
        match self {
            Blocks::Stream(stream) => {
                stream.lock().expect("no reader panicked").next_block(size, block)
            }
            Blocks::File { file, start } => read_from_file(file, *start, number, size, block),
        }
    }
}

/// Block `n` holds the lines that follow a line end within the `n`th `size` bytes, so the reads of
/// neighbours overlap a little and need nothing from each other.
fn read_from_file(file: &File, start: u64, number: u64, size: usize, block: &mut Block) {
    let offset = start + number * size as u64;
    let read = |buffer: &mut [u8], filled: usize| read_at(file, buffer, offset + filled as u64);
    let first_line = |text: &[u8]| if number == 0 { Some(0) } else { after_next_end(text, 0) };
    let find_cut = |block: &Block| match first_line(block.text()) {
        Some(_) => after_next_end(block.text(), size),
        // All of it lies within a line that an earlier block holds.
        None => (!block.is_last).then_some(0),
    };
    block.reset(offset, size + STEP);
    let cut = block.read_to_cut(size + STEP, read, find_cut);
    let end = cut.unwrap_or(block.text.len());
    let skipped = first_line(block.text()).unwrap_or(end).min(end);
    block.truncate(end);
    block.text.start += skipped;
    if cut.is_some() {
        // What lies beyond the cut, be it the end or a failure, is the next block's to find.
        (block.is_last, block.failure) = (false, None);
    }
}

pub const CAN_READ_AT: bool = cfg!(any(unix, windows));

#[cfg(unix)]
fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    std::os::unix::fs::FileExt::read_at(file, buffer, offset)
}

#[cfg(windows)]
fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    std::os::windows::fs::FileExt::seek_read(file, buffer, offset)
}

#[cfg(not(any(unix, windows)))]
fn read_at(_: &File, _: &mut [u8], _: u64) -> io::Result<usize> {
    Err(io::ErrorKind::Unsupported.into())
}
