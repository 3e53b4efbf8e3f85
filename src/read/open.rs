//! Opens a source, and finds its layout: in the format that was stated, or else in the one that its first
//! bytes show.

use super::batch::Batch;
use super::dump::{Dump, ReadSettings};
use super::json::{self, Framing, Sniff};
use super::limits::{MAX_ROW, SAMPLE_SIZE};
use super::source::block::Block;
use super::source::content::Content;
use super::source::file::Meter;
use super::source::input::{Data, Source};
use super::source::{compression, members, refusal, zip};
use super::text::lines::{BOM, after_last_end, lines};
use super::text::{self, Layout};
use super::{grids, memory, npy, prose, table, xml};
use crate::error::{Error, ErrorKind};
use crate::notation::{finder, parse};
use crate::place::Place;
use crate::stated::{Format, Stated};

/// What a source turns out to be.
pub enum Contents<'a> {
    /// Unpacked and decoded, with its sample in the batch.
    Data(Data<'a>),
    /// A zip's members. A file that only describes another has none.
    Members(Vec<Source<'a>>),
    /// Source code, a document or the like, in a folder or a zip.
    LeftOut { has_boards: bool },
}

/// Leaves the sample in `batch`, where it may serve as the first block.
pub fn open<'a>(
    source: Source<'a>,
    settings: &ReadSettings,
    meter: &Meter,
    batch: &mut Batch,
) -> Result<Contents<'a>, Error> {
    let (name, inner_path) = (source.name.clone(), source.inner_path.clone());
    let (block, stated) = (&mut batch.block, &settings.stated);
    let content = match source.open(meter)? {
        Data::Bytes(content) => content,
        boards => return Ok(Contents::Data(boards)),
    };
    content.peek(SAMPLE_SIZE, block);
    if let Some(path) = &inner_path {
        if members::only_describes_others(path) || refusal::is_mac_sidecar(block.text()) {
            return Ok(Contents::Members(Vec::new()));
        }
        if members::is_code_or_media(path)
            && stated.format.is_none()
            && !is_mostly_boards(block.text(), stated)
        {
            let is_text = refusal::by_content(block.text())
                .is_none_or(|it| !matches!(it, ErrorKind::NoBoards { .. }));
            return Ok(Contents::LeftOut {
                has_boards: is_text && finder::has_a_board(block.text(), &stated.alphabet),
            });
        }
    }
    if let Content::File(file) = &content
        && refusal::is_zip(block.text())
    {
        let members = zip::members(file.clone())?.into_iter();
        let meant = members.filter(|member| {
            settings.globs.include(&member.name, Some(inner_path.as_deref().unwrap_or("/")))
        });
        return Ok(Contents::Members(meant.map(|member| Source::in_zip(&name, member)).collect()));
    }
    Ok(Contents::Data(Data::Bytes(compression::unpack(content, block).map_err(ErrorKind::Read)?)))
}

fn is_mostly_boards(sample: &[u8], stated: &Stated) -> bool {
    let is_a_board = |line: &&[u8]| {
        line.len() >= stated.alphabet.size().cells() && parse::field(line, &stated.alphabet).is_ok()
    };
    let filled =
        || lines(sample).map(|line| line.content.trim_ascii()).filter(|line| !line.is_empty());
    filled().filter(is_a_board).count() * 2 > filled().count()
}

/// `batch` holds the sample that [`open`] left there.
pub fn dump<'a>(
    data: Data<'a>,
    settings: &ReadSettings,
    batch: &mut Batch,
) -> Result<Dump<'a>, Error> {
    let content = match data {
        Data::Bytes(content) => content,
        Data::Boards(boards) => return Ok(memory::dump(boards, settings)?),
    };
    let (block, stated) = (&mut batch.block, &settings.stated);
    let is_npy = npy::is_npy(block.text());
    let is_parquet = refusal::is_parquet(block.text());
    match stated.format {
        Some(format)
            if is_npy != (format == Format::Npy) || is_parquet != (format == Format::Parquet) =>
        {
            return Err(or_failure(mismatch(format).into(), block));
        }
        _ => {}
    }
    #[cfg(feature = "parquet")]
    if let Content::File(file) = &content
        && is_parquet
    {
        return super::parquet::open(file.clone(), settings);
    }
    let found = if is_npy {
        npy::layout(content, block, stated).map_err(Error::from)
    } else {
        layout_of_text(&content, block, settings).map(|layout| (content, layout))
    };
    let (content, layout) = found.map_err(|error| or_failure(error, block))?;
    Ok(text::dump(content, block, layout, settings))
}

/// If the sample could not be read to its end, what is left of it says little.
fn or_failure(error: Error, block: &mut Block) -> Error {
    let cause = match error.kind() {
        ErrorKind::NoBoards { has_a_cause: false, .. } => refusal::by_unread_spelling(block.text()),
        _ => None,
    };
    block.failure.take().map(ErrorKind::Read).or(cause).map_or(error, Error::from)
}

