//! Boards whose rows are scattered among other text.

use super::*;

/// Each has the row's cells at `#`, and its number at `@`. The first part stands between the cells.
const LAYOUTS: [(&str, &str); 14] = [
    (" ", "Row @: # "),
    (" ", "Row @ # "),
    ("", "R@=#; "),
    ("", "#/"),
    (" ", "**Row @**\n\n#\n\n"),
    (", ", "row = new int[] {#};\nrows.add(row);\n"),
    ("", "board.set(@, \"#\");\nassert(board.isValid());\n"),
    (",\n    ", "  \"row@\": [\n    #\n  ],\n"),
    ("", "<row n=\"@\">#</row>"),
    (", ", "/* row @ */ #, "),
    (",", "1@0 DATA #\n"),
    ("", "12:00:0@ DEBUG row #\n12:00:0@ DEBUG done\n"),
    (", ", "The next row is #. "),
    (" ", "- #\n  That one is fine.\n"),
];

/// The text of each row.
fn rows_of(symbols: &[String], (gap, layout): (&str, &str)) -> Vec<String> {
    let (before, after) = layout.rsplit_once('#').unwrap();
    let row = |(cells, number): (&[String], u8)| {
        [before, &cells.join(gap), after].concat().replace('@', &number.to_string())
    };
    symbols.chunks(9).zip(1..).map(row).collect()
}

#[test]
fn with_like_joints_they_are_the_same_board_everywhere() {
    let mut rng = fastrand::Rng::with_seed(81);
    for layout in LAYOUTS.repeat(50) {
        let mut cells = well_filled_board(&mut rng);
        cells[rng.usize(..81)] = rng.u8(b'1'..=b'9');
        let symbols = symbols_of(&cells, rng.choice([".", "0"]).unwrap());
        assert_is_read_everywhere(&rows_of(&symbols, layout).concat(), &cells);
    }
}

#[test]
fn with_a_bad_cell_or_row_they_are_one_damaged_board() {
    let mut rng = fastrand::Rng::with_seed(82);
    for layout in LAYOUTS.repeat(200) {
        let mut symbols = symbols_of(&well_filled_board(&mut rng), "0");
        let damage = rng.usize(..6);
        if let Some(&odd) = ["x", "", "12", "?"].get(damage) {
            // A full stop would pass for the blank in place of a row's last cell.
            let columns = if odd.is_empty() { 8 } else { 9 };
            symbols[rng.usize(..9) * 9 + rng.usize(..columns)] = odd.into();
        }
        let (mut rows, at) = (rows_of(&symbols, layout), rng.usize(1..8));
        match damage {
            4 => drop(rows.remove(at)),
            5 => rows.insert(at, rows[at].clone()),
            _ => {}
        }
        assert_is_one_damaged_board(&rows.concat());
    }
}

#[test]
fn few_clues_bad_columns_or_an_unknown_blank_do_not_hide_them() {
    let mut rng = fastrand::Rng::with_seed(87);
    for layout in LAYOUTS.repeat(10) {
        let mut poor = crate::testing::random_grid(&mut rng);
        let mut sparse = poor;
        (0..81).filter(|cell| cell % 7 > 0).for_each(|cell| sparse[cell] = b'.');
        poor.chunks_mut(9).for_each(|row| rng.shuffle(row));
        for cells in [poor, sparse] {
            assert_is_read_everywhere(&rows_of(&symbols_of(&cells, "0"), layout).concat(), &cells);
        }
    }
    let symbols = symbols_of(THREE_BOARDS[0].as_bytes(), "x");
    assert_is_one_damaged_board(&rows_of(&symbols, ("", "<li>#</li>")).concat());
}

#[test]
fn a_small_board_is_found_although_it_is_invalid() {
    for (side, rows, joint) in [
        (4, "11.. .... .... ...2", "/"),
        (4, "11.. .23. 4... ...2", " and then "),
        (6, "...... 66.3.. .4.... ..5.2. ...1.6 ..625.", " and then "),
    ] {
        let alphabet = Alphabet::usual(Size::new(side).unwrap());
        let text = format!("Try {} first.", rows.replace(' ', joint));
        assert_eq!(boards(&text, &alphabet), [Ok(rows.replace(' ', "").into_bytes())], "{text}");
    }
}

#[test]
fn a_full_stop_after_only_some_rows_may_be_a_blank_too_many() {
    for at in 0..9 {
        let mut symbols = symbols_of(THREE_BOARDS[0].as_bytes(), ".");
        symbols[at * 9 + 8] += ".";
        assert_is_one_damaged_board(&rows_of(&symbols, ("", "Row @: # ")).concat());
    }
}

