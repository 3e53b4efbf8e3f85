//! The header of an `.npy` file, which is a Python dictionary:
//!
//! ```text
//! {'descr': '<i8', 'fortran_order': False, 'shape': (300, 81), }
//! ```

use super::broken;
use crate::error::ErrorKind;

/// NumPy itself refuses longer ones.
const LONGEST_HEADER: usize = 10_000;

pub struct ArrayHeader {
    /// NumPy's name for the elements' type, or `None` if they are records.
    pub element: Option<String>,
    pub is_fortran_order: bool,
    pub shape: Vec<u64>,
    /// Where the data starts.
    pub length: usize,
}

impl ArrayHeader {
    pub fn parse(bytes: &[u8]) -> Result<ArrayHeader, ErrorKind> {
        let (start, length) = match bytes[6..] {
            [1, _, a, b, ..] => (10, usize::from(u16::from_le_bytes([a, b]))),
            [2 | 3, _, a, b, c, d, ..] => (12, u32::from_le_bytes([a, b, c, d]) as usize),
            _ => return Err(broken("its header is cut short, or of an unknown version")),
        };
        let text = bytes[start..].get(..length).filter(|_| length <= LONGEST_HEADER);
        let text = String::from_utf8_lossy(
            text.ok_or_else(|| broken("its header is cut short or too long"))?,
        );
        let text = text.replace(char::is_whitespace, "").replace('"', "'");
        let value = |key: &str| Some(text.split_once(&format!("'{key}':"))?.1);
        let header = || {
            let element =
                value("descr")?.strip_prefix('\'').and_then(|rest| rest.split('\'').next());
            let order = value("fortran_order")
                .filter(|it| it.starts_with("True") || it.starts_with("False"))?;
            let lengths =
                value("shape")?.strip_prefix('(')?.split_once(')')?.0.split_terminator(',');
            // Python 2 wrote `81L`.
            let shape = lengths
                .map(|length| length.trim_end_matches('L').parse().ok())
                .collect::<Option<_>>()?;
            Some(ArrayHeader {
                element: element.map(Into::into),
                is_fortran_order: order.starts_with('T'),
                shape,
                length: start + length,
            })
        };
        header().ok_or_else(|| broken("its header lacks a type, an order or a shape"))
    }
}
