//! Decodes the needed columns of the next few row groups side by side, and hands them out as batches.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use super::ParquetFile;

use super::cursor::Cursor;
use crate::error::ErrorKind;
use crate::notation::parse;
use crate::notation::parse_error::ParseError;
use crate::read::batch::Batch;
use crate::read::batch::boards::{BoardStore, Slot};
use crate::read::batch::fields::{Fields, trim};
use crate::read::batch::rows::RowList;
use crate::read::dump::{BatchReader, ReadSettings};
use crate::read::layout::{BoardColumn, Columns, FieldReader, Notation};
use crate::read::limits::MAX_ROW;

use crate::rule::kernel::Kernel;
use crate::sync::lock;

/// About how much is decoded ahead for each thread, and for how many threads at most.
const BYTES_PER_THREAD: usize = 24 << 20;
const MOST_THREADS: usize = 8;
const CARRIED_BYTES_PER_BATCH: usize = 1 << 20;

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

/// Some rows of one checked column.
#[derive(Default)]
struct Decoded {
    /// Filled if the column has whole boards. The cells of the `damaged` rows mean nothing.
    cells: Vec<u8>,
    damaged: Vec<(usize, ParseError)>,
    /// Filled if it has one cell of each board.
    texts: Fields,
    rows: usize,
    /// Why the row after those cannot be read.
    failure: Option<ErrorKind>,
}

/// Some rows of one row group, by checked column.
struct Stretch {
    group: usize,
    columns: Vec<Decoded>,
    handed_out: usize,
}

pub struct ParquetReader {
    file: Arc<ParquetFile>,
    columns: Columns,
    checked: Vec<usize>,
    kernel: Kernel,
    threads: usize,
    rows_per_batch: usize,
    state: Mutex<ReaderState>,
}

