//! Writes an output. A regular file is written beside its target and renamed at the end.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::destination::{Destination, Kind};
use crate::exit::{Exit, Trouble, before_leaving_early, leave_early};
use crate::terminal::messages::shown;

/// Leaves room for the suffix within the usual limit of 255 bytes.
const LONGEST_STEM: usize = 50;

pub struct Output {
    name: String,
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

    pub fn create(destination: Destination) -> Result<Output, Trouble> {
        let name = destination.name.clone();
        let output = match destination.kind {
            Kind::Stdout => Ok(Output::over(name, io::stdout())),
            Kind::Stderr => Ok(Output::over(name, io::stderr())),
            Kind::Direct(path) => {
                OpenOptions::new().write(true).open(path).map(|file| Output::over(name, file))
            }
            Kind::Replaced(target) => Output::beside(name, target),
        };
        output.map_err(|error| {
            format!(
                "cannot write {}: {error}; choose a place that you may write to",
                destination.name
            )
        })
    }

    fn beside(name: String, target: PathBuf) -> io::Result<Output> {
        let (file, partial) = create_partial(&target)?;
        let doomed = partial.clone();
        before_leaving_early(move || _ = fs::remove_file(doomed));
        if let Ok(old) = fs::metadata(&target) {
            // Some file systems have no permissions to set.
            let _ = file.set_permissions(old.permissions());
        }
        let writer = Box::new(file.try_clone()?);
        Ok(Output { name, writer, pending: Some(Pending { file, partial, target }) })
    }

    fn explained(&self, error: io::Error) -> io::Error {
        match error.kind() {
            io::ErrorKind::BrokenPipe => leave_early(Exit::ClosedPipe),
            kind => io::Error::new(
                kind,
                format!("cannot write {}: {error}; make room, or write elsewhere", self.name),
            ),
        }
    }

    /// Does all that can still fail for want of space, so that several outputs land together.
    pub fn settle(&mut self) -> Result<(), Trouble> {
        self.flush().map_err(|error| error.to_string())?;
        match &self.pending {
            // A crash must not swap an old file for a new one that never reached the disk.
            Some(pending) if pending.target.exists() => {
                pending.file.sync_data().map_err(|error| self.explained(error).to_string())
            }
            _ => Ok(()),
        }
    }

    pub fn commit(self) -> Result<(), Trouble> {
        let Some(Pending { partial, target, .. }) = &self.pending else {
            return Ok(());
        };
        let cannot = |error| {
            format!(
                "cannot replace {}: {error}; the new contents are in {}",
                self.name,
                shown(partial)
            )
        };
        fs::rename(partial, target).map_err(cannot)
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

fn create_partial(target: &Path) -> io::Result<(File, PathBuf)> {
    let stem: String = target
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .chars()
        .take(LONGEST_STEM)
        .collect();
    let mut number = std::process::id();
    loop {
        let partial = target.with_file_name(format!("{stem}.{number}.partial"));
        match File::create_new(&partial) {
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
