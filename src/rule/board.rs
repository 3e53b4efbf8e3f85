//! One board whose characters have been checked.

use std::fmt;

use super::bits::ones;
use super::cell::{Cells, digit_of, is_digit};
use super::conflict::Conflict;
use super::kernel::{EMPTY_BOARD, Kernel, LANES, scalar};
use super::units::Rule;

/// 81 cells, each a digit or a blank. A board may break the rule; ask [`Board::is_valid`].
///
/// It parses from 81 characters (`1`-`9`, and any of `.0_-*` for a blank) with or without spaces,
/// commas, brackets and rulers between them, and prints as 81 characters with `.` for blanks.
///
/// ```
/// use ninefold::Board;
///
/// let board: Board =
///     "12..3....4..5......98.....35...6...4...8.3..57...2...6......2.....419..8....8..79".parse()?;
/// assert!(board.is_valid());
/// assert_eq!(board.clues(), 25);
/// assert_eq!(board.digits()[..5], [1, 2, 0, 0, 3]);
/// # Ok::<(), ninefold::ParseError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Board(Cells);

impl Board {
    /// Every character that is not a digit becomes a blank.
    pub(crate) fn from_cells(cells: &Cells) -> Board {
        Board(cells.map(|byte| if is_digit(byte) { byte } else { b'.' }))
    }

    pub(crate) fn cells(&self) -> &Cells {
        &self.0
    }

    /// The cells in reading order, with 0 for a blank.
    pub fn digits(&self) -> [u8; 81] {
        self.0.map(digit_of)
    }

    /// How many cells are filled.
    pub fn clues(&self) -> usize {
        self.0.iter().filter(|&&byte| is_digit(byte)).count()
    }

    /// Whether no digit repeats in a row, a column or a box. A valid board need not be solvable.
    pub fn is_valid(&self) -> bool {
        !scalar::examine(&self.0).repeats
    }

    /// Every repeat, ordered by its later cell, then row before column before box.
    ///
    /// ```
    /// let board: ninefold::Board =
    ///     "12..3....4..5......91.....35.1.6...4...8.3..57...2...6......2.....419..8....8..79".parse()?;
    /// let conflicts: Vec<String> = board.conflicts().iter().map(|c| c.to_string()).collect();
    /// assert_eq!(conflicts, [
    ///     "digit 1 repeats in box 1: r1c1 and r3c3",
    ///     "digit 1 repeats in column 3: r3c3 and r4c3",
    /// ]);
    /// # Ok::<(), ninefold::ParseError>(())
    /// ```
    pub fn conflicts(&self) -> Vec<Conflict> {
        Rule::default().conflicts(&self.0)
    }
}

impl Kernel {
    /// [`Board::is_valid`] for each board, on the calling thread.
    pub fn validate(self, boards: &[Board]) -> Vec<bool> {
        let mut valid = Vec::with_capacity(boards.len() + LANES);
        let mut batch = [EMPTY_BOARD; LANES];
        for boards in boards.chunks(LANES) {
            for (cells, board) in batch.iter_mut().zip(boards) {
                *cells = board.cells();
            }
            let (repeats, first) = (self.scan(&batch).repeats, valid.len());
            valid.extend_from_slice(&[true; LANES]);
            for lane in ones(repeats) {
                valid[first + lane] = false;
            }
        }
        valid.truncate(boards.len());
        valid
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&String::from_utf8_lossy(&self.0))
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Board({self})")
    }
}
