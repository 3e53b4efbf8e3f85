//! Reads maps of regions. A map is spelled like a board, and cells with the same symbol belong together.

use super::alphabet::Alphabet;
use super::field;
use super::lexer::{Lexer, characters};
use super::parse_error::{ParseError, ParseErrorKind};

/// The symbol of each cell: the characters of a bare map, or else its words, or else their characters.
fn symbols<'a>(text: &'a [u8], alphabet: &Alphabet) -> Result<Vec<&'a [u8]>, ParseError> {
    let size = alphabet.size();
    let mut symbols: Vec<&[u8]> = Vec::with_capacity(size.cells());
    if text.len() == size.cells() {
        symbols.extend(characters(text));
    } else {
        symbols.extend(Lexer::new(text, alphabet).words().map(|word| &text[word.span()]));
    }
    if symbols.len() != size.cells() {
        symbols = symbols.into_iter().flat_map(characters).collect();
    }
    let error = ParseErrorKind::MapLength { cells: symbols.len(), side: size.side() };
    if symbols.len() == size.cells() { Ok(symbols) } else { Err(error.into()) }
}

/// The cells of each symbol but `left_out`, in the order in which the symbols first appear. Each must have
/// from `fewest` cells to as many as a row has.
fn units(
    text: &[u8],
    alphabet: &Alphabet,
    left_out: Option<&[u8]>,
    fewest: usize,
) -> Result<Vec<Vec<u16>>, ParseError> {
    let size = alphabet.size();
    let mut seen = Vec::with_capacity(size.side());
    let mut units = Vec::<Vec<u16>>::with_capacity(size.side());
    // Labels and text between the rows are told from symbols only where those are a board's cells.
    let as_a_board;
    let symbols = match symbols(text, alphabet) {
        Ok(symbols) => symbols,
        Err(error) => {
            as_a_board = field::parse(text, alphabet).map_err(|_| error)?;
            as_a_board.chunks(1).collect()
        }
    };
    for (symbol, cell) in symbols.into_iter().zip(0..) {
        match seen
            .iter()
            .position(|it: &&[u8]| it[0] == symbol[0] && it[1..].iter().eq(&symbol[1..]))
        {
            Some(unit) => units[unit].push(cell),
            None if Some(symbol) == left_out => {}
            None => {
                seen.push(symbol);
                units.push(Vec::with_capacity(size.side()));
                units[seen.len() - 1].push(cell);
            }
        }
    }
    let side = size.side();
    match units.iter().find(|unit| !(fewest..=side).contains(&unit.len())) {
        Some(unit) => Err(ParseErrorKind::RegionSize {
            first: size.cell(unit[0].into()),
            cells: unit.len(),
            fewest,
            side,
        }
        .into()),
        None => Ok(units),
    }
}

/// Each cell's region in a jigsaw's map. Regions are numbered from 0, as they first appear.
pub fn regions(text: &[u8], alphabet: &Alphabet) -> Result<Vec<u8>, ParseError> {
    let mut regions = vec![0; alphabet.size().cells()];
    for (unit, number) in units(text, alphabet, None, alphabet.size().side())?.iter().zip(0..) {
        unit.iter().for_each(|&cell| regions[usize::from(cell)] = number);
    }
    Ok(regions)
}

/// The cells of each extra region. `.` is in none.
pub fn extra_regions(text: &[u8], alphabet: &Alphabet) -> Result<Vec<Vec<u16>>, ParseError> {
    units(text, alphabet, Some(b"."), 2)
}

#[test]
fn a_map_has_any_spelling_and_any_symbols() {
    let alphabet = Alphabet::usual(crate::rule::size::Size::new(4).unwrap());
    let read = |text: &str| regions(text.as_bytes(), &alphabet).map_err(|it| it.to_string());
    let expected = vec![0, 0, 0, 1, 0, 2, 1, 1, 2, 2, 3, 1, 2, 3, 3, 3];
    for text in [
        "0001021122312333",
        "DDDA DCAA\nCCBA CBBB",
        "[[7, 7, 7, 10], [7, 1, 10, 10], [1, 1, 0, 10], [1, 0, 0, 0]]",
        "Row 1: 1 1 1 2\nRow 2: 1 3 2 2\nRow 3: 3 3 4 2\nRow 4: 3 4 4 4",
        "- [0, 0, 0, 1]\n- [0, 2, 1, 1]\n- [2, 2, 3, 1]\n- [2, 3, 3, 3]",
        "ααακαβκκββγκβγγγ",
    ] {
        assert_eq!(read(text).as_ref(), Ok(&expected), "{text}");
    }
    assert_eq!(read("0001").unwrap_err(), "the map has 4 cells instead of 16");
    assert_eq!(
        read("0001021122312330").unwrap_err(),
        "the region at r1c1 has 5 cells instead of 4"
    );
}
