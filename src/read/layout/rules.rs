//! Chooses the board column and the solution column from the evidence.

use super::column::BoardColumn;
use super::evidence::{CandidateColumn, Evidence, Tally};
use super::names::{self, Fit};
use super::warnings::is_ruined;
use crate::error::ErrorKind;
use crate::rule::bits::count;
use crate::rule::cell::{digit_of, is_clue};
use crate::stated::{Role, Stated};

/// What the rules ask about a column.
#[derive(Clone, Copy)]
struct Traits {
    tally: Tally,
    is_dense: bool,
    /// Most of its board-like values have blanks.
    is_open: bool,
    as_board: Fit,
    is_solution_named: bool,
    /// It holds nothing board-like, and its values are empty or placeholders such as `NaN`.
    is_ruined: bool,
}

struct Rule {
    /// Shown in the summary, if the choice could surprise.
    remark: Option<&'static str>,
    fits: fn(Traits) -> bool,
}

/// The first rule that some column fits gives the board column. Puzzles come first, however damaged
/// or lost, so that solutions are never checked in their place.
const BOARD_RULES: [Rule; 9] = [
    // Puzzles, plainly.
    Rule {
        remark: None,
        fits: |it| {
            it.is_dense
                && it.is_open
                && it.tally.boards * 2 >= it.tally.board_like
                && !it.is_solution_named
        },
    },
    // Few or damaged puzzles, under a board's name.
    Rule { remark: None, fits: |it| it.is_open && it.as_board == Fit::Exactly },
    // Intact puzzles, under a solution's name.
    Rule {
        remark: None,
        fits: |it| it.is_dense && it.is_open && it.tally.exact * 2 > it.tally.board_like,
    },
    // Fragments, or puzzles in the few rows that have a value at all.
    Rule {
        remark: None,
        fits: |it| {
            it.is_open
                && (it.is_dense || it.tally.board_like * 2 >= it.tally.values)
                && !it.is_solution_named
        },
    },
    // A few puzzles among ruined ones.
    Rule { remark: None, fits: |it| it.is_open && it.tally.exact > 0 && !it.is_solution_named },
    // Full grids, under a board's name.
    Rule { remark: None, fits: |it| it.is_dense && it.as_board == Fit::Exactly },
    // Lost puzzles.
    Rule {
        remark: Some("by its name, though no board was found there"),
        fits: |it| it.is_ruined && it.as_board > Fit::No,
    },
    // Full grids, and then solutions, for want of anything else.
    Rule { remark: None, fits: |it| it.is_dense && !it.is_solution_named },
    Rule { remark: Some("the only grids there are"), fits: |it| it.is_dense },
];

pub fn board(
    evidence: &Evidence,
    solution: Option<BoardColumn>,
    stated: &Stated,
) -> Result<(BoardColumn, Option<&'static str>), ErrorKind> {
    let is_solution_named = |column| names::as_solution(evidence.name(column)) > Fit::No;
    let of_candidate = |&CandidateColumn { column, tally, is_dense }: &CandidateColumn| {
        let as_board = names::as_board(evidence.name(column));
        let is_open = !tally.is_mostly_full();
        (
            column,
            Traits {
                tally,
                is_dense,
                is_open,
                as_board,
                is_solution_named: is_solution_named(column),
                is_ruined: false,
            },
        )
    };
    let mut columns: Vec<_> = evidence
        .candidates
        .iter()
        .filter(|it| !evidence.holds_ids(it))
        .map(of_candidate)
        .filter(|(column, _)| Some(*column) != solution)
        .collect();
    let has_only_solutions = columns.iter().all(|(_, it)| it.is_solution_named);
    for column in (0..evidence.names.len()).map(BoardColumn::single) {
        let name = evidence.name(column);
        let tally = evidence.tallies.by_field.get(column.index).copied().unwrap_or_default();
        if tally.board_like == 0 && Some(column) != solution && names::may_mean_puzzles(name) {
            let as_board = names::as_board(name);
            let is_ruined = (as_board == Fit::Exactly && has_only_solutions)
                || is_ruined(evidence, column.index);
            columns.push((
                column,
                Traits {
                    tally,
                    is_dense: false,
                    is_open: false,
                    as_board,
                    is_solution_named: false,
                    is_ruined,
                },
            ));
        }
    }
    for rule in &BOARD_RULES {
        let mut fitting: Vec<_> =
            columns.iter().filter(|(_, it)| (rule.fits)(*it)).map(|(column, _)| *column).collect();
        let is_preferred = |column: &BoardColumn| {
            stated.tie_breaker.as_ref().is_some_and(|it| {
                evidence.index_of(it, Role::Board).is_ok_and(|index| index == column.index)
            })
        };
        if fitting.len() > 1
            && let Some(preferred) = fitting.iter().copied().find(is_preferred)
        {
            fitting = vec![preferred];
        }
        if let Some(board) = settle(evidence, fitting, Role::Board)? {
            return Ok((board, rule.remark));
        }
    }
    solution.map(|column| (column, None)).ok_or_else(ErrorKind::no_boards)
}

