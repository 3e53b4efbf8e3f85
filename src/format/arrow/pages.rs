//! Stands between the library and the file, so that nothing is allocated merely because a corrupt
//! header asks for it.

use std::io::{self, BufReader, Read};
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::Encoding;
use parquet::column::page::{Page, PageReader};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::reader::{ChunkReader, Length};
use parquet::file::serialized_reader::SerializedPageReader;

use crate::source::file::SharedFile;

/// Most writers aim at pages of 1 MiB, but fastparquet puts a whole column into one. A page that claims
/// to unpack to more than this must also take a fair share of that in the file.
const LARGE_PAGE: u64 = 256 << 20;
const BEST_RATIO_OF_A_LARGE_PAGE: u64 = 100;
/// No codec here does better than this on any page, given a few bytes of header.
const BEST_RATIO: u64 = 40_000;
const MAX_PAGE_VALUES: u64 = 1 << 28;

pub const PAGE_LIMIT: &str =
    "a Parquet page that unpacks a hundredfold is larger than the limit of 256 MiB";

pub const UNDECODABLE: &str = "its data cannot be decoded";

pub fn refuse<T>(detail: &str) -> Result<T> {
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
    /// What is read next is the header of a page.
    is_at_a_page: bool,
}

impl Bounded {
    pub fn footer(file: SharedFile) -> Bounded {
        Bounded { file, is_at_a_page: false }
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
    /// In Thrift's compact form, a header starts with the page's type and its unpacked and packed sizes, each
    /// after the byte 0x15 and doubled.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if std::mem::take(&mut self.0.is_at_a_page) {
            let mut header = Vec::new();
            self.0.file.clone().take(32).read_to_end(&mut header)?;
            let mut rest = &header[..];
            let [_, unpacked, packed] = [(); 3].map(|()| {
                rest = rest.strip_prefix(&[0x15])?;
                Some(take_varint(&mut rest)? / 2)
            });
            match unpacked.zip(packed.filter(|&packed| packed <= self.0.len())) {
                Some((size, packed))
                    if size > LARGE_PAGE.max(packed * BEST_RATIO_OF_A_LARGE_PAGE) =>
                {
                    return Err(io::Error::other(PAGE_LIMIT));
                }
                Some((size, packed)) if size <= packed * BEST_RATIO => {}
                _ => return Err(io::Error::other("a page's header is corrupt")),
            }
        }
        self.0.file.read(buffer)
    }
}

impl ChunkReader for Bounded {
    type T = BufReader<HeaderReader>;

    fn get_read(&self, start: u64) -> Result<Self::T> {
        let rest = Bounded { file: self.file.at(start), is_at_a_page: self.is_at_a_page };
        Ok(BufReader::with_capacity(1024, HeaderReader(rest)))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes> {
        if start.saturating_add(length as u64) > self.file.length() {
            return refuse("a part of it is larger than the file");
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
}

impl CheckedPages {
    pub fn new(file: SharedFile, chunk: &ColumnChunkMetaData, rows: usize) -> Result<CheckedPages> {
        let bounded = Bounded { file, is_at_a_page: true };
        let column = chunk.column_descr();
        let kinds_of_level =
            usize::from(column.max_rep_level() > 0) + usize::from(column.max_def_level() > 0);
        Ok(CheckedPages {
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

    pub fn has_more(&mut self) -> Result<bool> {
        Ok(self.pages.peek_next_page()?.is_some())
    }

    pub fn skip(&mut self) -> Result<()> {
        self.pages.skip_next_page()
    }

    pub fn read(&mut self) -> Result<Option<Page>> {
        match self.pages.get_next_page()? {
            Some(page) if page.num_values() > 0 && self.is_sound(&page) != Some(true) => {
                refuse("a page claims more values than it can have")
            }
            page => Ok(page),
        }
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
