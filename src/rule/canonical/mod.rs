//! The canonical form: of all equivalent boards, the one whose 81 characters sort first.
//!
//! The plain way is to try all 3,359,232 arrangements of rows and columns, labelling the digits of
//! each in their order of appearance. [`search`] builds the answer a row at a time instead, and keeps
//! only the arrangements that tie for the least rows so far. A full grid's first row ties in every
//! arrangement, so [`full_grid`] starts it off at its second. At 4x4 and 6x6, the plain way is quick enough.

mod full_grid;
mod search;
#[cfg(test)]
mod tests;

use super::board::Board;
use super::cell::Cells;
use super::kernel::Kernel;
use super::size::Size;
use super::symmetry::{self, Arrangement};
use search::MinlexSearch;

/// Working memory, kept between boards.
#[derive(Default)]
pub struct Canonicaliser {
    search: MinlexSearch,
    /// Every arrangement of the run's size, if that is small.
    arrangements: Vec<Arrangement>,
}

/// Whether boards of this size have canonical forms. Larger ones have too many arrangements.
pub fn exists_at(size: Size) -> bool {
    size == Size::NINE || size.side() <= 6
}

impl Canonicaliser {
    /// The form of a valid board. The size must be the same in every call.
    pub fn form_at(&mut self, kernel: Kernel, size: Size, board: &[u8]) -> Vec<u8> {
        if let Ok(board) = board.try_into() {
            return self.form(kernel, board).into();
        } else if self.arrangements.is_empty() {
            self.arrangements = symmetry::every_arrangement(size);
        }
        symmetry::least(size, &self.arrangements, board)
    }

    /// The board must be valid. The form has `.` for blanks.
    pub fn form(&mut self, kernel: Kernel, board: &Cells) -> Cells {
        kernel.vectorised(
            #[inline(always)]
            |kernel| {
                let search = &mut self.search;
                let level = if search.load(board) == 81 {
                    full_grid::first_two_rows(kernel, search)
                } else {
                    search.start()
                };
                search.finish(kernel, level)
            },
        )
    }
}

impl Board {
    /// The equivalent board whose 81 characters sort first, unless this one is invalid.
    ///
    /// Boards are equivalent if one becomes the other by relabelling digits, by reordering bands,
    /// stacks, the rows of a band or the columns of a stack, and by transposing.
    ///
    /// ```
    /// use ninefold::Board;
    ///
    /// let one_clue: Board = format!("..7{}", ".".repeat(78)).parse()?;
    /// assert_eq!(one_clue.canonical(), Some(format!("{}1", ".".repeat(80)).parse()?));
    /// # Ok::<(), ninefold::ParseError>(())
    /// ```
    pub fn canonical(&self) -> Option<Board> {
        Kernel::best().canonicalise(&[*self])[0]
    }
}

impl Kernel {
    /// [`Board::canonical`] for each board, on the calling thread.
    pub fn canonicalise(self, boards: &[Board]) -> Vec<Option<Board>> {
        let mut canonicaliser = Canonicaliser::default();
        let form = |(board, is_valid): (&Board, bool)| {
            is_valid.then(|| Board::from_cells(&canonicaliser.form(self, board.cells())))
        };
        boards.iter().zip(self.validate(boards)).map(form).collect()
    }
}

impl super::grid::Grid {
    /// As [`Board::canonical`], for a valid classic board of 4x4, 6x6 or 9x9.
    pub fn canonical(&self) -> Option<Self> {
        let (size, has_one) = (self.size(), self.rule.is_classic() && self.conflicts().is_empty());
        let form = || Canonicaliser::default().form_at(Kernel::best(), size, self.cells());
        (has_one && exists_at(size)).then(|| Self::from_cells(size, &form()))
    }
}
