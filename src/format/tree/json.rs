//! JSON's syntax, with the comments, trailing commas and Markdown fences that people leave in it.

use super::node::{Kind, Span, Step, Stop, Tree};
use crate::batch::nesting::Level;
use crate::error::ErrorKind;
use crate::lines::{BOM, line_at};
use crate::rule::bits::ones;
use crate::rule::kernel::Kernel;
use crate::rule::kernel::window::WINDOW;

/// At 9x9, a list with more commas is no board.
pub const MOST_COMMAS: usize = 120;

pub struct Parser<'t, 'a> {
    /// It may end before the tree's text does.
    pub text: &'a [u8],
    pub at: usize,
    pub tree: &'t mut Tree<'a>,
    pub kernel: Kernel,
    /// A list with more commas is no board.
    pub most_commas: usize,
    /// Nothing follows the text, so a number may end with it.
    pub is_last: bool,
}

impl<'t, 'a> Parser<'t, 'a> {
    /// For a first look at the tree's text, which keeps even long lists of numbers whole.
    pub fn of_whole(tree: &'t mut Tree<'a>) -> Self {
        let (text, kernel) = (tree.text, Kernel::best());
        Parser { text, at: 0, tree, kernel, most_commas: 1 << 16, is_last: true }
    }

    fn broken<T>(&self, expected: &str) -> Result<T, Stop> {
        Err(Stop::Failed(ErrorKind::broken("JSON", format!("expected {expected}")), self.at))
    }

    /// The next byte that is not white space or part of a comment.
    #[inline(always)]
    fn peek(&mut self) -> Result<u8, Stop> {
        loop {
            match *self.text.get(self.at).ok_or(Stop::Cut)? {
                b' ' | b'\n' | b'\r' | b'\t' => self.at += 1,
                byte @ (b'/' | b'#' | b'`' | 0xEF | 0x1A) => {
                    if !self.pass_comment()? {
                        return Ok(byte);
                    }
                }
                byte => return Ok(byte),
            }
        }
    }

    #[cold]
    fn pass_comment(&mut self) -> Result<bool, Stop> {
        let (start, line) = (self.at, line_at(self.text, self.at));
        self.at += match &self.text[start..] {
            [0x1A, ..] => 1,
            rest if rest.starts_with(BOM) => BOM.len(),
            [b'/', b'*', rest @ ..] => memchr::memmem::find(rest, b"*/").ok_or(Stop::Cut)? + 4,
            _ if line.end == line.content_end && !self.is_last => return Err(Stop::Cut),
            [b'/', b'/', ..] | [b'#', ..] | [b'`', b'`', b'`', ..] => line.content_end - start,
            _ => return Ok(false),
        };
        self.tree.comments.push(start..self.at);
        Ok(true)
    }

    /// Moves to the next member of a container, or past its end. Without a level, no container is open.
    #[inline(always)]
    pub fn step(&mut self, level: Option<Level>) -> Result<Step, Stop> {
        let Some(Level { is_list, has_a_member, .. }) = level else {
            while let Ok(b',' | b';') = self.peek() {
                self.at += 1;
            }
            return if self.at == self.text.len() {
                Ok(Step::End)
            } else {
                self.peek().map(|_| Step::Member(self.at))
            };
        };
        let (closing, mut next) = (if is_list { b']' } else { b'}' }, self.peek()?);
        if has_a_member && next == b',' {
            self.at += 1;
            next = self.peek()?;
        } else if has_a_member && next != closing {
            return self.broken(&format!("',' or '{}'", char::from(closing)));
        }
        self.at += usize::from(next == closing);
        Ok(if next == closing { Step::Close(self.at) } else { Step::Member(self.at) })
    }

    /// Adds the member that starts here to the tree.
    #[inline(always)]
    pub fn member(&mut self, has_a_key: bool) -> Result<(), Stop> {
        let mut key = Span::default();
        if has_a_key {
            key = if self.peek()? == b'"' {
                self.string()?
            } else {
                self.broken("a key in double quotes")?
            };
            self.at += if self.peek()? == b':' { 1 } else { self.broken("':'")? };
        }
        let (first, start) = (self.peek()?, self.at);
        let (kind, value) = match first {
            b'"' => (Kind::Text, self.string()?),
            b'[' if self.pass_numbers()? => (Kind::Numbers, (start..self.at).into()),
            b'[' | b'{' => return self.container(key, first == b'['),
            _ => self.literal()?,
        };
        self.tree.add_leaf(kind, key, value);
        Ok(())
    }

