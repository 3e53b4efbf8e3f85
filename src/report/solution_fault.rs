//! Explains why a grid is not a solution of its puzzle.

use std::fmt;

use crate::notation::damage::{Damage, Hint, ParseError};
use crate::read::batch::verdicts::fills_in;
use crate::rule::bits::count;
use crate::rule::cell::{Cell, digit_of, is_clue};
use crate::rule::conflict::{self, Conflict};
use crate::rule::reason::Reason;
use crate::rule::size::Size;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SolutionFault {
    Missing,
    Malformed(ParseError),
    Incomplete { first_blank: Cell, blanks: usize },
    Repeat(Conflict),
    ChangedClue { cell: Cell, clue: u8, found: u8 },
}

impl SolutionFault {
    /// The first thing wrong with `solution`, if anything is.
    pub fn find(
        size: Size,
        puzzle: &[u8],
        solution: Result<&[u8], ParseError>,
    ) -> Option<SolutionFault> {
        let solution = match solution {
            Ok(cells) => cells,
            Err(ParseError(Damage::Missing)) => return Some(SolutionFault::Missing),
            // A solution has no zeros to lose.
            Err(ParseError(Damage::Length { cells, side, hint: Some(Hint::LostZeros) })) => {
                return Some(SolutionFault::Malformed(
                    Damage::Length { cells, side, hint: None }.into(),
                ));
            }
            Err(error) => return Some(SolutionFault::Malformed(error)),
        };
        let mut blanks = (0..size.cells())
            .map(|index| size.cell(index))
            .filter(|cell| !is_clue(solution[cell.index()]));
        if let Some(first_blank) = blanks.next() {
            return Some(SolutionFault::Incomplete { first_blank, blanks: 1 + blanks.count() });
        }
        if let Some(conflict) = conflict::first(size, solution) {
            return Some(SolutionFault::Repeat(conflict));
        }
        let at = (0..size.cells()).find(|&at| is_clue(puzzle[at]) && puzzle[at] != solution[at])?;
        Some(SolutionFault::ChangedClue {
            cell: size.cell(at),
            clue: digit_of(puzzle[at]),
            found: digit_of(solution[at]),
        })
    }

    /// The [reason](Self::reason) for a solution that is known to be wrong, without finding the place.
    #[inline(always)]
    pub fn reason_why_wrong(
        size: Size,
        puzzle: &[u8],
        solution: Result<&[u8], ParseError>,
    ) -> Reason {
        match solution {
            Err(ParseError(Damage::Missing)) => Reason::Missing,
            Err(_) => Reason::Malformed,
            Ok(cells) if fills_in(puzzle, cells) => Reason::Repeat,
            Ok(cells) if count(cells, is_clue) < cells.len() => Reason::Incomplete,
            Ok(cells) if conflict::keeps_the_rule(size, cells) => Reason::ChangedClue,
            Ok(_) => Reason::Repeat,
        }
    }

    pub fn reason(&self) -> Reason {
        match self {
            SolutionFault::Missing => Reason::Missing,
            SolutionFault::Malformed(_) => Reason::Malformed,
            SolutionFault::Incomplete { .. } => Reason::Incomplete,
            SolutionFault::Repeat(_) => Reason::Repeat,
            SolutionFault::ChangedClue { .. } => Reason::ChangedClue,
        }
    }
}

impl fmt::Display for SolutionFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SolutionFault::Missing => f.write_str("no solution in this row"),
            SolutionFault::Malformed(error) => write!(f, "in the solution: {error}"),
            SolutionFault::Incomplete { first_blank, blanks: 1 } => {
                write!(f, "the solution leaves {first_blank} blank")
            }
            SolutionFault::Incomplete { first_blank, blanks } => {
                write!(f, "the solution leaves {first_blank} and {} more blank", blanks - 1)
            }
            SolutionFault::Repeat(conflict) => write!(f, "in the solution: {conflict}"),
            SolutionFault::ChangedClue { cell, clue, found } => {
                write!(f, "the solution has {found} at {cell} where the clue is {clue}")
            }
        }
    }
}
