//! Opens a source and makes a dump of it: in the format that was stated, or else in the one that its first
//! bytes show.

use super::layout::{layout_of_member, layout_of_text, mismatch, unread_boards};
use super::members::{self, Globs};
use super::{Data, Source};
use crate::batch::Batch;
use crate::error::{Error, ErrorKind};
#[cfg(feature = "parquet")]
use crate::format::arrow::{self, files::Decoder, rows::Queue};
use crate::format::dump::{Dump, ReadSettings};
use crate::format::{memory, npy, text};
use crate::limits::SAMPLE_SIZE;
use crate::source::block::Block;
use crate::source::content::Content;
use crate::source::file::Meter;
use crate::source::{compression, refusal, zip};
use crate::stated::Format;

/// What a source turns out to be.
pub enum Contents<'a> {
    /// Unpacked and decoded, with its sample in the batch.
    Data(Data<'a>),
    /// A zip's members. A file that only describes another has none.
    Members(Vec<Source<'a>>),
    /// Media or the like, in a folder or a zip.
    LeftOut,
}

/// Leaves the sample in `batch`, where it may serve as the first block.
pub fn open<'a>(
    source: Source<'a>,
    globs: &Globs,
    meter: &Meter,
    batch: &mut Batch,
) -> Result<Contents<'a>, Error> {
    let (name, inner_path, block) =
        (source.name.clone(), source.inner_path.clone(), &mut batch.block);
    if inner_path.as_deref().is_some_and(members::is_media) {
        return Ok(Contents::LeftOut);
    }
    let (content, lines_before) = match source.open(meter)? {
        Data::Bytes { content, lines_before } => (content, lines_before),
        boards => return Ok(Contents::Data(boards)),
    };
    content.peek(SAMPLE_SIZE, block);
    if inner_path.as_deref().is_some_and(|it| {
        members::only_describes_others(it) || refusal::is_mac_sidecar(block.text())
    }) {
        return Ok(Contents::Members(Vec::new()));
    } else if let Content::File(file) = &content
        && refusal::is_zip(block.text())
    {
        let members = zip::members(file.clone())?.into_iter().filter(|it| !it.is_hidden());
        let meant = members
            .filter(|it| globs.include(&it.name, Some(inner_path.as_deref().unwrap_or("/"))));
        return Ok(Contents::Members(meant.map(|member| Source::in_zip(&name, member)).collect()));
    }
    let content = compression::unpack(content, block).map_err(ErrorKind::Read)?;
    Ok(Contents::Data(Data::Bytes { content, lines_before }))
}

/// `block` holds the sample that [`open`] left there. `member` is the source's path inside a folder or a zip.
pub fn dump<'a>(
    data: Data<'a>,
    member: Option<&str>,
    settings: &ReadSettings,
    block: &mut Block,
) -> Result<Dump<'a>, Error> {
    let (content, lines_before) = match data {
        Data::Bytes { content, lines_before } => (content, lines_before),
        Data::Boards(boards) => return Ok(memory::dump(boards, settings)?),
    };
    let stated = &settings.stated;
    let binaries = [
        (Format::Npy, npy::is_npy(block.text())),
        (Format::Parquet, refusal::is_parquet(block.text())),
        (Format::Arrow, refusal::is_arrow(block.text())),
    ];
    let binary = binaries.iter().find(|(_, is_it)| *is_it).map(|(format, _)| *format);
    // The values of Parquet and Arrow can be searched as prose.
    let is_searched = stated.format == Some(Format::Prose) && binary != Some(Format::Npy);
    let is_a_mismatch = |format: &Format| {
        !is_searched && binaries.iter().any(|&(it, is_it)| is_it != (it == *format))
    };
    if let Some(format) = stated.format.filter(is_a_mismatch).filter(|_| member.is_none()) {
        return Err(or_failure(mismatch(format).into(), block));
    }
    let dump = match (binary, content) {
        #[cfg(feature = "parquet")]
        (Some(Format::Parquet), Content::File(file)) => {
            let queue = Queue::new(Decoder::of_parquet(file)?);
            dump_of_rows(queue, "Parquet", member.is_some(), settings, block)?
        }
        #[cfg(feature = "parquet")]
        (Some(Format::Arrow), content) => {
            let queue =
                Queue::new(Decoder::of_arrow(content, block.text().starts_with(b"ARROW1"))?);
            dump_of_rows(queue, "Arrow", member.is_some(), settings, block)?
        }
        (_, content) => {
            let refused = refusal::unless_text(block.text(), stated.delimiter);
            let found = match (binary, refused, member) {
                (Some(Format::Npy), ..) => npy::layout(content, block, stated).map_err(Error::from),
                (_, Some(refused), _) => Err(refused.into()),
                (.., Some(path)) => {
                    layout_of_member(&content, block, path, stated).map(|it| (content, it))
                }
                (.., None) => layout_of_text(&content, block, stated)
                    .map(|it| (content, it))
                    .map_err(|error| unread_boards(&error, block, stated).unwrap_or(error)),
            };
            let (content, layout) = found.map_err(|error| or_failure(error, block))?;
            text::dump(content, block, layout, settings)
        }
    };
    dump.description
        .plan
        .doubt
        .clone()
        .map_or(Ok(Dump { lines_before, ..dump }), |doubt| Err(doubt.into()))
}

/// Like a text, Parquet or Arrow is read as prose if that is stated, or if it is in a folder and is no dump.
#[cfg(feature = "parquet")]
fn dump_of_rows<'a>(
    mut queue: Queue<'a>,
    format: &'static str,
    is_a_member: bool,
    settings: &ReadSettings,
    block: &mut Block,
) -> Result<Dump<'a>, Error> {
    use super::layout::layout_of_prose_member;
    let stated = &settings.stated;
    if stated.format != Some(Format::Prose) {
        match arrow::layout(&mut queue, stated) {
            Ok(layout) if layout.plan.is_convincing || !is_a_member => {
                return Ok(arrow::dump(queue, layout, format, settings)?);
            }
            Ok(_) => {}
            Err(ErrorKind::NoBoards { .. }) if is_a_member && !queue.is_empty() => {}
            Err(error) => return Err(error.into()),
        }
    }
    let content = Content::stream(queue.into_text(stated.alphabet.size()));
    content.peek(SAMPLE_SIZE, block);
    let layout = match is_a_member {
        true => layout_of_prose_member(block, stated)?,
        false => layout_of_text(&content, block, stated)?,
    };
    Ok(text::dump(content, block, layout, settings))
}

/// If the sample could not be read to its end, what is left of it says little.
fn or_failure(error: Error, block: &mut Block) -> Error {
    block.failure.take().map_or(error, |failure| ErrorKind::Read(failure).into())
}
