//! The columns of nested records, by their paths: `info.puzzle`, `choices.0.text`.

use super::node::{Kind, Tree};
use super::role::has_a_fractional_part;
use crate::batch::fields::Fields;
use crate::detect::Plan;
use crate::doubt::Doubt;
use crate::escape::printable;
use crate::spelling::extract::only_text_with_a_board;
use crate::stated::{Column, Stated};

/// Records with more columns than this have data for keys, and so has a longer key.
const MOST_COLUMNS: usize = 2048;
const LONGEST_KEY: usize = 48;

const LONGEST_FRACTION: usize = 12;

/// A key, with its column or else with the keys below it.
#[derive(Clone, Default)]
pub struct Paths {
    key: Vec<u8>,
    column: Option<usize>,
    below: Vec<Paths>,
}

/// One record's values, by column.
#[derive(Default)]
pub struct Flattened {
    pub fields: Fields,
    /// The nodes that have no column.
    pub extras: Vec<usize>,
    is_filled: Vec<bool>,
}

/// The key of a member, or the position of an item.
fn key_of<'a>(
    tree: &'a Tree,
    parent: usize,
    (position, child): (usize, usize),
    digits: &'a mut itoa::Buffer,
) -> &'a [u8] {
    if tree.kind(parent) == Kind::List {
        digits.format(position).as_bytes()
    } else {
        tree.key(child)
    }
}

impl Paths {
    /// Gives a column to each value below the node that has none. A list is one value, unless a stated path
    /// leads into it or it only wraps an object, and so is an object that is stated to be free text.
    pub fn learn(
        &mut self,
        tree: &Tree,
        node: usize,
        prefix: &[u8],
        names: &mut Vec<Vec<u8>>,
        stated: &Stated,
    ) {
        let mut digits = itoa::Buffer::new();
        for (position, child) in tree.children(node).enumerate() {
            let key = key_of(tree, node, (position, child), &mut digits);
            let index = match self.find(key, position) {
                Some(index) => index,
                None if key.len() > LONGEST_KEY
                    || names.len().max(self.below.len()) >= MOST_COLUMNS =>
                {
                    continue;
                }
                None => {
                    self.below.push(Paths { key: key.into(), ..Paths::default() });
                    self.below.len() - 1
                }
            };
            let (entry, path) = (&mut self.below[index], [prefix, key].concat());
            let inside = [&path[..], b"."].concat();
            let mut named = stated.columns().chain(&stated.preferred);
            let is_opened = match tree.kind(child) {
                Kind::Object => stated.extract.is_none() || !named.any(|it| it.ends_with(&path)),
                Kind::List if tree.children(child).map(|it| tree.kind(it)).eq([Kind::Object]) && !named.clone().any(|it| it.ends_with(&path)) => true,
                Kind::List => named.any(|it| {
                    matches!(it, Column::Name(name) if name.to_lowercase().as_bytes().starts_with(&inside.to_ascii_lowercase()))
                }),
                _ => false,
            };
            if is_opened {
                entry.learn(tree, child, &inside, names, stated);
            } else if entry.column.is_none() && entry.below.is_empty() {
                entry.column = Some(names.len());
                names.push(path);
            }
        }
    }

    /// Keys mostly come in the same order.
    #[inline(always)]
    fn find(&self, key: &[u8], position: usize) -> Option<usize> {
        let is_it = |entry: &Paths| {
            entry.key.len() == key.len() && entry.key.iter().zip(key).all(|(a, b)| a == b)
        };
        if self.below.get(position).is_some_and(is_it) {
            Some(position)
        } else {
            self.below.iter().position(is_it)
        }
    }

    /// Each key at the top with its column, or `None` if it has keys below it.
    pub fn flat_keys(&self) -> impl Iterator<Item = Option<(&[u8], usize)>> {
        self.below.iter().map(|it| Some((&it.key[..], it.column.filter(|_| it.below.is_empty())?)))
    }

    /// The keys that lead to this column.
    pub fn to(&self, column: usize) -> Option<Vec<Vec<u8>>> {
        let through = |entry: &Paths| {
            let rest = if entry.column == Some(column) { Vec::new() } else { entry.to(column)? };
            Some([entry.key.clone()].into_iter().chain(rest).collect())
        };
        self.below.iter().find_map(through)
    }

    /// Puts the values of the tree's root into their columns. A bare board goes into the plan's column.
    #[inline]
    pub fn flatten(
        &self,
        tree: &Tree,
        is_bare: bool,
        plan: &Plan,
        into: &mut Flattened,
    ) -> Result<(), Doubt> {
        into.fields.clear();
        into.extras.clear();
        into.is_filled.clear();
        into.is_filled.resize(plan.names.len(), false);
        if is_bare {
            into.fields.set(plan.board.column.index, tree.value(0));
            return Ok(());
        }
        self.fill(tree, 0, plan, into)
    }

    fn fill(
        &self,
        tree: &Tree,
        node: usize,
        plan: &Plan,
        into: &mut Flattened,
    ) -> Result<(), Doubt> {
        let mut digits = itoa::Buffer::new();
        for (position, child) in tree.children(node).enumerate() {
            let key = key_of(tree, node, (position, child), &mut digits);
            match self.find(key, position).map(|index| &self.below[index]) {
                Some(entry) if !entry.below.is_empty() && !tree.is_leaf(child) => {
                    entry.fill(tree, child, plan, into)?
                }
                Some(&Paths { column: Some(column), .. }) if !into.is_filled[column] => {
                    into.is_filled[column] = true;
                    into.fields.set(column, value(tree, child, column, plan)?);
                }
                Some(&Paths { column: Some(column), .. }) if plan.is_checked(column) => {
                    return Err(Doubt::RepeatedKey { key: format!("'{}'", printable(key)) });
                }
                _ => into.extras.push(child),
            }
        }
        Ok(())
    }
}

/// The field that a node gives its column.
#[inline(always)]
fn value<'a>(tree: &'a Tree, node: usize, column: usize, plan: &Plan) -> Result<&'a [u8], Doubt> {
    let value = tree.value(node);
    if !tree.is_leaf(node) && plan.is_free_text(column) {
        let texts =
            tree.subtree(node).filter(|&it| tree.kind(it) == Kind::Text).map(|it| tree.value(it));
        return only_text_with_a_board(texts, value, plan.alphabet())
            .ok_or_else(|| plan.several_texts(column));
    }
    let is_a_literal = tree.kind(node) == Kind::Literal;
    Ok(if is_a_literal { literal_field(value, column, &plan.carried) } else { value })
}

/// The field for a literal. A fraction that is not carried is cut short, so that it cannot pass for a board.
#[inline(always)]
pub fn literal_field<'a>(literal: &'a [u8], column: usize, carried: &[usize]) -> &'a [u8] {
    let is_cut_short = literal.len() > LONGEST_FRACTION
        && has_a_fractional_part(literal)
        && !carried.contains(&column);
    if is_cut_short { &literal[..LONGEST_FRACTION] } else { literal }
}
