//! The flags with which users say what their data is.

use super::*;

#[test]
fn digits_and_blanks_are_translated_and_named_where_they_would_help() {
    let scratch = Scratch::new();
    let letter =
        |cell: char| cell.to_digit(10).map_or('?', |digit| (b'a' + digit as u8 - 1).into());
    let letters: String = (0..3)
        .flat_map(|index| {
            scratch.board(index).chars().map(letter).chain(['\n']).collect::<Vec<_>>()
        })
        .collect();
    let run = scratch.pipe(&letters, "check --digits A-I --blank ? --with-board").exits(1);
    assert_eq!(run.column("board"), [0, 1, 2].map(|index| scratch.board(index)));
    scratch.pipe(&letters, "check").exits(2).says("--digits");
    scratch.pipe(&letters, "check --digits A-H").exits(2).says("8 are listed");
    scratch.pipe(&letters, "check --digits A-I --blank a").exits(2).says("twice");
}

#[test]
fn full_grids_are_found_in_digits_beyond_ascii() {
    let scratch = Scratch::new();
    let dump = scratch.read("data/sample.csv");
    for digits in ["１２３４５６７８９", "一二三四五六七八九"] {
        let respell = |text: String, (new, old): (char, char)| text.replace(old, &new.to_string());
        let dump = digits.chars().zip('1'..='9').fold(dump.clone(), respell);
        let grids =
            String::from_iter(dump.lines().flat_map(|it| [it.split_once(',').unwrap().1, "\n"]));
        let command = format!("check --digits {digits} --stats s.json");
        assert_eq!(scratch.pipe(grids, &command).exits(0).column("clues"), ["81"; 100]);
        scratch.pipe(dump, &command).exits(0);
        assert_eq!(scratch.json("s.json")["solutions"]["right"], 100);
    }
}

#[test]
fn source_code_in_a_folder_is_read_as_prose() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("app")).unwrap();
    scratch.write("app/easy.txt", scratch.board(0));
    scratch.write(
        "app/main.js",
        format!("// A test\nlet x = 1;\nconst bad = '{}';\n", scratch.board(1)),
    );
    scratch.write("app/style.css", "td { color: red }");
    assert_eq!(
        scratch.run("check app").exits(1).says("1 file").column("status"),
        ["valid", "invalid"]
    );
    assert_eq!(scratch.run("check -q app -g !*.js --strict").exits(0).err, "");
    let run = scratch.run("check app --format prose -g *.js").exits(1);
    assert_eq!(
        (run.column("line"), run.column("status")),
        (vec!["3".into()], vec!["invalid".into()])
    );
    scratch.run("check app/easy.txt --format xml").exits(2).says("XML");
}

#[test]
fn answers_are_extracted_from_replies() {
    let scratch = Scratch::new();
    let replies = [
        "<Answer>\n1234\n3412\n2143\n4321\n</answer> or 1111222233334444",
        "1234341221434321",
        "I give up",
    ];
    let lines = replies.map(|reply| {
        serde_json::json!({"puzzle": "1234............", "response": reply}).to_string()
    });
    scratch.write("a.jsonl", lines.join("\n"));
    let reasons = |flags: &str| {
        scratch
            .run(&format!("check a.jsonl --size 4 --solution response {flags}"))
            .exits(1)
            .column("reason")
    };
    for tag in ["answer", "<answer>", "</answer>"] {
        assert_eq!(reasons(&format!("--extract={tag}")), ["", "missing", "missing"], "{tag}");
    }
    scratch
        .run("check a.jsonl --solution response --extract=<a>...</a>")
        .exits(2)
        .says("tag's name");
    assert_eq!(reasons("--extract"), ["repeat", "", "missing"]);
    scratch.run("check a.jsonl --size 4").exits(2).says("response");
    scratch.run("check a.jsonl --size 4 --solution none").exits(0);
    scratch.run("check a.jsonl --extract").exits(2).says("--column or --solution");
}

