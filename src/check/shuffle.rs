//! Puts boards under random symmetries, to make more training data of the same puzzles.

use super::direct::in_batches;
use super::options::Options;
use crate::allocation::filled;
use crate::error::{Error, ErrorKind};
use crate::format::memory::Boards;
use crate::rule::cell::character_of;
use crate::rule::kernel::Kernel;
use crate::rule::size::{MAX_SIDE, Size};
use crate::rule::symmetry::Arrangement;

impl Boards<'_> {
    /// Each board under a random symmetry of its own, with a byte for each cell and 0 for a blank, and whether
    /// it was well-formed. One that was not is all blanks.
    ///
    /// A symmetry depends only on the seed and the board's index. So with the same seed, solutions still fit
    /// their puzzles, on any number of threads.
    ///
    /// ```
    /// let (cells, are_well_formed) = ninefold::Boards::digits(&[7; 81]).shuffle(1, &Default::default())?;
    /// assert!(are_well_formed[0] && cells.iter().all(|&digit| digit == cells[0]));
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`validate`](Self::validate), and under any rule but the classic one.
    pub fn shuffle(&self, seed: u64, options: &Options) -> Result<(Vec<u8>, Vec<bool>), Error> {
        if !options.rule()?.is_classic() || self.has_maps() {
            return Err(ErrorKind::NotUnderThisRule { what: "shuffles" }.into());
        }
        let (kernel, size) = (options.kernel.unwrap_or_else(Kernel::best), options.alphabet.size());
        let count = self.count(size)?;
        let (mut digits, mut are_sound) = (filled(0, count * size.cells())?, filled(false, count)?);
        in_batches(
            count,
            |rows| digits.chunks_mut(rows * size.cells()).zip(are_sound.chunks_mut(rows)),
            options,
            |indices, batch, (digits, are_sound)| {
                self.fill(None, indices.clone(), kernel, &options.alphabet, batch);
                for (row, shuffled) in digits.chunks_exact_mut(size.cells()).enumerate() {
                    if let Ok(board) = batch.board(row) {
                        Random::of(seed, indices.start + row).shuffle(size, board, shuffled);
                        are_sound[row] = true;
                    }
                }
            },
        )?;
        Ok((digits, are_sound))
    }
}

/// The SplitMix64 generator.
struct Random(u64);

impl Random {
    /// Mixing twice keeps the streams of neighbouring seeds and indices apart.
    fn of(seed: u64, index: usize) -> Random {
        Random(Random(Random(seed).next() ^ index as u64).next())
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    /// The numbers below `count`, in a random order.
    #[inline(always)]
    fn order(&mut self, count: usize) -> [u8; MAX_SIDE] {
        let mut order = [0; MAX_SIDE];
        for last in 1..count {
            let place = (((self.next() >> 32) * (last as u64 + 1)) >> 32) as usize;
            order[last] = order[place];
            order[place] = last as u8;
        }
        order
    }

    /// An order of `bands` times `width` lines that keeps each band together.
    #[inline(always)]
    fn lines(&mut self, bands: usize, width: usize) -> [u8; MAX_SIDE] {
        let mut lines = [0; MAX_SIDE];
        for (number, band) in self.order(bands)[..bands].iter().enumerate() {
            for (line, within) in lines[number * width..][..width].iter_mut().zip(self.order(width))
            {
                *line = band * width as u8 + within;
            }
        }
        lines
    }

    fn shuffle(&mut self, size: Size, board: &[u8], shuffled: &mut [u8]) {
        let (high, wide) = (size.box_rows(), size.box_columns());
        let (rows, columns) = (self.lines(wide, high), self.lines(high, wide));
        let arrangement =
            Arrangement::new(size, &rows, &columns, high == wide && self.next() & 1 == 1);
        let mut labels = [0; 256];
        for (digit, label) in (1..=size.side() as u8).zip(self.order(size.side())) {
            labels[usize::from(character_of(digit))] = label + 1;
        }
        let cells = arrangement.sources(size.side()).enumerate();
        cells.for_each(|(index, source)| shuffled[index] = labels[usize::from(board[source])]);
    }
}

#[test]
fn every_symmetry_comes_up_and_solutions_still_fit() {
    use crate::testing::{every_size, sized_grid};
    let mut rng = fastrand::Rng::with_seed(62);
    let shuffled = |size, board: &[u8], count| {
        let options = Options { alphabet: crate::Alphabet::usual(size), ..Options::default() };
        let digits = Boards::texts(&vec![board; count]).shuffle(5, &options).unwrap().0;
        Vec::from_iter(
            digits
                .chunks(size.cells())
                .map(|it| Vec::from_iter(it.iter().map(|&it| character_of(it)))),
        )
    };
    for size in every_size() {
        let grid = sized_grid(size, &mut rng);
        let puzzle = Vec::from_iter(grid.iter().map(|&cell| if rng.bool() { cell } else { b'.' }));
        for (puzzle, grid) in shuffled(size, &puzzle, 9).iter().zip(shuffled(size, &grid, 9)) {
            assert!(
                crate::rule::cell::fills_in(puzzle, &grid)
                    && crate::rule::conflict::keeps_the_rule(size, &grid)
            );
        }
    }
    // The 288 full grids of 4x4 fall into two classes, of 96 and of 192.
    let class = |grid: &[u8]| {
        std::collections::HashSet::<_>::from_iter(shuffled(Size::new(4).unwrap(), grid, 5000)).len()
    };
    assert_eq!([class(b"1234341221434321"), class(b"1234341223414123")], [96, 192]);
}
