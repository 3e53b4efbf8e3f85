//! Each stage on one block that stays in the cache, and whole checks from memory.
#![allow(missing_docs)]

use std::num::NonZeroUsize;
use std::process::Command;
use std::time::Duration;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use ninefold::internals::TableBatch;
use ninefold::{Board, Check, Input, Kernel, Options};

const BLOCK_ROWS: u64 = 1500;
const DUMP_ROWS: u64 = 500_000;

/// Generated rows, each made from its number, puzzle and solution.
fn dump(rows: u64, invalid: &str, row: fn(usize, &str, &str) -> String) -> Vec<u8> {
    let mut generate = Command::new(env!("CARGO_BIN_EXE_ninefold"));
    generate.args(["generate", "--solutions", "--count", &rows.to_string(), "--invalid", invalid]);
    let csv = String::from_utf8(generate.output().expect("the binary runs").stdout).expect("ASCII");
    let rows =
        csv.lines().skip(1).enumerate().map(|(number, line)| row(number, &line[..81], &line[82..]));
    rows.collect::<String>().into()
}

fn plain(_: usize, puzzle: &str, _: &str) -> String {
    format!("{puzzle}\n")
}

fn pair(_: usize, puzzle: &str, solution: &str) -> String {
    format!("{puzzle},{solution}\n")
}

fn ragged(number: usize, puzzle: &str, solution: &str) -> String {
    format!("{},{puzzle},{solution},{}\n", number * 7919 % 30_011, number * 31 % 17)
}

fn quoted(number: usize, puzzle: &str, solution: &str) -> String {
    format!("\"{number}\",\"{puzzle}\",\"{solution}\"\n")
}

fn stages(criterion: &mut Criterion) {
    let [plain, faulty] = ["0", "1"].map(|invalid| dump(BLOCK_ROWS, invalid, plain));
    let [pairs, ragged, quoted] = [pair, ragged, quoted].map(|row| dump(BLOCK_ROWS, "0", row));
    let mut group = criterion.benchmark_group("stage");
    group.throughput(Throughput::Elements(BLOCK_ROWS));
    let mut time = |name: &str, dump: &[u8], stage: &dyn Fn(&mut TableBatch)| {
        let mut block = TableBatch::new(dump);
        group.bench_function(name, |bencher| {
            bencher.iter(|| stage(std::hint::black_box(&mut block)))
        });
    };

    for (shape, dump) in [("plain", &plain), ("ragged", &ragged), ("quoted", &quoted)] {
        time(&format!("parse/{shape}"), dump, &|block| block.parse(Kernel::best()));
        time(&format!("parse/{shape}/careful"), dump, &|block| block.parse_carefully());
    }
    for kernel in Kernel::available() {
        time(&format!("kernel/{}", kernel.name()), &plain, &|block| block.judge(kernel));
        time(&format!("kernel/{}/pairs", kernel.name()), &pairs, &|block| block.judge(kernel));
        time(&format!("locate-repeat/{}", kernel.name()), &faulty, &|block| {
            block.locate_repeats(kernel)
        });
    }
    time("format/valid", &plain, &|block| _ = block.format());
    time("format/invalid", &faulty, &|block| _ = block.format());
}

/// The deeper questions, on minimal puzzles with one solution.
fn analyses(criterion: &mut Criterion) {
    let mut generate = Command::new(env!("CARGO_BIN_EXE_ninefold"));
    let csv = generate
        .args(["generate", "--proper", "--count", "2000"])
        .output()
        .expect("the binary runs")
        .stdout;
    let puzzles: Vec<Board> = String::from_utf8_lossy(&csv)
        .lines()
        .skip(1)
        .map(|line| line.parse().expect("a board"))
        .collect();
    let kernel = Kernel::best();
    let mut group = criterion.benchmark_group("analysis");
    let grids: Vec<Board> = kernel.solve(&puzzles).into_iter().flatten().collect();
    group.throughput(Throughput::Elements(puzzles.len() as u64)).sample_size(10);
    group.bench_function("solve", |bencher| bencher.iter(|| kernel.solve(&puzzles)));
    group.bench_function("grade", |bencher| bencher.iter(|| kernel.grade(&puzzles)));
    group.bench_function("unneeded-clues", |bencher| {
        bencher.iter(|| kernel.unneeded_clues(&puzzles))
    });
    group.bench_function("canonical", |bencher| bencher.iter(|| kernel.canonicalise(&puzzles)));
    group.bench_function("canonical/full", |bencher| bencher.iter(|| kernel.canonicalise(&grids)));
}

fn whole(criterion: &mut Criterion) {
    let dump = dump(DUMP_ROWS, "0.01", plain);
    let mut group = criterion.benchmark_group("whole");
    group.throughput(Throughput::Elements(DUMP_ROWS)).sample_size(20);
    for (name, threads) in [("one-thread", NonZeroUsize::new(1)), ("all-cores", None)] {
        let mut options = Options::default();
        options.threads = threads;
        let check = || {
            Check::new(options.clone())
                .results(std::io::sink())
                .run([Input::reader("dump", &dump[..])])
        };
        group
            .bench_function(name, |bencher| bencher.iter(|| check().expect("no trouble").boards()));
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(2));
    targets = stages, analyses, whole
}
criterion_main!(benches);
