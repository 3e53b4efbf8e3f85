//! Fits each batch to the one before it, numbers its lines, and adds solutions from their own file.

use std::sync::{Arc, Mutex};

use super::{Flow, Order, Stage};
use crate::check::job::Job;
use crate::check::solution_file::SolutionFile;
use crate::error::ErrorKind;
use crate::report::origin::{Origin, Origins};

use crate::sync::lock;

pub struct Joining<'s, 'a> {
    origins: &'s Origins,

    solutions: Option<Mutex<SolutionFile<'a>>>,
    state: Mutex<JoinState>,
}

#[derive(Default)]
struct JoinState {
    /// The source that is being read, unless the last batch ended one.
    origin: Option<Arc<Origin>>,
    next_line: u64,
    /// The addresses that earlier sources have taken.
    addresses: u64,
    /// How many sources have been begun, not counting `against` dumps.
    inputs: usize,
}

impl<'s, 'a> Joining<'s, 'a> {
    pub fn new(origins: &'s Origins, solutions: Option<SolutionFile<'a>>) -> Self {
        Joining { origins, solutions: solutions.map(Mutex::new), state: Mutex::default() }
    }
}

impl Stage for Joining<'_, '_> {
    fn order(&self) -> Order {
        Order::InTurn
    }

    fn run(&self, job: &mut Job) -> Flow {
        let state = &mut *lock(&self.state);
        let opened = job.opened().clone();
        let Some(dump) = &opened.dump else {
            (job.origin, job.is_first, job.is_last) = (None, true, true);
            return Flow::Continue;
        };
        job.is_first = state.origin.is_none();
        if job.is_first {
            let name = opened.name.clone();
            let numbering = dump.description.numbering;
            let is_against = opened.input.is_against;
            let origin = state.origin.insert(Arc::new(Origin {
                name,
                numbering,
                base: state.addresses,
                is_against,
            }));
            self.origins.add(origin.clone());
            state.inputs += usize::from(!is_against);
            state.next_line = dump.first_line();
        }
        job.origin = state.origin.clone();
        job.first_line = state.next_line;
        job.error = dump.join(&mut job.batch, state.next_line).err();
        if let Some(solutions) = self.solutions.as_ref().filter(|_| !opened.input.is_against) {
            if state.inputs > 1 {
                job.batch.clear_rows();
                job.error = Some(ErrorKind::SolutionsNeedOneInput.into());
            }
            let is_complete = job.batch.is_last() && job.error.is_none();
            let solutions = &mut *lock(solutions);
            let filled = solutions.fill_in(&mut job.batch, dump, job.first_line, is_complete);
            job.error = job.error.take().or(filled.err());
            if job.error.is_some() || job.batch.is_last() {
                job.warnings = solutions.warnings();
            }
        }
        job.is_last = job.error.is_some() || job.batch.is_last();
        state.next_line += u64::from(job.batch.rows.lines);
        if job.is_last {
            state.origin = None;
            state.addresses += state.next_line;
        }
        Flow::Continue
    }
}
