//! Decodes the needed columns of the next few row groups side by side, and hands them out as batches.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use super::ParquetFile;
use super::column_parser::ColumnParser;
use super::cursor::Cursor;
use crate::error::ErrorKind;
use crate::notation::damage::ParseError;
use crate::notation::parse;
use crate::read::batch::Batch;
use crate::read::batch::fields::{Fields, trim};
use crate::read::batch::rows::{RowList, Slot};
use crate::read::dump::{BatchReader, ReadSettings};
use crate::read::layout::{BoardColumn, Columns};
use crate::read::limits::MAX_ROW;
use crate::rule::cell::Cells;
use crate::rule::kernel::Kernel;
use crate::sync::lock;

/// About how much is decoded ahead for each thread, and for how many threads at most.
const BYTES_PER_THREAD: usize = 24 << 20;
const MOST_THREADS: usize = 8;
/// A column's text for those rows may turn out far larger than its pages, which repeat a dictionary.
const MOST_TEXT: usize = 1 << 30;

/// Maps side by side on the run's pool. A run on one thread has none.
pub fn map_on<T: Send, U: Send>(
    threads: usize,
    items: Vec<T>,
    map: impl Fn(T) -> U + Send + Sync,
) -> Vec<U> {
    if threads > 1 && rayon::current_thread_index().is_some() {
        items.into_par_iter().with_max_len(1).map(map).collect()
    } else {
        items.into_iter().map(map).collect()
    }
}

/// Some rows of one column.
#[derive(Default)]
struct Decoded {
    /// Filled if the column has the boards or the solutions. Those of the `damaged` rows mean nothing.
    boards: Vec<Cells>,
    damaged: Vec<(usize, ParseError)>,
    /// Filled if it is carried, or is one of 81.
    texts: Fields,
}

/// Some rows of one row group, by needed column.
struct Stretch {
    columns: Vec<Decoded>,
    rows: usize,
    handed_out: usize,
}

pub struct ParquetReader {
    file: Arc<ParquetFile>,
    columns: Columns,
    needed: Vec<usize>,
    kernel: Kernel,
    threads: usize,
    rows_per_batch: usize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The row group that is being decoded, how many of its rows have been, and its cursors by column.
    group: usize,
    done: usize,
    cursors: Vec<Option<Cursor>>,
    ready: VecDeque<Result<Stretch, ErrorKind>>,
    spare: Vec<Decoded>,
}

impl ParquetReader {
    /// `begun` has, for each column, the cursor in the first row group if one is open.
    pub fn new(
        file: Arc<ParquetFile>,
        columns: Columns,
        mut begun: Vec<Option<Cursor>>,
        rows: u64,
        settings: &ReadSettings,
    ) -> ParquetReader {
        let needed: Vec<usize> = (0..begun.len()).filter(|&column| columns.needs(column)).collect();
        let state = State {
            cursors: needed.iter().map(|&column| begun[column].take()).collect(),
            ..State::default()
        };
        let rows_per_batch =
            settings.block_size.unwrap_or(settings.rows_per_block(Some(rows)).min(1024));
        ParquetReader {
            file,
            columns,
            needed,
            kernel: settings.kernel,
            threads: settings.threads,
            rows_per_batch,
            state: Mutex::new(state),
        }
    }

    /// About how much memory a decoded row of this group takes.
    fn bytes_per_row(&self, group: usize) -> usize {
        let stored = |column: usize| {
            usize::try_from(self.file.metadata.row_group(group).column(column).uncompressed_size())
                .unwrap_or(0)
                / self.file.rows_in(group).max(1)
        };
        self.needed
            .iter()
            .map(
                |&column| {
                    if self.is_one_board(column) { 81 } else { 16 + stored(column).min(1 << 20) }
                },
            )
            .sum()
    }

    fn is_one_board(&self, column: usize) -> bool {
        [Some(self.columns.board), self.columns.solution]
            .contains(&Some(BoardColumn::single(column)))
    }

    fn decode_more(&self, state: &mut State) {
        let (mut tasks, mut stretches) = (Vec::new(), Vec::new());
        let mut room = BYTES_PER_THREAD * self.threads.min(MOST_THREADS);
        while state.group < self.file.metadata.num_row_groups() {
            let left = self.file.rows_in(state.group) - state.done;
            let bytes_per_row = self.bytes_per_row(state.group);
            let rows = left.min((room / bytes_per_row).max(1));
            // A group is only begun if it will be finished, unless it is too large for that.
            if rows < left && !stretches.is_empty() {
                break;
            }
            for (&column, cursor) in self.needed.iter().zip(&mut state.cursors) {
                tasks.push((
                    state.group,
                    column,
                    rows,
                    cursor.take(),
                    state.spare.pop().unwrap_or_default(),
                ));
            }
            stretches.push(rows);
            room = room.saturating_sub(rows * bytes_per_row + 4096 * self.needed.len());
            if rows < left {
                state.done += rows;
                break;
            }
            (state.group, state.done) = (state.group + 1, 0);
        }
        let is_unfinished = state.done > 0;
        let decoded = map_on(self.threads, tasks, |(group, column, rows, cursor, mut decoded)| {
            let mut cursor = cursor.map_or_else(|| Cursor::new(&self.file, group, column), Ok)?;
            self.decode(&mut cursor, column, rows, &mut decoded)?;
            Ok((decoded, (is_unfinished && group == state.group).then_some(cursor)))
        });
        let mut decoded = decoded.into_iter();
        for rows in stretches {
            let columns = decoded
                .by_ref()
                .take(self.needed.len())
                .collect::<Vec<_>>()
                .into_iter()
                .collect::<Result<(Vec<_>, Vec<_>), ErrorKind>>();
            state.ready.push_back(columns.map(|(columns, cursors)| {
                state.cursors = cursors;
                Stretch { columns, rows, handed_out: 0 }
            }));
        }
    }

