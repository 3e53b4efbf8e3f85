//! Chooses the board column and the solution column from the evidence.

use std::cmp::Reverse;

use super::column::BoardColumn;
use super::evidence::{CandidateColumn, Evidence};
use super::names::{self, Fit};
use super::values::is_placeholder;

/// Puzzles come first, however few or damaged, so that solutions are never checked in their place. Of
/// equals, the first is taken, and the others raise a doubt unless they are copies.
pub fn board(evidence: &Evidence, solution: Option<BoardColumn>) -> Option<BoardColumn> {
    let rank = |it: &CandidateColumn| {
        let (name, tally) = (evidence.name(it.column), it.tally);
        let is_named = names::as_board(name);
        // Long numbers beside whole boards are ids, unless their name says otherwise.
        let may_be_ids = tally.exact == 0 && names::is_descriptive(name);
        let has_boards = tally.boards > tally.masks || is_named == Fit::Exactly;
        let has_puzzles = has_boards && !tally.is_mostly_full() && !may_be_ids;
        let is_answers = names::as_solution(name) > Fit::No;
        (
            has_puzzles && (!is_answers || tally.exact * 2 > tally.board_like),
            (has_boards, !is_answers, it.is_dense || is_named == Fit::Exactly),
            (is_named, it.column.spread.is_some() || tally.exact > 0),
        )
    };
    let found = best(evidence, |it| (Some(it.column) != solution).then(|| rank(it)));
    let is_a_last_resort = |it: &CandidateColumn| {
        Some(it.column) == found
            && it.tally.is_mostly_full()
            && names::as_board(evidence.name(it.column)) < Fit::Exactly
    };
    let has_lost_its_puzzles = |column: &BoardColumn| {
        let lost = evidence.records.iter().filter(|it| {
            is_placeholder(it.field(column.index)) || it.field(column.index).is_empty()
        });
        names::as_board(evidence.name(*column)) > Fit::No
            && names::may_mean_puzzles(evidence.name(*column))
            && lost.count() * 2 > evidence.records.len()
    };
    let columns = (0..evidence.names.len()).map(BoardColumn::single);
    let lost = columns
        .filter(|_| evidence.candidates.iter().any(is_a_last_resort))
        .find(has_lost_its_puzzles);
    lost.or(found).or(solution)
}

/// Another column that is mostly full grids, or one that is named as a solution and has anything board-like.
pub fn solution(evidence: &Evidence, board: Option<BoardColumn>) -> Option<BoardColumn> {
    best(evidence, |&CandidateColumn { column, tally, is_dense }| {
        let fit = names::as_solution(evidence.name(column));
        let fits = match fit {
            _ if Some(column) == board || tally.masks == tally.board_like => false,
            Fit::Exactly => true,
            Fit::Partly => tally.boards > 0,
            Fit::No => is_dense && tally.is_mostly_full() && tally.boards * 2 > tally.board_like,
        };
        fits.then_some((fit, column.spread.is_some() || tally.exact > 0))
    })
}

/// The candidate of the highest rank. Among equals, the least deeply nested wins, and then the first.
fn best<Rank: Ord>(
    evidence: &Evidence,
    rank: impl Fn(&CandidateColumn) -> Option<Rank>,
) -> Option<BoardColumn> {
    let depth = |column| evidence.name(column).iter().filter(|&&byte| byte == b'.').count();
    let ranked = evidence.candidates.iter().filter_map(|it| Some((rank(it)?, it.column)));
    ranked
        .min_by(|a, b| (Reverse(&a.0), depth(a.1)).cmp(&(Reverse(&b.0), depth(b.1))))
        .map(|it| it.1)
}
