//! The one rule for where the records of JSON and XML lie.
//!
//! A *record* is a bare board, or the innermost object that has a board as a member. An item of a series is a
//! record as a whole if objects lead from it to just one puzzle, or if all items have theirs in the same
//! place. Whatever has records in it is a *container*.

use super::node::{Kind, Tree};
use crate::batch::nesting::Holds;
use crate::detect::likeness::{Likeness, Look, look};
use crate::detect::names;
use crate::spelling::alphabet::Alphabet;
use crate::spelling::numbers::{is_decimal, is_spreadsheet_number};
use crate::spelling::thresholds::NEARLY_ALL_CELLS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Board,
    Record,
    Container,
    /// There is no board in it.
    Other,
}

/// Where a member stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// Under a key, or as the only value of a document.
    Alone,
    /// In a list, or among elements of the same name.
    InSeries,
    /// As one of several values at the top, as in JSON Lines.
    AtTheTop,
}

#[derive(Clone)]
pub struct Roles {
    pub alphabet: Alphabet,
    pub is_xml: bool,
    /// The keys that lead from a record to its board, if they are known.
    pub board_path: Vec<Vec<u8>>,
    /// The value there is free text.
    pub has_prompts: bool,
    /// The input has no columns, so each board is a record by itself.
    pub are_bare: bool,
}

/// Whether a literal is a number with a fraction, which is no board even if it has a board's length.
pub fn has_a_fractional_part(literal: &[u8]) -> bool {
    is_decimal(literal) && !is_spreadsheet_number(literal) && !literal.ends_with(b".0")
}

pub fn holds_a_fraction(tree: &Tree, node: usize) -> bool {
    tree.kind(node) == Kind::Literal && has_a_fractional_part(tree.value(node))
}

impl Roles {
    /// How the node looks, if it is a board.
    fn as_board(&self, tree: &Tree, node: usize) -> Option<Look> {
        let could_be = match tree.kind(node) {
            Kind::Object | Kind::Null => false,
            // The rows or cells of a board may be strings.
            Kind::List => {
                let is_a_part = |part: usize| match tree.kind(part) {
                    Kind::List => true,
                    kind => {
                        kind != Kind::Object
                            && tree.value(part).len()
                                < self.alphabet.size().scaled(NEARLY_ALL_CELLS)
                    }
                };
                !tree.is_cut(node) && tree.subtree(node).all(is_a_part)
            }
            _ => !holds_a_fraction(tree, node),
        };
        let look_at = |node: usize| look(tree.value(node).trim_ascii(), &self.alphabet);
        let look = could_be.then(|| look_at(node)).filter(|it| it.is_a_board())?;
        // Four 4x4 boards have the cells of an 8x8 one, but a list with a whole board in it is no damaged board.
        let is_whole = |part: usize| {
            let has_rows = tree.children(part).nth(self.alphabet.size().side() - 1).is_some();
            (has_rows || tree.is_leaf(part)) && look_at(part).likeness == Likeness::Exact
        };
        let has_a_board = || tree.subtree(node).skip(1).any(is_whole);
        (look.likeness == Likeness::Exact || !has_a_board()).then_some(look)
    }

    #[inline]
    fn at_board_path(&self, tree: &Tree, node: usize) -> Option<usize> {
        let child = |node: usize, key: &Vec<u8>| match tree.kind(node) {
            Kind::List => tree.children(node).nth(str::from_utf8(key).ok()?.parse().ok()?),
            _ => tree.children(node).find(|&child| tree.key(child).eq_ignore_ascii_case(key)),
        };
        self.board_path.iter().try_fold(node, child).filter(|&board| board != node)
    }

    #[inline]
    pub fn of(&self, tree: &Tree, node: usize, place: Place) -> Role {
        let is_its_board = |board: usize| {
            self.has_prompts
                || (place != Place::Alone && tree.is_leaf(board))
                || self.as_board(tree, board).is_some()
        };
        let is_a_tuple = tree.kind(node) != Kind::List || place != Place::Alone;
        if is_a_tuple && self.at_board_path(tree, node).is_some_and(is_its_board) {
            Role::Record
        } else if self.as_board(tree, node).is_some() {
            Role::Board
        } else if tree.is_leaf(node) {
            Role::Other
        } else if !self.are_bare && self.is_a_record(tree, node, place) {
            Role::Record
        } else if tree.subtree(node).any(|it| {
            self.as_board(tree, it).is_some()
                || self.at_board_path(tree, it).is_some_and(|_| self.has_prompts)
        }) {
            Role::Container
        } else {
            Role::Other
        }
    }

