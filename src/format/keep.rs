//! Copies a dump without some of its rows, so that it is still a sound file of its format.

use encoding_rs::Encoding;

use super::tree::parallel_lists::ParallelLists;
use super::tree::scanner::Scanner;
use crate::batch::Batch;
use crate::error::ErrorKind;
use crate::lines::lines;
use crate::source::encoding::encode;
use crate::spelling::alphabet::Alphabet;
use crate::spelling::grid::numbers_the_columns;

/// How rows are left out of a format.
#[derive(Clone, Copy)]
pub enum Keeping {
    /// A row is whole lines.
    Lines,
    /// As `Lines`, and the numbers of a grid's columns go with it, or they would be a row of the next grid.
    Grids,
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
        // Columns are numbered in the usual digits, whatever those of the boards are.
        let usual = Alphabet::usual(rows.boards.size);
        let mut from = 0;
        self.kept.clear();
        for index in dropped {
            // Nothing is taken from the row above, which may as well have been in an earlier batch.
            let above = index.checked_sub(1).map_or(0, |above| rows.row(above).end as usize);
            self.copy(&text[from..above]);
            let row = rows.row(index);
            let before = &text[above..row.start as usize];
            match keeping {
                Keeping::Json => {
                    let ends_its_line = matches!(text[..row.end as usize], [.., b'\n' | b'\r']);
                    self.copy_without_the_last_comma(before, ends_its_line);
                }
                Keeping::Xml(_) => self.copy(before.trim_ascii_end()),
                Keeping::Grids => lines(before)
                    .filter(|line| !numbers_the_columns(line.content, &usual))
                    .for_each(|line| self.copy(&before[line.start..line.end])),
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

    /// Copies the JSON before a row that is dropped. White space goes with the comma, unless a comment needs its
    /// line end, or the row takes that of its own line with it.
    fn copy_without_the_last_comma(&mut self, text: &[u8], ends_its_line: bool) {
        let Some(comma) = marks(text).last().filter(|&at| text[at] == b',') else {
            self.copy(text);
            self.owes_a_comma = true;
            return;
        };
        let (before, after) = (&text[..comma], &text[comma + 1..]);
        let gap = marks(before).last().map_or(before, |at| &before[at + 1..]);
        if ends_its_line || gap.iter().chain(after).any(|byte| b"/#`".contains(byte)) {
            self.copy(before);
            self.copy(after);
        } else {
            self.copy(before.trim_ascii_end());
        }
    }

    fn copy(&mut self, mut text: &[u8]) {
        if self.owes_a_comma
            && let Some(next) = marks(text).next()
        {
            self.owes_a_comma = false;
            if text[next] == b',' {
                let comments = &text[..next];
                if !comments.trim_ascii().is_empty() {
                    self.kept.extend_from_slice(comments);
                }
                text = text[next + 1..].trim_ascii_start();
            }
        }
        self.kept.extend_from_slice(text);
    }
}

/// The offsets in JSON that are outside of its strings and comments, without those of white space.
fn marks(text: &[u8]) -> impl Iterator<Item = usize> {
    let mut scanner = Scanner::default();
    (0..text.len()).filter(move |&at| scanner.feed(text[at]))
}
