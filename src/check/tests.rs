//! The pipeline's properties: no way of cutting, sharing or hurrying the work changes an answer.

mod cuts;
mod pairs;

use std::io::{Read, Write};
use std::num::NonZeroUsize;

use fastrand::Rng;

use crate::batch::Batch;
use crate::format::table::{self, Sample};
use crate::format::text::Parser;
use crate::format::tree;
use crate::internals::assert_fast_paths_agree;
use crate::stated::Stated;
use crate::testing::{obviously_valid, puzzle_of, random_board, random_grid, shuffled};
use crate::{Check, Column, Delimiter, Input, Kernel, Options, SolutionColumn, Status};

/// Hands out its bytes in reads of random length, and is sometimes interrupted.
struct Trickle<'a>(&'a [u8], Rng);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        if self.1.u8(..10) == 0 {
            return Err(std::io::ErrorKind::Interrupted.into());
        }
        let length = self.1.usize(1..200).min(buffer.len());
        self.0.read(&mut buffer[..length])
    }
}

#[derive(Debug, PartialEq)]
struct Report {
    results: String,
    kept: String,
    boards: u64,
    skipped_lines: u64,
    /// Without the name of the input.
    error: Vec<String>,
    warnings: usize,
    layouts: String,
}

fn report(input: Input, options: Options) -> Report {
    let mut results = Vec::new();
    let mut kept = Vec::new();
    let name = input.name().to_owned();
    let is_reported =
        |status: &&Status| options.rows == crate::Selection::All || **status != Status::Valid;
    let statuses: Vec<Status> = Status::ALL.iter().filter(is_reported).copied().collect();
    let (summary, errors) =
        match Check::new(options).results(&mut results).keep(&mut kept).run([input]) {
            Ok(summary) => (summary, Vec::new()),
            Err(error) => (*error.summary, error.errors),
        };
    let rows =
        csv::Reader::from_reader(&results[..]).records().map(Result::unwrap).collect::<Vec<_>>();
    for &status in &statuses {
        assert_eq!(
            rows.iter().filter(|row| row[1] == *status.name()).count() as u64,
            summary.count(status)
        );
    }
    assert_eq!(
        rows.len() as u64,
        statuses.iter().map(|&status| summary.count(status)).sum::<u64>()
    );
    Report {
        results: String::from_utf8(results).unwrap(),
        kept: kept.escape_ascii().to_string(),
        boards: summary.boards(),
        skipped_lines: summary.skipped_lines(),
        error: errors.iter().map(|error| error.to_string().replacen(&name, "", 1)).collect(),
        warnings: summary.warnings().len(),
        layouts: summary.inputs().iter().map(|input| input.layout()).collect(),
    }
}

/// Checks `text` in one block, then cut and shared in several ways, and requires one answer.
fn report_every_way(text: &[u8], options: &Options, rng: &mut Rng) -> Report {
    let plain = Options {
        threads: NonZeroUsize::new(1),
        block_size: Some(text.len() + 1),
        ..options.clone()
    };
    let expected = report(Input::reader("dump", text), plain);
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(text).unwrap();
    for block_size in [rng.usize(1..8), rng.usize(8..200), rng.usize(200..5000)] {
        let threads = NonZeroUsize::new(rng.usize(1..6));
        let kernel = rng.choice(Kernel::available());
        let input = if rng.bool() {
            Input::path(&file)
        } else {
            Input::reader("dump", Trickle(text, rng.fork()))
        };
        let found = report(
            input,
            Options { threads, kernel, block_size: Some(block_size), ..options.clone() },
        );
        assert_eq!(found, expected, "blocks of {block_size} on {}", text.escape_ascii());
    }
    expected
}

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a [u8] {
    choices[rng.usize(..choices.len())].as_bytes()
}

