//! `--by`, and the clue counts in the summary.

use serde_json::json;

use super::*;

fn groups(scratch: &Scratch, args: &str) -> Vec<(String, u64, u64)> {
    let run = scratch.run(&format!("check {args} --rows none -q --stats -")).exits(1);
    let stats: serde_json::Value = serde_json::from_str(&run.out).unwrap();
    let brief = |group: &serde_json::Value| {
        let number = |value: &serde_json::Value| value.as_u64().unwrap();
        (
            group["value"].as_str().unwrap().into(),
            number(&group["boards"]),
            number(&group["counts"]["valid"]),
        )
    };
    stats["groups"].as_array().unwrap().iter().map(brief).collect()
}

#[test]
fn numbers_sort_as_numbers_and_other_values_as_they_came_in_any_format() {
    let scratch = Scratch::new();
    let (good, bad) = (scratch.board(0), scratch.board(1));
    let rows =
        [("z", &good), ("10", &bad), ("9.5", &good), ("a", &good), ("10", &good), ("-2", &bad)];
    let each = |row: fn(&str, &str) -> String| {
        rows.map(|(level, board)| row(level, board)).concat().repeat(2000)
    };
    scratch.write(
        "a.csv",
        format!("level,puzzle\n{}", each(|level, board| format!("{level},{board}\n"))),
    );
    scratch.write(
        "a.jsonl",
        each(|level, board| format!("{}\n", json!({"level": level, "puzzle": board}))),
    );
    scratch.write(
        "a.xml",
        format!(
            "<a>\n{}</a>",
            each(|level, board| format!("<g level='{level}' puzzle='{board}'/>\n"))
        ),
    );
    let expected = [
        ("-2", 2000, 0),
        ("9.5", 2000, 2000),
        ("10", 4000, 2000),
        ("z", 2000, 2000),
        ("a", 2000, 2000),
    ];
    for args in [
        "a.csv --by level",
        "a.csv --by 1 --with-column puzzle -j3",
        "a.jsonl --by level",
        "a.xml --by LEVEL",
    ] {
        assert_eq!(
            groups(&scratch, args),
            expected.map(|(value, boards, valid)| (value.into(), boards, valid)),
            "{args}"
        );
    }
    assert!(
        scratch.run("check a.csv --by level").out.starts_with(&format!("{HEADER}\n2,valid,,25,\n"))
    );
    scratch.run("check a.csv --by rating").exits(2).says("--by takes a column");
}

#[test]
fn by_file_and_by_clues() {
    let scratch = Scratch::new();
    scratch.write("b.txt", format!("{}\n123\n", scratch.board(0)));
    let inputs = "data/three-boards.txt b.txt --against data/sample.csv";
    assert_eq!(
        groups(&scratch, &format!("{inputs} --by file")),
        [("data/three-boards.txt".into(), 3, 1), ("b.txt".into(), 2, 1)]
    );
    assert_eq!(
        groups(&scratch, &format!("{inputs} --by clues")),
        [("25".into(), 3, 2), ("26".into(), 1, 0), ("".into(), 1, 0)]
    );
    scratch.run(&format!("check {inputs}")).says("\nclues         25 █▃ 26\n");
}

#[test]
fn the_table_fits_80_columns_and_its_values_stay_text() {
    let scratch = Scratch::new();
    let bank = scratch.read("data/bank.txt") + &scratch.read("data/three-boards.txt") + "123\n";
    let boards = bank.lines().filter(|line| !line.starts_with('#')).cycle().take(400);
    let rows = boards
        .enumerate()
        .map(|(row, board)| format!("\x1b[2J{}{},{board}\n", "x".repeat(90), row % 41));
    scratch.write("a.csv", format!("label,puzzle\n{}", rows.collect::<String>()));
    let run = scratch.run("check a.csv --by label --minimal --duplicates --with-difficulty --rows none --stats s.json");
    assert!(
        run.err.lines().all(|line| line.chars().count() <= 80) && !run.err.contains('\x1b'),
        "{}",
        run.err
    );
    run.exits(1).says("and 11 more values").says("intermediate").says("x29 ");
    let stats = scratch.json("s.json");
    for (key, word) in [("difficulty", "simple"), ("difficulty", "expert"), ("counts", "malformed")]
    {
        let sum: u64 = stats["groups"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it[key][word].as_u64().unwrap())
            .sum();
        assert_eq!(sum, stats[key][word]);
    }
}

#[test]
fn more_than_100_000_values_are_refused() {
    let scratch = Scratch::new();
    let board = scratch.board(0);
    let dump = |rows: u32| (0..rows).map(|id| format!("{id},{board}\n")).collect::<String>();
    scratch.pipe(dump(100_000), "check --by 1 --rows none").exits(0).says("99,970 more values");
    scratch
        .pipe(dump(100_001), "check --by 1 --rows none")
        .exits(2)
        .says("more than 100,000 values");
}
