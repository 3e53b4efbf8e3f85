//! Reads one record's board, solution and carried values, in a single pass over its text.

use std::collections::HashMap;
use std::ops::{ControlFlow, Range};

use super::outline::{Fault, Text, field_of, key_of, skip_space};
use super::sample::Path;
use crate::notation::parse;
use crate::notation::stencil::{Misses, Stencil};
use crate::read::batch::fields::{Fields, trim};
use crate::read::batch::rows::{RowList, Slot};
use crate::read::layout::{BoardColumn, Columns};
use crate::read::limits::MAX_DEPTH;
use crate::read::text::line_kind::holds_a_board;
use crate::rule::bits::count;
use crate::rule::cell::Cells;
use crate::rule::kernel::Kernel;
use crate::rule::kernel::sixteen::Sixteen;

/// The keys of the sampled records, and what each is wanted for.
pub struct Schema {
    pub columns: Columns,
    /// The records are lists, not objects. Their keys are their items' positions.
    pub has_tuples: bool,
    paths: Vec<Path>,
    root: Keys,
    key_count: usize,
}

#[derive(Default)]
struct Keys {
    /// In the order in which the sample has them.
    in_order: Vec<Key>,
    by_name: HashMap<Vec<u8>, usize>,
}

#[derive(Default)]
struct Key {
    /// Its number among all keys, at any depth.
    number: usize,
    /// 0 if it has the boards, and 1 if it has the solutions.
    board_reader: Option<usize>,
    /// Its column, if that is needed.
    column: Option<usize>,
    /// Boards were seen here in the sample, so more of them are no news.
    had_boards: bool,
    members: Keys,
}

impl Schema {
    pub fn new(columns: Columns, paths: &[(Path, bool)], has_tuples: bool) -> Schema {
        let (mut root, mut key_count) = (Keys::default(), 0);
        for (index, (path, had_boards)) in paths.iter().enumerate() {
            let Some((last, parents)) = path.split_last() else { continue };
            let key = parents
                .iter()
                .fold(&mut root, |keys, name| &mut keys.entry(name, &mut key_count).members)
                .entry(last, &mut key_count);
            key.board_reader = [Some(columns.board), columns.solution]
                .iter()
                .position(|it| *it == Some(BoardColumn::single(index)));
            key.column = columns.needs(index).then_some(index);
            key.had_boards = *had_boards;
        }
        Schema {
            columns,
            has_tuples,
            paths: paths.iter().map(|(path, _)| path.clone()).collect(),
            root,
            key_count,
        }
    }

    /// An object that has one of these paths is a record.
    pub fn record_paths(&self) -> impl Iterator<Item = &Path> {
        self.columns
            .solution
            .into_iter()
            .chain([self.columns.board])
            .map(|column| &self.paths[column.index])
    }
}

impl Keys {
    fn entry(&mut self, name: &[u8], key_count: &mut usize) -> &mut Key {
        let index = *self.by_name.entry(name.to_vec()).or_insert(self.in_order.len());
        if index == self.in_order.len() {
            self.in_order.push(Key { number: *key_count, ..Key::default() });
            *key_count += 1;
        }
        &mut self.in_order[index]
    }

    fn index_of(&self, raw: &[u8]) -> Option<usize> {
        if raw.contains(&b'\\') { self.by_name.get(&key_of(raw)) } else { self.by_name.get(raw) }
            .copied()
    }
}

/// Reads the boards of one column. It takes 81 plain characters in a string as they stand, and arrays
/// and longer strings through a stencil once it has seen how they are spelled.
#[derive(Default)]
struct BoardReader {
    stencil: Option<Stencil>,
    misses: Misses,
    /// Where the record's board is, if one of those ways has read it.
    found: Option<Slot>,
}

