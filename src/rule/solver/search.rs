//! Depth-first search, one board to a lane. Lanes sweep together and guess one by one.

use super::sweep::{ALL_COLUMNS, Candidates, LANES};
use super::task::{Answer, Places, Solutions, Task, Tasks};
use crate::rule::bits::ones;
use crate::rule::cell::{Cell, PEERS};
use crate::rule::kernel::{EMPTY_BOARD, Kernel};

/// A few milliseconds of search.
const MAX_GUESSES: u32 = 2000;

/// The other side of a guess.
#[derive(Default)]
struct Alternative {
    places: Places,
    taken: [u16; 9],
}

#[derive(Default)]
struct LaneSearch {
    untried: Vec<Alternative>,
    guesses: u32,
    stops_at_first: bool,
    first_solution: Option<Places>,
}

#[derive(Default)]
pub struct Search {
    lanes: Candidates,
    searches: [LaneSearch; LANES],
}

enum Step {
    Continue,
    Counted(Solutions),
    GiveUp,
}

impl Search {
    /// A task that it gives up on goes to `fall_back`.
    #[inline(always)]
    pub fn run<'a>(
        &mut self,
        kernel: Kernel,
        tasks: &mut impl Tasks<'a>,
        mut fall_back: impl FnMut(Task) -> (Solutions, Option<Places>),
    ) {
        const ALL_LANES: u32 = (1 << LANES) - 1;
        let mut loaded = [Task { number: 0, board: EMPTY_BOARD, contradicted: None }; LANES];
        let mut busy = 0;
        loop {
            for lane in ones(!busy & ALL_LANES) {
                let Some(task) = tasks.next(kernel) else { break };
                self.load(lane, task);
                loaded[lane] = task;
                busy |= 1 << lane;
            }
            if busy == 0 {
                return;
            }
            self.lanes.sweep();
            let (mut dead, mut moving) = (0, 0);
            for lane in 0..LANES {
                dead |= u32::from(self.lanes.dead[lane] != 0) << lane;
                moving |= u32::from(self.lanes.moving[lane] != 0) << lane;
            }
            for lane in ones(busy & (dead | !moving)) {
                let step =
                    if dead >> lane & 1 == 1 { self.backtrack(lane) } else { self.advance(lane) };
                let first = &mut self.searches[lane].first_solution;
                let solutions = match step {
                    Step::Continue => continue,
                    Step::Counted(solutions) => solutions,
                    Step::GiveUp => {
                        let (solutions, found) = fall_back(loaded[lane]);
                        *first = found;
                        solutions
                    }
                };
                tasks.finish(loaded[lane], Answer { solutions, first: first.as_ref() });
                busy &= !(1 << lane);
            }
        }
    }

    #[inline(always)]
    fn load(&mut self, lane: usize, task: Task) {
        let mut start = Alternative::default();
        let mut board = *task.board;
        if let Some(cell) = task.contradicted {
            board[cell.index()] = b'.';
        }
        // Clues are filed by a character's low four bits, which are 1 to 9 for digits alone, and then by row.
        // All are filed before any is read, because a vector load stalls on small stores just before it.
        let mut clues = [[0u16; 9]; 16];
        for (row, cells) in board.as_chunks::<9>().0.iter().enumerate() {
            for (column, cell) in cells.iter().enumerate() {
                clues[usize::from(cell & 15)][row] = 1 << column;
            }
        }
        for clues in &clues[1..10] {
            for (taken, clue) in start.taken.iter_mut().zip(clues) {
                *taken |= clue;
            }
        }
        for (places, clues) in start.places.iter_mut().zip(&clues[1..10]) {
            for (row, &clue) in clues.iter().enumerate() {
                places[row] = if clue == 0 { ALL_COLUMNS & !start.taken[row] } else { clue };
            }
        }
        if let Some(cell) = task.contradicted.map(Cell::index) {
            start.places[usize::from(task.board[cell] - b'1')][cell / 9] &= !(1 << (cell % 9));
        }
        restore(&mut self.lanes, lane, &start);
        let search = &mut self.searches[lane];
        search.untried.clear();
        (search.guesses, search.first_solution) = (0, None);
        search.stops_at_first = task.contradicted.is_some();
    }

    #[inline(always)]
    fn backtrack(&mut self, lane: usize) -> Step {
        let search = &mut self.searches[lane];
        match search.untried.last() {
            Some(alternative) => restore(&mut self.lanes, lane, alternative),
            None if search.first_solution.is_some() => return Step::Counted(Solutions::One),
            None => return Step::Counted(Solutions::None),
        }
        search.untried.pop();
        Step::Continue
    }

    /// Moves on a lane that has come to rest: it is solved, or it needs a guess.
    #[inline(always)]
    fn advance(&mut self, lane: usize) -> Step {
        let (mut open, mut pairs) = ([0; 2], [0; 2]);
        let mut here = Alternative::default();
        for row in 0..9 {
            here.taken[row] = self.lanes.taken[row][lane];
            let (half, shift) = (row / 7, row % 7 * 9);
            open[half] |= u64::from(here.taken[row] ^ ALL_COLUMNS) << shift;
            pairs[half] |= u64::from(self.lanes.pairs[row][lane]) << shift;
            for digit in 0..9 {
                here.places[digit][row] = self.lanes.places[digit][row][lane];
            }
        }
        let [open, pairs] =
            [open, pairs].map(|[low, high]| u128::from(low) | u128::from(high) << 63);
        let search = &mut self.searches[lane];
        if open == 0 {
            return match search.first_solution.replace(here.places) {
                Some(first) => Step::Counted(Solutions::Several {
                    differ_at: first_difference(&first, &here.places),
                }),
                None if search.stops_at_first => Step::Counted(Solutions::One),
                None => self.backtrack(lane),
            };
        }
        search.guesses += 1;
        if search.guesses > MAX_GUESSES {
            return Step::GiveUp;
        }

        let cell = if pairs == 0 {
            fewest_candidates(&here.places, &here.taken, open)
        } else {
            most_connected(pairs, open)
        };
        let (row, bit) = (cell / 9, 1 << (cell % 9));
        let digits = candidates(&here.places, cell);
        let digit = digits.trailing_zeros() as usize;
        self.lanes.places[digit][row][lane] = bit;
        self.lanes.taken[row][lane] |= bit;
        here.places[digit][row] &= !bit;
        if pairs != 0 {
            here.places[digits.ilog2() as usize][row] = bit;
            here.taken[row] |= bit;
        }
        search.untried.push(here);
        Step::Continue
    }
}

