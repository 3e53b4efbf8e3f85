//! Remembers boards, exactly, and where each was first seen.

use std::hash::BuildHasher;
use std::hint::black_box;

use crate::allocation::{filled, reserve};
use crate::error::ErrorKind;
use crate::rule::cell::{Cells, digit_of};

/// Boards are shared out by hash. Each shard takes the blocks in order, but different shards can be
/// at different blocks at once.
pub const SHARDS: usize = 16;
/// A shard's tables grow one at a time, so that old and new copies never take much room together.
const TABLES: usize = 4;
const CHUNK: usize = 1 << 14;

/// The bytes of an address.
const ADDRESS: usize = 7;

#[derive(Clone, Copy)]
pub struct Key {
    /// Where the board is, in the bytes that it was packed into.
    start: u32,
    length: u32,
    hash: u64,
}

/// Makes keys, on any thread.
pub struct KeyMaker {
    hasher: foldhash::fast::RandomState,
    /// Boards have their own regions, which are then part of every key.
    pub has_maps: bool,
}

impl KeyMaker {
    pub fn new(has_maps: bool) -> KeyMaker {
        KeyMaker { hasher: Default::default(), has_maps }
    }

    /// Appends the board to `packed`: a 9x9 one with two cells to a byte, and any other with one.
    /// Its map follows, which must be as long for every key of a run.
    #[inline]
    pub fn key(&self, cells: &[u8], map: &[u8], packed: &mut Vec<u8>) -> Key {
        let start = packed.len();
        if let Ok(cells) = <&Cells>::try_from(cells) {
            let mut pairs = [digit_of(cells[80]); 41];
            // Without a branch, so that it vectorises.
            let digit = |byte: u8| byte & 15 & u8::from(byte & 15 < 10).wrapping_neg();
            for at in 0..40 {
                pairs[at] = digit(cells[at]) | digit(cells[at + 40]) << 4;
            }
            packed.extend_from_slice(&pairs);
        } else {
            packed.extend(cells.iter().map(|&cell| digit_of(cell)));
        }
        packed.extend_from_slice(map);
        Key {
            start: start as u32,
            length: (packed.len() - start) as u32,
            hash: self.hasher.hash_one(&packed[start..]),
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Bucket {
    /// Enough of the hash to grow a table without looking at the boards.
    hash: u32,
    /// Which board, counted from 1. Zero marks a free bucket.
    number: u32,
}

/// Open addressing. It is our own for the sake of [`Shard::fetch`], which no library's table offers.
#[derive(Clone)]
struct HashTable {
    buckets: Vec<Bucket>,
    used: usize,
}

impl HashTable {
    /// By the top bits, so that growing copies the buckets nearly in order.
    fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.buckets.len() as u64) >> 32) as usize
    }

    /// The first bucket from the hash's home on that is free or `is_wanted`.
    fn probe(&self, hash: u32, is_wanted: impl Fn(Bucket) -> bool) -> usize {
        let mut at = self.home(hash);
        while self.buckets[at].number != 0 && !is_wanted(self.buckets[at]) {
            at = (at + 1) & (self.buckets.len() - 1);
        }
        at
    }

    fn put(&mut self, at: usize, bucket: Bucket) -> Result<(), ErrorKind> {
        self.buckets[at] = bucket;
        self.used += 1;
        if self.used * 4 > self.buckets.len() * 3 {
            let larger = filled(Bucket::default(), self.buckets.len() * 2)?;
            for bucket in std::mem::replace(&mut self.buckets, larger)
                .into_iter()
                .filter(|bucket| bucket.number != 0)
            {
                let at = self.probe(bucket.hash, |_| false);
                self.buckets[at] = bucket;
            }
        }
        Ok(())
    }
}

pub struct Shard {
    tables: Vec<HashTable>,
    /// Each board that was seen, packed, and then its address.
    chunks: Vec<Vec<u8>>,
    count: usize,
}

impl Default for Shard {
    fn default() -> Shard {
        let table = HashTable { buckets: vec![Bucket::default(); 4], used: 0 };
        Shard { tables: vec![table; TABLES], chunks: Vec::new(), count: 0 }
    }
}

impl Key {
    pub fn shard(&self) -> usize {
        (self.hash >> 48) as usize % SHARDS
    }

    fn table_and_hash(&self) -> (usize, u32) {
        ((self.hash >> 32) as usize % TABLES, self.hash as u32)
    }
}

impl Shard {
    /// Pulls these keys' buckets into the cache. Here the misses overlap; in `look_up` they would not.
    pub fn fetch<'a>(&self, keys: impl Iterator<Item = &'a Key>) {
        let homes = keys
            .map(Key::table_and_hash)
            .map(|(table, hash)| self.tables[table].buckets[self.tables[table].home(hash)]);
        black_box(homes.fold(0, |all, bucket| all | bucket.number));
    }

    /// The address of an earlier board with this key. If there is none, `remember_at` becomes it.
    pub fn look_up(
        &mut self,
        key: &Key,
        packed: &[u8],
        remember_at: Option<u64>,
    ) -> Result<Option<u64>, ErrorKind> {
        let (table, hash) = key.table_and_hash();
        let table = &mut self.tables[table];
        let board = &packed[key.start as usize..][..key.length as usize];
        let stride = board.len() + ADDRESS;
        let seen = |bucket: Bucket| {
            let index = bucket.number as usize - 1;
            self.chunks[index / CHUNK][index % CHUNK * stride..][..stride].split_at(board.len())
        };
        let at = table.probe(hash, |bucket| bucket.hash == hash && seen(bucket).0 == board);
        if table.buckets[at].number != 0 {
            let mut address = [0; 8];
            address[..ADDRESS].copy_from_slice(seen(table.buckets[at]).1);
            return Ok(Some(u64::from_le_bytes(address)));
        }
        if let Some(address) = remember_at {
            let number = u32::try_from(self.count + 1).map_err(|_| ErrorKind::IndexFull)?;
            if self.count / CHUNK == self.chunks.len() {
                let mut chunk = Vec::new();
                reserve(&mut chunk, CHUNK * stride)?;
                self.chunks.push(chunk);
            }
            let chunk = &mut self.chunks[self.count / CHUNK];
            chunk.extend_from_slice(board);
            chunk.extend_from_slice(&address.to_le_bytes()[..ADDRESS]);
            self.count += 1;
            table.put(at, Bucket { hash, number })?;
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::rule::board::Board;

    #[test]
    fn it_remembers_what_a_plain_map_does() {
        let mut rng = fastrand::Rng::with_seed(10);
        let mut index = Shard::default();
        let maker = KeyMaker::new(false);
        let mut plain = HashMap::new();
        for address in (1 << 50)..(1 << 50) + 200_000 {
            let mut cells = [b".0_-*"[rng.usize(..5)]; 81];
            for _ in 0..2 {
                cells[rng.usize(..81)] = rng.u8(b'1'..=b'9');
            }
            // A weak hash makes different boards collide.
            let mut packed = Vec::new();
            let key = maker.key(&cells, &[], &mut packed);
            let key = Key { hash: key.hash & 0x3_FFFF_0000, ..key };
            let first = *plain.entry(Board::from_cells(&cells)).or_insert(address);
            assert_eq!(
                index.look_up(&key, &packed, Some(address)).ok(),
                Some((first != address).then_some(first))
            );
        }
        assert!(plain.len() > 2 * CHUNK);
    }
}
