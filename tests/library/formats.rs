//! JSON, XML, Parquet and NumPy, and the spellings that all formats share.

use fastrand::Rng;
use ninefold::{Column, Incomplete, Summary};

use super::fixtures::{self, Row, Spelling, random_rows};
use super::*;

/// The results as `status,board,id`, and the kept file.
fn check(bytes: &[u8], keeps: bool) -> Result<(Vec<String>, String, Summary), Incomplete> {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut options = Options::default();
    std::fs::write(&file, bytes).unwrap();
    options.with_board = true;
    options.zeros = true;
    options.threads = Some(2.try_into().unwrap());
    options.with_columns.extend((!bytes.starts_with(b"\x93")).then(|| Column::Name("id".into())));
    let (mut results, mut kept) = (Vec::new(), Vec::new());
    let check = Check::new(options).results(&mut results);
    let summary = if keeps { check.keep(&mut kept) } else { check }.run([Input::path(&file)])?;
    let rows = csv::Reader::from_reader(&results[..]).into_records().map(Result::unwrap);
    Ok((
        rows.map(|row| format!("{},{},{}", &row[1], &row[5], row.get(6).unwrap_or(""))).collect(),
        String::from_utf8(kept).unwrap(),
        summary,
    ))
}

fn expected(rows: &[Row]) -> Vec<String> {
    let board = |row: &Row| row.puzzle.iter().flatten().map(u8::to_string).collect::<String>();
    rows.iter().enumerate().map(|(id, row)| format!("{},{},{id}", row.status, board(row))).collect()
}

#[test]
fn every_text_format_and_spelling_gives_the_same_rows_and_keeps_the_valid_ones() {
    let mut rng = Rng::with_seed(40);
    for _ in 0..400 {
        let rows = random_rows(&mut rng, true);
        let spelling = Spelling::random(&mut rng);
        for text in [
            fixtures::csv(&rows, spelling),
            fixtures::json(&rows, spelling, &mut rng),
            fixtures::xml(&rows, spelling, &mut rng),
        ] {
            let (found, kept, summary) = check(text.as_bytes(), true).expect(&text);
            assert_eq!((&found, summary.warnings()), (&expected(&rows), &[][..]), "{text}");
            let valid: Vec<_> = found.into_iter().filter(|row| row.starts_with("valid")).collect();
            assert_eq!(check(kept.as_bytes(), false).expect(&kept).0, valid, "{kept}");
            if text.starts_with(['[', '{']) {
                let values = |text: &str| {
                    serde_json::Deserializer::from_str(text)
                        .into_iter()
                        .collect::<Result<_, _>>()
                        .map(serde_json::Value::Array)
                };
                let mut rest = values(&text).unwrap();
                remove_records(&mut rest, &|id| rows[id].status != "valid");
                assert_eq!(values(&kept).expect(&kept), rest);
            }
        }
    }
}

#[test]
fn a_blank_is_guessed_although_it_is_escaped() {
    let escaped = crate::PUZZLE.replace('.', "\\u00b7");
    let tabs =
        Vec::from_iter(crate::PUZZLE.chars().map(String::from)).join("\\t").replace('.', "x");
    for puzzle in [escaped, tabs] {
        let lines = format!("{{\"id\": 1, \"puzzle\": \"{puzzle}\"}}\n").repeat(3);
        let (.., summary) = check(lines.as_bytes(), false).unwrap();
        assert_eq!(summary.count(ninefold::Status::Valid), 3, "{puzzle}");
    }
}

