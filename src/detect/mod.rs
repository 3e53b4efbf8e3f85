//! Makes the [`Plan`] for an input of any format: what the user has stated, with the gaps guessed from a
//! sample of its records. It does no I/O.
//!
//! [`evidence`] counts what each column holds, by [`likeness`]. [`roles`] chooses the board and the solution
//! from that, and [`doubts`] says if the choice cannot be trusted. docs/guesses.md has the rules in prose.

pub mod alphabets;
mod cell_runs;
mod column;
mod doubts;
pub mod evidence;
pub mod likeness;
pub mod names;
mod roles;
pub mod unread;
pub mod values;

pub use column::BoardColumn;

use crate::batch::fields::{Record, Records};
use crate::doubt::Doubt;
use crate::error::ErrorKind;
use crate::rule::cell::{fills_in, is_nearly_full};
use crate::spelling::alphabet::Alphabet;
use crate::spelling::extract::{Extract, last_board};
use crate::stated::{Column, Purpose, Role, SolutionColumn, Stated};
use evidence::Evidence;
use names::Fit;

/// Where in its field a board stands.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Setting {
    /// The field is the board.
    #[default]
    Alone,
    /// It is the last board in the text.
    Prompt,
    /// It is the last attempt to solve the row's puzzle.
    Reply(Extract),
}

impl Setting {
    /// The part of a field that is its board, which is empty if there is none.
    #[inline]
    pub fn board_in<'a>(
        &self,
        field: &'a [u8],
        puzzle: Option<&[u8]>,
        alphabet: &Alphabet,
    ) -> &'a [u8] {
        let board = match self {
            Setting::Alone => return field,
            Setting::Prompt => last_board(field, None, alphabet).map(|span| &field[span]),
            Setting::Reply(extract) => extract.attempt(field, puzzle, alphabet),
        };
        board.unwrap_or_default().trim_ascii()
    }
}

/// A column whose boards are checked, and how it writes them.
#[derive(Clone, Debug)]
pub struct CheckedColumn {
    pub column: BoardColumn,
    pub alphabet: Alphabet,
    pub setting: Setting,
    /// For each cell, which of the column's fields holds it, if they are not in order.
    pub order: Option<Vec<usize>>,
}

/// Which columns of an input are read, and how. An input of bare boards has one column, without a name.
#[derive(Clone, Debug)]
pub struct Plan {
    pub board: CheckedColumn,
    pub solution: Option<CheckedColumn>,
    /// The columns to carry into the results.
    pub carried: Vec<usize>,
    /// The column that must agree with that of a file of solutions.
    pub id: Option<usize>,
    /// The column with each board's map of regions.
    pub regions: Option<usize>,
    /// The name of every column, or none if there is no header.
    pub names: Vec<Vec<u8>>,
    /// The runs of one-cell columns that are not checked.
    pub other_runs: Vec<BoardColumn>,
    /// Whether a puzzle, and whether a full grid, outside the checked columns is a doubt.
    pub doubts_puzzles: bool,
    pub doubts_solutions: bool,
    /// Each puzzle's solution is the record after it.
    pub is_paired: bool,
    /// The boards are single words, which a spreadsheet may have taken for numbers.
    pub may_be_rounded: bool,
    /// Most sampled records hold boards or solutions, or the column is named for boards. If not, the input may be no dump.
    pub is_convincing: bool,
    /// What the sample raised.
    pub doubt: Option<Doubt>,
}

impl Plan {
    /// The plan for boards about which nothing is guessed or doubted.
    pub fn bare(alphabet: &Alphabet) -> Plan {
        let (column, alphabet) = (BoardColumn::single(0), alphabet.clone());
        Plan {
            board: CheckedColumn { column, alphabet, setting: Setting::Alone, order: None },
            solution: None,
            carried: Vec::new(),
            id: None,
            regions: None,
            names: Vec::new(),
            other_runs: Vec::new(),
            doubts_puzzles: false,
            doubts_solutions: false,
            is_paired: false,
            may_be_rounded: false,
            is_convincing: true,
            doubt: None,
        }
    }

    /// The plan for an input without columns. `boards` has `None` for each damaged one of the sample.
    pub fn of_boards(
        boards: Vec<Option<Vec<u8>>>,
        alphabet: &Alphabet,
        stated: &Stated,
    ) -> Result<Plan, ErrorKind> {
        if stated.regions.is_some() || stated.columns().any(|column| !column.is_first()) {
            return Err(ErrorKind::NoColumns { contents: "bare boards" });
        }
        let carried = vec![0; stated.carried.len() + usize::from(stated.grouped.is_some())];
        let doubts_puzzles = stated.board.is_none();
        Ok(Plan { carried, doubts_puzzles, ..Plan::bare(alphabet) }.with_sample(boards, stated))
    }

