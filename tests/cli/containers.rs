//! Compressed files, zips and encodings.

use std::io::Cursor;

use super::*;

fn gzip(text: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text).unwrap();
    encoder.finish().unwrap()
}

fn zstd(text: &[u8]) -> Vec<u8> {
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.window_log(28).unwrap();
    encoder.write_all(text).unwrap();
    encoder.finish().unwrap()
}

fn bzip2(text: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(text).unwrap();
    encoder.finish().unwrap()
}

fn xz(text: &[u8]) -> Vec<u8> {
    let mut encoder =
        lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::with_preset(0)).unwrap();
    encoder.write_all(text).unwrap();
    encoder.finish().unwrap()
}

fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in members {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(contents).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn every_member_is_read_and_damage_is_trouble() {
    let scratch = Scratch::new();
    let sample = scratch.read("data/sample.csv");
    let expected = scratch.pipe(sample.repeat(2), "check").exits(0).out;
    for compress in [gzip, zstd, bzip2, xz] {
        let twice = compress(sample.as_bytes()).repeat(2);
        scratch.write("dump.txt", &twice);
        assert_eq!(scratch.run("check dump.txt").exits(0).out, expected);
        assert_eq!(scratch.pipe(&twice, "check").exits(0).out, expected);
        for length in
            [40, twice.len() / 2 - 1, twice.len() / 2 + 3, twice.len() * 3 / 4, twice.len() - 1]
        {
            let run = scratch.pipe(&twice[..length], "check").exits(2).says("cut short or corrupt");
            assert!(expected.starts_with(&run.out));
        }
    }
}

#[test]
fn padding_and_sidecars_are_no_trouble() {
    let scratch = Scratch::new();
    let board = scratch.board(0);
    for compress in [gzip, bzip2] {
        let padded = [compress(board.as_bytes()), vec![0; 100_000]].concat();
        assert_eq!(scratch.pipe(&padded, "check").exits(0).column("line"), ["1"]);
        scratch.pipe([&padded[..], b"junk"].concat(), "check").exits(2);
    }
    scratch.write(
        "x.zip",
        zip(&[("._a.txt", b"\0\x05\x16\x07\0\x02\0\0"), ("a.txt", board.as_bytes())]),
    );
    assert_eq!(scratch.run("check x.zip --strict").exits(0).column("file"), ["x.zip:a.txt"]);
}

#[test]
fn a_board_that_starts_like_a_magic_number_is_text() {
    Scratch::new().pipe(format!("80{}", "0".repeat(79)), "check").exits(0);
}

#[test]
fn encodings() {
    let scratch = Scratch::new();
    let text = format!("Nº;Puzzle\r\né;{}\r\n", scratch.board(0));
    let expected = format!("{HEADER}\n2,valid,,25,\n");
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect();
        for contents in [gzip(&utf16), utf16.clone()] {
            scratch.write("dump.csv", contents);
            assert_eq!(scratch.run("check dump.csv --keep kept.csv").exits(0).out, expected);
            assert_eq!(scratch.read("kept.csv"), text);
        }
        scratch.pipe(&utf16[2..], "check").exits(2).says("UTF-16 without a byte-order mark");
    }
    let latin1: Vec<u8> = text.chars().map(|letter| letter as u8).collect();
    assert_eq!(scratch.pipe(latin1, "check").exits(0).out, expected);
}

#[test]
fn each_member_of_a_zip_is_an_input() {
    let scratch = Scratch::new();
    let (valid, invalid) = (scratch.board(0), scratch.board(1));
    let members: [(&str, &[u8]); 6] = [
        (".old/c.txt", invalid.as_bytes()),
        ("README", b"Some puzzles."),
        ("in/a.txt", valid.as_bytes()),
        ("__MACOSX/in/._a.txt", b"\0\x05\x16\x07\0\0"),
        ("logo.img", b"\x89PNG\r\n"),
        ("b.gz", &gzip(invalid.as_bytes())),
    ];
    scratch.write("all.zip", zip(&members));
    let run = scratch.run("check all.zip").exits(1).says("left out      2 files");
    assert_eq!(run.column("file"), ["all.zip:in/a.txt", "all.zip:b.gz"]);
    assert!(!run.err.contains("MACOSX"));
    scratch.run("explain all.zip:b.gz --line 1").exits(1);
    scratch.run("check all.zip:.old/c.txt").exits(1);
    scratch.run("check all.zip --keep kept.txt").exits(2).says("one input");
    scratch.pipe(zip(&members), "check").exits(2).says("from a pipe");
}

#[test]
fn a_zip_of_which_globs_choose_a_part_is_not_left_out_of_a_folder_to_compare_with() {
    let scratch = Scratch::new();
    let board = scratch.board(0);
    fs::create_dir_all(scratch.path("set/in")).unwrap();
    scratch.write("set/other.csv", scratch.read("data/sample.csv"));
    let members = [("train.txt", board.as_bytes()), ("test.txt", board.as_bytes())];
    scratch.write("set/in/all.zip", zip(&members));
    for input in ["set/in/all.zip", "set/in"] {
        let run = scratch.run(&format!("check {input} -g test.* --against set"));
        run.exits(2).says("compared with itself");
    }
    scratch.run("check set/in -g *.zip --against set").exits(0);
    scratch.run("check set/in/all.zip --against set").exits(0);
}

