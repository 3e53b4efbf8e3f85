//! Chooses the board column and the solution column: by flag, then by content, then by name.

use super::cell_runs;
use super::column::{BoardColumn, Profile};
use super::hints::{Column, Hints, SolutionColumn};
use super::names::{self, Fit};
use super::sample::Sample;
use crate::error::Cause;

/// How many columns a message lists.
const LISTED: usize = 8;

pub struct Choice {
    pub board: BoardColumn,
    pub solution: Option<BoardColumn>,
    pub carried: Vec<usize>,
    pub warnings: Vec<String>,
}

pub fn choose(
    sample: &Sample,
    profiles: Vec<Profile>,
    names: &[Vec<u8>],
    hints: &Hints,
) -> Result<Choice, Cause> {
    let columns = Columns { profiles, names, width: sample.tallies.len() };
    let given = |column: Option<&Column>, flag| {
        column.map(|column| columns.given(column, flag)).transpose()
    };
    let given_solution = given(hints.solution_column(), "--solution")?;
    let board = match given(hints.board.as_ref(), "--column")? {
        Some(board) => board,
        None => columns.board(given_solution)?,
    };
    if given_solution == Some(board) {
        let label = columns.label(board);
        return Err(Cause::Columns(format!(
            "{label} cannot be both board and solution; name the board with --column"
        )));
    }
    let solution = if hints.solution == SolutionColumn::Auto {
        columns.solution(board)?
    } else {
        given_solution
    };
    let mut warnings = columns.warnings(board, solution, hints);
    if sample.spread.boards > 0
        && columns.profiles.iter().all(|profile| profile.column.spread.is_none())
    {
        warnings.push(
            "a long run of one-cell columns was not checked, as it is not 81 cells in most rows"
                .into(),
        );
    }
    for column in solution
        .into_iter()
        .chain([board])
        .filter(|&column| cell_runs::is_out_of_order(column, names))
    {
        let label = column.label(names);
        warnings.push(format!(
            "{label} were read from left to right, though their names number them in another order"
        ));
    }
    let carried = hints.carried.iter().map(|column| columns.index_of(column, "--with-column"));
    Ok(Choice { board, solution, carried: carried.collect::<Result<_, _>>()?, warnings })
}

struct Columns<'a> {
    profiles: Vec<Profile>,
    names: &'a [Vec<u8>],
    width: usize,
}

