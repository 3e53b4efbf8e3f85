//! Boards as the Python layer hands them over.

use std::borrow::Cow;

use arrow_array::ArrayRef;
use ninefold::Boards;
use numpy::PyReadonlyArray1;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyString};

use crate::{arrow, ffi};

/// Texts that can be read without the interpreter's lock.
#[pyclass(frozen, module = "ninefold._native")]
pub struct Texts {
    storage: Storage,
    #[pyo3(get)]
    count: usize,
    /// How many lists deep the cells lay, if it is a column of lists.
    #[pyo3(get)]
    depth: usize,
}

enum Storage {
    /// Back to back, with where each ends. A missing text is empty.
    Copied(Vec<u8>, Vec<usize>),
    Arrow(Vec<ArrayRef>),
}

#[pymethods]
impl Texts {
    /// From strings, bytes and `None`.
    #[new]
    fn new(items: &Bound<PyList>) -> PyResult<Texts> {
        let (mut bytes, mut ends) = (Vec::new(), Vec::with_capacity(items.len()));
        for item in items {
            if let Ok(text) = item.cast::<PyString>() {
                bytes.extend_from_slice(text.to_string_lossy().as_bytes());
            } else if let Ok(text) = item.cast::<PyBytes>() {
                bytes.extend_from_slice(text.as_bytes());
            } else if !item.is_none() {
                return Err(PyTypeError::new_err(format!(
                    "expected a string, bytes or None, not {}",
                    item.get_type().name()?
                )));
            }
            ends.push(bytes.len());
        }
        Ok(Texts { count: ends.len(), depth: 0, storage: Storage::Copied(bytes, ends) })
    }

    /// `None` unless the object is an Arrow column of text or lists.
    #[staticmethod]
    fn from_arrow(column: &Bound<PyAny>) -> PyResult<Option<Texts>> {
        Ok(ffi::chunks_of(column, |kind| arrow::depth_of(kind).is_some())?.map(|(kind, chunks)| {
            Texts {
                count: chunks.iter().map(|chunk| chunk.len()).sum(),
                depth: arrow::depth_of(&kind).unwrap_or(0),
                storage: Storage::Arrow(chunks),
            }
        }))
    }
}

impl Texts {
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn reader<'a>(&'a self) -> impl Fn(usize) -> Option<Cow<'a, [u8]>> + Send + Sync + 'a {
        let (mut chunks, mut first) = (Vec::<(usize, arrow::TextAt)>::new(), 0);
        match &self.storage {
            Storage::Copied(bytes, ends) => chunks.push((
                0,
                Box::new(|index| {
                    Some(
                        bytes[index.checked_sub(1).map_or(0, |before| ends[before])..ends[index]]
                            .into(),
                    )
                }),
            )),
            Storage::Arrow(arrays) => {
                for array in arrays {
                    chunks.push((first, arrow::texts_of(array)));
                    first += array.len();
                }
            }
        }
        #[inline(always)]
        move |index| {
            let (first, text_at) = match &chunks[..] {
                [only] => only,
                _ => &chunks[chunks.partition_point(|(first, _)| *first <= index) - 1],
            };
            text_at(index - first)
        }
    }
}

/// The items, and the indices of those that are meant if that is not all of them in order.
#[derive(FromPyObject)]
pub struct Source<'py>(Items<'py>, Option<PyReadonlyArray1<'py, usize>>);

#[derive(FromPyObject)]
enum Items<'py> {
    /// An array's bytes, and NumPy's name for its type. Another thread that writes to the array meanwhile is a
    /// data race, which NumPy cannot rule out. Each stretch is copied before it is checked, and no cell is
    /// used as an unchecked index, so the harm is a wrong answer.
    Numbers(PyReadonlyArray1<'py, u8>, String),
    Texts(Bound<'py, Texts>),
}

impl Source<'_> {
    pub fn boards(&self) -> PyResult<Boards<'_>> {
        let boards = match &self.0 {
            Items::Numbers(bytes, kind) => Boards::numbers(bytes.as_slice()?, kind)
                .ok_or_else(|| PyTypeError::new_err(format!("boards cannot be of type {kind}")))?,
            Items::Texts(texts) => Boards::from_fn(texts.get().count, texts.get().reader()),
        };
        Ok(match &self.1 {
            Some(indices) => boards.picked(indices.as_slice()?),
            None => boards,
        })
    }
}
