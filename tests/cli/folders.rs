//! Folders as inputs, and `--strict`.

use super::*;

fn bank(scratch: &Scratch) {
    fs::create_dir_all(scratch.path("bank/a/.git")).unwrap();
    scratch.write("bank/a/1.txt", scratch.board(0));
    scratch.write("bank/a.txt", scratch.board(1));
    scratch.write("bank/B.txt", scratch.board(0));
    scratch.write("bank/.hidden.txt", scratch.board(1));
    scratch.write("bank/a/.git/x.txt", scratch.board(1));
}

#[test]
fn every_file_is_read_in_byte_order() {
    let scratch = Scratch::new();
    bank(&scratch);
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", scratch.path("bank/a/loop")).unwrap();
    let run = scratch.run("check -q bank").exits(1);
    assert_eq!(
        (run.column("file").join(" ").replace('\\', "/"), &run.err[..]),
        ("bank/B.txt bank/a.txt bank/a/1.txt".into(), "")
    );

    let run = scratch
        .run("check data/three-boards.txt --against bank --stats s.json")
        .exits(1)
        .says("B.txt: 1 board");
    assert_eq!(run.column("reason")[0], "against");
    assert_eq!(scratch.json("s.json")["against"].as_array().unwrap().len(), 3);
}

#[test]
fn files_without_boards_are_left_out_unless_they_are_like_a_dump() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("notes")).unwrap();
    scratch.run("check notes").exits(2).says("no boards");
    (0..20).for_each(|note| scratch.write(&format!("notes/{note}.txt"), "Hello."));
    scratch.run("check notes").exits(2).says("no boards");
    scratch.write("notes/z.txt", scratch.board(0));
    scratch.run("check notes --strict").exits(0).says("20 files");
    scratch.write("notes/y.txt", "");
    scratch.run("check notes").exits(2).says("y.txt").says("-g");
    assert_eq!(scratch.run("check -q notes -g !y.txt").exits(0).err, "");
}

#[test]
fn the_other_keys_of_a_settings_file_are_no_rows() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("app")).unwrap();
    let levels = |record: &str| [0, 1].map(|it| record.replace('@', scratch.board(it).trim()));
    scratch.write("app/levels.yaml", levels("- id: 1\n  puzzle: '@'\n").concat());
    scratch.write("app/levels.ini", levels("[level]\npuzzle = @\n").concat());
    assert_eq!(scratch.run("check app").column("status"), ["valid", "invalid"].repeat(2));
}

#[test]
fn documents_and_other_numbers_are_not_taken_for_dumps() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("app")).unwrap();
    let (board, text) = (scratch.board(0), "It then prints the answer.\nThat is all.\n".repeat(3));
    scratch.write("app/README.txt", format!("A solver\n\nInput\n{board}{text}"));
    let city = |it: usize| format!("town{it},,{}.366667,80.{}666667\n", 10 + it % 7, it % 9);
    scratch.write(
        "app/cities.csv",
        String::from_iter((0..100).map(|it| city(it) + ["", "a,b\n"][it % 2])),
    );
    let image = format!("7,{}3,255,128{}\n", "0,".repeat(120), ",0".repeat(100));
    scratch.write("app/digits.csv", image.repeat(20));
    assert_eq!(scratch.run("check app").exits(0).column("line"), ["4"]);
}

#[test]
fn source_code_that_is_mostly_boards_is_still_prose() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("app")).unwrap();
    let [valid, invalid] = [0, 1].map(|it| format!("{:?},\n", scratch.board(it).trim()));
    scratch.write("app/bank.py", format!("easy = [{invalid}{}]\n", valid.repeat(3)));
    assert_eq!(scratch.run("check app").column("status"), ["invalid", "valid", "valid", "valid"]);
}

#[test]
fn the_examples_of_a_document_need_no_solutions() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("app")).unwrap();
    let sample = scratch.read("data/sample.csv");
    let (puzzle, solution) = sample.lines().nth(1).unwrap().split_once(',').unwrap();
    scratch.write("app/README.md", format!("{puzzle} gives {solution}.\nNow try {puzzle}.\n"));
    assert_eq!(scratch.run("check app").exits(0).column("status"), ["valid"; 3]);
    let wrong = format!("{} gives {solution}.\n", scratch.board(0).trim());
    scratch.write("log.md", format!("{puzzle} gives {solution}.\n").repeat(2) + &wrong + puzzle);
    assert_eq!(scratch.run("check log.md --format prose").column("reason")[2], "changed-clue");
    scratch.write("app/test.py", format!("SOLVED = {solution:?}\nSTART = {puzzle:?}\n"));
    scratch.run("check app").exits(0);
    scratch.run("check app -g *.py").exits(2).says("not paired");
}

