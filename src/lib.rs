//! Bulk-checks Sudoku puzzle dumps.
#![allow(dead_code)]

mod rule;
#[cfg(test)]
mod testing;

pub use rule::board::Board;
pub use rule::cell::{Cell, Unit};
pub use rule::conflict::Conflict;
pub use rule::kernel::Kernel;
pub use rule::parse::ParseError;
pub use rule::solver::Solutions;
