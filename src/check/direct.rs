//! Validates and scores boards in memory. They go through the same batches and kernels as a file's, but
//! their results have fixed places, so no stage has to wait for its turn.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Mutex;

use super::options::Options;
use crate::error::{Error, ErrorKind};
use crate::read::batch::Batch;
use crate::read::memory::Boards;
use crate::report::solution_problem::SolutionProblem;
use crate::rule::cell::is_clue;
use crate::rule::conflict;
use crate::rule::kernel::Kernel;
use crate::rule::reason::Reason;
use crate::rule::status::Status;
use crate::stated::Extract;
use crate::sync::lock;

/// Cells to a batch: few enough for puzzles, predictions and labels to stay in the cache together.
const BATCH_CELLS: usize = 40 << 10;
/// Starting a thread takes about as long as so many batches do.
const BATCHES_PER_THREAD: usize = 16;

/// How one prediction does. See [`Boards::score`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Score {
    /// [`Status::Valid`] if the prediction solves its puzzle, whether or not it is the label.
    pub status: Status,
    /// Why it does not.
    pub reason: Option<Reason>,
    /// The puzzle's blanks, or 0 if it is malformed.
    pub blanks: u16,
    /// The cells in which the prediction has the label's digit.
    pub cells_right: u16,
    /// Those of them that are blanks of the puzzle.
    pub blanks_right: u16,
}

impl Boards<'_> {
    /// For each board, whether it is well-formed and keeps the rule. Of the options, only the alphabet, the
    /// threads, the kernel and `cancel` count. A few thousand boards stay on the calling thread.
    ///
    /// ```
    /// let mut cells = [0; 2 * 81];
    /// cells[..2].fill(7);
    /// assert_eq!(ninefold::Boards::digits(&cells).validate(&Default::default())?, [false, true]);
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the numbers do not make whole boards, the threads cannot start, or the work is cancelled.
    pub fn validate(&self, options: &Options) -> Result<Vec<bool>, Error> {
        let kernel = options.kernel.unwrap_or_else(Kernel::best);
        let mut valid = vec![false; self.count(options.alphabet.size())?];
        in_batches(&mut valid, options, |indices, batch, valid| {
            self.fill(None, indices, kernel, &options.alphabet, batch);
            batch.judge(kernel);
            for (is_valid, &status) in valid.iter_mut().zip(&batch.verdicts.statuses) {
                *is_valid = status == Status::Valid;
            }
        })?;
        Ok(valid)
    }

    /// Scores a prediction for each of these puzzles, and counts its right cells if there are labels. Among
    /// numbers, one that is no digit is one wrong cell; text that is no board has no cell right.
    ///
    /// ```
    /// use ninefold::{Alphabet, Boards, Options, Size, Status};
    ///
    /// let mut options = Options::default();
    /// options.alphabet = Alphabet::usual(Size::new(4).unwrap());
    /// let [puzzles, predictions, labels] = [["12343412........"], ["1234341243212143"], ["1234341221434321"]];
    /// let labels = Boards::texts(&labels);
    /// let score = Boards::texts(&puzzles).score(&Boards::texts(&predictions), Some(&labels), &options)?[0];
    /// assert_eq!((score.status, score.cells_right, score.blanks_right), (Status::Valid, 8, 0));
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
    ) -> Result<Vec<Score>, Error> {
        let (kernel, alphabet) = (options.kernel.unwrap_or_else(Kernel::best), &options.alphabet);
        let size = alphabet.size();
        self.count_with(labels, size)?;
        let unscored = Score {
            status: Status::Valid,
            reason: None,
            blanks: 0,
            cells_right: 0,
            blanks_right: 0,
        };
        let mut scores = vec![unscored; self.count_with([predictions], size)?];
        in_batches(&mut scores, options, |indices, batch, scores| {
            let mut label_slots = Vec::new();
            self.fill(Some(predictions), indices.clone(), kernel, alphabet, batch);
            if let Some(labels) = labels {
                labels.store(indices, kernel, alphabet, &mut batch.rows.boards, &mut label_slots);
            }
            batch.judge(kernel);
            kernel.vectorised(
                #[inline(always)]
                |_| {
                    for (index, score) in scores.iter_mut().enumerate() {
                        let (row, store) = (batch.rows.row(index), &batch.rows.boards);
                        score.status = batch.verdicts.statuses[index];
                        let is_malformed = score.status == Status::Malformed;
                        score.blanks = if is_malformed {
                            0
                        } else {
                            size.cells() as u16 - batch.verdicts.clues[index]
                        };
                        if score.status != Status::Valid {
                            score.reason = reason_of(batch, index);
                        }
                        if let Some(&label) = label_slots.get(index) {
                            let (right, in_blanks) = count_right(
                                store.remains(&[], row.board),
                                store.remains(&[], row.solution),
                                store.remains(&[], label),
                            );
                            (score.cells_right, score.blanks_right) =
                                (right, if is_malformed { 0 } else { in_blanks });
                        }
                    }
                },
            );
        })?;
        Ok(scores)
    }
}