#[inline(always)]
fn restore(lanes: &mut Candidates, lane: usize, from: &Alternative) {
    for row in 0..9 {
        lanes.taken[row][lane] = from.taken[row];
        lanes.naked[row][lane] = 0;
        for digit in 0..9 {
            lanes.places[digit][row][lane] = from.places[digit][row];
        }
    }
}

#[inline(always)]
fn candidates(places: &Places, cell: usize) -> u16 {
    (0..9).fold(0, |digits, digit| digits | (places[digit][cell / 9] >> (cell % 9) & 1) << digit)
}

/// The cell among `choices` whose digit would touch most.
#[inline(always)]
fn most_connected(choices: u128, open: u128) -> usize {
    let mut best = 0;
    let mut left = choices;
    while left != 0 {
        let cell = left.trailing_zeros();
        let peers = PEERS[cell as usize];
        let score = (peers & open).count_ones() + (peers & choices).count_ones();
        best = best.max(score << 8 | cell);
        left &= left - 1;
    }
    (best & 255) as usize
}

/// For when no cell has just two: the best connected of those that have fewest.
#[inline(always)]
fn fewest_candidates(places: &Places, taken: &[u16; 9], open: u128) -> usize {
    // By count, then by row: the cells with more candidates than that.
    let mut more_than = [[0u16; 9]; 5];
    for digit in places {
        for count in (0..5).rev() {
            for row in 0..9 {
                more_than[count][row] |=
                    digit[row] & if count == 0 { ALL_COLUMNS } else { more_than[count - 1][row] };
            }
        }
    }
    // These are loops because a fold is not inlined here, and so loses the caller's vector instructions.
    for count in [3, 4] {
        let mut at_most = 0;
        for row in 0..9 {
            at_most |= u128::from(!(more_than[count][row] | taken[row]) & ALL_COLUMNS) << (row * 9);
        }
        if at_most != 0 {
            return most_connected(at_most, open);
        }
    }
    most_connected(open, open)
}

fn first_difference(a: &Places, b: &Places) -> Cell {
    let differs = |cell: &Cell| candidates(a, cell.index()) != candidates(b, cell.index());
    (0..81).map(Cell::of_81).find(differs).expect("the two sides of a guess differ")
}
