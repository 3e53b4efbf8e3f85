//! Splits a block of text into rows, and finds each row's board and solution.

mod alike;
mod grid;
mod guess;
mod list;
mod table;

pub use grid::split_grids;
pub use list::{Row, Rows, Stop};
pub use table::{Pace, confirm_guess, split_table};
