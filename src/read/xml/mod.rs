//! XML. [`element`] makes a tree of one element's [`events`], [`sample`] finds out which elements are
//! records, and [`walk`] streams through the rest.

mod element;
mod events;
mod sample;
mod template;
mod walk;

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8};

use super::dump::Description;
use super::keep::Keeping;
use super::text::Layout;
use crate::error::Error;
use crate::read::text::lines::BOM;
use crate::stated::Stated;
use sample::XmlSample;
use walk::Xml;

pub fn is_xml(bytes: &[u8]) -> bool {
    let text = bytes.strip_prefix(BOM).unwrap_or(bytes).trim_ascii_start();
    let has = |part: &[u8]| memchr::memmem::find(text, part).is_some();
    text.starts_with(b"<?xml") || (text.starts_with(b"<") && (has(b"</") || has(b"/>")))
}

/// Where the declaration that the text starts with names an encoding.
fn encoding_label(bytes: &[u8]) -> Option<Range<usize>> {
    let declaration =
        &bytes[..memchr::memchr(b'>', bytes.starts_with(b"<?xml").then_some(bytes)?)?];
    let key = memchr::memmem::find(declaration, b"encoding")?;
    let mut quotes = memchr::memchr2_iter(b'"', b'\'', &declaration[key..]).map(|at| key + at);
    Some(quotes.next()? + 1..quotes.next()?)
}

pub fn declared_encoding(bytes: &[u8]) -> &'static Encoding {
    encoding_label(bytes)
        .and_then(|label| Encoding::for_label_no_replacement(&bytes[label]))
        .unwrap_or(UTF_8)
}

/// Puts text that is kept back into the document's encoding. UTF-16 stays UTF-8, and is declared so.
pub fn encode(text: &mut Vec<u8>, encoding: &'static Encoding, is_the_start: bool) {
    if encoding.output_encoding() != UTF_8 {
        *text = encoding.encode(&String::from_utf8_lossy(text)).0.into_owned();
    } else if let Some(label) = encoding_label(text).filter(|_| is_the_start && encoding != UTF_8) {
        text.splice(label, *b"UTF-8");
    }
}

/// `is_whole` says that the sample is the entire input.
pub fn layout(bytes: &[u8], is_whole: bool, stated: &Stated) -> Result<Layout, Error> {
    let start = if bytes.starts_with(BOM) { BOM.len() } else { 0 };
    let XmlSample { records, columns, numbering, record_length } =
        XmlSample::of(&bytes[start..], is_whole, stated)?;
    let names: Vec<_> = records
        .iter()
        .map(|(name, _)| format!("<{}>", crate::escape::printable(name.as_bytes())))
        .collect();
    let form = format!("XML, with a record in each {}", crate::escape::listed(&names));
    let description = Description {
        numbering,
        keeping: Keeping::Xml(declared_encoding(bytes)),
        ..Description::with_columns(form, &columns)
    };
    let xml = Xml::new(records, columns, numbering, stated);
    Ok(Layout { parser: Box::new(xml), description, start, record_length, nesting: Vec::new() })
}
