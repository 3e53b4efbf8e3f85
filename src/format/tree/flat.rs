//! The fast path for flat records, which have the sample's keys in the sample's order:
//! `{"id": 7, "puzzle": "53..7"}` or `<game id="7"><data>53..7</data></game>`. Their values become fields where
//! they stand, without a tree. [`walk`](super::walk) defines the right answer, and reads whatever this declines.

use std::ops::Range;

use super::json::{MOST_COMMAS, end_of_numbers};
use super::paths::{Paths, literal_field};
use super::walk::{Shape, Syntax};
use crate::batch::fields::trim;
use crate::batch::nesting::{Holds, Level};
use crate::detect::Plan;
use crate::limits::MAX_ROW;
use crate::lines::count_ends;
use crate::rule::bits::all;
use crate::rule::kernel::Kernel;
use crate::rule::size::Size;
use crate::spelling::finder::has_a_board;

pub struct FlatRecords {
    syntax: Syntax,
    size: Size,
    /// Each key, and the column of its value.
    keys: Vec<(Vec<u8>, usize)>,
    /// The name of an XML record.
    name: Vec<u8>,
    carried: Vec<usize>,
}

/// A place in a text. Each step returns `None` if the text goes on in some other way.
struct Cursor<'a> {
    kernel: Kernel,
    text: &'a [u8],
    at: usize,
    has_left_its_line: bool,
}

impl FlatRecords {
    /// `None` unless the sample's records are flat.
    pub fn of(shape: &Shape, paths: &Paths, plan: &Plan) -> Option<FlatRecords> {
        let (syntax, size, carried) = (shape.syntax, plan.alphabet().size(), plan.carried.clone());
        let name = match &shape.record_names[..] {
            _ if syntax != Syntax::Xml => Vec::new(),
            // The walk raises a doubt about a board in a name.
            [name] if !has_a_board(name, plan.alphabet()) => name.clone(),
            _ => return None,
        };
        let is_unusual = |byte: &u8| match syntax {
            Syntax::Xml => !byte.is_ascii_alphanumeric() && !b"_-:.".contains(byte),
            _ => b"\"\\\n\r".contains(byte),
        };
        let as_written = |(key, column): (&[u8], usize)| {
            (!key.iter().any(is_unusual)).then(|| (key.to_vec(), column))
        };
        let keys = paths.flat_keys().map(|it| as_written(it?)).collect::<Option<_>>()?;
        let records = FlatRecords { syntax, size, keys, name, carried };
        (shape.roles.board_path.len() == 1).then_some(records)
    }

    /// Whether each object in this container is a record if it has the board's key.
    pub fn suit(&self, level: Option<&Level>) -> bool {
        match (self.syntax, level) {
            (Syntax::Xml, Some(level)) => level.holds == Holds::Records,
            (_, Some(level)) => level.is_list,
            (syntax, None) => matches!(syntax, Syntax::Lines | Syntax::Sequence),
        }
    }

    /// The record after the one that ends at `at`, and whether it is on one line. `fields` gets the place of
    /// each column's value in the text. It is fast only inside [`Kernel::vectorised`].
    #[inline(always)]
    pub fn next(
        &self,
        kernel: Kernel,
        text: &[u8],
        at: usize,
        is_in_a_list: bool,
        fields: &mut Vec<Range<u32>>,
    ) -> Option<(Range<usize>, bool)> {
        let mut cursor = Cursor { kernel, text, at, has_left_its_line: false };
        if is_in_a_list {
            cursor.pass(b",")?;
        }
        let start = cursor.pass_spaces().at;
        cursor.has_left_its_line = false;
        fields.resize(self.keys.len(), 0..0);
        let mut set = |column: usize, value: &[u8]| {
            let field = trim(value);
            let first = field.as_ptr().addr() - text.as_ptr().addr();
            fields[column] = first as u32..(first + field.len()) as u32;
        };
        match self.syntax {
            Syntax::Xml => self.element(&mut cursor, &mut set)?,
            _ => self.object(&mut cursor, &mut set)?,
        }
        let is_one_line = !cursor.has_left_its_line;
        if self.syntax == Syntax::Lines && !is_in_a_list {
            is_one_line.then_some(())?;
            _ = cursor.pass(b"\r");
            cursor.pass(b"\n")?;
        }
        (cursor.at < text.len() && cursor.at - start <= MAX_ROW)
            .then_some((start..cursor.at, is_one_line))
    }

