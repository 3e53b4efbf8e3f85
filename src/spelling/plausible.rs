//! Tells the remains of a board from other digits, such as the constants of a program or the path of an
//! icon. To lose a board is worse than a false alarm, so even a model's poor attempt must pass.

use super::thresholds::FEWEST_CLUES;
use crate::rule::bits::{all, count};
use crate::rule::cell::{character_of, different_digits, digit_of, is_clue, is_mask};
use crate::rule::conflict::keeps_the_rule;
use crate::rule::regions;
use crate::rule::size::Size;

/// Whether the cells of a whole board in free text are something else that has as many: a ruler, a mask of 0 and 1,
/// a solver's table of each cell's row, column or box, a fraction or a version on each line, or numbers that go up.
#[inline(always)]
pub fn is_a_lookalike(size: Size, cells: &[u8]) -> bool {
    let (side, last_index) = (size.side(), character_of(size.side() as u8 - 1));
    let is_blank_or_a_mask = || !cells.iter().any(|&cell| is_clue(cell)) || is_mask(size, cells);
    let is_an_index =
        || count(cells, |it| it == b'0') == side && regions::pieces(size, cells) == side;
    let has_a_few_points = |row: &[u8]| {
        (1..=(side / 3).clamp(2, 3)).contains(&row.iter().filter(|&&it| it == b'.').count())
    };
    let are_numbers = || {
        cells.chunks(side).all(has_a_few_points)
            && cells.iter().any(|cell| b"0-".contains(cell))
            && !keeps_the_rule(size, cells)
    };
    let go_up = || cells.chunks(side).is_sorted_by(|a, b| a < b) && !could_be_a_grid(size, cells);
    // Nearly every puzzle passes each of the quick tests that come first.
    (!has_a_high_digit(cells) && is_blank_or_a_mask())
        || (cells[0] == b'0' && cells[cells.len() - 1] == last_index && is_an_index())
        || (has_a_few_points(&cells[..side]) && are_numbers())
        || (cells[0] == cells[side] && is_clue(cells[0]) && side >= 9 && go_up())
}

/// A quick sign that cells are no ruler or mask: one of the first sixteen is from 2 to 9.
#[inline(always)]
fn has_a_high_digit(cells: &[u8]) -> bool {
    cells.first_chunk::<16>().is_some_and(|first| !all(first, |cell| !matches!(cell, b'2'..=b'9')))
}

/// Whether these cells could be the rows of a board, wherever the rows start.
pub fn could_be_rows(size: Size, cells: &[u8]) -> bool {
    has_one_blank_mark(size, cells) && seldom_repeat(size, cells)
}

/// A board has one mark for nearly all its blanks, and `0.5-2.07` has three.
fn has_one_blank_mark(size: Size, cells: &[u8]) -> bool {
    let blanks = || cells.iter().filter(|&&cell| cell != 0 && !is_clue(cell));
    let of_one_mark = blanks().map(|&mark| count(cells, |cell| cell == mark)).max();
    blanks().count() <= of_one_mark.unwrap_or(0) + size.side() / 3
}

/// Whether cells that are written like a list of numbers are a board all the same. They must repeat far less than
/// random digits do, as those of a puzzle do, or of an attempt that gets only its rows right.
pub fn are_unlike_numbers(size: Size, cells: &[u8]) -> bool {
    let has_sound_rows =
        || pieces_without_a_repeat(cells) * size.side() * 2 <= count(cells, is_clue) * 3;
    has_one_blank_mark(size, cells) && (seldom_clash(size, cells) || has_sound_rows())
}

/// Whether the cells keep the rule far better than random digits do, even if some were lost or added. Only the cells
/// close beside and below each clue are compared with it, so a shift spoils few of the pairs.
fn seldom_clash(size: Size, cells: &[u8]) -> bool {
    let (side, mut pairs, mut clashes) = (size.side(), 0, 0);
    for distance in [1, 2, side, 2 * side, 3 * side] {
        for (&cell, &other) in cells.iter().zip(cells.iter().skip(distance)) {
            pairs += usize::from(is_clue(cell) && is_clue(other));
            clashes += usize::from(is_clue(cell) && cell == other);
        }
    }
    // Of random digits, one pair in `side` clashes. A puzzle or a small board has so few pairs that a mistake or two
    // would outweigh them.
    let allowed = if count(cells, is_clue) * 2 < cells.len() || side < 9 { 3 } else { 0 };
    clashes <= pairs * 3 / (side * 5) + allowed
}

