//! JSON documents and JSON Lines.
//!
//! [`outline`] parses a bounded stretch into a tree. [`find_records`] and [`sample`] study the
//! first such tree, which gives the [`schema`]. [`walk`] then streams through the containers around the records, asking
//! [`role`] about whatever is not plainly one, and [`record`] reads each.

mod find_records;
mod outline;
pub mod parallel_lists;
mod record;
mod role;
mod sample;
mod schema;
mod value;
mod walk;

use super::dump::Description;
use super::keep::Keeping;
use super::layout::{Notation, warnings};
use super::text::Layout;
use crate::error::{Error, ErrorKind};

use crate::place::Numbering;
use crate::read::text::lines::{BOM, lines};
use crate::rule::bits::count;

use crate::stated::Stated;
use outline::{JsonError, Node, NodeKind, Text, skip_space, without_lone_surrogates};

use sample::JsonSample;
use walk::Json;

/// How many lines show whether there is one value to a line.
const LINES_TO_TELL: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Framing {
    Document,
    Lines,
}

/// What the start of a text says about its being JSON.
pub enum Sniff {
    Certainly(Framing),
    /// Arrays, which are also how tables and grids are printed. Those readers get the first try.
    Possibly,
    No,
}

pub fn sniff(bytes: &[u8], is_whole: bool, stated: &Stated) -> Sniff {
    let bytes = bytes.strip_prefix(BOM).unwrap_or(bytes);
    let starts_a_value = |line: &[u8]| matches!(line.trim_ascii_start(), [b'{' | b'[', ..]);
    let head = || {
        lines(bytes)
            .map(|line| line.content)
            .filter(|line| !line.trim_ascii().is_empty())
            .take(LINES_TO_TELL)
    };
    if !head().take(3).any(starts_a_value) {
        return Sniff::No;
    }
    let mended = without_lone_surrogates(bytes);
    let text = Text { bytes: &mended, is_last: is_whole, alphabet: &stated.alphabet, stated };
    let (first, error) = text.outline(0, 0);
    let after = &bytes[skip_space(bytes, first.end)..];
    if !(matches!(error, Some(JsonError::Cut)) || (error.is_none() && after.is_empty())) {
        let values: Vec<Node> = head()
            .filter_map(|line| {
                whole_value(Text { bytes: &without_lone_surrogates(line), is_last: true, ..text })
            })
            .collect();
        if values.len() * 2 >= head().count() {
            // Lines that are just boards are read as a list, unless it takes JSON's escapes to read them.
            let has_escapes = bytes.contains(&b'\\');
            let has_records = values.iter().filter(|it| {
                it.kind == NodeKind::Object
                    || (has_escapes && it.is_board())
                    || (it.kind == NodeKind::List && it.has_boards())
            });
            return if has_records.count() * 2 > values.len() {
                Sniff::Certainly(Framing::Lines)
            } else {
                Sniff::No
            };
        }
    }
    let mut marks =
        bytes.iter().filter(|byte| !byte.is_ascii_whitespace()).skip_while(|&&byte| byte == b'[');
    let is_certain = match (marks.next(), marks.next(), error) {
        (Some(b'{'), Some(b'"' | b'}') | None, _) => true,
        _ if !bytes.trim_ascii_start().starts_with(b"[") => return Sniff::No,
        (.., Some(JsonError::Cut | JsonError::TooDeep(_))) => true,
        // Source code has lists with trailing commas, comments and a semicolon.
        (.., Some(JsonError::Syntax(at, _))) => {
            first.has_boards() && !matches!(bytes.get(at), Some(b']' | b'#' | b'/'))
        }
        (.., None) => {
            first.kind == NodeKind::List
                && first.has_boards()
                && (after.is_empty() || starts_a_value(after))
        }
    };
    if is_certain { Sniff::Certainly(Framing::Document) } else { Sniff::Possibly }
}

/// The value on a line, if that is one whole object or array.
fn whole_value(text: Text) -> Option<Node> {
    let (line, (node, error)) = (text.bytes, text.outline(0, 0));
    (error.is_none()
        && skip_space(line, node.end) == line.len()
        && b"{[".contains(&line[node.start]))
    .then_some(node)
}

/// `is_whole` says that the sample is the entire input.
pub fn layout(
    bytes: &[u8],
    is_whole: bool,
    framing: Framing,
    stated: &Stated,
) -> Result<Layout, Error> {
    let start = if bytes.starts_with(BOM) { BOM.len() } else { 0 };
    let bytes = &*without_lone_surrogates(&bytes[start..]);
    let usual = &stated.alphabet;
    let sample =
        JsonSample::of(Text { bytes, is_last: is_whole, alphabet: usual, stated }, framing);
    if sample.is_empty() {
        return Err(match sample.error {
            // Settings with comments are broken JSON too, but a folder may have them.
            Some(error)
                if matches!(error, JsonError::TooDeep(_))
                    || count(bytes, |byte| usual.is_cell(byte)) >= usual.size().scaled(50) =>
            {
                error.into_error(bytes)
            }
            _ => ErrorKind::no_boards_in_sample(is_whole).into(),
        });
    }
    let form = if framing == Framing::Lines { "JSON Lines" } else { "JSON" };
    let schema = sample.schema(stated)?;
    let (description, notations) = match &schema {
        Some(schema) => {
            (Description::with_columns(form, &schema.columns), schema.columns.notations.clone())
        }
        None if stated.name_columns() => {
            return Err(ErrorKind::NoColumns { contents: "bare boards" }.into());
        }
        None => {
            let (alphabet, boards) = sample.bare_boards(stated);
            let warnings =
                warnings::about_boards(boards.into_iter(), &alphabet).into_iter().collect();
            let description = Description { warnings, ..Description::new(form, &alphabet) };
            (description, [(); 2].map(|()| Notation { alphabet: alphabet.clone(), extract: None }))
        }
    };
    let numbering =
        if sample.has_records_side_by_side() { Numbering::Records } else { Numbering::Lines };
    let json = Json {
        framing,
        numbering,
        schema,
        notations,
        stated: stated.clone(),
        is_sequence: sample.is_sequence(),
        border: sample.border(),
    };
    let nesting = json.nesting_after(&bytes[..sample.end_of_a_record()]);
    let description = Description { numbering, keeping: Keeping::Json, ..description };
    Ok(Layout {
        parser: Box::new(json),
        description,
        start,
        record_length: sample.record_length(),
        nesting,
    })
}
