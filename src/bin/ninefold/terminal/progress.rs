//! A progress bar that appears only once a run has lasted, and leaves nothing behind.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use console::Term;
use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressStyle, TermLike};
use ninefold::Progress;

use crate::signals;

const DELAY: Duration = Duration::from_millis(500);
const FRAME: Duration = Duration::from_millis(100);

pub fn can_be_shown() -> bool {
    io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// Runs `work`, which reports its progress to the closure that it is given. Without `total_bytes`,
/// the bar is a spinner.
pub fn while_showing<T>(
    total_bytes: Option<u64>,
    work: impl FnOnce(&(dyn Fn(Progress) + Sync)) -> T,
) -> T {
    let template = match total_bytes {
        Some(_) => "{bar:20} {percent:>3}%  {msg}  {decimal_bytes_per_sec}  {eta} left",
        None => "{spinner} {msg}  {decimal_bytes}  {decimal_bytes_per_sec}",
    };
    let draw = |bar: &ProgressBar, progress: Progress| {
        bar.set_position(progress.bytes);
        bar.set_message(format!("{} boards", HumanCount(progress.boards)));
    };
    with_bar(template, total_bytes, draw, work)
}

/// Runs `work`, which tells the closure that it is given what it is doing.
pub fn while_waiting<T>(work: impl FnOnce(&(dyn Fn(String) + Sync)) -> T) -> T {
    if !can_be_shown() {
        return work(&|_| {});
    }
    with_bar("{spinner} {msg}  {elapsed}", None, |bar, doing: String| bar.set_message(doing), work)
}

fn with_bar<Note: Clone + Default + Send, T>(
    template: &str,
    length: Option<u64>,
    draw: impl Fn(&ProgressBar, Note) + Send,
    work: impl FnOnce(&(dyn Fn(Note) + Sync)) -> T,
) -> T {
    let bar = ProgressBar::with_draw_target(
        length,
        ProgressDrawTarget::term_like(Box::new(WithMargin(Term::buffered_stderr()))),
    );
    bar.set_style(
        ProgressStyle::with_template(template).expect("a valid template").progress_chars("━━─"),
    );
    let doomed = bar.clone();
    signals::held_back().push(Box::new(move || doomed.finish_and_clear()));

    // The workers only leave a note. Drawing is this thread's job, and goes on while a pipe stalls.
    let latest = Mutex::new(Note::default());
    let latest = || latest.lock().unwrap_or_else(PoisonError::into_inner);
    let (done, until_done) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        // If no thread can be had, the check goes on without a bar.
        let _ = std::thread::Builder::new().spawn_scoped(scope, move || {
            let mut wait = DELAY;
            while until_done.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                let note = latest().clone();
                draw(&bar, note);
                bar.tick();
                wait = FRAME;
            }
            bar.finish_and_clear();
        });
        let _done_when_dropped = done;
        work(&|note| *latest() = note)
    })
}

/// The bar is padded to the terminal's width. Without a margin, the echo of Ctrl-C would wrap onto
/// the next line, and that line would be cleared in place of the bar.
#[derive(Debug)]
struct WithMargin(Term);

impl TermLike for WithMargin {
    fn width(&self) -> u16 {
        self.0.size().1.saturating_sub(4).max(1)
    }

    fn move_cursor_up(&self, lines: usize) -> io::Result<()> {
        self.0.move_cursor_up(lines)
    }

    fn move_cursor_down(&self, lines: usize) -> io::Result<()> {
        self.0.move_cursor_down(lines)
    }

    fn move_cursor_right(&self, columns: usize) -> io::Result<()> {
        self.0.move_cursor_right(columns)
    }

    fn move_cursor_left(&self, columns: usize) -> io::Result<()> {
        self.0.move_cursor_left(columns)
    }

    fn write_line(&self, text: &str) -> io::Result<()> {
        self.0.write_line(text)
    }

    fn write_str(&self, text: &str) -> io::Result<()> {
        self.0.write_str(text)
    }

    fn clear_line(&self) -> io::Result<()> {
        self.0.clear_line()
    }

    fn flush(&self) -> io::Result<()> {
        self.0.flush()
    }
}
