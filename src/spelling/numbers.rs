//! The ways in which programs print a number, or what a spreadsheet has left of one.

use crate::rule::bits::count;

/// A whole number without the decimals of a float: `4.0`, `4.` and `4.000e+00` all give `4`. pandas
/// and NumPy write those. So does the byte `0x04`. Any other symbol is returned as it is.
#[inline]
pub fn whole_number(symbol: &[u8]) -> &[u8] {
    match symbol {
        [] | [_] => symbol,
        [b'0'..=b'9', b'.', b'0'] => &symbol[..1],
        [b'0', b'x', b'0', b'0'..=b'9'] => &symbol[3..],
        [b'0'..=b'9' | b'-', ..] => without_decimals(symbol),
        _ => symbol,
    }
}

fn without_decimals(symbol: &[u8]) -> &[u8] {
    let sign = usize::from(symbol.starts_with(b"-"));
    let digits = symbol[sign..].iter().take(4).take_while(|byte| byte.is_ascii_digit()).count();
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
    if is_whole && (1..=3).contains(&digits) { number } else { symbol }
}

/// Whether the word is a number with a fraction or an exponent, such as `2.0`, `0.25` or `1e-60`.
pub fn is_decimal(word: &[u8]) -> bool {
    let unsigned = word.strip_prefix(b"-").unwrap_or(word);
    unsigned.first().is_some_and(u8::is_ascii_digit)
        && !unsigned.iter().all(u8::is_ascii_digit)
        && str::from_utf8(word).is_ok_and(|word| word.parse::<f64>().is_ok())
}

/// Whether the text is many short fractions, as the path of an icon is: `1.526-.484c-.408.036`. Each point has a digit
/// after it, which is seldom so in a board. A board with dots for blanks also has no use for zeros or minus signs.
pub fn are_fractions(text: &[u8]) -> bool {
    let points = text.windows(2).filter(|pair| matches!(pair, [b'.', b'0'..=b'9'])).count();
    points >= 4.max(text.len().div_ceil(10))
        && points == count(text, |byte| byte == b'.')
        && count(text, |byte| b"0-".contains(&byte)) >= 2
        && !text.windows(2).any(|pair| pair == b"--")
}

/// Scientific notation, with a point or a comma, for a number of about a board's length.
pub fn is_spreadsheet_number(text: &[u8]) -> bool {
    // The sign is required: a short hash such as `3e75` is not a number.
    let ([mantissa @ .., b'E' | b'e', b'+', b'4'..=b'8', b'0'..=b'9']
    | [mantissa @ .., b'E' | b'e', b'+', b'0', b'4'..=b'8', b'0'..=b'9']) = text
    else {
        return false;
    };
    match mantissa {
        [b'1'..=b'9'] => true,
        [b'1'..=b'9', b'.' | b',', decimals @ ..] => decimals.iter().all(u8::is_ascii_digit),
        _ => false,
    }
}

/// `#N/A`, `#REF!`, `#NAME?` and their translations.
pub fn is_spreadsheet_error(text: &[u8]) -> bool {
    let Some(word) = text.strip_prefix(b"#") else {
        return false;
    };
    let shouted =
        word.len() <= 16 && !word.iter().any(|&byte| byte.is_ascii_lowercase() || byte == b' ');
    shouted
        && matches!(
            word,
            [_, _, .., b'!' | b'?'] | [b'N' | b'I', b'/', _] | b"NV" | b"GETTING_DATA"
        )
}

/// `1999-2004` has a row's nine cells, but could not be one of a valid board with one mark for its blanks.
pub fn is_a_range_of_years(word: &[u8]) -> bool {
    let is_a_year = |year: &[u8]| {
        matches!(year, [b'1', b'9', ..] | [b'2', b'0', ..]) && year.iter().all(u8::is_ascii_digit)
    };
    word.len() == 9 && word[4] == b'-' && is_a_year(&word[..4]) && is_a_year(&word[5..])
}
