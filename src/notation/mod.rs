//! How boards are written as text: their symbols, their decoration, and what can be wrong with them.
//! No I/O, and no file formats.

pub mod alphabet;
mod board;
mod digit_list;
pub mod finder;
mod narrowing;
pub mod parse;
pub mod parse_error;
pub mod reader;
pub mod stencil;
pub mod symbols;
mod tokens;
