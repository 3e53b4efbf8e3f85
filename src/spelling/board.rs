//! Makes a [`Board`] or a [`Grid`] from text or from numbers.

use std::str::FromStr;

use super::alphabet::Alphabet;
use super::field;
use super::parse_error::{ParseError, ParseErrorKind};
use crate::rule::board::Board;
use crate::rule::cell::{Cell, character_of};
use crate::rule::grid::Grid;
use crate::rule::size::Size;

impl Board {
    /// The board with these cells in reading order, with 0 for a blank.
    ///
    /// ```
    /// let mut digits = [0; 81];
    /// digits[1] = 7;
    /// assert!(ninefold::Board::from_digits(digits)?.to_string().starts_with(".7."));
    /// assert!(ninefold::Board::from_digits([10; 81]).is_err());
    /// # Ok::<(), ninefold::ParseError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a number is above 9.
    pub fn from_digits(digits: [u8; 81]) -> Result<Board, ParseError> {
        match digits.iter().position(|&digit| digit > 9) {
            Some(at) => Err(too_large(Cell::of_81(at as u8))),
            None => Ok(Board::from_cells(&digits.map(|digit| b'0' + digit))),
        }
    }
}

impl Grid {
    /// The board with these cells in reading order, with 0 for a blank.
    ///
    /// # Errors
    ///
    /// If there are too many or too few, or one is above the size's side.
    pub fn from_digits(size: Size, digits: &[u8]) -> Result<Grid, ParseError> {
        if digits.len() != size.cells() {
            return Err(ParseErrorKind::length(digits.len(), size).into());
        }
        match digits.iter().position(|&digit| usize::from(digit) > size.side()) {
            Some(index) => Err(too_large(size.cell(index))),
            None => Ok(Grid::from_cells(
                size,
                &Vec::from_iter(digits.iter().map(|&digit| character_of(digit))),
            )),
        }
    }
}

fn too_large(cell: Cell) -> ParseError {
    ParseErrorKind::Foreign { found: None, cell, count: 1 }.into()
}

impl FromStr for Board {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Board, ParseError> {
        Ok(Alphabet::default().parse(text)?.to_board().expect("the default size is 9x9"))
    }
}

impl Alphabet {
    /// Reads a board in these symbols, with or without spaces, commas, brackets and rulers between them.
    ///
    /// # Errors
    ///
    /// If the text is no board of this size.
    pub fn parse(&self, text: &str) -> Result<Grid, ParseError> {
        field::parse(text.trim().as_bytes(), self)
            .map(|cells| Grid::from_cells(self.size(), &cells))
    }
}
