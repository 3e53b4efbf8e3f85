//! Revises a batch's verdicts for a rule other than the classic one.

use std::borrow::Cow;

use super::Batch;
use super::rows::RowList;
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
        let (has_maps, side) = (self.rows.maps.count() > 0, rule.size.side());
        // The classic verdict has the rows, columns and boxes. It is of no use for a jigsaw.
        let (mut units, is_jigsaw) = (rule.units(), has_maps || rule.regions.is_some());
        units.drain(if has_maps {
            2 * side..3 * side
        } else {
            0..3 * side * usize::from(!is_jigsaw)
        });
        let (usual_map, mut room) = (rule.map(), Vec::new());
        for first in (0..self.rows.count()).step_by(LANES) {
            let in_use = u32::MAX >> (first + LANES).saturating_sub(self.rows.count());
            let maps: Vec<_> = ones(if has_maps { in_use } else { 0 })
                .map(|lane| self.map_for_the_kernel(first + lane, &usual_map))
                .collect();
            let maps =
                has_maps.then(|| std::array::from_fn(|lane| &*maps[lane.min(maps.len() - 1)]));
            let [boards, solutions] = lanes(&self.rows, self.block.text(), first);
            let task =
                RuleTask { size: rule.size, units: &units, boards: &boards, maps: maps.as_ref() };
            let scan = kernel.scan_rule(task, &mut room);
            let mut wrong = 0;
            if self.rows.has_solutions {
                wrong =
                    kernel.scan_rule(RuleTask { boards: &solutions, ..task }, &mut room).repeats;
                for lane in ones(if is_jigsaw { in_use } else { 0 }) {
                    wrong |= u32::from(!fills_in(boards[lane], solutions[lane])) << lane;
                }
            }
            for lane in ones(in_use & if is_jigsaw { !0 } else { scan.repeats | wrong }) {
                let status = &mut self.verdicts.statuses[first + lane];
                *status = match *status {
                    Status::Malformed => continue,
                    Status::Invalid if !is_jigsaw => continue,
                    _ if scan.repeats >> lane & 1 == 1 => Status::Invalid,
                    _ if wrong >> lane & 1 == 1 => Status::BadSolution,
                    _ => Status::Valid,
                };
            }
            for index in ones(scan.bad_maps & in_use).map(|lane| first + lane) {
                if let (Some(Err(error)), Ok(_)) = (self.own_regions(index), self.board(index)) {
                    self.mark_malformed(index, error);
                }
            }
        }
    }

    /// A byte for each cell. A map that cannot be read becomes one huge region, which the kernel reports.
    #[inline]
    fn map_for_the_kernel<'a>(&'a self, index: usize, usual: &'a [u8]) -> Cow<'a, [u8]> {
        let text = self.rows.maps.all().field(index);
        if text.len() == usual.len() && text.is_ascii() {
            return text.into();
        }
        let read =
            |regions: Result<Vec<u8>, _>| regions.unwrap_or_else(|_| vec![0; usual.len()]).into();
        self.own_regions(index).map_or(usual.into(), read)
    }
}

/// The boards and the solutions of the rows from `first` on.
#[inline]
fn lanes<'a>(rows: &'a RowList, text: &'a [u8], first: usize) -> [[&'a [u8]; LANES]; 2] {
    static EMPTY: [u8; MAX_CELLS] = [b'.'; MAX_CELLS];
    let (source, cells) = (rows.boards.source(text), rows.boards.size.cells());
    let [mut boards, mut solutions] = [[&EMPTY[..cells]; LANES]; 2];
    rows.gather(source, first, cells, |row| row.board, &mut boards);
    if rows.has_solutions {
        rows.gather(source, first, cells, |row| row.solution, &mut solutions);
    }
    [boards, solutions]
}
