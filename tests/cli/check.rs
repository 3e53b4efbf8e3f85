//! `ninefold check`: rows, columns, the summary and exit statuses.

use serde_json::json;

use super::*;

#[test]
fn the_three_boards_on_every_kernel() {
    let detail = "invalid,box,25,digit 1 repeats in box 1: r1c1 and r3c3";
    let expected =
        format!("{HEADER}\n1,valid,,25,\n2,{detail}\n3,{}\n", detail.replace("25", "26"));
    let scratch = Scratch::new();
    let available: Vec<_> =
        ninefold::Kernel::available().iter().map(|kernel| kernel.name()).collect();
    for kernel in ["auto", "scalar", "avx2", "neon"] {
        let run = scratch.run(&format!("check -q data/three-boards.txt --kernel {kernel}"));
        if kernel == "auto" || available.contains(&kernel) {
            assert_eq!((run.code, &run.out[..], &run.err[..]), (1, &expected[..], ""));
        } else {
            run.exits(2).says("cannot run");
        }
    }
}

#[test]
fn each_kind_of_fault() {
    let run = Scratch::new()
        .run("check data/faults.csv")
        .exits(1)
        .says("37.50% right (3 of 8)")
        .says("--unique-solution");
    let expected = "line,status,reason,clues,detail
2,valid,,32,
3,invalid,row,32,digit 1 repeats in row 2: r2c3 and r2c8
4,invalid,column,32,digit 9 repeats in column 9: r1c9 and r5c9
5,invalid,box,32,digit 3 repeats in box 3: r1c9 and r2c7
6,malformed,missing,,no board in this row
7,malformed,spreadsheet,,a spreadsheet rounded it to a number; import the original again with this column as text
8,malformed,length,,80 cells instead of 81
9,malformed,character,,r2c4 is 'x': not a digit or a blank
10,bad-solution,missing,32,no solution in this row
11,bad-solution,malformed,32,in the solution: 80 cells instead of 81
12,bad-solution,incomplete,32,the solution leaves r1c3 blank
13,bad-solution,repeat,32,in the solution: digit 7 repeats in row 1: r1c1 and r1c2
14,bad-solution,changed-clue,32,the solution has 7 at r1c2 where the clue is 4
15,valid,,24,
16,valid,,32,
";
    assert_eq!(run.out, expected);
}

#[test]
fn the_choice_of_rows() {
    let scratch = Scratch::new();
    assert_eq!(scratch.run("check data/sample.csv").exits(0).column("status"), ["valid"; 100]);
    assert_eq!(
        scratch.run("check data/sample.csv --rows problems").exits(0).out,
        format!("{HEADER}\n")
    );
    assert_eq!(
        scratch.run("check data/three-boards.txt --rows problems").exits(1).column("line"),
        ["2", "3"]
    );
    assert_eq!(scratch.run("check data/three-boards.txt --rows none").exits(1).out, "");
}

#[test]
fn optional_columns_follow_in_order_and_stay_text() {
    let scratch = Scratch::new();
    let board = scratch.board(0);
    let zeros = scratch.board(0).replace('.', "0");
    scratch.write(
        "=a,b.csv",
        format!("ID,clues,puzzle,@note\n-7,25,{zeros},\"=1+1, \"\"x\"\"\"\n-x,0,12,\x1b[31m\n"),
    );
    let run = scratch.run("check =a,b.csv --with-column id --with-column 2 --with-board --with-column 4 --with-file").exits(1);
    let expected = format!(
        "{HEADER},file,board,ID,input_clues,'@note
2,valid,,25,,\"./=a,b.csv\",{board},-7,25,\"'=1+1, \"\"x\"\"\"
3,malformed,length,,2 cells instead of 81,\"./=a,b.csv\",,'-x,0,\\u{{1b}}[31m
"
    );
    assert_eq!(run.out, expected);
}

