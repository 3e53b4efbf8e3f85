//! Every kernel that this CPU has, against the obvious reference.

use super::*;
use crate::rule::board::Board;
use crate::testing::{
    THREE_BOARDS, cells, obviously_valid, puzzle_of, random_board, random_grid, share_a_unit,
};

fn is_foreign(board: &Cells) -> bool {
    board.iter().any(|byte| !b"123456789.0_-*".contains(byte))
}

fn clues(board: &Cells) -> usize {
    board.iter().filter(|byte| b"123456789".contains(byte)).count()
}

fn batch(boards: &[Cells]) -> Lanes<'_> {
    std::array::from_fn(|lane| boards.get(lane).unwrap_or(EMPTY_BOARD))
}

fn assert_scan(kernel: Kernel, scan: &Scan, boards: &[Cells]) {
    for (lane, board) in boards.iter().enumerate() {
        let context = || format!("{} on {}", kernel.name(), board.escape_ascii());
        assert_eq!(scan.foreign >> lane & 1 == 1, is_foreign(board), "{}", context());
        if !is_foreign(board) {
            assert_eq!(scan.repeats >> lane & 1 == 0, obviously_valid(board), "{}", context());
            assert_eq!(usize::from(scan.clues[lane]), clues(board), "{}", context());
        }
    }
}

fn assert_kernels_agree(boards: &[Cells]) {
    for kernel in Kernel::available() {
        for boards in boards.chunks(LANES) {
            assert_scan(kernel, &kernel.scan(&batch(boards)), boards);
        }
    }
}

#[test]
#[cfg(target_arch = "aarch64")]
fn neon_is_among_the_kernels_tested() {
    assert_eq!(Kernel::best().name(), "neon");
}

#[test]
fn the_three_boards() {
    let boards = THREE_BOARDS.map(|board| Board::from_cells(&cells(board)));
    for kernel in Kernel::available() {
        assert_eq!(kernel.validate(&boards), [true, false, false]);
    }
}

#[test]
fn every_pair_of_cells() {
    let pairs: Vec<_> = (0..81).flat_map(|a| (0..a).map(move |b| (a, b))).collect();
    assert_eq!(pairs.len(), 3240);
    assert_eq!(pairs.iter().filter(|&&(a, b)| share_a_unit(a, b)).count(), 810);
    for digit in b'1'..=b'9' {
        let board = |&(a, b): &(usize, usize)| {
            std::array::from_fn(|at| if at == a || at == b { digit } else { b'.' })
        };
        assert_kernels_agree(&pairs.iter().map(board).collect::<Vec<_>>());
    }
}

#[test]
fn many_copies_of_a_digit_in_a_unit() {
    let mut rng = fastrand::Rng::with_seed(2);
    let units: [fn(usize, usize) -> usize; 3] = [
        |row, i| row * 9 + i,
        |column, i| i * 9 + column,
        |square, i| (square / 3 * 3 + i / 3) * 9 + square % 3 * 3 + i % 3,
    ];
    let mut boards = Vec::new();
    for digit in b'1'..=b'9' {
        boards.push([digit; 81]);
        for (cell_of, unit) in units.iter().flat_map(|kind| (0..9).map(move |unit| (kind, unit))) {
            for copies in 2..=9 {
                for mut board in [[b'0'; 81], random_grid(&mut rng)] {
                    for i in 0..copies {
                        board[cell_of(unit, i)] = digit;
                    }
                    boards.push(board);
                }
            }
        }
    }
    assert!(!boards.iter().any(obviously_valid));
    assert_kernels_agree(&boards);
}

#[test]
fn every_byte_in_every_cell() {
    let mut boards = Vec::new();
    for at in 0..81 {
        for byte in 0..=255 {
            let mut board = cells(THREE_BOARDS[0]);
            board[at] = byte;
            boards.push(board);
        }
    }
    assert_kernels_agree(&boards);
}

#[test]
fn random_boards() {
    let mut rng = fastrand::Rng::with_seed(3);
    assert_kernels_agree(&(0..20_000).map(|_| random_board(&mut rng)).collect::<Vec<_>>());
}

#[test]
fn the_first_repeat_is_that_of_comparing_every_pair() {
    let mut rng = fastrand::Rng::with_seed(16);
    for _ in 0..300 {
        let boards: Vec<_> = (0..LANES).map(|_| random_board(&mut rng)).collect();
        let first = |board: &Cells| {
            let repeats = |&a: &usize| (0..a).any(|b| board[a] == board[b] && share_a_unit(a, b));
            (0..81).filter(|&at| (b'1'..=b'9').contains(&board[at])).find(repeats).unwrap_or(81)
                as u8
        };
        for kernel in Kernel::available() {
            assert!(kernel.first_repeats(&batch(&boards)).into_iter().eq(boards.iter().map(first)));
        }
    }
}

#[test]
fn batches_of_every_size_around_the_lane_counts() {
    let mut rng = fastrand::Rng::with_seed(4);
    for size in 0..=2 * LANES + 2 {
        let boards: Vec<_> =
            (0..size).map(|_| Board::from_cells(&random_board(&mut rng))).collect();
        let expected: Vec<_> = boards.iter().map(|board| obviously_valid(board.cells())).collect();
        for kernel in Kernel::available() {
            assert_eq!(kernel.validate(&boards), expected);
        }
    }
}

#[test]
fn pairs() {
    let mut rng = fastrand::Rng::with_seed(5);
    let mut right = 0;
    for _ in 0..400 {
        let (puzzles, solutions): (Vec<_>, Vec<_>) = (0..LANES)
            .map(|_| {
                let mut solution = random_grid(&mut rng);
                let mut puzzle = puzzle_of(&solution, rng.usize(0..=81), &mut rng);
                match rng.u8(0..7) {
                    0 => solution[rng.usize(0..81)] = rng.u8(..),
                    1 => solution[rng.usize(0..81)] = b'0',
                    2 => solution.swap(rng.usize(0..81), rng.usize(0..81)),
                    3 => solution = random_grid(&mut rng),
                    4 => puzzle[rng.usize(0..81)] = rng.u8(b'1'..=b'9'),
                    _ => {}
                }
                (puzzle, solution)
            })
            .unzip();
        for kernel in Kernel::available() {
            let scan = kernel.scan_pairs(&batch(&puzzles), &batch(&solutions));
            assert_scan(kernel, &scan.puzzles, &puzzles);
            for (lane, (puzzle, solution)) in puzzles.iter().zip(&solutions).enumerate() {
                let keeps_clues =
                    (0..81).all(|at| b".0_-*".contains(&puzzle[at]) || puzzle[at] == solution[at]);
                let solves = clues(solution) == 81 && obviously_valid(solution) && keeps_clues;
                assert_eq!(scan.wrong >> lane & 1 == 0, solves);
                assert_eq!(scan.foreign >> lane & 1 == 1, is_foreign(solution));
                right += usize::from(solves);
            }
        }
    }
    assert!(right > 1000);
}
