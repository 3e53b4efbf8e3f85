//! Streams through the containers around the records.
//!
//! The walk only ever stops straight after a value or a bracket. Its whole state there is one byte of
//! flags for the top level and one for each open container, so a block can be walked from a guess of
//! those bytes, and the guess be checked later.

use super::Framing;
use super::outline::{
    JsonError, NodeKind, Text, board_field_of, skip_space, without_lone_surrogates,
};
use super::record::RecordReader;
use super::role::{ValueRole, role_of};
use super::schema::{RecordForm, Schema};
use crate::error::ErrorKind;
use crate::notation::parse_error::ParseErrorKind;
use crate::place::Numbering;
use crate::read::batch::Batch;
use crate::read::batch::boards::Slot;
use crate::read::batch::row_warnings::RowWarning;
use crate::read::batch::rows::RowList;
use crate::read::layout::Notation;
use crate::read::limits::MAX_ROW;
use crate::read::text::Parser;
use crate::read::text::lines::{after_next_end, line_at};
use crate::read::text::spans::{LineCounter, Span};
use crate::rule::kernel::Kernel;
use crate::stated::Stated;

const IS_OBJECT: u8 = 1;
/// Every member is a record.
const IS_COLLECTION: u8 = 2;
const HAS_MEMBERS: u8 = 4;
/// No record was found within the limit on looking ahead.
const IS_UNDECIDED: u8 = 8;
/// For the top level: a record stands on the current line.
const LINE_HAS_A_RECORD: u8 = 16;

/// How much of a list is looked at first, to tell whether it holds records.
const FIRST_LOOK: usize = 16 << 10;

pub struct Json {
    pub framing: Framing,
    pub numbering: Numbering,
    /// `None` if the records are bare boards.
    pub schema: Option<Schema>,
    /// Those of the boards and of the solutions.
    pub notations: [Notation; 2],
    pub stated: Stated,
    /// The top-level values are records.
    pub is_sequence: bool,
    /// The usual bytes around the end of a record, and how many of them come before it.
    pub border: Option<(Vec<u8>, usize)>,
}

impl Parser for Json {
    fn find_cut(&self, window: &[u8]) -> Option<usize> {
        if self.framing == Framing::Lines {
            return after_next_end(window, 0);
        }
        let (border, before) = self.border.as_ref()?;
        Some(memchr::memmem::find(window, border)? + before)
    }

    fn parse(&self, kernel: Kernel, batch: &mut Batch) {
        let bytes = without_lone_surrogates(batch.block.text());
        let text = self.text(&bytes, batch.block.reaches_the_end());
        batch.rows.has_solutions =
            self.schema.as_ref().is_some_and(|schema| schema.columns.solution.is_some());
        let mut walk = JsonWalk::new(self, kernel, &mut batch.nesting, &mut batch.rows);
        if self.framing == Framing::Lines { walk.lines(text) } else { walk.document(text) }
    }
}

impl Json {
    fn text<'a>(&'a self, bytes: &'a [u8], is_last: bool) -> Text<'a> {
        Text { bytes, is_last, alphabet: &self.notations[0].alphabet, stated: &self.stated }
    }

    /// The state after these bytes, which start the input.
    pub fn nesting_after(&self, bytes: &[u8]) -> Vec<u8> {
        let mut nesting = Vec::new();
        if self.framing == Framing::Document {
            let (text, mut rows) = (self.text(bytes, false), RowList::default());
            rows.boards.size = text.alphabet.size();
            JsonWalk::new(self, Kernel::best(), &mut nesting, &mut rows).document(text);
        }
        nesting
    }
}

enum WalkError {
    Json(JsonError),
    TooLong,
}

impl From<JsonError> for WalkError {
    fn from(error: JsonError) -> WalkError {
        WalkError::Json(error)
    }
}

struct JsonWalk<'a> {
    json: &'a Json,
    reader: RecordReader<'a>,
    nesting: &'a mut Vec<u8>,
    rows: &'a mut RowList,
    lines: LineCounter<'a>,
}

