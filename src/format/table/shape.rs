//! All that is known about a table once its sample has been studied.

use super::sample::{Sample, announced_separator, commonest};
use super::splitter::{Separator, Splitter};
use crate::batch::boards::Slot;
use crate::batch::fields::Record;
use crate::detect::likeness::{Likeness, look};
use crate::detect::values::{after_comment_marker, without_digits};
use crate::detect::{BoardColumn, CheckedColumn, Plan, Setting};
use crate::lines::{Line, line_at, lines};
use crate::spelling::alphabet::Alphabet;
use crate::spelling::lexer::{characters, is_box_drawing};
use crate::spelling::thresholds::most_cells;

#[derive(Debug)]
pub struct Table {
    pub separator: Separator,
    pub plan: Plan,
    /// Most boards and solutions have one byte for each cell, and a row needs no more than them.
    pub is_plain: bool,
    /// Lines that are skipped wherever they stand, such as the header of a second, joined file.
    skipped: Vec<Vec<u8>>,
    /// A ruler stands above the first row, so the table is drawn, and may have more of them.
    has_rulers: bool,
    /// If the rows start with a comment marker: their first field without its digits, such as `#`.
    marked_id: Option<Vec<u8>>,
    /// How many fields most rows have.
    usual_width: usize,
}

impl Table {
    pub fn new(sample: &Sample, first_row: usize, plan: Plan, header: Option<Vec<u8>>) -> Table {
        let (above, mut skipped) =
            (lines(&sample.text[..sample.start_of(first_row)]), Vec::from_iter(header));
        skipped.extend(above.filter_map(|line| match line.content.trim_ascii() {
            // What closes a list or a Markdown code block is as little a row as what opens it.
            b"[" => Some(b"]".to_vec()),
            [b'`', b'`', b'`', ..] => Some(b"```".to_vec()),
            content => {
                announced_separator(content, &sample.alphabet).map(|_| line.content.to_vec())
            }
        }));
        let rows = || sample.board_like().filter(|&index| index >= first_row);
        let in_most_rows = |passes: &dyn Fn(usize) -> bool| {
            rows().filter(|&index| passes(index)).count() * 2 > rows().count()
        };
        let is_plain = |CheckedColumn { column, alphabet, setting, .. }: &CheckedColumn| {
            let longest = most_cells(alphabet.size());
            (column.spread, alphabet, setting) == (None, plan.alphabet(), &Setting::Alone)
                && !in_most_rows(&|index| {
                    sample.records.get(index).field(column.index).len() > longest
                })
        };
        let is_plain = plan.checked().all(is_plain)
            && sample.separator != Separator::None
            && !plan.is_paired
            && plan.id.is_none();
        let id = |index: usize| sample.records.get(index).field(0);
        let has_marked_ids = plan.board.column.index > 0
            && in_most_rows(&|index| after_comment_marker(id(index)).is_some());

        Table {
            separator: sample.separator,
            is_plain,
            marked_id: has_marked_ids
                .then(|| commonest(rows().map(|index| without_digits(id(index)))))
                .flatten(),
            usual_width: commonest(rows().map(|index| sample.records.get(index).width()))
                .unwrap_or(0),
            skipped,
            has_rulers: (0..first_row).any(|index| is_a_ruler(sample.records.get(index))),
            plan,
        }
    }

    /// Whether the record is an empty row, a ruler, or a repeat of something above the first row.
    pub fn is_filler(&self, record: Record, text: &[u8]) -> bool {
        // A few dashes may stand for a lost board, and 81 are an empty one.
        let CheckedColumn { column, alphabet, .. } = &self.plan.board;
        let is_no_board = || text.len() >= 4 && column.parse(record, alphabet).is_err();
        record.is_blank()
            || self.is_skipped(text)
            || (self.has_rulers && is_a_ruler(record) && is_no_board())
    }

    /// Whether a row's board is malformed, and may only have slipped into another field.
    pub fn is_ragged(&self, record: Record, board: Slot) -> bool {
        board.is_damaged() && record.width() != self.usual_width
    }

    pub fn is_skipped(&self, text: &[u8]) -> bool {
        self.skipped.iter().any(|line| line == text)
    }

    #[inline]
    pub fn is_comment(&self, record: Record) -> bool {
        let is_marked_row = |form: &Vec<u8>| {
            let id = record.field(0);
            let is_like_an_id = (without_digits(id) == *form && id.len() > form.len())
                || after_comment_marker(id).is_some_and(|rest| {
                    !rest.is_empty()
                        && !rest.contains(&b' ')
                        && record.width() > 1
                        && self.separator != Separator::Spaces
                });
            // Between spaces, an empty board takes its field with it.
            is_like_an_id && (record.width() > 1 || self.separator == Separator::Spaces)
        };
        is_comment(record, self.plan.board.column, self.plan.alphabet())
            && !self.marked_id.as_ref().is_some_and(is_marked_row)
    }

    /// Whether a record that spans lines has one that would be another row without the quotes.
    pub fn swallows_a_row(&self, record: Record, text: &[u8]) -> bool {
        let (mut splitter, CheckedColumn { column, alphabet, .. }) =
            (Splitter::new(self.separator), &self.plan.board);
        // Between 81 empty cells stand 80 separators, and no board is shorter.
        let has_room = |line: &Line| line.content.len() + 1 >= alphabet.size().cells();
        let mut has_met_its_own = false;
        lines(text).filter(has_room).any(|line| {
            let mut unquoted = line.content.to_vec();
            unquoted.retain(|&byte| byte != b'"');
            let (row, _) = splitter.read(&unquoted, line_at(&unquoted, 0));
            let board =
                column.parse(row, alphabet).ok().filter(|_| row.width() >= self.usual_width.max(2));
            board.is_some()
                && (std::mem::replace(&mut has_met_its_own, true)
                    || board != column.parse(record, alphabet).ok())
        })
    }
}

/// Whether the record starts with a comment marker and has no board in this column.
pub fn is_comment(record: Record, column: BoardColumn, alphabet: &Alphabet) -> bool {
    let Some(rest) = after_comment_marker(record.field(0)) else {
        return false;
    };
    let holds_a_board = match column.index {
        // Before a whole board, a marker comments it out. Before 80 cells, it has replaced one.
        0 if column.spread.is_none() => {
            record.field(0).len() == alphabet.size().cells()
                && !rest.contains(&b' ')
                && look(record.field(0), alphabet).likeness >= Likeness::Damaged
        }
        0 => rest.is_empty() && column.look(record, alphabet).likeness >= Likeness::Damaged,
        _ => column.look(record, alphabet).likeness > Likeness::None,
    };
    !holds_a_board
}

/// Whether the record is a line of dashes or box-drawing characters, as Markdown and databases draw them.
pub fn is_a_ruler(record: Record) -> bool {
    let is_a_stroke = |mark: &[u8]| b"-=+|:_* ".contains(&mark[0]) || is_box_drawing(mark);
    !record.is_blank() && record.fields().flat_map(characters).all(is_a_stroke)
}
