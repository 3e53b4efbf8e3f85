//! A sample of text, split into records with the separator that shows the most boards.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::splitter::{Separator, Splitter};
use crate::batch::fields::{Record, Records};
use crate::detect::alphabets;
use crate::detect::evidence::{Tallies, Tally};
use crate::detect::likeness::Likeness;
use crate::detect::values::after_comment_marker;
use crate::lines::{line_at, lines, without_ends};
use crate::spelling::alphabet::Alphabet;
use crate::stated::{Column, Delimiter, Stated, can_separate};

/// In order of preference.
const SEPARATORS: &[u8] = b"\t,;|:";

pub struct Sample<'a> {
    pub text: &'a [u8],
    pub separator: Separator,
    pub alphabet: Alphabet,
    pub records: Records,
    /// For each record: where it starts, and the best likeness in it.
    outlines: Vec<(usize, Likeness)>,
    pub tallies: Tallies,
    lines_with_boards: usize,
}

impl<'a> Sample<'a> {
    pub fn best(text: &'a [u8], stated: &Stated) -> Sample<'a> {
        let usual = Sample::best_in(text, stated, &stated.alphabet);
        let boards =
            |sample: &Sample| alphabets::boards_in(&sample.rows_from(0), stated, &sample.alphabet);
        let alphabet =
            alphabets::guess(text, stated, |alphabet| match *alphabet == stated.alphabet {
                true => boards(&usual),
                false => boards(&Sample::best_in(text, stated, alphabet)),
            });
        if alphabet == stated.alphabet { usual } else { Sample::best_in(text, stated, &alphabet) }
    }

    fn best_in(text: &'a [u8], stated: &Stated, alphabet: &Alphabet) -> Sample<'a> {
        let given = match stated.delimiter {
            Some(Delimiter::Spaces | Delimiter::Byte(b' ')) => Some(Separator::Spaces),
            Some(Delimiter::Byte(byte)) => Some(Separator::Byte(byte)),
            None => lines(text).next().and_then(|line| announced_separator(line.content, alphabet)),
        };
        if let Some(separator) = given {
            return Sample::read(text, separator, alphabet);
        }
        let has = |byte: u8| memchr::memchr(byte, text).is_some();
        let mut best: Option<Sample> = None;
        // A table of one column has no comma, but its quotes may still span lines.
        let bytes = SEPARATORS.iter().filter(|&&byte| {
            can_separate(byte, alphabet) && (has(byte) || (byte == b',' && has(b'"')))
        });
        for separator in
            bytes.map(|&byte| Separator::Byte(byte)).chain([Separator::Spaces, Separator::None])
        {
            let is_pointless = stated.extract.is_none()
                && best.as_ref().is_some_and(|best| match separator {
                    Separator::Spaces => best.splits_its_rows() && !has(b' ') && !has(b'\t'),
                    Separator::None => best.total(|tally| tally.exact) * 2 > best.records.count(),
                    Separator::Byte(_) => false,
                });
            if !is_pointless {
                let sample = Sample::read(text, separator, alphabet);
                if best.as_ref().is_none_or(|best| sample.score(stated) > best.score(stated)) {
                    best = Some(sample);
                }
            }
        }
        best.expect("spaces are tried if nothing else is")
    }

    fn read(text: &'a [u8], separator: Separator, alphabet: &Alphabet) -> Sample<'a> {
        let mut records = Records::default();
        let mut outlines = Vec::new();
        let mut tallies = Tallies::default();
        let mut splitter = Splitter::new(separator);
        let mut at = 0;
        let mut lines_with_boards = 0;
        let mut quotes_may_span = true;
        while at < text.len() {
            let line = line_at(text, at);
            let reach = if quotes_may_span { text } else { &text[..line.end] };
            let (record, extent) = splitter.read(reach, line);
            if extent.open_quote && quotes_may_span {
                // The rows below still show the layout, and are read a line at a time so that none
                // runs to the end again. The quote is reported when its row is checked.
                quotes_may_span = false;
                continue;
            }
            records.push(record);
            let likeness = if is_plain_comment(record) {
                Likeness::None
            } else {
                tallies.add(record, alphabet)
            };
            lines_with_boards += if likeness > Likeness::None { extent.lines as usize } else { 0 };
            outlines.push((at, likeness));
            at = extent.last_line.end;
        }
        Sample {
            text,
            separator,
            alphabet: alphabet.clone(),
            records,
            outlines,
            tallies,
            lines_with_boards,
        }
    }

    /// The share of the lines that belong to records with something board-like.
    pub fn share_of_boards(&self) -> f64 {
        self.lines_with_boards as f64 / lines(self.text).count().max(1) as f64
    }

    pub fn lines_with_boards(&self) -> usize {
        self.lines_with_boards
    }

    fn total(&self, count: fn(&Tally) -> usize) -> usize {
        self.tallies.all().map(count).sum()
    }

    /// Whether most board-like records have more than one field.
    fn splits_its_rows(&self) -> bool {
        let widths = self.board_like().map(|index| self.records.get(index).width());
        widths.map(|width| if width > 1 { 1 } else { -1 }).sum::<isize>() > 0
    }

    /// Every board counts, in whichever column. So a row that has lost one field, and whose others
    /// would slide into its place between spaces, is no argument for spaces.
    fn score(&self, stated: &Stated) -> impl Ord + use<> {
        let is_plausible = match self.separator {
            Separator::Byte(_) => {
                self.splits_its_rows()
                    || (self.lines_with_boards == 0 && self.tallies.by_field.len() > 1)
            }
            Separator::Spaces => true,
            Separator::None => false,
        };
        let named = stated
            .columns()
            .chain(&stated.preferred)
            .filter(|column| self.has_field_named(column))
            .count();
        // Free text has boards between any separators. What shows there is rows of one width, which is that of
        // the header.
        let widths = || (0..self.records.count()).map(|index| self.records.get(index).width());
        let is_regular = |width: usize| {
            width > 1 && widths().filter(|&it| it == width).count() * 10 >= widths().count() * 8
        };
        let in_free_text = stated.extract.as_ref().map(|_| {
            let width = commonest(widths());
            let header =
                stated.columns().chain(&stated.preferred).find_map(|it| self.record_with(it));
            (
                named,
                header.is_some_and(|header| Some(header.width()) == width),
                self.separator != Separator::Spaces && width.is_some_and(is_regular),
                Reverse(self.records.count()),
            )
        });
        (
            in_free_text,
            [self.total(|it| it.exact), self.total(|it| it.boards), self.total(|it| it.board_like)],
            named,
            is_plausible,
            Reverse(self.tallies.all().filter(|it| it.boards > 0).count()),
        )
    }

    pub fn has_field_named(&self, column: &Column) -> bool {
        self.record_with(column).is_some()
    }

    /// The record near the top that has this column's name.
    fn record_with(&self, column: &Column) -> Option<Record<'_>> {
        let mut top = (0..self.records.count().min(100)).map(|index| self.records.get(index));
        top.find(|record| record.fields().any(|name| column.is_named(name)))
    }

    /// The indices of the records that have something board-like.
    pub fn board_like(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.records.count()).filter(|&index| self.outlines[index].1 > Likeness::None)
    }

    /// The records from `first` on, without empty ones and plain comments.
    pub fn rows_from(&self, first: usize) -> Vec<Record<'_>> {
        let records = (first..self.records.count()).map(|index| self.records.get(index));
        records.filter(|&record| !record.is_blank() && !is_plain_comment(record)).collect()
    }

