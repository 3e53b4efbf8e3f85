//! Rewrites a board's text so that every cell takes exactly one byte, which a [stencil](super::stencil) needs.
//!
//! A wide symbol, such as `null` or `10`, becomes its cell's *code*, a byte from 0xC0 on, and a digit loses
//! its decimals. An empty cell gets the code of a blank. With `°` for that code:
//!
//! ```text
//! text       [5.0, null, 3,,7]
//! squeezed   [5, °, 3,,7]
//! filled     [5, °, 3,°,7]
//! ```
//!
//! Both steps find their places as a bit mask, and then move eight bytes at a time by a shuffle that
//! the mask looks up in a table.

use crate::rule::kernel::Kernel;
use crate::rule::kernel::sixteen::Sixteen;
use crate::rule::kernel::window::WINDOW;

const FIRST_CODE: u8 = 0xC0;
/// The longest symbol that is narrowed, and the most kinds of them.
const LONGEST_SYMBOL: usize = 8;
const MOST_SYMBOLS: usize = 32;
/// How far past a text the steps read, and past their result they write.
pub const SLACK: usize = WINDOW + 2 * LONGEST_SYMBOL;

pub const fn code_of(digit: u8) -> u8 {
    FIRST_CODE + digit
}

/// By a mask of eight bytes to keep: their positions. 0b1101 gives 0, 2, 3.
static KEEP: [[u8; 16]; 256] = shuffles(false);
/// By a mask of eight bytes that get a blank in front: the positions, with 8 for each blank. 0b10 gives
/// 0, 8, 1, 2 and so on.
static FILL: [[u8; 16]; 256] = shuffles(true);

const fn shuffles(fills: bool) -> [[u8; 16]; 256] {
    let mut table = [[0; 16]; 256];
    let mut mask = 0;
    while mask < 256 {
        let (mut from, mut to) = (0, 0);
        while from < 8 {
            let is_set = mask >> from & 1 == 1;
            if is_set && fills {
                table[mask][to] = 8;
                to += 1;
            }
            if is_set || fills {
                table[mask][to] = from;
                to += 1;
            }
            from += 1;
        }
        mask += 1;
    }
    table
}

#[derive(Clone, Default, PartialEq)]
pub struct Narrowing {
    /// Each with its code, shortest first.
    wide: Vec<(Vec<u8>, u8)>,
    /// What may follow a digit, such as `.0`. It is empty if nothing may.
    decimals: Vec<u8>,
    /// An empty cell lies between two of these bytes: the separator, and a line end.
    pub empty_between: Option<u8>,
}

impl Narrowing {
    pub fn is_needed(&self) -> bool {
        self.squeezes() || self.empty_between.is_some()
    }

    fn squeezes(&self) -> bool {
        !self.wide.is_empty() || !self.decimals.is_empty()
    }

    /// Lets a digit have these decimals, and no others. `None` if they are too long.
    pub fn learn_decimals(&mut self, decimals: &[u8]) -> Option<()> {
        (decimals.len() < LONGEST_SYMBOL).then(|| self.decimals = decimals.into())
    }

    /// Adds a wide symbol. `None` if there is no room for it.
    pub fn learn(&mut self, symbol: &[u8], digit: u8) -> Option<()> {
        if !self.wide.iter().any(|(known, _)| known == symbol) {
            (symbol.len() <= LONGEST_SYMBOL && self.wide.len() < MOST_SYMBOLS).then_some(())?;
            self.wide.push((symbol.into(), code_of(digit)));
            self.wide.sort_by_key(|(symbol, _)| symbol.len());
        }
        Some(())
    }

    /// Whether some wide symbol could be mistaken for several cells, unless separators mark it off.
    pub fn needs_separators(&self) -> bool {
        self.empty_between.is_some()
            || !self.decimals.is_empty()
            || self.wide.iter().any(|(symbol, _)| symbol.is_ascii())
    }

