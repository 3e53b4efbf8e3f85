//! Copies the fields that go with each row into its result or its group.

use std::ops::Range;

use super::dialect::{Delimited, Dialect, Spaced, is_line_end, pass_fields};
use super::shape::Table;
use super::splitter::{Separator, Splitter};
use crate::batch::fields::Fields;
use crate::batch::rows::{Row, RowList};
use crate::lines::{BOM, line_at};
use crate::rule::kernel::Kernel;

impl Table {
    /// Gives the rows their carried fields and their maps.
    pub(super) fn carry_columns(&self, kernel: Kernel, text: &[u8], rows: &mut RowList) {
        let (mut carried, mut maps) =
            (std::mem::take(&mut rows.carried), std::mem::take(&mut rows.maps));
        self.copy_fields(kernel, text, rows, &self.plan.carried, &mut carried);
        self.copy_fields(kernel, text, rows, self.plan.regions.as_slice(), &mut maps);
        (rows.carried, rows.maps) = (carried, maps);
    }

    fn copy_fields(
        &self,
        kernel: Kernel,
        text: &[u8],
        rows: &RowList,
        columns: &[usize],
        fields: &mut Fields,
    ) {
        let mut splitter = Splitter::new(self.separator);
        fields.clear();
        if columns.is_empty() {
            return;
        }
        kernel.vectorised(
            #[inline(always)]
            |kernel| {
                for index in 0..rows.count() {
                    let row = rows.row(index);
                    for &column in columns {
                        let span = match self.separator {
                            Separator::Byte(separator) => {
                                self.step_to(Delimited { kernel, separator }, text, row, column)
                            }
                            Separator::Spaces => self.step_to(Spaced { kernel }, text, row, column),
                            Separator::None => None,
                        };
                        if let Some(span) = span {
                            fields.push_from(text, span);
                        } else {
                            let (record, _) =
                                splitter.read(text, line_at(text, row.start as usize));
                            fields.push(record.field(column));
                        }
                    }
                }
            },
        )
    }

    /// The fast path: where a field's content is, if the steps of the dialect get there. A field after a board
    /// that stands in the text is looked for from that board on.
    #[inline(always)]
    fn step_to(
        &self,
        dialect: impl Dialect,
        text: &[u8],
        row: Row,
        column: usize,
    ) -> Option<Range<usize>> {
        let (last_column, last_board) = match self.plan.solution.as_ref().map(|it| it.column) {
            Some(solution) if solution.index > self.plan.board.column.index => {
                (solution.index, row.solution)
            }
            _ => (self.plan.board.column.index, row.board),
        };
        let start = match last_board.offset() {
            Some(offset) if last_column < column => {
                let end = offset + self.plan.alphabet().size().cells();
                let end = end + usize::from(*text.get(end)? == b'"');
                pass_fields(dialect, text, column - last_column - 1, dialect.separator(text, end)?)?
            }
            _ if text[row.start as usize] == BOM[0] => return None,
            _ => pass_fields(dialect, text, column, row.start as usize)?,
        };
        let end = dialect.field(text, start)?;
        match &text[start..end] {
            // Spaces before a quote, and quotes inside quotes, are for the splitter.
            [b'"', inside @ .., b'"']
                if !inside.contains(&b'"') && !matches!(inside, [b' ' | b'\t', ..]) =>
            {
                let ends_here = is_line_end(text[end]) || dialect.separator(text, end).is_some();
                ends_here.then_some(start + 1..end - 1)
            }
            [b'"' | b' ' | b'\t', ..] => None,
            _ => Some(start..end),
        }
    }
}

#[test]
fn carried_fields_are_those_of_the_splitter() {
    use crate::batch::Batch;
    use crate::format::text::Parser;
    use crate::stated::{Column, Stated};
    let mut rng = fastrand::Rng::with_seed(20);
    let values = [
        "",
        "7",
        "a b",
        " x ",
        "\"q\"",
        "\"a,b\"",
        "\"a\"\"b\"",
        "a\"b",
        " \"s\"",
        "\" t\"",
        "\"u\"v",
        "é",
        "seventeen-letters",
    ];
    let carried = [1, 3, 4].map(|number| Column::Number(number.try_into().unwrap())).into();
    let stated = Stated { carried, ..Stated::default() };
    for _ in 0..200 {
        let (gap, end) =
            (rng.choice([",", ", ", "\t", " "]).unwrap(), rng.choice(["\n", "\r\n"]).unwrap());
        let board = ["12", &".".repeat(79)].concat();
        let board = if rng.bool() { format!("\"{board}\"") } else { board };
        let model = (["1", &board, "2", "3"].join(gap) + end).repeat(3);
        let sample = super::Sample::best(model.as_bytes(), &stated);
        let table = super::find(&sample, true, &stated).unwrap().0;
        let mut row = || {
            let [a, b, c] = [(); 3].map(|()| rng.choice(values).unwrap());
            [a, &board, b, c][..rng.usize(2..=4)].join(gap) + end
        };
        let mut batch = Batch::of_text([(); 40].map(|()| row()).concat().as_bytes());
        table.parse(Kernel::best(), &mut batch);
        let mut splitter = Splitter::new(table.separator);
        assert!(batch.rows.count() > 30);
        for index in 0..batch.rows.count() {
            let line = line_at(batch.text(), batch.rows.row(index).start as usize);
            let (record, _) = splitter.read(batch.text(), line);
            let found = batch.rows.carried.record(3 * index..3 * index + 3);
            assert_eq!(Vec::from_iter(found.fields()), [0, 2, 3].map(|it| record.field(it)));
        }
    }
}
