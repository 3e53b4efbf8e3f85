//! Grades a puzzle by the simplest techniques that, repeated, fill it. The scale is QQWing's.
//!
//! A technique only ever removes candidates, so the order in which they are applied does not matter,
//! and all can be applied everywhere at once. That is done for sixteen boards side by side, without a
//! branch: [`row::RowBits`] is one row of each, and the compiler turns its operators into vector instructions.

mod row;
mod techniques;
#[cfg(test)]
mod tests;

use std::fmt;

use super::board::Board;
use super::cell::Cells;
use super::kernel::Kernel;
use row::LANES;
use techniques::PencilMarks;

/// The first grade whose techniques fill a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Difficulty {
    /// Naked singles.
    Simple,
    /// Those and hidden singles.
    Easy,
    /// Those, locked candidates, naked pairs and hidden pairs.
    Intermediate,
    /// Anything more.
    Expert,
}

impl Difficulty {
    /// Every grade, from the easiest.
    pub const ALL: &'static [Difficulty] =
        &[Difficulty::Simple, Difficulty::Easy, Difficulty::Intermediate, Difficulty::Expert];

    /// The word in the `difficulty` column.
    pub fn name(self) -> &'static str {
        match self {
            Difficulty::Simple => "simple",
            Difficulty::Easy => "easy",
            Difficulty::Intermediate => "intermediate",
            Difficulty::Expert => "expert",
        }
    }
}

impl fmt::Display for Difficulty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Board {
    /// The board's grade, if it has exactly one solution.
    ///
    /// ```
    /// let puzzle: ninefold::Board =
    ///     "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79".parse()?;
    /// assert_eq!(puzzle.difficulty(), Some(ninefold::Difficulty::Simple));
    /// # Ok::<(), ninefold::ParseError>(())
    /// ```
    pub fn difficulty(&self) -> Option<Difficulty> {
        Kernel::best().grade(&[*self])[0]
    }
}

impl Kernel {
    /// [`Board::difficulty`] for each board, on the calling thread.
    pub fn grade(self, boards: &[Board]) -> Vec<Option<Difficulty>> {
        let solutions = self.solve(boards);
        let mut grades = vec![None; boards.len()];
        let puzzles: Vec<_> = boards
            .iter()
            .map(Board::cells)
            .enumerate()
            .filter(|(index, _)| solutions[*index].is_some())
            .collect();
        grade(self, &puzzles, &mut grades);
        grades
    }
}

/// Writes each numbered puzzle's grade at its number in `grades`. Each must have exactly one solution.
pub fn grade(kernel: Kernel, puzzles: &[(usize, &Cells)], grades: &mut [Option<Difficulty>]) {
    for puzzles in puzzles.chunks(LANES) {
        // Spare lanes repeat a puzzle.
        let boards = std::array::from_fn(|lane| puzzles[lane % puzzles.len()].1);
        let found = kernel.vectorised(
            #[inline(always)]
            |_| grade_lanes(&boards),
        );
        for ((number, _), grade) in puzzles.iter().zip(found) {
            grades[*number] = Some(grade);
        }
    }
}

#[inline(always)]
fn grade_lanes(boards: &[&Cells; LANES]) -> [Difficulty; LANES] {
    let mut candidates = PencilMarks::of(boards);
    let mut grades = [Difficulty::Expert; LANES];
    for &grade in &Difficulty::ALL[..3] {
        let mut before = candidates;
        loop {
            candidates.apply_naked_singles();
            if grade >= Difficulty::Easy {
                candidates.apply_hidden_singles();
            }
            // The dearer techniques wait until the cheap ones have done all that they can.
            if candidates == before && grade == Difficulty::Intermediate {
                candidates.apply_locked_candidates();
                candidates.apply_pairs();
            }
            if candidates == before {
                break;
            }
            before = candidates;
        }
        let undecided = candidates.undecided();
        for (found, undecided) in grades.iter_mut().zip(undecided.0) {
            *found = if undecided == 0 { grade.min(*found) } else { *found };
        }
        if undecided.0 == [0; LANES] {
            break;
        }
    }
    grades
}
