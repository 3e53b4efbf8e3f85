//! Opens a source and makes a dump of it: in the format that was stated, or else in the one that its first
//! bytes show.

use super::members::{self, Globs};
use super::{Data, Source};
use crate::batch::Batch;
use crate::detect::unread;
use crate::error::{Error, ErrorKind};
#[cfg(feature = "parquet")]
use crate::format::arrow::{self, files::Decoder, rows::Queue};
use crate::format::dump::{Dump, ReadSettings};
use crate::format::text::{self, Layout};
use crate::format::tree::{self, Syntax};
use crate::format::{memory, npy, prose, table};
use crate::limits::{MAX_ROW, SAMPLE_SIZE};
use crate::lines::{after_last_end, lines};
use crate::place::Place;
use crate::source::block::Block;
use crate::source::content::Content;
use crate::source::encoding::declared_encoding;
use crate::source::file::Meter;
use crate::source::{compression, refusal, zip};
use crate::spelling::grid::{Context, is_a_row};
use crate::spelling::lexer::characters;
use crate::spelling::vector;
use crate::stated::{Format, SolutionColumn, Stated};

/// What a source turns out to be.
pub enum Contents<'a> {
    /// Unpacked and decoded, with its sample in the batch, and the lines of its file that come before it.
    Data(Data<'a>, u64),
    /// A zip's members. A file that only describes another has none.
    Members(Vec<Source<'a>>),
    /// Media or the like, in a folder or a zip.
    LeftOut,
}

/// What a file of a folder looks like, in case it turns out to have no boards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Likeness {
    #[default]
    Harmless,
    /// It is empty, only a header, or mostly lines of a board's length.
    LostDump,
    /// Binary data of no known kind.
    Binary,
    /// An array of cells in a shape that is not read.
    OtherShape,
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
    let (content, part) = match source.open(meter)? {
        Data::Bytes(content) => (content, None),
        Data::Part(content, path) => (content, Some(path)),
        boards => return Ok(Contents::Data(boards, 0)),
    };
    content.peek(SAMPLE_SIZE, block);
    if inner_path.as_deref().is_some_and(|it| {
        members::only_describes_others(it) || refusal::is_mac_sidecar(block.text())
    }) {
        return Ok(Contents::Members(Vec::new()));
    } else if let Content::File(file) = &content
        && refusal::is_zip(block.text())
    {
        let members = zip::members(file.clone())?.into_iter();
        let meant = members
            .filter(|it| globs.include(&it.name, Some(inner_path.as_deref().unwrap_or("/"))));
        return Ok(Contents::Members(meant.map(|member| Source::in_zip(&name, member)).collect()));
    }
    let content = compression::unpack(content, block).map_err(ErrorKind::Read)?;
    let Some(path) = part else { return Ok(Contents::Data(Data::Bytes(content), 0)) };
    let found = tree::part::find(content.into_reader(), &path).map_err(ErrorKind::Read)?;
    let (part, lines) =
        found.ok_or(ErrorKind::no_boards_because("it is no zip, and no JSON with that path"))?;
    let content = Content::stream(part);
    content.peek(SAMPLE_SIZE, block);
    Ok(Contents::Data(Data::Bytes(content), lines))
}

/// `block` holds the sample that [`open`] left there. `member` is the source's path inside a folder or a zip.
pub fn dump<'a>(
    data: Data<'a>,
    member: Option<&str>,
    settings: &ReadSettings,
    block: &mut Block,
) -> Result<Dump<'a>, Error> {
    let content = match data {
        Data::Bytes(content) | Data::Part(content, _) => content,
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
            let queue = Queue::new(Decoder::of_arrow(content.into_reader())?);
            dump_of_rows(queue, "Arrow", member.is_some(), settings, block)?
        }
        (_, content) => {
            let found = match (binary, member) {
                (Some(Format::Npy), _) => npy::layout(content, block, stated).map_err(Error::from),
                (_, Some(path)) => {
                    layout_of_member(&content, block, path, stated).map(|it| (content, it))
                }
                (_, None) => layout_of_text(&content, block, stated)
                    .map(|it| (content, it))
                    .map_err(|error| unread_boards(&error, block, stated).unwrap_or(error)),
            };
            let (content, layout) = found.map_err(|error| or_failure(error, block))?;
            text::dump(content, block, layout, settings)
        }
    };
    dump.description.plan.doubt.clone().map_or(Ok(dump), |doubt| Err(doubt.into()))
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
        true => unread::refusal(block.text(), block.is_last, &stated.alphabet)
            .map_or_else(|| layout_of_prose_member(block, stated), |it| Err(it.into()))?,
        false => prose::Sample::of(block.text(), Context::FreeText, stated).layout(stated)?,
    };
    Ok(text::dump(content, block, layout, settings))
}

