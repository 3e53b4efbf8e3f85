//! The encodings other than UTF-8: one that an XML document declares, and UTF-16.

use std::io::{self, Read};
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8};

use crate::doubt::Doubt;
use crate::escape::printable;
use crate::rule::bits::count;

/// No board is shorter, at any size.
const SHORTEST_BOARD: usize = 16;

/// Where the declaration that the text starts with names an encoding.
fn label(bytes: &[u8]) -> Option<Range<usize>> {
    let declaration =
        &bytes[..memchr::memchr(b'>', bytes.starts_with(b"<?xml").then_some(bytes)?)?];
    let key = memchr::memmem::find(declaration, b"encoding")?;
    let mut quotes = memchr::memchr2_iter(b'"', b'\'', &declaration[key..]).map(|at| key + at);
    Some(quotes.next()? + 1..quotes.next()?)
}

/// UTF-8, unless the text declares another.
pub fn declared_encoding(bytes: &[u8]) -> Result<&'static Encoding, Doubt> {
    let Some(name) = label(bytes).map(|label| &bytes[label]) else { return Ok(UTF_8) };
    Encoding::for_label_no_replacement(name)
        .ok_or_else(|| Doubt::UnknownEncoding { name: printable(name) })
}

/// Puts text that is kept back into the document's encoding. UTF-16 stays UTF-8, and is declared so.
pub fn encode(text: &mut Vec<u8>, encoding: &'static Encoding, is_the_start: bool) {
    if encoding.output_encoding() != UTF_8 {
        *text = encoding.encode(&String::from_utf8_lossy(text)).0.into_owned();
    } else if let Some(label) = label(text).filter(|_| is_the_start && encoding != UTF_8) {
        text.splice(label, *b"UTF-8");
    }
}

/// Passes UTF-16 on, and fails where boards were appended to it in UTF-8. Their bytes are sound UTF-16 too, so
/// a decoder would turn them into other letters without a word: `53` is `㌵`.
pub struct OnlyUtf16<Encoded>(pub Encoded);

impl<Encoded: Read> Read for OnlyUtf16<Encoded> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        let bytes = &buffer[..length];
        let is_in_a_board = |byte: &u8| byte.is_ascii_digit() || b"._-* ,|\t\r\n[]".contains(byte);
        // A repeated letter may look like cells, as `ㄷㄷ` looks like `7171`. Half of another may be at either end.
        let is_a_board = |run: &[u8]| {
            run.len() >= SHORTEST_BOARD && run[1..run.len() - 3] != run[3..run.len() - 1]
        };
        // Most UTF-16 is ASCII, in which every other byte is zero.
        let is_all_ascii = count(bytes, |byte| byte == 0) >= length / 2;
        if !is_all_ascii && bytes.split(|byte| !is_in_a_board(byte)).any(is_a_board) {
            return Err(io::Error::other("it starts as UTF-16, and goes on as UTF-8"));
        }
        Ok(length)
    }
}
