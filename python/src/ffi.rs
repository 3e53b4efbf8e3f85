//! The binding's only `unsafe`: where it takes columns from Arrow's C data interface, and memory from the system.

use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi};
use arrow_array::ffi_stream::{ArrayStreamReader, FFI_ArrowArrayStream};
use arrow_array::{ArrayReader, ArrayRef, make_array};
use arrow_schema::{ArrowError, Field};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

fn failed(error: ArrowError) -> PyErr {
    PyValueError::new_err(format!("cannot read the Arrow column: {error}"))
}

/// The column's chunks, if it has one of the two protocols and its type `is_wanted`. The type is looked at
/// first, as some cannot be imported.
///
/// A capsule's name is its producer's promise of what it points to, and that the arrays are well-formed.
pub fn chunks_of(
    column: &Bound<PyAny>,
    is_wanted: impl Fn(&Field) -> bool,
) -> PyResult<Option<(Field, Vec<ArrayRef>)>> {
    if column.hasattr("__arrow_c_array__")? {
        let (schema, array): (Bound<PyCapsule>, Bound<PyCapsule>) =
            column.call_method0("__arrow_c_array__")?.extract()?;
        let schema_pointer =
            schema.pointer_checked(Some(c"arrow_schema"))?.cast::<FFI_ArrowSchema>();
        let array_pointer = array.pointer_checked(Some(c"arrow_array"))?.cast::<FFI_ArrowArray>();
        // SAFETY: the name says that it is a schema, and its capsule lives until this function returns.
        let schema = unsafe { schema_pointer.as_ref() };
        let Some(field) = Field::try_from(schema).ok().filter(is_wanted) else { return Ok(None) };
        // SAFETY: the name says that it is an array of that schema. `from_raw` moves it out, and leaves a
        // released one for the capsule to drop.
        let data = unsafe { from_ffi(FFI_ArrowArray::from_raw(array_pointer.as_ptr()), schema) };
        Ok(Some((field, vec![make_array(data.map_err(failed)?)])))
    } else if column.hasattr("__arrow_c_stream__")? {
        let capsule: Bound<PyCapsule> = column.call_method0("__arrow_c_stream__")?.extract()?;
        let pointer =
            capsule.pointer_checked(Some(c"arrow_array_stream"))?.cast::<FFI_ArrowArrayStream>();
        // SAFETY: the name says that it is a stream, and it is moved out in the same way.
        let reader = unsafe { ArrayStreamReader::from_raw(pointer.as_ptr()) };
        let Some(reader) = reader.ok().filter(|it| is_wanted(it.field())) else {
            return Ok(None);
        };
        Ok(Some((Field::clone(reader.field()), reader.collect::<Result<_, _>>().map_err(failed)?)))
    } else {
        Ok(None)
    }
}

#[cfg(target_os = "linux")]
mod huge_pages {
    use std::alloc::{GlobalAlloc, Layout, System};

    use rustix::mm::{Advice, madvise};

    /// The system's allocator, asking for huge pages for large columns as NumPy does. Touching small pages for
    /// the first time takes longer than finding what goes into them.
    struct HugePages;

    #[global_allocator]
    static ALLOCATOR: HugePages = HugePages;

    const LARGE: usize = 2 << 20;

    fn advised(start: *mut u8, size: usize) -> *mut u8 {
        if size >= LARGE && !start.is_null() {
            let before = start.addr() % rustix::param::page_size();
            // SAFETY: these are the pages of a live allocation, and this advice changes none of their bytes.
            _ = unsafe {
                madvise(start.wrapping_sub(before).cast(), before + size, Advice::LinuxHugepage)
            };
        }
        start
    }

    // SAFETY: each method hands its arguments to the system's allocator, and returns that one's answer.
    unsafe impl GlobalAlloc for HugePages {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            // SAFETY: the caller's promises are the same.
            advised(unsafe { System.alloc(layout) }, layout.size())
        }

        unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
            // SAFETY: the caller's promises are the same.
            advised(unsafe { System.alloc_zeroed(layout) }, layout.size())
        }

        unsafe fn realloc(&self, start: *mut u8, layout: Layout, size: usize) -> *mut u8 {
            // SAFETY: the caller's promises are the same.
            advised(unsafe { System.realloc(start, layout, size) }, size)
        }

        unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
            // SAFETY: the caller's promises are the same.
            unsafe { System.dealloc(start, layout) }
        }
    }
}
