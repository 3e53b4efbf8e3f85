//! Adapters that hand out an array's bytes board by board, and no more or fewer than its header says.

use std::io::{self, Cursor, Read};

use crate::rule::size::Size;
use crate::source::content::{Content, Reader};
use crate::source::file::SharedFile;

/// A stream that fails unless it has just this many bytes.
pub fn exactly(length: u64, content: Content<'_>) -> Content<'_> {
    Content::stream(Exactly { reader: content.into_reader(), left: length })
}

struct Exactly<'a> {
    reader: Reader<'a>,
    left: u64,
}

impl Read for Exactly<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = buffer.len().min(self.left.max(1).try_into().unwrap_or(usize::MAX));
        match (self.reader.read(&mut buffer[..wanted])?, self.left) {
            (0, 1..) => {
                Err(io::Error::other("the array ends before the boards that its header claims"))
            }
            (1.., 0) => Err(io::Error::other("more data follows the array")),
            (bytes, _) => {
                self.left -= bytes as u64;
                Ok(bytes)
            }
        }
    }
}

/// In Fortran order, an array has the first cell of every board, then the second, and so on; a square
/// board goes column by column. This turns it into C order, a few thousand boards at a time.
pub fn transposed<'a>(
    content: Content<'a>,
    start: usize,
    boards: u64,
    width: usize,
    size: Size,
    is_square: bool,
) -> io::Result<Content<'a>> {
    let file = content.into_file()?;
    let header = file.at(0).take(start as u64);
    let cells = Transposed {
        file,
        start: start as u64,
        boards,
        width,
        size,
        is_square,
        done: 0,
        ready: Cursor::default(),
    };
    Ok(Content::stream(header.chain(cells)))
}

struct Transposed {
    file: SharedFile,
    start: u64,
    boards: u64,
    /// Of one cell, in bytes.
    width: usize,
    size: Size,
    is_square: bool,
    done: u64,
    ready: Cursor<Vec<u8>>,
}

impl Read for Transposed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ready.position() == self.ready.get_ref().len() as u64 {
            let (width, side, cells) = (self.width, self.size.side(), self.size.cells());
            let count = (self.boards - self.done).min((16 << 10) / self.width as u64 + 1) as usize;
            let mut boards = vec![0; count * cells * width];
            let mut same_cells = vec![0; count * width];
            for cell in 0..cells {
                let stored_as =
                    if self.is_square { cell % side * side + cell / side } else { cell };
                self.file
                    .at(self.start + (stored_as as u64 * self.boards + self.done) * width as u64)
                    .read_exact(&mut same_cells)?;
                for (board, value) in boards.chunks_mut(cells * width).zip(same_cells.chunks(width))
                {
                    board[cell * width..][..width].copy_from_slice(value);
                }
            }
            self.ready = Cursor::new(boards);
            self.done += count as u64;
        }
        self.ready.read(buffer)
    }
}
