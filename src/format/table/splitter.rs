//! Splits one row of a table into fields. This is the careful way, which defines the right answer.

use std::ops::Range;

use csv_core::ReadRecordResult;

use crate::batch::fields::{Fields, Record, trim};
use crate::detect::values::is_remark;
use crate::lines::{Line, line_at};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    /// With CSV quoting.
    Byte(u8),
    /// Runs of spaces and tabs. Quotes count only around a whole field, within one line.
    Spaces,
    /// The line is one field.
    None,
}

/// How far a record reaches.
#[derive(Clone, Copy)]
pub struct Extent<'a> {
    pub last_line: Line<'a>,
    pub lines: u32,
    /// The text ended inside quotes.
    pub open_quote: bool,
}

pub struct Splitter {
    separator: Separator,
    /// Made at the first quote: most blocks have none, and it has tables to build.
    csv: Option<Box<csv_core::Reader>>,
    unquoted: Vec<u8>,
    ends: Vec<usize>,
    /// The fields of a record that had to be unquoted.
    fields: Fields,
    /// Where in its line each field of any other record is.
    spans: Vec<Range<u32>>,
}

impl Splitter {
    pub fn new(separator: Separator) -> Splitter {
        let (unquoted, ends, fields, spans) = Default::default();
        Splitter { separator, csv: None, unquoted, ends, fields, spans }
    }

    /// The fields of the record that starts with `line`, a line of `text`.
    #[inline]
    pub fn read<'a: 'b, 'b>(
        &'b mut self,
        text: &'a [u8],
        line: Line<'a>,
    ) -> (Record<'b>, Extent<'a>) {
        let content = line.content;
        self.spans.clear();
        let mut push = |field: &[u8]| {
            let field = trim(field);
            let start = (field.as_ptr().addr() - content.as_ptr().addr()) as u32;
            self.spans.push(start..start + field.len() as u32);
        };
        match self.separator {
            Separator::Byte(separator) => {
                if split_at(separator, content, push).is_none() {
                    // A quote in a comment must not swallow the rows below.
                    let is_remark = is_remark(content);
                    let extent = self.read_quoted(
                        separator,
                        if is_remark { &text[..line.end] } else { text },
                        line,
                    );
                    return (
                        self.fields.all(),
                        Extent { open_quote: extent.open_quote && !is_remark, ..extent },
                    );
                }
            }
            Separator::Spaces => split_at_spaces(content, push),
            Separator::None if content.iter().all(|byte| b",; \t".contains(byte)) => {}
            Separator::None => push(without_quotes(trim(content))),
        }
        (
            Record::in_text(content, &self.spans),
            Extent { last_line: line, lines: 1, open_quote: false },
        )
    }

    fn read_quoted<'a>(&mut self, separator: u8, text: &'a [u8], line: Line<'a>) -> Extent<'a> {
        self.fields.clear();
        let csv = self.csv.get_or_insert_with(|| {
            Box::new(csv_core::ReaderBuilder::new().delimiter(separator).build())
        });
        csv.reset();
        let (mut written, mut ended) = (0, 0);
        let mut completes = |input: &[u8]| {
            self.unquoted.resize(self.unquoted.len().max(written + input.len() + 1), 0);
            self.ends.resize(self.ends.len().max(ended + input.len() + 1), 0);
            let (result, _, bytes, ends) =
                csv.read_record(input, &mut self.unquoted[written..], &mut self.ends[ended..]);
            (written, ended) = (written + bytes, ended + ends);
            result == ReadRecordResult::Record
        };
        let mut extent = Extent { last_line: line, lines: 1, open_quote: false };
        while !completes(&text[extent.last_line.start..extent.last_line.end]) {
            if extent.last_line.end == text.len() {
                // The parser would accept an open quote at the end. A line end tells the two apart.
                extent.open_quote = !completes(b"\n") && completes(b"\"\n");
                break;
            }
            extent.last_line = line_at(text, extent.last_line.end);
            extent.lines += 1;
        }
        let mut start = 0;
        for &end in &self.ends[..ended] {
            let field = &self.unquoted[start..end];
            // After `, ` the parser takes quotes for text, but spaces around a field mean nothing.
            self.fields.push(if matches!(field, [b' ' | b'\t', ..]) {
                without_quotes(trim(field))
            } else {
                field
            });
            start = end;
        }
        extent
    }
}

/// Splits a line whose only quotes stand around whole fields. Any other is left to the CSV parser.
#[inline(always)]
fn split_at(separator: u8, mut line: &[u8], mut push: impl FnMut(&[u8])) -> Option<()> {
    loop {
        let end = match line {
            [b'"', rest @ ..] => {
                memchr::memchr(b'"', rest).filter(|_| trim(rest).len() == rest.len())? + 2
            }
            [_, next, ..] if *next == separator && line[0] != separator => 1,
            _ => memchr::memchr2(separator, b'"', line).unwrap_or(line.len()),
        };
        push(without_quotes(&line[..end]));
        match line[end..].split_first() {
            Some((&next, rest)) => line = (next == separator).then_some(rest)?,
            None => return Some(()),
        }
    }
}

fn split_at_spaces(line: &[u8], mut push: impl FnMut(&[u8])) {
    let is_space = |byte: &u8| matches!(byte, b' ' | b'\t');
    let mut rest = line;
    while let Some(start) = rest.iter().position(|byte| !is_space(byte)) {
        rest = &rest[start..];
        let closing = rest.strip_prefix(b"\"").and_then(|inside| memchr::memchr(b'"', inside));
        let quoted = closing.map(|at| at + 2).filter(|&end| rest.get(end).is_none_or(is_space));
        let end = quoted.or_else(|| memchr::memchr2(b' ', b'\t', rest)).unwrap_or(rest.len());
        push(without_quotes(&rest[..end]));
        rest = &rest[end..];
    }
}

fn without_quotes(field: &[u8]) -> &[u8] {
    match field {
        [b'"', inside @ .., b'"'] => inside,
        _ => field,
    }
}
