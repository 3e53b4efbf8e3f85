//! What one line of a file of grids is.

use crate::notation::alphabet::Alphabet;
use crate::notation::finder::has_a_board;
use crate::notation::parse::{self, NAMED_SIDES};
use crate::notation::parse_error::ParseError;
use crate::notation::symbols::{Symbols, is_decoration, is_ruler, without_decoration};
use crate::read::batch::fields::trim;
use crate::read::text::line_kind::{after_comment_marker, resembles_a_grid_row};
use crate::rule::bits::count;
use crate::rule::cell::is_cell;
use crate::rule::size::MAX_SIDE;

/// How a file draws its grids.
/// The cells of one row, and then zeros.
pub type RowCells = [u8; MAX_SIDE];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Style {
    pub alphabet: Alphabet,
    /// Each cell has its place between separators or bars, so an empty place is a blank.
    pub has_fixed_places: bool,
    pub empty_rows: EmptyRows,
    /// Grids follow each other with no line between.
    pub is_seamless: bool,
}

/// Which lines are rows of nine blanks, though they could be rulers or gaps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EmptyRows {
    #[default]
    None,
    /// Nine of this mark, such as `-`.
    Marks(u8),
    /// A spreadsheet's `,,,,,,,,`.
    Separators,
    /// The same, except that one straight after a grid is the gap before the next.
    SeparatorsInsideGrids,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    Empty,
    Ruler,
    Comment,
    Caption,
    Row(RowCells),
    /// Close to a row. It may also be a caption, such as a date.
    DamagedRow(GridRowError),
    /// A board on one line. [`Style::board_on`] reads it.
    Board,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GridRowError {
    Length(usize),
    Foreign { found: char, column: usize },
}

impl LineKind {
    pub fn cells(self) -> Option<RowCells> {
        if let LineKind::Row(cells) = self { Some(cells) } else { None }
    }

    pub fn is_row_like(self) -> bool {
        matches!(&self, LineKind::Row(_) | LineKind::DamagedRow(_))
    }

    /// Its length, if it could be a row of a Sudoku of another size.
    pub fn other_side(self) -> Option<usize> {
        match self {
            LineKind::DamagedRow(GridRowError::Length(cells)) if NAMED_SIDES.contains(&cells) => {
                Some(cells)
            }
            _ => None,
        }
    }
}

impl Style {
    #[inline]
    pub fn kind_of(&self, line: &[u8]) -> LineKind {
        // What stands between grids is mostly an empty line or a short caption, such as `Grid 17`.
        match line {
            [] => LineKind::Empty,
            [a, b, ..]
                if a.is_ascii_alphabetic()
                    && b.is_ascii_alphabetic()
                    && a != b
                    && line.len() < 64
                    && !self.alphabet.is_cell(*a)
                    && is_wordy(line) =>
            {
                LineKind::Caption
            }
            _ => self.kind_of_any(line),
        }
    }

    fn kind_of_any(&self, untrimmed: &[u8]) -> LineKind {
        let (size, side) = (self.alphabet.size(), self.alphabet.size().side());
        let line = trim(untrimmed);
        let marks = without_decoration(line);
        if self.has_fixed_places
            && let Some(cells) = self.cells_in_fixed_places(untrimmed)
        {
            let is_bare = marks.is_empty() && !line.contains(&b'|');
            let may_be_a_row = if is_bare {
                matches!(self.empty_rows, EmptyRows::Separators | EmptyRows::SeparatorsInsideGrids)
            } else {
                !is_ruler(&marks)
            };
            if may_be_a_row {
                return LineKind::Row(cells);
            }
        }
        if marks.is_empty() {
            // Bars and brackets belong to the drawing, but `,,,` is a spreadsheet's empty line.
            return if line.iter().all(|byte| b" \t,;\"'".contains(byte)) {
                LineKind::Empty
            } else {
                LineKind::Ruler
            };
        }
        let is_empty_row = marks.len() == side
            && marks.iter().all(|&mark| self.empty_rows == EmptyRows::Marks(mark));
        if is_ruler(&marks) && !is_empty_row {
            return LineKind::Ruler;
        }
        // Above 9, `10 11` is two cells and not four.
        let has_numbers = side > 9 && line.split(|&byte| is_decoration(byte)).count() * 2 > side;
        if !has_numbers && let Some(cells) = self.row_of(marks.chunks(1)) {
            return LineKind::Row(cells);
        }
        let symbols =
            if line.len() <= 45 * side { Symbols::of(line, size).values } else { Vec::new() };
        if let Some(cells) = self.row_of(symbols.iter().copied()) {
            return LineKind::Row(cells);
        }
        let all_cells = |marks: &[u8]| self.alphabet.all_cells(marks);
        if after_comment_marker(&marks).is_some() {
            return LineKind::Comment;
        }
        if has_a_board(line, &self.alphabet)
            || (symbols.len().max(marks.len() / (1 + usize::from(has_numbers))) >= size.scaled(50)
                && all_cells(&marks))
        {
            return LineKind::Board;
        }
        if all_cells(&marks) && symbols.len() != side {
            let length =
                if (symbols.len() > side || has_numbers) && marks.len() <= 2 * symbols.len() {
                    symbols.len()
                } else {
                    marks.len()
                };
            return if length < (side / 2).max(3) {
                LineKind::Caption
            } else {
                LineKind::DamagedRow(GridRowError::Length(length))
            };
        }
        let foreign: Vec<_> = symbols
            .iter()
            .enumerate()
            .filter(|(_, symbol)| self.alphabet.cell(symbol).is_none())
            .collect();
        match (symbols.len(), &foreign[..]) {
            (length, [(column, first), others @ ..])
                if length == side
                    && (others.len() < 2 - usize::from(side < 9)
                        || (others.len() + 1 < side || side == 9)
                            && others.iter().all(|(_, other)| other == first)) =>
            {
                let found = String::from_utf8_lossy(first).chars().next().unwrap_or_default();
                LineKind::DamagedRow(GridRowError::Foreign { found, column: *column })
            }
            // Larger boards have letters for digits.
            (side @ (12 | 16 | 25), _)
                if foreign.iter().all(|(_, symbol)| {
                    matches!(symbol, [b'A'..=b'P'] | [b'1'..=b'2', b'0'..=b'9'])
                }) =>
            {
                LineKind::DamagedRow(GridRowError::Length(side))
            }
            (length, _) if resembles_a_grid_row(line, &self.alphabet) => {
                LineKind::DamagedRow(GridRowError::Length(length.max(side + 1)))
            }
            _ => LineKind::Caption,
        }
    }

