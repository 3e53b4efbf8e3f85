//! Parses a stretch of JSON into a tree of just what matters here: where the boards are.

use std::borrow::Cow;

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, Peek};

use crate::error::{Error, ErrorKind};
use crate::notation::alphabet::Alphabet;
use crate::place::Place;
use crate::read::batch::fields::trim;
use crate::read::layout::likeness::{Likeness, look};
use crate::read::limits::MAX_DEPTH;
use crate::read::text::lines::count_ends;
use crate::stated::Stated;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NodeKind {
    /// A string or an array that is a board, though perhaps a damaged one or of another size.
    Board {
        is_full: bool,
    },
    List,
    Object,
    Scalar,
}

#[derive(Clone)]
pub struct Node {
    /// Empty unless it is a member of an object.
    pub key: Vec<u8>,
    pub kind: NodeKind,
    pub start: usize,
    pub end: usize,
    /// It ended before the text did, and without an error.
    pub is_whole: bool,
    /// An object's members. Of a list's items, the objects and those that have boards.
    pub children: Vec<Node>,
    /// How many items or members it has in all.
    pub length: usize,
}

impl Node {
    fn unread(key: Vec<u8>, at: usize) -> Node {
        Node {
            key,
            kind: NodeKind::Scalar,
            start: at,
            end: at,
            is_whole: false,
            children: Vec::new(),
            length: 0,
        }
    }

    pub fn is_board(&self) -> bool {
        matches!(self.kind, NodeKind::Board { .. })
    }

    /// The item, if this is a list of just one, however many such lists are around it.
    pub fn unwrapped(&self) -> &Node {
        match &self.children[..] {
            [only] if self.kind == NodeKind::List && self.length == 1 && self.is_whole => {
                only.unwrapped()
            }
            _ => self,
        }
    }

    /// Whether it is a board or has one at any depth.
    pub fn has_boards(&self) -> bool {
        self.is_board() || self.children.iter().any(Node::has_boards)
    }
}

/// Why parsing stopped, with the offset at which it did.
#[derive(Clone, Debug)]
pub enum JsonError {
    /// The text ends inside the value.
    Cut,
    TooDeep(usize),
    Syntax(usize, String),
}

impl JsonError {
    /// The error that it is if the input has nothing after `bytes`, and its offset.
    pub fn kind_and_offset(self, bytes: &[u8]) -> (ErrorKind, usize) {
        match self {
            JsonError::Cut => (
                ErrorKind::broken("JSON", "it ends in the middle of a value"),
                bytes.trim_ascii_end().len(),
            ),
            JsonError::TooDeep(at) => (ErrorKind::TooDeep, at),
            JsonError::Syntax(at, detail) => (ErrorKind::broken("JSON", detail), at),
        }
    }

    /// For `bytes` that start the input.
    pub fn into_error(self, bytes: &[u8]) -> Error {
        let (kind, at) = self.kind_and_offset(bytes);
        kind.at(Place::Line(u64::from(count_ends(&bytes[..at])) + 1))
    }
}

#[inline]
pub fn skip_space(bytes: &[u8], mut at: usize) -> usize {
    while matches!(bytes.get(at), Some(b' ' | b'\n' | b'\r' | b'\t')) {
        at += 1;
    }
    at
}

/// A value as a field of a table: a string's content, nothing for `null`, and else the JSON itself.
#[inline]
pub fn field_of(value: &[u8]) -> Cow<'_, [u8]> {
    match value {
        [b'"', content @ .., b'"'] if memchr::memchr(b'\\', content).is_none() => content.into(),
        // Bytes that are not UTF-8 stay escaped, and are shown that way.
        [b'"', content @ .., b'"'] => Jiter::new(value)
            .next_str()
            .map_or(content.into(), |text| text.as_bytes().to_vec().into()),
        b"null" => b"".into(),
        _ => value.into(),
    }
}

/// The same for a value that may be a board, so that the strings in an array or an object are decoded too.
pub fn board_field_of(value: &[u8]) -> Cow<'_, [u8]> {
    if !matches!(value, [b'[' | b'{', ..]) || !value.contains(&b'\\') {
        return field_of(value);
    }
    let (mut decoded, mut rest) = (Vec::new(), value);
    while let Some(start) = memchr::memchr(b'"', rest) {
        let mut parser = Jiter::new(&rest[start..]);
        let Ok(content) = parser.next_str() else { break };
        decoded.extend([&rest[..=start], content.as_bytes(), b"\""].concat());
        rest = &rest[start + parser.current_index()..];
    }
    [&decoded, rest].concat().into()
}

/// The text with `\ufffd` in place of each escape that is half of a surrogate pair. JSON's grammar allows
/// those, and output that was cut off has them, but the parser refuses them. No offset changes.
pub fn without_lone_surrogates(bytes: &[u8]) -> Cow<'_, [u8]> {
    let unit_at = |at: usize| {
        let digits = bytes.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let (mut mended, mut end_of_pair) = (Cow::from(bytes), 0);
    for at in memchr::memmem::find_iter(bytes, b"\\u") {
        let is_an_escape =
            || bytes[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 0;
        match (unit_at(at), unit_at(at + 6)) {
            (Some(0xD800..=0xDFFF), _) if at < end_of_pair || !is_an_escape() => {}
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => end_of_pair = at + 12,
            (Some(0xD800..=0xDFFF), _) => mended.to_mut()[at + 2..at + 6].copy_from_slice(b"fffd"),
            _ => {}
        }
    }
    mended
}

/// The JSON that is at hand.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub bytes: &'a [u8],
    /// Nothing follows it in the input.
    pub is_last: bool,
    pub alphabet: &'a Alphabet,
    pub stated: &'a Stated,
}

