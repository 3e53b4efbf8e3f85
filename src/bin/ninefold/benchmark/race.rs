//! Checks that the validators agree, then times them in turns.

use std::hint::black_box;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use ninefold::{Board, Kernel};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::baselines::{self, Digits};
use super::exam::Mistakes;
use super::machine;
use super::program::{Program, as_lines};
use crate::exit::CommandError;

/// A sample repeats its pass over the boards until it is about this long.
const SAMPLE_TIME: Duration = Duration::from_millis(40);
const ROUNDS: usize = 11;
/// On a large file, fewer rounds keep the slow validators from taking minutes.
const FEWEST_ROUNDS: usize = 3;
const TIME_ALLOWED: Duration = Duration::from_secs(5);

#[derive(Clone, serde::Serialize)]
pub struct Timing {
    pub validator: String,
    pub threads: usize,
    pub boards: usize,
    /// The median, in wall time.
    pub ns_per_board: f64,
    pub boards_per_second: f64,
    /// The median absolute deviation, as a share of the median.
    pub spread: f64,
    /// Over `sets` on one thread.
    pub speedup: f64,
    pub samples: usize,
    pub cpu: String,
    pub version: &'static str,
    /// For a process: the median time that it takes on no boards, which its other figures include.
    pub startup_seconds: Option<f64>,
}

#[derive(Clone, Copy)]
enum Validator {
    Baseline(&'static str, fn(&Digits) -> bool),
    Kernel(Kernel),
}

/// The same boards in each validator's own form, so that none is timed on converting them.
struct Course<'a> {
    boards: &'a [Board],
    digits: Vec<Digits>,
}

impl Validator {
    fn name(self) -> &'static str {
        match self {
            Validator::Baseline(name, _) => name,
            Validator::Kernel(kernel) => kernel.name(),
        }
    }

    fn run(self, course: &Course, part: Range<usize>) -> Vec<bool> {
        match self {
            Validator::Baseline(_, is_valid) => {
                black_box(&course.digits[part]).iter().map(is_valid).collect()
            }
            Validator::Kernel(kernel) => kernel.validate(black_box(&course.boards[part])),
        }
    }
}

struct Entrant {
    validator: Validator,
    pool: ThreadPool,
    passes: u32,
    ns_per_board: Vec<f64>,
}

impl Entrant {
    fn warmed_up(
        validator: Validator,
        threads: usize,
        course: &Course,
    ) -> Result<Entrant, CommandError> {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool
            .map_err(|error| format!("cannot start {threads} threads: {error}; ask for fewer"))?;
        let mut entrant = Entrant { validator, pool, passes: 1, ns_per_board: Vec::new() };
        while entrant.time(course) < SAMPLE_TIME {
            entrant.passes *= 2;
        }
        Ok(entrant)
    }

    fn time(&self, course: &Course) -> Duration {
        let ready = AtomicUsize::new(0);
        let spans = self.pool.broadcast(|thread| {
            // Waking a thread can take milliseconds, which is not the validator's doing.
            ready.fetch_add(1, Ordering::Relaxed);
            while ready.load(Ordering::Relaxed) < thread.num_threads() {
                std::thread::yield_now();
            }
            let started = Instant::now();
            let edge = |index: usize| course.boards.len() * index / thread.num_threads();
            for _ in 0..self.passes {
                black_box(
                    self.validator.run(course, edge(thread.index())..edge(thread.index() + 1)),
                );
            }
            (started, Instant::now())
        });
        let (first, last) = spans
            .iter()
            .fold(spans[0], |(first, last), span| (first.min(span.0), last.max(span.1)));
        last - first
    }
}