fn layout_of_text(
    content: &Content,
    block: &mut Block,
    settings: &ReadSettings,
) -> Result<Layout, Error> {
    let stated = &settings.stated;
    match refusal::by_content(block.text()) {
        // Python's dictionaries are prose too.
        Some(_) if stated.format == Some(Format::Prose) && refusal::is_text(block.text()) => {}
        Some(refused) => return Err(refused.into()),
        None => {}
    }
    let as_json = |framing| {
        move |block: &Block| json::layout(block.text(), block.reaches_the_end(), framing, stated)
    };
    let first =
        block.text().strip_prefix(BOM).unwrap_or(block.text()).trim_ascii_start().first().copied();
    let format = match (stated.format, first) {
        (Some(format @ Format::Json), Some(first)) if !b"{[\"".contains(&first) => {
            return Err(mismatch(format).into());
        }
        (Some(format @ Format::Xml), Some(first)) if first != b'<' => {
            return Err(mismatch(format).into());
        }
        (Some(format), _) => format,
        (None, _) => match guess_format(content, block, first, stated) {
            Some(format) => format,
            None => {
                return layout_of_lines(content, block, settings).or_else(|error| {
                    let is_possible = || {
                        matches!(
                            json::sniff(block.text(), block.reaches_the_end(), stated),
                            Sniff::Possibly
                        )
                    };
                    match error.kind() {
                        ErrorKind::NoBoards { .. } if is_possible() => {
                            layout_of_records(content, block, as_json(Framing::Document))
                        }
                        _ => Err(error),
                    }
                });
            }
        },
    };
    match format {
        Format::Json => layout_of_records(content, block, as_json(Framing::Document)),
        Format::JsonLines => layout_of_records(content, block, as_json(Framing::Lines)),
        Format::Xml => layout_of_records(content, block, |block| {
            xml::layout(block.text(), block.reaches_the_end(), stated)
        }),
        Format::Prose => Ok(prose::layout(block.text(), stated)?),
        _ => layout_of_lines(content, block, settings),
    }
}

/// XML or JSON, if it certainly is. `first` is its first byte that is not white space.
fn guess_format(
    content: &Content,
    block: &mut Block,
    first: Option<u8>,
    stated: &Stated,
) -> Option<Format> {
    // Where the sample has only a line or two, they may be long records of which it shows too little.
    let is_enlarged = matches!(first, Some(b'{' | b'[' | b'<'))
        && !block.is_last
        && lines(block.text()).nth(3).is_none();
    if is_enlarged {
        content.peek(SAMPLE_SIZE + MAX_ROW, block);
    }
    let format = match xml::is_xml(block.text()) {
        true => Some(Format::Xml),
        false => match json::sniff(block.text(), block.reaches_the_end(), stated) {
            Sniff::Certainly(Framing::Lines) => return Some(Format::JsonLines),
            Sniff::Certainly(Framing::Document) => Some(Format::Json),
            Sniff::Possibly | Sniff::No => None,
        },
    };
    if is_enlarged {
        content.peek(SAMPLE_SIZE, block);
    }
    format
}

/// If the sample has no whole record, it is made long enough for one of the greatest length.
fn layout_of_records(
    content: &Content,
    block: &mut Block,
    find: impl Fn(&Block) -> Result<Layout, Error>,
) -> Result<Layout, Error> {
    match find(block) {
        Err(error) if matches!(error.kind(), ErrorKind::NoBoards { .. }) && !block.is_last => {
            content.peek(SAMPLE_SIZE + MAX_ROW, block);
            find(block)
        }
        found => found,
    }
}

fn whole_lines(block: &Block) -> &[u8] {
    let text = block.text();
    if block.reaches_the_end() { text } else { &text[..after_last_end(text).unwrap_or(0)] }
}

/// A table, or nine-line grids.
fn layout_of_lines(
    content: &Content,
    block: &mut Block,
    settings: &ReadSettings,
) -> Result<Layout, Error> {
    let stated = &settings.stated;
    if !block.is_last
        && (whole_lines(block).len() < SAMPLE_SIZE / 2 || lines(block.text()).nth(8).is_none())
    {
        // A long row was cut off, and it may be the first.
        content.peek(SAMPLE_SIZE + MAX_ROW, block);
    }
    let sample = whole_lines(block);
    let is_whole = block.reaches_the_end();
    let find = || {
        if is_whole && sample.trim_ascii().is_empty() {
            return Err(ErrorKind::no_boards_because("it is empty"));
        }
        if stated.format != Some(Format::Grids)
            && let Some(layout) = table::layout_from_first_rows(sample, stated, settings.kernel)
        {
            return Ok(layout);
        }
        let rows = table::Sample::best(sample, stated);
        let grids = match stated.format {
            Some(Format::Grids) => {
                Some(grids::layout(sample, is_whole, 0, stated).ok_or(mismatch(Format::Grids))?)
            }
            Some(_) => None,
            None => grids::layout(sample, is_whole, rows.lines_with_boards(), stated),
        };
        match grids {
            Some(_) if stated.name_columns() => {
                Err(ErrorKind::NoColumns { contents: grids::form(stated) })
            }
            Some(layout) => Ok(layout),
            None => table::layout(&rows, is_whole, stated),
        }
    };
    let layout = find();
    // The rows are held to the limit as they are read, and all above them here.
    let above = layout.as_ref().map_or(block.text(), |layout| &sample[..layout.start]);
    match lines(above).position(|line| line.content_end - line.start > MAX_ROW) {
        Some(index) => Err(ErrorKind::RowTooLong.at(Place::Line(index as u64 + 1))),
        None => Ok(layout?),
    }
}

fn mismatch(format: Format) -> ErrorKind {
    ErrorKind::NotThatFormat { format: format.description() }
}
