//! Hands each batch to the caller's sinks, sums it up, and decides what an error means for the run.

use std::sync::{Arc, Mutex};

use super::format::Formatting;
use super::tally::{InputTally, SourceTally, unmatched_solutions};
use super::{Flow, Order, Stage};
use crate::check::job::{Job, NamedInput, Opened};
use crate::check::options::Options;
use crate::check::sinks::{Progress, Sinks};
use crate::error::{Error, ErrorKind};
use crate::read::dump::Dump;
use crate::read::keep::{Keeper, Keeping};
use crate::read::source::file::Meter;
use crate::read::source::refusal;
use crate::report::checked::{Checked, Selection};
use crate::report::columns::Extras;
use crate::report::finding::Finding;
use crate::report::groups::Groups;
use crate::report::input_summary::InputSummary;
use crate::report::origin::Origins;
use crate::report::summary::Summary;
use crate::report::totals::Totals;
use crate::sync::lock;
use crate::warning::{Warning, WarningKind};

/// More files than this that are passed over share one warning.
const PASSED_OVER_SINGLY: usize = 3;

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
    /// The boards that came without solutions, and have not been warned about for that.
    without_solutions: Totals,
    /// The run ended before its last batch.
    is_cut_short: bool,
    has_begun_outputs: bool,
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
            is_cut_short: false,
            has_begun_outputs: false,
        };
        Delivering { formatting, origins, meter, options, state: Mutex::new(state) }
    }

    /// Ends the run, and returns its errors.
    pub fn finish(self) -> Vec<Error> {
        let mut state = self.state.into_inner().expect("no stage panicked");
        if !state.is_cut_short {
            state.end_input();
            if let Some(kind) = unmatched_solutions(&state.without_solutions, state.summary.size) {
                state.warn(None, kind);
            }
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
        for warning in job.warnings.drain(..) {
            state.summary.warn(warning);
        }
        let (Some(dump), Some(checked)) = (&opened.dump, job.checked(self.origins)) else {
            return Ok(error.map_or(Flow::Continue, |error| state.note_error(&opened, error)));
        };
        if job.is_first {
            state.source = SourceTally::of_preamble(dump);
            if !job.is_against() {
                self.begin_outputs(state, job, dump)?;
            }
        }
        state.source.add(job);
        let flow = if job.is_against() {
            Ok(Flow::Continue)
        } else {
            self.hand_over(state, job, dump, &checked)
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
        let header = self
            .formatting
            .table_for(job)
            .map(|table| table.header(dump.description.columns.as_ref()));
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
                job.is_first,
                self.options.selection(),
                Extras { boards: self.options.with_board, solutions: self.options.with_solution },
            );
        }
        let Some(on_finding) = &mut state.sinks.on_finding else {
            return Ok(Flow::Continue);
        };
        let visit = checked
            .rows(self.options.selection())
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
    fn warn(&mut self, input: Option<&str>, kind: WarningKind) {
        self.summary.warn(Warning::new(input, kind));
    }

    fn input_tally(&mut self) -> &mut InputTally {
        &mut self.input.as_mut().expect("a batch has begun its input").1
    }

    /// Sums up a source. Returns the error that it is, if it had no rows.
    fn end_source(&mut self, opened: &Opened, dump: &Dump, options: &Options) -> Option<Error> {
        let tally = std::mem::take(&mut self.source);
        let description = &dump.description;
        let is_against = opened.input.is_against;
        let mut warnings = description.warnings.clone();
        warnings.extend(tally.warnings(
            description,
            is_against,
            options.unique_solution || options.minimal,
        ));
        let summary = InputSummary::new(
            &opened.name,
            description,
            self.summary.solution_file.as_deref().filter(|_| !is_against),
            tally.totals.boards(),
        );
        if is_against {
            self.summary.against.push(summary);
        } else {
            match unmatched_solutions(&tally.totals, self.summary.size) {
                _ if description.is_in_memory
                    || summary.has_solutions()
                    || self.summary.solution_file.is_some() => {}
                Some(warning) => warnings.push(warning),
                None => self.without_solutions.add(&tally.totals),
            }
            self.summary.totals.add(&tally.totals);
            if tally.totals.boards() > 0 || !opened.is_code_or_media {
                self.summary.inputs.push(summary);
            }
        }
        for kind in warnings {
            self.warn(Some(&opened.name), kind);
        }
        let input = self.input_tally();
        let boards = tally.totals.boards();
        input.other_side = input.other_side.or(tally.only_other_size());
        input.has_the_right_size |=
            description.is_in_memory || (boards > 0 && tally.only_other_size().is_none());
        (boards == 0 && !description.is_in_memory).then(|| ErrorKind::no_boards().into())
    }

    fn note_error(&mut self, opened: &Opened, error: Error) -> Flow {
        let has_no_boards = matches!(error.kind(), ErrorKind::NoBoards { .. })
            || refusal::is_of_no_known_kind(error.kind());
        if opened.is_member && has_no_boards {
            if opened.is_code_or_media {
                self.summary.left_out += 1;
            } else {
                self.input_tally().passed_over.push(opened.name.clone());
            }
            return Flow::Continue;
        }
        // With part of the index missing, every later verdict might be wrong.
        let is_fatal = opened.input.is_against
            || matches!(error.kind(), ErrorKind::IndexFull | ErrorKind::SolutionsNeedOneInput);
        self.input_tally().has_errors = true;
        self.errors.push(error.in_input(&opened.name));
        if is_fatal { Flow::Stop } else { Flow::Continue }
    }

    fn end_input(&mut self) -> Flow {
        let Some((input, tally)) = self.input.take() else {
            return Flow::Continue;
        };
        if tally.passed_over.len() > PASSED_OVER_SINGLY {
            self.warn(Some(&input.name), WarningKind::ManyPassedOver { files: tally.passed_over });
        } else {
            for name in &tally.passed_over {
                self.warn(Some(name), WarningKind::PassedOver);
            }
        }
        if tally.has_the_right_size || tally.has_errors {
            return Flow::Continue;
        }
        let kind = tally.other_side.map_or_else(ErrorKind::no_boards, |side| {
            ErrorKind::OtherSize { side, checked: self.summary.size }
        });
        self.errors.push(Error::from(kind).in_input(&input.name));
        if input.is_against { Flow::Stop } else { Flow::Continue }
    }
}
