//! Reads XML as a series of events, from anywhere in a document.

use std::borrow::Cow;

use quick_xml::errors::{Error as ParserError, IllFormedError, SyntaxError};
use quick_xml::escape::unescape;
use quick_xml::events::Event;
use quick_xml::events::attributes::{Attribute, Attributes};

use crate::error::ErrorKind;
use crate::notation::alphabet::Alphabet;
use crate::read::limits::MAX_DEPTH;

/// Why parsing stopped.
pub enum XmlError {
    /// The text ends too soon.
    Cut,
    /// With the offset.
    At(ErrorKind, usize),
}

impl XmlError {
    pub fn broken(detail: impl std::fmt::Display, at: usize) -> XmlError {
        XmlError::At(ErrorKind::broken("XML", detail), at)
    }

    pub fn mismatch(name: &str, at: usize) -> XmlError {
        XmlError::broken(format!("</{name}> does not close the element that is open"), at)
    }

    /// The error that it is if the input has nothing after `bytes`, and its offset.
    pub fn kind_and_offset(self, bytes: &[u8]) -> (ErrorKind, usize) {
        match self {
            XmlError::Cut => (
                ErrorKind::broken("XML", "it ends before all its elements do"),
                bytes.trim_ascii_end().len(),
            ),
            XmlError::At(kind, at) => (kind, at),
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

/// The tag that opens an element. Unlike the parser's own, it lives as long as the text does.
#[derive(Clone, Copy)]
pub struct Tag<'a> {
    pub name: &'a str,
    /// The name and the attributes.
    content: &'a str,
    /// The offset of its `<`.
    pub start: usize,
    /// It closes itself, as `<game/>` does.
    pub is_empty: bool,
}

impl<'a> Tag<'a> {
    /// The names and values, for a tag inside `depth` other elements.
    pub fn attributes(self, depth: usize) -> Result<Vec<(&'a str, Cow<'a, str>)>, XmlError> {
        if depth >= MAX_DEPTH {
            return Err(XmlError::At(ErrorKind::TooDeep, self.start));
        }
        let mut pairs = Vec::new();
        for attribute in Attributes::new(self.content, self.name.len()) {
            let Attribute { key, mut value } =
                attribute.map_err(|error| XmlError::broken(error, self.start))?;
            // A value with an entity of the document's own stays as it is.
            if let Ok(Cow::Owned(expanded)) = unescape(&value) {
                value = expanded.into();
            }
            pairs.push((key.0, value));
        }
        Ok(pairs)
    }
}

pub struct Events<'a> {
    reader: quick_xml::Reader<&'a [u8]>,
    text: &'a str,
    pub alphabet: &'a Alphabet,
    /// Where the parser's count starts, which is after any byte-order mark.
    skipped: usize,
}

impl<'a> Events<'a> {
    pub fn new(text: &'a str, start: usize, alphabet: &'a Alphabet) -> Events<'a> {
        let rest = text[start..].trim_start_matches('\u{feff}');
        let mut reader = quick_xml::Reader::from_str(rest);
        // A block starts in the middle of a document, so the callers match the end tags.
        let config = reader.config_mut();
        config.check_end_names = false;
        config.allow_unmatched_ends = true;
        config.allow_dangling_amp = true;
        Events { reader, text, alphabet, skipped: text.len() - rest.len() }
    }

    /// The offset at which the next event starts.
    pub fn position(&self) -> usize {
        self.skipped + self.reader.buffer_position() as usize
    }

    /// The text from this offset to the end of the last event.
    pub fn since(&self, start: usize) -> &'a str {
        &self.text[start..self.position()]
    }

    #[inline]
    pub fn next(&mut self) -> Result<Event<'a>, XmlError> {
        self.reader.read_event().map_err(|error| self.error(error))
    }

    /// The tag of an event that was read from `start` on, if it opens an element.
    #[inline]
    pub fn opening_tag(&self, event: &Event, start: usize) -> Option<Tag<'a>> {
        let (Event::Start(tag) | Event::Empty(tag)) = event else { return None };
        let content = &self.text[start + 1..][..tag.len()];
        let name = &content[..tag.name().0.len()];
        Some(Tag { name, content, start, is_empty: matches!(event, Event::Empty(_)) })
    }

    #[cold]
    fn error(&self, error: ParserError) -> XmlError {
        let at = (self.skipped + self.reader.error_position() as usize).min(self.text.len());
        match error {
            // `<!` followed by anything but a comment, data or a type is wrong wherever the text ends.
            ParserError::Syntax(SyntaxError::InvalidBangMarkup)
                if at + "<![CDATA[".len() <= self.text.len() =>
            {
                XmlError::broken(error, at)
            }
            ParserError::Syntax(_) | ParserError::IllFormed(IllFormedError::UnclosedReference) => {
                XmlError::Cut
            }
            _ => XmlError::broken(error, at),
        }
    }
}
