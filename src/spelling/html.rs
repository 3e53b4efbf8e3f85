//! The cells of a board in HTML. Unlike [wrapped](super::wrapped) cells, they may be empty and may each have
//! attributes of their own.

/// No longer element is taken for a cell.
pub const LONGEST_ELEMENT: usize = 384;

/// The elements that may be a cell, with the tags that end them. A `span` is none: highlighted code has
/// one for each space.
const CELLS: [(&str, &str); 3] = [("<td", "</td"), ("<div", "</div"), ("<input", "<input")];

/// The length of the tag that starts the text, if it opens or closes a row or a group of rows.
pub fn row_tag(text: &[u8]) -> Option<usize> {
    let text = &text[..text.len().min(LONGEST_ELEMENT)];
    let holds_a_cell = || {
        let inside = tag_length(text).map_or(text, |length| text[length..].trim_ascii_start());
        CELLS.iter().any(|(opening, _)| starts_with_tag(inside, opening))
    };
    let tags = ["<tr", "</tr", "<tbody", "</tbody", "</div"];
    let is_one = tags.iter().any(|tag| starts_with_tag(text, tag))
        || (starts_with_tag(text, "<div") && holds_a_cell());
    is_one.then(|| tag_length(text))?
}

/// The length of the cell that starts the text, and what it shows: its text, or else the value of
/// an input in it. `None` if it shows several texts.
pub fn cell(text: &[u8]) -> Option<(usize, &[u8])> {
    let (_, closing) = CELLS.iter().find(|(opening, _)| starts_with_tag(text, opening))?;
    let text = &text[..text.len().min(LONGEST_ELEMENT)];
    let (mut rest, mut shown, mut value) = (text, &b""[..], &b""[..]);
    loop {
        let tag = rest.split_off(..tag_length(rest)?)?;
        if let Some(at) = memchr::memmem::find(tag, b" value=") {
            let mut parts = tag[at + " value=".len()..].split(|byte| b"\"' />".contains(byte));
            value = parts.by_ref().take(2).find(|part| !part.is_empty()).unwrap_or_default();
        }
        if starts_with_tag(tag, closing) {
            return Some((text.len() - rest.len(), if shown.is_empty() { value } else { shown }));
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
