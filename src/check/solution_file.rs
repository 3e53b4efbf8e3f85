//! Reads solutions from a file of their own, as many at a time as a batch has rows.

use crate::batch::Batch;
use crate::batch::boards::{BoardStore, Slot};
use crate::batch::rows::Comments;
use crate::doubt::Doubt;
use crate::error::{Error, ErrorKind};
use crate::escape::printable;
use crate::format::dump::{Dump, ReadSettings};
use crate::input::members::Globs;
use crate::input::open::{self, Contents};
use crate::input::{Data, Input, Source};
use crate::source::file::Meter;
use crate::warning::{Warning, WarningKind};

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
    comments: Comments,
    error: Option<Error>,
}

impl<'a> SolutionFile<'a> {
    pub fn open(
        input: Input<'a>,
        settings: ReadSettings,
        meter: &Meter,
    ) -> Result<SolutionFile<'a>, Error> {
        let mut sources = input.into_sources(&Globs::default());
        let mut batch = Batch::default();
        loop {
            let [source]: [Source; 1] =
                sources.try_into().map_err(|_| ErrorKind::SolutionsNeedOneInput)?;
            let name = source.name.clone();
            match open::open(source, &Globs::default(), meter, &mut batch)
                .map_err(|error| error.in_input(&name))?
            {
                Contents::Members(members) => sources = members,
                Contents::LeftOut => sources = Vec::new(),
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
                        comments: Comments::default(),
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
        puzzles: &Dump,
        first_line: u64,
        is_last: bool,
    ) -> Result<(), Error> {
        if let Some((content, mut settings)) = self.unread.take() {
            settings.stated.puzzle_alphabet = Some(puzzles.description.plan.alphabet().clone());
            let dump = open::dump(content, None, &settings, &mut self.batch.block)
                .inspect_err(|_| batch.clear_rows());
            let dump = self.dump.insert(dump.map_err(|error| error.in_input(&self.name))?);
            (self.next_line, self.comments) = (dump.first_line(), dump.preamble_comments());
        }
        self.rows += batch.rows.count() as u64;
        batch.is_judged = false;
        let (ids, mut row, mut mismatch) = (std::mem::take(&mut batch.rows.ids), 0, None);
        batch.rows.set_solutions(|store| {
            let slot = self.store_next(store);
            if row < ids.count()
                && mismatch.is_none()
                && slot != Slot::ABSENT
                && self.batch.rows.ids.count() > 0
            {
                let pair =
                    [ids.all().field(row), self.batch.rows.ids.all().field(self.next_row - 1)];
                mismatch = (pair[0] != pair[1]).then(|| (row, pair.map(printable)));
            }
            row += 1;
            slot
        });
        if let Some((index, [row, solution])) = mismatch {
            let line = first_line + u64::from(batch.rows.row(index).line);
            batch.clear_rows();
            return Err(ErrorKind::from(Doubt::IdsDiffer { row, solution })
                .at(puzzles.description.numbering.place(line)));
        }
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
        let first = self.dump.iter().filter_map(|Dump { description, .. }| {
            Some(
                description
                    .numbering
                    .place(self.comments.first_board(description.plan.alphabet())?),
            )
        });
        first
            .map(|first| Warning {
                input: self.name.clone(),
                kind: WarningKind::BoardInComment { first },
            })
            .collect()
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
            self.comments.add(self.batch.rows.comments, self.next_line);
            self.next_line += u64::from(self.batch.rows.lines);
            self.solutions += self.batch.rows.count() as u64;
            self.next_row = 0;
        }
        true
    }
}
