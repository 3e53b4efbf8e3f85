//! Reads solutions from a file of their own, as many at a time as a batch has rows.

use crate::error::{Error, ErrorKind};
use crate::notation::alphabet::Alphabet;
use crate::read::batch::Batch;
use crate::read::batch::boards::{BoardStore, Slot};
use crate::read::batch::row_warnings::RowWarnings;
use crate::read::dump::{Dump, ReadSettings};
use crate::read::open::{self, Contents};

use crate::read::source::file::Meter;
use crate::read::source::input::{Data, Input, Source};
use crate::warning::Warning;

pub struct SolutionFile<'a> {
    pub name: String,
    /// Its layout is only found once its puzzles' alphabet is known. Until then, this is set.
    unread: Option<(Data<'a>, ReadSettings)>,
    dump: Option<Dump<'a>>,
    batch: Batch,
    next_block: u64,
    next_line: u64,
    next_row: usize,
    /// How many rows have been read from it, and how many have asked for one.
    solutions: u64,
    rows: u64,
    has_ended: bool,
    row_warnings: RowWarnings,
    error: Option<Error>,
}

impl<'a> SolutionFile<'a> {
    pub fn open(
        input: Input<'a>,
        settings: ReadSettings,
        meter: &Meter,
    ) -> Result<SolutionFile<'a>, Error> {
        let mut sources = input.into_sources(&settings.globs);
        let mut batch = Batch::default();
        loop {
            let [source]: [Source; 1] =
                sources.try_into().map_err(|_| ErrorKind::SolutionsNeedOneInput)?;
            let name = source.name.clone();
            match open::open(source, &settings, meter, &mut batch)
                .map_err(|error| error.in_input(&name))?
            {
                Contents::Members(members) => sources = members,
                Contents::LeftOut { .. } => sources = Vec::new(),
                Contents::Data(content) => {
                    return Ok(SolutionFile {
                        name,
                        unread: Some((content, settings)),
                        dump: None,
                        batch,
                        next_block: 0,
                        next_line: 0,
                        next_row: 0,
                        solutions: 0,
                        rows: 0,
                        has_ended: false,
                        row_warnings: RowWarnings::default(),
                        error: None,
                    });
                }
            }
        }
    }

    /// Gives each row of the batch its solution. After the input's last batch, the counts must agree.
    pub fn fill_in(
        &mut self,
        batch: &mut Batch,
        puzzles: &Alphabet,
        is_last: bool,
    ) -> Result<(), Error> {
        if let Some((content, mut settings)) = self.unread.take() {
            settings.stated.puzzle_alphabet = Some(puzzles.clone());
            let dump =
                open::dump(content, &settings, &mut self.batch).inspect_err(|_| batch.clear_rows());
            let dump = self.dump.insert(dump.map_err(|error| error.in_input(&self.name))?);
            self.next_line = dump.preamble_lines() + 1;
            self.row_warnings.add(&dump.preamble_warnings(), 1);
        }
        self.rows += batch.rows.count() as u64;
        batch.is_judged = false;
        batch.rows.set_solutions(|store| self.store_next(store));
        while is_last && self.has_another_row() {
            self.next_row = self.batch.rows.count();
        }
        match self.error.take() {
            Some(error) => Err(error.in_input(&self.name)),
            None if is_last && self.rows != self.solutions => {
                Err(ErrorKind::CountsDiffer { rows: self.rows, solutions: self.solutions }.into())
            }
            None => Ok(()),
        }
    }

    /// About what has been read so far.
    pub fn warnings(&self) -> Vec<Warning> {
        let Some(Dump { description, .. }) = &self.dump else { return Vec::new() };
        let kinds = description
            .warnings
            .iter()
            .cloned()
            .chain(self.row_warnings.warnings(description.numbering));
        kinds.map(|kind| Warning::new(Some(&self.name), kind)).collect()
    }

    /// Stores the next row's solution, if the file has both puzzles and solutions, and else its board.
    #[inline(always)]
    fn store_next(&mut self, store: &mut BoardStore) -> Slot {
        if self.next_row == self.batch.rows.count() && !self.has_another_row() {
            return Slot::ABSENT;
        }
        let row = self.next_row;
        self.next_row += 1;
        store.store(if self.batch.rows.has_solutions {
            self.batch.solution(row)
        } else {
            self.batch.board(row)
        })
    }

    /// Reads on until the batch has a row that has not been taken.
    #[inline(never)]
    fn has_another_row(&mut self) -> bool {
        while self.next_row == self.batch.rows.count() {
            let Some(dump) = self.dump.as_ref().filter(|_| !self.has_ended) else { return false };
            if !self.batch.has_more_rows() {
                dump.fetch(self.next_block, &mut self.batch);
                dump.reader.parse(&mut self.batch);
                self.next_block += 1;
            }
            self.error = dump.join(&mut self.batch, self.next_line).err();
            self.has_ended = self.error.is_some() || self.batch.is_last();
            self.row_warnings.add(&self.batch.rows.row_warnings, self.next_line);
            self.next_line += u64::from(self.batch.rows.lines);
            self.solutions += self.batch.rows.count() as u64;
            self.next_row = 0;
        }
        true
    }
}
