//! Runs the library's work without the interpreter's lock, and turns its errors into exceptions.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use ninefold::{ErrorKind, Options};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pyo3::create_exception!(
    ninefold,
    Error,
    PyValueError,
    "A file cannot be read, or holds no boards."
);

/// How often a long call looks for Ctrl-C.
const PATIENCE: Duration = Duration::from_millis(30);

/// Quick work stays on the calling thread. Other work gets a thread of its own, since only the main thread can
/// see a signal, and it has to stay free for that. No pool outlives a call, so a forked child is safe.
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
    let cancel = options.cancel.insert(Arc::new(AtomicBool::new(false))).clone();
    py.detach(|| {
        std::thread::scope(|scope| {
            let (is_running, until_done) = mpsc::channel::<()>();
            let worker = std::thread::Builder::new().spawn_scoped(scope, move || {
                let _is_running = is_running;
                work(options)
            })?;
            while until_done.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                Python::attach(|py| py.check_signals())
                    .inspect_err(|_| cancel.store(true, Ordering::Relaxed))?;
            }
            Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    })
}

pub fn exception(error: &ninefold::Error) -> PyErr {
    let flags = [("--column", "column="), ("--solution", "solution="), ("--size ", "size=")];
    let mut message = flags
        .iter()
        .fold(error.to_string(), |message, (flag, keyword)| message.replace(flag, keyword));
    match error.kind() {
        ErrorKind::Open(cause) => io::Error::new(cause.kind(), message).into(),
        ErrorKind::OtherSize { side, .. } => {
            message += &format!("; state size={side}");
            Error::new_err(message)
        }
        _ if error.input().is_none() => PyValueError::new_err(message),
        _ => Error::new_err(message),
    }
}
