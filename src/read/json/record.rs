//! Reads one record's board, solution and carried values, in a single pass over its text.

use std::ops::{ControlFlow, Range};

use super::outline::{JsonError, Text, board_field_of, field_of, skip_space};
use super::schema::{Keys, RecordForm, Schema, SchemaKey};
use super::value::ValueReader;
use crate::notation::finder::has_a_board;
use crate::read::batch::boards::Slot;
use crate::read::batch::fields::Fields;
use crate::read::batch::rows::RowList;
use crate::read::layout::{BoardColumn, Notation, names};
use crate::read::limits::MAX_DEPTH;
use crate::rule::bits::count;
use crate::rule::kernel::Kernel;
use crate::rule::kernel::sixteen::Sixteen;

/// The text that led up to a value in the record before: a comma or a brace, a key, and a colon.
/// Where a record has the same bytes, they need no parsing.
#[derive(Clone, Copy)]
struct Lead {
    bytes: [u8; 32],
    length: usize,
    /// The index of its key, if the sample had that.
    key: Option<usize>,
}

impl Lead {
    fn new(text: &[u8], key: Option<usize>) -> Option<Lead> {
        let mut bytes = [0; 32];
        bytes.get_mut(..text.len())?.copy_from_slice(text);
        Some(Lead { bytes, length: text.len(), key })
    }

    #[inline(always)]
    fn starts(&self, kernel: Kernel, text: &[u8]) -> bool {
        let Some((halves, _)) = text.get(..32).map(<[u8]>::as_chunks::<16>) else {
            return text.starts_with(&self.bytes[..self.length]);
        };
        let mut same = 0;
        for (half, (found, expected)) in halves.iter().zip(self.bytes.as_chunks().0).enumerate() {
            same |= Sixteen::new(kernel, found).xor(Sixteen::new(kernel, expected)).positions_of(0)
                << (16 * half);
        }
        same.trailing_ones() as usize >= self.length
    }
}

pub struct RecordReader<'a> {
    schema: Option<&'a Schema>,
    kernel: Kernel,
    /// For the board and for the solution.
    boards: [ValueReader<'a>; 2],
    notations: &'a [Notation; 2],
    /// By the number of their key among all those of the schema.
    leads: Vec<Option<Lead>>,
    /// The needed columns that the record has, and where their values are.
    values: Vec<(usize, Range<usize>)>,
    /// The record has a board under a key that had none in the sample.
    pub has_an_extra_board: bool,
    /// It has a key that the sample lacked, and that is named as a model's answers are.
    pub has_a_late_prediction: bool,
    /// A list on the way to its board has more items than one, so it may be several records.
    pub has_a_longer_list: bool,
    fields: Fields,
}

