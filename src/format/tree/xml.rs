//! XML's syntax. An element's attributes, children and own text become the members of an object, and an
//! element with nothing but text becomes a text.

use std::borrow::Cow;
use std::hash::BuildHasher;

use quick_xml::errors::{Error as ParserError, IllFormedError, SyntaxError};
use quick_xml::escape::{EscapeError, unescape};
use quick_xml::events::Event;
use quick_xml::events::attributes::Attributes;

use super::node::{Kind, Span, Step, Stop, Tree};
use crate::batch::nesting::Level;
use crate::doubt::Doubt;
use crate::error::ErrorKind;
use crate::escape::printable;
use crate::lines::BOM;
use crate::rule::size::Size;
use crate::spelling::thresholds::NEARLY_ALL_CELLS;

pub fn is_xml(bytes: &[u8]) -> bool {
    let text = bytes.strip_prefix(BOM).unwrap_or(bytes).trim_ascii_start();
    let has = |part: &[u8]| memchr::memmem::find(text, part).is_some();
    text.starts_with(b"<?xml") || (text.starts_with(b"<") && (has(b"</") || has(b"/>")))
}

/// The parser wants UTF-8. A `?` for each other byte keeps the offsets right.
pub fn as_utf8(bytes: &[u8]) -> Cow<'_, str> {
    let mended =
        |chunk: std::str::Utf8Chunk| chunk.valid().to_owned() + &"?".repeat(chunk.invalid().len());
    str::from_utf8(bytes)
        .map(Cow::from)
        .unwrap_or_else(|_| bytes.utf8_chunks().map(mended).collect())
}

/// What a [`Level`] remembers of an element's name.
pub fn hash(name: &[u8]) -> u64 {
    foldhash::fast::FixedState::default().hash_one(name)
}

/// `<br/>` is part of the text around it, so that the rows of a grid stay together.
fn is_a_line_break(event: &Event) -> bool {
    matches!(event, Event::Empty(tag) if tag.name().0 == "br")
}

fn broken(detail: impl std::fmt::Display, at: usize) -> Stop {
    Stop::Failed(ErrorKind::broken("XML", detail), at)
}

pub struct Parser<'t, 'a> {
    reader: quick_xml::Reader<&'a [u8]>,
    text: &'a str,
    /// Where the reader's count starts.
    start: usize,
    tree: &'t mut Tree<'a>,
    size: Size,
}

impl<'t, 'a> Parser<'t, 'a> {
    pub fn new(text: &'a str, at: usize, tree: &'t mut Tree<'a>, size: Size) -> Self {
        let rest = text.get(at..).unwrap_or_default().trim_start_matches('\u{feff}');
        let mut reader = quick_xml::Reader::from_str(rest);
        // A block starts in the middle of a document, so the end tags are matched here.
        let config = reader.config_mut();
        (config.check_end_names, config.allow_unmatched_ends, config.allow_dangling_amp) =
            (false, true, true);
        Parser { reader, text, start: text.len() - rest.len(), tree, size }
    }

    /// The offset at which the next event starts.
    pub fn position(&self) -> usize {
        self.start + self.reader.buffer_position() as usize
    }

    /// The next event that is no comment or declaration, and where it starts.
    #[inline]
    fn event(&mut self) -> Result<(Event<'a>, usize), Stop> {
        loop {
            let start = self.position();
            match self.reader.read_event() {
                Ok(Event::Comment(_) | Event::Decl(_) | Event::PI(_) | Event::DocType(_)) => {
                    self.tree.comments.push(start..self.position());
                }
                Ok(event) => return Ok((event, start)),
                // `<!` followed by anything but a comment, data or a type is wrong wherever the text ends.
                Err(error @ ParserError::Syntax(SyntaxError::InvalidBangMarkup))
                    if start + "<![CDATA[".len() <= self.text.len() =>
                {
                    return Err(broken(error, start));
                }
                Err(
                    ParserError::Syntax(_)
                    | ParserError::IllFormed(IllFormedError::UnclosedReference),
                ) => {
                    return Err(Stop::Cut);
                }
                Err(error) => return Err(broken(error, start)),
            }
        }
    }

    /// Adds the next member of an element to the tree, or moves past the element's end. Without a level, no
    /// element is open. `may_go_on` says that more text may follow.
    pub fn next(
        &mut self,
        level: Option<Level>,
        may_go_on: bool,
        start_of_member: &mut usize,
    ) -> Result<Step, Stop> {
        let (mut text, mut first) = (String::new(), None);
        loop {
            let (event, start) = self.event()?;
            match (&event, first) {
                _ if is_a_line_break(&event) => text.push('\n'),
                (Event::Eof, _) if level.is_some() => return Err(Stop::Cut),
                // Text outside of the elements has no end of its own.
                (Event::Eof, Some(_)) if may_go_on => return Err(Stop::Cut),
                (Event::Start(_) | Event::Empty(_) | Event::End(_) | Event::Eof, Some(first)) => {
                    let (key, value) = (self.decoded("text"), self.decoded(&text));
                    self.tree.add_leaf(Kind::Text, key, value);
                    *start_of_member = first;
                    // The white space after it is left to the next member, and is dropped with that one.
                    return Ok(Step::Member(self.text[..start].trim_ascii_end().len()));
                }
                (Event::Eof, _) => return Ok(Step::End),
                (Event::End(tag), _)
                    if level.is_some_and(|it| it.name == hash(tag.name().0.as_bytes())) =>
                {
                    return Ok(Step::Close(self.position()));
                }
                (Event::Start(_) | Event::Empty(_), _) => {
                    *start_of_member = start;
                    return self.element(&event, start).map(|()| Step::Member(self.position()));
                }
                _ => self.add_text(&event, start, &mut text)?,
            }
            if first.is_none() && !text.trim().is_empty() {
                first =
                    Some(self.position() - self.text[start..self.position()].trim_start().len());
            }
        }
    }

