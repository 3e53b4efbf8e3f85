//! A board as an exact-cover problem, and what follows from it without a guess.
//!
//! A *candidate* is a digit in a cell. It belongs to four *constraints*, each of which wants exactly one of
//! its candidates: the cell needs a digit, and the digit needs a place in the row, the column and the box.
//! An extra unit adds a constraint for each digit. If the unit is too small for all digits, its constraints
//! are *optional*: they want at most one candidate.
//!
//! The state is one mask for each constraint, with a bit for each candidate that is left.

use crate::rule::bits::ones;
use crate::rule::cell::{character_of, digit_of};
use crate::rule::size::Size;
use crate::rule::units::Rule;

#[derive(Clone, Copy, Default)]
pub struct Candidate {
    pub cell: u16,
    /// From 0.
    pub digit: u8,
}

/// What is the same for all boards under one rule. The constraints are numbered by cell, and then by unit and
/// digit. The units are the rows, the columns, the boxes or regions, and the extra ones, from large to small.
pub struct Geometry {
    pub size: Size,
    /// How many constraints come before the optional ones.
    pub required: usize,
    /// By cell, for its three usual units: that unit's first constraint, and the cell's place in the unit.
    units: Vec<[(u16, u8); 3]>,
    /// By cell, the first constraint and the place for each extra unit. It is empty if the rule has none.
    extra_units: Vec<Vec<(u16, u8)>>,
    /// By constraint: its digit, and where its unit's cells start in `cells_of_units`.
    constraints: Vec<(u8, u16)>,
    cells_of_units: Vec<u16>,
    /// The constraints that can have locked candidates, which takes boxes.
    lockable: std::ops::Range<usize>,
    /// By kind of unit and place in it: the places that it shares with each of the two other kinds of unit.
    /// A row and a column share just one, so those masks are never used.
    shared: [[[u32; 3]; 32]; 3],
}

impl Geometry {
    pub fn new(rule: &Rule) -> Geometry {
        let (size, side, cells) = (rule.size, rule.size.side(), rule.size.cells());
        let mut extras: Vec<_> = rule.extras.iter().map(|(_, cells)| cells).collect();
        extras.sort_by_key(|unit| side - unit.len());
        let unit_count = 3 * side + extras.len();
        let mut geometry = Geometry {
            size,
            required: 4 * cells + side * extras.iter().filter(|unit| unit.len() == side).count(),
            units: Vec::with_capacity(cells),
            extra_units: vec![Vec::new(); if extras.is_empty() { 0 } else { cells }],
            constraints: vec![(0, 0); cells + unit_count * side],
            cells_of_units: vec![0; unit_count * side],
            lockable: if rule.regions.is_none() { cells..4 * cells } else { 0..0 },
            shared: [[[0; 3]; 32]; 3],
        };
        // A jigsaw needs a geometry for each board, so no list is made of each unit's cells.
        let mut next_place = vec![0u8; unit_count];
        let mut join = |unit: usize, cell: usize| {
            let (first, place) = (unit * side, next_place[unit]);
            next_place[unit] += 1;
            geometry.cells_of_units[first + usize::from(place)] = cell as u16;
            ((cells + first) as u16, place)
        };
        for cell in 0..cells {
            let [row, column, region] = rule.units_of(cell);
            geometry.units.push([row, side + column, 2 * side + region].map(|it| join(it, cell)));
        }
        for (members, unit) in extras.into_iter().zip(3 * side..) {
            for cell in members.iter().copied().map(usize::from) {
                geometry.extra_units[cell].push(join(unit, cell));
            }
        }
        for (unit, of_unit) in geometry.constraints[cells..].chunks_mut(side).enumerate() {
            for (constraint, digit) in of_unit.iter_mut().zip(0..) {
                *constraint = (digit, (unit * side) as u16);
            }
        }
        let crossings = [(0, 2), (1, 2), (2, 0), (2, 1)];
        for (kind, other) in crossings.into_iter().filter(|_| rule.regions.is_none()) {
            let first_unit = &geometry.cells_of_units[kind * cells..];
            let unit_of = |place: usize| geometry.units[usize::from(first_unit[place])][other].0;
            for place in 0..side {
                geometry.shared[kind][place][other] =
                    (0..side).filter(|&it| unit_of(it) == unit_of(place)).map(|it| 1 << it).sum();
            }
        }
        geometry
    }

