//! Checks whole dumps: [`run`] takes the inputs in turn, and [`stages`] takes each block from bytes
//! to written results, in the order that [`schedule`] keeps.

pub mod builder;
pub mod duplicates;
pub mod finding;
pub mod input_summary;
pub mod judge;
pub mod options;
pub mod results;
mod run;
mod schedule;
pub mod sinks;
mod stages;
pub mod status;
pub mod summary;
#[cfg(test)]
mod tests;
mod totals;
mod valid_rows;
