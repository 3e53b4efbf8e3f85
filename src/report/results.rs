//! Writes findings as CSV. One list of columns gives both the header and the rows.

use super::checked::{Checked, Selection};
use super::fast_rows;
use super::finding::Finding;
use crate::detect::Plan;
use crate::escape::{push_field, push_file_name, push_value};
use crate::rule::bits::push_mapped;
use crate::rule::cell::is_clue;

use crate::rule::status::Status;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ResultColumn {
    /// `line`, `status`, `reason`, `clues` and `detail`, which every row starts with.
    Verdict,
    File,
    Board,
    Solution,
    Canonical,
    Difficulty,
    /// The carried column with this index.
    Carried(usize),
}

impl ResultColumn {
    fn names(self) -> &'static [&'static str] {
        match self {
            ResultColumn::Verdict => &["line", "status", "reason", "clues", "detail"],
            ResultColumn::File => &["file"],
            ResultColumn::Board => &["board"],
            ResultColumn::Solution => &["solution"],
            ResultColumn::Canonical => &["canonical"],
            ResultColumn::Difficulty => &["difficulty"],
            ResultColumn::Carried(_) => &[],
        }
    }
}

/// The form of the results.
#[derive(Clone)]
pub struct ResultTable {
    pub columns: Vec<ResultColumn>,
    pub selection: Selection,
    /// The character that stands for a blank.
    pub blank: u8,
}

impl ResultTable {
    /// Carried columns are named as in `input`.
    pub fn header(&self, input: &Plan) -> Vec<u8> {
        let own = self.columns.iter().flat_map(|column| column.names());
        let mut names: Vec<Vec<u8>> = own.map(|&name| name.into()).collect();
        for &column in &self.columns {
            let ResultColumn::Carried(nth) = column else { continue };
            let index = input.carried[nth];
            let given = input.names.get(index).filter(|name| !name.is_empty());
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

    /// Appends the batch's rows.
    pub fn write(&self, checked: &Checked, csv: &mut Vec<u8>) {
        let rows = &checked.batch.rows;
        let clues = &checked.batch.verdicts.clues;
        let mut writer = RowWriter {
            table: self,
            file: Vec::new(),
            detail: Vec::new(),
            carried: rows.carried.count() / rows.count().max(1),
        };
        push_file_name(&mut writer.file, &checked.origin.name);
        if self.columns != [ResultColumn::Verdict]
            || self.selection != Selection::All
            || rows.boards.size.cells() > fast_rows::MOST_CLUES
            || !rows.has_a_row_on_every_line()
        {
            for index in checked.rows(self.selection) {
                writer.write(Finding { checked, index }, csv);
            }
            return;
        }
        // The valid rows between two problems are written in one go.
        let mut done = 0;
        for index in checked.rows(Selection::Problems) {
            if index > done {
                fast_rows::push(csv, checked.first_line + done as u64, &clues[done..index]);
            }
            writer.write(Finding { checked, index }, csv);
            done = index + 1;
        }
        fast_rows::push(csv, checked.first_line + done as u64, &clues[done..]);
    }
}

struct RowWriter<'a> {
    table: &'a ResultTable,
    /// The `file` column's field.
    file: Vec<u8>,
    detail: Vec<u8>,
    /// How many columns are carried.
    carried: usize,
}

impl RowWriter<'_> {
    #[inline(always)]
    fn write(&mut self, finding: Finding, csv: &mut Vec<u8>) {
        let (Checked { batch, analyses, .. }, index, blank) =
            (finding.checked, finding.index, self.table.blank);
        for &column in &self.table.columns {
            match column {
                ResultColumn::Verdict => self.write_verdict(finding, csv),
                ResultColumn::File => csv.extend_from_slice(&self.file),
                ResultColumn::Board => {
                    if let Ok(cells) = batch.board(index) {
                        push_board(csv, cells, blank)
                    }
                }
                ResultColumn::Solution => {
                    csv.extend_from_slice(analyses.solution(index).unwrap_or_default())
                }
                ResultColumn::Canonical => {
                    if let Some(cells) = &analyses.canonical_forms[index] {
                        push_board(csv, cells, blank)
                    }
                }
                ResultColumn::Difficulty => csv.extend_from_slice(
                    analyses.grades[index].map_or("", |grade| grade.name()).as_bytes(),
                ),
                ResultColumn::Carried(column) => {
                    push_value(csv, batch.rows.carried.all().field(index * self.carried + column))
                }
            }
            csv.push(b',');
        }
        if let Some(comma) = csv.last_mut() {
            *comma = b'\n';
        }
    }

    #[inline(always)]
    fn write_verdict(&mut self, finding: Finding, csv: &mut Vec<u8>) {
        let clues = finding.checked.batch.verdicts.clues[finding.index];
        match finding.status() {
            Status::Valid if usize::from(clues) <= fast_rows::MOST_CLUES => {
                fast_rows::push_one(csv, finding.line(), clues)
            }
            Status::Invalid if finding.checked.batch.is_classic_nine() => fast_rows::push_invalid(
                csv,
                finding.line(),
                clues,
                &finding.checked.analyses.conflicts[finding.index],
            ),
            _ => self.write_other_verdict(finding, clues, csv),
        }
    }

    #[inline(never)]
    fn write_other_verdict(&mut self, finding: Finding, clues: u16, csv: &mut Vec<u8>) {
        let problem = finding.problem();
        let reason = problem.as_ref().and_then(|it| it.reason()).map_or("", |reason| reason.name());
        for text in [itoa::Buffer::new().format(finding.line()), finding.status().name(), reason] {
            csv.extend_from_slice(text.as_bytes());
            csv.push(b',');
        }
        if finding.status() != Status::Malformed {
            csv.extend_from_slice(itoa::Buffer::new().format(clues).as_bytes());
        }
        csv.push(b',');
        if let Some(problem) = problem {
            self.detail.clear();
            problem.describe(&mut self.detail);
            push_field(csv, &self.detail);
        }
    }
}

/// Appends a character for each cell, with `blank` for every blank.
#[inline(always)]
pub fn push_board(text: &mut Vec<u8>, cells: &[u8], blank: u8) {
    push_mapped(text, cells, |cell| if is_clue(cell) { cell } else { blank });
}
