//! Boards as the Python layer hands them over.

use std::borrow::Cow;

use ninefold::{ArrowColumn, Boards, Size};
use numpy::PyReadonlyArray1;
use pyo3::exceptions::{PyMemoryError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyString};

use crate::ffi;

/// Texts that can be read without the interpreter's lock.
#[pyclass(frozen, module = "ninefold._native")]
pub struct Texts {
    storage: Storage,
    #[pyo3(get)]
    pub count: usize,
    /// How many lists deep the cells lay, if it is a column of lists.
    #[pyo3(get)]
    depth: usize,
}

enum Storage {
    /// Back to back, with where each ends. A missing text is empty.
    Copied(Vec<u8>, Vec<usize>),
    Arrow(ArrowColumn),
}

#[pymethods]
impl Texts {
    /// From strings, bytes and `None`.
    #[new]
    fn new(items: &Bound<PyList>) -> PyResult<Texts> {
        let (mut bytes, mut ends) = (Vec::new(), Vec::new());
        let mut push = |text: &[u8]| {
            bytes
                .try_reserve(text.len())
                .and(ends.try_reserve(1))
                .map_err(|_| PyMemoryError::new_err(()))?;
            bytes.extend_from_slice(text);
            ends.push(bytes.len());
            PyResult::Ok(())
        };
        for item in items {
            match item.cast::<PyString>() {
                Ok(text) => push(text.to_string_lossy().as_bytes())?,
                Err(_) if item.is_none() => push(b"")?,
                Err(_) => push(item.cast::<PyBytes>()?.as_bytes())?,
            }
        }
        Ok(Texts { count: ends.len(), depth: 0, storage: Storage::Copied(bytes, ends) })
    }

    /// `None` unless the object is an Arrow column of text or lists.
    #[staticmethod]
    fn from_arrow(column: &Bound<PyAny>) -> PyResult<Option<Texts>> {
        let found = ffi::chunks_of(column, |field| ArrowColumn::depth_of(field).is_some())?;
        Ok(found.map(|(field, chunks)| {
            let (column, depth) =
                (ArrowColumn::new(&field, &chunks), ArrowColumn::depth_of(&field));
            Texts {
                count: column.count(),
                depth: depth.unwrap_or(0),
                storage: Storage::Arrow(column),
            }
        }))
    }
}

impl Texts {
    #[inline(always)]
    pub fn get(&self, index: usize, size: Size) -> Option<Cow<'_, [u8]>> {
        match &self.storage {
            Storage::Copied(bytes, ends) => Some(
                bytes[index.checked_sub(1).map_or(0, |before| ends[before])..ends[index]].into(),
            ),
            Storage::Arrow(column) => column.text(index, size),
        }
    }
}

/// The items, the indices of those that are meant if that is not all of them in order, and a map of regions
/// for each item if they have their own.
#[derive(FromPyObject)]
pub struct Source<'py>(Items<'py>, Option<PyReadonlyArray1<'py, usize>>, Option<Vec<String>>);

#[derive(FromPyObject)]
enum Items<'py> {
    /// An array's bytes, and NumPy's name for its type. Another thread that writes to the array meanwhile is a
    /// data race, which NumPy cannot rule out. Each stretch is copied before it is checked, and no cell is
    /// used as an unchecked index, so the harm is a wrong answer.
    Numbers(PyReadonlyArray1<'py, u8>, String),
    Texts(Bound<'py, Texts>),
}

impl Source<'_> {
    pub fn boards(&self, size: Size) -> PyResult<Boards<'_>> {
        let mut boards = match &self.0 {
            Items::Numbers(bytes, kind) => Boards::numbers(bytes.as_slice()?, kind)
                .ok_or_else(|| PyTypeError::new_err(format!("boards cannot be of type {kind}")))?,
            Items::Texts(texts) => {
                let texts = texts.get();
                Boards::from_fn(
                    texts.count,
                    #[inline(always)]
                    move |index| texts.get(index, size),
                )
            }
        };
        if let Some(indices) = &self.1 {
            boards = boards.picked(indices.as_slice()?);
        }
        Ok(match &self.2 {
            Some(maps) => boards.with_regions(maps),
            None => boards,
        })
    }

    pub fn has_maps(&self) -> bool {
        self.2.is_some()
    }
}
