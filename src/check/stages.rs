//! The stages that each block of one input goes through.
//!
//! ```text
//! read -> split and judge -> number -> solve -> look up -> format -> write
//!                            (in turn)      (in turn, by shard)      (in turn)
//! ```
//!
//! Reading is in turn too, unless the input is a plain file. Solving and looking up are left out
//! unless they are asked for.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard};

use super::duplicates::{Key, KeyMaker, Origin, SHARDS, Shard};
use super::finding::Judged;
use super::judge::Verdicts;
use super::results::Format;
use super::schedule::{self, Crew, Flow, Order, Stage};
use super::sinks::{Progress, Sinks};
use super::status::Status;
use super::totals::Totals;
use crate::error::Cause;
use crate::read::dump::Dump;
use crate::read::layout::Shape;
use crate::read::rows::Stop;
use crate::read::source::blocks::{Block, Blocks};
use crate::rule::kernel::Kernel;
use crate::rule::solver::{Solutions, Solver};

const FETCHED_AHEAD: usize = 64;

/// A block and everything made from it. Jobs are reused, so the steady state allocates nothing.
#[derive(Default)]
pub struct Job {
    pub block: Block,
    verdicts: Verdicts,
    first_line: u64,
    /// The bytes of the block that its rows and skipped lines cover.
    settled: usize,
    trouble: Option<(Cause, u64)>,
    solver: Solver,
    /// By shard: rows and their keys.
    keys: [Vec<(usize, Key)>; SHARDS],
    notes: Vec<u64>,
    totals: Totals,
    results: Vec<u8>,
    kept: Vec<u8>,
}

/// What to do with the boards in the index of those seen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Indexing {
    None,
    Consult,
    ConsultAndAdd,
}

pub struct Stages<'a, 'b, 'c> {
    pub dump: &'a Dump<'c>,
    pub block_size: usize,
    pub kernel: Kernel,
    pub solve: bool,
    pub indexing: Indexing,
    pub key_maker: &'a KeyMaker,
    pub index: &'a [Mutex<Shard>; SHARDS],
    /// The inputs so far. This one is the last.
    pub origins: &'a [Origin],
    pub format: Option<Format<'a>>,
    pub keep: bool,
    pub problems_only: bool,
    pub seam: Mutex<Seam>,
    pub delivery: Mutex<Delivery<'a, 'b>>,
}

/// What one block hands to the next.
pub struct Seam {
    pub next_line: u64,
    /// The start of a row that goes on in the next block.
    pub unfinished: Vec<u8>,
}

pub struct Delivery<'a, 'b> {
    pub sinks: &'a mut Sinks<'b>,
    /// The progress before this input.
    pub earlier: Progress,
    /// The bytes taken from this input's container so far.
    pub consumed: &'a AtomicU64,
    pub outcome: Outcome,
}

#[derive(Default)]
pub struct Outcome {
    pub totals: Totals,
    pub lines: u64,
    /// How many rows span several lines inside quotes, and the first.
    pub spanning: Option<(usize, u64)>,
    pub first_malformed: Option<u64>,
    pub trouble: Option<(Cause, u64)>,
    /// The caller asked to stop.
    pub stopped: bool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no other stage panicked")
}

fn last_if(is_last: bool) -> Flow {
    if is_last { Flow::Last } else { Flow::More }
}

