//! One element as a tree, and its values as columns. No entity is fetched, and only the five built-in
//! ones and character references are expanded.

use std::borrow::Cow;

use foldhash::HashMap;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::Event;

use super::events::{Events, Tag, XmlError};
use crate::notation::alphabet::Alphabet;

pub struct Element<'a> {
    pub name: &'a str,
    pub start: usize,
    pub end: usize,
    pub is_whole: bool,
    pub attributes: Vec<(&'a str, Cow<'a, str>)>,
    /// Its own text, without white space at the start.
    pub text: Cow<'a, str>,
    pub children: Vec<Element<'a>>,
}

impl<'a> Element<'a> {
    /// The element whose tag was just read, inside `depth` others, as far as it can be parsed.
    pub fn read(
        events: &mut Events<'a>,
        tag: Tag<'a>,
        depth: usize,
    ) -> (Element<'a>, Option<XmlError>) {
        let mut element = Element {
            name: tag.name,
            start: tag.start,
            end: tag.start,
            is_whole: false,
            attributes: Vec::new(),
            text: Cow::default(),
            children: Vec::new(),
        };
        let error = element.fill(events, tag, depth).err();
        element.end = events.position();
        element.is_whole = error.is_none();
        (element, error)
    }

    fn fill(
        &mut self,
        events: &mut Events<'a>,
        tag: Tag<'a>,
        depth: usize,
    ) -> Result<(), XmlError> {
        self.attributes = tag.attributes(depth)?;
        if tag.is_empty {
            return Ok(());
        }
        loop {
            let at = events.position();
            let event = events.next()?;
            if let Some(tag) = events.opening_tag(&event, at) {
                let (child, error) = Element::read(events, tag, depth + 1);
                self.children.push(child);
                error.map_or(Ok(()), Err)?;
            }
            match event {
                Event::End(tag) if tag.name().0 == self.name => {
                    self.join_rows(events.alphabet);
                    return Ok(());
                }
                Event::End(tag) => return Err(XmlError::mismatch(tag.name().0, at)),
                Event::Text(_) if self.text.is_empty() => {
                    self.text = events.since(at).trim_ascii_start().into()
                }
                Event::Text(text) => self.text += text.into_inner(),
                Event::CData(text) => self.text += text.into_inner(),
                Event::GeneralRef(reference) => match reference.resolve_char_ref() {
                    Ok(Some(character)) => self.text.to_mut().push(character),
                    _ => self.text += resolve_xml_entity(&reference).unwrap_or(events.since(at)),
                },
                Event::Eof => return Err(XmlError::Cut),
                _ => {}
            }
        }
    }

    /// Makes the rows or cells of a board that has an element for each into its text.
    fn join_rows(&mut self, alphabet: &Alphabet) {
        let is_part = |child: &Element| {
            child.name == self.children[0].name
                && child.children.is_empty()
                && child.text.len() < 50.max(5 * alphabet.size().side())
                && !child
                    .attributes
                    .iter()
                    .any(|(_, value)| value.len() >= alphabet.size().scaled(72))
        };
        let size = alphabet.size();
        if [size.side(), size.cells()].contains(&self.children.len())
            && self.children.iter().all(is_part)
            && self.children.iter().any(Element::has_text)
        {
            let parts = self.children.drain(..).map(|child| {
                if child.has_text() { child.text.replace('\n', " ") } else { ".".into() }
            });
            self.text = parts.collect::<Vec<String>>().join("\n").into();
        }
    }

    fn has_text(&self) -> bool {
        !self.text.trim_start().is_empty()
    }

    /// Visits its attributes, its text and those of all below it, each under its column's name.
    pub fn for_each_field(&self, visit: &mut impl FnMut(&str, &str)) {
        self.visit_fields("", visit);
    }

    fn visit_fields(&self, path: &str, visit: &mut impl FnMut(&str, &str)) {
        let below = |name: &'a str| -> Cow<'a, str> {
            if path.is_empty() { name.into() } else { [path, ".", name].concat().into() }
        };
        for (name, value) in &self.attributes {
            visit(&below(name), value);
        }
        let is_a_leaf = !path.is_empty() && self.children.is_empty() && self.attributes.is_empty();
        if self.has_text() || is_a_leaf {
            visit(if path.is_empty() { "text" } else { path }, &self.text);
        }
        for child in &self.children {
            child.visit_fields(&below(child.name), visit);
        }
    }

    /// Puts its values in `values`, each at the index that `indices` has for its column. Those of a
    /// repeated child are joined, so that none goes unseen.
    pub fn values_by_column(&self, indices: &HashMap<String, usize>, values: &mut Vec<String>) {
        values.iter_mut().for_each(String::clear);
        self.for_each_field(&mut |name, value| {
            if let Some(&index) = indices.get(name) {
                values.resize(values.len().max(index + 1), String::new());
                let joined = &mut values[index];
                joined.extend([if joined.is_empty() { "" } else { "\n" }, value]);
            }
        });
    }
}
