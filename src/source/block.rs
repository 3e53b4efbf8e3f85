//! A buffer for one stretch of an input.

use std::io;
use std::ops::Range;

const CACHE_LINE: usize = 64;

#[derive(Default)]
pub struct Block {
    /// Kept from one use to the next, and replaced only by a larger one.
    buffer: Vec<u8>,
    text: Range<usize>,
    /// How many bytes of the next block follow the text in the buffer.
    overlap: usize,
    /// No block follows, as the input ended or failed.
    pub is_last: bool,
    /// Why nothing could be read after this block's text.
    pub failure: Option<io::Error>,
}

impl Block {
    pub fn text(&self) -> &[u8] {
        &self.buffer[self.text.clone()]
    }

    /// The text, and as much of the next block as was read with it.
    pub fn text_and_overlap(&self) -> &[u8] {
        &self.buffer[self.text.start..self.text.end + self.overlap]
    }

    /// Whether the input ends properly where the text does.
    pub fn reaches_the_end(&self) -> bool {
        self.is_last && self.failure.is_none()
    }

    pub fn prepend(&mut self, text: &[u8]) {
        self.buffer.truncate(self.text.end + self.overlap);
        self.buffer.splice(..self.text.start, text.iter().copied());
        self.text = 0..text.len() + self.text.len();
    }

    pub fn drop_front(&mut self, length: usize) {
        self.text.start += length;
    }

    /// Leaves all after `length` to the next block, which will also find the input's end or failure.
    pub fn cut(&mut self, length: usize) {
        self.overlap = self.text.len() - length;
        self.text.end = self.text.start + length;
        (self.is_last, self.failure) = (false, None);
    }

    pub fn clear(&mut self) {
        self.text = 0..0;
        self.overlap = 0;
        self.is_last = false;
        self.failure = None;
    }

    /// Replaces the text with `length` bytes from `offset` in the input, or fewer if it ends. `read`
    /// is told how many it has given so far.
    pub fn fill(
        &mut self,
        offset: u64,
        length: usize,
        mut read: impl FnMut(&mut [u8], usize) -> io::Result<usize>,
    ) {
        self.clear();
        if self.buffer.len() < length + CACHE_LINE {
            // A fresh buffer's pages are not touched until they are read into, which spares small files.
            self.buffer = vec![0; length + CACHE_LINE];
        }
        // The text lies within a cache line as it does in the file. On AMD Zen 3, Linux copies five
        // times slower to an address 1 to 31 bytes further into its page than the source is.
        let start = (offset as usize).wrapping_sub(self.buffer.as_ptr().addr()) % CACHE_LINE;
        self.text = start..start;
        while self.text.len() < length && !self.is_last {
            match read(&mut self.buffer[self.text.end..start + length], self.text.len()) {
                Ok(bytes) => (self.text.end, self.is_last) = (self.text.end + bytes, bytes == 0),
                Err(error) => (self.failure, self.is_last) = (Some(error), true),
            }
        }
    }
}
