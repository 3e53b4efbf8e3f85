//! A process that is ended together with its children, however its run or ours ends.

use std::io;
use std::process::{Child, Command, ExitStatus};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::signals;

pub struct Process(Arc<Mutex<Child>>);

impl Process {
    pub fn spawn(command: &mut Command) -> io::Result<Process> {
        // It leads a process group of its own, which its children join.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let mut clean_ups = signals::held_back();
        let child = Arc::new(Mutex::new(command.spawn()?));
        let if_running = Arc::downgrade(&child);
        clean_ups.push(Box::new(move || drop(if_running.upgrade().map(Process))));
        Ok(Process(child))
    }

    pub fn child(&self) -> MutexGuard<'_, Child> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `None` while it runs.
    pub fn status(&self) -> io::Result<Option<ExitStatus>> {
        let status = self.child().try_wait();
        signals::wait_if_ending();
        status
    }

    /// It is no error if all have ended already.
    pub fn kill_with_children(&self) {
        let mut child = self.child();
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
        }
        let _ = child.kill().and_then(|()| child.wait());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill_with_children();
    }
}
