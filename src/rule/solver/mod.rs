//! Finds a valid board's solutions, up to two, and the clues that it does not need.
//!
//! [`search`] runs sixteen boards side by side and settles nearly all of them. The rare board that
//! leads it astray goes to the [`fallback`].
//! A board's answer depends on that board alone, not on its neighbours or the kernel.

mod fallback;
mod minimal;
mod search;
mod sweep;
mod task;
#[cfg(test)]
mod tests;

use super::bits::ones_of_81;
use super::board::Board;
use super::cell::{Cell, Cells};
use super::kernel::Kernel;
pub use minimal::Wanted;
pub use task::{Answer, Solutions};
use task::{Task, Tasks};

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
        let boards = self.is_valid().then_some((0, self.cells())).into_iter();
        Solver::default().solve(Kernel::best(), boards, |_, answer| solutions = answer.solutions);
        solutions
    }

    /// The board's solution, if it has exactly one.
    ///
    /// ```
    /// let puzzle: ninefold::Board =
    ///     "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79".parse()?;
    /// assert!(puzzle.solution().unwrap().to_string().starts_with("534678912"));
    /// # Ok::<(), ninefold::ParseError>(())
    /// ```
    pub fn solution(&self) -> Option<Board> {
        Kernel::best().solve(&[*self])[0]
    }

    /// The clues of which any one could go and leave the solution the only one, in reading order.
    /// A minimal puzzle has none. The answer is `None` unless the board has exactly one solution.
    ///
    /// ```
    /// let puzzle: ninefold::Board =
    ///     "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79".parse()?;
    /// assert_eq!(puzzle.unneeded_clues().unwrap()[0].to_string(), "r1c1");
    /// # Ok::<(), ninefold::ParseError>(())
    /// ```
    pub fn unneeded_clues(&self) -> Option<Vec<Cell>> {
        Kernel::best().unneeded_clues(&[*self]).pop().flatten()
    }
}

impl Kernel {
    /// [`Board::solution`] for each board, on the calling thread. Many boards at once are several
    /// times faster than one at a time.
    pub fn solve(self, boards: &[Board]) -> Vec<Option<Board>> {
        let mut solutions = vec![None; boards.len()];
        let valid = boards
            .iter()
            .map(Board::cells)
            .enumerate()
            .zip(self.validate(boards))
            .filter_map(|(board, is_valid)| is_valid.then_some(board));
        Solver::default().solve(self, valid, |index, answer| {
            solutions[index] = answer.only_solution().map(|cells| Board::from_cells(&cells))
        });
        solutions
    }

    /// [`Board::unneeded_clues`] for each board, on the calling thread.
    pub fn unneeded_clues(self, boards: &[Board]) -> Vec<Option<Vec<Cell>>> {
        let solutions = self.solve(boards);
        let mut unneeded = vec![None; boards.len()];
        let puzzles =
            boards.iter().zip(&solutions).enumerate().filter_map(|(index, (board, solution))| {
                Some((index, board.cells(), solution.as_ref()?.cells()))
            });
        Solver::default().find_unneeded_clues(self, puzzles, Wanted::All, |index, cells| {
            unneeded[index] = Some(ones_of_81(cells).map(|cell| Cell::of_81(cell as u8)).collect());
        });
        unneeded
    }
}

/// The solver's working memory, kept between calls.
#[derive(Default)]
pub struct Solver(Option<Box<search::Search>>);

impl Solver {
    /// Calls `report` once for each numbered board, in no particular order. Boards must be valid.
    pub fn solve<'a>(
        &mut self,
        kernel: Kernel,
        mut boards: impl Iterator<Item = (usize, &'a Cells)>,
        mut report: impl FnMut(usize, Answer),
    ) {
        self.run(kernel, &mut Solving { boards: &mut boards, report: &mut report });
    }

    /// Calls `report` once for each numbered puzzle, in no particular order, with one bit for each
    /// unneeded clue that was wanted. Each puzzle comes with its only solution.
    pub fn find_unneeded_clues<'a>(
        &mut self,
        kernel: Kernel,
        mut puzzles: impl Iterator<Item = (usize, &'a Cells, &'a Cells)>,
        wanted: Wanted,
        mut report: impl FnMut(usize, u128),
    ) {
        self.run(kernel, &mut minimal::ClueTests::new(&mut puzzles, wanted, &mut report));
    }

    fn run<'a>(&mut self, kernel: Kernel, tasks: &mut impl Tasks<'a>) {
        let search = self.0.get_or_insert_default();
        kernel.vectorised(
            #[inline(always)]
            |kernel| search.run(kernel, tasks, fallback::solve),
        );
    }
}

/// Boards to solve, and whom to tell. Both are `dyn`, or the whole search would be compiled again for each caller.
struct Solving<'call, 'a> {
    boards: &'call mut dyn Iterator<Item = (usize, &'a Cells)>,
    report: &'call mut dyn FnMut(usize, Answer),
}

impl<'a> Tasks<'a> for Solving<'_, 'a> {
    #[inline(always)]
    fn next(&mut self, _: Kernel) -> Option<Task<'a>> {
        self.boards.next().map(|(number, board)| Task { number, board, contradicted: None })
    }

    #[inline(always)]
    fn finish(&mut self, task: Task<'a>, answer: Answer) {
        (self.report)(task.number, answer);
    }
}
