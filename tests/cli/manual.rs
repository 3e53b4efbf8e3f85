//! The manual's examples do what it says.

use super::*;

/// The line with the time differs from run to run.
fn steady(text: &str) -> Vec<&str> {
    text.lines().map(|line| if line.starts_with("time  ") { "time" } else { line }).collect()
}

fn assert_examples_run(page: &str, expected_count: usize) {
    let text = fs::read_to_string(project(page)).unwrap().replace("\r\n", "\n");
    let scratch = Scratch::new();
    let blocks = text.split("```console").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    let examples: Vec<_> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    assert_eq!(examples.len(), expected_count);
    for example in examples {
        let (command, shown) = example.split_once('\n').unwrap();
        let printed = match command.split_once(' ').unwrap() {
            ("cat", file) => scratch.read(file),
            ("ninefold", args) => {
                let run = scratch.run(args);
                run.out + &run.err
            }
            _ => panic!("no way to run {command}"),
        };
        assert_eq!(steady(&printed), steady(shown), "{command}");
    }
}

#[test]
fn the_console_examples() {
    assert_examples_run("README.md", 4);
    for (page, examples) in [
        ("commands", 2),
        ("formats", 1),
        ("guesses", 1),
        ("input", 3),
        ("puzzles", 1),
        ("results", 2),
        ("rules", 2),
        ("sizes", 1),
    ] {
        assert_examples_run(&format!("docs/{page}.md"), examples);
    }
}

#[test]
fn the_readme_command_for_the_main_job() {
    let readme = fs::read_to_string(project("README.md")).unwrap();
    let scratch = Scratch::new();
    let line =
        readme.lines().find_map(|line| line.strip_prefix("cargo run --release -- ")).unwrap();
    scratch.run(line.split('#').next().unwrap().trim()).exits(0);
    assert_eq!(scratch.read("results.csv").matches(",valid,").count(), 100);
}
