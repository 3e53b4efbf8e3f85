//! Moves the blocks of all inputs through the stages, as tasks on a rayon pool.
//!
//! A task carries its job as far as it can, so the job's data stays in one core's cache. At an ordered
//! stage whose turn has not come, it parks the job, and takes another or ends. Whenever a stage finishes,
//! tasks are spawned for whatever else can go on. So no worker ever waits for another, and since the
//! number of jobs is fixed, so is the memory.

use std::sync::Mutex;

use super::job::{Job, Unopened};
use super::queue::{Fetch, Position, Queue};
use super::stages::read::Reading;
use super::stages::{Flow, Order, Stage};
use crate::sync::lock;

/// A job, and how far it has come.
struct Ticket<'a> {
    position: Position,
    /// The position of the batch after it. The first ordered stage finds that out.
    successor: Option<Position>,
    /// Set until the block has been fetched.
    fetch: Option<Fetch<'a>>,
    /// The index of its next stage.
    stage: usize,
    job: Box<Job<'a>>,
}

struct Agenda<'a> {
    queue: Queue<'a>,
    #[allow(clippy::vec_box, reason = "jobs are large, and change hands under the lock")]
    idle: Vec<Box<Job<'a>>>,
    parked: Vec<Ticket<'a>>,
    /// By stage: whose turn it is, if the stage is ordered.
    turns: Vec<Position>,
    tasks: usize,
    is_stopped: bool,
}

pub struct Schedule<'a, 's> {
    reading: &'s Reading,
    stages: &'s [&'s dyn Stage],
    /// The index of the first ordered stage.
    joining: usize,
    threads: usize,
    state: Mutex<Agenda<'a>>,
}

