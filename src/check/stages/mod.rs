//! The stages that each block goes through. Each owns its state.
//!
//! ```text
//! fetch -> parse -> join -> validate -> analyse -> look up -> format -> deliver
//!                (in turn)                   (in turn, by shard)       (in turn)
//! ```

pub mod analyse;
pub mod deliver;
pub mod format;
pub mod join;
pub mod look_up;
pub mod read;
mod remnants;
mod tally;
pub mod validate;

use super::job::Job;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// Any number of jobs at once.
    Any,
    /// One job at a time, in the order of the results.
    InTurn,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Continue,
    /// The whole run ends here.
    Stop,
}

pub trait Stage: Sync {
    fn order(&self) -> Order;

    fn run(&self, job: &mut Job) -> Flow;
}
