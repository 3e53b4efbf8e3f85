//! Raises a doubt about any board in a record that would go unchecked.

use super::{Sink, Slots};
use crate::batch::boards::BoardStore;
use crate::batch::fields::Record;
use crate::detect::likeness::{is_written_cell, look, look_at_cells};
use crate::detect::values::is_number_or_boolean;
use crate::detect::{BoardColumn, Plan, names};
use crate::doubt::Doubt;
use crate::escape::printable;
use crate::rule::bits::count;
use crate::rule::cell::{is_clue, is_full, is_mask, same_digits};
use crate::rule::size::Size;
use crate::spelling::finder::{Finder, could_have_a_board, whole_boards};
use crate::spelling::parse_error::{ParseError, ParseErrorKind};
use crate::spelling::plausible::nearly_keep_the_rule;
use crate::spelling::unescape::Unescaped;

/// What a board outside the checked columns is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Unchecked {
    Puzzle,
    FullGrid,
}

impl Sink<'_> {
    /// Fails if the record has a board outside the checked columns. A row that is malformed shows by itself
    /// that something is wrong.
    #[inline]
    pub fn audit(&mut self, record: Record, slots: Slots, store: &BoardStore) -> Result<(), Doubt> {
        let plan = self.plan;
        if slots.board.is_damaged() || !plan.has_doubts() {
            return Ok(());
        }
        // A row with more fields than there are names may be two rows, so no name says what a field holds.
        let names = if record.used_width() > plan.names.len() { &[][..] } else { &plan.names };
        for (index, field) in record.fields().enumerate() {
            if field.len() >= self.shortest_board
                && !plan.is_checked(index)
                && plan.regions != Some(index)
            {
                let (column, name) = (BoardColumn::single(index), names.get(index));
                let found = self.unchecked_in(field, name.map_or(&[], |name| name), slots, store);
                self.object(found, plan.carried.contains(&index), || column.label(&plan.names))?;
            }
        }
        if record.width() >= self.shortest_board {
            self.audit_cells(record, slots, store)?;
        }
        if record.width() > plan.alphabet().size().side() {
            self.audit_pieces(record, slots, store)?;
        }
        Ok(())
    }

    /// Fails if a value under a name that the sample did not have holds a board or an answer.
    pub fn audit_new(
        &mut self,
        name: &[u8],
        value: &[u8],
        slots: Slots,
        store: &BoardStore,
    ) -> Result<(), Doubt> {
        let found = match () {
            _ if slots.board.is_damaged() || value.is_empty() => None,
            _ if names::is_an_answer(name) && !is_number_or_boolean(value) => {
                Some(Unchecked::FullGrid)
            }
            _ => self.unchecked_in(value, name, slots, store),
        };
        self.object(found, false, || format!("'{}'", printable(name)))
    }

    /// Looks for a board in the one-cell columns that are not checked.
    fn audit_cells(
        &mut self,
        record: Record,
        slots: Slots,
        store: &BoardStore,
    ) -> Result<(), Doubt> {
        let (plan, alphabet) = (self.plan, self.plan.alphabet());
        for &column in &plan.other_runs {
            let is_whole = column.read(record, alphabet, &mut self.cells).is_ok();
            let look = column.look(record, alphabet);
            let is_news = look.is_a_board() && !(is_whole && is_known(&self.cells, slots, store));
            self.object(is_news.then(|| Unchecked::of(look.is_full)), false, || {
                column.label(&plan.names)
            })?;
        }
        let loose = || plan.loose_fields(record);
        let look = look_at_cells(loose(), alphabet);
        let are_many =
            loose().filter(|it| is_written_cell(it, alphabet)).count() >= alphabet.size().side();
        let found = (look.is_a_board() && are_many).then(|| Unchecked::of(look.is_full));
        self.object(found, false, || "a run of one-cell columns".into())
    }

    /// Looks for a whole board that separators have cut into a field for each row or cell.
    fn audit_pieces(&self, record: Record, slots: Slots, store: &BoardStore) -> Result<(), Doubt> {
        let (alphabet, size) = (self.plan.alphabet(), store.size);
        let pieces = || self.plan.loose_fields(record).filter(|it| it.len() < self.shortest_board);
        // A longer row has a gap after its first box. That rules out long numbers quickly.
        let may_be_a_row = |piece: &[u8]| {
            piece.len() == size.side()
                || (piece.len() > size.side() && !alphabet.all_cells(&piece[..=size.box_columns()]))
        };
        let is_a_row = |piece: &&[u8]| {
            may_be_a_row(piece) && count(piece, |byte| alphabet.is_cell(byte)) == size.side()
        };
        if record.width() < size.cells() && pieces().filter(is_a_row).count() < size.side() {
            return Ok(());
        }
        let boards = whole_boards(&Vec::from_iter(pieces()).join(&b' '), alphabet);
        let is_news = |it: &&Vec<u8>| nearly_keep_the_rule(size, it) && !is_known(it, slots, store);
        boards.iter().filter(is_news).try_for_each(|board| {
            let found = Unchecked::of(is_full(board));
            self.object(Some(found), false, || "a run of short columns".into())
        })
    }

    /// The first board in a field that is neither the row's own nor a mask.
    fn unchecked_in(
        &mut self,
        field: &[u8],
        name: &[u8],
        slots: Slots,
        store: &BoardStore,
    ) -> Option<Unchecked> {
        let (alphabet, cells) = (self.plan.alphabet(), &mut self.cells[..]);
        let kind = |is_full: bool| Unchecked::of(is_full || names::is_an_answer(name));
        if self.board_reader.read_quickly(field, cells) {
            return (!is_known(cells, slots, store)).then(|| kind(is_full(cells)));
        } else if !could_have_a_board(field, alphabet) {
            return None;
        }
        let field = &Unescaped::of(field, false).text;
        let (mut finder, mut first) = (Finder::of_whole(field, alphabet), None);
        while let Some(found) = finder.next(cells) {
            let found = match found.outcome {
                Ok(()) if is_known(cells, slots, store) => continue,
                Ok(()) => kind(is_full(cells)),
                Err(error) if may_be_a_number(error, name, store.size) => continue,
                // A lost line end has joined the next board to this one, so the name says nothing about it.
                Err(_) if field.len() == 2 * cells.len() && alphabet.all_cells(field) => {
                    Unchecked::of(look(&field[cells.len()..], alphabet).is_full)
                }
                Err(_) => kind(look(&field[found.span], alphabet).is_full),
            };
            // A doubt that is settled must not hide one that is not.
            if self.plan.doubts(found) {
                return Some(found);
            }
            first = first.or(Some(found));
        }
        first
    }

    fn object(
        &self,
        found: Option<Unchecked>,
        is_carried: bool,
        label: impl Fn() -> String,
    ) -> Result<(), Doubt> {
        match found.filter(|&found| self.plan.doubts(found)) {
            Some(Unchecked::Puzzle) => Err(Doubt::OtherPuzzles { column: label() }),
            Some(Unchecked::FullGrid) if !is_carried => {
                Err(Doubt::OtherSolutions { column: label() })
            }
            _ => Ok(()),
        }
    }
}

