//! The first two rows of a full grid's canonical form.
//!
//! The first row is always `123456789`. So each cell of the second says in which column the first
//! has the same digit: it *points* there. The second row is least if its first stack points into the
//! second as far as it can, which gives `456` if all three cells point into one stack and else `457`.
//! Every later column is then placed by the first cell that points at it. That leaves 6 or 18 orders
//! of the columns to try for a pair of rows, instead of 1,296.

use super::search::{Arrangement, BYTE_OF, Bytes, Level, MinlexSearch, NOWHERE};
use crate::rule::kernel::Kernel;
use crate::rule::kernel::sixteen::Sixteen;

const ORDERS_OF_THREE: [[u8; 3]; 6] =
    [[0, 1, 2], [1, 0, 2], [0, 2, 1], [2, 0, 1], [1, 2, 0], [2, 1, 0]];
const STACK_OF: Bytes = [0, 0, 0, 1, 1, 1, 2, 2, 2, 0, 0, 0, 0, 0, 0, 0];

/// Leaves the candidates that tie for the least second row.
#[inline(always)]
pub fn first_two_rows(kernel: Kernel, search: &mut MinlexSearch) -> Level {
    let mut column_of = [[0; 16]; 18];
    for (column_of, row) in column_of.iter_mut().zip(&search.rows) {
        for column in 0..9 {
            column_of[usize::from(row[column]) % 16] = column as u8;
        }
    }
    let mut least = u64::MAX;
    search.candidates.clear();
    for (first, second) in
        (0..18).flat_map(|first| [1, 2].map(|step| (first, first / 3 * 3 + (first + step) % 3)))
    {
        let pointers = Sixteen::new(kernel, &column_of[first]).pick(&search.rows[second]);
        let target = pointers.bytes();
        let target_stack = Sixteen::new(kernel, &STACK_OF).pick_by(pointers).bytes();
        let target = |column: u8| target[usize::from(column) % 16];
        let mut try_order = |columns: [u8; 9]| {
            // Four bits for each column: its position. And then four for each cell of the second row.
            let positions =
                (0..9).fold(0u64, |positions, at| positions | (at as u64) << (4 * columns[at]));
            let row = columns
                .iter()
                .fold(0, |row, &column| row << 4 | positions >> (4 * target(column)) & 15);
            if row <= least {
                search.candidates.truncate(if row < least { 0 } else { usize::MAX });
                least = row;
                search.candidates.push(candidate(&search.rows[first], [first, second], columns));
            }
        };
        for stack in [0, 3, 6] {
            let [a, b, c] = [0, 1, 2].map(|at| target_stack[usize::from(stack) + at]);
            if a == b && b == c {
                for order in ORDERS_OF_THREE {
                    let left = order.map(|at| stack + at);
                    let middle = left.map(target);
                    let right = left.map(target).map(target);
                    try_order([
                        left[0], left[1], left[2], middle[0], middle[1], middle[2], right[0],
                        right[1], right[2],
                    ]);
                }
                continue;
            }
            // The cell that points elsewhere than the two others goes third.
            let odd = 2 * usize::from(a == b) + usize::from(a == c);
            let orders = &ORDERS_OF_THREE[4 - 2 * odd..][..2];
            for left in [orders[0], orders[1]].map(|order| order.map(|at| stack + at)) {
                let [fourth, fifth, seventh] = left.map(target);
                // A stack's columns add up to 3, 12 or 21.
                let sixth = STACK_OF[usize::from(fourth) % 16] * 9 + 3 - fourth - fifth;
                // Of the middle stack's cells, one points back and two at the last two columns.
                let points_back = |column: u8| target_stack[usize::from(column) % 16] * 3 == stack;
                let eighth = target(if points_back(fourth) { fifth } else { fourth });
                let ninth = target(if points_back(sixth) { fifth } else { sixth });
                try_order([
                    left[0], left[1], left[2], fourth, fifth, sixth, seventh, eighth, ninth,
                ]);
            }
        }
    }
    Level { rows: 2, labels: 9, open: 0 }
}

#[inline(always)]
fn candidate(first_row: &Bytes, rows: [usize; 2], columns: [u8; 9]) -> Arrangement {
    let mut candidate = Arrangement { columns: [NOWHERE; 16], ..Arrangement::START };
    for (position, column) in columns.into_iter().enumerate() {
        candidate.columns[BYTE_OF[position]] = column;
        candidate.labels[usize::from(first_row[usize::from(column) % 16]) % 16] =
            (position as u8 + 1) << 2;
    }
    for row in rows {
        candidate.place(row);
    }
    candidate
}
