//! The doubts that a sample as a whole raises. Those about a single row are the sink's.

use super::Plan;
use super::column::BoardColumn;
use super::evidence::Evidence;
use super::likeness::Likeness;
use super::names::{self, Fit};
use super::values::{is_number, is_number_or_boolean, is_placeholder};
use crate::doubt::Doubt;
use crate::rule::bits::count;
use crate::rule::cell::{character_of, digit_of, is_clue};
use crate::rule::conflict::keeps_the_rule;
use crate::rule::kernel::Kernel;
use crate::rule::regions::is_a_jigsaw;
use crate::rule::size::Size;
use crate::rule::sized_solver::SizedSolver;
use crate::rule::units::{NamedRule, Rule};
use crate::spelling::alphabet::Alphabet;
use crate::spelling::map;
use crate::stated::Stated;

/// So many failing boards can show a pattern.
const FEWEST_FAILURES: usize = 3;

/// Enough boards to tell whether another rule suits them better.
const BOARDS_TO_TRY: usize = 200;
/// Enough boards to tell that, where it takes solving them.
const BOARDS_TO_SOLVE: usize = 40;
/// Enough values to tell whether a column holds maps.
const MAPS_TO_TRY: usize = 5;

pub fn about_columns(evidence: &Evidence, plan: &Plan) -> Option<Doubt> {
    let label = |column: BoardColumn| column.label(evidence.names);
    let others = || {
        (0..evidence.width())
            .filter(|&it| !plan.is_checked(it) && plan.regions != Some(it))
            .map(BoardColumn::single)
    };
    let board = plan.board.column;
    let is_full =
        |it: &super::evidence::CandidateColumn| it.column == board && it.tally.is_mostly_full();
    if plan.doubts_puzzles {
        if let Some(solution) = &plan.solution
            && are_swapped(evidence, board, solution.column)
        {
            return Some(Doubt::SwappedColumns {
                board: label(board),
                solution: label(solution.column),
            });
        } else if evidence.candidates.iter().any(is_full)
            && let Some(column) = others().find(|&it| could_be_the_puzzles(evidence, it, board))
        {
            return Some(Doubt::LostPuzzles { column: label(column) });
        }
    }
    let holds_answers = |column: &BoardColumn| {
        let values = evidence.records.iter().map(|record| record.field(column.index));
        let mut values = values.filter(|value| !value.is_empty()).peekable();
        names::is_an_answer(evidence.name(*column))
            && !plan.carried.contains(&column.index)
            && (values.peek().is_none() || !values.all(is_number_or_boolean))
    };
    let column = others().filter(|_| plan.doubts_solutions).find(holds_answers)?;
    Some(Doubt::OtherSolutions { column: label(column) })
}

/// Maps are told from full grids by their regions, which are each in one piece.
pub fn about_maps(evidence: &Evidence, plan: &Plan) -> Option<Doubt> {
    let alphabet = Alphabet::usual(evidence.alphabet.size());
    let is_a_map = |value: &[u8]| {
        value.len() >= alphabet.size().cells()
            && map::regions(value, &alphabet).is_ok_and(|it| is_a_jigsaw(alphabet.size(), &it))
    };
    let holds_maps = |&index: &usize| {
        let values = evidence.records.iter().map(|record| record.field(index));
        let values = || values.clone().filter(|value| !value.is_empty()).take(MAPS_TO_TRY);
        values().filter(|value| is_a_map(value)).count() * 2 > values().count()
    };
    let is_open = plan.regions.is_none() && plan.has_doubts() && evidence.width() > 1;
    let is_stated = |index| {
        !plan.doubts_solutions && plan.solution.as_ref().is_some_and(|it| it.column.covers(index))
    };
    let index =
        (0..evidence.width()).filter(|&index| is_open && !is_stated(index)).find(holds_maps)?;
    Some(Doubt::RegionMaps { column: BoardColumn::single(index).label(evidence.names) })
}

/// Whether the names say the opposite of the content, or some row has its two boards the other way round.
fn are_swapped(evidence: &Evidence, board: BoardColumn, solution: BoardColumn) -> bool {
    let is_swapped = |record: &crate::batch::fields::Record| {
        let [board, solution] = [board, solution].map(|it| it.look(*record, evidence.alphabet));
        board.is_full
            && !solution.is_full
            && board.likeness.min(solution.likeness) == Likeness::Exact
    };
    (names::as_solution(evidence.name(board)) > Fit::No
        && names::as_board(evidence.name(solution)) > Fit::No)
        || evidence.records.iter().any(is_swapped)
}

