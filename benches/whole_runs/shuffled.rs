//! The boards that `ninefold generate` cannot make: hard ones, and other sizes.

use fastrand::Rng;

/// Arto Inkala's puzzle of 2012, JPF's Easter Monster, and tarek's Golden Nugget.
const HARD: [&str; 3] = [
    "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..",
    "1.......2.9.4...5...6...7...5.9.3.......7.......85..4.7.....6...3...9.8...2.....1",
    ".......39.....1..5..3.5.8....8.9...6.7...2...1..4.......9.8..5..2....6..4..7.....",
];
const DIGITS: &[u8] = b"123456789ABCDEFGHIJKLMNOP";

pub fn hard(rng: &mut Rng) -> String {
    shuffled(HARD[rng.usize(..HARD.len())].as_bytes(), 3, rng)
}

/// About half the cells of a regular grid whose boxes are `band` by `band`.
pub fn half_filled(band: usize, rng: &mut Rng) -> String {
    let side = band * band;
    let digit =
        |row: usize, column: usize| DIGITS[(row % band * band + row / band + column) % side];
    let cells = (0..side * side)
        .map(|cell| if rng.bool() { digit(cell / side, cell % side) } else { b'.' });
    shuffled(&cells.collect::<Vec<u8>>(), band, rng)
}

/// The board with its bands, rows, stacks, columns and digits in a random order.
fn shuffled(board: &[u8], band: usize, rng: &mut Rng) -> String {
    let side = band * band;
    let mut order = |count: usize| {
        let mut order: Vec<usize> = (0..count).collect();
        rng.shuffle(&mut order);
        order
    };
    let labels = order(side);
    let [rows, columns]: [Vec<usize>; 2] = std::array::from_fn(|_| {
        order(band)
            .into_iter()
            .flat_map(|group| order(band).into_iter().map(move |line| group * band + line))
            .collect()
    });
    let relabelled = |cell: u8| {
        DIGITS
            .iter()
            .position(|&digit| digit == cell)
            .map_or('.', |index| DIGITS[labels[index]].into())
    };
    (0..side * side)
        .map(|cell| relabelled(board[rows[cell / side] * side + columns[cell % side]]))
        .collect()
}