#[test]
fn keep_damages_nothing() {
    let scratch = Scratch::new();
    let (good, bad) = (scratch.board(0), scratch.board(1));
    for dump in [
        format!(r#"{{"id": [1, 2], "puzzle": ["{bad}", "{good}"]}}"#),
        format!(r#"{{"puzzle": {{"0": "{bad}", "1": "{good}"}}, "rating": {{"0": 3, "1": 4}}}}"#),
        format!(r#"{{"id": [1, /* new, 5" wide */ 2], "puzzle": ["{bad}", "{good}"]}}"#),
    ] {
        scratch.pipe(dump, "check --keep kept.json").exits(2).says("--export");
        assert!(!scratch.path("kept.json").exists());
    }
    let xml = |encoding: &str, games: &[&String]| {
        let games: String =
            games.iter().map(|board| format!("<g by=\"é\" data=\"{board}\"/>\n")).collect();
        format!("<?xml version=\"1.0\" encoding=\"{encoding}\"?>\n<a>\n{games}</a>\n")
    };
    let latin = |text: String| text.chars().map(|it| it as u8).collect::<Vec<u8>>();
    scratch.pipe(latin(xml("ISO-8859-1", &[&good, &bad])), "check --keep kept.xml").exits(1);
    assert_eq!(fs::read(scratch.path("kept.xml")).unwrap(), latin(xml("ISO-8859-1", &[&good])));
    let utf16 = in_utf16(&format!("\u{feff}{}", xml("UTF-16", &[&good, &bad])));
    scratch.pipe(utf16, "check --keep kept.xml").exits(1);
    assert_eq!(scratch.read("kept.xml").trim_start_matches('\u{feff}'), xml("UTF-8", &[&good]));
}

#[test]
fn a_path_leads_to_one_part_of_a_document() {
    let scratch = Scratch::new();
    let write = |template: &str| {
        let [valid, invalid] = [0, 1].map(|index| format!("\"{}\"", scratch.board(index)));
        scratch.write("a.json", template.replace("$V", &valid).replace("$I", &invalid));
    };
    for (template, path, expected) in [
        ("{\"old\": [$I],\n\"new\": [$V,\n$I], \"n\": 2}", "new", "2:valid 3:invalid"),
        ("{\"a\": {\"new\": $V},\n\"new\": $I}", "new", "2:invalid"),
        ("{\"a\": [[$V], {\"b\":\n[$I]}, $V,]}", "a.1.b", "2:invalid"),
        ("{\"v1\": $V, \"v1.2\": $I}", "v1.2", "1:invalid"),
        (r#"{"f\u00e1cil": $I, "\"": $V}"#, "fácil", "1:invalid"),
        ("{\n// \"new\": [$V],\n/* \"new\": [$V] **/\n\"new\": [$I]}", "new", "4:invalid"),
        ("```json\n{ # 5\" wide\n\"new\": [$V, // easy :]\n$I]}\n```", "new", "3:valid 4:invalid"),
    ] {
        write(template);
        let run = scratch.run(&format!("check a.json:{path}")).exits(1);
        let rows = run.column("line").into_iter().zip(run.column("status"));
        let rows: Vec<_> = rows.map(|(line, status)| format!("{line}:{status}")).collect();
        assert_eq!(rows.join(" "), expected, "{template}");
    }
    for (template, path, message) in [
        ("{\"a\": [$V],\n\"a\": [$I]}", "a", "line 2: the path occurs here for the second time"),
        ("{\"a\": $V}\n{\"a\": $I}\n", "a", "line 2: the path occurs here for the second time"),
        ("{\"a\": [$V], \"b\": [", "a", "ends too soon"),
        ("{\"a\": [$V,]}", "a.1", "no JSON with that path"),
        ("{\"ab\": [$V]}", "a", "no JSON with that path"),
    ] {
        write(template);
        scratch.run(&format!("check a.json:{path}")).exits(2).says(message);
    }
}

#[test]
fn a_control_character_may_be_the_delimiter() {
    let scratch = Scratch::new();
    let rows =
        [0, 0, 0, 1].map(|index| format!("7\x01{}\x01easy\n", scratch.board(index))).concat();
    scratch.pipe(&rows, "check").exits(2).says("binary data").says("delimiter");
    let run = scratch.pipe(&rows, "check --delimiter \x01").exits(1);
    assert_eq!(run.column("status"), ["valid", "valid", "valid", "invalid"]);
}

#[test]
fn a_column_that_cannot_be_meant_is_named_with_its_flag() {
    let scratch = Scratch::new();
    scratch.write("a.csv", format!("note,puzzle,note\nx,{},y\n", scratch.board(0)));
    for (flags, cause, advice) in [
        (
            "--with-column note",
            "several columns could hold the values to carry",
            "give --with-column a number",
        ),
        ("--solution answer", "no column 'answer'", "check --solution"),
        ("--column puzzle --solution 2", "both board and solution", "--column"),
    ] {
        scratch.run(&format!("check a.csv {flags}")).exits(2).says(cause).says(advice);
    }
}

#[test]
fn a_stated_format_reads_its_own_files_and_refuses_a_plain_list() {
    let scratch = Scratch::new();
    let board = scratch.board(0);
    let digits = Vec::from_iter(board.bytes().map(|cell| cell.saturating_sub(b'0')));
    for (format, name, file) in [
        ("json", "JSON", format!(r#"[{{"puzzle": "{board}"}}]"#).into_bytes()),
        ("xml", "XML", format!(r#"<games><game data="{board}"/></games>"#).into_bytes()),
        ("npy", "NumPy", array("1, 81", &digits)),
    ] {
        let args = format!("check -q --format {format}");
        assert_eq!(scratch.pipe(file, &args).exits(0).column("status"), ["valid"]);
        scratch.pipe(&board, &args).exits(2).says(name);
    }
}

#[test]
fn stated_spaces_separate_fields_that_have_commas() {
    let scratch = Scratch::new();
    let table = format!("note  puzzle\na,b  {}\n", scratch.board(0));
    let run = scratch.pipe(table, "check -q --delimiter space --with-column note").exits(0);
    assert_eq!(run.column("note"), ["a,b"]);
}

#[test]
fn a_bad_glob_is_a_usage_error() {
    Scratch::new().run("check data -g [a").exits(2).says("[a").says("--glob");
}
