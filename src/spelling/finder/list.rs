//! Tells a list in brackets from a faulty grid, when its lines happen to have about a row's cells.

use super::Finder;
use crate::lines::line_at;
use crate::rule::conflict::keeps_the_rule;
use crate::rule::kernel::Kernel;
use crate::rule::size::MAX_CELLS;
use crate::spelling::field;
use crate::spelling::grid::{Context, Found};

/// A wrapped list of 81 cells ends within so many bytes.
const LONGEST_LIST: usize = 2048;

impl Finder<'_> {
    /// Where the list ends that is read in place of this faulty grid, or else zero. A list may be wrapped
    /// at any width, and have other numbers around it, as in `array([5, 3, ...]).reshape(9, 9)`. `None` means that
    /// more text is needed.
    pub(super) fn end_of_wrapped_list(&self, grid: &Found, cells: &[u8]) -> Option<usize> {
        let (start, alphabet) =
            (self.run.open_bracket().unwrap_or(grid.span.start), self.fields.alphabet);
        if !self.text[start..grid.span.end].iter().any(|byte| b"[{(".contains(byte))
            || (grid.outcome.is_ok() && keeps_the_rule(self.size, cells))
        {
            return Some(0);
        }
        let end = grid.span.end + self.size.scaled(LONGEST_LIST);
        let (text, is_all) = match self.text.get(start..end) {
            Some(text) => (text, true),
            None => (&self.text[start..], self.is_last),
        };
        let mut finder = Finder::new(text, alphabet, Context::FreeText, Kernel::best(), is_all);
        while finder.ready.is_none() && finder.follow_the_line().is_some() {}
        let Some(list) = finder.ready else { return is_all.then_some(0) };
        let listed = &mut [0; MAX_CELLS][..cells.len()];
        // In a file of grids even one row is damage, so a list that starts further down must not hide it.
        let latest_start = match self.context {
            Context::Grids => line_at(self.text, grid.span.start).end,
            Context::FreeText => grid.span.end,
        };
        let is_better = start + list.start < latest_start
            && is_one_list(&text[list.clone()])
            && (grid.outcome.is_err()
                || (field::read_words(&text[list.clone()], alphabet, listed).is_ok()
                    && listed != cells));
        Some(if is_better { start + list.end } else { 0 })
    }
}

/// Whether the text starts with a bracket that its last byte closes.
fn is_one_list(text: &[u8]) -> bool {
    let mut depth = 0;
    let closes_all = |byte: &u8| {
        depth += isize::from(b"[{(".contains(byte)) - isize::from(b"]})".contains(byte));
        depth <= 0
    };
    text.iter().position(closes_all) == Some(text.len() - 1)
}
