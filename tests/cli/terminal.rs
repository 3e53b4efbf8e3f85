//! What a terminal shows in place of the CSV.

use std::io::Read;

use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

use super::*;

/// Runs the command with a terminal for standard output and standard error.
fn on_a_terminal(scratch: &Scratch, args: &str) -> String {
    let terminal = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
    grantpt(&terminal).and_then(|()| unlockpt(&terminal)).unwrap();
    let name = ptsname(&terminal, Vec::new()).unwrap();
    let screen = || fs::File::options().write(true).open(name.to_str().unwrap()).unwrap();
    let mut child = scratch
        .command(args)
        .env("NO_COLOR", "1")
        .stdout(screen())
        .stderr(screen())
        .spawn()
        .unwrap();
    let mut shown = Vec::new();
    // Reading fails, instead of ending, once the other side has closed.
    let _ = fs::File::from(terminal).read_to_end(&mut shown);
    child.wait().unwrap();
    String::from_utf8(shown).unwrap().replace("\r\n", "\n")
}

#[test]
fn the_first_problems_and_the_summary_fit_80_columns() {
    let scratch = Scratch::new();
    let shown = on_a_terminal(&scratch, "check data/faults.csv");
    assert!(
        shown.starts_with("line  3  invalid       digit 1 repeats in row 2: r2c3 and r2c8\n"),
        "{shown}"
    );
    assert!(shown.contains("\nvalid          3  20.00%\n") && !shown.contains(HEADER), "{shown}");
    assert!(shown.lines().all(|line| line.chars().count() <= 80), "{shown}");

    scratch.write("many.txt", format!("{}\n", scratch.board(1)).repeat(25));
    assert!(on_a_terminal(&scratch, "check many.txt").contains("\nand 5 more problems;"));
    assert!(on_a_terminal(&scratch, "check many.txt --rows problems").starts_with(HEADER));
}
