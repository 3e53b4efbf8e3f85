//! Turns a record of any format into a row. It reads the boards, carries columns, and has the rest of the
//! record [audited](audit).

mod audit;

use std::ops::Range;

use crate::batch::boards::{BoardStore, Slot};
use crate::batch::fields::Record;
use crate::batch::rows::RowList;
use crate::detect::{CheckedColumn, Plan};
use crate::doubt::Doubt;
use crate::rule::cell::is_full;
use crate::rule::kernel::Kernel;
use crate::spelling::thresholds::NEARLY_ALL_CELLS;
use crate::spelling::vector::BoardReader;

/// Where a row's boards are stored.
#[derive(Clone, Copy)]
pub struct Slots {
    pub board: Slot,
    pub solution: Slot,
}

pub struct Sink<'a> {
    pub plan: &'a Plan,
    pub board_reader: BoardReader<'a>,
    solution_reader: BoardReader<'a>,
    /// No shorter field is searched for boards.
    pub shortest_board: usize,
    /// Room for a board that is not stored.
    cells: Vec<u8>,
}

impl<'a> Sink<'a> {
    pub fn new(plan: &'a Plan, kernel: Kernel) -> Sink<'a> {
        let size = plan.alphabet().size();
        let of_solutions = &plan.solution.as_ref().unwrap_or(&plan.board).alphabet;
        Sink {
            plan,
            board_reader: BoardReader::new(kernel, plan.alphabet()),
            solution_reader: BoardReader::new(kernel, of_solutions),
            shortest_board: if plan.has_doubts() {
                size.scaled(NEARLY_ALL_CELLS)
            } else {
                usize::MAX
            },
            cells: vec![0; size.cells()],
        }
    }

    /// Adds the row for a record that covers these bytes, on the list's current line.
    #[inline]
    pub fn add(
        &mut self,
        rows: &mut RowList,
        bytes: Range<usize>,
        record: Record,
    ) -> Result<(), Doubt> {
        let slots = self.store_boards(record, &mut rows.boards);
        self.add_stored(rows, bytes, record, slots)
    }

    /// Adds the row for a record whose boards have been stored already.
    #[inline]
    pub fn add_stored(
        &mut self,
        rows: &mut RowList,
        bytes: Range<usize>,
        record: Record,
        slots: Slots,
    ) -> Result<(), Doubt> {
        self.audit(record, slots, &rows.boards)?;
        self.add_unaudited(rows, bytes, record, slots);
        Ok(())
    }

    /// Adds the row for a record that has no room for another board.
    #[inline(always)]
    pub fn add_unaudited(
        &self,
        rows: &mut RowList,
        bytes: Range<usize>,
        record: Record,
        slots: Slots,
    ) {
        self.plan.carried.iter().for_each(|&index| rows.carried.push(record.field(index)));
        self.plan.id.iter().for_each(|&index| rows.ids.push(record.field(index)));
        self.plan.regions.iter().for_each(|&index| rows.maps.push(record.field(index)));
        rows.push(bytes, slots.board, slots.solution);
    }

    #[inline]
    pub fn store_boards(&mut self, record: Record, store: &mut BoardStore) -> Slots {
        let board = self.store_board(record, store);
        Slots { board, solution: self.store_solution(record, board, store) }
    }

    #[inline(always)]
    pub fn store_board(&mut self, record: Record, store: &mut BoardStore) -> Slot {
        let CheckedColumn { column, alphabet, setting, .. } = &self.plan.board;
        let text = setting.board_in(record.field(column.index), None, alphabet);
        store_column(&self.plan.board, text, record, &mut self.board_reader, store)
    }

    #[inline]
    pub fn store_solution(&mut self, record: Record, board: Slot, store: &mut BoardStore) -> Slot {
        let Some(checked) = &self.plan.solution else { return Slot::ABSENT };
        // A full grid is its own solution, so only a puzzle with blanks can be merely copied.
        let puzzle = store.board(&[], board).ok().filter(|_| checked.setting != Default::default());
        let puzzle = puzzle.filter(|cells| !is_full(cells));
        let text =
            checked.setting.board_in(record.field(checked.column.index), puzzle, &checked.alphabet);
        store_column(checked, text, record, &mut self.solution_reader, store)
    }
}

/// `text` is the column's board, if that is in one field.
#[inline(always)]
fn store_column(
    checked: &CheckedColumn,
    text: &[u8],
    record: Record,
    reader: &mut BoardReader,
    store: &mut BoardStore,
) -> Slot {
    let cells = store.room(1);
    let outcome = match checked.column.spread {
        None => reader.read(text, cells),
        Some(_) => checked.column.read(record, &checked.alphabet, cells),
    };
    if let Some(order) = &checked.order {
        let unordered = cells.to_vec();
        cells.iter_mut().zip(order).for_each(|(cell, &index)| *cell = unordered[index]);
    }
    store.add_outcome(outcome)
}
