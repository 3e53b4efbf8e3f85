//! Explains a failure of the rule: which digit repeats, and where.

use std::fmt;

use super::cell::{Cell, Cells, UNITS_OF, Unit, digit_of, is_digit};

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
        text.extend_from_slice(kind.as_bytes());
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

/// For each cell, its three units as bits.
const UNIT_BITS: [u32; 81] = {
    let mut bits = [0; 81];
    let mut cell = 0;
    while cell < 81 {
        let [row, column, square] = UNITS_OF[cell];
        bits[cell] = 1 << row | 1 << column | 1 << square;
        cell += 1;
    }
    bits
};

/// The first of [`all`], for a board that holds only cell characters.
pub fn first(cells: &Cells) -> Option<Conflict> {
    // Indexed by a character's low four bits, which are 1 to 9 for digits alone. Blanks are
    // entered like digits and masked out of the test, so the only branch is the exit.
    const IS_DIGIT: [u32; 16] = [0, !0, !0, !0, !0, !0, !0, !0, !0, !0, 0, 0, 0, 0, 0, 0];
    let mut units_holding = [0u32; 16];
    for (later, &byte) in cells.iter().enumerate() {
        let slot = usize::from(byte & 15);
        let clash = units_holding[slot] & UNIT_BITS[later] & IS_DIGIT[slot];
        if clash != 0 {
            let unit = clash.trailing_zeros() as u8;
            let earlier = (0..later)
                .find(|&cell| (cells[cell] == byte) & (UNIT_BITS[cell] >> unit & 1 == 1))?;
            return Some(Conflict {
                digit: byte & 15,
                unit: Unit::numbered(unit),
                earlier: Cell(earlier as u8),
                later: Cell(later as u8),
            });
        }
        units_holding[slot] |= UNIT_BITS[later];
    }
    None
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
