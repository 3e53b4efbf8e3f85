//! Warns of what a sample shows: boards that will go unchecked, and boards that may be misread.

use super::cell_runs;
use super::column::BoardColumn;
use super::evidence::{Candidate, Evidence};
use super::names::{self, Fit};
use crate::read::text::line_kind::{is_number, is_placeholder};
use crate::rule::bits::count;
use crate::rule::cell::{Cells, all_cells, is_digit};
use crate::stated::{SolutionColumn, Stated};
use crate::warning::WarningKind;

pub fn about_columns(
    evidence: &Evidence,
    board: BoardColumn,
    solution: Option<BoardColumn>,
    stated: &Stated,
) -> Vec<WarningKind> {
    let is_checked =
        |index: usize| board.covers(index) || solution.is_some_and(|it| it.covers(index));
    let is_solution_named =
        |column: BoardColumn| names::as_solution(evidence.name(column)) > Fit::No;
    let wants_solutions = stated.solution != SolutionColumn::None;
    let is_declined = |it: &Candidate| {
        !wants_solutions && (it.tally.is_mostly_full() || is_solution_named(it.column))
    };
    let with_boards = || evidence.candidates.iter().filter(|it| it.tally.boards > 0);
    let mut has_boards = vec![false; evidence.width() + 81];
    with_boards().for_each(|it| has_boards[it.column.index..][..it.column.width()].fill(true));
    let boardless = || {
        (0..evidence.width())
            .filter(|&index| !is_checked(index) && !has_boards[index])
            .map(BoardColumn::single)
    };
    let some = |columns: Vec<BoardColumn>| (!columns.is_empty()).then(|| evidence.labels(columns));
    let mut warnings = Vec::new();

    let unchecked = with_boards().filter(|it| !is_checked(it.column.index) && !is_declined(it));
    warnings.extend(
        some(unchecked.map(|it| it.column).collect())
            .map(|columns| WarningKind::UncheckedColumns { columns }),
    );

    let named = boardless().filter(|&column| wants_solutions && is_solution_named(column));
    warnings
        .extend(some(named.collect()).map(|columns| WarningKind::EmptySolutionColumns { columns }));

    let is_full =
        evidence.candidates.iter().any(|it| it.column == board && it.tally.is_mostly_full());
    if is_full && stated.board.is_none() && !stated.has_solution_file {
        let lost = boardless().filter(|&column| could_be_the_puzzles(evidence, column));
        warnings.extend(some(lost.collect()).map(|columns| WarningKind::LostPuzzles { columns }));
    }

    let is_swapped = is_solution_named(board)
        && solution.is_some_and(|it| names::as_board(evidence.name(it)) > Fit::No);
    if is_swapped && stated.board.is_none() {
        warnings.push(WarningKind::SwappedNames { column: board.label(evidence.names) });
    }
    if evidence.tallies.spread.boards > 0
        && evidence.candidates.iter().all(|it| it.column.spread.is_none())
    {
        warnings.push(WarningKind::UncheckedCells);
    }
    for column in solution
        .into_iter()
        .chain([board])
        .filter(|&it| cell_runs::is_out_of_order(it, evidence.names))
    {
        warnings.push(WarningKind::CellsOutOfOrder { columns: column.label(evidence.names) });
    }
    warnings.extend(about_boards(
        evidence.records.iter().filter_map(|&record| board.read(record, evidence.spelling).ok()),
    ));
    warnings
}

/// Whether most of a column's values are empty or placeholders.
pub fn is_ruined(evidence: &Evidence, index: usize) -> bool {
    let values = evidence.tallies.by_field.get(index).map_or(0, |tally| tally.values);
    // The tally answers for the columns that few records reach, so that ragged samples stay cheap.
    values * 2 < evidence.records.len()
        || share(evidence, index, |value| value.is_empty() || is_placeholder(value))
}

/// Whether most records pass the test in this field.
fn share(evidence: &Evidence, index: usize, passes: impl Fn(&[u8]) -> bool) -> bool {
    evidence.records.iter().filter(|record| passes(record.field(index))).count() * 2
        > evidence.records.len()
}

/// By its name, by fragments of boards, or by being empty or ruined in the rows that have grids.
fn could_be_the_puzzles(evidence: &Evidence, column: BoardColumn) -> bool {
    let name = evidence.name(column);
    let tally = evidence.tallies.by_field.get(column.index).copied().unwrap_or_default();
    // A column that a stray long row has opened is no column of the table.
    let is_in_most_rows = || {
        !name.is_empty()
            || evidence
                .records
                .get(evidence.records.len() / 2)
                .is_some_and(|it| it.width() > column.index)
    };
    // A fault that ruins every puzzle leaves the same thing of each, or the start of each.
    let is_a_remnant = || {
        let first = evidence.records[0].field(column.index);
        let is_constant = || {
            evidence.records.len() > 2
                && evidence.records.iter().all(|record| record.field(column.index) == first)
        };
        !names::is_descriptive(name)
            && (is_constant()
                || share(evidence, column.index, |value| value.len() > 10 && all_cells(value)))
    };
    names::as_board(name) == Fit::Exactly
        || tally.board_like > 0
        || (is_in_most_rows() && (is_ruined(evidence, column.index) || is_a_remnant()))
        || (names::may_mean_puzzles(name) && !share(evidence, column.index, is_number))
}

/// Signs that boards which can be read are not what their author meant.
pub fn about_boards(boards: impl Iterator<Item = Cells>) -> Option<WarningKind> {
    // Fewer digits than this might lack a nine by chance: (8/9)^120 is below one in a million.
    const MANY_DIGITS: usize = 120;
    let mut all = 0;
    let mut rounded = 0;
    let mut digits = 0;
    let mut has_zero = false;
    let mut has_nine = false;
    for cells in boards {
        all += 1;
        // A spreadsheet keeps 15 digits. The empty board has none to keep.
        rounded += usize::from(cells[21..] == [b'0'; 60] && count(&cells[..21], is_digit) > 0);
        if !has_nine {
            digits += count(&cells, is_digit);
            has_zero = has_zero || cells.contains(&b'0');
            has_nine = cells.contains(&b'9');
        }
    }
    if rounded * 2 > all {
        Some(WarningKind::RoundedToZeros)
    } else {
        (digits >= MANY_DIGITS && has_zero && !has_nine).then_some(WarningKind::DigitsFromZero)
    }
}
