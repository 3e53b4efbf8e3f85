//! Two loops that speed up guessing, for rows that are like the guessed one above them.
//!
//! *Strided* rows differ from it in their boards alone. Each is confirmed by comparing the few bytes
//! after its boards, as one masked 64-bit word. *Short* rows also have brief fields of their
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
use crate::batch::boards::Slot;
use crate::batch::rows::Row;
use crate::lines::BOM;
use crate::rule::kernel::Kernel;
use crate::rule::kernel::window::WINDOW;

/// Up to eight bytes after a board that must be the same in every row.
#[derive(Clone, Copy)]
struct FixedBytes {
    /// From the start of the row's first board.
    end: usize,
    mask: u64,
    bytes: u64,
}

impl FixedBytes {
    /// `boards` starts at a row's first board.
    fn of(boards: &[u8], start: usize, end: usize) -> Option<FixedBytes> {
        let mask = u64::MAX.unbounded_shl(8 * 8usize.checked_sub(end - start)? as u32);
        Some(FixedBytes {
            end,
            mask,
            bytes: u64::from_le_bytes(*boards[..end].last_chunk()?) & mask,
        })
    }

    #[inline(always)]
    fn is_in(self, boards: &[u8]) -> bool {
        let eight = boards.get(..self.end).and_then(<[u8]>::last_chunk);
        eight.is_some_and(|bytes| u64::from_le_bytes(*bytes) & self.mask == self.bytes)
    }
}

/// Where a guessed row has its board or, with a solution, its two boards. Their quotes are included.
#[derive(Clone, Copy)]
struct BoardSpan {
    start: usize,
    length: usize,
    /// What stands between the two.
    middle: FixedBytes,
    is_quoted: bool,
}

impl BoardSpan {
    fn of(text: &[u8], row: Row, cells: usize) -> Option<BoardSpan> {
        let board = row.board.offset()?;
        let other = row.solution.offset().unwrap_or(board);
        let first = board.min(other);
        let distance = board.abs_diff(other);
        let is_quoted = text[..first].ends_with(b"\"");
        let quote = usize::from(is_quoted);
        let start = first - quote;
        let middle = FixedBytes::of(&text[start..], quote + cells, quote + distance.max(cells))?;
        let has_both_quotes = text.get(first + distance + cells) == Some(&b'"');
        let length = distance + cells + 2 * quote;
        (!is_quoted || has_both_quotes).then_some(BoardSpan { start, length, middle, is_quoted })
    }
}

/// How many of the rows straight after `model` differ from it in their boards alone.
pub fn count_strided(text: &[u8], model: Row, cells: usize) -> u32 {
    let row = &text[model.start as usize..model.end as usize];
    // After a lone CR, the next byte decides where the row ends.
    let boards = BoardSpan::of(text, model, cells).filter(|boards| {
        boards.start == model.start as usize && !boards.is_quoted && !row.ends_with(b"\r")
    });
    let Some((boards, tail)) =
        boards.and_then(|boards| Some((boards, FixedBytes::of(row, boards.length, row.len())?)))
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
    cells: usize,
) {
    let Some(boards) = list.last().and_then(|&model| BoardSpan::of(text, model, cells)) else {
        return;
    };
    let rows = ShortRows { text, boards };
    kernel.vectorised(
        #[inline(always)]
        move |kernel| match (separator, boards.is_quoted, before) {
            // A single id is by far the commonest, and gains from being a constant.
            (Separator::Byte(byte), false, 1) => {
                rows.add::<PAIRS, false, 1>(kernel, list, [byte], 1)
            }
            (Separator::Byte(byte), false, _) => {
                rows.add::<PAIRS, false, 1>(kernel, list, [byte], before)
            }
            (Separator::Byte(byte), true, 1) => rows.add::<PAIRS, true, 1>(kernel, list, [byte], 1),
            (Separator::Byte(byte), true, _) => {
                rows.add::<PAIRS, true, 1>(kernel, list, [byte], before)
            }
            (_, false, 1) => rows.add::<PAIRS, false, 2>(kernel, list, *b" \t", 1),
            (_, false, _) => rows.add::<PAIRS, false, 2>(kernel, list, *b" \t", before),
            (_, true, _) => {}
        },
    );
}

