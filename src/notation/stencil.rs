//! The fast path for boards that are spelled out: arrays, 81 columns, grids, spaced digits.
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

use crate::rule::cell::Cells;
use crate::rule::kernel::Kernel;
use crate::rule::kernel::sixteen::Sixteen;

/// More than a JSON array takes with a cell to a line, deeply indented.
const LONGEST: usize = 4096;

pub struct Stencil {
    chunks: Vec<Chunk>,
    length: usize,
    /// The lowest byte that may show through a hole.
    lowest_cell: u8,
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

/// Only digits and dots are cells here. The other blanks also draw rulers.
fn is_hole(byte: u8) -> bool {
    byte.is_ascii_digit() | (byte == b'.')
}

impl Stencil {
    /// The stencil of text that was read as `cells`, if those are just its digits and dots.
    pub fn new(model: &[u8], cells: &Cells) -> Option<Stencil> {
        if model.len() > LONGEST || !model.iter().copied().filter(|&byte| is_hole(byte)).eq(*cells)
        {
            return None;
        }
        let (mut chunks, mut first_cell) = (Vec::new(), 0);
        for start in (0..model.len()).step_by(16) {
            // The last chunk moves back to fit, and leaves out the holes that it shares.
            let offset = start.min(model.len() - 16);
            let bytes: [u8; 16] = *model[offset..].first_chunk()?;
            let fixed = bytes.map(|byte| if is_hole(byte) { 0 } else { 0xFF });
            let mut chunk = Chunk { offset, model: bytes, fixed, holes: [0; 16], first_cell };
            for at in (start - offset..16).filter(|&at| is_hole(bytes[at])) {
                chunk.holes[first_cell - chunk.first_cell] = at as u8;
                first_cell += 1;
            }
            chunks.push(chunk);
        }
        Some(Stencil { chunks, length: model.len(), lowest_cell: b'.' })
    }

    /// Makes it decline a dot.
    pub fn for_digits_only(self) -> Stencil {
        Stencil { lowest_cell: b'0', ..self }
    }

    /// The length of the text that it matches.
    pub fn length(&self) -> usize {
        self.length
    }

    /// The cells of the board that `text` starts with, if that is spelled like the model. It is fast
    /// only inside [`Kernel::vectorised`].
    #[inline(always)]
    pub fn read(&self, kernel: Kernel, text: &[u8]) -> Option<Cells> {
        let text = text.get(..self.length)?;
        // Each chunk writes 16 bytes, and the next one overwrites what was not a cell.
        let mut squeezed = [0; 128 + 16];
        let mut differences = Sixteen::new(kernel, &[0; 16]);
        for chunk in &self.chunks {
            let bytes = Sixteen::new(kernel, text.get(chunk.offset..)?.first_chunk()?);
            differences = differences
                .or(bytes.xor(bytes.sibling(&chunk.model)).and(bytes.sibling(&chunk.fixed)));
            squeezed[chunk.first_cell % 128..][..16]
                .copy_from_slice(&bytes.pick(&chunk.holes).bytes());
        }
        let cells: Cells = *squeezed.first_chunk()?;
        let is_cell = |byte: u8| (self.lowest_cell..=b'9').contains(&byte) & (byte != b'/');
        (differences.positions_of(0) == 0xFFFF
            && cells.iter().fold(true, |all, &byte| all & is_cell(byte)))
        .then_some(cells)
    }
}

/// Decides when to make a new stencil. That costs more than reading a board carefully, so in text
/// that no stencil fits it is tried ever more rarely.
#[derive(Default)]
pub struct Misses(u32);

impl Misses {
    /// Counts a board that had to be read carefully.
    pub fn is_time_to_learn(&mut self) -> bool {
        self.0 += 1;
        self.0 <= 4 || self.0.is_power_of_two()
    }
}

#[test]
fn a_stencil_reads_what_the_parser_reads() {
    use crate::notation::{parse, spelling::Spelling};
    let mut rng = fastrand::Rng::with_seed(14);
    let mut matched = 0;
    for _ in 0..3000 {
        let gaps = [["", ", ", " ", ","][rng.usize(..4)], ["\n", "], [", " |\n| "][rng.usize(..3)]];
        let spell = |rng: &mut fastrand::Rng| -> Vec<u8> {
            let cell = |at: usize| {
                [&[b"0123456789."[rng.usize(..11)]], gaps[usize::from(at % 9 == 8)].as_bytes()]
                    .concat()
            };
            (0..81).flat_map(cell).collect()
        };
        let (model, mut text) = (spell(&mut rng), spell(&mut rng));
        let stencil =
            Stencil::new(&model, &parse::field(&model, Spelling::Usual).unwrap()).unwrap();
        let is_damaged = rng.bool();
        if is_damaged {
            let at = rng.usize(..text.len());
            text[at] = rng.u8(..);
        }
        for kernel in Kernel::available() {
            let found = stencil.read(kernel, &text);
            assert!(
                found.map_or(is_damaged, |cells| parse::field(&text, Spelling::Usual) == Ok(cells))
            );
            matched += usize::from(found.is_some());
        }
    }
    assert!(matched > 1000);
}
