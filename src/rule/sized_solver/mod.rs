//! The solver for boards of any size, under any rule. Classic 9x9 boards have a [faster one](super::solver).
//!
//! [`constraints`] settles what needs no guess. [`search`] finishes nearly all boards, and the hard rest go
//! to [`sat`]. Both have a fixed effort, counted in steps, so an answer is the same on every machine.

mod constraints;
mod sat;
mod search;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::cell::{Cell, digit_of, is_clue};
use super::grid::Grid;
use super::kernel::Kernel;
use super::size::Size;
use super::solver::Solutions;
use super::units::Rule;
use constraints::{Candidate, Geometry, Propagator};
use sat::Budget;

/// What one question may take.
#[derive(Clone, Copy)]
struct Effort {
    search_steps: u32,
    sat_conflicts: u32,
}

/// The question took more than the solver's fixed effort.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the solver reached the limit of its effort")]
#[non_exhaustive]
pub struct Undecided;

/// The different solutions found so far, and how many are wanted.
struct Sought {
    solutions: Vec<Vec<u8>>,
    wanted: usize,
}

impl Sought {
    fn is_complete(&self) -> bool {
        self.solutions.len() == self.wanted
    }
}

pub struct SizedSolver {
    geometry: Geometry,
    kernel: Kernel,
    effort: Effort,
    /// Once this is set, a question that has gone to the SAT solver is left undecided.
    pub cancel: Option<Arc<AtomicBool>>,
}

impl SizedSolver {
    pub fn new(rule: &Rule, kernel: Kernel) -> SizedSolver {
        // The hardest classic 9x9 boards take far less than the limit, and always get an answer.
        let sat_conflicts = if *rule == Rule::classic(Size::NINE) { u32::MAX } else { 150_000 };
        let effort = Effort { search_steps: 20_000, sat_conflicts };
        SizedSolver { geometry: Geometry::new(rule), kernel, effort, cancel: None }
    }

    /// How many solutions a valid board has, and the solution if that is one.
    pub fn solve(&self, board: &[u8]) -> Result<(Solutions, Option<Vec<u8>>), Undecided> {
        let mut solutions = self.find(board, None, 2)?;
        Ok(match &solutions[..] {
            [] => (Solutions::None, None),
            [_] => (Solutions::One, solutions.pop()),
            [first, second, ..] => {
                let index = first
                    .iter()
                    .zip(second)
                    .position(|(a, b)| a != b)
                    .expect("the solutions differ");
                (Solutions::Several { differ_at: self.geometry.size.cell(index) }, None)
            }
        })
    }

    /// A solution that has another digit in the place of this clue.
    pub fn contradict(&self, puzzle: &[u8], clue: usize) -> Result<Option<Vec<u8>>, Undecided> {
        let mut without = puzzle.to_vec();
        without[clue] = b'.';
        let forbidden = Candidate { cell: clue as u16, digit: digit_of(puzzle[clue]) - 1 };
        Ok(self.find(&without, Some(forbidden), 1)?.pop())
    }

    /// The unneeded clues of a puzzle with one solution, in reading order. A clue is unneeded if its cell
    /// can take no other digit.
    pub fn unneeded_clues(
        &self,
        puzzle: &[u8],
        is_cancelled: impl Fn() -> bool,
    ) -> impl Iterator<Item = Result<Cell, Undecided>> {
        (0..puzzle.len())
            .take_while(move |_| !is_cancelled())
            .filter(|&index| is_clue(puzzle[index]))
            .filter_map(|index| {
                let other = self.contradict(puzzle, index);
                other
                    .map(|other| other.is_none().then(|| self.geometry.size.cell(index)))
                    .transpose()
            })
    }

    /// Up to `wanted` solutions that lack the `forbidden` candidate.
    fn find(
        &self,
        board: &[u8],
        forbidden: Option<Candidate>,
        wanted: usize,
    ) -> Result<Vec<Vec<u8>>, Undecided> {
        let mut sought = Sought { solutions: Vec::new(), wanted };
        let unfinished = self.kernel.vectorised(
            #[inline(always)]
            |_| {
                let mut propagator = Propagator::new(&self.geometry);
                let mut masks = propagator.start(board).ok()?;
                if let Some(candidate) = forbidden {
                    propagator.remove(&mut masks, candidate).ok()?;
                }
                propagator.settle(&mut masks).ok()?;
                (!search::search(&self.geometry, &masks, self.effort.search_steps, &mut sought))
                    .then_some(masks)
            },
        );
        match unfinished {
            Some(masks)
                if !sat::solve(
                    &self.geometry,
                    &masks,
                    Budget { conflicts: self.effort.sat_conflicts, cancel: self.cancel.clone() },
                    &mut sought,
                ) =>
            {
                Err(Undecided)
            }
            _ => Ok(sought.solutions),
        }
    }
}

impl Grid {
    /// Counts the ways to complete the board, and gives the solution if there is exactly one.
    ///
    /// ```
    /// use ninefold::{Alphabet, Size, Solutions};
    ///
    /// let puzzle = Alphabet::usual(Size::new(4).unwrap()).parse("1... ..1. .2.. ...3")?;
    /// let (count, solution) = puzzle.solve().unwrap();
    /// assert_eq!((count, solution.unwrap().to_string()), (Solutions::One, "1432231432414123".into()));
    /// # Ok::<(), ninefold::ParseError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If that takes more than the solver's fixed effort, which never happens to a classic 9x9 board.
    pub fn solve(&self) -> Result<(Solutions, Option<Grid>), Undecided> {
        let Some(solver) = self.solver() else { return Ok((Solutions::None, None)) };
        let (count, solution) = solver.solve(self.cells())?;
        Ok((count, solution.map(|cells| Grid::under_rule(self.rule.clone(), &cells))))
    }

    /// Two different solutions, if the board has several.
    ///
    /// # Errors
    ///
    /// As [`solve`](Self::solve).
    pub fn two_solutions(&self) -> Result<Option<[Grid; 2]>, Undecided> {
        let Some(solver) = self.solver() else { return Ok(None) };
        let found = <[Vec<u8>; 2]>::try_from(solver.find(self.cells(), None, 2)?).ok();
        Ok(found.map(|both| both.map(|cells| Grid::under_rule(self.rule.clone(), &cells))))
    }

    /// `None` for an invalid board.
    fn solver(&self) -> Option<SizedSolver> {
        self.conflicts().is_empty().then(|| SizedSolver::new(&self.rule, Kernel::best()))
    }

    /// As [`Board::unneeded_clues`](crate::Board::unneeded_clues).
    ///
    /// # Errors
    ///
    /// If the question about some clue takes more than the solver's fixed effort.
    pub fn unneeded_clues(&self) -> Result<Option<Vec<Cell>>, Undecided> {
        let solver = self.solve()?.1.and_then(|_| self.solver());
        solver.map(|solver| solver.unneeded_clues(self.cells(), || false).collect()).transpose()
    }
}
