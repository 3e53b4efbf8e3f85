//! `ninefold check`.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use ninefold::{Check, Incomplete, Input, Kernel, Options, Selection, Status, Summary};

use super::input;
use crate::args::{CheckArgs, RowChoice};
use crate::exit::{CommandError, Exit};
use crate::output::{self, Destination, FileKind, Output, is_dash, print};
use crate::terminal::problems::{FirstProblems, Screen};
use crate::terminal::{messages, progress, summary};

pub fn run(mut args: CheckArgs) -> Result<Exit, CommandError> {
    if args.files.is_empty() {
        if io::stdin().is_terminal() {
            return Err(
                "no input; name a file, as in `ninefold check puzzles.csv`, or pipe one in".into(),
            );
        }
        args.files.push("-".into());
    }
    refuse_senseless(&args)?;
    let is_for_reading = args.output.is_none() && args.rows.is_none() && io::stdout().is_terminal();
    let options = options(&args, is_for_reading)?;
    // Folders are listed before any output is made, which might be in one of them.
    let mut read = Vec::new();
    let [against, inputs] = [&args.against, &args.files].map(|paths| listed(paths, &mut read));
    let solutions = listed(args.solution_file.as_slice(), &mut read);
    let destinations = destinations(&args, is_for_reading)?;
    output::refuse_clashes(&destinations.iter().flatten().collect::<Vec<_>>(), read.iter())?;
    // Rows that scroll past would get mixed up with a progress bar.
    let shows_progress = !args.quiet
        && progress::can_be_shown()
        && !destinations[1..].iter().flatten().any(Destination::is_terminal);
    let [mut stats, mut results, mut kept, mut exported] = output::create_all(destinations)?;

    let mut problems = FirstProblems::default();
    let mut check = against.into_iter().fold(Check::new(options.clone()), Check::against);
    check = solutions.into_iter().fold(check, Check::solutions);
    if let Some(results) = results.as_mut().filter(|_| args.rows != Some(RowChoice::None)) {
        check = check.results(results);
    }
    if let Some(kept) = &mut kept {
        check = check.keep(kept);
    }
    if let Some(exported) = &mut exported {
        check = check.export(exported);
    }
    if is_for_reading {
        check = check.on_finding(|finding| {
            problems.add(finding);
            ControlFlow::Continue(())
        });
    }
    let outcome = if shows_progress {
        let total_bytes = read.iter().map(|path| size_of(path)).sum();
        progress::while_showing(total_bytes, |report| check.on_progress(report).run(inputs))
    } else {
        check.run(inputs)
    };

    let (summary, mut errors) = match outcome {
        Ok(summary) => (summary, Vec::new()),
        Err(Incomplete { summary, errors, .. }) => {
            (*summary, errors.iter().map(CommandError::from).collect())
        }
    };

    let has_summary = !args.quiet && summary.boards() > 0;
    let summary_text = if has_summary {
        summary::render(&summary, &options, errors.is_empty())
    } else {
        String::new()
    };
    let closing_text = summary_text + &messages::warnings_of(&summary);
    let screen = if is_for_reading {
        problems.beside(&closing_text, args.with_file, summary.inputs().len() > 1)
    } else {
        Screen::default()
    };
    errors.extend(print(&screen.above).err());
    errors.extend(stats.as_mut().and_then(|stats| write_stats(stats, &summary).err()));
    if !errors.contains(&CommandError::ClosedPipe) {
        messages::tell(&closing_text);
        errors.extend(print(&screen.below).err());
    }
    let is_clean = summary.count(Status::Valid) == summary.boards()
        && (!args.strict || summary.warnings().is_empty());
    let outputs = [results, kept, exported, stats].into_iter().flatten().collect();
    Ok(output::finish(outputs, errors, summary.boards() > 0).unwrap_or(if is_clean {
        Exit::Success
    } else {
        Exit::Problems
    }))
}

