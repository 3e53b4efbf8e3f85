//! Files that pyarrow, Polars, fastparquet and NumPy wrote themselves. `tests/written/make.py` made them.

use ninefold::Column;

use super::*;

/// The results of a file in `tests/written/`, without their header and details.
fn results(name: &str, carried: &[&str]) -> String {
    let mut options = Options::default();
    options.with_board = true;
    options.with_columns = carried.iter().map(|&name| Column::Name(name.into())).collect();
    options.column = carried.first().map(|_| Column::Name("puzzle".into()));
    let mut said = Vec::new();
    let check = Check::new(options).on_finding(|row| {
        let carried = (0..)
            .map_while(|nth| row.carried(nth))
            .map(|value| format!(" {}", value.escape_ascii()));
        let board = row.board().map(|board| board.to_string()).unwrap_or_default();
        said.push(format!("{} {board}{}", row.status(), carried.collect::<String>()));
        ControlFlow::Continue(())
    });
    match check.run([Input::path(format!("{}/tests/written/{name}", env!("CARGO_MANIFEST_DIR")))]) {
        Ok(summary) => said.extend(summary.warnings().iter().map(ToString::to_string)),
        Err(incomplete) => said.push(incomplete.to_string()),
    }
    said.join(", ")
}

#[test]
fn numpy_arrays() {
    for name in ["bytes.npy", "fortran-floats.npy", "strings.npy", "set.npz:x"] {
        assert_eq!(results(name, &[]), spelled("valid $Q, invalid $I"), "{name}");
    }
    assert_matches(&results("one-hot.npy", &[]), "*one-hot*", "one-hot.npy");
}

#[test]
#[cfg(feature = "parquet")]
fn parquet_and_arrow_files() {
    for name in ["small-pages.parquet", "fastparquet.parquet", "polars.arrow"] {
        assert_eq!(results(name, &[]), spelled("valid $Q, malformed , invalid $I"), "{name}");
    }
    let expected = spelled("valid $Q 00000000-0000-0000-0000-0000000000ff 1e-60*");
    assert_matches(&results("columns.parquet", &["id", "loss"]), &expected, "columns.parquet");
}

#[test]
#[cfg(feature = "parquet")]
fn binary_files_have_no_lines_and_parquet_counts_the_bytes_of_whole_boards() {
    let summary = |name: &str| {
        let path = format!("{}/tests/written/{name}", env!("CARGO_MANIFEST_DIR"));
        Check::new(Options::default()).run([Input::path(path)]).unwrap()
    };
    assert_eq!(summary("bytes.npy").skipped_lines(), 0);
    assert_eq!(summary("fastparquet.parquet").bytes(), 3 * 81);
}
