//! The results of a check as columns in memory.

use super::checked::{Checked, Selection};
use super::finding::{Finding, Problem};
use crate::allocation::{require_headroom, reserve};
use crate::error::ErrorKind;
use crate::place::Place;
use crate::rule::bits::push_mapped;
use crate::rule::cell::digit_of;
use crate::rule::difficulty::Difficulty;
use crate::rule::kernel::{Kernel, prefetch};
use crate::rule::reason::Reason;
use crate::rule::status::Status;

/// The results of a [`Check`](crate::Check), with an entry in each column for each row that is reported.
///
/// A column of boards has a byte for each cell, with 0 for a blank. A board that is lacking is all zeros.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Results {
    /// Each input's name, with the index of its first row and the place at which its rows begin.
    pub inputs: Vec<(String, usize, Place)>,
    /// See [`Finding::line`].
    pub lines: Vec<u64>,
    /// The verdicts.
    pub statuses: Vec<Status>,
    /// Why, where the status has a reason.
    pub reasons: Vec<Option<Reason>>,
    /// Zero for a malformed row.
    pub clues: Vec<u16>,
    /// For the rows that are not valid alone: the row's index, and what is wrong in words.
    pub details: Vec<(usize, String)>,
    /// For the duplicates alone: the row's index, and the line of its [original](Finding::original).
    pub originals: Vec<(usize, u64)>,
    /// Filled if [`Options::with_board`](crate::Options) is set.
    pub boards: Vec<u8>,
    /// Filled if `with_board` is set and some input comes with solutions.
    pub given_solutions: Vec<u8>,
    /// Filled if `with_solution` is set.
    pub solutions: Vec<u8>,
    /// Filled if `with_canonical` is set.
    pub canonical_forms: Vec<u8>,
    /// Filled if `with_difficulty` is set.
    pub difficulties: Vec<Option<Difficulty>>,
}

/// The columns that are filled on request.
#[derive(Clone, Copy)]
pub struct Extras {
    pub boards: bool,
    pub solutions: bool,
}

impl Results {
    /// `is_first` says that the batch begins its input.
    pub(crate) fn add(
        &mut self,
        checked: &Checked,
        is_first: bool,
        selection: Selection,
        extras: Extras,
    ) -> Result<(), ErrorKind> {
        let Checked { batch, analyses, .. } = checked;
        let cells = batch.rows.boards.size.cells();
        if is_first {
            let place = checked.origin.numbering.place(checked.first_line);
            self.inputs.push((checked.origin.name.clone(), self.lines.len(), place));
        }
        let has_given_solutions =
            extras.boards && (batch.rows.has_solutions || !self.given_solutions.is_empty());
        let count = batch.rows.count();
        let lacking = self.boards.len() - self.given_solutions.len();
        for (column, is_filled, more) in [
            (&mut self.boards, extras.boards, 0),
            (&mut self.given_solutions, has_given_solutions, lacking),
            (&mut self.solutions, extras.solutions, 0),
            (&mut self.canonical_forms, !analyses.canonical_forms.is_empty(), 0),
        ] {
            reserve(column, if is_filled { more + count * cells } else { 0 })?;
        }
        reserve(&mut self.lines, count)?;
        reserve(&mut self.statuses, count)?;
        reserve(&mut self.reasons, count)?;
        reserve(&mut self.clues, count)?;
        reserve(&mut self.difficulties, analyses.grades.len())?;
        let problems = checked.rows(Selection::Problems).count();
        reserve(&mut self.details, problems)?;
        reserve(&mut self.originals, problems.min(analyses.originals.len()))?;
        // Each detail is an allocation of its own.
        if (self.details.len() + problems) >> 14 != self.details.len() >> 14 {
            require_headroom()?;
        }
        if has_given_solutions {
            self.given_solutions.resize(self.boards.len(), 0);
        }
        let first_row = self.lines.len();
        let indices: Vec<usize> = match selection {
            Selection::All => (0..batch.rows.count()).collect(),
            _ => checked.rows(selection).collect(),
        };
        let findings = || indices.iter().map(|&index| Finding { checked, index });
        self.lines.extend(findings().map(|finding| finding.line()));
        self.statuses.extend(findings().map(|finding| finding.status()));
        self.clues.extend(indices.iter().map(|&index| batch.verdicts.clues[index]));
        self.reasons.resize(self.lines.len(), None);
        for (row, finding) in
            (first_row..).zip(findings()).filter(|(_, it)| it.status() != Status::Valid)
        {
            let Some(problem) = finding.problem() else { continue };
            self.reasons[row] = problem.reason();
            self.details.push((row, problem.detail()));
            if let Problem::Duplicate { place, .. } = problem {
                self.originals.push((row, place.number()));
            }
        }
        if extras.boards {
            push_digits(
                &mut self.boards,
                &indices,
                cells,
                #[inline(always)]
                |index| batch.board(index).ok(),
            );
        }
        if has_given_solutions {
            push_digits(
                &mut self.given_solutions,
                &indices,
                cells,
                #[inline(always)]
                |index| batch.solution(index).ok(),
            );
        }
        if extras.solutions {
            push_digits(&mut self.solutions, &indices, cells, |index| analyses.solution(index));
        }
        if !analyses.canonical_forms.is_empty() {
            let form = |index: usize| Some(&analyses.canonical_forms[index].as_ref()?[..]);
            push_digits(&mut self.canonical_forms, &indices, cells, form);
        }
        self.difficulties.extend(indices.iter().map_while(|&index| analyses.grades.get(index)));
        Ok(())
    }
}

fn push_digits<'a>(
    digits: &mut Vec<u8>,
    indices: &[usize],
    cells: usize,
    board_at: impl Fn(usize) -> Option<&'a [u8]>,
) {
    Kernel::best().vectorised(
        #[inline(always)]
        |_| {
            for &index in indices {
                match board_at(index) {
                    Some(board) if board.len() == 81 => {
                        // Batches are delivered in turn, so another core has often read this one.
                        prefetch::ahead_of(board);
                        // Without a branch, so that it vectorises: `.` and the other marks have a low nibble above 9.
                        push_mapped(
                            digits,
                            board,
                            |cell| if cell & 15 < 10 { cell & 15 } else { 0 },
                        )
                    }
                    Some(board) => push_mapped(digits, board, digit_of),
                    None => digits.resize(digits.len() + cells, 0),
                }
            }
        },
    )
}
