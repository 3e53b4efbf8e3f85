//! `ninefold man`: one manual page, from the definitions that `--help` has.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use crate::args::Cli;
use crate::exit::{CommandError, Exit};
use crate::output::print;

pub fn run() -> Result<Exit, CommandError> {
    let mut page = Vec::new();
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let man = Man::new(command.clone());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    for subcommand in command.get_subcommands() {
        write_section(subcommand, &mut page)?;
    }
    print(&String::from_utf8_lossy(&page)).map(|()| Exit::Success)
}

fn write_section(command: &clap::Command, page: &mut Vec<u8>) -> io::Result<()> {
    let (man, mut parts) = (Man::new(command.clone()), Vec::new());
    let about = command.get_about().unwrap_or_default().to_string();
    Roff::new()
        .control("SH", [&format!("NINEFOLD {}", command.get_name().to_uppercase())[..]])
        .text([roman(about)])
        .to_writer(page)?;
    man.render_synopsis_section(&mut parts)?;
    man.render_options_section(&mut parts)?;
    // The library writes a page for each command, whose sections are subsections here.
    let parts = String::from_utf8_lossy(&parts).replace("\n.SH ", "\n.SS ");
    // An optional value is spelled as in `--help`, so that a search for either finds it.
    page.write_all(parts.replace("\\fR[=\\fI<TAG>\\fR]", "[=<TAG>]\\fR").as_bytes())?;
    for text in [command.get_before_help(), command.get_after_help()].into_iter().flatten() {
        Roff::new()
            .control("PP", [])
            .control("nf", [])
            .text([roman(text.to_string())])
            .control("fi", [])
            .to_writer(page)?;
    }
    Ok(())
}
