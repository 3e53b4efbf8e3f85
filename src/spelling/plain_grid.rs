//! The fast path for a 9x9 grid of plain rows, with a caption or an empty line on either side.
//! [`grid`](super::grid) defines the right answer.

use std::ops::Range;

use super::alphabet::Alphabet;
use super::grid_line::{GridLine, LineKind};
use super::lexer::class::{GAP, LINE_END, LOWEST_CELL, OPERATOR};
use crate::rule::kernel::Kernel;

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
            let mut passed = [0; 10];
            while passed[9] == 0 {
                if rows == 0
                    && let Some(bare) = text.get(at..)?.first_chunk().filter(|it| is_bare(it))
                {
                    for (row, line) in cells.chunks_exact_mut(9).zip(bare.chunks_exact(10)) {
                        row.copy_from_slice(&line[..9]);
                    }
                    (span, rows, at) = (at..at + 89, 9, at + 90);
                }
                let window = text.get(at..at + LONGEST_CAPTION + 2)?;
                let length = match GridLine::read_plain(kernel, window.first_chunk()?) {
                    Some((line, length)) if line.kind == LineKind::Row => {
                        cells.get_mut(9 * rows..9 * rows + 9)?.copy_from_slice(&line.cells[..9]);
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
            let is_even =
                matches!(passed[1..9], [0, 0, 0, 0, 0, 0, 0, 0] | [0, 0, 1, 0, 0, 1, 0, 0]);
            // A first row that counts up may be the numbers of the columns.
            let counts_up = matches!(
                &cells[..9],
                b"123456789" | [b'0' | b'.' | b'_', b'1', b'2', b'3', b'4', ..]
            );
            (is_even && !counts_up).then_some(span)
        },
    )
}

/// Whether the text starts with nine lines of nine cells. All are tested at once, which is faster than
/// finding the end of each in turn.
#[inline(always)]
fn is_bare(text: &[u8; 90]) -> bool {
    const EMPTY_GRID: [[u8; 10]; 9] = [*b".........\n"; 9];
    let blanked = text.iter().map(|&byte| if byte.is_ascii_digit() { b'.' } else { byte });
    blanked.zip(EMPTY_GRID.as_flattened()).fold(true, |all, (byte, &wanted)| all & (byte == wanted))
}

/// The length of the first line, if it has too few cells and too few gaps to be a row, and no brackets or quotes.
#[inline(always)]
fn caption_length(text: &[u8], alphabet: &Alphabet) -> Option<usize> {
    let (mut cells, mut gaps) = (0, 0);
    for (length, &byte) in text.iter().enumerate() {
        match alphabet.classes().get(byte) {
            LINE_END => return (cells < 9 && gaps < 8).then_some(length),
            LOWEST_CELL.. => cells += 1,
            GAP if byte != b'|' => gaps += 1,
            0 | OPERATOR if byte.is_ascii() => {}
            _ => return None,
        }
    }
    None
}