    /// The plan for records whose columns have these names.
    pub fn of_records(
        records: &[Record],
        names: Vec<Vec<u8>>,
        alphabet: &Alphabet,
        stated: &Stated,
    ) -> Result<Plan, ErrorKind> {
        let stated = &stated.resolved(&names);
        let extracted =
            stated.extract.is_some().then(|| extracted(records, &names, alphabet, stated));
        let extracted = extracted.transpose()?;
        let extracted = extracted.as_ref().map(Records::to_vec);
        let records = extracted.as_deref().unwrap_or(records);
        let mut evidence = Evidence::gather(records, &names, stated, alphabet)?;
        let regions = stated
            .regions
            .as_ref()
            .map(|column| evidence.index_of(column, Role::Regions))
            .transpose()?;
        evidence.candidates.retain(|it| Some(it.column) != regions.map(BoardColumn::single));
        let (board, solution) = choose(&evidence, stated)?;
        let checked = |column, alphabet, setting| CheckedColumn {
            column,
            alphabet,
            setting,
            order: cell_runs::order(column, &names),
        };
        let [in_board, in_solution] = settings(stated);
        let carried = stated.carried.iter().map(|column| evidence.index_of(column, Role::Carried));
        let grouped = stated.grouped.iter().map(|column| evidence.index_of(column, Role::Grouped));
        let has_two_files = matches!(stated.purpose, Purpose::Puzzles | Purpose::Solutions);
        let columns = evidence.candidates.iter().map(|it| it.column);
        let mut tallies = evidence
            .candidates
            .iter()
            .filter(|it| it.column == board || Some(it.column) == solution);
        let is_a_word =
            |record: &Record| record.field(board.index).len() == alphabet.size().cells();
        let mut plan = Plan {
            may_be_rounded: !alphabet.is_stated() && records.iter().any(is_a_word),
            is_convincing: tallies.any(|it| it.tally.boards * 2 >= records.len())
                || names::as_board(evidence.name(board)) == Fit::Exactly
                || stated.board.is_some(),
            board: checked(board, alphabet.clone(), in_board),
            solution: solution.map(|it| checked(it, alphabet_of(it, &evidence), in_solution)),
            carried: carried.chain(grouped).collect::<Result<_, _>>()?,
            id: names.iter().position(|name| has_two_files && name.eq_ignore_ascii_case(b"id")),
            regions,
            other_runs: columns
                .filter(|&it| it.spread.is_some() && it != board && Some(it) != solution)
                .collect(),
            doubts_puzzles: stated.board.is_none() && stated.purpose != Purpose::Solutions,
            doubts_solutions: stated.solution == SolutionColumn::Auto
                && stated.purpose != Purpose::Against,
            ..Plan::bare(alphabet)
        };
        plan.doubt = doubts::about_maps(&evidence, &plan)
            .or_else(|| doubts::about_columns(&evidence, &plan));
        let boards = records.iter().map(|&record| board.parse(record, alphabet).ok()).collect();
        Ok(Plan { names, ..plan }.with_sample(boards, stated))
    }

    /// Adds what the sample's boards show.
    fn with_sample(mut self, boards: Vec<Option<Vec<u8>>>, stated: &Stated) -> Plan {
        let wants_pairs = stated.solution == SolutionColumn::Auto && self.solution.is_none();
        self.is_paired = wants_pairs && are_pairs(&boards);
        let boards: Vec<_> = boards.into_iter().flatten().collect();
        self.doubt =
            self.doubt.or_else(|| doubts::about_boards(&boards, &self.board.alphabet, stated));
        self
    }

    pub fn alphabet(&self) -> &Alphabet {
        &self.board.alphabet
    }

    /// The board column, and then any solution column.
    pub fn checked(&self) -> impl Iterator<Item = &CheckedColumn> + Clone {
        [&self.board].into_iter().chain(&self.solution)
    }

    #[inline]
    pub fn is_checked(&self, index: usize) -> bool {
        self.checked().any(|it| it.column.covers(index))
    }

