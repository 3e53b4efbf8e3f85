//! Where a dump comes from.

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use crate::error::Cause;
use crate::escape::printable;

/// A dump to check: a file, standard input or any reader. It is opened when its turn comes.
pub struct Input<'a> {
    name: String,
    origin: Origin<'a>,
}

enum Origin<'a> {
    Path(PathBuf),
    Stdin,
    Reader(Reader<'a>),
}

pub type Reader<'a> = Box<dyn Read + Send + 'a>;

pub enum Opened<'a> {
    /// A regular file, at its start.
    File(File),
    Stream(Reader<'a>),
}

impl<'a> Input<'a> {
    /// A file: plain, compressed or a zip.
    pub fn path(path: impl AsRef<Path>) -> Input<'a> {
        let path = path.as_ref();
        Input {
            name: printable(path.as_os_str().as_encoded_bytes()),
            origin: Origin::Path(path.into()),
        }
    }

    /// Standard input, under the name `<stdin>`.
    pub fn stdin() -> Input<'a> {
        Input { name: "<stdin>".into(), origin: Origin::Stdin }
    }

    /// A stream, plain or compressed, under a name for results and messages. It needs no buffer.
    pub fn reader(name: &str, reader: impl Read + Send + 'a) -> Input<'a> {
        Input { name: printable(name.as_bytes()), origin: Origin::Reader(Box::new(reader)) }
    }

    /// Its name in results and messages, with anything that a terminal would act on spelled out.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn open(self) -> Result<Opened<'a>, Cause> {
        match self.origin {
            Origin::Reader(reader) => Ok(Opened::Stream(reader)),
            Origin::Path(path) if path.is_dir() => Err(Cause::Folder),
            Origin::Path(path) => {
                let mut file = File::open(path).map_err(Cause::Open)?;
                Ok(if is_whole_file(&mut file) {
                    Opened::File(file)
                } else {
                    widen_pipe(&file);
                    Opened::Stream(Box::new(file))
                })
            }
            Origin::Stdin => {
                let mut file =
                    same_file::Handle::stdin().and_then(|handle| handle.as_file().try_clone()).ok();
                let redirected = file.take_if(is_whole_file);
                file.inspect(widen_pipe);
                Ok(redirected.map_or_else(|| Opened::Stream(Box::new(io::stdin())), Opened::File))
            }
        }
    }
}

fn is_whole_file(file: &mut File) -> bool {
    file.metadata().is_ok_and(|metadata| metadata.is_file())
        && file.stream_position().is_ok_and(|at| at == 0)
}

/// With room for a whole block in the pipe, its writer goes on while the last block is checked.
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
