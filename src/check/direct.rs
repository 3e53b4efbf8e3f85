//! Validates boards in memory, and finds them in texts. They go through the same batches and kernels as a file's, but
//! their results have fixed places, so no stage has to wait for its turn.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Mutex;

use super::options::Options;
use crate::allocation::filled;
use crate::batch::Batch;
use crate::error::{Error, ErrorKind};
use crate::format::memory::Boards;
use crate::rule::kernel::Kernel;
use crate::rule::status::Status;
use crate::spelling::extract::Extract;
use crate::sync::lock;

/// Cells to a batch: few enough for puzzles, predictions and labels to stay in the cache together.
const BATCH_CELLS: usize = 40 << 10;
/// Starting a thread takes about as long as so many batches do.
const BATCHES_PER_THREAD: usize = 16;

impl Boards<'_> {
    /// For each board, whether it is well-formed and keeps the rule. Of the options, only the alphabet, the
    /// rule, the threads, the kernel and `cancel` count. A few thousand boards stay on the calling thread.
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
        let rule = options.rule()?;
        let mut valid = filled(false, self.count(options.alphabet.size())?)?;
        in_batches(
            valid.len(),
            |rows| valid.chunks_mut(rows),
            options,
            |indices, batch, valid| {
                self.fill(None, indices, kernel, &options.alphabet, batch);
                batch.judge_under(kernel, &rule);
                for (is_valid, &status) in valid.iter_mut().zip(&batch.verdicts.statuses) {
                    *is_valid = status == Status::Valid;
                }
            },
        )?;
        Ok(valid)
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
        let mut found = filled(None, count)?;
        in_batches(
            count,
            |rows| found.chunks_mut(rows),
            options,
            |indices, _, found| {
                for (index, board) in indices.zip(found) {
                    *board = text_at(index).and_then(|text| {
                        self.find(&String::from_utf8_lossy(&text), &options.alphabet)
                    });
                }
            },
        )?;
        Ok(found)
    }
}

/// Has `work` fill each stretch of `count` results, given its indices and an empty batch. `cut` gives the
/// stretches of so many rows.
pub(super) fn in_batches<Stretches: Iterator + Send>(
    count: usize,
    cut: impl FnOnce(usize) -> Stretches,
    options: &Options,
    work: impl Fn(Range<usize>, &mut Batch, Stretches::Item) + Sync,
) -> Result<(), ErrorKind> {
    let rows = (BATCH_CELLS / options.alphabet.size().cells()).next_multiple_of(32);
    let threads = match count / (rows * BATCHES_PER_THREAD) {
        ..=1 => 1,
        worthwhile => options.thread_count()?.min(worthwhile),
    };
    let stretches = Mutex::new(cut(rows).enumerate());
    let next = || lock(&stretches).next().filter(|_| !options.is_cancelled());
    let take_stretches = || {
        let mut batch = Batch::default();
        while let Some((number, results)) = next() {
            batch.clear();
            work(number * rows..count.min((number + 1) * rows), &mut batch, results);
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
