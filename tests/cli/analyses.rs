//! Matching up to symmetry, solutions, minimality, grades and canonical forms.

use super::*;

/// The board transposed, with every digit one higher and nine as one.
fn disguised(board: &str) -> String {
    let relabel = |cell: u8| if cell.is_ascii_digit() { b'1' + (cell - b'0') % 9 } else { cell };
    (0..81).map(|at| char::from(relabel(board.as_bytes()[at % 9 * 9 + at / 9]))).collect()
}

/// A minimal puzzle, the same with its first blank filled, that cell, and its solution.
fn puzzles(scratch: &Scratch) -> (String, String, String, String) {
    let dump = scratch.run("generate --proper --solutions --count 1").exits(0);
    let puzzle = dump.column("puzzle").remove(0);
    let solution = dump.column("solution").remove(0);
    let at = puzzle.find('.').unwrap();
    let fuller = puzzle.replacen('.', &solution[at..=at], 1);
    (puzzle, fuller, format!("r1c{}", at + 1), solution)
}

#[test]
fn each_way_of_matching_sees_more() {
    let scratch = Scratch::new();
    let (puzzle, fuller, ..) = puzzles(&scratch);
    scratch.write("seen.txt", &puzzle);
    scratch.write(
        "bank.txt",
        [puzzle.clone(), disguised(&puzzle), disguised(&fuller), ".".repeat(81)].join("\n"),
    );
    for (matching, rest) in [
        ("exact", "valid valid valid"),
        ("symmetry", "duplicate valid valid"),
        ("solution", "duplicate duplicate ambiguous"),
    ] {
        for (flags, first) in [("--duplicates", "valid"), ("--against seen.txt", "duplicate")] {
            let run = scratch
                .run(&format!("check bank.txt {flags} --match {matching}"))
                .exits(u8::from(first != "valid" || matching != "exact").into());
            assert_eq!(run.column("status").join(" "), format!("{first} {rest}"));
            assert_eq!(run.err.contains("--match symmetry"), matching == "exact");
        }
    }
    scratch.run("check bank.txt --match symmetry").exits(2).says("--duplicates");
}

#[test]
fn a_leak_is_found_on_any_number_of_threads() {
    let scratch = Scratch::new();
    let train = scratch.run("generate --count 3000 --seed 1").column("puzzle");
    let fresh = scratch.run("generate --count 3000 --seed 2").column("puzzle");
    scratch.write("train.txt", train.join("\n"));
    scratch.write(
        "test.txt",
        train
            .iter()
            .zip(&fresh)
            .map(|(seen, fresh)| format!("{}\n{fresh}\n", disguised(seen)))
            .collect::<String>(),
    );
    let run = scratch.run("check test.txt --against train.txt --match symmetry -j1").exits(1);
    assert_eq!(run.column("status"), ["duplicate", "valid"].repeat(3000));
    assert_eq!(scratch.run("check test.txt --against train.txt --match symmetry -j5").out, run.out);
}

#[test]
fn the_three_columns_follow_the_board_and_change_no_status() {
    let scratch = Scratch::new();
    let (puzzle, _, _, solution) = puzzles(&scratch);
    let (empty, invalid) = (".".repeat(81), scratch.board(1));
    scratch.write("a.csv", format!("puzzle,solution\n{puzzle},{}\n{empty},{solution}\n{invalid},{solution}\nx,{solution}\n", disguised(&solution)));
    let run = scratch.run("check a.csv --with-difficulty --with-canonical --with-solution --with-board --with-column solution --stats s.json");
    assert!(
        run.out
            .starts_with(&format!("{HEADER},board,solution,canonical,difficulty,input_solution\n"))
    );
    assert_eq!(run.column("status"), ["bad-solution", "valid", "invalid", "malformed"]);
    assert_eq!(run.column("solution"), [&solution[..], "", "", ""]);
    let board: ninefold::Board = puzzle.parse().unwrap();
    let grade = board.difficulty().unwrap().name();
    assert_eq!(
        run.column("canonical"),
        [&board.canonical().unwrap().to_string()[..], &empty, "", ""]
    );
    assert_eq!(run.column("difficulty"), [grade, "", "", ""]);
    assert_eq!(scratch.json("s.json")["difficulty"][grade], 0, "only valid boards are counted");
    scratch
        .pipe(format!("{puzzle}\n{puzzle}\n"), "check --duplicates --with-difficulty")
        .says(&format!("1 {grade}"));
}

#[test]
fn a_clue_too_many_ranks_before_a_repeat() {
    let scratch = Scratch::new();
    let (puzzle, fuller, cell, solution) = puzzles(&scratch);
    let boards = [&puzzle[..], &fuller, &fuller, &solution, &puzzle, &".".repeat(81)].join("\n");
    let run = scratch
        .pipe(boards, "check --minimal --duplicates --with-solution --stats s.json")
        .exits(1);
    assert_eq!(
        run.column("status"),
        ["valid", "not-minimal", "not-minimal", "not-minimal", "duplicate", "ambiguous"]
    );
    assert_eq!(run.column("solution")[..5], [&solution[..]; 5]);
    assert_eq!(run.column("detail")[3], "the clue at r1c1 is not needed");
    assert_eq!(scratch.json("s.json")["counts"]["not-minimal"], 3);
    let explained = scratch.run(&format!("explain {fuller}")).exits(0).out;
    assert!(
        [&cell[..], &solution, "difficulty", "canonical form"]
            .iter()
            .all(|part| explained.contains(part)),
        "{explained}"
    );
}

#[test]
fn the_shortcut_for_many_clues_names_the_cell_that_the_library_does() {
    let scratch = Scratch::new();
    let dump = scratch.run("generate --count 600 --clues 42");
    let run = scratch.pipe(&dump.out, "check --minimal");
    let boards: Vec<ninefold::Board> =
        dump.column("puzzle").iter().map(|board| board.parse().unwrap()).collect();
    let expected = ninefold::Kernel::best().unneeded_clues(&boards);
    assert!(expected.iter().flatten().count() > 100);
    for (detail, unneeded) in run.column("detail").iter().zip(expected) {
        assert!(
            detail.starts_with(
                &unneeded
                    .map_or("more than one".into(), |cells| format!("the clue at {}", cells[0]))
            ),
            "{detail}"
        );
    }
}

#[test]
fn explain_draws_a_solution_that_is_at_fault() {
    let run = Scratch::new().run("explain data/faults.csv --line 12").exits(1);
    assert_eq!((run.out.matches("r9 |").count(), run.out.matches("[.]").count()), (2, 1));
}

#[test]
fn proper_puzzles_are_minimal_and_pinned() {
    let scratch = Scratch::new();
    let dump = scratch.run("generate --proper --count 200 --seed 3 --solutions").exits(0).out;
    scratch.pipe(&dump, "check --minimal --duplicates --match symmetry").exits(0);
    let mut crc = flate2::Crc::new();
    crc.update(dump.as_bytes());
    assert_eq!(crc.sum(), 4098548908);
    for flags in ["--clues 30", "--invalid 0.1"] {
        scratch.run(&format!("generate --proper --count 1 {flags}")).exits(2);
    }
}
