//! The rows of a file of nine-line grids: one for each grid.

use super::list::{Row, Rows, Slot, Stop};
use crate::read::MAX_ROW;
use crate::read::grid::GridStyle;
use crate::read::lines::without_ends;

/// `text` must not start inside a grid. `is_last` says that no text follows it.
pub fn split_grids(style: GridStyle, text: &[u8], is_last: bool, rows: &mut Rows) {
    rows.clear();
    let mut at = 0;
    while at < text.len() {
        // No answer may depend on text beyond the limit, of which a block may or may not hold some.
        let window = &text[at..text.len().min(at + MAX_ROW + 3)];
        let is_cut = at + window.len() < text.len();
        let piece = match style.next_piece(window, is_last && !is_cut) {
            Some(piece) if without_ends(&window[..piece.length]).len() <= MAX_ROW => piece,
            None if !is_cut => return rows.stop = Some((Stop::Unfinished, at)),
            _ => return rows.stop = Some((Stop::TooLong, at)),
        };
        if let Some(board) = piece.board {
            let (board, end) = (rows.store(board), (at + piece.length) as u32);
            rows.listed.push(Row {
                start: at as u32,
                end,
                line: rows.lines,
                board,
                solution: Slot::ABSENT,
            });
        }
        rows.lines += piece.board_lines;
        rows.skip(piece.lines - piece.board_lines);
        at += piece.length;
    }
}
