//! Chooses the format in which a text is read, from what was stated and from its sample.

use super::members;
use crate::detect::unread;
use crate::error::{Error, ErrorKind};
use crate::format::text::Layout;
use crate::format::tree::{self, Syntax};
use crate::format::{prose, table};
use crate::limits::{MAX_ROW, SAMPLE_SIZE};
use crate::lines::{after_last_end, lines};
use crate::place::Place;
use crate::source::block::Block;
use crate::source::content::Content;
use crate::source::encoding::declared_encoding;
use crate::source::refusal;
use crate::spelling::grid::{Context, is_a_row};
use crate::stated::{Format, SolutionColumn, Stated};

/// The refusal that takes the place of this error, if the sample has boards in a form that is not read.
pub fn unread_boards(error: &Error, block: &Block, stated: &Stated) -> Option<Error> {
    use ErrorKind::{NoBoards, OtherSize};
    matches!(error.kind(), NoBoards { has_a_cause: false, .. } | OtherSize { .. }).then_some(())?;
    unread::refusal(block.text(), block.is_last, &stated.alphabet).map(Error::from)
}

/// A file of a folder or a zip is read in its own format if it is a dump, and else as prose.
pub fn layout_of_member(
    content: &Content,
    block: &mut Block,
    path: &str,
    stated: &Stated,
) -> Result<Layout, Error> {
    let is_a_plain_list =
        || lines(block.text()).all(|line| stated.alphabet.all_cells(line.content));
    if !members::is_prose(path) || is_a_plain_list() {
        match layout_of_text(content, block, stated) {
            Ok(layout) if layout.description.plan.is_convincing => return Ok(layout),
            Err(error) if is_about_columns(error.kind()) => return Err(error),
            _ => {}
        }
    }
    layout_of_prose_member(block, stated)
}

fn is_about_columns(error: &ErrorKind) -> bool {
    use ErrorKind::{AmbiguousCells, AmbiguousColumn, NoColumns, NoSuchColumn, SameColumn};
    matches!(
        error,
        NoSuchColumn { .. }
            | AmbiguousColumn { .. }
            | AmbiguousCells { .. }
            | SameColumn { .. }
            | NoColumns { .. }
    )
}

/// The columns that are stated are those of the dumps beside it. Prose has none, so any that are carried are empty.
pub fn layout_of_prose_member(block: &Block, stated: &Stated) -> Result<Layout, Error> {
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
    let sample = prose::Sample::of(block.text(), Context::FreeText, &stated);
    // Most files are all in their sample, and need not be searched again.
    if sample.is_empty() && block.reaches_the_end() {
        return Err(ErrorKind::no_boards().into());
    }
    Ok(sample.layout(&stated)?)
}

pub fn most_lines_pass(text: &[u8], passes: impl Fn(&[u8]) -> bool) -> bool {
    let filled = || {
        lines(text).map(|line| line.content.trim_ascii()).filter(|line| !line.is_empty()).take(256)
    };
    filled().filter(|line| passes(line)).count() * 2 > filled().count()
}

pub fn layout_of_text(
    content: &Content,
    block: &mut Block,
    stated: &Stated,
) -> Result<Layout, Error> {
    // Python's dictionaries are prose too.
    if let Some(refused) =
        refusal::by_markup(block.text()).filter(|_| stated.format != Some(Format::Prose))
    {
        return Err(refused.into());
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

pub fn mismatch(format: Format) -> ErrorKind {
    ErrorKind::NotThatFormat { format: format.description() }
}
