//! Takes the decoration off a board's text, leaving one symbol for each cell.
//!
//! Decoration is white space, commas, semicolons, bars, brackets, quotes, rulers, and the names that
//! Python prints around numbers. What stands between is a *word*. If most words are single values,
//! as in `[5, -1, 3.0]`, each word is a symbol. Otherwise, as in `53. .7.`, each character is.

use crate::rule::bits::all;
use crate::rule::size::Size;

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
    pub fn of(text: &'a [u8], size: Size) -> Symbols<'a> {
        if text.len() <= size.cells() && is_one_ascii_word(text) {
            return Symbols { values: text.chunks(1).collect(), ..Symbols::default() };
        }
        if text.len() <= size.cells() && text.iter().all(|&byte| !is_decoration(byte)) {
            return Symbols { values: characters(text).collect(), ..Symbols::default() };
        }
        // As many dashes as a row has cells are a ruler, unless the board is short without them.
        let without_dashes = Words::of(text, size, false);
        let may_lack_rows = without_dashes.dropped_blanks;
        let symbols = without_dashes.into_symbols(size);
        if may_lack_rows && symbols.values.len() < size.cells() {
            return Words::of(text, size, true).into_symbols(size);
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
    /// Something was dropped as a ruler that could also be blanks.
    dropped_blanks: bool,
}

impl<'a> Words<'a> {
    fn of(text: &'a [u8], size: Size, keeps_blanks: bool) -> Words<'a> {
        let mut words = Words { words: Vec::with_capacity(size.cells()), ..Words::default() };
        let mut open_quote = None;
        for line in text.split(|byte| matches!(byte, b'\n' | b'\r')) {
            let first = words.words.len();
            words.add_line(line, &mut open_quote);
            let mut is_dropped = |marks: &[u8]| {
                let could_be_blanks =
                    [size.side(), size.box_columns()].contains(&marks.len()) && marks.len() > 3;
                words.dropped_blanks |= could_be_blanks;
                !(keeps_blanks && could_be_blanks)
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

    fn into_symbols(self, size: Size) -> Symbols<'a> {
        let Words { words, bracket_ends, line_ends, .. } = self;
        let is_single = |word: &&[u8]| match whole_number(word) {
            [] | [_] | [_, _] => true,
            word => word.eq_ignore_ascii_case(b"nan") || characters(word).count() == 1,
        };
        // `4.0` and `53.` are numbers, but 27 such words are a board in groups of three, unless they
        // are all numbers. At 4x4 the same goes for `12` in eight groups of two.
        let decimals = words.iter().filter(|word| is_decimal(word)).count();
        let is_number = |word: &&[u8]| is_decimal(word) || word.iter().all(u8::is_ascii_digit);
        let are_numbers =
            words.len() > size.side() && decimals * 2 > words.len() && words.iter().all(is_number);
        let in_groups = [size.box_columns(), size.side()].into_iter().any(|length| {
            words.len() * length == size.cells() && words.iter().all(|word| word.len() == length)
        });
        let one_to_a_word = are_numbers
            || (!in_groups
                && words.iter().filter(|word| is_single(word)).count() * 2 >= words.len());
        let side = size.side();
        let size = |word: &&[u8]| if one_to_a_word { 1 } else { characters(word).count() };
        let lengths = |ends: &[usize]| -> Vec<usize> {
            let ends = ends.iter().map(|&end| end.min(words.len()));
            let rows = [0].into_iter().chain(ends.clone()).zip(ends);
            let rows = rows.filter(|(start, end)| start < end);
            rows.map(|(start, end)| words[start..end].iter().map(size).sum()).collect()
        };
        // NumPy wraps a flat array at any width, so lines are rows only if there are as many as rows.
        let row_lengths = match (lengths(&bracket_ends), lengths(&line_ends)) {
            (in_brackets, _) if in_brackets.len() > 1 => in_brackets,
            _ if words.len() == side => words.iter().map(size).collect(),
            (_, on_lines) if on_lines.len() == side && bracket_ends.is_empty() => on_lines,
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

/// Whether each byte is a symbol: none is decoration, or part of a longer character.
#[inline]
pub fn is_one_ascii_word(text: &[u8]) -> bool {
    // The usual symbols lie in a few ranges, and comparing with those vectorises.
    all(text, |byte| {
        (b'-'..=b'9').contains(&byte)
            | (b'?'..=b'Z').contains(&byte)
            | (b'_'..=b'z').contains(&byte)
    }) || all(text, |byte| byte.is_ascii() && !is_decoration(byte))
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

/// A whole number without the decimals of a float: `4.0`, `4.` and `4.000e+00` all give `4`. pandas
/// and NumPy write those. Any other symbol is returned as it is.
#[inline]
pub fn whole_number(symbol: &[u8]) -> &[u8] {
    match symbol {
        [] | [_] => symbol,
        [b'0'..=b'9', b'.', b'0'] => &symbol[..1],
        _ => without_decimals(symbol),
    }
}

fn without_decimals(symbol: &[u8]) -> &[u8] {
    let sign = usize::from(symbol.starts_with(b"-"));
    let digits = symbol[sign..].iter().take(3).take_while(|byte| byte.is_ascii_digit()).count();
    let (number, decimals) = match symbol.split_at(sign + digits) {
        (number, [decimals @ .., b'e' | b'E', b'+', b'0', b'0'])
        | (number, [decimals @ .., b'e' | b'E', b'+', b'0'])
        | (number, decimals) => (number, decimals),
    };
    let is_whole = match decimals {
        [] => true,
        [b'.', zeros @ ..] | [b',', b'0', zeros @ ..] => zeros.iter().all(|&byte| byte == b'0'),
        _ => false,
    };
    if is_whole && (1..=2).contains(&digits) { number } else { symbol }
}

/// The text's bytes, less its decoration.
pub fn without_decoration(mut text: &[u8]) -> Vec<u8> {
    let mut marks = Vec::with_capacity(text.len());
    while let [byte, ..] = text {
        let gap = decoration_length(text);
        marks.extend((gap == 0).then_some(byte));
        text = &text[gap.max(1)..];
    }
    marks
}

/// Whether the word is a number with a fraction or an exponent, such as `2.0`, `0.25` or `1e-60`.
pub fn is_decimal(word: &[u8]) -> bool {
    matches!(word, [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..])
        && !word.iter().all(u8::is_ascii_digit)
        && str::from_utf8(word).is_ok_and(|word| word.parse::<f64>().is_ok())
}
