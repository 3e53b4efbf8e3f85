//! Writes the same rows in every format.

use fastrand::Rng;

use super::{pick, spelled};

/// A puzzle and its solution as digits, or a row that has lost its puzzle.
pub struct Row {
    pub puzzle: Option<Vec<u8>>,
    pub solution: Vec<u8>,
    pub status: &'static str,
}

fn digits(template: &str) -> Vec<u8> {
    spelled(template).bytes().map(|cell| cell.saturating_sub(b'0')).collect()
}

/// Most are valid, as in any real dump.
pub fn random_rows(rng: &mut Rng, may_lose_boards: bool) -> Vec<Row> {
    let count = rng.usize(6..30);
    let row = |index: usize| {
        let (puzzle, status) = match if index.is_multiple_of(3) { rng.u8(..4) } else { 9 } {
            0 => (Some("$I"), "invalid"),
            1 => (Some("$Q"), "bad-solution"),
            2 if may_lose_boards => (None, "malformed"),
            _ => (Some("$P"), "valid"),
        };
        Row { puzzle: puzzle.map(digits), solution: digits("$S"), status }
    };
    (0..count).map(row).collect()
}

/// One way to write a board.
#[derive(Clone, Copy)]
pub struct Spelling {
    form: &'static str,
    blank: &'static str,
}

impl Spelling {
    pub fn random(rng: &mut Rng) -> Spelling {
        let form = pick(rng, &["plain", "plain", "spaced", "lines", "flat", "nested"]);
        let blank = match form {
            "flat" | "nested" => pick(rng, &["0", "null", "-1", "tokens"]),
            "plain" => pick(rng, &["0", ".", "x", "?"]),
            _ => pick(rng, &["0", ".", "-1", "+", "tokens"]),
        };
        Spelling { form, blank }
    }

    pub fn text(self, board: &[u8]) -> String {
        let cell = |&digit: &u8| match (self.blank, digit) {
            ("tokens", _) => (digit + 1).to_string(),
            (blank, 0) => blank.into(),
            _ => digit.to_string(),
        };
        let cells: Vec<String> = board.iter().map(cell).collect();
        let rows = |gap: &str| cells.chunks(9).map(|row| row.join(gap)).collect::<Vec<_>>();
        match self.form {
            "plain" => cells.concat(),
            "spaced" => cells.join(" "),
            "lines" => rows(" ").join("\n"),
            "flat" => format!("[{}]", cells.join(",")),
            _ => format!("[[{}]]", rows(", ").join("], [")),
        }
    }

    fn json(self, board: Option<&Vec<u8>>) -> String {
        let text = board.map(|board| self.text(board));
        text.map_or(
            "null".into(),
            |text| if text.starts_with('[') { text } else { format!("{text:?}") },
        )
    }
}

pub fn csv(rows: &[Row], spelling: Spelling) -> String {
    let line = |(id, row): (usize, &Row)| {
        let puzzle = row.puzzle.as_ref().map(|puzzle| spelling.text(puzzle)).unwrap_or_default();
        format!("{id},\"{puzzle}\",\"{}\"\n", spelling.text(&row.solution))
    };
    rows.iter().enumerate().map(line).fold("id,puzzle,solution\n".into(), |text, line| text + &line)
}