    #[inline(always)]
    fn object(&self, cursor: &mut Cursor, set: &mut impl FnMut(usize, &[u8])) -> Option<()> {
        for (index, (key, column)) in self.keys.iter().enumerate() {
            cursor.pass(if index == 0 { b"{" } else { b"," })?.pass_spaces();
            cursor.pass(b"\"")?.pass(key)?.pass(b"\":")?.pass_spaces();
            set(*column, self.json_value(cursor, *column)?);
        }
        cursor.pass_spaces().pass(b"}").map(drop)
    }

    /// The first keys may be attributes, and the others are children that have nothing but text.
    #[inline(always)]
    fn element(&self, cursor: &mut Cursor, set: &mut impl FnMut(usize, &[u8])) -> Option<()> {
        cursor.pass(b"<")?.pass(&self.name)?;
        let mut keys = self.keys.iter().peekable();
        while let Some((key, column)) = keys.next_if(|_| cursor.pass(b" ").is_some()) {
            set(*column, cursor.pass(key)?.pass(b"=")?.string()?);
        }
        if keys.peek().is_none() && cursor.pass_spaces().pass(b"/>").is_some() {
            return Some(());
        }
        cursor.pass(b">")?;
        for (key, column) in keys {
            let text = cursor.pass_spaces().pass(b"<")?.pass(key)?.pass(b">")?.until(*b"<&")?;
            // The walk trims and replaces more kinds of characters than a field does.
            all(text, |byte| (b' '..=b'~').contains(&byte)).then_some(())?;
            set(*column, text);
            cursor.pass(b"</")?.pass(key)?.pass(b">")?;
        }
        cursor.pass_spaces().pass(b"</")?.pass(&self.name)?.pass(b">").map(drop)
    }

    /// Moves past a value, and returns the field for it.
    #[inline(always)]
    fn json_value<'a>(&self, cursor: &mut Cursor<'a>, column: usize) -> Option<&'a [u8]> {
        let rest = &cursor.text[cursor.at..];
        let (length, field) = match rest {
            [b'"', ..] => return cursor.string(),
            [b'[', ..] => {
                let most_commas = self.size.scaled(MOST_COMMAS);
                let list = &rest[..end_of_numbers(cursor.kernel, rest, 0, most_commas).ok()??];
                cursor.has_left_its_line |= count_ends(list) > 0;
                (list.len(), list)
            }
            [b'0'..=b'9' | b'-', ..] => {
                let is_part = |byte: &u8| matches!(byte, b'0'..=b'9' | b'.' | b'-' | b'+' | b'e');
                let length = rest.iter().position(|it| !is_part(it))?;
                (length, literal_field(&rest[..length], column, &self.carried))
            }
            [b'n', b'u', b'l', b'l', ..] => (4, &rest[..0]),
            [b't', b'r', b'u', b'e', ..] => (4, &rest[..4]),
            _ => (5, rest.get(..5).filter(|word| word == b"false")?),
        };
        cursor.at += length;
        Some(field)
    }
}

impl<'a> Cursor<'a> {
    /// Marks and keys are too short for a call to `memcmp` to pay.
    #[inline(always)]
    fn pass(&mut self, mark: &[u8]) -> Option<&mut Self> {
        let found = self.text.get(self.at..self.at + mark.len())?;
        found.iter().zip(mark).all(|(a, b)| a == b).then_some(())?;
        self.at += mark.len();
        Some(self)
    }

    #[inline(always)]
    fn pass_spaces(&mut self) -> &mut Self {
        while let Some(space @ (b' ' | b'\t' | b'\n' | b'\r')) = self.text.get(self.at) {
            self.has_left_its_line |= matches!(space, b'\n' | b'\r');
            self.at += 1;
        }
        self
    }

    /// Moves to the first of these bytes, and returns the text before it.
    #[inline(always)]
    fn until<const N: usize>(&mut self, stops: [u8; N]) -> Option<&'a [u8]> {
        let start = self.at;
        self.at = self.kernel.find(self.text, start, stops)?;
        Some(&self.text[start..self.at])
    }

    /// Moves past a string on one line that has no escapes, and returns its content.
    #[inline(always)]
    fn string(&mut self) -> Option<&'a [u8]> {
        let content = self.pass(b"\"")?.until(*b"\"\\&\n\r")?;
        self.pass(b"\"").map(|_| content)
    }
}
