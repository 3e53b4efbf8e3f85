//! The finder's fast paths for 9x9 boards: a grid of plain rows with a caption or an empty line on either
//! side, and one word close behind another board. [`grid`](super::grid) and the
//! [`finder`](super::finder) define the right answers.

use std::ops::Range;

use super::alphabet::Alphabet;
use super::grid_line::plain_line;
use super::lexer::class::{GAP, LINE_END, LOWEST_CELL, OPEN, OPERATOR};
use super::thresholds::FEWEST_CELLS;
use crate::rule::kernel::Kernel;
use crate::rule::kernel::window::WINDOW;

/// How many lines may stand above the grid.
const MOST_CAPTIONS: usize = 3;
const LONGEST_CAPTION: usize = 64;

/// Where the next grid is, if only captions stand between `start` and it. Its cells go into `cells`.
pub fn read(
    kernel: Kernel,
    text: &[u8],
    start: usize,
    alphabet: &Alphabet,
    cells: &mut [u8],
) -> Option<Range<usize>> {
    let after = |end: usize| end + 1 + usize::from(text[end..].starts_with(b"\r\n"));
    kernel.vectorised(
        #[inline(always)]
        |kernel| {
            let (mut at, mut span, mut rows) = (start, 0..0, 0);
            // The lines that were passed over, by how many rows came before them.
            let (mut passed, mut packed) = ([0; 10], [0; 81 + WINDOW]);
            while passed[9] == 0 {
                if rows == 0
                    && let Some(bare) = text.get(at..)?.first_chunk()
                    && is_bare(kernel, bare)
                {
                    for (row, line) in packed.chunks_exact_mut(9).zip(bare[..90].chunks_exact(10)) {
                        row.copy_from_slice(&line[..9]);
                    }
                    (span, rows, at) = (at..at + 89, 9, at + 90);
                }
                let window = text.get(at..at + LONGEST_CAPTION + 2)?;
                let length = match plain_line(kernel, window.first_chunk()?) {
                    Some((row @ 1.., length)) => {
                        let room = packed.get_mut(9 * rows..).filter(|_| rows < 9)?;
                        kernel.compress::<WINDOW>(window.first_chunk()?, row.into(), room);
                        (span, rows) =
                            (if rows == 0 { at } else { span.start }..at + length, rows + 1);
                        length
                    }
                    gap => {
                        passed[rows] += 1;
                        (passed[rows] <= MOST_CAPTIONS).then_some(())?;
                        match gap {
                            Some((_, length)) => length,
                            None if rows % 9 == 0 => {
                                caption_length(&window[..LONGEST_CAPTION], alphabet)?
                            }
                            None => return None,
                        }
                    }
                };
                at = after(at + length);
            }
            cells.copy_from_slice(&packed[..81]);
            let is_even =
                matches!(passed[1..9], [0, 0, 0, 0, 0, 0, 0, 0] | [0, 0, 1, 0, 0, 1, 0, 0]);
            // A first row that counts up may be the numbers of the columns.
            let counts_up = matches!(
                &packed[..9],
                b"123456789" | [b'0' | b'.' | b'_', b'1', b'2', b'3', b'4', ..]
            );
            (is_even && !counts_up).then_some(span)
        },
    )
}

/// Where a word of 81 digits and dots starts, if the text before it is too short to hold a board.
pub fn next_word(kernel: Kernel, text: &[u8]) -> Option<usize> {
    let (windows, _) = text.first_chunk::<{ 7 * WINDOW }>()?.as_chunks::<WINDOW>();
    kernel.vectorised(
        #[inline(always)]
        |kernel| {
            let (mut cells, mut spaces, mut ends, mut escapes) = (0u128, 0u128, 0u128, 0u128);
            for (index, window) in windows[..4].iter().enumerate() {
                let shift = index * WINDOW;
                cells |= u128::from(kernel.digits_and_dots_in(window)) << shift;
                spaces |= u128::from(kernel.positions(window, *b" ")) << shift;
                ends |= u128::from(kernel.positions(window, *b"\n\r")) << shift;
                escapes |= u128::from(kernel.positions(window, *b"\\")) << shift;
            }
            // Each step doubles the run of cells that a bit stands for, up to 32.
            let long_runs = [1, 2, 4, 8, 16].iter().fold(cells, |runs, step| runs & runs >> step);
            let start = long_runs.trailing_zeros() as usize;
            let before = !u128::MAX.checked_shl(start as u32)?;
            let board = text[start..].first_chunk()?;
            let is_a_word = b"\"' ,\n".contains(text[..start].last()?)
                && b"\"' ,\n\r".contains(&text[start + 81])
                && kernel.has_digits_and_dots(board)
                && kernel.digits_in(board.first_chunk()?) != 0;
            // Five lines are too few for a damaged grid, and a LaTeX command may swallow the word.
            let is_close = ((before & !spaces).count_ones() as usize) < FEWEST_CELLS
                && (before & ends).count_ones() < 5
                && before & escapes == 0;
            (is_a_word && is_close).then_some(start)
        },
    )
}

/// Whether the text starts with nine lines of nine cells. All are tested at once, which is faster than
/// finding the end of each in turn.
#[inline(always)]
fn is_bare(kernel: Kernel, text: &[u8; 3 * WINDOW]) -> bool {
    // Every tenth bit, from bit 9 to bit 89.
    const LINE_ENDS: u128 = ((1 << 90) - 1) / 0x3FF * 0x200;
    let (mut cells, mut ends) = (0, 0);
    for (index, window) in text.as_chunks().0.iter().enumerate() {
        cells |= u128::from(kernel.digits_and_dots_in(window)) << (index * WINDOW);
        ends |= u128::from(kernel.positions(window, *b"\n")) << (index * WINDOW);
    }
    (cells & !LINE_ENDS | ends & LINE_ENDS).trailing_ones() >= 90
}

/// The length of the first line, if it has too few cells and too few gaps to be a row, and no brackets or quotes.
#[inline(always)]
fn caption_length(text: &[u8], alphabet: &Alphabet) -> Option<usize> {
    let (mut cells, mut gaps) = (0, 0);
    for (length, &byte) in text.iter().enumerate() {
        let class = alphabet.classes().get(byte);
        if (OPEN..OPERATOR).contains(&class) | (byte == b'|') | !byte.is_ascii() {
            return (class == LINE_END && cells < 9 && gaps < 8).then_some(length);
        }
        cells += usize::from(class >= LOWEST_CELL);
        gaps += usize::from(class == GAP);
    }
    None
}
