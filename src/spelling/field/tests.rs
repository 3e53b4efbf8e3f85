use super::*;
use crate::rule::board::Board;
use crate::testing::THREE_BOARDS;

const BOARD: &str = THREE_BOARDS[0];

fn complaint(text: &str) -> String {
    let error = parse(text.as_bytes(), &Alphabet::default()).unwrap_err();
    format!("{}: {error}", error.reason())
}

#[test]
fn a_long_value_in_a_grid_is_not_named_by_its_first_character() {
    for (separator, blank) in [(" ", "."), (",", "")] {
        for value in ["10", "1a", "no"] {
            let mut cells =
                Vec::from_iter(BOARD.chars().map(|it| it.to_string().replace('.', blank)));
            cells[13] = value.into();
            let rows = Vec::from_iter(cells.chunks(9).map(|row| row.join(separator)));
            let expected = "character: the value at r2c5 is not one digit or a blank";
            assert_eq!(complaint(&rows.join("\n")), expected, "{rows:?}");
        }
    }
}

#[test]
fn damage_is_named() {
    assert_eq!(complaint(""), "missing: no board in this row");
    assert_eq!(complaint(&BOARD[1..]), "length: 80 cells instead of 81");
    assert_eq!(
        complaint(&format!("{BOARD}x")),
        "length: 82 cells instead of 81; 'x' is not a cell"
    );
    for (foreign, shown) in [("x", "'x'"), ("é", "U+00E9"), ("\u{1b}", "U+001B")] {
        let expected = format!("character: r1c3 is {shown}: not a digit or a blank");
        assert_eq!(complaint(&BOARD.replacen('.', foreign, 1)), expected);
    }
    for number in ["4.30021E+78", "4,3E+78", "1E+80", "4.300209005009001e+78", "8.6E+080"] {
        assert!(complaint(number).starts_with("spreadsheet: "), "{number}");
    }
    assert!(complaint("1.16171e+06").starts_with("length: "));
    assert!(complaint("#N/A").ends_with("error value"));
    assert!(complaint(&BOARD.replace('.', "0")[4..]).contains("leading zeros"));
}

#[test]
fn arrays_in_every_spelling_give_the_same_board() {
    let board: Board = BOARD.parse().unwrap();
    let digits = board.digits();
    let nested = format!("{:?}", digits.chunks(9).collect::<Vec<_>>());
    let strings = format!("{:?}", BOARD.chars().map(String::from).collect::<Vec<_>>());
    let spellings = [
        format!("{digits:?}"),
        format!("{nested},"),
        nested.replace(' ', ""),
        nested.replace(',', ""),
        nested.replace('0', "null"),
        strings.replace('.', ""),
        strings.replace('.', " "),
        strings.replace('"', "'"),
        format!("{:?}", (0..9).map(|row| &BOARD[row * 9..][..9]).collect::<Vec<_>>()),
    ];
    for text in spellings {
        assert_eq!(text.parse(), Ok(board), "{text}");
    }
}

#[test]
fn decoration_changes_no_board() {
    let mut rng = fastrand::Rng::with_seed(13);
    for _ in 0..3000 {
        let mut pick = |choices: &[&'static str]| choices[rng.usize(..choices.len())];
        let blank = pick(&[".", "0", "_", "-", "*", "x", "+", "□"]);
        let (before, after) = [("", ""), ("", ""), ("'", "'"), ("np.int64(", ")")]
            [pick(&["", "a", "ab", "abc"]).len()];
        let gap = if before.is_empty() { pick(&["", " ", ",", ", ", "\t"]) } else { ", " };
        let stack_gap = pick(&[gap, " | ", "│"]);
        let (open, close) = [("", "\n"), ("", "\r\n"), ("| ", " |\n"), ("[", "], "), ("", " ")]
            [pick(&["", "a", "ab", "abc", "abcd"]).len()];
        let ruler = if close.ends_with('\n') {
            pick(&["", "\n", "------+------+------\n", "- - - + - - - + - - -\n", "├───┼───┤\n"])
        } else {
            ""
        };
        let board = Board::from_cells(&crate::testing::random_board(&mut rng));
        let cell = |&byte: &u8| {
            format!("{before}{}{after}", char::from(byte).to_string().replace('.', blank))
        };
        let stack = |cells: &[u8]| cells.iter().map(cell).collect::<Vec<_>>().join(gap);
        let row = |cells: &[u8]| {
            format!(
                "{open}{}{close}",
                cells.chunks(3).map(stack).collect::<Vec<_>>().join(stack_gap)
            )
        };
        let band = |cells: &[u8]| cells.chunks(9).map(row).collect::<String>();
        let text = board.cells().chunks(27).map(band).collect::<Vec<_>>().join(ruler);
        let alphabet = Alphabet::with_blank(crate::Size::NINE, blank.as_bytes());
        let found = parse(text.trim().as_bytes(), &alphabet)
            .map(|cells| Board::from_cells(&cells.try_into().unwrap()));
        assert_eq!(found, Ok(board), "{text}");
    }
}

#[test]
fn other_sizes_are_named() {
    assert_eq!(
        complaint("0200430234010004"),
        "length: a 4x4 board; only 9x9 boards are checked without --size 4"
    );
    assert!(
        complaint(&format!("{:?}", [[1, 0, 12, 4, 0, 0, 0, 0, 0, 0, 0, 9]; 12])).contains("12x12")
    );
    assert_eq!(complaint("0200430234010005"), "length: 16 cells instead of 81");
}

#[test]
fn damaged_arrays_are_not_boards() {
    let mut rows = vec![vec![0; 9]; 9];
    rows[0][1] = 12;
    assert_eq!(
        complaint(&format!("{rows:?}")),
        "character: the value at r1c2 is not one digit or a blank"
    );
    rows[2].pop();
    assert_eq!(complaint(&format!("{rows:?}")), "length: 80 cells instead of 81");
    rows[5].push(0);
    assert_eq!(complaint(&format!("{rows:?}")), "length: row 3 has 8 cells instead of 9");
}

#[test]
fn a_stated_blank_may_have_three_digits() {
    let alphabet = Alphabet::stated(Size::NINE, None, &["255"]).unwrap();
    let digits = BOARD.parse::<Board>().unwrap().digits().map(|it| if it == 0 { 255 } else { it });
    assert_eq!(alphabet.parse(&format!("{digits:?}")).unwrap().to_string(), BOARD);
}

#[test]
fn half_a_board_of_floats_is_no_board_in_groups() {
    let six = Alphabet::usual(Size::new(6).unwrap());
    let half = "2. 0. 5. 0. 0. 0. 0. 0. 0. 6. 0. 5. 0. 0. 3. 0. 0. 6.";
    assert_eq!(parse(half.as_bytes(), &six).unwrap_err().to_string(), "18 cells instead of 36");
    assert!(parse(format!("[{half}\n {half}]").as_bytes(), &six).is_ok());
}

#[test]
fn a_second_board_in_a_field_is_not_taken_for_decoration() {
    let (board, alphabet) =
        (crate::testing::THREE_BOARDS[0].replace('.', "0"), Alphabet::default());
    let wrapped = String::from_iter(board.chars().map(|cell| format!("{cell}u8, ")));
    let scattered =
        String::from_iter((0..9).map(|row| format!("then {} ", &board[row * 9..][..9])));
    for text in [wrapped.trim(), scattered.trim()] {
        assert!(parse(text.as_bytes(), &alphabet).is_ok(), "{text}");
        for both in [format!("{text} {board}"), format!("{board} {text}")] {
            assert!(parse(both.as_bytes(), &alphabet).is_err(), "{both}");
        }
    }
}
