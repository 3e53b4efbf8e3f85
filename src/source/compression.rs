//! Unpacks and decodes content, if its first bytes call for that.

use std::io::{self, BufRead, BufReader, Read};

use super::block::Block;
use super::content::{Content, Reader};
use super::encoding::{OnlyUtf16, declared_encoding};
use super::refusal::is_bzip2;
use crate::limits::SAMPLE_SIZE;

type Packed<'a> = BufReader<Reader<'a>>;

/// `block` holds the content's first bytes, before and after.
pub fn unpack<'a>(mut content: Content<'a>, block: &mut Block) -> io::Result<Content<'a>> {
    let packed = |content: Content<'a>| BufReader::with_capacity(64 << 10, content.into_reader());
    let peeked = |content: Content<'a>, block: &mut Block| {
        content.peek(SAMPLE_SIZE, block);
        content
    };
    content = match block.text() {
        [0x1F, 0x8B, ..] => {
            use flate2::bufread::GzDecoder;
            let members = Members::new(packed(content), GzDecoder::new, GzDecoder::into_inner);
            peeked(Content::stream(members), block)
        }
        head if is_bzip2(head) => {
            use bzip2::bufread::BzDecoder;
            let members = Members::new(packed(content), BzDecoder::new, BzDecoder::into_inner);
            peeked(Content::stream(members), block)
        }
        [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => {
            let mut decoder = zstd::Decoder::with_buffer(packed(content))?;
            // Large dumps are often packed with `--long`, which the default limit refuses.
            decoder.window_log_max(if usize::BITS > 32 { 31 } else { 30 })?;
            peeked(Content::stream(decoder), block)
        }
        [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => {
            peeked(Content::stream(lzma_rust2::XzReader::new(packed(content), true)), block)
        }
        _ => content,
    };
    // Other text is read as it is, so that a plain file can still be read by position.
    let declared = declared_encoding(block.text())
        .ok()
        .map(|it| it.output_encoding())
        .filter(|&it| it != encoding_rs::UTF_8);
    let encoded: Reader = match block.text() {
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => Box::new(OnlyUtf16(content.into_reader())),
        _ if declared.is_some() => content.into_reader(),
        _ => return Ok(content),
    };
    let decoder = encoding_rs_io::DecodeReaderBytesBuilder::new().encoding(declared).build(encoded);
    Ok(peeked(Content::stream(decoder), block))
}

/// Reads one compressed member after another. Unlike the libraries' own loops, it passes over the
/// zeros with which tapes and `dd` pad a file, as `gzip -t` does.
struct Members<'a, Decoder> {
    decoder: Option<Decoder>,
    start: fn(Packed<'a>) -> Decoder,
    finish: fn(Decoder) -> Packed<'a>,
}

impl<'a, Decoder> Members<'a, Decoder> {
    fn new(
        packed: Packed<'a>,
        start: fn(Packed<'a>) -> Decoder,
        finish: fn(Decoder) -> Packed<'a>,
    ) -> Self {
        Members { decoder: Some(start(packed)), start, finish }
    }
}

impl<Decoder: Read> Read for Members<'_, Decoder> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(decoder) = &mut self.decoder {
            if let bytes @ 1.. = decoder.read(buffer)? {
                return Ok(bytes);
            }
            let Some(mut packed) = self.decoder.take().map(self.finish) else { break };
            while let zeros @ 1.. = packed.fill_buf()?.iter().take_while(|&&byte| byte == 0).count()
            {
                packed.consume(zeros);
            }
            if !packed.fill_buf()?.is_empty() {
                self.decoder = Some((self.start)(packed));
            }
        }
        Ok(0)
    }
}