fn mutate(text: &mut Vec<u8>, times: usize, rng: &mut Rng) {
    let odd =
        ["\n", "\r", "\r\n", "\"", "\"\"", ",", ";", " ", "\t", "#", "x", "5", "\u{feff}", "é", ""];
    for _ in 0..times {
        let mut at = rng.usize(..=text.len());
        if rng.bool() {
            // The edges of fields are where the fast paths make their decisions.
            at += text[at..]
                .iter()
                .position(|byte| b",; \t\r\n\"".contains(byte))
                .map_or(0, |edge| edge + rng.usize(..2));
        }
        let end = (at + [0, 0, 1, 1, 1, 81][rng.usize(..6)]).min(text.len());
        text.splice(at..end, pick(rng, &odd).iter().copied());
    }
}

/// A table of one random shape, as regular as real ones are.
fn random_table(rng: &mut Rng) -> Vec<u8> {
    let separator = pick(rng, &[",", ",", ";", "\t", " ", "  ", ", "]);
    let line_end = pick(rng, &["\n", "\n", "\r\n", "\r"]);
    let shape = pick(
        rng,
        &[
            "p", "p", "ps", "sp", "ip", "ipsi", "ipi", "iip", "pk", "pks", "npn", "pn", "kp", "a",
            "ias", "sai", "c", "ic", "ci", "cs",
        ],
    );
    let quoted = pick(rng, &["", "", "", "ipskn", "p", "s", "in"]);
    let grid = random_grid(rng);
    let row_end = pick(rng, &["] [", "]\n ["]);
    let mut text = Vec::new();
    for _ in 0..rng.usize(1..120) {
        let solution = shuffled(&grid, rng);
        for (index, kind) in shape.iter().enumerate() {
            let field = match kind {
                b'p' if rng.u8(..10) == 0 => random_board(rng).to_vec(),
                b'p' => puzzle_of(&solution, 30, rng).to_vec(),
                b'a' | b'c' => {
                    let cells = puzzle_of(&solution, 30, rng)
                        .map(|cell| [if cell.is_ascii_digit() { cell } else { b'0' }]);
                    let cells = cells.each_ref().map(|cell| &cell[..]);
                    if *kind == b'c' {
                        cells.join(separator)
                    } else {
                        [
                            b"\"[",
                            &cells
                                .chunks(9)
                                .map(|row| row.join(&b' '))
                                .collect::<Vec<_>>()
                                .join(row_end)[..],
                            b"]\"",
                        ]
                        .concat()
                    }
                }
                b's' => solution.to_vec(),
                b'i' => rng.u32(..2000).to_string().into(),
                b'k' => b"k".to_vec(),
                _ => vec![b'n'; rng.usize(..40)],
            };
            let quote = pick(rng, &[if quoted.contains(kind) { "\"" } else { "" }]);
            text.extend([if index > 0 { separator } else { b"" }, quote, &field, quote].concat());
        }
        text.extend(line_end);
    }
    text
}

fn random_grids(grids: u64, rng: &mut Rng) -> Vec<u8> {
    let caption = pick(rng, &["", "\n", "Grid 7\n", "20240101\n", "\n+---+\n"]);
    let between_bands = pick(rng, &["", "\n", "---+---+---\n"]);
    let mut text = Vec::new();
    for _ in 0..grids {
        text.extend(caption);
        for (index, row) in random_board(rng)
            .map(|cell| if b"-*_".contains(&cell) { b'.' } else { cell })
            .chunks(9)
            .enumerate()
        {
            text.extend(
                [row, b"\n", if index == 2 || index == 5 { between_bands } else { b"" }].concat(),
            );
        }
    }
    text
}

#[test]
fn guessed_rows_are_the_rows_read_carefully() {
    let mut rng = Rng::with_seed(20);
    let (mut guessed, mut all) = (0, 0);
    for _ in 0..3000 {
        let sample = random_table(&mut rng);
        let mut text = sample.clone();
        mutate(&mut text, rng.usize(..6), &mut rng);
        guessed += assert_fast_paths_agree(&sample, &text).expect("the sample is a table");
        all += crate::lines::lines(&sample).filter(|line| line.content.len() > 80).count();
    }
    assert!(guessed * 2 > all, "only {guessed} of {all} rows took a fast path");
}