#[test]
fn boards_in_a_form_that_is_not_read_are_refused_and_not_left_out() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("app")).unwrap();
    scratch.write("app/bank.txt", scratch.board(0));
    let cell = |digit| format!(r#"{{"value": "{digit}", "fixed": {}}}"#, digit != '.');
    let cells: Vec<_> = scratch.board(1).trim().chars().map(cell).collect();
    scratch.write("app/save.json", format!("[{}]", cells.join(", ")));
    scratch.run("check app/save.json").exits(2).says("a key for each cell");
    scratch.run("check app").exits(2).says("a key for each cell").says("-g");
    assert_eq!(scratch.run("check -q app -g !save.json").exits(0).err, "");
}

#[test]
fn a_board_in_full_width_digits_is_a_doubt_until_they_are_stated() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("app")).unwrap();
    let widened = |it: char| char::from_u32(u32::from(it) + 0xFEE0).unwrap();
    let board = String::from_iter(scratch.board(1).trim().chars().map(widened));
    scratch.write("app/README.md", format!("問題 {board}\n"));
    scratch.write("app/notes.md", "第１章、第２章、第３章。\n".repeat(20));
    scratch.run("check app").exits(2).says("README.md: ").says("full-width");
    let run = scratch.run("check app --digits １-９ --blank ．").exits(1);
    assert_eq!(run.column("status"), ["invalid"]);
}

#[test]
fn a_board_in_letters_is_a_doubt_until_they_are_stated() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("app")).unwrap();
    let board = scratch.board(1).trim().to_owned();
    let letter = |it: u8| if it == b'.' { '-' } else { char::from(it - b'1' + b'a') };
    scratch.write(
        "app/seeds.js",
        format!("add('{}');\n", String::from_iter(board.bytes().map(letter))),
    );
    scratch.run("check app").exits(2).says("seeds.js: ").says("symbols").says("-g");
    assert_eq!(scratch.run("check app --digits a-i").exits(1).column("status"), ["invalid"]);
    // A damaged board has its row, so nothing is in doubt.
    scratch.write("app/seeds.js", format!("add('{board}5');\n"));
    assert_eq!(scratch.run("check app").exits(1).column("status"), ["malformed"]);
}

#[test]
fn a_solution_with_a_minus_before_its_hidden_cells_is_a_doubt() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("app")).unwrap();
    scratch.write("app/bank.txt", scratch.board(0));
    let grid = "534678912672195348198342567859761423426853791713924856961537284287419635345286179";
    let cell = |(at, digit)| format!("{}{digit}", if at % 5 < 3 { "-" } else { "" });
    let cells = Vec::from_iter(grid.char_indices().map(cell));
    scratch.write("app/level.js", format!("level = [{}];\n", cells.join(", ")));
    scratch.run("check app").exits(2).says("level.js: ").says("symbols");
}

#[test]
fn source_code_does_not_hide_a_board_in_a_form_that_is_not_read() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("app")).unwrap();
    let (bank, digits) = (scratch.board(0), scratch.board(1).trim().replace('.', "0"));
    let code = |cell: &str| {
        let cells = digits.chars().enumerate().map(|(at, digit)| {
            let cell = cell.replace('R', &(at / 9).to_string()).replace('K', &(at % 9).to_string());
            cell.replace('V', &digit.to_string())
        });
        format!("first = {bank:?};\nsecond = [{}];\nvalue = 1;\n", String::from_iter(cells))
    };
    for cell in ["{row: R, column: K, value: V}, ", "Cell(R, K, V), ", "board[R][K] = V;\n"] {
        scratch.write("app/levels.js", code(cell));
        scratch.run("check app").exits(2).says("levels.js").says("not read").says("-g");
    }
    scratch.write("app/levels.js", code("Cell(V), "));
    assert_eq!(scratch.run("check app").exits(1).column("status"), ["valid", "invalid"]);
}

#[test]
fn an_array_of_another_shape_is_a_doubt_only_if_it_has_cells() {
    let scratch = Scratch::new();
    fs::create_dir_all(scratch.path("set/more")).unwrap();
    let boards = scratch.board(0).trim().repeat(4);
    let cells: Vec<u8> = boards.bytes().map(|cell| cell.saturating_sub(b'0')).collect();
    scratch.write("set/boards.npy", array("4, 81", &cells));
    scratch.write("set/ratings.npy", array("4", &[3, 0, 7, 1]));
    scratch.write("set/pixels.npy", array("16, 16, 3", &Vec::from_iter(0..=255).repeat(3)));
    scratch.run("check set --strict").exits(0).says("2 files");
    for shape in ["2, 2, 81", "2, 162", "324", "36, 9", "81, 4", "4, 81, 10", "4, 729", "9, 9, 10"]
    {
        scratch.write("set/more/x.npy", array(shape, &cells));
        scratch.run("check set").exits(2).says("x.npy").says("-g");
    }
    let in_turns = Vec::from_iter(cells[..162].iter().flat_map(|&cell| [cell, cell.max(1)]));
    scratch.write("set/more/x.npy", array("2, 9, 9, 2", &in_turns));
    scratch.run("check set").exits(2).says("x.npy").says("-g");
}

