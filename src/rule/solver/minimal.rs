//! Finds the clues that a puzzle with one solution does not need.
//!
//! A clue is needed if the other clues allow a solution with another digit in its cell. The plain way
//! to know is to search for one. Two shortcuts settle most clues first: the other clues may force the
//! digit outright, or a simple swap in the known solution may change this clue and no other.

use super::task::{Answer, Solutions, Task, Tasks};
use crate::rule::bits::ones_of_81;
use crate::rule::cell::{CELLS_OF, Cell, Cells, PEERS, UNITS_OF};
use crate::rule::kernel::Kernel;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    /// The first unneeded clue in reading order.
    First,
    All,
}

/// Each puzzle has its clues tested in turn, so it takes one of the solver's lanes at a time.
pub struct ClueTests<'call, 'a> {
    puzzles: &'call mut dyn Iterator<Item = (usize, &'a Cells, &'a Cells)>,
    wanted: Wanted,
    report: &'call mut dyn FnMut(usize, u128),
    /// The puzzles that have been begun, and the indices of those that wait for a lane or are done.
    begun: Vec<Puzzle<'a>>,
    waiting: Vec<usize>,
    done: Vec<usize>,
}

struct Puzzle<'a> {
    number: usize,
    board: &'a Cells,
    solution: &'a Cells,
    /// These are sets of cells, one bit each.
    clues: u128,
    untested: u128,
    unneeded: u128,
    /// By digit: where the solution has it.
    cells_with: [u128; 10],
}

impl<'call, 'a> ClueTests<'call, 'a> {
    pub fn new(
        puzzles: &'call mut dyn Iterator<Item = (usize, &'a Cells, &'a Cells)>,
        wanted: Wanted,
        report: &'call mut dyn FnMut(usize, u128),
    ) -> Self {
        ClueTests {
            puzzles,
            wanted,
            report,
            begun: Vec::new(),
            waiting: Vec::new(),
            done: Vec::new(),
        }
    }
}

impl<'a> Tasks<'a> for ClueTests<'_, 'a> {
    #[inline(always)]
    fn next(&mut self, kernel: Kernel) -> Option<Task<'a>> {
        loop {
            let index = match self.waiting.pop() {
                Some(index) => index,
                None => {
                    let (number, board, solution) = self.puzzles.next()?;
                    self.begun.push(Puzzle::new(kernel, number, board, solution));
                    match self.done.pop() {
                        Some(free) => {
                            self.begun.swap_remove(free);
                            free
                        }
                        None => self.begun.len() - 1,
                    }
                }
            };
            let puzzle = &mut self.begun[index];
            while puzzle.untested != 0 && (puzzle.unneeded == 0 || self.wanted == Wanted::All) {
                let cell = puzzle.untested.trailing_zeros() as usize;
                puzzle.untested &= puzzle.untested - 1;
                if puzzle.is_forced(cell) {
                    puzzle.unneeded |= 1 << cell;
                } else if puzzle.has_many_clues() || !puzzle.can_be_swapped(cell) {
                    return Some(Task {
                        number: index,
                        board: puzzle.board,
                        contradicted: Some(Cell::of_81(cell as u8)),
                    });
                }
            }
            (self.report)(puzzle.number, puzzle.unneeded);
            self.done.push(index);
        }
    }

    #[inline(always)]
    fn finish(&mut self, task: Task<'a>, answer: Answer) {
        if let (Solutions::None, Some(cell)) = (answer.solutions, task.contradicted) {
            self.begun[task.number].unneeded |= 1 << cell.index();
        }
        self.waiting.push(task.number);
    }
}

impl<'a> Puzzle<'a> {
    #[inline(always)]
    fn new(kernel: Kernel, number: usize, board: &'a Cells, solution: &'a Cells) -> Puzzle<'a> {
        let (mut clues, mut cells_with) = (0, [0; 10]);
        for digit in 1..=9 {
            clues |= kernel.cells_with(board, b'0' + digit);
            cells_with[usize::from(digit)] = kernel.cells_with(solution, b'0' + digit);
        }
        Puzzle { number, board, solution, clues, untested: clues, unneeded: 0, cells_with }
    }

    /// Minimal puzzles seldom have over 30 clues. Beyond that, looking for a swap that changes just one is wasted work.
    #[inline(always)]
    fn has_many_clues(&self) -> bool {
        self.clues.count_ones() > 30
    }

    #[inline(always)]
    fn cells_like(&self, cell: usize) -> u128 {
        self.cells_with[usize::from(self.solution[cell] & 15)]
    }

    /// Whether the other clues leave the cell no other digit, or the digit no other cell in some unit.
    #[inline(always)]
    fn is_forced(&self, cell: usize) -> bool {
        let others = self.clues & !(1 << cell);
        let digits_seen = self.cells_with[1..10]
            .iter()
            .filter(|&&cells| cells & others & PEERS[cell] != 0)
            .count();
        let shut = ones_of_81(self.cells_like(cell) & others)
            .fold(self.clues, |shut, other| shut | PEERS[other]);
        digits_seen == 8
            || UNITS_OF[cell].iter().any(|&unit| CELLS_OF[usize::from(unit)] & !shut == 0)
    }

    /// Whether the solution stays one if this clue's cell takes part in a swap that no other clue does.
    ///
    /// Two digits can change places in any set of cells that holds, with each cell, the other digit's
    /// places in its row, column and box. And two rows of a band can exchange their digits in any set
    /// of columns in which both have the same ones; likewise two columns of a stack.
    ///
    /// ```text
    /// 1 . . 2      2 . . 1
    /// 2 . . 1  ->  1 . . 2
    /// ```
    #[inline(always)]
    fn can_be_swapped(&self, cell: usize) -> bool {
        let others = self.clues & !(1 << cell);
        let own = self.cells_like(cell);
        let swaps_digits = |&partner: &u128| {
            let mut reached = 1u128 << cell;
            let mut unvisited = 1u128 << cell;
            while unvisited != 0 && reached & others == 0 {
                let found =
                    PEERS[unvisited.trailing_zeros() as usize % 81] & (own | partner) & !reached;
                reached |= found;
                unvisited = unvisited & (unvisited - 1) | found;
            }
            reached & others == 0
        };
        let swaps_lines = |(kind, step, turn): (usize, usize, usize)| {
            let line = CELLS_OF[usize::from(UNITS_OF[cell][kind])];
            let place = cell / step % 3;
            let mut at = cell;
            loop {
                let partner = at - place * step + (place + turn) % 3 * step;
                at = (self.cells_like(partner) & line).trailing_zeros() as usize;
                let meets_a_clue = (others >> partner | others >> at) & 1 == 1;
                if meets_a_clue || at == cell {
                    return !meets_a_clue;
                }
            }
        };
        [(0, 9, 1), (0, 9, 2), (1, 1, 1), (1, 1, 2)].into_iter().any(swaps_lines)
            || self.cells_with[1..10].iter().filter(|&&partner| partner != own).any(swaps_digits)
    }
}
