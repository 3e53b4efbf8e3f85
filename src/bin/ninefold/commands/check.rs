//! `ninefold check`.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::path::Path;

use ninefold::{Check, Incomplete, Kernel, Status};

use super::input;
use crate::args::{CheckArgs, RowChoice};
use crate::exit::{Exit, Trouble};
use crate::output::{CheckOutputs, is_dash, print};
use crate::terminal::problems::FirstProblems;
use crate::terminal::{messages, progress, summary};

pub fn run(mut args: CheckArgs) -> Result<Exit, Trouble> {
    if args.files.is_empty() {
        if io::stdin().is_terminal() {
            return Err(
                "no input; name a file, as in `ninefold check puzzles.csv`, or pipe one in".into(),
            );
        }
        args.files.push("-".into());
    }
    refuse_senseless(&args)?;
    let kernel = kernel(&args.kernel)?;
    let is_for_reading = args.output.is_none() && args.rows.is_none() && io::stdout().is_terminal();
    let mut outputs = CheckOutputs::create(&args, is_for_reading)?;

    let mut options = args.layout.into_options();
    options.unique_solution = args.unique_solution;
    options.duplicates = args.duplicates;
    options.problems_only = is_for_reading || args.rows == Some(RowChoice::Problems);
    options.with_file = args.with_file;
    options.with_board = args.with_board;
    options.with_columns = args.with_column;
    options.threads = args.threads;
    options.kernel = Some(kernel);

    let mut problems = FirstProblems::default();
    let mut check =
        args.against.iter().fold(Check::new(options), |check, path| check.against(input(path)));
    if let Some(results) = outputs.results.as_mut().filter(|_| args.rows != Some(RowChoice::None)) {
        check = check.results(results);
    }
    if let Some(kept) = &mut outputs.kept {
        check = check.keep(kept);
    }
    if is_for_reading {
        check = check.on_finding(|finding| {
            problems.add(finding);
            ControlFlow::Continue(())
        });
    }
    let inputs = args.files.iter().map(|path| input(path));
    let outcome = if args.quiet || outputs.fill_the_terminal || !progress::can_be_shown() {
        check.run(inputs)
    } else {
        let total_bytes = args.against.iter().chain(&args.files).map(|path| size_of(path)).sum();
        progress::while_showing(total_bytes, |report| check.on_progress(report).run(inputs))
    };
    let has_begun = !outcome.as_ref().is_err_and(is_a_false_start);
    let (summary, mut errors) = match outcome {
        Ok(summary) => (summary, Vec::new()),
        Err(Incomplete { summary, errors, .. }) => {
            (*summary, errors.iter().map(ToString::to_string).collect())
        }
    };

    if is_for_reading {
        errors.extend(print(&problems.render(args.with_file || summary.inputs().len() > 1)).err());
    }
    errors.extend(outputs.write_stats(&summary).err());
    if !args.quiet && summary.boards() > 0 {
        messages::tell(&summary::render(&summary, args.unique_solution, errors.is_empty()));
    }
    summary.warnings().iter().for_each(|warning| messages::warning(warning));
    Ok(
        match (outputs.finish(errors, has_begun), summary.count(Status::Valid) == summary.boards())
        {
            (false, _) => Exit::Trouble,
            (true, false) => Exit::Problems,
            (true, true) => Exit::Success,
        },
    )
}

/// Whether nothing was read, because of a mistyped name or options that cannot work.
fn is_a_false_start(trouble: &Incomplete) -> bool {
    let is_a_slip = |error: &ninefold::Error| match error.io_error() {
        Some(cause) => cause.kind() == io::ErrorKind::NotFound,
        None => error.input().is_none(),
    };
    trouble.summary.inputs().is_empty() && trouble.errors.iter().all(is_a_slip)
}

fn refuse_senseless(args: &CheckArgs) -> Result<(), Trouble> {
    if args.files.iter().chain(&args.against).filter(|path| is_dash(path)).count() > 1 {
        return Err("standard input can be read only once; name a file in its other places".into());
    }
    if let Some(kept) = &args.keep {
        let extension = kept.extension().unwrap_or_default().to_ascii_lowercase();
        if ["gz", "zst", "zstd", "xz", "bz2", "zip"]
            .iter()
            .any(|compressed| extension == *compressed)
        {
            let name = messages::shown(kept);
            return Err(format!(
                "--keep writes plain text, which {name} would hide; drop the ending, and compress it afterwards"
            ));
        }
    }
    Ok(())
}

fn kernel(name: &str) -> Result<Kernel, Trouble> {
    let available = Kernel::available();
    let found = available.iter().rfind(|kernel| name == "auto" || kernel.name() == name);
    found.copied().ok_or_else(|| {
        let names: Vec<_> = available.iter().map(|kernel| kernel.name()).collect();
        format!("this CPU cannot run the {name} kernel; use auto or {}", names.join(" or "))
    })
}

fn size_of(path: &Path) -> Option<u64> {
    path.metadata()
        .ok()
        .filter(|metadata| metadata.is_file() && !is_dash(path))
        .map(|metadata| metadata.len())
}
