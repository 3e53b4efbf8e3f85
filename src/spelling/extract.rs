//! Picks one board out of a prompt or a model's reply.

use std::ops::Range;

use super::alphabet::Alphabet;
use super::finder::{Finder, has_a_board};
use super::plausible::is_a_lookalike;
use super::unescape::Unescaped;
use crate::rule::cell::{digit_of, same_digits};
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
        Some(String::from_utf8_lossy(self.attempt(text.as_bytes(), None, alphabet)?).into_owned())
    }

    /// A reply's last attempt to solve the puzzle.
    pub(crate) fn attempt<'a>(
        &self,
        reply: &'a [u8],
        puzzle: Option<&[u8]>,
        alphabet: &Alphabet,
    ) -> Option<&'a [u8]> {
        let board_in = |text: &'a [u8]| Some(&text[last_board(text, puzzle, alphabet)?]);
        match self {
            Extract::LastBoard => outside_thoughts(reply).find_map(board_in),
            Extract::InTag(tag) if tag.eq_ignore_ascii_case("think") => {
                board_in(inside_last(reply, tag)?)
            }
            Extract::InTag(tag) => {
                board_in(outside_thoughts(reply).find_map(|text| inside_last(text, tag))?)
            }
        }
    }
}

/// The parts of a reply that are outside of `<think>`, from the last to the first. The prompt may have opened that
/// tag, and the reply may end before it is closed.
fn outside_thoughts(reply: &[u8]) -> impl Iterator<Item = &[u8]> {
    let (mut rest, mut is_last) = (Some(reply), true);
    std::iter::from_fn(move || {
        let text = rest?;
        let closing = tags(text, "</", "think").next_back();
        let part = &text[closing.as_ref().map_or(0, |tag| tag.end)..];
        rest = closing.map(|tag| &text[..tag.start]);
        let without_an_opening = if std::mem::take(&mut is_last) { part.len() } else { 0 };
        Some(&part[..tags(part, "<", "think").next().map_or(without_an_opening, |tag| tag.start)])
    })
}

/// What stands inside the last `<name>...</name>`.
fn inside_last<'a>(text: &'a [u8], name: &str) -> Option<&'a [u8]> {
    let before = &text[..tags(text, "</", name).next_back()?.start];
    Some(&before[tags(before, "<", name).next_back()?.end..])
}

/// Where the text has the tag with this name, which opens with `<` or `</`.
fn tags(text: &[u8], opening: &str, name: &str) -> impl DoubleEndedIterator<Item = Range<usize>> {
    memchr::memchr_iter(b'<', text).filter_map(move |start| {
        let (found, rest) =
            text[start..].strip_prefix(opening.as_bytes())?.split_at_checked(name.len())?;
        (found.eq_ignore_ascii_case(name.as_bytes()) && rest.starts_with(b">"))
            .then(|| start..text.len() - rest.len() + 1)
    })
}

/// Where the last board of the text is, whole or damaged. A copy of the `puzzle` is no attempt to solve it.
pub fn last_board(text: &[u8], puzzle: Option<&[u8]>, alphabet: &Alphabet) -> Option<Range<usize>> {
    let is_an_attempt = |cells: &[u8]| !puzzle.is_some_and(|puzzle| same_digits(puzzle, cells));
    if text.len() == 81 && alphabet.is_plain(text) && !is_a_lookalike(alphabet.size(), text) {
        return is_an_attempt(text).then_some(0..text.len());
    }
    let cells = &mut [0; MAX_CELLS][..alphabet.size().cells()];
    let unescaped = Unescaped::of(text, false);
    let (mut finder, mut last) = (Finder::of_whole(&unescaped.text, alphabet), None);
    while let Some(found) = finder.next(cells) {
        let is_a_checklist =
            || is_a_checklist(&unescaped.text[found.span.clone()], cells, alphabet);
        if found.outcome.is_err() || (is_an_attempt(cells) && !is_a_checklist()) {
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

/// Whether a grid only says which digits each row has, as nine lines of `Row 3 has 1, 2, 3, ...` do.
fn is_a_checklist(text: &[u8], cells: &[u8], alphabet: &Alphabet) -> bool {
    let digits = (1..=alphabet.size().side() as u8).cycle().take(cells.len());
    digits.eq(cells.iter().map(|&cell| digit_of(cell)))
        && text.windows(3).any(|word| word.eq_ignore_ascii_case(b"row"))
}

#[test]
fn a_solution_is_the_last_attempt_outside_of_thoughts() {
    let [a, b, c] = crate::testing::THREE_BOARDS;
    let (last, in_tag) = (&Extract::LastBoard, &Extract::InTag("answer".into()));
    let checklist =
        String::from_iter((1..=9).map(|row| format!("Row {row} has 1, 2, 3, 4, 5, 6, 7, 8, 9\n")));
    let lazy = ["123456789"; 9].join("\n");
    for (extract, reply, expected) in [
        (last, format!("{a}\n\n{checklist}"), Some(a)),
        (last, format!("{a}\n\n{lazy}"), Some(&lazy)),
        (last, format!("{a} <think>{b}</think> So: {c}"), Some(c)),
        (last, format!("{a} is a draft</think> I give up."), None),
        (last, format!("<think>{a}</think> So: {b} <THINK>Or {c}?</THINK> Done."), Some(b)),
        (last, format!("So: {a} <think>Or {b}? <think>Or {c}"), Some(a)),
        (in_tag, format!("<answer>{a}</answer><think><answer>{b}</answer></think> {c}"), Some(a)),
        (in_tag, format!("<answer>{a}</answer><think>No.</think><answer>none</answer>"), None),
    ] {
        assert_eq!(extract.find(&reply, &Alphabet::default()).as_deref(), expected, "{reply}");
    }
}
