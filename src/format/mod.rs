//! From an input's bytes to batches of rows, whatever its format.
//!
//! A format only cuts its input into records and fields. The [`sink`] makes rows of them, by the input's
//! [plan](crate::detect::Plan), and nothing that takes a batch knows the format.

#[cfg(feature = "parquet")]
pub mod arrow;
pub mod dump;
pub mod heading;
pub mod keep;
pub mod memory;
pub mod npy;
pub mod prose;
mod sink;
pub mod table;
pub mod text;
pub mod tree;
