//! Physical lines, which end in LF, CRLF or CR.

use crate::rule::kernel::Kernel;
use crate::rule::kernel::window::WINDOW;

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
    // Asking from the end of a line is common, and not worth a search.
    let content_end = match &text[start..] {
        [b'\n', ..] => start,
        rest => start + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
    };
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
#[inline(always)]
pub fn count_ends(text: &[u8]) -> u32 {
    let Some(last) = text.last_chunk::<WINDOW>() else {
        let is_an_end = |&at: &usize| {
            text[at] == b'\n' || (text[at] == b'\r' && text.get(at + 1) != Some(&b'\n'))
        };
        return (0..text.len()).filter(is_an_end).count() as u32;
    };
    Kernel::best().vectorised(
        #[inline(always)]
        |kernel| {
            // The last window overlaps the others, and its shift drops the bytes that they have covered.
            let (windows, rest) = text.as_chunks::<WINDOW>();
            let (mut ends, mut follows_a_cr) = (0, 0);
            for (window, shift) in
                windows.iter().map(|it| (it, 0)).chain([(last, WINDOW - rest.len())])
            {
                let returns = u64::from(kernel.positions(window, *b"\r")) >> shift;
                let feeds = u64::from(kernel.positions(window, *b"\n")) >> shift;
                ends += (returns | feeds & !(returns << 1 | follows_a_cr)).count_ones();
                follows_a_cr = returns >> (WINDOW - 1);
            }
            ends
        },
    )
}

/// Whether the text starts with `#`, `%` or `//`.
pub fn is_comment(text: &[u8]) -> bool {
    matches!(text, [b'#' | b'%', ..] | [b'/', b'/', ..])
}

#[test]
fn the_count_of_line_ends_is_that_of_the_lines() {
    let mut rng = fastrand::Rng::with_seed(60);
    for _ in 0..3000 {
        let text = Vec::from_iter((0..rng.usize(..140)).map(|_| b"\r\nab"[rng.usize(..4)]));
        let expected = lines(&text).filter(|line| line.end > line.content_end).count();
        assert_eq!(count_ends(&text) as usize, expected, "{}", text.escape_ascii());
    }
}
