//! The vector kernel, written once for every back end.
//!
//! Each byte lane holds one board: after a transposition, a vector is the same cell of 16 or 32
//! boards, and the rule is plain arithmetic on 81 vectors.
//!
//! Nine digits do not fit the bits of a byte, so the rule is checked in two parts.
//!
//! - Digits 1 to 8 each get a bit. ORing a unit's cells and counting the bits gives its *distinct*
//!   digits. Every cell lies in three units, so over all 27 units that count is three times the
//!   cells that hold 1 to 8 if nothing repeats, and less otherwise.
//! - Each cell also gets a weight: 1 for the digits 1 to 8, and 11 for a nine. A unit weighs at
//!   most 19 with one nine or none, and at least 22 with more. The weights also count the clues.
//!
//! No sum can wrap into a false pass. A unit weighs at most 9 x 11 = 99, so a repeated nine is always
//! seen. With one, the sums over all boxes may wrap, but the board has failed by then. Without, both
//! sides of the comparison are at most 3 x 81 = 243.

use std::mem::MaybeUninit;

use super::{LANES, PairScan, Scan};
use crate::rule::bits::ones;
use crate::rule::cell::{Cells, is_cell, is_digit};

/// A vector of bytes. Its methods are safe because a value exists only on a CPU that runs them.
pub trait Vector: Copy {
    /// Proof that the CPU has this vector's instructions.
    type Cpu: Copy;
    const LANES: usize;

    /// `table` in every group of 16 lanes.
    fn repeat(cpu: Self::Cpu, table: &[u8; 16]) -> Self;
    /// Sixteen cells from `at` on: of `boards[board]`, then of `boards[board + 16]` if there is room.
    fn load(cpu: Self::Cpu, boards: &[impl AsRef<[u8]>], board: usize, at: usize) -> Self;
    /// The first bytes of the slice.
    fn read(cpu: Self::Cpu, bytes: &[u8]) -> Self;
    fn store(self, bytes: &mut [u8]);
    /// The low halves and the high halves of each group of 16 lanes, byte by byte in turns.
    fn interleave(self, other: Self) -> (Self, Self);
    /// The table entry for each lane's low nibble. A lane of 128 or more gives 0.
    fn look_up(self, table: Self) -> Self;
    fn high_nibbles(self) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    /// 255 in each lane that is the same in both, and 0 in the others.
    fn equals(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    /// One bit for each lane that is not zero.
    fn nonzero(self) -> u32;
}

// The fourteen cell characters all differ in their low nibble, so that nibble indexes each table.
pub const BIT: [u8; 16] = [0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0];
const IS_DIGIT: [u8; 16] = [0, !0, !0, !0, !0, !0, !0, !0, !0, !0, 0, 0, 0, 0, 0, 0];
pub const IS_NINE: [u8; 16] = [0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0];
pub const BITS_SET: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];
const NINE: u8 = 11;
/// The one cell character with each low nibble, XOR its weight. XOR with a byte then leaves the
/// weight if the byte is that character, and something in the high nibble if it is any other.
const CHARACTER_AND_WEIGHT: [u8; 16] = {
    let mut table = [0x80; 16];
    let mut byte = 0;
    while byte < 128 {
        if is_cell(byte) {
            table[(byte & 15) as usize] =
                byte ^ if byte == b'9' { NINE } else { is_digit(byte) as u8 };
        }
        byte += 1;
    }
    table
};

/// Checks `V::LANES` boards, and records them in `scan` from lane `first` on.
#[inline(always)]
pub fn scan<V: Vector>(cpu: V::Cpu, boards: &[&Cells], first: usize, scan: &mut Scan) {
    let mut room = [MaybeUninit::uninit(); 81];
    let cells = transpose::<V>(cpu, &boards[first..][..V::LANES], &mut room);
    examine(cpu, cells).record(boards, first, scan);
}

/// As [`scan`], for puzzles with their solutions.
#[inline(always)]
pub fn scan_pairs<V: Vector>(
    cpu: V::Cpu,
    puzzles: &[&Cells],
    solutions: &[&Cells],
    first: usize,
    scan: &mut PairScan,
) {
    let mut rooms = [[MaybeUninit::uninit(); 81]; 2];
    let [room, other_room] = &mut rooms;
    let puzzle = transpose::<V>(cpu, &puzzles[first..][..V::LANES], room);
    examine(cpu, puzzle).record(puzzles, first, &mut scan.puzzles);

    let solution = transpose::<V>(cpu, &solutions[first..][..V::LANES], other_room);
    let (foreign, wrong) = examine_solution(cpu, puzzle, solution);
    scan.foreign |= foreign.nonzero() << first;
    scan.wrong |= wrong.or(foreign).nonzero() << first;
}