impl Extract {
    /// [Finds](Self::find) a board in each of the texts that `text_at` gives for the indices below `count`. The
    /// options count as for [`Boards::validate`].
    ///
    /// # Errors
    ///
    /// If the threads cannot start, or the work is cancelled.
    pub fn find_each<'a>(
        &self,
        count: usize,
        text_at: impl Fn(usize) -> Option<Cow<'a, [u8]>> + Sync,
        options: &Options,
    ) -> Result<Vec<Option<String>>, Error> {
        let mut found = vec![None; count];
        in_batches(&mut found, options, |indices, _, found| {
            for (index, board) in indices.zip(found) {
                *board = text_at(index)
                    .and_then(|text| self.find(&String::from_utf8_lossy(&text), &options.alphabet));
            }
        })?;
        Ok(found)
    }
}

#[inline(always)]
fn reason_of(batch: &Batch, index: usize) -> Option<Reason> {
    let size = batch.rows.boards.size;
    match (batch.board(index), batch.verdicts.statuses[index]) {
        (Err(error), _) => Some(error.reason()),
        (Ok(cells), Status::Invalid) => {
            conflict::first(size, cells).map(|it| it.unit.kind_and_number().0)
        }
        (Ok(cells), _) => {
            Some(SolutionProblem::reason_why_wrong(size, cells, batch.solution(index)))
        }
    }
}

/// The cells in which the prediction has the label's digit, and those of them that the puzzle leaves blank.
#[inline(always)]
fn count_right(puzzle: &[u8], prediction: &[u8], label: &[u8]) -> (u16, u16) {
    #[inline(always)]
    fn count_few(puzzle: &[u8], prediction: &[u8], label: &[u8]) -> (u16, u16) {
        let (mut right, mut in_blanks) = (0u8, 0u8);
        for ((&clue, &predicted), &labelled) in puzzle.iter().zip(prediction).zip(label) {
            let is_right = (predicted == labelled) & is_clue(labelled);
            right += u8::from(is_right);
            in_blanks += u8::from(is_right & !is_clue(clue));
        }
        (right.into(), in_blanks.into())
    }
    if let (Some(puzzle), Some(prediction), Some(label), 81) = (
        puzzle.first_chunk::<81>(),
        prediction.first_chunk::<81>(),
        label.first_chunk::<81>(),
        puzzle.len(),
    ) {
        return count_few(puzzle, prediction, label);
    }
    let parts = puzzle.chunks(224).zip(prediction.chunks(224)).zip(label.chunks(224));
    parts
        .map(|((a, b), c)| count_few(a, b, c))
        .fold((0, 0), |sum, part| (sum.0 + part.0, sum.1 + part.1))
}

/// Has `work` fill each stretch of `results`, given its indices and an empty batch.
fn in_batches<T: Send>(
    results: &mut [T],
    options: &Options,
    work: impl Fn(Range<usize>, &mut Batch, &mut [T]) + Sync,
) -> Result<(), ErrorKind> {
    let rows = (BATCH_CELLS / options.alphabet.size().cells()).next_multiple_of(32);
    let threads = match results.len() / (rows * BATCHES_PER_THREAD) {
        ..=1 => 1,
        worthwhile => options.thread_count()?.min(worthwhile),
    };
    let stretches = Mutex::new(results.chunks_mut(rows).enumerate());
    let next = || lock(&stretches).next().filter(|_| !options.is_cancelled());
    let take_stretches = || {
        let mut batch = Batch::default();
        while let Some((number, results)) = next() {
            batch.clear();
            work(number * rows..number * rows + results.len(), &mut batch, results);
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..threads {
            std::thread::Builder::new()
                .spawn_scoped(scope, take_stretches)
                .map_err(|source| ErrorKind::Threads { threads, source })?;
        }
        take_stretches();
        if options.is_cancelled() { Err(ErrorKind::Cancelled) } else { Ok(()) }
    })
}
