//! Replaces every byte by its entry in a table, a vector at a time.
//!
//! A vector can look up only sixteen entries at once. So the table is cut into rows of sixteen, one for
//! each high nibble, and the rows that are not all zero are tried in turn. An alphabet fills two to four.

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use super::lanes::Vector;

/// A byte for each byte. Most entries are zero.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ByteMap {
    entries: [u8; 256],
    /// One bit for each row of sixteen that is not all zero.
    used_rows: u16,
}

impl ByteMap {
    pub const EMPTY: ByteMap = ByteMap { entries: [0; 256], used_rows: 0 };

    /// The same map, with this entry for each of the bytes.
    pub const fn with(mut self, mut bytes: &[u8], entry: u8) -> ByteMap {
        while let [byte, rest @ ..] = bytes {
            self.set(*byte, entry);
            bytes = rest;
        }
        self
    }

    pub const fn set(&mut self, byte: u8, entry: u8) {
        self.entries[byte as usize] = entry;
        self.used_rows |= ((entry != 0) as u16) << (byte >> 4);
    }

    #[inline(always)]
    pub fn get(&self, byte: u8) -> u8 {
        self.entries[usize::from(byte)]
    }
}

/// The plain twin. Returns whether no byte became zero.
#[inline(always)]
pub fn plainly(map: &ByteMap, bytes: &[u8], translated: &mut [u8]) -> bool {
    let mut lowest = 1;
    for (entry, &byte) in translated.iter_mut().zip(bytes) {
        *entry = map.get(byte);
        lowest = lowest.min(*entry);
    }
    lowest != 0
}

/// XOR with a row's high nibble leaves 0 to 15 for that row's bytes, and more for all others. Capping
/// at 16 and adding 0x70 makes those 0x70 to 0x7F and 0x80, and a look-up gives zero from 0x80 on.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[inline(always)]
pub fn in_vectors<V: Vector>(
    cpu: V::Cpu,
    map: &ByteMap,
    bytes: &[u8],
    translated: &mut [u8],
) -> bool {
    /// Vectors that share the loading of a row. Three of 32 bytes cover a board.
    const AT_ONCE: usize = 3;
    let Some(last) = bytes.len().checked_sub(V::LANES) else {
        return plainly(map, bytes, translated);
    };
    let translated = &mut translated[..bytes.len()];
    let zero = V::repeat(cpu, &[0; 16]);
    let one = V::repeat(cpu, &[1; 16]);
    let (cap, shift) = (V::repeat(cpu, &[16; 16]), V::repeat(cpu, &[0x70; 16]));
    let (mut start, mut lowest) = (0, one);
    // The numbers of an array mostly need just the first row, and come by the million.
    if map.used_rows == 1 {
        let row = V::repeat(cpu, &map.entries.as_chunks().0[0]);
        for (piece, translated) in bytes.chunks_exact(128).zip(translated.chunks_exact_mut(128)) {
            super::prefetch::ahead_of(piece);
            for at in (0..128).step_by(V::LANES) {
                let entries = V::read(cpu, &piece[at..]).min(cap).add(shift).look_up(row);
                entries.store(&mut translated[at..]);
                lowest = lowest.min(entries);
            }
            start += 128;
        }
    }
    while start < bytes.len() {
        let (mut places, mut found, mut entries) = ([0; AT_ONCE], [zero; AT_ONCE], [zero; AT_ONCE]);
        for (place, found) in places.iter_mut().zip(&mut found) {
            // The last vectors move back to fit.
            *place = start.min(last);
            *found = V::read(cpu, &bytes[*place..]);
            start += V::LANES;
        }
        for row in crate::rule::bits::ones(map.used_rows) {
            let high_nibble = V::repeat(cpu, &[(row as u8) << 4; 16]);
            let row = V::repeat(cpu, &map.entries.as_chunks().0[row % 16]);
            for (entries, found) in entries.iter_mut().zip(found) {
                *entries = entries.or(found.xor(high_nibble).min(cap).add(shift).look_up(row));
            }
        }
        for (place, entries) in places.into_iter().zip(entries) {
            entries.store(&mut translated[place..]);
            lowest = lowest.min(entries);
        }
    }
    lowest.xor(one).nonzero() == 0
}

#[test]
fn every_kernel_translates_as_the_table_says() {
    let mut rng = fastrand::Rng::with_seed(51);
    for _ in 0..1000 {
        let mut map = ByteMap::EMPTY;
        let highest = rng.choice([15, 255]).unwrap();
        let known: Vec<u8> = (0..rng.usize(1..12)).map(|_| rng.u8(..=highest)).collect();
        for &byte in &known {
            map.set(byte, rng.u8(1..));
        }
        let byte = |_| if rng.u8(..) == 0 { rng.u8(..) } else { known[rng.usize(..known.len())] };
        let bytes: Vec<u8> =
            (0..fastrand::Rng::with_seed(known[0].into()).usize(..400)).map(byte).collect();
        let expected: Vec<u8> = bytes.iter().map(|&byte| map.get(byte)).collect();
        for kernel in super::Kernel::available() {
            let mut found = vec![0; bytes.len()];
            assert_eq!(kernel.translate(&map, &bytes, &mut found), !expected.contains(&0));
            assert_eq!(found, expected);
        }
    }
}
