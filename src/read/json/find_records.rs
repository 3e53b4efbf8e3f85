//! Says which values in a sample's outline are records, before it is known which key holds their boards.

use super::outline::{Node, NodeKind, Text};
use super::schema::RecordForm;
use crate::read::layout::names::{self, Fit};

/// The records among some top-level values, in order. `is_a_series` says that those are like a list's items.
pub fn find(text: Text, values: &[Node], is_a_series: bool) -> (Vec<Node>, RecordForm) {
    let mut search = RecordSearch { text, records: Vec::new(), form: RecordForm::Objects };
    search.add_members(values, is_a_series, is_a_series && values.len() > 1);
    let mut tuples = Vec::new();
    for value in values {
        match as_tuple(text, value).filter(|_| is_a_series) {
            Some(tuple) => tuples.push(tuple),
            None if is_a_series => {}
            None => add_inner_tuples(text, value, &mut tuples),
        }
    }
    let is_in_a_tuple = |record: &&&Node| {
        let after = tuples.partition_point(|tuple| tuple.start <= record.start);
        after > 0 && record.start < tuples[after - 1].end
    };
    let holders = values.iter().filter(|value| value.has_boards()).count();
    let are_most = if is_a_series {
        tuples.len() * 2 > holders
    } else {
        search.records.iter().filter(is_in_a_tuple).count() * 2 > search.records.len()
    };
    if are_most {
        return (tuples, RecordForm::Tuples);
    }
    (search.records.into_iter().filter(|record| record.is_whole).cloned().collect(), search.form)
}

struct RecordSearch<'a> {
    text: Text<'a>,
    records: Vec<&'a Node>,
    form: RecordForm,
}

/// What an object is.
#[derive(PartialEq, Eq)]
enum ObjectKind {
    Record,
    /// Its members are a series of records, or of groups of them.
    Map,
    /// Records lie somewhere inside it.
    Wrapper,
}

impl<'a> RecordSearch<'a> {
    /// Adds the records in `node`. `is_item` says that it is one of a series, as in a list.
    fn add(&mut self, node: &'a Node, is_item: bool) {
        let is_free_text =
            |member: &Node| member.is_board() && self.text.stated.has_boards_in_text(&member.key);
        match node.kind {
            NodeKind::Board { .. } => self.records.push(node),
            NodeKind::Object if node.children.iter().any(is_free_text) => self.records.push(node),
            NodeKind::Object => match kind_of(node, is_item) {
                ObjectKind::Record => self.records.push(node),
                kind => {
                    let groups = node
                        .children
                        .iter()
                        .filter(|it| it.kind == NodeKind::Object && it.has_boards());
                    self.add_members(
                        &node.children,
                        kind == ObjectKind::Map,
                        !is_item && groups.count() > 1,
                    )
                }
            },
            _ => self.add_members(&node.children, true, node.length > 1),
        }
    }

    /// If the members `are_alike` and each holds at most one record, they are the records instead.
    fn add_members(&mut self, members: &'a [Node], are_items: bool, are_alike: bool) {
        let first = self.records.len();
        let mut holders = Vec::new();
        for member in members {
            let before = self.records.len();
            self.add(member, are_items);
            if self.records.len() > before && member.is_whole {
                holders.push((member, self.records[before], self.records.len() - before));
            }
        }
        let holds_one = |&(member, record, count): &(&Node, &Node, usize)| {
            count == 1 && member.kind == NodeKind::Object && lies_in_a_list_of_one(record, member)
        };
        if are_alike && !holders.is_empty() && holders.iter().all(holds_one) {
            self.records.truncate(first);
            self.records.extend(holders.iter().map(|(member, ..)| *member));
            self.form = RecordForm::DeepObjects;
        }
    }
}

/// Whether `record` is reached from `outer` through objects and lists of one item, with some such list.
fn lies_in_a_list_of_one(record: &Node, outer: &Node) -> bool {
    let (mut node, mut passed_a_list) = (outer, false);
    while node.start != record.start {
        let inner = node.children.iter().find(|it| (it.start..it.end).contains(&record.start));
        match inner {
            Some(inner) if node.kind == NodeKind::Object || node.length == 1 => {
                passed_a_list |= node.kind == NodeKind::List;
                node = inner;
            }
            _ => return false,
        }
    }
    passed_a_list
}

/// Adds the lists inside lists that have a board, and something that is none.
fn add_inner_tuples(text: Text, node: &Node, tuples: &mut Vec<Node>) {
    for child in &node.children {
        let is_mixed = node.kind == NodeKind::List && child.length > child.children.len();
        // Two boards and a `null` are a group that has lost one.
        let has_a_label = |tuple: &Node| {
            tuple
                .children
                .iter()
                .any(|it| !it.is_board() && &text.bytes[it.start..it.end] != b"null")
        };
        match is_mixed.then(|| as_tuple(text, child)).flatten().filter(has_a_label) {
            Some(tuple) => tuples.push(tuple),
            None => add_inner_tuples(text, child, tuples),
        }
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

/// The path of the first board that is reached through objects alone.
fn path_to_a_board(node: &Node) -> Option<Vec<&[u8]>> {
    if node.kind != NodeKind::Object {
        return node.is_board().then(Vec::new);
    }
    node.children
        .iter()
        .find_map(|member| Some([vec![&member.key[..]], path_to_a_board(member)?].concat()))
}

fn kind_of(object: &Node, is_item: bool) -> ObjectKind {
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
    let has_a_map = boards == 0 && holders.iter().any(|(member, _)| is_a_map(member));
    match holders.len() {
        0 => ObjectKind::Wrapper,
        // An example beside the list of puzzles.
        _ if has_a_series && !is_item && !has_roles => ObjectKind::Wrapper,
        // Whole columns, as pandas writes them: `{"puzzle": {"0": ..., "1": ...}}`.
        _ if has_a_map && !is_item => ObjectKind::Wrapper,
        _ if has_roles && (boards > 0 || holders.len() > 1) => ObjectKind::Record,
        // A map from names to boards. Two or three in each item of a list are its columns instead.
        all if all == boards => {
            let is_a_map = if is_item { puzzles > 3 } else { puzzles > 1 || boards > 2 };
            if is_a_map { ObjectKind::Map } else { ObjectKind::Record }
        }
        // A map from names to records, or to groups of them.
        all if all > 1 && boards == 0 && (!is_item || all > 3) => {
            let is_alike =
                |(member, path): &(&Node, Vec<&[u8]>)| *path == holders[0].1 && !is_a_map(member);
            if holders.iter().all(is_alike) { ObjectKind::Map } else { ObjectKind::Wrapper }
        }
        _ if boards > 0 || (is_item && !has_a_map) => ObjectKind::Record,
        _ => ObjectKind::Wrapper,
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
