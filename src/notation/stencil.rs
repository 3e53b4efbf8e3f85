//! The fast path for boards that are spelled out: arrays, columns of cells, grids, spaced digits.
//!
//! A program prints every board in the same way, so the decoration stays in place and only the cells
//! change. A stencil is made from one board that was read carefully. Later text that has the same
//! bytes everywhere but in the holes is squeezed down to its cells, 16 bytes at a time:
//!
//! ```text
//! model    [[5, 3, 0, 0, 7,
//! holes    ..#..#..#..#..#.
//! text     [[0, 9, 8, 0, 1,   the same outside the holes
//! squeezed 09801
//! ```
//!
//! Where cells differ in width, the text is [narrowed](super::narrowing) first.

use super::alphabet::Alphabet;
use super::narrowing::{Narrowing, SLACK, code_of};
use super::symbols::{decoration_length, is_ruler, whole_number};
use crate::rule::cell::{Cells, character_of, digit_of};
use crate::rule::kernel::Kernel;
use crate::rule::kernel::sixteen::Sixteen;
use crate::rule::kernel::translate::ByteMap;
use crate::rule::kernel::window::WINDOW;
use crate::rule::size::MAX_CELLS;

/// For each cell: more than a JSON array takes with a cell to a line, deeply indented.
const LONGEST_PER_CELL: usize = 50;

/// What the text around a board allows in a hole.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Free,
    /// Only what JSON has outside a string: a number, or `null`.
    JsonValues,
    /// The cells have fixed places between these separators, so an empty place is a blank.
    Separated(u8),
}

pub struct Stencil {
    chunks: Vec<Chunk>,
    /// That of a narrowed text.
    length: usize,
    cell_count: usize,
    /// From a byte in a hole to its cell.
    cells: ByteMap,
    /// That is of no use for a 9x9 board of digits and dots, which stand for themselves.
    has_plain_holes: bool,
    /// So many blanks in a row could also be a ruler, which only the parser can tell. `None` if the
    /// blanks cannot draw one.
    ruler_length: Option<usize>,
    syntax: Syntax,
    narrowing: Narrowing,
    /// The model's last byte, and how often it has that. This finds the end of a text of varying width.
    last_byte: (u8, u32),
    scratch: Box<Scratch>,
}

struct Scratch {
    padded: Vec<u8>,
    narrowed: [Vec<u8>; 2],
    /// Each chunk writes 16 bytes, and the next one overwrites what was not a cell.
    squeezed: [u8; MAX_CELLS.next_power_of_two() + 16],
}

struct Chunk {
    offset: usize,
    /// The model's 16 bytes from there, and a mask that is zero over the holes.
    model: [u8; 16],
    fixed: [u8; 16],
    /// The positions of the holes, and the cell that the first of them is.
    holes: [u8; 16],
    first_cell: usize,
}

impl Stencil {
    /// The stencil of text that was read as `cells`, if those are just its symbols. It also knows the
    /// wide symbols of an `earlier` one.
    pub fn new(
        model: &[u8],
        cells: &[u8],
        alphabet: &Alphabet,
        syntax: Syntax,
        earlier: Option<&Stencil>,
    ) -> Option<Stencil> {
        (model.len() <= LONGEST_PER_CELL * cells.len()).then_some(())?;
        let with = |decimals| Model::of(model, cells, alphabet, syntax, earlier, decimals);
        let Model { bytes, holes, mut narrowing, has_fixed_decimals } = with(Decimals::Fixed)
            .filter(|it| !(it.has_fixed_decimals && it.narrowing.is_needed()))
            .or_else(|| with(Decimals::Narrowed))?;
        let longest_run = holes.split(|is_hole| !is_hole).map(<[bool]>::len).max()?;
        let side = alphabet.size().side();
        // Groups of cells on one line could also be a list of numbers.
        if (2..side).contains(&longest_run) && !model.contains(&b'\n') {
            return None;
        }
        if longest_run > 1 && narrowing.needs_separators() {
            narrowing = Narrowing::default();
        }
        let mut map = ByteMap::EMPTY;
        let fits = |byte: u8| match syntax {
            Syntax::JsonValues => byte.is_ascii_digit(),
            _ if has_fixed_decimals => byte.is_ascii_digit(),
            // These would need an escape in JSON or XML, or could make a comment of a row.
            _ => !b"\\<&#%/".contains(&byte) && syntax != Syntax::Separated(byte),
        };
        // Rulers are rare as blanks, so they are only taken from a model that has them.
        let has_ruler_marks =
            bytes.iter().zip(&holes).any(|(&byte, &is_hole)| is_hole && is_ruler(&[byte]));
        for byte in (0..128).filter(|&byte| alphabet.is_cell(byte)) {
            if fits(byte) && (has_ruler_marks || !is_ruler(&[byte])) {
                map.set(byte, alphabet.narrow().get(byte));
            }
        }
        for digit in (0..=side as u8).filter(|_| narrowing.is_needed()) {
            map.set(code_of(digit), character_of(digit));
        }
        let has_plain_holes =
            !narrowing.is_needed() && b".0123456789".iter().all(|&it| map.get(it) == it);
        let last = *model.last()?;
        let mut stencil = Stencil {
            chunks: chunks(&bytes, &holes)?,
            length: bytes.len(),
            cell_count: cells.len(),
            cells: map,
            has_plain_holes,
            ruler_length: has_ruler_marks.then_some(if (4..side).contains(&longest_run) {
                longest_run
            } else {
                side
            }),
            syntax,
            narrowing,
            last_byte: (last, model.iter().filter(|&&byte| byte == last).count() as u32),
            scratch: Box::new(Scratch {
                padded: Vec::new(),
                narrowed: Default::default(),
                squeezed: [0; _],
            }),
        };
        // Whatever else is odd about the model shows in that it does not fit its own stencil.
        let again = stencil.cells_of(model)?;
        again
            .into_iter()
            .map(digit_of)
            .eq(cells.iter().map(|&cell| digit_of(cell)))
            .then_some(stencil)
    }

