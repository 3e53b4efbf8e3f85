//! Turns a library's panic on a corrupt file into an error.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local!(static IS_GUARDED: Cell<bool> = const { Cell::new(false) });

/// Runs `decode`, which must not be used again if it fails.
///
/// Only the panic hook can keep a panic's message off the terminal. So the first call wraps the
/// program's hook in one that is silent during these calls, and passes every other panic on.
pub fn without_panics<T>(decode: impl FnOnce() -> T) -> Result<T, &'static str> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_GUARDED.get() {
                usual(info)
            }
        }));
    });
    let was_guarded = IS_GUARDED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(decode));
    IS_GUARDED.set(was_guarded);
    outcome.map_err(|_| "its data cannot be decoded")
}