    /// The row that these symbols make, if they are all cells and as many as a row has.
    fn row_of<'a>(&self, symbols: impl ExactSizeIterator<Item = &'a [u8]>) -> Option<RowCells> {
        let mut cells = (symbols.len() == self.alphabet.size().side()).then_some([0; MAX_SIDE])?;
        for (cell, symbol) in cells.iter_mut().zip(symbols) {
            *cell = self.alphabet.cell(symbol)?;
        }
        Some(cells)
    }

    pub fn board_on(&self, line: &[u8]) -> Result<Vec<u8>, ParseError> {
        parse::field(trim(line), &self.alphabet)
            .or_else(|_| parse::field(&without_decoration(trim(line)), &self.alphabet))
    }

    /// Reads `5,,3,...`, `|5| |3|...`, `|5 3|   |  1|`, `| 5   3 | ...` and nine bare characters.
    fn cells_in_fixed_places(&self, line: &[u8]) -> Option<RowCells> {
        let size = self.alphabet.size();
        let places: Vec<&[u8]> = match b",;\t|".iter().find(|separator| line.contains(separator)) {
            Some(b'|') => {
                let trimmed = trim(line);
                let inside = trimmed
                    .strip_prefix(b"|")
                    .and_then(|rest| rest.strip_suffix(b"|"))
                    .unwrap_or(line);
                // A double bar, between boxes, holds no place.
                let parts: Vec<_> =
                    inside.split(|&byte| byte == b'|').filter(|part| !part.is_empty()).collect();
                if parts.len() == size.box_rows() {
                    parts
                        .into_iter()
                        .map(|part| places_in_box(part, size.box_columns()))
                        .collect::<Option<Vec<_>>>()?
                        .concat()
                } else {
                    parts
                }
            }
            Some(separator) => line.split(|byte| byte == separator).collect(),
            None if line.len() == size.side()
                && count(line, |byte| self.alphabet.is_cell(byte)) > 0 =>
            {
                line.chunks(1).collect()
            }
            None => return None,
        };
        self.row_of(places.into_iter().map(|place| match trim(place) {
            [b'"', inside @ .., b'"'] => inside,
            place => place,
        }))
    }
}

/// Whether it has several different letters, and too few cells to be a row.
#[inline]
fn is_wordy(line: &[u8]) -> bool {
    let (letters, cells) = line.iter().fold((0u32, 0), |(letters, cells), &byte| {
        (
            letters | u32::from(byte.is_ascii_lowercase()) << (byte % 32),
            cells + u32::from(is_cell(byte)),
        )
    });
    // `null` and `nan` are cells in some spellings.
    let other_letters = letters & !b"nulaoe".iter().fold(0, |all, byte| all | 1 << (byte % 32));
    letters.count_ones() >= 3 && other_letters != 0 && cells < 9
}

/// The cells of one box's row, which stand side by side or with spaces between them.
fn places_in_box(part: &[u8], cells: usize) -> Option<Vec<&[u8]>> {
    let (first, step) = match part.len() {
        length if length == cells => (0, 1),
        length if length == 2 * cells - 1 => (0, 2),
        length if length == 2 * cells => {
            (usize::from(part.iter().step_by(2).all(|&byte| byte == b' ')), 2)
        }
        length if length == 2 * cells + 1 => (1, 2),
        // Room for a number, or a digit with a space on either side.
        length if length == 3 * cells || length == 3 * cells + 1 => {
            let places = part.chunks_exact(3);
            return places.remainder().trim_ascii().is_empty().then(|| places.collect());
        }
        _ => return None,
    };
    let is_a_place =
        |at: usize| at >= first && (at - first).is_multiple_of(step) && (at - first) / step < cells;
    let is_spaced = (0..part.len()).all(|at| is_a_place(at) || part[at] == b' ');
    is_spaced.then(|| part[first..].chunks(1).step_by(step).take(cells).collect())
}
