//! The encoding that an XML document declares.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8};

use crate::doubt::Doubt;
use crate::escape::printable;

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
