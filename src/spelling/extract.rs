//! Picks one board out of a prompt or a model's reply.

use std::ops::Range;

use super::alphabet::Alphabet;
use super::finder::{Finder, has_a_board, has_a_high_digit};
use super::unescape::Unescaped;
use crate::rule::cell::same_digits;
use crate::rule::size::MAX_CELLS;

/// Where a board is in a field of free text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Extract {
    /// It is the last one there, whole or damaged. A solution is not looked for inside `<think>`.
    LastBoard,
    /// The last board, but a solution must lie inside the last `<TAG>...</TAG>`, in any letter case.
    InTag(String),
}

impl Extract {
    /// The board that it finds in a solution's text, as that stands there.
    ///
    /// ```
    /// let four = ninefold::Alphabet::usual(ninefold::Size::new(4).unwrap());
    /// let found = ninefold::Extract::LastBoard.find("So it is **1234341221434321**.", &four);
    /// assert_eq!(found.unwrap(), "1234341221434321");
    /// ```
    pub fn find(&self, text: &str, alphabet: &Alphabet) -> Option<String> {
        let answer = self.answer(text.as_bytes())?;
        Some(String::from_utf8_lossy(&answer[last_board(answer, None, alphabet)?]).into_owned())
    }

    /// The part of a reply that may hold its solution.
    pub(crate) fn answer<'a>(&self, reply: &'a [u8]) -> Option<&'a [u8]> {
        let after_thinking = match self {
            Extract::InTag(tag) if tag.eq_ignore_ascii_case("think") => reply,
            _ => {
                let rest = &reply[last_tag(reply, "</", "think").map_or(0, |tag| tag.end)..];
                &rest[..last_tag(rest, "<", "think").map_or(rest.len(), |tag| tag.start)]
            }
        };
        let Extract::InTag(tag) = self else { return Some(after_thinking) };
        let inside = &after_thinking[..last_tag(after_thinking, "</", tag)?.start];
        Some(&inside[last_tag(inside, "<", tag)?.end..])
    }
}

/// Where the text has the tag with this name for the last time. It opens with `<` or `</`.
fn last_tag(text: &[u8], opening: &str, name: &str) -> Option<Range<usize>> {
    memchr::memrchr_iter(b'<', text).find_map(|start| {
        let (found, rest) =
            text[start..].strip_prefix(opening.as_bytes())?.split_at_checked(name.len())?;
        (found.eq_ignore_ascii_case(name.as_bytes()) && rest.starts_with(b">"))
            .then(|| start..text.len() - rest.len() + 1)
    })
}

/// Where the last board of the text is, whole or damaged. A copy of the `puzzle` is no attempt to solve it.
pub fn last_board(text: &[u8], puzzle: Option<&[u8]>, alphabet: &Alphabet) -> Option<Range<usize>> {
    let is_an_attempt = |cells: &[u8]| !puzzle.is_some_and(|puzzle| same_digits(puzzle, cells));
    if text.len() == 81 && alphabet.is_plain(text) && has_a_high_digit(text) {
        return is_an_attempt(text).then_some(0..text.len());
    }
    let cells = &mut [0; MAX_CELLS][..alphabet.size().cells()];
    let unescaped = Unescaped::of(text, false);
    let (mut finder, mut last) = (Finder::of_whole(&unescaped.text, alphabet), None);
    while let Some(found) = finder.next(cells) {
        if found.outcome.is_err() || is_an_attempt(cells) {
            last = Some(found.span);
        }
    }
    last.map(|span| unescaped.source_span(span))
}

/// Of the texts that are part of a field, the one that has a board. If none has, it is the `whole` field, and
/// if several have, there is no answer.
pub fn only_text_with_a_board<'a>(
    texts: impl Iterator<Item = &'a [u8]>,
    whole: &'a [u8],
    alphabet: &Alphabet,
) -> Option<&'a [u8]> {
    let mut with_boards = texts.filter(|text| has_a_board(text, alphabet));
    let first = with_boards.next().unwrap_or(whole);
    with_boards.next().is_none().then_some(first)
}