/// Every validator on one thread, then the best kernel on each other count of `threads`, and then
/// any programs, after their floor. A wrong answer of a program ends the race.
pub fn run(
    boards: &[Board],
    threads: &[usize],
    programs: &[Program],
    on_round: impl Fn(usize),
) -> Result<Result<Vec<Timing>, Mistakes>, CommandError> {
    let course = Course { boards, digits: boards.iter().map(Board::digits).collect() };
    let mut validators = vec![
        Validator::Baseline("sets", baselines::sets),
        Validator::Baseline("lists", baselines::lists),
        Validator::Baseline("early-exit", baselines::early_exit),
    ];
    validators.extend(Kernel::available().into_iter().map(Validator::Kernel));
    require_agreement(&validators, &course)?;

    let scaled = threads
        .iter()
        .filter(|&&threads| threads > 1)
        .map(|&threads| (Validator::Kernel(Kernel::best()), threads));
    let line_up = validators.into_iter().map(|validator| (validator, 1)).chain(scaled);
    let mut entrants = line_up
        .map(|(validator, threads)| Entrant::warmed_up(validator, threads, &course))
        .collect::<Result<Vec<_>, _>>()?;
    let floor = programs.first().map(|_| Program::floor()).transpose()?;
    let mut processes: Vec<_> =
        floor.iter().chain(programs).map(|it| (it, Vec::new(), Vec::new())).collect();
    let lines = as_lines(if programs.is_empty() { &[] } else { boards });
    let started = Instant::now();
    // In turns, so that a noisy moment hits all alike.
    for round in
        (0..ROUNDS).take_while(|&round| round < FEWEST_ROUNDS || started.elapsed() < TIME_ALLOWED)
    {
        on_round(round + 1);
        for (index, (program, whole_runs, startups)) in processes.iter_mut().enumerate() {
            let outcome = program.run(lines.clone())?;
            if index > 0
                && let Some(mistakes) = Mistakes::of(program, boards, &outcome.verdicts)?
            {
                return Ok(Err(mistakes));
            }
            whole_runs.push(outcome.elapsed.as_nanos() as f64 / boards.len() as f64);
            startups.push(program.run(as_lines(&[]))?.elapsed.as_secs_f64());
        }
        for entrant in &mut entrants {
            let nanoseconds = entrant.time(&course).as_nanos() as f64;
            entrant
                .ns_per_board
                .push(nanoseconds / f64::from(entrant.passes) / boards.len() as f64);
        }
    }

    let slowest = median(entrants[0].ns_per_board.clone());
    let cpu = machine::cpu();
    let record = |validator: &str, threads: usize, samples: &[f64], startup: Option<f64>| {
        let ns_per_board = median(samples.to_vec());
        let deviations = samples.iter().map(|sample| (sample - ns_per_board).abs());
        Timing {
            validator: validator.into(),
            threads,
            boards: boards.len(),
            ns_per_board,
            boards_per_second: 1e9 / ns_per_board,
            spread: median(deviations.collect()) / ns_per_board,
            speedup: slowest / ns_per_board,
            samples: samples.len(),
            cpu: cpu.clone(),
            version: env!("CARGO_PKG_VERSION"),
            startup_seconds: startup,
        }
    };
    let ours = entrants.iter().map(|it| {
        record(it.validator.name(), it.pool.current_num_threads(), &it.ns_per_board, None)
    });
    let theirs = processes.into_iter().map(|(program, whole_runs, startups)| {
        record(&program.label, 1, &whole_runs, Some(median(startups)))
    });
    Ok(Ok(ours.chain(theirs).collect()))
}

fn require_agreement(validators: &[Validator], course: &Course) -> Result<(), CommandError> {
    let answers = |validator: Validator| validator.run(course, 0..course.boards.len());
    let expected = answers(validators[0]);
    for &validator in &validators[1..] {
        if let Some(index) = answers(validator).iter().zip(&expected).position(|(a, b)| a != b) {
            let one = validators[0].name();
            let other = validator.name();
            let board = course.boards[index];
            return Err(format!(
                "{one} and {other} disagree on {board}; please report this as a bug"
            )
            .into());
        }
    }
    Ok(())
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

#[test]
fn a_wrong_validator_stops_the_race() {
    let boards = ["5".repeat(81).parse().unwrap()];
    let course = Course { boards: &boards, digits: vec![[5; 81]] };
    let validators = [Validator::Kernel(Kernel::best()), Validator::Baseline("yes-man", |_| true)];
    assert!(
        matches!(require_agreement(&validators, &course), Err(CommandError::Message(it)) if it.contains("yes-man disagree on 555"))
    );
}