impl<'a> RecordReader<'a> {
    pub fn new(
        schema: Option<&'a Schema>,
        notations: &'a [Notation; 2],
        kernel: Kernel,
    ) -> RecordReader<'a> {
        RecordReader {
            schema,
            kernel,
            boards: notations.each_ref().map(|notation| ValueReader::new(kernel, notation)),
            notations,
            leads: vec![None; schema.map_or(0, |schema| schema.key_count)],
            values: Vec::new(),
            has_an_extra_board: false,
            has_a_late_prediction: false,
            has_a_longer_list: false,
            fields: Fields::default(),
        }
    }

    /// Reads the value at `start` as a record, and returns where it ends.
    #[inline(always)]
    pub fn read(
        &mut self,
        text: Text,
        start: usize,
        depth: usize,
        rows: &mut RowList,
    ) -> Result<usize, JsonError> {
        self.clear();
        match (self.schema, text.bytes.get(start)) {
            (Some(schema), Some(b'{')) => self.read_object(text, start, depth, &schema.root, rows),
            (Some(schema), Some(b'[')) if schema.records == RecordForm::Tuples => {
                self.read_tuple(text, start, depth, &schema.root, rows)
            }
            _ => {
                let column = self.schema.map_or(0, |schema| schema.columns.board.index);
                let end = self
                    .kernel
                    .vectorised(
                        #[inline(always)]
                        |kernel| self.boards[0].try_quickly(kernel, text.bytes, start, rows),
                    )
                    .map_or_else(|| skip_value(text, start, depth), Ok)?;
                self.values.push((column, start..end));
                Ok(end)
            }
        }
    }

    /// Forgets the last record, so that what is stored next has nothing.
    #[inline(always)]
    pub fn clear(&mut self) {
        self.values.clear();
        self.boards[0].found = None;
        self.boards[1].found = None;
        (self.has_an_extra_board, self.has_a_late_prediction, self.has_a_longer_list) =
            (false, false, false);
    }

    fn read_object(
        &mut self,
        text: Text,
        start: usize,
        depth: usize,
        keys: &Keys,
        rows: &mut RowList,
    ) -> Result<usize, JsonError> {
        if depth >= MAX_DEPTH {
            return Err(JsonError::TooDeep(start));
        }
        self.kernel.vectorised(
            #[inline(always)]
            |kernel| {
                let (mut at, mut expected) = (start, 0);
                loop {
                    // Keys nearly always come in the order of the sample, and are spaced as they were last time.
                    let lead =
                        keys.in_order.get(expected).and_then(|key| self.leads[key.number].as_ref());
                    let (index, value_start) = match lead {
                        Some(lead)
                            if (lead.bytes[0] == b'{') == (at == start)
                                && lead.starts(kernel, &text.bytes[at..]) =>
                        {
                            (lead.key, skip_space(text.bytes, at + lead.length))
                        }
                        _ if at > start && text.bytes.get(at) == Some(&b'}') => {
                            return Ok(at + 1);
                        }
                        _ => match self.parse_key(text, at, at == start, keys, expected)? {
                            ControlFlow::Continue(found) => found,
                            ControlFlow::Break(end) => return Ok(end),
                        },
                    };
                    expected = index.map_or(expected, |index| index + 1);
                    at = self.read_member(
                        kernel,
                        text,
                        value_start,
                        depth + 1,
                        index.map(|index| &keys.in_order[index]),
                        rows,
                    )?;
                }
            },
        )
    }

    fn read_tuple(
        &mut self,
        text: Text,
        start: usize,
        depth: usize,
        keys: &Keys,
        rows: &mut RowList,
    ) -> Result<usize, JsonError> {
        let mut keys = keys.in_order.iter();
        text.for_each_item(start, |item| {
            self.kernel.vectorised(
                #[inline(always)]
                |kernel| self.read_member(kernel, text, item, depth + 1, keys.next(), rows),
            )
        })
    }

    /// Reads a list that should have one item, which stands for the list.
    #[inline(never)]
    fn read_only_item(
        &mut self,
        text: Text,
        start: usize,
        depth: usize,
        key: &SchemaKey,
        rows: &mut RowList,
    ) -> Result<usize, JsonError> {
        if depth >= MAX_DEPTH {
            return Err(JsonError::TooDeep(start));
        }
        let mut key = Some(key);
        text.for_each_item(start, |item| {
            self.has_a_longer_list |= key.is_none();
            self.kernel.vectorised(
                #[inline(always)]
                |kernel| self.read_member(kernel, text, item, depth + 1, key.take(), rows),
            )
        })
    }

    /// The index of the next key and where its value starts, or else where the object ends.
    #[inline(never)]
    fn parse_key(
        &mut self,
        text: Text,
        at: usize,
        is_first: bool,
        keys: &Keys,
        expected: usize,
    ) -> Result<ControlFlow<usize, (Option<usize>, usize)>, JsonError> {
        let mut parser = text.parser_at(at);
        let name = if is_first { parser.next_object_bytes() } else { parser.next_key_bytes() };
        let Some(name) = name.map_err(|error| text.error(at, error))? else {
            return Ok(ControlFlow::Break(at + parser.current_index()));
        };
        self.has_an_extra_board |= has_a_board(name, text.alphabet);
        let index = keys.index_of(name);
        let is_a_prediction = index.is_none() && names::is_prediction(name);
        let value_start = skip_space(text.bytes, at + parser.current_index());
        self.has_a_late_prediction |=
            is_a_prediction && matches!(text.bytes.get(value_start), Some(b'"' | b'['));
        if let Some(key) =
            keys.in_order.get(expected).filter(|_| !is_a_prediction && !self.has_an_extra_board)
        {
            self.leads[key.number] = Lead::new(&text.bytes[at..value_start], index);
        }
        Ok(ControlFlow::Continue((index, value_start)))
    }

    /// Reads the value of a key, which the sample may not have had. Returns where it ends.
    #[inline(always)]
    fn read_member(
        &mut self,
        kernel: Kernel,
        text: Text,
        start: usize,
        depth: usize,
        key: Option<&SchemaKey>,
        rows: &mut RowList,
    ) -> Result<usize, JsonError> {
        if let Some(key) = key
            && !key.members.in_order.is_empty()
        {
            match text.bytes.get(start) {
                Some(b'{') => return self.read_object(text, start, depth, &key.members, rows),
                Some(b'[')
                    if self.schema.is_some_and(|it| it.records == RecordForm::DeepObjects) =>
                {
                    return self.read_only_item(text, start, depth, key, rows);
                }
                _ => {}
            }
        }
        let (column, reader) = key.map_or((None, None), |key| (key.column, key.board_reader));
        let end = if let Some(reader) = reader
            && let Some(end) = self.boards[reader].try_quickly(kernel, text.bytes, start, rows)
        {
            end
        } else if let Some(length) =
            plain_number_length(kernel, &text.bytes[start.min(text.bytes.len())..])
        {
            start + length
        } else {
            skip_value(text, start, depth)?
        };
        if reader.is_some() {
            // Of two values under one key, JSON readers keep the last.
            self.has_an_extra_board |=
                self.values.iter().any(|(earlier, _)| Some(*earlier) == column);
        } else if end - start >= text.alphabet.size().scaled(72)
            && !key.is_some_and(|key| key.had_boards)
        {
            self.has_an_extra_board |=
                has_a_board(&board_field_of(&text.bytes[start..end]), text.alphabet);
        }
        if let Some(column) = column {
            self.values.push((column, start..end));
        }
        Ok(end)
    }

    #[inline]
    fn value_of<'t>(&self, text: Text<'t>, column: usize) -> Option<&'t [u8]> {
        self.values
            .iter()
            .rfind(|(found, _)| *found == column)
            .map(|(_, span)| &text.bytes[span.clone()])
    }

    /// Stores the board of the record that was read last, or with `reader` 1 its solution.
    #[inline(always)]
    pub fn store_board(&mut self, text: Text, reader: usize, rows: &mut RowList) -> Slot {
        if let Some(slot) = self.boards[reader].found {
            return slot;
        }
        let columns = self.schema.map_or([Some(BoardColumn::single(0)), None], |it| {
            [Some(it.columns.board), it.columns.solution]
        });
        match columns[reader] {
            None => Slot::ABSENT,
            Some(column) if column.spread.is_some() => rows.boards.store({
                let alphabet = &self.notations[reader].alphabet;
                column.read(self.all_fields(text).all(), alphabet)
            }),
            Some(column) => {
                let value = self.value_of(text, column.index).unwrap_or_default();
                self.boards[reader].read_carefully(value, rows)
            }
        }
    }

    fn all_fields(&mut self, text: Text) -> &Fields {
        let mut values = vec![&b""[..]; self.schema.map_or(0, |schema| schema.column_count)];
        for (column, span) in &self.values {
            values[*column] = &text.bytes[span.clone()];
        }
        self.fields.clear();
        for value in values {
            self.fields.push(&field_of(value));
        }
        &self.fields
    }

    #[inline(always)]
    pub fn store_carried(&self, text: Text, rows: &mut RowList) {
        for &column in self.schema.iter().flat_map(|schema| &schema.columns.carried) {
            rows.carried.push(&field_of(self.value_of(text, column).unwrap_or_default()));
        }
    }
}

