//! The decoded rows of a file, in order: for a reader of columns, or as lines of text.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::ops::Range;
use std::sync::Arc;

use arrow_schema::Fields as Schema;

use super::column::{Column, Step};
use super::files::Decoder;
use crate::error::ErrorKind;
use crate::limits::MAX_ROW;
use crate::rule::size::Size;

/// Some rows of the file's columns, or of those that are wanted.
#[derive(Clone)]
pub struct Rows {
    pub columns: Arc<Vec<Option<Column>>>,
    pub range: Range<usize>,
}

impl Rows {
    /// The part of a row's value in the column `root` that these steps lead to.
    #[inline]
    pub fn value(&self, row: usize, root: usize, steps: &[Step]) -> Option<(&Column, usize)> {
        self.columns[root].as_ref()?.part(row, steps)
    }
}

pub struct Queue<'a> {
    /// `None` once it has ended.
    pub decoder: Option<Decoder<'a>>,
    pub schema: Schema,
    waiting: VecDeque<Rows>,
}

impl<'a> Queue<'a> {
    pub fn new((decoder, schema): (Decoder<'a>, Schema)) -> Queue<'a> {
        Queue { decoder: Some(decoder), schema, waiting: VecDeque::new() }
    }

    /// Decodes more rows, which then wait for their turn. `None` at the end.
    pub fn decode(&mut self) -> Result<Option<Rows>, ErrorKind> {
        let Some(stretch) = self.decoder.as_mut().map_or(Ok(None), Decoder::next)? else {
            self.decoder = None;
            return Ok(None);
        };
        let range = 0..stretch.iter().flatten().next().map_or(0, |array| array.len());
        let arrays = stretch.iter().zip(&self.schema);
        let columns = arrays.map(|(array, field)| Some(Column::new(array.as_ref()?, field)));
        self.waiting.push_back(Rows { columns: Arc::new(columns.collect()), range });
        Ok(self.waiting.back().cloned())
    }

    /// Whether no decoded row is waiting.
    pub fn is_empty(&self) -> bool {
        self.waiting.iter().all(|rows| rows.range.is_empty())
    }

    /// Takes the next rows, up to so many. `None` at the end.
    pub fn take(&mut self, most: usize) -> Result<Option<Rows>, ErrorKind> {
        if self.waiting.is_empty() {
            self.decode()?;
        }
        let Some(mut rows) = self.waiting.pop_front() else { return Ok(None) };
        if rows.range.len() > most {
            let cut = rows.range.start + most;
            self.waiting.push_front(Rows { range: cut..rows.range.end, ..rows.clone() });
            rows.range.end = cut;
        }
        Ok(Some(rows))
    }

    /// The rows as free text with a line for each, so that a board's line is the number of its row.
    pub fn into_text(self, size: Size) -> impl Read + Send + 'a {
        Text { queue: self, size, line: VecDeque::new() }
    }
}

/// Whether the value is an image or the like, which is not searched for boards.
pub fn is_binary(value: &[u8]) -> bool {
    value[..value.len().min(64)].iter().any(|&byte| byte < 9 || byte == 0xFF)
}

struct Text<'a> {
    queue: Queue<'a>,
    size: Size,
    /// What is left of the current row.
    line: VecDeque<u8>,
}

impl Text<'_> {
    /// Numbers are followed by a comma. Any other value stands between [escaped](crate::spelling::unescape) line ends.
    fn write_next_row(&mut self) -> Result<(), ErrorKind> {
        let mut room = Vec::new();
        while self.line.is_empty()
            && let Some(rows) = self.queue.take(1)?
        {
            for (row, column) in
                rows.range.flat_map(|row| rows.columns.iter().flatten().map(move |it| (row, it)))
            {
                let value = column.text(row, self.size, &mut room);
                if column.is_short() {
                    self.line.extend(value.iter().chain(b","));
                } else if !is_binary(value) {
                    if value.len() > MAX_ROW {
                        return Err(ErrorKind::RowTooLong);
                    }
                    for line in crate::lines::lines(value) {
                        self.line.extend(b"\\n");
                        self.line.extend(line.content);
                    }
                    self.line.extend(b"\\n");
                }
            }
            self.line.push_back(b'\n');
        }
        Ok(())
    }
}

impl Read for Text<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.write_next_row().map_err(|error| io::Error::other(error.to_string()))?;
        self.line.read(buffer)
    }
}
