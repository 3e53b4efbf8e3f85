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

    /// The board with its [faults](Self::faults) in square brackets, and any other cells of diagonals and
    /// extra regions in round ones. It takes at most 80 columns, unless it is a jigsaw above 18x18.
    ///
    /// ```
    /// let four = ninefold::Alphabet::usual(ninefold::Size::new(4).unwrap());
    /// let drawing = four.parse("1..1 .... .... ....")?.draw(None);
    /// assert_eq!(drawing.lines().nth(2), Some("r1 |[1] . | . [1]|"));
    /// # Ok::<(), ninefold::ParseError>(())
    /// ```
    pub fn draw(&self, puzzle: Option<&Grid>) -> String {
        let (size, brackets) = (self.size(), self.brackets(puzzle));
        if let Some(regions) = &self.rule.regions {
            return self.draw_jigsaw(regions, &brackets);
        }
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
        for (row, (cells, brackets)) in
            self.cells().chunks(side).zip(brackets.chunks(side)).enumerate()
        {
            if row % size.box_rows() == 0 {
                text += &ruler;
            }
            let _ = write!(text, "{:margin$}|", format!("r{}", row + 1));
            for (cells, brackets) in cells.chunks(across).zip(brackets.chunks(across)) {
                let mut drawn = vec![b' '; box_width];
                for (index, (&cell, &[open, close])) in cells.iter().zip(brackets).enumerate() {
                    let at = index * if is_narrow { 2 } else { 3 };
                    drawn[at + 1] = cell;
                    if open != b' ' {
                        (drawn[at], drawn[at + 2]) =
                            (if drawn[at] == b' ' { open } else { b' ' }, close);
                    }
                }
                text.extend(drawn.into_iter().chain([b'|']).map(char::from));
            }
            text.push('\n');
        }
        text + &ruler
    }

    /// What stands on either side of each cell. Extra units that cover the whole board are not shown.
    fn brackets(&self, puzzle: Option<&Grid>) -> Vec<[u8; 2]> {
        let mut is_extra = vec![false; self.cells().len()];
        for &cell in self.rule.extras.iter().flat_map(|(_, cells)| cells) {
            is_extra[usize::from(cell)] = true;
        }
        let shows_extras = is_extra.contains(&false);
        let around = |(is_at_fault, is_extra)| match () {
            _ if is_at_fault => *b"[]",
            _ if is_extra && shows_extras => *b"()",
            _ => *b"  ",
        };
        self.faults(puzzle).into_iter().zip(is_extra).map(around).collect()
    }

    /// Draws a wall between each two cells that lie in different regions.
    fn draw_jigsaw(&self, regions: &[u8], brackets: &[[u8; 2]]) -> String {
        let side = self.size().side();
        // Counted from 1, so that rows and columns 0 and `side + 1` are the outside.
        let region = |row: usize, column: usize| {
            let is_inside = (1..=side).contains(&row) && (1..=side).contains(&column);
            is_inside.then(|| regions[(row - 1) * side + column - 1])
        };
        let wall_above = |row, column| region(row - 1, column) != region(row, column);
        let wall_before = |row, column| region(row, column - 1) != region(row, column);
        let mut lines =
            vec![(1..=side).fold("    ".to_owned(), |it, column| it + &format!(" c{column:<2}"))];
        for row in 1..=side + 1 {
            let (mut walls, mut cells) = ("    ".to_owned(), format!("r{row:<3}"));
            for column in 1..=side + 1 {
                let is_across = wall_above(row, column - 1) || wall_above(row, column);
                let is_down = wall_before(row - 1, column) || wall_before(row, column);
                walls += [" ", "|", "-", "+"][2 * usize::from(is_across) + usize::from(is_down)];
                walls += if wall_above(row, column) { "---" } else { "   " };
                cells += if wall_before(row, column) { "|" } else { " " };
                if region(row, column).is_some() {
                    let index = (row - 1) * side + column - 1;
                    let [open, close] = brackets[index];
                    cells.extend([open, self.cells()[index], close].map(char::from));
                }
            }
            lines.extend([walls].into_iter().chain((row <= side).then_some(cells)));
        }
        lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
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