#[test]
fn parquet_without_a_board_column_is_searched_as_prose() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("set")).unwrap();
    fs::copy(project("tests/written/chats.parquet"), scratch.path("set/chats.parquet")).unwrap();
    for args in ["check set", "check set/chats.parquet --format prose"] {
        let run = scratch.run(args).exits(1);
        assert_eq!(run.column("line"), ["2001", "2002"], "{args}");
        assert_eq!(run.column("status"), ["valid", "invalid"], "{args}");
    }
}

#[test]
fn a_new_output_in_the_folder_is_not_read_and_an_old_one_is_refused() {
    let scratch = Scratch::new();
    bank(&scratch);
    assert_eq!(scratch.run("check -q bank --with-board -o bank/out.csv").exits(1).err, "");
    assert_eq!(scratch.read("bank/out.csv").lines().count(), 4);
    scratch.run("check bank -o bank/out.csv").exits(2).says("same file as the input");
}

#[test]
fn a_known_data_format_is_a_doubt_anywhere_and_a_program_is_none() {
    let scratch = Scratch::new();
    fs::create_dir_all(scratch.path("app/more")).unwrap();
    scratch.write("app/bank.txt", scratch.board(0));
    let binary = |magic: &[u8]| [magic, &[0, 1, 2, 3].repeat(100)].concat();
    scratch.write("app/solver", binary(b"\x7FELF"));
    scratch.write("app/ORCID", "ORCID of the author");
    scratch.run("check app --strict").exits(0).says("2 files");
    for (magic, name) in [
        (&b"\x04\x22\x4D\x18"[..], "lz4"),
        (b"\x5D\0\0", "lzma"),
        (b"Obj\x01", "Avro"),
        (b"ORC", "ORC"),
        (b"FEA1", "Feather"),
        (b"SQLite format 3\0", "SQLite"),
        (b"version https://git-lfs.", "Git LFS"),
        (b"v\0a\0r\0", "UTF-16"),
    ] {
        // The name of source code does not make it any.
        for path in ["app/more/levels", "app/more/levels.sql"] {
            scratch.write(path, binary(magic));
            scratch.run("check app").exits(2).says(name).says("-g");
            fs::remove_file(scratch.path(path)).unwrap();
        }
    }
}

#[test]
fn binary_data_is_a_doubt_anywhere_if_a_board_shows_in_it() {
    let scratch = Scratch::new();
    fs::create_dir_all(scratch.path("app/more")).unwrap();
    scratch.write("app/bank.txt", scratch.board(0));
    let binary = |text: &str| [b"bplist00\0\x01\x02\x03_\x10Q", text.as_bytes(), &[0; 40]].concat();
    scratch
        .write("app/more/pairs", binary(&String::from_iter((0..100).map(|it| format!("{it:02}")))));
    scratch.run("check app --strict").exits(0).says("1 file");
    for boards in [scratch.board(1), scratch.board(0) + &scratch.board(1)] {
        scratch.write("app/more/levels.plist", binary(&boards));
        scratch.run("check app").exits(2).says("levels.plist").says("a board in it").says("-g");
    }
}

#[test]
fn binary_data_is_a_doubt_anywhere_if_it_is_named_as_a_dump() {
    let scratch = Scratch::new();
    fs::create_dir_all(scratch.path("app/more")).unwrap();
    scratch.write("app/bank.txt", scratch.board(0));
    for name in ["bundle.js.br", "model.bin", "levels.csv.br", "Puzzles.bin"] {
        scratch.write(&format!("app/more/{name}"), Vec::from_iter(0..=255));
    }
    scratch.run("check app").exits(2).says("Puzzles.bin (and 1 more)").says("the name of a dump");
    scratch.run("check app -g !levels.* -g !Puzzles.*").exits(0).says("2 files");
}

#[test]
#[cfg(unix)]
fn a_folder_with_several_paths_is_read_once_on_the_first_that_the_globs_choose() {
    let scratch = Scratch::new();
    fs::create_dir_all(scratch.path("app/modules")).unwrap();
    fs::create_dir_all(scratch.path("app/packages/levels/hard")).unwrap();
    scratch.write("app/packages/levels/hard/1.txt", scratch.board(1));
    scratch.write("app/sample.txt", scratch.board(0));
    for link in ["app/modules/levels", "app/packages/new"] {
        std::os::unix::fs::symlink("../packages/levels", scratch.path(link)).unwrap();
    }
    for (globs, folder) in [
        ("-g *.txt", "modules/levels"),
        ("-g !modules/", "packages/levels"),
        ("-g packages/new/** -g sample.*", "packages/new"),
    ] {
        let run = scratch.run(&format!("check app {globs}")).exits(1);
        assert_eq!(run.column("file"), [&format!("app/{folder}/hard/1.txt"), "app/sample.txt"]);
    }
}

