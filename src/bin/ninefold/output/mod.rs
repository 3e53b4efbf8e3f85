//! Output files that lose nothing: [`destination`] decides where bytes go and refuses clashes, and
//! [`file`] writes them there.

mod destination;
mod file;
mod naming;
mod permissions;
mod set;

use std::io::Write;
use std::path::Path;

pub use destination::{Destination, refuse_clashes};
pub use file::Output;
pub use naming::{FileKind, refuse_misleading_name};
pub use set::{create_all, finish};

use crate::exit::CommandError;

/// The name for standard input and standard output.
pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Writes text to standard output, dropping its colours unless a terminal wants them.
pub fn print(text: &str) -> Result<(), CommandError> {
    let mut stdout = Output::over("standard output".into(), anstream::stdout());
    Ok(stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush())?)
}