/// JSON Lines, or a document with the records in one of several nestings.
pub fn json(rows: &[Row], spelling: Spelling, rng: &mut Rng) -> String {
    let nesting = pick(rng, &["lines", "sequence", "list", "wrapped", "groups", "map"]);
    let record = pick(
        rng,
        &[
            r#"{"id": #, "puzzle": P, "solution": S}"#,
            r#"{"solution":S,"info":{"tags":["a"],"puzzle":P},"id":#}"#,
        ],
    );
    let gap = pick(rng, &["", " ", "\n  ", "\r\n"]);
    let record = |(id, row): (usize, &Row)| {
        let key = if nesting == "map" { format!("\"level {id}\": ") } else { String::new() };
        key + &record
            .replace('#', &id.to_string())
            .replace('P', &spelling.json(row.puzzle.as_ref()))
            .replace('S', &spelling.json(Some(&row.solution)))
    };
    let records: Vec<String> = rows.iter().enumerate().map(record).collect();
    let joined = |records: &[String]| format!("{gap}{}{gap}", records.join(&format!(",{gap}")));
    match nesting {
        "lines" => records.join("\n") + "\n",
        "sequence" => records.join("\n").replace("{\"", "{\n\""),
        "list" => format!("[{}]", joined(&records)),
        "wrapped" => format!(
            r#"{{"size": 9, "meta": {{"id": 1}}, "data": {{"all": [{}]}}, "end": [1]}}"#,
            joined(&records)
        ),
        "groups" => format!(
            r#"[{{"name": "easy", "levels": [{}]}}, {{"levels": [{}]}}]"#,
            joined(&records[..3]),
            joined(&records[3..])
        ),
        _ => format!("{{{}}}", joined(&records)),
    }
}

pub fn xml(rows: &[Row], spelling: Spelling, rng: &mut Rng) -> String {
    let record = pick(
        rng,
        &[
            r##"<game id="#" puzzle="P" solution='S'/>"##,
            "<game><id>#</id> <puzzle>P</puzzle><solution><![CDATA[S]]></solution></game>",
        ],
    );
    let gap = pick(rng, &["", "\n  ", "\r\n"]);
    let record = |(id, row): (usize, &Row)| {
        let puzzle = row.puzzle.as_ref().map(|puzzle| spelling.text(puzzle)).unwrap_or_default();
        gap.to_owned()
            + &record
                .replace('#', &id.to_string())
                .replace('P', &puzzle)
                .replace('S', &spelling.text(&row.solution))
    };
    let records: Vec<String> = rows.iter().enumerate().map(record).collect();
    format!(
        "<?xml version=\"1.0\"?>\n<bank><name>R &amp; D</name><easy>{}</easy><!-- next --><hard>{}</hard></bank>",
        records[..3].concat(),
        records[3..].concat()
    )
}

pub fn npy(boards: &[&Vec<u8>], rng: &mut Rng) -> Vec<u8> {
    let element = pick(rng, &["|u1", "<i2", ">i4", "<i8", ">f4", "<f8"]);
    let is_square = rng.bool();
    let is_fortran = rng.bool();
    let shape =
        pick(rng, if is_square { &["9, 9", "9, 9, 1", "1, 9, 9"] } else { &["81", "81, 1"] });
    let order = if is_fortran { "True" } else { "False" };
    let header = format!(
        "{{'descr': '{element}', 'fortran_order': {order}, 'shape': ({}, {shape}), }}",
        boards.len()
    );
    let mut bytes = [b"\x93NUMPY\x01\0\x76\0", format!("{header:117}\n").as_bytes()].concat();
    for at in 0..boards.len() * 81 {
        let (board, cell) =
            if is_fortran { (at % boards.len(), at / boards.len()) } else { (at / 81, at % 81) };
        let digit =
            boards[board][if is_fortran && is_square { cell % 9 * 9 + cell / 9 } else { cell }];
        bytes.extend(match element {
            "|u1" => vec![digit],
            "<i2" => i16::from(digit).to_le_bytes().into(),
            ">i4" => i32::from(digit).to_be_bytes().into(),
            "<i8" => i64::from(digit).to_le_bytes().into(),
            ">f4" => f32::from(digit).to_be_bytes().into(),
            _ => f64::from(digit).to_le_bytes().to_vec(),
        });
    }
    bytes
}

