//! The rule of Sudoku: boards, conflicts, the validator kernels and the solver. No I/O.

pub(crate) mod bits;
pub(crate) mod board;
pub(crate) mod cell;
pub(crate) mod conflict;
pub(crate) mod damage;
#[allow(unsafe_code)]
pub(crate) mod kernel;
pub(crate) mod parse;
pub(crate) mod reason;
pub(crate) mod solution;
pub(crate) mod solver;
pub(crate) mod spelling;
pub(crate) mod status;
pub(crate) mod symbols;
