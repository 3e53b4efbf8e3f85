//! The usual ways to validate a board. Each takes digits with 0 for a blank, and stops at the first
//! repeat.

use std::collections::HashSet;

pub type Digits = [u8; 81];

fn clues(board: &Digits) -> impl Iterator<Item = (usize, usize, u8)> {
    let cells = board.iter().enumerate().filter(|(_, digit)| **digit != 0);
    cells.map(|(cell, &digit)| (cell / 9, cell % 9, digit))
}

/// 27 hash sets, with the box found by integer division.
pub fn sets(board: &Digits) -> bool {
    let [mut rows, mut columns, mut boxes]: [[HashSet<u8>; 9]; 3] = Default::default();
    clues(board).all(|(row, column, digit)| {
        rows[row].insert(digit)
            && columns[column].insert(digit)
            && boxes[row / 3 * 3 + column / 3].insert(digit)
    })
}

/// 27 growing lists that are searched linearly, with the box found by comparisons.
pub fn lists(board: &Digits) -> bool {
    let third = |line: usize| match line {
        ..3 => 0,
        3..6 => 1,
        _ => 2,
    };
    let [mut rows, mut columns, mut boxes]: [[Vec<u8>; 9]; 3] = Default::default();
    for (row, column, digit) in clues(board) {
        for list in
            [&mut rows[row], &mut columns[column], &mut boxes[third(row) * 3 + third(column)]]
        {
            if list.contains(&digit) {
                return false;
            }
            list.push(digit);
        }
    }
    true
}

/// 27 bitmasks.
pub fn early_exit(board: &Digits) -> bool {
    let [mut rows, mut columns, mut boxes] = [[0u16; 9]; 3];
    for (row, column, digit) in clues(board) {
        let (bit, square) = (1 << digit, row / 3 * 3 + column / 3);
        if (rows[row] | columns[column] | boxes[square]) & bit != 0 {
            return false;
        }
        rows[row] |= bit;
        columns[column] |= bit;
        boxes[square] |= bit;
    }
    true
}
