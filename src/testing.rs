//! Seeded boards and the obvious reference, for the unit tests.

use fastrand::Rng;

use crate::rule::cell::{Cells, character_of};
use crate::{Board, Size, Solutions};

/// Valid; invalid in box 1; invalid in box 1 and column 3.
pub const THREE_BOARDS: [&str; 3] = [
    "12..3....4..5......98.....35...6...4...8.3..57...2...6......2.....419..8....8..79",
    "12..3....4..5......91.....35...6...4...8.3..57...2...6......2.....419..8....8..79",
    "12..3....4..5......91.....35.1.6...4...8.3..57...2...6......2.....419..8....8..79",
];

pub fn cells(text: &str) -> Cells {
    text.as_bytes().try_into().unwrap()
}

pub fn share_a_unit(a: usize, b: usize) -> bool {
    a / 9 == b / 9 || a % 9 == b % 9 || (a / 27 == b / 27 && a % 9 / 3 == b % 9 / 3)
}

pub fn obviously_valid(board: &Cells) -> bool {
    let clash = |a: usize, b: usize| board[a] == board[b] && share_a_unit(a, b);
    !(0..81).any(|a| (b'1'..=b'9').contains(&board[a]) && (0..a).any(|b| clash(a, b)))
}

/// The board under a random symmetry of the grid and a relabelling of its digits.
pub fn shuffled(board: &Cells, rng: &mut Rng) -> Cells {
    let mut lines = || {
        let mut groups = [[0, 1, 2], [3, 4, 5], [6, 7, 8]];
        rng.shuffle(&mut groups);
        for group in groups.iter_mut() {
            rng.shuffle(group);
        }
        groups.concat()
    };
    let (rows, columns) = (lines(), lines());
    let (across, down) = if rng.bool() { (1, 9) } else { (9, 1) };
    let mut labels = *b"123456789";
    rng.shuffle(&mut labels);
    std::array::from_fn(|at| match board[rows[at / 9] * down + columns[at % 9] * across] {
        digit @ b'1'..=b'9' => labels[usize::from(digit - b'1')],
        blank => blank,
    })
}

pub fn random_grid(rng: &mut Rng) -> Cells {
    let mut grid = [b'.'; 81];
    let mut at = 0;
    // Row by row, starting a row (or now and then the grid) again at a dead end.
    while at < 81 {
        let mut used = [false; 9];
        (0..at)
            .filter(|&other| share_a_unit(at, other))
            .for_each(|other| used[usize::from(grid[other] - b'1')] = true);
        let free: Vec<u8> =
            (b'1'..=b'9').filter(|digit| !used[usize::from(digit - b'1')]).collect();
        match rng.choice(free) {
            Some(digit) => (grid[at], at) = (digit, at + 1),
            None => at = if rng.u8(..40) == 0 { at / 27 * 27 } else { at / 9 * 9 },
        }
    }
    grid
}

/// `clues` cells of the grid, with a random one of the blanks in the others.
pub fn puzzle_of(grid: &Cells, clues: usize, rng: &mut Rng) -> Cells {
    let mut puzzle = [b".0_-*"[rng.usize(..5)]; 81];
    for at in rng.choose_multiple(0..81, clues) {
        puzzle[at] = grid[at];
    }
    puzzle
}

/// A puzzle with one solution and no clue to spare.
pub fn minimal_puzzle(rng: &mut Rng) -> Cells {
    let mut puzzle = random_grid(rng);
    let mut order: Vec<usize> = (0..81).collect();
    rng.shuffle(&mut order);
    for at in order {
        let clue = std::mem::replace(&mut puzzle[at], b'.');
        if Board::from_cells(&puzzle).solutions() != Solutions::One {
            puzzle[at] = clue;
        }
    }
    puzzle
}

