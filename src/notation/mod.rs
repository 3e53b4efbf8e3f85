//! How boards are written as text: their symbols, their decoration, and what can be wrong with them.
//! No I/O, and no file formats.

pub mod alphabet;
mod board;
pub mod damage;
mod digit_list;
pub mod finder;
mod narrowing;
pub mod parse;
pub mod reader;
pub mod stencil;
pub mod symbols;
mod tokens;