    fn container(&mut self, key: Span, is_list: bool) -> Result<(), Stop> {
        self.at += 1;
        let index = self.tree.open(
            if is_list { Kind::List } else { Kind::Object },
            key,
            self.at - 1..self.at,
        )?;
        let (mut level, decoded) = (Level { is_list, ..Level::default() }, self.tree.decoded.len());
        while let Step::Member(_) = self.step(Some(level))? {
            self.member(!is_list)?;
            level.has_a_member = true;
        }
        self.tree.close(index, self.at);
        // The cells of a board may have escapes, which the lexer does not know.
        let tree = &mut *self.tree;
        if is_list
            && tree.decoded.len() > decoded
            && tree.value(index).len() < 64 * self.most_commas
        {
            let item = |item: usize| match tree.kind(item) {
                Kind::Text | Kind::Null => [b"\"", tree.value(item), b"\""].concat(),
                _ => tree.value(item).into(),
            };
            let (items, first) = (
                tree.children(index).map(item).collect::<Vec<_>>().join(&b','),
                tree.decoded.len(),
            );
            tree.decoded.extend([b"[", &items[..], b"]"].concat());
            tree.nodes[index].value = tree.decoded_since(first);
        }
        Ok(())
    }

    #[inline(always)]
    fn literal(&mut self) -> Result<(Kind, Span), Stop> {
        let (start, rest) = (self.at, &self.text[self.at..]);
        let is_part =
            |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-' | b'+');
        let word = &rest[..rest.iter().take_while(is_part).count()];
        let (kind, length) = match word {
            _ if word.len() == rest.len() && !self.is_last => return Err(Stop::Cut),
            b"null" => (Kind::Null, 0),
            [b'0'..=b'9' | b'-', ..] | b"true" | b"false" | b"NaN" | b"Infinity" => {
                (Kind::Literal, word.len())
            }
            _ => return self.broken("a value"),
        };
        self.at += word.len();
        Ok((kind, (start..start + length).into()))
    }

    /// The content of the string that starts here.
    #[inline(always)]
    fn string(&mut self) -> Result<Span, Stop> {
        let start = self.at + 1;
        // Most keys end within a few bytes, and a call to `memchr` would take longer than they do.
        let is_a_stop = |byte: &u8| matches!(byte, b'"' | b'\\');
        let rest = &self.text[start..];
        let is_short = rest.first().is_some_and(u8::is_ascii_lowercase);
        let length = rest.iter().take(if is_short { 10 } else { 0 }).position(is_a_stop);
        let end = start + length.or_else(|| memchr::memchr2(b'"', b'\\', rest)).ok_or(Stop::Cut)?;
        self.at = end + 1;
        if self.text[end] == b'"' {
            return Ok((start..end).into());
        }
        self.kernel.vectorised(
            #[inline(always)]
            |kernel| self.unescaped(kernel, start),
        )
    }

    /// The content of a string with escapes. A lone surrogate becomes the replacement character.
    #[inline(always)]
    fn unescaped(&mut self, kernel: Kernel, mut at: usize) -> Result<Span, Stop> {
        let (text, first) = (self.text, self.tree.decoded.len());
        loop {
            let stop = self.copy_up_to_an_escape(kernel, at)?;
            self.at = stop + 1;
            if text[stop] == b'"' {
                return Ok(self.tree.decoded_since(first));
            }
            let unit = |at: usize| {
                let digits = text.get(at..at + 6)?.strip_prefix(b"\\u")?;
                u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
            };
            let (character, length) = match *text.get(stop + 1).ok_or(Stop::Cut)? {
                b'n' => ('\n', 2),
                b'r' => ('\r', 2),
                b't' => ('\t', 2),
                b'b' => ('\x08', 2),
                b'f' => ('\x0C', 2),
                b'u' => {
                    match char::decode_utf16([stop, stop + 6].into_iter().map_while(unit)).next() {
                        Some(Ok(character)) => (character, 6 * character.len_utf16()),
                        Some(Err(_)) => (char::REPLACEMENT_CHARACTER, 6),
                        None if stop + 6 > text.len() => return Err(Stop::Cut),
                        None => return self.broken("four hexadecimal digits"),
                    }
                }
                byte @ (b'"' | b'\\' | b'/') => (byte.into(), 2),
                _ => return self.broken("an escape"),
            };
            self.tree.decoded.extend(character.encode_utf8(&mut [0; 4]).bytes());
            at = stop + length;
        }
    }