    /// The candidate that this bit of a constraint's mask stands for.
    #[inline(always)]
    pub fn candidate(&self, constraint: usize, bit: usize) -> Candidate {
        if constraint < self.units.len() {
            return Candidate { cell: constraint as u16, digit: bit as u8 };
        }
        let (digit, first_cell) = self.constraints[constraint];
        Candidate { cell: self.cells_of_units[usize::from(first_cell) + bit], digit }
    }

    /// Visits the first constraint of each unit that the cell lies in, with the cell's place there.
    #[inline(always)]
    fn for_each_unit_of(&self, cell: usize, mut visit: impl FnMut(usize, u8)) {
        for (first, place) in self.units[cell] {
            visit(first.into(), place);
        }
        for &(first, place) in self.extra_units.get(cell).map_or(&[][..], Vec::as_slice) {
            visit(first.into(), place);
        }
    }

    /// A candidate's four usual constraints, each with its bit there.
    #[inline(always)]
    fn constraints_of(&self, Candidate { cell, digit }: Candidate) -> [(usize, u32); 4] {
        let [row, column, block] = self.units[usize::from(cell)];
        let of_unit = |(first, place): (u16, u8)| {
            (usize::from(first) + usize::from(digit), 1 << (place % 32))
        };
        [(cell.into(), 1 << (digit % 32)), of_unit(row), of_unit(column), of_unit(block)]
    }

    /// A candidate's constraints in extra units, each with its bit there.
    #[inline(always)]
    fn extra_constraints_of(
        &self,
        Candidate { cell, digit }: Candidate,
    ) -> impl Iterator<Item = (usize, u32)> {
        let units = self.extra_units.get(usize::from(cell)).map_or(&[][..], Vec::as_slice);
        units
            .iter()
            .map(move |&(first, place)| (usize::from(first) + usize::from(digit), 1 << place))
    }

    /// The board, once every cell has one candidate.
    pub fn solution(&self, masks: &[u32]) -> Vec<u8> {
        masks[..self.units.len()]
            .iter()
            .map(|mask| character_of(mask.trailing_zeros() as u8 + 1))
            .collect()
    }
}

/// The constraint that has lost its last candidate.
pub struct DeadEnd(pub usize);

/// Works out the consequences of placing and removing candidates.
pub struct Propagator<'a> {
    geometry: &'a Geometry,
    /// Constraints that are down to one candidate, which is still to be placed.
    singles: Vec<u16>,
    /// Constraints of units whose few candidates may all lie in another unit too.
    narrow: Vec<u16>,
}

