//! A row's verdict together with its reason, worked out only when someone asks.

use std::fmt;
use std::io::Write;
use std::sync::Arc;

use super::checked::Checked;
use super::origin::Origin;
use crate::batch::rows::Row;
use crate::lines::lines;
use crate::place::{Numbering, Place};
use crate::report::solution_problem::SolutionProblem;

use crate::rule::cell::Cell;
use crate::rule::conflict::Conflict;
use crate::rule::difficulty::Difficulty;
use crate::rule::grid::Grid;
use crate::rule::matching::Matching;
use crate::rule::reason::Reason;
use crate::rule::sized_solver::Undecided;
use crate::rule::status::Status;
use crate::spelling::parse_error::ParseError;

/// What a [`Check`](crate::Check) found in one row: a line of the results.
#[derive(Clone, Copy)]
pub struct Finding<'a> {
    pub(crate) checked: &'a Checked<'a>,
    pub(crate) index: usize,
}

impl Finding<'_> {
    /// The name of the input, safe to print.
    pub fn input(&self) -> &str {
        &self.checked.origin.name
    }

    /// The line on which the row starts or, where lines cannot tell records apart, the record.
    pub fn place(&self) -> Place {
        self.checked.origin.numbering.place(self.line())
    }

    /// The number of that [place](Self::place), from 1.
    #[inline]
    pub fn line(&self) -> u64 {
        self.checked.first_line + u64::from(self.row().line)
    }

    /// The line on which it ends: later than [`line`](Self::line) for a grid or a quoted line end.
    pub fn last_line(&self) -> u64 {
        let Row { start, end, .. } = self.row();
        match self.checked.origin.numbering {
            Numbering::Records => self.line(),
            Numbering::Lines => {
                self.line()
                    + lines(&self.checked.batch.text()[start as usize..end as usize])
                        .skip(1)
                        .count() as u64
            }
        }
    }

    /// The verdict.
    #[inline]
    pub fn status(&self) -> Status {
        self.checked.batch.verdicts.statuses[self.index]
    }

    /// Why the row has its status, if that status has reasons.
    pub fn reason(&self) -> Option<Reason> {
        self.problem()?.reason()
    }

    /// What is wrong and where, for people. It is empty for a valid row.
    pub fn detail(&self) -> String {
        self.problem().map(|problem| problem.detail()).unwrap_or_default()
    }

    /// The board under its rule, unless the row is malformed.
    pub fn board(&self) -> Option<Grid> {
        self.checked.batch.board(self.index).ok().map(|cells| self.grid_of(cells))
    }

    /// The solution or prediction that the input gives for the board, if that is well-formed.
    pub fn given_solution(&self) -> Option<Grid> {
        self.checked.batch.solution(self.index).ok().map(|cells| self.grid_of(cells))
    }

    /// How many cells are filled, unless the row is malformed.
    pub fn clues(&self) -> Option<usize> {
        (self.status() != Status::Malformed)
            .then(|| self.checked.batch.verdicts.clues[self.index].into())
    }

    /// The first conflict of an invalid board.
    pub fn conflict(&self) -> Option<Conflict> {
        (self.status() == Status::Invalid).then(|| self.checked.analyses.conflicts[self.index])
    }

    /// The name of the input and the place of the board that a duplicate repeats.
    pub fn original(&self) -> Option<(String, Place)> {
        match self.problem()? {
            Problem::Duplicate { origin, place, .. } => Some((origin.name.clone(), place)),
            _ => None,
        }
    }

    /// The board's only solution, if [`Options::with_solution`](crate::Options) is set.
    pub fn solution(&self) -> Option<Grid> {
        self.checked.analyses.solution(self.index).map(|cells| self.grid_of(cells))
    }

    /// The canonical form of a board that keeps the rule, if `with_canonical` is set.
    pub fn canonical(&self) -> Option<Grid> {
        self.checked
            .analyses
            .canonical_forms
            .get(self.index)?
            .as_ref()
            .map(|cells| self.grid_of(cells))
    }

    /// The grade of a board with one solution, if `with_difficulty` is set.
    pub fn difficulty(&self) -> Option<Difficulty> {
        *self.checked.analyses.grades.get(self.index)?
    }

    /// The row's value in the nth of `with_columns`, from 0, as it stands in the input.
    pub fn carried(&self, nth: usize) -> Option<&[u8]> {
        let rows = &self.checked.batch.rows;
        let columns = rows.carried.count() / rows.count();
        (nth < columns).then(|| rows.carried.all().field(self.index * columns + nth))
    }

    fn grid_of(&self, cells: &[u8]) -> Grid {
        Grid::under_rule(self.checked.batch.rule_of(self.index).into_owned(), cells)
    }

    #[inline(always)]
    fn row(&self) -> Row {
        self.checked.batch.rows.row(self.index)
    }

    #[inline(always)]
    pub(crate) fn problem(&self) -> Option<Problem> {
        let (Checked { batch, analyses, origin, origins, .. }, index) = (self.checked, self.index);
        if self.status() == Status::Valid {
            return None;
        }
        let cells = match batch.board(index) {
            Ok(cells) => cells,
            Err(error) => return Some(Problem::Malformed(error)),
        };
        Some(match self.status() {
            Status::Valid | Status::Malformed => return None,
            Status::Invalid => Problem::Invalid(analyses.conflicts[index]),
            Status::BadSolution => Problem::BadSolution(SolutionProblem::find(
                &batch.rule_of(index),
                cells,
                batch.solution(index),
            )?),
            Status::Unsolvable => Problem::Unsolvable,
            Status::Undecided => Problem::Undecided,
            Status::Ambiguous => Problem::Ambiguous(analyses.cells[index]),
            Status::NotMinimal => Problem::NotMinimal(analyses.cells[index]),
            Status::Duplicate => {
                let (original, place) = origins.locate(analyses.originals[index]);
                Problem::Duplicate {
                    is_here: std::ptr::eq(*origin, &*original),
                    origin: original,
                    matching: analyses.matching,
                    place,
                }
            }
        })
    }
}

