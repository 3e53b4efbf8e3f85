//! Counts a valid board's solutions, up to two.
//!
//! [`search`] runs sixteen boards side by side and settles nearly all of them. The rare board that
//! leads it astray goes to [`stubborn`], which is slower per step but learns where the trouble is.
//! A board's answer depends on that board alone, not on its neighbours or the kernel.

mod search;
mod stubborn;
mod sweep;
#[cfg(test)]
mod tests;

use super::board::Board;
use super::cell::{Cell, Cells};
use super::kernel::Kernel;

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

impl Board {
    /// Counts the ways to complete the board. An invalid board has none.
    ///
    /// ```
    /// use ninefold::{Board, Solutions};
    ///
    /// let empty: Board = ".".repeat(81).parse()?;
    /// assert!(matches!(empty.solutions(), Solutions::Several { .. }));
    ///
    /// // No digit repeats, but nothing is left for r1c9.
    /// let stuck: Board = format!("12345678.........9{}", ".".repeat(63)).parse()?;
    /// assert!(stuck.is_valid());
    /// assert_eq!(stuck.solutions(), Solutions::None);
    /// # Ok::<(), ninefold::ParseError>(())
    /// ```
    pub fn solutions(&self) -> Solutions {
        let mut solutions = Solutions::None;
        if self.is_valid() {
            Solver::default().count(Kernel::best(), [(0, self.cells())].into_iter(), |_, found| {
                solutions = found
            });
        }
        solutions
    }
}

/// The solver's working memory, kept between calls.
#[derive(Default)]
pub struct Solver(Option<Box<search::Search>>);

impl Solver {
    /// Calls `answer` once for each numbered board, in no particular order. Boards must be valid.
    pub fn count<'a>(
        &mut self,
        kernel: Kernel,
        boards: impl Iterator<Item = (usize, &'a Cells)>,
        mut answer: impl FnMut(usize, Solutions),
    ) {
        let search = self.0.get_or_insert_default();
        kernel.vectorised(
            #[inline(always)]
            |_| {
                search.run(boards, |number, board, found| {
                    answer(number, found.unwrap_or_else(|| stubborn::count(board)))
                })
            },
        );
    }
}
