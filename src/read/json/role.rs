//! What a value is to the walk, once the records' keys are known.

use super::outline::{Node, NodeKind};
use super::schema::{RecordForm, Schema};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ValueRole {
    Record,
    /// Records are among its members, so all its members are records.
    Collection,
    /// Records lie deeper inside it. Its other members only describe them.
    Wrapper,
    /// No record lies in it.
    Other,
    /// None lies in the part that was parsed.
    Undecided,
}

/// Without a schema, the records are bare boards.
pub fn role_of(node: &Node, schema: Option<&Schema>) -> ValueRole {
    let fits = |schema: &Schema| match schema.records {
        RecordForm::Tuples => is_a_tuple(node),
        form => schema.record_paths.iter().any(|path| has_path(node, path, form)),
    };
    if node.is_board() || schema.is_some_and(fits) {
        return ValueRole::Record;
    }
    let roles: Vec<_> = node.children.iter().map(|child| (child, role_of(child, schema))).collect();
    let has_groups =
        roles.iter().any(|(_, role)| matches!(role, ValueRole::Collection | ValueRole::Wrapper));
    let mut records = roles.iter().filter(|(_, role)| *role == ValueRole::Record).peekable();
    match node.kind {
        NodeKind::List if records.peek().is_some() => ValueRole::Collection,
        _ if has_groups => ValueRole::Wrapper,
        _ if records.peek().is_none() => {
            if node.is_whole {
                ValueRole::Other
            } else {
                ValueRole::Undecided
            }
        }
        // It has a board, but not under the key that the other records use.
        _ if schema.is_some()
            && node.is_whole
            && records.clone().all(|(child, _)| child.is_board()) =>
        {
            ValueRole::Record
        }
        // An envelope, as in `{"status": "ok", "data": {...}}`.
        _ if schema.is_some() && node.is_whole && records.count() == 1 => ValueRole::Wrapper,
        _ => ValueRole::Collection,
    }
}

fn is_a_tuple(node: &Node) -> bool {
    let has_tuples =
        node.children.iter().any(|item| item.kind == NodeKind::List && item.has_boards());
    node.kind == NodeKind::List
        && node.is_whole
        && node.children.iter().any(Node::is_board)
        && !has_tuples
}

/// Whether the path leads to a value, and that is not a container of further records.
fn has_path(node: &Node, path: &[Vec<u8>], form: RecordForm) -> bool {
    let is_deep = form == RecordForm::DeepObjects;
    let Some((key, rest)) = path.split_first() else {
        let has_several_boards = is_deep && node.children.len() > 1;
        return !has_objects_with_boards(node)
            && !has_several_boards
            && (node.is_whole || node.children.is_empty());
    };
    let leads_on =
        |member: &Node| has_path(if is_deep { member.unwrapped() } else { member }, rest, form);
    node.kind == NodeKind::Object
        && node.children.iter().any(|member| member.key == *key && leads_on(member))
}

fn has_objects_with_boards(node: &Node) -> bool {
    (node.kind == NodeKind::Object && node.has_boards())
        || node.children.iter().any(has_objects_with_boards)
}
