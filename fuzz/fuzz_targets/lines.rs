//! The layout finder with the table, grid and prose readers, against the careful path and the `csv` crate.
#![no_main]

use ninefold::{Column, Delimiter, Format, Options, SolutionColumn};
use ninefold_fuzz::{expanded, report};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [size, rest @ ..] = bytes else { return };
    let text = expanded(rest);
    let block_size = usize::from(*size) * 4 + 1;
    ninefold::internals::assert_fast_paths_agree(&text[..text.len() * 3 / 4], &text);
    report(&text, Options::default(), block_size).assert_notices_the_invalid_board(rest);
    let mut as_prose = Options::default();
    as_prose.format = Some(Format::Prose);
    report(&text, as_prose, block_size).assert_notices_the_invalid_board(rest);

    // Without comments, grids and byte-order marks, every record that is not empty is a row.
    if !text.iter().all(|byte| byte.is_ascii() && !b"#%/\x1A".contains(byte)) {
        return;
    }
    let table = [&b"puzzle,x\n"[..], &expanded(b"\x01,\n"), &text].concat();
    let mut options = Options::default();
    options.delimiter = Some(Delimiter::Byte(b','));
    options.solution = SolutionColumn::None;
    options.column = Some(Column::Name("puzzle".into()));
    let found = report(&table, options, block_size);
    let mut reader = csv::ReaderBuilder::new().flexible(true).from_reader(&table[..]);
    let is_a_row = |record: &csv::StringRecord| {
        record != vec!["puzzle", "x"]
            && record
                .iter()
                .any(|field| !field.trim_ascii().trim_matches('"').trim_ascii().is_empty())
    };
    let (all, rows) = reader
        .records()
        .map(Result::unwrap)
        .fold((0, 0), |(all, rows), record| (all + 1, rows + usize::from(is_a_row(&record))));
    let results = csv::Reader::from_reader(found.results.as_bytes()).records().count();
    assert!(
        found.trouble.is_some() || (rows..=all).contains(&results),
        "{results} rows for {rows} to {all} records"
    );
});
