//! One check from start to end: plans it from the options, sets up the stages, and runs them.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::index::{KeyMaker, SHARDS};
use super::job::{NamedInput, Unopened};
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
use super::stages::validate::Validating;
use crate::error::{Error, ErrorKind};
use crate::format::dump::ReadSettings;
use crate::input::Input;
use crate::input::members::Globs;
use crate::report::origin::Origins;
use crate::report::summary::Summary;
use crate::rule::matching::Matching;
use crate::source::file::Meter;
use crate::stated::{Purpose, SolutionColumn, Stated};

/// Returns the errors that were met on the way, or fails if the run cannot start.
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
    let (stated, globs) = (options.stated()?, Globs::new(&options.globs)?);
    let rule = options.rule()?;
    let has_maps = stated.regions.is_some() || inputs.iter().chain(&against).any(Input::has_maps);
    options.refuse_meaningless(rule.is_classic() && !has_maps)?;
    let checked = sources_of(inputs, false, &globs);
    let against = sources_of(against, true, &globs.exclusions());
    let mut sources = without_inputs(against, &checked, &globs)?;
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
    let analysing =
        Analysing::new(options, kernel, has_index.then_some(KeyMaker::new(has_maps)), sinks);

    let mut for_inputs = ReadSettings {
        stated,
        kernel,
        threads,
        small_blocks: analysing.is_slow(false),
        block_size: options.block_size,
    };
    let for_others = |stated| ReadSettings { stated, ..for_inputs.clone() };
    let shared = Stated {
        alphabet: options.alphabet.clone(),
        has_box: for_inputs.stated.has_box,
        extract: options.extract.clone(),
        ..Stated::default()
    };
    let for_against = ReadSettings {
        small_blocks: analysing.is_slow(true),
        ..for_others(Stated {
            purpose: Purpose::Against,
            solution: if options.matching == Matching::Solution {
                SolutionColumn::Auto
            } else {
                SolutionColumn::None
            },
            preferred: options.column.clone(),
            regions: for_inputs.stated.regions.clone(),
            ..shared.clone()
        })
    };
    // A solution column that was named is then one of the file of solutions.
    let board = for_inputs.stated.solution_column().cloned();
    let solution = if board.is_some() { SolutionColumn::None } else { SolutionColumn::Auto };
    let stated = Stated { purpose: Purpose::Solutions, board, solution, ..shared };
    let for_solutions = ReadSettings { threads: 1, small_blocks: false, ..for_others(stated) };
    let solutions =
        solutions.map(|input| SolutionFile::open(input, for_solutions, &meter)).transpose()?;
    if let Some(solutions) = &solutions {
        summary.solution_file = Some(solutions.name.clone());
        (for_inputs.stated.solution, for_inputs.stated.purpose) =
            (SolutionColumn::None, Purpose::Puzzles);
    }
    let reading = Reading {
        for_against: (for_against, globs.exclusions()),
        for_inputs: (for_inputs, globs),
        meter: meter.clone(),
    };
    let joining = Joining::new(&origins, solutions);
    let validating = Validating { kernel, rule };
    let shards = 0..if has_index { SHARDS } else { 0 };
    let look_ups: Vec<_> = shards.map(|shard| LookingUp::new(shard, options.duplicates)).collect();
    let formatting = Formatting::new(
        &origins,
        sinks.results.is_some().then(|| options.result_table(several_inputs)),
        sinks.exported.is_some().then(|| options.blank()),
        options.by.as_ref(),
    );
    let delivering = Delivering::new(&formatting, &origins, meter, options, sinks, summary);

    let mut stages: Vec<&dyn Stage> = vec![&reading, &joining, &validating, &analysing];
    stages.extend(look_ups.iter().map(|stage| stage as &dyn Stage));
    stages.extend([&formatting as &dyn Stage, &delivering]);
    let started = Schedule::new(sources, &reading, &stages, threads).run();
    started
        .map_err(|error| ErrorKind::Threads { threads, source: std::io::Error::other(error) })?;
    Ok(delivering.finish())
}

fn sources_of<'a>(inputs: Vec<Input<'a>>, is_against: bool, globs: &Globs) -> Vec<Unopened<'a>> {
    let sources = inputs.into_iter().flat_map(|input| {
        let named = Arc::new(NamedInput { name: input.name().into(), is_against });
        input
            .into_sources(globs)
            .into_iter()
            .map(move |source| Unopened { input: named.clone(), source })
    });
    sources.collect()
}

/// A folder to compare with may hold the inputs themselves.
fn without_inputs<'a>(
    against: Vec<Unopened<'a>>,
    inputs: &[Unopened],
    globs: &Globs,
) -> Result<Vec<Unopened<'a>>, Error> {
    if against.is_empty() {
        return Ok(against);
    }
    let is_read_whole: HashMap<PathBuf, bool> =
        inputs.iter().filter_map(|it| it.source.file(globs)).collect();
    let refusal = |name: &str, what, remedy| {
        Error::from(ErrorKind::Unsupported { what, remedy }).in_input(name)
    };
    let (mut others, mut overlapping) = (Vec::new(), Vec::new());
    for unopened in against {
        let source = &unopened.source;
        let in_a_folder = source.inner_path.as_ref().and_then(|_| source.file(globs));
        match in_a_folder.and_then(|(file, _)| is_read_whole.get(&file)) {
            None => others.push(unopened),
            Some(true) => overlapping.push(unopened.input),
            Some(false) => {
                let what = "an input is a part of this file, and would be compared with itself";
                let remedy = "name its other parts to compare with, and leave it out of the folder with a glob";
                return Err(refusal(&source.name, what, remedy));
            }
        }
    }
    overlapping.dedup_by(|a, b| Arc::ptr_eq(a, b));
    let has_others = |folder| others.iter().any(|it| Arc::ptr_eq(&it.input, folder));
    if let Some(folder) = overlapping.iter().find(|folder| !has_others(folder)) {
        let what = "all its files are inputs too, so nothing is left to compare with";
        return Err(refusal(&folder.name, what, "name only the files to check as inputs"));
    }
    Ok(others)
}