/// Checks the value at `start`, which lies `depth` containers deep, and returns where it ends.
#[inline]
fn skip_value(text: Text, start: usize, depth: usize) -> Result<usize, JsonError> {
    let mut parser = text.parser_at(start);
    parser.next_skip().map_err(|error| text.error(start, error))?;
    let value = &text.bytes[start..start + parser.current_index()];
    // The parser's own limit on nesting is higher than ours.
    if matches!(value, [b'[' | b'{', ..])
        && depth + count(value, |byte| matches!(byte, b'[' | b'{')) > MAX_DEPTH
    {
        text.outline(start, depth).1.map_or(Ok(()), Err)?;
    }
    Ok(start + value.len())
}

/// The fast path for an id or a rating: the length of the number that `text` starts with, if that is just digits
/// with at most one point among them, and ends its member. It is fast only inside [`Kernel::vectorised`].
#[inline(always)]
fn plain_number_length(kernel: Kernel, text: &[u8]) -> Option<usize> {
    let window = text.first_chunk()?;
    let digits = kernel.digits_in(window) | kernel.positions(window, [b'0']);
    let whole = digits.trailing_ones();
    // A point counts if it comes straight after those digits, and another digit follows it.
    let point = kernel.positions(window, [b'.']) & 1u32.unbounded_shl(whole) & digits >> 1;
    let length = (digits | point).trailing_ones() as usize;
    let has_a_leading_zero = (window[0] == b'0') & (whole > 1);
    ((whole > 0) & !has_a_leading_zero & matches!(window.get(length)?, b',' | b'}' | b']'))
        .then_some(length)
}

#[test]
fn a_plain_number_is_what_the_parser_skips() {
    let (mut rng, mut plain) = (fastrand::Rng::with_seed(23), 0);
    for _ in 0..5000 {
        let text = [(); 40].map(|()| rng.choice(*b"00123456789..,,}e- ").unwrap());
        if let Some(length) = plain_number_length(Kernel::best(), &text) {
            let mut parser = jiter::Jiter::new(&text);
            parser.next_skip().unwrap();
            assert_eq!(parser.current_index(), length);
            plain += 1;
        }
    }
    assert!(plain > 500);
}
