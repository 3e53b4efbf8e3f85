//! What one symbol stands for: a digit, a blank, or nothing that a board may hold.

use std::fmt;

use crate::rule::cell::{Cells, all_cells, is_cell};

/// How an input writes its cells, beyond `1` to `9` and the five usual blanks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Spelling {
    #[default]
    Usual,
    /// One more mark is a blank, such as `x` or `-1`.
    Blank(Mark),
    /// Every number is one too high, as in a model's vocabulary: 1 is a blank and 10 is a nine.
    Tokens,
}

/// A short symbol. It is held inline, so that a spelling is `Copy`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark {
    bytes: [u8; 4],
    length: u8,
}

impl Mark {
    /// `None` if the symbol is too long to be a mark.
    pub fn new(symbol: &[u8]) -> Option<Mark> {
        let (symbol, mut bytes) = (whole_number(symbol), [0; 4]);
        bytes.get_mut(..symbol.len())?.copy_from_slice(symbol);
        Some(Mark { bytes, length: symbol.len() as u8 })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..usize::from(self.length)]
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "'{}'", String::from_utf8_lossy(self.bytes()).escape_debug())
    }
}

impl Spelling {
    /// The cell character that a symbol stands for. An empty symbol is a blank.
    #[inline]
    pub fn cell(self, symbol: &[u8]) -> Option<u8> {
        match (self, whole_number(symbol)) {
            (_, []) => Some(b'.'),
            (Spelling::Tokens, b"10") => Some(b'9'),
            (Spelling::Tokens, &[token @ b'1'..=b'9']) => Some(token - 1),
            (Spelling::Tokens, _) => None,
            (_, &[byte]) if is_cell(byte) => Some(byte),
            (Spelling::Blank(mark), symbol) if symbol == mark.bytes() => Some(b'.'),
            _ => None,
        }
    }

    /// The text itself, if it is 81 cell characters that stand for themselves.
    #[inline(always)]
    pub fn plain_cells(self, text: &[u8]) -> Option<&Cells> {
        text.try_into().ok().filter(|cells: &&Cells| self.keeps_usual_cells() && all_cells(*cells))
    }

    /// Whether the usual cell characters stand for themselves, so that a kernel may read them as
    /// they are.
    #[inline(always)]
    pub fn keeps_usual_cells(self) -> bool {
        self != Spelling::Tokens
    }
}

/// A whole number without the decimals of a float: `4.0`, `4.` and `4.000e+00` all give `4`. pandas
/// and NumPy write those. Any other symbol is returned as it is.
#[inline]
pub fn whole_number(symbol: &[u8]) -> &[u8] {
    if symbol.len() < 2 {
        return symbol;
    }
    let sign = usize::from(symbol.starts_with(b"-"));
    let digits = symbol[sign..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let (number, decimals) = match symbol.split_at(sign + digits) {
        (number, [decimals @ .., b'e' | b'E', b'+', b'0', b'0'])
        | (number, [decimals @ .., b'e' | b'E', b'+', b'0'])
        | (number, decimals) => (number, decimals),
    };
    let is_whole = match decimals {
        [] => true,
        [b'.', zeros @ ..] | [b',', b'0', zeros @ ..] => zeros.iter().all(|&byte| byte == b'0'),
        _ => false,
    };
    if is_whole && (1..=2).contains(&digits) { number } else { symbol }
}
