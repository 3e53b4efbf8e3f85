//! Finds the records in a sample of JSON, before it is known which key holds their boards.

use std::collections::{BTreeSet, HashMap};

use super::Framing;
use super::outline::{Fault, Node, NodeKind, Text, field_of, skip_space};
use crate::error::ErrorKind;
use crate::notation::parse;
use crate::notation::spelling::Spelling;
use crate::read::batch::fields::{Records, trim};
use crate::read::layout::evidence::Tallies;
use crate::read::layout::names::{self, Fit};
use crate::read::layout::{BoardColumn, Columns, spelling};
use crate::read::text::line_kind::holds_a_board;
use crate::read::text::lines::{count_ends, lines};
use crate::rule::cell::Cells;
use crate::stated::Stated;
use crate::warning::WarningKind;

/// Beyond this many columns, only keys with boards get one. Some files use ids as keys.
const MOST_COLUMNS: usize = 512;

/// The keys from a record down to one of its values.
pub type Path = Vec<Vec<u8>>;

pub struct Sample<'a> {
    bytes: &'a [u8],
    /// In order. Each is a board, or an object or tuple that holds one.
    records: Vec<Node>,
    top_level_values: usize,
    /// The records are lines such as `[7, "BOARD", "easy"]`.
    pub has_tuples: bool,
    pub fault: Option<Fault>,
}

