//! The sample, split into records with the separator that shows the most boards.

use std::ops::Range;

use super::cell_runs;
use super::hints::{Column, Delimiter, Hints, can_separate};
use super::likeness::{Likeness, Look, look};
use crate::read::lines::{line_at, lines, without_ends};
use crate::read::record::{Fields, Record, RecordReader, Separator};

/// In order of preference.
const SEPARATORS: &[u8] = b"\t,;|:";

/// How many values of a column look which way.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub exact: usize,
    /// Exact or damaged.
    pub boards: usize,
    /// Exact, damaged or a fragment.
    pub board_like: usize,
    pub full: usize,
    /// Not empty, whatever they hold.
    pub values: usize,
}

impl Tally {
    pub fn add(&mut self, look: Look) {
        self.exact += usize::from(look.likeness == Likeness::Exact);
        self.boards += usize::from(look.likeness >= Likeness::Damaged);
        self.board_like += usize::from(look.likeness >= Likeness::Fragment);
        self.full += usize::from(look.likeness >= Likeness::Fragment && look.is_full);
        self.values += 1;
    }
}

pub struct Sample<'a> {
    pub text: &'a [u8],
    pub separator: Separator,
    fields: Fields,
    /// Each record's offset in the text, and its fields.
    records: Vec<(usize, Range<usize>)>,
    /// By column.
    pub tallies: Vec<Tally>,
    /// Rows that are spelled one cell to a column.
    pub spread: Tally,
    /// Board-like rows with more than one field.
    split_rows: usize,
}

impl<'a> Sample<'a> {
    pub fn best(text: &'a [u8], hints: &Hints) -> Sample<'a> {
        let given = match hints.delimiter {
            Some(Delimiter::Spaces | Delimiter::Byte(b' ')) => Some(Separator::Spaces),
            Some(Delimiter::Byte(byte)) => Some(Separator::Byte(byte)),
            None => lines(text).next().and_then(|line| announced_separator(line.content)),
        };
        if let Some(separator) = given {
            return Sample::read(text, separator);
        }
        let has = |byte: u8| memchr::memchr(byte, text).is_some();
        let mut best: Option<Sample> = None;
        let bytes = SEPARATORS.iter().filter(|&&byte| has(byte)).map(|&byte| Separator::Byte(byte));
        for separator in bytes.chain([Separator::Spaces, Separator::None]) {
            let is_pointless = match (separator, &best) {
                (Separator::Spaces, Some(best)) => {
                    best.splits_its_rows() && !has(b' ') && !has(b'\t')
                }
                (Separator::None, Some(best)) => best.board_rows() > 0 && !has(b'['),
                _ => false,
            };
            if !is_pointless {
                let sample = Sample::read(text, separator);
                if best.as_ref().is_none_or(|best| sample.score(hints) > best.score(hints)) {
                    best = Some(sample);
                }
            }
        }
        best.expect("spaces are tried if nothing else is")
    }

    fn read(text: &'a [u8], separator: Separator) -> Sample<'a> {
        let (fields, records, tallies) =
            (Fields::with_room_for(text.len()), Vec::with_capacity(text.len() / 64), Vec::new());
        let mut sample = Sample {
            text,
            separator,
            fields,
            records,
            tallies,
            spread: Tally::default(),
            split_rows: 0,
        };
        let mut reader = RecordReader::new(separator);
        let mut at = 0;
        while at < text.len() {
            let (line, first_field) = (line_at(text, at), sample.fields.count());
            let mut extent = reader.read(text, line, &mut sample.fields);
            if extent.open_quote {
                // The rows below still show the layout. The quote is reported when its row is read.
                sample.fields.truncate(first_field);
                extent = reader.read(&text[..line.end], line, &mut sample.fields);
            }
            let fields = first_field..sample.fields.count();
            sample.tally(fields.clone());
            sample.records.push((at, fields));
            at = extent.last_line.end;
        }
        sample
    }

    fn tally(&mut self, fields: Range<usize>) {
        let record = self.fields.record(fields);
        self.tallies.resize(self.tallies.len().max(record.width()), Tally::default());
        if record.field(0) == b"#" {
            return;
        }
        let spread = cell_runs::look_anywhere(record);
        self.spread.add(spread);
        let mut likeness = spread.likeness;
        for (tally, field) in
            self.tallies.iter_mut().zip(record.fields()).filter(|(_, field)| !field.is_empty())
        {
            let look = look(field);
            likeness = likeness.max(look.likeness);
            tally.add(look);
        }
        self.split_rows += usize::from(likeness > Likeness::None && record.width() > 1);
    }

    fn most(&self, count: fn(&Tally) -> usize) -> usize {
        self.tallies.iter().map(count).fold(count(&self.spread), usize::max)
    }

    /// The board-like values in the best column.
    pub fn board_rows(&self) -> usize {
        self.most(|tally| tally.board_like)
    }

    fn splits_its_rows(&self) -> bool {
        self.split_rows * 2 > self.board_rows()
    }

    fn score(&self, hints: &Hints) -> impl Ord + use<> {
        let total = |count: fn(&Tally) -> usize| self.tallies.iter().map(count).sum::<usize>();
        let has_name = |column: &Column| {
            self.records().take(100).any(|record| record.fields().any(|name| column.is_named(name)))
        };
        let is_plausible = match self.separator {
            Separator::Byte(_) => {
                self.splits_its_rows() || (self.board_rows() == 0 && self.tallies.len() > 1)
            }
            Separator::Spaces => true,
            Separator::None => false,
        };
        (
            (self.most(|tally| tally.exact), total(|tally| tally.exact)),
            (self.most(|tally| tally.boards), total(|tally| tally.boards)),
            self.board_rows(),
            hints.columns().filter(|column| has_name(column)).count(),
            is_plausible,
        )
    }

    pub fn records(
        &self,
    ) -> impl DoubleEndedIterator<Item = Record<'_>> + ExactSizeIterator + Clone {
        self.records.iter().map(|(_, fields)| self.fields.record(fields.clone()))
    }

    pub fn record(&self, index: usize) -> Record<'_> {
        self.fields.record(self.records[index].1.clone())
    }

    /// Where a record starts. One past the last, that is the end of the sample.
    pub fn start_of(&self, index: usize) -> usize {
        self.records.get(index).map_or(self.text.len(), |(start, _)| *start)
    }

    /// A record as it was written, without its line end.
    pub fn text_of(&self, index: usize) -> &'a [u8] {
        without_ends(&self.text[self.start_of(index)..self.start_of(index + 1)])
    }
}

/// The separator in a line such as `sep=;`.
pub fn announced_separator(line: &[u8]) -> Option<Separator> {
    let line = line.strip_prefix(b"\"").unwrap_or(line);
    match line.get(..5)? {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', b' '] => Some(Separator::Spaces),
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', byte] if can_separate(*byte) => {
            Some(Separator::Byte(*byte))
        }
        _ => None,
    }
}
