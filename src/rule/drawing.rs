//! Draws a board as text.

use std::fmt::Write;

use super::cell::is_clue;
use super::grid::Grid;

const WIDTH: usize = 80;

impl Grid {
    /// For each cell, whether it is part of a conflict. In the answer to a `puzzle`, a cell is also at fault
    /// if it is blank or differs from a clue.
    pub fn faults(&self, puzzle: Option<&Grid>) -> Vec<bool> {
        let mut faults = vec![false; self.cells().len()];
        for conflict in self.conflicts() {
            (faults[conflict.earlier.index()], faults[conflict.later.index()]) = (true, true);
        }
        for ((fault, &cell), &clue) in
            faults.iter_mut().zip(self.cells()).zip(puzzle.map_or(&[][..], Grid::cells))
        {
            *fault |= !is_clue(cell) || (is_clue(clue) && clue != cell);
        }
        faults
    }

    /// The board in at most 80 columns, with its [faults](Self::faults) in brackets.
    ///
    /// ```
    /// let four = ninefold::Alphabet::usual(ninefold::Size::new(4).unwrap());
    /// let drawing = four.parse("1..1 .... .... ....")?.draw(None);
    /// assert_eq!(drawing.lines().nth(2), Some("r1 |[1] . | . [1]|"));
    /// # Ok::<(), ninefold::ParseError>(())
    /// ```
    pub fn draw(&self, puzzle: Option<&Grid>) -> String {
        let (size, faults) = (self.size(), self.faults(puzzle));
        let (side, across) = (size.side(), size.box_columns());
        let margin = format!("r{side} ").len();
        // Where a cell cannot have three characters, it shares its brackets' places with its neighbours.
        let is_narrow = margin + 3 * side + side / across + 1 > WIDTH;
        let box_width = if is_narrow { 2 * across + 1 } else { 3 * across };
        let ruler = format!(
            "{:margin$}{}+\n",
            "",
            format!("+{}", "-".repeat(box_width)).repeat(side / across)
        );
        let mut text = " ".repeat(margin);
        for first in (1..=side).step_by(across) {
            let label = |column: usize| {
                if side <= 9 { format!("c{column} ") } else { format!("{column:>2} ") }
            };
            let labels: String = if is_narrow {
                format!(" c{first}")
            } else {
                (first..first + across).map(label).collect()
            };
            let _ = write!(text, " {labels:box_width$}");
        }
        text = format!("{}\n", text.trim_end());
        for (row, (cells, faults)) in self.cells().chunks(side).zip(faults.chunks(side)).enumerate()
        {
            if row % size.box_rows() == 0 {
                text += &ruler;
            }
            let _ = write!(text, "{:margin$}|", format!("r{}", row + 1));
            for (cells, faults) in cells.chunks(across).zip(faults.chunks(across)) {
                let mut drawn = vec![b' '; box_width];
                for (index, (&cell, &is_at_fault)) in cells.iter().zip(faults).enumerate() {
                    let at = index * if is_narrow { 2 } else { 3 };
                    drawn[at + 1] = cell;
                    if is_at_fault {
                        (drawn[at], drawn[at + 2]) =
                            (if drawn[at] == b']' { b' ' } else { b'[' }, b']');
                    }
                }
                text.extend(drawn.into_iter().chain([b'|']).map(char::from));
            }
            text.push('\n');
        }
        text + &ruler
    }
}

#[test]
fn every_size_fits_80_columns_and_shows_every_cell() {
    let mut rng = fastrand::Rng::with_seed(42);
    for size in crate::testing::every_size() {
        let grid = Grid::from_cells(size, &crate::testing::random_sized_board(size, &mut rng));
        let drawing = grid.draw(None);
        assert!(drawing.lines().all(|line| line.len() <= WIDTH), "{drawing}");
        let inside: String =
            drawing.lines().filter_map(|line| Some(line.split_once('|')?.1)).collect();
        assert_eq!(inside.replace(['|', ' ', '[', ']'], ""), grid.to_string());
        assert_eq!(inside.contains('['), !grid.conflicts().is_empty());
    }
}
