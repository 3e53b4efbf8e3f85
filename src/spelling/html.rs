//! The cells of an HTML table. Unlike [wrapped](super::wrapped) cells, they may be empty and may each have
//! attributes of their own.

/// No longer element is taken for a cell.
pub const LONGEST_ELEMENT: usize = 384;

/// The length of the tag that starts the text, if it opens or closes a table's row or a group of rows.
pub fn row_tag(text: &[u8]) -> Option<usize> {
    let is_one = ["<tr", "</tr", "<tbody", "</tbody"].iter().any(|tag| starts_with_tag(text, tag));
    is_one.then(|| tag_length(&text[..text.len().min(LONGEST_ELEMENT)]))?
}

/// The length of the `<td>` element that starts the text, and what it shows: its text, or else the value of
/// an input in it. `None` if it shows several texts.
pub fn cell(text: &[u8]) -> Option<(usize, &[u8])> {
    let text = starts_with_tag(text, "<td").then(|| &text[..text.len().min(LONGEST_ELEMENT)])?;
    let (mut rest, mut shown, mut value) = (text, &b""[..], &b""[..]);
    loop {
        let tag = rest.split_off(..tag_length(rest)?)?;
        if starts_with_tag(tag, "</td") {
            return Some((text.len() - rest.len(), if shown.is_empty() { value } else { shown }));
        } else if let Some(at) = memchr::memmem::find(tag, b" value=") {
            let mut parts = tag[at + " value=".len()..].split(|byte| b"\"' />".contains(byte));
            value = parts.by_ref().take(2).find(|part| !part.is_empty()).unwrap_or_default();
        }
        match rest.split_off(..memchr::memchr(b'<', rest)?)?.trim_ascii() {
            b"" | b"&nbsp;" | b"&#160;" | b"\xC2\xA0" => {}
            between if shown.is_empty() => shown = between,
            _ => return None,
        }
    }
}

fn starts_with_tag(text: &[u8], opening: &str) -> bool {
    text.split_at_checked(opening.len()).is_some_and(|(start, rest)| {
        start.eq_ignore_ascii_case(opening.as_bytes())
            && rest.first().is_some_and(|&next| next == b'>' || next.is_ascii_whitespace())
    })
}

fn tag_length(text: &[u8]) -> Option<usize> {
    memchr::memchr(b'>', text).map(|end| end + 1)
}