    fn is_a_record(&self, tree: &Tree, node: usize, place: Place) -> bool {
        let with_look = |child: usize| Some((child, self.as_board(tree, child)?));
        let boards: Vec<(usize, Look)> = tree.children(node).filter_map(with_look).collect();
        let puzzles = boards.iter().filter(|(_, look)| !look.is_full).count();
        let has_one_puzzle = boards.len() == 1 || puzzles == 1;
        if tree.kind(node) == Kind::List {
            // `[7, "BOARD", "easy"]` is one record, and `["BOARD", "BOARD"]` has two.
            let has_other_items = tree.children(node).count() > boards.len()
                || (place == Place::AtTheTop && boards.len() == 2);
            return place != Place::Alone && has_one_puzzle && boards.len() <= 2 && has_other_items;
        } else if boards.is_empty() {
            let is_direct = |path: &Vec<&[u8]>| !path.contains(&&b""[..]);
            return place != Place::Alone
                && self.board_paths(tree, node).is_some_and(|it| it.iter().any(is_direct));
        }
        let repeats_a_key =
            boards.windows(2).any(|pair| tree.key(pair[0].0) == tree.key(pair[1].0));
        let is_named = boards.iter().any(|&(child, _)| names::is_known(tree.key(child)));
        let has_records = || {
            tree.children(node).any(|child| {
                self.of(tree, child, self.place_of(tree, node, child)) == Role::Container
            }) || (self.is_xml
                && tree.children(node).any(|it| {
                    !tree.is_leaf(it)
                        && self.place_of(tree, node, it) == Place::InSeries
                        && self.is_a_record(tree, it, Place::InSeries)
                }))
        };
        match place {
            _ if self.is_xml && repeats_a_key => false,
            Place::Alone => !tree.is_cut(node) && (is_named || (has_one_puzzle && !has_records())),
            _ => true,
        }
    }

    /// The keys that lead to each board below the node, with an empty one for an item of a list. `None` if
    /// there is more than a puzzle and its solutions.
    pub fn board_paths<'a>(&self, tree: &'a Tree, node: usize) -> Option<Vec<Vec<&'a [u8]>>> {
        let (mut paths, mut puzzles, mut next) = (Vec::new(), 0, node + 1);
        let mut open: Vec<usize> = Vec::new();
        while tree.subtree(node).contains(&next) {
            open.retain(|&above| tree.subtree(above).contains(&next));
            open.push(next);
            let look = self.as_board(tree, next);
            next = if look.is_some() { tree.subtree(next).end } else { next + 1 };
            puzzles += usize::from(look.is_some_and(|it| !it.is_full));
            paths.extend(look.map(|_| open.iter().map(|&it| tree.key(it)).collect()));
            (puzzles <= 1 && paths.len() <= 3).then_some(())?;
        }
        (paths.len() <= 1 || puzzles == 1).then_some(paths)
    }

    /// Whether the tree's root is an element that has one puzzle among other texts of the same name, as a row of
    /// HTML and a property list's `dict` have.
    pub fn is_a_row_of_namesakes(&self, tree: &Tree) -> bool {
        let paths = self.is_xml.then(|| self.board_paths(tree, 0)).flatten().unwrap_or_default();
        let is_a_namesake = |child: usize| paths.iter().any(|path| *path == [tree.key(child)]);
        let is_a_word =
            |child: usize| !tree.value(child).is_empty() && self.as_board(tree, child).is_none();
        tree.children(0).any(|child| is_a_namesake(child) && is_a_word(child))
    }

    fn place_of(&self, tree: &Tree, parent: usize, child: usize) -> Place {
        let namesakes =
            || tree.children(parent).take(64).filter(|&it| tree.key(it) == tree.key(child));
        let is_in_series =
            tree.kind(parent) == Kind::List || (self.is_xml && namesakes().nth(1).is_some());
        if is_in_series { Place::InSeries } else { Place::Alone }
    }

    /// What the members of the tree's root are. The first few records are enough to tell.
    pub fn holds(&self, tree: &Tree) -> Holds {
        let paths =
            tree.children(0).filter(|&it| !tree.is_cut(it)).map(|it| self.board_paths(tree, it));
        let mut paths =
            paths.filter(|paths| paths.as_ref().is_none_or(|it| !it.is_empty())).take(256);
        if let (Some(Some(first)), Some(Some(second))) = (paths.next(), paths.next())
            && first[0].len() > 1
            && first == second
            && paths.all(|it| it.as_ref() == Some(&first))
        {
            return Holds::Wrapped;
        }
        let roles =
            tree.children(0).map(|child| self.of(tree, child, self.place_of(tree, 0, child)));
        let roles: Vec<Role> = roles.filter(|&role| role != Role::Other).take(16).collect();
        let count = |role: Role| roles.iter().filter(|&&it| it == role).count();
        let is_list = tree.kind(0) == Kind::List;
        // A map that also has containers may have anything beside them.
        let is_a_series = is_list || (roles.len() > 1 && count(Role::Container) == 0);
        match (count(Role::Board), count(Role::Record)) {
            _ if roles.is_empty() && is_list => Holds::Unknown,
            (boards, records) if !is_a_series || boards + records == 0 => Holds::NoRecords,
            (boards, records) if boards > records => Holds::BareBoards,
            _ => Holds::Records,
        }
    }
}
