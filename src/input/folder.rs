//! Lists the files below a folder. Links to folders are followed, and each folder is listed once.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use super::members::Globs;
use super::{Location, Source, name_of};
use crate::error::ErrorKind;

pub struct Listing {
    root: PathBuf,
    entries: Vec<Entry>,
}

/// A file, or whatever could not be looked at.
struct Entry {
    /// Links may lead to it on more than one path, and the globs may choose any of them.
    paths: Vec<PathBuf>,
    failure: Option<io::Error>,
}

impl Listing {
    pub fn of(root: &Path) -> Listing {
        let is_hidden = |path: &Path| {
            path != root
                && path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"."))
        };
        let walk = walkdir::WalkDir::new(root).follow_links(true).sort_by_file_name();
        let mut walk = walk.into_iter().filter_entry(|entry| !is_hidden(entry.path()));
        // By a folder's canonical path: the path on which it was first met, and the index of its first entry.
        let (mut folders, mut entries) = (HashMap::new(), Vec::<Entry>::new());
        while let Some(found) = walk.next() {
            match found {
                Ok(file) if file.file_type().is_file() => {
                    entries.push(Entry { paths: vec![file.into_path()], failure: None })
                }
                Ok(folder) if folder.file_type().is_dir() => {
                    let path = folder.into_path();
                    let canonical = path.canonicalize().unwrap_or_else(|_| path.clone());
                    let (first, start) =
                        folders.entry(canonical).or_insert((path.clone(), entries.len()));
                    if *first != path {
                        walk.skip_current_dir();
                        add_paths(&mut entries[*start..], first, &path);
                    }
                }
                // Pipes and devices might never end.
                Ok(_) => {}
                Err(error) => {
                    let path = error.path().unwrap_or(root).to_owned();
                    // An error without a cause is a link to a folder above, which is read anyway.
                    if let Some(cause) = error.into_io_error().filter(|_| !is_hidden(&path)) {
                        entries.push(Entry { paths: vec![path], failure: Some(cause) });
                    }
                }
            }
        }
        Listing { root: root.into(), entries }
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.entries
            .iter()
            .filter(|it| it.failure.is_none())
            .map(|it| it.paths[0].clone())
            .collect()
    }

    /// Those that the globs choose, in the byte order of the paths. There is always at least one source.
    pub fn into_sources<'a>(self, globs: &Globs) -> Vec<Source<'a>> {
        let Listing { root, entries } = self;
        let why = if entries.is_empty() {
            "the folder has no files"
        } else {
            "no file matches the globs"
        };
        let inner = |path: &Path| {
            let inner = path.strip_prefix(&root).unwrap_or(path).to_string_lossy();
            inner.replace(std::path::MAIN_SEPARATOR, "/")
        };
        let chosen = |Entry { paths, failure }: Entry| {
            // What a folder that cannot be listed holds is unknown, so no glob for files can rule it out.
            let is_meant = |path: &PathBuf| match failure.is_some() && path.is_dir() {
                true => !globs.exclude_a_folder_of(&(inner(path) + "/")),
                false => globs.include(&inner(path), None),
            };
            Some((paths.into_iter().find(is_meant)?, failure))
        };
        let mut chosen: Vec<_> = entries.into_iter().filter_map(chosen).collect();
        chosen.sort_by(|a, b| a.0.as_os_str().cmp(b.0.as_os_str()));
        if chosen.is_empty() {
            let location = Location::Unreachable(ErrorKind::no_boards_because(why).into());
            return vec![Source { name: name_of(&root), inner_path: None, location }];
        }
        let source = |(path, failure): (PathBuf, Option<io::Error>)| {
            let (name, inner_path) = (name_of(&path), Some(inner(&path)));
            let failed = failure.map(|cause| Location::Unreachable(ErrorKind::Open(cause).into()));
            Source { name, inner_path, location: failed.unwrap_or(Location::RegularFile(path)) }
        };
        chosen.into_iter().map(source).collect()
    }
}

/// Notes another path to the folder whose entries come first.
fn add_paths(entries: &mut [Entry], first: &Path, other: &Path) {
    for entry in entries {
        let Ok(inner) = entry.paths[0].strip_prefix(first) else { break };
        entry.paths.push(other.join(inner));
    }
}
