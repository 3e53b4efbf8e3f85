//! Counts that add up over batches and inputs.

use super::checked::Analyses;
use crate::read::batch::Batch;
use crate::rule::bits::count;
use crate::rule::difficulty::Difficulty;
use crate::rule::status::Status;

#[derive(Clone, Debug)]
pub struct Totals {
    by_status: [u64; Status::ALL.len()],
    pub by_clues: [u64; 82],
    pub by_difficulty: [u64; Difficulty::ALL.len()],
    pub solutions_checked: u64,
    pub skipped_lines: u64,
    pub bytes: u64,
}

impl Default for Totals {
    fn default() -> Totals {
        Totals {
            by_status: Default::default(),
            by_clues: [0; 82],
            by_difficulty: Default::default(),
            solutions_checked: 0,
            skipped_lines: 0,
            bytes: 0,
        }
    }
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
        let mut tallies = [[0u32; 128]; 4];
        let (fours, rest) = verdicts.clues.as_chunks::<4>();
        for four in fours {
            tallies
                .iter_mut()
                .zip(four)
                .for_each(|(tally, &clues)| tally[usize::from(clues) % 128] += 1);
        }
        rest.iter().for_each(|&clues| tallies[0][usize::from(clues)] += 1);
        totals.by_clues =
            std::array::from_fn(|clues| tallies.iter().map(|tally| u64::from(tally[clues])).sum());
        totals.by_clues[0] -= totals.count(Status::Malformed);
        analyses
            .grades
            .iter()
            .flatten()
            .for_each(|&grade| totals.by_difficulty[grade as usize] += 1);
        if verdicts.with_solutions {
            totals.solutions_checked =
                totals.boards() - totals.count(Status::Malformed) - totals.count(Status::Invalid);
        }
        totals
    }

    pub fn add(&mut self, other: &Totals) {
        self.by_status.iter_mut().zip(other.by_status).for_each(|(sum, count)| *sum += count);
        self.by_clues.iter_mut().zip(other.by_clues).for_each(|(sum, count)| *sum += count);
        self.by_difficulty
            .iter_mut()
            .zip(other.by_difficulty)
            .for_each(|(sum, count)| *sum += count);
        self.solutions_checked += other.solutions_checked;
        self.skipped_lines += other.skipped_lines;
        self.bytes += other.bytes;
    }

    pub fn count(&self, status: Status) -> u64 {
        self.by_status[status as usize]
    }

    pub fn boards(&self) -> u64 {
        self.by_status.iter().sum()
    }
}
