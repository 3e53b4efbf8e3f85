//! The validator for any list of units, and for boards that each have their own regions.
//!
//! As in [`any_size`](super::any_size), each byte lane holds one board, a digit is one bit in a plane of
//! eight, and nothing branches on a cell. A unit of the list has the same cells in every lane. A region does
//! not, so each round picks one symbol of each lane's map, and masks out the cells that have another.
//!
//! A map may have any symbols. Subtracting each from the current one wraps round, so the largest difference
//! leads to the next symbol. With `2`, `5` and `7` in the map and `5` current, the differences are 3, 0 and
//! 254, and 5 - 254 wraps round to `7`.

use super::LANES;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use super::{
    any_size::{BIT, TO_DIGIT},
    lanes::{Vector, transpose_sixteen},
};
use crate::rule::cell::digit_of;
use crate::rule::size::Size;

/// Boards, and the units to check in them.
#[derive(Clone, Copy)]
pub struct RuleTask<'a> {
    pub size: Size,
    pub units: &'a [Vec<u16>],
    pub boards: &'a [&'a [u8]; LANES],
    /// For each board, a byte for each cell. Equal bytes make a region.
    pub maps: Option<&'a [&'a [u8]; LANES]>,
}

/// What a kernel found. In each mask, bit `i` speaks of board `i`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RuleScan {
    /// This means nothing for a board with a bad map.
    pub repeats: u32,
    /// Maps in which some region has the wrong number of cells.
    pub bad_maps: u32,
}

/// The plain twin: a bitmask for each unit, one board at a time.
pub fn scan_plainly(task: RuleTask) -> RuleScan {
    let mut scan = RuleScan::default();
    for (lane, board) in task.boards.iter().enumerate() {
        let mut repeated = 0;
        let mut visit = |seen: &mut u32, cell: u8| {
            // Digit 1 is bit 0, and a blank has no bit.
            let bit = 1 << digit_of(cell) >> 1;
            repeated |= *seen & bit;
            *seen |= bit;
        };
        for unit in task.units {
            let mut seen = 0;
            unit.iter().for_each(|&cell| visit(&mut seen, board[usize::from(cell)]));
        }
        if let Some(maps) = task.maps {
            let (mut seen, mut counts) = ([0; 256], [0; 256]);
            for (&symbol, &cell) in maps[lane].iter().zip(*board) {
                visit(&mut seen[usize::from(symbol)], cell);
                counts[usize::from(symbol)] += 1;
            }
            let is_bad = counts.iter().any(|&count| count != 0 && count != task.size.side());
            scan.bad_maps |= u32::from(is_bad) << lane;
        }
        scan.repeats |= u32::from(repeated != 0) << lane;
    }
    scan
}