impl BoardReader {
    /// The end of the value at `start`, if it is a board that can be read quickly.
    #[inline(always)]
    fn try_quickly(
        &mut self,
        kernel: Kernel,
        text: Text,
        start: usize,
        rows: &mut RowList,
    ) -> Option<usize> {
        self.found = None;
        if let Some([b'"', content @ .., b'"']) = text.bytes.get(start..start + 83) {
            self.found = text.spelling.plain_cells(content).map(|_| Slot::in_text(start + 1));
            return self.found.map(|_| start + 83);
        }
        let stencil = self.stencil.as_ref()?;
        let cells = kernel.vectorised(
            #[inline(always)]
            |kernel| stencil.read(kernel, &text.bytes[start..]),
        )?;
        self.found = Some(rows.store(Ok(cells)));
        Some(start + stencil.length())
    }

    #[inline(never)]
    fn read_carefully(&mut self, text: Text, value: &[u8], rows: &mut RowList) -> Slot {
        let board = parse::field(trim(&field_of(value)), text.spelling);
        if let Ok(cells) = &board
            && self.misses.is_time_to_learn()
        {
            self.stencil = stencil_of(value, cells).or(self.stencil.take());
        }
        rows.careful_rows += 1;
        rows.store(board)
    }
}

/// A stencil that matches only well-formed JSON, as the value itself is.
fn stencil_of(value: &[u8], cells: &Cells) -> Option<Stencil> {
    // A number has no end mark, and the digits of an escape such as `\u2502` are no cells.
    if !matches!(value, [b'[' | b'"', ..]) || memchr::memmem::find(value, b"\\u").is_some() {
        return None;
    }
    // A dot may take a digit's place only inside a string.
    let is_all_strings = value[0] == b'"' || matches!(count(value, |byte| byte == b'"'), 18 | 162);
    Stencil::new(value, cells).map(|it| if is_all_strings { it } else { it.for_digits_only() })
}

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
    boards: [BoardReader; 2],
    /// By the number of their key among all those of the schema.
    leads: Vec<Option<Lead>>,
    /// The needed columns that the record has, and where their values are.
    values: Vec<(usize, Range<usize>)>,
    /// The record has a board under a key that had none in the sample.
    pub has_an_extra_board: bool,
    fields: Fields,
}

