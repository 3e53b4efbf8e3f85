//! Scores predictions in memory: by the rule, and against labels.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::direct::in_batches;
use super::options::Options;
use crate::allocation::filled;
use crate::batch::Batch;
use crate::batch::boards::Slot;
use crate::error::Error;
use crate::format::memory::Boards;
use crate::report::solution_problem::SolutionProblem;
use crate::rule::bits::all;
use crate::rule::cell::{Cells, is_clue};
use crate::rule::kernel::window::WINDOW;
use crate::rule::kernel::{EMPTY_BOARD, Kernel, LANES};
use crate::rule::reason::Reason;
use crate::rule::status::Status;

/// How predictions do, with an entry in each column for each. See [`Boards::score`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scores {
    /// [`Status::Valid`] if the prediction solves its puzzle, whether or not it is the label.
    pub statuses: Vec<Status>,
    /// Why it does not.
    pub reasons: Vec<Option<Reason>>,
    /// The puzzle's blanks, or 0 if it is malformed.
    pub blanks: Vec<u32>,
    /// The cells in which the prediction has the label's digit. All 0 without labels.
    pub cells_right: Vec<u32>,
    /// The right cells that are blanks of the puzzle.
    pub blanks_right: Vec<u32>,
    /// The index of the first label that is no full grid although its puzzle is well-formed.
    pub first_bad_label: Option<usize>,
}

/// The columns' entries for one batch.
struct ScoreStretch<'a> {
    statuses: &'a mut [Status],
    reasons: &'a mut [Option<Reason>],
    blanks: &'a mut [u32],
    cells_right: &'a mut [u32],
    blanks_right: &'a mut [u32],
}

impl Boards<'_> {
    /// Scores a prediction for each of these puzzles, and counts its right cells if there are labels. A symbol
    /// that is no digit is one wrong cell. A prediction with too many cells or too few has none right.
    ///
    /// ```
    /// use ninefold::{Alphabet, Boards, Options, Size, Status};
    ///
    /// let mut options = Options::default();
    /// options.alphabet = Alphabet::usual(Size::new(4).unwrap());
    /// let [puzzles, predictions, labels] = [["12343412........"], ["1234341243212143"], ["1234341221434321"]];
    /// let labels = Boards::texts(&labels);
    /// let scores = Boards::texts(&puzzles).score(&Boards::texts(&predictions), Some(&labels), &options)?;
    /// assert_eq!((scores.statuses[0], scores.cells_right[0], scores.blanks_right[0]), (Status::Valid, 8, 0));
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`validate`](Self::validate), and if the counts of boards differ.
    pub fn score(
        &self,
        predictions: &Boards,
        labels: Option<&Boards>,
        options: &Options,
    ) -> Result<Scores, Error> {
        let (kernel, alphabet) = (options.kernel.unwrap_or_else(Kernel::best), &options.alphabet);
        let rule = options.rule()?;
        let count = self.count_with(labels.into_iter().chain([predictions]), alphabet.size())?;
        let mut scores = Scores {
            statuses: filled(Status::Valid, count)?,
            reasons: filled(None, count)?,
            blanks: filled(0, count)?,
            cells_right: filled(0, count)?,
            blanks_right: filled(0, count)?,
            first_bad_label: None,
        };
        let first_bad_label = AtomicUsize::new(usize::MAX);
        in_batches(
            count,
            |rows| scores.stretches(rows),
            options,
            |indices, batch, mut stretch| {
                self.fill(Some(predictions), indices.clone(), kernel, alphabet, batch);
                let mut slots = Vec::new();
                if let Some(labels) = labels {
                    labels.store(
                        indices.clone(),
                        kernel,
                        alphabet,
                        &mut batch.rows.boards,
                        &mut slots,
                    );
                }
                batch.judge_under(kernel, &rule);
                let bad_label = kernel.vectorised(
                    #[inline(always)]
                    |kernel| {
                        stretch.take_verdicts(batch);
                        stretch.compare(kernel, batch, &slots)
                    },
                );
                stretch.find_reasons(kernel, batch);
                if let Some(index) = bad_label {
                    first_bad_label.fetch_min(indices.start + index, Ordering::Relaxed);
                }
            },
        )?;
        scores.first_bad_label = Some(first_bad_label.into_inner()).filter(|&index| index < count);
        Ok(scores)
    }
}

impl Scores {
    fn stretches(&mut self, rows: usize) -> impl Iterator<Item = ScoreStretch<'_>> {
        let verdicts = self.statuses.chunks_mut(rows).zip(self.reasons.chunks_mut(rows));
        let right = self.cells_right.chunks_mut(rows).zip(self.blanks_right.chunks_mut(rows));
        verdicts.zip(self.blanks.chunks_mut(rows)).zip(right).map(
            |(((statuses, reasons), blanks), (cells_right, blanks_right))| ScoreStretch {
                statuses,
                reasons,
                blanks,
                cells_right,
                blanks_right,
            },
        )
    }
}