#[test]
fn rows_out_of_order_are_damaged() {
    let mut rows = rows_of(&symbols_of(THREE_BOARDS[0].as_bytes(), "0"), LAYOUTS[0]);
    rows.swap(4, 5);
    assert_is_one_damaged_board(&rows.concat());
}

#[test]
fn bands_and_rows_may_have_names() {
    let symbols = symbols_of(THREE_BOARDS[0].as_bytes(), "0");
    let bands = Vec::from_iter(symbols.chunks(27).map(|band| band.join(", ")));
    for joint in [", // the top band\n", ",\n  # the next band\n"] {
        assert_eq!(found_in(&format!("[{}]", bands.join(joint))), "=", "{joint}");
    }
    let names = "First Second Third Fourth Fifth Sixth Seventh Eighth Ninth".split(' ');
    let rows = rows_of(&symbols, ("", " row: #\n"));
    assert_eq!(
        found_in(&names.zip(rows).map(|(name, row)| name.to_owned() + &row).collect::<String>()),
        "="
    );
}

#[test]
fn other_rows_and_boards_nearby_stay_apart() {
    let board = rows_of(&symbols_of(THREE_BOARDS[0].as_bytes(), "0"), LAYOUTS[5]).concat();
    for (text, expected) in [
        ("Use 1 2 3 4 5 6 7 8 9: $S", "="),
        ("The digits are 1 2 3 4 5 6 7 8 9\n@", "="),
        ("@ and its id is 480213957", "="),
        ("@$B@\n$G\n@", "= = = = ="),
        ("@@@@", "= = = ="),
    ] {
        assert_eq!(found_in(&text.replace('@', &board)), expected, "{text}");
    }
    assert_eq!(found_in(&board.replace('\n', " ").repeat(3000)).len(), 2 * 3000 - 1);
}

#[test]
fn a_damaged_board_does_not_shift_those_that_follow() {
    let mut rng = fastrand::Rng::with_seed(85);
    let whole = symbols_of(THREE_BOARDS[0].as_bytes(), "0");
    for layout in LAYOUTS.repeat(20) {
        let mut damaged = symbols_of(&well_filled_board(&mut rng), "0");
        damaged[rng.usize(9..72)] = "x".into();
        let boards = [&whole, &damaged, &whole, &whole, &whole];
        let text = boards.map(|it| rows_of(it, layout).concat() + "\nAnd the next one:\n").concat();
        let found = found_in(&text).replace("character", "length");
        assert_eq!(found, "= length = = =", "{text}");
    }
}

#[test]
fn a_file_of_grids_may_have_them_too() {
    let board = rows_of(&symbols_of(THREE_BOARDS[0].as_bytes(), "0"), LAYOUTS[5]).concat();
    let (text, alphabet) = ((board + "\nnext();\n").repeat(5), Alphabet::default());
    let mut finder = Finder::new(text.as_bytes(), &alphabet, Context::Grids, Kernel::best(), true);
    let found = std::iter::from_fn(|| Some(finder.next(&mut [0; 81])?.outcome));
    assert_eq!(Vec::from_iter(found), [Ok(()); 5]);
}

#[test]
fn columns_and_boxes_among_them_are_no_rows() {
    let symbols = symbols_of(THREE_BOARDS[0].as_bytes(), "0");
    for name in ["Column", "Box"] {
        let others = format!("{name} @: # ");
        assert_eq!(found_in(&rows_of(&symbols, (" ", &others)).concat()), "");
        let in_turns = format!("{name} @ is 1 2 3 4 5 6 7 8 9.\nRow @ is:\n#\n");
        assert_eq!(
            found_in(&format!("Row 0 is none. {}", rows_of(&symbols, (" ", &in_turns)).concat())),
            "="
        );
    }
}

#[test]
fn ids_and_vectors_of_nine_digits_are_no_boards() {
    let mut rng = fastrand::Rng::with_seed(83);
    for round in 0..3000 {
        let highest = [b'9', b'9', b'3'][round % 3];
        let digits = Vec::from_iter((0..81).map(|_| rng.u8(b'0'..=highest)));
        let text = rows_of(&symbols_of(&digits, "0"), LAYOUTS[[2, 5, 11][round / 3 % 3]]).concat();
        assert_eq!(found_in(&text), "", "{text}");
    }
}