/// For `V::LANES` boards of cell characters: the first cell that repeats a digit, or 81.
///
/// It walks the cells in order, with the digits seen so far in each unit: one vector for the digits
/// 1 to 8, and one for the nines. From a board's first repeat on, every cell takes one off its 81.
#[inline(always)]
pub fn first_repeats<V: Vector>(
    cpu: V::Cpu,
    boards: &[&Cells],
    first: usize,
    found: &mut [u8; LANES],
) {
    let mut room = [MaybeUninit::uninit(); 81];
    let cells = transpose::<V>(cpu, &boards[first..][..V::LANES], &mut room);
    let zero = V::repeat(cpu, &[0; 16]);
    let one = V::repeat(cpu, &[1; 16]);
    let minus = V::repeat(cpu, &[0, !0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    let mut position = V::repeat(cpu, &[81; 16]);
    let tables = [V::repeat(cpu, &BIT), V::repeat(cpu, &IS_NINE)];
    let mut columns = [[zero; 2]; 9];
    let mut has_repeated = zero;
    for band in cells.as_chunks::<27>().0 {
        let mut boxes = [[zero; 2]; 3];
        for cells in band.as_chunks::<9>().0 {
            let mut row = [zero; 2];
            for (index, cell) in cells.iter().enumerate() {
                for half in 0..2 {
                    let bit = cell.look_up(tables[half]);
                    let column = &mut columns[index][half];
                    let square = &mut boxes[index / 3][half];
                    has_repeated = has_repeated.or(bit.and(row[half].or(*column).or(*square)));
                    row[half] = row[half].or(bit);
                    *column = column.or(bit);
                    *square = square.or(bit);
                }
                position = position.add(has_repeated.min(one).look_up(minus));
            }
        }
    }
    position.store(&mut found[first..]);
}

/// Lanes that are zero unless the solution has a foreign byte, and unless it is wrong.
///
/// A full grid needs less care. If every unit has the digits 1 to 8, each row has one cell to spare,
/// and the grid weighs 9 x (8 + 11) just when all of those hold nines. No unit has room for two.
#[inline(always)]
fn examine_solution<V: Vector>(cpu: V::Cpu, puzzle: &[V; 81], solution: &[V; 81]) -> (V, V) {
    let zero = V::repeat(cpu, &[0; 16]);
    let all_bits = V::repeat(cpu, &[!0; 16]);
    let bit = V::repeat(cpu, &BIT);
    let mut in_every_unit = all_bits;
    for_each_unit(
        zero,
        solution,
        #[inline(always)]
        |cell| cell.look_up(bit),
        V::or,
        #[inline(always)]
        |bits, _| in_every_unit = in_every_unit.and(bits),
    );

    let table = V::repeat(cpu, &CHARACTER_AND_WEIGHT);
    let is_digit = V::repeat(cpu, &IS_DIGIT);
    let mut all_weights = zero;
    let mut total = zero;
    let mut changed = zero;
    for (clues, cells) in puzzle.as_chunks::<9>().0.iter().zip(solution.as_chunks::<9>().0) {
        for (&clue, &cell) in clues.iter().zip(cells) {
            let weight = cell.look_up(table).xor(cell);
            all_weights = all_weights.or(weight);
            total = total.add(weight);
            changed = changed.or(clue.xor(cell).and(clue.look_up(is_digit)));
        }
    }
    let wrong_weight = total.xor(V::repeat(cpu, &[9 * (8 + NINE); 16]));
    (all_weights.high_nibbles(), in_every_unit.xor(all_bits).or(wrong_weight).or(changed))
}

/// Zeroing `room` first would add a fifth to the kernel's time.
#[inline(always)]
fn transpose<'a, V: Vector>(
    cpu: V::Cpu,
    boards: &[&Cells],
    room: &'a mut [MaybeUninit<V>; 81],
) -> &'a [V; 81] {
    for (group, slots) in room.as_chunks_mut::<16>().0.iter_mut().enumerate() {
        for (slot, cell) in slots.iter_mut().zip(transpose_sixteen(cpu, boards, group * 16)) {
            slot.write(cell);
        }
    }
    // The compiler drops the work on the fifteen cells that are not used.
    room[80].write(transpose_sixteen(cpu, boards, 65)[15]);
    // SAFETY: five groups of sixteen and the last cell were all written above, and `MaybeUninit<V>`
    // has the layout of `V`.
    unsafe { &*room.as_ptr().cast() }
}

