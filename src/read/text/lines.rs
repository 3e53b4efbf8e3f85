//! Physical lines, which end in LF, CRLF or CR.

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
    let is_end = |&at: &usize| text[at] == b'\n' || text.get(at + 1) != Some(&b'\n');
    let is_in_an_end = |&at: &usize| matches!(text[at], b'\n' | b'\r');
    match text.len() {
        // What lies between two records is too short for a call to `memchr` to pay.
        ..16 => (0..text.len()).filter(is_in_an_end).filter(is_end).count() as u32,
        _ => memchr::memchr2_iter(b'\n', b'\r', text).filter(is_end).count() as u32,
    }
}
