//! From keyword arguments to the library's options.

use std::num::NonZeroUsize;

use ninefold::{
    Alphabet, Column, Delimiter, Extract, Format, Grid, Matching, NamedRule, Options, Regions,
    Size, SolutionColumn,
};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict};

use crate::running::exception;

fn wrong(message: impl ToString) -> PyErr {
    PyValueError::new_err(message.to_string())
}

/// The library's options for one call.
#[pyclass(frozen, module = "ninefold._native")]
pub struct Settings(pub Options);

fn alphabet(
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
        return Ok(Alphabet::usual(size));
    }
    Alphabet::stated(size, digits.as_deref(), &blanks).map_err(wrong)
}

impl Settings {
    pub fn size(&self) -> Size {
        self.0.alphabet.size()
    }
}

#[pymethods]
impl Settings {
    #[new]
    fn new(
        side: Option<i64>,
        box_shape: Option<(i64, i64)>,
        digits: Option<String>,
        blanks: Vec<String>,
        keywords: &Bound<PyDict>,
    ) -> PyResult<Settings> {
        let mut options = options(keywords)?;
        (options.is_size_stated, options.is_box_stated) =
            (side.is_some() || box_shape.is_some(), box_shape.is_some());
        options.alphabet = alphabet(side, box_shape, digits, blanks)?;
        Ok(Settings(options))
    }

    #[getter]
    fn side(&self) -> usize {
        self.size().side()
    }

    /// The symbol for a blank, and then those for the digits.
    fn symbols(&self) -> Vec<String> {
        (0..).map_while(|digit| self.0.alphabet.symbol(digit)).collect()
    }

    /// The number that stands for a blank and for each digit in an array, where one does.
    fn numbers(&self) -> Vec<Option<i8>> {
        (0..=self.side() as u8).map(|digit| self.0.alphabet.number(digit)).collect()
    }

    /// A board as text, which of its cells are at fault, its conflicts, and each cell's box or region. Boards are
    /// given as digits.
    #[expect(clippy::type_complexity, reason = "it is a tuple in Python")]
    fn draw(
        &self,
        board: Vec<u8>,
        puzzle: Option<Vec<u8>>,
    ) -> PyResult<(String, Vec<bool>, Vec<String>, Vec<u8>)> {
        let grid_of = |digits: Vec<u8>| Grid::from_digits(self.size(), &digits).map_err(wrong);
        let grid = grid_of(board)?.under(&self.0).map_err(|error| exception(&error))?;
        let (puzzle, conflicts) = (
            puzzle.map(grid_of).transpose()?,
            grid.conflicts().iter().map(ToString::to_string).collect(),
        );
        Ok((grid.draw(puzzle.as_ref()), grid.faults(puzzle.as_ref()), conflicts, grid.regions()))
    }
}

/// A key whose value is `None` keeps its default.
fn options(settings: &Bound<PyDict>) -> PyResult<Options> {
    let mut options = Options::default();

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
            "match" => options.matching = choice(&value, "match", Matching::ALL, Matching::name)?,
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
            "format" => options.format = Some(choice(&value, "format", Format::ALL, Format::name)?),
            "rule" => {
                options.rules = value
                    .try_iter()?
                    .map(|name| choice(&name?, "rule", NamedRule::ALL, NamedRule::name))
                    .collect::<PyResult<_>>()?
            }
            "map" => options.regions = Some(Regions::Map(value.extract()?)),
            "regions" => {
                options.regions = Some(match value.extract::<String>() {
                    Ok(text) => Regions::map_or_name(&text),
                    Err(_) => Regions::Column(column(&value)?),
                })
            }
            "extra_regions" => options.extra_regions = value.extract()?,
            "glob" => options.globs = value.extract()?,
            "extract" => {
                options.extract = match value.extract::<bool>() {
                    Ok(is_wanted) => is_wanted.then_some(Extract::LastBoard),
                    Err(_) => Some(tag(&value)?),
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

fn tag(value: &Bound<PyAny>) -> PyResult<Extract> {
    let name: String = value.extract()?;
    let is_bare =
        !name.is_empty() && !name.contains(|it: char| it.is_whitespace() || "<>/".contains(it));
    is_bare
        .then_some(Extract::InTag(name))
        .ok_or_else(|| wrong("a tag is a bare name, such as 'answer'"))
}

fn column(value: &Bound<PyAny>) -> PyResult<Column> {
    value
        .extract()
        .map(Column::Name)
        .or_else(|_| positive(value, "a column's number").map(Column::Number))
}

/// The one of `all` that the value names.
fn choice<T: Copy>(
    value: &Bound<PyAny>,
    option: &str,
    all: &[T],
    name_of: fn(T) -> &'static str,
) -> PyResult<T> {
    let given: String = value.extract()?;
    all.iter().copied().find(|&it| name_of(it) == given).ok_or_else(|| {
        let names = Vec::from_iter(all.iter().copied().map(name_of));
        wrong(format!("{option} must be one of {names:?}, not {given:?}"))
    })
}
