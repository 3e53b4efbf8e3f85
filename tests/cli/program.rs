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
fn the_wrappers_pass_the_exam_and_race_each_other() {
    let scratch = Scratch::new();
    let wrappers = [
        ("validator.c", "cc validator.c -o in-c", "./in-c"),
        ("validator.cpp", "c++ validator.cpp -o 'in c++'", "'./in c++'"),
        ("Validator.java", "javac Validator.java", "java Validator"),
        ("validator.js", "node --check validator.js", "node validator.js"),
        ("validator.py", "python3 -m py_compile validator.py", "python3 validator.py"),
    ];
    let (mut bench, mut raced) =
        (scratch.command("bench data/sample.csv --threads 1 --format csv"), vec!["floor"]);
    for (file, build, command) in wrappers {
        fs::copy(project("examples").join(file), scratch.path(file)).unwrap();
        match finish(scratch.program("sh").args(["-c", build]), b"") {
            // The harness only holds back what the printing macros write.
            Run { code: 127, .. } => {
                writeln!(std::io::stderr(), "skipped {file}: cannot run `{build}`").unwrap()
            }
            built => {
                built.exits(0);
                bench.args(["--program", command]);
                raced.push(command);
            }
        }
    }
    let run = finish(&mut bench, b"")
        .exits(0)
        .says("./in-c passed the exam of 4,")
        .says("race's 100 boards");
    assert!(
        run.column("validator").ends_with(&Vec::from_iter(raced.iter().map(|it| it.to_string()))),
        "{run:?}"
    );
}

#[test]
#[cfg(unix)]
fn a_program_that_is_only_wrong_in_company_keeps_state() {
    let script = r#""$0" | sed '2,$s/true/false/'"#;
    let run = bench(&Scratch::new(), "", &["sh", "-c", script, &example()]).exits(1);
    assert!(
        run.out.ends_with("keeps state between boards.\n") && !run.out.contains('|'),
        "{run:?}"
    );
}

#[test]
fn a_race_takes_the_flags_that_say_what_the_data_is() {
    let scratch = Scratch::new();
    scratch.run("bench data/from-zero.txt").exits(2).says("--digits");
    scratch
        .run("bench data/from-zero.txt --digits 0-8 --format prose --format json --threads 1")
        .exits(0);
    scratch.run("bench data/sample.csv --rule diagonal").exits(2).says("only classic 9x9");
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
#[cfg(target_os = "linux")]
fn a_program_is_ended_with_its_children() {
    let scratch = Scratch::new();
    bench(&scratch, "--timeout 0.1 ", &["sh", "-c", "sleep 600 & wait"]).exits(2).says("silent");
    bench(&scratch, "", &["sh", "-c", r#"sleep 600 & exec "$0""#, &example()]).exits(0);
    for signal in [3, 15] {
        let script = format!("sleep 600 & kill -{signal} $PPID; wait");
        // A test run in the background would pass on an ignored SIGQUIT.
        let output = scratch
            .program("env")
            .args(["--default-signal=QUIT,TERM", BINARY, "bench", "data/sample.csv", "--"])
            .args(["sh", "-c", &script])
            .output()
            .unwrap();
        assert_eq!(std::os::unix::process::ExitStatusExt::signal(&output.status), Some(signal));
    }
}
