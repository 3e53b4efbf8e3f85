//! The fast path for flat records on one line, which have the sample's keys in the sample's order:
//! `{"id": 7, "puzzle": "53..7"}` or `<game id="7" data="53..7"/>`. Their values become fields where they
//! stand, without a tree. [`walk`](super::walk) defines the right answer, and reads whatever this declines.

use std::ops::Range;

use super::json::{MOST_COMMAS, end_of_numbers};
use super::paths::{Paths, literal_field};
use super::walk::{Shape, Syntax};
use crate::batch::fields::trim;
use crate::batch::nesting::{Holds, Level};
use crate::detect::Plan;
use crate::limits::MAX_ROW;
use crate::lines::count_ends;
use crate::rule::kernel::Kernel;
use crate::rule::kernel::window::WINDOW;
use crate::rule::size::Size;

pub struct FlatRecords {
    syntax: Syntax,
    size: Size,
    /// What stands before each value, apart from spaces and JSON's commas, and the value's column.
    keys: Vec<(Vec<u8>, usize)>,
    opening: Vec<u8>,
    carried: Vec<usize>,
}

impl FlatRecords {
    /// `None` unless the sample's records are flat.
    pub fn of(shape: &Shape, paths: &Paths, plan: &Plan) -> Option<FlatRecords> {
        let (opening, [before, after]) = match &shape.record_names[..] {
            _ if shape.syntax != Syntax::Xml => (b"{".to_vec(), [&b"\""[..], b"\""]),
            [name] => ([b"<", &name[..]].concat(), [&b" "[..], b"="]),
            _ => return None,
        };
        let as_written = |(key, column): (&[u8], usize)| {
            let needs_no_escape = !key.iter().any(|byte| b"\"\\\n\r".contains(byte));
            needs_no_escape.then(|| ([before, key, after].concat(), column))
        };
        let keys = paths.flat_keys().map(|it| as_written(it?)).collect::<Option<_>>()?;
        let (syntax, size, carried) = (shape.syntax, plan.alphabet().size(), plan.carried.clone());
        (shape.roles.board_path.len() == 1).then_some(FlatRecords {
            syntax,
            size,
            keys,
            opening,
            carried,
        })
    }

    /// Whether each object in this container is a record if it has the board's key.
    pub fn suit(&self, level: Option<&Level>) -> bool {
        match (self.syntax, level) {
            (Syntax::Xml, Some(level)) => level.holds == Holds::Records,
            (_, Some(level)) => level.is_list,
            (syntax, None) => matches!(syntax, Syntax::Lines | Syntax::Sequence),
        }
    }

    /// The record after the one that ends at `at`. `fields` gets the place of each column's value in the text.
    /// It is fast only inside [`Kernel::vectorised`].
    #[inline(always)]
    pub fn next(
        &self,
        kernel: Kernel,
        text: &[u8],
        mut at: usize,
        is_in_a_list: bool,
        fields: &mut Vec<Range<u32>>,
    ) -> Option<Range<usize>> {
        let is_xml = self.syntax == Syntax::Xml;
        let after = |at: usize, mark: &[u8]| {
            let found = text.get(at..at + mark.len())?;
            found.iter().zip(mark).all(|(a, b)| a == b).then_some(at + mark.len())
        };
        let after_spaces = |at: usize| at + text[at..].iter().take_while(|&&it| it == b' ').count();
        if is_in_a_list {
            at = after(at, b",")?;
        }
        let start =
            at + text[at..].iter().position(|it| !matches!(it, b' ' | b'\n' | b'\r' | b'\t'))?;
        at = after(start, &self.opening)?;
        fields.resize(self.keys.len(), 0..0);
        for (index, (key, column)) in self.keys.iter().enumerate() {
            if is_xml {
                at = after(at, key)?;
            } else {
                at = after_spaces(if index > 0 { after(at, b",")? } else { at });
                at = after_spaces(after(after(at, key)?, b":")?);
            }
            let value;
            (value, at) = self.value(kernel, text, at, *column)?;
            let field = trim(&text[value]);
            let first = field.as_ptr().addr() - text.as_ptr().addr();
            fields[*column] = first as u32..(first + field.len()) as u32;
        }
        at = after_spaces(at);
        at = if is_xml { after(at, b"/>")? } else { after(at, b"}")? };
        if self.syntax == Syntax::Lines && !is_in_a_list {
            at = after(at, b"\n").or_else(|| after(at, b"\r\n"))?;
        }
        (at < text.len() && at - start <= MAX_ROW).then_some(start..at)
    }

    /// The content of the value at this offset, and where the value ends.
    #[inline(always)]
    fn value(
        &self,
        kernel: Kernel,
        text: &[u8],
        start: usize,
        column: usize,
    ) -> Option<(Range<usize>, usize)> {
        let end = match *text.get(start)? {
            b'"' => {
                let mut end = start + 1;
                loop {
                    let window: &[u8; WINDOW] = text[end..].first_chunk()?;
                    let stops = kernel.positions(window, *b"\"\\&\n\r");
                    if stops != 0 {
                        end += stops.trailing_zeros() as usize;
                        return (text[end] == b'"').then_some((start + 1..end, end + 1));
                    }
                    end += WINDOW;
                }
            }
            _ if self.syntax == Syntax::Xml => return None,
            b'[' => {
                let end =
                    end_of_numbers(kernel, text, start, self.size.scaled(MOST_COMMAS)).ok()?;
                return (count_ends(&text[start..end]) == 0).then_some((start..end, end));
            }
            b'0'..=b'9' | b'-' => {
                let is_part = |byte: &u8| matches!(byte, b'0'..=b'9' | b'.' | b'-' | b'+' | b'e');
                start + text[start..].iter().position(|it| !is_part(it))?
            }
            _ => match text.get(start..start + 5)? {
                [b'n', b'u', b'l', b'l', _] => return Some((start..start, start + 4)),
                [b't', b'r', b'u', b'e', _] => start + 4,
                word => (word == b"false").then_some(start + 5)?,
            },
        };
        Some((start..start + literal_field(&text[start..end], column, &self.carried).len(), end))
    }
}
