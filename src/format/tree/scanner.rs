//! Tells JSON's structure from its strings and comments, a byte at a time and in constant memory. It checks no
//! syntax. That is left to [`json`](super::json), which needs a whole member in memory.

/// Only so much of a string is remembered.
pub const LONGEST_KEY: usize = 1024;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Outside,
    InString,
    AfterBackslash,
    AfterSlash,
    InLineComment,
    InBlockComment,
    /// A slash would now end the block comment.
    AfterStar,
}

#[derive(Default)]
pub struct Scanner {
    state: State,
    /// The start of the last string, as it is written between its quotes.
    pub string: Vec<u8>,
}

impl Scanner {
    /// Returns whether the byte is a bracket, a comma, a colon, an opening quote or part of a literal.
    #[inline]
    pub fn feed(&mut self, byte: u8) -> bool {
        use State::*;
        let before = self.state;
        self.state = match (before, byte) {
            (Outside, b'"') | (AfterBackslash, _) => InString,
            (Outside, b'/') => AfterSlash,
            (InString, b'"') | (InLineComment, b'\n' | b'\r') | (AfterStar, b'/') => Outside,
            (InString, b'\\') => AfterBackslash,
            (InBlockComment | AfterStar, b'*') => AfterStar,
            (AfterSlash, b'*') | (AfterStar, _) => InBlockComment,
            (Outside, b'#' | b'`') | (AfterSlash, _) => InLineComment,
            (state, _) => state,
        };
        match (before, self.state) {
            (Outside, InString) => self.string.clear(),
            (Outside, Outside) => return byte.is_ascii_graphic(),
            (_, InString | AfterBackslash) if self.string.len() < LONGEST_KEY => {
                self.string.push(byte)
            }
            _ => {}
        }
        (before, self.state) == (Outside, InString)
    }
}
