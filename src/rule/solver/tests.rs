//! Both solvers against a plain backtracking counter.

use fastrand::Rng;

use super::*;
use crate::testing::{
    cells, minimal_puzzle, obviously_valid, puzzle_of, random_grid, share_a_unit, shuffled,
};

fn candidates(board: &Cells, at: usize) -> Vec<u8> {
    let mut seen = [false; 256];
    (0..81)
        .filter(|&other| share_a_unit(at, other))
        .for_each(|other| seen[usize::from(board[other])] = true);
    (b'1'..=b'9').filter(|&digit| !seen[usize::from(digit)]).collect()
}

fn plain_count(mut board: Cells, limit: usize) -> usize {
    let blanks = (0..81).filter(|&at| !(b'1'..=b'9').contains(&board[at]));
    let Some((at, digits)) =
        blanks.map(|at| (at, candidates(&board, at))).min_by_key(|(_, digits)| digits.len())
    else {
        return 1;
    };
    let mut count = 0;
    for digit in digits {
        if count < limit {
            board[at] = digit;
            count += plain_count(board, limit - count);
        }
    }
    count
}

fn as_count(solutions: Solutions) -> usize {
    match solutions {
        Solutions::None => 0,
        Solutions::One => 1,
        Solutions::Several { .. } => 2,
    }
}

fn fallen_back(board: &Cells) -> Solutions {
    fallback::solve(Task { number: 0, board, contradicted: None }).0
}

fn count_all(kernel: Kernel, boards: &[Cells]) -> Vec<Solutions> {
    let mut answers = vec![None; boards.len()];
    Solver::default().solve(kernel, boards.iter().enumerate(), |at, found| {
        assert!(answers[at].replace(found.solutions).is_none())
    });
    answers.into_iter().map(Option::unwrap).collect()
}

/// Minimal puzzles, each also with a clue fewer, with a clue changed and with a clue more.
fn mutated_puzzles(puzzles: usize, rng: &mut Rng) -> Vec<Cells> {
    let mut boards = Vec::new();
    for _ in 0..puzzles {
        let puzzle = minimal_puzzle(rng);
        let mut order: Vec<usize> = (0..81).collect();
        rng.shuffle(&mut order);
        boards.push(puzzle);
        for at in order.into_iter().rev().take(6) {
            let mut mutant = puzzle;
            mutant[at] = b'.';
            boards.push(mutant);
            mutant[at] = rng.choice(candidates(&mutant, at)).unwrap();
            boards.push(mutant);
        }
    }
    boards.sort();
    boards.dedup();
    boards
}

#[test]
fn counts_match_plain_backtracking() {
    let boards = mutated_puzzles(30, &mut Rng::with_seed(6));
    let answers = count_all(Kernel::best(), &boards);
    let mut seen = [0; 3];
    for (board, answer) in boards.iter().zip(answers) {
        let expected = plain_count(*board, 2);
        seen[expected] += 1;
        for found in [answer, fallen_back(board)] {
            assert_eq!(as_count(found), expected, "{}", board.escape_ascii());
            if let Solutions::Several { differ_at } = found {
                let completes = |digit: &u8| {
                    let mut board = *board;
                    board[differ_at.index()] = *digit;
                    Board::from_cells(&board).solutions() != Solutions::None
                };
                assert_eq!(board[differ_at.index()], b'.');
                assert!((b'1'..=b'9').filter(completes).count() >= 2);
            }
        }
    }
    assert!(seen.iter().all(|&boards| boards >= 30), "{seen:?}");
}

#[test]
fn symmetries_keep_the_count() {
    let mut rng = Rng::with_seed(7);
    for board in mutated_puzzles(20, &mut rng) {
        let copies: Vec<_> = (0..20).map(|_| shuffled(&board, &mut rng)).collect();
        let expected = as_count(fallen_back(&board));
        assert!(
            count_all(Kernel::best(), &copies).into_iter().all(|found| as_count(found) == expected)
        );
    }
}

#[test]
fn an_answer_depends_on_neither_neighbours_nor_kernel() {
    let mut rng = Rng::with_seed(8);
    let boards: Vec<_> = (0..=81)
        .chain(15..40)
        .map(|clues| puzzle_of(&random_grid(&mut rng), clues, &mut rng))
        .collect();
    let alone: Vec<_> = boards.iter().map(|board| Board::from_cells(board).solutions()).collect();
    assert!(!alone.contains(&Solutions::None));
    for kernel in Kernel::available() {
        assert_eq!(count_all(kernel, &boards), alone);
    }
}

