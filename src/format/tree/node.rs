//! One member of a JSON or XML container, parsed into a tree. Both syntaxes make the same nodes.

use std::ops::Range;

use crate::error::ErrorKind;
use crate::limits::MAX_DEPTH;

/// Why parsing stopped.
pub enum Stop {
    /// The text ends too soon.
    Cut,
    /// With the offset.
    Failed(ErrorKind, usize),
}

/// What comes next in a container.
pub enum Step {
    /// A member starts at this offset.
    Member(usize),
    /// The container ends before this offset.
    Close(usize),
    /// Only white space and comments are left.
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Null,
    /// A number or a boolean.
    Literal,
    Text,
    /// A short list of numbers, or of lists of them, which is not taken apart.
    Numbers,
    List,
    /// A JSON object, or an XML element that has attributes or children.
    Object,
}

/// Bytes of the input or, from [`Span::DECODED`] on, of the tree's own buffer.
#[derive(Clone, Copy, Default)]
pub struct Span(u32, u32);

impl Span {
    const DECODED: u32 = 1 << 31;
}

impl From<Range<usize>> for Span {
    fn from(bytes: Range<usize>) -> Span {
        Span(bytes.start as u32, bytes.end as u32)
    }
}

#[derive(Clone, Copy)]
pub struct Node {
    pub kind: Kind,
    /// Empty for an item of a list.
    pub key: Span,
    /// The content of a text, and anything else as it is written.
    pub value: Span,
    /// The index of the node after its last descendant, or zero if the text ended inside it.
    pub next: u32,
}

/// The nodes are in the order of the text, so the root has index 0 and a first child follows its parent.
pub struct Tree<'a> {
    pub text: &'a [u8],
    pub nodes: Vec<Node>,
    /// Texts whose escapes have been replaced.
    pub decoded: Vec<u8>,
    pub comments: Vec<Range<usize>>,
    /// Where the root's members start, if it is a container.
    pub inside: usize,
    /// How many containers are open.
    pub depth: usize,
}

impl<'a> Tree<'a> {
    pub fn new(text: &'a [u8]) -> Tree<'a> {
        Tree {
            text,
            nodes: Vec::new(),
            decoded: Vec::new(),
            comments: Vec::new(),
            inside: 0,
            depth: 0,
        }
    }

    pub fn clear(&mut self, depth: usize) {
        self.nodes.clear();
        self.decoded.clear();
        self.comments.clear();
        self.depth = depth;
    }

    /// The bytes that have been added to `decoded` since it had this length.
    pub fn decoded_since(&self, length: usize) -> Span {
        Span(Span::DECODED + length as u32, Span::DECODED + self.decoded.len() as u32)
    }

    #[inline(always)]
    pub fn add_leaf(&mut self, kind: Kind, key: Span, value: Span) {
        self.nodes.push(Node { kind, key, value, next: self.nodes.len() as u32 + 1 });
    }

    /// Adds a container whose opening mark covers these bytes, and returns its index.
    #[inline(always)]
    pub fn open(&mut self, kind: Kind, key: Span, opening: Range<usize>) -> Result<usize, Stop> {
        if self.depth >= MAX_DEPTH {
            return Err(Stop::Failed(ErrorKind::TooDeep, opening.start));
        } else if self.nodes.is_empty() {
            self.inside = opening.end;
        }
        self.depth += 1;
        self.nodes.push(Node { kind, key, value: opening.into(), next: 0 });
        Ok(self.nodes.len() - 1)
    }

    #[inline(always)]
    pub fn close(&mut self, index: usize, end: usize) {
        self.depth -= 1;
        (self.nodes[index].value.1, self.nodes[index].next) = (end as u32, self.nodes.len() as u32);
    }

    #[inline(always)]
    fn bytes(&self, Span(start, end): Span) -> &[u8] {
        match start.checked_sub(Span::DECODED) {
            Some(start) => &self.decoded[start as usize..(end - Span::DECODED) as usize],
            None => &self.text[start as usize..end as usize],
        }
    }

    #[inline(always)]
    pub fn key(&self, index: usize) -> &[u8] {
        self.bytes(self.nodes[index].key)
    }

    #[inline(always)]
    pub fn value(&self, index: usize) -> &[u8] {
        self.bytes(self.nodes[index].value)
    }

    #[inline(always)]
    pub fn kind(&self, index: usize) -> Kind {
        self.nodes[index].kind
    }

    pub fn is_leaf(&self, index: usize) -> bool {
        !matches!(self.kind(index), Kind::List | Kind::Object)
    }

    /// Whether the root can be taken a member at a time. A text cannot, nor can an element that is one tag.
    pub fn can_be_entered(&self) -> bool {
        !self.is_leaf(0) && (self.is_cut(0) || self.inside < self.nodes[0].value.1 as usize)
    }

    pub fn is_cut(&self, index: usize) -> bool {
        self.nodes[index].next == 0
    }

    /// The node and all its descendants.
    #[inline(always)]
    pub fn subtree(&self, index: usize) -> Range<usize> {
        index..if self.is_cut(index) { self.nodes.len() } else { self.nodes[index].next as usize }
    }

    #[inline(always)]
    pub fn children(&self, index: usize) -> impl Iterator<Item = usize> + Clone {
        let end = self.subtree(index).end;
        let within = move |child: usize| (child < end).then_some(child);
        std::iter::successors(within(index + 1), move |&child| within(self.subtree(child).end))
    }
}