#[test]
fn keeping_json_loses_no_comment_and_no_valid_record() {
    let mut rng = Rng::with_seed(44);
    let gaps = ["", "", " ", "\n", " // a, \"b],\n", "/* c, */", " # d\r\n  "];
    for _ in 0..2000 {
        let boards: Vec<_> =
            (0..5).map(|at| if at == 2 || rng.bool() { PUZZLE } else { INVALID }).collect();
        let (opening, closing) = if rng.bool() { ("[", "]") } else { ("{", "}") };
        let member = |at: usize| {
            let key = if opening == "{" { format!("\"{at}\": ") } else { String::new() };
            format!(r#"{key}{{"id": {at}, "puzzle": "{}"}}"#, boards[at])
        };
        let with_gaps =
            |at| format!("{}{}{}", pick(&mut rng, &gaps), member(at), pick(&mut rng, &gaps));
        let members = Vec::from_iter((0..5).map(with_gaps)).join(",");
        let text = format!("{{\"bank\": {opening}{members}{closing}}}");
        let kept = check(text.as_bytes(), true).expect(&text).1;
        let comments = ["// a, \"b],\n", "/* c, */", "# d\r\n"];
        let counts = |text: &str| comments.map(|comment| text.matches(comment).count());
        assert_eq!(counts(&kept), counts(&text), "{text}\n{kept}");
        let bare = comments.iter().fold(kept.clone(), |text, comment| text.replace(comment, ""));
        let valid = Vec::from_iter((0..5).filter(|&at| boards[at] == PUZZLE).map(member)).join(",");
        let value = |text: &str| serde_json::from_str::<serde_json::Value>(text).expect(&kept);
        assert_eq!(value(&bare), value(&format!("{{\"bank\": {opening}{valid}{closing}}}")));
    }
}

fn remove_records(value: &mut serde_json::Value, is_removed: &dyn Fn(usize) -> bool) {
    let stays = |member: &mut serde_json::Value| {
        remove_records(member, is_removed);
        member.get("solution").is_none() || !is_removed(member["id"].as_u64().unwrap() as usize)
    };
    match value {
        serde_json::Value::Array(items) => items.retain_mut(stays),
        serde_json::Value::Object(members) => members.retain(|_, member| stays(member)),
        _ => {}
    }
}

#[test]
#[cfg(feature = "parquet")]
fn parquet_gives_the_same_rows() {
    let mut rng = Rng::with_seed(41);
    for round in 0..100 {
        // Sometimes more rows than the sample and a batch take.
        let rows: Vec<_> = (0..if round % 25 == 0 { 150 } else { 1 })
            .flat_map(|_| random_rows(&mut rng, true))
            .collect();
        assert_eq!(check(&fixtures::parquet(&rows, &mut rng), false).unwrap().0, expected(&rows));
    }
}

#[test]
#[cfg(feature = "parquet")]
fn threads_change_nothing_that_is_read_of_parquet_sound_or_damaged() {
    let mut rng = Rng::with_seed(44);
    let file = tempfile::NamedTempFile::new().unwrap();
    let read_on = |threads: usize| {
        let mut options = Options::default();
        options.threads = threads.try_into().ok();
        read_input(Input::path(&file), options)
    };
    let mut broken_after_some_rows = 0;
    for _ in 0..4 {
        let rows = Vec::from_iter((0..300).flat_map(|_| random_rows(&mut rng, true)));
        let mut bytes = fixtures::parquet(&rows, &mut rng);
        std::fs::write(&file, &bytes).unwrap();
        let sound = read_on(1);
        assert_eq!(sound.split(' ').count(), rows.len());
        assert_eq!(read_on(12), sound);
        for at in [bytes.len() * 9 / 10, bytes.len() / 2] {
            rng.fill(&mut bytes[at..at + 200]);
            std::fs::write(&file, &bytes).unwrap();
            let damaged = read_on(1);
            assert_eq!(read_on(12), damaged);
            broken_after_some_rows += usize::from(damaged.contains(" error: "));
        }
    }
    assert!(broken_after_some_rows >= 3, "{broken_after_some_rows}");
}

#[test]
#[cfg(feature = "parquet")]
fn joined_parquet_files_are_refused() {
    let file = |board: &str, bytes| fixtures::parquet_row(1, board.as_bytes(), &vec![0xFF; bytes]);
    for (first, last) in [(0, 0), (5000, 0), (0, 5000)] {
        let joined = [file(PUZZLE, first), file(INVALID, last)].concat();
        assert!(check(&joined, false).unwrap_err().to_string().contains("files are joined"));
    }
}

#[test]
#[cfg(feature = "parquet")]
fn a_page_that_claims_too_much_is_refused_before_it_is_unpacked() {
    // In Thrift, a number is doubled and has seven bits to a byte.
    let number = |value: u64| {
        (0..5).map(move |at| ((2 * value) >> (7 * at)) as u8 & 0x7F | u8::from(at < 4) << 7)
    };
    let sound = fixtures::parquet_row(1, PUZZLE.as_bytes(), &[0xFF; 20_000]);
    for ([unpacked, packed, values], cause) in [
        ([300 << 20, 10_000, 1], "limit of 256 MiB"),
        ([200 << 20, 8, 1], "header is corrupt"),
        ([8, 8, 1 << 29], "more values than it can have"),
    ] {
        // The first page is the dictionary of the ids. Its header has two sizes, and then the count of its values.
        let rest = sound.strip_prefix(b"PAR1\x15\x04\x15\x10\x15\x10\x4C\x15\x02").unwrap();
        let mut bytes = b"PAR1\x15\x04".to_vec();
        for (mark, value) in [(&b"\x15"[..], unpacked), (b"\x15", packed), (b"\x4C\x15", values)] {
            bytes.extend(mark.iter().copied().chain(number(value)));
        }
        bytes.extend(rest);
        assert_matches(
            &check(&bytes, false).unwrap_err().to_string(),
            &format!("*{cause}*"),
            cause,
        );
    }
}

#[test]
#[cfg(feature = "parquet")]
fn values_of_parquet() {
    let board = spelled("$Z");
    let raw: Vec<u8> = board.bytes().map(|cell| cell - b'0').collect();
    for (puzzle, image) in [(board.as_bytes(), &vec![0xFF; 2 << 20][..]), (&raw, b"")] {
        let found = check(&fixtures::parquet_row(u64::MAX, puzzle, image), false).unwrap().0;
        assert_eq!(found, [format!("valid,{board},18446744073709551615")]);
    }
    let trouble = |bytes: &[u8]| check(bytes, false).unwrap_err().to_string();
    let long = board.clone() + &" ".repeat(1 << 20);
    assert!(trouble(&fixtures::parquet_row(1, long.as_bytes(), b"")).contains("1 MiB"));

    // In the footer, a column's codec follows its name.
    let mut brotli = fixtures::parquet_row(1, board.as_bytes(), b"");
    let name = brotli.windows(8).rposition(|bytes| bytes == b"puzzle\x15\0").unwrap();
    brotli[name + 7] = 8;
    assert!(trouble(&brotli).contains("Brotli"));
}

#[test]
fn numpy_gives_the_same_rows_with_solutions_from_a_second_file() {
    let mut rng = Rng::with_seed(42);
    for _ in 0..200 {
        let (rows, shift) = (random_rows(&mut rng, false), rng.u8(..2));
        let mut array = |board: fn(&Row) -> &Vec<u8>| {
            let boards: Vec<Vec<u8>> = rows
                .iter()
                .map(|row| board(row).iter().map(|digit| digit + shift).collect())
                .collect();
            fixtures::npy(&boards.iter().collect::<Vec<_>>(), &mut rng)
        };
        let puzzles = array(|row| row.puzzle.as_ref().unwrap());
        let solutions = array(|row| &row.solution);
        let mut found = Vec::new();
        let check = Check::new(Options::default())
            .solutions(Input::reader("y", &solutions[..]))
            .on_finding(|row| {
                found.push((row.status().name(), row.board().unwrap().digits().to_vec()));
                ControlFlow::Continue(())
            });
        check.run([Input::reader("x", &puzzles[..])]).unwrap();
        assert!(
            found.into_iter().eq(rows.into_iter().map(|row| (row.status, row.puzzle.unwrap())))
        );
    }
}

#[test]
fn a_cut_document_is_trouble_and_a_flipped_one_never_panics() {
    let mut rng = Rng::with_seed(43);
    for _ in 0..150 {
        let rows = random_rows(&mut rng, false);
        let spelling = Spelling::random(&mut rng);
        let mut documents = vec![
            fixtures::json(&rows, spelling, &mut rng).into_bytes(),
            fixtures::xml(&rows, spelling, &mut rng).into_bytes(),
            fixtures::npy(&rows.iter().map(|row| &row.solution).collect::<Vec<_>>(), &mut rng),
        ];
        #[cfg(feature = "parquet")]
        documents.push(fixtures::parquet(&rows, &mut rng));
        for mut bytes in documents {
            let is_one_value = !bytes.starts_with(b"{")
                || serde_json::from_slice::<serde_json::Value>(&bytes).is_ok();
            let cut = &bytes[..rng.usize(..bytes.len())];
            assert!(!is_one_value || check(cut, false).is_err(), "{}", cut.escape_ascii());
            for _ in 0..4 {
                let at = if rng.bool() {
                    rng.usize(..bytes.len())
                } else {
                    bytes.len() - rng.usize(1..300)
                };
                bytes[at] = rng.u8(..);
                let _ = check(&bytes, false);
            }
        }
    }
}

#[test]
fn records_of_json() {
    let deep =
        format!("[{{\"puzzle\": \"$P\", \"x\": {}\"\"{}}}]", "[".repeat(127), "]".repeat(127));
    let many = "{\"puzzle\": \"$P\"},\n".repeat(4000);
    assert_reads(&[
        ("{\n\"a\": \"$P\",\n\"b\": null,\n\"c\": \"$I\"\n}", "2:valid 3:missing 4:box"),
        (
            "[\n7,\n{\"id\": 1},\n{\"puzzle\": \"$P\"},\n{\"puzzle\": true}\n]",
            "2:length 3:missing 4:valid 5:length",
        ),
        (&format!("[\n{many}]\n5,3"), "*4001:valid 4003:length 4003:length"),
        ("{\"easy\": [\"$P\"], \"hard\": [\"$I\", \"\"]}", "1:valid 2:box 3:missing"),
        ("{\"data\": {\"puzzle\": \"$Q\", \"solution\": \"$S\"}}", "1:changed-clue"),
        (
            "{\"puzzle\": \"$P\"}\n{\"puzzle\": \"$\n\n{\"puzzle\": \"$I\", \"n\": NaN}\n",
            "1:valid 2:missing 4:box",
        ),
        ("[{\"a\": {\"puzzle\": \"$I\"}, \"puzzle\": \"$I\"}]", "1:box"),
        (
            "[{\"puzzle\": \"$P\", \"steps\": [\"$I\", \"$I\"]}]",
            "error: *'steps' holds puzzles too*",
        ),
        (
            &format!("[{many}{{\"puzzle\": \"$P\", \"b\": \"$I\"}}]"),
            "*4000:valid error: dump, line 4001: 'b' holds puzzles too*",
        ),
        (
            &format!("{{\"a\": [{many}1], \"b\": [{{\"cells\": \"$P\"}}]}}"),
            "*4000:valid 4001:length 4001:missing",
        ),
        ("[\n\"$P\",\n\"$Q\"\n\"$P\"]", "2:valid 3:valid error: dump, line 4: broken JSON*"),
        ("[\n\"$P\",\n\"$Q\",\n]", "2:valid 3:valid"),
        ("{\"puzzle\": {\"0\": \"$P\", \"1\": \"$I\"}}", "1:valid 2:box"),
        ("[{\"q\": \"$I\", \"prompt\": \"solve $I\"}]", "1:box"),
        (
            "{\n\"$I\": \"$S\",\n\"$P\": \"$S\",\n\"$Q\": \"$S\"\n}",
            "error: dump, line 2: a board stands in text*",
        ),
        ("{\"$P\": \"$S\"}\n{\"$P\": \"$S\"}\n", "1:valid 2:valid"),
        ("[\"$P\", \"$S\"]\n[\"$Q\", \"$S\"]\n[null, \"$S\"]\n", "1:valid 2:changed-clue 3:length"),
        (
            "[1, {\"a\": 2}, \"$P\"]\n[2, {}, \"$I\"]\n[3]\n[4, 0, \"$P\", \"$I\"]",
            "1:valid 2:box 3:missing error: dump, line 4: *holds puzzles too*",
        ),
        ("[\"$P\", \"$I\"]\n[\"$Q\", \"$P\"]\n", "error: *column 2 holds puzzles too*"),
        (&format!("[{{\"given\": \"{}\", \"cells\": \"$I\"}}]", "100".repeat(27)), "1:box"),
        (
            "{\"a\": \"$P\", \"b\": \"oops\", \"count\": 2, \"c\": \"$Q\"}",
            "1:valid 2:length 3:valid",
        ),
        (
            &format!(
                "[\"{}\"]",
                Vec::from_iter((0..9).map(|row| &INVALID[row * 9..][..9])).join("\\t\\r\\n")
            ),
            "1:box",
        ),
        (
            &format!("[[\"$P\"], [{}\"$P\"]]", "null,".repeat(500_000)),
            "1:valid error: *over 1 MiB of values*",
        ),
        (
            &"[{\"puzzle\": \"$P\"}, {\"puzzle\": \"$I\"}]\n".repeat(2),
            "1:valid 2:box 3:valid 4:box",
        ),
        (
            &format!("{0}{{\"puzzle\": [5, 3,\n0, 0, 7, 0, 0, 0]}}\n{0}", "{\"puzzle\": \"$P\"}\n"),
            "1:valid 2:missing 3:missing 4:valid",
        ),
        (&deep, "error: *128 levels"),
        (
            &format!(
                "[{{\"puzzle\": \"$P\"}},\n{{\"puzzle\": \"$P\", \"x\": \"{}\"}}]",
                "x".repeat(1 << 20)
            ),
            "1:valid error: dump, line 2: *1 MiB",
        ),
    ]);
}

#[test]
fn records_of_xml() {
    let rows: String =
        (0..9).map(|row| format!("<row>{}</row>", &INVALID[row * 9..][..9])).collect();
    assert_reads(&[
        ("<all>\n<name>x</name>\n<game data=\"$P\"/>\n<game/>\n</all>", "3:valid 4:missing"),
        ("<all>\n<p>$P</p>\n<p>$I</p>\n</all>", "2:valid 3:box"),
        (&format!("<all>\n<p>{rows}</p>\n<p>$P</p>\n</all>"), "2:box 3:valid"),
        (
            "<all><game data=\"$P\"/>\n<!-- $I --></all>",
            "1:valid warning: *a comment has a board*line 2",
        ),
        (
            "<!DOCTYPE a [<!ENTITY e \"$P\">]>\n<a><g d=\"$P\"/>\n<g d=\"&e;\"/></a>",
            "2:valid error: dump, line 3: the entity &e; is not read*",
        ),
        ("<all>\n<game data=\"$P\"/>\n</other>", "2:valid error: dump, line 3: broken XML*"),
        (&format!("{}<g d=\"$P\"/>", "<a>".repeat(200)), "error: *128 levels"),
    ]);
}

#[test]
fn boards_that_are_values_but_have_no_column_are_read_as_prose() {
    let two = |record: &str| [record.replace('B', "$P"), record.replace('B', "$I")];
    let in_xml = |record| format!("<all>\n{}\n</all>", two(record).join("\n"));
    let in_json = |record| format!("[\n{}\n]", two(record).join(",\n"));
    for document in [
        in_xml("<row><field name='id'>3</field><field name='puzzle'>B</field></row>"),
        in_xml("<dict><key>name</key><string>x</string><key>puzzle</key><string>B</string></dict>"),
        in_xml("<dict><key>puzzle</key><string>B</string><key>name</key><string>x</string></dict>"),
        in_json(r#"{"fields": [{"name": "id", "value": 3}, {"name": "puzzle", "value": "B"}]}"#),
    ] {
        assert_reads(&[(&document, "2:valid 3:box")]);
    }
    let level = "<key>puzzle</key><string>$I</string><key>name</key><string>x</string>";
    assert_reads(&[(&format!("<plist><dict>{level}</dict></plist>"), "1:box")]);
    let rows = in_xml("<tr><td>easy</td><td>$P</td><td>$S</td></tr>")
        .replacen("$P", "$Q", 1)
        .replace("</all>", "<tr><td>hard</td><td>$P</td><td>$S</td></tr></all>");
    assert_reads(&[(&rows, "2:changed-clue 3:valid 4:valid")]);
    let prompts = two(r#"{"prompt": "Please solve B for me."}"#).join("\n");
    assert_reads(&[(&prompts, "error: dump: no boards found")]);
}

#[test]
fn an_element_that_is_one_tag_is_closed_whatever_it_holds() {
    let mut options = Options::default();
    options.column = Some(Column::Name("data".into()));
    let text = "<all><old a='$Q' b='$I'/><games><game data='$P'/><game data='$I'/></games></all>";
    assert_eq!(read_with(text, options), "1:valid 2:box");
}

#[test]
fn grids_whose_cells_have_fixed_places() {
    let drawn = |board: &str, row: fn(&[String]) -> String| {
        let cells: Vec<String> =
            board.chars().map(|cell| cell.to_string().replace('.', " ")).collect();
        cells.chunks(9).map(|cells| row(cells) + "\n").collect::<String>()
    };
    let styles: [fn(&[String]) -> String; 4] = [
        |row| row.join(",").replace(' ', ""),
        |row| format!("|{}|", row.join("|")),
        |row| format!("|{}|", row.chunks(3).map(<[String]>::concat).collect::<Vec<_>>().join("|")),
        |row| {
            format!(
                "| {} |",
                row.chunks(3).map(|three| three.join(" ")).collect::<Vec<_>>().join(" | ")
            )
        },
    ];
    let sparse = ".".repeat(9) + &PUZZLE[9..];
    for row in styles {
        assert_reads(&[(
            &format!("{}\n{}", drawn(&sparse, row), drawn(INVALID, row)),
            "1:valid 11:box",
        )]);
    }
    let [sheet, ..] = styles;
    assert_reads(&[(
        &[PUZZLE, &sparse, INVALID].map(|board| drawn(board, sheet)).join(",,,,,,,,\n"),
        "1:valid 11:valid 21:box",
    )]);
}
