//! Refuses an output whose name says that it is in another format than the one that is written.

use std::path::Path;

use crate::exit::CommandError;
use crate::terminal::messages::shown;

const PACKED_ENDINGS: &str = "gz zst zstd xz bz2";
const OTHER_BINARY_ENDINGS: &str = "zip parquet arrow feather npy npz xlsx xls";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    Table,
    Json,
    JsonLines,
    Xml,
    Packed,
    Binary,
}

impl FileKind {
    /// `None` if the name does not say, as `.txt` does not.
    fn named(path: &Path) -> Option<FileKind> {
        let ending = path.extension()?.to_string_lossy().to_lowercase();
        let is_among = |endings: &str| endings.split(' ').any(|it| it == ending);
        match &ending[..] {
            "csv" | "tsv" => Some(FileKind::Table),
            "json" => Some(FileKind::Json),
            "jsonl" | "ndjson" => Some(FileKind::JsonLines),
            "xml" => Some(FileKind::Xml),
            _ if is_among(PACKED_ENDINGS) => Some(FileKind::Packed),
            _ => is_among(OTHER_BINARY_ENDINGS).then_some(FileKind::Binary),
        }
    }

    /// What the text of an input with this name is, once it is unpacked.
    pub fn of_input(path: &Path) -> Option<FileKind> {
        match FileKind::named(path)? {
            FileKind::Packed => FileKind::of_input(path.file_stem()?.as_ref()),
            kind => Some(kind).filter(|&it| it != FileKind::Binary),
        }
    }
}

/// `written` is the kind of text that the flag writes, if that is known, and `contents` is that in words.
pub fn refuse_misleading_name(
    flag: &str,
    path: Option<&Path>,
    written: Option<FileKind>,
    contents: &str,
) -> Result<(), CommandError> {
    let misleads = |path: &&Path| match FileKind::named(path) {
        Some(FileKind::Packed | FileKind::Binary) => true,
        named => named.zip(written).is_some_and(|(named, written)| named != written),
    };
    let Some(name) = path.filter(misleads).map(shown) else { return Ok(()) };
    Err(format!("{flag} writes {contents}, which {name} would hide; give another name, and compress or convert it afterwards").into())
}
