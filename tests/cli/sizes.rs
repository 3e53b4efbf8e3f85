//! `--size` and `--box`.

use super::*;

/// The regular full grid, as numbers.
fn grid(box_rows: usize, box_columns: usize) -> Vec<usize> {
    let side = box_rows * box_columns;
    let digit = |row: usize, column: usize| {
        (row % box_rows * box_columns + row / box_rows + column) % side + 1
    };
    (0..side * side).map(|cell| digit(cell / side, cell % side)).collect()
}

#[test]
fn every_size_gives_the_same_rows_in_every_format() {
    let scratch = Scratch::new();
    for (rows, columns) in [(2, 2), (2, 3), (3, 2), (3, 4), (4, 4), (5, 5)] {
        let (side, full) = (rows * columns, grid(rows, columns));
        let (mut puzzle, mut invalid) = (full.clone(), full.clone());
        (puzzle[1], invalid[1], invalid[side + 2]) = (0, 1, 0);
        let boards = [&puzzle, &invalid, &puzzle];
        let word = |board: &[usize]| {
            board
                .iter()
                .map(|&digit| b".123456789ABCDEFGHIJKLMNOP"[digit] as char)
                .collect::<String>()
        };
        let lines = |board: &[usize]| {
            board
                .chunks(side)
                .map(|row| format!("{row:?}\n").replace([',', '[', ']'], ""))
                .collect::<String>()
        };
        let dumps = [
            ("", boards.map(|board| word(board) + "\n").concat()),
            ("", boards.map(|board| lines(board) + "\n").concat()),
            ("", boards.map(|board| format!("{{\"puzzle\": {board:?}}}\n")).concat()),
            (
                "",
                format!(
                    "<a>{}</a>",
                    boards.map(|board| format!("<g data='{}'/>", word(board))).concat()
                ),
            ),
            (" --format prose", boards.map(|board| format!("Now try {board:?}.\n")).concat()),
        ];
        for (flags, dump) in dumps {
            let run = scratch
                .pipe(
                    &dump,
                    &format!("check --box {rows}x{columns} --duplicates --with-solution{flags}"),
                )
                .exits(1);
            assert_eq!(run.column("reason"), ["", "row", "repeat"], "{dump}");
            assert_eq!(run.column("solution")[0], word(&full));
            assert_eq!(run.column("detail")[1], "digit 1 repeats in row 1: r1c1 and r1c2");
        }
    }
}

