//! The validator for any size and any list of units, and for boards that each have their own regions.
//!
//! As in [`lanes`](super::lanes), each byte lane holds one board, and nothing branches on a cell. Nine digits
//! are checked at a time: eight as the bits of one vector, and the ninth in another.
//!
//! A unit of the list has the same cells in every lane. A region does not, so each round picks one symbol of
//! each lane's map, and masks out the cells that have another. No digit repeats in a region if the regions'
//! distinct digits add up to the board's clues.
//!
//! A map may have any symbols. Subtracting each from the current one wraps round, so the largest difference
//! leads to the next symbol. With `2`, `5` and `7` in the map and `5` current, the differences are 3, 0 and
//! 254, and 5 - 254 wraps round to `7`.

use super::LANES;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use super::lanes::{BIT, BITS_SET, IS_NINE, Vector, transpose_sixteen};
use crate::rule::bits::count;
use crate::rule::cell::{digit_of, is_clue};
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
    /// At 9x9, this and `foreign` are left to the classic kernel, and mean nothing.
    pub clues: [u16; LANES],
    /// Boards with a zero byte, which stands for a symbol that is no cell. Their other findings mean nothing.
    pub foreign: u32,
    /// This means nothing for a board with a bad map.
    pub repeats: u32,
    /// Maps in which some region has the wrong number of cells.
    pub bad_maps: u32,
}

/// Working memory for one vector. The alignment keeps it within a cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct StoredVector([u8; LANES]);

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
        scan.clues[lane] = count(board, is_clue) as u16;
        scan.foreign |= u32::from(board.contains(&0)) << lane;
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
    room: &mut Vec<StoredVector>,
    scan: &mut RuleScan,
) {
    room.resize(5 * size.cells(), StoredVector::default());
    let (characters, room) = room.split_at_mut(size.cells());
    let (symbols, room) = room.split_at_mut(size.cells());
    let (lowered, bits) = room.split_at_mut(size.cells());
    for (texts, transposed) in [(Some(boards), &mut *characters), (maps, &mut *symbols)] {
        let Some(texts) = texts else { continue };
        for start in (0..size.cells()).step_by(16) {
            // The last sixteen move back to fit.
            let start = start.min(size.cells() - 16);
            let cells = transpose_sixteen::<V>(cpu, &texts[first..][..V::LANES], start);
            for (cell, slot) in cells.iter().zip(&mut transposed[start..start + 16]) {
                cell.store(&mut slot.0);
            }
        }
    }
    if size != Size::NINE {
        count_cells::<V>(cpu, characters, first, scan);
    }
    for below in (0..size.side() as u8).step_by(9) {
        // Up to 9x9, a character's low nibble is its digit already.
        let cells = if size.side() > 9 {
            lower::<V>(cpu, characters, below, lowered)
        } else {
            &*characters
        };
        scan.repeats |= repeats_in_units::<V>(cpu, cells, units).nonzero() << first;
        if maps.is_some() {
            let (repeated, miscounted) =
                examine_regions::<V>(cpu, size, cells, symbols, bits.as_chunks_mut().0);
            scan.repeats |= repeated.nonzero() << first;
            scan.bad_maps |= miscounted.nonzero() << first;
        }
    }
}

/// Records each lane's clues, and whether it has a zero byte. A blank is `.` or `0`, and every clue is a
/// higher character.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[inline(always)]
fn count_cells<V: Vector>(
    cpu: V::Cpu,
    characters: &[StoredVector],
    first: usize,
    scan: &mut RuleScan,
) {
    let (zero, one) = (V::repeat(cpu, &[0; 16]), V::repeat(cpu, &[1; 16]));
    let (blank, mut lowest) = (V::repeat(cpu, &[b'0'; 16]), one);
    // A lane counts only up to 255.
    for part in characters.chunks(255) {
        let (mut clues, mut counts) = (zero, [0; LANES]);
        for character in part {
            let character = V::read(cpu, &character.0);
            clues = clues.add(character.max(blank).sub(blank).min(one));
            lowest = lowest.min(character);
        }
        clues.store(&mut counts[first..]);
        scan.clues.iter_mut().zip(counts).for_each(|(sum, count)| *sum += u16::from(count));
    }
    scan.foreign |= lowest.xor(one).nonzero() << first;
}

