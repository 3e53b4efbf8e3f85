//! Finds the columns of any format from a sample of its records. Pure: records, names and stated in,
//! [`Columns`] out.
//!
//! [`evidence`] counts what each column holds, by [`likeness`]. [`rules`] choose the board and the
//! solution from that, and [`warnings`] warns of what the choice leaves unchecked. docs/guesses.md states
//! the rules in prose.

pub mod alphabets;
mod cell_runs;
mod column;
pub mod evidence;
mod field_reader;
pub mod likeness;
pub mod names;
mod rules;
pub mod warnings;

pub use column::BoardColumn;
pub use field_reader::{FieldReader, Notation};

use crate::error::ErrorKind;
use crate::notation::alphabet::{Alphabet, Basis};
use crate::notation::finder;
use crate::read::batch::boards::{BoardStore, Slot};
use crate::read::batch::fields::{Record, Records};
use crate::rule::kernel::Kernel;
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
    /// Those of the boards and of the solutions.
    pub notations: [Notation; 2],
    pub warnings: Vec<WarningKind>,
}

impl Columns {
    /// `tallies` are those of the records in this alphabet, if they have been made already.
    pub fn choose(
        records: &[Record],
        names: Vec<Vec<u8>>,
        stated: &Stated,
        alphabet: &Alphabet,
        tallies: Option<Tallies>,
    ) -> Result<Columns, ErrorKind> {
        let evidence = Evidence::gather(records, &names, stated, alphabet, tallies)?;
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
        let grouped = stated.grouped.iter().map(|column| evidence.index_of(column, Role::Grouped));
        let carried: Vec<usize> = carried.chain(grouped).collect::<Result<_, _>>()?;
        let mut with_boards: Vec<BoardColumn> = evidence
            .candidates
            .iter()
            .filter(|it| it.tally.boards > 0 && !evidence.holds_ids(it))
            .map(|it| it.column)
            .collect();
        // Boards may also stand inside other text, such as a prompt or a list of steps.
        for record in records {
            for (index, field) in record.fields().enumerate() {
                if field.len() > alphabet.size().cells()
                    && !with_boards.iter().any(|it| it.covers(index))
                    && finder::has_a_board(field, alphabet)
                {
                    with_boards.push(BoardColumn::single(index));
                }
            }
        }
        with_boards.sort_by_key(|column| column.index);
        let warnings =
            warnings::about_columns(&evidence, &with_boards, &carried, board, solution, stated);
        let usual = &stated.alphabet;
        // Only tokens give the usual digits another meaning, and only a doubtful column can have others.
        let is_doubtful = |column: &BoardColumn| {
            let is_exact = |it: &evidence::Tally| it.exact * 2 > it.boards;
            column.spread.is_none()
                && (*alphabet.basis() == Basis::Tokens
                    || !evidence.tallies.by_field.get(column.index).is_some_and(is_exact))
        };
        let of_solutions = match solution.filter(is_doubtful) {
            Some(column) => alphabets::of_solutions(
                &alphabets::symbols_in(records, column.index, usual),
                alphabet,
            ),
            None => alphabet.clone(),
        };
        let [in_board, in_solution] = stated.extracts();
        let notations = [
            Notation { alphabet: alphabet.clone(), extract: in_board },
            Notation { alphabet: of_solutions, extract: in_solution },
        ];
        Ok(Columns {
            board,
            board_rule,
            solution,
            carried,
            names,
            with_boards,
            notations,
            warnings,
        })
    }

    /// For a format that names its columns: finds the alphabet too, and requires some sign of a board.
    pub fn of_records(
        records: &[Record],
        names: Vec<Vec<u8>>,
        stated: &Stated,
    ) -> Result<Columns, ErrorKind> {
        let extracted =
            stated.extract.is_some().then(|| extracted(records, &names, stated)).transpose()?;
        let extracted = extracted.as_ref().map(Records::to_vec);
        let records = extracted.as_deref().unwrap_or(records);
        let tallies = Tallies::of(records, &stated.alphabet);
        let alphabet = alphabets::of_records(records, &tallies, stated);
        if stated.board.is_none()
            && alphabet == stated.alphabet
            && tallies.all().all(|tally| tally.board_like == 0)
        {
            return Err(ErrorKind::no_boards());
        }
        let tallies = (alphabet == stated.alphabet).then_some(tallies);
        Columns::choose(records, names, stated, &alphabet, tallies)
    }

    /// That of the boards.
    pub fn alphabet(&self) -> &Alphabet {
        &self.notations[0].alphabet
    }

    pub fn is_checked(&self, index: usize) -> bool {
        self.board.covers(index) || self.solution.is_some_and(|it| it.covers(index))
    }

    /// Whether a board in this field is no news: it is checked, or the sample had boards there.
    pub fn may_have_boards(&self, index: usize) -> bool {
        self.is_checked(index) || self.with_boards.iter().any(|it| it.covers(index))
    }

    /// Whether the field with this index is read.
    pub fn needs(&self, index: usize) -> bool {
        self.is_checked(index) || self.carried.contains(&index)
    }

    /// For the boards, and for the solutions.
    pub fn readers(&self, kernel: Kernel) -> [FieldReader<'_>; 2] {
        self.notations.each_ref().map(|notation| FieldReader::new(kernel, notation))
    }

    /// Stores a record's board and solution.
    pub fn store_boards(
        &self,
        record: Record,
        readers: &mut [FieldReader; 2],
        boards: &mut BoardStore,
    ) -> (Slot, Slot) {
        let board = readers[0].store_column(self.board, record, boards);
        (
            board,
            self.solution.map_or(Slot::ABSENT, |it| readers[1].store_column(it, record, boards)),
        )
    }
}

/// The records with just the board in each field that is stated to be free text.
fn extracted(records: &[Record], names: &[Vec<u8>], stated: &Stated) -> Result<Records, ErrorKind> {
    let evidence = Evidence::gather(records, names, stated, &stated.alphabet, None)?;
    let named = [(stated.board.as_ref(), Role::Board), (stated.solution_column(), Role::Solution)];
    let mut in_text = Vec::new();
    for ((column, role), extract) in named.into_iter().zip(stated.extracts()) {
        if let Some(column) = column {
            in_text.push((
                evidence.index_of(column, role)?,
                Notation { alphabet: stated.alphabet.clone(), extract },
            ));
        }
    }
    let mut extracted = Records::default();
    for record in records {
        for (index, field) in record.fields().enumerate() {
            match in_text.iter().find(|(found, _)| *found == index) {
                Some((_, notation)) => extracted.fields.push(&notation.board_text(field, None)),
                None => extracted.fields.push(field),
            }
        }
        extracted.end_record();
    }
    Ok(extracted)
}
