//! Tells which input and line an earlier board came from.
//!
//! The lines of all inputs are numbered end to end, so that one number, an *address*, says both.

use std::sync::{Arc, PoisonError, RwLock};

use crate::place::{Numbering, Place};

/// An input, and its share of the addresses.
pub struct Origin {
    pub name: String,
    pub numbering: Numbering,
    /// The address of its line 0.
    pub base: u64,
    /// Its boards are only remembered, to compare the others with.
    pub is_against: bool,
}

#[derive(Default)]
pub struct Origins(RwLock<Vec<Arc<Origin>>>);

impl Origins {
    /// Its base must be above the last address of the one before.
    pub fn add(&self, origin: Arc<Origin>) {
        self.0.write().unwrap_or_else(PoisonError::into_inner).push(origin);
    }

    pub fn locate(&self, address: u64) -> (Arc<Origin>, Place) {
        let origins = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let origin = &origins[origins.partition_point(|origin| origin.base < address) - 1];
        (origin.clone(), origin.numbering.place(address - origin.base))
    }
}