impl<'a, 's> Schedule<'a, 's> {
    /// The last of the `stages` must be ordered.
    pub fn new(
        sources: Vec<Unopened<'a>>,
        reading: &'s Reading,
        stages: &'s [&'s dyn Stage],
        threads: usize,
    ) -> Self {
        let state = Agenda {
            queue: Queue::new(sources),
            // The spare jobs let a thread go on while an earlier block is held up.
            idle: std::iter::repeat_with(Box::default).take(3 * threads + 2).collect(),
            parked: Vec::new(),
            turns: vec![Position::default(); stages.len()],
            tasks: 0,
            is_stopped: false,
        };
        let joining = stages
            .iter()
            .position(|stage| stage.order() == Order::InTurn)
            .expect("the last is ordered");
        Schedule { reading, stages, joining, threads, state: Mutex::new(state) }
    }

    /// Runs until all is delivered, or a stage stops the run. One thread needs no pool.
    pub fn run(&self) -> Result<(), rayon::ThreadPoolBuildError> {
        let first = self.start_task(&mut lock(&self.state));
        if self.threads == 1 {
            first.into_iter().for_each(|ticket| self.carry(ticket, |_| unreachable!("one task")));
            return Ok(());
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build()?;
        pool.scope(|scope| first.into_iter().for_each(|ticket| self.task(scope, ticket)));
        Ok(())
    }

    fn task<'scope>(&'scope self, scope: &rayon::Scope<'scope>, ticket: Ticket<'a>) {
        self.carry(ticket, |next| scope.spawn(move |scope| self.task(scope, next)));
    }

    /// Takes a job through stages until it is done or parked, and hands `spawn` the work that opens up.
    fn carry(&self, ticket: Ticket<'a>, mut spawn: impl FnMut(Ticket<'a>)) {
        let (mut carried, mut started) = (Some(ticket), Vec::new());
        while let Some(mut ticket) = carried {
            let mut state = if let Some(fetch) = ticket.fetch.take() {
                let members = self.reading.fetch(fetch, &mut ticket.job);
                let mut state = lock(&self.state);
                state.queue.fetched(
                    ticket.position,
                    ticket.job.opened(),
                    ticket.job.batch.block.is_last,
                    members,
                );
                state
            } else {
                let flow = self.run_stages(&mut ticket);
                let mut state = lock(&self.state);
                state.is_stopped |= flow == Flow::Stop;
                self.leave_stage(&mut state, &mut ticket);
                state
            };
            let is_done = self.is_done(&state, &ticket);
            let source = ticket.job.opened.take_if(|_| is_done);
            carried = if !is_done && self.may_go_on(&state, &ticket) {
                Some(ticket)
            } else {
                if is_done {
                    state.idle.push(ticket.job);
                } else {
                    state.parked.push(ticket);
                }
                // Going on with other work here spares the wait for another thread to wake.
                state.tasks -= 1;
                self.start_task(&mut state)
            };
            started.extend(std::iter::from_fn(|| self.start_task(&mut state)));
            drop(state);
            started.drain(..).for_each(&mut spawn);
            // This closes the file if no other job is reading it, which takes too long to do under the lock.
            drop(source);
        }
    }

    /// Runs the job's next stage. Unordered stages in a row run as one, as all threads wait for the agenda's lock.
    fn run_stages(&self, ticket: &mut Ticket<'a>) -> Flow {
        let is_unordered = |stage: usize| self.stages[stage].order() == Order::Any;
        loop {
            let flow = self.stages[ticket.stage].run(&mut ticket.job);
            if flow == Flow::Stop || !is_unordered(ticket.stage) || !is_unordered(ticket.stage + 1)
            {
                return flow;
            }
            ticket.stage += 1;
        }
    }

    fn leave_stage(&self, state: &mut Agenda<'a>, ticket: &mut Ticket<'a>) {
        let position = ticket.position;
        if ticket.stage == self.joining {
            ticket.successor = Some(if ticket.job.is_last {
                // Blocks beyond the end, or beyond an error, may have been read already.
                let spare = state.parked.extract_if(.., |it| {
                    it.position.source == position.source && it.position > position
                });
                state.idle.extend(spare.map(|it| it.job));
                state.queue.finish_first()
            } else if ticket.job.batch.has_more_rows() {
                Position { piece: position.piece + 1, ..position }
            } else {
                Position { block: position.block + 1, piece: 0, ..position }
            });
        }
        if let Some(successor) = ticket.successor {
            state.turns[ticket.stage] = successor;
            ticket.stage += 1;
            if ticket.stage == self.stages.len() && successor.piece > 0 {
                ticket.position = successor;
                ticket.successor = None;
                ticket.stage = self.joining;
            }
        } else {
            ticket.stage += 1;
        }
    }

    /// Whether the job has been through all stages, or is not needed.
    fn is_done(&self, state: &Agenda, ticket: &Ticket) -> bool {
        let is_spare = ticket.successor.is_none() && ticket.position < state.turns[self.joining];
        ticket.stage == self.stages.len() || is_spare || state.is_stopped
    }

    fn may_go_on(&self, state: &Agenda, ticket: &Ticket) -> bool {
        self.stages[ticket.stage].order() == Order::Any
            || state.turns[ticket.stage] == ticket.position
    }

    /// Work for one more task: the earliest parked job whose turn has come, or else a new block.
    fn start_task(&self, state: &mut Agenda<'a>) -> Option<Ticket<'a>> {
        if state.tasks == self.threads || state.is_stopped {
            return None;
        }
        let ready =
            state.parked.iter().enumerate().filter(|(_, ticket)| self.may_go_on(state, ticket));
        let ticket = match ready.min_by_key(|(_, ticket)| ticket.position) {
            Some((index, _)) => state.parked.swap_remove(index),
            None if state.idle.is_empty() => return None,
            None => {
                // Later sources must leave jobs for the first, or it would crawl while they wait.
                let look_ahead = state.idle.len() > self.threads;
                let (position, fetch) =
                    state.queue.take(look_ahead, state.turns[self.stages.len() - 1])?;
                Ticket {
                    position,
                    successor: None,
                    fetch: Some(fetch),
                    stage: 0,
                    job: state.idle.pop()?,
                }
            }
        };
        state.tasks += 1;
        Some(ticket)
    }
}
