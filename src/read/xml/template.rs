//! The fast path for records that are written like an earlier one.
//!
//! A template is that record's text with its values cut out. Later text that has the same bytes around
//! values without markup in them is well-formed too, and has the same columns:
//!
//! ```text
//! model     ␊  <game id="7" data="53..7"/>
//! literals  ␊  <game id="   " data="   "/>
//! ```

use std::ops::Range;

use foldhash::HashMap;

use super::element::Element;
use crate::notation::finder::offset_in;

pub struct Template {
    /// The white space before a record.
    indentation: usize,
    /// Each value's column, after the text that leads up to it.
    parts: Vec<(Vec<u8>, usize)>,
    ending: Vec<u8>,
}

impl Template {
    /// The template of a record that follows the offset `from`, unless it has something other than plain
    /// values of known columns.
    pub fn new(
        text: &[u8],
        from: usize,
        record: &Element,
        indices: &HashMap<String, usize>,
    ) -> Option<Template> {
        let mut values = Vec::new();
        record.for_each_field(&mut |name, value| {
            let start = offset_in(text, value.as_bytes());
            let is_in_text = (record.start..record.end).contains(&start);
            values.push(
                indices
                    .get(name)
                    .filter(|_| is_in_text)
                    .map(|&column| (start, value.len(), column)),
            );
        });
        let mut values: Vec<_> = values.into_iter().collect::<Option<_>>()?;
        values.sort_unstable();
        let (mut parts, mut at) = (Vec::<(Vec<u8>, usize)>::new(), from);
        for (start, length, column) in values {
            parts.iter().all(|(_, earlier)| *earlier != column).then_some(())?;
            parts.push((text[at..start].into(), column));
            at = start + length;
        }
        // Comments, data sections and instructions could hide anything.
        let has_only_tags =
            !text[from..record.end].windows(2).any(|pair| matches!(pair, b"<!" | b"<?"));
        (has_only_tags && text[from..record.start].trim_ascii().is_empty()).then(|| Template {
            indentation: record.start - from,
            parts,
            ending: text[at..record.end].into(),
        })
    }

    /// Where the record after `from` is, if it fits. `values` gets each column with its text.
    #[inline(always)]
    pub fn read(
        &self,
        text: &[u8],
        from: usize,
        values: &mut Vec<(usize, Range<usize>)>,
    ) -> Option<Range<usize>> {
        let after = |literal: &[u8], at: usize| {
            (text.get(at..at + literal.len())? == literal).then_some(at + literal.len())
        };
        let mut at = from;
        values.clear();
        for (literal, column) in &self.parts {
            let start = after(literal, at)?;
            let quote =
                literal.last().copied().filter(|byte| matches!(byte, b'"' | b'\'')).unwrap_or(b'<');
            at = start + memchr::memchr3(quote, b'<', b'&', &text[start..])?;
            values.push((*column, start..at));
        }
        Some(from + self.indentation..after(&self.ending, at)?)
    }
}