#[test]
fn each_fast_path_takes_its_shape() {
    let mut rng = Rng::with_seed(25);
    let spaced = |cells: &[u8], gap: &str| {
        cells.iter().map(|&cell| char::from(cell).to_string()).collect::<Vec<_>>().join(gap)
    };
    let shapes = [
        "$P",
        "$P,$S",
        "7,$P,$S,1.5",
        "ab $P  2",
        "\"7\",\"$P\"",
        "\"7\",\"$P\",\"$S\",1.5",
        "$C",
        "$C,3",
        "$W",
    ];
    for shape in shapes {
        let mut text = String::new();
        for _ in 0..200 {
            let grid = random_grid(&mut rng);
            let puzzle = puzzle_of(&grid, 30, &mut rng)
                .map(|cell| if cell.is_ascii_digit() { cell } else { b'0' });
            let places = [
                ("$P", &puzzle, ""),
                ("$S", &grid, ""),
                ("$C", &puzzle, ","),
                ("$W", &puzzle, " "),
            ];
            text += &places.iter().fold(format!("{shape}\n"), |row, (place, cells, gap)| {
                row.replace(place, &spaced(*cells, gap))
            });
        }
        let stated = Stated::default();
        let quick = table::layout_from_first_lines(text.as_bytes(), &stated);
        assert!(quick.is_some(), "{shape}");
        let (table, ..) =
            table::find(&Sample::best(text.as_bytes(), &stated), true, &stated).unwrap();
        let mut batch = Batch::of_text(text.as_bytes());
        table.parse(Kernel::best(), &mut batch);
        batch.judge(Kernel::best());
        assert_eq!(batch.verdicts.statuses, [Status::Valid; 200], "{shape}");
        assert!(batch.rows.careful_rows <= 2, "{shape}");
        assert_eq!(batch.rows.strided > 190, shape.starts_with("$P"), "{shape}");
    }
}

#[test]
fn the_first_rows_give_the_layout_that_the_whole_sample_does() {
    let (mut rng, mut shortcuts) = (Rng::with_seed(26), 0);
    for _ in 0..500 {
        let mut text = random_table(&mut rng);
        let stated = Stated::default();
        let damage = rng.usize(..2);
        mutate(&mut text, damage, &mut rng);
        if let Some(quick) = table::layout_from_first_lines(&text, &stated) {
            let plain = table::layout(&Sample::best(&text, &stated), true, &stated).unwrap();
            // One stray comma makes a list a table of one column, which is read the same.
            let [quick, plain] = [quick, plain].map(|it| {
                (
                    it.start,
                    it.description.plan.doubt.clone(),
                    (damage == 0).then_some(it.description.form),
                    Vec::from_iter(it.description.plan.checked().map(|it| it.column)),
                )
            });
            assert_eq!(quick, plain, "{}", text.escape_ascii());
            shortcuts += 1;
        }
    }
    assert!(shortcuts > 50);
}

#[test]
fn many_inputs_give_one_answer_on_any_threads_and_cuts() {
    let mut rng = Rng::with_seed(27);
    for _ in 0..40 {
        let folder = tempfile::tempdir().unwrap();
        let tables = [(); 4].map(|()| random_table(&mut rng));
        for index in 0..rng.usize(1..12) {
            let mut text = tables[rng.usize(..4)].clone();
            mutate(&mut text, rng.usize(..4), &mut rng);
            std::fs::write(folder.path().join(index.to_string()), text).unwrap();
        }
        let duplicates = rng.bool();
        let answer = |threads: usize, block_size: Option<usize>| {
            let mut results = Vec::new();
            let threads = NonZeroUsize::new(threads);
            let check =
                Check::new(Options { threads, block_size, duplicates, ..Options::default() });
            let inputs = [
                Input::path(&folder),
                Input::reader("piped", &tables[1][..]),
                Input::path(folder.path().join("0")),
            ];
            let (summary, errors) = match check
                .against(Input::reader("seen", &tables[0][..]))
                .results(&mut results)
                .run(inputs)
            {
                Ok(summary) => (summary, String::new()),
                Err(error) => (*error.summary.clone(), error.to_string()),
            };
            (
                String::from_utf8(results).unwrap(),
                summary.warnings().to_vec(),
                summary.skipped_lines(),
                errors,
            )
        };
        let expected = answer(1, None);
        for block_size in [rng.usize(1..200), rng.usize(200..5000)] {
            assert_eq!(answer(rng.usize(1..9), Some(block_size)), expected);
        }
    }
}

