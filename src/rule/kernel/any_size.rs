//! The validator for boards of any size. As in [`lanes`](super::lanes), each byte lane holds one board.
//!
//! A digit is one bit in one of up to four *planes* of eight: 3 is bit 2 of plane 0, and 12 is bit 3 of
//! plane 1. Each unit keeps the bits that it has seen, and a cell whose bit is among those repeats a digit.
//! Nothing branches on a cell.

use super::LANES;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use super::lanes::{Vector, transpose_sixteen};
use crate::rule::cell::digit_of;
use crate::rule::size::{MAX_SIDE, Size};

/// What a kernel found in its boards. In each mask, bit `i` speaks of board `i`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SizedScan {
    pub clues: [u16; LANES],
    /// Boards with a zero byte, which stands for a symbol that is no cell. Their other findings mean nothing.
    pub foreign: u32,
    pub repeats: u32,
}

/// The plain twin: a bitmask for each unit, one board at a time.
pub fn scan_plainly(size: Size, boards: &[&[u8]; LANES]) -> SizedScan {
    let mut scan = SizedScan::default();
    for (lane, board) in boards.iter().enumerate() {
        let mut seen = [[0u32; MAX_SIDE]; 3];
        let mut repeated = 0;
        for (index, &cell) in board.iter().enumerate() {
            // Digit 1 is bit 0, and a blank has no bit.
            let bit = 1 << digit_of(cell) >> 1;
            for (units, unit) in seen.iter_mut().zip(size.units_of(index)) {
                repeated |= units[unit] & bit;
                units[unit] |= bit;
            }
            scan.clues[lane] += u16::from(bit != 0);
        }
        scan.foreign |= u32::from(board.contains(&0)) << lane;
        scan.repeats |= u32::from(repeated != 0) << lane;
    }
    scan
}

/// By a character's high nibble, what to add to get its digit: `.` gives 0, `7` gives 7, and `C` 12. The
/// other marks for a blank give more than any digit.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub const TO_DIGIT: [u8; 16] = {
    let mut table = [0; 16];
    table[2] = b'.'.wrapping_neg();
    table[3] = b'0'.wrapping_neg();
    table[4] = (b'A' - 10).wrapping_neg();
    table[5] = table[4];
    table
};
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
const BIT: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];

/// Checks `V::LANES` boards, and records them in `scan` from lane `first` on.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[inline(always)]
pub fn scan<V: Vector>(
    cpu: V::Cpu,
    size: Size,
    boards: &[&[u8]],
    first: usize,
    scan: &mut SizedScan,
) {
    let boards = &boards[first..][..V::LANES];
    match size.side().div_ceil(8) {
        1 => scan_planes::<V, 1>(cpu, size, boards, first, scan),
        2 => scan_planes::<V, 2>(cpu, size, boards, first, scan),
        _ => scan_planes::<V, 4>(cpu, size, boards, first, scan),
    }
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[inline(always)]
fn scan_planes<V: Vector, const PLANES: usize>(
    cpu: V::Cpu,
    size: Size,
    boards: &[&[u8]],
    first: usize,
    scan: &mut SizedScan,
) {
    let side = size.side();
    let zero = V::repeat(cpu, &[0; 16]);
    let one = V::repeat(cpu, &[1; 16]);
    let eight = V::repeat(cpu, &[8; 16]);
    let (to_digit, bit) = (V::repeat(cpu, &TO_DIGIT), V::repeat(cpu, &BIT));
    let mut columns = [[zero; PLANES]; MAX_SIDE];
    let mut boxes = [[zero; PLANES]; MAX_SIDE / 2];
    let (mut repeated, mut lowest) = (zero, one);
    // The transposed cells from `start` on.
    let (mut start, mut cells) = (0, transpose_sixteen::<V>(cpu, boards, 0));
    for row in 0..side {
        if row % size.box_rows() == 0 {
            boxes[..size.box_rows()].fill([zero; PLANES]);
        }
        let (mut in_row, mut clues) = ([zero; PLANES], zero);
        for (stack, in_box) in boxes[..size.box_rows()].iter_mut().enumerate() {
            #[expect(clippy::needless_range_loop, reason = "the column also places the cell")]
            for column in stack * size.box_columns()..(stack + 1) * size.box_columns() {
                let index = row * side + column;
                if index == start + 16 {
                    // The last sixteen move back to fit.
                    start = index.min(size.cells() - 16);
                    cells = transpose_sixteen::<V>(cpu, boards, start);
                }
                let character = cells[(index - start) % 16];
                let digit = character.add(character.high_nibbles().look_up(to_digit));
                lowest = lowest.min(character);
                clues = clues.add(digit.min(one));
                for plane in 0..PLANES {
                    // A digit of an earlier plane wraps round, and so has no bit, like one of a later plane.
                    let below = V::repeat(cpu, &[(8 * plane as u8 + 1).wrapping_neg(); 16]);
                    let bit = digit.add(below).min(eight).look_up(bit);
                    let in_column = &mut columns[column][plane];
                    repeated = repeated.or(bit.and(in_row[plane].or(*in_column).or(in_box[plane])));
                    *in_column = in_column.or(bit);
                    in_row[plane] = in_row[plane].or(bit);
                    in_box[plane] = in_box[plane].or(bit);
                }
            }
        }
        let mut counts = [0; LANES];
        clues.store(&mut counts[first..]);
        for (sum, count) in scan.clues.iter_mut().zip(counts) {
            *sum += u16::from(count);
        }
    }
    scan.foreign |= lowest.xor(one).nonzero() << first;
    scan.repeats |= repeated.nonzero() << first;
}

#[test]
fn every_kernel_agrees_with_the_list_of_conflicts_at_every_size() {
    use crate::testing::{every_size, random_sized_board};
    let mut rng = fastrand::Rng::with_seed(50);
    let mut invalid = 0;
    for size in every_size() {
        let mut boards = [(); LANES].map(|()| random_sized_board(size, &mut rng));
        boards[7][rng.usize(..size.cells())] = 0;
        for kernel in super::Kernel::available() {
            let scan = kernel.scan_sized(size, &boards.each_ref().map(Vec::as_slice));
            assert_eq!(scan.foreign, 1 << 7);
            for (lane, board) in boards.iter().enumerate().filter(|(lane, _)| *lane != 7) {
                let repeats = !crate::rule::units::Rule::classic(size).conflicts(board).is_empty();
                let clues = board.iter().filter(|&&cell| cell != b'.').count();
                assert_eq!(
                    (scan.repeats >> lane & 1 == 1, scan.clues[lane].into()),
                    (repeats, clues)
                );
                invalid += usize::from(repeats);
            }
        }
    }
    assert!(invalid > 100);
}