impl fmt::Debug for Finding<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Finding({}:{}, {})", self.input(), self.line(), self.status())
    }
}

/// Why a row is not valid.
pub enum Problem {
    Malformed(ParseError),
    Invalid(Conflict),
    BadSolution(SolutionProblem),
    Unsolvable,
    Undecided,
    Ambiguous(Cell),
    NotMinimal(Cell),
    Duplicate { origin: Arc<Origin>, matching: Matching, place: Place, is_here: bool },
}

impl Problem {
    #[inline(always)]
    pub fn reason(&self) -> Option<Reason> {
        match self {
            Problem::Unsolvable
            | Problem::Undecided
            | Problem::Ambiguous(_)
            | Problem::NotMinimal(_) => None,
            Problem::Malformed(error) => Some(error.reason()),
            Problem::Invalid(conflict) => Some(conflict.unit.kind_and_number().0),
            Problem::BadSolution(problem) => Some(problem.reason()),
            Problem::Duplicate { origin, .. } if origin.is_against => Some(Reason::Against),
            Problem::Duplicate { .. } => Some(Reason::Repeat),
        }
    }

    pub fn detail(&self) -> String {
        let mut detail = Vec::new();
        self.describe(&mut detail);
        String::from_utf8_lossy(&detail).into_owned()
    }

    pub fn describe(&self, text: &mut Vec<u8>) {
        // Writing to a `Vec` cannot fail.
        let _ = match self {
            Problem::Invalid(conflict) => write!(text, "{conflict}"),
            Problem::Malformed(error) => write!(text, "{error}"),
            Problem::BadSolution(problem) => write!(text, "{problem}"),
            Problem::Unsolvable => write!(text, "the board has no solution"),
            Problem::Undecided => write!(text, "{Undecided}"),
            Problem::Ambiguous(cell) => {
                write!(text, "more than one solution: two differ at {cell}")
            }
            Problem::NotMinimal(cell) => write!(text, "the clue at {cell} is not needed"),
            Problem::Duplicate { origin, matching, place, is_here } => {
                let _ = match matching {
                    Matching::Exact => write!(text, "same board as {place}"),
                    Matching::Symmetry => write!(text, "up to symmetry the same board as {place}"),
                    Matching::Solution => {
                        write!(text, "up to symmetry the same solution as {place}")
                    }
                };
                if *is_here { Ok(()) } else { write!(text, " of {}", origin.name) }
            }
        };
    }
}
