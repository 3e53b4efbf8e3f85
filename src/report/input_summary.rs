//! How one input was read.

use crate::detect::BoardColumn;
use crate::escape::printable;
use crate::format::dump::{Columns, Description};
use crate::place::Numbering;
use crate::spelling::alphabet::Basis;

/// One input, or one file in a folder or a zip.
#[derive(Clone, Debug, serde::Serialize)]
pub struct InputSummary {
    name: String,
    layout: String,
    board_column: Option<UsedColumn>,
    solution_column: Option<UsedColumn>,
    boards: u64,
    #[serde(skip)]
    is_paired: bool,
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
        let (plan, names) = (&description.plan, &description.plan.names);
        let solution = plan.solution.as_ref().map(|it| it.column);
        let mut layout = description.form.clone();
        if description.columns == Columns::Named {
            layout += &format!(", boards in {}", plan.board.column.label(names));
            layout.extend(solution.map(|column| format!(", solutions in {}", column.label(names))));
        }
        layout.extend(plan.is_paired.then_some(", each puzzle followed by its solution"));
        layout.extend(solution_file.map(|file| format!(", solutions in {file}")));
        let side = plan.alphabet().size().side();
        match plan.alphabet().basis() {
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
        let board_column = (description.columns != Columns::None).then(|| used(plan.board.column));
        let solution_column = solution.map(used);
        InputSummary {
            name: name.into(),
            layout,
            board_column,
            solution_column,
            boards,
            is_paired: plan.is_paired,
        }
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
        self.solution_column.is_some() || self.is_paired
    }
}
