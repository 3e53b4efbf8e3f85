//! Reads one record's board, solution and carried values, in a single pass over its text.

use std::collections::HashMap;
use std::ops::Range;

use jiter::Peek;

use super::outline::{Fault, Text, field_of, key_of};
use super::sample::Path;
use crate::read::fields::{Fields, trim};
use crate::read::layout::Columns;
use crate::read::limits::MAX_DEPTH;
use crate::read::line_kind::holds_a_board;
use crate::read::row_list::{RowList, Slot};
use crate::read::stencil::{Misses, Stencil};
use crate::rule::bits::count;
use crate::rule::cell::Cells;
use crate::rule::damage::ParseError;
use crate::rule::kernel::Kernel;
use crate::rule::parse;

/// The keys of the sampled records, and what each is wanted for.
pub struct Schema {
    pub columns: Columns,
    paths: Vec<Path>,
    root: Keys,
}

#[derive(Default)]
struct Keys {
    /// In the order in which the sample has them.
    in_order: Vec<Key>,
    by_name: HashMap<Vec<u8>, usize>,
}

#[derive(Default)]
struct Key {
    name: Vec<u8>,
    /// Its column, if that is needed.
    column: Option<usize>,
    /// Boards were seen here in the sample, so more of them are no news.
    had_boards: bool,
    members: Keys,
}

impl Schema {
    pub fn new(columns: Columns, paths: &[(Path, bool)]) -> Schema {
        let mut root = Keys::default();
        for (index, (path, had_boards)) in paths.iter().enumerate() {
            let Some((last, parents)) = path.split_last() else { continue };
            let key = parents
                .iter()
                .fold(&mut root, |keys, name| &mut keys.entry(name).members)
                .entry(last);
            (key.column, key.had_boards) = (columns.needs(index).then_some(index), *had_boards);
        }
        Schema { columns, paths: paths.iter().map(|(path, _)| path.clone()).collect(), root }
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
    fn entry(&mut self, name: &[u8]) -> &mut Key {
        let index = *self.by_name.entry(name.to_vec()).or_insert(self.in_order.len());
        if index == self.in_order.len() {
            self.in_order.push(Key { name: name.to_vec(), ..Key::default() });
        }
        &mut self.in_order[index]
    }

    /// Keys nearly always come in the same order, so the one at `expected` is tried first.
    #[inline]
    fn index_of(&self, raw: &[u8], expected: usize) -> Option<usize> {
        match self.in_order.get(expected) {
            Some(key) if key.name == raw && !raw.contains(&b'\\') => Some(expected),
            _ => self.by_name.get(&key_of(raw)).copied(),
        }
    }
}

/// Reads boards, through a stencil once it has seen how the arrays are spelled.
#[derive(Default)]
struct BoardReader {
    stencil: Option<Stencil>,
    misses: Misses,
    /// The board that the stencil has just read.
    cells: Option<Cells>,
}

impl BoardReader {
    /// The length of the array at the start of `bytes`, if the stencil reads it.
    #[inline]
    fn try_stencil(&mut self, kernel: Kernel, bytes: &[u8]) -> Option<usize> {
        let stencil = self.stencil.as_ref()?;
        self.cells = kernel.vectorised(
            #[inline(always)]
            |kernel| stencil.read(kernel, bytes),
        );
        self.cells.is_some().then(|| stencil.length())
    }

