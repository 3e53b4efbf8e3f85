//! `ninefold completions`.

use clap::CommandFactory;

use crate::args::Cli;
use crate::exit::{CommandError, Exit};
use crate::output::print;

pub fn run(shell: clap_complete::Shell) -> Result<Exit, CommandError> {
    // `generate` panics if its writer fails, which a `Vec` never does.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "ninefold", &mut script);
    print(&String::from_utf8_lossy(&script)).map(|()| Exit::Success)
}
