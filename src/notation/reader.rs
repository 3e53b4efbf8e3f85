//! The one reader of boards that every format uses, for one column of one batch.
//!
//! It takes a word of one-byte symbols through the alphabet's table, and other text through a
//! [`Stencil`] once it has seen how that is spelled. Whatever those decline goes to [`parse::field`],
//! which defines the right answer.

use super::alphabet::Alphabet;
use super::parse;
use super::parse_error::ParseError;
use super::stencil::{Stencil, Syntax};
use crate::rule::kernel::Kernel;

/// How many ways of spelling are kept at once, for a column that mixes them.
const MOST_STENCILS: usize = 3;

pub struct BoardReader<'a> {
    pub alphabet: &'a Alphabet,
    /// The newest first.
    stencils: Vec<Stencil>,
    /// How many boards had to be read carefully.
    misses: u32,
}

impl<'a> BoardReader<'a> {
    pub fn new(alphabet: &'a Alphabet) -> BoardReader<'a> {
        BoardReader { alphabet, stencils: Vec::new(), misses: 0 }
    }

    /// Reads a trimmed field into `cells`, as [`parse::field`] would.
    #[inline]
    pub fn read(
        &mut self,
        kernel: Kernel,
        field: &[u8],
        cells: &mut [u8],
    ) -> Result<(), ParseError> {
        let is_read = if field.len() == cells.len() {
            kernel.translate(self.alphabet.narrow(), field, cells)
        } else {
            kernel.vectorised(
                #[inline(always)]
                |kernel| self.read_exactly(kernel, field, field.len(), cells),
            )
        };
        if !is_read {
            cells.copy_from_slice(&parse::field(field, self.alphabet)?);
            self.learn(field, cells, Syntax::Free);
        }
        Ok(())
    }

    /// Reads the first `length` bytes of `text`, if they are spelled like a board that it has learnt.
    /// It is fast only inside [`Kernel::vectorised`].
    #[inline(always)]
    pub fn read_exactly(
        &mut self,
        kernel: Kernel,
        text: &[u8],
        length: usize,
        cells: &mut [u8],
    ) -> bool {
        for stencil in &mut self.stencils {
            if stencil.read(kernel, text, length, cells) {
                return true;
            }
        }
        false
    }

    /// The same for a board that `text` starts with, and that ends in decoration. Returns its length.
    #[inline(always)]
    pub fn read_start(&mut self, kernel: Kernel, text: &[u8], cells: &mut [u8]) -> Option<usize> {
        for stencil in &mut self.stencils {
            if let Some(length) = stencil.read_start(kernel, text, cells) {
                return Some(length);
            }
        }
        None
    }

    /// Counts a board that was read carefully, and says whether to learn from it. That costs more than
    /// reading it did, so in text that no stencil fits it is tried ever more rarely.
    pub fn is_time_to_learn(&mut self) -> bool {
        self.misses += 1;
        self.misses <= 8 || self.misses.is_power_of_two()
    }

    /// Learns how `model` is spelled, which was read as `cells`, if it is time to.
    pub fn learn(&mut self, model: &[u8], cells: &[u8], syntax: Syntax) {
        if self.is_time_to_learn() {
            self.learn_now(model, cells, syntax);
        }
    }

    /// Returns whether a stencil could be made.
    pub fn learn_now(&mut self, model: &[u8], cells: &[u8], syntax: Syntax) -> bool {
        let earlier = self.stencils.first_mut();
        if earlier.is_some_and(|it| it.is_made_for(model, syntax)) {
            return true;
        }
        let earlier = self.stencils.first();
        let Some(stencil) = Stencil::new(model, cells, self.alphabet, syntax, earlier) else {
            return false;
        };
        self.stencils.insert(0, stencil);
        self.stencils.truncate(MOST_STENCILS);
        true
    }

    /// Forgets its stencils but for what they know about wide symbols, and learns this one.
    pub fn learn_only(&mut self, model: &[u8], cells: &[u8], syntax: Syntax) -> bool {
        let is_learnt = self.learn_now(model, cells, syntax);
        self.stencils.truncate(1);
        is_learnt
    }
}

#[test]
fn each_field_is_read_as_the_parser_reads_it() {
    use crate::rule::{grid::Grid, size::Size};
    use crate::testing::{random_sized_board, spelled};
    let mut rng = fastrand::Rng::with_seed(14);
    let (mut misses, mut all) = (0, 0);
    for _ in 0..300 {
        let size = Size::new([4, 6, 9, 9, 9, 9, 12, 16, 25][rng.usize(..9)]).unwrap();
        let blank = [".", "0", "_", "-", "null", "x", "-1", "□", "·"][rng.usize(..9)];
        let alphabet = Alphabet::with_blank(size, blank.as_bytes());
        let mut reader = BoardReader::new(&alphabet);
        let (style, kernel) = (rng.u64(..), rng.choice(Kernel::available()).unwrap());
        for _ in 0..30 {
            let mut field =
                spelled(size, &random_sized_board(size, &mut rng), blank, style).into_bytes();
            if rng.u8(..3) == 0 {
                let at = rng.usize(..field.len());
                let odd = [rng.u8(..), 0xC0, b'1', b'-', b'.', b',', b' '][rng.usize(..7)];
                field.splice(at..at + rng.usize(..2), rng.bool().then_some(odd));
            }
            let mut cells = vec![0; size.cells()];
            let found =
                reader.read(kernel, &field, &mut cells).map(|()| Grid::from_cells(size, &cells));
            let expected =
                parse::field(&field, &alphabet).map(|cells| Grid::from_cells(size, &cells));
            assert_eq!(found, expected, "{}", field.escape_ascii());
            all += u32::from(found.is_ok());
        }
        misses += reader.misses;
    }
    assert!(misses * 4 < all, "{misses} of {all} boards were read carefully");
}