#[test]
fn a_line_end_at_the_edge_of_a_spelled_board_is_counted_on_every_path() {
    let board = format!("{:?}", [0; 81]);
    for row in [format!("\"{board}\r\n\";7\r\n"), format!("7,\"\n{board}\"\n")] {
        let text = row.repeat(5);
        assert_fast_paths_agree(text.as_bytes(), text.as_bytes()).unwrap();
    }
}

#[test]
fn rows_are_those_that_the_csv_crate_reads() {
    let mut rng = Rng::with_seed(21);
    let notes = [
        "",
        "plain",
        "5\" wide",
        "\"a,b\"",
        "\"two\nlines\"",
        "\"\r\n\r\n\"",
        "\"say \"\"hi\"\"\"",
        "\"a\"b\"",
        "\"\"",
    ];
    let options = Options {
        delimiter: Some(Delimiter::Byte(b',')),
        column: Some(Column::Name("puzzle".into())),
        solution: SolutionColumn::None,
        with_board: true,
        with_columns: vec![Column::Name("note".into())],
        ..Options::default()
    };
    for _ in 0..150 {
        let mut text = b"note,puzzle,more".to_vec();
        for row in 0..rng.usize(1..40) {
            let mut board = random_board(&mut rng);
            // Nothing but zeros at the end would make it a rounded number.
            board[80] = b'.';
            let quote = pick(&mut rng, &["", "", "\""]);
            let board = &board[..if row > 0 && rng.u8(..8) == 0 { rng.usize(1..81) } else { 81 }];
            let line_end = pick(&mut rng, &["\n", "\r\n", "\r", "\n\n"]);
            text.extend(
                [
                    line_end,
                    pick(&mut rng, &notes),
                    b",",
                    quote,
                    board,
                    quote,
                    b",",
                    pick(&mut rng, &notes),
                ]
                .concat(),
            );
        }
        text.extend(pick(&mut rng, &["", "\n", "\r\n", "\r"]));

        let found = report_every_way(&text, &options, &mut rng);
        let rows: Vec<_> = csv::Reader::from_reader(found.results.as_bytes())
            .records()
            .map(Result::unwrap)
            .collect();
        let records: Vec<_> =
            csv::Reader::from_reader(&text[..]).records().map(Result::unwrap).collect();
        assert_eq!(rows.len(), records.len());
        assert_eq!(found.error.is_empty(), found.results.contains(",valid,"), "{found:?}");
        for (row, record) in rows.iter().zip(records) {
            // The crate's position may lie before the line ends that precede the record.
            let from = record.position().unwrap().byte() as usize;
            let start =
                from + text[from..].iter().position(|byte| !b"\r\n".contains(byte)).unwrap();
            let line = String::from_utf8_lossy(&text[..start])
                .replace("\r\n", "\n")
                .matches(['\r', '\n'])
                .count()
                + 1;
            let (status, board) = match record[1].as_bytes().try_into() {
                Ok(cells) => (
                    if obviously_valid(cells) { "valid" } else { "invalid" },
                    record[1].replace(['0', '_', '-', '*'], "."),
                ),
                Err(_) => ("malformed", String::new()),
            };
            assert_eq!(
                [&row[0], &row[1], &row[5], &row[6]],
                [&line.to_string(), status, &board, record[0].trim()]
            );
        }
    }
}

#[test]
fn damaged_tables_give_one_answer_however_they_are_cut() {
    let mut rng = Rng::with_seed(22);
    for _ in 0..150 {
        let mut text = random_table(&mut rng);
        text.extend_from_within(..text.len() / 3);
        mutate(&mut text, rng.usize(..12), &mut rng);
        let options = Options {
            duplicates: rng.bool(),
            unique_solution: rng.u8(..4) == 0,
            ..Options::default()
        };
        let all = report_every_way(&text, &options, &mut rng);
        let problems = report(
            Input::reader("dump", &text[..]),
            Options { rows: crate::Selection::Problems, ..options },
        );
        let not_valid = all.results.lines().filter(|row| !row.contains(",valid,"));
        assert!(problems.results.lines().eq(not_valid));
    }
}