impl<'a> Text<'a> {
    /// A parser for what stands at this offset. Its own offsets count from there.
    #[inline]
    pub fn parser_at(self, at: usize) -> Jiter<'a> {
        // Python writes `NaN`.
        Jiter::new(&self.bytes[at..]).with_allow_inf_nan()
    }

    /// What an error of a parser that started at `at` means.
    #[cold]
    pub fn error(self, at: usize, error: JiterError) -> JsonError {
        use JsonErrorType::{
            EofWhileParsingList, EofWhileParsingObject, EofWhileParsingString,
            EofWhileParsingValue, RecursionLimitExceeded,
        };
        // An escape such as `\ud83d\ude00` that is cut in two is reported as a wrong one.
        const LONGEST_ESCAPE: usize = 12;
        let at = (at + error.index).min(self.bytes.len());
        match error.error_type {
            JiterErrorType::JsonError(
                EofWhileParsingList
                | EofWhileParsingObject
                | EofWhileParsingString
                | EofWhileParsingValue,
            ) => JsonError::Cut,
            JiterErrorType::JsonError(RecursionLimitExceeded) => JsonError::TooDeep(at),
            _ if !self.is_last && at + LONGEST_ESCAPE >= self.bytes.len() => JsonError::Cut,
            kind => JsonError::Syntax(at, kind.to_string()),
        }
    }

    /// Goes through the list that starts at this offset, and returns where it ends. `read` is told
    /// where each item starts, and says where it ends.
    pub fn for_each_item(
        self,
        start: usize,
        mut read: impl FnMut(usize) -> Result<usize, JsonError>,
    ) -> Result<usize, JsonError> {
        let mut at = start;
        loop {
            let mut parser = self.parser_at(at);
            let item = if at == start { parser.next_array() } else { parser.array_step() };
            match item.map_err(|error| self.error(at, error))? {
                Some(_) => at = read(at + parser.current_index())?,
                None => return Ok(at + parser.current_index()),
            }
        }
    }

    /// The value at this offset, which lies `depth` containers deep, as far as it could be parsed.
    pub fn outline(self, at: usize, depth: usize) -> (Node, Option<JsonError>) {
        let mut node = Node::unread(Vec::new(), at);
        let error = self.fill(&mut node, &mut self.parser_at(at), at, depth).err();
        (node, error)
    }

    fn fill(
        self,
        node: &mut Node,
        parser: &mut Jiter,
        base: usize,
        depth: usize,
    ) -> Result<(), JsonError> {
        let error = |error| self.error(base, error);
        let peek = parser.peek().map_err(error)?;
        node.start = base + parser.current_index();
        let mut add_child = |key: Vec<u8>, parser: &mut Jiter, keeps_all: bool| {
            let mut child = Node::unread(key, node.start);
            let filled = self.fill(&mut child, parser, base, depth + 1);
            node.length += 1;
            if keeps_all
                || child.kind == NodeKind::Object
                || child.is_board()
                || !child.children.is_empty()
            {
                node.children.push(child);
            }
            filled
        };
        match peek {
            Peek::Array | Peek::Object if depth >= MAX_DEPTH => {
                return Err(JsonError::TooDeep(node.start));
            }
            Peek::Array => {
                node.kind = NodeKind::List;
                let mut item = parser.known_array().map_err(error)?;
                while item.is_some() {
                    add_child(Vec::new(), parser, false)?;
                    item = parser.array_step().map_err(error)?;
                }
            }
            Peek::Object => {
                node.kind = NodeKind::Object;
                let mut key = parser.next_object_bytes().map_err(error)?.map(key_of);
                while let Some(name) = key {
                    add_child(name, parser, true)?;
                    key = parser.next_key_bytes().map_err(error)?.map(key_of);
                }
            }
            _ => parser.known_skip(peek).map_err(error)?,
        }
        node.end = base + parser.current_index();
        if peek.is_num() && node.end == self.bytes.len() && !self.is_last {
            return Err(JsonError::Cut);
        }
        node.is_whole = true;
        // A long number is a board only if it has as many digits as one.
        let size = self.alphabet.size();
        let shortest = if peek.is_num() { size.scaled(50).max(size.cells().min(20)) } else { 18 };
        if peek == Peek::String && !node.key.is_empty() && self.stated.has_boards_in_text(&node.key)
        {
            node.kind = NodeKind::Board { is_full: false };
        } else if node.children.is_empty()
            && node.kind != NodeKind::Object
            && node.end - node.start >= shortest
        {
            let look =
                look(trim(&board_field_of(&self.bytes[node.start..node.end])), self.alphabet);
            if look.likeness >= Likeness::OtherSize {
                node.kind = NodeKind::Board { is_full: look.is_full };
            }
        }
        Ok(())
    }
}

/// A key without its escapes.
pub fn key_of(raw: &[u8]) -> Vec<u8> {
    if raw.contains(&b'\\') {
        field_of(&[b"\"", raw, b"\""].concat()).into_owned()
    } else {
        raw.to_vec()
    }
}
