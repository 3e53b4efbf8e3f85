//! The native part of the Python package. It fills in the library's options, calls it, and hands its columns
//! over as flat arrays. Shapes, documentation and the public names are the Python layer's.

#[allow(unsafe_code)]
mod ffi;
mod running;
mod settings;
mod source;

use std::io::Write;
use std::path::PathBuf;

use ninefold::{
    Boards, Check, Difficulty, Extract, Incomplete, Input, Matching, Options, Place, Reason,
    Results, Status, Summary,
};
use numpy::{IntoPyArray, PyArray1, PyArrayDyn, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use running::{exception, run, run_on_files};
use settings::Settings;
use source::{Source, Texts};

/// Up to so many cells take less time to check than a thread takes to start, or little more.
const FEW_CELLS: usize = 4096 * 81;
/// So many 9x9 boards can be solved or put in canonical form in that time.
const FEW_TO_SOLVE: usize = 16;

fn is_quick(count: usize, options: &Options) -> bool {
    let size = options.alphabet.size();
    let is_deep = [
        options.unique_solution,
        options.minimal,
        options.with_solution,
        options.with_canonical,
        options.with_difficulty,
    ]
    .contains(&true)
        || options.matching != Matching::Exact;
    let is_classic =
        options.regions.is_none() && options.rules.is_empty() && options.extra_regions.is_empty();
    if is_deep {
        count <= FEW_TO_SOLVE && size.side() <= 9 && is_classic
    } else {
        count * size.cells() <= FEW_CELLS
    }
}

fn status_code(status: Status) -> u8 {
    status as u8
}

/// Zero is no reason.
fn reason_code(reason: Option<Reason>) -> u8 {
    reason.map_or(0, |reason| reason as u8 + 1)
}

fn set_verdicts(
    columns: &Bound<PyDict>,
    statuses: Vec<Status>,
    reasons: Vec<Option<Reason>>,
) -> PyResult<()> {
    let py = columns.py();
    columns.set_item("status", PyArray1::from_iter(py, statuses.into_iter().map(status_code)))?;
    columns.set_item("reason", PyArray1::from_iter(py, reasons.into_iter().map(reason_code)))
}

#[pyfunction]
fn is_valid<'py>(
    py: Python<'py>,
    boards: Source,
    count: usize,
    settings: &Settings,
) -> PyResult<Bound<'py, PyArray1<bool>>> {
    let boards = boards.boards(settings.size())?;
    let valid = run(py, settings.0.clone(), is_quick(count, &settings.0), |options| {
        boards.validate(&options)
    })?;
    Ok(valid.map_err(|error| exception(&error))?.into_pyarray(py))
}

/// A training loop's call on a small `uint8` array of shape (N, 81), which the Python layer would take longer to
/// look at than it takes to check. `None` for anything else.
#[pyfunction]
fn few_are_valid<'py>(boards: &Bound<'py, PyAny>) -> Option<Bound<'py, PyArray1<bool>>> {
    let array = boards
        .cast_exact::<PyArrayDyn<u8>>()
        .ok()
        .filter(|it| it.is_c_contiguous() && it.len() <= FEW_CELLS)?;
    let cells =
        matches!(array.shape(), [_, 81] | [_, 9, 9]).then(|| array.try_readonly().ok())??;
    // Nine or ten boards may be the planes of one that is one-hot.
    (!matches!(array.shape()[0], 9 | 10)).then_some(())?;
    Some(
        Boards::digits(cells.as_slice().ok()?)
            .validate(&Options::default())
            .ok()?
            .into_pyarray(boards.py()),
    )
}

#[pyfunction]
fn shuffle<'py>(
    py: Python<'py>,
    boards: Source,
    count: usize,
    seed: u64,
    settings: &Settings,
) -> PyResult<Bound<'py, PyAny>> {
    let boards = boards.boards(settings.size())?;
    let shuffled = run(py, settings.0.clone(), is_quick(count, &settings.0), |options| {
        boards.shuffle(seed, &options)
    })?;
    let (digits, are_well_formed) = shuffled.map_err(|error| exception(&error))?;
    Ok((digits.into_pyarray(py), are_well_formed.into_pyarray(py)).into_pyobject(py)?.into_any())
}

#[pyfunction]
fn score<'py>(
    py: Python<'py>,
    puzzles: Source,
    predictions: Source,
    labels: Option<Source>,
    count: usize,
    settings: &Settings,
) -> PyResult<Bound<'py, PyDict>> {
    let (puzzles, predictions) =
        (puzzles.boards(settings.size())?, predictions.boards(settings.size())?);
    let labels = labels.as_ref().map(|it| it.boards(settings.size())).transpose()?;
    let scores = run(py, settings.0.clone(), is_quick(count, &settings.0), |options| {
        puzzles.score(&predictions, labels.as_ref(), &options)
    })?;
    let (scores, columns) = (scores.map_err(|error| exception(&error))?, PyDict::new(py));
    set_verdicts(&columns, scores.statuses, scores.reasons)?;
    columns.set_item("blanks", scores.blanks.into_pyarray(py))?;
    columns.set_item("first_bad_label", scores.first_bad_label)?;
    if labels.is_some() {
        columns.set_item("cells_right", scores.cells_right.into_pyarray(py))?;
        columns.set_item("blanks_right", scores.blanks_right.into_pyarray(py))?;
    }
    Ok(columns)
}

