//! Explains a failure of the rule: which digit repeats, and where.

use std::fmt;

use super::cell::{CELLS_OF, Cell, Cells, UNITS_OF, Unit, digit_of, is_digit};
use super::kernel::{Kernel, scalar};

/// A digit that stands twice in one unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conflict {
    /// The digit, from 1 to 9.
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
        Conflict { digit: 1, unit: Unit::Row(1), earlier: Cell(0), later: Cell(0) };
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Conflict { digit, unit, earlier, later } = self;
        f.pad(&format!("digit {digit} repeats in {unit}: {earlier} and {later}"))
    }
}

/// Every cell that repeats a digit, once for each unit in which it does.
pub fn all(cells: &Cells) -> Vec<Conflict> {
    let mut first_seen = [[None; 10]; 27];
    let mut conflicts = Vec::new();
    for later in (0..81).map(Cell).filter(|cell| is_digit(cells[cell.index()])) {
        let digit = digit_of(cells[later.index()]);
        for unit in UNITS_OF[later.index()] {
            let earlier = *first_seen[usize::from(unit)][usize::from(digit)].get_or_insert(later);
            if earlier != later {
                let unit = Unit::numbered(unit);
                conflicts.push(Conflict { digit, unit, earlier, later });
            }
        }
    }
    conflicts
}

/// The first of [`all`], for a board that holds only cell characters.
pub fn first(cells: &Cells) -> Option<Conflict> {
    at(Kernel::SCALAR, cells, Cell(scalar::first_repeat(cells)))
}

/// The first conflict that has `later` as its later cell, which a kernel has found to repeat a digit.
#[inline(always)]
pub fn at(kernel: Kernel, cells: &Cells, later: Cell) -> Option<Conflict> {
    let digit = *cells.get(later.index())?;
    let units = UNITS_OF[later.index()];
    let same_digit = kernel.cells_with(cells, digit) & ((1 << later.0) - 1);
    let [in_row, in_column, in_box] = [
        same_digit & CELLS_OF[usize::from(units[0])],
        same_digit & CELLS_OF[usize::from(units[1])],
        same_digit & CELLS_OF[usize::from(units[2])],
    ];
    // Row, column or box is a coin toss, so it is chosen by index and not by a branch.
    let kind = usize::from(in_row == 0) + usize::from(in_row | in_column == 0);
    let earlier = [in_row, in_column, in_box][kind];
    let unit = Unit::numbered(units[kind]);
    let earlier = (earlier != 0).then(|| Cell(earlier.trailing_zeros() as u8))?;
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
            assert_eq!(first(&board), all(&board).first().copied());
            invalid += usize::from(first(&board).is_some());
        }
        assert!((2_000..18_000).contains(&invalid));
    }

    #[test]
    fn the_three_boards() {
        let described = THREE_BOARDS
            .map(|board| all(&cells(board)).iter().map(Conflict::to_string).collect::<Vec<_>>());
        let in_box = "digit 1 repeats in box 1: r1c1 and r3c3";
        let in_column = "digit 1 repeats in column 3: r3c3 and r4c3";
        assert_eq!(described, [vec![], vec![in_box], vec![in_box, in_column]]);
    }

    #[test]
    fn row_comes_before_column_before_box() {
        let unit_of = |filled: &[usize]| {
            let mut board = [b'.'; 81];
            filled.iter().for_each(|&cell| board[cell] = b'7');
            first(&board).unwrap().unit
        };
        assert_eq!(unit_of(&[9, 10]), Unit::Row(2));
        assert_eq!(unit_of(&[1, 10]), Unit::Column(2));
        assert_eq!(unit_of(&[4, 36, 40]), Unit::Row(5));
        assert_eq!(unit_of(&[60, 80]), Unit::Box(9));
    }
}
