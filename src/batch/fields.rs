//! Records as lists of text fields: the form in which every format shows its sample and carries
//! its columns.

use std::ops::Range;

/// The trimmed fields of one record or of many, back to back.
#[derive(Default)]
pub struct Fields {
    bytes: Vec<u8>,
    spans: Vec<Range<u32>>,
}

impl Fields {
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.spans.clear();
    }

    pub fn count(&self) -> usize {
        self.spans.len()
    }

    /// How long they are together.
    #[cfg(feature = "parquet")]
    pub fn bytes(&self) -> usize {
        self.bytes.len()
    }

    pub fn is_ascii(&self) -> bool {
        self.bytes.is_ascii()
    }

    pub fn record(&self, fields: Range<usize>) -> Record<'_> {
        Record { bytes: &self.bytes, spans: &self.spans[fields] }
    }

    pub fn all(&self) -> Record<'_> {
        self.record(0..self.count())
    }

    #[inline]
    pub fn push(&mut self, field: &[u8]) {
        let start = self.bytes.len() as u32;
        self.bytes.extend_from_slice(trim(field));
        self.spans.push(start..self.bytes.len() as u32);
    }

    /// Gives the field with this index its value. Any that are missing before it are empty.
    #[inline]
    pub fn set(&mut self, index: usize, field: &[u8]) {
        self.spans.resize(self.spans.len().max(index + 1), 0..0);
        let start = self.bytes.len() as u32;
        self.bytes.extend_from_slice(trim(field));
        self.spans[index] = start..self.bytes.len() as u32;
    }

    /// Adds a field that stands in a text. A short one takes a copy of a fixed size, which needs no call.
    #[inline(always)]
    pub fn push_from(&mut self, text: &[u8], span: Range<usize>) {
        let field = &text[span.clone()];
        let is_trimmed =
            [field.first(), field.last()].iter().all(|end| end.is_some_and(u8::is_ascii_graphic));
        match text[span.start..].first_chunk::<16>() {
            Some(padded) if is_trimmed && field.len() <= padded.len() => {
                let start = self.bytes.len();
                self.bytes.extend_from_slice(padded);
                self.bytes.truncate(start + field.len());
                self.spans.push(start as u32..self.bytes.len() as u32);
            }
            _ => self.push(field),
        }
    }
}

/// Many records, each of its own width.
#[derive(Default)]
pub struct Records {
    /// A record's fields are added here, and then closed off with [`end_record`](Self::end_record).
    pub fields: Fields,
    ends: Vec<usize>,
}

impl Records {
    pub fn push(&mut self, record: Record) {
        record.fields().for_each(|field| self.fields.push(field));
        self.end_record();
    }

    /// All fields with a space between each two, for a search for marks.
    #[cfg(feature = "parquet")]
    pub fn text(&self) -> Vec<u8> {
        self.fields.all().fields().collect::<Vec<_>>().join(&b' ')
    }

    pub fn end_record(&mut self) {
        self.ends.push(self.fields.count());
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }

    pub fn get(&self, index: usize) -> Record<'_> {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        self.fields.record(start..self.ends[index])
    }

    pub fn to_vec(&self) -> Vec<Record<'_>> {
        (0..self.count()).map(|index| self.get(index)).collect()
    }
}

#[derive(Clone, Copy)]
pub struct Record<'a> {
    bytes: &'a [u8],
    spans: &'a [Range<u32>],
}

impl<'a> Record<'a> {
    pub const EMPTY: Record<'static> = Record { bytes: &[], spans: &[] };

    /// The fields that stand at these places in a text. They must be trimmed already.
    pub fn in_text(bytes: &'a [u8], spans: &'a [Range<u32>]) -> Record<'a> {
        Record { bytes, spans }
    }

    pub fn width(self) -> usize {
        self.spans.len()
    }

    /// Without the empty fields at its end.
    pub fn used_width(self) -> usize {
        self.spans.iter().rposition(|span| !span.is_empty()).map_or(0, |last| last + 1)
    }

    /// Empty beyond the last field.
    #[inline]
    pub fn field(self, index: usize) -> &'a [u8] {
        self.spans
            .get(index)
            .map_or(&[], |span| &self.bytes[span.start as usize..span.end as usize])
    }

    pub fn fields(self) -> impl DoubleEndedIterator<Item = &'a [u8]> + ExactSizeIterator + Clone {
        (0..self.width()).map(move |index| self.field(index))
    }

    pub fn is_blank(self) -> bool {
        self.spans.iter().all(Range::is_empty)
    }
}

/// Drops white space, no-break spaces and the Ctrl-Z that ends a DOS file.
#[inline]
pub fn trim(mut field: &[u8]) -> &[u8] {
    loop {
        field = match field.trim_ascii() {
            [0xC2, 0xA0, rest @ ..] | [rest @ .., 0xC2, 0xA0] | [rest @ .., 0x1A] => rest,
            trimmed => return trimmed,
        };
    }
}
