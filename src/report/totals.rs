//! Counts that add up over batches and inputs.

use super::checked::Analyses;
use crate::batch::Batch;
use crate::rule::bits::count;
use crate::rule::difficulty::Difficulty;
use crate::rule::status::Status;

#[derive(Clone, Debug, Default)]
pub struct Totals {
    by_status: [u64; Status::ALL.len()],
    /// It ends where no board has more.
    pub by_clues: Vec<u64>,
    pub by_difficulty: [u64; Difficulty::ALL.len()],
    pub solutions_checked: u64,
    pub skipped_lines: u64,
    pub bytes: u64,
}

impl Totals {
    pub fn of_batch(Batch { rows, verdicts, .. }: &Batch, analyses: &Analyses) -> Totals {
        let skipped_lines = rows.skipped_lines.into();
        let bytes = rows.settled as u64;
        let mut totals = Totals { skipped_lines, bytes, ..Totals::default() };
        for &status in Status::ALL {
            if totals.boards() == verdicts.statuses.len() as u64 {
                break;
            }
            totals.by_status[status as usize] = count(&verdicts.statuses, |it| it == status) as u64;
        }
        // Several tallies, so that boards with equal clues do not each wait for the sum before.
        let mut tallies = vec![[0u32; 4]; rows.boards.size.cells() + 1];
        let (fours, rest) = verdicts.clues.as_chunks::<4>();
        for four in fours {
            for (tally, &clues) in four.iter().enumerate() {
                tallies[usize::from(clues)][tally] += 1;
            }
        }
        for &clues in rest {
            tallies[usize::from(clues)][0] += 1;
        }
        totals.by_clues = tallies.iter().map(|four| four.iter().sum::<u32>().into()).collect();
        totals.by_clues[0] -= totals.count(Status::Malformed);
        for grade in (0..analyses.grades.len())
            .filter_map(|index| analyses.grade_if_valid(index, &verdicts.statuses))
        {
            totals.by_difficulty[grade as usize] += 1;
        }
        if rows.has_solutions {
            totals.solutions_checked =
                totals.boards() - totals.count(Status::Malformed) - totals.count(Status::Invalid);
        }
        totals
    }

    pub fn add(&mut self, other: &Totals) {
        self.by_clues.resize(self.by_clues.len().max(other.by_clues.len()), 0);
        add_each(&mut self.by_status, &other.by_status);
        add_each(&mut self.by_clues, &other.by_clues);
        add_each(&mut self.by_difficulty, &other.by_difficulty);
        self.solutions_checked += other.solutions_checked;
        self.skipped_lines += other.skipped_lines;
        self.bytes += other.bytes;
    }

    pub fn count(&self, status: Status) -> u64 {
        self.by_status[status as usize]
    }

    pub fn with_clues(&self, clues: usize) -> u64 {
        self.by_clues.get(clues).copied().unwrap_or(0)
    }

    pub fn boards(&self) -> u64 {
        self.by_status.iter().sum()
    }
}

pub fn add_each(sums: &mut [u64], counts: &[u64]) {
    for (sum, count) in sums.iter_mut().zip(counts) {
        *sum += count;
    }
}
