//! Hands each batch to the caller's sinks, sums it up, and decides what an error means for the run.

use std::sync::{Arc, Mutex};

use super::format::Formatting;
use super::tally::{InputTally, SourceTally, unpaired_grids};
use super::{Flow, Order, Stage};
use crate::check::job::{Job, NamedInput, Opened};
use crate::check::options::Options;
use crate::check::sinks::{Progress, Sinks};
use crate::doubt::Doubt;
use crate::error::{Error, ErrorKind};
use crate::format::dump::Dump;
use crate::format::keep::{Keeper, Keeping};
use crate::report::checked::{Checked, Selection};
use crate::report::columns::Extras;
use crate::report::finding::Finding;
use crate::report::groups::Groups;
use crate::report::input_summary::InputSummary;
use crate::report::origin::Origins;
use crate::report::summary::Summary;
use crate::report::totals::Totals;
use crate::rule::matching::Matching;
use crate::rule::status::Status;
use crate::source::file::Meter;
use crate::source::refusal;
use crate::stated::SolutionColumn;
use crate::sync::lock;
use crate::warning::Warning;

pub struct Delivering<'s, 'a> {
    formatting: &'s Formatting<'s>,
    origins: &'s Origins,
    meter: Meter,
    options: &'s Options,
    state: Mutex<Delivery<'s, 'a>>,
}

struct Delivery<'s, 'a> {
    sinks: &'s mut Sinks<'a>,
    keeper: Keeper,
    summary: &'s mut Summary,
    errors: Vec<Error>,
    source: SourceTally,
    groups: Groups,
    input: Option<(Arc<NamedInput>, InputTally)>,
    /// The boards that came without solutions, and have raised no doubt for that.
    without_solutions: Totals,
    /// The name of the first `against` dump in which no full grid was read.
    against_without_grids: Option<String>,
    /// The run ended before its last batch.
    is_cut_short: bool,
    /// No input so far was a file or a stream.
    has_only_memory: bool,
    has_begun_outputs: bool,
    /// The source that is being delivered has had its share in the outputs' start.
    is_source_begun: bool,
}

impl<'s, 'a> Delivering<'s, 'a> {
    pub fn new(
        formatting: &'s Formatting<'s>,
        origins: &'s Origins,
        meter: Meter,
        options: &'s Options,
        sinks: &'s mut Sinks<'a>,
        summary: &'s mut Summary,
    ) -> Self {
        let state = Delivery {
            sinks,
            keeper: Keeper::default(),
            summary,
            errors: Vec::new(),
            source: SourceTally::default(),
            groups: Groups::default(),
            input: None,
            without_solutions: Totals::default(),
            against_without_grids: None,
            is_cut_short: false,
            has_only_memory: true,
            has_begun_outputs: false,
            is_source_begun: false,
        };
        Delivering { formatting, origins, meter, options, state: Mutex::new(state) }
    }

    /// Ends the run, and returns its errors.
    pub fn finish(self) -> Vec<Error> {
        let mut state = self.state.into_inner().expect("no stage panicked");
        if !state.is_cut_short {
            state.end_input();
            state.end_run(self.options);
        }
        if !state.errors.iter().any(|error| matches!(error.kind(), ErrorKind::Write(_))) {
            state
                .errors
                .extend(state.sinks.flush().err().map(|error| ErrorKind::Write(error).into()));
        }
        state.summary.groups = state.groups.into_sorted();
        state.summary.complete = !state.is_cut_short && state.errors.is_empty();
        state.errors
    }

    fn deliver(&self, state: &mut Delivery, job: &mut Job) -> Result<Flow, Error> {
        if self.options.is_cancelled() {
            return Err(ErrorKind::Cancelled.into());
        }
        let opened = job.opened().clone();
        if state.input.as_ref().is_none_or(|(input, _)| !Arc::ptr_eq(input, &opened.input)) {
            if state.end_input() == Flow::Stop {
                return Ok(Flow::Stop);
            }
            state.input = Some((opened.input.clone(), InputTally::default()));
        }
        let error = job.error.take();
        state.summary.warnings.append(&mut job.warnings);
        let (Some(dump), Some(checked)) = (&opened.dump, job.checked(self.origins)) else {
            return Ok(error.map_or(Flow::Continue, |error| state.note_error(&opened, error)));
        };
        if job.is_first {
            state.source = SourceTally::of_preamble(dump);
            state.is_source_begun = false;
        }
        // A file of a folder may turn out to have no boards, and then has no part in the outputs.
        let has_rows =
            job.batch.rows.count() > 0 || opened.member.is_none() || !dump.description.is_prose();
        if !job.is_against() && has_rows && !std::mem::replace(&mut state.is_source_begun, true) {
            self.begin_outputs(state, job, dump)?;
        }
        state.source.add(job, &dump.description.plan);
        let flow = if job.is_against() || !state.is_source_begun {
            Ok(Flow::Continue)
        } else {
            let is_first = state.source.totals.boards() == job.totals.boards();
            self.hand_over(
                state,
                job,
                dump,
                &checked,
                is_first && (job.is_first || job.totals.boards() > 0),
            )
        };
        if let Some(on_progress) = &mut state.sinks.on_progress {
            let boards = state.summary.boards()
                + if job.is_against() { 0 } else { state.source.totals.boards() };
            on_progress(Progress { bytes: self.meter.bytes(), boards });
        }
        let goes_on = matches!(flow, Ok(Flow::Continue));
        if job.is_last || error.is_some() || !goes_on {
            let found_nothing = state.end_source(&opened, dump, self.options);
            if let Some(error) = error.or(found_nothing).filter(|_| goes_on) {
                return Ok(state.note_error(&opened, error));
            }
        }
        flow
    }

