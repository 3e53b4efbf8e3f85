//! Adds the lines of a file up to grids.
//!
//! A *regular* grid is nine good rows whose gaps repeat: none at all, the same after rows 3 and 6, or
//! the same after every row. Anything else is a damaged grid, which reaches to where the next regular
//! one starts. So one damaged grid is one row of the results, and does not shift those after it.

use std::collections::VecDeque;

use super::line::{EmptyRows, GridRowError, LineKind, Style};
use crate::notation::parse_error::{ParseError, ParseErrorKind};
use crate::read::limits::MAX_ROW;
use crate::read::text::lines::line_at;
use crate::rule::conflict::keeps_the_rule;
use crate::rule::size::Size;

/// A longer gap ends a grid, whatever follows.
const LONGEST_GAP: usize = 12;
/// How many valid grids prove that the rows have shifted, in a file that does not mark its grids off.
const GRIDS_TO_PROVE: usize = 8;

/// A board, or a line to skip.
pub struct Piece {
    pub board: Option<Result<Vec<u8>, ParseError>>,
    /// In bytes, and in lines.
    pub length: usize,
    pub lines: u32,
    /// Its lines other than rulers, comments and gaps.
    pub board_lines: u32,
    pub is_regular: bool,
}

/// Why there is no piece.
pub enum NoPiece {
    /// The answer depends on text still to come.
    NeedsMore,
    LineTooLong,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    EndOfInput,
    MoreFollows,
}

/// The lines between two rows.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Gap {
    lines: usize,
    /// One bit for each line of these kinds.
    empty: u16,
    comments: u16,
    captions: u16,
}

struct Regular {
    cells: Vec<u8>,
    /// The index of the line after its last row.
    end: usize,
    band_gap: Gap,
}

pub struct Pieces<'a> {
    style: &'a Style,
    size: Size,
    text: &'a [u8],
    reach: Reach,
    /// Where the current piece starts, and the lines from there on that have been looked at, each
    /// with its end. Lines are indexed from there.
    start: usize,
    seen: VecDeque<(LineKind, usize)>,
}

