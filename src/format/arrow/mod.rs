//! Parquet, and Arrow files and streams. [`files`] decodes them into Arrow arrays, within the limits that
//! [`pages`] and [`footers`] set. [`read_ahead`] unpacks Parquet's pages on several threads. [`rows`] hands the
//! arrays out in order, and [`column`] gives the values in them.

pub mod column;
pub mod files;
mod footers;
pub mod memory;
mod pages;
mod read_ahead;
pub mod rows;

use std::collections::HashMap;
use std::sync::Mutex;

use super::dump::{BatchReader, Columns, Description, Dump, ReadSettings};
use super::npy::element::ArrayReader;
use super::sink::{Sink, Slots};
use crate::batch::Batch;
use crate::batch::boards::{BoardStore, Slot};
use crate::batch::fields::{Fields, Records};
use crate::batch::rows::RowList;
use crate::detect::{CheckedColumn, Plan, Setting, alphabets};
use crate::error::ErrorKind;
use crate::limits::{MAX_ROW, SAMPLE_SIZE};
use crate::rule::kernel::Kernel;
use crate::spelling::extract::only_text_with_a_board;
use crate::stated::{self, Stated};
use crate::sync::lock;
use column::{Column, Step};
use rows::{Queue, Rows, is_binary};

/// How many rows show the columns.
const SAMPLED_ROWS: usize = 1024;

/// A column of the plan: a column of the file, or a part of one.
#[derive(Clone)]
struct Leaf {
    name: String,
    root: usize,
    steps: Vec<Step>,
    is_readable: bool,
    is_short: bool,
}

impl Leaf {
    /// Adds the leaves of its column. Structs are opened, unless stated to be free text, and lists where a
    /// stated path has an index.
    fn add_to(mut self, leaves: &mut Vec<Leaf>, column: &Column, stated: &Stated) {
        let below = |name: &str, step: Step| Leaf {
            name: format!("{}.{name}", self.name),
            steps: [&self.steps[..], &[step]].concat(),
            ..self.clone()
        };
        let index_in = |column: &stated::Column| {
            let stated::Column::Name(path) = column else { return None };
            path.to_lowercase()
                .strip_prefix(&(self.name.to_lowercase() + "."))?
                .split('.')
                .next()?
                .parse()
                .ok()
        };
        let mut indices: Vec<usize> = stated.columns().filter_map(index_in).collect();
        indices.sort_unstable();
        indices.dedup();
        let is_free_text = stated.extract.is_some()
            && stated.columns().any(|it| it.ends_with(self.name.as_bytes()));
        match column.items() {
            Some(items) if !indices.is_empty() => {
                indices.iter().for_each(|&it| {
                    below(&it.to_string(), Step::Item(it)).add_to(leaves, items, stated)
                });
            }
            _ if column.fields().is_empty() || is_free_text => {
                (self.is_readable, self.is_short) = (column.is_readable(), column.is_short());
                leaves.push(self);
            }
            _ => {
                for (index, (name, field)) in column.fields().iter().enumerate() {
                    below(name, Step::Field(index)).add_to(leaves, field, stated);
                }
            }
        }
    }
}

/// What the first rows of a file show.
pub struct Layout {
    pub plan: Plan,
    leaves: Vec<Leaf>,
    /// How many rows the file has, if the sample is all of it.
    rows_in_all: Option<u64>,
}