impl<'a> Propagator<'a> {
    pub fn new(geometry: &'a Geometry) -> Propagator<'a> {
        Propagator { geometry, singles: Vec::with_capacity(256), narrow: Vec::with_capacity(256) }
    }

    /// The masks of a valid board. [`settle`](Self::settle) must follow.
    #[inline(always)]
    pub fn start(&mut self, board: &[u8]) -> Result<Vec<u32>, DeadEnd> {
        let geometry = self.geometry;
        // By a unit's first constraint: the digits that it has.
        let mut used = vec![0u32; geometry.constraints.len()];
        let clue_bit = |cell: usize| 1u32 << digit_of(board[cell]) >> 1;
        for cell in 0..board.len() {
            geometry.for_each_unit_of(cell, |first, _| used[first] |= clue_bit(cell));
        }
        let mut masks = vec![0; used.len()];
        for cell in 0..board.len() {
            let mut taken = 0;
            geometry.for_each_unit_of(cell, |first, _| taken |= used[first]);
            let free = !taken & ((1 << geometry.size.side()) - 1);
            let digits = if clue_bit(cell) == 0 { free } else { clue_bit(cell) };
            masks[cell] = digits;
            for digit in ones(digits) {
                geometry.for_each_unit_of(cell, |first, place| masks[first + digit] |= 1 << place);
            }
        }
        for (constraint, &mask) in masks[..geometry.required].iter().enumerate() {
            self.note(constraint, mask)?;
        }
        let is_open = |&single: &u16| {
            let candidate = geometry
                .candidate(single.into(), masks[usize::from(single)].trailing_zeros() as usize);
            digit_of(board[usize::from(candidate.cell)]) == 0
        };
        self.singles.retain(is_open);
        Ok(masks)
    }

    /// Notes what a constraint's new mask calls for.
    #[inline(always)]
    fn note(&mut self, constraint: usize, mask: u32) -> Result<(), DeadEnd> {
        if mask == 0 {
            self.singles.clear();
            self.narrow.clear();
            return Err(DeadEnd(constraint));
        }
        let left = mask.count_ones();
        push_if(left == 1, &mut self.singles, constraint);
        if self.geometry.lockable.contains(&constraint) {
            push_if((2..=3).contains(&left), &mut self.narrow, constraint);
        }
        Ok(())
    }

    /// Takes a candidate out of its constraints, if it is still there.
    #[inline(always)]
    pub fn remove(&mut self, masks: &mut [u32], candidate: Candidate) -> Result<(), DeadEnd> {
        if masks[usize::from(candidate.cell)] >> candidate.digit & 1 == 1 {
            for (constraint, bit) in self.geometry.constraints_of(candidate) {
                masks[constraint] &= !bit;
                self.note(constraint, masks[constraint])?;
            }
            for (constraint, bit) in self.geometry.extra_constraints_of(candidate) {
                masks[constraint] &= !bit;
                if constraint < self.geometry.required {
                    self.note(constraint, masks[constraint])?;
                }
            }
        }
        Ok(())
    }

    /// Removes all that shares a constraint with the candidate.
    #[inline(always)]
    pub fn place(&mut self, masks: &mut [u32], candidate: Candidate) -> Result<(), DeadEnd> {
        for (constraint, bit) in self.geometry.constraints_of(candidate) {
            for other in ones(masks[constraint] & !bit) {
                self.remove(masks, self.geometry.candidate(constraint, other))?;
            }
        }
        for (constraint, bit) in self.geometry.extra_constraints_of(candidate) {
            for other in ones(masks[constraint] & !bit) {
                self.remove(masks, self.geometry.candidate(constraint, other))?;
            }
        }
        Ok(())
    }

    /// Places every single and uses every locked candidate, until there are none left.
    #[inline(always)]
    pub fn settle(&mut self, masks: &mut [u32]) -> Result<(), DeadEnd> {
        loop {
            if let Some(single) = self.singles.pop().map(usize::from) {
                self.place(
                    masks,
                    self.geometry.candidate(single, masks[single].trailing_zeros() as usize),
                )?;
            } else if let Some(narrow) = self.narrow.pop() {
                self.use_locked_candidates(masks, narrow.into())?;
            } else {
                return Ok(());
            }
        }
    }

    /// If a digit's places in a row all lie in one box, it has no other place in that box. The same goes
    /// for a column, and the other way round.
    #[inline(always)]
    fn use_locked_candidates(
        &mut self,
        masks: &mut [u32],
        constraint: usize,
    ) -> Result<(), DeadEnd> {
        let (geometry, mask, cells) = (self.geometry, masks[constraint], self.geometry.units.len());
        let (place, kind) = (
            mask.trailing_zeros() as usize % 32,
            usize::from(constraint >= 2 * cells) + usize::from(constraint >= 3 * cells),
        );
        let is_inside = |&other: &usize| mask & !geometry.shared[kind][place][other] == 0;
        if let Some(other) = (0..3).find(is_inside) {
            let (crossing, bit) =
                geometry.constraints_of(geometry.candidate(constraint, place))[1 + other];
            for outside in ones(
                masks[crossing] & !geometry.shared[other][bit.trailing_zeros() as usize % 32][kind],
            ) {
                self.remove(masks, geometry.candidate(crossing, outside))?;
            }
        }
        Ok(())
    }
}

/// The condition is a coin toss, so the entry is always pushed and then cut off again, without a branch.
#[inline(always)]
fn push_if(is_wanted: bool, list: &mut Vec<u16>, constraint: usize) {
    let length = list.len() + usize::from(is_wanted);
    list.push(constraint as u16);
    list.truncate(length);
}
