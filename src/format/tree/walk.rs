//! Streams through the containers of JSON or XML, and stops at each member that is not one.
//!
//! A member is parsed whole, as far as the limit for a record, before its [role](super::role) is asked. If it
//! is a container, the walk goes back to its start and enters it.

use std::ops::Range;

use super::node::{Kind, Step, Stop, Tree};
use super::role::{Place, Role, Roles};
use super::{json, xml};
use crate::batch::nesting::{Holds, Level};
use crate::detect::names::is_descriptive;
use crate::doubt::Doubt;
use crate::error::ErrorKind;
use crate::limits::MAX_ROW;
use crate::lines::line_at;
use crate::rule::kernel::Kernel;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// One JSON value.
    Document,
    /// JSON values that follow each other.
    Sequence,
    /// A JSON value on each line, so that a broken one spoils only its line.
    Lines,
    Xml,
}

/// What is known of an input's shape.
#[derive(Clone)]
pub struct Shape {
    pub syntax: Syntax,
    pub roles: Roles,
    /// Every XML element with one of these names is a record.
    pub record_names: Vec<Vec<u8>>,
}

/// What the walk has come to. Its tree has the member.
pub enum Event {
    /// With the bytes that it covers.
    Record {
        bytes: Range<usize>,
        is_bare: bool,
    },
    /// A line that is no JSON.
    Broken(Range<usize>),
    /// A member that gets no row, with its offset.
    Skipped(usize),
    /// A container was entered at this offset.
    Entered(usize),
    Left,
    End,
}

/// What is known of the text's end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// The input ends there.
    Last,
    /// More can be had.
    More,
    /// It is a sample, and has to do.
    Sample,
}

pub struct Walk<'a> {
    shape: &'a Shape,
    kernel: Kernel,
    ending: Ending,
    /// The text again, if it is XML.
    xml: &'a str,
    pub tree: Tree<'a>,
    pub levels: Vec<Level>,
    /// Where the last event ended.
    pub at: usize,
}

