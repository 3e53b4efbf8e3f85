//! Explains a failure of the rule: which digit repeats, and where.

use std::fmt;

use super::cell::{CELLS_OF, Cell, Cells, UNITS_OF, Unit, digit_of, is_clue};
use super::kernel::{Kernel, scalar};
use super::size::Size;
use super::units::Rule;

/// A digit that stands twice in one unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conflict {
    /// The digit, from 1.
    pub digit: u8,
    /// The row, column, box or other unit in which it repeats.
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

impl Rule {
    /// Every cell that repeats a digit, once for each unit in which it does.
    pub fn conflicts(&self, cells: &[u8]) -> Vec<Conflict> {
        let (size, side) = (self.size, self.size.side());
        let mut first_seen = vec![None; (3 * side + self.extras.len()) * side];
        let mut conflicts = Vec::new();
        let mut visit = |number: usize, unit: Unit, index: usize| {
            let (digit, later) = (digit_of(cells[index]), size.cell(index));
            let earlier = *first_seen[number * side + usize::from(digit) - 1].get_or_insert(later);
            if earlier != later {
                conflicts.push(Conflict { digit, unit, earlier, later });
            }
        };
        let is_filled = |index: &usize| is_clue(cells[*index]);
        let kinds: [fn(u8) -> Unit; 3] = [
            Unit::Row,
            Unit::Column,
            if self.regions.is_some() { Unit::Region } else { Unit::Box },
        ];
        for index in (0..cells.len()).filter(is_filled) {
            for (kind, unit) in self.units_of(index).into_iter().enumerate() {
                visit(kind * side + unit, kinds[kind](unit as u8 + 1), index);
            }
        }
        for (number, (unit, members)) in (3 * side..).zip(self.extras.iter()) {
            for index in members.iter().map(|&index| index.into()).filter(is_filled) {
                visit(number, *unit, index);
            }
        }
        conflicts.sort_by_key(|conflict| conflict.later);
        conflicts
    }

    /// The first of the [conflicts](Self::conflicts) of a board that holds only cell characters.
    pub fn first_conflict(&self, cells: &[u8]) -> Option<Conflict> {
        match cells.try_into() {
            Ok(cells) if self.is_classic() => {
                at(Kernel::SCALAR, cells, Cell::of_81(scalar::first_repeat(cells)))
            }
            _ => self.conflicts(cells).first().copied(),
        }
    }
}

/// Whether no digit repeats under the classic rule, in a board that holds only cell characters.
pub fn keeps_the_rule(size: Size, cells: &[u8]) -> bool {
    match cells.try_into() {
        Ok(cells) => !scalar::examine(cells).repeats,
        Err(_) => Rule::classic(size).conflicts(cells).is_empty(),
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
            assert_eq!(
                Rule::default().first_conflict(&board),
                Rule::default().conflicts(&board).first().copied()
            );
            invalid += usize::from(Rule::default().first_conflict(&board).is_some());
        }
        assert!((2_000..18_000).contains(&invalid));
    }

    #[test]
    fn the_three_boards() {
        let described = THREE_BOARDS.map(|board| {
            Rule::default()
                .conflicts(&cells(board))
                .iter()
                .map(Conflict::to_string)
                .collect::<Vec<_>>()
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
            Rule::default().first_conflict(&board).unwrap().unit
        };
        assert_eq!(unit_of(&[9, 10]), Unit::Row(2));
        assert_eq!(unit_of(&[1, 10]), Unit::Column(2));
        assert_eq!(unit_of(&[4, 36, 40]), Unit::Row(5));
        assert_eq!(unit_of(&[60, 80]), Unit::Box(9));
    }
}
