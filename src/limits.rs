//! The limits on what is read. docs/formats.md states them.

/// The longest row or record, not counting its line end.
pub const MAX_ROW: usize = 1 << 20;

/// How much of an input decides its layout.
pub const SAMPLE_SIZE: usize = 256 << 10;

/// A block of very short rows is handed on in pieces of this many, which bounds its results.
pub const MAX_BATCH_ROWS: usize = 4096;

/// How many containers of JSON or XML may be open at once.
pub const MAX_DEPTH: usize = 128;