    fn begin_outputs(&self, state: &mut Delivery, job: &Job, dump: &Dump) -> Result<(), Error> {
        if let (Keeping::Impossible(format), true) =
            (dump.description.keeping, state.sinks.kept.is_some())
        {
            return Err(
                Error::from(ErrorKind::KeepNeedsText { format }).in_input(&job.opened().name)
            );
        }
        if std::mem::replace(&mut state.has_begun_outputs, true) {
            let is_keeping = state.sinks.kept.is_some();
            return if is_keeping {
                Err(Error::from(ErrorKind::KeepNeedsOneInput).in_input(&job.opened().name))
            } else {
                Ok(())
            };
        }
        let header =
            self.formatting.table_for(job).map(|table| table.header(&dump.description.plan));
        Ok(state
            .sinks
            .write(&header.unwrap_or_default(), &dump.preamble, &[])
            .map_err(ErrorKind::Write)?)
    }

    fn hand_over(
        &self,
        state: &mut Delivery,
        job: &Job,
        dump: &Dump,
        checked: &Checked,
        is_first: bool,
    ) -> Result<Flow, Error> {
        if let Some(by) = &self.options.by {
            state.groups.add(&job.groups, checked, by)?;
        }
        let kept = if state.sinks.kept.is_some() {
            let kept = state.keeper.keep(
                dump.description.keeping,
                &job.batch,
                checked.rows(Selection::Problems),
            );
            kept.map_err(|kind| Error::from(kind).in_input(&job.opened().name))?
        } else {
            &[]
        };
        state.sinks.write(&job.results, kept, &job.exported).map_err(ErrorKind::Write)?;
        if let Some(columns) = &mut state.sinks.columns {
            columns.add(
                checked,
                is_first,
                self.options.rows,
                Extras { boards: self.options.with_board, solutions: self.options.with_solution },
            )?;
        }
        let Some(on_finding) = &mut state.sinks.on_finding else {
            return Ok(Flow::Continue);
        };
        let visit = checked
            .rows(self.options.rows)
            .try_for_each(|index| on_finding(&Finding { checked, index }));
        Ok(if visit.is_break() { Flow::Stop } else { Flow::Continue })
    }
}

impl Stage for Delivering<'_, '_> {
    fn order(&self) -> Order {
        Order::InTurn
    }

    fn run(&self, job: &mut Job) -> Flow {
        let state = &mut *lock(&self.state);
        let flow = self.deliver(state, job).unwrap_or_else(|error| {
            state.errors.push(error);
            Flow::Stop
        });
        state.is_cut_short = flow == Flow::Stop;
        flow
    }
}

impl Delivery<'_, '_> {
    fn input_tally(&mut self) -> &mut InputTally {
        &mut self.input.as_mut().expect("a batch has begun its input").1
    }

    /// Inputs that have the same doubt share one error.
    fn add_error(&mut self, mut error: Error, input: &NamedInput) {
        error.is_in_against = input.is_against;
        let is_the_same = |earlier: &&mut Error| match (earlier.kind(), error.kind()) {
            (ErrorKind::Doubt(earlier), ErrorKind::Doubt(doubt)) => earlier == doubt,
            _ => false,
        };
        match self.errors.iter_mut().find(is_the_same) {
            Some(earlier) => earlier.repeats += 1,
            None => self.errors.push(error),
        }
    }

