//! Makes a [`Board`] from text or from numbers.

use std::str::FromStr;

use super::damage::{Damage, ParseError};
use super::parse;
use super::spelling::Spelling;
use crate::rule::board::Board;
use crate::rule::cell::Cell;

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
            Some(at) => Err(Damage::WideCell(Cell::of_81(at as u8)).into()),
            None => Ok(Board::from_cells(&digits.map(|digit| b'0' + digit))),
        }
    }
}

impl FromStr for Board {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Board, ParseError> {
        parse::field(text.trim().as_bytes(), Spelling::Usual).map(|cells| Board::from_cells(&cells))
    }
}
