//! Finds the least arrangement of a board, one row of the answer at a time.
//!
//! A *candidate* is a choice of the rows so far, an order of the columns, and labels for the digits
//! seen. For the next row of the answer, each candidate tries each row that may come next, and only
//! those that give the least row live on.
//!
//! Two things keep the candidates few. A digit without a label counts as 10: it will get the next
//! label, which is above all others. And columns that have been blank so far stay *open*, in no
//! particular order, as do stacks of three such columns. A row then sorts itself within them:
//!
//! ```text
//! open columns   ooo oo. ...      and 1 and 2 are labelled
//! the row        .n. n2. .n1      n is a new digit
//! sorted         ..n 2n. .n1      the first two columns are still open
//! ```
//!
//! Only where two new digits fall into open columns does the order stay undecided while they need
//! labels. There a candidate splits, into one for each order.
//!
//! A row is held as 16 bytes, four to a stack and backwards, so that comparing them as one
//! little-endian number compares the cells from left to right:
//!
//! ```text
//! byte    15..12   11 10  9  8    7  6  5  4    3  2  1  0
//! column  unused    -  1  2  3    -  4  5  6    -  7  8  9
//! ```

use crate::rule::bits::ones;
use crate::rule::cell::Cells;
use crate::rule::kernel::Kernel;
use crate::rule::kernel::sixteen::Sixteen;

pub type Bytes = [u8; 16];

/// The byte of each column.
pub const BYTE_OF: [usize; 9] = [10, 9, 8, 6, 5, 4, 2, 1, 0];
/// One bit for each byte that is a column.
const ALL_COLUMNS: u32 = 0x777;
/// The index of a source row's last byte, which is always blank.
pub const NOWHERE: u8 = 15;
/// Labels are held times four, which leaves room below them for a position.
pub const NEW: u8 = 10 << 2;
const LABEL_BITS: u8 = 15 << 2;
const IDENTITY: Bytes = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
/// Within each stack, the column after and the column before.
const ROTATIONS: [Bytes; 2] = [
    [1, 2, 0, 3, 5, 6, 4, 7, 9, 10, 8, 11, 12, 13, 14, 15],
    [2, 0, 1, 3, 6, 4, 5, 7, 10, 8, 9, 11, 12, 13, 14, 15],
];

/// For each of the board's nine rows and then its nine columns, those in the same band or stack.
const BAND_OF: [u32; 18] = {
    let mut bands = [0; 18];
    let mut row = 0;
    while row < 18 {
        bands[row] = 0b111 << (row / 3 * 3);
        row += 1;
    }
    bands
};

#[derive(Clone, Copy)]
pub struct Arrangement {
    /// For each byte of a row, the source column.
    pub columns: Bytes,
    /// For each digit, its label. A blank is 0.
    pub labels: Bytes,
    /// The rows chosen so far, five bits each, the latest lowest.
    pub history: u64,
    /// One bit for each row that is still to be placed, and for each that may come next.
    pub unplaced: u32,
    pub next: u32,
}

impl Arrangement {
    pub const START: Arrangement = Arrangement {
        columns: [
            8, 7, 6, NOWHERE, 5, 4, 3, NOWHERE, 2, 1, 0, NOWHERE, NOWHERE, NOWHERE, NOWHERE,
            NOWHERE,
        ],
        labels: [0, NEW, NEW, NEW, NEW, NEW, NEW, NEW, NEW, NEW, 0, 0, 0, 0, 0, 0],
        history: 0,
        unplaced: 0o777_777,
        next: 0o777_777,
    };

    /// Makes this the next row of the answer.
    #[inline(always)]
    pub fn place(&mut self, row: usize) {
        // The first row decides whether the board is transposed.
        self.unplaced &= !(1 << row) & if row < 9 { 0o777 } else { 0o777_000 };
        let rest_of_band = self.unplaced & BAND_OF[row % 18];
        self.next = if rest_of_band == 0 { self.unplaced } else { rest_of_band };
        self.history = self.history << 5 | row as u64;
    }
}

/// What all candidates share, as they all give the same rows.
#[derive(Clone, Copy)]
pub struct Level {
    pub rows: usize,
    pub labels: u8,
    /// One bit for each byte that is an open column.
    pub open: u32,
}

#[derive(Default)]
pub struct MinlexSearch {
    /// The board's rows and then its columns, as digits with 0 for a blank.
    pub rows: [Bytes; 18],
    empty_rows: u32,
    pub candidates: Vec<Arrangement>,
    successors: Vec<Arrangement>,
    /// The candidates and rows that tie for the least row: an index times 32, plus the row.
    winners: Vec<u32>,
}

