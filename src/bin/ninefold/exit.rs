//! Exit statuses, and leaving early without litter.

use std::sync::{Mutex, Once, PoisonError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Success = 0,
    Problems = 1,
    Trouble = 2,
    Interrupted = 130,
    ClosedPipe = 141,
}

/// A message for the user: the cause, and what to try.
pub type Trouble = String;

static CLEAN_UPS: Mutex<Vec<Box<dyn FnOnce() + Send>>> = Mutex::new(Vec::new());

/// Has `clean_up` run if Ctrl-C or a closed pipe ends the process.
pub fn before_leaving_early(clean_up: impl FnOnce() + Send + 'static) {
    static HANDLER: Once = Once::new();
    CLEAN_UPS.lock().unwrap_or_else(PoisonError::into_inner).push(Box::new(clean_up));
    // It fails if the signal is ignored, as in a background job, which is then left as it is.
    HANDLER.call_once(|| _ = ctrlc::try_set_handler(|| leave_early(Exit::Interrupted)));
}

/// Ends the process at once, even if another thread is waiting for input.
pub fn leave_early(exit: Exit) -> ! {
    let mut clean_ups = CLEAN_UPS.lock().unwrap_or_else(PoisonError::into_inner);
    clean_ups.drain(..).for_each(|clean_up| clean_up());
    std::process::exit(exit as i32)
}
