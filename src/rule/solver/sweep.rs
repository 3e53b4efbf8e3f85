//! Draws the conclusions that need no guess, for sixteen boards at once.
//!
//! For each digit and row, nine bits say in which columns the digit may still go. The code is
//! written for one board and has no branches; each loop over `lane` is there for the compiler to
//! turn into vector instructions.

pub const LANES: usize = 16;
pub const ALL_COLUMNS: u16 = 0o777;

/// Nine rows of column bits, for each lane.
type CellSet = [[u16; LANES]; 9];

#[derive(Default)]
#[repr(align(32))]
pub struct Candidates {
    /// By digit: where it may go. A row with one place left is decided.
    pub places: [CellSet; 9],
    /// The cells that a digit has been decided for.
    pub taken: CellSet,
    /// Open cells with one candidate. The next sweep takes them.
    pub naked: CellSet,
    /// Open cells with two candidates.
    pub pairs: CellSet,
    /// Nonzero while another sweep is likely to decide more.
    pub moving: [u16; LANES],
    /// Nonzero after a contradiction.
    pub dead: [u16; LANES],
}

impl Candidates {
    /// Narrows every digit once, then counts each cell's candidates.
    ///
    /// A lane that ends neither `moving` nor `dead` has at least two candidates in each open cell.
    /// If it has no open cell it is solved: the sweep began with 81 decided cells and found no fault.
    #[inline(always)]
    pub fn sweep(&mut self) {
        let taken_before = self.taken;
        self.dead = [0; LANES];
        self.moving = [0; LANES];
        for places in &mut self.places {
            narrow(places, &mut self.taken, &self.naked, &mut self.dead);
        }
        for (row, taken_before) in taken_before.iter().enumerate() {
            for lane in 0..LANES {
                let (mut once, mut twice, mut thrice) = (0, 0, 0);
                for places in &self.places {
                    let here = places[row][lane];
                    thrice |= twice & here;
                    twice |= once & here;
                    once |= here;
                }
                let taken = self.taken[row][lane];
                let naked = once & !twice & !taken;
                self.naked[row][lane] = naked;
                self.pairs[row][lane] = twice & !thrice & !taken;
                self.dead[lane] |= once ^ ALL_COLUMNS;
                self.moving[lane] |= naked | (taken ^ taken_before[lane]);
            }
        }
    }
}

/// Narrows one digit's places. It loses the cells that other digits have taken, a row in which it is
/// some cell's only candidate keeps just that cell, and then bands and stacks narrow it further.
#[inline(always)]
fn narrow(places: &mut CellSet, taken: &mut CellSet, naked: &CellSet, dead: &mut [u16; LANES]) {
    for lane in 0..LANES {
        let mut rows = [0; 9];
        for row in 0..9 {
            let here = places[row][lane];
            let open = here & !(taken[row][lane] & !if_zero(without_lowest(here)));
            // Of two cells that both need this digit, one is left empty and shows the contradiction.
            let forced = here & naked[row][lane];
            rows[row] = (forced & forced.wrapping_neg()) | (open & if_zero(forced));
        }
        narrow_stacks(&mut rows);
        for band in rows.as_chunks_mut::<3>().0 {
            narrow_band(band);
            dead[lane] |= if_zero(band[0]);
        }
        for row in 0..9 {
            places[row][lane] = rows[row];
            taken[row][lane] |= rows[row] & if_zero(without_lowest(rows[row]));
        }
    }
}

/// Within a band, a digit's three rows take three different boxes. Keeps the places that are part
/// of some such matching, which covers hidden singles in boxes and locked candidates. For example,
/// rows of 0o007, 0o077 and 0o777 become 0o007, 0o070 and 0o700: the first has only one box to take,
/// which leaves the second only one, and so the third.
#[inline(always)]
fn narrow_band(rows: &mut [u16; 3]) {
    const FIRST_OF_BOX: u16 = 0o111;
    let mut boxes = [0; 3];
    let mut next = [0; 3];
    let mut after_next = [0; 3];
    for row in 0..3 {
        boxes[row] = (rows[row] | rows[row] >> 1 | rows[row] >> 2) & FIRST_OF_BOX;
        let twice_around = boxes[row] | boxes[row] << 9;
        next[row] = twice_around >> 3;
        after_next[row] = twice_around >> 6;
    }
    for row in 0..3 {
        rows[row] &= (boxes[row] & matchable(&next, &after_next, row)) * 0b111;
    }
}

/// The same for each stack, whose three bands take three different columns.
#[inline(always)]
fn narrow_stacks(rows: &mut [u16; 9]) {
    let (mut next, mut after_next) = ([0; 3], [0; 3]);
    for band in 0..3 {
        let columns = rows[band * 3] | rows[band * 3 + 1] | rows[band * 3 + 2];
        next[band] = (columns >> 1 & 0o333) | (columns << 2 & 0o444);
        after_next[band] = (columns >> 2 & 0o111) | (columns << 1 & 0o666);
    }
    for (row, places) in rows.iter_mut().enumerate() {
        *places &= matchable(&next, &after_next, row / 3);
    }
}

/// The choices of `chooser` that leave its two partners the two other choices, one each. A bit of
/// `next` or `after_next` says that a partner can take the choice one or two further round.
#[inline(always)]
fn matchable(next: &[u16; 3], after_next: &[u16; 3], chooser: usize) -> u16 {
    let (a, b) = ((chooser + 1) % 3, (chooser + 2) % 3);
    (next[a] & after_next[b]) | (after_next[a] & next[b])
}

#[inline(always)]
fn without_lowest(bits: u16) -> u16 {
    bits & bits.wrapping_sub(1)
}

#[inline(always)]
fn if_zero(bits: u16) -> u16 {
    u16::from(bits == 0).wrapping_neg()
}