impl<'a> Pieces<'a> {
    pub fn new(style: &'a Style, text: &'a [u8], reach: Reach) -> Pieces<'a> {
        Pieces { style, size: style.alphabet.size(), text, reach, start: 0, seen: VecDeque::new() }
    }

    /// Reads what starts at this offset, which must not lie before that of an earlier call.
    pub fn at(&mut self, start: usize) -> Result<Piece, NoPiece> {
        while self.seen.front().is_some_and(|(_, end)| *end <= start) {
            self.seen.pop_front();
        }
        self.start = start;
        let Some(first) = self.kind(0)? else {
            return Err(NoPiece::LineTooLong);
        };
        if first == LineKind::Board {
            let board = self.style.board_on(line_at(self.text, start).content);
            return Ok(self.piece(Some(board), 1, 1));
        }
        if !first.is_row_like() || self.is_caption(0)? {
            return Ok(self.piece(None, 1, 0));
        }
        let regular = self.regular(0)?;
        match (self.rows_before_a_shift(regular.as_ref())?, regular) {
            (None, Some(grid)) => {
                let end = grid.end + usize::from(self.is_padded_gap(grid.end)?);
                Ok(Piece {
                    is_regular: end == grid.end,
                    ..self.piece(Some(Ok(grid.cells)), end, self.size.side())
                })
            }
            (Some(rows), _) => self.assemble(rows),
            (None, None) => {
                let rows = self.rows_of_damaged_grid()?;
                self.assemble(rows)
            }
        }
    }

    fn piece(
        &self,
        board: Option<Result<Vec<u8>, ParseError>>,
        lines: usize,
        board_lines: usize,
    ) -> Piece {
        let length = self.seen[lines - 1].1 - self.start;
        Piece {
            board,
            length,
            lines: lines as u32,
            board_lines: board_lines as u32,
            is_regular: false,
        }
    }

    /// `None` at the end of the input, and at the row limit. No answer may depend on text beyond
    /// that limit, of which a block may or may not hold some.
    fn kind(&mut self, index: usize) -> Result<Option<LineKind>, NoPiece> {
        while self.seen.len() <= index {
            let at = self.seen.back().map_or(self.start, |(_, end)| *end);
            let line = line_at(self.text, at);
            if line.content_end - self.start > MAX_ROW
                || (at == self.text.len() && self.reach == Reach::EndOfInput)
            {
                return Ok(None);
            }
            // A CR at the very end of the text may be half of a CRLF.
            if line.end == self.text.len()
                && self.reach == Reach::MoreFollows
                && !self.text[at..].ends_with(b"\n")
            {
                return Err(NoPiece::NeedsMore);
            }
            self.seen.push_back((self.style.kind_of(line.content), line.end));
        }
        Ok(Some(self.seen[index].0))
    }

    /// The gap that starts at this line, and the row after it, if one follows.
    fn gap(&mut self, from: usize) -> Result<(Gap, Option<LineKind>), NoPiece> {
        let mut gap = Gap::default();
        while gap.lines < LONGEST_GAP {
            let bit = 1 << gap.lines;
            match self.kind(from + gap.lines)? {
                None | Some(LineKind::Board) => break,
                Some(LineKind::Empty) => gap.empty |= bit,
                Some(LineKind::Comment) => gap.comments |= bit,
                Some(LineKind::Caption) => gap.captions |= bit,
                Some(LineKind::Ruler) => {}
                row => return Ok((gap, row)),
            }
            gap.lines += 1;
        }
        Ok((gap, None))
    }

    /// Whether this line, straight after a grid, is a spreadsheet's empty line and not an empty row.
    fn is_padded_gap(&mut self, index: usize) -> Result<bool, NoPiece> {
        Ok(self.style.empty_rows == EmptyRows::SeparatorsInsideGrids
            && self
                .kind(index)?
                .and_then(LineKind::cells)
                .is_some_and(|row| row.iter().all(|cell| b".\0".contains(cell))))
    }

    fn is_good_row(&mut self, index: usize) -> Result<bool, NoPiece> {
        Ok(matches!(self.kind(index)?, Some(LineKind::Row(_))) && !self.is_padded_gap(index)?)
    }

    fn regular(&mut self, first: usize) -> Result<Option<Regular>, NoPiece> {
        let (side, band) = (self.size.side(), self.size.box_rows());
        let mut cells = vec![0; side * side];
        let mut gaps = vec![Gap::default(); side];
        let mut end = first;
        for (row, slots) in cells.chunks_mut(side).enumerate() {
            let (gap, Some(LineKind::Row(found))) = self.gap(end)? else {
                return Ok(None);
            };
            slots.copy_from_slice(&found[..side]);
            (gaps[row], end) = (gap, end + gap.lines + 1);
            let model = match row {
                0 => Gap::default(),
                _ if row % band == 0 => gaps[band],
                _ => gaps[1],
            };
            if gap != model || gap.comments | gap.captions != 0 {
                return Ok(None);
            }
        }
        // A few rows too many belong to this grid. More than that are the next one.
        let (mut extra, next_grid) = (0, side / 2 + 1);
        if !self.style.is_seamless && gaps[1].lines == 0 && self.is_good_row(end)? {
            while extra < next_grid && self.kind(end + extra)?.is_some_and(LineKind::is_row_like) {
                extra += 1;
            }
        }
        let ends_here = extra == 0 || extra == next_grid || (extra == band && gaps[band].lines > 0);
        Ok(ends_here.then_some(Regular { cells, end, band_gap: gaps[band] }))
    }

    /// Whether the line is only close to a row, and stands straight above exactly one grid.
    fn is_caption(&mut self, index: usize) -> Result<bool, NoPiece> {
        if !matches!(self.kind(index)?, Some(LineKind::DamagedRow(_))) {
            return Ok(false);
        }
        match self.regular(index + 1)? {
            Some(grid) => Ok(!self.is_good_row(grid.end)?),
            None => Ok(false),
        }
    }

    /// The line after this many rows from the piece's start, if there are so many.
    fn after_rows(&mut self, rows: usize) -> Result<Option<usize>, NoPiece> {
        let mut end = 0;
        for _ in 0..rows {
            let (gap, Some(_)) = self.gap(end)? else {
                return Ok(None);
            };
            end += gap.lines + 1;
        }
        Ok(Some(end))
    }

    /// Where nothing marks one grid off from the next, a lost row shows only in that all later grids
    /// break the rule. If they keep it once this grid is given another number of rows, that is the
    /// number.
    fn rows_before_a_shift(&mut self, regular: Option<&Regular>) -> Result<Option<usize>, NoPiece> {
        let step = match regular {
            Some(grid) if keeps_the_rule(self.size, &grid.cells) => return Ok(None),
            Some(grid) => match self.gap(grid.end)? {
                (gap, Some(LineKind::Row(_))) if gap == grid.band_gap => {
                    if gap.lines == 0 {
                        1
                    } else {
                        self.size.box_rows()
                    }
                }
                _ => return Ok(None),
            },
            None if self.style.is_seamless => 1,
            None => return Ok(None),
        };
        let side = self.size.side();
        if self.valid_grids_after(side)?.0 > 0 {
            return Ok(None);
        }
        // The nearest first: 8, 10, 7, 11, 6, 12, and then 5 down to 1.
        let near = (1..=side / 3).flat_map(|off| [side - off, side + off]);
        for rows in near.chain((1..side - side / 3).rev()).filter(|rows| rows % step == 0) {
            let (grids, is_the_end) = self.valid_grids_after(rows)?;
            if grids == GRIDS_TO_PROVE || is_the_end {
                return Ok(Some(rows));
            }
        }
        Ok(None)
    }

    /// How many regular, valid grids follow the first `rows` rows, and whether the rows end with them.
    fn valid_grids_after(&mut self, rows: usize) -> Result<(usize, bool), NoPiece> {
        let Some(mut end) = self.after_rows(rows)? else {
            return Ok((0, false));
        };
        for grids in 0..GRIDS_TO_PROVE {
            let (gap, Some(_)) = self.gap(end)? else {
                return Ok((grids, true));
            };
            match self.regular(end + gap.lines)? {
                Some(grid) if keeps_the_rule(self.size, &grid.cells) => end = grid.end,
                _ => return Ok((grids, false)),
            }
        }
        Ok((GRIDS_TO_PROVE, false))
    }

    /// Tries each gap as the grid's end. One that a valid, regular grid follows is best, then one that
    /// any regular grid or nothing follows, and of equals the one closest to nine rows.
    fn rows_of_damaged_grid(&mut self) -> Result<usize, NoPiece> {
        if let Some(side) = self.other_side()? {
            return Ok(side);
        }
        let (mut best, mut end, mut run) = (None, 1, 1);
        let side = self.size.side();
        // A damaged grid is taken to have half a grid too many at most.
        for rows in 1..=side + side / 2 {
            let (gap, next_row) = self.gap(end)?;
            let has_caption = next_row.is_some() && self.is_caption(end + gap.lines)?;
            if gap.lines == 0 && next_row.is_some() && !has_caption {
                (end, run) = (end + 1, run + 1);
                continue;
            }
            let next = self.regular(end + gap.lines + usize::from(has_caption))?;
            let merit = match &next {
                Some(grid) => 1 + u8::from(keeps_the_rule(self.size, &grid.cells)),
                None => u8::from(next_row.is_none() || rows == side),
            };
            // Past nine rows, it takes in a band that is too long but not the start of another grid.
            if rows <= side || run <= self.size.box_rows() + 1 || run == rows {
                best = best.max(Some((
                    merit,
                    std::cmp::Reverse(rows.abs_diff(side)),
                    std::cmp::Reverse(rows),
                )));
            }
            // A grid with a different gap on either side than it has inside is no part of this one.
            let stands_apart = match next {
                Some(grid) => grid.band_gap != gap && grid.band_gap != self.gap(grid.end)?.0,
                None => false,
            };
            if next_row.is_none() || has_caption || rows >= side || stands_apart {
                break;
            }
            (end, run) = (end + gap.lines + 1, 1);
        }
        Ok(best.map_or(side, |(_, _, rows)| rows.0))
    }

    /// The side of the board of another size that the piece starts with, if it does.
    fn other_side(&mut self) -> Result<Option<usize>, NoPiece> {
        let Some(side) = self.kind(0)?.and_then(LineKind::other_side) else {
            return Ok(None);
        };
        let mut end = 0;
        for _ in 0..side {
            match self.gap(end)? {
                (gap, Some(row)) if row.other_side() == Some(side) && gap.captions == 0 => {
                    end += gap.lines + 1
                }
                _ => return Ok(None),
            }
        }
        Ok(Some(side))
    }

    /// Makes a piece of the first `count` rows, which are not a regular grid.
    fn assemble(&mut self, count: usize) -> Result<Piece, NoPiece> {
        let mut rows = Vec::new();
        let mut end = 0;
        let mut interrupted = None;
        while rows.len() < count {
            let (gap, Some(row)) = self.gap(end)? else { break };
            if gap.captions != 0 || (gap.empty != 0 && rows.len() % self.size.box_rows() != 0) {
                interrupted
                    .get_or_insert(ParseErrorKind::GridInterrupted { after_row: rows.len() });
            }
            rows.push(row);
            end += gap.lines + 1;
        }
        // One or two lines that are only close to rows are a caption or a trailer.
        if rows.len() <= 2 && rows.iter().all(|row| row.cells().is_none()) {
            return Ok(self.piece(None, 1, 0));
        }
        let side = self.size.side();
        let board = match (self.other_side()?, rows.len(), interrupted) {
            (Some(found), ..) if found == rows.len() => {
                Err(ParseErrorKind::OtherSize { found, side })
            }
            (_, count, None) if count == side => cells_of(&rows, self.size),
            (_, count, Some(damage)) if count == side => Err(damage),
            (_, rows, _) => Err(ParseErrorKind::RowCount { rows, side }),
        };
        Ok(self.piece(Some(board.map_err(Into::into)), end, rows.len()))
    }
}

fn cells_of(rows: &[LineKind], size: Size) -> Result<Vec<u8>, ParseErrorKind> {
    let (side, mut cells) = (size.side(), Vec::new());
    for (row, kind) in rows.iter().enumerate() {
        let found = match *kind {
            LineKind::DamagedRow(GridRowError::Length(cells)) => {
                return Err(ParseErrorKind::RowLength { row: row + 1, cells, side });
            }
            LineKind::DamagedRow(GridRowError::Foreign { found, column }) => {
                return Err(ParseErrorKind::Character {
                    found,
                    cell: size.cell(row * side + column),
                });
            }
            kind => kind.cells().ok_or(ParseErrorKind::Missing)?,
        };
        cells.extend_from_slice(&found[..side]);
    }
    Ok(cells)
}