    /// Copies the text from `at` on, and returns the offset of the quote or backslash that stops it. Escapes
    /// are often too close together for calls to `memchr` and `memcpy` to pay.
    #[inline(always)]
    fn copy_up_to_an_escape(&mut self, kernel: Kernel, mut at: usize) -> Result<usize, Stop> {
        let decoded = &mut self.tree.decoded;
        while let Some(window) = self.text[at..].first_chunk::<WINDOW>() {
            let length = kernel.positions(window, *b"\"\\").trailing_zeros() as usize;
            decoded.extend_from_slice(window);
            if length < WINDOW {
                decoded.truncate(decoded.len() - WINDOW + length);
                return Ok(at + length);
            }
            at += WINDOW;
        }
        let stop = at + memchr::memchr2(b'"', b'\\', &self.text[at..]).ok_or(Stop::Cut)?;
        decoded.extend_from_slice(&self.text[at..stop]);
        Ok(stop)
    }

    /// Moves past a list of numbers, if one starts here.
    fn pass_numbers(&mut self) -> Result<bool, Stop> {
        let end = self.kernel.vectorised(
            #[inline(always)]
            |kernel| end_of_numbers(kernel, self.text, self.at, self.most_commas),
        );
        let end = if self.is_last { end.unwrap_or(None) } else { end? };
        self.at = end.unwrap_or(self.at);
        Ok(end.is_some())
    }
}

/// The end of a list that has no string or object in it, and is no longer than a board could be. Its numbers
/// are left for the lexer to judge. `None` if it is another list, and an error if more text might yet make it
/// one of numbers.
#[inline(always)]
pub fn end_of_numbers(
    kernel: Kernel,
    text: &[u8],
    start: usize,
    most_commas: usize,
) -> Result<Option<usize>, Stop> {
    let (mut depth, mut commas, mut padded, mut is_cut) = (0, 0, [b'"'; WINDOW], true);
    for at in (start..text.len().min(start + 8 * WINDOW * most_commas)).step_by(WINDOW) {
        let window = text[at..].first_chunk().unwrap_or_else(|| {
            padded[..text.len() - at].copy_from_slice(&text[at..]);
            &padded
        });
        let stops = kernel.positions(window, *b"\"{/#");
        let before = !stops & stops.wrapping_sub(1);
        let (opens, closes) =
            (kernel.positions(window, *b"[") & before, kernel.positions(window, *b"]") & before);
        // The list ends at the first closing bracket that outnumbers the opening ones before it.
        let may_end = if closes.count_ones() >= depth { closes } else { 0 };
        let is_the_end = |&bit: &usize| {
            let up_to_it = u32::MAX >> (31 - bit);
            (closes & up_to_it).count_ones() == depth + (opens & up_to_it).count_ones()
        };
        let (end, marks) = (ones(may_end).find(is_the_end), kernel.positions(window, *b","));
        commas += (marks & u32::MAX >> (31 - end.unwrap_or(31))).count_ones() as usize;
        if let Some(bit) = end {
            return Ok((commas <= most_commas).then_some(at + bit + 1));
        }
        depth = depth + opens.count_ones() - closes.count_ones();
        let could_go_on = commas <= most_commas && depth < 8;
        is_cut = could_go_on && at + stops.trailing_zeros() as usize >= text.len();
        if stops != 0 || !could_go_on {
            break;
        }
    }
    if is_cut { Err(Stop::Cut) } else { Ok(None) }
}
