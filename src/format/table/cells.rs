//! The fast path through a table that has a column for each cell, and little else.

use super::careful::Careful;
use super::shape::Table;
use super::splitter::Separator;
use crate::batch::boards::Slot;
use crate::batch::fields::Record;
use crate::batch::rows::RowList;
use crate::format::sink::Slots;
use crate::lines::line_at;
use crate::rule::bits::count;
use crate::rule::kernel::translate::ByteMap;
use crate::spelling::lexer::class::GAP;

pub struct CellRows {
    separator: u8,
    /// The alphabet's cells, with a gap for the separator.
    classes: ByteMap,
    /// From left to right, for each board: the fields before it, and whether it is the solution.
    boards: Vec<(usize, bool)>,
    fields_after: usize,
}

impl CellRows {
    /// `None` unless the table suits this path.
    pub fn of(table: &Table) -> Option<CellRows> {
        let plan = &table.plan;
        let separator = match table.separator {
            Separator::Byte(separator) => separator,
            _ => b' ',
        };
        let mut columns: Vec<_> = plan.checked().collect();
        columns.sort_by_key(|it| it.column.index);
        let (mut boards, mut next) = (Vec::new(), 0);
        for checked in &columns {
            let is_usual = checked.order.is_none() && checked.alphabet == *plan.alphabet();
            boards.push((
                checked.column.index.checked_sub(next)?,
                checked.column != plan.board.column,
            ));
            next = checked.column.index + checked.column.spread.filter(|_| is_usual)?.cells;
        }
        let fields_after = columns.last()?.column.spread?.row_width?.checked_sub(next)?;
        let classes = plan.alphabet().narrow().clone().with(&[separator], GAP);
        (plan.carried.is_empty() && plan.id.or(plan.regions).is_none()).then_some(CellRows {
            separator,
            classes,
            boards,
            fields_after,
        })
    }

    /// Adds the row at `rows.settled`, if it has no quotes, the usual width, and no room for another board.
    #[inline]
    pub fn add(&self, careful: &mut Careful, text: &[u8], rows: &mut RowList) -> Option<()> {
        let line = line_at(text, rows.settled);
        let is_spaced = careful.table.separator == Separator::Spaces;
        let has_a_gap = || {
            memchr::memmem::find(line.content, b"  ").is_some()
                || line.content.trim_ascii() != line.content
        };
        if line.end == line.content_end || rows.stops_as_full() || (is_spaced && has_a_gap()) {
            return None;
        }
        let is_plain = |other: &[u8]| {
            other.iter().all(|byte| !b"\"#%/\t".contains(byte) || *byte == self.separator)
        };
        let mut slots = Slots { board: Slot::ABSENT, solution: Slot::ABSENT };
        let (mut at, mut other_bytes) = (0, 0);
        for (number, &(before, is_solution)) in self.boards.iter().enumerate() {
            let separators = memchr::memchr_iter(self.separator, &line.content[at..]);
            let skipped = separators.take(before + number).last().map_or(0, |last| last + 1);
            let (other, rest) = line.content[at..].split_at(skipped);
            let length =
                careful.sink.board_reader.read_fields(rest, &self.classes, rows.boards.room(1))?;
            // A row of nothing but separators is no row.
            (is_plain(other) && length >= rows.boards.size.cells()).then_some(())?;
            *if is_solution { &mut slots.solution } else { &mut slots.board } = rows.boards.add(1);
            (at, other_bytes) = (at + skipped + length, other_bytes + skipped);
        }
        let rest = &line.content[at..];
        let has_the_usual_width = count(rest, |byte| byte == self.separator) == self.fields_after;
        let is_short = other_bytes + rest.len() < rows.boards.size.side() * 4;
        (has_the_usual_width
            && is_plain(rest)
            && is_short
            && !careful.table.is_skipped(line.content))
        .then_some(())?;
        careful.sink.add_unaudited(rows, line.start..line.end, Record::EMPTY, slots);
        (rows.settled, rows.lines) = (line.end, rows.lines + 1);
        Some(())
    }
}
