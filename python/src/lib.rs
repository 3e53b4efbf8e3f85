//! The native part of the Python package. It fills in the library's options, calls it, and hands its columns
//! over as flat arrays. Shapes, documentation and the public names are the Python layer's.

mod arrow;
#[allow(unsafe_code)]
mod ffi;
mod running;
mod settings;
mod source;

use std::path::PathBuf;

use ninefold::{
    Boards, Check, Difficulty, Extract, Input, Matching, Options, Reason, Results, Status,
};
use numpy::{IntoPyArray, PyArray1, PyArrayDyn, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use running::{exception, run};
use settings::Alphabet;
use source::{Source, Texts};

/// Up to so many cells take less time to check than a thread takes to start, or little more.
const FEW_CELLS: usize = 4096 * 81;
/// The same for 9x9 boards that are solved or put in canonical form.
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
    if is_deep {
        count <= FEW_TO_SOLVE && size.side() <= 9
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
    boards: Source,
    count: usize,
    alphabet: &Alphabet,
    settings: &Bound<'py, PyDict>,
) -> PyResult<Bound<'py, PyArray1<bool>>> {
    let (py, options, boards) =
        (settings.py(), settings::options(alphabet, settings)?, boards.boards()?);
    let valid =
        run(py, options.clone(), is_quick(count, &options), |options| boards.validate(&options))?;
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
    Some(
        Boards::digits(cells.as_slice().ok()?)
            .validate(&Options::default())
            .ok()?
            .into_pyarray(boards.py()),
    )
}

#[pyfunction]
fn score<'py>(
    puzzles: Source,
    predictions: Source,
    labels: Option<Source>,
    count: usize,
    alphabet: &Alphabet,
    settings: &Bound<'py, PyDict>,
) -> PyResult<Bound<'py, PyDict>> {
    let (py, options) = (settings.py(), settings::options(alphabet, settings)?);
    let (puzzles, predictions) = (puzzles.boards()?, predictions.boards()?);
    let labels = labels.as_ref().map(Source::boards).transpose()?;
    let scores = run(py, options.clone(), is_quick(count, &options), |options| {
        puzzles.score(&predictions, labels.as_ref(), &options)
    })?;
    let (scores, columns) = (scores.map_err(|error| exception(&error))?, PyDict::new(py));
    set_verdicts(&columns, scores.statuses, scores.reasons)?;
    columns.set_item("blanks", scores.blanks.into_pyarray(py))?;
    if labels.is_some() {
        columns.set_item("cells_right", scores.cells_right.into_pyarray(py))?;
        columns.set_item("blanks_right", scores.blanks_right.into_pyarray(py))?;
    }
    Ok(columns)
}

/// `count` includes the boards of `against`.
#[pyfunction]
fn check<'py>(
    boards: Source,
    solutions: Option<Source>,
    against: Option<Source>,
    count: usize,
    alphabet: &Alphabet,
    settings: &Bound<'py, PyDict>,
) -> PyResult<Bound<'py, PyDict>> {
    let options = settings::options(alphabet, settings)?;
    let input = Input::boards(
        "boards",
        boards.boards()?,
        solutions.as_ref().map(Source::boards).transpose()?,
    );
    let against = against
        .as_ref()
        .map(Source::boards)
        .transpose()?
        .map(|boards| Input::boards("against", boards, None));
    columns_of(
        settings.py(),
        Results::default(),
        is_quick(count, &options),
        options,
        input,
        None,
        against.into_iter().collect(),
    )
}

#[pyfunction]
fn check_file<'py>(
    path: PathBuf,
    solutions: Option<PathBuf>,
    against: Vec<PathBuf>,
    alphabet: &Alphabet,
    settings: &Bound<'py, PyDict>,
) -> PyResult<Bound<'py, PyDict>> {
    let (options, against) =
        (settings::options(alphabet, settings)?, against.iter().map(Input::path).collect());
    let mut results = Results::default();
    if options.with_board {
        // A plain dump has a byte for each cell. Room that stays unused costs nothing, and growing would.
        let room = path.metadata().map_or(0, |file| file.len().min(1 << 30) as usize);
        _ = results.boards.try_reserve(room).and(results.given_solutions.try_reserve(room));
    }
    columns_of(
        settings.py(),
        results,
        false,
        options,
        Input::path(path),
        solutions.map(Input::path),
        against,
    )
}

fn columns_of<'py>(
    py: Python<'py>,
    mut results: Results,
    is_quick: bool,
    options: Options,
    input: Input,
    solutions: Option<Input>,
    against: Vec<Input>,
) -> PyResult<Bound<'py, PyDict>> {
    let outcome = run(py, options, is_quick, |options| {
        let check = against.into_iter().fold(Check::new(options), Check::against);
        solutions.into_iter().fold(check, Check::solutions).columns(&mut results).run([input])
    })?;
    let summary = outcome.map_err(|incomplete| exception(&incomplete.errors[0]))?;
    results.boards.shrink_to_fit();
    results.given_solutions.shrink_to_fit();
    let (detailed_rows, details): (Vec<usize>, Vec<String>) = results.details.into_iter().unzip();
    let (duplicates, originals): (Vec<usize>, Vec<u64>) = results.originals.into_iter().unzip();
    let grades = results.difficulties.iter().map(|grade| grade.map_or(0, |grade| grade as u8 + 1));
    let columns = PyDict::new(py);
    set_verdicts(&columns, results.statuses, results.reasons)?;
    columns.set_item("clues", results.clues.into_pyarray(py))?;
    columns.set_item("line", results.lines.into_pyarray(py))?;
    columns.set_item("inputs", results.inputs)?;
    columns.set_item("detailed_rows", detailed_rows.into_pyarray(py))?;
    columns.set_item("details", details)?;
    columns.set_item("duplicates", duplicates.into_pyarray(py))?;
    columns.set_item("originals", originals.into_pyarray(py))?;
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
fn extract(
    texts: &Texts,
    tag: Option<String>,
    alphabet: &Alphabet,
    settings: &Bound<PyDict>,
) -> PyResult<Vec<Option<String>>> {
    let (extract, text_at) = (tag.map_or(Extract::LastBoard, Extract::InTag), texts.reader());
    let options = settings::options(alphabet, settings)?;
    let found = run(settings.py(), options, texts.count() <= 256, |options| {
        extract.find_each(texts.count(), text_at, &options)
    })?;
    found.map_err(|error| exception(&error))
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
    module.add_class::<Alphabet>()?;
    module.add_class::<Texts>()?;
    module.add_function(wrap_pyfunction!(is_valid, module)?)?;
    module.add_function(wrap_pyfunction!(few_are_valid, module)?)?;
    module.add_function(wrap_pyfunction!(score, module)?)?;
    module.add_function(wrap_pyfunction!(check, module)?)?;
    module.add_function(wrap_pyfunction!(check_file, module)?)?;
    module.add_function(wrap_pyfunction!(extract, module)?)
}
