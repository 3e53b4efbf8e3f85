//! Streams through the elements around the records.
//!
//! The walk only ever stops straight after a tag. Its state there is one byte that says whether the
//! line has a record; the names of records that the sample lacked, each before a `>`; and the names of the
//! open elements, each after a `<`.

use std::ops::Range;

use foldhash::HashMap;
use quick_xml::events::Event;

use super::element::Element;
use super::events::{Events, Tag, XmlError, as_utf8};
use super::sample::board_in;
use super::template::Template;
use crate::error::ErrorKind;
use crate::notation::finder::has_a_board;
use crate::place::Numbering;
use crate::read::batch::Batch;
use crate::read::batch::boards::Slot;
use crate::read::batch::fields::Fields;
use crate::read::batch::row_warnings::RowWarning;
use crate::read::batch::rows::RowList;
use crate::read::layout::{Columns, FieldReader, names};
use crate::read::limits::MAX_ROW;
use crate::read::text::Parser;
use crate::read::text::spans::{LineCounter, Span};
use crate::rule::bits::count;
use crate::rule::kernel::Kernel;
use crate::stated::Stated;

/// The most bytes that the names in the state may take together.
const MOST_NAME_BYTES: usize = 64 << 10;

pub struct Xml {
    /// The names of the elements that are records, each with the least depth at which it is one.
    records: Vec<(String, usize)>,
    columns: Columns,
    indices: HashMap<String, usize>,
    numbering: Numbering,
    stated: Stated,
}

impl Parser for Xml {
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
        batch.rows.has_solutions = self.columns.solution.is_some();
        let lines = LineCounter {
            alphabet: self.columns.alphabet(),
            numbering: self.numbering,
            has_a_record: batch.nesting[0] != 0,
        };
        let mut walk = XmlWalk {
            xml: self,
            bytes,
            open: &mut batch.nesting,
            rows: &mut batch.rows,
            lines,
            readers: self.columns.readers(kernel),
            template: None,
            values: Vec::new(),
            spans: Vec::new(),
            fields: Fields::default(),
        };
        match walk.run(is_last) {
            Ok(()) => {}
            // Text may stand before a record of the greatest length.
            Err(XmlError::Cut) if !is_last && bytes.len() - walk.rows.settled <= 2 * MAX_ROW => {}
            Err(XmlError::Cut) if !is_last => walk.rows.fail(ErrorKind::RowTooLong),
            Err(error) => {
                let (kind, at) = error.kind_and_offset(bytes);
                walk.lines.fail(bytes, at, kind, walk.rows);
            }
        }
        batch.nesting[0] = walk.lines.has_a_record.into();
    }
}

impl Xml {
    pub fn new(
        records: Vec<(String, usize)>,
        columns: Columns,
        numbering: Numbering,
        stated: &Stated,
    ) -> Xml {
        let indices = columns
            .names
            .iter()
            .map(|name| String::from_utf8_lossy(name).into_owned())
            .zip(0..)
            .collect();
        Xml { records, columns, indices, numbering, stated: stated.clone() }
    }
}

struct XmlWalk<'a> {
    xml: &'a Xml,
    bytes: &'a [u8],
    open: &'a mut Vec<u8>,
    rows: &'a mut RowList,
    lines: LineCounter<'a>,
    readers: [FieldReader<'a>; 2],
    template: Option<Template>,
    /// The last record's columns. They are kept only for their buffers.
    values: Vec<String>,
    spans: Vec<(usize, Range<usize>)>,
    fields: Fields,
}