#[test]
fn a_json_list_of_small_boards_is_not_one_larger_board() {
    let scratch = Scratch::new();
    let in_rows = [r#"["12..","3...","..4.","...."]"#, r#"["1234","3412","2143","4321"]"#];
    let flat = ["[1,2,_,_,3,_,_,_,_,_,4,_,_,_,_,_]", "[1,2,3,4,3,4,1,2,2,1,4,3,4,3,2,1]"];
    for boards in [in_rows, flat] {
        let [puzzle, solution] = boards.map(|it| it.replace('_', "null").replace(',', ", "));
        for count in [2, 4, 8, 9, 16] {
            for item in [puzzle.clone(), format!("[{puzzle}, {solution}]")] {
                let list = format!("{{\"all\": [{}]}}", vec![item; count].join(", "));
                let run = scratch.pipe(&list, "check --size 4").exits(0);
                assert_eq!(run.column("clues"), vec!["4"; count], "{list}");
            }
        }
    }
}

#[test]
fn dates_and_versions_in_free_text_are_no_damaged_small_boards() {
    let (scratch, puzzle) = (Scratch::new(), "12..3.....4.....");
    let statuses = |text: &str| {
        let run = scratch.pipe(format!("{puzzle} and {text} end"), "check --size 4 --format prose");
        run.column("status").join(" ")
    };
    for harmless in ["2024-01-13", "2023-12-21 14:30", "1.0.23.104", "1703021423"] {
        assert_eq!(statuses(harmless), "valid", "{harmless}");
        let json = format!(r#"{{"made": "{harmless}", "all": ["{puzzle}", "{puzzle}"]}}"#);
        scratch.pipe(json, "check --size 4 --strict").exits(0);
    }
    for damaged in
        ["12..3.....4...", "1200300000400.", "12..3...7.4.....", "1 2 3 4 3 4 1 2 2 1 4 3 4 3 2!"]
    {
        assert_eq!(statuses(damaged), "valid malformed", "{damaged}");
    }
    assert_eq!(statuses("-1200300000400000"), "valid valid");
}

#[test]
fn seeds_and_moves_beside_small_boards_are_no_other_puzzles() {
    let (scratch, puzzle) = (Scratch::new(), "12..3.....4.....");
    let check = |name: &str, value: &str| {
        scratch.pipe(
            format!("id,first,{name}\n1,{puzzle},\n2,{puzzle},\"{value}\"\n"),
            "check --size 4",
        )
    };
    for harmless in
        ["1703021423012341", "0.17342104321341", "[[0, 1], [2, 3], [1, 1], [3, 0], [2, 2], [0, 3]]"]
    {
        check("extra", harmless).exits(0);
    }
    for board in ["11..3.....4.....", "12xx3xxxxx4xxxxx", "123434122143432111..3.....4....."] {
        check("extra", board).exits(2).says("holds puzzles too");
    }
    check("start", "12..3.....4...").exits(2).says("holds puzzles too");
}

#[test]
fn a_header_that_numbers_the_cells_is_no_board() {
    let scratch = Scratch::new();
    for (rows, columns) in [(2, 2), (2, 3), (3, 4)] {
        let cells = Vec::from_iter(grid(rows, columns).iter().map(usize::to_string));
        for name in ["cell#", "Cell #", "board[#]", "V#"] {
            let names = (0..cells.len()).map(|cell| name.replace('#', &cell.to_string()));
            let dump = format!("{}\n{}\n", Vec::from_iter(names).join(";"), cells.join(";"));
            let run =
                scratch.pipe(dump, &format!("check --box {rows}x{columns} --strict")).exits(0);
            assert_eq!(run.column("line"), ["2"]);
        }
    }
}

#[test]
fn the_size_is_never_guessed_but_its_flag_is_named() {
    let scratch = Scratch::new();
    scratch.write("four.txt", "1234341221434321\n1234............\n");
    scratch.run("check four.txt").exits(2).says("--size 4");
    let run = scratch
        .run("check four.txt --size 4x4 --unique-solution --solution none --stats s.json")
        .exits(1);
    assert_eq!(run.column("status"), ["valid", "ambiguous"]);
    let stats = scratch.json("s.json");
    assert_eq!(
        (&stats["size"], &stats["box"], &stats["counts"]["undecided"]),
        (&4.into(), &vec![2, 2].into(), &0.into())
    );
    for flags in [
        "--size 7",
        "--size 4 --box 2x3",
        "--size 4 --with-difficulty",
        "--size 8 --duplicates --match symmetry",
    ] {
        scratch.run(&format!("check four.txt {flags}")).exits(2);
    }
    scratch
        .pipe(format!("{:?}\n", grid(3, 2)).repeat(3), "check --size 6")
        .exits(2)
        .says("--box 3x2");
}

#[test]
fn a_small_board_that_keeps_the_rule_may_have_no_solution() {
    let run = Scratch::new().pipe("12..............\n", "check -q --size 4 --unique-solution");
    assert_eq!(run.exits(1).column("status"), ["ambiguous"]);
    let run = Scratch::new().pipe("12....3...4.....\n", "check -q --size 4 --unique-solution");
    assert_eq!(run.exits(1).column("status"), ["unsolvable"]);
}

#[test]
fn a_small_puzzle_with_several_solutions_is_matched_by_the_one_in_its_row() {
    let scratch = Scratch::new();
    let args = "check -q --size 4 --against seen.csv --match solution";
    scratch.write("seen.csv", "puzzle\n12..............\n");
    scratch.pipe(".234341221434321\n", args).exits(0);
    scratch.write("seen.csv", "puzzle,solution\n12..............,1234341221434321\n");
    assert_eq!(scratch.pipe(".234341221434321\n", args).exits(1).column("reason"), ["against"]);
}
