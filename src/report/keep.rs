//! Writes a dump without its problem rows.

use super::checked::{Checked, Selection};
use crate::read::dump::Removal;

/// Copies one input's text, batch by batch and in order.
#[derive(Default)]
pub struct Keeper {
    kept: Vec<u8>,
}

impl Keeper {
    /// The batch's text, less its problem rows.
    pub fn keep(&mut self, checked: &Checked, Removal::Nothing: Removal) -> &[u8] {
        let (text, rows, mut from) = (checked.batch.text(), &checked.batch.rows, 0);
        self.kept.clear();
        for row in checked.rows(Selection::Problems).map(|index| rows.row(index)) {
            self.kept.extend_from_slice(&text[from..row.start as usize]);
            from = row.end as usize;
        }
        self.kept.extend_from_slice(&text[from..rows.settled]);
        &self.kept
    }
}
