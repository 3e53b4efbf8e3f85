//! `bench`, `completions` and the help.

use super::*;

#[test]
fn bench_has_a_record_for_each_validator_and_thread_count() {
    let scratch = Scratch::new();
    let mut expected = vec![("sets", 1), ("lists", 1), ("early-exit", 1)];
    expected.extend(ninefold::Kernel::available().iter().map(|kernel| (kernel.name(), 1)));
    expected.push((ninefold::Kernel::best().name(), 3));

    let run = scratch
        .run("bench data/faults.csv --threads 3,1 --format json")
        .exits(0)
        .says("4 malformed rows left out");
    let records: Vec<serde_json::Value> = serde_json::from_str(&run.out).unwrap();
    let found = records
        .iter()
        .map(|record| (record["validator"].as_str().unwrap(), record["threads"].as_u64().unwrap()));
    assert_eq!(found.collect::<Vec<_>>(), expected);
    for record in &records {
        let product = record["ns_per_board"].as_f64().unwrap()
            * record["boards_per_second"].as_f64().unwrap();
        assert_eq!((&record["boards"], product.round()), (&11.into(), 1e9));
    }
}

#[test]
fn bench_writes_csv_and_needs_boards() {
    let scratch = Scratch::new();
    let run = scratch.run("bench data/sample.csv --threads 1 --format csv").exits(0);
    assert_eq!(run.column("version")[0], env!("CARGO_PKG_VERSION"));
    scratch.pipe("4.3E+78\n", "bench -").exits(2).says("no boards");
}

#[test]
fn completions_know_the_flags() {
    let scratch = Scratch::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(
            scratch.run(&format!("completions {shell}")).exits(0).out.contains("unique-solution")
        );
    }
}

#[test]
fn the_manual_page_has_every_command_and_flag() {
    let scratch = Scratch::new();
    let page = scratch.run("man").exits(0).out.replace("\\-", "-");
    for command in ["check", "explain", "generate", "bench"] {
        let help = scratch.run(&format!("{command} --help")).out;
        let mut flags = help
            .lines()
            .filter_map(|line| line.split_whitespace().take(2).find(|word| word.starts_with("--")));
        assert!(
            page.contains(&format!("NINEFOLD {}", command.to_uppercase()))
                && flags.all(|flag| page.contains(flag))
        );
    }
}

#[test]
fn help_starts_with_examples_and_fits_80_columns() {
    let scratch = Scratch::new();
    for command in ["", "check ", "explain ", "generate ", "bench ", "completions ", "man "] {
        let help = scratch.run(&format!("{command}--help")).exits(0).out;
        assert!(help.lines().nth(2).unwrap().starts_with("Example"), "{help}");
        assert!(help.lines().all(|line| line.chars().count() <= 80), "{help}");
    }
    let help = scratch.run("check --help").out;
    assert!(
        ninefold::Status::ALL.iter().all(|status| help.contains(status.name()))
            && help.contains("141")
    );
}
