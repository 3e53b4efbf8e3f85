//! The fast path for boards that have a word or a field for each cell. It keeps nothing from one board to
//! the next, and declines whatever is unusual. [`field`](super::field) defines the right answer.
//!
//! Each byte is first replaced by its [class](super::lexer::class). Masks then find the words, 64 bytes at
//! a time, and a shuffle packs their first bytes together:
//!
//! ```text
//! text     [5, 3,  null, 7]
//! gaps     1.11.111....11.1
//! starts   .1..1...1.....1.     no gap, after a gap
//! long     ........1.......     no gap after the start either, so the word is looked up
//! cells    53.7
//! ```

use std::ops::Range;

use super::alphabet::Alphabet;
use super::field;
use super::lexer::class::{GAP, LINE_END, LOWEST_CELL, OPEN, ROW_END};
use super::parse_error::ParseError;
use crate::rule::bits::{all, ones};
use crate::rule::kernel::Kernel;
use crate::rule::kernel::translate::ByteMap;
use crate::rule::size::MAX_CELLS;

const BLOCK: usize = 64;

/// What is packed for a word that is no cell.
const NO_CELL: u8 = LOWEST_CELL - 1;

/// Reads one trimmed field, as [`field::read`] would.
pub fn read(text: &[u8], alphabet: &Alphabet, cells: &mut [u8]) -> Result<(), ParseError> {
    BoardReader::new(Kernel::best(), alphabet).read(text, cells)
}

/// The cells of one trimmed field.
pub fn parse(text: &[u8], alphabet: &Alphabet) -> Result<Vec<u8>, ParseError> {
    let mut cells = vec![0; alphabet.size().cells()];
    read(text, alphabet, &mut cells).map(|()| cells)
}

/// Reads the boards of one alphabet, each in the quickest way that its spelling allows.
pub struct BoardReader<'a> {
    pub alphabet: &'a Alphabet,
    kernel: Kernel,
    /// The class of each byte of the text, and then gaps.
    classes: Vec<u8>,
    /// The cells so far, with room for a block more.
    packed: Vec<u8>,
}

/// How a text keeps its cells apart.
#[derive(Clone, Copy)]
struct Syntax<'a> {
    classes: &'a ByteMap,
    /// The class that must come after whole rows, besides a closing bracket.
    row_end: u8,
    /// Each gap ends a field, so that two together have a blank between them.
    has_fields: bool,
}