    /// Sums up a source. Returns the error that it is, if it had no rows or raises a doubt.
    fn end_source(&mut self, opened: &Opened, dump: &Dump, options: &Options) -> Option<Error> {
        let mut tally = std::mem::take(&mut self.source);
        let (description, is_against, boards) =
            (&dump.description, opened.input.is_against, tally.totals.boards());
        let is_in_memory = description.is_in_memory;
        if boards == 0 && opened.member.is_some() {
            return Some(ErrorKind::no_boards().into());
        }
        let solution_file = self.summary.solution_file.as_deref().filter(|_| !is_against);
        let summary = InputSummary::new(&opened.name, description, solution_file, boards);
        let outputs = [self.sinks.kept.is_some(), self.sinks.exported.is_some()];
        let mut doubt = match is_against {
            true => tally.doubt_as_against(dump, options),
            false => tally.doubt(dump, outputs, options).filter(|_| !is_in_memory),
        };
        let wants_pairs = options.solution == SolutionColumn::Auto && solution_file.is_none();
        if !is_against && wants_pairs && !is_in_memory && !summary.has_solutions() {
            // The few boards in one of an app's tests or documents often come out even by chance.
            let is_a_dump = opened.member.is_none() || !description.is_prose();
            match unpaired_grids(&tally.totals, self.summary.size).filter(|_| is_a_dump) {
                Some(unpaired) => doubt = doubt.or(Some(unpaired.into())),
                None => self.without_solutions.add(&tally.totals),
            }
        }
        if is_against {
            self.summary.against.push(summary);
            if tally.totals.with_clues(self.summary.size.cells()) == 0 && !description.is_prose() {
                self.against_without_grids.get_or_insert_with(|| opened.name.clone());
            }
        } else {
            self.has_only_memory &= is_in_memory;
            self.summary.totals.add(&tally.totals);
            self.summary.inputs.push(summary);
        }
        let warnings =
            tally.warnings(dump).map(|kind| Warning { input: opened.name.clone(), kind });
        self.summary.warnings.extend(warnings.filter(|_| doubt.is_none()));
        let input = self.input_tally();
        if description.is_prose() {
            input.note_other(opened, true);
        } else if opened.member.is_some() {
            input.note_dump(opened);
        }
        input.other_side = input.other_side.or(tally.only_other_size());
        input.has_the_right_size |=
            is_in_memory || (boards > 0 && tally.only_other_size().is_none());
        let doubt = doubt.filter(|_| opened.member.is_some() || tally.only_other_size().is_none());
        doubt.or_else(|| (boards == 0 && !is_in_memory).then(|| ErrorKind::no_boards().into()))
    }

    fn note_error(&mut self, opened: &Opened, mut error: Error) -> Flow {
        match error.kind() {
            _ if opened.member.is_none() => {}
            kind if matches!(kind, ErrorKind::NoBoards { .. })
                || refusal::is_of_no_known_kind(kind) =>
            {
                self.summary.left_out += 1;
                self.input_tally().note_other(opened, false);
                return Flow::Continue;
            }
            ErrorKind::Unsupported { what, .. } => {
                error = Doubt::UnreadFile { why: (*what).into() }.into()
            }
            _ => {}
        }
        // With part of the index missing, every later verdict might be wrong.
        let is_fatal = opened.input.is_against
            || matches!(
                error.kind(),
                ErrorKind::IndexFull | ErrorKind::OutOfMemory | ErrorKind::SolutionsNeedOneInput
            );
        self.input_tally().has_errors = true;
        self.add_error(error.in_input(&opened.name), &opened.input);
        if is_fatal { Flow::Stop } else { Flow::Continue }
    }

    fn end_input(&mut self) -> Flow {
        let Some((input, tally)) = self.input.take() else { return Flow::Continue };
        let mut errors: Vec<Error> = tally.doubts().collect();
        if !tally.has_the_right_size && !tally.has_errors {
            let of_size = |side| ErrorKind::OtherSize { side, checked: self.summary.size };
            errors.push(
                Error::from(tally.other_side.map_or_else(ErrorKind::no_boards, of_size))
                    .in_input(&input.name),
            );
        }
        let flow = if input.is_against && !errors.is_empty() { Flow::Stop } else { Flow::Continue };
        errors.into_iter().for_each(|error| self.add_error(error, &input));
        flow
    }

    /// Raises what only all inputs together show.
    fn end_run(&mut self, options: &Options) {
        let (totals, size) = (&self.summary.totals, self.summary.size);
        let grids = totals.with_clues(size.cells());
        let wants_puzzles =
            (options.unique_solution || options.minimal) && options.column.is_none();
        let has_only_grids =
            grids > 0 && grids + totals.count(Status::Malformed) == totals.boards();
        let is_writing = self.sinks.kept.is_some() || self.sinks.exported.is_some();
        // The grids were chosen from among other columns, and that choice may not have reached an `against` dump.
        let compares_grids =
            has_only_grids && options.column.is_some() && options.matching != Matching::Solution;
        let uncompared = self.against_without_grids.take().filter(|_| compares_grids);
        let error = (unpaired_grids(&self.without_solutions, size).map(ErrorKind::from))
            .or((wants_puzzles && has_only_grids && !self.has_only_memory)
                .then(|| Doubt::OnlyFullGrids.into()))
            .or(uncompared.map(|against| Doubt::NothingToCompare { against }.into()))
            .or((is_writing && totals.count(Status::Valid) == 0)
                .then_some(ErrorKind::NothingToWrite));
        if self.errors.is_empty() {
            self.errors.extend(error.map(Error::from));
        }
    }
}