impl<'a> RecordReader<'a> {
    pub fn new(schema: Option<&'a Schema>, kernel: Kernel) -> RecordReader<'a> {
        RecordReader {
            schema,
            kernel,
            boards: Default::default(),
            leads: vec![None; schema.map_or(0, |schema| schema.key_count)],
            values: Vec::new(),
            has_an_extra_board: false,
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
    ) -> Result<usize, Fault> {
        self.clear();
        match (self.schema, text.bytes.get(start)) {
            (Some(schema), Some(b'{')) => self.read_object(text, start, depth, &schema.root, rows),
            (Some(schema), Some(b'[')) if schema.has_tuples => {
                self.read_tuple(text, start, depth, &schema.root, rows)
            }
            _ => {
                let column = self.schema.map_or(0, |schema| schema.columns.board.index);
                let end = self.boards[0]
                    .try_quickly(self.kernel, text, start, rows)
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
        self.has_an_extra_board = false;
    }

    fn read_object(
        &mut self,
        text: Text,
        start: usize,
        depth: usize,
        keys: &Keys,
        rows: &mut RowList,
    ) -> Result<usize, Fault> {
        if depth >= MAX_DEPTH {
            return Err(Fault::TooDeep(start));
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
    ) -> Result<usize, Fault> {
        let mut keys = keys.in_order.iter();
        text.for_each_item(start, |item| {
            self.read_member(self.kernel, text, item, depth + 1, keys.next(), rows)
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
    ) -> Result<ControlFlow<usize, (Option<usize>, usize)>, Fault> {
        let mut parser = text.parser_at(at);
        let name = if is_first { parser.next_object_bytes() } else { parser.next_key_bytes() };
        let Some(name) = name.map_err(|error| text.fault(at, error))? else {
            return Ok(ControlFlow::Break(at + parser.current_index()));
        };
        self.has_an_extra_board |= holds_a_board(name);
        let index = keys.index_of(name);
        let value_start = skip_space(text.bytes, at + parser.current_index());
        if let Some(key) = keys.in_order.get(expected) {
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
        key: Option<&Key>,
        rows: &mut RowList,
    ) -> Result<usize, Fault> {
        if let Some(key) = key
            && !key.members.in_order.is_empty()
            && text.bytes.get(start) == Some(&b'{')
        {
            return self.read_object(text, start, depth, &key.members, rows);
        }
        let (column, reader) = key.map_or((None, None), |key| (key.column, key.board_reader));
        let end = if let Some(reader) = reader
            && let Some(end) = self.boards[reader].try_quickly(kernel, text, start, rows)
        {
            end
        } else {
            skip_value(text, start, depth)?
        };
        if reader.is_some() {
            // Of two values under one key, JSON readers keep the last.
            self.has_an_extra_board |=
                self.values.iter().any(|(earlier, _)| Some(*earlier) == column);
        } else if end - start >= 81 && !key.is_some_and(|key| key.had_boards) {
            self.has_an_extra_board |= holds_a_board(&field_of(&text.bytes[start..end]));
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
            Some(column) if column.spread.is_some() => {
                rows.store(column.read(self.all_fields(text).all(), text.spelling))
            }
            Some(column) => {
                let value = self.value_of(text, column.index).unwrap_or_default();
                self.boards[reader].read_carefully(text, value, rows)
            }
        }
    }

    fn all_fields(&mut self, text: Text) -> &Fields {
        let mut values = vec![&b""[..]; self.schema.map_or(0, |schema| schema.paths.len())];
        self.values.iter().for_each(|(column, span)| values[*column] = &text.bytes[span.clone()]);
        self.fields.clear();
        values.into_iter().for_each(|value| self.fields.push(&field_of(value)));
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
fn skip_value(text: Text, start: usize, depth: usize) -> Result<usize, Fault> {
    let mut parser = text.parser_at(start);
    parser.next_skip().map_err(|error| text.fault(start, error))?;
    let value = &text.bytes[start..start + parser.current_index()];
    // The parser's own limit on nesting is higher than ours.
    if matches!(value, [b'[' | b'{', ..])
        && depth + count(value, |byte| matches!(byte, b'[' | b'{')) > MAX_DEPTH
    {
        text.outline(start, depth).1.map_or(Ok(()), Err)?;
    }
    Ok(start + value.len())
}

#[test]
fn a_stencil_takes_only_json_and_reads_what_the_parser_reads() {
    use crate::notation::spelling::Spelling;
    let mut rng = fastrand::Rng::with_seed(18);
    let spellings = [("[", ", ", ",", "]"), ("\"", " ", "\\n", "\""), ("[\"", "", "\",\"", "\"]")];
    for _ in 0..2000 {
        let (open, gap, row_gap, close) = spellings[rng.usize(..3)];
        let mut spell = || {
            let mut row = || [(); 9].map(|()| rng.digit(10).to_string()).join(gap);
            [open, &[(); 9].map(|()| row()).join(row_gap), close].concat().into_bytes()
        };
        let (model, mut value) = (spell(), spell());
        let is_damaged = rng.bool();
        if is_damaged {
            let at = rng.usize(..value.len());
            value[at] = [b'.', b'\\', b'"', rng.u8(..)][rng.usize(..4)];
        }
        let text = Text { bytes: &value, is_last: true, spelling: Spelling::Usual };
        let mut reader = BoardReader::default();
        let mut rows = RowList::default();
        reader.read_carefully(text, &model, &mut rows);
        match reader.try_quickly(Kernel::best(), text, 0, &mut rows) {
            Some(end) => {
                assert_eq!(skip_value(text, 0, 0).ok(), Some(end));
                let careful = reader.read_carefully(text, &value, &mut rows);
                assert_eq!(rows.board(&value, reader.found.unwrap()), rows.board(&value, careful));
            }
            None => assert!(is_damaged),
        }
    }
}
