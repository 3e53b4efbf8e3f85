//! The branch-free scalar bitmask.
//!
//! Each digit becomes one bit, and the nine bits stand four apart. Adding up a unit then counts
//! each digit in a nibble of its own (nine copies still fit), and a repeat shows in that nibble's
//! upper three bits: 1 + 3 + 3 is 0x001 + 0x100 + 0x100 = 0x201, and the 2 gives it away.
//! Two more counters ride above the digits: clues and foreign bytes.

use super::{Lanes, PairScan, Scan};
use crate::rule::cell::{Cells, UNITS_OF, is_blank, is_digit};

const CLUES_AT: u32 = 40;
const FOREIGN_AT: u32 = 48;
const MORE_THAN_ONE: u64 = 0xE_EEEE_EEEE;

static BITS: [u64; 256] = {
    let mut bits = [1 << FOREIGN_AT; 256];
    let mut byte = 0;
    while byte < 128 {
        if is_digit(byte) {
            bits[byte as usize] = 1 << (4 * (byte - b'1')) | 1 << CLUES_AT;
        } else if is_blank(byte) {
            bits[byte as usize] = 0;
        }
        byte += 1;
    }
    bits
};

pub struct Examined {
    pub clues: u8,
    pub foreign: bool,
    pub repeats: bool,
}

pub fn examine(cells: &Cells) -> Examined {
    let mut columns = [0; 9];
    let mut counts = 0;
    let mut total = 0;
    for band in cells.as_chunks::<27>().0 {
        let mut boxes = [0; 3];
        for row in band.as_chunks::<9>().0 {
            let mut row_sum = 0;
            for (stack, square) in boxes.iter_mut().enumerate() {
                let mut three = 0;
                for column in stack * 3..stack * 3 + 3 {
                    let bits = BITS[usize::from(row[column])];
                    columns[column] += bits;
                    three += bits;
                }
                *square += three;
                row_sum += three;
            }
            counts |= row_sum;
            // The digits' nibbles may carry here, but never as far as the counters.
            total += row_sum;
        }
        counts |= boxes[0] | boxes[1] | boxes[2];
    }
    counts = columns.iter().fold(counts, |counts, column| counts | column);
    Examined {
        clues: (total >> CLUES_AT) as u8,
        foreign: total >> FOREIGN_AT != 0,
        repeats: counts & MORE_THAN_ONE != 0,
    }
}

pub fn scan(boards: &Lanes) -> Scan {
    let mut scan = Scan::default();
    for (lane, board) in boards.iter().enumerate() {
        let examined = examine(board);
        scan.clues[lane] = examined.clues;
        scan.foreign |= u32::from(examined.foreign) << lane;
        scan.repeats |= u32::from(examined.repeats) << lane;
    }
    scan
}

pub fn scan_pairs(puzzles: &Lanes, solutions: &Lanes) -> PairScan {
    let grids = scan(solutions);
    let mut wrong = grids.foreign | grids.repeats;
    for (lane, (puzzle, solution)) in puzzles.iter().zip(solutions).enumerate() {
        let cells = puzzle.iter().zip(*solution);
        let changed = cells
            .fold(false, |changed, (&clue, &found)| changed | (is_digit(clue) & (clue != found)));
        wrong |= u32::from(changed | (grids.clues[lane] != 81)) << lane;
    }
    PairScan { puzzles: scan(puzzles), foreign: grids.foreign, wrong }
}

/// The first cell that repeats a digit of one of its units, or 81 if none does.
pub fn first_repeat(cells: &Cells) -> u8 {
    let mut seen = [0; 27];
    let repeats = |(&cell, units): (&u8, &[u8; 3])| {
        let bit = BITS[usize::from(cell)] & ((1 << CLUES_AT) - 1);
        let before = units.iter().fold(0, |before, &unit| before | seen[usize::from(unit)]);
        for &unit in units.iter() {
            seen[usize::from(unit)] |= bit;
        }
        before & bit != 0
    };
    cells.iter().zip(&UNITS_OF).position(repeats).unwrap_or(81) as u8
}
