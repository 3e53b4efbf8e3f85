//! The keys of the sampled records, and what each is wanted for.

use std::collections::HashMap;

use super::outline::key_of;
use crate::read::layout::{BoardColumn, Columns};

/// The keys from a record down to one of its values.
pub type Path = Vec<Vec<u8>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RecordForm {
    Objects,
    /// Objects whose board lies inside a list of one item, as in `{"grids": [{"value": "BOARD"}]}`.
    DeepObjects,
    /// Lists such as `[7, "BOARD", "easy"]`. Their keys are their items' positions.
    Tuples,
}

pub struct Schema {
    pub columns: Columns,
    pub records: RecordForm,
    /// An object that has one of these paths is a record.
    pub record_paths: Vec<Path>,
    pub root: Keys,
    pub column_count: usize,
    pub key_count: usize,
}

#[derive(Default)]
pub struct Keys {
    /// In the order in which the sample has them.
    pub in_order: Vec<SchemaKey>,
    by_name: HashMap<Vec<u8>, usize>,
}

#[derive(Default)]
pub struct SchemaKey {
    /// Its number among all keys, at any depth.
    pub number: usize,
    /// 0 if it has the boards, and 1 if it has the solutions.
    pub board_reader: Option<usize>,
    /// Its column, if that is needed.
    pub column: Option<usize>,
    /// Boards were seen here in the sample, so more of them are no news.
    pub had_boards: bool,
    pub members: Keys,
}

impl Schema {
    /// Each column comes with its path, and with how many keys of that lead to the last list on the way.
    /// Where a later list has several items, those are records, and have just the rest of the path.
    pub fn new(columns: Columns, paths: &[(Path, usize)], records: RecordForm) -> Schema {
        let (mut root, mut key_count, mut record_paths) = (Keys::default(), 0, Vec::new());
        let whole = paths.iter().map(|(path, _)| &path[..]).enumerate();
        let inner = paths.iter().enumerate().filter(|(_, (_, outer))| *outer > 0);
        let inner = inner.map(|(index, (path, outer))| (index, &path[*outer..]));
        for (index, path) in inner.chain(whole) {
            let Some((last, parents)) = path.split_last() else { continue };
            let key = parents
                .iter()
                .fold(&mut root, |keys, name| &mut keys.entry(name, &mut key_count).members)
                .entry(last, &mut key_count);
            let checked = [Some(columns.board), columns.solution];
            key.board_reader =
                checked.iter().position(|it| *it == Some(BoardColumn::single(index)));
            key.column = columns.needs(index).then_some(index);
            key.had_boards = columns.may_have_boards(index);
            if checked.iter().flatten().any(|column| column.index == index) {
                record_paths.push(path.into());
            }
        }
        Schema { columns, records, record_paths, root, column_count: paths.len(), key_count }
    }
}

impl Keys {
    fn entry(&mut self, name: &[u8], key_count: &mut usize) -> &mut SchemaKey {
        let index = *self.by_name.entry(name.to_vec()).or_insert(self.in_order.len());
        if index == self.in_order.len() {
            self.in_order.push(SchemaKey { number: *key_count, ..SchemaKey::default() });
            *key_count += 1;
        }
        &mut self.in_order[index]
    }

    pub fn index_of(&self, raw: &[u8]) -> Option<usize> {
        if raw.contains(&b'\\') { self.by_name.get(&key_of(raw)) } else { self.by_name.get(raw) }
            .copied()
    }
}
