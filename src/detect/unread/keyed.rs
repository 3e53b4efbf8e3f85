//! Recognises boards that have a key for each cell or row.

use foldhash::HashMap;

use super::is_like_a_board;
use crate::detect::values::is_number;
use crate::spelling::alphabet::Alphabet;

/// The code around a board may use the key of its cells so many times.
const MOST_OTHER_USES: usize = 3;

/// Whether the values of some key are the cells or rows of boards, as in `{"row": 0, "value": 5}` and `{"A1": 5}`. The
/// keys for rows and columns have as many values, but those count up.
pub fn has_keyed_cells(text: &[u8], is_whole: bool, alphabet: &Alphabet) -> bool {
    let size = alphabet.size();
    let are_boards = |run: &[(usize, u8)], is_cut: bool| {
        let cells = Vec::from_iter(run.iter().take(size.cells() + MOST_OTHER_USES).map(|it| it.1));
        (is_cut || run.len() % size.cells() <= MOST_OTHER_USES)
            && cells.windows(size.cells()).any(|it| !it.contains(&0) && is_like_a_board(size, it))
    };
    let by_key = cells_by_key(text, alphabet);
    by_key.values().filter(|cells| cells.len() >= size.cells()).any(|cells| {
        // The cells of a board follow each other at about the same distance.
        let mut gaps = Vec::from_iter(cells.windows(2).map(|pair| pair[1].0 - pair[0].0));
        let farthest = 4 * *gaps.select_nth_unstable(cells.len() / 2).1 + 128;
        let mut runs = cells.chunk_by(|a, b| b.0 - a.0 <= farthest);
        runs.any(|run| are_boards(run, !is_whole && text.len() - run[run.len() - 1].0 <= farthest))
    })
}

/// For the hash of each word, what follows that word: its offset, and its cell or zero.
fn cells_by_key(text: &[u8], alphabet: &Alphabet) -> HashMap<u64, Vec<(usize, u8)>> {
    let is_a_gap = |byte: &u8| !byte.is_ascii_alphanumeric() && !b"._-".contains(byte);
    let end_of = |word: &[u8]| word.as_ptr_range().end.addr() - text.as_ptr().addr();
    // A number is a key only in quotes and before a colon.
    let is_a_number_key = |word: &[u8]| text[end_of(word)..].starts_with(b"\":") && is_number(word);
    let (mut by_key, mut before) = (HashMap::<_, Vec<_>>::default(), None);
    for value in text.split(is_a_gap).filter(|word| !word.is_empty()) {
        let Some(word) = before.replace(value) else { continue };
        let is_a_key =
            word[0].is_ascii_alphabetic() || (is_a_number_key(word) && !is_a_number_key(value));
        if !is_a_key {
            continue;
        }
        // `A1` to `I9` are one key, and so are `cell1` to `cell81`, and `0` to `80`.
        let letters = || word.iter().filter(|byte| !byte.is_ascii_digit());
        let is_a_place = word.len() > 1 && letters().nth(1).is_none();
        let key =
            letters().fold(0u64, |hash, &byte| hash.wrapping_mul(131).wrapping_add(byte.into()));
        let (cells, end) =
            (by_key.entry(if is_a_place { 0 } else { key }).or_default(), end_of(value));
        if value.len() == alphabet.size().side() && alphabet.all_cells(value) {
            cells.extend(value.iter().map(|&symbol| (end, alphabet.narrow().get(symbol))));
        } else {
            // An empty value has no word, so the next key follows.
            cells.push((
                end,
                alphabet.cell(value).unwrap_or(if is_number(value) { 0 } else { b'.' }),
            ));
        }
    }
    by_key
}

#[test]
fn keyed_cells_are_named_and_other_small_numbers_are_not() {
    let (mut rng, alphabet) = (fastrand::Rng::with_seed(68), Alphabet::default());
    let is_refused = |item: &mut dyn FnMut(usize) -> String, items: usize| {
        super::refusal((0..items).map(item).collect::<String>().as_bytes(), true, &alphabet)
            .is_some()
    };
    for _ in 0..200 {
        let grid = crate::testing::random_grid(&mut rng);
        let mut board = grid.map(|cell| if rng.bool() { char::from(cell) } else { '0' });
        board[..2].fill('5');
        for item in [
            r#"{"x": $X, "y": $Y, "value": $V, "fixed": true},"#,
            r#"<cell r="$Y" c="$X" v="$V"/>"#,
            r#""$R$X": "$V", "#,
            r#""$Y$X":$V,"#,
            "cell$Y$X: $V\n",
        ] {
            let spelled = &mut |at: usize| {
                let item =
                    item.replace("$X", &(at % 9).to_string()).replace("$Y", &(at / 9).to_string());
                item.replace("$R", &"ABCDEFGHI"[at / 9..][..1])
                    .replace("$V", &board[at].to_string())
            };
            assert!(is_refused(spelled, 81), "{item} {board:?}");
        }
        assert!(!is_refused(
            &mut |at| format!("row={} box={} ", at / 9, at / 27 * 3 + at % 9 / 3),
            81
        ));
        let row = |at: usize| String::from_iter(&board[at * 9..][..9]);
        assert!(is_refused(&mut |at| format!(r#""row{at}": "{}", "#, row(at)), 9));
        assert!(!is_refused(&mut |at| format!("col={} id={} ", at % 9, at % 10), 81));
        assert!(!is_refused(&mut |_| format!("stars={} age={} ", rng.u8(..6), rng.u8(..40)), 81));
    }
    assert!(is_refused(
        &mut |at| if at == 0 { "version: 1\n5|-|0|" } else { "0|1,2,|1|" }.into(),
        81
    ));
    assert!(!is_refused(&mut |_| "version: 1\n|-|-|\n|0|1|\n".into(), 81));
}

#[test]
fn the_cases_of_a_tokenizer_are_no_cells() {
    for gap in 0..40 {
        let symbols = format!("0123456789{}0123456789{}", "x".repeat(gap), "x".repeat(61 - gap));
        let cases = String::from_iter(symbols.chars().map(|symbol| format!("case '{symbol}':\n")));
        assert!(!has_keyed_cells(cases.as_bytes(), true, &Alphabet::default()), "{gap}");
    }
}