fn options(args: &CheckArgs, is_for_reading: bool) -> Result<Options, CommandError> {
    let mut options = args.input.clone().into_options()?;
    options.unique_solution = args.unique_solution;
    options.minimal = args.minimal;
    options.matching = args.matching.unwrap_or_default();
    options.duplicates = args.duplicates;
    options.rows = match args.rows {
        _ if is_for_reading => Selection::Problems,
        Some(RowChoice::Problems) => Selection::Problems,
        Some(RowChoice::Valid) => Selection::Valid,
        _ => Selection::All,
    };
    options.zeros = args.zeros;
    options.with_file = args.with_file;
    options.with_board = args.with_board;
    options.with_solution = args.with_solution;
    options.with_canonical = args.with_canonical;
    options.with_difficulty = args.with_difficulty;
    options.with_columns = args.with_column.clone();
    options.by = args.by.clone();
    options.threads = args.threads;
    options.kernel = Some(kernel(&args.kernel)?);
    Ok(options)
}

/// The inputs with these names. Adds the files that they will read to `read`.
fn listed(paths: &[PathBuf], read: &mut Vec<PathBuf>) -> Vec<Input<'static>> {
    let with_files = |path: &PathBuf| {
        let mut input = input(path);
        read.extend(if is_dash(path) { vec![path.clone()] } else { input.files() });
        input
    };
    paths.iter().map(with_files).collect()
}

/// Where `--stats`, the results, `--keep` and `--export` are written.
fn destinations(
    args: &CheckArgs,
    is_for_reading: bool,
) -> Result<[Option<Destination>; 4], CommandError> {
    let named = |flag, path: &Option<PathBuf>| {
        path.as_ref().map(|path| Destination::of(flag, path)).transpose()
    };
    let has_rows = !is_for_reading && args.rows != Some(RowChoice::None);
    let results = named("--output", &args.output)?
        .or_else(|| has_rows.then(|| Destination::stdout("the results")));
    Ok([
        named("--stats", &args.stats)?,
        results,
        named("--keep", &args.keep)?,
        named("--export", &args.export)?,
    ])
}

fn write_stats(stats: &mut Output, summary: &Summary) -> Result<(), CommandError> {
    let json = serde_json::to_string_pretty(summary).map_err(|error| error.to_string())? + "\n";
    Ok(stats.write_all(json.as_bytes())?)
}

fn refuse_senseless(args: &CheckArgs) -> Result<(), CommandError> {
    if args
        .files
        .iter()
        .chain(&args.against)
        .chain(&args.solution_file)
        .filter(|path| is_dash(path))
        .count()
        > 1
    {
        return Err("standard input can be read only once; name a file in its other places".into());
    }
    let outputs = [
        ("--output", &args.output, Some(FileKind::Table), "the results as CSV"),
        ("--export", &args.export, Some(FileKind::Table), "one board a line"),
        (
            "--keep",
            &args.keep,
            FileKind::of_input(&args.files[0]),
            "plain text in its input's format",
        ),
        ("--stats", &args.stats, Some(FileKind::Json), "the summary as JSON"),
    ];
    outputs.into_iter().try_for_each(|(flag, path, kind, contents)| {
        output::refuse_misleading_name(flag, path.as_deref(), kind, contents)
    })
}

fn kernel(name: &str) -> Result<Kernel, CommandError> {
    let available = Kernel::available();
    let found = available.iter().rfind(|kernel| name == "auto" || kernel.name() == name);
    found.copied().ok_or_else(|| {
        let names: Vec<_> = available.iter().map(|kernel| kernel.name()).collect();
        format!("this CPU cannot run the {name} kernel; use auto or {}", names.join(" or ")).into()
    })
}

fn size_of(path: &Path) -> Option<u64> {
    path.metadata()
        .ok()
        .filter(|metadata| metadata.is_file() && !is_dash(path))
        .map(|metadata| metadata.len())
}
