//! One module for each subcommand: from parsed arguments to an exit status.

pub mod bench;
pub mod check;
pub mod completions;
pub mod explain;
pub mod generate;
pub mod man;

use std::ops::ControlFlow;
use std::path::Path;

use ninefold::{Check, Finding, Input, Options};

use crate::exit::CommandError;
use crate::output::is_dash;
use crate::terminal::messages;

fn input(path: &Path) -> Input<'static> {
    if is_dash(path) { Input::stdin() } else { Input::path(path) }
}

/// Visits the rows of one dump, for the commands that only want its boards.
fn visit_rows(
    path: &Path,
    options: Options,
    visit: impl FnMut(&Finding) -> ControlFlow<()> + Send,
) -> Result<(), CommandError> {
    let outcome = Check::new(options).on_finding(visit).run([input(path)]);
    let summary = outcome.map_err(|error| CommandError::from(&error.errors[0]))?;
    messages::tell(&messages::warnings_of(&summary));
    Ok(())
}
