//! From an input's name to its bytes: opens, lists, unpacks and decodes, and cuts blocks.

pub mod block;
pub mod compression;
pub mod content;
pub mod file;
pub mod input;
pub mod members;
pub mod refusal;
pub mod zip;
