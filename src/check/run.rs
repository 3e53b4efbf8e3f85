//! One check from start to end: takes the inputs in turn, and sums up.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;

use super::duplicates::{KeyMaker, Origin, SHARDS, Shard};
use super::input_summary::InputSummary;
use super::options::Options;
use super::results::Format;
use super::schedule::Crew;
use super::sinks::{Progress, Sinks};
use super::stages::{Delivery, Indexing, Job, Outcome, Seam, Stages};
use super::status::Status;
use super::summary::Summary;
use crate::error::{Cause, Error};
use crate::read::dump::Dump;
use crate::read::layout::{Hints, SolutionColumn};
use crate::read::source::container::{Member, for_each_text};
use crate::read::source::input::Input;

/// Stays in a core's L2 cache from the read to the verdict.
const BLOCK_SIZE: usize = 256 << 10;
/// Bounds the results of a block of very short rows.
const ROWS_PER_BLOCK: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Checked,
    /// Its boards are only remembered.
    Against,
}

pub struct Run<'a, 'b> {
    options: &'a Options,
    sinks: &'a mut Sinks<'b>,
    summary: &'a mut Summary,
    pub errors: Vec<Error>,
    hints: Hints,
    with_file: bool,
    crew: Crew,
    jobs: Vec<Job>,
    key_maker: KeyMaker,
    index: [Mutex<Shard>; SHARDS],
    origins: Vec<Origin>,
    /// These three count the `against` dumps too.
    rows_so_far: u64,
    lines_so_far: u64,
    bytes_so_far: u64,
}

impl<'a, 'b> Run<'a, 'b> {
    pub fn new(
        options: &'a Options,
        inputs: usize,
        sinks: &'a mut Sinks<'b>,
        summary: &'a mut Summary,
    ) -> Result<Self, Cause> {
        if inputs == 0 {
            return Err(Cause::Options("there is no input to check".into()));
        }
        if inputs > 1 && sinks.kept.is_some() {
            return Err(Cause::Options(
                "--keep takes one input; join the files, or clean each in turn".into(),
            ));
        }
        let threads = options.thread_count()?;
        summary.threads = threads;
        Ok(Run {
            hints: options.hints()?,
            with_file: options.with_file || inputs > 1,
            crew: Crew::new(threads).map_err(|error| {
                Cause::Options(format!("cannot start {threads} threads: {error}; ask for fewer"))
            })?,
            // The spare ones let a thread go on while an earlier block is held up.
            jobs: std::iter::repeat_with(Job::default).take(2 * threads + 2).collect(),
            errors: Vec::new(),
            key_maker: KeyMaker::default(),
            index: Default::default(),
            origins: Vec::new(),
            rows_so_far: 0,
            lines_so_far: 0,
            bytes_so_far: 0,
            options,
            sinks,
            summary,
        })
    }

