//! Runs the kernel over a batch, which gives each row its status by the rule and by its solution.

use super::{Flow, Order, Stage};
use crate::batch::Batch;
use crate::check::job::Job;
use crate::rule::bits::{all, ones};
use crate::rule::cell::is_clue;
use crate::rule::kernel::Kernel;
use crate::rule::kernel::window::WINDOW;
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
            mark_rounded(self.kernel, &mut job.batch);
        }
        Flow::Continue
    }
}

/// A spreadsheet keeps 15 to 17 digits of a number, and fills the rest with zeros.
const KEPT_DIGITS: usize = 17;
const ZEROS_AT_THE_END: usize = 60;

/// Whether a board is nothing but digits, with a few clues close together that reach past its first row.
#[inline(always)]
fn is_rounded(cells: &[u8]) -> bool {
    let is_a_number =
        cells.last_chunk::<ZEROS_AT_THE_END>().is_some_and(|end| all(end, |it| it == b'0'))
            && all(cells, |it| it.is_ascii_digit());
    let first = || cells.iter().position(|&cell| is_clue(cell));
    let last = || cells.iter().rposition(|&cell| is_clue(cell));
    is_a_number
        && first()
            .zip(last())
            .is_some_and(|(first, last)| last - first < KEPT_DIGITS && last * last >= cells.len())
}

/// Makes each board that keeps the rule only because it was rounded malformed.
fn mark_rounded(kernel: Kernel, batch: &mut Batch) {
    let has_few_clues = |clues: u16| (3..=KEPT_DIGITS as u16).contains(&clues);
    let (mut marks, mut rounded) = ([0; WINDOW], Vec::new());
    kernel.vectorised(
        #[inline(always)]
        |kernel| {
            for (window, clues) in batch.verdicts.clues.chunks(WINDOW).enumerate() {
                // Which rows have few clues is a coin toss, so they are listed without a branch.
                for (mark, &clues) in marks.iter_mut().zip(clues) {
                    *mark = u8::from(has_few_clues(clues));
                }
                let few = kernel.positions(&marks, [1]) & u32::MAX >> (WINDOW - clues.len());
                for index in ones(few).map(|bit| window * WINDOW + bit) {
                    let keeps_the_rule = batch.verdicts.statuses[index] != Status::Invalid;
                    // `is_ok_and` is not inlined here, and so would lose the vector instructions.
                    if keeps_the_rule && matches!(batch.board(index), Ok(it) if is_rounded(it)) {
                        rounded.push(index);
                    }
                }
            }
        },
    );
    for index in rounded {
        batch.mark_malformed(index, ParseErrorKind::Spreadsheet.into());
    }
}
