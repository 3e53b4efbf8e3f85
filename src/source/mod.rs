//! From a file or a stream to its bytes: unpacks and decodes, and cuts blocks.

pub mod block;
pub mod compression;
pub mod content;
pub mod encoding;
pub mod file;
pub mod refusal;
pub mod zip;