/// Whether the puzzles may have been in this column, beside the full grids in `grids`: by its name, by
/// fragments of boards, or because an export has left nothing in it.
fn could_be_the_puzzles(evidence: &Evidence, column: BoardColumn, grids: BoardColumn) -> bool {
    let (name, records) = (evidence.name(column), evidence.records);
    let in_most = |passes: &dyn Fn(&[u8]) -> bool| {
        records.iter().filter(|record| passes(record.field(column.index))).count() * 2
            > records.len()
    };
    let is_a_remnant = |value: &[u8]| {
        let is_constant =
            records.len() > 2 && value == records[0].field(column.index) && !is_number(value);
        is_placeholder(value)
            || is_constant
            || (value.len() > 10 && evidence.alphabet.all_cells(value))
    };
    match names::as_board(evidence.name(grids)) {
        _ if names::as_board(name) == Fit::Exactly => !in_most(&is_number_or_boolean),
        _ if names::is_descriptive(name) || names::is_an_answer(name) => false,
        Fit::Exactly => false,
        _ if names::may_mean_puzzles(name) => !in_most(&is_number_or_boolean),
        // A stray long row, or a comma at the end of each, opens no column.
        _ if name.is_empty() && column.index > grids.index => false,
        _ => in_most(&<[u8]>::is_empty) || in_most(&is_a_remnant),
    }
}

/// Signs that boards which can be read are not what their author meant.
pub fn about_boards(boards: &[Vec<u8>], alphabet: &Alphabet, stated: &Stated) -> Option<Doubt> {
    let size = alphabet.size();
    if !alphabet.is_stated() && count_from_zero(boards, alphabet) {
        return Some(Doubt::DigitsFromZero { highest: size.side() });
    }
    let boards = &boards[..boards.len().min(BOARDS_TO_TRY)];
    let failures = |size| boards.iter().filter(|board| !keeps_the_rule(size, board)).count();
    let is_turned = !stated.has_box && size.turned() != size && {
        let failing = failures(size);
        failing >= FEWEST_FAILURES && failures(size.turned()) * 4 <= failing
    };
    let turned = Doubt::BoxesTurned { rows: size.box_columns(), columns: size.box_rows() };
    let solved = &boards[..boards.len().min(BOARDS_TO_SOLVE)];
    is_turned
        .then_some(turned)
        .or_else(|| stated.doubts_the_rule.then(|| other_rule(solved, size))?)
}

/// The doubt if far more boards have exactly one solution under a named rule, or under several together.
fn other_rule(boards: &[Vec<u8>], size: Size) -> Option<Doubt> {
    let failures = |rule: &Rule| {
        let solver = SizedSolver::new(rule, Kernel::best());
        let is_proper = |board: &&Vec<u8>| {
            rule.conflicts(board).is_empty() && solver.solve(board).is_ok_and(|it| it.1.is_some())
        };
        boards.len() - boards.iter().filter(is_proper).count()
    };
    // Most classic puzzles break the other rules, so that none has to be solved.
    let is_kept = |name: &NamedRule| {
        let rule = Rule::named(size, &[*name]);
        rule.is_some_and(|rule| {
            boards.iter().filter(|it| !rule.conflicts(it).is_empty()).count() * 4 <= boards.len()
        })
    };
    let kept: Vec<_> = NamedRule::ALL[1..].iter().copied().filter(is_kept).collect();
    let may_fail = !kept.is_empty() && boards.len() >= FEWEST_FAILURES;
    let failing =
        may_fail.then(|| failures(&Rule::classic(size))).filter(|&it| it >= FEWEST_FAILURES)?;
    let fits = |names: &&[NamedRule]| {
        Rule::named(size, names).is_some_and(|it| failures(&it) * 4 <= failing)
    };
    let names = kept.chunks(1).chain((kept.len() > 1).then_some(&kept[..])).find(fits)?;
    Some(Doubt::OtherRule { rule: Vec::from_iter(names.iter().map(|it| it.name())).join(" and ") })
}

fn count_from_zero(boards: &[Vec<u8>], alphabet: &Alphabet) -> bool {
    let size = alphabet.size();
    let lacking =
        || boards.iter().filter(|board| !board.contains(&character_of(size.side() as u8)));
    // One stray digit among many boards says nothing.
    if boards.len() - lacking().count() > usize::from(boards.len() > 10) {
        return false;
    }
    // Fewer digits than this might lack the top one by chance: (8/9)^120 is below one in a million.
    let has_many_digits =
        lacking().map(|it| count(it, is_clue)).sum::<usize>() >= 40 * size.side() / 3;
    lacking().filter(|board| board.contains(&b'0')).any(|board| {
        let has_another_blank = board.iter().any(|&cell| cell != b'0' && !is_clue(cell));
        let shifted = Vec::from_iter(board.iter().map(|&cell| character_of(digit_of(cell) + 1)));
        has_many_digits || has_another_blank || (size.side() >= 9 && keeps_the_rule(size, &shifted))
    })
}
