//! Finds the columns of any format from a sample of its records. Pure: records, names and stated in,
//! [`Columns`] out.
//!
//! [`evidence`] counts what each column holds, by [`likeness`]. [`rules`] choose the board and the
//! solution from that, and [`doubts`] warns of what the choice leaves unchecked. docs/input.md states
//! the rules in prose.

mod cell_runs;
mod column;
pub mod doubts;
pub mod evidence;
pub mod likeness;
pub mod names;
mod rules;
pub mod spelling;

pub use column::BoardColumn;

use crate::error::ErrorKind;
use crate::notation::spelling::Spelling;
use crate::read::batch::fields::Record;
use crate::read::batch::rows::{RowList, Slot};
use crate::stated::{Role, SolutionColumn, Stated};
use crate::warning::WarningKind;
use evidence::{Evidence, Tallies};

/// Which columns of an input are read, and how.
#[derive(Clone, Debug)]
pub struct Columns {
    pub board: BoardColumn,
    /// Why that one, if its content alone did not decide.
    pub board_rule: Option<&'static str>,
    pub solution: Option<BoardColumn>,
    /// The columns to carry into the results.
    pub carried: Vec<usize>,
    /// The name of every column, or none if there is no header.
    pub names: Vec<Vec<u8>>,
    /// The columns that hold a board in some sampled row, whether or not they are checked.
    pub with_boards: Vec<BoardColumn>,
    pub spelling: Spelling,
    pub warnings: Vec<WarningKind>,
}

impl Columns {
    pub fn choose(
        records: &[Record],
        names: Vec<Vec<u8>>,
        stated: &Stated,
        spelling: Spelling,
    ) -> Result<Columns, ErrorKind> {
        let evidence = Evidence::gather(records, &names, stated, spelling)?;
        let given_solution =
            stated.solution_column().map(|it| evidence.given(it, Role::Solution)).transpose()?;
        let (board, board_rule) = match &stated.board {
            Some(column) => (evidence.given(column, Role::Board)?, None),
            None => rules::board(&evidence, given_solution, stated)?,
        };
        if given_solution == Some(board) {
            return Err(ErrorKind::SameColumn { column: board.label(&names) });
        }
        let solution = match stated.solution {
            SolutionColumn::Auto => rules::solution(&evidence, board)?,
            _ => given_solution,
        };
        let carried = stated.carried.iter().map(|column| evidence.index_of(column, Role::Carried));
        let carried = carried.collect::<Result<_, _>>()?;
        let with_boards = evidence
            .candidates
            .iter()
            .filter(|it| it.tally.boards > 0)
            .map(|it| it.column)
            .collect();
        let warnings = doubts::about_columns(&evidence, board, solution, stated);
        Ok(Columns { board, board_rule, solution, carried, names, with_boards, spelling, warnings })
    }

    /// For a format that names its columns: finds the spelling too, and requires some sign of a board.
    pub fn of_records(
        records: &[Record],
        names: Vec<Vec<u8>>,
        stated: &Stated,
    ) -> Result<Columns, ErrorKind> {
        let tallies = Tallies::of(records, Spelling::Usual);
        let spelling = spelling::of_records(records, &tallies);
        if stated.board.is_none()
            && spelling == Spelling::Usual
            && tallies.all().all(|tally| tally.board_like == 0)
        {
            return Err(ErrorKind::no_boards(""));
        }
        Columns::choose(records, names, stated, spelling)
    }

    /// Whether the field with this index is read.
    pub fn needs(&self, index: usize) -> bool {
        self.board.covers(index)
            || self.solution.is_some_and(|it| it.covers(index))
            || self.carried.contains(&index)
    }

    /// Reads a record's board and solution into the list.
    pub fn store_boards(&self, record: Record, rows: &mut RowList) -> (Slot, Slot) {
        let mut store = |column: BoardColumn| rows.store(column.read(record, self.spelling));
        (store(self.board), self.solution.map_or(Slot::ABSENT, store))
    }
}
