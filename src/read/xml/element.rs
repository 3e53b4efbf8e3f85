//! Reads XML events, and whole elements as trees. No entity is fetched, and only the five built-in
//! ones and character references are expanded.

use std::borrow::Cow;

use quick_xml::errors::{Error as XmlError, IllFormedError};
use quick_xml::escape::{resolve_xml_entity, unescape};
use quick_xml::events::{BytesStart, Event};

use crate::error::ErrorKind;
use crate::read::limits::MAX_DEPTH;

/// Why parsing stopped.
pub enum Fault {
    /// The text ends too soon.
    Cut,
    /// With the offset.
    Trouble(ErrorKind, usize),
}

impl Fault {
    pub fn broken(detail: impl std::fmt::Display, at: usize) -> Fault {
        Fault::Trouble(ErrorKind::broken("XML", detail), at)
    }

    /// The trouble that it is if the input has nothing after `bytes`, and its offset.
    pub fn into_trouble(self, bytes: &[u8]) -> (ErrorKind, usize) {
        match self {
            Fault::Cut => (
                ErrorKind::broken("XML", "it ends before all its elements do"),
                bytes.trim_ascii_end().len(),
            ),
            Fault::Trouble(kind, at) => (kind, at),
        }
    }
}

/// The parser wants UTF-8. A `?` for each other byte keeps the offsets right.
pub fn as_utf8(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map(Cow::from).unwrap_or_else(|_| {
        bytes
            .utf8_chunks()
            .map(|chunk| chunk.valid().to_owned() + &"?".repeat(chunk.invalid().len()))
            .collect()
    })
}

pub struct Element {
    pub name: String,
    pub start: usize,
    pub end: usize,
    pub is_whole: bool,
    pub attributes: Vec<(String, String)>,
    pub text: String,
    pub children: Vec<Element>,
}

impl Element {
    /// Visits its attributes, its text and those of all below it, each under its column's name.
    pub fn for_each_field(&self, visit: &mut impl FnMut(&str, &str)) {
        self.visit_fields("", visit);
    }

    fn visit_fields(&self, path: &str, visit: &mut impl FnMut(&str, &str)) {
        let below =
            |name: &str| if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
        self.attributes.iter().for_each(|(name, value)| visit(&below(name), value));
        if !self.text.trim().is_empty()
            || (!path.is_empty() && self.children.is_empty() && self.attributes.is_empty())
        {
            visit(if path.is_empty() { "text" } else { path }, &self.text);
        }
        self.children.iter().for_each(|child| child.visit_fields(&below(&child.name), visit));
    }

    /// Makes the rows or cells of a board that has an element for each into its text.
    fn join_rows(&mut self) {
        let is_part = |child: &Element| {
            child.name == self.children[0].name
                && child.children.is_empty()
                && child.text.len() < 50
        };
        if matches!(self.children.len(), 9 | 81)
            && self.children.iter().all(is_part)
            && self.children.iter().any(|child| !child.text.trim().is_empty())
        {
            let parts = self.children.drain(..).map(|child| {
                if child.text.trim().is_empty() {
                    ".".into()
                } else {
                    child.text.replace('\n', " ")
                }
            });
            self.text = parts.collect::<Vec<String>>().join("\n");
        }
    }
}

pub struct Events<'a> {
    reader: quick_xml::Reader<&'a [u8]>,
    length: usize,
    /// The parser leaves a byte-order mark out of its count.
    skipped: usize,
}

impl<'a> Events<'a> {
    pub fn new(text: &'a str) -> Events<'a> {
        let rest = text.trim_start_matches('\u{feff}');
        let mut reader = quick_xml::Reader::from_str(rest);
        // A block starts in the middle of a document, so the callers match the end tags.
        let config = reader.config_mut();
        (config.check_end_names, config.allow_unmatched_ends, config.allow_dangling_amp) =
            (false, true, true);
        Events { reader, length: text.len(), skipped: text.len() - rest.len() }
    }

    pub fn position(&self) -> usize {
        self.skipped + self.reader.buffer_position() as usize
    }

    pub fn next(&mut self) -> Result<Event<'a>, Fault> {
        self.reader.read_event().map_err(|error| {
            let at = (self.skipped + self.reader.error_position() as usize).min(self.length);
            let is_unclosed = matches!(
                error,
                XmlError::Syntax(_) | XmlError::IllFormed(IllFormedError::UnclosedReference)
            );
            // `<!` followed by anything but a comment, data or a type is wrong wherever the text ends.
            let is_wrong = matches!(
                error,
                XmlError::Syntax(quick_xml::errors::SyntaxError::InvalidBangMarkup)
            ) && at + "<![CDATA[".len() <= self.length;
            if is_unclosed && !is_wrong { Fault::Cut } else { Fault::broken(error, at) }
        })
    }

    /// The element whose tag was just read from `start` on, as far as it can be parsed.
    pub fn element(
        &mut self,
        tag: &BytesStart,
        is_empty: bool,
        start: usize,
        depth: usize,
    ) -> (Element, Option<Fault>) {
        let name = tag.name().0.to_owned();
        let mut element = Element {
            name,
            start,
            end: start,
            is_whole: false,
            attributes: Vec::new(),
            text: String::new(),
            children: Vec::new(),
        };
        let fault = self.fill(&mut element, tag, is_empty, depth).err();
        (element.end, element.is_whole) = (self.position(), fault.is_none());
        (element, fault)
    }

    fn fill(
        &mut self,
        element: &mut Element,
        tag: &BytesStart,
        is_empty: bool,
        depth: usize,
    ) -> Result<(), Fault> {
        element.attributes = attributes(tag, element.start, depth)?;
        if is_empty {
            return Ok(());
        }
        loop {
            let at = self.position();
            match self.next()? {
                ref event @ (Event::Start(ref tag) | Event::Empty(ref tag)) => {
                    let (child, fault) =
                        self.element(tag, matches!(event, Event::Empty(_)), at, depth + 1);
                    element.children.push(child);
                    fault.map_or(Ok(()), Err)?;
                }
                Event::End(tag) if tag.name().0 == element.name => {
                    element.join_rows();
                    return Ok(());
                }
                Event::End(tag) => return Err(mismatch(tag.name().0, at)),
                Event::Text(text) => element.text += &text.into_inner(),
                Event::CData(text) => element.text += &text.into_inner(),
                Event::GeneralRef(reference) => match reference.resolve_char_ref() {
                    Ok(Some(character)) => element.text.push(character),
                    _ => {
                        element.text += &resolve_xml_entity(&reference)
                            .map_or_else(|| format!("&{};", &*reference), Into::into)
                    }
                },
                Event::Eof => return Err(Fault::Cut),
                _ => {}
            }
        }
    }
}

pub fn mismatch(name: &str, at: usize) -> Fault {
    Fault::broken(format!("</{name}> does not close the element that is open"), at)
}

/// Those of a tag at this offset and depth.
pub fn attributes(
    tag: &BytesStart,
    at: usize,
    depth: usize,
) -> Result<Vec<(String, String)>, Fault> {
    if depth >= MAX_DEPTH {
        return Err(Fault::Trouble(ErrorKind::TooDeep, at));
    }
    let pair = |attribute: Result<quick_xml::events::attributes::Attribute, _>| {
        let attribute = attribute.map_err(|error| Fault::broken(error, at))?;
        // A value with an entity of the document's own stays as it is.
        let value = unescape(&attribute.value)
            .map_or_else(|_| attribute.value.to_string(), Cow::into_owned);
        Ok((attribute.key.0.to_owned(), value))
    };
    tag.attributes().map(pair).collect()
}