#[test]
fn damaged_grids_give_one_answer_however_they_are_cut() {
    let mut rng = Rng::with_seed(23);
    for _ in 0..150 {
        let grids = rng.u64(1..12);
        let mut text = random_grids(grids, &mut rng);
        let damage = rng.usize(..4);
        mutate(&mut text, damage, &mut rng);
        let found = report_every_way(&text, &Options::default(), &mut rng);
        assert!(
            damage > 0 || (found.boards == grids && !found.results.contains("malformed")),
            "{found:?}"
        );
    }
}

#[test]
fn random_bytes_never_panic_and_every_line_is_accounted_for() {
    let mut rng = Rng::with_seed(24);
    let pieces = [
        ",", ",", ";", " ", "\t", "|", "\n", "\n", "\r", "#", "[", "]", "\"", "sep=", "puzzle",
        "solution", "4.3E+78", "-----",
    ];
    let mut complete = 0;
    for _ in 0..3000 {
        let mut text = Vec::new();
        for _ in 0..rng.usize(..60) {
            let board = random_board(&mut rng);
            match rng.u8(..12) {
                0 | 1 => text.extend(board),
                2 => text.extend(&board[..rng.usize(..81)]),
                3 => text.extend([&board[..9], b"\n"].concat().repeat(rng.usize(..12))),
                4 => text.extend(board.iter().skip(rng.usize(..3)).flat_map(|&cell| [cell, b','])),
                5 => text.push(rng.u8(..)),
                _ => text.extend(pick(&mut rng, &pieces)),
            }
        }
        let found = report(
            Input::reader("dump", &text[..]),
            Options { threads: NonZeroUsize::new(1), ..Options::default() },
        );
        let is_table = !found.layouts.contains("grids");
        if found.error.iter().all(|it| it.contains("nothing to write"))
            && is_table
            && !text.contains(&b'"')
        {
            assert_eq!(
                found.boards + found.skipped_lines,
                crate::lines::lines(&text).count() as u64
            );
            complete += 1;
        }
    }
    assert!(complete > 100, "only {complete} were read to their ends");
}

#[test]
fn a_panic_in_a_closure_reaches_the_caller_instead_of_hanging() {
    let text = format!("{}\n", ".".repeat(81)).repeat(500);
    let options =
        Options { threads: NonZeroUsize::new(4), block_size: Some(100), ..Options::default() };
    let check = Check::new(options).on_finding(|_| std::panic::resume_unwind(Box::new(())));
    let run = std::panic::AssertUnwindSafe(|| check.run([Input::reader("dump", text.as_bytes())]));
    assert!(std::panic::catch_unwind(run).is_err());
}

#[test]
fn damaged_documents_give_one_answer_however_they_are_cut() {
    let mut rng = Rng::with_seed(29);
    let shapes = [
        ["[", "\"$\"", ",", "]"],
        ["", "{\"n\": 12, \"puzzle\": [@]}", "\n", "\n"],
        [
            "{\"v\": 1, \"a\": [\r\n",
            "{\"puzzle\": \"$\", \"t\": \"\\u00e9\"}",
            ",\r\n",
            "], \"b\": [null]}",
        ],
        ["", "[7, \"$\", \"easy\"]", "\n", "\n"],
        ["[{\"all\": [", "[@]", "]},\n{\"all\": [", "]}]\n"],
        ["<a>\n<b>", "<g d=\"$\"/>", "\n", "</b></a>"],
        ["<a><b>", "<g><p>$</p>\r\n<n>é &amp;</n></g>", "</b><!-- c --><b>", "</b></a>\n"],
    ];
    for _ in 0..300 {
        let [open, record, between, close] = shapes[rng.usize(..shapes.len())];
        let count = rng.usize(1..25);
        let record = |_| {
            let board = crate::Board::from_cells(&random_board(&mut rng));
            record.replace('$', &board.to_string()).replace("[@]", &format!("{:?}", board.digits()))
        };
        let mut text =
            format!("{open}{}{close}", (0..count).map(record).collect::<Vec<_>>().join(between))
                .into_bytes();
        let damage = rng.usize(..3);
        mutate(&mut text, damage, &mut rng);
        let found = report_every_way(&text, &Options::default(), &mut rng);
        assert!(
            damage > 0
                || (found.boards == count as u64
                    && found.error.is_empty() == found.results.contains(",valid,")),
            "{found:?}"
        );
    }
}

