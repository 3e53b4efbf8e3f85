//! Tells whether the text above a dump's rows says how many there are. Dropping a row would make that untrue.

use super::keep::Keeping;
use crate::batch::Batch;
use crate::lines::lines;

/// Only so much of the text is looked at.
const LONGEST_HEADING: usize = 64 << 10;
/// A line with so many words is a sentence, in which a number may mean anything.
const SENTENCE: usize = 8;
/// So many numbers on a line are those of columns.
const SERIES: usize = 3;
/// In JSON and XML, a count's key has one of these in it. Other keys, such as `version`, have small numbers too.
const COUNT_KEYS: [&str; 5] = ["count", "total", "num", "length", "puzzles"];

#[derive(Default)]
pub struct Heading {
    text: Vec<u8>,
    is_complete: bool,
}

impl Heading {
    /// Starts with the titles and the header.
    pub fn new(preamble: &[u8]) -> Heading {
        Heading { text: preamble.into(), is_complete: false }
    }

    /// Takes what the next batch has above the dump's first row.
    pub fn add(&mut self, batch: &Batch) {
        if !self.is_complete {
            let first_row = batch.rows.listed().first().map(|row| row.start as usize);
            let above = batch.text().iter().take(first_row.unwrap_or(batch.rows.settled));
            self.text.extend(above.take(LONGEST_HEADING.saturating_sub(self.text.len())));
            self.is_complete = first_row.is_some();
        }
    }

    pub fn has_the_count(&self, rows: u64, keeping: Keeping) -> bool {
        let (count, is_a_tree) =
            (rows.to_string(), matches!(keeping, Keeping::Json | Keeping::Xml(_)));
        lines(&self.text).any(|line| {
            let line = String::from_utf8_lossy(line.content).to_lowercase();
            let words = line.split(|it: char| !it.is_alphanumeric() && it != '_');
            let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
            let is_a_count_key = |word: &str| COUNT_KEYS.iter().any(|key| word.contains(key));
            let numbers = words.iter().filter(|word| word.parse::<u64>().is_ok());
            match is_a_tree {
                true => words.windows(2).any(|pair| pair[1] == count && is_a_count_key(pair[0])),
                false => {
                    words.len() < SENTENCE
                        && numbers.count() < SERIES
                        && words.contains(&&count[..])
                }
            }
        })
    }
}
