//! The public way to set up and run a check.

use std::io::Write;
use std::ops::ControlFlow;
use std::time::Instant;

use super::options::Options;
use super::run::run;
use super::sinks::{Progress, Sinks};
use crate::input::Input;
use crate::report::columns::Results;
use crate::report::finding::Finding;
use crate::report::input_summary::InputSummary;
use crate::report::summary::{Incomplete, Summary};
use crate::rule::kernel::Kernel;

/// Checks dumps, as `ninefold check` does. Writers and closures are called one at a time and in
/// input order, on any of its threads.
///
/// ```
/// use ninefold::{Check, Input, Options, Status};
///
/// let dump = "id,puzzle
/// 1,12..3....4..5......98.....35...6...4...8.3..57...2...6......2.....419..8....8..79
/// 2,12..3....4..5......91.....35...6...4...8.3..57...2...6......2.....419..8....8..79
/// ";
/// let mut results = Vec::new();
/// let summary = Check::new(Options::default())
///     .results(&mut results)
///     .run([Input::reader("dump.csv", dump.as_bytes())])?;
///
/// assert_eq!(summary.count(Status::Invalid), 1);
/// assert_eq!(String::from_utf8_lossy(&results), "line,status,reason,clues,detail
/// 2,valid,,25,
/// 3,invalid,box,25,digit 1 repeats in box 1: r1c1 and r3c3
/// ");
/// # Ok::<(), ninefold::Incomplete>(())
/// ```
#[must_use = "nothing is checked until `run` is called"]
pub struct Check<'a> {
    options: Options,
    against: Vec<Input<'a>>,
    solutions: Option<Input<'a>>,
    sinks: Sinks<'a>,
}

impl<'a> Check<'a> {
    /// A check that only counts, until it is given somewhere to report to.
    pub fn new(options: Options) -> Check<'a> {
        Check { options, against: Vec::new(), solutions: None, sinks: Sinks::default() }
    }

    /// Adds a dump whose boards the inputs must not repeat, such as a training set.
    pub fn against(mut self, input: Input<'a>) -> Self {
        self.against.push(input);
        self
    }

    /// Takes the nth board of this dump as the solution or prediction for the nth row. There must be
    /// just one input, with as many rows.
    pub fn solutions(mut self, input: Input<'a>) -> Self {
        self.solutions = Some(input);
        self
    }

    /// Writes the valid boards of all inputs here, 81 characters a line.
    ///
    /// ```
    /// let dump = format!(r#"[{{"puzzle": "5{}"}}, {{"puzzle": null}}]"#, "0".repeat(80));
    /// let mut boards = Vec::new();
    /// ninefold::Check::new(Default::default())
    ///     .export(&mut boards)
    ///     .run([ninefold::Input::reader("dump.json", dump.as_bytes())])?;
    /// assert_eq!(boards, format!("5{}\n", ".".repeat(80)).as_bytes());
    /// # Ok::<(), ninefold::Incomplete>(())
    /// ```
    pub fn export(mut self, writer: impl Write + Send + 'a) -> Self {
        self.sinks.exported = Some(Box::new(writer));
        self
    }

    /// Writes the results CSV here, a block at a time, so the writer needs no buffer.
    pub fn results(mut self, writer: impl Write + Send + 'a) -> Self {
        self.sinks.results = Some(Box::new(writer));
        self
    }

    /// Adds the results to these columns. See [`Input::boards`] for an example.
    pub fn columns(mut self, results: &'a mut Results) -> Self {
        self.sinks.columns = Some(results);
        self
    }

    /// Writes the dump here without its problem rows. There must be just one input, and it must be
    /// text: a table, grids, JSON or XML.
    pub fn keep(mut self, writer: impl Write + Send + 'a) -> Self {
        self.sinks.kept = Some(Box::new(writer));
        self
    }

    /// Calls `visit` for each row that the results have. If it breaks, the check ends early and
    /// without an error, and the summary may count some rows beyond that one.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// let dump = format!("{}\n{}\n", ".".repeat(81), ".".repeat(80));
    /// let mut details = Vec::new();
    /// ninefold::Check::new(Default::default())
    ///     .on_finding(|finding| {
    ///         details.push((finding.line(), finding.detail()));
    ///         ControlFlow::Continue(())
    ///     })
    ///     .run([ninefold::Input::reader("dump", dump.as_bytes())])?;
    /// assert_eq!(details[1], (2, "80 cells instead of 81".to_string()));
    /// # Ok::<(), ninefold::Incomplete>(())
    /// ```
    pub fn on_finding(
        mut self,
        visit: impl FnMut(&Finding) -> ControlFlow<()> + Send + 'a,
    ) -> Self {
        self.sinks.on_finding = Some(Box::new(visit));
        self
    }

    /// Calls `report` after each block, which can be thousands of times a second.
    pub fn on_progress(mut self, report: impl FnMut(Progress) + Send + 'a) -> Self {
        self.sinks.on_progress = Some(Box::new(report));
        self
    }

    /// Checks the inputs, and reports on them in the order given.
    ///
    /// # Errors
    ///
    /// If an input cannot be read to its end or has no boards, the others are still checked. If the
    /// options are wrong, a writer fails or an `against` dump cannot be read, the check ends there.
    /// A row with a problem is a finding, not an error.
    pub fn run<'b>(
        mut self,
        inputs: impl IntoIterator<Item = Input<'b>>,
    ) -> Result<Summary, Incomplete> {
        let started = Instant::now();
        let mut summary = Summary::new(
            self.options.kernel.unwrap_or_else(Kernel::best),
            self.options.alphabet.size(),
        );
        let has_against = !self.against.is_empty();
        let against = self.against;
        let inputs = inputs.into_iter().collect();
        let errors =
            run(&self.options, against, inputs, self.solutions, &mut self.sinks, &mut summary)
                .unwrap_or_else(|error| vec![error]);
        let checks = [
            ("rule", true),
            (
                "solution",
                summary.inputs.iter().any(InputSummary::has_solutions)
                    || summary.solution_file.is_some()
                    || summary.solutions_checked() > 0,
            ),
            ("unique-solution", self.options.requires_one_solution()),
            ("minimal", self.options.minimal),
            ("duplicates", self.options.duplicates),
            ("against", has_against),
        ];
        summary.checks =
            checks.into_iter().filter_map(|(check, ran)| ran.then_some(check)).collect();
        summary.matching = self.options.matching;
        summary.rule = self.options.rule_names();
        summary.elapsed = started.elapsed();
        if errors.is_empty() {
            Ok(summary)
        } else {
            Err(Incomplete { errors, summary: Box::new(summary) })
        }
    }
}