/// A perfect shuffle rotates the bits of (vector, lane) by one, so four of them swap the two.
#[inline(always)]
pub fn transpose_sixteen<V: Vector>(
    cpu: V::Cpu,
    boards: &[impl AsRef<[u8]>],
    at: usize,
) -> [V; 16] {
    let mut rows = [V::repeat(cpu, &[0; 16]); 16];
    for (board, row) in rows.iter_mut().enumerate() {
        *row = V::load(cpu, boards, board, at);
    }
    shuffle(shuffle(shuffle(shuffle(rows))))
}

#[inline(always)]
fn shuffle<V: Vector>(rows: [V; 16]) -> [V; 16] {
    let mut shuffled = rows;
    for row in 0..8 {
        (shuffled[2 * row], shuffled[2 * row + 1]) = rows[row].interleave(rows[row + 8]);
    }
    shuffled
}

/// Per board: its clues, and three lanes that are zero unless the board has that fault.
struct ExaminedLanes<V> {
    /// Too high if a nine repeats.
    clues: V,
    foreign: V,
    nine_repeats: V,
    other_repeats: V,
}

impl<V: Vector> ExaminedLanes<V> {
    #[inline(always)]
    fn record(&self, boards: &[&Cells], first: usize, scan: &mut Scan) {
        self.clues.store(&mut scan.clues[first..]);
        scan.foreign |= self.foreign.nonzero() << first;
        scan.repeats |= self.nine_repeats.or(self.other_repeats).nonzero() << first;
        for lane in ones(self.nine_repeats.nonzero() << first) {
            scan.clues[lane] = boards[lane].iter().map(|&byte| u8::from(is_digit(byte))).sum();
        }
    }
}

/// Two passes, because one would need more registers than there are.
#[inline(always)]
fn examine<V: Vector>(cpu: V::Cpu, cells: &[V; 81]) -> ExaminedLanes<V> {
    let zero = V::repeat(cpu, &[0; 16]);
    let low_nibble = V::repeat(cpu, &[15; 16]);

    let bit = V::repeat(cpu, &BIT);
    let bits_set = V::repeat(cpu, &BITS_SET);
    let mut distinct = zero;
    for_each_unit(
        zero,
        cells,
        #[inline(always)]
        |cell| cell.look_up(bit),
        V::or,
        #[inline(always)]
        |bits, _| {
            let (low, high) = (bits.and(low_nibble), bits.high_nibbles());
            distinct = distinct.add(low.look_up(bits_set).add(high.look_up(bits_set)));
        },
    );

    let table = V::repeat(cpu, &CHARACTER_AND_WEIGHT);
    let heaviest_valid = V::repeat(cpu, &[NINE + 8; 16]);
    let minus_nine = V::repeat(cpu, &[NINE.wrapping_neg(); 16]);
    let one = V::repeat(cpu, &[1; 16]);
    let mut all_weights = zero;
    let mut heaviest = heaviest_valid;
    let mut clues = zero;
    let mut others = zero;
    for_each_unit(
        zero,
        cells,
        #[inline(always)]
        |cell| {
            let weight = cell.look_up(table).xor(cell);
            all_weights = all_weights.or(weight);
            weight
        },
        V::add,
        #[inline(always)]
        |weight, is_box| {
            heaviest = heaviest.max(weight);
            if is_box {
                // Taking a nine from a box that has none wraps round, and loses to `weight`.
                let without_nine = weight.add(minus_nine);
                others = others.add(weight.min(without_nine));
                clues = clues.add(weight.min(without_nine.add(one)));
            }
        },
    );

    ExaminedLanes {
        clues,
        foreign: all_weights.high_nibbles(),
        nine_repeats: heaviest.xor(heaviest_valid),
        other_repeats: distinct.xor(others.add(others).add(others)),
    }
}

/// Visits each unit with the values of its cells merged, and says whether it is a box.
#[inline(always)]
fn for_each_unit<V: Vector>(
    zero: V,
    cells: &[V; 81],
    mut value_of: impl FnMut(V) -> V,
    merge: impl Fn(V, V) -> V,
    mut visit: impl FnMut(V, bool),
) {
    let mut columns = [zero; 9];
    for band in cells.as_chunks::<27>().0 {
        let mut rows = [zero; 3];
        for stack in 0..3 {
            let mut square = zero;
            for column in stack * 3..stack * 3 + 3 {
                // Merged once, for both the column and the box.
                let mut three = zero;
                for (row, merged) in rows.iter_mut().enumerate() {
                    let value = value_of(band[row * 9 + column]);
                    *merged = merge(*merged, value);
                    three = merge(three, value);
                }
                columns[column] = merge(columns[column], three);
                square = merge(square, three);
            }
            visit(square, true);
        }
        for row in rows {
            visit(row, false);
        }
    }
    for column in columns {
        visit(column, false);
    }
}
