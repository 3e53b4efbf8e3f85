//! What an output's name stands for, found out before anything is written.

use std::fs;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::is_dash;
use crate::exit::CommandError;
use crate::terminal::messages::shown;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

pub struct Destination {
    /// Its flag, or what else to call it.
    role: &'static str,
    pub name: String,
    pub kind: DestinationKind,
    identity: Option<Handle>,
}

#[derive(PartialEq, Eq)]
pub enum DestinationKind {
    Stdout,
    Stderr,
    /// A device, a pipe or an inherited descriptor.
    Direct(PathBuf),
    /// A regular file, whether or not it exists yet. The path has no links in it.
    Replaced(PathBuf),
}

impl Destination {
    pub fn stdout(role: &'static str) -> Destination {
        Destination {
            role,
            name: "standard output".into(),
            kind: DestinationKind::Stdout,
            identity: regular(Handle::stdout()),
        }
    }

    pub fn of(role: &'static str, path: &Path) -> Result<Destination, CommandError> {
        let (name, identity) = (shown(path), identity_of(path));
        let cannot = |why: &dyn std::fmt::Display| {
            format!("cannot write {name}: {why}; give {role} another name")
        };
        let is = |stream| identity.is_some() && identity == regular(stream);
        // Replacing the file that a stream is redirected to would lose what else is written there.
        let descriptor = descriptor_named(path);
        if is_dash(path) || descriptor == Some(1) || is(Handle::stdout()) {
            return Ok(Destination::stdout(role));
        }
        let kind = match fs::metadata(path) {
            _ if descriptor == Some(2) || is(Handle::stderr()) => DestinationKind::Stderr,
            Ok(metadata) if metadata.is_dir() => return Err(cannot(&"it is a folder").into()),
            _ if descriptor.is_some() => DestinationKind::Direct(path.into()),
            Ok(metadata) if !metadata.is_file() => DestinationKind::Direct(path.into()),
            existing => {
                if existing.is_ok() {
                    // A rename would get round a file's write protection.
                    fs::OpenOptions::new()
                        .append(true)
                        .open(path)
                        .map_err(|error| cannot(&error))?;
                }
                DestinationKind::Replaced(without_links(path).map_err(|error| cannot(&error))?)
            }
        };
        Ok(Destination { role, name, kind, identity })
    }

    pub fn is_terminal(&self) -> bool {
        self.kind == DestinationKind::Stdout && std::io::stdout().is_terminal()
    }

    fn clashes_with(&self, other: &Destination) -> bool {
        let is_bottomless = matches!(&self.kind, DestinationKind::Direct(path) if path == Path::new("/dev/null") || path == Path::new("NUL"));
        (self.kind == other.kind && !is_bottomless)
            || (self.identity.is_some() && self.identity == other.identity)
    }
}

fn regular(handle: std::io::Result<Handle>) -> Option<Handle> {
    handle
        .ok()
        .filter(|handle| handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file()))
}

/// Only regular files are opened for this: opening a named pipe would wait, or take its data.
fn identity_of(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok()).flatten()
}

/// The `N` of `/dev/fd/N`, under that or any other name, such as `/dev/stderr`.
fn descriptor_named(path: &Path) -> Option<u32> {
    let follow = |path: &PathBuf| Some(path.parent()?.join(fs::read_link(path).ok()?));
    std::iter::successors(std::path::absolute(path).ok(), follow).take(MAX_LINKS).find_map(|path| {
        let number = path.file_name()?.to_str()?.parse().ok()?;
        (path.parent()?.canonicalize().ok()? == Path::new("/dev/fd").canonicalize().ok()?)
            .then_some(number)
    })
}

/// Unlike `canonicalize`, this also works for a file that is not there yet.
fn without_links(path: &Path) -> std::io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let ends_in_a_slash = path.to_string_lossy().ends_with(std::path::is_separator);
        let (Some(folder), Some(name), false) = (path.parent(), path.file_name(), ends_in_a_slash)
        else {
            return Err(std::io::Error::other("it names a folder"));
        };
        match fs::read_link(&path) {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(folder.canonicalize()?.join(name)),
        }
    }
    Err(std::io::Error::other("its links go round in a circle"))
}

/// Refuses an output that is an input, or another output, under whatever name.
pub fn refuse_clashes<'a>(
    outputs: &[&Destination],
    inputs: impl Iterator<Item = &'a PathBuf>,
) -> Result<(), CommandError> {
    for (index, output) in outputs.iter().enumerate() {
        if let Some(other) = outputs[..index].iter().find(|other| output.clashes_with(other)) {
            let Destination { role, name, .. } = output;
            return Err(format!(
                "{} and {role} would both write to {name}; send one of them elsewhere",
                other.role
            )
            .into());
        }
    }
    // Only an output that exists can be an input, and looking at thousands of inputs takes time.
    for input in inputs.filter(|_| outputs.iter().any(|output| output.identity.is_some())) {
        let identity = if is_dash(input) { regular(Handle::stdin()) } else { identity_of(input) };
        if let Some(output) =
            outputs.iter().find(|output| identity.is_some() && output.identity == identity)
        {
            let input = if is_dash(input) { "<stdin>".into() } else { shown(input) };
            return Err(format!(
                "{} is the same file as the input {input}; write to another file",
                output.name
            )
            .into());
        }
    }
    Ok(())
}
