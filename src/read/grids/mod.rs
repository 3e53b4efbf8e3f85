//! Nine-line grids. [`line`] says what each line is, [`pieces`] adds lines up to boards, and
//! [`reader`] does that for a block, with a fast path.

mod line;
mod pieces;
mod reader;

pub use line::Style;

use super::dump::Description;
use super::layout::{doubts, spelling};
use super::text::Layout;
use crate::notation::spelling::{Mark, Spelling};
use crate::notation::symbols::Symbols;
use crate::read::text::lines::lines;
use crate::rule::cell::{Cells, is_blank};
use line::{EmptyRows, LineKind};
use pieces::{Pieces, Reach};

/// How many lines are enough to compare styles on.
const LINES_TO_COMPARE: usize = 1500;

/// The layout of the sample as grids, if those cover more of its lines than a table's rows do.
pub fn layout(sample: &[u8], is_whole: bool, table_lines: usize) -> Option<Layout> {
    let all_lines = lines(sample).count();
    if all_lines <= table_lines * 2 {
        return None;
    }
    let head =
        &sample[..lines(sample).nth(LINES_TO_COMPARE).map_or(sample.len(), |line| line.start)];
    // Titles may fill the head.
    let (style, sample) = [head, sample].into_iter().find_map(|text| {
        let style = best_style(text)?;
        let is_row =
            |kind: LineKind| matches!(kind, LineKind::Row(_)) || kind.other_side().is_some();
        let rows = lines(text).filter(|line| is_row(style.kind_of(line.content))).count();
        (rows > 2 && rows * all_lines > table_lines * lines(text).count()).then_some((style, text))
    })?;
    let mut start = None;
    let mut ends = Vec::new();
    let mut boards = Vec::new();
    for (at, board) in read(style, sample, is_whole) {
        start.get_or_insert(at);
        ends.push(at);
        boards.extend(board);
    }
    let mut description = Description::new("nine-line grids", style.spelling);
    if style.has_fixed_places {
        description.form += ", in which an empty place is a blank";
    }
    description.warnings.extend(doubts::about_boards(boards.into_iter()));
    let record_length =
        spelling::commonest(ends.windows(2).map(|pair| pair[1] - pair[0])).unwrap_or(sample.len());
    // Lines that are only close to rows may all turn out to be captions.
    let start = start?;
    Some(Layout { format: Box::new(style), description, start, record_length, nesting: Vec::new() })
}

/// Where each grid of a sample starts, and its cells unless it is damaged.
fn read(style: Style, text: &[u8], is_whole: bool) -> impl Iterator<Item = (usize, Option<Cells>)> {
    let mut pieces = Pieces::new(style, text, Reach::EndOfInput);
    let mut at = 0;
    let all = std::iter::from_fn(move || {
        let piece = pieces.at(at).ok().filter(|_| at < text.len())?;
        at += piece.length;
        // A sample's last grid may be cut off.
        let is_cut_off = !is_whole && at == text.len() && matches!(piece.board, Some(Err(_)));
        Some(piece.board.filter(|_| !is_cut_off).map(|board| (at - piece.length, board.ok())))
    });
    all.flatten()
}

/// The style in which most grids are whole.
fn best_style(text: &[u8]) -> Option<Style> {
    let usual = Style::default();
    let rows_in =
        |style: Style| lines(text).filter_map(move |line| style.kind_of(line.content).cells());
    let has_fixed_places = [false, true];
    let styles = [Spelling::Usual, own_spelling(text)].into_iter().flat_map(|spelling| {
        has_fixed_places.map(|has_fixed_places| Style { spelling, has_fixed_places, ..usual })
    });
    let mut candidates: Vec<Style> = Vec::new();
    for style in styles {
        let is_new =
            !candidates.iter().any(|other| rows_in(*other).count() >= rows_in(style).count());
        if !is_new && !candidates.is_empty() {
            continue;
        }
        candidates.push(style);
        let marks = match style.spelling {
            Spelling::Blank(mark) => mark.bytes().to_vec(),
            _ => b"-*"
                .iter()
                .copied()
                .filter(|mark| rows_in(style).any(|row| row.contains(mark)))
                .collect(),
        };
        let empty_rows = marks.into_iter().map(EmptyRows::Marks);
        let separators = [EmptyRows::SeparatorsInsideGrids, EmptyRows::Separators]
            .into_iter()
            .filter(|_| style.has_fixed_places);
        candidates
            .extend(empty_rows.chain(separators).map(|empty_rows| Style { empty_rows, ..style }));
    }
    let with_runs = |style: Style| {
        let is_row: Vec<bool> =
            lines(text).map(|line| style.kind_of(line.content).is_row_like()).collect();
        let runs = || is_row.split(|is_row| !is_row).map(<[bool]>::len);
        let in_long_runs: usize = runs().filter(|&rows| rows > 10).sum();
        Style { is_seamless: in_long_runs > 13 && in_long_runs * 2 > runs().sum(), ..style }
    };
    let whole_grids = |style: &Style| {
        read(*style, text, true)
            .map(|(_, board)| if board.is_some() { 1 } else { -1 })
            .sum::<isize>()
    };
    let candidates = candidates.into_iter().map(with_runs);
    // On a tie the last wins, so that an empty row further down is still read as one.
    candidates.max_by_key(whole_grids)
}

/// The spelling of the grids, judged nine rows at a time.
fn own_spelling(text: &[u8]) -> Spelling {
    let rows = lines(text)
        .filter(|line| line.content.len() <= 400)
        .map(|line| Symbols::of(line.content.trim_ascii()).values);
    let rows: Vec<_> = rows
        .filter(|row| {
            row.len() == 9
                && row
                    .iter()
                    .any(|symbol| Spelling::Usual.cell(symbol).is_some_and(|cell| !is_blank(cell)))
        })
        .collect();
    // Captions have nine characters too, but of many kinds.
    let has_one_mark = |row: &&Vec<&[u8]>| {
        let mut marks = row
            .iter()
            .filter(|symbol| Spelling::Usual.cell(symbol).is_none())
            .map(|symbol| Mark::new(symbol));
        let first = marks.next();
        marks.all(|mark| Some(mark) == first)
    };
    let rows: Vec<_> = rows.iter().filter(has_one_mark).collect();
    let grids = rows
        .chunks(9)
        .map(|rows| rows.iter().flat_map(|row| row.iter().copied()).collect::<Vec<_>>());
    spelling::of_boards(&grids.filter(|grid| grid.len() >= 63).collect::<Vec<_>>())
}
