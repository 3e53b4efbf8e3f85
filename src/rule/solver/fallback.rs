//! The solver of last resort, for sparse boards that hide a contradiction.
//!
//! Plain depth-first search can spend minutes filling the free parts of such a board, meeting the
//! same contradiction under every filling. This one remembers which needs it failed on, starts
//! again from time to time, and turns to those needs first.
//!
//! A *need* is something that must happen exactly once: a cell gets a digit (81 of them), or a unit
//! gets a given digit (243). A *choice* puts one digit in one cell and meets four needs.

use super::task::{Places, Solutions, Task};
use crate::rule::cell::{Cell, UNITS_OF, digit_of};

const NEEDS: usize = 324;
const CHOICES: usize = 729;
const MET: u8 = u8::MAX;

const fn needs_of(choice: usize) -> [usize; 4] {
    let (cell, digit) = (choice / 9, choice % 9);
    let [row, column, square] = UNITS_OF[cell];
    [
        cell,
        81 + row as usize * 9 + digit,
        81 + column as usize * 9 + digit,
        81 + square as usize * 9 + digit,
    ]
}

static CHOICES_FOR: [[usize; 9]; NEEDS] = {
    let mut choices = [[0; 9]; NEEDS];
    let mut found = [0; NEEDS];
    let mut slot = 0;
    while slot < CHOICES * 4 {
        let need = needs_of(slot / 4)[slot % 4];
        choices[need][found[need]] = slot / 4;
        found[need] += 1;
        slot += 1;
    }
    choices
};

#[derive(Clone)]
struct PartialGrid {
    possible: [bool; CHOICES],
    /// How many possible choices meet each need, or [`MET`].
    ways: [u8; NEEDS],
    digits: [u8; 81],
}

impl PartialGrid {
    fn rule_out(&mut self, choice: usize) {
        if std::mem::take(&mut self.possible[choice]) {
            for &need in &needs_of(choice) {
                self.ways[need] -= 1;
            }
        }
    }

    fn choose(&mut self, choice: usize) {
        self.digits[choice / 9] = (choice % 9) as u8;
        for need in needs_of(choice) {
            for rival in CHOICES_FOR[need] {
                self.rule_out(rival);
            }
            self.ways[need] = MET;
        }
    }

    fn choices_for(&self, need: usize) -> impl Iterator<Item = usize> {
        CHOICES_FOR[need].into_iter().filter(|&choice| self.possible[choice])
    }

    /// Makes every forced choice. Fails with a need that can no longer be met.
    fn settle(&mut self) -> Result<(), usize> {
        while let Some(need) = memchr::memchr2(0, 1, &self.ways) {
            let only = self.choices_for(need).next().ok_or(need)?;
            self.choose(only);
        }
        Ok(())
    }
}

struct Restarts {
    /// One more than the number of dead ends at each need.
    failures: [u64; NEEDS],
    dead_ends_left: u64,
    first_solution: Option<[u8; 81]>,
}

enum Interruption {
    Restart,
    Differ(Cell),
}

impl Restarts {
    fn explore(&mut self, mut grid: PartialGrid) -> Result<(), Interruption> {
        if let Err(need) = grid.settle() {
            self.failures[need] += 1;
            self.dead_ends_left -= 1;
            return if self.dead_ends_left == 0 { Err(Interruption::Restart) } else { Ok(()) };
        }
        let urgency = |need: usize| (self.failures[need] << 16) / u64::from(grid.ways[need]).pow(2);
        let Some(need) =
            (0..NEEDS).filter(|&need| grid.ways[need] != MET).max_by_key(|&need| urgency(need))
        else {
            // After a restart, the first solution may be found again.
            let first = self.first_solution.get_or_insert(grid.digits);
            let differ = (0..81)
                .map(Cell::of_81)
                .find(|cell| first[cell.index()] != grid.digits[cell.index()]);
            return differ.map_or(Ok(()), |cell| Err(Interruption::Differ(cell)));
        };
        for choice in grid.choices_for(need) {
            let mut next = grid.clone();
            next.choose(choice);
            self.explore(next)?;
        }
        Ok(())
    }
}

/// The count, and the first solution that was found.
#[cold]
pub fn solve(task: Task) -> (Solutions, Option<Places>) {
    let mut start = PartialGrid { possible: [true; CHOICES], ways: [9; NEEDS], digits: [0; 81] };
    for (cell, &byte) in task.board.iter().enumerate() {
        if let Some(digit) = digit_of(byte).checked_sub(1) {
            let choice = cell * 9 + usize::from(digit);
            if task.contradicted == Some(Cell::of_81(cell as u8)) {
                start.rule_out(choice)
            } else {
                start.choose(choice)
            }
        }
    }
    let mut search = Restarts { failures: [1; NEEDS], dead_ends_left: 0, first_solution: None };
    // The allowance grows without bound, so some round explores everything.
    let mut allowance = 32;
    let solutions = loop {
        search.dead_ends_left = allowance;
        match search.explore(start.clone()) {
            Err(Interruption::Restart) => allowance += allowance / 4,
            Err(Interruption::Differ(differ_at)) => break Solutions::Several { differ_at },
            Ok(()) if search.first_solution.is_some() => break Solutions::One,
            Ok(()) => break Solutions::None,
        }
    };
    let places = |digits: [u8; 81]| {
        let mut places = Places::default();
        digits
            .iter()
            .enumerate()
            .for_each(|(cell, &digit)| places[usize::from(digit)][cell / 9] = 1 << (cell % 9));
        places
    };
    (solutions, search.first_solution.map(places))
}
