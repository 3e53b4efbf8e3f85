//! Lists a zip's members, after making sure that the list is complete.

use std::io::{self, BufRead, BufReader, Read};

use self_cell::{MutBorrow, self_cell};
use zip::read::ZipFile;

use super::file::SharedFile;
use super::refusal;
use crate::error::ErrorKind;
use crate::escape::printable;

type Archive = zip::ZipArchive<Buffered>;

/// One file in a zip. Each has its own cursor, so that members can be read side by side.
pub struct Member {
    pub name: String,
    archive: Archive,
    index: usize,
}

pub fn members(file: SharedFile) -> Result<Vec<Member>, ErrorKind> {
    let archive = Archive::new(Buffered { start: file.clone(), reader: None }).map_err(error)?;
    if let Some(refused) = archive.file_names_raw().find_map(refusal::by_zip_member) {
        return Err(refused);
    }
    if archive.has_duplicate_names() {
        // The library would silently show only the last of them.
        return Err(error("several of its members have the same name"));
    }
    if !lists_every_member(&archive, &file).map_err(error)? {
        return Err(error(
            "its list of members is incomplete, as when zips are joined, cut short, or too full",
        ));
    }
    let member = |index| {
        let name = archive.name_for_index(index).and_then(Result::ok).unwrap_or_default();
        (!name.ends_with(['/', '\\'])).then(|| Member {
            name: printable(name.as_bytes()),
            archive: archive.clone(),
            index,
        })
    };
    Ok((0..archive.len()).filter_map(member).collect())
}

fn error(detail: impl ToString) -> ErrorKind {
    ErrorKind::Archive { detail: printable(detail.to_string().as_bytes()) }
}

/// The library trusts the member count in whichever end record it finds. That record may belong to
/// a zip joined to this one or stored inside it, and the count wraps at 65,536. So the directory
/// must describe a zip that starts the file, hold as many entries as were counted, and end the file.
fn lists_every_member(archive: &Archive, file: &SharedFile) -> io::Result<bool> {
    let mut directory = BufReader::new(file.at(archive.central_directory_start()));
    let mut entries = 0;
    // The layouts are those of PKWARE's APPNOTE, sections 4.3.12 to 4.3.16.
    loop {
        let mut record = [0; 46];
        directory.read_exact(&mut record[..4])?;
        let kind = [record[0], record[1], record[2], record[3]];
        let (fixed, lengths_at): (usize, &[usize]) = match &kind {
            b"PK\x01\x02" => (46, &[28, 30, 32]),
            b"PK\x05\x05" => (6, &[4]),
            b"PK\x06\x06" => (12, &[4]),
            b"PK\x06\x07" => (20, &[]),
            b"PK\x05\x06" => (22, &[20]),
            _ => return Ok(false),
        };
        directory.read_exact(&mut record[4..fixed])?;
        let length = |&at: &usize| i64::from(u16::from_le_bytes([record[at], record[at + 1]]));
        directory.seek_relative(lengths_at.iter().map(length).sum())?;
        entries += usize::from(&kind == b"PK\x01\x02");
        if &kind == b"PK\x05\x06" {
            break;
        }
    }
    // Padding may follow, but no other zip.
    directory.skip_until(b'P')?;
    while let [next, ..] = directory.fill_buf()? {
        if *next == b'K' {
            return Ok(false);
        }
        directory.skip_until(b'P')?;
    }
    Ok(archive.offset() == 0 && entries == archive.len())
}

/// A cursor that gets its buffer when it is first used, so that a waiting member costs little.
struct Buffered {
    start: SharedFile,
    reader: Option<BufReader<SharedFile>>,
}

impl Buffered {
    fn reader(&mut self) -> &mut BufReader<SharedFile> {
        self.reader.get_or_insert_with(|| BufReader::new(self.start.clone()))
    }
}

impl Clone for Buffered {
    fn clone(&self) -> Buffered {
        Buffered { start: self.start.clone(), reader: None }
    }
}

impl Read for Buffered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader().read(buffer)
    }
}

impl io::Seek for Buffered {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.reader().seek(to)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.reader().stream_position()
    }
}

type Unpacking<'a> = ZipFile<'a, Buffered>;

self_cell!(
    /// The library's reader borrows its archive, so the two are kept together.
    pub struct MemberReader {
        owner: MutBorrow<Archive>,
        #[not_covariant]
        dependent: Unpacking,
    }
);

impl Member {
    pub fn is_hidden(&self) -> bool {
        let is_hidden = |name: &str| name.starts_with('.') && !matches!(name, "." | "..");
        self.name.split('/').any(|name| name == "__MACOSX" || is_hidden(name))
    }

    pub fn open(self) -> Result<MemberReader, ErrorKind> {
        let owner = MutBorrow::new(self.archive);
        MemberReader::try_new(owner, |archive| archive.borrow_mut().by_index(self.index))
            .map_err(error)
    }
}

impl Read for MemberReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.with_dependent_mut(|_, member| member.read(buffer))
    }
}
