//! A batch together with all that has been found out about its rows.

use super::origin::{Origin, Origins};
use crate::batch::Batch;
use crate::rule::cell::{Cell, Cells};
use crate::rule::conflict::Conflict;
use crate::rule::difficulty::Difficulty;
use crate::rule::matching::Matching;
use crate::rule::status::Status;

/// What the analyses found, by row. A column is only filled if its analysis ran, and only means
/// something for the rows named.
#[derive(Default)]
pub struct Analyses {
    /// For an invalid board: its first conflict.
    pub conflicts: Vec<Conflict>,
    /// For an ambiguous board: a cell in which two solutions differ. For one that is not minimal: its
    /// first unneeded clue.
    pub cells: Vec<Cell>,
    /// For a duplicate: the [address](super::origin) of its original.
    pub originals: Vec<u64>,
    /// In what sense duplicates are.
    pub matching: Matching,
    /// For a board with exactly one solution.
    pub solutions: Vec<Option<Cells>>,
    /// The only solution of a board of another size, or under another rule.
    pub sized_solutions: Vec<Option<Vec<u8>>>,
    pub grades: Vec<Option<Difficulty>>,
    /// For a board that keeps the rule.
    pub canonical_forms: Vec<Option<Vec<u8>>>,
}

impl Analyses {
    /// The grade that counts in a summary, which describes the boards that would be kept.
    pub fn grade_if_valid(&self, index: usize, statuses: &[Status]) -> Option<Difficulty> {
        self.grades.get(index)?.filter(|_| statuses[index] == Status::Valid)
    }

    /// A row's only solution, if that was asked for.
    pub fn solution(&self, index: usize) -> Option<&[u8]> {
        match self.solutions.get(index) {
            Some(solution) => Some(solution.as_ref()?),
            None => self.sized_solutions.get(index)?.as_deref(),
        }
    }
}

/// A batch whose rows all have their final status.
#[derive(Clone, Copy)]
pub struct Checked<'a> {
    pub batch: &'a Batch,
    pub analyses: &'a Analyses,
    /// The number of the batch's line 0 in its input.
    pub first_line: u64,
    pub origin: &'a Origin,
    pub origins: &'a Origins,
}

/// Which rows are reported.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Selection {
    /// Every row.
    #[default]
    All,
    /// The rows that are not valid.
    Problems,
    /// The valid rows.
    Valid,
}

impl<'a> Checked<'a> {
    /// The indices of the selected rows.
    #[inline]
    pub fn rows(&self, selection: Selection) -> impl Iterator<Item = usize> + use<'a> {
        selected(&self.batch.verdicts.statuses, selection)
    }
}

#[inline]
pub fn selected(statuses: &[Status], selection: Selection) -> impl Iterator<Item = usize> {
    let mut next = 0;
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let rest = statuses.get(next..)?;
            next += 1 + match selection {
                Selection::Problems if rest.first() == Some(&Status::Valid) => leading_valid(rest),
                Selection::Valid => {
                    rest.iter().take_while(|&&status| status != Status::Valid).count()
                }
                _ => 0,
            };
            (next <= statuses.len()).then_some(next - 1)
        },
    )
}

/// Counts sixteen at a time, without a branch, for as long as all sixteen are valid.
#[inline(always)]
fn leading_valid(statuses: &[Status]) -> usize {
    let all_valid =
        |few: &&[Status; 16]| few.iter().fold(true, |all, &status| all & (status == Status::Valid));
    let skipped = statuses.as_chunks::<16>().0.iter().take_while(all_valid).count() * 16;
    skipped + statuses[skipped..].iter().take_while(|&&status| status == Status::Valid).count()
}