impl ScoreStretch<'_> {
    #[inline(always)]
    fn take_verdicts(&mut self, batch: &Batch) {
        let cells = batch.rows.boards.size.cells() as u32;
        self.statuses.copy_from_slice(&batch.verdicts.statuses);
        for ((blanks, &clues), &status) in
            self.blanks.iter_mut().zip(&batch.verdicts.clues).zip(&*self.statuses)
        {
            *blanks = (cells - u32::from(clues)) * u32::from(status != Status::Malformed);
        }
    }

    /// Many predictions fail, so the kernel is asked why, a full set of lanes at a time.
    fn find_reasons(&mut self, kernel: Kernel, batch: &Batch) {
        // Which rows fail is a coin toss, so they are listed without a branch.
        let (mut failed, mut count) = (vec![0; self.statuses.len() + 1], 0);
        for (index, &status) in self.statuses.iter().enumerate() {
            failed[count] = index;
            count += usize::from(status != Status::Valid);
        }
        for indices in failed[..count].chunks(LANES) {
            let mut lanes = [EMPTY_BOARD; LANES];
            let mut is_asked = [false; LANES];
            for (lane, &index) in indices.iter().enumerate() {
                self.reasons[index] = match (batch.board(index), batch.solution(index)) {
                    (Err(error), _) => Some(error.reason()),
                    (Ok(puzzle), _) if self.statuses[index] == Status::Invalid => batch
                        .rule_of(index)
                        .first_conflict(puzzle)
                        .map(|it| it.unit.kind_and_number().0),
                    (_, Ok(prediction)) if batch.is_classic_nine() => {
                        lanes[lane] = prediction.try_into().expect("a board has 81 cells");
                        is_asked[lane] = true;
                        continue;
                    }
                    (Ok(puzzle), prediction) => {
                        SolutionProblem::find(&batch.rule_of(index), puzzle, prediction)
                            .map(|it| it.reason())
                    }
                };
            }
            let scan = kernel.scan(&lanes);
            for (lane, &index) in indices.iter().enumerate().filter(|&(lane, _)| is_asked[lane]) {
                self.reasons[index] = Some(match (scan.clues[lane], scan.repeats >> lane & 1) {
                    (..81, _) => Reason::Incomplete,
                    (_, 1) => Reason::Repeat,
                    _ => Reason::ChangedClue,
                });
            }
        }
    }

    /// Counts the right cells. Returns the index of the first label that is no full grid although its puzzle
    /// is well-formed.
    #[inline(always)]
    fn compare(&mut self, kernel: Kernel, batch: &Batch, labels: &[Slot]) -> Option<usize> {
        let store = &batch.rows.boards;
        let rows = || batch.rows.listed().iter();
        let runs = [
            store.run_of_81(rows().map(|row| row.board)),
            store.run_of_81(rows().map(|row| row.solution)),
            store.run_of_81(labels.iter().copied()),
        ];
        let mut first_bad_label = None;
        for (index, &label) in labels.iter().enumerate() {
            let found = if let [Some(puzzles), Some(predictions), Some(labels)] = runs {
                compare_81(kernel, [&puzzles[index], &predictions[index], &labels[index]])
            } else {
                let row = batch.rows.row(index);
                let boards = [row.board, row.solution, label].map(|it| store.remains(&[], it));
                match boards.map(<&Cells>::try_from) {
                    [Ok(puzzle), Ok(prediction), Ok(label)] => {
                        compare_81(kernel, [puzzle, prediction, label])
                    }
                    _ => compare_plainly(boards),
                }
            };
            let has_a_puzzle = self.statuses[index] != Status::Malformed;
            self.cells_right[index] = found.cells_right;
            self.blanks_right[index] = found.blanks_right * u32::from(has_a_puzzle);
            if !found.is_label_full && has_a_puzzle {
                first_bad_label.get_or_insert(index);
            }
        }
        first_bad_label
    }
}

/// How one prediction compares with its label.
#[derive(Debug, PartialEq, Eq)]
struct Comparison {
    cells_right: u32,
    /// The right cells that the puzzle leaves blank.
    blanks_right: u32,
    is_label_full: bool,
}

fn compare_plainly([puzzle, prediction, label]: [&[u8]; 3]) -> Comparison {
    let (mut cells_right, mut blanks_right) = (0, 0);
    for ((&clue, &predicted), &labelled) in puzzle.iter().zip(prediction).zip(label) {
        let is_right = (predicted == labelled) & is_clue(labelled);
        cells_right += u32::from(is_right);
        blanks_right += u32::from(is_right & !is_clue(clue));
    }
    Comparison { cells_right, blanks_right, is_label_full: all(label, is_clue) }
}

/// [`compare_plainly`] for 9x9 boards, with a bit for each cell. It is fast only inside [`Kernel::vectorised`].
#[inline(always)]
fn compare_81(kernel: Kernel, [puzzle, prediction, label]: [&Cells; 3]) -> Comparison {
    let mut found = Comparison { cells_right: 0, blanks_right: 0, is_label_full: true };
    // The last window starts at cell 49, so its first 15 cells are in the second too.
    for (start, overlap) in [(0, 0), (WINDOW, 0), (81 - WINDOW, 15)] {
        let window =
            |board: &Cells| *board[start..].first_chunk().expect("the window is inside the board");
        let (label, mut differences): (_, [u8; WINDOW]) = (window(label), window(prediction));
        for (difference, labelled) in differences.iter_mut().zip(&label) {
            *difference ^= labelled;
        }
        let labelled = kernel.digits_in(&label);
        let right = kernel.positions(&differences, [0]) & labelled & u32::MAX << overlap;
        found.cells_right += right.count_ones();
        found.blanks_right += (right & !kernel.digits_in(&window(puzzle))).count_ones();
        found.is_label_full &= labelled == u32::MAX;
    }
    found
}

#[test]
fn the_quick_comparison_is_the_plain_one() {
    let mut rng = fastrand::Rng::with_seed(44);
    for round in 0..1000 {
        let mut boards = [(); 3].map(|()| [(); 81].map(|()| rng.choice(*b".0\x00199").unwrap()));
        if round % 2 == 0 {
            // The label is full, or lacks one cell.
            let gap = rng.usize(..2 * 81);
            boards[2] = std::array::from_fn(|cell| if cell == gap { b'.' } else { b'9' });
        }
        let expected = compare_plainly(boards.each_ref().map(|board| &board[..]));
        for kernel in Kernel::available() {
            assert_eq!(compare_81(kernel, boards.each_ref()), expected);
        }
    }
}
