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
//! - Each cell also gets a weight: 1 for the digits 1 to 8, and 16 for a nine. A unit's sum holds
//!   its nines in the high nibble, where two or more show in the top three bits, and its other
//!   digits in the low one.
//!
//! No sum can wrap into a false pass, because none wraps: a unit weighs at most 9 x 16 = 144, and
//! both sides of the comparison are at most 3 x 81 = 243.

use std::mem::MaybeUninit;

use super::{PairScan, Scan};
use crate::rule::cell::{BLANKS, Cells};

/// A vector of bytes. Its methods are safe because a value exists only on a CPU that runs them.
pub trait Vector: Copy {
    /// Proof that the CPU has this vector's instructions.
    type Cpu: Copy;
    const LANES: usize;

    /// `table` in every group of 16 lanes.
    fn repeat(cpu: Self::Cpu, table: &[u8; 16]) -> Self;
    /// Sixteen cells from `at` on: of `boards[board]`, then of `boards[board + 16]` if there is room.
    fn load(cpu: Self::Cpu, boards: &[&Cells], board: usize, at: usize) -> Self;
    fn store(self, bytes: &mut [u8]);
    /// The low halves and the high halves of each group of 16 lanes, byte by byte in turns.
    fn interleave(self, other: Self) -> (Self, Self);
    /// The table entry for each lane's low nibble. A lane of 128 or more may give 0 instead.
    fn look_up(self, table: Self) -> Self;
    fn high_nibbles(self) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn add(self, other: Self) -> Self;
    /// One bit for each lane that is not zero.
    fn nonzero(self) -> u32;
}

// The fourteen cell characters all differ in their low nibble, so that nibble indexes each table.
const BIT: [u8; 16] = [0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0];
const WEIGHT: [u8; 16] = [0, 1, 1, 1, 1, 1, 1, 1, 1, 16, 0, 0, 0, 0, 0, 0];
const IS_DIGIT: [u8; 16] = [0, !0, !0, !0, !0, !0, !0, !0, !0, !0, 0, 0, 0, 0, 0, 0];
const BITS_SET: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];
/// The one cell character with each low nibble. Unused entries are 0, which no byte with their
/// nibble equals.
const CHARACTER: [u8; 16] = {
    let mut table = *b"0123456789\0\0\0\0\0\0";
    let mut blank = 0;
    while blank < BLANKS.len() {
        table[(BLANKS[blank] & 15) as usize] = BLANKS[blank];
        blank += 1;
    }
    table
};

/// Checks `V::LANES` boards, and records them in `scan` from lane `first` on.
#[inline(always)]
pub fn scan<V: Vector>(cpu: V::Cpu, boards: &[&Cells], first: usize, scan: &mut Scan) {
    let mut room = [MaybeUninit::uninit(); 81];
    let cells = transpose::<V>(cpu, &boards[first..][..V::LANES], &mut room);
    examine(cpu, cells).record(first, scan);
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
    examine(cpu, puzzle).record(first, &mut scan.puzzles);

    let solution = transpose::<V>(cpu, &solutions[first..][..V::LANES], other_room);
    let grid = examine(cpu, solution);
    let mut wrong = grid.foreign.or(grid.repeats).or(grid.clues.xor(V::repeat(cpu, &[81; 16])));
    let is_digit = V::repeat(cpu, &IS_DIGIT);
    for (clue, found) in puzzle.iter().zip(solution) {
        wrong = wrong.or(clue.xor(*found).and(clue.look_up(is_digit)));
    }
    scan.foreign |= grid.foreign.nonzero() << first;
    scan.wrong |= wrong.nonzero() << first;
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
fn transpose_sixteen<V: Vector>(cpu: V::Cpu, boards: &[&Cells], at: usize) -> [V; 16] {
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

/// Per board: its clues, and two lanes that are zero unless the board has that fault.
struct Examined<V> {
    clues: V,
    foreign: V,
    repeats: V,
}

impl<V: Vector> Examined<V> {
    #[inline(always)]
    fn record(&self, first: usize, scan: &mut Scan) {
        self.clues.store(&mut scan.clues[first..]);
        scan.foreign |= self.foreign.nonzero() << first;
        scan.repeats |= self.repeats.nonzero() << first;
    }
}

/// Three short passes, because one long one would need more registers than there are.
#[inline(always)]
fn examine<V: Vector>(cpu: V::Cpu, cells: &[V; 81]) -> Examined<V> {
    let (zero, low_nibble) = (V::repeat(cpu, &[0; 16]), V::repeat(cpu, &[15; 16]));

    let (character, mut foreign) = (V::repeat(cpu, &CHARACTER), zero);
    for row in cells.as_chunks::<9>().0 {
        for &cell in row {
            foreign = foreign.or(cell.look_up(character).xor(cell));
        }
    }

    let (bits_set, mut distinct) = (V::repeat(cpu, &BITS_SET), zero);
    for_each_unit(
        cpu,
        cells,
        &BIT,
        V::or,
        #[inline(always)]
        |bits, _| {
            let (low, high) = (bits.and(low_nibble), bits.high_nibbles());
            distinct = distinct.add(low.look_up(bits_set).add(high.look_up(bits_set)));
        },
    );

    let (mut weights, mut nines, mut others) = (zero, zero, zero);
    for_each_unit(
        cpu,
        cells,
        &WEIGHT,
        V::add,
        #[inline(always)]
        |weight, is_box| {
            weights = weights.or(weight);
            if is_box {
                nines = nines.add(weight.high_nibbles());
                others = others.add(weight.and(low_nibble));
            }
        },
    );

    let nine_repeats = weights.and(V::repeat(cpu, &[0xE0; 16]));
    let other_repeats = distinct.xor(others.add(others).add(others));
    Examined { clues: nines.add(others), foreign, repeats: nine_repeats.or(other_repeats) }
}

/// Looks each cell up in `table`, and visits each unit's merged entries, saying if it is a box.
#[inline(always)]
fn for_each_unit<V: Vector>(
    cpu: V::Cpu,
    cells: &[V; 81],
    table: &[u8; 16],
    merge: impl Fn(V, V) -> V,
    mut visit: impl FnMut(V, bool),
) {
    let (zero, table) = (V::repeat(cpu, &[0; 16]), V::repeat(cpu, table));
    let mut columns = [zero; 9];
    for band in cells.as_chunks::<27>().0 {
        let mut boxes = [zero; 3];
        for row in band.as_chunks::<9>().0 {
            let mut whole_row = zero;
            for (stack, square) in boxes.iter_mut().enumerate() {
                // Merged once, for both the row and the box.
                let mut three = zero;
                for column in stack * 3..stack * 3 + 3 {
                    let entry = row[column].look_up(table);
                    columns[column] = merge(columns[column], entry);
                    three = merge(three, entry);
                }
                *square = merge(*square, three);
                whole_row = merge(whole_row, three);
            }
            visit(whole_row, false);
        }
        for square in boxes {
            visit(square, true);
        }
    }
    for column in columns {
        visit(column, false);
    }
}