    /// Whether it reads all of this text already.
    pub fn is_made_for(&mut self, text: &[u8], syntax: Syntax) -> bool {
        syntax == self.syntax && self.cells_of(text).is_some()
    }

    /// Reads all of this text, from outside [`Kernel::vectorised`].
    fn cells_of(&mut self, text: &[u8]) -> Option<Vec<u8>> {
        let mut cells = vec![0; self.cell_count];
        let is_read = Kernel::best().vectorised(
            #[inline(always)]
            |kernel| self.read(kernel, text, text.len(), &mut cells),
        );
        is_read.then_some(cells)
    }

    /// Reads the board that `text` starts with into `cells`, if that is spelled like the model, and
    /// returns its length. The model must end in decoration. It is fast only inside [`Kernel::vectorised`].
    #[inline(always)]
    pub fn read_start(&mut self, kernel: Kernel, text: &[u8], cells: &mut [u8]) -> Option<usize> {
        let length =
            if self.narrowing.is_needed() { self.end_in(kernel, text)? } else { self.length };
        self.read(kernel, text, length, cells).then_some(length)
    }

    /// Just after the model's last byte has occurred as often as in the model.
    #[inline(always)]
    fn end_in(&self, kernel: Kernel, text: &[u8]) -> Option<usize> {
        let (byte, mut left) = self.last_byte;
        for start in (0..text.len()).step_by(WINDOW).take(self.length) {
            // The last window moves back to fit, and leaves out the bytes that it shares.
            let at = start.min(text.len().checked_sub(WINDOW)?);
            let mut found = kernel.positions(text[at..].first_chunk()?, [byte]) >> (start - at);
            if found.count_ones() >= left {
                for _ in 1..left {
                    // Clears the lowest bit: 0b1100 & 0b1011 is 0b1000.
                    found &= found - 1;
                }
                return Some(start + found.trailing_zeros() as usize + 1);
            }
            left -= found.count_ones();
        }
        None
    }

    /// Reads the first `length` bytes of `text` into `cells`. Returns whether they are spelled like the model.
    #[inline(always)]
    pub fn read(&mut self, kernel: Kernel, text: &[u8], length: usize, cells: &mut [u8]) -> bool {
        self.squeeze(kernel, text, length).is_some() && {
            let squeezed = &self.scratch.squeezed[..self.cell_count];
            if self.has_plain_holes
                && let (Ok(board), Ok(cells)) =
                    (<&Cells>::try_from(squeezed), <&mut Cells>::try_from(&mut *cells))
                && kernel.has_digits_and_dots(board)
            {
                *cells = *board;
                return true;
            }
            kernel.translate(&self.cells, squeezed, cells)
                && self.ruler_length.is_none_or(|length| !squeezed.chunks(length).any(is_ruler))
        }
    }

    #[inline(always)]
    fn squeeze(&mut self, kernel: Kernel, text: &[u8], length: usize) -> Option<()> {
        let Scratch { padded, narrowed, squeezed } = &mut *self.scratch;
        let mut board = text.get(..length)?;
        if self.narrowing.is_needed() {
            let text = if text.len() < length + SLACK {
                padded.clear();
                padded.extend_from_slice(board);
                padded.resize(length + SLACK, 0);
                padded
            } else {
                text
            };
            board = self.narrowing.apply(kernel, text, length, narrowed)?;
        }
        (board.len() == self.length).then_some(())?;
        let mut differences = Sixteen::new(kernel, &[0; 16]);
        for chunk in &self.chunks {
            let bytes = Sixteen::new(kernel, board.get(chunk.offset..)?.first_chunk()?);
            differences = differences
                .or(bytes.xor(bytes.sibling(&chunk.model)).and(bytes.sibling(&chunk.fixed)));
            squeezed[chunk.first_cell % MAX_CELLS.next_power_of_two()..][..16]
                .copy_from_slice(&bytes.pick(&chunk.holes).bytes());
        }
        (differences.positions_of(0) == 0xFFFF).then_some(())
    }
}

