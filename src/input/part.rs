//! Cuts the part under a path out of a JSON document, as `bank.json:puzzles` asks, without holding the rest.

use std::io::{self, BufReader, Read};
use std::ops::Range;

use super::Data;
use crate::error::{Error, ErrorKind};
use crate::format::tree::scanner::Scanner;
use crate::format::tree::unescaped;
use crate::limits::{MAX_DEPTH, SAMPLE_SIZE};
use crate::place::Place;
use crate::source::block::Block;
use crate::source::compression;
use crate::source::content::{Content, Reader};
use crate::source::file::SharedFile;

/// The file is read twice. The first pass goes to its end, since the path may occur again.
pub fn cut<'a>(file: SharedFile, path: &str) -> Result<Data<'a>, Error> {
    let document = || {
        let (content, block) = (Content::File(file.clone()), &mut Block::default());
        content.peek(SAMPLE_SIZE, block);
        compression::unpack(content, block).map(Content::into_reader).map_err(ErrorKind::Read)
    };
    let (span, lines_before) = find(document()?, format!("{path}.").as_bytes())?;
    let mut rest = document()?;
    io::copy(&mut rest.by_ref().take(span.start), &mut io::sink()).map_err(ErrorKind::Read)?;
    Ok(Data::Bytes { content: Content::stream(rest.take(span.end - span.start)), lines_before })
}

/// A list or an object that has not been closed yet.
struct Container<'p> {
    /// What is left of the path, if that leads through here.
    rest: Option<&'p [u8]>,
    /// In a list, how many items have been met.
    items: Option<usize>,
}

impl<'p> Container<'p> {
    /// What is left of the path below the member with this key.
    fn below(&self, key: impl FnOnce() -> Vec<u8>) -> Option<&'p [u8]> {
        self.rest?.strip_prefix(&key()[..])?.strip_prefix(b".")
    }

    /// The same for the next item of a list.
    fn below_next_item(&mut self) -> Option<&'p [u8]> {
        let index = self.items?;
        self.items = Some(index + 1);
        self.below(|| index.to_string().into())
    }
}

/// The bytes of the value at a path, and the number of lines above it. Each key of the path ends in a dot.
fn find(document: Reader, path: &[u8]) -> Result<(Range<u64>, u64), Error> {
    let (mut scanner, mut open) = (Scanner::default(), Vec::<Container>::new());
    // What is left of the path below the value that comes next, and the depth of the part while it is open.
    let (mut next, mut depth) = (None::<&[u8]>, None);
    let (mut found, mut lines, mut last) = (None, 0, 0);
    for (byte, offset) in BufReader::new(document).bytes().zip(0..) {
        let byte = byte.map_err(ErrorKind::Read)?;
        lines += u64::from(byte == b'\r' || (byte == b'\n' && last != b'\r'));
        last = byte;
        if !scanner.feed(byte) {
            continue;
        }
        let (rest, ends_a_value) = (next.take(), b",]}".contains(&byte));
        if rest == Some(b"") && !ends_a_value {
            if found.replace((offset..offset, lines)).is_some() {
                let what = "the path occurs here for the second time";
                let remedy = "if it is a column of many records, name the file alone";
                return Err(ErrorKind::Unsupported { what, remedy }.at(Place::Line(lines + 1)));
            }
            depth = Some(open.len());
        } else if ends_a_value && depth.take_if(|depth| *depth == open.len()).is_some() {
            found = found.map(|(span, lines)| (span.start..offset, lines));
        }
        match byte {
            b'[' | b'{' if open.len() == MAX_DEPTH => return Err(ErrorKind::TooDeep.into()),
            b'[' | b'{' => {
                let rest = if open.is_empty() { Some(path) } else { rest };
                open.push(Container { rest, items: (byte == b'[').then_some(0) });
            }
            b']' | b'}' => _ = open.pop(),
            _ => {}
        }
        next = open.last_mut().and_then(|container| match byte {
            b'[' | b',' => container.below_next_item(),
            b':' => container.below(|| unescaped(&scanner.string)),
            _ => None,
        });
    }
    let found =
        found.ok_or(ErrorKind::no_boards_because("it is no zip, and no JSON with that path"))?;
    if open.is_empty() {
        Ok(found)
    } else {
        Err(ErrorKind::broken("JSON", "it ends too soon").into())
    }
}
