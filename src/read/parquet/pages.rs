//! Stands between the library and the file, so that nothing is allocated merely because a corrupt
//! header asks for it.

use std::io::{self, BufReader, Read};
use std::sync::Arc;
use std::sync::mpsc::Sender;

use bytes::Bytes;
use parquet::basic::{Encoding, Type};
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::reader::{ChunkReader, Length};
use parquet::file::serialized_reader::SerializedPageReader;

use super::board_page::BoardPage;
use crate::read::source::file::SharedFile;

/// The most that one page may unpack to, and the most values that it may have. Writers aim at 1 MiB,
/// and DuckDB stops at 100.
const MAX_PAGE_BYTES: u64 = 256 << 20;
const MAX_PAGE_VALUES: u64 = 1 << 26;

fn refuse<T>(detail: &str) -> Result<T> {
    Err(ParquetError::General(detail.into()))
}

/// Takes a number of seven bits to a byte, lowest first, off the front: `AC 02` is 44 + 2 x 128.
fn take_varint(bytes: &mut &[u8]) -> Option<u64> {
    let length = bytes.iter().take(10).position(|byte| byte & 0x80 == 0)? + 1;
    Some(
        bytes
            .split_off(..length)?
            .iter()
            .rev()
            .fold(0, |number, byte| number << 7 | u64::from(byte & 0x7F)),
    )
}

pub struct Bounded {
    file: SharedFile,
    /// Set if what is read is pages: the most that one may unpack to.
    page_limit: Option<u64>,
}

impl Bounded {
    pub fn footer(file: SharedFile) -> Bounded {
        Bounded { file, page_limit: None }
    }
}

impl Length for Bounded {
    fn len(&self) -> u64 {
        self.file.length()
    }
}

/// The library reads each page's header through one of these. It also asks for one in the middle of a
/// page, without reading from it, so the check has to wait for the first read.
pub struct HeaderReader(Bounded);

impl Read for HeaderReader {
    /// In Thrift's compact form, a header starts with the page's type and its unpacked size, each
    /// after the byte 0x15 and doubled.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(limit) = self.0.page_limit.take() {
            let mut header = Vec::new();
            self.0.file.clone().take(16).read_to_end(&mut header)?;
            let size = match &header[..] {
                [0x15, ..0x80, 0x15, rest @ ..] => take_varint(&mut &rest[..]),
                _ => None,
            };
            match size.map(|doubled| doubled / 2) {
                Some(size) if size > MAX_PAGE_BYTES => {
                    return Err(io::Error::other("a page is larger than the limit of 256 MiB"));
                }
                Some(size) if size <= limit => {}
                _ => return Err(io::Error::other("a page's header is corrupt")),
            }
        }
        self.0.file.read(buffer)
    }
}

impl ChunkReader for Bounded {
    type T = BufReader<HeaderReader>;

    fn get_read(&self, start: u64) -> Result<Self::T> {
        let rest = Bounded { file: self.file.at(start), page_limit: self.page_limit };
        Ok(BufReader::with_capacity(1024, HeaderReader(rest)))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes> {
        if start.saturating_add(length as u64) > self.file.length()
            || length as u64 > MAX_PAGE_BYTES
        {
            return refuse("a part of it is larger than the file, or than the limit of 256 MiB");
        }
        let mut bytes = vec![0; length];
        self.file.at(start).read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}

/// The pages of one column of one row group, each checked before it is decoded.
pub struct CheckedPages {
    pages: SerializedPageReader<Bounded>,
    /// How many kinds of level, repetition and definition, stand before a page's values.
    kinds_of_level: usize,
    /// Set for a column of strings. A page of nothing but boards goes here, and the library is told
    /// that there are no more pages. It asks again when it is next read from.
    board_pages: Option<Sender<BoardPage>>,
}

impl CheckedPages {
    pub fn new(
        file: SharedFile,
        chunk: &ColumnChunkMetaData,
        rows: usize,
        board_pages: Sender<BoardPage>,
    ) -> Result<CheckedPages> {
        let bounded =
            Bounded { file, page_limit: Some(chunk.uncompressed_size().try_into().unwrap_or(0)) };
        let column = chunk.column_descr();
        let kinds_of_level =
            usize::from(column.max_rep_level() > 0) + usize::from(column.max_def_level() > 0);
        let has_strings = column.physical_type() == Type::BYTE_ARRAY && column.max_rep_level() == 0;
        Ok(CheckedPages {
            board_pages: has_strings.then_some(board_pages),
            pages: SerializedPageReader::new(Arc::new(bounded), chunk, rows, None)?,
            kinds_of_level,
        })
    }

    /// A data page's values. Each kind of level before them has its length in front or, in the second
    /// version of pages, in the header.
    fn values_of<'a>(&self, page: &'a Page) -> Option<&'a [u8]> {
        match page {
            Page::DictionaryPage { .. } => None,
            Page::DataPage { buf, .. } => (0..self.kinds_of_level).try_fold(&buf[..], |rest, _| {
                let (length, rest) = rest.split_first_chunk()?;
                rest.get(u32::from_le_bytes(*length) as usize..)
            }),
            Page::DataPageV2 { buf, def_levels_byte_len, rep_levels_byte_len, .. } => {
                buf.get(def_levels_byte_len.checked_add(*rep_levels_byte_len)? as usize..)
            }
        }
    }