/// The rows that are sampled stay in the queue.
pub fn layout(queue: &mut Queue, stated: &Stated) -> Result<Layout, ErrorKind> {
    let (mut leaves, mut sample) = (Vec::new(), Records::default());
    let (size, mut room, mut bytes) = (stated.alphabet.size(), Vec::new(), 0);
    while sample.count() < SAMPLED_ROWS
        && bytes < SAMPLE_SIZE
        && let Some(rows) = queue.decode()?
    {
        let is_first = leaves.is_empty();
        for (root, column) in rows.columns.iter().flatten().enumerate().filter(|_| is_first) {
            let name = queue.schema[root].name().clone();
            Leaf { name, root, steps: Vec::new(), is_readable: true, is_short: false }.add_to(
                &mut leaves,
                column,
                stated,
            );
        }
        for row in rows.range.clone().take(SAMPLED_ROWS) {
            for leaf in leaves.iter().filter(move |_| bytes < SAMPLE_SIZE) {
                let text = rows
                    .value(row, leaf.root, &leaf.steps)
                    .map_or(&[][..], |(column, row)| column.text(row, size, &mut room));
                sample.fields.push(&text[..text.len().min(MAX_ROW)]);
            }
            sample.end_record();
            bytes +=
                sample.get(sample.count() - 1).fields().map(|it| it.len().min(4096)).sum::<usize>();
        }
    }
    let mut records = sample.to_vec();
    records.retain(|record| record.width() > 0);
    let alphabet =
        alphabets::guess(&sample.text(), stated, |it| alphabets::boards_in(&records, stated, it));
    let names = leaves.iter().map(|leaf| leaf.name.clone().into()).collect();
    // A block cannot hold a row back for its pair, so puzzles and solutions in turns are a doubt.
    let plan = Plan { is_paired: false, ..Plan::of_records(&records, names, &alphabet, stated)? };
    let rows_in_all = queue.decoder.is_none().then_some(records.len() as u64);
    Ok(Layout { plan, leaves, rows_in_all })
}

pub fn dump<'a>(
    mut queue: Queue<'a>,
    Layout { plan, leaves, rows_in_all }: Layout,
    format: &'static str,
    settings: &ReadSettings,
) -> Result<Dump<'a>, ErrorKind> {
    if plan.carried.iter().any(|&index| !leaves[index].is_readable) {
        let (what, remedy) =
            ("dates and times are not carried", "carry an id, or join the results on `line`");
        return Err(ErrorKind::Unsupported { what, remedy });
    }
    let may_be_cells = leaves.len() >= plan.alphabet().size().cells() / 2;
    let is_wanted = |(index, leaf): &(usize, Leaf)| {
        plan.needs(*index) || (plan.has_doubts() && (may_be_cells || !leaf.is_short))
    };
    let leaves: Vec<(usize, Leaf)> = leaves.into_iter().enumerate().filter(is_wanted).collect();
    let is_unwanted = |root: &usize| leaves.iter().all(|(_, leaf)| leaf.root != *root);
    if let Some(decoder) = &mut queue.decoder {
        decoder.leave_out((0..queue.schema.len()).filter(is_unwanted));
    }
    let description = Description::new(format, &plan, Columns::Named).of_binary(format);
    let rows_per_block = settings.block_size.unwrap_or(settings.rows_per_block(rows_in_all));
    let (kernel, queue, fetched) = (settings.kernel, Mutex::new(queue), Mutex::default());
    Ok(Dump::new(description, ArrowReader { plan, leaves, kernel, rows_per_block, queue, fetched }))
}

struct ArrowReader<'a> {
    plan: Plan,
    /// Those that are read, each with its index in the plan.
    leaves: Vec<(usize, Leaf)>,
    kernel: Kernel,
    rows_per_block: usize,
    queue: Mutex<Queue<'a>>,
    /// By the number of their block: the rows that have been fetched, and have not all got a batch.
    fetched: Mutex<HashMap<u64, Rows>>,
}

