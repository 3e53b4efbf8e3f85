//! How boards are written as text: their symbols, their decoration, and what can be wrong with them.
//! No I/O, and no file formats.

pub mod alphabet;
mod board;
mod digit_list;
pub mod extract;
pub mod field;
pub mod finder;
pub mod grid;
mod grid_line;
mod html;
pub mod lexer;
pub mod map;
pub mod numbers;
pub mod parse_error;
mod plain_grid;
pub mod plausible;
mod scattered;
mod stand_ins;
pub mod thresholds;
pub mod unescape;
pub mod vector;
mod wrapped;