#[derive(Clone, Copy)]
struct ShortRows<'a> {
    text: &'a [u8],
    /// These describe the last row so far, which is the model for the others.
    boards: BoardSpan,
}

impl ShortRows<'_> {
    /// One window holds all from the end of a row's boards to the start of the next row's. Two
    /// `separators` stand for runs of spaces and tabs.
    #[inline(always)]
    fn add<const PAIRS: bool, const QUOTED: bool, const N: usize>(
        self,
        kernel: Kernel,
        list: &mut Vec<Row>,
        separators: [u8; N],
        before: usize,
    ) {
        let ShortRows { text, boards } = self;
        // The model's own end is found again, along with the start of the row below it.
        let Some(model) = list.pop() else { return };
        let rows_before = list.len();
        let from_first = |slot: Slot| slot.offset().map_or(0, |offset| offset - boards.start);
        let to_board = if PAIRS { from_first(model.board) } else { usize::from(QUOTED) };
        let to_solution = from_first(model.solution);
        let mut start = model.start;
        let mut first = boards.start;
        let mut line = model.line;
        // How far into its row the first board starts.
        let mut head = 0;
        while let Some((both, window)) =
            text.get(first..first + boards.length + WINDOW).and_then(<[u8]>::split_last_chunk)
        {
            let line_feeds = kernel.positions(window, [b'\n']);
            let separators = kernel.positions(window, separators);
            let line_feed = line_feeds & line_feeds.wrapping_neg();
            let mut field_starts = (separators | line_feed) << 1 & line_feed.wrapping_neg() << 1;
            if N > 1 {
                field_starts &= !separators;
            }
            for _ in 0..before {
                field_starts &= field_starts.wrapping_sub(1);
            }
            let up_to_board = !field_starts & field_starts.wrapping_sub(1);
            let row_end = line_feed.trailing_zeros() as usize + 1;
            let next_first = field_starts.trailing_zeros() as usize;
            let has_cr = window[row_end.wrapping_sub(2) % WINDOW] == b'\r';
            let line_end = line_feed | if has_cr { line_feed >> 1 } else { 0 };
            let borders = separators | line_end;
            let (unusual, has_plain_quotes) = if QUOTED {
                let quotes = kernel.positions(window, [b'"']) & up_to_board;
                let has_its_own = matches!(both, [b'"', .., b'"']);
                (
                    kernel.positions(window, [b'\r', BOM[0]]),
                    has_its_own & are_plain(quotes, borders),
                )
            } else {
                (kernel.positions(window, [b'\r', b'"', BOM[0]]), true)
            };
            if field_starts == 0
                || (unusual | line_feeds) & up_to_board != line_end
                || !has_plain_quotes
                || borders & 1 == 0
                || (PAIRS && !boards.middle.is_in(both))
            {
                break;
            }
            let end = (first + boards.length + row_end) as u32;
            let solution = if PAIRS { Slot::in_text(first + to_solution) } else { Slot::ABSENT };
            list.push(Row { start, end, line, board: Slot::in_text(first + to_board), solution });
            // Between spaces, fields tend to be aligned. Betting on that with a branch lets the next
            // window load before this one's fields have been counted.
            if N == 1 {
                head = next_first - row_end;
            } else if head != next_first - row_end {
                head = std::hint::black_box(next_first - row_end);
            }
            start = end;
            first = first + boards.length + row_end + head;
            line += 1;
        }
        if list.len() == rows_before {
            list.push(model);
        }
    }
}

/// Whether each quote stands at one end of a field, and no pair of them shields a border. A closing
/// quote's bit less the opening one's sets all bits from the one up to the other:
///
/// ```text
/// window             ,"3.5"␊"a,b",
/// borders            1.....1..1..1
/// closing - opening  .1111..1111..      the second pair covers a border
/// ```
#[inline(always)]
fn are_plain(quotes: u32, borders: u32) -> bool {
    let opening = quotes & borders << 1;
    let closing = quotes & borders >> 1;
    (opening ^ closing == quotes) & (closing.wrapping_sub(opening) & borders == 0)
}