/// What becomes of the `.0` after a digit.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Decimals {
    /// It is decoration, which is quickest, but only fits if every cell is as wide.
    Fixed,
    Narrowed,
}

/// A model with one byte for each cell.
struct Model {
    bytes: Vec<u8>,
    holes: Vec<bool>,
    narrowing: Narrowing,
    has_fixed_decimals: bool,
}

impl Model {
    /// Finds the symbols word by word. A line that only draws a ruler has none, and nor has a name such
    /// as `np.int64` before a bracket.
    fn of(
        text: &[u8],
        cells: &[u8],
        alphabet: &Alphabet,
        syntax: Syntax,
        earlier: Option<&Stencil>,
        decimals: Decimals,
    ) -> Option<Model> {
        let narrowing = earlier
            .filter(|it| it.syntax == syntax)
            .map(|it| it.narrowing.clone())
            .unwrap_or_default();
        let (bytes, holes) = (Vec::with_capacity(text.len()), Vec::with_capacity(text.len()));
        let mut model = Model { bytes, holes, narrowing, has_fixed_decimals: false };
        let is_packed = is_packed(text, cells);
        let is_gap =
            |rest: &[u8]| decoration_length(rest) > 0 || syntax == Syntax::Separated(rest[0]);
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            if line.len() < text.len() && is_ruler(&super::symbols::without_decoration(line)) {
                model.push_fixed(line);
                continue;
            }
            let (mut rest, mut follows_a_border) = (line, true);
            while let [byte, ..] = *rest {
                if is_gap(rest) {
                    if let Syntax::Separated(separator) = syntax {
                        if follows_a_border && [separator, b'\r', b'\n'].contains(&byte) {
                            model.narrowing.empty_between = Some(separator);
                            model.push_hole(code_of(0));
                        }
                        follows_a_border = byte == separator;
                    }
                    model.push_fixed(rest.split_off(..decoration_length(rest).max(1))?);
                    continue;
                }
                follows_a_border = false;
                let word = rest.split_off(
                    ..(1..rest.len()).find(|&at| is_gap(&rest[at..])).unwrap_or(rest.len()),
                )?;
                if word.len() == 1 && alphabet.is_cell(byte) {
                    model.push_hole(byte);
                } else if word.len() > 1 && byte.is_ascii_alphabetic() && rest.starts_with(b"(") {
                    model.push_fixed(word);
                } else if matches!(word, b"null" | b"None") {
                    model.push_symbol(word, b'.')?;
                } else if let Some(cell) = alphabet.cell(word).filter(|_| !is_packed) {
                    if word.len() > 1 && whole_number(word).len() == 1 {
                        model.push_float(word, decimals)?;
                    } else {
                        model.push_symbol(word, cell)?;
                    }
                } else {
                    for character in super::symbols::characters(word) {
                        model.push_symbol(character, alphabet.cell(character)?)?;
                    }
                }
            }
        }
        (model.holes.iter().filter(|&&is_hole| is_hole).count() == cells.len()).then_some(model)
    }

    fn push_fixed(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.bytes.push(byte);
            self.holes.push(false);
        }
    }

    fn push_hole(&mut self, byte: u8) {
        self.bytes.push(byte);
        self.holes.push(true);
    }

    /// One digit and its decimals.
    fn push_float(&mut self, word: &[u8], decimals: Decimals) -> Option<()> {
        self.push_hole(word[0]);
        match decimals {
            Decimals::Fixed => {
                self.has_fixed_decimals = true;
                self.push_fixed(&word[1..]);
                Some(())
            }
            Decimals::Narrowed => self.narrowing.learn_decimals(&word[1..]),
        }
    }

    fn push_symbol(&mut self, symbol: &[u8], cell: u8) -> Option<()> {
        if let [byte] = *symbol {
            self.push_hole(byte);
        } else {
            self.narrowing.learn(symbol, digit_of(cell))?;
            self.push_hole(code_of(digit_of(cell)));
        }
        Some(())
    }
}

/// Whether the text is too short to have a separator after each cell. Then `53.` is three cells, not 53.0.
fn is_packed(text: &[u8], cells: &[u8]) -> bool {
    text.iter().filter(|&&byte| !byte.is_ascii_alphanumeric() && byte != b'.').count()
        < cells.len() - 1
}

fn chunks(model: &[u8], holes: &[bool]) -> Option<Vec<Chunk>> {
    let (mut chunks, mut first_cell) = (Vec::new(), 0);
    for start in (0..model.len()).step_by(16) {
        // The last chunk moves back to fit, and leaves out the holes that it shares.
        let offset = start.min(model.len().checked_sub(16)?);
        let fixed = std::array::from_fn(|at| if holes[offset + at] { 0 } else { 0xFF });
        let model = *model[offset..].first_chunk()?;
        let mut chunk = Chunk { offset, model, fixed, holes: [0; 16], first_cell };
        for at in (start - offset..16).filter(|&at| holes[offset + at]) {
            chunk.holes[first_cell - chunk.first_cell] = at as u8;
            first_cell += 1;
        }
        chunks.push(chunk);
    }
    Some(chunks)
}
