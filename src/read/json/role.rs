//! What a value is to the walk, once the records' keys are known.

use super::outline::{Node, NodeKind};
use super::record::Schema;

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
    if node.is_board()
        || schema.is_some_and(|schema| schema.record_paths().any(|path| has_path(node, path)))
    {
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
        _ if schema.is_some() && node.is_whole && records.all(|(child, _)| child.is_board()) => {
            ValueRole::Record
        }
        _ => ValueRole::Collection,
    }
}

/// Whether the path leads to a value, and that is not a container of further records.
fn has_path(node: &Node, path: &[Vec<u8>]) -> bool {
    let Some((key, rest)) = path.split_first() else {
        return !has_objects_with_boards(node) && (node.is_whole || node.children.is_empty());
    };
    node.kind == NodeKind::Object
        && node.children.iter().any(|member| member.key == *key && has_path(member, rest))
}

fn has_objects_with_boards(node: &Node) -> bool {
    (node.kind == NodeKind::Object && node.has_boards())
        || node.children.iter().any(has_objects_with_boards)
}
