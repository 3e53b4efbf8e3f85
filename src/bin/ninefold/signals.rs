//! Leaves no litter when a signal ends the process, and makes errors of the signals for limits.

use std::sync::{Mutex, MutexGuard, Once, PoisonError};

type CleanUp = Box<dyn FnOnce() + Send>;

static CLEAN_UPS: Mutex<Vec<CleanUp>> = Mutex::new(Vec::new());

/// While the result is held, a signal waits. What is pushed onto it runs if one comes later.
pub fn held_back() -> MutexGuard<'static, Vec<CleanUp>> {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(install_handler);
    CLEAN_UPS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Does not return once a signal is being handled. What its clean-up has done, such as ending a program, must not
/// be reported as a failure, nor end the process in another way.
pub fn wait_if_ending() {
    drop(CLEAN_UPS.lock());
}

/// A limit on memory or on the size of files must end the run with the status of an error.
pub fn exit_at_limits() {
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGABRT, SIGXFSZ};
        let always = || std::sync::Arc::new(true.into());
        // Rust aborts when it gets no memory, after saying so.
        _ = signal_hook::flag::register_conditional_shutdown(
            SIGABRT,
            crate::exit::Exit::Error as i32,
            always(),
        );
        // With any handler in place, the write fails instead, and is reported like a full disk.
        _ = signal_hook::flag::register(SIGXFSZ, always());
    }
}

/// Cleans up, and keeps all others from making more litter until `end` has ended the process.
fn clean_up_and(end: impl FnOnce()) {
    let mut clean_ups = CLEAN_UPS.lock().unwrap_or_else(PoisonError::into_inner);
    for clean_up in clean_ups.drain(..) {
        clean_up();
    }
    end();
}

/// The process must die of the signal itself: only then does a shell stop its loop.
#[cfg(unix)]
fn install_handler() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    let (ready, until_ready) = std::sync::mpsc::channel::<()>();
    // The thread comes first. If it cannot start, the signals keep their usual effect.
    let _ = std::thread::Builder::new().spawn(move || {
        let wanted =
            [SIGINT, SIGQUIT, SIGTERM, SIGHUP].into_iter().filter(|&signal| !is_ignored(signal));
        let signals = signal_hook::iterator::Signals::new(wanted);
        drop(ready);
        if let Some(signal) = signals.ok().and_then(|mut signals| signals.forever().next()) {
            clean_up_and(|| {
                // Process 1 of a container cannot be ended by its own signal.
                if std::process::id() != 1 {
                    _ = signal_hook::low_level::emulate_default_handler(signal);
                }
                signal_hook::low_level::exit(128 + signal)
            });
        }
    });
    let _ = until_ready.recv();
}

/// Whether the parent chose to have this signal ignored, as `nohup` and background jobs do.
#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status
        .lines()
        .find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    // Only Linux tells. Elsewhere, `nohup` shows in that it has taken the terminal away.
    let seems_detached = || {
        signal == signal_hook::consts::SIGHUP
            && !std::io::IsTerminal::is_terminal(&std::io::stderr())
    };
    mask.map_or_else(seems_detached, |mask| mask >> (signal - 1) & 1 == 1)
}

#[cfg(not(unix))]
fn install_handler() {
    const INTERRUPTED: i32 = 130;
    let _ = ctrlc::try_set_handler(|| clean_up_and(|| std::process::exit(INTERRUPTED)));
}
