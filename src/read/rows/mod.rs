//! Splits a block of text into rows, and finds each row's board and solution.

mod grid;
mod guess;
mod list;
mod table;

pub use grid::split_grids;
pub use list::{Row, Rows, Slot, Stop};
pub use table::{Pace, confirm_guess, split_table};
