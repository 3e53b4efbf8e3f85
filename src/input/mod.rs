//! What a caller names as an input, and the sources of bytes that it stands for.

mod binary;
mod folder;
mod layout;
pub mod members;
pub mod open;
mod part;
pub mod suspicion;

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use crate::error::{Error, ErrorKind};
use crate::escape::printable;
use crate::format::memory::{Boards, InMemory};
use crate::source::content::{Content, Reader};
use crate::source::file::{CAN_READ_AT, Meter, Metered, SharedFile};
use crate::source::refusal::is_zip;
use crate::source::zip;
use folder::Listing;
use members::Globs;

/// A dump to check: a file, a folder, standard input, any reader, or boards in memory. Nothing is opened until the
/// check runs, and a stream is not read until its turn comes.
pub struct Input<'a> {
    name: String,
    location: Location<'a>,
    /// The files of a folder, once they have been listed.
    listing: Option<Listing>,
}

/// One file, stream or member of a zip.
pub struct Source<'a> {
    pub name: String,
    /// Its path inside the folder or the zip in which it was found. `None` if it was named.
    pub inner_path: Option<String>,
    location: Location<'a>,
}

/// What a source holds.
pub enum Data<'a> {
    /// If they are a part of a file, some of its lines come before them.
    Bytes {
        content: Content<'a>,
        lines_before: u64,
    },
    Boards(InMemory<'a>),
}

enum Location<'a> {
    /// Whatever is at this path.
    Path(PathBuf),
    RegularFile(PathBuf),
    Stdin,
    Reader(Reader<'a>),
    InZip(Box<zip::Member>),
    Memory(Box<InMemory<'a>>),
    Unreachable(Box<ErrorKind>),
}

fn name_of(path: &Path) -> String {
    printable(path.as_os_str().as_encoded_bytes())
}

impl<'a> Input<'a> {
    /// A file in any format, a folder of them, a zip's member as `archive.zip:member`, or the part of a JSON
    /// document under a path as `bank.json:puzzles`.
    pub fn path(path: impl AsRef<Path>) -> Input<'a> {
        let path = path.as_ref();
        Input { name: name_of(path), location: Location::Path(path.into()), listing: None }
    }

    /// Standard input, under the name `<stdin>`.
    pub fn stdin() -> Input<'a> {
        Input { name: "<stdin>".into(), location: Location::Stdin, listing: None }
    }

    /// A stream, plain or compressed, under a name for results and messages. It needs no buffer.
    pub fn reader(name: &str, reader: impl Read + Send + 'a) -> Input<'a> {
        let location = Location::Reader(Box::new(reader));
        Input { name: printable(name.as_bytes()), location, listing: None }
    }

    /// Whether it is boards in memory that each have their own regions.
    pub(crate) fn has_maps(&self) -> bool {
        matches!(&self.location, Location::Memory(it) if it.boards.has_maps())
    }

    /// Boards in memory, and perhaps a solution for each, under a name for results and messages. Their
    /// places are their numbers, from 1.
    ///
    /// ```
    /// use ninefold::{Boards, Check, Input, Options, Results, Status};
    ///
    /// let texts = [".".repeat(81), "5".repeat(81), "0".repeat(81)];
    /// let mut options = Options::default();
    /// options.duplicates = true;
    /// let mut results = Results::default();
    /// Check::new(options).columns(&mut results).run([Input::boards("texts", Boards::texts(&texts), None)])?;
    /// assert_eq!(results.statuses, [Status::Valid, Status::Invalid, Status::Duplicate]);
    /// assert_eq!(results.originals, [(2, 1)]);
    /// # Ok::<(), ninefold::Incomplete>(())
    /// ```
    pub fn boards(name: &str, boards: Boards<'a>, solutions: Option<Boards<'a>>) -> Input<'a> {
        let location = Location::Memory(Box::new(InMemory { boards, solutions }));
        Input { name: printable(name.as_bytes()), location, listing: None }
    }

    /// Its name in results and messages, with anything that a terminal would act on spelled out.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The files that it will read. A folder is listed now, so files that are made in it afterwards,
    /// such as the check's own outputs, are not read.
    pub fn files(&mut self) -> Vec<PathBuf> {
        let Location::Path(path) = &self.location else {
            return Vec::new();
        };
        match path.metadata() {
            Ok(metadata) if metadata.is_dir() => {
                self.listing.get_or_insert_with(|| Listing::of(path)).files()
            }
            Ok(_) => vec![path.clone()],
            Err(_) => vec![archive_of(path).unwrap_or(path).into()],
        }
    }

    /// There is always at least one.
    pub(crate) fn into_sources(self, globs: &Globs) -> Vec<Source<'a>> {
        let location = match (self.listing, self.location) {
            (Some(listing), _) => return listing.into_sources(globs),
            (None, Location::Path(path)) => match path.metadata() {
                Ok(metadata) if metadata.is_dir() => return Listing::of(&path).into_sources(globs),
                Ok(metadata) if metadata.is_file() => Location::RegularFile(path),
                _ => Location::Path(path),
            },
            (None, location) => location,
        };
        vec![Source { name: self.name, inner_path: None, location }]
    }
}

