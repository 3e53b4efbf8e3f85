//! Undoes the escapes in a text, so that a grid inside a string or a paragraph of HTML has its lines again.
//!
//! ```text
//! source     Row 1: 5 \u00b7 3\nRow 2: ...<br>Row 3: ...
//! unescaped  Row 1: 5 · 3
//!            Row 2: ...
//!            Row 3: ...
//! ```

use std::borrow::Cow;
use std::ops::Range;

/// The ways of writing a line end. Of two that start alike, the longer comes first.
const LINE_ENDS: [&[u8]; 7] =
    [b"\\newline", b"\\n", b"\\r\\n", b"<br>", b"<br/>", b"<br />", b"&#13;&#10;"];

/// So many marks may close a string before its line ends, as `", ` and `" +` do.
const LONGEST_CLOSING: usize = 6;

/// A longer line of a string is no row of a grid, and needs no line end at its quote.
const LONGEST_LINE: usize = 256;

/// The two sides of an [edge](Unescaped::edges).
const TEXT: usize = 0;
const SOURCE: usize = 1;

/// A text without its escapes, and the way back to the offsets of its source.
pub struct Unescaped<'a> {
    source: &'a [u8],
    pub text: Cow<'a, [u8]>,
    /// The start and the end of each escape, as an offset in `text` and one in the source.
    edges: Vec<[usize; 2]>,
}

