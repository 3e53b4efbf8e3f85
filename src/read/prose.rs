//! Any text, in which each board that the [finder](crate::notation::finder) comes upon is a row.
//!
//! The state between blocks is one byte of flags.

use super::batch::Batch;
use super::batch::boards::Slot;
use super::dump::Description;
use super::keep::Keeping;
use super::layout::{alphabets, warnings};
use super::limits::MAX_ROW;
use super::text::lines::{BOM, after_next_end};
use super::text::spans::{LineCounter, Span};
use super::text::{Layout, Parser};
use crate::error::ErrorKind;
use crate::notation::alphabet::Alphabet;
use crate::notation::finder::{self, Finder, Recall, SearchPoint};
use crate::place::Numbering;
use crate::rule::kernel::Kernel;
use crate::stated::Stated;

const FOLLOWS_CELLS: u8 = 1;
const LINE_HAS_CELLS: u8 = 2;
const LINE_HAS_A_RECORD: u8 = 4;

/// How many boards show the alphabet.
const SAMPLED_BOARDS: usize = 256;

struct Prose {
    alphabet: Alphabet,
}

pub fn layout(sample: &[u8], stated: &Stated) -> Result<Layout, ErrorKind> {
    if stated.name_columns() {
        return Err(ErrorKind::NoColumns { contents: "boards in prose" });
    }
    let found: Vec<_> = finder::boards(sample, &stated.alphabet).take(SAMPLED_BOARDS).collect();
    let alphabet = alphabets::of_boards(
        &Vec::from_iter(found.iter().map(|it| it.symbols(sample, &stated.alphabet))),
        stated,
    );
    let boards = found.iter().filter_map(|it| it.cells(sample, &alphabet).ok());
    let description = Description {
        keeping: Keeping::Impossible("prose"),
        warnings: warnings::about_boards(boards, &alphabet).into_iter().collect(),
        ..Description::new("boards in prose", &alphabet)
    };
    let record_length = found.last().map_or(1024, |last| last.span.end / found.len());
    let start = if sample.starts_with(BOM) { BOM.len() } else { 0 };
    Ok(Layout {
        parser: Box::new(Prose { alphabet }),
        description,
        start,
        record_length,
        nesting: Vec::new(),
    })
}

impl Parser for Prose {
    /// No board reaches across a word of prose, and after a line end the flags are mostly clear.
    fn find_cut(&self, window: &[u8]) -> Option<usize> {
        let first = after_next_end(window, 0)?;
        let is_a_row = |start: usize| {
            finder::is_a_row(super::text::lines::line_at(window, start).content, &self.alphabet)
        };
        let starts = std::iter::successors(Some(first), |&start| after_next_end(window, start));
        Some(starts.take(30).find(|&start| !is_a_row(start)).unwrap_or(first))
    }

    fn parse(&self, kernel: Kernel, batch: &mut Batch) {
        let (text, limit, rows) =
            (batch.block.text_and_overlap(), batch.block.text().len(), &mut batch.rows);
        let is_last = batch.block.reaches_the_end();
        let flags = batch.nesting.first().copied().unwrap_or(0);
        let mut lines = LineCounter {
            alphabet: &self.alphabet,
            numbering: Numbering::Lines,
            has_a_record: flags & LINE_HAS_A_RECORD != 0,
        };
        let mut position = SearchPoint {
            offset: 0,
            follows_cells: flags & FOLLOWS_CELLS != 0,
            line_has_cells: flags & LINE_HAS_CELLS != 0,
        };
        let finder = Finder::new(text, &self.alphabet, is_last);
        let mut recall = Recall::new(kernel, &self.alphabet);
        let cells = self.alphabet.size().cells();
        while !rows.stops_as_full()
            && let Ok(Some(found)) = finder.next(&mut position, limit, Some(&mut recall))
            && found.span.end <= limit
        {
            let word = &text[found.span.clone()];
            let slot = if word.len() == cells
                && found.is_one_word()
                && kernel.translate(self.alphabet.narrow(), word, rows.boards.room(1))
            {
                rows.boards.add(1)
            } else {
                rows.boards.store(found.cells(text, &self.alphabet))
            };
            lines.pass(text, found.first_cell, Span::Other, rows);
            rows.push(found.first_cell..found.span.end, slot, Slot::ABSENT);
            if found.is_one_word() {
                lines.pass_word(found.span.end, rows);
            } else {
                lines.pass(text, found.span.end, Span::Record, rows);
            }
            Finder::pass(&mut position, &found);
        }
        if rows.stop.is_none() && is_last {
            return lines.finish(text, rows);
        }
        // One word or gap of this length is no board, and must not pile up.
        if rows.stop.is_none() && limit - position.offset > 2 * MAX_ROW {
            position = SearchPoint { offset: limit, ..SearchPoint::default() };
        }
        lines.pass(text, position.offset, Span::Other, rows);
        let set = [
            (FOLLOWS_CELLS, position.follows_cells),
            (LINE_HAS_CELLS, position.line_has_cells),
            (LINE_HAS_A_RECORD, lines.has_a_record),
        ];
        let flags: u8 = set.into_iter().filter_map(|(flag, is_set)| is_set.then_some(flag)).sum();
        batch.nesting.clear();
        batch.nesting.extend((flags != 0).then_some(flags));
    }
}
