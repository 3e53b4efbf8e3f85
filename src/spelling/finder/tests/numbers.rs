//! Ordinary numbers that are no boards, and the boards that are written most like them.

use super::*;

/// How many of 300 texts have a board, whole or damaged.
fn alarms(mut text: impl FnMut(&mut fastrand::Rng) -> String) -> usize {
    let mut rng = fastrand::Rng::with_seed(137);
    (0..300).filter(|_| !boards(&text(&mut rng), &Alphabet::default()).is_empty()).count()
}

fn board_with_zeros(rng: &mut fastrand::Rng) -> String {
    symbols_of(&well_filled_board(rng), "0").concat()
}

#[test]
fn three_long_fractions_are_seldom_a_damaged_board() {
    let fractions =
        |rng: &mut fastrand::Rng| [(); 3].map(|()| rng.u64(10u64.pow(15)..10u64.pow(16)));
    assert!(
        alarms(|rng| format!("[{}]", fractions(rng).map(|it| format!("-.{it}")).join(","))) < 40
    );
}

#[test]
fn small_numbers_among_larger_ones_are_no_damaged_board() {
    let number = |rng: &mut fastrand::Rng, at| if at % 16 == 8 { 26 } else { rng.u8(..4) };
    assert_eq!(alarms(|rng| format!("{:?}", Vec::from_iter((0..66).map(|at| number(rng, at))))), 0);
}

#[test]
fn a_board_in_groups_that_is_cut_short_is_damaged_and_not_lost() {
    let cut_short =
        |rng: &mut fastrand::Rng| in_pieces(&board_with_zeros(rng)[..rng.usize(54..80)], 3, " ");
    assert_eq!(alarms(cut_short), 300);
}

#[test]
fn a_dash_before_a_board_does_not_make_it_a_number() {
    assert_eq!(alarms(|rng| format!("Try this:\n-{}\n", board_with_zeros(rng))), 300);
    let wrapped =
        |rng: &mut fastrand::Rng| in_pieces(&format!("-{}", board_with_zeros(rng)), 41, "\n");
    assert_eq!(alarms(wrapped), 300);
    assert_eq!(alarms(|rng| format!("{:?}", [(); 27].map(|()| rng.i8(-99..-9)))), 0);
}

#[test]
fn a_board_that_touches_a_counter_or_another_board_is_damaged_and_a_long_fraction_is_nothing() {
    assert_eq!(alarms(|rng| format!("{}.{}", rng.u8(1..100), board_with_zeros(rng))), 300);
    let spelled_out = |rng: &mut fastrand::Rng| in_pieces(&board_with_zeros(rng), 1, ",");
    assert_eq!(alarms(|rng| spelled_out(rng) + &spelled_out(rng)), 300);
    let digits = |rng: &mut fastrand::Rng| String::from_iter((0..81).map(|_| rng.digit(10)));
    assert_eq!(alarms(|rng| format!("3.{}", digits(rng))), 0);
}

#[test]
fn a_bullet_that_touches_a_board_does_not_shift_it() {
    let board = format!("{}.", &THREE_BOARDS[0][..80]);
    for bullet in ["-", "*", "_"] {
        let found = boards(&format!("{bullet}{board}"), &Alphabet::default());
        assert_eq!(found, [Ok(board.clone().into())], "{bullet}");
    }
}

#[test]
fn a_full_stop_hides_no_board_that_is_cut_short_or_joined() {
    assert_eq!(
        alarms(|rng| format!("It is {}.", &board_with_zeros(rng)[..rng.usize(60..80)])),
        300
    );
    let four = Alphabet::usual(Size::new(4).unwrap());
    assert!(matches!(boards(&"12..3.....4.....".repeat(2), &four)[..], [Err(_)]));
}

#[test]
fn the_path_of_an_icon_is_no_damaged_board() {
    let step = |rng: &mut fastrand::Rng, at: usize| {
        format!("{}.{}", ["-", "", "-1"][at % 3], rng.u32(100..1000))
    };
    assert_eq!(alarms(|rng| (0..12).map(|at| step(rng, at)).collect()), 0);
    assert_eq!(
        alarms(|rng| (0..rng.usize(12..40))
            .map(|at| step(rng, at) + ["c", ""][(at % 7).min(1)])
            .collect()),
        0
    );
    assert_eq!(alarms(|rng| in_pieces(&board_with_zeros(rng), 9, ".")), 300);
    assert_eq!(found_in("--$B--"), "=");
    assert_eq!(found_in(&in_pieces(THREE_BOARDS[0], 9, "-")), "length");
}

#[test]
fn nine_object_identifiers_are_no_board() {
    assert_eq!(
        found_in(&String::from_iter((20..29).map(|last| format!("add('2.5.29.{last}');\n")))),
        ""
    );
}

#[test]
fn a_wrapped_board_with_a_bad_cell_is_damaged_and_not_lost() {
    let wrapped = |rng: &mut fastrand::Rng| {
        let (mut board, at) = (board_with_zeros(rng), rng.usize(..81));
        board.replace_range(at..=at, "x");
        in_pieces(&board, 41, "\n")
    };
    assert_eq!(alarms(wrapped), 300);
}

#[test]
fn a_table_of_uneven_numbers_is_seldom_a_grid_and_a_board_in_such_groups_is_one() {
    let metrics = |rng: &mut fastrand::Rng| {
        format!("[{},0,{},{}],\n", rng.u32(660..700), rng.u32(500..900), rng.u32(5..90))
    };
    assert!(alarms(|rng| (0..rng.u8(7..10)).map(|_| metrics(rng)).collect()) < 5);
    let mut rng = fastrand::Rng::with_seed(138);
    for _ in 0..100 {
        let board = board_with_zeros(&mut rng);
        let rows = (0..81).step_by(9).map(|at| in_pieces(&board[at..at + 9], 5, " ") + "\n");
        assert_eq!(boards(&String::from_iter(rows), &Alphabet::default()), [Ok(board.into())]);
    }
}

#[test]
fn a_list_of_versions_is_no_board_of_wrapped_cells() {
    let version = |at: usize| format!("#define APP_{}_{}_{} yes\n", 2 + at / 9, at / 3 % 3, at % 3);
    assert_eq!(found_in(&String::from_iter((0..27).map(version))), "");
    let cells = symbols_of(THREE_BOARDS[0].as_bytes(), "0");
    let in_threes = cells.chunks(3).map(|cells| format!("put({}u8) and\n", cells.join("u8, ")));
    assert_eq!(found_in(&String::from_iter(in_threes)), "=");
}

#[test]
fn nine_rising_numbers_are_no_board_and_rows_that_a_test_would_use_are_one() {
    let lines = |first: u32, step: u32| {
        String::from_iter((0..9).map(|at| format!("{},\n", first + at * step)))
    };
    assert_eq!(found_in(&lines(174_493_349, 5_507_172)), "");
    assert_eq!(found_in(&lines(123_456_789, 0)), "other");
    assert_eq!(found_in(&lines(111_111_111, 111_111_111)), "other");
}
