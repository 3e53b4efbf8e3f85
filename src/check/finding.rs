//! A row's verdict together with its reason, worked out only when someone asks.

use std::fmt;
use std::io::Write;

use super::duplicates::{Origin, locate};
use super::judge::Verdicts;
use super::status::Status;
use crate::read::lines::lines;
use crate::read::rows::Row;
use crate::rule::board::Board;
use crate::rule::cell::{Cell, Cells};
use crate::rule::conflict::{self, Conflict};
use crate::rule::damage::ParseError;
use crate::rule::solution::SolutionFault;

/// A block whose rows all have their final status.
#[derive(Clone, Copy)]
pub struct Judged<'a> {
    pub text: &'a [u8],
    pub verdicts: &'a Verdicts,
    /// By row: the cell of an ambiguous board, or the place of a duplicate's original.
    pub notes: &'a [u64],
    pub first_line: u64,
    /// The inputs so far. The block belongs to the last.
    pub origins: &'a [Origin],
}

impl<'a> Judged<'a> {
    pub fn findings(&'a self, problems_only: bool) -> impl Iterator<Item = Finding<'a>> {
        let (statuses, mut next) = (&self.verdicts.statuses, 0);
        std::iter::from_fn(move || {
            if problems_only {
                next += leading_valid(&statuses[next..]);
            }
            let finding =
                (next < statuses.len()).then_some(Finding { block: self, index: next })?;
            next += 1;
            Some(finding)
        })
    }
}

#[inline(always)]
fn leading_valid(statuses: &[Status]) -> usize {
    let all_valid =
        |few: &&[Status; 16]| few.iter().fold(true, |all, &status| all & (status == Status::Valid));
    let skipped = statuses.as_chunks::<16>().0.iter().take_while(all_valid).count() * 16;
    skipped + statuses[skipped..].iter().take_while(|&&status| status == Status::Valid).count()
}

/// What a [`Check`](crate::Check) found in one row: a line of the results.
#[derive(Clone, Copy)]
pub struct Finding<'a> {
    block: &'a Judged<'a>,
    index: usize,
}

impl Finding<'_> {
    /// The name of the input, safe to print.
    pub fn input(&self) -> &str {
        self.block.origins.last().map_or("", |origin| &origin.name)
    }

    /// The line on which the row starts, from 1.
    pub fn line(&self) -> u64 {
        self.block.first_line + u64::from(self.row().line)
    }

    /// The line on which it ends: later than [`line`](Self::line) for a grid or a quoted line end.
    pub fn last_line(&self) -> u64 {
        self.line() + lines(self.text()).count() as u64 - 1
    }

    /// The verdict.
    pub fn status(&self) -> Status {
        self.block.verdicts.statuses[self.index]
    }

    /// The word in the `reason` column, for scripts. It may be empty.
    pub fn reason(&self) -> &'static str {
        self.why().reason()
    }

    /// What is wrong and where, for people. It is empty for a valid row.
    pub fn detail(&self) -> String {
        let mut detail = Vec::new();
        self.why().describe(&mut detail);
        String::from_utf8_lossy(&detail).into_owned()
    }

    /// The board, unless the row is malformed.
    pub fn board(&self) -> Option<Board> {
        self.cells().ok().map(Board::from_cells)
    }

    #[inline(always)]
    pub(crate) fn row(&self) -> Row {
        self.block.verdicts.rows.row(self.index)
    }

    /// The row as it stands in the input.
    pub(crate) fn text(&self) -> &[u8] {
        &self.block.text[self.row().start as usize..self.row().end as usize]
    }

    pub(crate) fn clues(&self) -> u8 {
        self.block.verdicts.clues[self.index]
    }

    fn cells(&self) -> Result<&Cells, ParseError> {
        self.block.verdicts.rows.board(self.block.text, self.row().board)
    }

    pub(crate) fn why(&self) -> Why<'_> {
        let cells = match self.cells() {
            Ok(cells) => cells,
            Err(error) => return Why::Malformed(error),
        };
        match self.status() {
            Status::Valid | Status::Malformed => Why::Fine,
            Status::Invalid => {
                Why::Invalid(conflict::first(cells).expect("the kernel saw a repeat"))
            }
            Status::BadSolution => {
                let solution = self.block.verdicts.rows.board(self.block.text, self.row().solution);
                Why::BadSolution(
                    SolutionFault::find(cells, solution).expect("the kernel saw a fault"),
                )
            }
            Status::Unsolvable => Why::Unsolvable,
            Status::Ambiguous => Why::Ambiguous(Cell(self.block.notes[self.index] as u8)),
            Status::Duplicate => {
                let (origin, line) = locate(self.block.origins, self.block.notes[self.index]);
                let is_here =
                    self.block.origins.last().is_some_and(|here| std::ptr::eq(here, origin));
                Why::Duplicate { origin, line, is_here }
            }
        }
    }
}

impl fmt::Debug for Finding<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Finding({}:{}, {})", self.input(), self.line(), self.status())
    }
}

pub enum Why<'a> {
    Fine,
    Malformed(ParseError),
    Invalid(Conflict),
    BadSolution(SolutionFault),
    Unsolvable,
    Ambiguous(Cell),
    Duplicate { origin: &'a Origin, line: u64, is_here: bool },
}

impl Why<'_> {
    pub fn reason(&self) -> &'static str {
        match self {
            Why::Fine | Why::Unsolvable | Why::Ambiguous(_) => "",
            Why::Malformed(error) => error.reason().name(),
            Why::Invalid(conflict) => conflict.unit.kind_and_number().0.name(),
            Why::BadSolution(fault) => fault.reason().name(),
            Why::Duplicate { origin, .. } if origin.is_against => "against",
            Why::Duplicate { .. } => "repeat",
        }
    }

    pub fn describe(&self, text: &mut Vec<u8>) {
        // Writing to a `Vec` cannot fail.
        let _ = match self {
            Why::Fine => return,
            Why::Invalid(conflict) => return conflict.describe(text),
            Why::Malformed(error) => write!(text, "{error}"),
            Why::BadSolution(fault) => write!(text, "{fault}"),
            Why::Unsolvable => write!(text, "the board has no solution"),
            Why::Ambiguous(cell) => write!(text, "more than one solution: two differ at {cell}"),
            Why::Duplicate { line, is_here: true, .. } => write!(text, "same board as line {line}"),
            Why::Duplicate { line, origin, .. } => {
                write!(text, "same board as line {line} of {}", origin.name)
            }
        };
    }
}
