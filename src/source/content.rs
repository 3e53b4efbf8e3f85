//! An input's bytes, handed out in numbered blocks.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::sync::Mutex;

use super::block::Block;
use super::file::{Meter, SharedFile};
use crate::sync::lock;

pub type Reader<'a> = Box<dyn Read + Send + 'a>;

pub enum Content<'a> {
    /// Any thread may read any block at any time.
    File(SharedFile),
    /// Blocks must be asked for in order, one at a time.
    Stream(Mutex<Stream<'a>>),
}

/// Where blocks begin and end.
#[derive(Clone, Copy)]
pub struct Spacing {
    /// Where block 0 begins.
    pub start: u64,
    /// Block `n` begins at the first likely start of a record from `start + n * size` on.
    pub size: usize,
    /// How far to look for that. At most `size`.
    pub window: usize,
}

impl<'a> Content<'a> {
    pub fn stream(reader: impl Read + Send + 'a) -> Content<'a> {
        let stream = Stream { reader: Box::new(reader), pending: VecDeque::new(), ended: None };
        Content::Stream(Mutex::new(stream))
    }

    /// All its bytes, from the start.
    pub fn into_reader(self) -> Reader<'a> {
        match self {
            Content::File(file) => Box::new(file),
            Content::Stream(stream) => Box::new(stream.into_inner().expect("no reader panicked")),
        }
    }

    /// All its bytes, to be read in any order. A stream is copied to a temporary file for that.
    pub fn into_file(self) -> io::Result<SharedFile> {
        match self {
            Content::File(file) => Ok(file),
            stream => {
                let mut copy = tempfile::tempfile()?;
                let length = io::copy(&mut stream.into_reader(), &mut copy)?;
                Ok(SharedFile::new(copy, length, Meter::default()))
            }
        }
    }

    pub fn length(&self) -> Option<u64> {
        match self {
            Content::File(file) => Some(file.length()),
            Content::Stream(_) => None,
        }
    }

    /// Puts the first `length` bytes in `block`, and leaves them to be read again.
    pub fn peek(&self, length: usize, block: &mut Block) {
        match self {
            Content::File(file) => {
                block.fill(0, length, |buffer, filled| file.read_at(buffer, filled as u64))
            }
            Content::Stream(stream) => {
                let mut stream = lock(stream);
                block.fill(0, length, |buffer, _| stream.read(buffer));
                stream.unread(block.text());
            }
        }
    }

    /// Reads block `number`. `find_cut` is given a window of bytes from anywhere in the input, and
    /// guesses where in it a record starts. Neighbours in a file both read the window between them,
    /// and so agree on their border without waiting for each other.
    pub fn read(
        &self,
        number: u64,
        Spacing { start, size, window }: Spacing,
        find_cut: impl Fn(&[u8]) -> usize,
        block: &mut Block,
    ) {
        let cut_after = |text: &[u8], at: usize| {
            text.get(at..).map_or(text.len(), |rest| at + find_cut(&rest[..rest.len().min(window)]))
        };
        match self {
            Content::File(file) => {
                let offset = start + number * size as u64;
                block.fill(offset, size + window, |buffer, filled| {
                    file.read_at(buffer, offset + filled as u64)
                });
                let first = if number == 0 { 0 } else { cut_after(block.text(), 0) };
                if block.text().len() > size && block.failure.is_none() {
                    block.cut(cut_after(block.text(), size));
                }
                block.drop_front(first);
            }
            Content::Stream(stream) => {
                let mut stream = lock(stream);
                if number == 0 {
                    stream.pending.drain(..start as usize);
                }
                block.fill(0, size + window, |buffer, _| stream.read(buffer));
                if !block.is_last {
                    let cut = cut_after(block.text(), size);
                    stream.unread(&block.text()[cut..]);
                    block.cut(cut);
                }
            }
        }
    }
}

/// Bytes that can only be read from front to back.
pub struct Stream<'a> {
    reader: Reader<'a>,
    /// Read already, but not yet handed out.
    pending: VecDeque<u8>,
    /// How the reader ended. It must not be asked again: a terminal would wait for more.
    ended: Option<io::Result<()>>,
}

impl Stream<'_> {
    fn unread(&mut self, text: &[u8]) {
        self.pending.extend(text);
        self.pending.rotate_right(text.len());
    }
}

impl Read for Stream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.pending.is_empty() || buffer.is_empty() {
            return self.pending.read(buffer);
        }
        let ended = match self.ended.take() {
            Some(ended) => ended,
            None => match self.reader.read(buffer) {
                Ok(bytes @ 1..) => return Ok(bytes),
                ended => ended.map(drop),
            },
        };
        match self.ended.insert(ended) {
            Ok(()) => Ok(0),
            Err(error) => Err(io::Error::new(error.kind(), error.to_string())),
        }
    }
}
