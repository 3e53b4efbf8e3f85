//! The outputs of one check, which are put in place together or not at all.

use std::io::Write;
use std::path::PathBuf;

use ninefold::Summary;

use super::destination::{Destination, refuse_clashes};
use super::file::Output;
use crate::args::{CheckArgs, RowChoice};
use crate::exit::Trouble;
use crate::terminal::messages;

pub struct CheckOutputs {
    pub results: Option<Output>,
    pub kept: Option<Output>,
    stats: Option<Output>,
    /// Rows scroll past, and a progress bar would get in among them.
    pub fill_the_terminal: bool,
}

impl CheckOutputs {
    pub fn create(args: &CheckArgs, is_for_reading: bool) -> Result<CheckOutputs, Trouble> {
        let named = |flag, path: &Option<PathBuf>| {
            path.as_ref().map(|path| Destination::of(flag, path)).transpose()
        };
        let has_rows = !is_for_reading && args.rows != Some(RowChoice::None);
        let results = named("--output", &args.output)?
            .or_else(|| has_rows.then(|| Destination::stdout("the results")));
        let destinations = [results, named("--keep", &args.keep)?, named("--stats", &args.stats)?];
        refuse_clashes(
            &destinations.iter().flatten().collect::<Vec<_>>(),
            args.files.iter().chain(&args.against),
        )?;
        let fill_the_terminal = destinations[..2].iter().flatten().any(Destination::is_terminal);

        let mut errors = Vec::new();
        let [results, kept, stats] =
            destinations.map(|it| Output::create(it?).map_err(|error| errors.push(error)).ok());
        let outputs = CheckOutputs { results, kept, stats, fill_the_terminal };
        match errors.pop() {
            Some(error) => {
                outputs.into_all().for_each(Output::discard);
                Err(error)
            }
            None => Ok(outputs),
        }
    }

    fn into_all(self) -> impl Iterator<Item = Output> {
        [self.results, self.kept, self.stats].into_iter().flatten()
    }

    pub fn write_stats(&mut self, summary: &Summary) -> Result<(), Trouble> {
        let Some(stats) = &mut self.stats else {
            return Ok(());
        };
        let json = serde_json::to_string_pretty(summary).map_err(|error| error.to_string())? + "\n";
        stats.write_all(json.as_bytes()).map_err(|error| error.to_string())
    }

    /// Puts the files in place, unless there was trouble, which it reports. Returns whether all is well.
    pub fn finish(self, mut errors: Vec<Trouble>, has_begun: bool) -> bool {
        let mut outputs: Vec<_> = self.into_all().collect();
        if errors.is_empty() {
            errors.extend(outputs.iter_mut().filter_map(|output| output.settle().err()));
        }
        if errors.is_empty() {
            errors.extend(outputs.drain(..).filter_map(|output| output.commit().err()));
        }
        errors.iter().for_each(|error| messages::error(error));
        for output in outputs {
            // A mistyped name should leave nothing to clear away.
            if has_begun {
                output.abandon().iter().for_each(|note| messages::note(note))
            } else {
                output.discard()
            }
        }
        errors.is_empty()
    }
}