impl<'a> Unescaped<'a> {
    /// `closes_a_string` is what [that method](Self::closes_a_string) said where the source was cut from a longer one.
    pub fn of(source: &'a [u8], closes_a_string: bool) -> Unescaped<'a> {
        let (mut text, mut edges, mut done) = (Vec::new(), Vec::new(), 0);
        for (span, meaning) in replacements(source, closes_a_string) {
            if let Some(between) = source.get(done..span.start) {
                text.extend_from_slice(between);
                edges.push([text.len(), span.start]);
                text.extend_from_slice(meaning.encode_utf8(&mut [0; 4]).as_bytes());
                edges.push([text.len(), span.end]);
                done = span.end;
            }
        }
        if edges.is_empty() {
            return Unescaped::as_it_is(source);
        }
        text.extend_from_slice(&source[done..]);
        Unescaped { source, text: text.into(), edges }
    }

    pub fn as_it_is(source: &'a [u8]) -> Unescaped<'a> {
        Unescaped { source, text: source.into(), edges: Vec::new() }
    }

    /// Whether the next quote from this offset of the source has become a line end.
    pub fn closes_a_string(&self, offset: usize) -> bool {
        next_quote(self.source, offset).is_some_and(|at| self.text[self.text_offset(at)] == b'\n')
    }

    /// Where in the source this offset of the text is.
    #[inline]
    pub fn source_offset(&self, offset: usize) -> usize {
        self.moved(offset, TEXT, SOURCE)
    }

    #[inline]
    pub fn source_span(&self, span: Range<usize>) -> Range<usize> {
        self.source_offset(span.start)..self.source_offset(span.end)
    }

    /// Where in the text this offset of the source is. Inside an escape, it is where that starts.
    pub fn text_offset(&self, offset: usize) -> usize {
        self.moved(offset, SOURCE, TEXT)
    }

    #[inline]
    fn moved(&self, offset: usize, from: usize, to: usize) -> usize {
        let passed = &self.edges[..self.edges.partition_point(|edge| edge[from] <= offset)];
        match passed.last() {
            // The last edge is the start of an escape, so the offset lies inside that.
            Some(edge) if passed.len() % 2 == 1 => edge[to],
            Some(edge) => offset - edge[from] + edge[to],
            None => offset,
        }
    }
}

/// Each escape with its meaning, in order. The quotes around a string of several lines become line ends too, or
/// its first and last rows would share their lines with other values.
fn replacements(source: &[u8], closes_a_string: bool) -> Vec<(Range<usize>, char)> {
    let line_end_at = |at: usize| (at..at + 1, '\n');
    let mut found =
        Vec::from_iter(next_quote(source, 0).filter(|_| closes_a_string).map(line_end_at));
    for start in memchr::memchr3_iter(b'\\', b'<', b'&', source) {
        let Some((length, meaning)) = escape(&source[start..]) else { continue };
        found.push((start..start + length, meaning));
        if meaning == '\n' {
            let quotes = [opening_quote(&source[..start]), closing_quote(source, start + length)];
            found.extend(quotes.into_iter().flatten().map(line_end_at));
        }
    }
    found.sort_by_key(|(span, _)| span.start);
    found
}

/// Where the string that this text ends in opens, if that is close by.
fn opening_quote(text: &[u8]) -> Option<usize> {
    let from = text.len().saturating_sub(LONGEST_LINE);
    let mut marks = memchr::memrchr3_iter(b'"', b'\n', b'\r', &text[from..]).map(|at| from + at);
    let at = marks.find(|&at| !text[..=at].ends_with(b"\\\""))?;
    let before = text[..at].strip_suffix(b" ").unwrap_or(&text[..at]);
    (text[at] == b'"' && b":,[(=".contains(before.last()?)).then_some(at)
}

/// Where the string that goes on at this offset closes, if that is close by and not at once.
fn closing_quote(text: &[u8], from: usize) -> Option<usize> {
    let at = next_quote(text, from).filter(|&at| at > from)?;
    b",]})".contains(text.get(at + 1)?).then_some(at)
}

/// The first quote from this offset on that is not escaped, if it is close by on the same line.
fn next_quote(text: &[u8], from: usize) -> Option<usize> {
    let near = &text[from..text.len().min(from + LONGEST_LINE)];
    let mut marks = memchr::memchr3_iter(b'"', b'\n', b'\r', near).map(|at| from + at);
    marks.find(|&at| !text[..=at].ends_with(b"\\\"")).filter(|&at| text[at] == b'"')
}

/// The length of the escape that starts the text, and the character that it stands for.
fn escape(text: &[u8]) -> Option<(usize, char)> {
    // A tag may be in capitals, but `\N` is a database's null.
    let is_next = |it: &&[u8]| match text.get(..it.len()) {
        Some(tag @ [b'<', ..]) => tag.eq_ignore_ascii_case(it),
        start => start == Some(it),
    };
    let numbered = |length: usize, digits: &[u8], radix: u32| {
        let number = u32::from_str_radix(str::from_utf8(digits).ok()?, radix).ok()?;
        Some((length, char::from_u32(number)?))
    };
    let (length, meaning) = match (LINE_ENDS.into_iter().find(is_next), text) {
        (Some(line_end), _) => (line_end.len(), '\n'),
        // In a string, the backslash of `\hline` is doubled.
        (_, [b'\\', b'\\', b'a'..=b'z', ..]) => (1, ' '),
        // `\textbf` is one of LaTeX's commands.
        (_, [b'\\', b't', next, ..]) if !next.is_ascii_lowercase() || *next == b'x' => (2, '\t'),
        (_, [b'\\', b'u', rest @ ..]) => numbered(6, rest.get(..4)?, 16)?,
        // YAML writes `·` as `\xB7`. Lower numbers are more often bytes.
        (_, [b'\\', b'x', high @ b'A'..=b'F', low, ..]) => numbered(4, &[*high, *low], 16)?,
        _ if text.starts_with(b"&nbsp;") => (6, ' '),
        (_, [b'&', b'#', rest @ ..]) => {
            let digits = &rest[..rest.iter().take(8).position(|&byte| byte == b';')?];
            let hex = digits.strip_prefix(b"x");
            numbered(digits.len() + 3, hex.unwrap_or(digits), if hex.is_some() { 16 } else { 10 })?
        }
        _ => return None,
    };
    // A line that ends with an escaped line end, as each in a notebook does, is still only one.
    let mut closing = text[length..].iter().take(LONGEST_CLOSING);
    let ends_its_line = matches!(closing.find(|it| !b"\"', +\\".contains(it)), Some(b'\n' | b'\r'));
    Some((length, if meaning == '\n' && ends_its_line { ' ' } else { meaning }))
}

#[test]
fn escapes_become_their_characters() {
    for (source, text) in [
        (r"a\nb\r\nc\newline d<BR>e<br />f&#10;g&#xA;h", "a\nb\nc\n d\ne\nf\ng\nh"),
        (r"5\t\t3\tx&nbsp;\u00b7&#9474; \\hline\\n", "5\t\t3\tx ·│  \\hline \n"),
        ("\"5 3\\n\",\n6<br>\n7", "\"5 3 \",\n6 \n7"),
        (r#"{"q": "5\n\"3\"", "a":"6\n"}"#, "{\"q\": \n5\n\\\"3\\\"\n, \"a\":\n6\n\"}"),
        (r#"["5",""]\n["","3"]"#, "[\"5\",\"\"]\n[\"\",\"3\"]"),
        (r"5\xB73\x05", "5·3\\x05"),
        (r"\textbf{5} \underline{3} \N \ud83d &#; &amp; <b> \", ""),
    ] {
        let expected = if text.is_empty() { source } else { text };
        assert_eq!(Unescaped::of(source.as_bytes(), false).text, expected.as_bytes(), "{source}");
    }
}

#[test]
fn offsets_lead_back_to_the_source() {
    let mut rng = fastrand::Rng::with_seed(71);
    let parts = [("a", "a"), ("\\nb", "\nb"), ("<br>c", "\nc"), ("\\u2502", "│"), ("&#53;", "5")];
    for _ in 0..200 {
        let chosen: Vec<_> = (0..rng.usize(..12)).map(|_| rng.choice(parts).unwrap()).collect();
        let source: String = chosen.iter().map(|part| part.0).collect();
        let unescaped = Unescaped::of(source.as_bytes(), false);
        let (mut in_source, mut in_text) = (0, 0);
        for (written, meant) in chosen {
            assert!(unescaped.source_offset(unescaped.text_offset(in_source + 1)) <= in_source + 1);
            (in_source, in_text) = (in_source + written.len(), in_text + meant.len());
            assert_eq!(unescaped.source_offset(in_text), in_source, "{source}");
            assert_eq!(unescaped.text_offset(in_source), in_text, "{source}");
        }
    }
}
