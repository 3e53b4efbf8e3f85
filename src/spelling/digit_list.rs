//! Reads the list in which a user states the digits: ranges and single symbols, such as `1-9A-G`.

/// The symbols, in order. Commas may stand between the parts, as in `10,20,30,40`.
pub fn symbols(list: &str) -> Vec<String> {
    let mut symbols = Vec::new();
    for mut rest in list.split(',').map(str::trim) {
        if list.contains(',') && rest.parse::<i8>().is_ok() {
            symbols.push(rest.into());
            continue;
        }
        while let Some(first) = rest.chars().next() {
            let single = || (vec![first.into()], &rest[first.len_utf8()..]);
            let (found, after) = numbers(rest).or_else(|| letters(rest)).unwrap_or_else(single);
            symbols.extend(found);
            rest = after;
        }
    }
    symbols
}

/// The range of numbers that the text starts with, such as `2-10`, and the text after it.
fn numbers(text: &str) -> Option<(Vec<String>, &str)> {
    let (first, rest) = text.split_once('-')?;
    let (last, rest) = rest.split_at(rest.bytes().take(2).take_while(u8::is_ascii_digit).count());
    let (first, last): (u8, u8) = (first.parse().ok()?, last.parse().ok()?);
    (first <= last).then(|| ((first..=last).map(|number| number.to_string()).collect(), rest))
}

/// The symbols in a range of characters, such as `A-I`.
fn letters(text: &str) -> Option<(Vec<String>, &str)> {
    let mut characters = text.chars();
    let (first, '-', last) = (characters.next()?, characters.next()?, characters.next()?) else {
        return None;
    };
    let last = if first.is_ascii_lowercase() { last.to_ascii_lowercase() } else { last };
    (first <= last).then(|| ((first..=last).map(String::from).collect(), characters.as_str()))
}

#[test]
fn ranges_and_single_symbols_mix() {
    let lists = ["2-5", "9-11", "1-2A-B", "QKDZ", "12-13x", "10, 20,a-b", "-1,0-1", "α-γ"];
    let expected =
        ["2 3 4 5", "9 10 11", "1 2 A B", "Q K D Z", "12 13 x", "10 20 a b", "-1 0 1", "α β γ"];
    assert_eq!(lists.map(|list| symbols(list).join(" ")), expected);
}