impl MinlexSearch {
    /// Returns the number of clues.
    #[inline(always)]
    pub fn load(&mut self, board: &Cells) -> usize {
        let mut digits = [0; 96];
        for (digit, cell) in digits.iter_mut().zip(board) {
            // Only the characters 1 to 9 have those numbers as their low four bits.
            *digit = if cell & 15 < 10 { cell & 15 } else { 0 };
        }
        for line in 0..9 {
            let across =
                u128::from_le_bytes(*digits[line * 9..].first_chunk().expect("there is room"))
                    & (u128::MAX >> 56);
            let down =
                (0..9).fold(0, |down, row| down | u128::from(digits[row * 9 + line]) << (8 * row));
            self.rows[line] = across.to_le_bytes();
            self.rows[9 + line] = down.to_le_bytes();
        }
        self.empty_rows =
            (0..18).fold(0, |empty, row| empty | u32::from(self.rows[row] == [0; 16]) << row);
        digits.iter().map(|&digit| u8::from(digit != 0)).sum::<u8>().into()
    }

    #[inline(always)]
    pub fn start(&mut self) -> Level {
        self.candidates.clear();
        self.candidates.push(Arrangement::START);
        Level { rows: 0, labels: 0, open: ALL_COLUMNS }
    }

    /// Adds the remaining rows, and writes out the answer.
    #[inline(always)]
    pub fn finish(&mut self, kernel: Kernel, mut level: Level) -> Cells {
        while level.rows < 9 {
            // One open column by itself has no other to change places with.
            level = if level.open & level.open >> 1 != 0 {
                self.add_row::<true>(kernel, level)
            } else {
                self.add_row::<false>(kernel, level)
            };
        }
        let Arrangement { columns, labels, history, .. } = self.candidates[0];
        let in_reading_order =
            Sixteen::new(kernel, &columns).pick(&[10, 9, 8, 6, 5, 4, 2, 1, 0, 3, 3, 3, 3, 3, 3, 3]);
        let characters = Sixteen::new(kernel, b".123456789......")
            .pick_by(Sixteen::new(kernel, &labels.map(|label| label >> 2)));
        let mut form = [0; 96];
        for row in 0..9 {
            let source =
                Sixteen::new(kernel, &self.rows[(history >> (5 * (8 - row))) as usize % 32 % 18]);
            form[row * 9..][..16]
                .copy_from_slice(&characters.pick_by(source.pick_by(in_reading_order)).bytes());
        }
        *form.first_chunk().expect("there is room")
    }

    #[inline(always)]
    fn add_row<const IS_OPEN: bool>(&mut self, kernel: Kernel, level: Level) -> Level {
        let ranks = Sixteen::new(kernel, &ranks(level.open));
        let labelled = |candidate: &Arrangement, row: &Bytes| {
            Sixteen::new(kernel, &candidate.labels)
                .pick_by(Sixteen::new(kernel, row).pick(&candidate.columns))
        };
        let (mut least, mut count) = (u128::MAX, 0);
        if self.winners.len() < 18 * self.candidates.len() {
            self.winners.resize(18 * self.candidates.len(), 0);
        }
        for (index, candidate) in self.candidates.iter().enumerate() {
            // Of the empty rows of one band, any is as good as the first.
            let empty = candidate.next & self.empty_rows;
            for row in ones(
                candidate.next & !(empty & ((empty << 1 & 0o666_666) | (empty << 2 & 0o444_444))),
            ) {
                let cells = labelled(candidate, &self.rows[row % 18]);
                let key =
                    if IS_OPEN { sort(cells, ranks).0 } else { u128::from_le_bytes(cells.bytes()) };
                // A branch here could not be predicted, so arithmetic starts the list anew when a row is better.
                count = if key < least { 0 } else { count };
                self.winners[count] = (index << 5 | row) as u32;
                count += usize::from(key <= least);
                least = least.min(key);
            }
        }

        self.successors.clear();
        for &winner in &self.winners[..count] {
            let mut candidate = self.candidates[winner as usize >> 5];
            let row = winner as usize % 32 % 18;
            if IS_OPEN {
                let order = sort(labelled(&candidate, &self.rows[row]), ranks).1;
                candidate.columns = Sixteen::new(kernel, &candidate.columns).pick_by(order).bytes();
            }
            candidate.place(row);
            self.successors.push(candidate);
        }
        std::mem::swap(&mut self.candidates, &mut self.successors);

        let cells = Sixteen::new(kernel, &least.to_le_bytes());
        let new = cells.positions_of(NEW);
        let blank = cells.positions_of(0);
        if IS_OPEN && (new & level.open).count_ones() > 1 {
            self.split_ties(kernel, new, level.open, least);
        }
        let mut labels = level.labels;
        let mut unlabelled = new;
        while unlabelled != 0 {
            let byte = unlabelled.ilog2() as usize % 16;
            (unlabelled, labels) = (unlabelled ^ 1 << byte, labels + 1);
            for candidate in &mut self.candidates {
                let digit = self.rows[candidate.history as usize % 32 % 18]
                    [usize::from(candidate.columns[byte]) % 16];
                candidate.labels[usize::from(digit) % 16] = labels << 2;
            }
        }
        Level { rows: level.rows + 1, labels, open: level.open & blank }
    }

