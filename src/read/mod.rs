//! From an input's bytes to rows of cells. Nothing here knows a status.
//!
//! [`source`] opens, unpacks and cuts blocks; [`layout`] finds the columns, once; [`rows`] splits
//! each block.

pub mod dump;
pub mod grid;
pub mod layout;
pub mod lines;
pub mod record;
pub mod rows;
pub mod source;

/// The longest row, not counting its line end.
pub const MAX_ROW: usize = 1 << 20;

/// How much of an input decides its layout.
pub const SAMPLE_SIZE: usize = 256 << 10;