impl<'a> BoardReader<'a> {
    pub fn new(kernel: Kernel, alphabet: &'a Alphabet) -> BoardReader<'a> {
        BoardReader { alphabet, kernel, classes: Vec::new(), packed: Vec::new() }
    }

    /// Reads a trimmed field into `cells`, as [`field::read`] would.
    #[inline]
    pub fn read(&mut self, text: &[u8], cells: &mut [u8]) -> Result<(), ParseError> {
        if self.read_quickly(text, cells) {
            Ok(())
        } else {
            field::read(text, self.alphabet, cells)
        }
    }

    /// Returns whether the whole text is a board that has been read.
    #[inline]
    pub fn read_quickly(&mut self, text: &[u8], cells: &mut [u8]) -> bool {
        if text.len() == cells.len() {
            return self.kernel.translate(self.alphabet.narrow(), text, cells);
        } else if text.len() + 1 == cells.len() + self.alphabet.size().side() {
            return self.read_rows(text, cells);
        }
        let row_end = if text.starts_with(b"[") { ROW_END } else { LINE_END };
        let syntax = Syntax { classes: self.alphabet.classes(), row_end, has_fields: false };
        let is_a_gap = |&byte: &u8| (GAP..=LINE_END).contains(&syntax.classes.get(byte));
        (2 * cells.len() - 1..=BLOCK * cells.len()).contains(&text.len())
            && self.pass(text, syntax, cells).is_some_and(|end| text[end..].iter().all(is_a_gap))
    }

    /// Reads a board whose rows are words with one gap between them, as in `53..7.... 6..195...`.
    fn read_rows(&self, text: &[u8], cells: &mut [u8]) -> bool {
        let (side, mut are_gaps) = (self.alphabet.size().side(), true);
        let symbols = &mut [0; MAX_CELLS][..cells.len()];
        for (row, word) in symbols.chunks_exact_mut(side).zip(text.chunks(side + 1)) {
            row.copy_from_slice(&word[..side]);
            are_gaps &= matches!(word[side..], [] | [b' ' | b'|' | b',' | b';' | b'\n']);
        }
        // A row of dashes and stars might be a ruler.
        are_gaps
            && all(text, |byte| (byte != b'-') & (byte != b'*'))
            && self.kernel.translate(self.alphabet.narrow(), symbols, cells)
    }

    /// Reads a board from the first fields of a row, and returns where they end. `classes` has the
    /// alphabet's cells, and [`GAP`] for the separator.
    pub fn read_fields(
        &mut self,
        row: &[u8],
        classes: &ByteMap,
        cells: &mut [u8],
    ) -> Option<usize> {
        self.pass(row, Syntax { classes, row_end: ROW_END, has_fields: true }, cells)
    }

    /// Fills `cells` from the start of the text, and returns where the last of them ends.
    fn pass(&mut self, text: &[u8], syntax: Syntax, cells: &mut [u8]) -> Option<usize> {
        let BoardReader { alphabet, kernel, classes, packed } = self;
        classes.resize(classes.len().max(text.len() + 2 * BLOCK), GAP);
        packed.resize(cells.len() + 2 * BLOCK, 0);
        kernel.translate(syntax.classes, text, &mut classes[..text.len()]);
        classes[text.len()..][..BLOCK].fill(GAP);
        // With a side of 9, this is a ninth of 2^32, rounded up. Multiples of 9 wrap it round to less than itself.
        let step = u32::MAX / alphabet.size().side() as u32 + 1;
        kernel.vectorised(
            #[inline(always)]
            |kernel| {
                let (mut at, mut count) = (0, 0);
                while at <= text.len() {
                    let block: &[u8; BLOCK] = classes[at..].first_chunk()?;
                    let gaps = kernel.positions_in_block(block, [GAP, OPEN, ROW_END, LINE_END]);
                    // Stopping at the block's last gap leaves no word for the next block to finish.
                    let length = (BLOCK - gaps.leading_zeros() as usize).min(text.len() + 1 - at);
                    let in_use = u64::MAX.checked_shr((BLOCK - length) as u32)?;
                    let starts =
                        (gaps << 1 | 1) & in_use & if syntax.has_fields { !0 } else { !gaps };
                    let index_at =
                        |bit: usize| count + (starts & !(!0 << bit)).count_ones() as usize;
                    let end_of = |bit: usize| at + bit + (gaps >> bit).trailing_zeros() as usize;
                    kernel.compress(block, starts, &mut packed[count..]);
                    let foreign = kernel.positions_in_block(block, [0]);
                    let mut words = starts & !gaps & (foreign | !(gaps >> 1));
                    if words & foreign != 0
                        && let Some(bytes) = text[at..].first_chunk()
                    {
                        // `null` is left as the class of its `n`, which is zero.
                        let n = kernel.positions_in_block(bytes, *b"n") & foreign;
                        let u = kernel.positions_in_block(bytes, *b"u");
                        let l = kernel.positions_in_block(bytes, *b"l");
                        words &= !(n & u >> 1 & l >> 2 & l >> 3 & gaps >> 4);
                    }
                    for bit in ones(words) {
                        let cell = long_cell(text, at + bit..end_of(bit), alphabet);
                        packed[index_at(bit)] = if cell == 0 { NO_CELL } else { cell };
                    }
                    let row_ends = kernel.positions_in_block(block, [ROW_END, syntax.row_end]);
                    if ones(row_ends & in_use)
                        .any(|bit| (index_at(bit) as u32).wrapping_mul(step) >= step)
                    {
                        return None;
                    }
                    if count + starts.count_ones() as usize >= cells.len() {
                        let last = ones(starts).nth(cells.len() - count - 1)?;
                        return unpack(packed, cells).then(|| end_of(last));
                    }
                    (at, count) = (at + length, count + starts.count_ones() as usize);
                }
                None
            },
        )
    }
}

/// The cell for a word, or zero. The first two arms spare a table of floats a fifth of its time.
#[inline(always)]
fn long_cell(text: &[u8], word: Range<usize>, alphabet: &Alphabet) -> u8 {
    match &text[word.clone()] {
        b"null" => b'.',
        &[digit @ b'0'..=b'9', b'.', b'0'] => alphabet.narrow().get(digit),
        // These are the doubled quote of a CSV field, not an empty string.
        b"\"\"" | b"''" if matches!(text[..word.start], [.., b']' | b'}']) => 0,
        [b'"', symbol @ .., b'"'] | [b'\'', symbol @ .., b'\''] | symbol => {
            alphabet.cell(symbol).unwrap_or(0)
        }
    }
}

/// Copies the cells, with a blank for each `null` and for the gap of each empty field. Returns whether all are cells.
#[inline(always)]
fn unpack(packed: &[u8], cells: &mut [u8]) -> bool {
    for (cell, &class) in cells.iter_mut().zip(packed) {
        *cell = if class <= GAP { b'.' } else { class };
    }
    all(cells, |cell| cell >= LOWEST_CELL)
}

#[test]
fn the_vector_pass_reads_what_the_lexer_reads() {
    use crate::rule::size::Size;
    use crate::testing::{random_sized_board, spelled};
    let mut rng = fastrand::Rng::with_seed(14);
    let mut quick = 0;
    for _ in 0..10_000 {
        let size = Size::new([4, 6, 9, 9, 9, 9, 12, 16, 25][rng.usize(..9)]).unwrap();
        let blank = [".", "0", "_", "-", "null", "x", "-1", "□", "·"][rng.usize(..9)];
        let alphabet = Alphabet::with_blank(size, blank.as_bytes());
        let board = random_sized_board(size, &mut rng);
        let mut text = spelled(size, &board, blank, rng.u64(..)).into_bytes();
        for _ in 0..rng.usize(..3) {
            let at = rng.usize(..text.len());
            let odd = [rng.u8(..), b'1', b'-', b'.', b',', b' ', b']', b'\n'][rng.usize(..8)];
            text.splice(at..at + rng.usize(..2), rng.bool().then_some(odd));
        }
        let expected = field::parse(&text, &alphabet);
        for kernel in Kernel::available() {
            let (mut reader, mut cells) =
                (BoardReader::new(kernel, &alphabet), vec![0; size.cells()]);
            quick += usize::from(reader.read_quickly(&text, &mut cells));
            let found = reader.read(&text, &mut cells).map(|()| cells);
            assert_eq!(found, expected, "{}", text.escape_ascii());
        }
    }
    assert!(quick > 3000 * Kernel::available().len(), "only {quick} took the vector pass");
}
