//! The fast path for a page that holds nothing but strings of 81 bytes, unencoded.
//!
//! The library would make a reference-counted slice of each, which takes longer than checking the
//! board. But such a page ends in a plain list, of a four-byte length and then the string:
//!
//! ```text
//! levels | 51 00 00 00 | 53..7....6..195... | 51 00 00 00 | ..9.1...
//! ```

use bytes::{Buf, Bytes};

const LENGTH: [u8; 4] = 81u32.to_le_bytes();
const STRIDE: usize = LENGTH.len() + 81;

/// The values that have not been read yet.
#[derive(Default)]
pub struct BoardPage(Bytes);

impl BoardPage {
    /// `values` is the part of a page after its levels. Nulls have no value, so if it has a string
    /// for each of the page's `rows`, there are none and the levels say nothing new.
    pub fn new(values: Bytes, rows: usize) -> Option<BoardPage> {
        let (strings, rest) = values.as_chunks::<STRIDE>();
        let is_regular = strings.len() == rows
            && rest.is_empty()
            && strings.iter().all(|string| string.starts_with(&LENGTH));
        (is_regular && rows > 0).then_some(BoardPage(values))
    }

    /// Visits up to `rows` values, and returns how many there were.
    #[inline]
    pub fn read(&mut self, rows: usize, visit: &mut impl FnMut(&[u8])) -> usize {
        let strings = self.0.as_chunks::<STRIDE>().0;
        let count = rows.min(strings.len());
        for string in &strings[..count] {
            visit(&string[LENGTH.len()..]);
        }
        if count == strings.len() {
            // This frees the page before the next one is unpacked.
            self.0 = Bytes::new();
        } else {
            self.0.advance(count * STRIDE);
        }
        count
    }
}

#[test]
fn only_a_page_of_nothing_but_boards_is_taken() {
    let page = |lengths: &[usize], rows: usize| {
        let string = |(index, &length): (usize, &usize)| {
            [(length as u32).to_le_bytes().to_vec(), vec![index as u8; length]].concat()
        };
        BoardPage::new(lengths.iter().enumerate().flat_map(string).collect(), rows)
    };
    let mut regular = page(&[81; 3], 3).unwrap();
    let mut found = Vec::new();
    let counts = [2, 2, 2].map(|rows| regular.read(rows, &mut |value| found.push(value.to_vec())));
    assert_eq!(counts, [2, 1, 0]);
    assert_eq!(found, [[0; 81], [1; 81], [2; 81]]);
    for (lengths, rows) in [(&[81, 81][..], 3), (&[80, 82], 2), (&[81, 166], 3), (&[81, 0], 1)] {
        assert!(page(lengths, rows).is_none(), "{lengths:?}");
    }
}
