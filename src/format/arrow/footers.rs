//! Makes sure that a file's footer describes that file, before the libraries trust it.

use std::error::Error;
use std::io::{BufReader, Read};

use arrow_ipc::reader::read_footer_length;

use crate::error::ErrorKind;
use crate::source::file::SharedFile;

pub const JOINED: ErrorKind = ErrorKind::Unsupported {
    what: "it has more data than it describes, as when files are joined",
    remedy: "name each file, or their folder",
};

/// Where the blocks of an Arrow file end. That must be inside it, or the library would allocate whatever they claim.
pub fn end_of_blocks(file: &SharedFile) -> Result<u64, Box<dyn Error>> {
    let (mut trailer, mut footer) = ([0; 10], Vec::new());
    let footer_end = file.length().saturating_sub(10);
    file.at(footer_end).read_exact(&mut trailer)?;
    let length = read_footer_length(trailer)? as u64;
    file.at(footer_end.saturating_sub(length)).take(length).read_to_end(&mut footer)?;
    let footer = arrow_ipc::root_as_footer(&footer).map_err(|_| "its footer is corrupt")?;
    let blocks = footer.recordBatches().into_iter().chain(footer.dictionaries()).flatten();
    // A negative number becomes a huge one.
    let parts = blocks.map(|it| {
        [it.offset(), it.metaDataLength().into(), it.bodyLength()].map(i64::cast_unsigned)
    });
    let end = parts.map(|parts| parts.into_iter().fold(0, u64::saturating_add)).max().unwrap_or(0);
    if end <= footer_end { Ok(end) } else { Err("a part of it is larger than the file".into()) }
}

/// Fails if files were joined, so that the last one's footer would be taken to describe the first one's data. A
/// file starts and ends with the same mark, and `seam` is the bytes where two meet. All but the last file lie within
/// as many bytes as follow the supposed end of the data, which are few in a sound file.
pub fn refuse_joined(file: &SharedFile, end_of_data: u64, seam: [u8; 8]) -> Result<(), ErrorKind> {
    let mut last_eight = 0;
    for byte in BufReader::new(file.at(0).take(file.length().saturating_sub(end_of_data))).bytes() {
        last_eight = last_eight << 8 | u64::from(byte.map_err(ErrorKind::Read)?);
        if last_eight == u64::from_be_bytes(seam) {
            return Err(JOINED);
        }
    }
    Ok(())
}
