//! Tells the remains of a board from other digits, such as the constants of a program or the path of an
//! icon. It is asked only about text whose layout is far from a board's, so that the layout cannot tell.

use crate::rule::cell::{digit_of, is_clue};
use crate::rule::size::Size;

/// Whether these cells could be rows of a board with a few mistakes, wherever the rows start.
///
/// A row has no digit twice, so nine rows can be cut into nine pieces without a repeat. Random digits
/// repeat after three or four: `1409286144` takes the three pieces `1409286`, `14` and `4`.
pub fn could_be_rows(size: Size, cells: &[u8]) -> bool {
    let (mut pieces, mut seen) = (1, 0u32);
    for &clue in cells.iter().filter(|&&cell| is_clue(cell)) {
        let bit = 1 << digit_of(clue);
        if seen & bit != 0 {
            (pieces, seen) = (pieces + 1, 0);
        }
        seen |= bit;
    }
    let mistakes = size.side() / 3;
    // A board has one mark for its blanks, and `0.5-2.07` has three.
    let blanks = || cells.iter().filter(|&&cell| cell != 0 && !is_clue(cell));
    let of_one_mark = blanks().map(|mark| blanks().filter(|&it| it == mark).count()).max();
    pieces <= cells.len().div_ceil(size.side()) + mistakes
        && blanks().count() <= of_one_mark.unwrap_or(0) + mistakes
}

/// Whether these cells, which are rows of a board's width, could also be its columns. Numbers that count up
/// share most digits with the one above, and flags have too few for a puzzle.
pub fn could_be_a_grid(size: Size, cells: &[u8]) -> bool {
    let clues = cells.iter().filter(|&&cell| is_clue(cell)).count();
    let below = cells.iter().zip(cells.iter().skip(size.side()));
    let repeats = below.filter(|(above, cell)| above == cell && is_clue(**cell)).count();
    clues > size.side() + 1 && repeats * 4 <= clues && could_be_rows(size, cells)
}
