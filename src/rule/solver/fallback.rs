//! Hands a task that leads the lanes astray to the [sized solver](crate::rule::sized_solver), which is slower
//! per step but learns where the dead ends are.

use super::task::{Places, Solutions, Task};
use crate::rule::kernel::Kernel;
use crate::rule::sized_solver::SizedSolver;
use crate::rule::units::Rule;

pub fn solve(task: Task) -> (Solutions, Option<Places>) {
    let solver = SizedSolver::new(&Rule::default(), Kernel::best());
    let counted =
        |found: Option<_>| (if found.is_some() { Solutions::One } else { Solutions::None }, found);
    let answer = match task.contradicted {
        Some(clue) => solver.contradict(task.board, clue.index()).map(counted),
        None => solver.solve(task.board),
    };
    let (solutions, cells) = answer.expect("a classic 9x9 board has no limit of effort");
    let places_of = |cells: Vec<u8>| {
        let mut places = [[0; 9]; 9];
        for (index, cell) in cells.into_iter().enumerate() {
            places[usize::from(cell - b'1')][index / 9] = 1 << (index % 9);
        }
        places
    };
    (solutions, cells.map(places_of))
}
