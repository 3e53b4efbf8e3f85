//! Unpacks and decodes an input into one text, or one for each member of a zip.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};

use super::input::{Input, Opened, Reader};
use super::refusal;
use crate::error::Cause;
use crate::escape::printable;

/// Long enough for every magic number below.
const HEAD: u64 = 10;
const COMPRESSED_BUFFER: usize = 64 << 10;

/// The text of one input.
pub struct Text<'a> {
    pub reader: Reader<'a>,
    /// The file under it and its first bytes, unless it is compressed.
    pub file: Option<(&'a File, Vec<u8>)>,
}

pub struct Member<'a> {
    pub name: String,
    pub in_zip: bool,
    pub text: Result<Text<'a>, Cause>,
}

/// Calls `visit` for each text in `input`, and adds the bytes taken from it to `consumed`.
pub fn for_each_text(
    input: Input,
    consumed: &AtomicU64,
    mut visit: impl FnMut(Member) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let name = input.name().to_owned();
    let whole = |text| Member { name: name.clone(), in_zip: false, text };
    match input.open() {
        Err(cause) => visit(whole(Err(cause))),
        Ok(Opened::Stream(inner)) => {
            visit(whole(decode(Box::new(Counted { inner, consumed }), None)))
        }
        Ok(Opened::File(file)) => match starts_as_zip(&file) {
            Err(error) => visit(whole(Err(Cause::Read(error)))),
            Ok(false) => {
                visit(whole(decode(Box::new(Counted { inner: &file, consumed }), Some(&file))))
            }
            Ok(true) => match open_zip(Counted { inner: &file, consumed }) {
                Err(cause) => visit(whole(Err(cause))),
                Ok(archive) => for_each_member(&name, archive, visit),
            },
        },
    }
}

fn head_of(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    reader.take(HEAD).read_to_end(&mut head)?;
    Ok(head)
}

fn starts_as_zip(mut file: &File) -> io::Result<bool> {
    let head = head_of(file)?;
    file.rewind()?;
    Ok(refusal::is_zip(&head))
}

fn decode<'a>(mut raw: Reader<'a>, file: Option<&'a File>) -> Result<Text<'a>, Cause> {
    let head = head_of(&mut raw).map_err(Cause::Read)?;
    let raw = Cursor::new(head.clone()).chain(raw);
    let buffered = |raw| BufReader::with_capacity(COMPRESSED_BUFFER, raw);
    let (unpacked, file): (Reader, _) = match head[..] {
        [0x1F, 0x8B, ..] => (Box::new(flate2::bufread::MultiGzDecoder::new(buffered(raw))), None),
        [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => {
            let mut decoder = zstd::Decoder::with_buffer(buffered(raw)).map_err(Cause::Read)?;
            // Large dumps are often packed with `--long`, which the default limit refuses.
            decoder.window_log_max(if usize::BITS > 32 { 31 } else { 30 }).map_err(Cause::Read)?;
            (Box::new(decoder), None)
        }
        [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => {
            (Box::new(lzma_rust2::XzReader::new(buffered(raw), true)), None)
        }
        [b'B', b'Z', b'h', b'1'..=b'9', b'1', b'A', b'Y', ..]
        | [b'B', b'Z', b'h', b'1'..=b'9', 0x17, ..] => {
            (Box::new(bzip2::bufread::MultiBzDecoder::new(buffered(raw))), None)
        }
        _ => (Box::new(raw), file.map(|file| (file, head))),
    };
    // A UTF-8 byte-order mark stays in the text, so that `--keep` writes it back.
    let reader = Box::new(
        encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).build(unpacked),
    );
    Ok(Text { reader, file })
}

fn open_zip<R: Read + Seek>(file: R) -> Result<zip::ZipArchive<BufReader<R>>, Cause> {
    let archive = zip::ZipArchive::new(BufReader::new(file)).map_err(zip_trouble)?;
    if archive.has_duplicate_names() {
        // The library would silently show only the last of them.
        return Err(Cause::Zip("several of its members have the same name".into()));
    }
    let refused = archive.file_names_raw().find_map(refusal::by_zip_member);
    refused.map_or(Ok(archive), Err)
}

fn zip_trouble(error: zip::result::ZipError) -> Cause {
    Cause::Zip(printable(error.to_string().as_bytes()))
}

fn for_each_member<R: Read + Seek + Send>(
    archive_name: &str,
    mut archive: zip::ZipArchive<R>,
    mut visit: impl FnMut(Member) -> ControlFlow<()>,
) -> ControlFlow<()> {
    for index in 0..archive.len() {
        let member =
            archive.name_for_index(index).and_then(Result::ok).unwrap_or_default().into_owned();
        if member.ends_with(['/', '\\']) || member.split('/').any(|part| part == "__MACOSX") {
            continue;
        }
        let name = format!("{archive_name}:{}", printable(member.as_bytes()));
        let text = archive
            .by_index(index)
            .map_err(zip_trouble)
            .and_then(|raw| decode(Box::new(raw), None));
        visit(Member { name, in_zip: true, text })?;
    }
    ControlFlow::Continue(())
}

/// Counts bytes before they are unpacked, which is what a file's size can be compared with.
struct Counted<'a, R> {
    inner: R,
    consumed: &'a AtomicU64,
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // Retried here, below the decoders, which do not all survive an interruption.
        loop {
            match self.inner.read(buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => {
                    return result.inspect(|&bytes| {
                        _ = self.consumed.fetch_add(bytes as u64, Ordering::Relaxed)
                    });
                }
            }
        }
    }
}

impl<R: Seek> Seek for Counted<'_, R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.inner.seek(to)
    }
}
