//! Everything that is drawn for people to read. It fits 80 columns.

pub mod grid;
mod groups;
pub mod messages;
pub mod problems;
pub mod progress;
pub mod style;
pub mod summary;
