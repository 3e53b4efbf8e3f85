//! Opens inputs and hands out their text in blocks of whole lines.

pub mod blocks;
pub mod container;
pub mod input;
pub mod refusal;