#[test]
fn input_text_never_reaches_the_terminal_raw() {
    let scratch = Scratch::new();
    let board = scratch.board(0);
    let run = scratch
        .pipe(format!("puzzle,\x1b]0;x\x07\n{board},{}\n", scratch.board(1)), "check")
        .exits(2)
        .says("\\u{1b}]0;x\\u{7}");
    assert!(!run.err.contains(['\x1b', '\x07']));
    for args in ["check --no\x1b[2Jsuch", "no\x1b[2Jsuch", "check --rows \x1b[2J"] {
        let mut command = scratch.command(args);
        assert!(
            !finish(command.env("CLICOLOR_FORCE", "1"), b"")
                .exits(2)
                .says("\\u{1b}[2J")
                .err
                .contains("\x1b[2J")
        );
    }
    assert!(!scratch.run("check no\x07such").exits(2).err.contains('\x07'));
}

#[test]
fn trouble_in_one_input_does_not_stop_the_others() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("empty")).unwrap();
    let run =
        scratch.pipe(scratch.board(0), "check missing.csv empty - data/three-boards.txt").exits(2);
    let run = run.says("missing.csv: cannot open").says("empty: no boards");
    assert_eq!(
        run.column("file"),
        ["<stdin>", "data/three-boards.txt", "data/three-boards.txt", "data/three-boards.txt"]
    );
}

#[test]
fn senseless_flags_are_usage_errors() {
    let scratch = Scratch::new();
    for flags in [
        "-j 0",
        "-j 5000",
        "--column 0",
        "--delimiter 5",
        "--delimiter ab",
        "--rows some",
        "- -",
        "- --against -",
    ] {
        assert_eq!(scratch.run(&format!("check data/sample.csv {flags}")).exits(2).out, "");
    }
}

#[test]
fn stats() {
    let scratch = Scratch::new();
    scratch.run("check data/faults.csv --stats s.json -j 3 --kernel scalar --duplicates").exits(1);
    let mut stats = scratch.json("s.json");
    let seconds = stats["seconds"].take().as_f64().unwrap();
    let bytes = scratch.read("data/faults.csv").len();
    for (rate, total) in [("boards_per_second", 15), ("bytes_per_second", bytes)] {
        assert_eq!((stats[rate].take().as_f64().unwrap() * seconds).round() as usize, total);
    }
    let expected = json!({
        "complete": true, "checks": ["rule", "solution", "duplicates"], "boards": 15,
        "counts": {"valid": 2, "invalid": 3, "malformed": 4, "bad-solution": 5, "unsolvable": 0, "ambiguous": 0, "undecided": 0, "not-minimal": 0, "duplicate": 1},
        "match": "exact", "rule": ["classic"], "size": 9, "box": [3, 3], "groups": [], "left_out": 0, "against": [],
        "difficulty": {"simple": 0, "easy": 0, "intermediate": 0, "expert": 0},
        "solutions": {"checked": 8, "right": 3}, "clues": {"24": 1, "32": 10}, "skipped_lines": 1, "bytes": bytes,
        "seconds": null, "boards_per_second": null, "bytes_per_second": null, "threads": 3, "kernel": "scalar", "warnings": [],
        "inputs": [{
            "name": "data/faults.csv", "boards": 15,
            "layout": "comma-separated, boards in column 2 'puzzle', solutions in column 3 'solution'",
            "board_column": {"number": 2, "name": "puzzle", "fields": 1},
            "solution_column": {"number": 3, "name": "solution", "fields": 1},
        }],
    });
    assert_eq!(stats, expected);
    let run = scratch.run("check data/sample.csv missing --rows none --stats -").exits(2);
    assert_eq!(serde_json::from_str::<serde_json::Value>(&run.out).unwrap()["complete"], false);
}

#[test]
fn many_blocks_give_the_labels_that_the_generator_wrote() {
    let scratch = Scratch::new();
    scratch.run("generate --count 20000 --invalid 0.03 --solutions --labels -o many.csv").exits(0);
    let labelled = scratch.run("check many.csv --with-column valid").exits(1);
    let statuses: Vec<_> =
        labelled.column("status").iter().map(|status| (status == "valid").to_string()).collect();
    assert_eq!(statuses, labelled.column("valid"));
    let expected = scratch.run("check many.csv -j 1 --kernel scalar");
    assert_eq!(
        expected.column("line"),
        (2..20_002).map(|line| line.to_string()).collect::<Vec<_>>()
    );
    assert_eq!(scratch.run("check many.csv -j 7").out, expected.out);
    assert_eq!(scratch.pipe(scratch.read("many.csv"), "check -j 3").out, expected.out);
}
