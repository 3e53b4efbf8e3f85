//! Tells whether dropping records would misalign lists that run side by side, as in
//! `{"id": [1, 2], "puzzle": ["...", "..."]}`.
//!
//! Two lists or maps run side by side if they have one parent, as many members and the same first key,
//! but hold different things. Two levels of ten puzzles each do not.

use std::collections::HashMap;

use super::scanner::{LONGEST_KEY, Scanner};
use crate::batch::Batch;
use crate::detect::names::{self, Fit};
use crate::rule::status::Status;

/// What a container holds, as bits, so that those of several containers can be joined.
const NO_RECORDS: u8 = 1;
const PUZZLES: u8 = 2;
const SOLUTIONS: u8 = 4;
const HAS_LOST_A_RECORD: u8 = 8;

#[derive(Default)]
pub struct ParallelLists {
    open: Vec<Container>,
    scanner: Scanner,
    is_misaligned: bool,
}

#[derive(Default)]
struct Container {
    is_object: bool,
    is_named_as_answers: bool,
    commas: u64,
    first_key: Option<Vec<u8>>,
    puzzles: u64,
    full_grids: u64,
    has_lost_a_record: bool,
    /// By their commas and first key: what the containers in it hold.
    children: HashMap<(u64, Option<Vec<u8>>), u8>,
}

impl ParallelLists {
    /// Follows the containers through the next batch, whose problem rows are dropped.
    pub fn are_misaligned_after(&mut self, batch: &Batch) -> bool {
        let (text, rows, mut from) = (batch.text(), &batch.rows, 0);
        for index in 0..rows.count() {
            let row = rows.row(index);
            self.follow(&text[from..row.start as usize]);
            from = row.end as usize;
            let Some(container) = self.open.last_mut() else { continue };
            if container.is_object && container.first_key.is_none() {
                let key = text[row.start as usize..from].split(|&byte| byte == b'"').nth(1);
                container.first_key = key.map(|key| key[..key.len().min(LONGEST_KEY)].into());
            }
            let (status, clues) = (batch.verdicts.statuses[index], batch.verdicts.clues[index]);
            let is_full = usize::from(clues) == rows.boards.size.cells();
            container.full_grids += u64::from(is_full);
            container.puzzles += u64::from(!is_full && status != Status::Malformed);
            container.has_lost_a_record |= status != Status::Valid;
        }
        self.follow(&text[from..rows.settled]);
        self.is_misaligned
    }

    /// Goes through well-formed text between records.
    fn follow(&mut self, text: &[u8]) {
        for &byte in text {
            match (byte, self.open.last_mut()) {
                _ if !self.scanner.feed(byte) => {}
                (b',', Some(container)) => container.commas += 1,
                (b':', Some(container)) => {
                    _ = container.first_key.get_or_insert_with(|| self.scanner.string.clone())
                }
                (b'[' | b'{', parent) => {
                    let key =
                        parent.filter(|it| it.is_object).map_or(&[][..], |_| &self.scanner.string);
                    let is_named_as_answers =
                        names::as_solution(key) > Fit::No || names::is_prediction(key);
                    self.open.push(Container {
                        is_object: byte == b'{',
                        is_named_as_answers,
                        ..Container::default()
                    });
                }
                (b']' | b'}', _) => self.close(),
                _ => {}
            }
        }
    }

    fn close(&mut self) {
        let (Some(closed), Some(parent)) = (self.open.pop(), self.open.last_mut()) else { return };
        let holds = match (closed.puzzles, closed.full_grids) {
            (0, 0) if !closed.has_lost_a_record => NO_RECORDS,
            (puzzles, grids) if closed.is_named_as_answers || grids > puzzles => SOLUTIONS,
            _ => PUZZLES,
        };
        // A container of further containers of records is no column.
        if closed.commas > 0 && closed.children.values().all(|&holds| holds == NO_RECORDS) {
            let alike = parent.children.entry((closed.commas, closed.first_key)).or_default();
            *alike |= holds | if closed.has_lost_a_record { HAS_LOST_A_RECORD } else { 0 };
            self.is_misaligned |= *alike & HAS_LOST_A_RECORD != 0 && alike.count_ones() > 2;
        }
    }
}