    #[inline]
    fn board(&mut self, text: Text, value: &[u8]) -> Result<Cells, ParseError> {
        if let Some(cells) = self.cells.take() {
            return Ok(cells);
        }
        let cells = parse::field(trim(&field_of(value)), text.spelling)?;
        if value.starts_with(b"[") && self.misses.is_time_to_learn() {
            // A dot is only JSON inside a string.
            let is_all_strings = matches!(count(value, |byte| byte == b'"'), 18 | 162);
            self.stencil = Stencil::new(value, &cells)
                .map(|it| if is_all_strings { it } else { it.for_digits_only() })
                .or(self.stencil.take());
        }
        Ok(cells)
    }
}

pub struct RecordReader<'a> {
    schema: Option<&'a Schema>,
    kernel: Kernel,
    /// For the board and for the solution.
    boards: [BoardReader; 2],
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
            values: Vec::new(),
            has_an_extra_board: false,
            fields: Fields::default(),
        }
    }

    /// Reads the value at `start` as a record, and returns where it ends.
    #[inline]
    pub fn read(&mut self, text: Text, start: usize, depth: usize) -> Result<usize, Fault> {
        self.clear();
        match (self.schema, text.bytes.get(start)) {
            (Some(schema), Some(b'{')) => self.read_object(text, start, depth, &schema.root),
            _ => {
                let column = self.schema.map_or(0, |schema| schema.columns.board.index);
                let end = self.read_value(text, start, depth, Some(0))?;
                self.values.push((column, start..end));
                Ok(end)
            }
        }
    }

    /// Forgets the last record, so that what is stored next has nothing.
    #[inline]
    pub fn clear(&mut self) {
        self.values.clear();
        (self.boards[0].cells, self.boards[1].cells, self.has_an_extra_board) = (None, None, false);
    }

    fn read_object(
        &mut self,
        text: Text,
        start: usize,
        depth: usize,
        keys: &Keys,
    ) -> Result<usize, Fault> {
        if depth >= MAX_DEPTH {
            return Err(Fault::TooDeep(start));
        }
        let (mut at, mut expected) = (start, 0);
        loop {
            let mut parser = text.parser_at(at);
            let name =
                if at == start { parser.next_object_bytes() } else { parser.next_key_bytes() };
            let Some(name) = name.map_err(|error| text.fault(at, error))? else {
                return Ok(at + parser.current_index());
            };
            let index = keys.index_of(name, expected);
            expected = index.map_or(expected, |index| index + 1);
            let key = index.map(|index| &keys.in_order[index]);
            let peek = parser.peek().map_err(|error| text.fault(at, error))?;
            let value_start = at + parser.current_index();
            at = match key {
                Some(key) if peek == Peek::Object && !key.members.in_order.is_empty() => {
                    self.read_object(text, value_start, depth + 1, &key.members)?
                }
                _ => {
                    let column = key.and_then(|key| key.column);
                    let reader = column.and_then(|column| self.reader_for(column));
                    let end = self.read_value(text, value_start, depth + 1, reader)?;
                    if reader.is_some() {
                        // Of two values under one key, JSON readers keep the last.
                        self.has_an_extra_board |=
                            self.values.iter().any(|(earlier, _)| Some(*earlier) == column);
                    } else if end - value_start >= 81 && !key.is_some_and(|key| key.had_boards) {
                        self.has_an_extra_board |=
                            holds_a_board(&field_of(&text.bytes[value_start..end]));
                    }
                    self.values.extend(column.map(|column| (column, value_start..end)));
                    end
                }
            };
        }
    }

    /// Which of the `boards` reads this column, if one does.
    #[inline]
    fn reader_for(&self, column: usize) -> Option<usize> {
        let columns = &self.schema?.columns;
        [Some(columns.board), columns.solution]
            .iter()
            .position(|it| it.is_some_and(|it| it.index == column && it.spread.is_none()))
    }

    #[inline]
    fn read_value(
        &mut self,
        text: Text,
        start: usize,
        depth: usize,
        reader: Option<usize>,
    ) -> Result<usize, Fault> {
        let is_container = matches!(text.bytes.get(start), Some(b'[' | b'{'));
        if let Some(reader) = reader {
            self.boards[reader].cells = None;
            if is_container
                && let Some(length) =
                    self.boards[reader].try_stencil(self.kernel, &text.bytes[start..])
            {
                return Ok(start + length);
            }
        }
        let mut parser = text.parser_at(start);
        parser.next_skip().map_err(|error| text.fault(start, error))?;
        let end = start + parser.current_index();
        // The parser's own limit on nesting is higher than ours.
        if is_container
            && depth + count(&text.bytes[start..end], |byte| matches!(byte, b'[' | b'{'))
                > MAX_DEPTH
        {
            text.outline(start, depth).1.map_or(Ok(()), Err)?;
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

    /// The board of the record that was read last, unless it has no value in that place.
    #[inline]
    pub fn board(&mut self, text: Text) -> Option<Result<Cells, ParseError>> {
        let Some(column) =
            self.schema.map(|schema| schema.columns.board).filter(|column| column.spread.is_some())
        else {
            let value =
                self.value_of(text, self.schema.map_or(0, |schema| schema.columns.board.index))?;
            return Some(self.boards[0].board(text, value));
        };
        self.value_of(text, column.index)?;
        Some(column.read(self.all_fields(text).all(), text.spelling))
    }

    fn all_fields(&mut self, text: Text) -> &Fields {
        let mut values = vec![&b""[..]; self.schema.map_or(0, |schema| schema.paths.len())];
        self.values.iter().for_each(|(column, span)| values[*column] = &text.bytes[span.clone()]);
        self.fields.clear();
        values.into_iter().for_each(|value| self.fields.push(&field_of(value)));
        &self.fields
    }

    /// Stores its carried values and its solution, and returns where that is.
    #[inline]
    pub fn store_the_rest(&mut self, text: Text, rows: &mut RowList) -> Slot {
        let Some(Schema { columns, .. }) = self.schema else {
            return Slot::ABSENT;
        };
        for &column in &columns.carried {
            rows.carried.push(&field_of(self.value_of(text, column).unwrap_or_default()));
        }
        match columns.solution {
            None => Slot::ABSENT,
            Some(column) if column.spread.is_some() => {
                rows.store(column.read(self.all_fields(text).all(), text.spelling))
            }
            Some(column) => {
                let value = self.value_of(text, column.index).unwrap_or_default();
                rows.store(self.boards[1].board(text, value))
            }
        }
    }
}
