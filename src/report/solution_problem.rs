//! Explains why a grid is not a solution of its puzzle.

use std::fmt;

use crate::rule::cell::{Cell, digit_of, is_clue};
use crate::rule::conflict::Conflict;
use crate::rule::reason::Reason;
use crate::rule::units::Rule;
use crate::spelling::parse_error::{Hint, ParseError, ParseErrorKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SolutionProblem {
    Missing,
    Malformed(ParseError),
    Incomplete { first_blank: Cell, blanks: usize },
    Repeat(Conflict),
    ChangedClue { cell: Cell, clue: u8, found: u8 },
}

impl SolutionProblem {
    /// The first thing wrong with `solution`, if anything is.
    pub fn find(
        rule: &Rule,
        puzzle: &[u8],
        solution: Result<&[u8], ParseError>,
    ) -> Option<SolutionProblem> {
        let size = rule.size;
        let solution = match solution {
            Ok(cells) => cells,
            Err(ParseError(ParseErrorKind::Missing)) => return Some(SolutionProblem::Missing),
            // A solution has no zeros to lose.
            Err(ParseError(ParseErrorKind::Length {
                cells,
                side,
                hint: Some(Hint::LostZeros),
            })) => {
                return Some(SolutionProblem::Malformed(
                    ParseErrorKind::Length { cells, side, hint: None }.into(),
                ));
            }
            Err(error) => return Some(SolutionProblem::Malformed(error)),
        };
        let mut blanks = (0..size.cells())
            .map(|index| size.cell(index))
            .filter(|cell| !is_clue(solution[cell.index()]));
        if let Some(first_blank) = blanks.next() {
            return Some(SolutionProblem::Incomplete { first_blank, blanks: 1 + blanks.count() });
        }
        if let Some(conflict) = rule.first_conflict(solution) {
            return Some(SolutionProblem::Repeat(conflict));
        }
        let at = (0..size.cells()).find(|&at| is_clue(puzzle[at]) && puzzle[at] != solution[at])?;
        Some(SolutionProblem::ChangedClue {
            cell: size.cell(at),
            clue: digit_of(puzzle[at]),
            found: digit_of(solution[at]),
        })
    }

    pub fn reason(&self) -> Reason {
        match self {
            SolutionProblem::Missing => Reason::Missing,
            SolutionProblem::Malformed(_) => Reason::Malformed,
            SolutionProblem::Incomplete { .. } => Reason::Incomplete,
            SolutionProblem::Repeat(_) => Reason::Repeat,
            SolutionProblem::ChangedClue { .. } => Reason::ChangedClue,
        }
    }
}

impl fmt::Display for SolutionProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SolutionProblem::Missing => f.write_str("no solution in this row"),
            SolutionProblem::Malformed(error) => write!(f, "in the solution: {error}"),
            SolutionProblem::Incomplete { first_blank, blanks: 1 } => {
                write!(f, "the solution leaves {first_blank} blank")
            }
            SolutionProblem::Incomplete { first_blank, blanks } => {
                write!(f, "the solution leaves {first_blank} and {} more blank", blanks - 1)
            }
            SolutionProblem::Repeat(conflict) => write!(f, "in the solution: {conflict}"),
            SolutionProblem::ChangedClue { cell, clue, found } => {
                write!(f, "the solution has {found} at {cell} where the clue is {clue}")
            }
        }
    }
}
