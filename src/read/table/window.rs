//! Two loops that speed up guessing, for rows that are like the guessed one above them.
//!
//! *Strided* rows differ from it in their boards alone. Each is confirmed by comparing the few bytes
//! after its boards, as one masked 64-bit word. *Short* rows also have brief, unquoted fields of their
//! own, such as an id and a rating. One 32-byte window then reaches from the end of a row's boards to
//! the start of the next row's, and masks of that window find both borders:
//!
//! ```text
//! window         ,3.5␊1042,004300209...     with one field before the boards
//! line_feed      ....1..............        the row ends after this
//! separators     1........1.........
//! field_starts   .....1....1........        one after each of those, from the line feed on
//! less `before`  ..........1........        the lowest bit left is the next board
//! ```

use super::splitter::Separator;
use crate::read::lines::BOM;
use crate::read::row_list::{Row, Slot};
use crate::rule::kernel::Kernel;
use crate::rule::kernel::window::WINDOW;

/// Up to eight bytes after a board that must be the same in every row.
#[derive(Clone, Copy)]
struct Gap {
    /// From the start of the row's first board.
    end: usize,
    mask: u64,
    bytes: u64,
}

impl Gap {
    /// `boards` starts at a row's first board.
    fn of(boards: &[u8], start: usize, end: usize) -> Option<Gap> {
        let mask = u64::MAX.unbounded_shl(8 * 8usize.checked_sub(end - start)? as u32);
        Some(Gap { end, mask, bytes: u64::from_le_bytes(*boards[..end].last_chunk()?) & mask })
    }

    #[inline(always)]
    fn is_in(self, boards: &[u8]) -> bool {
        let eight = boards.get(..self.end).and_then(<[u8]>::last_chunk);
        eight.is_some_and(|bytes| u64::from_le_bytes(*bytes) & self.mask == self.bytes)
    }
}

/// Where a guessed row has its board or, with a solution, its two boards.
#[derive(Clone, Copy)]
struct Boards {
    start: usize,
    length: usize,
    /// What stands between the two.
    middle: Gap,
}

impl Boards {
    fn of(text: &[u8], row: Row) -> Option<Boards> {
        let board = row.board.offset()?;
        let other = row.solution.offset().unwrap_or(board);
        let (start, distance) = (board.min(other), board.abs_diff(other));
        let middle = Gap::of(&text[start..], 81, distance.max(81))?;
        let is_quoted = text[..start].ends_with(b"\"");
        (!is_quoted).then_some(Boards { start, length: distance + 81, middle })
    }
}

/// How many of the rows straight after `model` differ from it in their boards alone.
pub fn count_strided(text: &[u8], model: Row) -> u32 {
    let row = &text[model.start as usize..model.end as usize];
    // After a lone CR, the next byte decides where the row ends.
    let boards = Boards::of(text, model)
        .filter(|boards| boards.start == model.start as usize && !row.ends_with(b"\r"));
    let Some((boards, tail)) =
        boards.and_then(|boards| Some((boards, Gap::of(row, boards.length, row.len())?)))
    else {
        return 0;
    };
    let rows = text[model.end as usize..].chunks_exact(row.len());
    let strided = match model.solution {
        Slot::ABSENT => rows.take_while(|row| tail.is_in(row)).count(),
        _ => rows.take_while(|row| tail.is_in(row) && boards.middle.is_in(row)).count(),
    };
    strided as u32
}

/// Adds short rows like the last one in `list`, whose boards follow `before` other fields.
#[inline(never)]
pub fn add_short_rows<const PAIRS: bool>(
    kernel: Kernel,
    list: &mut Vec<Row>,
    text: &[u8],
    separator: Separator,
    before: usize,
) {
    kernel.vectorised(
        #[inline(always)]
        move |kernel| match (separator, before) {
            // A single id is by far the commonest, and gains from being a constant.
            (Separator::Byte(byte), 1) => short_rows::<PAIRS, 1>(kernel, list, text, [byte], 1),
            (Separator::Byte(byte), _) => {
                short_rows::<PAIRS, 1>(kernel, list, text, [byte], before)
            }
            (_, 1) => short_rows::<PAIRS, 2>(kernel, list, text, [b' ', b'\t'], 1),
            (_, _) => short_rows::<PAIRS, 2>(kernel, list, text, [b' ', b'\t'], before),
        },
    );
}

/// One window holds all from the end of a row's boards to the start of the next row's. Two
/// `separators` stand for runs of spaces and tabs.
#[inline(always)]
fn short_rows<const PAIRS: bool, const N: usize>(
    kernel: Kernel,
    list: &mut Vec<Row>,
    text: &[u8],
    separators: [u8; N],
    before: usize,
) {
    let Some((model, boards)) = list.last().and_then(|&row| Some((row, Boards::of(text, row)?)))
    else {
        return;
    };
    let (to_board, to_solution) = if model.solution.offset() == Some(boards.start) {
        (boards.length - 81, 0)
    } else {
        (0, boards.length - 81)
    };
    let (mut start, mut first, mut line) = (model.start, boards.start, model.line);
    let mut head = 0;
    // The model's own end is found again, along with the start of the row below it.
    let rows_before = list.len() - 1;
    list.truncate(rows_before);
    while let Some((both, window)) =
        text.get(first..first + boards.length + WINDOW).and_then(<[u8]>::split_last_chunk)
    {
        let (line_feeds, separators) =
            (kernel.positions(window, [b'\n']), kernel.positions(window, separators));
        let line_feed = line_feeds & line_feeds.wrapping_neg();
        let mut field_starts = (separators | line_feed) << 1 & line_feed.wrapping_neg() << 1;
        if N > 1 {
            field_starts &= !separators;
        }
        for _ in 0..before {
            field_starts &= field_starts.wrapping_sub(1);
        }
        let up_to_board = !field_starts & field_starts.wrapping_sub(1);
        let (row_end, next_first) =
            (line_feed.trailing_zeros() as usize + 1, field_starts.trailing_zeros() as usize);
        let has_cr = window[row_end.wrapping_sub(2) % WINDOW] == b'\r';
        let line_end = line_feed | if has_cr { line_feed >> 1 } else { 0 };
        let is_plain = (kernel.positions(window, [b'\r', b'"', BOM[0]]) | line_feeds) & up_to_board
            == line_end;
        if field_starts == 0
            || !is_plain
            || (separators | line_end) & 1 == 0
            || (PAIRS && !boards.middle.is_in(both))
        {
            break;
        }
        let end = (first + boards.length + row_end) as u32;
        let solution = if PAIRS { Slot::in_text(first + to_solution) } else { Slot::ABSENT };
        list.push(Row {
            start,
            end,
            line,
            board: Slot::in_text(first + if PAIRS { to_board } else { 0 }),
            solution,
        });
        // Between spaces, fields tend to be aligned. Betting on that with a branch lets the next
        // window load before this one's fields have been counted.
        if N == 1 {
            head = next_first - row_end;
        } else if head != next_first - row_end {
            head = std::hint::black_box(next_first - row_end);
        }
        (start, first, line) = (end, first + boards.length + row_end + head, line + 1);
    }
    if list.len() == rows_before {
        list.push(model);
    }
}
