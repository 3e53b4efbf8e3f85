//! Checks whole dumps. [`run`] sets up the [`stages`], and [`schedule`] moves each [`job`] through
//! them, taking the inputs' blocks from the [`queue`].

pub mod builder;
mod direct;
mod index;
mod job;
pub mod options;
mod queue;
mod run;
mod schedule;
pub mod score;
mod shuffle;
pub mod sinks;
mod solution_file;
pub(crate) mod stages;
#[cfg(test)]
mod tests;
