//! Writes an output. A regular file is written beside its target and renamed at the end.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::destination::{Destination, DestinationKind};
use super::permissions;
use crate::exit::CommandError;
use crate::signals;
use crate::terminal::messages::shown;

/// Leaves room for the suffix within the usual limit of 255 bytes.
const LONGEST_STEM: usize = 50;

pub struct Output {
    pub name: String,
    writer: Box<dyn Write + Send>,
    pending: Option<Pending>,
}

struct Pending {
    file: File,
    partial: PathBuf,
    target: PathBuf,
}

impl Output {
    pub fn over(name: String, writer: impl Write + Send + 'static) -> Output {
        Output { name, writer: Box::new(writer), pending: None }
    }

    pub fn create(destination: Destination) -> Result<Output, CommandError> {
        let name = destination.name.clone();
        let output = match destination.kind {
            DestinationKind::Stdout => Ok(Output::over(name, io::stdout())),
            DestinationKind::Stderr => Ok(Output::over(name, io::stderr())),
            DestinationKind::Direct(path) => {
                // Opening `/dev/fd/3` starts afresh at the top of its file, so append.
                OpenOptions::new().append(true).open(path).map(|file| Output::over(name, file))
            }
            DestinationKind::Replaced(target) => Output::beside(name, target),
        };
        output.map_err(|error| {
            format!(
                "cannot write {}: {error}; choose a place that you may write to",
                destination.name
            )
            .into()
        })
    }

    fn beside(name: String, target: PathBuf) -> io::Result<Output> {
        let old = fs::metadata(&target);
        let mut clean_ups = signals::held_back();
        let (file, partial) = create_partial(&target, old.is_ok())?;
        let doomed = partial.clone();
        clean_ups.push(Box::new(move || _ = fs::remove_file(doomed)));
        for old in old.iter() {
            permissions::inherit(&file, &target, old);
        }
        let writer = Box::new(file.try_clone()?);
        Ok(Output { name, writer, pending: Some(Pending { file, partial, target }) })
    }

    fn explained(&self, error: io::Error) -> io::Error {
        io::Error::new(
            error.kind(),
            format!("cannot write {}: {error}; make room, or write elsewhere", self.name),
        )
    }

    /// Whether it still has to be renamed.
    pub fn is_pending(&self) -> bool {
        self.pending.is_some()
    }

    /// Does all that can still fail for want of space, so that several outputs land together.
    pub fn settle(&mut self) -> Result<(), CommandError> {
        self.flush()?;
        match &self.pending {
            // A crash must not swap an old file for a new one that never reached the disk.
            Some(pending) if pending.target.exists() => {
                Ok(pending.file.sync_data().map_err(|error| self.explained(error))?)
            }
            _ => Ok(()),
        }
    }

    pub fn commit(&self) -> Result<(), String> {
        let renamed =
            self.pending.as_ref().map_or(Ok(()), |it| fs::rename(&it.partial, &it.target));
        renamed.map_err(|error| format!("cannot replace {}: {error}", self.name))
    }

    /// Leaves the partial file where it is, and says so.
    pub fn abandon(self) -> Option<String> {
        let Pending { partial, .. } = self.pending?;
        let here = std::env::current_dir().unwrap_or_default();
        let partial = shown(partial.strip_prefix(here).unwrap_or(&partial));
        Some(format!("{} was left untouched; what was written so far is in {partial}", self.name))
    }

    pub fn discard(self) {
        if let Some(pending) = self.pending {
            let _ = fs::remove_file(pending.partial);
        }
    }
}

/// A file that replaces another starts out private, until it has been given that one's permissions.
fn create_partial(target: &Path, is_private: bool) -> io::Result<(File, PathBuf)> {
    let stem: String = target
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .chars()
        .take(LONGEST_STEM)
        .collect();
    let mut options = OpenOptions::new();
    options.write(true).create_new(true);
    if is_private {
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    let mut number = std::process::id();
    loop {
        let partial = target.with_file_name(format!("{stem}.{number}.partial"));
        match options.open(&partial) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            created => return created.map(|file| (file, partial)),
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(|error| self.explained(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| self.explained(error))
    }
}
