//! Looks boards up in one shard of the index, and remembers the new ones.

use std::sync::Mutex;

use super::{Flow, Order, Stage};
use crate::check::index::Shard;
use crate::check::job::Job;

use crate::rule::status::Status;
use crate::sync::lock;

/// How many keys have their buckets pulled into the cache at a time.
const FETCHED_AHEAD: usize = 64;

pub struct LookingUp {
    number: usize,
    shard: Mutex<Shard>,
    /// The inputs' boards are remembered too, not only those of `against` dumps.
    finds_repeats: bool,
}

impl LookingUp {
    pub fn new(number: usize, finds_repeats: bool) -> LookingUp {
        LookingUp { number, shard: Mutex::default(), finds_repeats }
    }
}

impl Stage for LookingUp {
    fn order(&self) -> Order {
        Order::InTurn
    }

    fn run(&self, job: &mut Job) -> Flow {
        let Some(origin) = &job.origin else {
            return Flow::Continue;
        };
        let mut shard = lock(&self.shard);
        let keys = &job.keys[self.number];
        for (done, (row, key)) in keys.iter().enumerate() {
            if done % FETCHED_AHEAD == 0 {
                shard.fetch(keys[done..].iter().take(FETCHED_AHEAD).map(|(_, key)| key));
            }
            let line = job.first_line + u64::from(job.batch.rows.row(*row).line);
            match shard.look_up(
                key,
                &job.packed,
                (self.finds_repeats || origin.is_against).then_some(origin.base + line),
            ) {
                Ok(None) => {}
                Ok(Some(address)) => {
                    (job.batch.verdicts.statuses[*row], job.analyses.originals[*row]) =
                        (Status::Duplicate, address)
                }
                Err(error) => {
                    job.error = Some(error.at(origin.numbering.place(line)));
                    break;
                }
            }
        }
        Flow::Continue
    }
}