/// Cell characters only; valid about half of the time.
pub fn random_board(rng: &mut Rng) -> Cells {
    let grid =
        cells("123456789457189236689237145231564897574891362896372451312645978745918623968723514");
    let mut board = puzzle_of(&shuffled(&grid, rng), rng.usize(0..=81), rng);
    for _ in 0..rng.usize(0..4) {
        board[rng.usize(..81)] = b"123456789.0_-*"[rng.usize(..14)];
    }
    board
}

/// Every shape of box.
pub fn every_size() -> impl Iterator<Item = Size> {
    (2..=12).flat_map(|rows| (2..=12).filter_map(move |columns| Size::with_box(rows, columns)))
}

/// A full grid: the regular one, with its digits relabelled.
pub fn sized_grid(size: Size, rng: &mut Rng) -> Vec<u8> {
    let mut labels: Vec<u8> = (1..=size.side() as u8).map(character_of).collect();
    rng.shuffle(&mut labels);
    let cell = |index: usize| {
        let [row, column, _] = size.units_of(index);
        let shift = row % size.box_rows() * size.box_columns() + row / size.box_rows();
        labels[(shift + column) % size.side()]
    };
    (0..size.cells()).map(cell).collect()
}

/// With dots for blanks; valid about half of the time.
pub fn random_sized_board(size: Size, rng: &mut Rng) -> Vec<u8> {
    let (mut board, share) = (sized_grid(size, rng), rng.u8(..));
    for cell in board.iter_mut().filter(|_| rng.u8(..) < share) {
        *cell = b'.';
    }
    for _ in 0..rng.usize(..3) {
        board[rng.usize(..size.cells())] = character_of(rng.u8(..=size.side() as u8));
    }
    board
}

/// The board in one of the documented spellings, which `style` chooses.
pub fn spelled(size: Size, cells: &[u8], blank: &str, style: u64) -> String {
    let mut rng = Rng::with_seed(style);
    let is_packed = blank.chars().count() == 1 && rng.u8(..3) == 0;
    let gap = if is_packed { "" } else { [" ", ", ", ","][rng.usize(..3)] };
    // As NumPy's `savetxt` writes them.
    let long_decimals = if blank == "0" && size.side() <= 9 { ".00000000e+00" } else { "" };
    let (before, after) =
        [("", ""), ("", ""), ("", ".0"), ("'", "'"), ("np.int64(", ")"), ("", long_decimals)]
            [if is_packed { 0 } else { rng.usize(..6) }];
    let symbol = |&cell: &u8| match crate::rule::cell::digit_of(cell) {
        0 if blank.parse::<i8>().is_err() && after.starts_with('.') => blank.into(),
        0 => format!("{before}{blank}{after}"),
        _ if is_packed => char::from(cell).into(),
        digit => format!("{before}{digit}{after}"),
    };
    let row = |row: &[u8]| row.iter().map(symbol).collect::<Vec<String>>().join(gap);
    let rows: Vec<String> = cells.chunks(size.side()).map(row).collect();
    match rng.u8(..4) {
        0 => rows.join(gap),
        1 => rows.join("\n"),
        2 => format!("[{}]", rows.join(gap)),
        _ => format!("[[{}]]", rows.join("], [")),
    }
}

/// A rule with a few extra units of any size, and perhaps with regions that are boxes with some cells swapped.
pub fn random_rule(size: Size, rng: &mut Rng) -> crate::rule::units::Rule {
    let mut rule = crate::rule::units::Rule::classic(size);
    let mut map = rule.map();
    for _ in 0..2 {
        map.swap(rng.usize(..size.cells()), rng.usize(..size.cells()));
    }
    rule.regions = rng.bool().then_some(map);
    for _ in 0..rng.usize(..4) {
        let count = rng.usize(2..=size.side());
        let mut cells = rng.choose_multiple(0..size.cells() as u16, count);
        cells.sort_unstable();
        rule.add(crate::rule::cell::Unit::ExtraRegion, vec![cells]).unwrap();
    }
    rule
}
