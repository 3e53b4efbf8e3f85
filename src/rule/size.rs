//! The size of a board, as a value.

use std::fmt;

use super::cell::Cell;

/// The longest side that a board may have.
pub const MAX_SIDE: usize = 25;
pub const MAX_CELLS: usize = MAX_SIDE * MAX_SIDE;

/// A board's side and the shape of its boxes, from 4x4 to 25x25. It prints as `16x16`.
///
/// ```
/// use ninefold::Size;
///
/// assert_eq!(Size::new(12), Size::with_box(3, 4));
/// assert_eq!(Size::new(7), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    box_rows: u8,
    box_columns: u8,
}

impl Size {
    /// The classic board.
    pub const NINE: Size = Size { box_rows: 3, box_columns: 3 };

    /// The size with this side and the squarest boxes that are no higher than wide. `None` unless
    /// the side is from 4 to 25 and no prime.
    pub fn new(side: usize) -> Option<Size> {
        let rows = (2..=side.min(MAX_SIDE).isqrt()).rfind(|&rows| side.is_multiple_of(rows))?;
        Size::with_box(rows, side / rows)
    }

    /// The size whose boxes are so high and so wide. `None` unless both are at least 2, and a box
    /// has at most 25 cells.
    pub fn with_box(rows: usize, columns: usize) -> Option<Size> {
        (rows >= 2 && columns >= 2 && rows.saturating_mul(columns) <= MAX_SIDE)
            .then_some(Size { box_rows: rows as u8, box_columns: columns as u8 })
    }

    /// The cells in a row, which is also the number of digits.
    #[inline(always)]
    pub fn side(self) -> usize {
        self.box_rows() * self.box_columns()
    }

    /// The cells of a whole board.
    #[inline(always)]
    pub fn cells(self) -> usize {
        self.side() * self.side()
    }

    /// How high a box is.
    #[inline(always)]
    pub fn box_rows(self) -> usize {
        self.box_rows.into()
    }

    /// How wide a box is.
    #[inline(always)]
    pub fn box_columns(self) -> usize {
        self.box_columns.into()
    }

    /// The same side, with the boxes turned by a quarter.
    pub(crate) fn turned(self) -> Size {
        Size { box_rows: self.box_columns, box_columns: self.box_rows }
    }

    /// A length that was chosen for 81 cells, in proportion to this size: 60 gives 189 at 16x16.
    #[inline]
    pub(crate) fn scaled(self, length: usize) -> usize {
        length * self.cells() / 81
    }

    pub(crate) fn cell(self, index: usize) -> Cell {
        Cell::new(index, self.side())
    }

    /// The row, the column and the box of the cell with this index, each counted from 0.
    pub(crate) fn units_of(self, index: usize) -> [usize; 3] {
        let (row, column) = (index / self.side(), index % self.side());
        let first_box_of_band = row / self.box_rows() * self.box_rows();
        [row, column, first_box_of_band + column / self.box_columns()]
    }
}

impl Default for Size {
    fn default() -> Size {
        Size::NINE
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{0}x{0}", self.side())
    }
}

#[test]
fn the_default_boxes_are_the_squarest() {
    let boxes = |side| Size::new(side).map(|size| (size.box_rows(), size.box_columns()));
    assert_eq!(
        [4, 6, 8, 12, 16, 25].map(boxes),
        [(2, 2), (2, 3), (2, 4), (3, 4), (4, 4), (5, 5)].map(Some)
    );
    assert_eq!([0, 2, 3, 7, 23, 26, 36, usize::MAX].map(boxes), [None; 8]);
    assert_eq!(Size::new(6).unwrap().units_of(2 * 6 + 4), [2, 4, 3]);
}
