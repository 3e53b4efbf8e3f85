//! Recognises the ways of writing boards that are not read. A text that has one is refused by name, so that it
//! cannot pass for a file without boards.

use foldhash::HashMap;

use super::values::is_number;
use crate::error::ErrorKind;
use crate::lines::lines;
use crate::rule::bits::count;
use crate::rule::cell::{different_digits, is_clue};
use crate::rule::conflict::keeps_the_rule;
use crate::rule::size::Size;
use crate::spelling::alphabet::Alphabet;
use crate::spelling::finder::has_a_board;
use crate::spelling::lexer::characters;
use crate::spelling::plausible::could_be_a_grid;
use crate::spelling::thresholds::FEWEST_CLUES;

/// So many values show whether they are cells.
pub const SAMPLED_CELLS: usize = 1024;
/// A table with a line for each cell has few columns, or else a board in each.
const SEARCHED_COLUMNS: usize = 8;
/// The code around a board may use the key of its cells so many times.
const MOST_OTHER_USES: usize = 3;

/// `is_whole` says that the sample is the entire input.
pub fn refusal(sample: &[u8], is_whole: bool, alphabet: &Alphabet) -> Option<ErrorKind> {
    // A saved game has three fields for each cell.
    let is_a_saved_game = memchr::memmem::find(sample, b"version: ").is_some()
        && sample
            .split(|byte| !b"|-,0123456789".contains(byte))
            .any(|fields| count(fields, |byte| byte == b'|') >= 3 * alphabet.size().cells());
    let (what, remedy) = if is_a_saved_game {
        ("OpenSudoku's saved games are not read", "export the puzzles alone")
    } else if has_keyed_cells(sample, is_whole, alphabet) {
        (
            "boards with a key for each cell or row are not read",
            "save each as a string or a list of numbers",
        )
    } else if has_a_column_of_cells(sample, alphabet) {
        ("boards with a line for each cell are not read", "save each board on one line")
    } else if has_placed_clues(sample) {
        (
            "boards with a row and a column for each clue are not read",
            "save each with all its cells",
        )
    } else if has_a_full_width_board(sample, alphabet) {
        (
            "boards in full-width digits are not read",
            "convert them to ASCII, or state their digits and blank",
        )
    } else {
        return None;
    };
    Some(ErrorKind::Unsupported { what, remedy })
}

