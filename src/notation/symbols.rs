//! Takes the decoration off a board's text, leaving one symbol for each cell.
//!
//! Decoration is white space, commas, semicolons, bars, brackets, quotes, rulers, and the names that
//! Python prints around numbers. What stands between is a *word*. If most words are single values,
//! as in `[5, -1, 3.0]`, each word is a symbol. Otherwise, as in `53. .7.`, each character is.

use super::spelling::whole_number;

/// A board's text, cut into cells whose meaning is still open.
#[derive(Default)]
pub struct Symbols<'a> {
    pub values: Vec<&'a [u8]>,
    /// How many values each row has, if brackets, lines or words mark out rows.
    pub row_lengths: Vec<usize>,
    /// Its words differ in length, as when a stray space has split a board.
    pub is_uneven: bool,
}

impl<'a> Symbols<'a> {
    pub fn of(text: &'a [u8]) -> Symbols<'a> {
        if text.len() <= 81 && text.iter().all(|&byte| !is_decoration(byte)) {
            return Symbols { values: characters(text).collect(), ..Symbols::default() };
        }
        // Nine dashes are a ruler, unless the board is short without them.
        let without_dashes = Words::of(text, false);
        let may_lack_rows = without_dashes.dropped_nine_marks;
        let symbols = without_dashes.into_symbols();
        if may_lack_rows && symbols.values.len() < 81 {
            return Words::of(text, true).into_symbols();
        }
        symbols
    }
}

#[derive(Default)]
struct Words<'a> {
    words: Vec<&'a [u8]>,
    /// How many words stand before each closing square bracket, and before each line end.
    bracket_ends: Vec<usize>,
    line_ends: Vec<usize>,
    dropped_nine_marks: bool,
}

impl<'a> Words<'a> {
    fn of(text: &'a [u8], keep_nine_marks: bool) -> Words<'a> {
        let mut words = Words { words: Vec::with_capacity(81), ..Words::default() };
        let mut open_quote = None;
        for line in text.split(|byte| matches!(byte, b'\n' | b'\r')) {
            let first = words.words.len();
            words.add_line(line, &mut open_quote);
            let mut is_dropped = |marks: &[u8]| {
                words.dropped_nine_marks |= marks.len() == 9;
                !(keep_nine_marks && marks.len() == 9)
            };
            if line.len() < text.len() && !line.iter().any(u8::is_ascii_digit) {
                let marks = words.words[first..].concat();
                if is_ruler(&marks) && is_dropped(&marks) {
                    words.words.truncate(first);
                }
            } else if words.words.len() > first + 1 {
                // A ruler may stand among the cells, if line ends were turned into spaces.
                let is_inline_ruler =
                    |word: &mut &[u8]| word.len() > 3 && is_ruler(word) && is_dropped(word);
                words.words.extract_if(first.., is_inline_ruler).for_each(drop);
            }
            words.line_ends.push(words.words.len());
        }
        words
    }

    fn add_line(&mut self, mut rest: &'a [u8], open_quote: &mut Option<u8>) {
        while let [byte, after @ ..] = rest {
            let gap = decoration_length(rest);
            if gap == 0 {
                let length = (1..rest.len()).find(|&at| decoration_length(&rest[at..]) > 0);
                let (word, after) = rest.split_at(length.unwrap_or(rest.len()));
                rest = after;
                let is_name = word.len() > 1 && byte.is_ascii_alphabetic();
                if is_name && word.starts_with(b"dtype=") {
                    // As in `array([4], dtype=int8)`.
                } else if !(is_name && after.starts_with(b"(")) {
                    self.words.push(if matches!(word, b"null" | b"None") { b"" } else { word });
                }
                continue;
            }
            rest = &rest[gap..];
            match byte {
                b']' => self.bracket_ends.push(self.words.len()),
                b'"' | b'\'' if *open_quote == Some(*byte) => *open_quote = None,
                b'"' | b'\'' => {
                    *open_quote = Some(*byte);
                    if after.trim_ascii_start().first() == Some(byte) {
                        self.words.push(b"");
                    }
                }
                _ => {}
            }
        }
    }

    fn into_symbols(self) -> Symbols<'a> {
        let Words { words, bracket_ends, line_ends, .. } = self;
        let is_single = |word: &&[u8]| match whole_number(word) {
            [] | [_] | [_, _] => true,
            word => word.eq_ignore_ascii_case(b"nan") || characters(word).count() == 1,
        };
        // `4.0` and `53.` are numbers, but 27 such words are a board in groups of three.
        let in_threes = words.len() == 27 && words.iter().all(|word| word.len() == 3);
        let one_to_a_word =
            !in_threes && words.iter().filter(|word| is_single(word)).count() * 2 >= words.len();
        let size = |word: &&[u8]| if one_to_a_word { 1 } else { characters(word).count() };
        let lengths = |ends: &[usize]| -> Vec<usize> {
            let ends = ends.iter().map(|&end| end.min(words.len()));
            let rows = [0].into_iter().chain(ends.clone()).zip(ends);
            let rows = rows.filter(|(start, end)| start < end);
            rows.map(|(start, end)| words[start..end].iter().map(size).sum()).collect()
        };
        // NumPy wraps a flat array at any width, so lines are rows only if there are nine.
        let row_lengths = match (lengths(&bracket_ends), lengths(&line_ends)) {
            (in_brackets, _) if in_brackets.len() > 1 => in_brackets,
            _ if words.len() == 9 => words.iter().map(size).collect(),
            (_, on_lines) if on_lines.len() == 9 && bracket_ends.is_empty() => on_lines,
            _ => Vec::new(),
        };
        let is_uneven = words.windows(2).any(|pair| size(&pair[0]) != size(&pair[1]));
        let values =
            if one_to_a_word { words } else { words.into_iter().flat_map(characters).collect() };
        Symbols { values, row_lengths, is_uneven }
    }
}

pub fn is_decoration(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'\r' | b',' | b';' | b'|' | b'"' | b'\'')
        | matches!(byte, b'[' | b']' | b'(' | b')' | b'{' | b'}')
}

/// The bytes of decoration that `text` starts with: one, three for a box-drawing character, or none.
#[inline]
pub fn decoration_length(text: &[u8]) -> usize {
    match text {
        [0xE2, 0x94 | 0x95, _, ..] => 3,
        [byte, ..] => usize::from(is_decoration(*byte)),
        [] => 0,
    }
}

/// Whether the characters of a line, without its decoration, only draw a line.
pub fn is_ruler(marks: &[u8]) -> bool {
    let only = |allowed: &[u8]| marks.iter().all(|byte| allowed.contains(byte));
    // Some programs draw the corners with dots and colons.
    !marks.is_empty()
        && (only(b"-+=*") || (marks.len() > 12 && marks.contains(&b'-') && only(b"-+=*.:")))
}

/// The bytes of each UTF-8 character. A byte that is part of none counts as one.
pub fn characters(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let length = match text {
            [] => return None,
            [0xC2..=0xDF, 0x80..=0xBF, ..] => 2,
            [0xE0..=0xEF, 0x80..=0xBF, 0x80..=0xBF, ..] => 3,
            [0xF0..=0xF4, 0x80..=0xBF, 0x80..=0xBF, 0x80..=0xBF, ..] => 4,
            _ => 1,
        };
        text.split_off(..length)
    })
}