    /// Whether the field with this index is read, whatever it holds.
    #[inline]
    #[cfg(feature = "parquet")]
    pub fn needs(&self, index: usize) -> bool {
        self.is_checked(index)
            || self.carried.contains(&index)
            || [self.id, self.regions].contains(&Some(index))
    }

    /// Whether the board in the field with this index has to be looked for.
    pub fn is_free_text(&self, index: usize) -> bool {
        self.checked().any(|it| it.column.index == index && it.setting != Setting::Alone)
    }

    pub fn several_texts(&self, index: usize) -> Doubt {
        Doubt::SeveralTexts { column: BoardColumn::single(index).label(&self.names) }
    }

    /// Whether the other fields have to be searched for boards.
    pub fn has_doubts(&self) -> bool {
        self.doubts_puzzles || self.doubts_solutions
    }
}

/// The board column and the solution column. Of a file of solutions, only the solutions are wanted.
fn choose(
    evidence: &Evidence,
    stated: &Stated,
) -> Result<(BoardColumn, Option<BoardColumn>), ErrorKind> {
    let given =
        |column: Option<&Column>, role| column.map(|it| evidence.given(it, role)).transpose();
    let solution = given(stated.solution_column(), Role::Solution)?;
    let board = match given(stated.board.as_ref(), Role::Board)? {
        None if stated.purpose == Purpose::Solutions => {
            roles::solution(evidence, None).or_else(|| roles::board(evidence, None))
        }
        board => board.or_else(|| roles::board(evidence, solution)),
    };
    let board = board.ok_or_else(ErrorKind::no_boards)?;
    match stated.solution {
        _ if solution == Some(board) => {
            Err(ErrorKind::SameColumn { column: board.label(evidence.names) })
        }
        SolutionColumn::Auto if stated.purpose != Purpose::Solutions => {
            Ok((board, roles::solution(evidence, Some(board))))
        }
        _ => Ok((board, solution)),
    }
}

/// The settings of the board and of the solution.
fn settings(stated: &Stated) -> [Setting; 2] {
    let reply = stated.extract.clone().map_or(Setting::Alone, Setting::Reply);
    let board = match stated.purpose {
        _ if stated.board.is_none() || stated.extract.is_none() => Setting::Alone,
        Purpose::Solutions => reply.clone(),
        _ => Setting::Prompt,
    };
    [board, if stated.solution_column().is_some() { reply } else { Setting::Alone }]
}

/// The alphabet of a column of solutions.
fn alphabet_of(column: BoardColumn, evidence: &Evidence) -> Alphabet {
    let values: Vec<&[u8]> = evidence.records.iter().flat_map(|&it| column.values(it)).collect();
    alphabets::of_solutions(&values.join(&b' '), evidence.alphabet, |alphabet| {
        evidence.records.iter().filter_map(|&record| column.parse(record, alphabet).ok()).collect()
    })
}

/// Whether each puzzle is followed by a full grid, and most of those complete them.
fn are_pairs(boards: &[Option<Vec<u8>>]) -> bool {
    let (mut puzzles, mut completed) = (0, 0);
    for (index, board) in boards.iter().enumerate() {
        let Some(puzzle) = board.as_ref().filter(|board| !is_nearly_full(board)) else { continue };
        match boards.get(index + 1) {
            Some(Some(grid)) if is_nearly_full(grid) => {
                completed += usize::from(fills_in(puzzle, grid))
            }
            Some(Some(_)) => return false,
            Some(None) => {}
            // The sample may end between the two.
            None => break,
        }
        puzzles += 1;
    }
    completed * 2 > puzzles
}

/// The records with just the board in each field that is stated to be free text.
fn extracted(
    records: &[Record],
    names: &[Vec<u8>],
    alphabet: &Alphabet,
    stated: &Stated,
) -> Result<Records, ErrorKind> {
    let evidence = Evidence::gather(records, names, stated, alphabet)?;
    let named = [(stated.board.as_ref(), Role::Board), (stated.solution_column(), Role::Solution)];
    let mut in_text = vec![Setting::Alone; evidence.width()];
    for ((column, role), setting) in named.into_iter().zip(settings(stated)) {
        if let Some(column) = column {
            in_text[evidence.index_of(column, role)?] = setting;
        }
    }
    let mut extracted = Records::default();
    for record in records {
        for (field, setting) in record.fields().zip(&in_text) {
            extracted.fields.push(setting.board_in(field, None, alphabet));
        }
        extracted.end_record();
    }
    Ok(extracted)
}
