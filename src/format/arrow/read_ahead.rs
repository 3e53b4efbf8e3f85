//! Gives the `parquet` crate the pages of a file. Unpacking them is most of the work, so the next few pages
//! of a column are unpacked side by side, each by a cursor that skips the pages of the others.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use parquet::arrow::arrow_reader::RowGroups;
use parquet::column::page::{Page, PageIterator, PageMetadata, PageReader};
use parquet::errors::Result;
use parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaData, RowGroupMetaData};
use rayon::prelude::*;

use super::pages::{CheckedPages, UNDECODABLE, refuse};
use crate::source::file::SharedFile;
use crate::sync::lock;

/// Each cursor holds a page and reads every page's header, so a column has no more than so many.
const MOST_CURSORS: usize = 8;

/// Maps the items on the run's pool, and keeps their order. A run on one thread has no pool.
pub fn side_by_side<T: Send, U: Send>(
    items: &mut [T],
    map: impl Fn((usize, &mut T)) -> U + Send + Sync,
) -> Vec<U> {
    match rayon::current_thread_index() {
        Some(_) => items.par_iter_mut().enumerate().with_max_len(1).map(map).collect(),
        None => items.iter_mut().enumerate().map(map).collect(),
    }
}

#[derive(Clone)]
pub struct ParquetFile {
    pub file: SharedFile,
    pub metadata: Arc<ParquetMetaData>,
}

impl ParquetFile {
    /// The threads are shared out among the columns by their sizes.
    fn cursors_for(&self, column: usize) -> usize {
        let threads = rayon::current_thread_index().map_or(1, |_| rayon::current_num_threads());
        let size = |chunk: &ColumnChunkMetaData| chunk.uncompressed_size() as f64;
        let Some(group) = self.row_groups().find(|group| group.num_rows() > 0) else { return 1 };
        let share = size(group.column(column)) / group.total_byte_size() as f64;
        ((share * threads as f64).round() as usize).clamp(1, threads.min(MOST_CURSORS))
    }
}

impl RowGroups for ParquetFile {
    fn num_rows(&self) -> usize {
        self.row_groups()
            .map(|group| group.num_rows().try_into().unwrap_or(0))
            .fold(0, usize::saturating_add)
    }

    fn column_chunks(&self, column: usize) -> Result<Box<dyn PageIterator>> {
        let cursor = |_| Cursor { file: self.clone(), column, group: 0, pages: None, passed: 0 };
        let cursors = (0..self.cursors_for(column)).map(cursor).collect();
        let pages = Arc::new(Mutex::new(ReadAhead { cursors, next: 0, ready: VecDeque::new() }));
        Ok(Box::new(Chunks { pages, groups: 0..self.metadata.num_row_groups() }))
    }

    fn row_groups(&self) -> Box<dyn Iterator<Item = &RowGroupMetaData> + '_> {
        Box::new(self.metadata.row_groups().iter())
    }

    fn metadata(&self) -> &ParquetMetaData {
        &self.metadata
    }
}

/// Moves forward through the pages of one column, in all row groups.
struct Cursor {
    file: ParquetFile,
    column: usize,
    /// The row group that it is in, and what is left of that.
    group: usize,
    pages: Option<CheckedPages>,
    /// How many pages it has read or skipped.
    passed: usize,
}

impl Cursor {
    /// Skips to the column's page with this number, and unpacks it. `None` past the last.
    fn read(&mut self, number: usize) -> Result<Option<Page>> {
        let ParquetFile { file, metadata } = &self.file;
        while let Some(group) = metadata.row_groups().get(self.group) {
            if self.pages.is_none() && group.num_rows() > 0 {
                let (chunk, rows) = (group.column(self.column), group.num_rows() as usize);
                self.pages = Some(CheckedPages::new(file.clone(), chunk, rows)?);
            }
            if let Some(pages) = &mut self.pages
                && pages.has_more()?
            {
                self.passed += 1;
                if self.passed > number {
                    return pages.read();
                }
                pages.skip()?;
            } else {
                (self.group, self.pages) = (self.group + 1, None);
            }
        }
        Ok(None)
    }
}

/// The pages of one column, in order.
struct ReadAhead {
    cursors: Vec<Cursor>,
    /// The number of the first page that has not been unpacked.
    next: usize,
    /// Each with its row group. An error waits for its turn too, so the threads do not change what comes before it.
    ready: VecDeque<(usize, Result<Option<Page>>)>,
}

impl ReadAhead {
    /// The next page, unless this row group has no more.
    fn peek(&mut self, group: usize) -> Option<&Result<Option<Page>>> {
        while self.ready.is_empty() {
            self.unpack_more();
        }
        self.ready.front().filter(|(of, _)| *of == group).map(|(_, page)| page)
    }

    fn unpack_more(&mut self) {
        // It starts slowly, as many files of a folder may be open before their turn.
        let (first, count) = (self.next, (self.next / 2).clamp(1, self.cursors.len()));
        let pages = side_by_side(&mut self.cursors[..count], |(index, cursor)| {
            let page = catch_unwind(AssertUnwindSafe(|| cursor.read(first + index)));
            (cursor.group, page.unwrap_or_else(|_| refuse(UNDECODABLE)))
        });
        self.next += count;
        // A page without values would make the library think that the column has ended.
        let is_empty = |page: &Page| page.num_values() == 0 && page.is_data_page();
        self.ready
            .extend(pages.into_iter().filter(|it| !matches!(&it.1, Ok(Some(it)) if is_empty(it))));
    }
}

/// The chunks of one column: there is one in each row group.
struct Chunks {
    pages: Arc<Mutex<ReadAhead>>,
    groups: std::ops::Range<usize>,
}

impl Iterator for Chunks {
    type Item = Result<Box<dyn PageReader>>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(Ok(Box::new(Chunk { pages: self.pages.clone(), group: self.groups.next()? })))
    }
}

impl PageIterator for Chunks {}

struct Chunk {
    pages: Arc<Mutex<ReadAhead>>,
    group: usize,
}

impl Iterator for Chunk {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Result<Page>> {
        self.get_next_page().transpose()
    }
}

impl PageReader for Chunk {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        let mut pages = lock(&self.pages);
        let has_more = pages.peek(self.group).is_some();
        has_more.then(|| pages.ready.pop_front()).flatten().map_or(Ok(None), |(_, page)| page)
    }

    /// In the first version of pages, a row may go on in the next page.
    fn at_record_boundary(&mut self) -> Result<bool> {
        let mut pages = lock(&self.pages);
        Ok(!matches!(pages.peek(self.group), Some(Ok(Some(Page::DataPage { .. })) | Err(_))))
    }

    /// The library asks for this only to skip rows, and none are skipped.
    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        refuse("rows cannot be skipped")
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.get_next_page().map(drop)
    }
}