impl<'a> Walk<'a> {
    pub fn new(
        shape: &'a Shape,
        text: &'a [u8],
        xml: &'a str,
        ending: Ending,
        kernel: Kernel,
    ) -> Walk<'a> {
        Walk { shape, kernel, ending, xml, tree: Tree::new(text), levels: Vec::new(), at: 0 }
    }

    /// After an error, the walk is where it was before.
    #[inline]
    pub fn next(&mut self) -> Result<Event, Stop> {
        let (text, level) = (self.tree.text, self.levels.last().copied());
        let is_a_line = level.is_none() && self.shape.syntax == Syntax::Lines;
        self.tree.clear(self.levels.len());
        let (mut start, mut failure) = (self.at, None);
        let end = match self.parse(level, is_a_line, &mut start) {
            Ok(Step::Member(end)) if end - start <= MAX_ROW => Some(end),
            Ok(Step::Close(end)) => {
                self.levels.pop();
                self.at = end;
                return Ok(Event::Left);
            }
            Ok(Step::End) if self.ending == Ending::Last => return Ok(Event::End),
            Ok(Step::End) if text.len() - start <= MAX_ROW => return Err(Stop::Cut),
            Err(_) if is_a_line => return self.broken_line(start),
            // A container is entered all the same, as the records before the fault are sound.
            Err(stop @ Stop::Failed(..)) => {
                failure = Some(stop);
                None
            }
            Err(Stop::Cut) if text.len() - start <= MAX_ROW && self.ending == Ending::More => {
                return Err(Stop::Cut);
            }
            _ => None,
        };
        let place = match level {
            None if matches!(self.shape.syntax, Syntax::Sequence | Syntax::Lines) => {
                Place::AtTheTop
            }
            // Values may follow a document that was longer than the sample.
            None if !self.shape.roles.is_xml
                && !self.tree.nodes.is_empty()
                && self.tree.is_leaf(0) =>
            {
                Place::AtTheTop
            }
            Some(level)
                if level.is_list || (self.shape.roles.is_xml && level.holds == Holds::Records) =>
            {
                Place::InSeries
            }
            _ => Place::Alone,
        };
        let holds = level.map_or(Holds::NoRecords, |level| level.holds);
        let role = match self.tree.nodes.first() {
            // Among bare boards, whatever is not a container gets a row, so it needs no look.
            Some(_)
                if holds == Holds::BareBoards
                    && place == Place::InSeries
                    && self.tree.is_leaf(0) =>
            {
                Role::Board
            }
            Some(_)
                if holds == Holds::Wrapped
                    && !self.shape.roles.are_bare
                    && self
                        .shape
                        .roles
                        .board_paths(&self.tree, 0)
                        .is_some_and(|it| !it.is_empty()) =>
            {
                Role::Record
            }
            Some(_) => self.shape.roles.of(&self.tree, 0, place),
            None => Role::Record,
        };
        if let Some(stop) = failure.filter(|_| role != Role::Container) {
            return Err(stop);
        }
        let can_be_entered =
            matches!(role, Role::Container | Role::Other) && self.tree.can_be_entered();
        let event = match (role, end) {
            (_, None) if !can_be_entered => {
                let is_too_long = text.len() - start > MAX_ROW;
                return Err(if is_too_long {
                    Stop::Failed(ErrorKind::RowTooLong, start)
                } else {
                    Stop::Cut
                });
            }
            (Role::Container, _) if !can_be_entered => Event::Skipped(start),
            (Role::Container, _) | (_, None) => Event::Entered(start),
            (Role::Other, _) if !self.is_a_sibling(place, holds) => Event::Skipped(start),
            _ if holds == Holds::Unknown => {
                return Err(Stop::Failed(Doubt::UnreadValues.into(), start));
            }
            (_, Some(mut end)) => {
                let line = line_at(&text[..text.len().min(end + 2)], end);
                end = if is_a_line && line.content_end == end { line.end } else { end };
                Event::Record {
                    bytes: start..end,
                    is_bare: role == Role::Board || self.tree.is_leaf(0),
                }
            }
        };
        if let Some(level) = self.levels.last_mut() {
            level.has_a_member = !self.shape.roles.is_xml;
        }
        self.at = match &event {
            Event::Record { bytes, .. } => bytes.end,
            Event::Skipped(_) => end.unwrap_or(start),
            _ => self.enter(),
        };
        Ok(event)
    }

    /// Parses the next member, which gives `Step::Member` with its end. `start` is moved to its start.
    #[inline(always)]
    fn parse(
        &mut self,
        level: Option<Level>,
        is_a_line: bool,
        start: &mut usize,
    ) -> Result<Step, Stop> {
        let (text, size) = (self.tree.text, self.shape.roles.alphabet.size());
        // Twice the limit leaves room for what stands before the member.
        let reach = text.len().min(*start + 2 * MAX_ROW);
        if self.shape.roles.is_xml {
            let reach = (0..=reach).rfind(|&end| self.xml.is_char_boundary(end)).unwrap_or(0);
            return xml::Parser::new(&self.xml[..reach], *start, &mut self.tree, size).next(
                level,
                self.ending == Ending::More,
                start,
            );
        }
        let mut parser = json::Parser {
            text: &text[..reach],
            at: *start,
            tree: &mut self.tree,
            kernel: self.kernel,
            most_commas: size.scaled(json::MOST_COMMAS),
            is_last: self.ending == Ending::Last && reach == text.len(),
        };
        match parser.step(level) {
            Ok(Step::Member(at)) => *start = at,
            // A comment that is cut short is no broken line.
            Err(Stop::Cut) if is_a_line && self.ending != Ending::Last => return Ok(Step::End),
            step => return step,
        }
        if is_a_line {
            let line = line_at(parser.text, *start);
            (parser.text, parser.is_last) = (&text[..line.content_end], true);
            // The line's end belongs to its record, and a CR may be half of one.
            if line.end == text.len() && self.ending != Ending::Last && !text.ends_with(b"\n") {
                return Err(Stop::Cut);
            }
        }
        parser.member(level.is_some_and(|level| !level.is_list))?;
        // The end of a list that was cut in two is one broken line, not a record for each number.
        let is_a_piece = is_a_line
            && parser.tree.kind(0) == Kind::Literal
            && parser.text[parser.at..].trim_ascii().len() > 1;
        if is_a_piece { Err(Stop::Cut) } else { Ok(Step::Member(parser.at)) }
    }

    fn broken_line(&mut self, start: usize) -> Result<Event, Stop> {
        let (text, line) = (self.tree.text, line_at(self.tree.text, start));
        if line.content_end - start > MAX_ROW {
            return Err(Stop::Failed(ErrorKind::RowTooLong, start));
        } else if line.end == text.len() && self.ending != Ending::Last || line.content.is_empty() {
            return Err(Stop::Cut);
        }
        self.at = line.end;
        Ok(Event::Broken(start..line.end))
    }

    /// Whether the tree's root, which has no board, is a record all the same, because its siblings are.
    fn is_a_sibling(&self, place: Place, holds: Holds) -> bool {
        let key = self.tree.key(0);
        match (holds, self.tree.kind(0)) {
            _ if self.shape.roles.is_xml => self.shape.record_names.iter().any(|name| name == key),
            _ if place == Place::AtTheTop => true,
            (Holds::NoRecords | Holds::Unknown, _) => false,
            _ if place == Place::InSeries => true,
            _ if is_descriptive(key) => false,
            (_, Kind::Null) | (Holds::Records | Holds::Wrapped, Kind::Object) => true,
            (holds, kind) => {
                holds == Holds::BareBoards && !matches!(kind, Kind::Object | Kind::Literal)
            }
        }
    }

    /// Opens a level for the tree's root, and returns where its members start.
    fn enter(&mut self) -> usize {
        let (tree, roles) = (&self.tree, &self.shape.roles);
        let name = if roles.is_xml { xml::hash(tree.key(0)) } else { 0 };
        self.levels.push(Level {
            is_list: tree.kind(0) == Kind::List,
            has_a_member: false,
            name,
            holds: roles.holds(tree),
        });
        // What stands inside will be met again, but for an element's attributes.
        let inside = self.tree.inside;
        self.tree.comments.retain(|comment| comment.end <= inside);
        inside
    }
}
