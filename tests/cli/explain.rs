//! `ninefold explain`.

use super::*;

#[test]
fn every_conflict_is_marked_and_listed() {
    let scratch = Scratch::new();
    let run = scratch.run(&format!("explain {}", scratch.board(2))).exits(1);
    assert_eq!(run.out.matches("[1]").count(), 3);
    assert!(run.out.contains("r4 | 5  . [1]| .  6  . | .  .  4 |\n"));
    assert!(run.out.ends_with(
        "  digit 1 repeats in box 1: r1c1 and r3c3\n  digit 1 repeats in column 3: r3c3 and r4c3\n"
    ));
}

#[test]
fn colour_follows_the_environment() {
    let scratch = Scratch::new();
    let has_colour = |variables: &[&str]| {
        let mut command = scratch.command("explain data/three-boards.txt --line 2");
        finish(command.envs(variables.iter().map(|name| (name, "1"))), b"").out.contains('\x1b')
    };
    assert_eq!(
        [&[][..], &["CLICOLOR_FORCE"], &["CLICOLOR_FORCE", "NO_COLOR"]].map(has_colour),
        [false, true, false]
    );
}

#[test]
fn a_valid_board_has_its_solutions_counted() {
    let scratch = Scratch::new();
    for (line, count) in [(2, "one solution"), (4, "no solution"), (5, "several solutions")] {
        assert!(
            scratch
                .run(&format!("explain data/bank.txt --line {line}"))
                .exits(0)
                .out
                .contains(count)
        );
    }
    for empty in ["-".repeat(81), format!("{:?}", [[0; 9]; 9]).replace(' ', "")] {
        assert!(
            scratch.run(&format!("explain {empty}")).exits(0).out.contains("several solutions")
        );
    }
}

#[test]
fn the_exit_status_is_that_of_a_plain_check() {
    let scratch = Scratch::new();
    assert_eq!(scratch.run("explain 123").exits(1).out, "malformed: 3 cells instead of 81\n");
    assert!(
        scratch
            .run("explain data/faults.csv --line 14")
            .exits(1)
            .out
            .contains("where the clue is 4")
    );
    scratch.run("explain data/faults.csv --line 14 --solution none").exits(0);
    scratch.run("explain data/faults.csv").exits(2).says("--line");
    scratch.run("explain data/faults.csv --line 1").exits(2).says("nearest is on line 2");
    scratch.run("explain data/faults.csv --line 99").exits(2).says("nearest is on line 16");
    for slip in ["nosuch.csv", "--lnie", "2024.csv", "7/8"] {
        scratch.run(&format!("explain {slip}")).exits(2).says("not a board");
    }
    scratch.run("explain missing.csv --line 1").exits(2).says("cannot open");
}

#[test]
fn any_line_of_a_grid_finds_it() {
    let scratch = Scratch::new();
    let boards = scratch.board(0) + &scratch.board(1);
    let grids: String = (0..18).map(|row| format!("{}\n", &boards[row * 9..][..9])).collect();
    scratch.pipe(&grids, "explain - --line 9").exits(0);
    assert!(
        scratch.pipe(&grids, "explain - --line 13").exits(1).out.starts_with("<stdin>, line 10\n")
    );
}
