//! The outputs of one command, which are put in place together.

use super::destination::Destination;
use super::file::Output;
use crate::exit::{CommandError, Exit};
use crate::signals;
use crate::terminal::messages;

/// Creates all of them or none.
pub fn create_all<const N: usize>(
    destinations: [Option<Destination>; N],
) -> Result<[Option<Output>; N], CommandError> {
    let mut failure = None;
    let outputs =
        destinations.map(|it| Output::create(it?).map_err(|error| failure = Some(error)).ok());
    match failure {
        Some(error) => {
            outputs.into_iter().flatten().for_each(Output::discard);
            Err(error)
        }
        None => Ok(outputs),
    }
}

/// Puts the files in place, unless there were errors, which it reports and returns the status for.
/// `has_begun` says that the partial files are worth leaving behind after an error.
pub fn finish(
    mut outputs: Vec<Output>,
    mut errors: Vec<CommandError>,
    has_begun: bool,
) -> Option<Exit> {
    if errors.is_empty() {
        errors.extend(outputs.iter_mut().filter_map(|output| output.settle().err()));
    }
    if errors.contains(&CommandError::ClosedPipe) {
        outputs.into_iter().for_each(Output::discard);
        return Some(Exit::ClosedPipe);
    }
    outputs.retain(Output::is_pending);
    let mut replaced = Vec::new();
    // A signal between two renames would leave a mix of old and new files.
    let _held_back = (!outputs.is_empty()).then(signals::held_back);
    while errors.is_empty() && !outputs.is_empty() {
        match outputs[0].commit() {
            Ok(()) => replaced.push(outputs.remove(0).name),
            Err(message) if replaced.is_empty() => errors.push(message.into()),
            Err(message) => {
                errors.push(format!("{message}; already replaced: {}", replaced.join(", ")).into())
            }
        }
    }
    errors.iter().for_each(messages::error);
    for output in outputs {
        if has_begun {
            output.abandon().iter().for_each(|note| messages::note(note))
        } else {
            output.discard()
        }
    }
    (!errors.is_empty()).then_some(Exit::Error)
}