    /// Gives every candidate each order of the columns, and of the stacks, that the row leaves tied.
    #[inline(always)]
    fn split_ties(&mut self, kernel: Kernel, new: u32, open: u32, row: u128) {
        for stack in [0, 4, 8] {
            let tied = (new & open) >> stack & 7;
            if tied.count_ones() > 1 {
                self.permute(kernel, stack + tied.trailing_zeros() as usize, 1, tied.count_ones());
            }
        }
        let stack = |at: usize| (row >> (8 * at)) as u32;
        let is_tied = |low: usize| {
            open >> low & 0x77 == 0x77 && stack(low) == stack(low + 4) && stack(low) != 0
        };
        match (is_tied(0), is_tied(4)) {
            (false, false) => {}
            (low, high) => self.permute(
                kernel,
                if low { 0 } else { 4 },
                4,
                1 + u32::from(low) + u32::from(high),
            ),
        }
    }

    /// Adds every other order of two or three neighbouring parts of `width` bytes, from `first` on.
    #[inline(always)]
    fn permute(&mut self, kernel: Kernel, first: usize, width: usize, parts: u32) {
        let swap = |a: usize, b: usize| {
            let mut order = IDENTITY;
            for at in 0..width {
                order.swap(first + a * width + at, first + b * width + at);
            }
            order
        };
        let count = self.candidates.len();
        let mut add_swapped = |count: usize, order: Bytes| {
            for index in 0..count {
                let mut candidate = self.candidates[index];
                candidate.columns = Sixteen::new(kernel, &candidate.columns).pick(&order).bytes();
                self.candidates.push(candidate);
            }
            self.candidates.len()
        };
        // Both orders of two parts, and then each of those with the third in either's place.
        let count = add_swapped(count, swap(0, 1));
        if parts == 3 {
            add_swapped(count, swap(0, 2));
            add_swapped(count, swap(1, 2));
        }
    }
}

/// What [`sort`] adds to a row's labels. The top two bits of a column's byte keep it in its place
/// unless it is open, as does the spare byte for a stack. The low two bits say where it came from.
#[inline(always)]
fn ranks(open: u32) -> Bytes {
    // By the stack's open columns, which are its leftmost. From the top: spare, left, middle, right.
    let stack = |index: u32| match open >> (4 * index) & 7 {
        7 => 0x00_02_01_00,
        6 => 0x00_02_01_80 | (3 - index) << 30,
        _ => 0x00_02_41_80 | (3 - index) << 30,
    };
    let [right, middle, left] = [0, 1, 2].map(|index| u128::from(stack(index)));
    (left << 64 | middle << 32 | right).to_le_bytes()
}

/// The row with its open columns and stacks in their least order, and for each byte where it was.
#[inline(always)]
fn sort(cells: Sixteen, ranks: Sixteen) -> (u128, Sixteen) {
    let with = |bytes: &Bytes| cells.sibling(bytes);
    let ranked = cells.or(ranks);
    let a = ranked.pick(&ROTATIONS[0]);
    let b = ranked.pick(&ROTATIONS[1]);
    let least = ranked.min(a).min(b);
    let most = ranked.max(a).max(b);
    let middle = ranked.xor(a).xor(b).xor(least).xor(most);
    let only = |byte: usize| {
        with(&std::array::from_fn(|at| {
            if at % 4 == byte || (byte, at % 4) == (2, 3) { 0xFF } else { 0 }
        }))
    };
    let columns = least.and(only(2)).or(middle.and(only(1))).or(most.and(only(0)));

    // The same for the stacks, each as one number with its position in the low bits.
    let keep = u32::from_le_bytes([LABEL_BITS, LABEL_BITS, LABEL_BITS, 0xFF]);
    let stacks = u128::from_le_bytes(columns.bytes());
    let [a, b, c] = [0, 1, 2].map(|index: u32| (stacks >> (32 * index)) as u32 & keep | index);
    let (least, most) = (a.min(b).min(c), a.max(b).max(c));
    let sorted = [most, a ^ b ^ c ^ least ^ most, least];
    let joined = |part: fn(u32) -> u32| {
        u128::from(part(sorted[2])) << 64
            | u128::from(part(sorted[1])) << 32
            | u128::from(part(sorted[0]))
    };

    let stack_order = with(&joined(|stack| (stack & 3) * 0x0404_0404 + 0x0302_0100).to_le_bytes());
    let column_order = columns
        .and(with(&[3; 16]))
        .or(with(&[0, 0, 0, 3, 4, 4, 4, 7, 8, 8, 8, 11, 12, 12, 12, 15]));
    let unused = with(&[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 15, 15, 15, 15]);
    (joined(|stack| stack & 0x3C_3C_3C), column_order.pick_by(stack_order).or(unused))
}