    /// Breaks when there is no point in going on to other inputs.
    pub fn take(&mut self, input: Input, role: Role) -> ControlFlow<()> {
        let (name, before) = (input.name().to_owned(), (self.rows_so_far, self.errors.len()));
        let consumed = AtomicU64::new(self.bytes_so_far);
        for_each_text(input, &consumed, |member| self.take_member(member, role, &consumed))?;
        self.bytes_so_far = consumed.into_inner();
        if before == (self.rows_so_far, self.errors.len()) {
            self.errors.push(Cause::NoBoards { in_sample_only: false }.at(&name, None));
        }
        // With part of the index missing, every later verdict might be wrong.
        if role == Role::Against && !self.errors.is_empty() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    fn take_member(&mut self, member: Member, role: Role, consumed: &AtomicU64) -> ControlFlow<()> {
        let Member { name, in_zip, text } = member;
        self.with_file |= in_zip && role == Role::Checked;
        let against_hints = Hints { solution: SolutionColumn::None, ..Hints::default() };
        let hints = if role == Role::Against { &against_hints } else { &self.hints };
        // The last job is the first to be used.
        let block = &mut self.jobs.last_mut().expect("there are always jobs").block;
        let dump = text
            .map_err(|cause| cause.at(&name, None))
            .and_then(|text| Dump::open(&name, text, hints, block));
        let error = match dump.and_then(|dump| self.check_dump(&name, &dump, role, consumed)) {
            Ok(flow) => return flow,
            Err(error) => error,
        };
        match error.cause() {
            Cause::NoBoards { .. } | Cause::Empty | Cause::NotData(_) if in_zip => {
                self.summary
                    .warnings
                    .push(format!("{name}: passed over, as no boards were found in it"));
            }
            Cause::Write(_) | Cause::Options(_) | Cause::IndexFull => {
                self.errors.push(error);
                return ControlFlow::Break(());
            }
            Cause::Columns(_) if role == Role::Against => {
                let advice = "it is not clear which column holds its boards; give --against a file with just that column";
                self.errors.push(Cause::Columns(advice.into()).at(&name, None));
            }
            _ => self.errors.push(error),
        }
        ControlFlow::Continue(())
    }

    fn check_dump(
        &mut self,
        name: &str,
        dump: &Dump,
        role: Role,
        consumed: &AtomicU64,
    ) -> Result<ControlFlow<()>, Error> {
        let (is_checked, is_first) = (role == Role::Checked, self.summary.inputs.is_empty());
        let format = Format::new(self.options, self.with_file.then_some(name), dump.layout.table());
        if is_checked && is_first {
            self.sinks.write(&format.header(), &dump.preamble).map_err(Cause::Write)?;
        } else if is_checked && self.sinks.kept.is_some() {
            return Err(Cause::Options(
                "--keep takes one input, but this zip holds more; unzip it first".into(),
            )
            .at(name, None));
        }
        self.origins.push(Origin {
            name: name.into(),
            base: self.lines_so_far,
            is_against: !is_checked,
        });
        let indexing = if self.options.duplicates || !is_checked {
            Indexing::ConsultAndAdd
        } else if self.origins[0].is_against {
            Indexing::Consult
        } else {
            Indexing::None
        };
        let solve = self.options.unique_solution && is_checked;
        let block_size = self
            .options
            .block_size
            .unwrap_or_else(|| block_size(dump, solve, self.summary.threads));
        let mut outcome = Outcome::default();
        (outcome.totals.bytes, outcome.totals.skipped_lines) =
            (dump.preamble.len() as u64, dump.preamble_lines);
        let earlier = Progress { bytes: self.bytes_so_far, boards: self.summary.boards() };
        let stages = Stages {
            dump,
            block_size,
            kernel: self.summary.kernel,
            solve,
            indexing,
            key_maker: &self.key_maker,
            index: &self.index,
            origins: &self.origins,
            format: (is_checked && self.sinks.results.is_some()).then_some(format),
            keep: is_checked && self.sinks.kept.is_some(),
            problems_only: self.options.problems_only,
            seam: Mutex::new(Seam { next_line: dump.preamble_lines + 1, unfinished: Vec::new() }),
            delivery: Mutex::new(Delivery { sinks: self.sinks, earlier, consumed, outcome }),
        };
        let outcome = stages.run(&self.crew, &mut self.jobs);
        drop(stages);
        self.rows_so_far += outcome.totals.boards();
        self.lines_so_far += outcome.lines;
        self.sum_up(name, dump, role, outcome)
    }

    fn sum_up(
        &mut self,
        name: &str,
        dump: &Dump,
        role: Role,
        outcome: Outcome,
    ) -> Result<ControlFlow<()>, Error> {
        let mut warnings = dump.layout.warnings.clone();
        if let Some((rows, first)) = outcome.spanning {
            warnings.push(format!(
                "rows that span several lines inside quotes: {rows}, the first at line {first}; \
                 if a quote there is stray, it hides boards"
            ));
        }
        if let (Role::Against, Some(first)) = (role, outcome.first_malformed) {
            let rows = outcome.totals.count(Status::Malformed);
            warnings.push(format!("malformed rows, which nothing can be compared with: {rows}, the first at line {first}"));
        }
        self.summary.warnings.extend(warnings.iter().map(|warning| format!("{name}: {warning}")));
        if role == Role::Checked {
            self.summary.totals.add(&outcome.totals);
            self.summary.inputs.push(InputSummary::new(
                name,
                &dump.layout.shape,
                outcome.totals.boards(),
            ));
        }
        match outcome.trouble {
            Some((cause @ Cause::Write(_), _)) => Err(cause.into()),
            _ if outcome.stopped => Ok(ControlFlow::Break(())),
            Some((cause, line)) => Err(cause.at(name, Some(line))),
            None if outcome.totals.boards() == 0 => {
                Err(Cause::NoBoards { in_sample_only: false }.at(name, None))
            }
            None => Ok(ControlFlow::Continue(())),
        }
    }
}

fn block_size(dump: &Dump, solve: bool, threads: usize) -> usize {
    let rows = if solve {
        // A hard puzzle takes as long as thousands of plain checks, so even a small file is shared out.
        let rows_in_all =
            dump.length.map_or(u64::MAX, |length| length / dump.line_length.max(1) as u64);
        (rows_in_all / (4 * threads as u64)).clamp(32, 1024) as usize
    } else {
        ROWS_PER_BLOCK
    };
    (rows * dump.line_length).clamp(1024, BLOCK_SIZE)
}