impl BatchReader for ArrowReader<'_> {
    fn independent_blocks(&self) -> u64 {
        1
    }

    fn fetch(&self, number: u64, batch: &mut Batch) {
        batch.clear();
        match lock(&self.queue).take(self.rows_per_block) {
            Ok(Some(rows)) => _ = lock(&self.fetched).insert(number, rows),
            Ok(None) => batch.block.is_last = true,
            Err(error) => {
                batch.rows.fail(error);
                batch.block.is_last = true;
            }
        }
    }

    fn parse(&self, batch: &mut Batch) {
        let Some(mut rows) = lock(&self.fetched).remove(&batch.number) else { return };
        batch.rows.has_solutions = self.plan.solution.is_some();
        let mut malformed = Vec::new();
        if let Err(error) = self.add_rows(&mut rows, &mut batch.rows, &mut malformed) {
            batch.rows.fail(error);
        } else if !rows.range.is_empty() {
            lock(&self.fetched).insert(batch.number, rows);
        }
        batch.block.prepend(&malformed);
    }

    fn join(&self, batch: &mut Batch) {
        if batch.is_continued {
            batch.clear();
            self.parse(batch);
        }
        batch.is_continued = lock(&self.fetched).contains_key(&batch.number);
    }
}

impl ArrowReader<'_> {
    /// Takes rows off the front, until their texts fill the list. The fields of the `malformed` ones become the batch's
    /// text, as a board may stand in any of them.
    fn add_rows(
        &self,
        rows: &mut Rows,
        list: &mut RowList,
        malformed: &mut Vec<u8>,
    ) -> Result<(), ErrorKind> {
        let (plan, size) = (&self.plan, self.plan.alphabet().size());
        let (mut sink, mut fields, mut room) =
            (Sink::new(plan, self.kernel), Fields::default(), Vec::new());
        let mut array_readers = [None, None];
        while list.carried.bytes() + malformed.len() < MAX_ROW
            && let Some(row) = rows.range.next()
        {
            let mut stored = [None, None];
            fields.clear();
            for (index, leaf) in &self.leaves {
                let Some((column, row)) = rows.value(row, leaf.root, &leaf.steps) else {
                    // A null at the end of a row may be a blank, so the record must not be shorter for it.
                    fields.set(*index, b"");
                    continue;
                };
                if let Some((role, checked)) =
                    plan.checked().enumerate().find(|(_, it)| it.column.index == *index)
                {
                    stored[role] = self.store_numbers(
                        column,
                        row,
                        checked,
                        &mut array_readers[role],
                        &mut list.boards,
                    );
                    if stored[role].is_some() && !plan.carried.contains(index) {
                        continue;
                    }
                }
                let mut text = column.text(row, size, &mut room);
                if plan.is_free_text(*index) && column.bytes(row).is_none() {
                    let mut texts = Vec::new();
                    column.texts(row, &mut texts);
                    text = only_text_with_a_board(texts.into_iter(), text, plan.alphabet())
                        .ok_or_else(|| plan.several_texts(*index))?;
                }
                if plan.needs(*index) && text.len() > MAX_ROW {
                    return Err(ErrorKind::RowTooLong);
                }
                if plan.needs(*index) || !is_binary(text) {
                    fields.set(*index, text);
                }
            }
            let record = fields.all();
            let board = stored[0].unwrap_or_else(|| sink.store_board(record, &mut list.boards));
            let solution =
                stored[1].unwrap_or_else(|| sink.store_solution(record, board, &mut list.boards));
            let start = malformed.len();
            if board.is_damaged() {
                record.fields().for_each(|field| malformed.extend(field.iter().chain(b"\n")));
            }
            sink.add_stored(list, start..malformed.len(), record, Slots { board, solution })?;
            list.settled += plan.checked().count() * size.cells();
            list.lines += 1;
        }
        Ok(())
    }

    /// The fast path for a list of numbers that are all cells.
    #[inline]
    fn store_numbers(
        &self,
        column: &Column,
        row: usize,
        checked: &CheckedColumn,
        reader: &mut Option<ArrayReader>,
        store: &mut BoardStore,
    ) -> Option<Slot> {
        let (bytes, element) =
            column.numbers(row, store.size).filter(|_| checked.setting == Setting::Alone)?;
        let reader =
            reader.get_or_insert_with(|| ArrayReader::new(element, false, &checked.alphabet));
        reader.read_numbers(self.kernel, bytes, store.room(1)).then(|| store.add(1))
    }
}
