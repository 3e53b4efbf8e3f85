//! Revises a batch's verdicts for a rule other than the classic one.

use std::borrow::Cow;

use super::Batch;
use super::fields::{Fields, Record};
use crate::rule::bits::ones;
use crate::rule::cell::fills_in;
use crate::rule::kernel::any_rule::RuleTask;
use crate::rule::kernel::{Kernel, LANES};
use crate::rule::size::{MAX_CELLS, Size};
use crate::rule::status::Status;
use crate::rule::units::Rule;
use crate::spelling::alphabet::Alphabet;
use crate::spelling::map;
use crate::spelling::parse_error::ParseError;

impl Batch {
    /// Whether every row is 9x9 and under the classic rule, which the quickest code is for.
    #[inline]
    pub fn is_classic_nine(&self) -> bool {
        self.rows.boards.size == Size::NINE && self.is_classic()
    }

    #[inline]
    fn is_classic(&self) -> bool {
        self.rule.is_classic() && self.rows.maps.count() == 0
    }

    /// The rule for a row that is not malformed: the batch's, with any regions of the row's own.
    pub fn rule_of(&self, index: usize) -> Cow<'_, Rule> {
        match self.own_regions(index) {
            Some(Ok(regions)) => Cow::Owned(Rule { regions: Some(regions), ..self.rule.clone() }),
            _ => Cow::Borrowed(&self.rule),
        }
    }

    fn own_regions(&self, index: usize) -> Option<Result<Vec<u8>, ParseError>> {
        let text = self.rows.maps.all().field(index);
        (!text.is_empty()).then(|| map::regions(text, &self.map_alphabet))
    }

    /// Gives every row its verdict under this rule.
    pub fn judge_under(&mut self, kernel: Kernel, rule: &Rule) {
        self.judge(kernel);
        self.rule.clone_from(rule);
        if self.is_classic() {
            return;
        } else if self.map_alphabet.size() != rule.size {
            self.map_alphabet = Alphabet::usual(rule.size);
        }
        for index in self.revise_verdicts(kernel) {
            if let (Some(Err(error)), Ok(_)) = (self.own_regions(index), self.board(index)) {
                self.mark_malformed(index, error);
            }
        }
    }

    /// Runs the kernel for other rules over all rows. Returns those whose maps are bad.
    fn revise_verdicts(&mut self, kernel: Kernel) -> Vec<usize> {
        static EMPTY: [u8; MAX_CELLS] = [b'.'; MAX_CELLS];
        let Batch { block, rows, verdicts, rule, map_alphabet, .. } = self;
        let (size, source) = (rule.size, rows.boards.source(block.text()));
        let mut maps =
            (rows.maps.count() > 0).then(|| MapLanes::new(&rows.maps, map_alphabet, rule));
        // The classic verdict has the rows, columns and boxes. It is of no use for a jigsaw.
        let is_jigsaw = maps.is_some() || rule.regions.is_some();
        let mut units = if is_jigsaw { rule.units() } else { rule.extra_units().collect() };
        if maps.is_some() {
            units.drain(2 * size.side()..3 * size.side());
        }
        let [mut boards, mut solutions] = [[&EMPTY[..size.cells()]; LANES]; 2];
        let (room, mut bad_maps) = (&mut verdicts.room, Vec::new());
        for first in (0..rows.count()).step_by(LANES) {
            let in_use = u32::MAX >> (first + LANES).saturating_sub(rows.count());
            let maps = maps.as_mut().map(|maps| maps.starting_at(first));
            rows.gather(source, first, size.cells(), |row| row.board, &mut boards);
            let task = RuleTask { size, units: &units, boards: &boards, maps: maps.as_ref() };
            let (scan, mut wrong) = (kernel.scan_rule(task, room), 0);
            if rows.has_solutions {
                rows.gather(source, first, size.cells(), |row| row.solution, &mut solutions);
                wrong = kernel.scan_rule(RuleTask { boards: &solutions, ..task }, room).repeats;
                for lane in ones(if is_jigsaw { in_use } else { 0 }) {
                    wrong |= u32::from(!fills_in(boards[lane], solutions[lane])) << lane;
                }
            }
            for lane in ones(in_use & if is_jigsaw { !0 } else { scan.repeats | wrong }) {
                let status = &mut verdicts.statuses[first + lane];
                *status = match *status {
                    Status::Malformed => continue,
                    Status::Invalid if !is_jigsaw => continue,
                    _ if scan.repeats >> lane & 1 == 1 => Status::Invalid,
                    _ if wrong >> lane & 1 == 1 => Status::BadSolution,
                    _ => Status::Valid,
                };
            }
            bad_maps.extend(ones(scan.bad_maps & in_use).map(|lane| first + lane));
        }
        bad_maps
    }
}

/// Gives the kernel the rows' maps, with a byte for each cell.
struct MapLanes<'a> {
    texts: Record<'a>,
    are_ascii: bool,
    alphabet: &'a Alphabet,
    /// The map for a row that has none.
    usual: Vec<u8>,
    /// For each lane, room for a map that is spelled in some other way.
    room: Vec<u8>,
}

impl<'a> MapLanes<'a> {
    fn new(maps: &'a Fields, alphabet: &'a Alphabet, rule: &Rule) -> MapLanes<'a> {
        let (usual, room) = (rule.map(), vec![0; LANES * rule.size.cells()]);
        MapLanes { texts: maps.all(), are_ascii: maps.is_ascii(), alphabet, usual, room }
    }

    /// A map that cannot be read becomes one huge region, which the kernel reports.
    fn starting_at(&mut self, first: usize) -> [&[u8]; LANES] {
        let mut lanes = [&self.usual[..]; LANES];
        let rooms = self.room.chunks_exact_mut(self.usual.len());
        for ((lane, room), index) in lanes.iter_mut().zip(rooms).zip(first..) {
            let text = self.texts.field(index);
            if text.len() == room.len() && (self.are_ascii || text.is_ascii()) {
                *lane = text;
            } else if !text.is_empty() {
                match map::regions(text, self.alphabet) {
                    Ok(regions) => room.copy_from_slice(&regions),
                    Err(_) => room.fill(0),
                }
                *lane = room;
            }
        }
        lanes
    }
}