impl Unchecked {
    fn of(is_full: bool) -> Unchecked {
        if is_full { Unchecked::FullGrid } else { Unchecked::Puzzle }
    }
}

impl Plan {
    /// The fields that are part of no board that the sample showed.
    fn loose_fields<'a>(&self, record: Record<'a>) -> impl Iterator<Item = &'a [u8]> + Clone {
        let is_loose = |index: usize| {
            !self.is_checked(index) && !self.other_runs.iter().any(|it| it.covers(index))
        };
        record.fields().enumerate().filter(move |(index, _)| is_loose(*index)).map(|it| it.1)
    }

    fn doubts(&self, found: Unchecked) -> bool {
        if found == Unchecked::Puzzle { self.doubts_puzzles } else { self.doubts_solutions }
    }
}

/// Whether a damaged board under this name may as well be a seed, a time or a list of moves. A small board has so few
/// cells that it takes more to tell: a board's name, another mark among all its cells, or the cells of two boards.
fn may_be_a_number(error: ParseError, name: &[u8], size: Size) -> bool {
    let is_telling = || match error.0 {
        _ if names::may_mean_puzzles(name) || names::is_an_answer(name) => true,
        ParseErrorKind::Foreign { found: Some(mark), .. } => !mark.is_ascii_digit(),
        ParseErrorKind::Length { cells, .. } => cells == 2 * size.cells(),
        _ => false,
    };
    size.side() < 9 && !is_telling()
}

/// Whether the cells are a copy of the row's board or solution, a mask, or nothing but blanks.
fn is_known(cells: &[u8], slots: Slots, store: &BoardStore) -> bool {
    let is_a_copy = |slot| store.board(&[], slot).is_ok_and(|own| same_digits(own, cells));
    is_a_copy(slots.board)
        || is_a_copy(slots.solution)
        || is_mask(store.size, cells)
        || count(cells, is_clue) == 0
}