    /// The first `length` bytes of `text`, narrowed. `text` must go on for [`SLACK`] bytes. `None` if
    /// it has a byte that would pass for a code. It is fast only inside [`Kernel::vectorised`].
    #[inline(always)]
    pub fn apply<'a>(
        &self,
        kernel: Kernel,
        text: &'a [u8],
        mut length: usize,
        [squeezed, filled]: &'a mut [Vec<u8>; 2],
    ) -> Option<&'a [u8]> {
        let mut text = text;
        if self.squeezes() {
            length = self.squeeze(kernel, text, length, room(squeezed, length))?;
            text = squeezed;
        } else if has_codes(kernel, text, length)? {
            return None;
        }
        if let Some(separator) = self.empty_between {
            length = fill(kernel, separator, text, length, room(filled, 2 * length))?;
            text = filled;
        }
        text.get(..length)
    }

    #[inline(always)]
    fn squeeze(&self, kernel: Kernel, text: &[u8], length: usize, out: &mut [u8]) -> Option<usize> {
        let (mut written, mut impostors) = (0, 0);
        // Bits for bytes of this window that a symbol in the last one covers, and for a gap just before it.
        let (mut covered, mut follows_a_gap) = (0u64, 1);
        for start in (0..length).step_by(WINDOW) {
            let reach: &[u8; WINDOW + LONGEST_SYMBOL] = text.get(start..)?.first_chunk()?;
            let window: &[u8; WINDOW] = reach.first_chunk()?;
            let inside = u32::MAX >> (start + WINDOW).saturating_sub(length);
            let gaps = kernel.positions(window, *b" ,[\t\n;\"(|");
            let word_starts = (gaps << 1 | follows_a_gap) & inside;
            follows_a_gap = gaps >> 31;
            let (mut coded, mut replaced) = (*window, 0);
            if !self.decimals.is_empty() {
                let digits = kernel.digits_in(window) | kernel.positions(window, [b'0']);
                let found = word_starts & digits & places_of(kernel, &self.decimals, reach, 1)?;
                covered |= after_each(found, self.decimals.len() + 1);
            }
            for (symbol, code) in &self.wide {
                // A character outside ASCII cannot be part of another, so it may stand anywhere.
                let starts = if symbol[0].is_ascii() { word_starts } else { inside };
                let found = starts & places_of(kernel, symbol, reach, 0)?;
                coded = kernel.replace(&coded, found, *code);
                replaced |= found;
                covered |= after_each(found, symbol.len());
            }
            let kept = !(covered as u32) & inside;
            impostors |= codes_in(kernel, window) & kept & !replaced;
            let out: &mut [u8; WINDOW + 16] = out.get_mut(written..)?.first_chunk_mut()?;
            for (index, eight) in coded.as_chunks::<8>().0.iter().enumerate() {
                let before = (kept & ((1 << (8 * index)) - 1)).count_ones() as usize;
                let moved =
                    with_blanks(kernel, eight).pick(&KEEP[(kept >> (8 * index)) as usize % 256]);
                out[before % WINDOW..][..16].copy_from_slice(&moved.bytes());
            }
            written += kept.count_ones() as usize;
            covered >>= WINDOW;
        }
        (impostors == 0).then_some(written)
    }
}

/// The places in a window from which, `offset` bytes further on, the symbol stands.
#[inline(always)]
fn places_of(
    kernel: Kernel,
    symbol: &[u8],
    reach: &[u8; WINDOW + LONGEST_SYMBOL],
    offset: usize,
) -> Option<u32> {
    let mut found = u32::MAX;
    for (at, &byte) in (offset..).zip(symbol) {
        found &= kernel.positions(reach[at % LONGEST_SYMBOL..].first_chunk()?, [byte]);
    }
    Some(found)
}

/// The bytes after the first of each symbol, as these do not overlap: 0b1 gives 0b1110 for `null`.
#[inline(always)]
fn after_each(starts: u32, length: usize) -> u64 {
    (u64::from(starts) << length) - (u64::from(starts) << 1)
}

#[inline(always)]
fn codes_in(kernel: Kernel, window: &[u8; WINDOW]) -> u32 {
    kernel.positions(&window.map(|byte| byte & 0xE0), [FIRST_CODE])
}

#[inline(always)]
fn has_codes(kernel: Kernel, text: &[u8], length: usize) -> Option<bool> {
    let mut codes = 0;
    for start in (0..length).step_by(WINDOW) {
        let inside = u32::MAX >> (start + WINDOW).saturating_sub(length);
        codes |= codes_in(kernel, text.get(start..)?.first_chunk()?) & inside;
    }
    Some(codes != 0)
}

#[inline(always)]
fn room(buffer: &mut Vec<u8>, length: usize) -> &mut [u8] {
    buffer.resize(buffer.len().max(length + 2 * SLACK), 0);
    buffer
}

/// The eight bytes, and then codes of a blank.
#[inline(always)]
fn with_blanks(kernel: Kernel, eight: &[u8; 8]) -> Sixteen {
    let mut bytes = [code_of(0); 16];
    bytes[..8].copy_from_slice(eight);
    Sixteen::new(kernel, &bytes)
}

/// Puts a blank wherever a separator or a line end follows another, except inside a CRLF.
#[inline(always)]
fn fill(
    kernel: Kernel,
    separator: u8,
    text: &[u8],
    length: usize,
    out: &mut [u8],
) -> Option<usize> {
    let (mut written, mut follows_a_border) = (0, 1);
    for start in (0..length).step_by(WINDOW) {
        let window: &[u8; WINDOW] = text.get(start..)?.first_chunk()?;
        let unused = (start + WINDOW).saturating_sub(length);
        let opening = kernel.positions(window, [separator, b'\n']);
        let closing = opening | kernel.positions(window, [b'\r']);
        let empty = closing & (opening << 1 | follows_a_border) & u32::MAX >> unused;
        follows_a_border = opening >> 31;
        let out: &mut [u8; 2 * WINDOW + 16] = out.get_mut(written..)?.first_chunk_mut()?;
        for (index, eight) in window.as_chunks::<8>().0.iter().enumerate() {
            let before = 8 * index + (empty & ((1 << (8 * index)) - 1)).count_ones() as usize;
            let moved =
                with_blanks(kernel, eight).pick(&FILL[(empty >> (8 * index)) as usize % 256]);
            out[before % (2 * WINDOW)..][..16].copy_from_slice(&moved.bytes());
        }
        written += WINDOW - unused + empty.count_ones() as usize;
    }
    Some(written)
}
