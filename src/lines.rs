//! Physical lines, which end in LF, CRLF or CR.

use crate::rule::bits::count;

pub const BOM: &[u8] = b"\xEF\xBB\xBF";

#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// Without the line end, and without a byte-order mark: joined files have them anywhere.
    pub content: &'a [u8],
    pub start: usize,
    pub content_end: usize,
    /// Where the next line starts.
    pub end: usize,
}

#[inline(always)]
pub fn line_at(text: &[u8], start: usize) -> Line<'_> {
    let content_end =
        memchr::memchr2(b'\n', b'\r', &text[start..]).map_or(text.len(), |at| start + at);
    let end = match text[content_end..] {
        [] => content_end,
        [b'\r', b'\n', ..] => content_end + 2,
        _ => content_end + 1,
    };
    let content = &text[start..content_end];
    Line { content: content.strip_prefix(BOM).unwrap_or(content), start, content_end, end }
}

pub fn lines(text: &[u8]) -> impl Iterator<Item = Line<'_>> + Clone {
    let line_from = move |start: usize| (start < text.len()).then(|| line_at(text, start));
    std::iter::successors(line_from(0), move |line| line_from(line.end))
}

/// A CR at the very end may be half of a CRLF, so it ends no line yet.
fn settled(text: &[u8]) -> &[u8] {
    text.strip_suffix(b"\r").unwrap_or(text)
}

/// Just after the first line end from `from` on, in text that may go on.
pub fn after_next_end(text: &[u8], from: usize) -> Option<usize> {
    let at = from + memchr::memchr2(b'\n', b'\r', settled(text).get(from..)?)?;
    Some(line_at(text, at).end)
}

/// Just after the last line end, in text that may go on.
pub fn after_last_end(text: &[u8]) -> Option<usize> {
    memchr::memrchr2(b'\n', b'\r', settled(text)).map(|at| at + 1)
}

/// A record's text without its byte-order mark and its line end.
pub fn without_ends(record: &[u8]) -> &[u8] {
    let record = record.strip_prefix(BOM).unwrap_or(record);
    settled(record.strip_suffix(b"\n").unwrap_or(record))
}

/// How many lines end in this text, which must not start or end inside a CRLF.
#[inline]
pub fn count_ends(text: &[u8]) -> u32 {
    let mut ends = count(text, |byte| byte == b'\n');
    if count(text, |byte| byte == b'\r') > 0 {
        ends +=
            memchr::memchr_iter(b'\r', text).filter(|&at| text.get(at + 1) != Some(&b'\n')).count();
    }
    ends as u32
}

/// Whether the text starts with `#`, `%` or `//`.
pub fn is_comment(text: &[u8]) -> bool {
    matches!(text, [b'#' | b'%', ..] | [b'/', b'/', ..])
}