#[derive(Default)]
struct ReaderState {
    /// The row group that is being decoded, how many of its rows have been, and its cursors by column.
    group: usize,
    done: usize,
    cursors: Vec<Option<Cursor>>,
    ready: VecDeque<Stretch>,
    spare: Vec<Decoded>,
    /// A carried column's text may be far larger than its pages, which repeat a dictionary. So it is only
    /// decoded as its rows are handed out, by these cursors in this row group.
    carried: Option<(usize, Vec<Cursor>)>,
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
        let checked: Vec<usize> =
            (0..begun.len()).filter(|&column| columns.is_checked(column)).collect();
        let cursors = checked.iter().map(|&column| begun[column].take()).collect();
        ParquetReader {
            file,
            columns,
            checked,
            kernel: settings.kernel,
            threads: settings.threads,
            rows_per_batch: settings
                .block_size
                .unwrap_or(settings.rows_per_block(Some(rows)).min(1024)),
            state: Mutex::new(ReaderState { cursors, ..ReaderState::default() }),
        }
    }

    /// How the column writes whole boards, unless it has one cell of each.
    fn notation_of(&self, column: usize) -> Option<&Notation> {
        let whole = [Some(self.columns.board), self.columns.solution];
        Some(
            &self.columns.notations
                [whole.iter().position(|&it| it == Some(BoardColumn::single(column)))?],
        )
    }

    fn decode_more(&self, state: &mut ReaderState) {
        let (mut tasks, mut groups) = (Vec::new(), Vec::new());
        let mut room = BYTES_PER_THREAD * self.threads.min(MOST_THREADS);
        let bytes_in =
            |&column: &usize| self.notation_of(column).map_or(16, |_| self.file.size.cells());
        let bytes_per_row: usize = self.checked.iter().map(bytes_in).sum();
        while state.group < self.file.metadata.num_row_groups() {
            let left = self.file.rows_in(state.group) - state.done;
            let rows = left.min((room / bytes_per_row).max(1));
            // A group is only begun if it will be finished, unless it is too large for that.
            if rows < left && !groups.is_empty() {
                break;
            }
            for (&column, cursor) in self.checked.iter().zip(&mut state.cursors) {
                tasks.push((
                    state.group,
                    column,
                    rows,
                    cursor.take(),
                    state.spare.pop().unwrap_or_default(),
                ));
            }
            groups.push(state.group);
            room = room.saturating_sub(rows * bytes_per_row + 4096 * self.checked.len());
            if rows < left {
                state.done += rows;
                break;
            }
            (state.group, state.done) = (state.group + 1, 0);
        }
        let is_unfinished = state.done > 0;
        let decoded = map_on(self.threads, tasks, |(group, column, rows, cursor, mut decoded)| {
            decoded.rows = 0;
            let read = cursor.map_or_else(|| Cursor::new(&self.file, group, column), Ok).and_then(
                |mut cursor| self.decode(&mut cursor, column, rows, &mut decoded).map(|()| cursor),
            );
            let cursor = read.map_err(|failure| decoded.failure = Some(failure)).ok();
            (decoded, cursor.filter(|_| is_unfinished && group == state.group))
        });
        let mut decoded = decoded.into_iter();
        for group in groups {
            let columns;
            (columns, state.cursors) = decoded.by_ref().take(self.checked.len()).unzip();
            state.ready.push_back(Stretch { group, columns, handed_out: 0 });
        }
    }

    fn decode(
        &self,
        cursor: &mut Cursor,
        column: usize,
        rows: usize,
        decoded: &mut Decoded,
    ) -> Result<(), ErrorKind> {
        /// More than any cell takes, even as a float.
        const LONGEST_CELL: usize = 64;
        let length = self.file.size.cells();
        let mut reader =
            self.notation_of(column).map(|notation| FieldReader::new(self.kernel, notation));
        let Decoded { cells, damaged, texts, rows: done, .. } = decoded;
        cells.clear();
        cells.reserve(if reader.is_some() { rows * length } else { 0 });
        damaged.clear();
        texts.clear();
        let mut is_too_long = false;
        cursor.read(rows, &mut |value| {
            is_too_long |= value.len() > MAX_ROW;
            match &mut reader {
                _ if is_too_long => return,
                None => texts.push(&value[..value.len().min(LONGEST_CELL)]),
                Some(reader) if reader.is_plain(value) => cells.extend_from_slice(&value[..81]),
                Some(reader) => {
                    cells.resize(cells.len() + length, 0);
                    damaged.extend(
                        reader
                            .read(trim(value), &mut cells[*done * length..])
                            .err()
                            .map(|error| (*done, error)),
                    );
                }
            }
            *done += 1;
        })?;
        if is_too_long { Err(ErrorKind::RowTooLong) } else { Ok(()) }
    }

    /// Stores the carried values of up to `wanted` rows, and counts those in `done`.
    fn carry(
        &self,
        state: &mut ReaderState,
        group: usize,
        wanted: usize,
        done: &mut usize,
        carried: &mut Fields,
    ) -> Result<(), ErrorKind> {
        const ROWS_AT_ONCE: usize = 32;
        if state.carried.as_ref().is_none_or(|(open, _)| *open != group) {
            let cursors =
                self.columns.carried.iter().map(|&column| Cursor::new(&self.file, group, column));
            state.carried = Some((group, cursors.collect::<Result<_, _>>()?));
        }
        let cursors = &mut state.carried.as_mut().expect("they were just opened").1;
        let (mut by_column, mut bytes) =
            (Vec::from_iter(cursors.iter().map(|_| Fields::default())), 0);
        while *done < wanted && bytes < CARRIED_BYTES_PER_BATCH {
            let (rows, mut outcome) = (ROWS_AT_ONCE.min(wanted - *done), Ok(()));
            for (cursor, values) in cursors.iter_mut().zip(&mut by_column) {
                let mut is_too_long = false;
                values.clear();
                outcome = outcome.and(cursor.read(rows, &mut |value| {
                    is_too_long |= value.len() > MAX_ROW;
                    if !is_too_long {
                        bytes += value.len();
                        values.push(value);
                    }
                }));
                outcome =
                    outcome.and(if is_too_long { Err(ErrorKind::RowTooLong) } else { Ok(()) });
            }
            for row in 0..by_column.iter().map(Fields::count).min().unwrap_or(rows) {
                for values in &by_column {
                    carried.push(values.all().field(row));
                }
                *done += 1;
            }
            outcome?;
        }
        Ok(())
    }

    /// Stores the boards in these rows of one column, and returns their slots.
    fn store(
        &self,
        stretch: &Stretch,
        which: usize,
        column: BoardColumn,
        rows: Range<usize>,
        store: &mut BoardStore,
    ) -> Vec<Slot> {
        let columns = &stretch.columns
            [self.checked.partition_point(|&checked| checked < column.index)..][..column.width()];
        if column.spread.is_some() {
            let cells =
                |row: usize| columns.iter().map(move |column| column.texts.all().field(row));
            return rows
                .map(|row| {
                    store.store(parse::from_values(
                        cells(row),
                        &self.columns.notations[which].alphabet,
                    ))
                })
                .collect();
        }
        let (Decoded { cells, damaged, .. }, length) = (&columns[0], self.file.size.cells());
        store.room(rows.len()).copy_from_slice(&cells[rows.start * length..rows.end * length]);
        let first = store.add(rows.len());
        let mut slots: Vec<Slot> =
            (0..rows.len()).map(|index| first.moved(index * length)).collect();
        let later = &damaged[damaged.partition_point(|(row, _)| *row < rows.start)..];
        for &(row, error) in later.iter().take_while(|(row, _)| *row < rows.end) {
            slots[row - rows.start] = store.store_damaged(error, Slot::ABSENT);
        }
        slots
    }

    /// Fills the list from the stretch. Fails if the row after its last cannot be read.
    fn hand_out(
        &self,
        state: &mut ReaderState,
        mut stretch: Stretch,
        rows: &mut RowList,
    ) -> Result<(), ErrorKind> {
        let sound_rows = stretch.columns.iter().map(|column| column.rows).min().unwrap_or(0);
        let (first, mut count) = (stretch.handed_out, 0);
        let carried = self.carry(
            state,
            stretch.group,
            self.rows_per_batch.min(sound_rows - first),
            &mut count,
            &mut rows.carried,
        );
        let boards =
            self.store(&stretch, 0, self.columns.board, first..first + count, &mut rows.boards);
        let solutions = self
            .columns
            .solution
            .map(|column| self.store(&stretch, 1, column, first..first + count, &mut rows.boards));
        rows.has_solutions = solutions.is_some();
        // What was read is counted as the boards' characters.
        let length = self.file.size.cells() * (1 + usize::from(rows.has_solutions));
        rows.push_records(count, length, |index| {
            (boards[index], solutions.as_ref().map_or(Slot::ABSENT, |slots| slots[index]))
        });
        carried?;
        stretch.handed_out += count;
        if stretch.handed_out < sound_rows {
            state.ready.push_front(stretch);
            return Ok(());
        }
        stretch.columns.sort_by_key(|column| column.rows);
        let failure = stretch.columns.iter_mut().find_map(|column| column.failure.take());
        state.spare.extend(stretch.columns);
        failure.map_or(Ok(()), Err)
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
        let outcome =
            state.ready.pop_front().map(|stretch| self.hand_out(state, stretch, &mut batch.rows));
        batch.block.is_last = !matches!(outcome, Some(Ok(())));
        if let Some(Err(failure)) = outcome {
            batch.rows.fail(failure);
        }
    }

    /// Fetching has found the rows already.
    fn parse(&self, _: &mut Batch) {}

    /// Rows never span batches.
    fn join(&self, _: &mut Batch) {}
}
