//! Finds the layout of the common dump from its first lines, since studying the whole sample would take ten
//! times as long as checking it.
//!
//! That is only done if it is sure to give the same: the first lines are flawless, and every other line has the
//! same kind of boards in the same fields, and no room for more.

use super::careful::{Careful, RecordKind};
use super::guess::Guesser;
use super::spelled::SpelledRows;
use super::{Sample, Table, described, find};
use crate::read::batch::boards::Slot;
use crate::read::batch::rows::{Row, RowList};
use crate::read::layout::warnings::is_rounded;
use crate::read::text::Layout;
use crate::read::text::lines::lines;
use crate::rule::bits::count;
use crate::rule::cell::{Cells, all_cells, is_digit};
use crate::rule::kernel::Kernel;
use crate::stated::Stated;

/// How many lines are tried as a sample of their own.
const FIRST_LINES: usize = 16;
/// No shorter field looks like a board, except for a number such as `4.3E+78`.
const SHORTEST_BOARD: usize = 16;

pub fn layout_from_first_rows(text: &[u8], stated: &Stated, kernel: Kernel) -> Option<Layout> {
    let first = &text[..lines(text).nth(FIRST_LINES)?.start];
    let sample = Sample::best(first, stated);
    let (table, start, warning) = find(&sample, false, stated).ok()?;
    let is_flawless = sample.alphabet.is_the_kernels()
        && table
            .columns
            .notations
            .iter()
            .all(|it| it.alphabet.is_the_kernels() && it.extract.is_none())
        && warning.is_none()
        && table.columns.warnings.is_empty()
        && sample.is_flawless_from(start, FIRST_LINES * 3 / 4);
    if !is_flawless || memchr::memchr(b'+', &text[start..]).is_some() {
        return None;
    }
    let mut rows = RowList { settled: start, ..RowList::default() };
    let longest_row = if table.is_plain {
        Guesser::new(&table, kernel).add_rows(text, &mut rows);
        let longest = 81 * (1 + usize::from(table.columns.solution.is_some())) + SHORTEST_BOARD;
        let is_short = |row: &Row| (row.end - row.start) as usize <= longest;
        rows.listed().iter().all(is_short).then_some(longest)?
    } else {
        add_spelled_rows(&table, kernel, text, &mut rows)?;
        first.len()
    };
    // The fast paths leave the very last line, as they cannot look beyond that.
    let last_lines = &text[rows.settled..];
    let ends_alike = last_lines.len() <= longest_row
        && (last_lines.is_empty()
            || Sample::best(&[first, last_lines].concat(), stated).is_flawless_from(start, 0));
    (ends_alike && have_like_boards(kernel, text, &rows)?)
        .then(|| described(&sample, (table, start, None)))
}

/// Adds the first row, and those that are spelled like it.
fn add_spelled_rows(table: &Table, kernel: Kernel, text: &[u8], rows: &mut RowList) -> Option<()> {
    let mut careful = Careful::new(table, kernel);
    (careful.add(text, false, rows)? == RecordKind::Row && rows.lines == 1).then_some(())?;
    let (columns, width) = (&table.columns, careful.record().width());
    // Where a run of cells starts is told by all rows together, unless the boards take every column.
    let has_runs = columns.solution.iter().chain([&columns.board]).any(|it| it.spread.is_some());
    let other_bytes = (0..width)
        .filter(|&index| !columns.is_checked(index))
        .map(|index| careful.record().field(index).len() + 1);
    (other_bytes.sum::<usize>() <= if has_runs { 0 } else { SHORTEST_BOARD }).then_some(())?;
    let mut spelled = SpelledRows::new(table, kernel);
    spelled.room_for_a_board = SHORTEST_BOARD;
    spelled.learn_the_last(text, rows, careful.record());
    spelled.add_rows(text, rows);
    Some(())
}

/// Whether each column has only puzzles or only full grids, and none of them deserves a warning.
fn have_like_boards(kernel: Kernel, text: &[u8], rows: &RowList) -> Option<bool> {
    let cells = |slot: Slot| (!slot.is_damaged()).then(|| rows.boards.nine(text, slot));
    let is_full = |cells: &Cells| count(cells, is_digit) == 81;
    let model = rows.listed().first()?;
    let fullness = [model.board, model.solution].map(|slot| cells(slot).map(is_full));
    let with_nines = (0..rows.count().min(8))
        .filter(|&it| cells(rows.row(it).board).is_some_and(|it| it.contains(&b'9')));
    let are_alike = kernel.vectorised(
        #[inline(always)]
        |_| {
            let mut are_alike = true;
            for row in (0..rows.count()).map(|index| rows.row(index)) {
                for (slot, is_model_full) in [row.board, row.solution].into_iter().zip(fullness) {
                    if let Some(cells) = cells(slot) {
                        // A puzzle nearly always has a blank among its first sixteen cells.
                        let is_full = count(&cells[..16], is_digit) == 16 && is_full(cells);
                        are_alike &= all_cells(cells)
                            && Some(is_full) == is_model_full
                            && !is_rounded(cells);
                    }
                }
            }
            are_alike
        },
    );
    Some(are_alike && with_nines.count() > 1)
}
