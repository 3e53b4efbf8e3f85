//! Nine-line grids: what each line is, and how lines add up to a board.

use super::lines::{line_at, lines};
use super::record::trim;
use crate::rule::cell::{Cell, Cells, all_cells, foreign_symbols};
use crate::rule::damage::{Damage, ParseError};
use crate::rule::parse;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GridStyle {
    /// `-` or `*`, if the grids use it for blanks. Nine of them are then an empty row, not a ruler.
    ruler_like_blank: Option<u8>,
}

enum Kind {
    Empty,
    /// A ruler or a comment, which may stand inside a grid.
    Ignored,
    Caption,
    Row([u8; 9]),
    /// Close to a row. It may also be a caption, such as a date.
    DamagedRow(RowDamage),
    /// A board on one line.
    Board(Result<Cells, ParseError>),
}

#[derive(Clone, Copy)]
enum RowDamage {
    Length(usize),
    Foreign { found: char, column: usize },
}

fn symbols(line: &[u8]) -> Vec<u8> {
    trim(line).iter().copied().filter(|byte| !b" \t,;|[](){}\"'".contains(byte)).collect()
}

impl GridStyle {
    fn classify(self, line: &[u8]) -> Kind {
        let symbols = symbols(line);
        let is_empty_row =
            symbols.len() == 9 && symbols.iter().all(|&byte| Some(byte) == self.ruler_like_blank);
        if symbols.is_empty() {
            // Bars and brackets belong to the drawing, but `,,,` is a spreadsheet's empty line.
            return if line.iter().any(|byte| b"|[](){}".contains(byte)) {
                Kind::Ignored
            } else {
                Kind::Empty
            };
        }
        if !is_empty_row && is_ruler(&symbols) {
            return Kind::Ignored;
        }
        if symbols[0] == b'#' && !parse::is_spreadsheet_error(&symbols) {
            return Kind::Ignored;
        }
        if all_cells(&symbols) {
            return match symbols.len() {
                ..5 => Kind::Caption,
                9 => Kind::Row(std::array::from_fn(|column| symbols[column])),
                50.. => Kind::Board(parse::field(&symbols, crate::rule::spelling::Spelling::Usual)),
                cells => Kind::DamagedRow(RowDamage::Length(cells)),
            };
        }
        let text = String::from_utf8_lossy(&symbols);
        let foreign: Vec<_> = foreign_symbols(&text).collect();
        let (column, found) = foreign[0];
        if text.chars().count() == 9
            && (foreign.len() <= 2 || foreign.iter().all(|&(_, symbol)| symbol == found))
        {
            Kind::DamagedRow(RowDamage::Foreign { found, column })
        } else if parse::contains_a_board(&symbols) {
            Kind::Board(parse::field(&symbols, crate::rule::spelling::Spelling::Usual))
        } else {
            Kind::Caption
        }
    }

    /// Whether `text` starts with exactly nine good rows, which makes the line above it a caption.
    /// `None` if that depends on text still to come.
    fn starts_with_a_grid(self, text: &[u8], is_last: bool) -> Option<bool> {
        let mut rows = 0;
        for line in lines(text) {
            match (self.classify(line.content), rows) {
                (Kind::Ignored, _) | (Kind::Empty, 3 | 6) => {}
                (Kind::Row(_), ..9) => rows += 1,
                (Kind::Row(_), _) => return Some(false),
                _ => return Some(rows == 9),
            }
        }
        is_last.then_some(rows == 9)
    }

