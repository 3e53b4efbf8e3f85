//! Opens a source, tells its format from its first bytes, and finds its layout.

use super::batch::Batch;
use super::dump::{Dump, ReadSettings};
use super::json::{self, Framing, Sniff};
use super::limits::{MAX_ROW, SAMPLE_SIZE};
use super::source::block::Block;
use super::source::content::Content;
use super::source::file::Meter;
use super::source::input::Source;
use super::source::{compression, refusal, zip};
use super::text::{self, Layout};
use super::{grids, npy, table, xml};
use crate::error::{Error, ErrorKind};
use crate::place::Place;
use crate::read::text::lines::{after_last_end, lines};
use crate::stated::Stated;

pub enum Found<'a> {
    Dump(Box<Dump<'a>>),
    /// A zip's members. A file that only describes another has none.
    Members(Vec<Source<'a>>),
}

/// Leaves the sample in `batch`, where it may serve as the first block.
pub fn open<'a>(
    source: Source<'a>,
    settings: &ReadSettings,
    meter: &Meter,
    batch: &mut Batch,
) -> Result<Found<'a>, Error> {
    let name = source.name.clone();
    let is_member = source.is_member;
    let block = &mut batch.block;
    let content = source.open(meter)?;
    content.peek(SAMPLE_SIZE, block);
    match &content {
        Content::File(file) if refusal::is_zip(block.text()) => {
            let members = zip::members(file.clone())?.into_iter();
            return Ok(Found::Members(
                members.map(|member| Source::in_zip(&name, member)).collect(),
            ));
        }
        #[cfg(feature = "parquet")]
        Content::File(file) if refusal::is_parquet(block.text()) => {
            return Ok(Found::Dump(Box::new(super::parquet::open(file.clone(), settings)?)));
        }
        _ if is_member && refusal::is_mac_sidecar(block.text()) => {
            return Ok(Found::Members(Vec::new()));
        }
        _ => {}
    }
    let content = compression::unpack(content, block).map_err(ErrorKind::Read)?;
    let (content, layout) = if npy::is_npy(block.text()) {
        npy::layout(content, block, &settings.stated)
            .map_err(|kind| or_failure(kind.into(), block))?
    } else {
        let layout = layout_of_text(&content, block, &settings.stated)
            .map_err(|error| or_failure(error, block))?;
        (content, layout)
    };
    Ok(Found::Dump(Box::new(text::dump(content, block, layout, settings))))
}

/// If the sample could not be read to its end, what is left of it says little.
fn or_failure(error: Error, block: &mut Block) -> Error {
    block.failure.take().map_or(error, |failure| ErrorKind::Read(failure).into())
}

fn layout_of_text(content: &Content, block: &mut Block, stated: &Stated) -> Result<Layout, Error> {
    if let Some(refused) = refusal::by_content(block.text()) {
        return Err(refused.into());
    }
    let as_json = |framing| {
        move |block: &Block| json::layout(block.text(), block.reaches_the_end(), framing, stated)
    };
    if xml::is_xml(block.text()) {
        return layout_of_records(content, block, |block| {
            xml::layout(block.text(), block.reaches_the_end(), stated)
        });
    }
    match json::sniff(block.text(), block.reaches_the_end()) {
        Sniff::Certainly(framing) => layout_of_records(content, block, as_json(framing)),
        Sniff::No => layout_of_lines(content, block, stated),
        Sniff::Possibly => {
            layout_of_lines(content, block, stated).or_else(|error| match error.kind() {
                ErrorKind::NoBoards { .. } => {
                    layout_of_records(content, block, as_json(Framing::Document))
                }
                _ => Err(error),
            })
        }
    }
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
fn layout_of_lines(content: &Content, block: &mut Block, stated: &Stated) -> Result<Layout, Error> {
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
            return Err(ErrorKind::no_boards(": it is empty"));
        }
        if let Some(layout) = table::layout_from_first_rows(sample, stated) {
            return Ok(layout);
        }
        let rows = table::Sample::best(sample, stated);
        match grids::layout(sample, is_whole, rows.lines_with_boards()) {
            Some(_) if stated.name_columns() => {
                Err(ErrorKind::NoColumns { contents: "nine-line grids" })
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
