//! Runs the library's work without the interpreter's lock, and turns its errors into exceptions.
//!
//! Only the main thread can see a signal, so it has to stay free while long work goes on in another. No pool
//! outlives a call, so a forked child is safe.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::Builder;
use std::time::Duration;

use ninefold::{ErrorKind, Options};
use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

pyo3::create_exception!(
    ninefold,
    Error,
    PyValueError,
    "An input cannot be read, holds no boards, or raises a doubt."
);

/// How often a long call looks for Ctrl-C.
const PATIENCE: Duration = Duration::from_millis(30);

/// Runs work on boards in memory. Quick work stays on the calling thread.
pub fn run<T: Send>(
    py: Python,
    mut options: Options,
    is_quick: bool,
    work: impl FnOnce(Options) -> T + Send,
) -> PyResult<T> {
    if is_quick {
        options.threads = Some(std::num::NonZeroUsize::MIN);
        return Ok(work(options));
    }
    py.detach(|| {
        std::thread::scope(|scope| {
            let (job, outcome) = job(options, work);
            Builder::new().spawn_scoped(scope, job).map_err(no_thread)?;
            outcome.wait()
        })
    })
}

/// Runs work on files. A read may block for ever, so after Ctrl-C the thread is left to end by itself.
pub fn run_on_files<T: Send + 'static>(
    py: Python,
    options: Options,
    work: impl FnOnce(Options) -> T + Send + 'static,
) -> PyResult<T> {
    py.detach(|| {
        let (job, outcome) = job(options, work);
        Builder::new().spawn(job).map_err(no_thread)?;
        outcome.wait()
    })
}

struct Outcome<T> {
    receiver: Receiver<T>,
    cancel: Arc<AtomicBool>,
}

/// What another thread is to run, and the means to wait for it.
fn job<T>(mut options: Options, work: impl FnOnce(Options) -> T) -> (impl FnOnce(), Outcome<T>) {
    let cancel = options.cancel.insert(Arc::default()).clone();
    let (sender, receiver) = mpsc::channel();
    (move || _ = sender.send(work(options)), Outcome { receiver, cancel })
}

impl<T> Outcome<T> {
    fn wait(self) -> PyResult<T> {
        loop {
            match self.receiver.recv_timeout(PATIENCE) {
                Ok(outcome) => return Ok(outcome),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("ninefold has met a bug of its own"));
                }
                Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())
                    .inspect_err(|_| self.cancel.store(true, Ordering::Relaxed))?,
            }
        }
    }
}

fn no_thread(cause: io::Error) -> PyErr {
    PyMemoryError::new_err(format!("cannot start a thread: {cause}"))
}

/// Spells one of the library's settings as a keyword, or as a flag if only the command has it.
fn keyword(name: &str, value: Option<&str>) -> String {
    let keyword = name.replace('-', "_");
    match (name, value) {
        ("export" | "keep", _) => format!("`ninefold check --{name}`"),
        ("with-difficulty", _) => "grade()".into(),
        ("with-canonical", _) => "canonical()".into(),
        ("size", Some(side)) => format!("size={side}"),
        ("box", Some(shape)) => format!("box=({})", shape.replace('x', ", ")),
        (_, Some(value)) => format!("{keyword}='{value}'"),
        (_, None) => format!("{keyword}="),
    }
}

pub fn exception(error: &ninefold::Error) -> PyErr {
    let advice = error.advice(keyword).map(|advice| format!("; {advice}"));
    let message = format!("{error}{}", advice.unwrap_or_default());
    match error.kind() {
        ErrorKind::Open(cause) => io::Error::new(cause.kind(), message).into(),
        ErrorKind::OutOfMemory | ErrorKind::Threads { .. } => PyMemoryError::new_err(message),
        ErrorKind::Doubt(_) => Error::new_err(message),
        _ if error.input().is_none() => PyValueError::new_err(message),
        _ => Error::new_err(message),
    }
}
