//! A board that the finder has come upon.

use std::borrow::Cow;
use std::ops::Range;

use crate::notation::alphabet::Alphabet;
use crate::notation::parse;
use crate::notation::parse_error::ParseError;
use crate::notation::symbols::{Symbols, characters};

pub struct Found<'a> {
    /// From its first cell or bracket to its last.
    pub span: Range<usize>,
    pub first_cell: usize,
    pub(super) form: FoundAs<'a>,
}

pub(super) enum FoundAs<'a> {
    /// Its characters are its symbols.
    Word,
    Symbols(Symbols<'a>),
    /// It was [recalled](super::Recall), and is whole.
    Cells(Vec<u8>),
}

impl<'a> Found<'a> {
    pub fn is_one_word(&self) -> bool {
        matches!(self.form, FoundAs::Word)
    }

    /// Whether it is spelled out, with just so many symbols.
    pub(super) fn has_symbols(&self, count: usize) -> bool {
        match &self.form {
            FoundAs::Word => false,
            FoundAs::Symbols(symbols) => symbols.values.len() == count,
            FoundAs::Cells(cells) => cells.len() == count,
        }
    }

    pub fn symbols(&self, text: &'a [u8], alphabet: &Alphabet) -> Vec<&'a [u8]> {
        match &self.form {
            FoundAs::Word => characters(&text[self.span.clone()]).collect(),
            FoundAs::Symbols(symbols) => symbols.values.clone(),
            FoundAs::Cells(_) => Symbols::of(&text[self.span.clone()], alphabet.size()).values,
        }
    }

    pub fn cells(&self, text: &[u8], alphabet: &Alphabet) -> Result<Vec<u8>, ParseError> {
        match &self.form {
            FoundAs::Word => parse::field(&text[self.span.clone()], alphabet),
            FoundAs::Symbols(symbols) => parse::from_symbols(symbols, alphabet),
            FoundAs::Cells(cells) => Ok(cells.clone()),
        }
    }

    /// Text that [`parse::field`] reads as this board: its own, unless that has comment markers or the like.
    pub fn text(&self, text: &'a [u8], alphabet: &Alphabet) -> Cow<'a, [u8]> {
        let own = &text[self.span.clone()];
        match &self.form {
            FoundAs::Symbols(symbols)
                if parse::field(own, alphabet).is_ok() != self.cells(text, alphabet).is_ok() =>
            {
                let symbols =
                    symbols.values.iter().map(|&it| if it.is_empty() { b"null" } else { it });
                symbols.collect::<Vec<&[u8]>>().join(&b' ').into()
            }
            _ => own.into(),
        }
    }
}
