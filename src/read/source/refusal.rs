//! Recognises the formats that are not read, so that each is refused by name.

use crate::error::ErrorKind;
use crate::read::lines::{BOM, line_at};
use crate::rule::cell::all_cells;

const EXPORT: &str = "export the boards as CSV, or one to a line";
const UNPACK: &str = "unpack it first";
const SAVE_AS_CSV: &str = "save the sheet as CSV, with the board column formatted as text";

fn refused(what: &'static str, remedy: &'static str) -> Option<ErrorKind> {
    Some(ErrorKind::Unsupported { what, remedy })
}

pub fn is_zip(head: &[u8]) -> bool {
    matches!(head, [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..])
}

/// Some formats are zips with a telling member.
pub fn by_zip_member(name: &[u8]) -> Option<ErrorKind> {
    match name {
        b"xl/workbook.xml" | b"xl/workbook.bin" => {
            refused("Excel workbooks (xlsx) are not read", SAVE_AS_CSV)
        }
        b"META-INF/manifest.xml" => refused("OpenDocument files (ods) are not read", SAVE_AS_CSV),
        _ => None,
    }
}

/// Looks at the start of a text, after unpacking and decoding.
pub fn by_content(sample: &[u8]) -> Option<ErrorKind> {
    let start = &sample[..sample.len().min(4096)];
    by_magic(start).or_else(|| by_markup(start)).or_else(|| by_control_bytes(start))
}

fn by_magic(start: &[u8]) -> Option<ErrorKind> {
    let is = |magic: &[u8]| start.starts_with(magic);
    if is(b"PAR1") && !start.get(4).is_some_and(|next| matches!(next, b' '..=b'~')) {
        refused("Parquet is not read", "convert it to CSV with DuckDB or pandas, and pipe that in")
    } else if is_zip(start) && memchr::memmem::find(start, b"[Content_Types].xml").is_some() {
        refused("Office files (xlsx) are not read", SAVE_AS_CSV)
    } else if is_zip(start) {
        refused(
            "a zip (or xlsx) is not read from a pipe or another archive",
            "name the zip file itself",
        )
    } else if is(b"\xD0\xCF\x11\xE0") {
        refused("Excel workbooks (xls) are not read", SAVE_AS_CSV)
    } else if matches!(start.get(257..263), Some(b"ustar\0" | b"ustar ")) && start.contains(&0) {
        refused("tar archives are not read", "unpack it, or pipe `tar -xOf ARCHIVE MEMBER` in")
    } else if is(b"7z\xBC\xAF") || is(b"Rar!\x1A") {
        refused("7z and rar archives are not read", UNPACK)
    } else if is(b"\x1F\x8B") || is(b"\x28\xB5\x2F\xFD") || is(b"\xFD7zXZ") {
        refused("it is compressed twice", UNPACK)
    } else if is(b"SQLite format 3\0") {
        refused("SQLite databases are not read", EXPORT)
    } else if is(b"\x93NUMPY") {
        refused(
            "NumPy arrays (binary npy) are not read",
            "write it with numpy.savetxt, 81 cells to a line",
        )
    } else if is(b"version https://git-lfs.") {
        refused("it is a Git LFS pointer, not the data", "fetch the file with `git lfs pull`")
    } else if is(b"%PDF-") {
        Some(ErrorKind::no_boards(": it is a PDF document (binary)"))
    } else if is(b"\x89PNG")
        || is(b"\xFF\xD8\xFF")
        || is(b"GIF89a")
        || is(b"GIF87a")
        || is_other_image(start)
    {
        Some(ErrorKind::no_boards(": it is an image (binary)"))
    } else if is(b"\0\0\0\x01Bud1") {
        Some(ErrorKind::no_boards(": it is a folder's settings (binary)"))
    } else {
        None
    }
}

/// WebP, TIFF, BMP and icons. All have a zero byte in their header, which text does not.
fn is_other_image(start: &[u8]) -> bool {
    matches!(
        start,
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..]
            | [b'I', b'I', b'*', 0, ..]
            | [b'M', b'M', 0, b'*', ..]
            | [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..]
            | [0, 0, 1, 0, _, 0, ..]
    )
}

/// The `._name` file in which macOS keeps the attributes of `name`.
pub fn is_mac_sidecar(start: &[u8]) -> bool {
    start.starts_with(b"\0\x05\x16\x07")
}

fn by_markup(start: &[u8]) -> Option<ErrorKind> {
    let text = start.strip_prefix(BOM).unwrap_or(start).trim_ascii_start();
    let has = |part: &[u8]| memchr::memmem::find(text, part).is_some();
    if text.starts_with(b"<?xml") || (text.starts_with(b"<") && (has(b"</") || has(b"/>"))) {
        return refused(
            "XML is not read",
            "pipe in just the boards, as from `grep -oE '[0-9.]{81}' FILE`",
        );
    }
    if is_a_json_list_of_boards(text) {
        return refused(
            "a JSON list of boards is not read as it is",
            "pipe in one to a line, as from `jq -cr '.[]' FILE`",
        );
    }
    let mut marks =
        text.iter().filter(|byte| !byte.is_ascii_whitespace()).skip_while(|&&byte| byte == b'[');
    match (marks.next(), marks.next()) {
        (Some(b'{'), Some(b'"' | b'\'' | b'}')) => refused(
            "JSON objects are not read",
            "pipe in just the boards, as from `jq -r '..|.puzzle? // empty' FILE`",
        ),
        _ => None,
    }
}

/// Boards side by side on the first line, as strings or as 9x9 arrays.
fn is_a_json_list_of_boards(text: &[u8]) -> bool {
    let line: Vec<u8> =
        line_at(text, 0).content.iter().copied().filter(|&byte| byte != b' ').collect();
    match &line[..] {
        [b'[', b'[', b'[', ..] => memchr::memmem::find(&line, b"]],[[").is_some(),
        [b'[', b'"', rest @ ..] | [b'[', b'[', b'"', rest @ ..] => {
            rest.get(..81).is_some_and(all_cells)
        }
        _ => false,
    }
}

fn by_control_bytes(start: &[u8]) -> Option<ErrorKind> {
    // Tabs, line ends, form feeds, Ctrl-Z and colour codes turn up in text. So does a stray NUL.
    let control = start.iter().filter(|byte| matches!(byte, 0..=8 | 14..=25 | 28..=31)).count();
    if control < 4 || control * 100 < start.len() {
        None
    } else if matches!(start, [b' '..=b'~', 0, _, 0, _, 0, ..] | [0, b' '..=b'~', 0, _, 0, ..]) {
        refused("it is binary data, or UTF-16 without a byte-order mark", "save it as UTF-8")
    } else {
        refused("it is binary data, not text", EXPORT)
    }
}
