//! Streams through the elements around the records.
//!
//! The walk only ever stops straight after a tag. Its state there is one byte that says whether the
//! line has a record, and then the names of the open elements, each after a `<`.

use foldhash::HashMap;
use quick_xml::events::Event;

use super::element::Element;
use super::events::{Events, Fault, Tag, as_utf8};
use super::sample::board_in;
use crate::error::ErrorKind;
use crate::place::Numbering;
use crate::read::batch::Batch;
use crate::read::batch::fields::Fields;
use crate::read::batch::rows::{Oddity, RowList};
use crate::read::layout::Columns;
use crate::read::limits::MAX_ROW;
use crate::read::text::Format;
use crate::read::text::line_kind::holds_a_board;
use crate::read::text::spans::{LineCounter, Span};
use crate::rule::bits::count;
use crate::rule::kernel::Kernel;

pub struct Xml {
    /// The names of the elements that are records, each with the least depth at which it is one.
    records: Vec<(String, usize)>,
    columns: Columns,
    indices: HashMap<String, usize>,
    had_boards: Vec<bool>,
    numbering: Numbering,
}

impl Format for Xml {
    fn find_cut(&self, window: &[u8]) -> Option<usize> {
        let starts_a_record = |&at: &usize| {
            self.records.iter().any(|(name, _)| {
                window[at + 1..]
                    .strip_prefix(name.as_bytes())
                    .is_some_and(|rest| matches!(rest, [b' ' | b'>' | b'\n' | b'\r' | b'\t', ..]))
            })
        };
        let after_a_tag = |at: usize| Some(memchr::memrchr(b'>', &window[..at])? + 1);
        memchr::memchr_iter(b'<', window).filter(starts_a_record).find_map(after_a_tag)
    }

    fn parse(&self, kernel: Kernel, batch: &mut Batch) {
        let bytes = batch.block.text();
        let is_last = batch.block.reaches_the_end();
        batch.nesting.resize(batch.nesting.len().max(1), 0);
        let lines = LineCounter { numbering: self.numbering, has_a_record: batch.nesting[0] != 0 };
        let mut walk = Walk {
            xml: self,
            bytes,
            open: &mut batch.nesting,
            rows: &mut batch.rows,
            lines,
            values: Vec::new(),
            fields: Fields::default(),
        };
        match walk.run(is_last) {
            Ok(()) => {}
            // Text may stand before a record of the greatest length.
            Err(Fault::Cut) if !is_last && bytes.len() - walk.rows.settled <= 2 * MAX_ROW => {}
            Err(Fault::Cut) if !is_last => walk.rows.fail(ErrorKind::RowTooLong),
            Err(fault) => {
                let (kind, at) = fault.into_trouble(bytes);
                walk.lines.fail(bytes, at, kind, walk.rows);
            }
        }
        batch.nesting[0] = walk.lines.has_a_record.into();
        batch.judge(kernel, self.columns.solution.is_some());
    }
}

impl Xml {
    pub fn new(
        records: Vec<(String, usize)>,
        columns: Columns,
        had_boards: Vec<bool>,
        numbering: Numbering,
    ) -> Xml {
        let indices = columns
            .names
            .iter()
            .map(|name| String::from_utf8_lossy(name).into_owned())
            .zip(0..)
            .collect();
        Xml { records, columns, indices, had_boards, numbering }
    }

    /// By its name or, for a name that the sample lacks, by a board in the usual attribute.
    fn is_record(&self, tag: Tag, depth: usize) -> Result<bool, Fault> {
        let is_the_board = |name: &str, value: &str| {
            self.indices.get(name) == Some(&self.columns.board.index) && board_in(value).is_some()
        };
        Ok(self.records.iter().any(|(name, least)| name == tag.name && depth >= *least)
            || tag.attributes(depth)?.iter().any(|(name, value)| is_the_board(name, value)))
    }
}

