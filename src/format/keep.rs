//! Copies a dump without some of its rows, so that it is still a sound file of its format.

use encoding_rs::Encoding;

use super::tree::parallel_lists::ParallelLists;
use crate::batch::Batch;
use crate::error::ErrorKind;
use crate::source::encoding::encode;

/// How rows are left out of a format.
#[derive(Clone, Copy)]
pub enum Keeping {
    /// A row is whole lines.
    Lines,
    /// The comma before a row goes with it.
    Json,
    /// The white space before a row goes with it. The document declares this encoding.
    Xml(&'static Encoding),
    /// With the format's name.
    Impossible(&'static str),
}

/// Copies one input's text, batch by batch and in order.
#[derive(Default)]
pub struct Keeper {
    kept: Vec<u8>,
    has_begun: bool,
    /// The first member of a JSON container was left out. It had no comma before it, so the comma
    /// before the next one that is kept has to go instead.
    owes_a_comma: bool,
    lists: ParallelLists,
}

impl Keeper {
    /// The batch's text, less the rows with these indices.
    pub fn keep(
        &mut self,
        keeping: Keeping,
        batch: &Batch,
        dropped: impl Iterator<Item = usize>,
    ) -> Result<&[u8], ErrorKind> {
        let (text, rows) = (batch.text(), &batch.rows);
        if let Keeping::Json = keeping
            && self.lists.are_misaligned_after(batch)
        {
            return Err(ErrorKind::KeepWouldMisalign);
        }
        let mut from = 0;
        self.kept.clear();
        for index in dropped {
            // Nothing is taken from the row above, which may as well have been in an earlier batch.
            let above = index.checked_sub(1).map_or(0, |above| rows.row(above).end as usize);
            self.copy(&text[from..above]);
            let row = rows.row(index);
            let before = &text[above..row.start as usize];
            let ends_its_line = matches!(text[..row.end as usize], [.., b'\n' | b'\r']);
            match (keeping, before.trim_ascii_end()) {
                // The line's end goes with the row, so any before it has to stay.
                (Keeping::Json, [rest @ .., b',']) if ends_its_line => {
                    self.copy(rest);
                    self.copy(&before[rest.len() + 1..]);
                }
                (Keeping::Json, [rest @ .., b',']) => self.copy(rest.trim_ascii_end()),
                (Keeping::Json, _) => {
                    self.copy(before);
                    self.owes_a_comma = true;
                }
                (Keeping::Xml(_), rest) => self.copy(rest),
                _ => self.copy(before),
            }
            from = row.end as usize;
        }
        self.copy(&text[from..rows.settled]);
        if let Keeping::Xml(encoding) = keeping {
            encode(&mut self.kept, encoding, !self.has_begun);
        }
        self.has_begun |= !self.kept.is_empty();
        Ok(&self.kept)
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
