//! What the solvers are asked, and what they answer.

use crate::rule::cell::{Cell, Cells};
use crate::rule::kernel::Kernel;

/// How many solutions a board has, counted up to two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solutions {
    /// The board cannot be completed.
    None,
    /// It can be completed in exactly one way.
    One,
    /// It can be completed in more than one way.
    #[non_exhaustive]
    Several {
        /// A cell in which two of the solutions differ.
        differ_at: Cell,
    },
}

/// By digit and row, one bit for each column in which the digit may go.
pub type Places = [[u16; 9]; 9];

#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub number: usize,
    /// It must be valid.
    pub board: &'a Cells,
    /// A clue whose cell must get another digit instead. The first solution then ends the search.
    pub contradicted: Option<Cell>,
}

/// A supply of tasks, which may grow as answers come in.
pub trait Tasks<'a> {
    /// `None` if there is none for now.
    fn next(&mut self, kernel: Kernel) -> Option<Task<'a>>;

    fn finish(&mut self, task: Task<'a>, answer: Answer);
}

#[derive(Clone, Copy)]
pub struct Answer<'a> {
    pub solutions: Solutions,
    /// The first solution that was found.
    pub first: Option<&'a Places>,
}

impl Answer<'_> {
    #[inline(always)]
    pub fn only_solution(&self) -> Option<Cells> {
        let places = self.first.filter(|_| self.solutions == Solutions::One)?;
        let mut cells = [0; 128];
        for (rows, digit) in places.iter().zip(b'1'..) {
            for (row, column) in rows.iter().enumerate() {
                cells[row * 9 + column.trailing_zeros() as usize] = digit;
            }
        }
        cells.first_chunk().copied()
    }
}
