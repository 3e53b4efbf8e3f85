//! Races validators: ours on boards in memory, and the user's as a process.

mod baselines;
pub mod exam;
mod machine;
mod process;
pub mod program;
pub mod race;
pub mod report;