/// `count` includes the boards of `against`.
#[pyfunction]
fn check<'py>(
    py: Python<'py>,
    boards: Source,
    solutions: Option<Source>,
    against: Option<Source>,
    count: usize,
    settings: &Settings,
) -> PyResult<Bound<'py, PyDict>> {
    let (size, is_quick) = (settings.size(), is_quick(count, &settings.0) && !boards.has_maps());
    let [solutions, against] =
        [&solutions, &against].map(|it| it.as_ref().map(|it| it.boards(size)).transpose());
    let input = Input::boards("boards", boards.boards(size)?, solutions?);
    let against = against?.map(|boards| Input::boards("against", boards, None));
    let mut results = Results::default();
    let outcome = run(py, settings.0.clone(), is_quick, |options| {
        against
            .into_iter()
            .fold(Check::new(options), Check::against)
            .columns(&mut results)
            .run([input])
    })?;
    columns_of(py, results, outcome)
}

#[pyfunction]
fn check_file<'py>(
    py: Python<'py>,
    path: PathBuf,
    solutions: Option<PathBuf>,
    against: Vec<PathBuf>,
    settings: &Settings,
) -> PyResult<Bound<'py, PyDict>> {
    let (results, outcome) = run_on_files(py, settings.0.clone(), move |options| {
        let mut results = Results::default();
        if options.with_board {
            // A plain dump has a byte for each cell. Room that stays unused costs nothing, and growing would.
            let room = path.metadata().map_or(0, |file| file.len().min(1 << 30) as usize);
            _ = results.boards.try_reserve(room).and(results.given_solutions.try_reserve(room));
        }
        let check = against.iter().map(Input::path).fold(Check::new(options), Check::against);
        let outcome = solutions
            .iter()
            .map(Input::path)
            .fold(check, Check::solutions)
            .columns(&mut results)
            .run([Input::path(path)]);
        (results, outcome)
    })?;
    columns_of(py, results, outcome)
}

fn columns_of(
    py: Python,
    mut results: Results,
    outcome: Result<Summary, Incomplete>,
) -> PyResult<Bound<PyDict>> {
    let summary = outcome.map_err(|incomplete| exception(&incomplete.errors[0]))?;
    results.boards.shrink_to_fit();
    results.given_solutions.shrink_to_fit();
    let grades = results.difficulties.iter().map(|grade| grade.map_or(0, |grade| grade as u8 + 1));
    let columns = PyDict::new(py);
    set_verdicts(&columns, results.statuses, results.reasons)?;
    columns.set_item("clues", results.clues.into_pyarray(py))?;
    columns.set_item("line", results.lines.into_pyarray(py))?;
    let counts_records = |(name, first, place)| (name, first, matches!(place, Place::Record(_)));
    columns.set_item("inputs", Vec::from_iter(results.inputs.into_iter().map(counts_records)))?;
    // The details go over as lines of one text, as most are never looked at.
    let rows = results.details.iter().map(|(row, _)| *row);
    columns.set_item("detailed_rows", PyArray1::from_iter(py, rows))?;
    let length = results.details.iter().map(|(_, detail)| detail.len() + 1).sum();
    columns.set_item(
        "details",
        PyBytes::new_with(py, length, |mut room| {
            Ok(results.details.iter().try_for_each(|(_, detail)| writeln!(room, "{detail}"))?)
        })?,
    )?;
    columns
        .set_item("duplicates", PyArray1::from_iter(py, results.originals.iter().map(|it| it.0)))?;
    columns
        .set_item("originals", PyArray1::from_iter(py, results.originals.iter().map(|it| it.1)))?;
    columns.set_item("boards", results.boards.into_pyarray(py))?;
    columns.set_item("given_solutions", results.given_solutions.into_pyarray(py))?;
    columns.set_item("solutions", results.solutions.into_pyarray(py))?;
    columns.set_item("canonical_forms", results.canonical_forms.into_pyarray(py))?;
    columns.set_item("grades", PyArray1::from_iter(py, grades))?;
    columns
        .set_item("summary", serde_json::to_string(&summary).expect("a summary is plain data"))?;
    Ok(columns)
}

#[pyfunction]
fn extract(py: Python, texts: &Texts, settings: &Settings) -> PyResult<Vec<String>> {
    let extract = settings.0.extract.clone().unwrap_or(Extract::LastBoard);
    let found = run(py, settings.0.clone(), texts.count <= 256, |options| {
        extract.find_each(texts.count, |index| texts.get(index, settings.size()), &options)
    })?;
    Ok(found
        .map_err(|error| exception(&error))?
        .into_iter()
        .map(Option::unwrap_or_default)
        .collect())
}

/// The words, each at the index that is its code.
fn by_code(words: impl Iterator<Item = (u8, &'static str)>) -> Vec<&'static str> {
    let mut table = Vec::new();
    for (code, word) in words {
        table.resize(table.len().max(usize::from(code) + 1), "");
        table[usize::from(code)] = word;
    }
    table
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    // This hook is the extension's own. A panic becomes an exception, or an error about a corrupt file.
    std::panic::set_hook(Box::new(|_| {}));
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("Error", module.py().get_type::<running::Error>())?;
    module.add("STATUSES", by_code(Status::ALL.iter().map(|&it| (status_code(it), it.name()))))?;
    module.add(
        "REASONS",
        by_code(Reason::ALL.iter().map(|&it| (reason_code(Some(it)), it.name()))),
    )?;
    module.add("GRADES", by_code(Difficulty::ALL.iter().map(|&it| (it as u8 + 1, it.name()))))?;
    module.add_class::<Settings>()?;
    module.add_class::<Texts>()?;
    module.add_function(wrap_pyfunction!(is_valid, module)?)?;
    module.add_function(wrap_pyfunction!(few_are_valid, module)?)?;
    module.add_function(wrap_pyfunction!(score, module)?)?;
    module.add_function(wrap_pyfunction!(shuffle, module)?)?;
    module.add_function(wrap_pyfunction!(check, module)?)?;
    module.add_function(wrap_pyfunction!(check_file, module)?)?;
    module.add_function(wrap_pyfunction!(extract, module)?)
}