/// Makes the nine digits above `below` 1 to 9. All else becomes 0 or 10, which have no bit: with `below` at 9,
/// `C` is 12 and gives 3, and `5` wraps round to 252 and is capped.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[inline(always)]
fn lower<'a, V: Vector>(
    cpu: V::Cpu,
    characters: &[StoredVector],
    below: u8,
    lowered: &'a mut [StoredVector],
) -> &'a [StoredVector] {
    let (below, ten) = (V::repeat(cpu, &[below; 16]), V::repeat(cpu, &[10; 16]));
    // By a character's high nibble, this is what to subtract to get its digit: `7` gives 7, `C` 12, and `.` 0.
    let offsets =
        V::repeat(cpu, &[0, 0, b'.', b'0', b'A' - 10, b'A' - 10, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    for (character, slot) in characters.iter().zip(&mut *lowered) {
        let character = V::read(cpu, &character.0);
        let digit = character.sub(character.high_nibbles().look_up(offsets));
        digit.sub(below).min(ten).store(&mut slot.0);
    }
    lowered
}

/// A lane that is zero unless one of the digits 1 to 9 repeats in a unit.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[inline(always)]
fn repeats_in_units<V: Vector>(cpu: V::Cpu, cells: &[StoredVector], units: &[Vec<u16>]) -> V {
    let (zero, one) = (V::repeat(cpu, &[0; 16]), V::repeat(cpu, &[1; 16]));
    let (to_bit, is_nine) = (V::repeat(cpu, &BIT), V::repeat(cpu, &IS_NINE));
    let (mut repeated, mut most_nines) = (zero, one);
    for unit in units {
        let (mut seen, mut nines) = (zero, zero);
        for &cell in unit {
            let cell = V::read(cpu, &cells[usize::from(cell)].0);
            let bit = cell.look_up(to_bit);
            (repeated, seen) = (repeated.or(seen.and(bit)), seen.or(bit));
            nines = nines.add(cell.look_up(is_nine));
        }
        most_nines = most_nines.max(nines);
    }
    repeated.or(most_nines.xor(one))
}

/// Lanes that are zero unless one of the digits 1 to 9 repeats in a region, and unless a region has the wrong
/// number of cells. `bits` is working memory.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[inline(always)]
fn examine_regions<V: Vector>(
    cpu: V::Cpu,
    size: Size,
    cells: &[StoredVector],
    symbols: &[StoredVector],
    bits: &mut [[StoredVector; 2]],
) -> (V, V) {
    let (zero, one) = (V::repeat(cpu, &[0; 16]), V::repeat(cpu, &[1; 16]));
    let (to_bit, is_nine) = (V::repeat(cpu, &BIT), V::repeat(cpu, &IS_NINE));
    let (bits_set, low_nibble) = (V::repeat(cpu, &BITS_SET), V::repeat(cpu, &[15; 16]));
    // No board has more than 9 x 25 distinct digits here, so a count that stops at 254 is as good as any higher.
    let (mut clues, most_clues) = (zero, V::repeat(cpu, &[254; 16]));
    for (cell, slots) in cells.iter().zip(&mut *bits) {
        let cell = V::read(cpu, &cell.0);
        let (bit, nine) = (cell.look_up(to_bit), cell.look_up(is_nine));
        bit.store(&mut slots[0].0);
        nine.store(&mut slots[1].0);
        clues = clues.add(bit.or(nine).min(one)).min(most_clues);
    }
    let (mut current, mut distinct, mut miscounted) = (V::read(cpu, &symbols[0].0), zero, zero);
    for _ in 0..size.side() {
        let (mut seen, mut has_nine, mut step) = (zero, zero, zero);
        let mut missing = V::repeat(cpu, &[size.side() as u8; 16]);
        for (symbol, [bit, nine]) in symbols.iter().zip(&*bits) {
            let difference = current.sub(V::read(cpu, &symbol.0));
            // This is 255 for a cell of the region, so adding it counts down by one.
            let is_inside = difference.equals(zero);
            seen = seen.or(V::read(cpu, &bit.0).and(is_inside));
            has_nine = has_nine.or(V::read(cpu, &nine.0).and(is_inside));
            (missing, step) = (missing.add(is_inside), step.max(difference));
        }
        let (low, high) = (seen.and(low_nibble), seen.high_nibbles());
        distinct = distinct.add(low.look_up(bits_set)).add(high.look_up(bits_set)).add(has_nine);
        (miscounted, current) = (miscounted.or(missing), current.sub(step));
    }
    (distinct.xor(clues), miscounted)
}

#[test]
fn every_kernel_agrees_with_comparing_every_pair_of_cells() {
    use crate::rule::cell::character_of;
    use crate::testing::{every_size, random_rule};
    let (mut rng, mut invalid, mut tried) = (fastrand::Rng::with_seed(60), 0, 0);
    for size in every_size() {
        let (rule, cells, side) = (random_rule(size, &mut rng), size.cells(), size.side() as u8);
        let units: Vec<_> = rule.extra_units().collect();
        let mut maps = [(); LANES].map(|()| {
            let mut map = rule.map();
            rng.shuffle(&mut map);
            map
        });
        let mut boards = [(); LANES].map(|()| vec![b'.'; cells]);
        for board in &mut boards {
            for _ in 0..side * 3 / 2 {
                board[rng.usize(..cells)] = character_of(rng.u8(1..=side));
            }
        }
        // Each digit in turn stands twice in one region, and nothing else is wrong.
        for digit in 1..=side {
            let (board, map) = (&mut boards[6 + usize::from(digit)], &maps[6 + usize::from(digit)]);
            board.fill(b'.');
            for cell in (0..cells).filter(|&cell| map[cell] == digit - 1).take(2) {
                board[cell] = character_of(digit);
            }
        }
        boards[5].fill(b'1');
        for map in &mut maps {
            let (offset, gap) = (rng.u8(..), rng.u8(1..9));
            map.iter_mut().for_each(|region| *region = offset.wrapping_add(*region * gap));
        }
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

#[test]
fn every_kernel_agrees_with_the_list_of_conflicts_at_the_other_sizes() {
    use crate::rule::units::Rule;
    use crate::testing::{every_size, random_sized_board};
    let mut rng = fastrand::Rng::with_seed(50);
    let mut invalid = 0;
    for size in every_size().filter(|&size| size != Size::NINE) {
        let mut boards = [(); LANES].map(|()| random_sized_board(size, &mut rng));
        boards[7][rng.usize(..size.cells())] = 0;
        for kernel in super::Kernel::available() {
            let (units, lanes) =
                (Rule::classic(size).units(), boards.each_ref().map(Vec::as_slice));
            let task = RuleTask { size, units: &units, boards: &lanes, maps: None };
            let scan = kernel.scan_rule(task, &mut Vec::new());
            assert_eq!(scan.foreign, 1 << 7);
            for (lane, board) in boards.iter().enumerate().filter(|(lane, _)| *lane != 7) {
                let repeats = !Rule::classic(size).conflicts(board).is_empty();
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
