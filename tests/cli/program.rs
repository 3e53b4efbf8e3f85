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

#[test]
#[cfg(unix)]
fn the_wrapper_in_c_passes_the_exam() {
    let scratch = Scratch::new();
    finish(
        scratch.program("cc").arg(project("examples/validator.c")).args(["-o", "validator"]),
        b"",
    )
    .exits(0);
    bench(&scratch, "", &["./validator"])
        .exits(0)
        .says("passed the exam of 4,")
        .says("race's 100 boards");
}

#[test]
#[cfg(unix)]
fn a_wrong_answer_in_a_timed_run_counts() {
    let script = r#"echo >> runs; [ $(wc -l < runs) -le 2 ] && exec "$0"; sed s/.*/0/"#;
    let run = bench(&Scratch::new(), "", &["sh", "-c", script, &example()]).exits(1).says("passed");
    assert!(run.out.contains("wrong on 100 of 100 boards"), "{run:?}");
}

#[test]
#[cfg(unix)]
fn common_slips_are_explained() {
    let scratch = Scratch::new();
    let second_board = format!("board 2: 1{}", ".".repeat(80));
    bench(&scratch, "", &["sh", "-c", "echo true; kill -SEGV $$"]).exits(2).says(&second_board);
    bench(&scratch, "", &["python3 v.py"]).exits(2).says("without quotes");
    bench(&scratch, "", &["true"]).exits(2).says("needs a wrapper");
}

/// The children share our standard error, so a run does not finish before they have ended.
#[test]
#[cfg(unix)]
fn a_program_is_ended_with_its_children() {
    let scratch = Scratch::new();
    bench(&scratch, "--timeout 0.1 ", &["sh", "-c", "sleep 600 & wait"]).exits(2).says("silent");
    bench(&scratch, "", &["sh", "-c", r#"sleep 600 & exec "$0""#, &example()]).exits(0);
    let script = "sleep 600 & kill -TERM $PPID; wait";
    let output =
        scratch.command("bench data/sample.csv --").args(["sh", "-c", script]).output().unwrap();
    assert_eq!(std::os::unix::process::ExitStatusExt::signal(&output.status), Some(15));
}
