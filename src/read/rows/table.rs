//! The rows of a table: by guessing while that works, and carefully where it does not.

use super::guess::Plan;
use super::list::{Row, Rows, Slot, Stop};
use crate::read::MAX_ROW;
use crate::read::layout::Table;
use crate::read::lines::{line_at, without_ends};
use crate::read::record::{Fields, RecordReader};
use crate::rule::kernel::Kernel;

#[derive(Clone, Copy)]
pub enum Pace {
    /// Trusts that the 81 bytes in a board's place are cells. Wherever they turn out not to be, the
    /// caller must use [`confirm_guess`].
    Guessing(Kernel),
    Careful,
}

pub fn split_table(table: &Table, text: &[u8], pace: Pace, rows: &mut Rows) {
    rows.clear();
    let plan = if let Pace::Guessing(kernel) = pace { Plan::new(table, kernel) } else { None };
    let mut careful = Careful::new(table);
    let mut at = 0;
    loop {
        if let Some(plan) = &plan {
            at = plan.guess_rows(text, at, rows);
        }
        if at == text.len() {
            return;
        }
        match careful.read(text, at, rows) {
            Ok((end, lines, None)) => {
                rows.skip(lines);
                at = end;
            }
            Ok((end, lines, Some((board, solution)))) => {
                rows.listed.push(Row {
                    start: at as u32,
                    end: end as u32,
                    line: rows.lines,
                    board,
                    solution,
                });
                rows.spanning.extend((lines > 1).then_some(rows.lines));
                rows.lines += lines;
                at = end;
            }
            Err(stop) => return rows.stop = Some((stop, at)),
        }
    }
}

/// Reads guessed rows again, carefully. If one does not end where it was guessed to, the rows after
/// it are wrong too: the answer is then `false`, and the block must be split anew.
pub fn confirm_guess(table: &Table, text: &[u8], doubtful: &[usize], rows: &mut Rows) -> bool {
    let mut careful = Careful::new(table);
    rows.list_twins();
    doubtful.iter().all(|&index| {
        let guess = rows.listed[index];
        match careful.read(text, guess.start as usize, rows) {
            Ok((end, 1, Some((board, solution)))) if end == guess.end as usize => {
                rows.listed[index] = Row { board, solution, ..guess };
                true
            }
            _ => false,
        }
    })
}

/// Where a record ends, its lines, and its board and solution unless it is skipped.
type Read = (usize, u32, Option<(Slot, Slot)>);

struct Careful<'a> {
    table: &'a Table,
    reader: RecordReader,
    fields: Fields,
}

impl Careful<'_> {
    fn new(table: &Table) -> Careful<'_> {
        Careful { table, reader: RecordReader::new(table.separator), fields: Fields::default() }
    }

    fn read(&mut self, text: &[u8], start: usize, rows: &mut Rows) -> Result<Read, Stop> {
        self.fields.clear();
        let extent = self.reader.read(text, line_at(text, start), &mut self.fields);
        if extent.last_line.content_end - start > MAX_ROW {
            return Err(Stop::TooLong);
        }
        if extent.open_quote {
            return Err(Stop::Unfinished);
        }
        let (record, end) = (self.fields.all(), extent.last_line.end);
        let raw = without_ends(&text[start..end]);
        if record.is_blank()
            || self.table.board.is_comment(record)
            || self.table.skipped.iter().any(|line| line == raw)
        {
            return Ok((end, extent.lines, None));
        }
        let board = rows.store(self.table.board.read(record));
        let solution =
            self.table.solution.map_or(Slot::ABSENT, |column| rows.store(column.read(record)));
        Ok((end, extent.lines, Some((board, solution))))
    }
}
