//! The rule of Sudoku: boards, conflicts, the validator kernels, the solver, canonical forms and
//! grades. No I/O.

pub(crate) mod bits;
pub(crate) mod board;
pub(crate) mod canonical;
pub(crate) mod cell;
pub(crate) mod conflict;
pub(crate) mod difficulty;
mod drawing;
pub(crate) mod grid;
#[allow(unsafe_code)]
pub(crate) mod kernel;
pub(crate) mod matching;
pub(crate) mod reason;
pub(crate) mod regions;
pub(crate) mod size;
pub(crate) mod sized_solver;
pub(crate) mod solver;
pub(crate) mod status;
pub(crate) mod symmetry;
pub(crate) mod units;
