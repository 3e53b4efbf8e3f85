//! Reads a regular file by position, from any thread, and counts the bytes taken from inputs.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// Counts bytes before they are unpacked, which is what the sizes of files can be compared with.
#[derive(Clone, Default)]
pub struct Meter(Arc<AtomicU64>);

impl Meter {
    pub fn bytes(&self) -> u64 {
        self.0.load(Ordering::Relaxed)
    }

    fn add(&self, bytes: u64) {
        self.0.fetch_add(bytes, Ordering::Relaxed);
    }
}

/// A stream whose bytes are counted.
pub struct Metered<R>(pub R, pub Meter);

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        uninterrupted(|| self.0.read(buffer)).inspect(|&bytes| self.1.add(bytes as u64))
    }
}

/// Retries here, below the decoders, which do not all survive an interruption.
fn uninterrupted(mut read: impl FnMut() -> io::Result<usize>) -> io::Result<usize> {
    loop {
        match read() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}

/// A cursor in an open file. Its clones move independently.
#[derive(Clone)]
pub struct SharedFile {
    open: Arc<OpenFile>,
    position: u64,
}

struct OpenFile {
    file: File,
    /// As it was when the file was opened.
    length: u64,
    /// Some bytes are read twice, so the meter gets no more of these than `length`.
    bytes_read: AtomicU64,
    meter: Meter,
}

pub const CAN_READ_AT: bool = cfg!(any(unix, windows));

impl SharedFile {
    pub fn new(file: File, length: u64, meter: Meter) -> SharedFile {
        let open = OpenFile { file, length, bytes_read: AtomicU64::new(0), meter };
        SharedFile { open: Arc::new(open), position: 0 }
    }

    pub fn length(&self) -> u64 {
        self.open.length
    }

    pub fn at(&self, position: u64) -> SharedFile {
        SharedFile { position, ..self.clone() }
    }

    pub fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let OpenFile { file, length, bytes_read, meter } = &*self.open;
        let bytes = uninterrupted(|| read_at(file, buffer, offset))?;
        if bytes == 0 && !buffer.is_empty() && offset < *length {
            return Err(io::Error::other("it shrank while it was being read"));
        }
        let before = bytes_read.fetch_add(bytes as u64, Ordering::Relaxed);
        meter.add(length.saturating_sub(before).min(bytes as u64));
        Ok(bytes)
    }
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.read_at(buffer, self.position).inspect(|&bytes| self.position += bytes as u64)
    }
}

impl Seek for SharedFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
            SeekFrom::End(step) => self.length().checked_add_signed(step),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

#[cfg(unix)]
fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    std::os::unix::fs::FileExt::read_at(file, buffer, offset)
}

#[cfg(windows)]
fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    std::os::windows::fs::FileExt::seek_read(file, buffer, offset)
}

#[cfg(not(any(unix, windows)))]
fn read_at(_: &File, _: &mut [u8], _: u64) -> io::Result<usize> {
    Err(io::ErrorKind::Unsupported.into())
}
