//! How one input was read.

use crate::escape::printable;
use crate::read::layout::{BoardColumn, Shape};
use crate::read::record::Separator;

/// One input, or one member of a zip.
#[derive(Clone, Debug, serde::Serialize)]
pub struct InputSummary {
    name: String,
    layout: String,
    board_column: Option<UsedColumn>,
    solution_column: Option<UsedColumn>,
    boards: u64,
}

#[derive(Clone, Debug, serde::Serialize)]
struct UsedColumn {
    number: usize,
    name: Option<String>,
    fields: usize,
}

impl InputSummary {
    pub(crate) fn new(name: &str, shape: &Shape, boards: u64) -> InputSummary {
        let layout = "nine-line grids".to_owned();
        let mut summary = InputSummary {
            name: name.into(),
            layout,
            board_column: None,
            solution_column: None,
            boards,
        };
        let Shape::Table(table) = shape else {
            return summary;
        };
        let used = |column: BoardColumn| UsedColumn {
            number: column.index + 1,
            name: table.names.get(column.index).map(|name| printable(name)),
            fields: column.width(),
        };
        (summary.board_column, summary.solution_column) =
            (Some(used(table.board)), table.solution.map(used));
        let form = match table.separator {
            Separator::Byte(b',') => "comma-separated".into(),
            Separator::Byte(b'\t') => "tab-separated".into(),
            Separator::Byte(byte) => format!("separated by '{}'", printable(&[byte])),
            Separator::Spaces
                if table.board.index > 0 || table.board.width() > 1 || table.solution.is_some() =>
            {
                "space-separated".into()
            }
            Separator::Spaces | Separator::None => {
                summary.layout = "one board a line".into();
                return summary;
            }
        };
        let solutions =
            table.solution.map(|column| format!(", solutions in {}", column.label(&table.names)));
        summary.layout = format!(
            "{form}, boards in {}{}",
            table.board.label(&table.names),
            solutions.unwrap_or_default()
        );
        summary
    }

    /// Its name, safe to print.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How it was read, in words: the separator and the columns used.
    pub fn layout(&self) -> &str {
        &self.layout
    }

    pub(crate) fn has_solutions(&self) -> bool {
        self.solution_column.is_some()
    }
}
