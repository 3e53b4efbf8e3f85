//! `ninefold bench -- PROGRAM`.

use super::*;

fn bench(scratch: &Scratch, flags: &str, program: &[&str]) -> Run {
    finish(
        scratch.command(&format!("bench data/sample.csv --threads 1 {flags}--")).args(program),
        b"",
    )
}

/// `cargo test` builds the examples too.
fn example() -> String {
    Path::new(BINARY).with_file_name("examples").join("validator").to_str().unwrap().into()
}

#[test]
fn a_right_program_joins_the_table() {
    let run = bench(&Scratch::new(), "--format csv ", &[&example()]).exits(0);
    let validators = run.column("validator");
    let startups = run.column("startup_seconds");
    assert_eq!(
        (&validators[0][..], &startups[0][..], &validators[validators.len() - 1][..]),
        ("sets", "", "program")
    );
    assert!(startups[startups.len() - 1].parse::<f64>().is_ok());
}

#[test]
fn a_wrong_program_is_shown_its_smallest_mistake() {
    let scratch = Scratch::new();
    let run = bench(&scratch, "", &[&example(), "--forget-boxes"]).exits(1);
    assert!(run.out.ends_with("repeats in box 1: r1c2 and r2c1.\n"), "{run:?}");
    assert_eq!(run.out.matches('[').count(), 2);
    #[cfg(unix)]
    assert!(bench(&scratch, "", &["sed", "s/.*/Invalid/"]).exits(1).out.contains(&".".repeat(81)));
}

#[test]
#[cfg(unix)]
fn a_program_that_breaks_the_protocol_is_trouble() {
    let scratch = Scratch::new();
    let cases = [
        ("exit 3", "failed"),
        ("echo true", "too few lines"),
        ("yes 1", "too many lines"),
        ("printf 'maybe\\033[2J\\n'", "'maybe\\x1b[2J' as line 1"),
        ("tr -d '\\n'", "as line 1"),
    ];
    for (script, cause) in cases {
        bench(&scratch, "", &["sh", "-c", script]).exits(2).says(cause);
    }
    bench(&scratch, "--timeout 0.1 ", &["sleep", "600"]).exits(2).says("silent for 0.1 s");
    bench(&scratch, "", &["./no-such-program"]).exits(2).says("cannot be started");
}