#[test]
fn a_hidden_contradiction_in_a_sparse_board_is_found() {
    // Row 4 and column 4 shut 1, 2 and 3 out of all but four cells of box 5, and clues fill two.
    let mut board = [b'.'; 81];
    for (at, digit) in [(27, 1), (28, 2), (33, 3), (3, 1), (12, 2), (57, 3), (40, 4), (50, 5)] {
        board[at] = b'0' + digit;
    }
    assert!(obviously_valid(&board));
    let mut rng = Rng::with_seed(9);
    let copies: Vec<_> = (0..40).map(|_| shuffled(&board, &mut rng)).collect();
    assert_eq!(count_all(Kernel::best(), &copies), [Solutions::None; 40]);
}

#[test]
fn a_board_that_the_search_gives_up_on_still_gets_its_answer() {
    // Found by climbing towards slow boards. A SAT solver confirms that it has no solution.
    let board =
        cells(".....................32.7.447..5...6.2..............5.....3....74.2....92........");
    let mut given_up = 0;
    search::Search::default().run(
        Kernel::best(),
        &mut Solving { boards: &mut [(0, &board)].into_iter(), report: &mut |_, _| {} },
        |_| {
            given_up += 1;
            (Solutions::None, None)
        },
    );
    assert_eq!(given_up, 1);
    assert_eq!(count_all(Kernel::best(), &[board]), [Solutions::None]);
}

#[test]
fn a_solution_is_given_only_if_it_is_the_only_one_and_is_right() {
    let boards = mutated_puzzles(20, &mut Rng::with_seed(53));
    let parsed: Vec<_> = boards.iter().map(Board::from_cells).collect();
    for (board, solution) in boards.iter().zip(Kernel::best().solve(&parsed)) {
        let (solutions, first) = fallback::solve(Task { number: 0, board, contradicted: None });
        assert_eq!(
            solution.map(|it| *it.cells()),
            Answer { solutions, first: first.as_ref() }.only_solution()
        );
        assert_eq!(solution.is_some(), solutions == Solutions::One);
        let solves = |it: Board| {
            it.clues() == 81
                && obviously_valid(it.cells())
                && (0..81).all(|at| [b'.', it.cells()[at]].contains(&board[at]))
        };
        assert!(solution.is_none_or(solves));
    }
}

#[test]
fn unneeded_clues_are_those_that_can_be_dropped() {
    let mut rng = Rng::with_seed(54);
    let with_more_clues = |_| {
        let mut puzzle = minimal_puzzle(&mut rng);
        let extra = [0, 1, 2, 10, 200][rng.usize(..5)];
        let solution = Board::from_cells(&puzzle).solution().unwrap();
        (0..extra).map(|_| rng.usize(..81)).for_each(|at| puzzle[at] = solution.cells()[at]);
        Board::from_cells(&puzzle)
    };
    let puzzles: Vec<Board> = (0..100).map(with_more_clues).collect();
    let mut first = vec![None; puzzles.len()];
    let solutions: Vec<_> = Kernel::best().solve(&puzzles).into_iter().flatten().collect();
    let mut solver = Solver::default();
    let solved =
        (0..puzzles.len()).map(|index| (index, puzzles[index].cells(), solutions[index].cells()));
    solver.find_unneeded_clues(Kernel::best(), solved, Wanted::First, |index, cells| {
        first[index] = Some(cells)
    });
    for ((puzzle, found), first) in
        puzzles.iter().zip(Kernel::best().unneeded_clues(&puzzles)).zip(first)
    {
        let can_go = |cell: &Cell| {
            let mut fewer = *puzzle.cells();
            let is_unique = std::mem::replace(&mut fewer[cell.index()], b'.') != b'.'
                && fallen_back(&fewer) == Solutions::One;
            let contradicted = || {
                fallback::solve(Task {
                    number: 0,
                    board: puzzle.cells(),
                    contradicted: Some(*cell),
                })
                .0
            };
            assert!(fewer == *puzzle.cells() || is_unique == (contradicted() == Solutions::None));
            is_unique
        };
        let expected: Vec<Cell> = (0..81).map(Cell::of_81).filter(can_go).collect();
        assert_eq!(first, Some(expected.first().map_or(0, |cell| 1 << cell.index())), "{puzzle}");
        assert_eq!(found, Some(expected), "{puzzle}");
    }
}
