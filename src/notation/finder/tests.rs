use super::*;
use crate::notation::parse;
use crate::rule::grid::Grid;
use crate::rule::size::Size;
use crate::testing::{THREE_BOARDS, sized_grid, spelled};

/// Each board as `=` if it is the first of the three boards, and else as what is wrong with it.
fn found_in(template: &str) -> String {
    let board = THREE_BOARDS[0];
    let rows = |gap: &str| (0..9).map(|row| &board[row * 9..][..9]).collect::<Vec<_>>().join(gap);
    let spaced = board.chars().map(String::from).collect::<Vec<_>>().join(" ");
    let text = template
        .replace("$B", board)
        .replace("$G", &rows("\n"))
        .replace("$C", &rows("\n// "))
        .replace("$S", &spaced);
    let alphabet = Alphabet::default();
    let describe = |found: Found| match found.cells(text.as_bytes(), &alphabet) {
        Ok(cells) if Grid::from_cells(Size::NINE, &cells).to_string() == board => "=".into(),
        Ok(_) => "other".into(),
        Err(error) => error.reason().to_string(),
    };
    boards(text.as_bytes(), &alphabet).map(describe).collect::<Vec<_>>().join(" ")
}

#[test]
fn what_stands_around_a_board_is_no_part_of_it() {
    for text in [
        "It is $B.",
        "**$B**.",
        "`$B`",
        "“$B”",
        "a\\n$B",
        "?p=$B&t=1",
        "Grid 1\n$G\n9 rows",
        "So: $S.",
        "**$S**",
        "I think $S I hope",
        "// $C",
        "(7, [$S])",
        "1 2 3 4 5 6 7 8 9\n$G",
        "-----------\n$G\n-----------",
        "<a>$G</a>",
    ] {
        assert_eq!(found_in(text), "=", "{text}");
    }
    assert_eq!(found_in("$G\n$G\n\n$G\n$B,$B\n$S\n$S"), ["="; 7].join(" "));
}

#[test]
fn near_misses_are_damaged_and_the_rest_is_nothing() {
    assert_eq!(found_in("$B5 and $S 5 and $G\n123456789"), "length length length");
    assert_eq!(found_in(&THREE_BOARDS[0].replace("419", "4x9")), "character");
    let lists = ["0.5, ", "123, ", "2.0, "].map(|item| format!("[{}]", item.repeat(27)));
    for text in [
        &"-".repeat(81),
        &"0".repeat(81),
        "$B$B",
        "$S $S",
        &"3fa9".repeat(20),
        &"0.25 ".repeat(81),
        &lists.concat(),
    ] {
        assert_eq!(found_in(text), "", "{text}");
    }
}

#[test]
fn a_board_is_found_in_any_spelling_and_size() {
    let mut rng = fastrand::Rng::with_seed(52);
    for _ in 0..1500 {
        let size = Size::new([4, 6, 9, 9, 9, 12, 16, 25][rng.usize(..8)]).unwrap();
        let blank = [".", "0", "_", "-", "null", "x", "-1", "□"][rng.usize(..8)];
        let alphabet = Alphabet::with_blank(size, blank.as_bytes());
        let mut cells = sized_grid(size, &mut rng);
        for index in (0..size.cells()).filter(|index| index % size.side() > 0 && rng.bool()) {
            cells[index] = b'.';
        }
        let text = format!(
            "Row 3 needs 5 more:\n{}\nThat took 12 steps.",
            spelled(size, &cells, blank, rng.u64(..))
        );
        let found = last_board(text.as_bytes(), None, &alphabet, None).expect(&text);
        let found = parse::field(&found, &alphabet).expect(&text);
        assert_eq!(Grid::from_cells(size, &found).cells(), cells, "{text}");
        assert!(has_a_board(text.as_bytes(), &Alphabet::usual(size)), "{text}");
    }
}

#[test]
fn the_marks_of_a_comment_are_no_blanks() {
    let alphabet = Alphabet::default();
    let board = format!(
        "{:?}",
        crate::testing::THREE_BOARDS[0]
            .as_bytes()
            .iter()
            .map(|&it| crate::rule::cell::digit_of(it))
            .collect::<Vec<_>>()
    )
    .replace(['[', ']', ','], "");
    for comment in ["<!-- @ -->", "/* @ */", "/** @ */", "-- @"] {
        assert_eq!(
            count_boards(comment.replace('@', &board).as_bytes(), &alphabet),
            1,
            "{comment}"
        );
    }
}

#[test]
fn a_board_is_found_under_any_number_of_brackets() {
    let list = format!("{:?}", [[1, 0, 0]; 27].concat());
    let text = ["[".repeat(100_000), list, "]".repeat(100_000)].concat();
    assert_eq!(count_boards(text.as_bytes(), &Alphabet::default()), 1);
}
