//! What reading came across that may deserve a warning.

use crate::notation::alphabet::Alphabet;
use crate::notation::finder;
use crate::place::Numbering;
use crate::read::text::line_kind::resembles_a_grid_row;
use crate::warning::WarningKind;

#[derive(Clone, Copy, Debug)]
pub enum RowWarning {
    /// A row spans lines inside quotes.
    SpanningRow,
    SkippedBoard,
    SkippedGridRow,
    /// A row has a board in a column that is not checked, and had none in the sample.
    ExtraBoard,
    SkippedSiblings,
    /// A row has a column with a prediction's name, which the sample lacked.
    LatePrediction,
}

impl RowWarning {
    /// What is odd about skipping this text, if anything is.
    pub fn of_skipped(text: &[u8], alphabet: &Alphabet) -> Option<RowWarning> {
        if text.len() < alphabet.size().side() {
            None
        } else if finder::has_a_board(text, alphabet) {
            Some(RowWarning::SkippedBoard)
        } else {
            (resembles_a_grid_row(text, alphabet) || finder::is_a_row(text, alphabet))
                .then_some(RowWarning::SkippedGridRow)
        }
    }
}

/// For each [`RowWarning`]: how often it was met, and on which line first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RowWarnings([Option<(u64, u64)>; 6]);

impl RowWarnings {
    pub fn note(&mut self, warning: RowWarning, line: u32) {
        let (count, first) = self.0[warning as usize].get_or_insert((0, line.into()));
        (*count, *first) = (*count + 1, u64::from(line).min(*first));
    }

    /// Adds those of a later stretch, whose line 0 is `first_line`.
    pub fn add(&mut self, later: &RowWarnings, first_line: u64) {
        for (sum, later) in self.0.iter_mut().zip(later.0) {
            if let Some((count, first)) = later {
                sum.get_or_insert((0, first_line + first)).0 += count;
            }
        }
    }

    pub fn warnings(&self, numbering: Numbering) -> Vec<WarningKind> {
        let met = |warning: RowWarning| {
            self.0[warning as usize].map(|(count, line)| (count, numbering.place(line)))
        };
        // One or two lines that resemble a grid's rows are no grid.
        let skipped = met(RowWarning::SkippedBoard)
            .or(met(RowWarning::SkippedGridRow).filter(|(count, _)| *count > 2));
        let found = [
            met(RowWarning::SpanningRow)
                .map(|(count, first)| WarningKind::SpanningRows { count, first }),
            skipped.map(|(count, first)| WarningKind::SkippedBoards { count, first }),
            met(RowWarning::ExtraBoard)
                .map(|(count, first)| WarningKind::ExtraBoards { count, first }),
            met(RowWarning::SkippedSiblings)
                .map(|(_, first)| WarningKind::SkippedSiblings { first }),
            met(RowWarning::LatePrediction)
                .map(|(count, first)| WarningKind::LatePredictions { count, first }),
        ];
        found.into_iter().flatten().collect()
    }
}
