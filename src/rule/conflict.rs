//! Explains a failure of the rule: which digit repeats, and where.

use std::fmt;

use super::bits::low_bits;
use super::cell::{CELLS_OF, Cell, Cells, PEERS, UNITS_OF, Unit, digit_of, is_digit};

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
    /// Appends the text that `Display` shows. `fmt` is too slow for a dump of invalid boards.
    pub(crate) fn describe(&self, text: &mut Vec<u8>) {
        let (kind, number) = self.unit.kind_and_number();
        let mut head = *b"digit _ repeats in ";
        head[6] = b'0' + self.digit;
        let mut tail = *b" _: r_c_ and r_c_";
        tail[1] = b'0' + number;
        tail[4..8].copy_from_slice(&self.earlier.name());
        tail[13..].copy_from_slice(&self.later.name());
        text.extend_from_slice(&head);
        text.extend_from_slice(kind.name().as_bytes());
        text.extend_from_slice(&tail);
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        self.describe(&mut text);
        f.pad(&String::from_utf8_lossy(&text))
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
    let mut holding = [0u128; 16];
    let filled = filled_cells(cells);
    for (half, mut left) in [filled as u64, (filled >> 64) as u64].into_iter().enumerate() {
        while left != 0 {
            let later = half * 64 + left.trailing_zeros() as usize;
            let digit = cells[later] & 15;
            let same_digit = &mut holding[usize::from(digit)];
            if *same_digit & PEERS[later] != 0 {
                let clash_in = |unit: u8| *same_digit & CELLS_OF[usize::from(unit)];
                let unit = UNITS_OF[later].into_iter().find(|&unit| clash_in(unit) != 0)?;
                let (earlier, later) =
                    (Cell(clash_in(unit).trailing_zeros() as u8), Cell(later as u8));
                return Some(Conflict { digit, unit: Unit::numbered(unit), earlier, later });
            }
            *same_digit |= u128::from(left & left.wrapping_neg()) << (half * 64);
            left &= left - 1;
        }
    }
    None
}

/// One bit for each digit, eight cells at a time: a branch for each cell would be a coin toss.
fn filled_cells(cells: &Cells) -> u128 {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let mut filled = u128::from(is_digit(cells[80])) << 80;
    for (index, eight) in cells.as_chunks::<8>().0.iter().enumerate() {
        let eight = u64::from_le_bytes(*eight);
        // Of the cell characters from `1` up, only `_` has bit 6.
        let digits = (eight + ONES * u64::from(128 - b'1')) >> 7 & !(eight >> 6) & ONES;
        filled |= u128::from(low_bits(digits)) << (index * 8);
    }
    filled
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
