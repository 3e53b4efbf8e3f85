//! Where a check's findings go.

use std::io::{self, Write};
use std::ops::ControlFlow;

use crate::report::columns::Results;
use crate::report::finding::Finding;

type Writer<'a> = Box<dyn Write + Send + 'a>;
type OnFinding<'a> = Box<dyn FnMut(&Finding) -> ControlFlow<()> + Send + 'a>;

#[derive(Default)]
pub struct Sinks<'a> {
    pub results: Option<Writer<'a>>,
    pub kept: Option<Writer<'a>>,
    pub exported: Option<Writer<'a>>,
    pub columns: Option<&'a mut Results>,
    pub on_finding: Option<OnFinding<'a>>,
    pub on_progress: Option<Box<dyn FnMut(Progress) + Send + 'a>>,
}

impl Sinks<'_> {
    pub fn write(&mut self, results: &[u8], kept: &[u8], exported: &[u8]) -> io::Result<()> {
        let mut writers = [&mut self.results, &mut self.kept, &mut self.exported]
            .into_iter()
            .zip([results, kept, exported]);
        writers.try_for_each(|(writer, bytes)| {
            writer.as_mut().map_or(Ok(()), |writer| writer.write_all(bytes))
        })
    }

    pub fn flush(&mut self) -> io::Result<()> {
        [&mut self.results, &mut self.kept, &mut self.exported]
            .into_iter()
            .flatten()
            .try_for_each(Write::flush)
    }
}

/// How far a check has come.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// Bytes of all inputs, counted before unpacking, to compare with the sizes of their files.
    pub bytes: u64,
    /// Rows checked.
    pub boards: u64,
}