/// The file in a path such as `archive.zip:member`.
fn archive_of(path: &Path) -> Option<&Path> {
    let text = path.to_str()?;
    text.match_indices(':').map(|(colon, _)| Path::new(&text[..colon])).find(|path| path.is_file())
}

impl<'a> Source<'a> {
    pub fn in_zip(archive_name: &str, member: zip::Member) -> Source<'a> {
        let name = format!("{archive_name}:{}", member.name);
        Source {
            name,
            inner_path: Some(member.name.clone()),
            location: Location::InZip(Box::new(member)),
        }
    }

    /// The canonical path of its file, and whether all of that is read and not a part.
    pub fn file(&self, globs: &Globs) -> Option<(PathBuf, bool)> {
        match &self.location {
            Location::RegularFile(path) => {
                let is_an_archive = matches!(&*members::extension(&self.name), "zip" | "npz");
                let is_whole = !is_an_archive || globs.include_all_of(self.inner_path.as_deref());
                Some((path.canonicalize().ok()?, is_whole))
            }
            Location::Path(path) => Some((archive_of(path)?.canonicalize().ok()?, false)),
            _ => None,
        }
    }

    /// Whether it may be opened before its turn. A pipe may not: reading it could wait for ever.
    pub fn can_open_early(&self) -> bool {
        !matches!(self.location, Location::Path(_) | Location::Stdin | Location::Reader(_))
    }

    pub fn open(self, meter: &Meter) -> Result<Data<'a>, Error> {
        let content = match self.location {
            Location::Memory(boards) => return Ok(Data::Boards(*boards)),
            Location::Unreachable(error) => return Err((*error).into()),
            Location::InZip(member) => Content::stream(member.open()?),
            Location::Reader(reader) => Content::stream(Metered(reader, meter.clone())),
            Location::RegularFile(path) => {
                content_of(File::open(path).map_err(ErrorKind::Open)?, meter)
            }
            Location::Path(path) => match File::open(&path) {
                Ok(file) => content_of(file, meter),
                Err(error) => {
                    return open_inside(&path, meter)?.ok_or(ErrorKind::Open(error).into());
                }
            },
            Location::Stdin => {
                // On Windows a pipe passes for a file, and cannot be read by position.
                let handle = cfg!(unix).then(same_file::Handle::stdin);
                match handle.and_then(|handle| handle.ok()?.as_file().try_clone().ok()) {
                    Some(file) => content_of(file, meter),
                    None => Content::stream(Metered(io::stdin(), meter.clone())),
                }
            }
        };
        Ok(Data::Bytes { content, lines_before: 0 })
    }
}

/// Opens `archive.zip:member` or `bank.json:puzzles`. `None` if there is no such file or member.
fn open_inside<'a>(path: &Path, meter: &Meter) -> Result<Option<Data<'a>>, Error> {
    let Some(archive) = archive_of(path) else { return Ok(None) };
    let Content::File(file) = content_of(File::open(archive).map_err(ErrorKind::Open)?, meter)
    else {
        return Ok(None);
    };
    let (inner, mut start) = (&path.to_string_lossy()[archive.as_os_str().len() + 1..], [0; 4]);
    file.read_at(&mut start, 0).map_err(ErrorKind::Read)?;
    if !is_zip(&start) {
        return part::cut(file, inner).map(Some);
    }
    // NumPy adds `.npy` to the name under which an array is saved.
    let names = ["", ".npy"].map(|ending| printable(inner.as_bytes()) + ending);
    let meant = zip::members(file)?.into_iter().filter(|member| names.contains(&member.name));
    let member = meant.min_by_key(|member| member.name.len());
    member.map(|member| Source::in_zip("", member).open(meter)).transpose()
}

fn content_of<'a>(mut file: File, meter: &Meter) -> Content<'a> {
    match file.metadata() {
        Ok(metadata)
            if CAN_READ_AT
                && metadata.is_file()
                && file.stream_position().is_ok_and(|at| at == 0) =>
        {
            Content::File(SharedFile::new(file, metadata.len(), meter.clone()))
        }
        _ => {
            widen_pipe(&file);
            Content::stream(Metered(file, meter.clone()))
        }
    }
}

/// With room for whole blocks in the pipe, its writer goes on while the last block is checked.
#[cfg(target_os = "linux")]
fn widen_pipe(file: &File) {
    const ROOM: usize = 256 << 10;
    if rustix::pipe::fcntl_getpipe_size(file).is_ok_and(|room| room < ROOM) {
        // If the system says no, reading is only slower.
        let _ = rustix::pipe::fcntl_setpipe_size(file, ROOM);
    }
}

#[cfg(not(target_os = "linux"))]
fn widen_pipe(_: &File) {}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Input").field(&self.name).finish()
    }
}
