//! Opens the insides to benches/ and fuzz/. This is not part of the public API.

mod properties;
mod stages;

pub use properties::{assert_fast_paths_agree, assert_spellings_agree, with_block_size};
pub use stages::TableBatch;
