//! `--unique-solution`, `--duplicates`, `--against` and `--keep`.

use super::*;

#[test]
fn a_kept_file_is_the_rest_as_it_came_and_checks_clean() {
    let scratch = Scratch::new();
    let bank =
        format!("\u{feff}{}\r\n# the end", scratch.read("data/bank.txt").replace('\n', "\r\n"));
    scratch.write("bank.txt", &bank);
    let run = scratch
        .run("check bank.txt --unique-solution --duplicates --keep clean.txt --rows problems")
        .exits(1);
    assert_eq!(run.column("status"), ["unsolvable", "ambiguous", "duplicate"]);
    assert!(!run.err.contains("--unique-solution"));
    let rest = bank.split_inclusive('\n').zip(1..).filter(|(_, line)| ![4, 5, 7].contains(line));
    assert_eq!(scratch.read("clean.txt"), rest.map(|(text, _)| text).collect::<String>());
    scratch.run("check clean.txt --unique-solution --duplicates --keep again.txt").exits(0);
    assert_eq!(scratch.read("again.txt"), scratch.read("clean.txt"));
}

#[test]
fn a_count_above_the_rows_is_not_left_stale_in_any_format() {
    let scratch = Scratch::new();
    let boards = [0, 1].map(|index| scratch.board(index));
    let grid =
        |board: &str| String::from_iter((0..9).map(|row| format!("{}\n", &board[row * 9..][..9])));
    // The start, a record, what stands between two, the end, and another start that has no count.
    for [start, record, between, end, other_start] in [
        ["2 puzzles\n", "@\n", "", "", "3 puzzles\n"],
        ["# 2\n", "7,@,easy\n", "", "", "0,1,2\n"],
        ["My 2 puzzles\n\n", "#", "\n", "", "My puzzles\n\n"],
        ["{\"num_levels\": 2, \"all\": [", "\"@\"", ",", "]}", "{\"version\": 2, \"puzzles\": ["],
        ["<bank itemCount=\"2\">\n", "<a>@</a>", "\n", "</bank>", "<bank version=\"2\">\n"],
    ] {
        let records = boards.each_ref().map(|it| record.replace('@', it).replace('#', &grid(it)));
        let keep = |start: &str| {
            scratch.pipe(
                [start, &records.join(between), end].concat(),
                "check --rows none --keep kept",
            )
        };
        keep(start).exits(2).says("the count above");
        keep(other_start).exits(1);
    }
}

#[test]
fn no_output_may_be_named_like_another_format() {
    let scratch = Scratch::new();
    // Packing is found by the content, so these need none.
    for name in ["a.csv", "a.CSV.gz", "a.txt"] {
        scratch.write(name, scratch.board(0));
    }
    for (command, misleading, fitting) in [
        ("check a.csv -o", "b.json b.csv.gz", "b.csv b.txt"),
        ("check a.csv --export", "b.xml b.npy", "b.csv b.sdm"),
        ("check a.csv --stats", "b.csv b.json.zst", "b.json b"),
        ("check a.csv --keep", "b.jsonl b.zip", "b.tsv b.txt"),
        ("check a.CSV.gz --keep", "b.json b.csv.gz", "b.csv"),
        ("check a.txt --keep", "b.parquet", "b.json b.csv"),
        ("generate --count 1 -o", "b.json b.parquet b.csv.gz", "b.csv b.txt"),
    ] {
        for name in misleading.split(' ') {
            scratch.run(&format!("{command} {name}")).exits(2).says("give another name");
        }
        for name in fitting.split(' ') {
            scratch.run(&format!("{command} {name}")).exits(0);
        }
    }
}

