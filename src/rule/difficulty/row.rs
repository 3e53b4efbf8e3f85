//! Sets of cells as nine bits to a row, for sixteen boards at once, and how many of them each unit has.

use std::ops::{BitAnd, BitOr, Not, Shr};

pub const LANES: usize = 16;

/// One bit for each column, so a box's part of the row is one octal digit.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(32))]
pub struct RowBits(pub [u16; LANES]);

pub const NONE: RowBits = RowBits([0; LANES]);
const FIRST_OF_EACH_BOX: RowBits = RowBits([0o111; LANES]);

pub type CellRows = [RowBits; 9];

impl RowBits {
    #[inline(always)]
    fn combine(mut self, other: RowBits, operation: impl Fn(u16, u16) -> u16) -> RowBits {
        for lane in 0..LANES {
            self.0[lane] = operation(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    fn map(self, operation: impl Fn(u16) -> u16) -> RowBits {
        self.combine(self, |bits, _| operation(bits))
    }

    /// The whole row, if it has any cell.
    #[inline(always)]
    pub fn whole_row(self) -> RowBits {
        self.map(|bits| if bits == 0 { 0 } else { 0o777 })
    }

    /// The three cells of each box in which it has any: 0o204 gives 0o707.
    #[inline(always)]
    pub fn whole_boxes(self) -> RowBits {
        (self | self >> 1 | self >> 2).first_of_boxes_spread()
    }

    /// Copies the first cell of each box to the other two.
    #[inline(always)]
    fn first_of_boxes_spread(self) -> RowBits {
        (self & FIRST_OF_EACH_BOX).map(|bits| bits * 0b111)
    }

    #[inline(always)]
    pub fn without_first(self) -> RowBits {
        self.map(|bits| bits & bits.wrapping_sub(1))
    }
}

impl BitAnd for RowBits {
    type Output = RowBits;
    #[inline(always)]
    fn bitand(self, other: RowBits) -> RowBits {
        self.combine(other, |a, b| a & b)
    }
}

impl BitOr for RowBits {
    type Output = RowBits;
    #[inline(always)]
    fn bitor(self, other: RowBits) -> RowBits {
        self.combine(other, |a, b| a | b)
    }
}

impl Not for RowBits {
    type Output = RowBits;
    #[inline(always)]
    fn not(self) -> RowBits {
        self.map(|bits| !bits)
    }
}

impl Shr<u32> for RowBits {
    type Output = RowBits;
    #[inline(always)]
    fn shr(self, places: u32) -> RowBits {
        self.map(|bits| bits >> places)
    }
}

/// A count up to three for each bit: entry `n` has the bits that were counted more than `n` times.
#[derive(Clone, Copy)]
pub struct BitCounts(pub [RowBits; 3]);

impl BitCounts {
    #[inline(always)]
    pub fn of(rows: impl IntoIterator<Item = RowBits>) -> BitCounts {
        let mut counts = BitCounts([NONE; 3]);
        for row in rows {
            counts = counts.plus(BitCounts([row, NONE, NONE]));
        }
        counts
    }

    #[inline(always)]
    fn plus(self, other: BitCounts) -> BitCounts {
        let ([a1, a2, a3], [b1, b2, b3]) = (self.0, other.0);
        BitCounts([a1 | b1, a2 | b2 | (a1 & b1), a3 | b3 | (a2 & b1) | (a1 & b2)])
    }

    /// From counts by column to counts by box, which all three of its columns then show.
    #[inline(always)]
    pub fn by_box(self) -> BitCounts {
        let [once, twice, thrice] = self.0;
        let [once, twice, thrice] = self
            .plus(BitCounts([once >> 1, twice >> 1, thrice >> 1]))
            .plus(BitCounts([once >> 2, twice >> 2, thrice >> 2]))
            .0;
        BitCounts([
            once.first_of_boxes_spread(),
            twice.first_of_boxes_spread(),
            thrice.first_of_boxes_spread(),
        ])
    }
}

/// For each row: the cells whose row, whose column and whose box have more than `N` of these cells.
#[inline(always)]
pub fn units_with_more_than<const N: usize>(cells: &CellRows) -> [[RowBits; 3]; 9] {
    let band = |first: usize| BitCounts::of([cells[first], cells[first + 1], cells[first + 2]]);
    let bands = [band(0), band(3), band(6)];
    let columns = bands[0].plus(bands[1]).plus(bands[2]).0[N];
    let boxes = [bands[0].by_box().0[N], bands[1].by_box().0[N], bands[2].by_box().0[N]];
    let mut units = [[NONE; 3]; 9];
    for row in 0..9 {
        let mut rest = cells[row];
        for _ in 0..N {
            rest = rest.without_first();
        }
        units[row] = [rest.whole_row(), columns, boxes[row / 3]];
    }
    units
}
