//! What a terminal shows in place of the CSV.

use std::io::Read;

use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{Winsize, tcsetwinsize};

use super::*;

/// Runs the command with a terminal for standard output and standard error.
fn on_a_terminal(scratch: &Scratch, args: &str) -> String {
    on_a_terminal_of(0, 0, scratch, args)
}

fn on_a_terminal_of(ws_row: u16, ws_col: u16, scratch: &Scratch, args: &str) -> String {
    let terminal = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
    grantpt(&terminal).and_then(|()| unlockpt(&terminal)).unwrap();
    tcsetwinsize(&terminal, Winsize { ws_row, ws_col, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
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

#[test]
fn the_files_of_a_folder_share_the_screen() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("bank")).unwrap();
    for (name, board, copies) in [("a", 1, 500), ("b", 2, 1), ("c", 0, 1), ("d", 0, 1), ("e", 1, 3)]
    {
        scratch.write(
            &format!("bank/{name}.txt"),
            format!("{}\n", scratch.board(board)).repeat(copies),
        );
    }
    assert_eq!(on_a_terminal_of(60, 200, &scratch, "check bank").matches("repeats in").count(), 20);
    for (rows, columns, flags) in
        [(24, 80, ""), (24, 80, " --by file"), (24, 50, " --by file"), (14, 80, "")]
    {
        let shown = on_a_terminal_of(rows, columns, &scratch, &format!("check bank{flags}"));
        let visible: Vec<&str> = shown.lines().rev().take(usize::from(rows) - 1).collect();
        assert!(
            ["bank/a.txt", "bank/b.txt", "bank/e.txt"].iter().all(|name| visible.contains(name)),
            "{shown}"
        );
        assert!(shown.lines().all(|line| line.chars().count() <= columns.into()), "{shown}");
    }
}
