//! Knows which blocks of which sources can be read next.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::job::{Opened, Unopened};

/// A batch's place in the order of the results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// The source, and then 0 for itself or the number of its member.
    pub source: (usize, usize),
    pub block: u64,
    /// A block with too many rows gives several batches.
    pub piece: u32,
}

impl Position {
    const END: Position = Position::start_of((usize::MAX, 0));

    const fn start_of(source: (usize, usize)) -> Position {
        Position { source, block: 0, piece: 0 }
    }
}

/// How to come by a block.
pub enum Fetch<'a> {
    First(Unopened<'a>),
    Later(Arc<Opened<'a>>, u64),
}

enum SourceState<'a> {
    Waiting(Unopened<'a>),
    Opening,
    /// The blocks from `next` up to `known` can be fetched now.
    Open {
        opened: Arc<Opened<'a>>,
        next: u64,
        known: u64,
    },
}

/// The sources whose last block has not been joined yet.
pub struct Queue<'a>(BTreeMap<(usize, usize), SourceState<'a>>);

impl<'a> Queue<'a> {
    pub fn new(sources: Vec<Unopened<'a>>) -> Queue<'a> {
        Queue(
            sources
                .into_iter()
                .enumerate()
                .map(|(index, it)| ((index, 0), SourceState::Waiting(it)))
                .collect(),
        )
    }

    /// The earliest block that can be fetched. Without `look_ahead`, it must be of the first source.
    /// `next_to_deliver` tells whether a pipe's turn has come.
    pub fn take(
        &mut self,
        look_ahead: bool,
        next_to_deliver: Position,
    ) -> Option<(Position, Fetch<'a>)> {
        for (&source, state) in self.0.iter_mut().take(if look_ahead { usize::MAX } else { 1 }) {
            let start = Position::start_of(source);
            match state {
                SourceState::Open { opened, next, known } if *next < *known => {
                    *next += 1;
                    return Some((
                        Position { block: *next - 1, ..start },
                        Fetch::Later(opened.clone(), *next - 1),
                    ));
                }
                SourceState::Open { .. } | SourceState::Opening => {}
                SourceState::Waiting(it)
                    if !it.source.can_open_early() && next_to_deliver != start =>
                {
                    return None;
                }
                SourceState::Waiting(_) => match std::mem::replace(state, SourceState::Opening) {
                    SourceState::Waiting(unopened) => return Some((start, Fetch::First(unopened))),
                    _ => unreachable!("it was waiting"),
                },
            }
        }
        None
    }

    /// Learns from a fetched block what can follow it.
    pub fn fetched(
        &mut self,
        at: Position,
        opened: &Arc<Opened<'a>>,
        is_last: bool,
        members: Vec<Unopened<'a>>,
    ) {
        let Some(state) = self.0.get_mut(&at.source) else { return };
        if let (SourceState::Opening, Some(dump)) = (&state, &opened.dump) {
            *state = SourceState::Open {
                opened: opened.clone(),
                next: 1,
                known: dump.reader.independent_blocks(),
            };
        }
        if let SourceState::Open { known, .. } = state {
            *known = if is_last { (at.block + 1).min(*known) } else { (at.block + 2).max(*known) };
        }
        self.0.extend(
            members
                .into_iter()
                .zip(1..)
                .map(|(it, member)| ((at.source.0, member), SourceState::Waiting(it))),
        );
    }

    /// Forgets the first source, and returns where the next one starts.
    pub fn finish_first(&mut self) -> Position {
        self.0.pop_first();
        self.0.keys().next().map_or(Position::END, |&source| Position::start_of(source))
    }
}
