use fastrand::Rng;

use super::*;
use crate::rule::cell::character_of;
use crate::testing::{every_size, random_rule, random_sized_board, sized_grid};

/// Tries every digit in the first blank, and counts solutions up to two.
fn brute_force(rule: &Rule, board: &mut [u8]) -> usize {
    let Some(blank) = board.iter().position(|&cell| cell == b'.') else { return 1 };
    let mut count = 0;
    for cell in (1..=rule.size.side() as u8).map(character_of) {
        let is_a_peer = |other: usize| {
            rule.units_of(other).iter().zip(rule.units_of(blank)).any(|(a, b)| *a == b)
                || rule
                    .extras
                    .iter()
                    .any(|(_, it)| it.contains(&(other as u16)) && it.contains(&(blank as u16)))
        };
        if count < 2 && !(0..board.len()).any(|other| board[other] == cell && is_a_peer(other)) {
            board[blank] = cell;
            count += brute_force(rule, board);
            board[blank] = b'.';
        }
    }
    count.min(2)
}

fn with_effort(rule: &Rule, search_steps: u32, sat_conflicts: u32) -> SizedSolver {
    SizedSolver {
        effort: Effort { search_steps, sat_conflicts },
        ..SizedSolver::new(rule, Kernel::best())
    }
}

#[test]
fn search_and_sat_and_the_hand_over_agree_with_brute_force() {
    let (mut rng, mut seen) = (Rng::with_seed(40), [0; 3]);
    for size in
        [(2, 2), (2, 3), (3, 2)].map(|(rows, columns)| Size::with_box(rows, columns).unwrap())
    {
        for round in 0..1200 {
            let rule =
                if round % 3 == 0 { Rule::classic(size) } else { random_rule(size, &mut rng) };
            let solvers = [20_000, 0, 3, 8].map(|steps| with_effort(&rule, steps, 10_000));
            let mut board = random_sized_board(size, &mut rng);
            let clues: Vec<usize> = (0..board.len()).filter(|&at| board[at] != b'.').collect();
            // Brute force takes long to give up on a nearly empty board.
            if !rule.conflicts(&board).is_empty() || (size.side() > 4 && clues.len() < 7) {
                continue;
            }
            let expected = brute_force(&rule, &mut board);
            seen[expected] += usize::from(!rule.is_classic());
            let is_unneeded = |&at: &usize| {
                brute_force(&rule, &mut [&board[..at], b".", &board[at + 1..]].concat()) == 1
            };
            let unneeded: Vec<_> = clues
                .into_iter()
                .filter(|_| expected == 1)
                .filter(is_unneeded)
                .map(|at| Ok(size.cell(at)))
                .collect();
            for solver in &solvers {
                let (count, solution) = solver.solve(&board).unwrap();
                assert_eq!(
                    [Solutions::None, Solutions::One]
                        .iter()
                        .position(|it| *it == count)
                        .unwrap_or(2),
                    expected
                );
                if let Some(solution) = solution {
                    assert!(rule.conflicts(&solution).is_empty());
                    assert!(
                        board
                            .iter()
                            .zip(&solution)
                            .all(|(&clue, &cell)| is_clue(cell) && [b'.', cell].contains(&clue))
                    );
                    assert_eq!(
                        solver.unneeded_clues(&board, || false).collect::<Vec<_>>(),
                        unneeded
                    );
                }
            }
        }
    }
    assert!(seen.iter().all(|&count| count > 10), "{seen:?}");
}

#[test]
fn a_grid_with_one_blank_in_each_row_is_restored_at_every_size() {
    let mut rng = Rng::with_seed(41);
    for size in every_size() {
        let grid = sized_grid(size, &mut rng);
        let mut puzzle = grid.clone();
        for row in puzzle.chunks_mut(size.side()) {
            row[rng.usize(..size.side())] = b'.';
        }
        assert_eq!(
            SizedSolver::new(&Rule::classic(size), Kernel::best()).solve(&puzzle),
            Ok((Solutions::One, Some(grid)))
        );
    }
}

#[test]
fn past_its_effort_a_board_is_undecided() {
    let (size, empty) = (Size::new(12).unwrap(), [b'.'; 144]);
    assert_eq!(with_effort(&Rule::classic(size), 5, 0).solve(&empty), Err(Undecided));
    assert!(matches!(
        with_effort(&Rule::classic(size), 5, 10_000).solve(&empty),
        Ok((Solutions::Several { .. }, None))
    ));
}