#[test]
#[cfg(unix)]
fn a_broken_link_is_an_error_unless_it_is_hidden() {
    let scratch = Scratch::new();
    bank(&scratch);
    std::os::unix::fs::symlink("gone", scratch.path("bank/.lock")).unwrap();
    scratch.run("check bank").exits(1);
    std::os::unix::fs::symlink("gone", scratch.path("bank/more")).unwrap();
    scratch.run("check bank").exits(2).says("bank/more: cannot open it");
}

#[test]
fn a_dump_that_has_lost_its_puzzles_is_no_prose() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("set")).unwrap();
    let sample = scratch.read("data/sample.csv");
    let rows = sample.lines().skip(1).map(|row| format!("#NUM!{}\n", &row[81..]));
    scratch.write("set/a.csv", format!("puzzle_text,solution_text\n{}", String::from_iter(rows)));
    assert_eq!(scratch.run("check set").exits(1).column("status"), ["malformed"; 100]);
    let top = String::from_iter(sample.split_inclusive('\n').take(2));
    scratch.write("set/a.csv", top + &"1...839\n".repeat(5));
    assert_eq!(scratch.run("check set").exits(1).column("status")[1..], ["malformed"; 5]);
}

#[test]
fn an_array_of_names_or_notes_is_left_out() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("set")).unwrap();
    let texts = |shape: &str, width: usize, texts: &[&str]| {
        let header =
            format!("{{'descr': '|S{width}', 'fortran_order': False, 'shape': ({shape})}}\n");
        let padded = String::from_iter(texts.iter().map(|text| format!("{text:\0<width$}")));
        [b"\x93NUMPY\x01\0", &[header.len() as u8, 0][..], header.as_bytes(), padded.as_bytes()]
            .concat()
    };
    scratch.write("set/board.npy", texts("", 81, &[&scratch.board(0)]));
    scratch.write("set/levels.npy", texts("3000,", 6, &["easy"; 3000]));
    scratch.write("set/note.npy", texts("", 200, &["Made with the usual settings."]));
    assert_eq!(scratch.run("check set").exits(0).says("2 files").column("status"), ["valid"]);
    let invalid = scratch.board(1);
    let late = [&["failed"; 3000][..], &[&invalid]].concat();
    scratch.write("set/late.npy", texts("3001,", 81, &late));
    assert!(scratch.run("check set").exits(1).column("status").contains(&"invalid".into()));
}

#[test]
fn media_is_left_out_by_its_name_and_the_files_that_describe_others_are_not_counted() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("app")).unwrap();
    scratch.write("app/levels.txt", scratch.board(0));
    scratch.write("app/logo.PNG", scratch.board(1));
    scratch.write("app/_SUCCESS", "");
    scratch.write("app/attributes", b"\0\x05\x16\x07\0\x02\0\0Mac OS X");
    assert_eq!(scratch.run("check app").exits(0).says("1 file").column("status"), ["valid"]);
}

#[test]
fn unknown_binary_data_is_a_doubt_only_beside_a_dump() {
    let scratch = Scratch::new();
    fs::create_dir_all(scratch.path("app/cache")).unwrap();
    scratch.write("app/levels.txt", scratch.board(0));
    scratch.write("app/cache/blob", b"\0\x01\xFE\x02".repeat(64));
    scratch.run("check app").exits(0);
    fs::rename(scratch.path("app/cache/blob"), scratch.path("app/blob")).unwrap();
    scratch.run("check app").exits(2).says("blob").says("beside a dump");
}

#[test]
fn a_dump_without_the_stated_column_is_not_read_as_prose() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("bank")).unwrap();
    scratch.write("bank/a.csv", format!("id,level\n1,{}\n", scratch.board(0)));
    scratch.run("check bank --column level").exits(0);
    scratch.write("bank/b.csv", format!("id,puzzle\n1,{}\n", scratch.board(0)));
    scratch.run("check bank --column level").exits(2).says("b.csv").says("'level'");
}

#[test]
fn a_board_in_run_lengths_is_refused_by_name_and_is_a_doubt_in_a_folder() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("app")).unwrap();
    scratch.write("app/levels.txt", scratch.board(0));
    scratch
        .write("app/ids.md", "3x3:5_3b7d6b1_9_5d9_8d6a8c6c3_4b8a3b1_7c2c6a6d2_8d4_1_9b5d8b7_9\n");
    scratch.run("check app/ids.md").exits(2).says("run lengths");
    scratch.run("check app").exits(2).says("ids.md").says("run lengths");
}
