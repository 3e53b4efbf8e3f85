//! Races validators on boards in memory.

mod baselines;
mod machine;
pub mod race;
pub mod report;