    /// Sends the page to `board_pages`, if it is one.
    fn divert(&self, page: &Page) -> Option<()> {
        let sender = self.board_pages.as_ref().filter(|_| page.encoding() == Encoding::PLAIN)?;
        let values = page.buffer().slice_ref(self.values_of(page)?);
        sender.send(BoardPage::new(values, page.num_values() as usize)?).ok()
    }

    /// Whether the counts that the decoders size their buffers by are believable.
    fn is_sound(&self, page: &Page) -> Option<bool> {
        use Encoding::{DELTA_BINARY_PACKED, DELTA_BYTE_ARRAY, DELTA_LENGTH_BYTE_ARRAY};
        let count = u64::from(page.num_values());
        if page.is_dictionary_page() {
            return Some(count <= page.buffer().len() as u64);
        }
        if ![DELTA_BINARY_PACKED, DELTA_BYTE_ARRAY, DELTA_LENGTH_BYTE_ARRAY]
            .contains(&page.encoding())
        {
            return Some(count <= MAX_PAGE_VALUES);
        }
        let mut values = self.values_of(page)?;
        // Prefixes and suffixes each have a run of their own.
        for _ in 0..1 + usize::from(page.encoding() == Encoding::DELTA_BYTE_ARRAY) {
            if !values.is_empty() && skip_deltas(&mut values, count.min(MAX_PAGE_VALUES)).is_none()
            {
                return Some(false);
            }
        }
        Some(count <= MAX_PAGE_VALUES)
    }
}

/// Moves past one run in the `DELTA_BINARY_PACKED` encoding, unless it claims more than `most` values.
/// A run is its block size, miniblocks to a block, count and first value, and then blocks of a least
/// delta, a bit width for each miniblock, and the miniblocks that are in use.
fn skip_deltas(bytes: &mut &[u8], most: u64) -> Option<()> {
    let [block, miniblocks, count, _] = [(); 4].map(|()| take_varint(bytes));
    let miniblocks = miniblocks?;
    let mut left = count.filter(|&count| count <= most)?.saturating_sub(1);
    let size = block?.checked_div(miniblocks).filter(|size| (8..=1 << 20).contains(size))?;
    while left > 0 {
        take_varint(bytes)?;
        for &width in bytes.split_off(..usize::try_from(miniblocks).ok()?)? {
            if left > 0 {
                // Some writers leave the last miniblock unpadded.
                *bytes = bytes.get((size * u64::from(width) / 8) as usize..).unwrap_or_default();
                left = left.saturating_sub(size);
            }
        }
    }
    Some(())
}

impl Iterator for CheckedPages {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Result<Page>> {
        self.get_next_page().transpose()
    }
}

impl PageReader for CheckedPages {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        match self.pages.get_next_page()? {
            Some(page) if self.is_sound(&page) != Some(true) => {
                refuse("a page claims more values than it can have")
            }
            Some(page) if self.divert(&page).is_some() => Ok(None),
            page => Ok(page),
        }
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        self.pages.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.pages.skip_next_page()
    }
}
