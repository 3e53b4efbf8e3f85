//! Writes findings as CSV.

use super::finding::{Finding, Judged, Why};
use super::options::Options;
use super::status::Status;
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
        let has_only_fixed_columns =
            self.file.is_empty() && !self.with_board && self.carrying.is_none();
        let mut carried = self
            .carrying
            .map(|table| (table, RecordReader::new(table.separator), Fields::default()));
        let mut numbers = LineNumbers::default();
        let mut detail = Vec::new();
        for finding in block.findings(self.problems_only) {
            numbers.push(csv, finding.line());
            if finding.status() == Status::Valid {
                let (text, length) = &VALID_ROWS[usize::from(finding.clues())];
                push_start(csv, text, length + usize::from(has_only_fixed_columns));
                if has_only_fixed_columns {
                    continue;
                }
            } else {
                push_problem(csv, &finding, &mut detail);
            }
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
        }
    }
}

fn push_problem(csv: &mut Vec<u8>, finding: &Finding, detail: &mut Vec<u8>) {
    let why = finding.why();
    for word in [finding.status().name(), why.reason()] {
        csv.push(b',');
        csv.extend_from_slice(word.as_bytes());
    }
    csv.push(b',');
    if finding.status() != Status::Malformed {
        csv.extend_from_slice(itoa::Buffer::new().format(finding.clues()).as_bytes());
    }
    csv.push(b',');
    if let Why::Invalid(conflict) = why {
        // It never needs quotes.
        return conflict.describe(csv);
    }
    detail.clear();
    why.describe(detail);
    push_field(csv, detail);
}

/// Appends `text[..length]`. Copying all of it and then cutting is a single move, not a call.
#[inline(always)]
fn push_start<const N: usize>(csv: &mut Vec<u8>, text: &[u8; N], length: usize) {
    let end = csv.len() + length;
    csv.extend_from_slice(text);
    csv.truncate(end);
}

/// By clues: what follows the line number, and its length without the line end.
static VALID_ROWS: [([u8; 16], usize); 82] = {
    let mut rows = [(*b",valid,,0,\n     ", 10); 82];
    let mut clues = 0;
    while clues < 82 {
        if clues < 10 {
            rows[clues].0[8] = b'0' + clues as u8;
        } else {
            rows[clues] = (*b",valid,,00,\n    ", 11);
            rows[clues].0[8] = b'0' + clues as u8 / 10;
            rows[clues].0[9] = b'0' + clues as u8 % 10;
        }
        clues += 1;
    }
    rows
};

/// Spells rising line numbers. Their thousands seldom change, and the rest comes from a table.
#[derive(Default)]
struct LineNumbers {
    /// A multiple of 1000, of which `digits` holds all but the last three.
    base: u64,
    digits: [u8; 24],
    length: usize,
}

static THREE_DIGITS: [[u8; 4]; 1000] = {
    let mut digits = [[0; 4]; 1000];
    let mut number = 0;
    while number < 1000 {
        digits[number] = [
            b'0' + (number / 100) as u8,
            b'0' + (number / 10 % 10) as u8,
            b'0' + (number % 10) as u8,
            0,
        ];
        number += 1;
    }
    digits
};

impl LineNumbers {
    #[inline(always)]
    fn push(&mut self, csv: &mut Vec<u8>, line: u64) {
        if self.base == 0 || line - self.base >= 1000 {
            let mut buffer = itoa::Buffer::new();
            let digits = buffer.format(line).as_bytes();
            self.digits[..digits.len()].copy_from_slice(digits);
            (self.base, self.length) = (line - line % 1000, digits.len().saturating_sub(3));
            return csv.extend_from_slice(digits);
        }
        push_start(csv, &self.digits, self.length);
        push_start(csv, &THREE_DIGITS[(line - self.base) as usize], 3);
    }
}