#[test]
fn zips_that_cannot_be_checked() {
    let scratch = Scratch::new();
    let board = scratch.board(0);
    let with_board =
        |name: &str, contents: &[u8]| zip(&[(name, contents), ("a.txt", board.as_bytes())]);
    let mut same_names = with_board("b.txt", scratch.board(1).as_bytes());
    for at in 0..same_names.len() - 5 {
        if same_names[at..].starts_with(b"b.txt") {
            same_names[at] = b'a';
        }
    }
    // As after the count has wrapped round at 65,536.
    let mut undercounted = with_board("b.txt", board.as_bytes());
    let end = undercounted.len();
    (undercounted[end - 14], undercounted[end - 12]) = (1, 1);
    let cases = [
        (zip(&[]), "no boards"),
        (zip(&[("README", b"Nothing here.")]), "no boards"),
        (zip(&[("[Content_Types].xml", b"<Types/>"), ("xl/workbook.xml", b"<workbook/>")]), "xlsx"),
        (with_board("b.txt", b"")[..60].to_vec(), "cannot unpack"),
        (same_names, "same name"),
        ([zip(&[("a.txt", board.as_bytes())]), zip(&[("b.txt", b"other")])].concat(), "incomplete"),
        (zip(&[("a.txt", board.as_bytes())]).repeat(2), "incomplete"),
        (
            [&with_board("b.txt", b"")[..50], &zip(&[("inner.txt", board.as_bytes())])].concat(),
            "incomplete",
        ),
        (undercounted, "incomplete"),
    ];
    for (contents, cause) in cases {
        scratch.write("x.zip", contents);
        scratch.run("check x.zip").exits(2).says(cause);
    }
}

#[test]
fn a_file_of_solutions_may_be_a_zip_of_one_and_may_have_the_puzzles_too() {
    let scratch = Scratch::new();
    let four =
        "puzzle,solution\n12343412........,1234341221434321\n2134............,1234341221434321\n";
    scratch.write("puzzles.txt", "12343412........\n2134............\n");
    scratch.write("one.zip", zip(&[("a.csv", four.as_bytes())]));
    scratch.write("two.zip", zip(&[("a.csv", four.as_bytes()), ("b.csv", four.as_bytes())]));
    let run = scratch.run("check puzzles.txt --size 4 --solution-file one.zip").exits(1);
    assert_eq!(run.column("reason"), ["", "changed-clue"]);
    scratch
        .run("check puzzles.txt --size 4 --solution-file two.zip")
        .exits(2)
        .says("must itself be one");
    scratch
        .run("check two.zip --size 4 --solution-file one.zip")
        .exits(2)
        .says("goes with one input");
}

#[test]
fn a_format_that_is_not_read_is_named() {
    let scratch = Scratch::new();
    let tar = [&[b'a'; 100][..], &[0; 157], b"ustar\0"].concat();
    for (contents, name) in [
        (&tar[..], "tar"),
        (b"\xD0\xCF\x11\xE0\xA1\xB1", "xls"),
        (b"SQLite format 3\0", "SQLite"),
        (&gzip(&bzip2(b"text")), "compressed twice"),
        (b"%PDF-1.7", "PDF"),
        (b"[{'puzzle': '1'}]", "json.dump"),
    ] {
        scratch.pipe(contents, "check").exits(2).says(name);
    }
    let objects = String::from_utf8_lossy(&array("1", b"")[10..]).replace("|u1", "|O8");
    scratch
        .pipe([&array("1", b"")[..10], objects.as_bytes()].concat(), "check")
        .exits(2)
        .says("unpickling");
}

#[test]
fn packed_source_code_in_a_folder_is_still_prose() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("app")).unwrap();
    let insert = format!("INSERT INTO bank VALUES (1,'{}','easy');\n", scratch.board(0).trim());
    scratch.write("app/bank.sql.gz", gzip((insert.repeat(4) + "COMMIT;\n").as_bytes()));
    assert_eq!(scratch.run("check app").exits(0).column("status"), ["valid"; 4]);
}

/// A list, grids and source code, each with a valid board, and then with one that is invalid.
fn texts_to_join(scratch: &Scratch) -> [(&'static str, [String; 2]); 3] {
    let boards = [scratch.board(0), format!("1123{}", ".".repeat(77))];
    let grid = |board: &String| {
        String::from_iter((0..9).map(|row| format!("{}\r\n", &board[row * 9..][..9]))) + "\r\n"
    };
    [
        ("table", boards.each_ref().map(|board| format!("{board}\r\n"))),
        ("grids", boards.each_ref().map(grid)),
        ("prose", boards.each_ref().map(|board| format!("add('{board}');\r\n"))),
    ]
}

#[test]
fn a_board_that_is_appended_to_utf16_as_utf8_is_refused() {
    let scratch = Scratch::new();
    for (format, [valid, invalid]) in texts_to_join(&scratch) {
        let start =
            in_utf16(&format!("\u{feff}# 数独 ㄷㄷㄷㄷㄷㄷㄷㄷㄷ\r\n{}", valid.repeat(100)));
        scratch.pipe(&start, &format!("check --format {format}")).exits(0);
        scratch.write("mixed", [start, invalid.into()].concat());
        scratch.run(&format!("check mixed --format {format}")).exits(2).says("goes on as UTF-8");
        scratch.run("check data/sample.csv --against mixed").exits(2).says("goes on as UTF-8");
    }
}

#[test]
fn a_board_that_is_appended_to_utf8_as_utf16_is_not_lost() {
    let scratch = Scratch::new();
    for (format, [valid, invalid]) in texts_to_join(&scratch) {
        let mixed = [valid.repeat(100).into(), in_utf16(&invalid)].concat();
        let run = scratch.pipe(mixed, &format!("check --format {format}")).exits(1);
        assert!(run.column("status").contains(&"invalid".into()), "{format}: {run:?}");
    }
}