/// Checks `V::LANES` boards, and records them in `scan` from lane `first` on. `room` is working memory.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[inline(always)]
pub fn scan<V: Vector>(
    cpu: V::Cpu,
    RuleTask { size, units, boards, maps }: RuleTask,
    first: usize,
    room: &mut Vec<[u8; LANES]>,
    scan: &mut RuleScan,
) {
    room.resize(3 * size.cells(), [0; LANES]);
    let (characters, room) = room.split_at_mut(size.cells());
    let (symbols, bits) = room.split_at_mut(size.cells());
    for (texts, transposed) in [(Some(boards), &mut *characters), (maps, &mut *symbols)] {
        let Some(texts) = texts else { continue };
        for start in (0..size.cells()).step_by(16) {
            // The last sixteen move back to fit.
            let start = start.min(size.cells() - 16);
            let cells = transpose_sixteen::<V>(cpu, &texts[first..][..V::LANES], start);
            for (cell, slot) in cells.iter().zip(&mut transposed[start..start + 16]) {
                cell.store(slot);
            }
        }
    }
    let (zero, eight) = (V::repeat(cpu, &[0; 16]), V::repeat(cpu, &[8; 16]));
    let (to_digit, to_bit) = (V::repeat(cpu, &TO_DIGIT), V::repeat(cpu, &BIT));
    let (mut repeated, mut miscounted) = (zero, zero);
    for lowest_digit in (1..=size.side() as u8).step_by(8) {
        let lowest_digit = V::repeat(cpu, &[lowest_digit; 16]);
        for (character, slot) in characters.iter().zip(&mut *bits) {
            let character = V::read(cpu, character);
            let digit = character.add(character.high_nibbles().look_up(to_digit));
            digit.sub(lowest_digit).min(eight).look_up(to_bit).store(slot);
        }
        for unit in units {
            let mut seen = zero;
            for &cell in unit {
                let bit = V::read(cpu, &bits[usize::from(cell)]);
                (repeated, seen) = (repeated.or(seen.and(bit)), seen.or(bit));
            }
        }
        let mut current = V::read(cpu, &symbols[0]);
        for _ in 0..if maps.is_some() { size.side() } else { 0 } {
            let (mut seen, mut step) = (zero, zero);
            let mut missing = V::repeat(cpu, &[size.side() as u8; 16]);
            for (symbol, bit) in symbols.iter().zip(&*bits) {
                let difference = current.sub(V::read(cpu, symbol));
                // This is 255 for a cell of the region, so adding it counts down by one.
                let is_inside = difference.equals(zero);
                let bit = V::read(cpu, bit).and(is_inside);
                (repeated, seen) = (repeated.or(seen.and(bit)), seen.or(bit));
                (missing, step) = (missing.add(is_inside), step.max(difference));
            }
            (miscounted, current) = (miscounted.or(missing), current.sub(step));
        }
    }
    scan.repeats |= repeated.nonzero() << first;
    scan.bad_maps |= miscounted.nonzero() << first;
}

#[test]
fn every_kernel_agrees_with_comparing_every_pair_of_cells() {
    use crate::testing::{every_size, random_rule};
    let (mut rng, mut invalid, mut tried) = (fastrand::Rng::with_seed(60), 0, 0);
    for size in every_size() {
        let (rule, cells) = (random_rule(size, &mut rng), size.cells());
        let units: Vec<_> = rule.extras.iter().map(|(_, cells)| cells.clone()).collect();
        let boards = [(); LANES].map(|()| {
            let mut board = vec![b'.'; cells];
            for _ in 0..size.side() * 3 / 2 {
                board[rng.usize(..cells)] =
                    crate::rule::cell::character_of(rng.u8(1..=size.side() as u8));
            }
            board
        });
        let mut maps = [(); LANES].map(|()| {
            let (offset, gap) = (rng.u8(..), rng.u8(1..9));
            let mut map = rule.map();
            rng.shuffle(&mut map);
            map.iter().map(|region| offset.wrapping_add(region * gap)).collect::<Vec<_>>()
        });
        maps[3][0] = maps[3][0].wrapping_add(1);
        maps[4].fill(7);
        let (lanes, map_lanes) =
            (boards.each_ref().map(Vec::as_slice), maps.each_ref().map(Vec::as_slice));
        for kernel in super::Kernel::available() {
            let task = RuleTask { size, units: &units, boards: &lanes, maps: Some(&map_lanes) };
            let scan = kernel.scan_rule(task, &mut Vec::new());
            assert_eq!(scan.bad_maps, 0b11000, "{size}");
            for (lane, (board, map)) in boards.iter().zip(&maps).enumerate().skip(5) {
                let are_peers = |a: usize, b: usize| {
                    map[a] == map[b]
                        || units
                            .iter()
                            .any(|it| it.contains(&(a as u16)) && it.contains(&(b as u16)))
                };
                let repeats = (0..cells)
                    .filter(|&a| board[a] != b'.')
                    .any(|a| (0..a).any(|b| board[a] == board[b] && are_peers(a, b)));
                assert_eq!(scan.repeats >> lane & 1 == 1, repeats, "{size}");
                (invalid, tried) = (invalid + usize::from(repeats), tried + 1);
            }
        }
    }
    assert!(invalid > tried / 10 && invalid < tried * 9 / 10, "{invalid} of {tried}");
}
