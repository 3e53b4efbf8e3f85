//! The grades against a plain ladder, which applies one step of one technique at a time.

use fastrand::Rng;

use super::*;
use crate::rule::cell::CELLS_OF;
use crate::testing::{minimal_puzzle, shuffled};

/// By cell, one bit for each digit.
type Marks = [u16; 81];

fn unit(index: usize) -> Vec<usize> {
    (0..81).filter(|cell| CELLS_OF[index] >> cell & 1 == 1).collect()
}

/// Every removal that the grade's techniques allow: a cell, and the digits that leave it.
fn removals(marks: &Marks, grade: Difficulty, units: &[Vec<usize>]) -> Vec<(usize, u16)> {
    let mut found = Vec::new();
    let sizes = if grade == Difficulty::Intermediate { 2 } else { 1 };
    for (cells, digits) in units.iter().flat_map(|cells| {
        (1..512u16).filter(|digits| digits.count_ones() <= sizes).map(move |digits| (cells, digits))
    }) {
        let size = digits.count_ones() as usize;
        if cells.iter().filter(|&&cell| marks[cell] == digits).count() == size {
            found.extend(
                cells.iter().filter(|&&cell| marks[cell] != digits).map(|&cell| (cell, digits)),
            );
        }
        let places: Vec<usize> =
            cells.iter().copied().filter(|&cell| marks[cell] & digits != 0).collect();
        if grade >= Difficulty::Easy && places.len() == size {
            found.extend(places.iter().map(|&cell| (cell, !digits)));
        }
        if grade == Difficulty::Intermediate && size == 1 {
            let around =
                units.iter().filter(|other| places.iter().all(|cell| other.contains(cell)));
            found.extend(
                around.flatten().filter(|cell| !cells.contains(cell)).map(|&cell| (cell, digits)),
            );
        }
    }
    found.retain(|&(cell, digits)| marks[cell] & digits != 0);
    found
}

fn plain_grade(board: &Board) -> Difficulty {
    let (mut marks, units): (Marks, Vec<_>) = (
        board.digits().map(|digit| if digit == 0 { 511 } else { 1 << (digit - 1) }),
        (0..27).map(unit).collect(),
    );
    let fills = |&&grade: &&Difficulty| {
        while let found @ [_, ..] = &removals(&marks, grade, &units)[..] {
            for &(cell, digits) in found.iter() {
                marks[cell] &= !digits;
            }
        }
        marks.iter().all(|digits| digits.is_power_of_two())
    };
    Difficulty::ALL[..3].iter().find(fills).copied().unwrap_or(Difficulty::Expert)
}

#[test]
fn grades_are_those_of_the_plain_ladder_under_any_symmetry() {
    let (mut rng, mut seen) = (Rng::with_seed(52), [0; 4]);
    for _ in 0..200 {
        let puzzle = minimal_puzzle(&mut rng);
        // A few clues more make a simple puzzle, which a minimal one hardly ever is.
        let solution = Board::from_cells(&puzzle).solution().unwrap();
        let extra = rng.u8(..4) / 3 * 3;
        let puzzle = std::array::from_fn(|at| {
            if rng.u8(..10) < extra { solution.cells()[at] } else { puzzle[at] }
        });
        let copies: Vec<_> = (0..rng.usize(1..20))
            .map(|_| Board::from_cells(&shuffled(&puzzle, &mut rng)))
            .collect();
        let expected = plain_grade(&copies[0]);
        seen[expected as usize] += 1;
        for kernel in Kernel::available() {
            assert_eq!(kernel.grade(&copies), vec![Some(expected); copies.len()], "{}", copies[0]);
        }
    }
    assert!(seen.iter().all(|&puzzles| puzzles >= 10), "{seen:?}");
}
