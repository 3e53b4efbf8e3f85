//! One check from start to end: plans it from the options, sets up the stages, and runs them.

use std::sync::Arc;

use super::index::SHARDS;
use super::job::{Group, Unopened};
use super::options::Options;
use super::schedule::Schedule;
use super::sinks::Sinks;
use super::solution_file::SolutionFile;
use super::stages::Stage;
use super::stages::analyse::Analysing;
use super::stages::deliver::Delivering;
use super::stages::format::Formatting;
use super::stages::join::Joining;
use super::stages::look_up::LookingUp;
use super::stages::read::Reading;
use crate::error::{Error, ErrorKind};
use crate::read::dump::ReadSettings;
use crate::read::source::file::Meter;
use crate::read::source::input::Input;
use crate::report::origin::Origins;
use crate::report::summary::Summary;
use crate::stated::{SolutionColumn, Stated};
use crate::warning::Warning;

/// Returns the trouble that was met on the way, or fails if the run cannot start.
pub fn run<'a>(
    options: &Options,
    against: Vec<Input<'a>>,
    inputs: Vec<Input<'a>>,
    solutions: Option<Input<'a>>,
    sinks: &mut Sinks,
    summary: &mut Summary,
) -> Result<Vec<Error>, Error> {
    let has_index = options.duplicates || !against.is_empty();
    let several_inputs = inputs.len() > 1;
    let mut sources = sources_of(against, true);
    let checked = sources_of(inputs, false);
    if checked.is_empty() {
        return Err(ErrorKind::NoInput.into());
    }
    if checked.len() > 1 && sinks.kept.is_some() {
        return Err(ErrorKind::KeepNeedsOneInput.into());
    }
    if checked.len() > 1 && solutions.is_some() {
        return Err(ErrorKind::SolutionsNeedOneInput.into());
    }
    sources.extend(checked);
    let threads = options.thread_count()?;
    let kernel = summary.kernel;
    let meter = Meter::default();
    let origins = Origins::default();
    summary.threads = threads;
    let analysing = Analysing::new(options, kernel, has_index, sinks);

    let mut for_inputs = ReadSettings {
        stated: options.stated()?,
        kernel,
        threads,
        small_blocks: analysing.is_slow(false),
        block_size: options.block_size,
    };
    let against_stated = Stated {
        solution: SolutionColumn::None,
        tie_breaker: options.column.clone(),
        ..Stated::default()
    };
    let for_against = ReadSettings {
        stated: against_stated,
        small_blocks: analysing.is_slow(true),
        ..for_inputs.clone()
    };
    let solutions = solutions.map(|input| {
        // A solution column that was named is then one of that file.
        let stated = Stated {
            board: for_inputs.stated.solution_column().cloned(),
            has_solution_file: true,
            ..Stated::default()
        };
        let stated = Stated {
            solution: if stated.board.is_some() {
                SolutionColumn::None
            } else {
                SolutionColumn::Auto
            },
            ..stated
        };
        for_inputs.stated.solution = SolutionColumn::None;
        for_inputs.stated.has_solution_file = true;
        SolutionFile::open(
            input,
            &ReadSettings { stated, threads: 1, small_blocks: false, ..for_against.clone() },
            &meter,
        )
    });
    let solutions = solutions.transpose()?;
    if let Some(SolutionFile { name, dump, .. }) = &solutions {
        summary.solution_file = Some(name.clone());
        dump.description
            .warnings
            .iter()
            .for_each(|kind| summary.warn(Warning::new(Some(name), kind.clone())));
    }
    let reading = Reading { for_inputs, for_against, meter: meter.clone() };
    let joining = Joining::new(&origins, kernel, solutions);
    let shards = 0..if has_index { SHARDS } else { 0 };
    let look_ups: Vec<_> = shards.map(|shard| LookingUp::new(shard, options.duplicates)).collect();
    let formatting = Formatting::new(
        &origins,
        sinks.results.is_some().then(|| options.result_table(several_inputs)),
        sinks.exported.is_some().then(|| options.blank()),
    );
    let delivering =
        Delivering::new(&formatting, &origins, meter, options.selection(), sinks, summary);

    let mut stages: Vec<&dyn Stage> = vec![&reading, &joining, &analysing];
    stages.extend(look_ups.iter().map(|stage| stage as &dyn Stage));
    stages.extend([&formatting as &dyn Stage, &delivering]);
    let started = Schedule::new(sources, &reading, &stages, threads).run();
    started
        .map_err(|error| ErrorKind::Threads { threads, source: std::io::Error::other(error) })?;
    Ok(delivering.finish())
}

fn sources_of(inputs: Vec<Input<'_>>, is_against: bool) -> Vec<Unopened<'_>> {
    let sources = inputs.into_iter().flat_map(|input| {
        let group = Arc::new(Group { name: input.name().into(), is_against });
        input
            .into_sources()
            .into_iter()
            .map(move |source| Unopened { group: group.clone(), source })
    });
    sources.collect()
}
