//! Cuts the part under a path out of a JSON document, as `bank.json:puzzles` asks, without holding the rest.

use std::io::{self, BufRead, BufReader, Read};

use crate::limits::MAX_DEPTH;
use crate::source::content::Reader;

/// No key on a path is longer.
const LONGEST_KEY: usize = 1024;

/// Follows strings and containers, a byte at a time.
#[derive(Default)]
struct Scanner {
    is_in_string: bool,
    is_escaped: bool,
    depth: usize,
}

impl Scanner {
    /// Returns whether the byte is outside every string.
    fn feed(&mut self, byte: u8) -> bool {
        let was_in_string = self.is_in_string;
        self.is_in_string ^= byte == b'"' && !self.is_escaped;
        self.is_escaped = was_in_string && !self.is_escaped && byte == b'\\';
        match byte {
            _ if was_in_string || self.is_in_string => return false,
            b'[' | b'{' => self.depth += 1,
            b']' | b'}' => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        true
    }
}

/// Reads one value, and then ends.
pub struct Part<'a> {
    rest: BufReader<Reader<'a>>,
    scanner: Scanner,
    has_ended: bool,
}

/// The value at this path, and the number of lines that end before it. `None` if there is none.
pub fn find<'a>(document: Reader<'a>, path: &str) -> io::Result<Option<(Part<'a>, u64)>> {
    let (mut rest, mut scanner) = (BufReader::new(document), Scanner::default());
    // For each open container: the key of its current member, or else the index.
    let mut keys: Vec<Result<Vec<u8>, usize>> = Vec::new();
    let (mut string, mut lines, mut last, mut is_before_a_value) = (Vec::new(), 0, 0, false);
    while let Some(&byte) = rest.fill_buf()?.first() {
        if is_before_a_value && !byte.is_ascii_whitespace() {
            let shown = |key: &Result<Vec<u8>, usize>| {
                key.clone().unwrap_or_else(|index| index.to_string().into())
            };
            if keys.iter().map(shown).collect::<Vec<_>>().join(&b'.') == path.as_bytes() {
                return Ok(Some((
                    Part { rest, scanner: Scanner::default(), has_ended: false },
                    lines,
                )));
            }
            is_before_a_value = false;
        }
        rest.consume(1);
        lines += u64::from(byte == b'\r' || (byte == b'\n' && last != b'\r'));
        last = byte;
        let may_be_on_the_path = keys.len() <= path.len().min(MAX_DEPTH);
        match (scanner.feed(byte), byte, keys.last_mut()) {
            (false, b'"', _) if scanner.is_in_string => string.clear(),
            (false, ..) => {
                string.extend((scanner.is_in_string && string.len() < LONGEST_KEY).then_some(byte))
            }
            (_, b'{' | b'[', _) if scanner.depth > MAX_DEPTH => return Ok(None),
            (_, b'{', _) => keys.push(Ok(Vec::new())),
            (_, b'[', _) => keys.push(Err(0)),
            (_, b'}' | b']', _) => drop(keys.pop()),
            (_, b':', Some(Ok(key))) => key.clone_from(&string),
            (_, b',', Some(Err(index))) => *index += 1,
            _ => {}
        }
        let is_in_a_list =
            matches!(keys.last(), Some(Err(_))) && path.bytes().any(|it| it.is_ascii_digit());
        is_before_a_value |= may_be_on_the_path
            && !scanner.is_in_string
            && (byte == b':' || (is_in_a_list && b"[,".contains(&byte)));
    }
    Ok(None)
}

impl Read for Part<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let available = if self.has_ended { &[] } else { self.rest.fill_buf()? };
        let mut length = 0;
        for (&byte, slot) in available.iter().zip(buffer) {
            let is_at_the_top = self.scanner.depth == 0;
            self.has_ended = self.scanner.feed(byte) && is_at_the_top && b",]}".contains(&byte);
            if self.has_ended {
                break;
            }
            (*slot, length) = (byte, length + 1);
        }
        self.rest.consume(length);
        Ok(length)
    }
}
