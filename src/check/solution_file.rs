//! Reads solutions from a file of their own, as many at a time as a batch has rows.

use crate::error::{Error, ErrorKind};
use crate::notation::damage::ParseError;
use crate::read::batch::Batch;
use crate::read::dump::{Dump, ReadSettings};
use crate::read::open::{Found, open};
use crate::read::source::file::Meter;
use crate::read::source::input::{Input, Source};
use crate::rule::cell::Cells;

pub struct SolutionFile<'a> {
    pub name: String,
    pub dump: Dump<'a>,
    batch: Batch,
    next_block: u64,
    next_line: u64,
    next_row: usize,
    /// How many rows have been taken from it, and how many have asked for one.
    solutions: u64,
    rows: u64,
    has_ended: bool,
    trouble: Option<Error>,
}

impl<'a> SolutionFile<'a> {
    pub fn open(
        input: Input<'a>,
        settings: &ReadSettings,
        meter: &Meter,
    ) -> Result<SolutionFile<'a>, Error> {
        let mut sources = input.into_sources();
        let mut batch = Batch::default();
        loop {
            let [source]: [Source; 1] =
                sources.try_into().map_err(|_| ErrorKind::SolutionsNeedOneInput)?;
            let name = source.name.clone();
            match open(source, settings, meter, &mut batch)
                .map_err(|error| error.in_input(&name))?
            {
                Found::Members(members) => sources = members,
                Found::Dump(dump) => {
                    let next_line = dump.preamble_lines() + 1;
                    batch.clear_rows();
                    return Ok(SolutionFile {
                        name,
                        dump: *dump,
                        batch,
                        next_block: 0,
                        next_line,
                        next_row: 0,
                        solutions: 0,
                        rows: 0,
                        has_ended: false,
                        trouble: None,
                    });
                }
            }
        }
    }

    /// Gives each row of the batch its solution. After the input's last batch, the counts must agree.
    pub fn fill_in(&mut self, batch: &mut Batch, is_last: bool) -> Result<(), Error> {
        self.rows += batch.rows.count() as u64;
        batch.rows.set_solutions(std::iter::from_fn(|| self.next()));
        if is_last {
            while self.next().is_some() {}
        }
        match self.trouble.take() {
            Some(error) => Err(error.in_input(&self.name)),
            None if is_last && self.rows != self.solutions => {
                Err(ErrorKind::CountsDiffer { rows: self.rows, solutions: self.solutions }.into())
            }
            None => Ok(()),
        }
    }

    /// The next row's solution, if the file has both puzzles and solutions, and else its board.
    fn next(&mut self) -> Option<Result<Cells, ParseError>> {
        while self.next_row == self.batch.rows.count() {
            if self.has_ended {
                return None;
            }
            if !self.batch.has_more_rows() {
                self.dump.reader.fetch(self.next_block, &mut self.batch);
                self.dump.reader.parse(&mut self.batch);
                self.next_block += 1;
            }
            self.trouble = self.dump.join(&mut self.batch, self.next_line).err();
            self.has_ended = self.trouble.is_some() || self.batch.is_last();
            self.next_line += u64::from(self.batch.rows.lines);
            self.next_row = 0;
        }
        let row = self.next_row;
        (self.next_row, self.solutions) = (row + 1, self.solutions + 1);
        Some(
            if self.batch.verdicts.with_solutions {
                self.batch.solution(row)
            } else {
                self.batch.board(row)
            }
            .copied(),
        )
    }
}
