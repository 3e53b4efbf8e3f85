//! How boards are written as text: their symbols, their decoration, and what can be wrong with them.
//! No I/O, and no file formats.

mod board;
pub mod damage;
pub mod parse;
pub mod spelling;
pub mod stencil;
pub mod symbols;
