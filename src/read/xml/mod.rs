//! XML. [`element`] makes a tree of one element's [`events`], [`sample`] finds out which elements are
//! records, and [`walk`] streams through the rest.

mod element;
mod events;
mod sample;
mod walk;

use super::dump::{Description, Removal};
use super::text::Layout;
use crate::error::Error;
use crate::read::text::lines::BOM;
use crate::stated::Stated;
use sample::Sample;
use walk::Xml;

pub fn is_xml(bytes: &[u8]) -> bool {
    let text = bytes.strip_prefix(BOM).unwrap_or(bytes).trim_ascii_start();
    let has = |part: &[u8]| memchr::memmem::find(text, part).is_some();
    text.starts_with(b"<?xml") || (text.starts_with(b"<") && (has(b"</") || has(b"/>")))
}

/// `is_whole` says that the sample is the entire input.
pub fn layout(bytes: &[u8], is_whole: bool, stated: &Stated) -> Result<Layout, Error> {
    let start = if bytes.starts_with(BOM) { BOM.len() } else { 0 };
    let Sample { records, columns, had_boards, numbering, record_length } =
        Sample::of(&bytes[start..], is_whole, stated)?;
    let names: Vec<_> = records
        .iter()
        .map(|(name, _)| format!("<{}>", crate::escape::printable(name.as_bytes())))
        .collect();
    let form = format!("XML, with a record in each {}", crate::escape::listed(&names));
    let description = Description {
        numbering,
        removal: Removal::Indentation,
        ..Description::with_columns(form, &columns)
    };
    let xml = Xml::new(records, columns, had_boards, numbering);
    Ok(Layout { format: Box::new(xml), description, start, record_length, nesting: Vec::new() })
}
