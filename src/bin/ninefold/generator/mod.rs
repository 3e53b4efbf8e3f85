//! Random boards. The same arguments must give the same boards in every release, so every draw of a
//! random number here is part of the contract; tests/cli/generate.rs pins the output.

mod random;

use ninefold::{Board, Kernel};
use random::Random;

use crate::exit::CommandError;

pub struct Generator {
    count: u64,
    invalid: u64,
    seed: u64,
    clues: usize,
}

/// All that one board depends on, so that any thread can make it.
#[derive(Clone, Copy)]
pub struct Recipe {
    seed: u64,
    pub is_invalid: bool,
}

pub struct Made {
    pub puzzle: [u8; 81],
    pub solution: [u8; 81],
    /// Every cell, in the order in which they were chosen as clues.
    cells: [usize; 81],
}

impl Made {
    pub fn board(&self) -> Board {
        Board::from_digits(self.puzzle.map(|cell| cell.saturating_sub(b'0')))
            .expect("a generated board")
    }
}

impl Generator {
    pub fn new(
        count: u64,
        seed: u64,
        clues: u8,
        invalid_share: f64,
    ) -> Result<Generator, CommandError> {
        let invalid = ((count as f64 * invalid_share).round() as u64).min(count);
        if invalid > 0 && clues < 2 {
            return Err("a repeat takes two clues; raise --clues, or leave out --invalid".into());
        }
        Ok(Generator { count, invalid, seed, clues: clues.into() })
    }

    pub fn recipes(&self) -> impl Iterator<Item = Recipe> {
        // Mixed once, so that no seed's stream is another's from further on.
        let mut random = Random::new(Random::new(self.seed).next());
        let mut invalid_left = self.invalid;
        (1..=self.count).rev().map(move |boards_left| {
            // Drawing against what is left gives the exact count, evenly spread.
            let is_invalid = random.below(boards_left) < invalid_left;
            invalid_left -= u64::from(is_invalid);
            Recipe { seed: random.next(), is_invalid }
        })
    }

    pub fn make(&self, recipe: Recipe) -> Made {
        let mut random = Random::new(recipe.seed);
        let mut solution = [0; 81];
        fill(&mut solution, 0, &mut [0; 27], &mut random);
        let mut cells: [usize; 81] = std::array::from_fn(|cell| cell);
        random.shuffle(&mut cells);

        let mut source = solution;
        if recipe.is_invalid {
            // The two share just one unit, and the digit's other places are the last to be kept,
            // so rows, columns and boxes each get a third of the faults.
            let (original, kind) = (cells[0], random.index(3));
            let shares_only_that = |&&cell: &&usize| {
                (0..3).all(|it| (units(cell)[it] == units(original)[it]) == (it == kind))
            };
            let copy = *cells.iter().find(shares_only_that).expect("every unit has such a cell");
            source[copy] = solution[original];
            let also_clashes = |cell: usize| {
                source[cell] == source[copy] && (0..3).any(|it| units(cell)[it] == units(copy)[it])
            };
            cells.sort_by_key(|&cell| (cell != original && cell != copy, also_clashes(cell)));
        }
        let mut puzzle = [b'.'; 81];
        for &cell in &cells[..self.clues] {
            puzzle[cell] = source[cell];
        }
        Made { puzzle, solution, cells }
    }

    /// Minimal puzzles with one solution. Each starts as a full grid and loses, in a random order,
    /// every clue that it can do without. All lose their next clue together, as the solver is fastest
    /// on many boards at once.
    pub fn make_proper(&self, recipes: &[Recipe]) -> Vec<Made> {
        let full = |&recipe: &Recipe| {
            let made = self.make(recipe);
            Made { puzzle: made.solution, ..made }
        };
        let mut all: Vec<Made> = recipes.iter().map(full).collect();
        for turn in 0..81 {
            for made in all.iter_mut() {
                made.puzzle[made.cells[turn]] = b'.';
            }
            let solutions = Kernel::best().solve(&all.iter().map(Made::board).collect::<Vec<_>>());
            for (made, _) in
                all.iter_mut().zip(solutions).filter(|(_, solution)| solution.is_none())
            {
                made.puzzle[made.cells[turn]] = made.solution[made.cells[turn]];
            }
        }
        all
    }
}

fn units(cell: usize) -> [usize; 3] {
    [cell / 9, 9 + cell % 9, 18 + cell / 27 * 3 + cell % 9 / 3]
}

/// Completes the grid from `cell` on, trying digits in random order.
fn fill(grid: &mut [u8; 81], cell: usize, used: &mut [u16; 27], random: &mut Random) -> bool {
    if cell == 81 {
        return true;
    }
    let units = units(cell);
    let mut free = units.iter().fold(0o777, |free, &unit| free & !used[unit]);
    while free != 0 {
        let from_chosen =
            (0..random.index(free.count_ones() as usize)).fold(free, |bits, _| bits & (bits - 1));
        let digit = from_chosen.trailing_zeros();
        free ^= 1 << digit;
        grid[cell] = b'1' + digit as u8;
        for &unit in units.iter() {
            used[unit] ^= 1 << digit;
        }
        if fill(grid, cell + 1, used, random) {
            return true;
        }
        for &unit in units.iter() {
            used[unit] ^= 1 << digit;
        }
    }
    false
}