#[test]
fn rows_of_several_lines_are_dropped_whole() {
    let scratch = Scratch::new();
    let (valid, invalid) = (scratch.board(0), scratch.board(1));
    let kept = |dump: String| scratch.pipe(dump, "check --rows none --keep -").exits(1).out;
    assert_eq!(
        kept(format!("puzzle,note\n{invalid},\"a\nb\"\n{valid},\"c\nd\"\n")),
        format!("puzzle,note\n{valid},\"c\nd\"\n")
    );
    let grid =
        |board: &str| (0..9).map(|row| format!("{}\n", &board[row * 9..][..9])).collect::<String>();
    assert_eq!(
        kept(format!("A\n{}B\n{}", grid(&invalid), grid(&valid))),
        format!("A\nB\n{}", grid(&valid))
    );
    let (notes, numbers) =
        ("Clues: 3 4 2 5 1 3 4 2 3\n\n\n\n# 123 456 789\n", "123 456 789\n-----------\n");
    assert_eq!(
        kept(format!("{notes}{numbers}{}\n{numbers}{}", grid(&invalid), grid(&valid))),
        format!("{notes}-----------\n\n{numbers}{}", grid(&valid))
    );
}

#[test]
fn only_valid_rows_are_originals_and_they_count_across_inputs() {
    let scratch = Scratch::new();
    let (valid, invalid) = (scratch.board(0), scratch.board(1));
    scratch.write(
        "a.csv",
        format!("puzzle,solution\n{valid},{}\n{invalid},\n{invalid},\n", "123456789".repeat(9)),
    );
    scratch.write("b.txt", format!("\n{valid}\n{}\n", valid.replace('.', "_")));
    scratch.write("c.txt", valid.replace('.', "0"));
    let run = scratch.run("check a.csv b.txt c.txt --duplicates").exits(1);
    assert_eq!(
        run.column("status"),
        ["bad-solution", "invalid", "invalid", "valid", "duplicate", "duplicate"]
    );
    assert_eq!(
        run.column("detail")[4..],
        ["same board as line 2", "same board as line 2 of b.txt"]
    );
}

#[test]
fn against_removes_the_overlap_and_nothing_else() {
    let scratch = Scratch::new();
    let sample = scratch.read("data/sample.csv");
    let seen = &sample.lines().nth(41).unwrap()[..81];
    let fresh = scratch.board(0);
    scratch.write("test.txt", format!("{fresh}\n{}\n{fresh}\n", seen.replace('.', "0")));

    let run = scratch
        .run("check test.txt --against data/sample.csv --keep fresh.txt --stats s.json")
        .exits(1);
    assert_eq!(
        run.out,
        format!(
            "{HEADER}\n1,valid,,25,\n2,duplicate,against,32,same board as line 42 of data/sample.csv\n3,valid,,25,\n"
        )
    );
    assert_eq!(scratch.read("fresh.txt"), format!("{fresh}\n{fresh}\n"));
    assert_eq!(scratch.json("s.json")["boards"], 3);
    assert_eq!(scratch.json("s.json")["checks"], serde_json::json!(["rule", "against"]));

    let run = scratch.run("check test.txt --against data/sample.csv --duplicates");
    assert_eq!(run.column("reason"), ["", "against", "repeat"]);
    scratch
        .run("check test.txt --against data/faults.csv")
        .exits(2)
        .says("faults.csv, line 7")
        .says("--export");
    assert_eq!(
        scratch.run("check test.txt --against missing.csv").exits(2).says("missing.csv").out,
        ""
    );
}

#[test]
fn a_puzzle_to_compare_with_counts_whatever_its_solution_is() {
    let scratch = Scratch::new();
    let dump = scratch.run("generate --count 4 --proper --solutions").out;
    let rows: Vec<_> = dump.lines().skip(1).map(|row| row.split_once(',').unwrap()).collect();
    let ((puzzle, solution), other) = (rows[0], rows[1].1);
    let ambiguous = format!("{}{}", &solution[..9], ".".repeat(72));
    let with_other_clues = format!("{}{}", &other[..9], ".".repeat(72));
    scratch.write("test.txt", puzzle);
    for (seen, beside, status) in [
        (puzzle, "", "duplicate"),
        (puzzle, other, "duplicate"),
        (puzzle, &solution[1..], "duplicate"),
        (&ambiguous, solution, "duplicate"),
        (&with_other_clues, solution, "valid"),
    ] {
        let others = rows[1..].iter().map(|(puzzle, solution)| format!("{puzzle},{solution}\n"));
        scratch.write(
            "train.csv",
            format!("puzzle,solution\n{}{seen},{beside}\n", String::from_iter(others)),
        );
        let run = scratch.run("check test.txt --against train.csv --match solution");
        assert_eq!(run.column("status"), [status], "{seen},{beside}");
    }
}

