//! All that is known about a table once its sample has been studied.

use super::sample::{Sample, announced_separator};
use super::splitter::Separator;
use crate::notation::alphabet::Alphabet;
use crate::notation::finder;
use crate::read::batch::fields::Record;
use crate::read::batch::rows::Row;
use crate::read::layout::alphabets::commonest;
use crate::read::layout::likeness::{Likeness, look};
use crate::read::layout::{BoardColumn, Columns};
use crate::read::text::line_kind::{after_comment_marker, count_plain_boards, without_digits};
use crate::read::text::lines::lines;

#[derive(Debug)]
pub struct Table {
    pub separator: Separator,
    pub columns: Columns,
    /// Most boards and solutions have one byte for each cell, and nothing else.
    pub is_plain: bool,
    /// Most rows span several lines.
    pub is_multiline: bool,
    /// Lines that are skipped wherever they stand, such as the header of a second, joined file.
    skipped: Vec<Vec<u8>>,
    /// If the rows start with a comment marker: their first field without its digits, such as `#`.
    marked_id: Option<Vec<u8>>,
    /// In a plain table: how many boards a row may have without a warning, and the length from which it could have more.
    boards_in_a_row: usize,
    pub long_row: usize,
    /// How many fields most rows have.
    usual_width: usize,
}

impl Table {
    pub fn new(
        sample: &Sample,
        first_row: usize,
        columns: Columns,
        mut skipped: Vec<Vec<u8>>,
    ) -> Table {
        let above = lines(&sample.text[..sample.start_of(first_row)]);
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
        let used = || columns.solution.into_iter().chain([columns.board]);
        let (alphabet, size) = (columns.alphabet(), columns.alphabet().size());
        let is_spelled = |column: BoardColumn| {
            in_most_rows(&|index| {
                sample.records.get(index).field(column.index).len() > size.scaled(88)
            })
        };
        let is_plain = columns.notations[0] == columns.notations[1]
            && columns.notations[0].extract.is_none()
            && sample.separator != Separator::None
            && used().all(|column| column.spread.is_none() && !is_spelled(column));
        let id = |index: usize| sample.records.get(index).field(0);
        let has_marked_ids = columns.board.index > 0
            && in_most_rows(&|index| after_comment_marker(id(index)).is_some());

        let mut counts: Vec<usize> = rows()
            .filter(|_| is_plain)
            .take(64)
            .map(|index| count_boards(sample.text_of(index), alphabet))
            .collect();
        counts.sort_unstable();
        let usual = counts.get(counts.len() / 2).copied().unwrap_or(0);
        let boards_in_a_row = columns.with_boards.len().max(used().count()).max(usual);
        Table {
            separator: sample.separator,
            is_plain,
            is_multiline: in_most_rows(&|index| sample.text_of(index).contains(&b'\n')),
            marked_id: has_marked_ids
                .then(|| commonest(rows().map(|index| without_digits(id(index)))))
                .flatten(),
            long_row: size.cells() * (boards_in_a_row + 1),
            boards_in_a_row,
            usual_width: commonest(rows().map(|index| sample.records.get(index).width()))
                .unwrap_or(0),
            skipped,
            columns,
        }
    }

    /// Whether the record is an empty row or a repeat of something above the first row.
    pub fn is_filler(&self, record: Record, text: &[u8]) -> bool {
        record.is_blank() || self.skipped.iter().any(|line| line == text)
    }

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
        is_comment(record, self.columns.board, self.columns.alphabet())
            && !self.marked_id.as_ref().is_some_and(is_marked_row)
    }

    /// Whether a record that spans lines deserves a warning. A line end inside a board is how that is
    /// printed, and hides nothing. One that was trimmed off a field may have had a row on either side.
    pub fn may_hide_rows(&self, record: Record) -> bool {
        let has_a_line_end = |field: &&[u8]| memchr::memchr2(b'\n', b'\r', field).is_some();
        let is_free_text = |index: usize| {
            let used = [Some(self.columns.board), self.columns.solution].into_iter();
            used.zip(&self.columns.notations).any(|(column, it)| {
                it.extract.is_some() && column.is_some_and(|it| it.covers(index))
            })
        };
        let mut spanning =
            record.fields().enumerate().filter(|(_, field)| has_a_line_end(field)).peekable();
        let is_a_board = |field| look(field, self.columns.alphabet()).likeness >= Likeness::Damaged;
        (spanning.peek().is_none() && self.columns.notations.iter().all(|it| it.extract.is_none()))
            || spanning.any(|(index, field)| !is_free_text(index) && !is_a_board(field))
    }

    /// Whether the row has more boards than the table has columns for, as when a line end was lost.
    pub fn has_an_extra_board(&self, text: &[u8], row: Row) -> bool {
        let (alphabet, start, end) =
            (self.columns.alphabet(), row.start as usize, row.end as usize);
        let has_boards = |part: &[u8]| {
            part.len() >= alphabet.size().scaled(72) && count_boards(part, alphabet) > 0
        };
        // Mostly it is enough to look around the boards that were read.
        let is_clear = row.board.offset().is_some_and(|board| {
            let (other, cells) = (row.solution.offset().unwrap_or(board), alphabet.size().cells());
            let (first, last) = (board.min(other), board.max(other));
            let around = [start..first, last.min(first + cells)..last, last + cells..end];
            !around.into_iter().any(|part| has_boards(&text[part]))
        });
        !is_clear && count_boards(&text[start..end], alphabet) > self.boards_in_a_row
    }

    /// The same for a row that has been split.
    pub fn has_an_extra_field(&self, record: Record) -> bool {
        let (alphabet, size) = (self.columns.alphabet(), self.columns.alphabet().size());
        let is_news = |index: usize| !self.columns.may_have_boards(index);
        let others = || {
            record.fields().enumerate().filter(|(index, _)| is_news(*index)).map(|(_, field)| field)
        };
        let are_cells =
            || others().filter(|field| alphabet.cell(field).is_some() && !field.is_empty()).count();
        others().any(|field| finder::has_a_board(field, alphabet))
            || (record.width() > self.usual_width + size.scaled(72)
                && are_cells() >= size.scaled(72))
    }
}

/// Boards that run into each other are no words, so those are counted by their length.
fn count_boards(row: &[u8], alphabet: &Alphabet) -> usize {
    let plain = count_plain_boards(row, alphabet);
    let has_room_for_more = row.len() >= (plain + 1) * alphabet.size().cells();
    if has_room_for_more { plain.max(finder::count_boards(row, alphabet)) } else { plain }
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
