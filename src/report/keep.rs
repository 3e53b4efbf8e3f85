//! Writes a dump without its problem rows.

use super::checked::{Checked, Selection};
use crate::read::dump::Removal;

/// Copies one input's text, batch by batch and in order.
#[derive(Default)]
pub struct Keeper {
    kept: Vec<u8>,
    /// The first member of a JSON container was left out. It had no comma before it, so the comma
    /// before the next one that is kept has to go instead.
    owes_a_comma: bool,
}

impl Keeper {
    /// The batch's text, less its problem rows.
    pub fn keep(&mut self, checked: &Checked, removal: Removal) -> &[u8] {
        let text = checked.batch.text();
        let rows = &checked.batch.rows;
        let mut from = 0;
        self.kept.clear();
        for row in checked.rows(Selection::Problems).map(|index| rows.row(index)) {
            let before = &text[from..row.start as usize];
            match (removal, before.trim_ascii_end()) {
                (Removal::Comma, [rest @ .., b',']) => self.copy(rest.trim_ascii_end()),
                (Removal::Comma, _) => {
                    self.copy(before);
                    self.owes_a_comma = true;
                }
                (Removal::Indentation, rest) => self.copy(rest),
                _ => self.copy(before),
            }
            from = row.end as usize;
        }
        self.copy(&text[from..rows.settled]);
        &self.kept
    }

    fn copy(&mut self, mut text: &[u8]) {
        if self.owes_a_comma
            && let [next, rest @ ..] = text.trim_ascii_start()
        {
            self.owes_a_comma = false;
            if *next == b',' {
                text = rest.trim_ascii_start();
            }
        }
        self.kept.extend_from_slice(text);
    }
}