    /// Reads what `text` starts with. `None` if that depends on text still to come.
    pub fn next_piece(self, text: &[u8], is_last: bool) -> Option<Piece> {
        let mut piece =
            Piece { board: None, length: line_at(text, 0).end, lines: 1, board_lines: 0 };
        let mut rows = Vec::with_capacity(9);
        let mut has_ended = is_last;
        for (index, line) in lines(text).enumerate() {
            let row = match (self.classify(line.content), rows.len()) {
                (Kind::Board(board), 0) => {
                    return Some(Piece { board: Some(board), board_lines: 1, ..piece });
                }
                (Kind::Ignored, 1..) | (Kind::Empty, 3 | 6) => continue,
                (Kind::Row(cells), _) => Some(Ok(cells)),
                // A ninth row stands above the next grid too.
                (Kind::DamagedRow(damage), 8) => Some(Err(damage)),
                (Kind::DamagedRow(damage), _) => {
                    (!self.starts_with_a_grid(&text[line.end..], is_last)?).then_some(Err(damage))
                }
                _ => None,
            };
            if let Some(row) = row {
                rows.push(row);
                (piece.length, piece.lines) = (line.end, index as u32 + 1);
            }
            if row.is_none() || rows.len() == 9 {
                has_ended = true;
                break;
            }
        }
        // One or two lines that are only close to rows are a caption or a trailer.
        if rows.len() > 2 || rows.iter().any(Result::is_ok) {
            (piece.board, piece.board_lines) = (Some(assemble(&rows)), rows.len() as u32);
        }
        has_ended.then_some(piece)
    }
}

/// A board, or lines to skip.
pub struct Piece {
    pub board: Option<Result<Cells, ParseError>>,
    /// In bytes.
    pub length: usize,
    pub lines: u32,
    /// Its lines other than rulers, comments and gaps.
    pub board_lines: u32,
}

fn assemble(rows: &[Result<[u8; 9], RowDamage>]) -> Result<Cells, ParseError> {
    if rows.len() < 9 {
        return Err(Damage::RowCount { rows: rows.len() }.into());
    }
    let mut cells = [b'.'; 81];
    for (row, (read, slots)) in rows.iter().zip(cells.as_chunks_mut::<9>().0).enumerate() {
        *slots = read.map_err(|damage| match damage {
            RowDamage::Length(cells) => Damage::RowLength { row: row + 1, cells },
            RowDamage::Foreign { found, column } => {
                Damage::Character { found, cell: Cell((row * 9 + column) as u8) }
            }
        })?;
    }
    Ok(cells)
}

fn is_ruler(symbols: &[u8]) -> bool {
    // Some programs draw the corners with dots and colons.
    let is_drawn = symbols.len() > 12
        && symbols.iter().all(|byte| b"-+=*.:".contains(byte))
        && symbols.contains(&b'-');
    is_drawn || symbols.iter().all(|byte| b"-+=*".contains(byte))
}

/// Whether a line holds nine cells and nothing that counts besides.
pub fn is_plain_row(line: &[u8]) -> bool {
    line.len() < 81 && matches!(GridStyle::default().classify(line), Kind::Row(_))
}

/// The sample's style of grid, if grids cover more of its lines than the `table_rows` do.
pub fn find_style(sample: &[u8], table_rows: usize) -> Option<GridStyle> {
    // Short of looking: rows of a grid take ten bytes each, and those of a table about 82.
    if sample.len().saturating_sub(table_rows * 81) / 10 < table_rows {
        return None;
    }
    let rows: Vec<_> = lines(sample).filter(|line| is_plain_row(line.content)).collect();
    if rows.len() <= table_rows.max(2) {
        return None;
    }
    let whole_grids = |style: &GridStyle| {
        let (mut rest, mut grids) = (sample, 0);
        while let Some(piece) = style.next_piece(rest, true).filter(|_| !rest.is_empty()) {
            grids += piece.board.map_or(0, |board| if board.is_ok() { 1 } else { -1 });
            rest = &rest[piece.length..];
        }
        grids
    };
    let is_used = |blank: &u8| rows.iter().any(|line| line.content.contains(blank));
    let styles = b"-*"
        .iter()
        .filter(|blank| is_used(blank))
        .map(|&blank| GridStyle { ruler_like_blank: Some(blank) });
    // On a tie the last wins, so an empty row further down is still read as one.
    [GridStyle::default()].into_iter().chain(styles).max_by_key(whole_grids)
}