impl<'a> JsonWalk<'a> {
    fn new(
        json: &'a Json,
        kernel: Kernel,
        nesting: &'a mut Vec<u8>,
        rows: &'a mut RowList,
    ) -> JsonWalk<'a> {
        let lines = LineCounter {
            alphabet: &json.notations[0].alphabet,
            numbering: json.numbering,
            has_a_record: nesting.first().is_some_and(|top| top & LINE_HAS_A_RECORD != 0),
        };
        JsonWalk {
            json,
            reader: RecordReader::new(json.schema.as_ref(), &json.notations, kernel),
            nesting,
            rows,
            lines,
        }
    }

    fn document(&mut self, text: Text) {
        if self.nesting.is_empty() {
            self.nesting.push(if self.json.is_sequence { IS_COLLECTION } else { 0 });
        }
        let error = loop {
            match self.step(text) {
                Ok(true) if !self.rows.stops_as_full() => {}
                done => break done.err(),
            }
        };
        match error {
            None if self.rows.stop.is_none() => self.lines.finish(text.bytes, self.rows),
            None => {}
            // White space and a key may stand before a record of the greatest length.
            Some(WalkError::Json(JsonError::Cut))
                if !text.is_last && text.bytes.len() - self.rows.settled <= 2 * MAX_ROW => {}
            Some(WalkError::Json(error)) if text.is_last || !matches!(error, JsonError::Cut) => {
                let (kind, at) = error.kind_and_offset(text.bytes);
                self.lines.fail(text.bytes, at, kind, self.rows);
            }
            Some(_) => {
                let next = skip_space(text.bytes, self.rows.settled);
                let at = if text.bytes.get(next) == Some(&b',') {
                    skip_space(text.bytes, next + 1)
                } else {
                    next
                };
                self.lines.fail(text.bytes, at, ErrorKind::RowTooLong, self.rows);
            }
        }
        self.nesting[0] = self.nesting[0] & !LINE_HAS_A_RECORD
            | if self.lines.has_a_record { LINE_HAS_A_RECORD } else { 0 };
    }

    /// Walks each line as a document of its own. One that is broken is one malformed row.
    fn lines(&mut self, text: Text) {
        while self.rows.settled < text.bytes.len() && !self.rows.stops_as_full() {
            let line = line_at(text.bytes, self.rows.settled);
            if line.content_end - line.start > MAX_ROW {
                return self.rows.fail(ErrorKind::RowTooLong);
            }
            if line.end == line.content_end && !text.is_last {
                return;
            }
            let before = self.rows.checkpoint();
            let start = line.content_end - line.content.len();
            let line_text = Text { bytes: &text.bytes[..line.content_end], is_last: true, ..text };
            self.rows.settled = start;
            self.nesting.push(IS_COLLECTION);
            let walked = loop {
                match self.step(line_text) {
                    Ok(true) if self.rows.settled < line.content_end || self.nesting.len() > 1 => {}
                    last => break last,
                }
            };
            self.nesting.clear();
            match walked {
                Err(WalkError::Json(JsonError::TooDeep(_))) => {
                    self.rows.go_back(before);
                    return self.rows.fail(ErrorKind::TooDeep);
                }
                Err(_) => {
                    self.rows.go_back(before);
                    self.rows.settled = start;
                    self.reader.clear();
                    let board = self
                        .rows
                        .boards
                        .store_damaged(ParseErrorKind::BrokenRecord.into(), Slot::ABSENT);
                    self.add_row(line_text, start..line.content_end, board);
                }
                _ => {}
            }
            // A line that is nothing but a record goes with it, if it is left out of a kept file.
            if let [row] = &mut self.rows.listed[before.rows..]
                && text.bytes[row.end as usize..line.end].trim_ascii().is_empty()
            {
                (row.start, row.end) = (line.start as u32, line.end as u32);
            }
            if self.json.numbering == Numbering::Lines {
                self.rows.skipped_lines += u32::from(self.rows.listed.len() == before.rows);
                self.rows.lines += 1;
            }
            self.rows.settled = line.end;
        }
    }

    /// Moves past one bracket or one member. Returns `false` at the end of the input.
    #[inline(always)]
    fn step(&mut self, text: Text) -> Result<bool, WalkError> {
        let (bytes, depth) = (text.bytes, self.nesting.len() - 1);
        let container = self.nesting[depth];
        let mut start = skip_space(bytes, self.rows.settled);
        let syntax = |at: usize, detail: &str| {
            WalkError::Json(if at < bytes.len() {
                JsonError::Syntax(at, detail.into())
            } else {
                JsonError::Cut
            })
        };
        match (bytes.get(start), depth, container & IS_OBJECT != 0) {
            (None, 0, _) if text.is_last => return Ok(false),
            (None, ..) => return Err(JsonError::Cut.into()),
            (Some(b']'), 1.., false) | (Some(b'}'), 1.., true) => {
                self.nesting.pop();
                self.pass(bytes, start + 1, Span::Other);
                return Ok(true);
            }
            (Some(b','), 1.., _) if container & HAS_MEMBERS != 0 => {
                start = skip_space(bytes, start + 1)
            }
            (_, 1.., _) if container & HAS_MEMBERS != 0 => {
                return Err(syntax(start, "expected a comma or a closing bracket"));
            }
            (Some(b'{' | b'['), 0, _) | (_, 1.., _) => {}
            (_, 0, _) if container & IS_COLLECTION == 0 => {
                return Err(syntax(start, "text follows the document"));
            }
            _ => {}
        }
        let mut value = start;
        if container & IS_OBJECT != 0 {
            if bytes.get(start) != Some(&b'"') {
                return Err(syntax(start, "expected a key"));
            }
            let mut parser = text.parser_at(start);
            parser.next_bytes().map_err(|error| text.error(start, error))?;
            let colon = skip_space(bytes, start + parser.current_index());
            if bytes.get(colon) != Some(&b':') {
                return Err(syntax(colon, "expected a colon"));
            }
            value = skip_space(bytes, colon + 1);
        }
        // A key may be a board, as in a map from puzzles to their solutions.
        let warning = self.lines.warning_about(bytes, start..value, self.rows);
        if container & IS_COLLECTION == 0 || !self.take_plain_record(text, start, value, depth) {
            self.take_any_member(text, start, value, depth)?;
        }
        if let Some((warning, line)) = warning {
            self.rows.row_warnings.note(warning, line);
        }
        self.nesting[depth] |= HAS_MEMBERS;
        Ok(true)
    }

    /// The fast path: takes the value if it is a record with a whole board in the usual place.
    #[inline(always)]
    fn take_plain_record(&mut self, text: Text, start: usize, value: usize, depth: usize) -> bool {
        // A list of one board would pass for that board, and a number might be cut short.
        let is_of_the_usual_type = match (&self.json.schema, text.bytes.get(value)) {
            (Some(schema), Some(b'[')) => schema.records == RecordForm::Tuples,
            (Some(_), Some(b'{')) => true,
            (None, Some(b'"' | b'[')) => true,
            _ => false,
        };
        if !is_of_the_usual_type {
            return false;
        }
        let Some(end) = self
            .reader
            .read(text, value, depth, self.rows)
            .ok()
            .filter(|end| end - value <= MAX_ROW)
        else {
            return false;
        };
        let board = self.reader.store_board(text, 0, self.rows);
        if board.is_damaged() || self.reader.has_a_longer_list {
            return false;
        }
        self.add_row(text, start..end, board);
        true
    }

    #[inline(never)]
    fn take_any_member(
        &mut self,
        text: Text,
        start: usize,
        value: usize,
        depth: usize,
    ) -> Result<(), WalkError> {
        let (role, kind, end) = self.look_at(text, value, depth)?;
        let container = &mut self.nesting[depth];
        match (role, end) {
            (ValueRole::Record, Some(_))
                if *container & (IS_OBJECT | IS_COLLECTION) == 0
                    || *container & IS_UNDECIDED != 0 =>
            {
                if *container & IS_UNDECIDED != 0 {
                    self.rows.row_warnings.note(RowWarning::SkippedSiblings, self.rows.lines);
                }
                // A list turns out to have records of its own. The top level stays as the sample showed it.
                *container = *container & !IS_UNDECIDED | if depth > 0 { IS_COLLECTION } else { 0 };
            }
            (ValueRole::Collection | ValueRole::Wrapper, _) => *container &= !IS_UNDECIDED,
            _ => {}
        }
        let in_collection = *container & IS_COLLECTION != 0;
        let opened = match (role, end) {
            (ValueRole::Other, Some(end)) if !in_collection => {
                if let Some(warning) =
                    RowWarning::of_skipped(&board_field_of(&text.bytes[value..end]), text.alphabet)
                {
                    self.rows.row_warnings.note(
                        warning,
                        self.rows.lines + self.lines.lines_to(text.bytes, value, self.rows),
                    );
                }
                self.pass(text.bytes, end, Span::Other);
                return Ok(());
            }
            (ValueRole::Record | ValueRole::Other, Some(end)) => {
                self.reader.read(text, value, depth, self.rows)?;
                let board = self.reader.store_board(text, 0, self.rows);
                self.add_row(text, start..end, board);
                return Ok(());
            }
            (ValueRole::Collection, _) => IS_COLLECTION,
            (ValueRole::Wrapper, _) => 0,
            (ValueRole::Undecided, _) if !in_collection && kind != NodeKind::Scalar => IS_UNDECIDED,
            _ => return Err(WalkError::TooLong),
        };
        self.nesting.push(opened | if kind == NodeKind::Object { IS_OBJECT } else { 0 });
        self.pass(text.bytes, value + 1, Span::Other);
        Ok(())
    }

    /// The value's role, and its end if that was reached. The answer depends only on the value's first
    /// bytes, up to a fixed limit, so it is the same however the input is cut into blocks.
    fn look_at(
        &self,
        text: Text,
        value: usize,
        depth: usize,
    ) -> Result<(ValueRole, NodeKind, Option<usize>), WalkError> {
        let limits = [FIRST_LOOK, MAX_ROW];
        // An object's last key may still show that it is a record.
        for &limit in &limits[usize::from(text.bytes.get(value) != Some(&b'['))..] {
            let is_limited = value + limit < text.bytes.len();
            let window = if is_limited {
                Text { bytes: &text.bytes[..value + limit], is_last: false, ..text }
            } else {
                text
            };
            let (node, error) = window.outline(value, depth);
            let schema = self.json.schema.as_ref();
            let has_tuples = schema.is_some_and(|schema| schema.records == RecordForm::Tuples);
            let role = if has_tuples && self.nesting[depth] & IS_COLLECTION != 0 {
                ValueRole::Record
            } else {
                role_of(&node, schema)
            };
            let has_records = matches!(role, ValueRole::Collection | ValueRole::Wrapper);
            match error {
                None => return Ok((role, node.kind, Some(node.end))),
                Some(JsonError::Cut) if !is_limited && !text.is_last => {
                    return Err(JsonError::Cut.into());
                }
                // The records before an error are still checked. The walk then comes upon it again.
                Some(_) if has_records => return Ok((role, node.kind, None)),
                Some(JsonError::Cut) if is_limited && limit < MAX_ROW => {}
                Some(JsonError::Cut) if is_limited => return Ok((role, node.kind, None)),
                Some(error) => return Err(error.into()),
            }
        }
        Err(WalkError::TooLong)
    }

    #[inline(always)]
    fn add_row(&mut self, text: Text, bytes: std::ops::Range<usize>, board: Slot) {
        self.pass(text.bytes, bytes.start, Span::Other);
        if self.reader.has_an_extra_board && !board.is_damaged() {
            self.rows.row_warnings.note(RowWarning::ExtraBoard, self.rows.lines);
        }
        if self.reader.has_a_late_prediction {
            self.rows.row_warnings.note(RowWarning::LatePrediction, self.rows.lines);
        }
        let solution = self.reader.store_board(text, 1, self.rows);
        self.reader.store_carried(text, self.rows);
        self.rows.push(bytes.clone(), board, solution);
        self.pass(text.bytes, bytes.end, Span::Record);
    }

    #[inline(always)]
    fn pass(&mut self, bytes: &[u8], to: usize, span: Span) {
        if self.json.framing == Framing::Lines && self.json.numbering == Numbering::Lines {
            self.rows.settled = to;
        } else {
            self.lines.pass(bytes, to, span, self.rows);
        }
    }
}