impl XmlWalk<'_> {
    fn run(&mut self, is_last: bool) -> Result<(), XmlError> {
        let text = as_utf8(self.bytes);
        let mut events = Events::new(&text, 0, self.lines.alphabet);
        while !self.rows.stops_as_full() {
            let at = events.position();
            let depth = count(self.open, |byte| byte == b'<');
            let event = events.next()?;
            if let Some(tag) = events.opening_tag(&event, at)
                && self.is_record(tag, depth)?
            {
                self.read_record(&mut events, tag, depth, text.as_bytes())?;
                if self.add_like_the_last(text.as_bytes()) {
                    events = Events::new(&text, self.rows.settled, self.lines.alphabet);
                }
                continue;
            }
            match event {
                Event::Start(tag) => {
                    self.open.extend([b"<", tag.name().0.as_bytes()].concat());
                    if self.open.len() > MOST_NAME_BYTES {
                        return Err(XmlError::broken(
                            "the names of its open elements are longer than the limit of 64 KiB",
                            at,
                        ));
                    }
                }
                Event::End(tag) => {
                    let name = tag.name().0;
                    let rest = self
                        .open
                        .strip_suffix(name.as_bytes())
                        .and_then(|rest| rest.strip_suffix(b"<"));
                    self.open.truncate(rest.ok_or_else(|| XmlError::mismatch(name, at))?.len());
                }
                Event::Text(text)
                    if depth == 0
                        && !text
                            .trim_matches(|it: char| it.is_whitespace() || it == '\u{feff}')
                            .is_empty()
                        && (is_last || events.position() < self.bytes.len()) =>
                {
                    return Err(XmlError::broken("text stands outside the document", at));
                }
                // Text is settled with the tag after it, as it may go on in the next block.
                Event::Text(_) | Event::GeneralRef(_) => continue,
                Event::Eof if is_last && depth == 0 => {
                    self.lines.finish(self.bytes, self.rows);
                    break;
                }
                Event::Eof => return Err(XmlError::Cut),
                _ => {}
            }
            self.skip_to(at);
            self.skip_to(events.position());
        }
        Ok(())
    }

    /// By its name or, for a name that the sample lacks, by a board in the usual attribute. From then on
    /// that name is a record's too, so that such elements get a row even if they have lost their board.
    fn is_record(&mut self, tag: Tag, depth: usize) -> Result<bool, XmlError> {
        let Xml { records, columns, indices, stated, .. } = self.xml;
        let is_learnt = || {
            self.open[1..]
                .split(|&byte| byte == b'>')
                .rev()
                .skip(1)
                .any(|name| name == tag.name.as_bytes())
        };
        if records.iter().any(|(name, least)| name == tag.name && depth >= *least) || is_learnt() {
            return Ok(true);
        }
        let is_the_board = |name: &str, value: &str| {
            indices.get(name) == Some(&columns.board.index)
                && board_in(name, value, stated).is_some()
        };
        let has_the_board =
            tag.attributes(depth)?.iter().any(|(name, value)| is_the_board(name, value));
        if has_the_board && self.open.len() + tag.name.len() < 1024 {
            self.open.splice(1..1, [tag.name.as_bytes(), b">"].concat());
        }
        Ok(has_the_board)
    }

    fn read_record<'t>(
        &mut self,
        events: &mut Events<'t>,
        tag: Tag<'t>,
        depth: usize,
        text: &[u8],
    ) -> Result<(), XmlError> {
        let (record, error) = Element::read(events, tag, depth);
        let reach =
            if matches!(error, Some(XmlError::Cut)) { self.bytes.len() } else { record.end };
        if reach - record.start > MAX_ROW {
            return Err(XmlError::At(ErrorKind::RowTooLong, record.start));
        }
        error.map_or(Ok(()), Err)?;
        let Xml { columns, indices, .. } = self.xml;
        if columns.board.spread.is_none() && columns.solution.is_none_or(|it| it.spread.is_none()) {
            self.template = Template::new(text, self.rows.settled, &record, indices);
        }
        self.add_row(&record);
        Ok(())
    }

    /// Adds records for as long as they fit the template. Returns whether there were any.
    fn add_like_the_last(&mut self, text: &[u8]) -> bool {
        let (columns, before) = (&self.xml.columns, self.rows.count());
        let alphabet = columns.alphabet();
        while !self.rows.stops_as_full()
            && let Some(record) = self
                .template
                .as_ref()
                .and_then(|it| it.read(text, self.rows.settled, &mut self.spans))
            && record.len() <= MAX_ROW
            && self.spans.iter().all(|(column, span)| {
                columns.may_have_boards(*column) || !has_a_board(&text[span.clone()], alphabet)
            })
        {
            let span_of = |column: usize| {
                self.spans
                    .iter()
                    .find(|(found, _)| *found == column)
                    .map_or(0..0, |(_, span)| span.clone())
            };
            let mut slots = [Slot::ABSENT; 2];
            for (which, column) in
                [Some(columns.board), columns.solution].into_iter().flatten().enumerate()
            {
                let span = span_of(column.index);
                slots[which] = self.readers[which].store_from(text, span, &mut self.rows.boards);
            }
            for &column in &columns.carried {
                self.rows.carried.push(&text[span_of(column)]);
            }
            self.lines.pass(text, record.start, Span::Other, self.rows);
            self.rows.push(record.clone(), slots[0], slots[1]);
            self.lines.pass(text, record.end, Span::Record, self.rows);
        }
        self.rows.count() > before
    }

    fn skip_to(&mut self, end: usize) {
        self.lines.note_skipped(self.bytes, self.rows.settled..end, self.rows);
        self.lines.pass(self.bytes, end, Span::Other, self.rows);
    }

    fn add_row(&mut self, record: &Element) {
        let Xml { columns, indices, .. } = self.xml;
        self.skip_to(record.start);
        record.values_by_column(indices, &mut self.values);
        let fields = &mut self.fields;
        fields.clear();
        for value in &self.values {
            fields.push(value.as_bytes());
        }
        let (board, solution) =
            columns.store_boards(fields.all(), &mut self.readers, &mut self.rows.boards);
        for &column in &columns.carried {
            self.rows.carried.push(fields.all().field(column));
        }
        let (mut has_an_extra_board, mut has_a_late_prediction) = (false, false);
        record.for_each_field(&mut |name, value| {
            let index = indices.get(name);
            has_an_extra_board |= !index.is_some_and(|&index| columns.may_have_boards(index))
                && has_a_board(value.as_bytes(), columns.alphabet());
            has_a_late_prediction |= index.is_none() && names::is_prediction(name.as_bytes());
        });
        if has_an_extra_board {
            self.rows.row_warnings.note(RowWarning::ExtraBoard, self.rows.lines);
        }
        if has_a_late_prediction {
            self.rows.row_warnings.note(RowWarning::LatePrediction, self.rows.lines);
        }
        self.rows.careful_rows += 1;
        self.rows.push(record.start..record.end, board, solution);
        self.lines.pass(self.bytes, record.end, Span::Record, self.rows);
    }
}
