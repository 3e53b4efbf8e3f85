//! The canonical form against the plain way to find it.

use fastrand::Rng;

use super::*;
use crate::testing::{cells, puzzle_of, random_grid, shuffled};

/// The 1,296 orders of nine lines that keep each group of three together.
fn orders() -> Vec<[usize; 9]> {
    const THREE: [[usize; 3]; 6] =
        [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    let order = |number: usize| {
        let choice = |place: usize| THREE[number / 6usize.pow(place as u32) % 6];
        std::array::from_fn(|at| choice(3)[at / 3] * 3 + choice(at / 3)[at % 3])
    };
    (0..1296).map(order).collect()
}

/// Tries every order of the columns, and under each every order of the rows, giving up on one as
/// soon as it is greater than the best so far.
fn plain_form(board: &Cells) -> Cells {
    fn extend(rows: &[[u8; 9]; 9], order: &mut Vec<usize>, form: &mut Vec<u8>, best: &mut Vec<u8>) {
        if order.len() == 9 {
            return best.clone_from(form);
        }
        for row in 0..9 {
            let keeps_bands = if order.len().is_multiple_of(3) {
                order.iter().all(|other| other / 3 != row / 3)
            } else {
                order[order.len() - 1] / 3 == row / 3
            };
            if keeps_bands && !order.contains(&row) {
                order.push(row);
                let mut seen = Vec::new();
                form.clear();
                for &cell in order.iter().flat_map(|&row| &rows[row]) {
                    if cell != b'.' && !seen.contains(&cell) {
                        seen.push(cell);
                    }
                    form.push(
                        seen.iter()
                            .position(|&digit| digit == cell)
                            .map_or(b'.', |label| b'1' + label as u8),
                    );
                }
                if form[..] < best[..] {
                    extend(rows, order, form, best);
                }
                order.pop();
            }
        }
    }
    let board = *Board::from_cells(board).cells();
    let mut best = vec![b'~'];
    for (columns, (down, across)) in
        orders().into_iter().flat_map(|columns| [(9, 1), (1, 9)].map(|steps| (columns, steps)))
    {
        let rows =
            std::array::from_fn(|row| columns.map(|column| board[row * down + column * across]));
        extend(&rows, &mut Vec::new(), &mut Vec::new(), &mut best);
    }
    best.try_into().unwrap()
}

/// Grids with many symmetries, which leave the most ties.
fn regular_grid(rng: &mut Rng) -> Cells {
    let grids = [
        "123456789456789123789123456234567891567891234891234567345678912678912345912345678",
        "123456789456789123789123456231564897564897231897231564312645978645978312978312645",
    ];
    shuffled(&cells(grids[rng.usize(..2)]), rng)
}

#[test]
fn the_form_is_that_of_the_plain_search() {
    let mut rng = Rng::with_seed(50);
    let mut canonicaliser = Canonicaliser::default();
    for clues in (0..=81).chain([81; 8]) {
        let grid = if rng.u8(..4) == 0 { regular_grid(&mut rng) } else { random_grid(&mut rng) };
        let board = puzzle_of(&grid, clues, &mut rng);
        let expected = plain_form(&board);
        for kernel in Kernel::available() {
            assert_eq!(canonicaliser.form(kernel, &board), expected, "{}", board.escape_ascii());
        }
    }
}

#[test]
fn symmetries_leave_the_form_unchanged() {
    let mut rng = Rng::with_seed(51);
    let mut canonicaliser = Canonicaliser::default();
    for clues in (0..=81).chain([81; 10]).cycle().take(2500) {
        let grid = if rng.bool() { regular_grid(&mut rng) } else { random_grid(&mut rng) };
        let mut board = puzzle_of(&grid, clues, &mut rng);
        if rng.u8(..8) == 0 {
            // Whole lines and boxes of clues tie in many more ways than scattered ones.
            let (rows, boxes) = (rng.u16(..), rng.u16(..) & rng.u16(..));
            board = std::array::from_fn(|at| {
                if (rows >> (at / 9) | boxes >> (at / 27 * 3 + at % 9 / 3)) & 1 == 1 {
                    grid[at]
                } else {
                    b'.'
                }
            });
        }
        let form = canonicaliser.form(Kernel::best(), &board);
        assert_eq!(Board::from_cells(&form).clues(), Board::from_cells(&board).clues());
        for copy in [shuffled(&board, &mut rng), shuffled(&board, &mut rng), form] {
            assert_eq!(canonicaliser.form(Kernel::best(), &copy), form, "{}", board.escape_ascii());
        }
    }
}