#[test]
fn a_folder_to_compare_with_loses_only_what_is_checked() {
    let scratch = Scratch::new();
    let board = scratch.board(0);
    fs::create_dir(scratch.path("set")).unwrap();
    scratch.write("set/test.txt", &board);
    scratch.write("set/other.csv", scratch.read("data/sample.csv"));
    scratch.run("check set/test.txt --against set").exits(0);
    for inputs in ["set", "set/test.txt set/other.csv", "."] {
        scratch.run(&format!("check {inputs} --against set")).exits(2).says("nothing is left");
    }
    scratch.write("set/bank.json", format!(r#"{{"train": ["{board}"], "test": ["{board}"]}}"#));
    scratch.run("check set -g test.* --against set").exits(1);
    scratch.run("check set/bank.json:test --against set").exits(2).says("compared with itself");
    let run = scratch
        .run("check set/bank.json:test --against set/bank.json:train --against set -g !bank.json");
    assert_eq!(run.exits(1).column("detail"), ["same board as line 1 of set/bank.json:train"]);
}

#[test]
fn keep_refuses_what_it_cannot_do() {
    let scratch = Scratch::new();
    scratch.run("check data/bank.txt data/sample.csv --keep clean.txt").exits(2).says("one input");
    scratch.run("check data/bank.txt --keep clean.txt.GZ").exits(2).says("plain text");
    assert!(!scratch.path("clean.txt").exists() && scratch.partial_files().is_empty());
}

#[test]
fn export_writes_the_valid_boards_of_any_inputs() {
    let scratch = Scratch::new();
    let (valid, invalid) = (scratch.board(0), scratch.board(1));
    scratch.write("a.json", format!("[\"{invalid}\", \"{valid}\"]"));
    let run = scratch
        .run(
            "check a.json data/three-boards.txt --export out.txt --zeros --rows valid --with-board",
        )
        .exits(1);
    let zeros = valid.replace('.', "0");
    assert_eq!(scratch.read("out.txt"), format!("{zeros}\n{zeros}\n"));
    assert_eq!(
        (run.column("line"), run.column("board")),
        (vec!["2".into(), "1".into()], vec![zeros; 2])
    );
    scratch.run("check a.json --export a.json").exits(2).says("give another name");
}

#[test]
fn keep_is_refused_for_an_array() {
    let scratch = Scratch::new();
    scratch.write("a.npy", array("9, 9", &[0; 81]));
    scratch.run("check a.npy").exits(0).says("`line` is the record's");
    scratch.run("check a.npy --keep out").exits(2).says("--export");
    assert!(scratch.partial_files().is_empty());
}

#[test]
fn a_file_of_solutions_must_have_one_for_each_row() {
    let scratch = Scratch::new();
    let dump = scratch.run("generate --count 9000 --solutions").out;
    let column = |at: usize| {
        dump.lines().skip(1).map(|line| format!("{}\n", &line[at..][..81])).collect::<String>()
    };
    scratch.write("x.txt", column(0));
    scratch.write("y.txt", column(82).replacen('5', "6", 1));
    let run = scratch
        .run("check x.txt --solution-file y.txt --rows problems")
        .exits(1)
        .says("8,999 of 9,000");
    assert_eq!(run.column("line"), ["1"]);
    scratch.pipe(&dump, "check x.txt --solution-file - --strict").exits(0);
    scratch
        .pipe(&column(82)[82..], "check x.txt --solution-file -")
        .exits(2)
        .says("9000 rows")
        .says("has 8999");
    scratch.run("check x.txt x.txt --solution-file y.txt").exits(2).says("one input");
}

#[test]
fn a_column_name_settles_a_tie_in_an_against_file() {
    let scratch = Scratch::new();
    scratch.write("seen.csv", format!("a,b\n{},{}\n", scratch.board(1), scratch.board(0)));
    scratch.write("test.csv", format!("id,b\n1,{}\n", scratch.board(0)));
    scratch.run("check test.csv --against seen.csv").exits(2).says("--column");
    assert_eq!(
        scratch.run("check test.csv --against seen.csv --column b").column("reason"),
        ["against"]
    );
}
