//! From an input's bytes to batches of validated rows, whatever its format.
//!
//! [`source`] opens and unpacks. [`open`] tells the format from a sample, in which [`layout`] then
//! finds the columns. Each format's reader fills the same [`batch`], and nothing that takes a batch
//! knows the format.

pub mod batch;
pub mod dump;
pub mod grids;

pub mod json;
pub mod keep;
pub mod layout;
pub mod limits;
pub mod memory;
mod npy;
pub mod open;
#[cfg(feature = "parquet")]
mod parquet;
mod prose;
pub mod source;
pub mod table;
pub mod text;
pub mod xml;