/// A container is parsed whole up to the limit for a record, so only a longer one is ever cut.
#[test]
fn a_long_container_is_kept_alike_wherever_a_block_ends() {
    let valid = crate::testing::THREE_BOARDS[0];
    let invalid = format!("55{}", &valid[2..]);
    // Each has a start, a record, what stays after it, what stands before the next record, and an end.
    let shapes = [
        ["<a>", "<g>\n<p>$</p></g>", "loose text", "\n ", "</a>"],
        ["<a>", "<g>\n<p>$</p></g>", "<![CDATA[text ]]><!-- c -->", "\n ", "</a>"],
        ["{\"all\": [", "{\n\"p\": \"$\"}", "", ",\n ", "]}"],
    ];
    for [open, record, stays, gap, close] in shapes {
        let kept = record.replace('$', valid) + stays;
        let pair = [&kept, gap, &record.replace('$', &invalid)].concat();
        let count = 3 * crate::limits::MAX_ROW / pair.len();
        let [text, kept] =
            [pair, kept].map(|it| [open, &vec![it; count].join(gap), close].concat());
        let [whole, cut] = [text.len() + 1, 37].map(|size| {
            let options = Options { block_size: Some(size), ..Options::default() };
            report(Input::reader("dump", text.as_bytes()), options)
        });
        assert!(whole.kept == kept.as_bytes().escape_ascii().to_string(), "{open}{record}{stays}");
        assert!(cut == whole, "{open}{record}{stays}");
    }
}

#[test]
fn a_block_may_end_among_the_comments_of_json_lines() {
    let mut rng = Rng::with_seed(69);
    let options = Options { format: Some(crate::Format::JsonLines), ..Options::default() };
    let record = format!("{{\"p\": \"{}\"}}", crate::testing::THREE_BOARDS[0]);
    for comments in [" # one\n# and then another one\n", "\n/* on\nseveral\nshort\nlines */\n"] {
        let text = [&record, comments].concat().repeat(30);
        for _ in 0..10 {
            assert_eq!(report_every_way(text.as_bytes(), &options, &mut rng).boards, 30);
        }
    }
}