/// If the sample could not be read to its end, what is left of it says little.
fn or_failure(error: Error, block: &mut Block) -> Error {
    block.failure.take().map_or(error, |failure| ErrorKind::Read(failure).into())
}

/// The refusal that takes the place of this error, if the sample has boards in a form that is not read.
fn unread_boards(error: &Error, block: &Block, stated: &Stated) -> Option<Error> {
    use ErrorKind::{NoBoards, OtherSize};
    matches!(error.kind(), NoBoards { has_a_cause: false, .. } | OtherSize { .. }).then_some(())?;
    unread::refusal(block.text(), block.is_last, &stated.alphabet).map(Error::from)
}

/// A file of a folder or a zip is read in its own format if it is a dump, and else as prose.
fn layout_of_member(
    content: &Content,
    block: &mut Block,
    path: &str,
    stated: &Stated,
) -> Result<Layout, Error> {
    let is_a_board = |line: &[u8]| vector::parse(line, &stated.alphabet).is_ok();
    if !members::is_prose(path) || most_lines_pass(block.text(), is_a_board) {
        match layout_of_text(content, block, stated) {
            Ok(layout) if layout.description.plan.is_convincing => return Ok(layout),
            Err(error) if error.io_error().is_some() || !refusal::is_text(block.text()) => {
                return Err(error);
            }
            Err(error)
                if matches!(
                    error.kind(),
                    ErrorKind::NoSuchColumn { .. }
                        | ErrorKind::AmbiguousColumn { .. }
                        | ErrorKind::AmbiguousCells { .. }
                        | ErrorKind::SameColumn { .. }
                        | ErrorKind::NoColumns { .. }
                ) =>
            {
                return Err(error);
            }
            Err(error) => unread_boards(&error, block, stated).map_or(Ok(()), Err)?,
            Ok(_) => {}
        }
    }
    if !refusal::is_text(block.text()) {
        return Err(ErrorKind::no_boards().into());
    }
    layout_of_prose_member(block, stated)
}

/// The columns that are stated are those of the dumps beside it. Prose has none, so any that are carried are empty.
fn layout_of_prose_member(block: &Block, stated: &Stated) -> Result<Layout, Error> {
    let first = crate::stated::Column::Number(std::num::NonZeroUsize::MIN);
    let stated = Stated {
        board: None,
        solution: if stated.solution == SolutionColumn::None {
            SolutionColumn::None
        } else {
            SolutionColumn::Auto
        },
        carried: vec![first.clone(); stated.carried.len()],
        grouped: stated.grouped.as_ref().map(|_| first),
        ..stated.clone()
    };
    Ok(prose::Sample::of(block.text(), Context::FreeText, &stated).layout(&stated)?)
}

fn most_lines_pass(text: &[u8], passes: impl Fn(&[u8]) -> bool) -> bool {
    let filled = || {
        lines(text).map(|line| line.content.trim_ascii()).filter(|line| !line.is_empty()).take(256)
    };
    filled().filter(|line| passes(line)).count() * 2 > filled().count()
}

/// What the file with this sample looks like.
pub fn likeness(sample: &[u8], stated: &Stated) -> Likeness {
    let size = stated.alphabet.size();
    let is_a_board_long = |line: &[u8]| {
        !line.contains(&b' ') && characters(line).count().abs_diff(size.cells()) <= size.side()
    };
    let has_a_board_name =
        || sample.split(|it| b",;\t|\r\n".contains(it)).any(crate::detect::names::is_known);
    let is_a_header = lines(sample.trim_ascii()).nth(1).is_none() && has_a_board_name();
    match refusal::by_content(sample) {
        _ if npy::is_npy(sample) => match npy::may_hold_boards(sample, &stated.alphabet) {
            Some(true) => Likeness::OtherShape,
            _ => Likeness::Harmless,
        },
        Some(refused) if refusal::is_of_no_known_kind(&refused) => Likeness::Binary,
        _ if matches!(sample.trim_ascii(), b"" | b"[]")
            || is_a_header
            || most_lines_pass(sample, is_a_board_long) =>
        {
            Likeness::LostDump
        }
        _ => Likeness::Harmless,
    }
}

