//! Recognises the formats that are not read, so that each is refused by name.

use crate::error::ErrorKind;
use crate::lines::BOM;
use crate::rule::bits::count;
use crate::stated::Delimiter;

const BINARY: &str = "it is binary data, not text";
const PYTORCH: &str = "PyTorch files are not read, as unpickling them could run code";
const SAVE_AS_NPY: &str = "save the tensor with `numpy.save`, or hand it to the Python package";
const EXPORT: &str =
    "export the boards as CSV, or state the delimiter if that is a control character";
const UNPACK: &str = "unpack it first";
const SAVE_AS_CSV: &str = "save the sheet as CSV, with the board column formatted as text";

fn refused(what: &'static str, remedy: &'static str) -> Option<ErrorKind> {
    Some(ErrorKind::Unsupported { what, remedy })
}

pub fn is_zip(head: &[u8]) -> bool {
    matches!(head, [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..])
}

pub fn is_parquet(head: &[u8]) -> bool {
    head.starts_with(b"PAR1") && !head.get(4).is_some_and(|next| matches!(next, b' '..=b'~'))
}

pub fn is_arrow(head: &[u8]) -> bool {
    head.starts_with(b"ARROW1\0")
        || (head.starts_with(b"\xFF\xFF\xFF\xFF") && head.get(7) == Some(&0))
}

/// The mark and the block size are followed by the first block, or by the end.
pub fn is_bzip2(head: &[u8]) -> bool {
    matches!(head, [b'B', b'Z', b'h', b'1'..=b'9', rest @ ..] if rest.starts_with(b"1AY") || rest.starts_with(b"\x17"))
}

/// Some formats are zips with a telling member.
pub fn by_zip_member(name: &[u8]) -> Option<ErrorKind> {
    match name {
        b"xl/workbook.xml" | b"xl/workbook.bin" => {
            refused("Excel workbooks (xlsx) are not read", SAVE_AS_CSV)
        }
        b"META-INF/manifest.xml" => refused("OpenDocument files (ods) are not read", SAVE_AS_CSV),
        _ if name.ends_with(b"/data.pkl") => refused(PYTORCH, SAVE_AS_NPY),
        _ => None,
    }
}

/// Whether this refusal only says that the data is binary.
pub fn is_of_no_known_kind(refusal: &ErrorKind) -> bool {
    matches!(refusal, ErrorKind::Unsupported { what: BINARY, .. })
}

/// The refusal of a sample that is no text, after unpacking and decoding. A text's delimiter may be a control character.
pub fn unless_text(sample: &[u8], delimiter: Option<Delimiter>) -> Option<ErrorKind> {
    let start = &sample[..sample.len().min(4096)];
    by_magic(start).or_else(|| by_control_bytes(start, delimiter))
}

fn by_magic(start: &[u8]) -> Option<ErrorKind> {
    let is = |magics: &[&[u8]]| magics.iter().any(|magic| start.starts_with(magic));
    let has_none = |why: &str| Some(ErrorKind::no_boards_because(format!("it is {why} (binary)")));
    if is_parquet(start) && cfg!(feature = "parquet") {
        refused("Parquet is not read from a pipe or an archive", "name the Parquet file itself")
    } else if is_parquet(start) || is_arrow(start) {
        refused("Parquet and Arrow are not read by this build", "turn on the `parquet` feature")
    } else if is_zip(start) && memchr::memmem::find(start, b"[Content_Types].xml").is_some() {
        refused("Office files (xlsx) are not read", SAVE_AS_CSV)
    } else if is_zip(start) {
        refused(
            "a zip (or xlsx) is not read from a pipe or another archive",
            "name the zip file itself",
        )
    } else if is(&[b"\xD0\xCF\x11\xE0"]) {
        refused("Excel workbooks (xls) are not read", SAVE_AS_CSV)
    } else if matches!(start.get(257..263), Some(b"ustar\0" | b"ustar ")) && start.contains(&0) {
        refused("tar archives are not read", "unpack it, or pipe `tar -xOf ARCHIVE MEMBER` in")
    } else if is(&[b"7z\xBC\xAF", b"Rar!\x1A", b"\x04\x22\x4D\x18", b"\x5D\0\0", b"\x1F\x9D"]) {
        refused("7z, rar, lz4, lzma and Z archives are not read", UNPACK)
    } else if is(&[b"\x1F\x8B", b"\x28\xB5\x2F\xFD", b"\xFD7zXZ"]) || is_bzip2(start) {
        refused("it is compressed twice", UNPACK)
    } else if is(&[b"Obj\x01", b"FEA1\0"])
        || (is(&[b"ORC"]) && by_control_bytes(start, None).is_some())
    {
        refused("Avro, ORC and the first version of Feather are not read", "save it as Parquet")
    } else if is(&[b"SQLite format 3\0"]) {
        refused(
            "SQLite databases are not read",
            "pipe in `sqlite3 -csv -header FILE 'select * from TABLE'`",
        )
    } else if is(&[b"version https://git-lfs."]) {
        refused("it is a Git LFS pointer, not the data", "fetch the file with `git lfs pull`")
    } else if is(&[b"\x80\x02\x8A\x0A\x6C\xFC\x9C\x46"]) {
        refused(PYTORCH, SAVE_AS_NPY)
    } else if is(&[b"%PDF-"]) {
        has_none("a PDF document")
    } else if is(&[b"\x89PNG", b"\xFF\xD8\xFF", b"GIF89a", b"GIF87a"]) || is_other_image(start) {
        has_none("an image")
    } else if is(&[b"\x7FELF", b"\xCF\xFA\xED\xFE", b"\xCA\xFE\xBA\xBE"]) {
        has_none("a compiled program")
    } else if is(&[b"\0\0\0\x01Bud1"]) {
        has_none("a folder's settings")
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

/// The refusal of a text that would pass for broken JSON.
pub fn by_markup(sample: &[u8]) -> Option<ErrorKind> {
    let text = sample.strip_prefix(BOM).unwrap_or(sample);
    let mut marks =
        text.iter().filter(|byte| !byte.is_ascii_whitespace()).skip_while(|&&byte| byte == b'[');
    match (marks.next(), marks.next(), marks.next()) {
        (Some(b'{'), Some(b'\''), Some(letter)) if letter.is_ascii_alphabetic() => {
            refused("Python's dictionaries are not JSON", "write them with `json.dump`")
        }
        _ => None,
    }
}

fn by_control_bytes(start: &[u8], delimiter: Option<Delimiter>) -> Option<ErrorKind> {
    // Tabs, line ends, form feeds, Ctrl-Z and colour codes turn up in text. So does a stray NUL.
    let is_control =
        |byte: u8| (byte < 32) & !(9..=13).contains(&byte) & !(26..=27).contains(&byte);
    let allowed = if let Some(Delimiter::Byte(byte)) = delimiter { byte } else { b'\t' };
    let control = count(start, |byte| is_control(byte) & (byte != allowed));
    if control < 4 || control * 100 < start.len() {
        None
    } else if matches!(start, [b' '..=b'~', 0, _, 0, _, 0, ..] | [0, b' '..=b'~', 0, _, 0, ..]) {
        refused("it is binary data, or UTF-16 without a byte-order mark", "save it as UTF-8")
    } else {
        refused(BINARY, EXPORT)
    }
}
