//! Warns of what a sample shows: boards that will go unchecked, and boards that may be misread.

use super::cell_runs;
use super::column::BoardColumn;
use super::evidence::Evidence;
use super::names::{self, Fit};
use crate::notation::alphabet::Alphabet;
use crate::notation::symbols::is_decimal;
use crate::read::text::line_kind::{is_number, is_placeholder};
use crate::rule::bits::count;
use crate::rule::cell::{character_of, digit_of, is_clue};
use crate::rule::conflict::keeps_the_rule;
use crate::stated::{Purpose, SolutionColumn, Stated};
use crate::warning::WarningKind;

/// `with_boards` are the columns in which a board was seen.
pub fn about_columns(
    evidence: &Evidence,
    with_boards: &[BoardColumn],
    carried: &[usize],
    board: BoardColumn,
    solution: Option<BoardColumn>,
    stated: &Stated,
) -> Vec<WarningKind> {
    // Of a file of solutions that has two columns of boards, only the second is used. The first should be puzzles.
    let is_board_used = stated.purpose != Purpose::Solutions
        || solution.is_none()
        || !(names::is_prediction(evidence.name(board))
            || evidence
                .candidates
                .iter()
                .any(|it| it.column == board && it.tally.is_mostly_full()));
    let is_checked = |index: usize| {
        (is_board_used && board.covers(index)) || solution.is_some_and(|it| it.covers(index))
    };
    let is_solution_named =
        |column: BoardColumn| names::as_solution(evidence.name(column)) > Fit::No;
    let wants_solutions = stated.solution != SolutionColumn::None;
    let is_mostly_full = |column: BoardColumn| {
        evidence.candidates.iter().any(|it| it.column == column && it.tally.is_mostly_full())
    };
    let is_declined = |column: BoardColumn| {
        !wants_solutions && (is_mostly_full(column) || is_solution_named(column))
    };
    let has_boards = |index: usize| with_boards.iter().any(|it| it.covers(index));
    let boardless = || {
        (0..evidence.width())
            .filter(|&index| !is_checked(index) && !has_boards(index))
            .map(BoardColumn::single)
    };
    let some = |columns: Vec<BoardColumn>| (!columns.is_empty()).then(|| evidence.labels(columns));
    let mut warnings = Vec::new();

    let unchecked: Vec<_> = with_boards
        .iter()
        .copied()
        .filter(|&it| !is_checked(it.index) && !is_declined(it))
        .collect();
    let holds_predictions = |column: &BoardColumn| {
        let is_text = |value: &[u8]| {
            value.len() > 20 || !(is_number(value) || is_decimal(value) || is_boolean(value))
        };
        let mut values = evidence
            .records
            .iter()
            .map(|it| it.field(column.index))
            .filter(|it| !it.is_empty())
            .peekable();
        names::is_prediction(evidence.name(*column))
            && !(is_checked(column.index)
                || carried.contains(&column.index)
                || unchecked.contains(column))
            && (values.peek().is_none() || values.any(is_text))
    };
    let named = (0..evidence.names.len())
        .filter(|_| stated.purpose != Purpose::Against)
        .map(BoardColumn::single);
    let predictions = some(named.filter(holds_predictions).collect());
    warnings.extend(some(unchecked).map(|columns| WarningKind::UncheckedColumns { columns }));
    warnings.extend(predictions.map(|columns| WarningKind::UncheckedPredictions { columns }));

    let named = boardless().filter(|&column| wants_solutions && is_solution_named(column));
    warnings
        .extend(some(named.collect()).map(|columns| WarningKind::EmptySolutionColumns { columns }));

    // Full grids are no surprise where solutions have a file of their own.
    if is_mostly_full(board)
        && stated.board.is_none()
        && matches!(stated.purpose, Purpose::Check | Purpose::Against)
    {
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
        evidence.records.iter().filter_map(|&record| board.read(record, evidence.alphabet).ok()),
        evidence.alphabet,
    ));
    warnings
}

/// Whether most of a column's values are empty or placeholders.
pub fn is_ruined(evidence: &Evidence, index: usize) -> bool {
    let values = evidence.tallies.by_field.get(index).map_or(0, |tally| tally.values);
    // A column that is empty in most rows needs no look at each, which keeps very ragged samples cheap.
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
    // If an export lost every puzzle, the column has one value throughout, such as `NaN`, or cut-off boards.
    let is_a_remnant = || {
        let first = evidence.records[0].field(column.index);
        let is_constant = || {
            evidence.records.len() > 2
                && evidence.records.iter().all(|record| record.field(column.index) == first)
        };
        !names::is_descriptive(name)
            && (is_constant()
                || share(evidence, column.index, |value| {
                    value.len() > 10 && evidence.alphabet.all_cells(value)
                }))
    };
    names::as_board(name) == Fit::Exactly
        || (tally.board_like > 0 && !names::is_descriptive(name))
        || (is_in_most_rows() && (is_ruined(evidence, column.index) || is_a_remnant()))
        || (names::may_mean_puzzles(name) && !share(evidence, column.index, is_number))
}

fn is_boolean(value: &[u8]) -> bool {
    value.eq_ignore_ascii_case(b"true") || value.eq_ignore_ascii_case(b"false")
}

/// Whether the board is 15 digits or so and then zeros, which is what a spreadsheet keeps of a number.
#[inline]
pub fn is_rounded(cells: &[u8]) -> bool {
    cells.len() == 81 && cells[21..] == [b'0'; 60] && count(&cells[..21], is_clue) > 0
}

/// Signs that boards which can be read are not what their author meant.
pub fn about_boards(
    boards: impl Iterator<Item = Vec<u8>>,
    alphabet: &Alphabet,
) -> Option<WarningKind> {
    /// Enough boards to tell how their boxes lie.
    const BOARDS_TO_TURN: usize = 200;
    let size = alphabet.size();
    let top = character_of(size.side() as u8);
    // Fewer digits than this might lack the top one by chance: (8/9)^120 is below one in a million.
    let many_digits = 40 * size.side() / 3;
    let (mut all, mut rounded, mut fit_if_turned) = (0, 0, 0);
    let (mut digits, mut with_top, mut has_zero, mut has_a_grid_from_zero) = (0, 0, false, false);
    for cells in boards {
        all += 1;
        rounded += usize::from(is_rounded(&cells));
        if size.turned() != size && all <= BOARDS_TO_TURN {
            fit_if_turned +=
                usize::from(!keeps_the_rule(size, &cells) && keeps_the_rule(size.turned(), &cells));
        }
        if cells.contains(&top) {
            with_top += 1;
        } else {
            digits += count(&cells, is_clue);
            has_zero |= cells.contains(&b'0');
            let shifted =
                || cells.iter().map(|&cell| character_of(digit_of(cell) + 1)).collect::<Vec<u8>>();
            has_a_grid_from_zero |= size.side() >= 9
                && cells.iter().all(|&cell| is_clue(cell) || cell == b'0')
                && keeps_the_rule(size, &shifted());
        }
    }
    // One stray digit among many boards says nothing.
    let lacks_top = with_top <= usize::from(all > 10);
    let counts_from_zero = lacks_top && has_zero && (digits >= many_digits || has_a_grid_from_zero);
    if rounded * 2 > all {
        Some(WarningKind::RoundedToZeros)
    } else if fit_if_turned * 2 > all.min(BOARDS_TO_TURN) {
        Some(WarningKind::BoxesTurned { rows: size.box_columns(), columns: size.box_rows() })
    } else {
        (counts_from_zero && !alphabet.is_stated()).then_some(WarningKind::DigitsFromZero)
    }
}
