//! Diagonals, jigsaws and other rules.

use super::*;

const JIGSAW: &str = "AAABACBBCCDBCDDD";

#[test]
fn each_kind_of_unit_has_its_reason() {
    let scratch = Scratch::new();
    let with_ones = |cells: [usize; 2]| {
        String::from_iter((0..81).map(|it| if cells.contains(&it) { '1' } else { '.' }))
    };
    let extra = format!("--extra-regions ...x{}x...", ".".repeat(73));
    for (flags, cells, expected) in [
        ("--rule diagonal", [8, 72], "diagonal,2,digit 1 repeats in diagonal 2: r1c9 and r9c1"),
        (
            "--rule windoku",
            [10, 30],
            "extra-region,2,digit 1 repeats in extra region 1: r2c2 and r4c4",
        ),
        (
            "--rule windoku --rule diagonal",
            [10, 30],
            "diagonal,2,digit 1 repeats in diagonal 1: r2c2 and r4c4",
        ),
        (
            "--rule disjoint",
            [1, 31],
            "extra-region,2,digit 1 repeats in extra region 2: r1c2 and r4c5",
        ),
        (&extra, [3, 77], "extra-region,2,digit 1 repeats in extra region 1: r1c4 and r9c6"),
    ] {
        scratch.pipe(with_ones(cells), "check").exits(0);
        for kernel in ["scalar", "auto"] {
            let run = scratch
                .pipe(with_ones(cells), &format!("check {flags} --kernel {kernel}"))
                .exits(1);
            assert_eq!(run.out, format!("{HEADER}\n1,invalid,{expected}\n"));
        }
    }
}

#[test]
fn a_jigsaw_whose_regions_are_the_boxes_gives_the_classic_results() {
    let scratch = Scratch::new();
    let boxes =
        String::from_iter((0..81u8).map(|cell| char::from(b'a' + cell / 27 * 3 + cell % 9 / 3)));
    scratch.run("generate --count 3000 --invalid 0.3 --clues 40 --solutions -o plain.csv").exits(0);
    let plain = scratch.read("plain.csv");
    let with_map = |(index, line): (usize, &str)| {
        format!("{line},{}\n", if index == 0 { "map" } else { &boxes })
    };
    scratch.write("maps.csv", String::from_iter(plain.lines().enumerate().map(with_map)));
    let results = |args: &str| {
        let run =
            scratch.run(&format!("check {args} --minimal --duplicates --with-solution")).exits(1);
        let reasons = run.column("reason").iter().map(|it| it.replace("region", "box")).collect();
        [run.column("status"), reasons, run.column("solution")]
    };
    let expected = results("plain.csv");
    assert!(expected[0].contains(&"not-minimal".into()) && expected[1].contains(&"box".into()));
    assert_eq!(results(&format!("plain.csv --regions {boxes}")), expected);
    assert_eq!(results("maps.csv --regions map"), expected);
}

#[test]
fn each_board_may_have_its_own_map_in_any_format() {
    let scratch = Scratch::new();
    let (board, relabelled) = ("1....1..........", "[[3,3,3,0],[3,1,0,0],[1,1,2,0],[1,2,2,2]]");
    let rows = [
        (board, JIGSAW),
        (board, ""),
        (board, relabelled),
        (board, "AAAAACBBCCDBCDDD"),
        (".1..1...........", JIGSAW),
        (board, "AAAB ACBB"),
        ("1....1.........?", JIGSAW),
    ];
    let csv = String::from_iter(rows.map(|(board, map)| format!("{board},\"{map}\"\n")));
    let json = String::from_iter(
        rows.map(|(board, map)| format!("{{\"puzzle\": \"{board}\", \"map\": \"{map}\"}}\n")),
    );
    for (text, column) in [(csv, "2"), (json.replace("\"[", "[").replace("]\"", "]"), "map")] {
        let run = scratch
            .pipe(text, &format!("check --size 4 --regions {column} --duplicates --stats s.json"))
            .exits(1);
        assert_eq!(
            run.column("reason"),
            ["", "box", "repeat", "regions", "region", "regions", "character"],
            "{run:?}"
        );
        assert_eq!(scratch.json("s.json")["rule"], serde_json::json!(["jigsaw"]));
    }
}

#[test]
fn explain_draws_the_regions() {
    let run = Scratch::new()
        .run(&format!("explain .1..1........... --size 4 --regions {JIGSAW}"))
        .exits(1);
    let drawn = [
        "    +-----------+---+",
        "r1  | .  [1]  . | . |",
        "    |   +---+---+   |",
        "r2  |[1]| . | .   . |",
    ];
    assert_eq!(Vec::from_iter(run.out.lines().skip(1).take(4)), drawn);
}

#[test]
fn what_has_no_meaning_is_a_usage_error() {
    let scratch = Scratch::new();
    for (flags, cause) in [
        ("--rule diagonal --with-canonical", "under this rule"),
        ("--regions 2 --duplicates --match solution", "under this rule"),
        ("--rule windoku", "no windows"),
        ("--regions AAAAACBBCCDBCDDD", "the region at r1c1 has 5 cells instead of 4"),
        ("--regions AAABACBBCCDBCDD", "the map has 15 cells instead of 16"),
        ("--extra-regions x...............", "has 1 cell instead of 2 to 4"),
    ] {
        scratch.run(&format!("check data/four.csv --size 4 {flags}")).exits(2).says(cause);
    }
}
