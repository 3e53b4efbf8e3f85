//! Counts rows by the value that they have for a file, a number of clues or a column.

use foldhash::HashMap;

use super::checked::Checked;
use crate::error::ErrorKind;
use crate::escape::printable;
use crate::rule::difficulty::Difficulty;
use crate::rule::status::Status;
use crate::stated::Column;

const MAX_GROUPS: usize = 100_000;

/// What puts rows into one [`Group`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GroupBy {
    /// The name of their input.
    File,
    /// Their number of clues, which is empty for a malformed row.
    Clues,
    /// Their value in this column of the input.
    Column(Column),
}

/// The rows that share a value.
///
/// ```
/// use ninefold::{Check, GroupBy, Input, Options, Status};
///
/// let dump = format!("11{0}\n12{0}\n..{0}\n", ".".repeat(79));
/// let mut options = Options::default();
/// options.by = Some(GroupBy::Clues);
/// let summary = Check::new(options).run([Input::reader("dump", dump.as_bytes())])?;
/// let group = &summary.groups()[1];
/// assert_eq!((group.value(), group.boards(), group.count(Status::Invalid)), ("2", 2, 1));
/// # Ok::<(), ninefold::Incomplete>(())
/// ```
#[derive(Clone, Debug)]
pub struct Group {
    value: String,
    counts: Counts,
}

impl Group {
    /// The value, safe to print.
    pub fn value(&self) -> &str {
        &self.value
    }

    /// How many rows have it, malformed ones included.
    pub fn boards(&self) -> u64 {
        self.counts.by_status.iter().sum()
    }

    /// How many of them have this status.
    pub fn count(&self, status: Status) -> u64 {
        self.counts.by_status[status as usize]
    }

    /// How many have this grade, if [`Options::with_difficulty`](crate::Options) was set.
    pub fn graded(&self, difficulty: Difficulty) -> u64 {
        self.counts.by_difficulty[difficulty as usize]
    }
}

#[derive(Clone, Debug, Default)]
struct Counts {
    by_status: [u64; Status::ALL.len()],
    by_difficulty: [u64; Difficulty::ALL.len()],
}

/// The groups of one batch, as they first came. Each is known by its first row, so no value is copied.
#[derive(Default)]
pub struct BatchGroups(Vec<(usize, Counts)>);

impl BatchGroups {
    pub fn count(&mut self, checked: &Checked, by: &GroupBy) {
        let verdicts = &checked.batch.verdicts;
        match by {
            GroupBy::File => self.count_by(checked, |_| ()),
            GroupBy::Clues => self.count_by(checked, |row| {
                (verdicts.statuses[row] != Status::Malformed).then_some(verdicts.clues[row])
            }),
            GroupBy::Column(_) => self.count_by(checked, last_carried(checked)),
        }
    }

    fn count_by<Key: Eq + std::hash::Hash>(
        &mut self,
        checked: &Checked,
        key_of: impl Fn(usize) -> Key,
    ) {
        self.0.clear();
        let mut indices = HashMap::with_capacity_and_hasher(256, Default::default());
        for (row, &status) in checked.batch.verdicts.statuses.iter().enumerate() {
            let index = *indices.entry(key_of(row)).or_insert_with(|| {
                self.0.push((row, Counts::default()));
                self.0.len() - 1
            });
            let counts = &mut self.0[index].1;
            counts.by_status[status as usize] += 1;
            if let Some(grade) =
                checked.analyses.grade_if_valid(row, &checked.batch.verdicts.statuses)
            {
                counts.by_difficulty[grade as usize] += 1;
            }
        }
    }
}

/// Gives each row's value in the column to group by, which is carried after those for the results.
fn last_carried<'a>(checked: &Checked<'a>) -> impl Fn(usize) -> &'a [u8] {
    let rows = &checked.batch.rows;
    let (fields, columns) = (rows.carried.all(), rows.carried.count() / rows.count().max(1));
    move |row| fields.field(((row + 1) * columns).wrapping_sub(1))
}

/// The groups of a whole run.
#[derive(Default)]
pub struct Groups {
    indices: HashMap<Box<[u8]>, usize>,
    groups: Vec<Group>,
}

impl Groups {
    pub fn add(
        &mut self,
        batch: &BatchGroups,
        checked: &Checked,
        by: &GroupBy,
    ) -> Result<(), ErrorKind> {
        let (verdicts, mut digits) = (&checked.batch.verdicts, itoa::Buffer::new());
        let carried = last_carried(checked);
        for (row, counts) in &batch.0 {
            let value = match by {
                GroupBy::File => checked.origin.name.as_bytes(),
                GroupBy::Clues if verdicts.statuses[*row] == Status::Malformed => b"",
                GroupBy::Clues => digits.format(verdicts.clues[*row]).as_bytes(),
                GroupBy::Column(_) => carried(*row),
            };
            if let Some(&index) = self.indices.get(value) {
                let sums = &mut self.groups[index].counts;
                super::totals::add_each(&mut sums.by_status, &counts.by_status);
                super::totals::add_each(&mut sums.by_difficulty, &counts.by_difficulty);
            } else if self.groups.len() < MAX_GROUPS {
                self.indices.insert(value.into(), self.groups.len());
                self.groups.push(Group { value: printable(value), counts: counts.clone() });
            } else {
                *self = Groups::default();
                return Err(ErrorKind::TooManyGroups);
            }
        }
        Ok(())
    }

    /// Numbers come first, by their size. Other values follow as they first came.
    pub fn into_sorted(self) -> Vec<Group> {
        let number = |group: &Group| group.value.parse().ok().filter(|it: &f64| it.is_finite());
        let mut keyed: Vec<(f64, Group)> = self
            .groups
            .into_iter()
            .map(|group| (number(&group).unwrap_or(f64::INFINITY), group))
            .collect();
        keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
        keyed.into_iter().map(|(_, group)| group).collect()
    }
}
