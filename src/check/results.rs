//! Writes findings as CSV.

use super::finding::{Finding, Judged, Why};
use super::judge::Verdicts;
use super::options::Options;
use super::status::Status;
use super::valid_rows;
use crate::escape::{push_field, push_file_name, push_value};
use crate::read::layout::Table;
use crate::read::lines::line_at;
use crate::read::record::{Fields, RecordReader};

const FIXED_COLUMNS: [&str; 5] = ["line", "status", "reason", "clues", "detail"];

/// The form of the results for one input.
pub struct Format<'a> {
    problems_only: bool,
    /// With its comma, or empty.
    file: Vec<u8>,
    with_board: bool,
    /// The table, if any of its columns are carried.
    carrying: Option<&'a Table>,
}

impl<'a> Format<'a> {
    pub fn new(options: &Options, file: Option<&str>, table: Option<&'a Table>) -> Format<'a> {
        let mut file_field = Vec::new();
        if let Some(name) = file {
            file_field.push(b',');
            push_file_name(&mut file_field, name);
        }
        let carrying = table.filter(|table| !table.carried.is_empty());
        Format {
            problems_only: options.problems_only,
            file: file_field,
            with_board: options.with_board,
            carrying,
        }
    }

    pub fn header(&self) -> Vec<u8> {
        let optional =
            [(!self.file.is_empty()).then_some("file"), self.with_board.then_some("board")];
        let own = FIXED_COLUMNS.into_iter().chain(optional.into_iter().flatten());
        let mut names: Vec<Vec<u8>> = own.map(|name| name.into()).collect();
        for (table, &index) in self
            .carrying
            .iter()
            .flat_map(|table| table.carried.iter().map(move |index| (table, index)))
        {
            let given = table.names.get(index).filter(|name| !name.is_empty());
            let mut name = given.cloned().unwrap_or_else(|| format!("column{}", index + 1).into());
            // Of two columns with one name, CSV readers silently keep the last.
            while names.contains(&name) {
                name.splice(..0, *b"input_");
            }
            names.push(name);
        }
        let mut header = Vec::new();
        for name in names {
            push_value(&mut header, &name);
            header.push(b',');
        }
        header.pop();
        header.push(b'\n');
        header
    }

    /// Appends the block's rows.
    pub fn write(&self, block: &Judged, csv: &mut Vec<u8>) {
        let is_plain = !self.problems_only
            && self.file.is_empty()
            && !self.with_board
            && self.carrying.is_none();
        let mut carried = self
            .carrying
            .map(|table| (table, RecordReader::new(table.separator), Fields::default()));
        let mut detail = Vec::new();
        let mut write_row = |finding: Finding, csv: &mut Vec<u8>| {
            push_fixed_columns(csv, &finding, &mut detail);
            csv.extend_from_slice(&self.file);
            if self.with_board {
                csv.push(b',');
                finding.board().inspect(|board| csv.extend_from_slice(board.cells()));
            }
            if let Some((table, reader, fields)) = &mut carried {
                fields.clear();
                reader.read(finding.text(), line_at(finding.text(), 0), fields);
                for &index in &table.carried {
                    csv.push(b',');
                    push_value(csv, fields.all().field(index));
                }
            }
            csv.push(b'\n');
        };
        let Verdicts { rows, clues, .. } = block.verdicts;
        if !is_plain || rows.lines as usize != rows.count() {
            return block.findings(self.problems_only).for_each(|finding| write_row(finding, csv));
        }
        // With a row on every line, the valid rows between two problems are written in one go.
        let mut done = 0;
        for problem in block.findings(true) {
            let index = (problem.line() - block.first_line) as usize;
            valid_rows::push(csv, block.first_line + done as u64, &clues[done..index]);
            write_row(problem, csv);
            done = index + 1;
        }
        valid_rows::push(csv, block.first_line + done as u64, &clues[done..]);
    }
}

#[inline(always)]
fn push_fixed_columns(csv: &mut Vec<u8>, finding: &Finding, detail: &mut Vec<u8>) {
    let why = finding.why();
    for text in [itoa::Buffer::new().format(finding.line()), finding.status().name(), why.reason()]
    {
        csv.extend_from_slice(text.as_bytes());
        csv.push(b',');
    }
    if finding.status() != Status::Malformed {
        csv.extend_from_slice(itoa::Buffer::new().format(finding.clues()).as_bytes());
    }
    csv.push(b',');
    match why {
        Why::Fine => {}
        // It never needs quotes.
        Why::Invalid(conflict) => conflict.describe(csv),
        _ => {
            detail.clear();
            why.describe(detail);
            push_field(csv, detail);
        }
    }
}