/// Another candidate that is mostly full, or one that is named as a solution.
pub fn solution(evidence: &Evidence, board: BoardColumn) -> Result<Option<BoardColumn>, ErrorKind> {
    let fits = |&&CandidateColumn { column, tally, is_dense }: &&CandidateColumn| {
        match names::as_solution(evidence.name(column)) {
            _ if column == board => false,
            Fit::Exactly => true,
            Fit::Partly => tally.boards > 0,
            Fit::No => is_dense && tally.is_mostly_full() && tally.boards * 2 > tally.board_like,
        }
    };
    settle(
        evidence,
        evidence.candidates.iter().filter(fits).map(|it| it.column).collect(),
        Role::Solution,
    )
}

/// Of several columns, the one whose name fits best, then the one whose boards are intact, and then one
/// that is no mask. Columns with the same boards are no tie.
fn settle(
    evidence: &Evidence,
    mut columns: Vec<BoardColumn>,
    role: Role,
) -> Result<Option<BoardColumn>, ErrorKind> {
    let fit = |&column: &BoardColumn| {
        let as_board = names::as_board(evidence.name(column));
        let as_solution = names::as_solution(evidence.name(column));
        let candidate = evidence
            .candidates
            .binary_search_by_key(&column.index, |it| it.column.index)
            .map(|at| evidence.candidates[at].tally);
        let is_intact = column.spread.is_some() || candidate.is_ok_and(|tally| tally.exact > 0);
        let as_board = if role == Role::Board { as_board } else { Fit::No };
        (as_board, as_solution, is_intact, !is_a_mask(evidence, column))
    };
    let best = columns.iter().map(fit).max();
    columns.retain(|column| Some(fit(column)) == best);
    let same_boards = |pair: &[BoardColumn]| {
        evidence.records.iter().all(|&record| {
            let read = |column: BoardColumn| {
                column
                    .read(record, evidence.alphabet)
                    .ok()
                    .map(|cells| cells.into_iter().map(digit_of).collect::<Vec<u8>>())
            };
            read(pair[0]) == read(pair[1])
        })
    };
    if !columns.windows(2).all(same_boards) {
        return Err(ErrorKind::AmbiguousColumn { role, columns: evidence.labels(columns) });
    }
    Ok(columns
        .into_iter()
        .min_by_key(|&column| evidence.name(column).iter().filter(|&&byte| byte == b'.').count()))
}

/// Whether it only ever says yes or no about each cell, as `given` and `attention_mask` do.
fn is_a_mask(evidence: &Evidence, column: BoardColumn) -> bool {
    evidence.records.iter().all(|&record| {
        column.read(record, evidence.alphabet).is_ok_and(|cells| {
            let ones = count(&cells, |cell| cell == b'1');
            ones > evidence.alphabet.size().side() && ones == count(&cells, is_clue)
        })
    })
}
