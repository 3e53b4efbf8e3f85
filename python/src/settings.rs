//! From keyword arguments to the library's options.

use std::num::NonZeroUsize;

use ninefold::{Column, Delimiter, Extract, Format, Grid, Matching, Options, Size, SolutionColumn};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict};

fn wrong(message: impl ToString) -> PyErr {
    PyValueError::new_err(message.to_string())
}

/// The size of the boards, and their symbols.
#[pyclass(frozen, module = "ninefold._native")]
pub struct Alphabet(pub ninefold::Alphabet);

#[pymethods]
impl Alphabet {
    #[new]
    fn new(
        side: Option<i64>,
        box_shape: Option<(i64, i64)>,
        digits: Option<String>,
        blanks: Vec<String>,
    ) -> PyResult<Alphabet> {
        let length = |length: i64| usize::try_from(length).unwrap_or(0);
        let size = match box_shape {
            Some((rows, columns)) => {
                Size::with_box(length(rows), length(columns)).ok_or_else(|| {
                    wrong("a box has at least 2 rows and 2 columns, and at most 25 cells")
                })?
            }
            None => Size::new(side.map_or(9, length))
                .ok_or_else(|| wrong("size must be from 4 to 25, and no prime"))?,
        };
        if let Some(side) = side.filter(|&side| length(side) != size.side()) {
            return Err(wrong(format!("box makes a {size} board, but size is {side}")));
        }
        if digits.is_none() && blanks.is_empty() {
            return Ok(Alphabet(ninefold::Alphabet::usual(size)));
        }
        ninefold::Alphabet::stated(size, digits.as_deref(), &blanks).map(Alphabet).map_err(wrong)
    }

    #[getter]
    fn side(&self) -> usize {
        self.0.size().side()
    }

    #[getter]
    fn box_shape(&self) -> (usize, usize) {
        (self.0.size().box_rows(), self.0.size().box_columns())
    }

    /// The symbol for a blank, and then those for the digits.
    fn symbols(&self) -> Vec<String> {
        (0..).map_while(|digit| self.0.symbol(digit)).collect()
    }

    /// The same as numbers, where they are any.
    fn numbers(&self) -> Vec<Option<i8>> {
        (0..=self.side() as u8).map(|digit| self.0.number(digit)).collect()
    }

    /// A board as text, which of its cells are at fault, and its conflicts. Boards are given as digits.
    fn draw(
        &self,
        board: Vec<u8>,
        puzzle: Option<Vec<u8>>,
    ) -> PyResult<(String, Vec<bool>, Vec<String>)> {
        let grid_of = |digits: Vec<u8>| Grid::from_digits(self.0.size(), &digits).map_err(wrong);
        let (grid, puzzle) = (grid_of(board)?, puzzle.map(grid_of).transpose()?);
        let conflicts = grid.conflicts().iter().map(ToString::to_string).collect();
        Ok((grid.draw(puzzle.as_ref()), grid.faults(puzzle.as_ref()), conflicts))
    }
}

/// A key whose value is `None` keeps its default.
pub fn options(alphabet: &Alphabet, settings: &Bound<PyDict>) -> PyResult<Options> {
    let mut options = Options::default();
    options.alphabet = alphabet.0.clone();
    for (key, value) in settings.iter().filter(|(_, value)| !value.is_none()) {
        match &key.extract::<String>()?[..] {
            "threads" => options.threads = Some(positive(&value, "threads")?),
            "unique_solution" => options.unique_solution = value.extract()?,
            "minimal" => options.minimal = value.extract()?,
            "duplicates" => options.duplicates = value.extract()?,
            "with_board" => options.with_board = value.extract()?,
            "with_solution" => options.with_solution = value.extract()?,
            "with_canonical" => options.with_canonical = value.extract()?,
            "with_difficulty" => options.with_difficulty = value.extract()?,
            "match" => {
                options.matching = choice(
                    &value,
                    "match",
                    &[
                        ("exact", Matching::Exact),
                        ("symmetry", Matching::Symmetry),
                        ("solution", Matching::Solution),
                    ],
                )?
            }
            "column" => options.column = Some(column(&value)?),
            "solution" => {
                options.solution = match value.extract::<String>() {
                    Ok(name) if name.eq_ignore_ascii_case("none") => SolutionColumn::None,
                    _ => SolutionColumn::At(column(&value)?),
                }
            }
            "delimiter" => {
                options.delimiter = Some(match value.extract::<String>()?.as_bytes() {
                    b" " => Delimiter::Spaces,
                    &[byte] => Delimiter::Byte(byte),
                    _ => return Err(wrong("delimiter must be one ASCII character")),
                })
            }
            "format" => {
                options.format = Some(choice(
                    &value,
                    "format",
                    &Vec::from_iter(Format::ALL.iter().map(|&it| (it.name(), it))),
                )?)
            }
            "glob" => options.globs = value.extract()?,
            "extract" => {
                options.extract = match value.extract::<bool>() {
                    Ok(is_wanted) => is_wanted.then_some(Extract::LastBoard),
                    Err(_) => Some(Extract::InTag(value.extract()?)),
                }
            }
            other => return Err(PyTypeError::new_err(format!("there is no option {other}"))),
        }
    }
    Ok(options)
}

fn positive(value: &Bound<PyAny>, name: &str) -> PyResult<NonZeroUsize> {
    if value.is_instance_of::<PyBool>() {
        return Err(PyTypeError::new_err(format!("{name} must be a number, not a boolean")));
    }
    let number = usize::try_from(value.extract::<i64>()?).ok();
    number.and_then(NonZeroUsize::new).ok_or_else(|| wrong(format!("{name} must be at least 1")))
}

fn column(value: &Bound<PyAny>) -> PyResult<Column> {
    value
        .extract()
        .map(Column::Name)
        .or_else(|_| positive(value, "a column's number").map(Column::Number))
}

fn choice<T: Copy>(value: &Bound<PyAny>, name: &str, choices: &[(&str, T)]) -> PyResult<T> {
    let given: String = value.extract()?;
    let found = choices.iter().find(|(word, _)| *word == given).map(|(_, choice)| *choice);
    found.ok_or_else(|| {
        wrong(format!(
            "{name} must be one of {:?}, not {given:?}",
            Vec::from_iter(choices.iter().map(|(word, _)| word))
        ))
    })
}