struct Walk<'a> {
    xml: &'a Xml,
    bytes: &'a [u8],
    open: &'a mut Vec<u8>,
    rows: &'a mut RowList,
    lines: LineCounter,
    /// The last record's columns. They are kept only for their buffers.
    values: Vec<String>,
    fields: Fields,
}

impl Walk<'_> {
    fn run(&mut self, is_last: bool) -> Result<(), Fault> {
        let text = as_utf8(self.bytes);
        let mut events = Events::new(&text);
        while !self.rows.stops_as_full() {
            let at = events.position();
            let depth = count(self.open, |byte| byte == b'<');
            let event = events.next()?;
            if let Some(tag) = events.opening_tag(&event, at)
                && self.xml.is_record(tag, depth)?
            {
                self.read_record(&mut events, tag, depth)?;
                continue;
            }
            match event {
                Event::Start(tag) => {
                    self.open.extend([b"<", tag.name().0.as_bytes()].concat());
                }
                Event::End(tag) => {
                    let name = tag.name().0;
                    let rest = self
                        .open
                        .strip_suffix(name.as_bytes())
                        .and_then(|rest| rest.strip_suffix(b"<"));
                    self.open.truncate(rest.ok_or_else(|| Fault::mismatch(name, at))?.len());
                }
                Event::Text(text)
                    if depth == 0
                        && !text
                            .trim_matches(|it: char| it.is_whitespace() || it == '\u{feff}')
                            .is_empty()
                        && (is_last || events.position() < self.bytes.len()) =>
                {
                    return Err(Fault::broken("text stands outside the document", at));
                }
                // Text is settled with the tag after it, as it may go on in the next block.
                Event::Text(_) | Event::GeneralRef(_) => continue,
                Event::Eof if is_last && depth == 0 => {
                    self.lines.finish(self.bytes, self.rows);
                    break;
                }
                Event::Eof => return Err(Fault::Cut),
                _ => {}
            }
            self.skip_to(at);
            self.skip_to(events.position());
        }
        Ok(())
    }

    fn read_record<'t>(
        &mut self,
        events: &mut Events<'t>,
        tag: Tag<'t>,
        depth: usize,
    ) -> Result<(), Fault> {
        let (record, fault) = Element::read(events, tag, depth);
        let reach = if matches!(fault, Some(Fault::Cut)) { self.bytes.len() } else { record.end };
        if reach - record.start > MAX_ROW {
            return Err(Fault::Trouble(ErrorKind::RowTooLong, record.start));
        }
        fault.map_or(Ok(()), Err)?;
        self.add_row(&record);
        Ok(())
    }

    fn skip_to(&mut self, end: usize) {
        self.lines.note_skipped(self.bytes, self.rows.settled..end, self.rows);
        self.lines.pass(self.bytes, end, Span::Other, self.rows);
    }

    fn add_row(&mut self, record: &Element) {
        let Xml { columns, indices, had_boards, .. } = self.xml;
        self.skip_to(record.start);
        record.values_by_column(indices, &mut self.values);
        let fields = &mut self.fields;
        fields.clear();
        self.values.iter().for_each(|value| fields.push(value.as_bytes()));
        let (board, solution) = columns.store_boards(fields.all(), self.rows);
        columns
            .carried
            .iter()
            .for_each(|&column| self.rows.carried.push(fields.all().field(column)));
        let mut has_an_extra_board = false;
        record.for_each_field(&mut |name, value| {
            let is_expected =
                indices.get(name).is_some_and(|&index| had_boards[index] || columns.needs(index));
            has_an_extra_board |= !is_expected && holds_a_board(value.as_bytes());
        });
        if has_an_extra_board {
            self.rows.oddities.note(Oddity::ExtraBoard, self.rows.lines);
        }
        self.rows.push(record.start..record.end, board, solution);
        self.lines.pass(self.bytes, record.end, Span::Record, self.rows);
    }
}
