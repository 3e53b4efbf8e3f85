//! A rule as a list of *units*: groups of cells in which no digit repeats.

use std::sync::Arc;

use super::cell::Unit;
use super::size::Size;

/// A well-known set of units that is added to the rows, columns and boxes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum NamedRule {
    /// No more units. Stating it settles the doubt whether another rule was meant.
    Classic,
    /// Both long diagonals.
    Diagonal,
    /// The four windows of a 9x9 board, which start at r2c2, r2c6, r6c2 and r6c6.
    Windoku,
    /// The cells that have the same place in their boxes.
    Disjoint,
}

impl NamedRule {
    /// Every named rule.
    pub const ALL: &'static [NamedRule] =
        &[NamedRule::Classic, NamedRule::Diagonal, NamedRule::Windoku, NamedRule::Disjoint];

    /// The word for it after `--rule`.
    pub fn name(self) -> &'static str {
        match self {
            NamedRule::Classic => "classic",
            NamedRule::Diagonal => "diagonal",
            NamedRule::Windoku => "windoku",
            NamedRule::Disjoint => "disjoint",
        }
    }

    /// The cells of each unit that it adds. `None` if it has no meaning at this size.
    fn units(self, size: Size) -> Option<Vec<Vec<u16>>> {
        let (side, high, wide) = (size.side(), size.box_rows(), size.box_columns());
        let count = match self {
            NamedRule::Classic => 0,
            NamedRule::Diagonal => 2,
            NamedRule::Windoku => (size == Size::NINE).then_some(4)?,
            NamedRule::Disjoint => side,
        };
        let is_in = |unit: usize, row: usize, column: usize| match self {
            NamedRule::Diagonal => column == [row, side - 1 - row][unit],
            NamedRule::Windoku => (row % 4).min(column % 4) > 0 && row / 4 * 2 + column / 4 == unit,
            _ => row % high * wide + column % wide == unit,
        };
        let cells_of = |unit: usize| {
            let cells = (0..size.cells()).filter(|cell| is_in(unit, cell / side, cell % side));
            cells.map(|cell| cell as u16).collect()
        };
        Some((0..count).map(cells_of).collect())
    }
}

/// Rows, columns, either boxes or jigsaw regions, and any extra units.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rule {
    pub size: Size,
    /// For a jigsaw, each cell's region. Regions are numbered from 0, as they first appear.
    pub regions: Option<Vec<u8>>,
    /// The diagonals and then the extra regions, each with its cells in reading order.
    pub extras: Arc<[(Unit, Vec<u16>)]>,
}

impl Rule {
    pub fn classic(size: Size) -> Rule {
        Rule { size, ..Rule::default() }
    }

    /// The classic rule with these added, each once. `None` if one has no meaning at this size.
    pub fn named(size: Size, names: &[NamedRule]) -> Option<Rule> {
        let mut rule = Rule::classic(size);
        for &name in NamedRule::ALL.iter().filter(|name| names.contains(name)) {
            let kind = if name == NamedRule::Diagonal { Unit::Diagonal } else { Unit::ExtraRegion };
            rule.add(kind, name.units(size)?)?;
        }
        Some(rule)
    }

    /// Adds units of one kind, numbered on from those that it has. `None` if that makes more than 255.
    pub fn add(&mut self, kind: fn(u8) -> Unit, units: Vec<Vec<u16>>) -> Option<()> {
        let mut extras = self.extras.to_vec();
        for cells in units {
            let number =
                (1..=u8::MAX).find(|&it| extras.iter().all(|(unit, _)| *unit != kind(it)))?;
            extras.push((kind(number), cells));
        }
        self.extras = extras.into();
        Some(())
    }

    pub fn is_classic(&self) -> bool {
        self.regions.is_none() && self.extras.is_empty()
    }

    /// A cell's row, its column, and its box or region, each counted from 0.
    pub fn units_of(&self, cell: usize) -> [usize; 3] {
        let [row, column, in_box] = self.size.units_of(cell);
        [row, column, self.regions.as_ref().map_or(in_box, |regions| regions[cell].into())]
    }

    /// Each cell's box or region.
    pub fn map(&self) -> Vec<u8> {
        (0..self.size.cells()).map(|cell| self.units_of(cell)[2] as u8).collect()
    }

    /// The cells of each unit: the rows, the columns, the boxes or regions, and the extra ones.
    pub fn units(&self) -> Vec<Vec<u16>> {
        let side = self.size.side();
        let mut units: Vec<_> = (0..3 * side).map(|_| Vec::with_capacity(side)).collect();
        for cell in 0..self.size.cells() {
            for (kind, unit) in self.units_of(cell).into_iter().enumerate() {
                units[kind * side + unit].push(cell as u16);
            }
        }
        units.extend(self.extra_units());
        units
    }

    /// The cells of each extra unit.
    pub fn extra_units(&self) -> impl Iterator<Item = Vec<u16>> {
        self.extras.iter().map(|(_, cells)| cells.clone())
    }
}

#[test]
fn named_rules_have_their_well_known_cells() {
    let units = |name: NamedRule, side| name.units(Size::new(side).unwrap());
    assert_eq!(units(NamedRule::Diagonal, 4).unwrap(), [[0, 5, 10, 15], [3, 6, 9, 12]]);
    assert_eq!(units(NamedRule::Disjoint, 6).unwrap()[4], [7, 10, 19, 22, 31, 34]);
    assert_eq!(units(NamedRule::Windoku, 9).unwrap()[1], [14, 15, 16, 23, 24, 25, 32, 33, 34]);
    assert_eq!(units(NamedRule::Windoku, 16), None);
}
