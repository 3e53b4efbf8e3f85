//! One batch on its way through the stages, with everything that is made from it.

use std::sync::Arc;

use super::index::{Key, SHARDS};
use crate::batch::Batch;
use crate::error::Error;
use crate::format::dump::Dump;
use crate::input::Source;
use crate::input::suspicion::Suspicion;
use crate::report::checked::{Analyses, Checked};
use crate::report::groups::BatchGroups;
use crate::report::origin::{Origin, Origins};
use crate::report::totals::Totals;
use crate::rule::canonical::Canonicaliser;
use crate::rule::solver::Solver;
use crate::warning::Warning;

/// An input as the caller named it. A folder or a zip is one, with many sources.
pub struct NamedInput {
    pub name: String,
    /// Its boards are only remembered, to compare the others with.
    pub is_against: bool,
}

pub struct Unopened<'a> {
    pub input: Arc<NamedInput>,
    pub source: Source<'a>,
}

/// A source that has been opened, or has failed to be.
pub struct Opened<'a> {
    pub input: Arc<NamedInput>,
    pub name: String,
    /// Its path inside the folder or the zip in which it was found.
    pub member: Option<String>,
    pub suspicion: Option<Suspicion>,
    /// `None` after a failure, and for a zip, whose members follow it.
    pub dump: Option<Dump<'a>>,
}

/// Jobs are reused. Each stage fills in its own fields.
#[derive(Default)]
pub struct Job<'a> {
    pub opened: Option<Arc<Opened<'a>>>,
    pub batch: Batch,
    /// Why its source cannot be read beyond this batch.
    pub error: Option<Error>,
    /// The warnings about a file of solutions.
    pub warnings: Vec<Warning>,

    /// Its source's place among all, unless that has no rows.
    pub origin: Option<Arc<Origin>>,
    pub first_line: u64,
    pub is_first: bool,
    pub is_last: bool,

    pub analyses: Analyses,
    pub solver: Solver,
    pub canonicaliser: Canonicaliser,
    /// By shard of the index: rows and their keys.
    pub keys: [Vec<(usize, Key)>; SHARDS],
    /// The boards that the keys stand for.
    pub packed: Vec<u8>,

    pub totals: Totals,
    pub groups: BatchGroups,
    pub results: Vec<u8>,
    pub exported: Vec<u8>,
}

impl<'a> Job<'a> {
    pub fn opened(&self) -> &Arc<Opened<'a>> {
        self.opened.as_ref().expect("reading is the first stage")
    }

    pub fn is_against(&self) -> bool {
        self.opened().input.is_against
    }

    pub fn checked<'b>(&'b self, origins: &'b Origins) -> Option<Checked<'b>> {
        let Job { batch, analyses, first_line, .. } = self;
        Some(Checked {
            batch,
            analyses,
            first_line: *first_line,
            origin: self.origin.as_ref()?,
            origins,
        })
    }
}
