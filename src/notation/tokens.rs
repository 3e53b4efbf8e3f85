//! Cuts free text into the few kinds of token that the [finder](super::finder) needs.

use std::ops::Range;

use super::alphabet::Alphabet;
use super::symbols::{decoration_length, is_decoration};

/// Runs of letters that belong to a board as Python prints it.
const BOARD_WORDS: [&[u8]; 10] =
    [b"null", b"None", b"nan", b"NaN", b"np", b"int", b"uint", b"float", b"array", b"dtype"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// Something that may be one cell or several.
    Word,
    Open,
    Close,
    LineEnd,
    Comma,
    /// Prose or punctuation. No board reaches across it.
    Other,
}

#[derive(Clone)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Range<usize>,
}

#[derive(Clone, Copy)]
pub struct Tokens<'a> {
    pub text: &'a [u8],
    pub alphabet: &'a Alphabet,
}

impl Tokens<'_> {
    /// The first token from this offset on. White space, quotes, bars and the like are passed over.
    #[inline]
    pub fn at(self, mut at: usize) -> Option<Token> {
        loop {
            let rest = &self.text[at..];
            let token = |kind, length| Some(Token { kind, span: at..at + length });
            at += match *rest {
                [] => return None,
                [b' ' | b'\t' | b'|', ..] | [b'\r', b'\n', ..] => 1,
                [b'[' | b'(' | b'{', ..] => return token(TokenKind::Open, 1),
                [b']' | b')' | b'}', ..] => return token(TokenKind::Close, 1),
                [b'\n' | b'\r', ..] => return token(TokenKind::LineEnd, 1),
                [b',' | b';', ..] => return token(TokenKind::Comma, 1),
                // An empty string is a blank, and a plus after a string joins it to the next.
                [quote @ (b'"' | b'\''), next, ..]
                    if next == quote && self.is_a_list_item(at, 2) =>
                {
                    return Some(Token { kind: TokenKind::Word, span: at + 1..at + 1 });
                }
                [b'"', b' ', b'+', b'\n' | b'\r', ..] => 3,
                [b'"' | b'\'', ..] => 1,
                [0xE2, 0x94 | 0x95, _, ..] => 3,
                // The dashes and stars that open or close a comment are no blanks.
                [b'<', b'!', b'-', b'-', ..] => return token(TokenKind::Other, 4),
                [b'-', b'-', b'>', ..] => return token(TokenKind::Other, 3),
                [b'*', b'/', ..] => return token(TokenKind::Other, 2),
                [b'/', b'*', b' ' | b'\n' | b'\r', ..] => return token(TokenKind::Other, 2),
                [b'/', b'*', b'*', b' ' | b'\n' | b'\r', ..] => return token(TokenKind::Other, 3),
                [b'-', b'-', b' ', ..]
                    if self.starts_a_line(at) && self.alphabet.cell(b"--").is_none() =>
                {
                    2
                }
                [byte, ..] if self.is_in_words(byte) => match self.word(at) {
                    Ok(token) => return Some(token),
                    Err(length) => length,
                },
                // A grid may be commented out, or quoted in Markdown.
                [b'#' | b'/' | b'%' | b'>', ..] if self.starts_a_line(at) => 1,
                _ => return token(TokenKind::Other, 1),
            };
        }
    }

    fn is_a_list_item(self, at: usize, length: usize) -> bool {
        let before = self.text[at.saturating_sub(64)..at].trim_ascii_end().last();
        matches!(before, Some(b',' | b'['))
            && matches!(self.text.get(at + length), Some(b',' | b']' | b'\n' | b'\r'))
    }

    fn starts_a_line(self, at: usize) -> bool {
        let mut before = self.text[at.saturating_sub(64)..at].iter().rev();
        matches!(before.find(|byte| !b" \t#/%>".contains(byte)), None | Some(b'\n' | b'\r'))
    }

    #[inline(always)]
    fn is_in_words(self, byte: u8) -> bool {
        self.alphabet.is_cell(byte)
            || byte.is_ascii_alphanumeric()
            || matches!(byte, b'.' | b'-' | b'_' | b'*' | b'+' | b'?' | 0x80..)
    }

    /// The word or the prose at this offset, or else the length of a name that only decorates.
    #[inline]
    fn word(self, start: usize) -> Result<Token, usize> {
        // Three bytes tell most words from a plain board, which is passed in one step.
        let may_be_a_board =
            |cells: &[u8; 81]| [1, 3, 80].iter().all(|&at| self.alphabet.is_cell(cells[at]));
        let is_a_board = self.text[start..]
            .first_chunk()
            .is_some_and(|it| may_be_a_board(it) && self.alphabet.is_plain(it));
        let mut end = if is_a_board { start + 81 } else { start };
        while let Some(&byte) = self.text.get(end) {
            if !self.is_in_words(byte)
                || is_decoration(byte)
                || decoration_length(&self.text[end..]) > 0
            {
                break;
            } else if byte.is_ascii_alphabetic() {
                let letters = self.letters_from(end);
                if self.is_prose(letters.clone()) {
                    if end == start {
                        return Ok(Token { kind: TokenKind::Other, span: letters });
                    }
                    break;
                }
                end = letters.end;
            } else {
                end += 1;
            }
        }
        let kind = match (&self.text[start..end], self.text.get(end)) {
            ([b'n', b'p', b'.', ..] | b"array", Some(b'(')) => return Err(end - start),
            (b"dtype", Some(b'=')) => {
                return Err(self.text[start..]
                    .iter()
                    .take(24)
                    .take_while(|&&it| !is_decoration(it))
                    .count());
            }
            (&[letter @ (b'a' | b'A' | b'I')], _) if !self.alphabet.is_cell(letter) => {
                TokenKind::Other
            }
            _ => TokenKind::Word,
        };
        Ok(Token { kind, span: start..end })
    }

    #[inline]
    fn letters_from(self, start: usize) -> Range<usize> {
        start
            ..start
                + self.text[start..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count()
    }

    /// Whether a whole run of letters is a word of some language: it has two different letters, and they
    /// are not just cells and one other mark. So `the` is, but neither `xxx` nor, at 16x16, `AxC`.
    #[inline]
    fn is_prose(self, letters: Range<usize>) -> bool {
        let letters = &self.text[letters];
        let mut foreign = letters.iter().filter(|&&letter| !self.alphabet.is_cell(letter));
        let first = foreign.next();
        foreign.any(|letter| Some(letter) != first) && !BOARD_WORDS.contains(&letters)
    }

    /// The end of the last word of prose that lies in the window. Looking from the back lets the finder
    /// jump over prose nearly a window at a time.
    #[inline]
    pub fn after_last_prose(self, window: Range<usize>) -> Option<usize> {
        let mut end = window.end;
        while let Some(last) = self.last_letter(window.start..end) {
            let before = self.text[window.start..last].iter().rev();
            end = last - before.take_while(|byte| byte.is_ascii_alphabetic()).count();
            let letters = self.letters_from(end);
            if letters.end <= window.end && self.is_prose(letters.clone()) {
                return Some(letters.end);
            }
        }
        None
    }

    /// Looks at eight bytes at a time, from the back.
    #[inline]
    fn last_letter(self, window: Range<usize>) -> Option<usize> {
        let (head, eights) = self.text[window.clone()].as_rchunks::<8>();
        for (index, eight) in eights.iter().enumerate().rev() {
            let letters = letters_in(u64::from_le_bytes(*eight));
            if let Some(highest_bit) = letters.checked_ilog2() {
                return Some(window.start + head.len() + 8 * index + highest_bit as usize / 8);
            }
        }
        Some(window.start + head.iter().rposition(u8::is_ascii_alphabetic)?)
    }
}

/// The top bit of each byte that is an ASCII letter. In lower case, adding 0x1F sets that bit from `a` (0x61)
/// on, and adding 0x05 sets it from `{` (0x7B) on. Neither sum carries into the next byte.
#[inline(always)]
fn letters_in(bytes: u64) -> u64 {
    const EACH: u64 = 0x0101_0101_0101_0101;
    let lower = (bytes | (0x20 * EACH)) & (0x7F * EACH);
    (lower + 0x1F * EACH) & !(lower + 0x05 * EACH) & !bytes & (0x80 * EACH)
}

#[test]
fn letters_are_found_in_every_place() {
    let mut rng = fastrand::Rng::with_seed(19);
    for _ in 0..5000 {
        let bytes = rng.u64(..);
        let plain = bytes.to_le_bytes().map(|byte| u8::from(byte.is_ascii_alphabetic()) << 7);
        assert_eq!(letters_in(bytes).to_le_bytes(), plain);
    }
}