    fn element(&mut self, opening: &Event, start: usize) -> Result<(), Stop> {
        let (Event::Start(tag) | Event::Empty(tag)) = opening else { return Ok(()) };
        let content = &self.text[start + 1..][..tag.len()];
        let name = &content[..tag.name().0.len()];
        let index = self.tree.open(Kind::Object, self.span(name), start..self.position())?;
        for attribute in Attributes::new(content, name.len()) {
            let attribute = attribute.map_err(|error| broken(error, start))?;
            let value = match expanded(&attribute.value, start)? {
                Cow::Borrowed(value) if matches!(attribute.value, Cow::Borrowed(_)) => {
                    self.span(value)
                }
                value => self.decoded(&value),
            };
            self.tree.add_leaf(Kind::Text, self.span(attribute.key.0), value);
        }
        let (first_child, mut text) = (self.tree.nodes.len(), String::new());
        loop {
            if matches!(opening, Event::Empty(_)) {
                break;
            }
            match self.event()? {
                (Event::Eof, _) => return Err(Stop::Cut),
                (event, _) if is_a_line_break(&event) => text.push('\n'),
                (Event::End(tag), _) if tag.name().0 == name => break,
                (event @ (Event::Start(_) | Event::Empty(_)), start) => {
                    self.element(&event, start)?
                }
                (event, start) => self.add_text(&event, start, &mut text)?,
            }
        }
        text += &self.take_rows(first_child);
        let value = self.decoded(text.trim());
        let is_a_text = self.tree.nodes.len() == index + 1;
        if !is_a_text && !text.trim().is_empty() {
            let key = self.decoded("text");
            self.tree.add_leaf(Kind::Text, key, value);
        }
        self.tree.close(index, self.position());
        if is_a_text {
            (self.tree.nodes[index].kind, self.tree.nodes[index].value) = (Kind::Text, value);
        }
        Ok(())
    }

    /// Short children of one name, such as nine `<row>` or nine `<cell>`, are taken out of the tree and
    /// joined into a text.
    fn take_rows(&mut self, first: usize) -> String {
        let (tree, nodes) = (&*self.tree, first..self.tree.nodes.len());
        let children = || {
            std::iter::successors(Some(first), |&it| {
                Some(tree.subtree(it).end).filter(|it| nodes.contains(it))
            })
        };
        let is_short = |node: usize| {
            !tree.is_leaf(node) || tree.value(node).len() < self.size.scaled(NEARLY_ALL_CELLS)
        };
        let is_a_part = |child: usize| {
            tree.key(child) == tree.key(first) && tree.children(child).all(|it| tree.is_leaf(it))
        };
        // Cells that say where they are might not all be there.
        let is_complete = || {
            children().count() == nodes.len()
                || [self.size.side(), self.size.cells()].contains(&children().count())
        };
        if nodes.len() < 4
            || !(nodes.clone().all(is_short) && children().all(is_a_part) && is_complete())
        {
            return String::new();
        }
        let own_text = |child: usize| {
            tree.subtree(child)
                .find(|&it| tree.is_leaf(it) && (it == child || tree.key(it) == b"text"))
        };
        if children().all(|child| own_text(child).is_none()) {
            return String::new();
        }
        let values = children()
            .map(|child| String::from_utf8_lossy(own_text(child).map_or(b"", |it| tree.value(it))));
        let parts = values.map(|value| match value.len() {
            0 => "\"\" ".into(),
            1 | 2 => format!("{value} "),
            _ => format!("{value}\n"),
        });
        let text = parts.collect();
        self.tree.nodes.truncate(first);
        text
    }

    fn add_text(&self, event: &Event, start: usize, text: &mut String) -> Result<(), Stop> {
        let written = &self.text[start..self.position()];
        match event {
            Event::End(tag) => {
                return Err(broken(
                    format!("</{}> does not close the element that is open", tag.name().0),
                    start,
                ));
            }
            Event::CData(_) => *text += &written["<![CDATA[".len()..written.len() - "]]>".len()],
            Event::GeneralRef(_) => *text += &expanded(written, start)?,
            _ if text.is_empty() => *text += written.trim_start(),
            _ => *text += written,
        }
        Ok(())
    }

    fn span(&self, part: &str) -> Span {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        (start..start + part.len()).into()
    }

    fn decoded(&mut self, text: &str) -> Span {
        let first = self.tree.decoded.len();
        self.tree.decoded.extend_from_slice(text.as_bytes());
        self.tree.decoded_since(first)
    }
}

/// The text with the five built-in entities and character references replaced. A bare `&` stays.
fn expanded(text: &str, at: usize) -> Result<Cow<'_, str>, Stop> {
    match unescape(text) {
        Err(EscapeError::UnrecognizedEntity(_, name)) if !name.contains([' ', '=', '&']) => {
            Err(Stop::Failed(Doubt::UnreadEntity { name: printable(name.as_bytes()) }.into(), at))
        }
        expanded => Ok(expanded.unwrap_or(text.into())),
    }
}
