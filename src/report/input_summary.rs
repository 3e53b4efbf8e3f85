//! How one input was read.

use crate::escape::printable;
use crate::notation::alphabet::Basis;
use crate::place::Numbering;
use crate::read::dump::Description;
use crate::read::layout::BoardColumn;

/// One input, or one file in a folder or a zip.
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
    /// `solution_file` is the name of the file that its solutions came from.
    pub(crate) fn new(
        name: &str,
        description: &Description,
        solution_file: Option<&str>,
        boards: u64,
    ) -> InputSummary {
        let columns = description.columns.as_ref();
        let names = columns.map_or(&[][..], |columns| &columns.names);
        let mut layout = description.form.clone();
        if let Some(columns) = columns.filter(|_| description.names_columns) {
            layout += &format!(", boards in {}", columns.board.label(names));
            layout.extend(columns.board_rule.map(|rule| format!(" ({rule})")));
            layout.extend(
                columns.solution.map(|column| format!(", solutions in {}", column.label(names))),
            );
        }
        layout.extend(solution_file.map(|file| format!(", solutions in {file}")));
        let side = description.alphabet.size().side();
        match description.alphabet.basis() {
            Basis::Usual | Basis::Stated(_) => {}
            Basis::OtherBlank(mark) => {
                layout += &format!(", with '{}' for a blank", printable(mark))
            }
            Basis::Tokens => {
                layout += &format!(", as tokens (1 is a blank, {} is a {side})", side + 1)
            }
        }
        if description.numbering == Numbering::Records {
            layout += "; `line` is the record's number";
        }
        let used = |column: BoardColumn| UsedColumn {
            number: column.index + 1,
            name: names.get(column.index).map(|name| printable(name)),
            fields: column.width(),
        };
        let board_column = columns.map(|it| used(it.board));
        let solution_column = columns.and_then(|it| it.solution.map(used));
        InputSummary { name: name.into(), layout, board_column, solution_column, boards }
    }

    /// Its name, safe to print.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How it was read, in words: the format, the columns used, and any spelling of its own.
    pub fn layout(&self) -> &str {
        &self.layout
    }

    /// How many rows it has, malformed ones included.
    pub fn boards(&self) -> u64 {
        self.boards
    }

    pub(crate) fn has_solutions(&self) -> bool {
        self.solution_column.is_some()
    }
}