    /// Whether most records start from this offset on, all of one width, and each column holds nothing but
    /// puzzles, nothing but full grids, or nothing board-like.
    pub fn is_flawless_from(&self, offset: usize) -> bool {
        let first = self.outlines.partition_point(|(start, _)| *start < offset);
        let rows = self.records.count() - first;
        let mut used = self.tallies.all().filter(|tally| tally.board_like > 0);
        rows > 2 * first
            && (first..self.records.count())
                .all(|index| self.records.get(index).width() == self.records.get(first).width())
            && used.all(|it| {
                it.exact == rows && it.board_like == rows && (it.full == 0 || it.full == rows)
            })
    }

    /// Where a record starts. One past the last, that is the end of the sample.
    pub fn start_of(&self, index: usize) -> usize {
        self.outlines.get(index).map_or(self.text.len(), |(start, _)| *start)
    }

    /// The index of the record in which this offset lies.
    pub fn record_at(&self, offset: usize) -> usize {
        self.outlines.partition_point(|(start, _)| *start <= offset).saturating_sub(1)
    }

    /// A record as it was written, without its line end.
    pub fn text_of(&self, index: usize) -> &'a [u8] {
        without_ends(&self.text[self.start_of(index)..self.start_of(index + 1)])
    }
}

/// A marker and then a space. Such a line says nothing about the columns, whatever it holds.
fn is_plain_comment(record: Record) -> bool {
    after_comment_marker(record.field(0)).is_some_and(<[u8]>::is_empty)
}

/// The separator in a line such as `sep=;`.
pub fn announced_separator(line: &[u8], alphabet: &Alphabet) -> Option<Separator> {
    let (key, value) = line.strip_prefix(b"\"").unwrap_or(line).split_at_checked(4)?;
    match *value.first().filter(|_| key.eq_ignore_ascii_case(b"sep="))? {
        b' ' => Some(Separator::Spaces),
        byte => can_separate(byte, alphabet).then_some(Separator::Byte(byte)),
    }
}

pub fn commonest<T: Ord>(items: impl Iterator<Item = T>) -> Option<T> {
    let mut counts = BTreeMap::new();
    for item in items {
        *counts.entry(item).or_insert(0) += 1;
    }
    counts.into_iter().max_by_key(|(_, count)| *count).map(|(item, _)| item)
}