/// Whether these cells, which are lines of a board's width, could be a grid. Numbers that count up share
/// most digits with the one above, and flags have too few for a puzzle.
pub fn could_be_a_grid(size: Size, cells: &[u8]) -> bool {
    let below = cells.iter().zip(cells.iter().skip(size.side()));
    let repeats = below.filter(|(above, cell)| above == cell && is_clue(**cell)).count();
    let clues = count(cells, is_clue);
    clues > size.side() + 1 && repeats * 2 <= clues && seldom_repeat(size, cells)
}

/// Whether these rows have a puzzle's clues, of which few repeat one in their row or column. Random digits
/// repeat about two times in three.
pub fn nearly_keep_the_rule(size: Size, cells: &[u8]) -> bool {
    let clues = count(cells, is_clue);
    clues >= FEWEST_CLUES && repeats_in_lines(size, cells) * 4 <= clues
}

/// The same, but twice as strict, for rows that were picked from many.
pub fn hardly_break_the_rule(size: Size, cells: &[u8]) -> bool {
    let clues = count(cells, is_clue);
    clues >= size.scaled(FEWEST_CLUES).max(FEWEST_CLUES)
        && repeats_in_lines(size, cells) * 8 <= clues
}

/// How many clues repeat one in their row, and how many one in their column.
fn repeats_in_lines(size: Size, cells: &[u8]) -> usize {
    let column = |first: usize| cells[first..].iter().step_by(size.side()).copied();
    let in_columns = (0..size.side()).map(column).map(different_digits).sum::<u32>();
    repeats_in_rows(size, cells) + count(cells, is_clue) - in_columns as usize
}

/// Whether these rows could be a grid with few clues, or a poor attempt that gets only its rows right.
pub fn have_sound_rows(size: Size, cells: &[u8]) -> bool {
    // One repeat is allowed however few the clues, or a small board would be found only while it is valid.
    could_be_a_grid(size, cells)
        && repeats_in_rows(size, cells) <= count(cells, is_clue).max(12) / 12
}

/// Whether these rows are sound, and also have a puzzle's clues and one mark for their blanks.
pub fn are_rows_of_a_puzzle(size: Size, cells: &[u8]) -> bool {
    count(cells, is_clue) >= size.scaled(FEWEST_CLUES)
        && have_sound_rows(size, cells)
        && could_be_rows(size, cells)
}

/// The most clues of the board at the start of these cells that come again at one distance. If they are many, it is
/// a pattern, and a pattern keeps the rule far more often than by chance.
pub fn periodic_clues(size: Size, cells: &[u8]) -> usize {
    let repeats_after = |distance: usize| {
        let pairs = cells[..size.cells()].iter().zip(&cells[distance..]);
        pairs.filter(|(cell, later)| cell == later && is_clue(**cell)).count()
    };
    (1..size.cells()).map(repeats_after).max().unwrap_or(0)
}

fn repeats_in_rows(size: Size, cells: &[u8]) -> usize {
    let digits = cells.chunks(size.side()).map(|row| different_digits(row.iter().copied()));
    count(cells, is_clue) - digits.sum::<u32>() as usize
}

/// A row has no digit twice, so with a mistake in each, nine rows can be cut into 18 pieces without a repeat.
fn seldom_repeat(size: Size, cells: &[u8]) -> bool {
    pieces_without_a_repeat(cells) <= 2 * cells.len().div_ceil(size.side())
}

/// Random digits take many pieces: `1409286144` is the three pieces `1409286`, `14` and `4`.
fn pieces_without_a_repeat(cells: &[u8]) -> usize {
    let (mut pieces, mut seen) = (1, 0u32);
    for &clue in cells.iter().filter(|&&cell| is_clue(cell)) {
        let bit = 1 << digit_of(clue);
        if seen & bit != 0 {
            (pieces, seen) = (pieces + 1, 0);
        }
        seen |= bit;
    }
    pieces
}
