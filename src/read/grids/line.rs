//! What one line of a file of grids is.

use crate::notation::damage::ParseError;
use crate::notation::parse::{self, OTHER_SIDES};
use crate::notation::spelling::Spelling;
use crate::notation::symbols::{Symbols, decoration_length, is_ruler};
use crate::read::batch::fields::trim;
use crate::read::text::line_kind::{after_comment_marker, holds_a_board, resembles_a_grid_row};
use crate::rule::bits::count;
use crate::rule::cell::{Cells, all_cells, is_cell};

/// How a file draws its grids.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    pub spelling: Spelling,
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
    Row([u8; 9]),
    /// Close to a row. It may also be a caption, such as a date.
    DamagedRow(RowDamage),
    /// A board on one line. [`Style::board_on`] reads it.
    Board,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowDamage {
    Length(usize),
    Foreign { found: char, column: usize },
}

impl LineKind {
    pub fn cells(self) -> Option<[u8; 9]> {
        if let LineKind::Row(cells) = self { Some(cells) } else { None }
    }

    pub fn is_row_like(self) -> bool {
        matches!(self, LineKind::Row(_) | LineKind::DamagedRow(_))
    }

    /// Its length, if it could be a row of a Sudoku of another size.
    pub fn other_side(self) -> Option<usize> {
        match self {
            LineKind::DamagedRow(RowDamage::Length(cells)) if OTHER_SIDES.contains(&cells) => {
                Some(cells)
            }
            _ => None,
        }
    }
}

fn without_decoration(mut line: &[u8]) -> Vec<u8> {
    let mut marks = Vec::with_capacity(line.len());
    while let [byte, ..] = line {
        let gap = decoration_length(line);
        marks.extend((gap == 0).then_some(byte));
        line = &line[gap.max(1)..];
    }
    marks
}

impl Style {
    #[inline]
    pub fn kind_of(self, line: &[u8]) -> LineKind {
        // What stands between grids is mostly an empty line or a short caption, such as `Grid 17`.
        match line {
            [] => LineKind::Empty,
            [a, b, ..]
                if a.is_ascii_alphabetic()
                    && b.is_ascii_alphabetic()
                    && a != b
                    && line.len() < 64
                    && is_wordy(line) =>
            {
                LineKind::Caption
            }
            _ => self.kind_of_any(line),
        }
    }

    fn kind_of_any(self, untrimmed: &[u8]) -> LineKind {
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
        let is_empty_row =
            marks.len() == 9 && marks.iter().all(|&mark| self.empty_rows == EmptyRows::Marks(mark));
        if is_ruler(&marks) && !is_empty_row {
            return LineKind::Ruler;
        }
        if self.spelling == Spelling::Usual
            && let Ok(cells) = <[u8; 9]>::try_from(&marks[..])
            && all_cells(&cells)
        {
            return LineKind::Row(cells);
        }
        let symbols = if line.len() <= 400 { Symbols::of(line).values } else { Vec::new() };
        let cells: Vec<u8> =
            symbols.iter().filter_map(|symbol| self.spelling.cell(symbol)).collect();
        if let (9, Ok(cells)) = (symbols.len(), cells[..].try_into()) {
            return LineKind::Row(cells);
        }
        if after_comment_marker(&marks).is_some() {
            return LineKind::Comment;
        }
        if holds_a_board(&marks) || (marks.len() >= 50 && all_cells(&marks)) {
            return LineKind::Board;
        }
        if all_cells(&marks) && symbols.len() != 9 {
            let length = if symbols.len() > 9 && marks.len() <= 2 * symbols.len() {
                symbols.len()
            } else {
                marks.len()
            };
            return if length < 4 {
                LineKind::Caption
            } else {
                LineKind::DamagedRow(RowDamage::Length(length))
            };
        }
        let foreign: Vec<_> = symbols
            .iter()
            .enumerate()
            .filter(|(_, symbol)| self.spelling.cell(symbol).is_none())
            .collect();
        match (symbols.len(), &foreign[..]) {
            (9, [(column, first), others @ ..])
                if others.len() < 2 || others.iter().all(|(_, other)| other == first) =>
            {
                let found = String::from_utf8_lossy(first).chars().next().unwrap_or_default();
                LineKind::DamagedRow(RowDamage::Foreign { found, column: *column })
            }
            // Larger boards have letters for digits.
            (side @ (12 | 16), _)
                if foreign
                    .iter()
                    .all(|(_, symbol)| matches!(symbol, [b'A'..=b'G'] | [b'1', b'0'..=b'6'])) =>
            {
                LineKind::DamagedRow(RowDamage::Length(side))
            }
            (length, _) if resembles_a_grid_row(line) => {
                LineKind::DamagedRow(RowDamage::Length(length.max(10)))
            }
            _ => LineKind::Caption,
        }
    }

    pub fn board_on(self, line: &[u8]) -> Result<Cells, ParseError> {
        parse::field(trim(line), self.spelling)
            .or_else(|_| parse::field(&without_decoration(trim(line)), self.spelling))
    }

    /// Reads `5,,3,...`, `|5| |3|...`, `|5 3|   |  1|`, `| 5   3 | ...` and nine bare characters.
    fn cells_in_fixed_places(self, line: &[u8]) -> Option<[u8; 9]> {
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
                if parts.len() == 3 {
                    parts.into_iter().map(three_places).collect::<Option<Vec<_>>>()?.concat()
                } else {
                    parts
                }
            }
            Some(separator) => line.split(|byte| byte == separator).collect(),
            None if line.len() == 9 && count(line, is_cell) > 0 => line.chunks(1).collect(),
            None => return None,
        };
        let cell = |place: &&[u8]| match trim(place) {
            [b'"', inside @ .., b'"'] => self.spelling.cell(inside),
            place => self.spelling.cell(place),
        };
        places.iter().map(cell).collect::<Option<Vec<u8>>>()?.try_into().ok()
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

/// The three cells of one box's row, which stand side by side or with a space after each.
fn three_places(part: &[u8]) -> Option<[&[u8]; 3]> {
    let (first, step) = match part.len() {
        3 => (0, 1),
        5 => (0, 2),
        6 => (usize::from(part.iter().step_by(2).all(|&byte| byte == b' ')), 2),
        7 => (1, 2),
        9 => (1, 3),
        _ => return None,
    };
    let places = [first, first + step, first + 2 * step];
    let is_spaced = (0..part.len()).all(|at| places.contains(&at) || part[at] == b' ');
    is_spaced.then(|| places.map(|at| &part[at..=at]))
}
