//! `ninefold generate`.

use std::io::{self, Write};

use rayon::prelude::*;

use crate::args::GenerateArgs;
use crate::exit::{CommandError, Exit};
use crate::generator::Generator;
use crate::output::{self, Destination, FileKind, Output};

const BOARDS_AT_ONCE: usize = 1 << 14;
const BOARDS_PER_TASK: usize = 128;

pub fn run(args: GenerateArgs) -> Result<Exit, CommandError> {
    output::refuse_misleading_name(
        "--output",
        args.output.as_deref(),
        Some(FileKind::Table),
        "CSV",
    )?;
    let generator = Generator::new(args.count, args.seed, args.clues, args.invalid)?;
    let destination =
        args.output.as_ref().map(|path| Destination::of("--output", path)).transpose()?;
    let pool = rayon::ThreadPoolBuilder::new().build().map_err(|error| {
        format!("cannot start threads: {error}; set RAYON_NUM_THREADS to ask for fewer")
    })?;
    let mut output =
        Output::create(destination.unwrap_or_else(|| Destination::stdout("the boards")))?;
    let error =
        pool.install(|| write_dump(&generator, &args, &mut output)).err().map(CommandError::from);
    Ok(output::finish(vec![output], error.into_iter().collect(), true).unwrap_or(Exit::Success))
}

fn write_dump(generator: &Generator, args: &GenerateArgs, output: &mut Output) -> io::Result<()> {
    let optional = |is_wanted, name| if is_wanted { name } else { "" };
    writeln!(
        output,
        "puzzle{}{}",
        optional(args.solutions, ",solution"),
        optional(args.labels, ",valid")
    )?;
    let mut recipes = generator.recipes().peekable();
    while recipes.peek().is_some() {
        let batch: Vec<_> = recipes.by_ref().take(BOARDS_AT_ONCE).collect();
        let parts = batch.par_chunks(BOARDS_PER_TASK).map(|recipes| {
            let boards = if args.proper {
                generator.make_proper(recipes)
            } else {
                recipes.iter().map(|&recipe| generator.make(recipe)).collect()
            };
            let mut csv = Vec::new();
            for (made, recipe) in boards.iter().zip(recipes) {
                csv.extend(made.puzzle);
                if args.solutions {
                    csv.push(b',');
                    csv.extend(made.solution);
                }
                csv.extend(
                    optional(args.labels, if recipe.is_invalid { ",false" } else { ",true" })
                        .bytes(),
                );
                csv.push(b'\n');
            }
            csv
        });
        parts.collect::<Vec<_>>().iter().try_for_each(|csv| output.write_all(csv))?;
    }
    Ok(())
}
