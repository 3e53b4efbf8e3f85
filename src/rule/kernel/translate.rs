//! Replaces every byte by its entry in a table, a vector at a time.
//!
//! A vector can look up only sixteen entries at once. So the table is cut into rows of sixteen, one for
//! each high nibble, and every byte is looked up in each row.

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use super::lanes::Vector;

/// A byte for each byte. Most entries are zero.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ByteMap {
    entries: [u8; 256],
    /// Each row of entries XOR the next row. The last row of either half stands as it is.
    steps: [[u8; 16]; 16],
    /// One bit for each row of sixteen that is not all zero.
    used_rows: u16,
}

impl ByteMap {
    pub const EMPTY: ByteMap = ByteMap { entries: [0; 256], steps: [[0; 16]; 16], used_rows: 0 };

    /// The same map, with this entry for each of the bytes.
    pub const fn with(mut self, mut bytes: &[u8], entry: u8) -> ByteMap {
        while let [byte, rest @ ..] = bytes {
            self.set(*byte, entry);
            bytes = rest;
        }
        self
    }

    pub const fn set(&mut self, byte: u8, entry: u8) {
        let (row, column) = (byte as usize / 16, byte as usize % 16);
        let change = std::mem::replace(&mut self.entries[byte as usize], entry) ^ entry;
        self.steps[row][column] ^= change;
        if row % 8 > 0 {
            self.steps[row - 1][column] ^= change;
        }
        self.used_rows |= ((entry != 0) as u16) << row;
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

/// The entries for the bytes below 0x80, from the eight steps of that half of the table. The others give zero.
///
/// A look-up gives zero from 0x80 on. Adding 0x10 for each row downwards from row 7 therefore shuts a byte out
/// of the rows below its own. 0x53 finds steps 7, 6 and 5, which XOR to row 5: r7 ^ (r6 ^ r7) ^ (r5 ^ r6).
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[inline(always)]
fn look_up_half<V: Vector>(cpu: V::Cpu, steps: &[[u8; 16]], bytes: V) -> V {
    let (mut index, mut entries) =
        (bytes.min(V::repeat(cpu, &[0x80; 16])), V::repeat(cpu, &[0; 16]));
    for step in steps.iter().rev() {
        entries = entries.xor(index.look_up(V::repeat(cpu, step)));
        index = index.add(V::repeat(cpu, &[0x10; 16]));
    }
    entries
}

/// Does what [`plainly`] does.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[inline(always)]
pub fn in_vectors<V: Vector>(
    cpu: V::Cpu,
    map: &ByteMap,
    bytes: &[u8],
    translated: &mut [u8],
) -> bool {
    let Some(last) = bytes.len().checked_sub(V::LANES) else {
        return plainly(map, bytes, translated);
    };
    let translated = &mut translated[..bytes.len()];
    let one = V::repeat(cpu, &[1; 16]);
    let (mut start, mut lowest) = (0, one);
    // The numbers of an array mostly need just the first row, and come by the million.
    if map.used_rows == 1 {
        let row = V::repeat(cpu, &map.steps[0]);
        // Capping at 16 and adding 0x70 gives 0x70 to 0x7F for that row, and 0x80 for all others.
        let (cap, shift) = (V::repeat(cpu, &[16; 16]), V::repeat(cpu, &[0x70; 16]));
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
        // The last vector moves back to fit.
        let place = start.min(last);
        let found = V::read(cpu, &bytes[place..]);
        let mut entries = look_up_half(cpu, &map.steps[..8], found);
        if map.used_rows > 0xFF {
            let flipped = found.xor(V::repeat(cpu, &[0x80; 16]));
            entries = entries.or(look_up_half(cpu, &map.steps[8..], flipped));
        }
        entries.store(&mut translated[place..]);
        (start, lowest) = (start + V::LANES, lowest.min(entries));
    }
    lowest.xor(one).nonzero() == 0
}

#[test]
fn every_kernel_translates_as_the_table_says() {
    let mut rng = fastrand::Rng::with_seed(51);
    for _ in 0..1000 {
        let mut map = ByteMap::EMPTY;
        let highest = rng.choice([15, 127, 255]).unwrap();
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
