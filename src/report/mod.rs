//! What a check found, in every form in which it is handed over: findings, the results' CSV and the
//! summary.

pub mod checked;
pub mod columns;
mod fast_rows;
pub mod finding;
pub mod groups;
pub mod input_summary;

pub mod origin;
pub mod results;
pub mod solution_problem;
mod stats;
pub mod summary;
pub mod totals;
