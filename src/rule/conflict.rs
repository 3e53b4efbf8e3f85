//! Explains a failure of the rule: which digit repeats, and where.

use std::fmt;

use super::cell::{CELLS_OF, Cell, Cells, UNITS_OF, Unit, digit_of, is_clue};
use super::kernel::{Kernel, scalar};
use super::size::Size;

/// A digit that stands twice in one unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conflict {
    /// The digit, from 1.
    pub digit: u8,
    /// The row, column or box in which it repeats.
    pub unit: Unit,
    /// The unit's first cell with that digit.
    pub earlier: Cell,
    /// The cell that repeats it.
    pub later: Cell,
}

impl Conflict {
    /// Fills the places of a list that belong to boards without one.
    pub(crate) const UNUSED: Conflict =
        Conflict { digit: 1, unit: Unit::Row(1), earlier: Cell::of_81(0), later: Cell::of_81(0) };
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Conflict { digit, unit, earlier, later } = self;
        f.pad(&format!("digit {digit} repeats in {unit}: {earlier} and {later}"))
    }
}

/// Every cell that repeats a digit, once for each unit in which it does.
pub fn all(size: Size, cells: &[u8]) -> Vec<Conflict> {
    let mut first_seen = vec![None; 3 * size.cells()];
    let mut conflicts = Vec::new();
    for (index, &cell) in cells.iter().enumerate().filter(|(_, cell)| is_clue(**cell)) {
        let (digit, later) = (digit_of(cell), size.cell(index));
        for (kind, unit) in size.units_of(index).into_iter().enumerate() {
            let slot = (kind * size.side() + unit) * size.side() + usize::from(digit) - 1;
            let earlier = *first_seen[slot].get_or_insert(later);
            if earlier != later {
                let unit = [Unit::Row, Unit::Column, Unit::Box][kind](unit as u8 + 1);
                conflicts.push(Conflict { digit, unit, earlier, later });
            }
        }
    }
    conflicts
}

/// The first of [`all`], for a board that holds only cell characters.
pub fn first(size: Size, cells: &[u8]) -> Option<Conflict> {
    match cells.try_into() {
        Ok(cells) => at(Kernel::SCALAR, cells, Cell::of_81(scalar::first_repeat(cells))),
        Err(_) => all(size, cells).first().copied(),
    }
}

/// Whether no digit repeats, in a board that holds only cell characters.
pub fn keeps_the_rule(size: Size, cells: &[u8]) -> bool {
    match cells.try_into() {
        Ok(cells) => !scalar::examine(cells).repeats,
        Err(_) => all(size, cells).is_empty(),
    }
}

/// The first conflict that has `later` as its later cell, which a kernel has found to repeat a digit.
#[inline(always)]
pub fn at(kernel: Kernel, cells: &Cells, later: Cell) -> Option<Conflict> {
    let digit = *cells.get(later.index())?;
    let units = UNITS_OF[later.index()];
    let same_digit = kernel.cells_with(cells, digit) & ((1 << later.index()) - 1);
    let [in_row, in_column, in_box] = [
        same_digit & CELLS_OF[usize::from(units[0])],
        same_digit & CELLS_OF[usize::from(units[1])],
        same_digit & CELLS_OF[usize::from(units[2])],
    ];
    // Row, column or box is a coin toss, so it is chosen by index and not by a branch.
    let kind = usize::from(in_row == 0) + usize::from(in_row | in_column == 0);
    let earlier = [in_row, in_column, in_box][kind];
    let unit = Unit::numbered(units[kind]);
    let earlier = (earlier != 0).then(|| Cell::of_81(earlier.trailing_zeros() as u8))?;
    Some(Conflict { digit: digit_of(digit), unit, earlier, later })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{THREE_BOARDS, cells, random_board};

    #[test]
    fn first_is_the_first_of_all() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut invalid = 0;
        for _ in 0..20_000 {
            let board = random_board(&mut rng);
            assert_eq!(first(Size::NINE, &board), all(Size::NINE, &board).first().copied());
            invalid += usize::from(first(Size::NINE, &board).is_some());
        }
        assert!((2_000..18_000).contains(&invalid));
    }

    #[test]
    fn the_three_boards() {
        let described = THREE_BOARDS.map(|board| {
            all(Size::NINE, &cells(board)).iter().map(Conflict::to_string).collect::<Vec<_>>()
        });
        let in_box = "digit 1 repeats in box 1: r1c1 and r3c3";
        let in_column = "digit 1 repeats in column 3: r3c3 and r4c3";
        assert_eq!(described, [vec![], vec![in_box], vec![in_box, in_column]]);
    }

    #[test]
    fn row_comes_before_column_before_box() {
        let unit_of = |filled: &[usize]| {
            let mut board = [b'.'; 81];
            for &cell in filled.iter() {
                board[cell] = b'7';
            }
            first(Size::NINE, &board).unwrap().unit
        };
        assert_eq!(unit_of(&[9, 10]), Unit::Row(2));
        assert_eq!(unit_of(&[1, 10]), Unit::Column(2));
        assert_eq!(unit_of(&[4, 36, 40]), Unit::Row(5));
        assert_eq!(unit_of(&[60, 80]), Unit::Box(9));
    }
}
