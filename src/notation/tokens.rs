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
        let mut end = start;
        while let Some(&byte) = self.text.get(end) {
            if self.text.get(end..end + 16).is_some_and(|sixteen| self.alphabet.is_plain(sixteen)) {
                end += 16;
            } else if !self.is_in_words(byte)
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
        let has_letters =
            |bytes: &[u8]| bytes.iter().fold(false, |any, byte| any | byte.is_ascii_alphabetic());
        let mut end = window.end;
        while end > window.start {
            if end >= window.start + 16 && !has_letters(&self.text[end - 16..end]) {
                end -= 16;
            } else if self.text[end - 1].is_ascii_alphabetic() {
                let before = self.text[window.start..end].iter().rev();
                let start = end - before.take_while(|byte| byte.is_ascii_alphabetic()).count();
                let letters = self.letters_from(start);
                if letters.end <= window.end && self.is_prose(letters.clone()) {
                    return Some(letters.end);
                }
                end = start;
            } else {
                end -= 1;
            }
        }
        None
    }
}