impl<'a> Sample<'a> {
    pub fn of(bytes: &'a [u8], is_whole: bool, framing: Framing) -> Sample<'a> {
        let text = Text { bytes, is_last: is_whole, spelling: Spelling::Usual };
        let (mut values, mut fault) = (Vec::new(), None);
        let mut read_values = |text: Text, mut at: usize| {
            while skip_space(text.bytes, at) < text.bytes.len() {
                let (node, fault) = text.outline(at, 0);
                at = node.end;
                values.push(node);
                if fault.is_some() {
                    return fault;
                }
            }
            None
        };
        if framing == Framing::Lines {
            for line in lines(bytes) {
                read_values(
                    Text { bytes: &bytes[..line.content_end], ..text },
                    line.content_end - line.content.len(),
                );
            }
        } else {
            fault = read_values(text, 0).filter(|fault| is_whole || !matches!(fault, Fault::Cut));
        }
        let mut records = Vec::new();
        let top_level_values = values.len();
        let tuples = values.iter().filter(|_| framing == Framing::Lines);
        let tuples: Vec<Node> = tuples.filter_map(|value| as_tuple(text, value)).collect();
        let has_tuples = tuples.len() * 2 > values.iter().filter(|it| it.has_boards()).count();
        if has_tuples {
            records = tuples;
        } else {
            for value in values {
                collect(value, top_level_values > 1 || framing == Framing::Lines, &mut records);
            }
        }
        records.retain(|record| record.is_whole);
        Sample { bytes, records, top_level_values, has_tuples, fault }
    }

    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    pub fn is_sequence(&self) -> bool {
        self.top_level_values > 1
    }

    pub fn has_records_side_by_side(&self) -> bool {
        self.records
            .windows(2)
            .any(|pair| count_ends(&self.bytes[pair[0].start..pair[1].start]) == 0)
    }

    pub fn record_length(&self) -> usize {
        (self.end_of_a_record() - self.records[0].start) / self.records.len().min(16) + 1
    }

    /// Where one of the first records ends.
    pub fn end_of_a_record(&self) -> usize {
        self.records[self.records.len().min(16) - 1].end
    }

    /// The commonest bytes around the end of a record, and how many of them come before it. They are
    /// the record's closing marks and what follows it up to the next one's first key or cell.
    pub fn border(&self) -> Option<(Vec<u8>, usize)> {
        let is_content = |byte: &&u8| byte.is_ascii_alphanumeric() || b".-_".contains(byte);
        spelling::commonest(self.records.windows(2).take(64).map(|pair| {
            let (before, after) =
                self.bytes[pair[0].start..pair[1].end].split_at(pair[0].end - pair[0].start);
            let closing =
                before.iter().rev().take_while(|byte| b"]} \t\r\n".contains(byte)).count().max(1);
            let mut opening = after.iter().take_while(|byte| !is_content(byte)).count();
            if pair[1].kind == NodeKind::Object && pair[0].end + opening > pair[1].start {
                opening += after[opening..].iter().take_while(is_content).count();
            }
            ([&before[before.len() - closing..], &after[..opening]].concat(), closing)
        }))
    }

    /// The spelling of records that are nothing but boards, and their cells.
    pub fn bare_boards(&self) -> (Spelling, Vec<Cells>) {
        let mut table = Records::default();
        for board in self.records.iter().filter(|record| record.is_board()) {
            table.fields.push(&field_of(&self.bytes[board.start..board.end]));
            table.end_record();
        }
        let records = table.to_vec();
        let spelling = spelling::of_records(&records, &Tallies::of(&records, Spelling::Usual));
        (
            spelling,
            records
                .iter()
                .filter_map(|record| parse::field(record.field(0), spelling).ok())
                .collect(),
        )
    }

    /// The columns of the records, unless most are bare boards. With them comes each column's path,
    /// and whether boards were seen anywhere in it.
    #[allow(clippy::type_complexity)]
    pub fn columns(
        &self,
        stated: &Stated,
    ) -> Result<Option<(Columns, Vec<(Path, bool)>)>, ErrorKind> {
        let objects: Vec<&Node> = self.records.iter().filter(|record| !record.is_board()).collect();
        if objects.len() * 2 < self.records.len() {
            return Ok(None);
        }
        let mut paths = Vec::<(Path, bool)>::new();
        let mut indices = HashMap::new();
        let mut table = Records::default();
        let mut lists_of_boards = BTreeSet::new();
        for object in objects {
            let mut values: Vec<(usize, &[u8])> = Vec::new();
            for_each_leaf(object, &mut Vec::new(), &mut |path, leaf| {
                if !indices.contains_key(path)
                    && (paths.len() < MOST_COLUMNS
                        || (leaf.has_boards() && paths.len() < 2 * MOST_COLUMNS))
                {
                    indices.insert(path.clone(), paths.len());
                    paths.push((path.clone(), false));
                }
                let Some(&index) = indices.get(path) else { return };
                let value = &self.bytes[leaf.start..leaf.end];
                paths[index].1 = paths[index].1 || leaf.has_boards() || holds_a_board(value);
                lists_of_boards
                    .extend((leaf.kind == NodeKind::List && leaf.has_boards()).then_some(index));
                values.push((index, value));
            });
            let mut fields =
                vec![&b""[..]; values.iter().map(|(index, _)| index + 1).max().unwrap_or(0)];
            values.into_iter().for_each(|(index, value)| fields[index] = value);
            fields.into_iter().for_each(|value| table.fields.push(trim(&field_of(value))));
            table.end_record();
        }
        let named = paths.iter().filter(|_| !self.has_tuples);
        let names = named.map(|(path, _)| path.join(&b'.')).collect();
        let mut columns = Columns::of_records(&table.to_vec(), names, stated)?;
        let is_named = |column: &BoardColumn| {
            columns.with_boards.contains(column)
                || columns.board == *column
                || columns.solution == Some(*column)
        };
        let unchecked: Vec<_> = lists_of_boards
            .into_iter()
            .map(BoardColumn::single)
            .filter(|it| !is_named(it))
            .map(|it| it.label(&columns.names))
            .collect();
        columns.warnings.extend(
            (!unchecked.is_empty()).then_some(WarningKind::UncheckedColumns { columns: unchecked }),
        );
        Ok(Some((columns, paths)))
    }
}

/// A list of values that are not alike, with each under its position as a key: one puzzle at most, or
/// else a full grid, and something more.
fn as_tuple(text: Text, list: &Node) -> Option<Node> {
    let boards =
        |is_full| list.children.iter().filter(|it| it.kind == NodeKind::Board { is_full }).count();
    if list.kind != NodeKind::List
        || !list.is_whole
        || !matches!((boards(false), boards(true)), (1, 0..=2) | (0, 1))
    {
        return None;
    }
    let mut children = Vec::new();
    let end = text.for_each_item(list.start, |start| {
        let (item, _) = text.outline(start, 1);
        // An object among the items is one value, so that positions and columns agree.
        let kind = if item.kind == NodeKind::Object { NodeKind::List } else { item.kind };
        let end = item.end;
        children.push(Node { key: children.len().to_string().into(), kind, ..item });
        Ok(end)
    });
    (children.len() > 1).then_some(Node { key: Vec::new(), end: end.ok()?, children, ..*list })
}

/// Visits the values that are reached through objects alone.
fn for_each_leaf<'a>(object: &'a Node, path: &mut Path, visit: &mut impl FnMut(&Path, &'a Node)) {
    for member in &object.children {
        path.push(member.key.clone());
        if member.kind == NodeKind::Object {
            for_each_leaf(member, path, visit)
        } else {
            visit(path, member)
        }
        path.pop();
    }
}

/// The path of the first board that is reached through objects alone.
fn path_to_a_board(node: &Node) -> Option<Vec<&[u8]>> {
    if node.kind != NodeKind::Object {
        return node.is_board().then(Vec::new);
    }
    node.children
        .iter()
        .find_map(|member| Some([vec![&member.key[..]], path_to_a_board(member)?].concat()))
}

/// Adds the records in `node`. `is_item` says that it is one of a series, as in a list.
fn collect(node: Node, is_item: bool, records: &mut Vec<Node>) {
    let items_follow = match node.kind {
        NodeKind::Board { .. } => return records.push(node),
        NodeKind::Object => match members_are_items(&node, is_item) {
            Some(are_items) => are_items,
            None => return records.push(node),
        },
        _ => true,
    };
    node.children.into_iter().for_each(|child| collect(child, items_follow, records));
}

/// `None` if the object is a record. Otherwise records lie inside it, and the answer is whether its
/// members are a series of them.
fn members_are_items(object: &Node, is_item: bool) -> Option<bool> {
    let holders: Vec<(&Node, Vec<&[u8]>)> =
        object.children.iter().filter_map(|it| Some((it, path_to_a_board(it)?))).collect();
    let boards = holders.iter().filter(|(member, _)| member.is_board()).count();
    let has_roles = holders.iter().any(|(member, _)| has_a_role(member));
    let is_a_series = |list: &Node| {
        list.kind == NodeKind::List
            && (!list.is_whole || list.children.iter().filter(|it| it.has_boards()).count() > 1)
    };
    let has_a_series =
        object.children.iter().any(|member| is_a_series(member) && member.has_boards());
    let puzzles = holders
        .iter()
        .filter(|(member, _)| member.kind == NodeKind::Board { is_full: false })
        .count();
    match holders.len() {
        0 => Some(false),
        // An example beside the list of puzzles.
        _ if has_a_series && !is_item && !has_roles => Some(false),
        // Whole columns, as pandas writes them: `{"puzzle": {"0": ..., "1": ...}}`.
        _ if boards == 0 && !is_item && holders.iter().any(|(member, _)| is_a_map(member)) => {
            Some(false)
        }
        _ if has_roles && (boards > 0 || holders.len() > 1) => None,
        // A map from names to boards. Two or three in each item of a list are its columns instead.
        all if all == boards => {
            (if is_item { puzzles > 3 } else { puzzles > 1 || boards > 2 }).then_some(true)
        }
        // A map from names to records, or to groups of them.
        all if all > 1 && boards == 0 && (!is_item || all > 3) => {
            let is_alike =
                |(member, path): &(&Node, Vec<&[u8]>)| *path == holders[0].1 && !is_a_map(member);
            Some(holders.iter().all(is_alike))
        }
        _ if is_item && !holders.iter().any(|(member, _)| boards == 0 && is_a_map(member)) => None,
        _ => (boards == 0).then_some(false),
    }
}

/// Whether the key says that its value is a record's board or solution.
fn has_a_role(member: &Node) -> bool {
    names::as_solution(&member.key) > Fit::No || names::as_board(&member.key) == Fit::Exactly
}

/// Whether it is itself a map from names to several puzzles or records.
fn is_a_map(node: &Node) -> bool {
    let holders = || node.children.iter().filter(|it| path_to_a_board(it).is_some());
    node.kind == NodeKind::Object
        && !holders().any(has_a_role)
        && holders().filter(|it| it.kind != NodeKind::Board { is_full: true }).count() > 1
}
