//! Nine-line grids. [`line`] says what each line is, [`pieces`] adds lines up to boards, and
//! [`reader`] does that for a block, with a fast path.

mod line;
mod pieces;
mod reader;

pub use line::Style;

use super::dump::Description;
use super::layout::{alphabets, warnings};
use super::text::Layout;
use crate::notation::alphabet::{Alphabet, Basis};
use crate::notation::symbols::Symbols;
use crate::read::text::lines::lines;
use crate::rule::cell::is_clue;
use crate::stated::Stated;
use line::{EmptyRows, LineKind};
use pieces::{Pieces, Reach};

/// How many lines are enough to compare styles on.
const LINES_TO_COMPARE: usize = 1500;

/// The layout of the sample as grids, if those cover more of its lines than a table's rows do.
pub fn layout(
    sample: &[u8],
    is_whole: bool,
    table_lines: usize,
    stated: &Stated,
) -> Option<Layout> {
    let all_lines = lines(sample).count();
    if all_lines <= table_lines * 2 {
        return None;
    }
    let head =
        &sample[..lines(sample).nth(LINES_TO_COMPARE).map_or(sample.len(), |line| line.start)];
    // Titles may fill the head.
    let (style, sample) = [head, sample].into_iter().find_map(|text| {
        let style = best_style(text, stated)?;
        let is_row =
            |kind: LineKind| matches!(kind, LineKind::Row(_)) || kind.other_side().is_some();
        let rows = lines(text).filter(|line| is_row(style.kind_of(line.content))).count();
        (rows > 2 && rows * all_lines > table_lines * lines(text).count()).then_some((style, text))
    })?;
    let mut start = None;
    let mut ends = Vec::new();
    let mut boards = Vec::new();
    for (at, board) in read(&style, sample, is_whole) {
        start.get_or_insert(at);
        ends.push(at);
        boards.extend(board);
    }
    let mut description = Description::new(form(stated), &style.alphabet);
    if style.has_fixed_places {
        description.form += ", in which an empty place is a blank";
    }
    description.warnings.extend(warnings::about_boards(boards.into_iter(), &style.alphabet));
    let record_length =
        alphabets::commonest(ends.windows(2).map(|pair| pair[1] - pair[0])).unwrap_or(sample.len());
    // Lines that are only close to rows may all turn out to be captions.
    let start = start?;
    Some(Layout { parser: Box::new(style), description, start, record_length, nesting: Vec::new() })
}

/// The format in words.
pub fn form(stated: &Stated) -> &'static str {
    if stated.alphabet.size().side() == 9 { "nine-line grids" } else { "grids" }
}

/// Where each grid of a sample starts, and its cells unless it is damaged.
fn read<'a>(
    style: &'a Style,
    text: &'a [u8],
    is_whole: bool,
) -> impl Iterator<Item = (usize, Option<Vec<u8>>)> {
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
fn best_style(text: &[u8], stated: &Stated) -> Option<Style> {
    let rows_in = |style: &Style| {
        lines(text).filter_map(|line| style.kind_of(line.content).cells()).collect::<Vec<_>>()
    };
    let styles =
        [stated.alphabet.clone(), own_alphabet(text, stated)].into_iter().flat_map(|alphabet| {
            [false, true].map(|has_fixed_places| Style {
                alphabet: alphabet.clone(),
                has_fixed_places,
                ..Style::default()
            })
        });
    let (side, mut most_rows) = (stated.alphabet.size().side(), None);
    let mut candidates: Vec<Style> = Vec::new();
    for style in styles {
        let rows = rows_in(&style);
        if most_rows >= Some(rows.len()) && stated.puzzle_alphabet.is_none() {
            continue;
        }
        most_rows = Some(rows.len());
        candidates.push(style.clone());
        let is_a_blank = |mark: &u8| {
            let has_it = |line: &[u8]| line.contains(mark) && style.kind_of(line).cells().is_some();
            style.alphabet.is_blank(*mark) && lines(text).any(|line| has_it(line.content))
        };
        let marks: Vec<u8> = match style.alphabet.basis() {
            Basis::OtherBlank(mark) => mark.clone(),
            _ => b"-*+=".iter().copied().filter(is_a_blank).collect(),
        };
        let empty_rows = marks.into_iter().map(EmptyRows::Marks);
        let separators = [EmptyRows::SeparatorsInsideGrids, EmptyRows::Separators]
            .into_iter()
            .filter(|_| style.has_fixed_places);
        candidates.extend(
            empty_rows.chain(separators).map(|empty_rows| Style { empty_rows, ..style.clone() }),
        );
    }
    let with_runs = |style: Style| {
        let is_row: Vec<bool> =
            lines(text).map(|line| style.kind_of(line.content).is_row_like()).collect();
        let runs = || is_row.split(|is_row| !is_row).map(<[bool]>::len);
        let in_long_runs: usize = runs().filter(|&rows| rows > side + 1).sum();
        Style {
            is_seamless: in_long_runs > side + side / 2 && in_long_runs * 2 > runs().sum(),
            ..style
        }
    };
    let whole_grids = |style: &Style| {
        read(style, text, true)
            .map(|(_, board)| if board.is_some() { 1 } else { -1 })
            .sum::<isize>()
    };
    let candidates = candidates.into_iter().map(with_runs);
    // On a tie the last wins, so that an empty row further down is still read as one.
    candidates.max_by_key(whole_grids)
}

/// The alphabet of the grids, judged a grid's worth of rows at a time.
fn own_alphabet(text: &[u8], stated: &Stated) -> Alphabet {
    let (usual, size) = (&stated.alphabet, stated.alphabet.size());
    // Captions may be as long as a row, but have characters of many kinds.
    let is_a_row = |row: &Vec<&[u8]>| {
        let mut marks = row.iter().filter(|symbol| usual.cell(symbol).is_none());
        let first = marks.next();
        row.len() == size.side()
            && row.iter().any(|symbol| usual.cell(symbol).is_some_and(is_clue))
            && marks.all(|mark| Some(mark) == first)
    };
    let short = lines(text).filter(|line| line.content.len() <= 45 * size.side());
    let rows: Vec<_> = short
        .map(|line| Symbols::of(line.content.trim_ascii(), size).values)
        .filter(is_a_row)
        .collect();
    let grids =
        rows.chunks(size.side()).map(<[_]>::concat).filter(|grid| grid.len() >= size.scaled(63));
    alphabets::of_boards(&grids.collect::<Vec<_>>(), stated)
}
