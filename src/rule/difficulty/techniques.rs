//! The solving techniques, each applied to every digit and unit at once.

#![allow(clippy::needless_range_loop, reason = "plain loops over several arrays vectorise best")]

use super::row::{BitCounts, CellRows, LANES, NONE, RowBits, units_with_more_than};
use crate::rule::cell::Cells;

/// By digit: the cells in which it may go. A filled cell has just its digit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PencilMarks([CellRows; 9]);

impl PencilMarks {
    #[inline(always)]
    pub fn of(boards: &[&Cells; LANES]) -> PencilMarks {
        // By a character's low four bits, which are 1 to 9 for digits alone.
        let mut clues = [[NONE; 9]; 16];
        for (lane, board) in boards.iter().enumerate() {
            for (at, cell) in board.iter().enumerate() {
                clues[usize::from(cell & 15)][at / 9].0[lane] |= 1 << (at % 9);
            }
        }
        let mut digits = [[NONE; 9]; 9];
        for row in 0..9 {
            let blanks = clues[10..].iter().fold(clues[0][row], |blanks, rows| blanks | rows[row]);
            for digit in 0..9 {
                digits[digit][row] = clues[digit + 1][row] | blanks;
            }
        }
        PencilMarks(digits)
    }

    /// For each row, the cells with more than `N` candidates.
    #[inline(always)]
    fn cells_with_more_than<const N: usize>(&self) -> CellRows {
        let mut cells = [NONE; 9];
        for row in 0..9 {
            let [a, b, c, d, e, f, g, h, i] = &self.0;
            cells[row] = BitCounts::of([
                a[row], b[row], c[row], d[row], e[row], f[row], g[row], h[row], i[row],
            ])
            .0[N];
        }
        cells
    }

    /// Zero for each board that is filled.
    #[inline(always)]
    pub fn undecided(&self) -> RowBits {
        self.cells_with_more_than::<1>().into_iter().fold(NONE, |all, row| all | row)
    }

    /// A cell with one candidate takes that digit from the rest of its row, column and box.
    #[inline(always)]
    pub fn apply_naked_singles(&mut self) {
        let open = self.cells_with_more_than::<1>();
        for digit in &mut self.0 {
            let mut placed = *digit;
            for row in 0..9 {
                placed[row] = digit[row] & !open[row];
            }
            let taken = units_with_more_than::<0>(&placed);
            for row in 0..9 {
                digit[row] =
                    digit[row] & !(taken[row][0] | taken[row][1] | taken[row][2]) | placed[row];
            }
        }
    }

    /// A digit with one place in a unit takes that cell from the other digits.
    #[inline(always)]
    pub fn apply_hidden_singles(&mut self) {
        let (mut found, mut taken) = (self.0, [NONE; 9]);
        for digit in &mut found {
            let several = units_with_more_than::<1>(digit);
            for row in 0..9 {
                digit[row] = digit[row] & !(several[row][0] & several[row][1] & several[row][2]);
                taken[row] = taken[row] | digit[row];
            }
        }
        for digit in 0..9 {
            for row in 0..9 {
                self.0[digit][row] = self.0[digit][row] & !taken[row] | found[digit][row];
            }
        }
    }

    /// A digit that a box confines to one line leaves the rest of that line (pointing), and one that
    /// a line confines to one box leaves the rest of that box (claiming).
    #[inline(always)]
    pub fn apply_locked_candidates(&mut self) {
        for digit in &mut self.0 {
            let before = *digit;
            let band = |first: usize| before[first] | before[first + 1] | before[first + 2];
            let columns = [band(0), band(3), band(6)];
            // The three cells that a row has in its one box, or none if it has several boxes.
            let claim = |boxes: RowBits| {
                boxes & !boxes.without_first().without_first().without_first().whole_row()
            };
            let pointed = |columns: RowBits| columns & !BitCounts::of([columns]).by_box().0[1];
            for row in 0..9 {
                let neighbour = |step: usize| before[row / 3 * 3 + (row + step) % 3].whole_boxes();
                let only_here = before[row].whole_boxes() & !(neighbour(1) | neighbour(2));
                let along_rows =
                    only_here.whole_row() & !only_here | claim(neighbour(1)) | claim(neighbour(2));

                let other_band = |step: usize| columns[(row / 3 + step) % 3];
                let only_here = columns[row / 3] & !(other_band(1) | other_band(2));
                let along_columns = only_here.whole_boxes() & !only_here
                    | pointed(other_band(1))
                    | pointed(other_band(2));
                digit[row] = before[row] & !(along_rows | along_columns);
            }
        }
    }

    /// Two cells of a unit with the same two candidates take those from the rest of it (a naked pair),
    /// and two digits with the same two places in a unit take those from the others (a hidden pair).
    #[inline(always)]
    pub fn apply_pairs(&mut self) {
        let before = self.0;
        let crowded = self.cells_with_more_than::<2>();
        for a in 1..9 {
            for b in 0..a {
                let (mut only_these, mut either) = ([NONE; 9], [NONE; 9]);
                for row in 0..9 {
                    only_these[row] = before[a][row] & before[b][row] & !crowded[row];
                    either[row] = before[a][row] | before[b][row];
                }
                let naked = units_with_more_than::<1>(&only_these);
                let roomy = units_with_more_than::<2>(&either);
                for row in 0..9 {
                    let lose_these =
                        (naked[row][0] | naked[row][1] | naked[row][2]) & !only_these[row];
                    let lose_others =
                        either[row] & !(roomy[row][0] & roomy[row][1] & roomy[row][2]);
                    let kept_a = self.0[a][row] & !lose_these;
                    let kept_b = self.0[b][row] & !lose_these;
                    for digit in 0..9 {
                        self.0[digit][row] = self.0[digit][row] & !lose_others;
                    }
                    (self.0[a][row], self.0[b][row]) = (kept_a, kept_b);
                }
            }
        }
    }
}