fn layout_of_text(content: &Content, block: &mut Block, stated: &Stated) -> Result<Layout, Error> {
    match refusal::by_content(block.text()) {
        // Python's dictionaries are prose too.
        Some(_) if stated.format == Some(Format::Prose) && refusal::is_text(block.text()) => {}
        Some(refused) => return Err(refused.into()),
        None => {}
    }
    // A few long lines may be records of which the sample shows too little.
    if !block.is_last
        && (whole_lines(block).len() < SAMPLE_SIZE / 2 || lines(block.text()).nth(8).is_none())
    {
        let has_many_records = memchr::memchr2_iter(b'{', b'<', block.text()).nth(64).is_some();
        content.peek(SAMPLE_SIZE + if has_many_records { 0 } else { MAX_ROW }, block);
    }
    let (text, first) = (block.text(), tree::json_start(block.text()).first().copied());
    let syntax = match stated.format {
        Some(Format::Prose) => {
            return Ok(prose::Sample::of(text, Context::FreeText, stated).layout(stated)?);
        }
        Some(format @ Format::Json) if first.is_some_and(|it| !b"{[\"".contains(&it)) => {
            return Err(mismatch(format).into());
        }
        Some(format @ Format::Xml) if first.is_some_and(|it| it != b'<') => {
            return Err(mismatch(format).into());
        }
        Some(Format::Json) => Some(tree::json_syntax(text)),
        Some(Format::JsonLines) => Some(Syntax::Lines),
        Some(Format::Xml) => Some(Syntax::Xml),
        Some(_) => None,
        None => tree::sniff(text, stated),
    };
    let Some(syntax) = syntax else { return layout_of_lines(block, stated) };
    declared_encoding(text)?;
    match tree::layout(text, block.reaches_the_end(), syntax, stated) {
        // The sample is made long enough for a record of the greatest length.
        Err(error) if matches!(error.kind(), ErrorKind::NoBoards { .. }) && !block.is_last => {
            content.peek(SAMPLE_SIZE + MAX_ROW, block);
            tree::layout(block.text(), block.reaches_the_end(), syntax, stated)
        }
        found => found,
    }
}

fn whole_lines(block: &Block) -> &[u8] {
    let text = block.text();
    if block.reaches_the_end() { text } else { &text[..after_last_end(text).unwrap_or(0)] }
}

/// A table, or grids if they cover more of the lines. Columns that are stated make it a table.
fn layout_of_lines(block: &Block, stated: &Stated) -> Result<Layout, Error> {
    let (sample, is_whole) = (whole_lines(block), block.reaches_the_end());
    let grids = || prose::Sample::of(sample, Context::Grids, stated);
    let has_rows = || most_lines_pass(sample, |line| is_a_row(line, &stated.alphabet));
    let find = || {
        if is_whole && sample.trim_ascii().is_empty() {
            return Err(ErrorKind::no_boards_because("it is empty"));
        } else if stated.format == Some(Format::Grids) {
            return Some(grids())
                .filter(|it| it.share_of_grids() > 0.0)
                .ok_or(mismatch(Format::Grids))?
                .layout(stated);
        } else if let Some(layout) = table::layout_from_first_lines(sample, stated) {
            return Ok(layout);
        }
        // Only quotes can put a grid into a table, and grids are much quicker to study.
        let is_open = stated.format.is_none() && stated.columns().next().is_none();
        let early = match (is_open && !sample.contains(&b'"') && has_rows()).then(grids) {
            Some(grids) if grids.share_of_grids() > 0.5 => return grids.layout(stated),
            early => early,
        };
        let rows = table::Sample::best(sample, stated);
        let is_a_table =
            stated.format.is_some() || stated.columns().any(|it| rows.has_field_named(it));
        let grids =
            (!is_a_table && rows.share_of_boards() <= 0.5).then(|| early.unwrap_or_else(grids));
        match grids.filter(|grids| grids.share_of_grids() > rows.share_of_boards()) {
            Some(grids) => grids.layout(stated),
            None => table::layout(&rows, is_whole, stated),
        }
    };
    let size = stated.alphabet.size();
    let layout = find().map_err(|error| match error {
        ErrorKind::NoBoards { .. } => {
            prose::grid_of_another_size(&sample[..sample.len().min(16 << 10)], size)
                .map_or(error, |(_, side)| ErrorKind::OtherSize { side, checked: size })
        }
        error => error,
    });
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
