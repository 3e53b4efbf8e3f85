//! The `ninefold` command. Only this crate knows flags, terminals and exit codes.

mod args;
mod benchmark;
mod commands;
mod exit;
mod generator;
mod output;
mod terminal;

use std::process::ExitCode;

use args::{Cli, Command};
use clap::Parser;
use exit::Exit;

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Check(args) => commands::check::run(args),
        Command::Explain(args) => commands::explain::run(args),
        Command::Generate(args) => commands::generate::run(args),
        Command::Bench(args) => commands::bench::run(args),
        Command::Completions { shell } => commands::completions::run(shell),
    };
    let exit = outcome.unwrap_or_else(|trouble| {
        terminal::messages::error(&trouble);
        Exit::Trouble
    });
    ExitCode::from(exit as u8)
}