    fn decode(
        &self,
        cursor: &mut Cursor,
        column: usize,
        rows: usize,
        Decoded { boards, damaged, texts }: &mut Decoded,
    ) -> Result<(), ErrorKind> {
        boards.clear();
        damaged.clear();
        texts.clear();
        let is_board = self.is_one_board(column);
        let is_text = !is_board || self.columns.carried.contains(&column);
        let mut parser = ColumnParser::new(self.kernel, self.columns.spelling);
        let mut text_bytes = 0;
        let mut is_too_long = false;
        boards.reserve(if is_board { rows } else { 0 });
        cursor.read(rows, &mut |value| {
            text_bytes += if is_text { value.len() } else { 0 };
            is_too_long |= value.len() > MAX_ROW || text_bytes > MOST_TEXT;
            if is_too_long {
                return;
            }
            if is_board {
                match self.columns.spelling.plain_cells(value) {
                    Some(cells) => boards.extend_from_slice(std::slice::from_ref(cells)),
                    None => {
                        let board = parser.parse(trim(value));
                        boards.push(
                            board
                                .inspect_err(|&error| damaged.push((boards.len(), error)))
                                .unwrap_or([0; 81]),
                        );
                    }
                }
            }
            if is_text {
                texts.push(value);
            }
        })?;
        if is_too_long { Err(ErrorKind::RowTooLong) } else { Ok(()) }
    }

    fn hand_out(&self, stretch: &mut Stretch, rows: &mut RowList) {
        let decoded = |column: usize| {
            &stretch.columns[self.needed.partition_point(|&needed| needed < column)]
        };
        let first = stretch.handed_out;
        let end = stretch.rows.min(first + self.rows_per_batch);
        let mut store = |column: BoardColumn| -> Vec<Slot> {
            if column.spread.is_some() {
                let columns: [_; 81] =
                    std::array::from_fn(|cell| decoded(column.index + cell).texts.all());
                let cells = |row: usize| columns.iter().map(move |column| column.field(row));
                return (first..end)
                    .map(|row| rows.store(parse::from_values(cells(row), self.columns.spelling)))
                    .collect();
            }
            let Decoded { boards, damaged, .. } = decoded(column.index);
            let mut slots: Vec<Slot> =
                (0..end - first).map(rows.store_many(&boards[first..end]).1).collect();
            for &(row, error) in damaged[damaged.partition_point(|(row, _)| *row < first)..]
                .iter()
                .take_while(|(row, _)| *row < end)
            {
                slots[row - first] = rows.store(Err(error));
            }
            slots
        };
        let boards = store(self.columns.board);
        let solutions = self.columns.solution.map(store);
        for row in first..end {
            self.columns
                .carried
                .iter()
                .for_each(|&column| rows.carried.push(decoded(column).texts.all().field(row)));
        }
        // What was read is counted as the boards' characters.
        let length = if solutions.is_some() { 2 * 81 } else { 81 };
        rows.push_records(end - first, length, |index| {
            (boards[index], solutions.as_ref().map_or(Slot::ABSENT, |slots| slots[index]))
        });
        stretch.handed_out = end;
    }
}

impl BatchReader for ParquetReader {
    fn independent_blocks(&self) -> u64 {
        1
    }

    fn fetch(&self, _: u64, batch: &mut Batch) {
        let state = &mut *lock(&self.state);
        batch.clear();
        if state.ready.is_empty() {
            self.decode_more(state);
        }
        match state.ready.pop_front() {
            Some(Ok(mut stretch)) => {
                self.hand_out(&mut stretch, &mut batch.rows);
                if stretch.handed_out < stretch.rows {
                    state.ready.push_front(Ok(stretch))
                } else {
                    state.spare.extend(stretch.columns)
                }
            }
            end => {
                end.and_then(Result::err).into_iter().for_each(|trouble| batch.rows.fail(trouble));
                batch.block.is_last = true;
            }
        }
    }

    fn parse(&self, batch: &mut Batch) {
        batch.judge(self.kernel, self.columns.solution.is_some());
    }

    /// Rows never span batches.
    fn join(&self, _: &mut Batch) {}
}
