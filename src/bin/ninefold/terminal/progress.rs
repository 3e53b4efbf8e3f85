//! A progress bar that appears only once a run has lasted, and leaves nothing behind.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressStyle};
use ninefold::Progress;

use crate::exit::before_leaving_early;

const DELAY: Duration = Duration::from_millis(500);
const FRAME: Duration = Duration::from_millis(100);

/// Runs `work`, which reports its progress to the closure that it is given. Without `total_bytes`,
/// the bar is a spinner.
pub fn while_showing<T>(
    total_bytes: Option<u64>,
    work: impl FnOnce(&(dyn Fn(Progress) + Sync)) -> T,
) -> T {
    let template = match total_bytes {
        Some(_) => "{bar:26} {percent:>3}%  {msg}  {decimal_bytes_per_sec}  {eta} left",
        None => "{spinner} {msg}  {decimal_bytes}  {decimal_bytes_per_sec}",
    };
    let bar = ProgressBar::with_draw_target(total_bytes, ProgressDrawTarget::stderr());
    bar.set_style(
        ProgressStyle::with_template(template).expect("a valid template").progress_chars("━━─"),
    );
    let doomed = bar.clone();
    before_leaving_early(move || doomed.finish_and_clear());

    // The workers only leave a note. Drawing is this thread's job, and goes on while a pipe stalls.
    let latest = Mutex::new(Progress::default());
    let latest = || latest.lock().unwrap_or_else(PoisonError::into_inner);
    let (done, until_done) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let mut wait = DELAY;
            while until_done.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                let progress = *latest();
                bar.set_position(progress.bytes);
                bar.set_message(format!("{} boards", HumanCount(progress.boards)));
                bar.tick();
                wait = FRAME;
            }
            bar.finish_and_clear();
        });
        let _done_when_dropped = done;
        work(&|progress| *latest() = progress)
    })
}
