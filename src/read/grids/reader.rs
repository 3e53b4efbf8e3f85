//! Splits a block of grids into rows, one for each grid.

use super::line::{EmptyRows, LineKind, Style};
use super::pieces::{NoPiece, Pieces, Reach};
use crate::error::ErrorKind;
use crate::notation::reader::BoardReader;
use crate::notation::stencil::Syntax;
use crate::read::batch::Batch;
use crate::read::batch::boards::Slot;
use crate::read::batch::rows::RowList;
use crate::read::limits::MAX_ROW;
use crate::read::source::block::Block;
use crate::read::text::Parser;
use crate::read::text::lines::{Line, after_last_end, after_next_end, line_at, lines};
use crate::rule::conflict::keeps_the_rule;
use crate::rule::kernel::Kernel;

impl Parser for Style {
    fn find_cut(&self, window: &[u8]) -> Option<usize> {
        let first = after_next_end(window, 0)?;
        let whole_lines = &window[first..after_last_end(window)?];
        let kinds = lines(whole_lines)
            .take(60.max(5 * self.alphabet.size().side()))
            .map(|line| (first + line.start, self.kind_of(line.content)));
        let kinds: Vec<_> = kinds.collect();
        if self.is_seamless {
            // If the grids have one length, the window starts with one.
            return Some(
                kinds.get(self.alphabet.size().side() - 1).map_or(first, |(start, _)| *start),
            );
        }
        // The first row after the gap that says most: a caption or a comment, then empty lines.
        let weight = |(_, kind): &(usize, LineKind)| match kind {
            LineKind::Row(_) => 0,
            LineKind::Ruler => 1,
            LineKind::Empty => 2,
            _ => 8,
        };
        let gaps = kinds.split_inclusive(|(_, kind)| matches!(kind, LineKind::Row(_)));
        let gaps = gaps.filter(|gap| gap.last().is_some_and(|line| weight(line) == 0));
        let best = gaps.min_by_key(|gap| std::cmp::Reverse(gap.iter().map(weight).sum::<u32>()));
        Some(best.and_then(<[_]>::last).map_or(first, |(start, _)| *start))
    }

    fn parse(&self, kernel: Kernel, batch: &mut Batch) {
        self.split(&batch.block, Some(kernel), &mut batch.rows);
    }
}

impl Style {
    /// Without a kernel, every grid is read carefully.
    pub fn split(&self, block: &Block, kernel: Option<Kernel>, rows: &mut RowList) {
        // Where a grid ends is told by the lines after it, which may be the next block's.
        let text = block.text_and_overlap();
        let limit = block.text().len();
        let reach = if block.reaches_the_end() { Reach::EndOfInput } else { Reach::MoreFollows };
        let mut pieces = Pieces::new(self, text, reach);
        let mut reader = BoardReader::new(&self.alphabet);
        // The lines of the grid that the reader has learnt.
        let mut model_lines = None;
        while rows.settled < limit && !rows.stops_as_full() {
            let start = rows.settled;
            let piece = match pieces.at(start) {
                Ok(piece) if start + piece.length <= limit => piece,
                Ok(_) | Err(NoPiece::NeedsMore) => return,
                Err(NoPiece::LineTooLong) => return rows.fail(ErrorKind::RowTooLong),
            };
            let piece_text = &text[start..start + piece.length];
            if piece.board_lines < piece.lines {
                let is_comment = |line: &Line| {
                    line.content.iter().any(|byte| b"#%/".contains(byte))
                        && self.kind_of(line.content) == LineKind::Comment
                };
                for line in lines(piece_text).filter(is_comment) {
                    rows.note_skipped(line.content, &self.alphabet);
                }
            }
            if let Some(board) = piece.board {
                if let Ok(cells) = &board
                    && piece.is_regular
                    && piece_text.ends_with(b"\n")
                    && reader.is_time_to_learn()
                {
                    let separator =
                        b",;\t".iter().find(|it| self.has_fixed_places && piece_text.contains(it));
                    let syntax = separator.map_or(Syntax::Free, |&it| Syntax::Separated(it));
                    model_lines = reader
                        .learn_only(piece_text, cells, syntax)
                        .then_some(piece.lines)
                        .or(model_lines);
                }
                let slot = rows.boards.store(board);
                rows.push(start..start + piece.length, slot, Slot::ABSENT);
                rows.careful_rows += 1;
            }
            rows.lines += piece.board_lines;
            rows.skip(piece.lines - piece.board_lines);
            rows.settled += piece.length;
            if let (Some(kernel), Some(lines)) = (kernel, model_lines) {
                kernel.vectorised(
                    #[inline(always)]
                    |kernel| {
                        while self
                            .add_like(&mut reader, lines, kernel, &text[..limit], rows)
                            .is_some()
                        {}
                    },
                );
            }
        }
    }

    /// The fast path: adds a grid that is drawn like an earlier one, and skips the line after it.
    /// It declines wherever [`Pieces`] would have to look further than that line.
    #[inline(always)]
    fn add_like(
        &self,
        reader: &mut BoardReader,
        lines: u32,
        kernel: Kernel,
        text: &[u8],
        rows: &mut RowList,
    ) -> Option<()> {
        let start = rows.settled;
        let size = self.alphabet.size();
        let side = size.side() as u32;
        let cells = rows.boards.room(1);
        let end = start + reader.read_start(kernel, &text[start..], cells)?;
        // Only the careful path tells a row of nothing but separators from a gap.
        if self.has_fixed_places
            && self.empty_rows != EmptyRows::Separators
            && cells.chunks(size.side()).any(|row| row.iter().all(|&cell| cell == b'.'))
        {
            return None;
        }
        let next = line_at(text, end);
        if next.end == text.len() || next.content_end - start > MAX_ROW {
            return None;
        }
        let kind = self.kind_of(next.content);
        let is_marked_off = matches!(kind, LineKind::Caption | LineKind::Comment)
            || (lines == side && matches!(kind, LineKind::Empty | LineKind::Ruler));
        let may_end_here = self.is_seamless || !matches!(kind, LineKind::Row(_));
        if !(is_marked_off || (may_end_here && keeps_the_rule(size, cells))) {
            return None;
        }
        let slot = rows.boards.add(1);
        rows.push(start..end, slot, Slot::ABSENT);
        rows.lines += side;
        rows.skip(lines - side);
        rows.settled = end;
        if matches!(kind, LineKind::Caption | LineKind::Empty | LineKind::Ruler) {
            rows.skip(1);
            rows.settled = next.end;
        }
        Some(())
    }
}