/// Whether the values of some key are the cells or rows of boards, as in `{"row": 0, "value": 5}` and `{"A1": 5}`. The
/// keys for rows and columns have as many values, but those count up.
fn has_keyed_cells(text: &[u8], is_whole: bool, alphabet: &Alphabet) -> bool {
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

/// Whether the text is a table with the cells of boards down one of its columns, as under `id,row,column,value`.
fn has_a_column_of_cells(text: &[u8], alphabet: &Alphabet) -> bool {
    let mut columns: [Vec<&[u8]>; SEARCHED_COLUMNS] = Default::default();
    for line in lines(text).take(SAMPLED_CELLS) {
        let fields = line.content.split(|byte| b",;\t ".contains(byte));
        for (column, field) in columns.iter_mut().zip(fields) {
            column.push(field);
        }
    }
    columns.iter().any(|values| are_cells_of_boards(values, alphabet, true))
}

/// Whether the text lists the clues or cells of a 9x9 board in order, each after its place, as `"2,3": 7` and `B3 = 7` do.
fn has_placed_clues(text: &[u8]) -> bool {
    let mut numbers = Vec::new();
    for word in text.split(|byte| !byte.is_ascii_alphanumeric()) {
        if let [row @ b'A'..=b'I', b'1'..=b'9'] = word {
            numbers.push(row - b'A' + 1);
        }
        let runs = word.split(|byte| !byte.is_ascii_digit()).filter(|run| !run.is_empty());
        numbers.extend(runs.map(|run| if run.len() == 1 { run[0] - b'0' } else { u8::MAX }));
    }
    let starts_a_board = |start: usize, by_columns: bool| {
        let place = |&[a, b, _]: &[u8; 3]| if by_columns { [b, a] } else { [a, b] };
        let triples = numbers[start..].as_chunks().0;
        let is_next = |pair: &&[[u8; 3]]| {
            place(&pair[0]) < place(&pair[1]) && pair.as_flattened().iter().all(|&it| it <= 9)
        };
        let count = triples.windows(2).take_while(is_next).count() + 1;
        count >= FEWEST_CLUES
            && are_clues(triples[..count].iter().filter(|it| it[2] != 0).copied().collect())
    };
    (0..numbers.len()).any(|start| starts_a_board(start, false) || starts_a_board(start, true))
}

/// Whether these places and digits are those of a puzzle, whichever number the places count from.
fn are_clues(clues: Vec<[u8; 3]>) -> bool {
    let clash = |a: &[u8; 3], b: &[u8; 3]| a[2] == b[2] && (a[0] == b[0] || a[1] == b[1]);
    let clashes = (0..clues.len()).filter(|&at| clues[..at].iter().any(|it| clash(it, &clues[at])));
    let digits = Vec::from_iter(clues.iter().map(|clue| b'0' + clue[2]));
    clues.len() >= FEWEST_CLUES
        && digits.iter().all(|&digit| count(&digits, |it| it == digit) * 3 <= digits.len())
        && different_digits(digits) >= 7
        && clashes.count() * FEWEST_CLUES <= clues.len()
}

/// Whether the text has a board in the digits of Chinese and Japanese type, from `１` to `９`.
fn has_a_full_width_board(text: &[u8], alphabet: &Alphabet) -> bool {
    // In UTF-8, `５` is EF BC 95. Its last byte is 0x60 more than `5`.
    let narrowed = |character: &[u8]| match character {
        [0xEF, 0xBC, last @ 0x81..=0xBF] => vec![last - 0x60],
        [b'0'..=b'9'] => vec![b' '],
        other => other.into(),
    };
    let starts = memchr::memmem::find_iter(text, b"\xEF\xBC");
    starts.filter(|at| matches!(text.get(at + 2), Some(0x91..=0x99))).count() >= FEWEST_CLUES
        && has_a_board(&Vec::from_iter(characters(text).flat_map(narrowed)), alphabet)
}

/// Whether these values are the cells of one board after another, apart from a header or ids. In an array they may
/// also be rows or whole boards. A single column might hold counts or ratings, so its boards must keep the rule.
pub fn are_cells_of_boards(values: &[&[u8]], alphabet: &Alphabet, is_a_column: bool) -> bool {
    let (size, mut cells, mut others) = (alphabet.size(), Vec::new(), 0);
    for value in values {
        match alphabet.cell(value) {
            Some(cell) => cells.push(cell),
            None if !is_a_column
                && value.len().is_multiple_of(size.side())
                && alphabet.all_cells(value) =>
            {
                cells.extend(value.iter().map(|&symbol| alphabet.narrow().get(symbol)))
            }
            None => others += 1,
        }
    }
    let passes = |board: &&[u8]| {
        is_like_a_board(size, board) && (!is_a_column || keeps_the_rule(size, board))
    };
    let boards = cells.chunks_exact(size.cells());
    others * 8 <= cells.len() && boards.clone().filter(passes).count() * 2 > boards.count()
}

/// A smaller board than 9x9 has too few cells to tell.
fn is_like_a_board(size: Size, cells: &[u8]) -> bool {
    size.side() >= 9
        && could_be_a_grid(size, cells)
        && different_digits(cells.iter().copied()) as usize * 4 >= size.side() * 3
        && (count(cells, is_clue) * 4 <= size.cells() * 3 || keeps_the_rule(size, cells))
}

#[test]
fn keyed_cells_are_named_and_other_small_numbers_are_not() {
    let (mut rng, alphabet) = (fastrand::Rng::with_seed(68), Alphabet::default());
    let is_refused = |item: &mut dyn FnMut(usize) -> String, items: usize| {
        refusal((0..items).map(item).collect::<String>().as_bytes(), true, &alphabet).is_some()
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
fn a_column_of_cells_is_named_and_one_of_counts_is_not() {
    let (mut rng, alphabet) = (fastrand::Rng::with_seed(72), Alphabet::default());
    let is_refused = |values: &[u8]| {
        let line = |(at, &value)| format!("{},{},{}\n", at / 81, at % 81, char::from(value));
        let text: String = values.iter().enumerate().map(line).collect();
        refusal(format!("id,cell,value\n{text}").as_bytes(), true, &alphabet).is_some()
    };
    for _ in 0..200 {
        let grid = crate::testing::random_grid(&mut rng);
        assert!(is_refused(&grid.map(|cell| if rng.bool() { cell } else { b'0' })));
        let counts = [(); 810].map(|()| if rng.bool() { rng.u8(b'1'..=b'9') } else { b'0' });
        assert!(!is_refused(&counts));
    }
}

#[test]
fn clues_with_their_places_are_named_and_other_triples_are_not() {
    type Clue = (u8, u8, u8);
    let mut rng = fastrand::Rng::with_seed(73);
    let is_refused = |text: String| refusal(text.as_bytes(), true, &Alphabet::default()).is_some();
    for _ in 0..100 {
        let puzzle =
            crate::testing::puzzle_of(&crate::testing::random_grid(&mut rng), 30, &mut rng);
        let clues = || {
            (0..81)
                .zip(puzzle)
                .filter(|it| is_clue(it.1))
                .map(|(at, it)| (at / 9, at % 9, it - b'0'))
        };
        let styles: [fn(Clue) -> String; 4] = [
            |(row, column, digit)| format!("{row},{column},{digit}\n"),
            |(row, column, digit)| format!(r#"{{"c": {column}, "r": {row}, "value": {digit}}}"#),
            |(row, column, digit)| format!("R{}C{}={digit} ", row + 1, column + 1),
            |(row, column, digit)| format!("{}{} = {digit}\n", char::from(b'A' + row), column + 1),
        ];
        for style in styles {
            assert!(is_refused(format!("size 9\n{}", String::from_iter(clues().map(style)))));
        }
        let ratings =
            (0..900).map(|_| format!("{},{},{}\n", rng.u8(..9), rng.u8(..9), rng.u8(1..10)));
        assert!(!is_refused(ratings.collect()));
    }
    assert!(!is_refused(
        (0..81).map(|at| format!("{} {} {}\n", at / 9, at % 9, at % 9 + 1)).collect()
    ));
}
