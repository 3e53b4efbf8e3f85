//! Moves numbered jobs through a fixed list of stages, on several threads.
//!
//! A thread carries its job as far as it can, so the job's data stays in that core's cache. At an
//! ordered stage whose turn has not come, it leaves the job for whoever is free then and starts
//! another, so a slow core holds nobody up. The number of jobs is fixed, and with it the memory.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// Any number of jobs at once.
    Any,
    /// One job at a time, by number.
    InTurn,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    More,
    /// This job goes on through the stages, but no later one does.
    Last,
}

pub type Stage<'a, Job> = (Order, &'a (dyn Fn(u64, &mut Job) -> Flow + Sync));

struct Ticket<Job> {
    number: u64,
    stage: usize,
    job: Job,
}

struct State<Job> {
    idle: Vec<Job>,
    waiting: Vec<Ticket<Job>>,
    /// By stage: the number of the job whose turn it is.
    turns: Vec<u64>,
    next: u64,
    end: u64,
    running: usize,
    sleeping: usize,
}

struct Schedule<'a, Job> {
    stages: &'a [Stage<'a, Job>],
    state: Mutex<State<Job>>,
    changed: Condvar,
}

/// The calling thread, and a pool of others to help it. A caller that only waited would cost time:
/// when it wakes its workers, one of them often queues for milliseconds behind another.
pub struct Crew(Option<rayon::ThreadPool>);

impl Crew {
    pub fn new(threads: usize) -> Result<Crew, rayon::ThreadPoolBuildError> {
        let helpers =
            (threads > 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(threads - 1).build());
        helpers.transpose().map(Crew)
    }

    fn all_do(&self, work: impl Fn() + Sync) {
        let Some(helpers) = &self.0 else {
            return work();
        };
        helpers.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, _| work());
            work();
        });
    }
}

/// Runs until a stage says [`Flow::Last`]. `jobs` are reused, and handed back at the end.
pub fn run<Job: Send>(crew: &Crew, jobs: &mut Vec<Job>, stages: &[Stage<Job>]) {
    let (idle, turns) = (std::mem::take(jobs), vec![0; stages.len()]);
    let state =
        State { idle, waiting: Vec::new(), turns, next: 0, end: u64::MAX, running: 0, sleeping: 0 };
    let schedule = Schedule { stages, state: Mutex::new(state), changed: Condvar::new() };
    crew.all_do(|| schedule.work());
    *jobs = std::mem::take(&mut schedule.lock().idle);
}

impl<Job> Schedule<'_, Job> {
    fn lock(&self) -> MutexGuard<'_, State<Job>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self) {
        let _release = ReleaseOnPanic(self);
        let mut state = self.lock();
        let mut carried = None;
        loop {
            let Some(mut ticket) = carried.take().or_else(|| self.take_work(&mut state)) else {
                if state.end == 0 || (state.running == 0 && state.next >= state.end) {
                    return self.changed.notify_all();
                }
                state.sleeping += 1;
                state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
                state.sleeping -= 1;
                continue;
            };
            state.running += 1;
            let wake = state.sleeping > 0
                && (self.can_start(&state) || self.oldest_ready(&state).is_some());
            drop(state);
            if wake {
                self.changed.notify_one();
            }
            let flow = (self.stages[ticket.stage].1)(ticket.number, &mut ticket.job);
            state = self.lock();
            state.running -= 1;
            carried = self.move_on(&mut state, ticket, flow);
        }
    }

    /// Files a job that has finished a stage, or hands it back if it can go straight on.
    fn move_on(
        &self,
        state: &mut State<Job>,
        mut ticket: Ticket<Job>,
        flow: Flow,
    ) -> Option<Ticket<Job>> {
        state.turns[ticket.stage] += 1;
        ticket.stage += 1;
        if flow == Flow::Last {
            let end = state.end.min(ticket.number + 1);
            let dropped = state.waiting.extract_if(.., |waiting| waiting.number >= end);
            state.idle.extend(dropped.map(|waiting| waiting.job));
            state.end = end;
        }
        if ticket.stage == self.stages.len() || ticket.number >= state.end {
            state.idle.push(ticket.job);
        } else if self.may_enter(state, ticket.stage, ticket.number) {
            return Some(ticket);
        } else {
            state.waiting.push(ticket);
        }
        None
    }

    fn may_enter(&self, state: &State<Job>, stage: usize, number: u64) -> bool {
        self.stages[stage].0 == Order::Any || state.turns[stage] == number
    }

    fn can_start(&self, state: &State<Job>) -> bool {
        !state.idle.is_empty() && state.next < state.end && self.may_enter(state, 0, state.next)
    }

    fn oldest_ready(&self, state: &State<Job>) -> Option<usize> {
        let ready = state
            .waiting
            .iter()
            .enumerate()
            .filter(|(_, it)| self.may_enter(state, it.stage, it.number));
        ready.min_by_key(|(_, ticket)| ticket.number).map(|(index, _)| index)
    }

    fn take_work(&self, state: &mut State<Job>) -> Option<Ticket<Job>> {
        if let Some(index) = self.oldest_ready(state) {
            return Some(state.waiting.swap_remove(index));
        }
        let job = self.can_start(state).then(|| state.idle.pop())??;
        state.next += 1;
        Some(Ticket { number: state.next - 1, stage: 0, job })
    }
}

/// If a caller's closure panics, the other threads must not wait for its job for ever.
struct ReleaseOnPanic<'a, 'b, Job>(&'a Schedule<'b, Job>);

impl<Job> Drop for ReleaseOnPanic<'_, '_, Job> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let mut state = self.0.lock();
            state.end = 0;
            state.waiting.clear();
            self.0.changed.notify_all();
        }
    }
}