impl Columns<'_> {
    fn name(&self, column: BoardColumn) -> &[u8] {
        self.names.get(column.index).map_or(&[], Vec::as_slice)
    }

    fn label(&self, column: BoardColumn) -> String {
        column.label(self.names)
    }

    fn list(&self, columns: impl ExactSizeIterator<Item = BoardColumn>) -> String {
        let more = if columns.len() > LISTED { ", ..." } else { "" };
        columns.take(LISTED).map(|column| self.label(column)).collect::<Vec<_>>().join(", ") + more
    }

    fn index_of(&self, column: &Column, flag: &str) -> Result<usize, Cause> {
        let named: Vec<usize> =
            (0..self.names.len()).filter(|&index| column.is_named(&self.names[index])).collect();
        let advice = match (column, &named[..]) {
            (Column::Number(number), _) if number.get() <= self.width => {
                return Ok(number.get() - 1);
            }
            (Column::Number(_), _) => {
                format!("no row has more than {}; give a number from 1 to that", self.width)
            }
            (_, [index]) => return Ok(*index),
            (_, []) if self.names.is_empty() => {
                "there is no header; give the column's number, from 1".into()
            }
            (_, []) => {
                format!("choose from {}", self.list((0..self.names.len()).map(BoardColumn::single)))
            }
            _ => {
                return Err(Cause::Columns(format!(
                    "several columns are named {column}; give {flag} a number instead"
                )));
            }
        };
        Err(Cause::Columns(format!("no column {column} for {flag}: {advice}")))
    }

    fn given(&self, column: &Column, flag: &str) -> Result<BoardColumn, Cause> {
        let index = self.index_of(column, flag)?;
        let mut known = self.profiles.iter().map(|profile| profile.column);
        Ok(known.rfind(|column| column.index == index).unwrap_or(BoardColumn::single(index)))
    }

    /// The one that fits best by name.
    fn decide(
        &self,
        among: &[&Profile],
        fit: impl Fn(&[u8]) -> Fit,
        role: &str,
        flag: &str,
    ) -> Result<Option<BoardColumn>, Cause> {
        let best = among.iter().map(|profile| fit(self.name(profile.column))).max();
        let columns = among.iter().map(|profile| profile.column);
        let tied: Vec<_> = columns.filter(|&column| Some(fit(self.name(column))) == best).collect();
        if tied.len() > 1 {
            let list = self.list(tied.into_iter());
            return Err(Cause::Columns(format!(
                "several columns could hold the {role}: {list}; choose with {flag}"
            )));
        }
        Ok(tied.first().copied())
    }

    fn board(&self, solution: Option<BoardColumn>) -> Result<BoardColumn, Cause> {
        let is_solution_named =
            |profile: &Profile| names::as_solution(self.name(profile.column)) > Fit::No;
        let is_open = |profile: &Profile| !profile.is_mostly_full();
        let holds_boards = |profile: &Profile| profile.tally.boards * 2 >= profile.tally.board_like;
        let is_intact = |profile: &Profile| profile.tally.exact * 2 > profile.tally.board_like;
        let is_board_named =
            |profile: &Profile| names::as_board(self.name(profile.column)) == Fit::Exactly;
        // Where it has a value at all, that is board-like.
        let is_patchy = |profile: &Profile| profile.tally.board_like * 2 >= profile.tally.values;
        let by_preference: [&dyn Fn(&Profile) -> bool; 5] = [
            &|it| {
                it.is_dense(&self.profiles)
                    && is_open(it)
                    && holds_boards(it)
                    && !is_solution_named(it)
            },
            &|it| is_open(it) && is_board_named(it),
            &|it| it.is_dense(&self.profiles) && is_open(it) && is_intact(it),
            &|it| {
                is_open(it)
                    && (it.is_dense(&self.profiles) || is_patchy(it))
                    && !is_solution_named(it)
            },
            &|it| it.is_dense(&self.profiles) && !is_solution_named(it),
        ];
        let others = || self.profiles.iter().filter(|profile| Some(profile.column) != solution);
        for fits in by_preference {
            let fitting: Vec<_> = others().filter(|profile| fits(profile)).collect();
            if let Some(board) = self.decide(&fitting, names::as_board, "boards", "--column")? {
                return Ok(board);
            }
        }
        // Only solutions are left. They must not stand in for a column of ruined boards.
        if let Some(index) =
            self.names.iter().position(|name| names::as_board(name) == Fit::Exactly)
        {
            return Ok(BoardColumn::single(index));
        }
        let left: Vec<_> = others().filter(|profile| profile.is_dense(&self.profiles)).collect();
        let board = self.decide(&left, names::as_solution, "boards", "--column")?;
        board.or(solution).ok_or(Cause::NoBoards { in_sample_only: false })
    }

    fn solution(&self, board: BoardColumn) -> Result<Option<BoardColumn>, Cause> {
        let fits = |profile: &&Profile| match names::as_solution(self.name(profile.column)) {
            Fit::Exactly => true,
            Fit::Partly => profile.tally.boards > 0,
            Fit::No => {
                profile.is_dense(&self.profiles)
                    && profile.is_mostly_full()
                    && profile.tally.boards * 2 > profile.tally.board_like
            }
        };
        let fitting: Vec<_> =
            self.profiles.iter().filter(|profile| profile.column != board).filter(fits).collect();
        self.decide(&fitting, names::as_solution, "solutions", "--solution (or --solution none)")
    }

    fn warnings(
        &self,
        board: BoardColumn,
        solution: Option<BoardColumn>,
        hints: &Hints,
    ) -> Vec<String> {
        let is_checked = |index: usize| {
            board.covers(index) || solution.is_some_and(|column| column.covers(index))
        };
        let is_solution_named =
            |column: BoardColumn| names::as_solution(self.name(column)) > Fit::No;
        let is_declined = |profile: &Profile| {
            hints.solution == SolutionColumn::None
                && (profile.is_mostly_full() || is_solution_named(profile.column))
        };
        let mut warnings = Vec::new();

        let with_boards = || self.profiles.iter().filter(|profile| profile.tally.boards > 0);
        let unchecked = with_boards()
            .filter(|profile| !is_checked(profile.column.index) && !is_declined(profile));
        let unchecked: Vec<_> = unchecked.map(|profile| profile.column).collect();
        if !unchecked.is_empty() {
            let list = self.list(unchecked.into_iter());
            warnings.push(format!(
                "boards in {list} were not checked; to check them, use --column or --solution"
            ));
        }

        let is_boardless = |index: usize| {
            !is_checked(index) && !with_boards().any(|profile| profile.column.covers(index))
        };
        let named =
            (0..self.names.len()).filter(|&index| is_boardless(index)).map(BoardColumn::single);
        let named: Vec<_> = named.filter(|&column| is_solution_named(column)).collect();
        if !named.is_empty() && hints.solution != SolutionColumn::None {
            let list = self.list(named.into_iter());
            warnings.push(format!(
                "{list}: named as a solution, but no grids were found there, so it was not checked"
            ));
        }

        let is_swapped = is_solution_named(board)
            && solution.is_some_and(|column| names::as_board(self.name(column)) > Fit::No);
        if is_swapped && hints.board.is_none() {
            let label = self.label(board);
            warnings.push(format!("despite its name, {label} was taken for the boards, as it has blanks; --column overrides that"));
        }
        warnings
    }
}
