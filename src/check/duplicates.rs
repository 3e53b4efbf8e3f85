//! Remembers boards, exactly, and where each was first seen.

use std::hash::BuildHasher;

use hashbrown::hash_table::{Entry, HashTable};

use crate::rule::cell::{Cells, digit_of};

/// Tables grow one at a time, so that the old and the new copy never take much room together.
const TABLES: usize = 64;
const CHUNK: usize = 1 << 16;

/// Two cells to a byte.
type Packed = [u8; 41];

#[derive(Clone, Copy)]
pub struct Key {
    packed: Packed,
    hash: u64,
}

/// Makes keys, on any thread.
#[derive(Default)]
pub struct KeyMaker(foldhash::fast::RandomState);

impl KeyMaker {
    pub fn key(&self, cells: &Cells) -> Key {
        let mut packed = [digit_of(cells[80]); 41];
        for at in 0..40 {
            packed[at] = digit_of(cells[at]) | digit_of(cells[at + 40]) << 4;
        }
        Key { packed, hash: self.0.hash_one(packed) }
    }
}

struct Seen {
    packed: Packed,
    place: [u8; 7],
}

#[derive(Clone, Copy)]
struct Link {
    /// Enough of the hash to grow a table without looking at the boards.
    hash: u32,
    index: u32,
}

pub struct Index {
    tables: Vec<HashTable<Link>>,
    chunks: Vec<Vec<Seen>>,
    count: usize,
}

pub struct Full;

impl Default for Index {
    fn default() -> Index {
        Index { tables: vec![HashTable::new(); TABLES], chunks: Vec::new(), count: 0 }
    }
}

impl Index {
    /// The place of an earlier board with this key. If there is none, `remember_at` becomes it.
    pub fn look_up(&mut self, key: &Key, remember_at: Option<u64>) -> Result<Option<u64>, Full> {
        let (table, hash) = (&mut self.tables[(key.hash >> 32) as usize % TABLES], key.hash as u32);
        let widened = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let seen =
            |link: &Link| &self.chunks[link.index as usize / CHUNK][link.index as usize % CHUNK];
        let is_same = |link: &Link| link.hash == hash && seen(link).packed == key.packed;
        match (table.entry(widened(hash), is_same, |link| widened(link.hash)), remember_at) {
            (Entry::Occupied(link), _) => {
                let mut place = [0; 8];
                place[..7].copy_from_slice(&seen(link.get()).place);
                return Ok(Some(u64::from_le_bytes(place)));
            }
            (Entry::Vacant(vacant), Some(place)) => {
                vacant.insert(Link { hash, index: u32::try_from(self.count).map_err(|_| Full)? });
                if self.count.is_multiple_of(CHUNK) {
                    self.chunks.push(Vec::with_capacity(CHUNK));
                }
                let [place @ .., _] = place.to_le_bytes();
                self.chunks[self.count / CHUNK].push(Seen { packed: key.packed, place });
                self.count += 1;
            }
            (Entry::Vacant(_), None) => {}
        }
        Ok(None)
    }
}

/// An input's share of the places, which number the lines of all inputs end to end.
pub struct Origin {
    pub name: String,
    /// The place of its line 0.
    pub base: u64,
    pub is_against: bool,
}

/// The input and the line that a place stands for.
pub fn locate(origins: &[Origin], place: u64) -> (&Origin, u64) {
    let origin = &origins[origins.partition_point(|origin| origin.base < place) - 1];
    (origin, place - origin.base)
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::rule::board::Board;

    #[test]
    fn it_remembers_what_a_plain_map_does() {
        let mut rng = fastrand::Rng::with_seed(10);
        let (mut index, maker, mut plain) = (Index::default(), KeyMaker::default(), HashMap::new());
        for place in (1 << 50)..(1 << 50) + 200_000 {
            let mut cells = [b".0_-*"[rng.usize(..5)]; 81];
            (0..2).for_each(|_| cells[rng.usize(..81)] = rng.u8(b'1'..=b'9'));
            // A weak hash makes different boards collide.
            let key = maker.key(&cells);
            let key = Key { hash: key.hash & 0x3_0000_FFFF, ..key };
            let first = *plain.entry(Board::from_cells(&cells)).or_insert(place);
            assert_eq!(
                index.look_up(&key, Some(place)).ok(),
                Some((first != place).then_some(first))
            );
        }
        assert!(plain.len() > 2 * CHUNK);
    }
}
