//! Keeps quiet about a panic that the library has turned into an error, as it does for corrupt Parquet.

use std::panic::{self, UnwindSafe};
use std::sync::{Mutex, PoisonError};

static MESSAGES: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// Runs the command. Panics' messages are held back, and only shown if one of them ends it.
pub fn reported_unless_caught<T>(command: impl FnOnce() -> T + UnwindSafe) -> T {
    let messages = || MESSAGES.lock().unwrap_or_else(PoisonError::into_inner);
    if std::env::var_os("RUST_BACKTRACE").is_none_or(|value| value == "0") {
        panic::set_hook(Box::new(move |info| messages().push(info.to_string())));
    }
    panic::catch_unwind(command).unwrap_or_else(|payload| {
        for message in messages().iter() {
            crate::terminal::messages::tell(&format!("ninefold {message}\n"));
        }
        panic::resume_unwind(payload)
    })
}