/// The puzzles as strings in a struct, and the solutions as lists of lists.
#[cfg(feature = "parquet")]
pub fn parquet(rows: &[Row], rng: &mut Rng) -> Vec<u8> {
    use parquet::basic::Compression;
    use parquet::data_type::{ByteArrayType, Int32Type};
    use parquet::file::properties::{WriterProperties, WriterVersion};
    let schema = "message bank {
        required int32 id;
        required group info { optional binary puzzle (STRING); }
        required group solution (LIST) { repeated group list {
            required group element (LIST) { repeated group list { required int32 element; } }
        } }
    }";
    let codecs = [
        Compression::UNCOMPRESSED,
        Compression::SNAPPY,
        Compression::LZ4_RAW,
        Compression::GZIP(Default::default()),
        Compression::ZSTD(Default::default()),
    ];
    let version = if rng.bool() { WriterVersion::PARQUET_1_0 } else { WriterVersion::PARQUET_2_0 };
    let properties = WriterProperties::builder()
        .set_compression(codecs[rng.usize(..5)])
        .set_writer_version(version)
        .set_write_batch_size(1)
        .set_data_page_row_count_limit(rng.usize(1..20))
        .set_dictionary_enabled(rng.bool());
    let schema = parquet::schema::parser::parse_message_type(schema).unwrap();
    let mut writer = parquet::file::writer::SerializedFileWriter::new(
        Vec::new(),
        schema.into(),
        properties.build().into(),
    )
    .unwrap();
    let plain = Spelling { form: "plain", blank: "0" };
    let size = rng.usize(1..=rows.len());
    for (group, rows) in rows.chunks(size).enumerate() {
        let ids: Vec<i32> = (0..rows.len()).map(|row| (group * size + row) as i32).collect();
        let puzzles: Vec<_> = rows
            .iter()
            .filter_map(|row| Some(plain.text(row.puzzle.as_ref()?).into_bytes().into()))
            .collect();
        let present: Vec<i16> = rows.iter().map(|row| row.puzzle.is_some().into()).collect();
        let cells: Vec<i32> =
            rows.iter().flat_map(|row| &row.solution).map(|&digit| digit.into()).collect();
        let repetitions: Vec<i16> =
            (0..cells.len()).map(|at| i16::from(at % 81 > 0) + i16::from(at % 9 > 0)).collect();
        let mut group = writer.next_row_group().unwrap();
        for index in 0..3 {
            let mut column = group.next_column().unwrap().unwrap();
            let written = match index {
                0 => column.typed::<Int32Type>().write_batch(&ids, None, None),
                1 => column.typed::<ByteArrayType>().write_batch(&puzzles, Some(&present), None),
                _ => column.typed::<Int32Type>().write_batch(
                    &cells,
                    Some(&vec![2; cells.len()]),
                    Some(&repetitions),
                ),
            };
            written.and_then(|_| column.close()).unwrap();
        }
        group.close().unwrap();
    }
    writer.into_inner().unwrap()
}

/// One row, unpacked, with an unsigned id.
#[cfg(feature = "parquet")]
pub fn parquet_row(id: u64, puzzle: &[u8], image: &[u8]) -> Vec<u8> {
    use parquet::data_type::{ByteArrayType, Int64Type};
    use parquet::file::writer::SerializedFileWriter;
    let schema = "message bank {
        required int64 id (INTEGER(64, false));
        required binary puzzle;
        required binary image;
    }";
    let schema = parquet::schema::parser::parse_message_type(schema).unwrap();
    let mut writer = SerializedFileWriter::new(Vec::new(), schema.into(), <_>::default()).unwrap();
    let mut group = writer.next_row_group().unwrap();
    for bytes in [None, Some(puzzle), Some(image)] {
        let mut column = group.next_column().unwrap().unwrap();
        let written = match bytes {
            None => column.typed::<Int64Type>().write_batch(&[id.cast_signed()], None, None),
            Some(it) => column.typed::<ByteArrayType>().write_batch(&[it.into()], None, None),
        };
        written.and_then(|_| column.close()).unwrap();
    }
    group.close().unwrap();
    writer.into_inner().unwrap()
}
