//! Runs the kernel over a batch, which gives each row its status by the rule and by its solution.

use super::{Flow, Order, Stage};
use crate::batch::Batch;
use crate::check::job::Job;
use crate::rule::cell::is_clue;
use crate::rule::kernel::Kernel;
use crate::rule::status::Status;
use crate::rule::units::Rule;
use crate::spelling::parse_error::ParseErrorKind;

pub struct Validating {
    pub kernel: Kernel,
    pub rule: Rule,
}

impl Stage for Validating {
    fn order(&self) -> Order {
        Order::Any
    }

    fn run(&self, job: &mut Job) -> Flow {
        job.batch.judge_under(self.kernel, &self.rule);
        if job.opened().dump.as_ref().is_some_and(|dump| dump.description.plan.may_be_rounded) {
            mark_rounded(&mut job.batch);
        }
        Flow::Continue
    }
}

/// A spreadsheet keeps 15 to 17 digits of a number, and fills the rest with zeros.
const KEPT_DIGITS: usize = 17;
const ZEROS_AT_THE_END: usize = 60;

/// Whether a board is nothing but digits, with a few clues close together that reach past its first row.
fn is_rounded(cells: &[u8]) -> bool {
    let is_a_number =
        cells.ends_with(&[b'0'; ZEROS_AT_THE_END]) && cells.iter().all(u8::is_ascii_digit);
    let first = || cells.iter().position(|&cell| is_clue(cell));
    let last = || cells.iter().rposition(|&cell| is_clue(cell));
    is_a_number
        && first()
            .zip(last())
            .is_some_and(|(first, last)| last - first < KEPT_DIGITS && last * last >= cells.len())
}

/// Makes each board that keeps the rule only because it was rounded malformed.
fn mark_rounded(batch: &mut Batch) {
    let has_few_clues = |clues: u16| (3..=KEPT_DIGITS as u16).contains(&clues);
    if !batch.verdicts.clues.iter().fold(false, |any, &clues| any | has_few_clues(clues)) {
        return;
    }
    for index in 0..batch.rows.count() {
        let keeps_the_rule = batch.verdicts.statuses[index] != Status::Invalid;
        if keeps_the_rule
            && has_few_clues(batch.verdicts.clues[index])
            && batch.board(index).is_ok_and(is_rounded)
        {
            batch.mark_malformed(index, ParseErrorKind::Spreadsheet.into());
        }
    }
}
