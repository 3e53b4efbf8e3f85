//! Recognises boards whose cells run down a column of a table, or through an array of another shape.

use super::is_like_a_board;
use crate::lines::lines;
use crate::rule::conflict::keeps_the_rule;
use crate::spelling::alphabet::Alphabet;

/// So many values show whether they are cells.
pub const SAMPLED_CELLS: usize = 1024;
/// A table with a line for each cell has few columns, or else a board in each.
const SEARCHED_COLUMNS: usize = 8;

/// Whether the text is a table with the cells of boards down one of its columns, as under `id,row,column,value`.
pub fn has_a_column_of_cells(text: &[u8], alphabet: &Alphabet) -> bool {
    let mut columns: [Vec<&[u8]>; SEARCHED_COLUMNS] = Default::default();
    for line in lines(text).take(SAMPLED_CELLS) {
        let fields = line.content.split(|byte| b",;\t ".contains(byte));
        for (column, field) in columns.iter_mut().zip(fields) {
            column.push(field);
        }
    }
    columns.iter().any(|values| are_cells_of_boards(values, alphabet, true))
}

/// Whether these values are the cells of one board after another, apart from a header or ids. In an array they may
/// also be rows or whole boards. A single column might hold counts or ratings, so its boards must keep the rule.
pub fn are_cells_of_boards(values: &[&[u8]], alphabet: &Alphabet, is_a_column: bool) -> bool {
    let (size, mut cells, mut others) = (alphabet.size(), Vec::new(), 0);
    for value in values {
        match alphabet.cell(value) {
            Some(cell) => cells.push(cell),
            None if !is_a_column
                && value.len().is_multiple_of(size.side())
                && alphabet.all_cells(value) =>
            {
                cells.extend(value.iter().map(|&symbol| alphabet.narrow().get(symbol)))
            }
            None => others += 1,
        }
    }
    let passes = |board: &&[u8]| {
        is_like_a_board(size, board) && (!is_a_column || keeps_the_rule(size, board))
    };
    let boards = cells.chunks_exact(size.cells());
    others * 8 <= cells.len() && boards.clone().filter(passes).count() * 2 > boards.count()
}

#[test]
fn a_column_of_cells_is_named_and_one_of_counts_is_not() {
    let (mut rng, alphabet) = (fastrand::Rng::with_seed(72), Alphabet::default());
    let is_refused = |values: &[u8]| {
        let line = |(at, &value)| format!("{},{},{}\n", at / 81, at % 81, char::from(value));
        let text: String = values.iter().enumerate().map(line).collect();
        super::refusal(format!("id,cell,value\n{text}").as_bytes(), true, &alphabet).is_some()
    };
    for _ in 0..200 {
        let grid = crate::testing::random_grid(&mut rng);
        assert!(is_refused(&grid.map(|cell| if rng.bool() { cell } else { b'0' })));
        let counts = [(); 810].map(|()| if rng.bool() { rng.u8(b'1'..=b'9') } else { b'0' });
        assert!(!is_refused(&counts));
    }
}