impl Stages<'_, '_, '_> {
    pub fn run(&self, crew: &Crew, jobs: &mut Vec<Job>) -> Outcome {
        let is_stream = matches!(self.dump.blocks, Blocks::Stream(_));
        let has_index = self.indexing != Indexing::None;
        let read = |number, job: &mut Job| self.read(number, job);
        let [split, number, solve, format, write] =
            [Self::split, Self::number, Self::solve_and_make_keys, Self::format, Self::write]
                .map(|stage| move |_, job: &mut Job| stage(self, job));
        let look_ups: [_; SHARDS] =
            std::array::from_fn(|shard| move |_, job: &mut Job| self.look_up(shard, job));

        let mut stages: Vec<Stage<Job>> =
            vec![(if is_stream { Order::InTurn } else { Order::Any }, &read)];
        if self.splits_ahead() {
            stages.push((Order::Any, &split));
        }
        stages.push((Order::InTurn, &number));
        if self.solve || has_index {
            stages.push((Order::Any, &solve));
        }
        if has_index {
            stages.extend(look_ups.iter().map(|look_up| (Order::InTurn, look_up as _)));
        }
        stages.push((Order::Any, &format));
        stages.push((Order::InTurn, &write));
        schedule::run(crew, jobs, &stages);
        let lines = lock(&self.seam).next_line - 1;
        Outcome { lines, ..std::mem::take(&mut lock(&self.delivery).outcome) }
    }

    fn read(&self, number: u64, job: &mut Job) -> Flow {
        self.dump.blocks.read(number, self.block_size, &mut job.block);
        last_if(job.block.is_last)
    }

    /// A table's block nearly always starts with a row, so it is split on that assumption before its
    /// turn. A block of grids nearly never does.
    fn splits_ahead(&self) -> bool {
        matches!(self.dump.layout.shape, Shape::Table(_))
    }

    fn split(&self, job: &mut Job) -> Flow {
        let is_at_end = job.block.is_last && job.block.failure.is_none();
        job.verdicts.split_and_judge(
            &self.dump.layout.shape,
            self.kernel,
            job.block.text(),
            is_at_end,
        );
        Flow::More
    }

    fn number(&self, job: &mut Job) -> Flow {
        let mut seam = lock(&self.seam);
        if !seam.unfinished.is_empty() || !self.splits_ahead() {
            job.block.prepend(&std::mem::take(&mut seam.unfinished));
            self.split(job);
        }
        let rows = &job.verdicts.rows;
        job.first_line = seam.next_line;
        seam.next_line += u64::from(rows.lines);
        job.settled = rows.stop.map_or(job.block.text().len(), |(_, at)| at);
        seam.unfinished.extend_from_slice(&job.block.text()[job.settled..]);
        let cause = match (rows.stop, job.block.failure.take()) {
            (Some((Stop::TooLong, _)), _) => Some(Cause::RowTooLong),
            (_, Some(failure)) => Some(Cause::Read(failure)),
            (Some((Stop::Unfinished, _)), None) if job.block.is_last => Some(Cause::OpenQuote),
            _ => None,
        };
        job.trouble = cause.map(|cause| (cause, seam.next_line));
        last_if(job.trouble.is_some())
    }

    fn solve_and_make_keys(&self, job: &mut Job) -> Flow {
        let Verdicts { rows, statuses, .. } = &mut job.verdicts;
        let statuses = std::cell::Cell::from_mut(&mut statuses[..]).as_slice_of_cells();
        let text = job.block.text();
        let valid_boards = || {
            let valid = (0..rows.count()).filter(|&index| statuses[index].get() == Status::Valid);
            valid.map(|index| (index, rows.cells(text, rows.row(index).board)))
        };
        job.notes.resize(statuses.len(), 0);
        if self.solve {
            job.solver.count(self.kernel, valid_boards(), |index, solutions| match solutions {
                Solutions::One => {}
                Solutions::None => statuses[index].set(Status::Unsolvable),
                Solutions::Several { differ_at } => {
                    statuses[index].set(Status::Ambiguous);
                    job.notes[index] = differ_at.index() as u64;
                }
            });
        }
        job.keys.iter_mut().for_each(Vec::clear);
        if self.indexing != Indexing::None {
            for (index, cells) in valid_boards() {
                let key = self.key_maker.key(cells);
                job.keys[key.shard()].push((index, key));
            }
        }
        Flow::More
    }

    fn look_up(&self, shard: usize, job: &mut Job) -> Flow {
        let (mut index, keys) = (lock(&self.index[shard]), &job.keys[shard]);
        let base = self.origins.last().map_or(0, |origin| origin.base);
        for (done, (row, key)) in keys.iter().enumerate() {
            if done % FETCHED_AHEAD == 0 {
                index.fetch(keys[done..].iter().take(FETCHED_AHEAD).map(|(_, key)| key));
            }
            let line = job.first_line + u64::from(job.verdicts.rows.row(*row).line);
            match index
                .look_up(key, (self.indexing == Indexing::ConsultAndAdd).then_some(base + line))
            {
                Ok(None) => {}
                Ok(Some(place)) => {
                    (job.verdicts.statuses[*row], job.notes[*row]) = (Status::Duplicate, place)
                }
                Err(_) => _ = job.trouble.get_or_insert((Cause::IndexFull, line)),
            }
        }
        last_if(job.trouble.is_some())
    }

    fn judged<'a>(&'a self, job: &'a Job) -> Judged<'a> {
        let (text, first_line) = (job.block.text(), job.first_line);
        Judged {
            text,
            verdicts: &job.verdicts,
            notes: &job.notes,
            first_line,
            origins: self.origins,
        }
    }

    fn format(&self, job: &mut Job) -> Flow {
        job.totals = Totals::of_block(&job.verdicts, self.dump.layout.has_solutions(), job.settled);
        if let Some(format) = &self.format {
            let mut results = std::mem::take(&mut job.results);
            results.clear();
            format.write(&self.judged(job), &mut results);
            job.results = results;
        }
        if self.keep {
            let mut kept = std::mem::take(&mut job.kept);
            kept.clear();
            let (judged, mut from) = (self.judged(job), 0);
            for problem in judged.findings(true).map(|finding| finding.row()) {
                kept.extend_from_slice(&judged.text[from..problem.start as usize]);
                from = problem.end as usize;
            }
            kept.extend_from_slice(&judged.text[from..job.settled]);
            job.kept = kept;
        }
        Flow::More
    }

    fn write(&self, job: &mut Job) -> Flow {
        let Delivery { sinks, earlier, consumed, outcome } = &mut *lock(&self.delivery);
        outcome.trouble = job.trouble.take();
        outcome.totals.add(&job.totals);
        if let spanning @ [first, ..] = &job.verdicts.rows.spanning[..] {
            outcome.spanning.get_or_insert((0, job.first_line + u64::from(*first))).0 +=
                spanning.len();
        }
        let (judged, is_checked) =
            (self.judged(job), self.origins.last().is_some_and(|origin| !origin.is_against));
        if outcome.first_malformed.is_none() && job.totals.count(Status::Malformed) > 0 {
            outcome.first_malformed = judged
                .findings(true)
                .find(|it| it.status() == Status::Malformed)
                .map(|it| it.line());
        }
        if let Err(error) = sinks.write(&job.results, &job.kept) {
            outcome.trouble = Some((Cause::Write(error), 0));
        }
        if let Some(on_finding) = sinks.on_finding.as_mut().filter(|_| is_checked) {
            outcome.stopped = judged
                .findings(self.problems_only)
                .try_for_each(|finding| on_finding(&finding))
                .is_break();
        }
        if let Some(on_progress) = &mut sinks.on_progress {
            if let Blocks::File { .. } = self.dump.blocks {
                consumed.store(earlier.bytes + outcome.totals.bytes, Ordering::Relaxed);
            }
            let boards = earlier.boards + if is_checked { outcome.totals.boards() } else { 0 };
            on_progress(Progress { bytes: consumed.load(Ordering::Relaxed), boards });
        }
        last_if(outcome.stopped || outcome.trouble.is_some())
    }
}