#[test]
fn a_dropped_json_line_takes_its_comma_and_no_other_line_end() {
    let mut rng = Rng::with_seed(63);
    let board =
        crate::Board::from_cells(&puzzle_of(&random_grid(&mut rng), 30, &mut rng)).to_string();
    let [valid, invalid] =
        [&board[..2], "55"].map(|start| format!(r#"{{"p": "{start}{}"}}"#, &board[2..]));
    for (text, kept) in [
        ("V\nV\n,X\nV\n", "V\nV\nV\n"),
        ("V\nV,\nX\nV\n", "V\nV\nV\n"),
        ("V\nV\n,{broken\nV\n", "V\nV\nV\n"),
        ("V\nV\n,{broken", "V\nV\n"),
    ] {
        let [text, kept] = [text, kept].map(|it| it.replace('V', &valid).replace('X', &invalid));
        let found = report_every_way(text.as_bytes(), &Options::default(), &mut rng);
        assert_eq!(found.kept, kept.as_bytes().escape_ascii().to_string());
    }
}

#[test]
fn flat_records_are_read_as_the_walk_reads_them() {
    let mut rng = Rng::with_seed(61);
    let shapes = [
        ["", r#"{"id": #, "puzzle": "$", "note": ~}"#, "\n", "\n"],
        ["", r#"{"note":~,"puzzle":[@],"id":#}"#, "\r\n", ""],
        ["[", r#"{ "id": #, "note": ~, "puzzle": "$" }"#, ", ", "]"],
        ["{\"all\": [\n", r#"{"id": #, "puzzle": " $", "note": ~}"#, ",\n\n  ", "]}"],
        ["<a>\n", r##"<g id="#" puzzle="$" note=~ />"##, "\n", "</a>"],
        ["[\n", "{\n\t\"id\": #,\r\n\t\"puzzle\": [@],\n\t\"note\": ~\n}", ",\n", "\n]"],
        ["<a>", "<g><id>#</id><puzzle> $</puzzle><note>~</note></g>", "", "</a>"],
        ["<a>\n", "<g id=\"#\">\n  <note>~</note>\n  <puzzle>$</puzzle>\n</g>", "\n", "</a>"],
    ];
    for round in 0..800 {
        let [open, record, between, close] = shapes[round % shapes.len()];
        let notes = [
            r#""""#,
            r#""a b""#,
            r#""&amp;""#,
            r#""\\""#,
            "null",
            "true",
            "-1.5e3",
            "0.12345678901234",
        ];
        let record = |index: usize| {
            let board = crate::Board::from_cells(&random_board(&mut rng));
            let note = notes[rng.usize(..if open.starts_with('<') { 4 } else { notes.len() })];
            let digits = format!("{:?}", board.digits());
            let record = record.replace('#', &index.to_string()).replace('~', note);
            record.replace('$', &board.to_string()).replace("[@]", &digits)
        };
        let records = Vec::from_iter((0..30).map(record));
        let mut text = format!("{open}{}{close}", records.join(between)).into_bytes();
        let stated = Stated::default();
        let syntax = tree::sniff(&text, &stated).unwrap();
        let mut batch = Batch::of_text(&text);
        tree::layout(&text, true, syntax, &stated)
            .unwrap()
            .parser
            .parse(Kernel::best(), &mut batch);
        assert_eq!(batch.rows.count(), 30);
        assert!(batch.rows.careful_rows < 28 || Kernel::best() == Kernel::SCALAR);

        mutate(&mut text, rng.usize(..3), &mut rng);
        let carried =
            ["id", "note"][..rng.usize(..3)].iter().map(|it| crate::Column::Name(it.to_string()));
        let options = Options { with_columns: carried.collect(), ..Options::default() };
        let [plain, fast] = [Kernel::SCALAR, Kernel::best()].map(|kernel| {
            report(
                Input::reader("dump", &text[..]),
                Options { kernel: Some(kernel), ..options.clone() },
            )
        });
        assert_eq!(fast, plain, "{}", text.escape_ascii());
    }
}

#[test]
fn prose_gives_one_answer_however_it_is_cut() {
    let mut rng = Rng::with_seed(30);
    let glue = [
        " and then ",
        "\n\nNext:\n",
        "\r\n```\r\n",
        "\", \"id\": 7, \"grid\": \"",
        " **is** it.\n",
    ];
    let rows = |text: &[u8], block_size: usize, threads: usize| {
        let options = Options {
            format: Some(crate::Format::Prose),
            with_board: true,
            block_size: Some(block_size),
            threads: NonZeroUsize::new(threads),
            ..Options::default()
        };
        let mut results = Vec::new();
        let summary =
            Check::new(options).results(&mut results).run([Input::reader("text", text)]).ok();
        (String::from_utf8(results).unwrap(), summary.map(|it| (it.boards(), it.skipped_lines())))
    };
    for _ in 0..200 {
        let (mut text, count) = (Vec::new(), rng.u64(1..12));
        for _ in 0..count {
            let board =
                crate::testing::puzzle_of(&crate::testing::random_grid(&mut rng), 40, &mut rng);
            text.extend_from_slice(b"Take this:");
            text.extend_from_slice(pick(&mut rng, &glue));
            text.extend(
                crate::testing::spelled(crate::Size::NINE, &board, "0", rng.u64(..)).bytes(),
            );
            text.extend_from_slice(pick(&mut rng, &glue));
        }
        let damage = rng.usize(..3);
        mutate(&mut text, damage, &mut rng);
        let expected = rows(&text, text.len() + 1, 1);
        assert!(
            damage > 0 || expected.1.is_some_and(|(boards, _)| boards == count),
            "{}",
            text.escape_ascii()
        );
        for block_size in [rng.usize(1..8), rng.usize(8..200), rng.usize(200..2000)] {
            assert_eq!(
                rows(&text, block_size, 3),
                expected,
                "{block_size}: {}",
                text.escape_ascii()
            );
        }
    }
}

#[test]
fn what_follows_a_board_is_read_alike_wherever_a_block_starts() {
    let mut rng = Rng::with_seed(31);
    let board = crate::testing::THREE_BOARDS[0];
    let grid: String = (0..9).map(|row| format!("{}\n", &board[row * 9..][..9])).collect();
    let (spaced, escaped) = (board.replace("", " "), grid.replace('\n', "\\n\\u2502"));
    let pieces = [
        board,
        &grid,
        &grid,
        &grid[10..],
        &escaped,
        "<br>",
        "\", \"a\": \"",
        &spaced,
        "\n",
        " ",
        ". ",
        "**",
        "/a",
        "!",
        "7",
        "[",
        "]",
        "\"",
    ];
    let rows = |text: &[u8], format: crate::Format, block_size: usize| {
        let options =
            Options { format: Some(format), block_size: Some(block_size), ..Options::default() };
        let mut results = Vec::new();
        let _ = Check::new(options).results(&mut results).run([Input::reader("text", text)]);
        String::from_utf8(results).unwrap()
    };
    for _ in 0..3000 {
        let text: Vec<u8> = (0..12).flat_map(|_| pick(&mut rng, &pieces)).copied().collect();
        let size = rng.usize(20..200);
        let format = if rng.bool() { crate::Format::Prose } else { crate::Format::Grids };
        let [cut, whole] = [size, 1 << 20].map(|size| rows(&text, format, size));
        assert_eq!(cut, whole, "{format:?} in blocks of {size}: {}", text.escape_ascii());
    }
}

#[test]
fn cells_in_markup_are_read_alike_wherever_a_block_starts() {
    let mut rng = Rng::with_seed(33);
    let options = Options { format: Some(crate::Format::Prose), ..Options::default() };
    for _ in 0..100 {
        let mut text = Vec::new();
        for _ in 0..4 {
            let cell = rng.choice(["#u8, ", "<td id=\"c\">#</td>", "- #\n", "#%2C", "#:"]).unwrap();
            let cells = crate::testing::THREE_BOARDS[0].replace('.', "0");
            text.extend(
                cells.chars().flat_map(|it| cell.replace('#', &it.to_string()).into_bytes()),
            );
            text.extend_from_slice(pick(&mut rng, &["\n\n", " and so on, and on; ", "\n</p>\n"]));
        }
        mutate(&mut text, rng.usize(..3), &mut rng);
        let rows = |block_size| {
            let options = Options { block_size: Some(block_size), ..options.clone() };
            report(Input::reader("text", &text[..]), options)
        };
        assert_eq!(rows(rng.usize(20..400)), rows(1 << 20), "{}", text.escape_ascii());
    }
}

#[test]
fn text_after_the_root_of_an_xml_document_is_not_split_by_a_cut() {
    let board = crate::testing::THREE_BOARDS[0];
    let text = format!("<g d=\"{board}\"/> and {board} too <g d=\"{board}\"/>");
    let found = report_every_way(text.as_bytes(), &Options::default(), &mut Rng::with_seed(32));
    assert!(found.error.concat().contains("would get no row"), "{found:?}");
}

#[test]
fn a_board_in_the_name_of_an_xml_record_is_a_doubt_on_every_path() {
    let board = crate::testing::THREE_BOARDS[0];
    let record = format!("<g{board} d=\"{board}\"/>\n");
    let text = format!("<a><g d=\"x\"/>\n{record}{record}<!-- Nothing more follows here. --></a>");
    let [plain, fast] = [Kernel::SCALAR, Kernel::best()].map(|kernel| {
        let options = Options { kernel: Some(kernel), ..Options::default() };
        report(Input::reader("dump", text.as_bytes()), options)
    });
    assert!(plain.error.concat().contains("would get no row"), "{plain:?}");
    assert_eq!(fast, plain);
}
