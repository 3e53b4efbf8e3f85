//! The `ninefold` command. Only this crate knows flags, terminals and exit codes.

mod args;
mod benchmark;
mod commands;
mod exit;
mod generator;
mod input_args;
mod output;
mod panics;
mod signals;
mod terminal;

use std::process::ExitCode;

use args::{Cli, Command};
use clap::Parser;
use exit::{CommandError, Exit};

fn main() -> ExitCode {
    signals::exit_at_limits();
    let outcome = panics::reported_unless_caught(|| match parse_arguments().command {
        Command::Check(args) => commands::check::run(*args),
        Command::Explain(args) => commands::explain::run(*args),
        Command::Generate(args) => commands::generate::run(args),
        Command::Bench(args) => commands::bench::run(*args),
        Command::Man => commands::man::run(),
        Command::Completions { shell } => commands::completions::run(shell),
    });
    signals::wait_if_ending();
    let exit = outcome.unwrap_or_else(|error| {
        terminal::messages::error(&error);
        if error == CommandError::ClosedPipe { Exit::ClosedPipe } else { Exit::Error }
    });
    ExitCode::from(exit as u8)
}

/// clap quotes an argument as it is, so its complaint is asked for again with the arguments made safe
/// to print.
fn parse_arguments() -> Cli {
    Cli::try_parse().unwrap_or_else(|error| {
        let escaped =
            std::env::args_os().map(|argument| terminal::messages::shown(argument.as_ref()));
        let safe = Cli::try_parse_from(escaped).err().filter(|safe| safe.kind() == error.kind());
        safe.unwrap_or_else(|| clap::Error::new(error.kind())).exit()
    })
}
