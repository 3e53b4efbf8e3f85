//! Finds out more about each board than the kernel did, as far as the run needs it.

use super::{Flow, Order, Stage};
use crate::batch::Batch;
use crate::check::index::KeyMaker;
use crate::check::job::Job;
use crate::check::options::Options;
use crate::check::sinks::Sinks;
use crate::report::checked::{Analyses, Selection, selected};
use crate::report::solution_problem::SolutionProblem;
use crate::rule::cell::Cell;
use crate::rule::conflict::{self, Conflict};
use crate::rule::difficulty::grade;
use crate::rule::kernel::{EMPTY_BOARD, Kernel, LANES};
use crate::rule::matching::Matching;
use crate::rule::sized_solver::{SizedSolver, Undecided};
use crate::rule::solver::{Solutions, Wanted};
use crate::rule::status::Status;
use crate::rule::units::Rule;

/// What is to be found out about a source's boards.
#[derive(Clone, Copy, Default)]
struct Questions {
    first_repeat: bool,
    /// These two can change a status.
    unique_solution: bool,
    minimal: bool,
    solution: bool,
    difficulty: bool,
    canonical: bool,
}

pub struct Analysing<'s> {
    options: &'s Options,
    kernel: Kernel,
    /// For the inputs, and for the `against` dumps.
    questions: [Questions; 2],
    matching: Matching,
    /// Set if boards are looked up in the index.
    key_maker: Option<KeyMaker>,
}

impl<'s> Analysing<'s> {
    pub fn new(
        options: &'s Options,
        kernel: Kernel,
        key_maker: Option<KeyMaker>,
        sinks: &Sinks,
    ) -> Self {
        let has_results =
            sinks.results.is_some() || sinks.columns.is_some() || sinks.on_finding.is_some();
        let by_solution = options.matching == Matching::Solution;
        let for_inputs = Questions {
            first_repeat: has_results,
            unique_solution: options.requires_one_solution(),
            minimal: options.minimal,
            solution: options.with_solution && has_results,
            difficulty: options.with_difficulty,
            canonical: options.with_canonical && has_results,
        };
        let for_against = Questions { unique_solution: by_solution, ..Questions::default() };
        Analysing {
            options,
            kernel,
            questions: [for_inputs, for_against],
            matching: options.matching,
            key_maker,
        }
    }

    /// Whether a board takes far longer to analyse than to read.
    pub fn is_slow(&self, is_against: bool) -> bool {
        let it = self.questions[usize::from(is_against)];
        it.unique_solution
            || it.solution
            || it.difficulty
            || it.canonical
            || self.matching != Matching::Exact
    }

    /// Solves each board once, for all the questions that need that.
    fn solve(&self, questions: Questions, job: &mut Job) {
        let Job { batch: Batch { block, rows, verdicts, .. }, analyses, solver, .. } = job;
        let statuses = &mut verdicts.statuses;
        let cells = |index: usize| {
            rows.boards.nine(rows.boards.source(block.text()), rows.row(index).board)
        };
        analyses.cells.resize(rows.count(), Cell::of_81(0));
        let for_columns = questions.solution || questions.difficulty;
        let keeps_solutions =
            for_columns || questions.minimal || self.matching == Matching::Solution;
        analyses.solutions.resize(if keeps_solutions { rows.count() } else { 0 }, None);
        let is_solved = |&index: &usize| {
            statuses[index] == Status::Valid
                || (for_columns && statuses[index] == Status::BadSolution)
        };
        let solved: Vec<usize> = (0..rows.count()).filter(is_solved).collect();
        solver.solve(
            self.kernel,
            solved.into_iter().map(|index| (index, cells(index))),
            |index, answer| {
                if keeps_solutions {
                    analyses.solutions[index] = answer.only_solution();
                }
                match answer.solutions {
                    _ if !questions.unique_solution || statuses[index] != Status::Valid => {}
                    Solutions::One => {}
                    Solutions::None => statuses[index] = Status::Unsolvable,
                    Solutions::Several { differ_at } => {
                        (statuses[index], analyses.cells[index]) = (Status::Ambiguous, differ_at)
                    }
                }
            },
        );

        let proper = || {
            analyses
                .solutions
                .iter()
                .enumerate()
                .filter_map(|(index, solution)| Some((index, cells(index), solution.as_ref()?)))
        };
        if questions.difficulty {
            analyses.grades.resize(rows.count(), None);
            let puzzles: Vec<_> = proper().map(|(index, puzzle, _)| (index, puzzle)).collect();
            grade(self.kernel, &puzzles, &mut analyses.grades);
        }
        if questions.minimal {
            let valid: Vec<_> =
                proper().filter(|(index, ..)| statuses[*index] == Status::Valid).collect();
            solver.find_unneeded_clues(
                self.kernel,
                valid.into_iter(),
                Wanted::First,
                |index, unneeded| {
                    if unneeded != 0 {
                        statuses[index] = Status::NotMinimal;
                        analyses.cells[index] = Cell::of_81(unneeded.trailing_zeros() as u8);
                    }
                },
            );
        }
    }

    fn make_keys(&self, key_maker: &KeyMaker, job: &mut Job) {
        let Job { batch, analyses, canonicaliser, keys, packed, .. } = job;
        packed.clear();
        analyses.originals.resize(batch.rows.count(), 0);
        analyses.matching = self.matching;
        keys.iter_mut().for_each(Vec::clear);
        let mut form_of =
            |cells: &[u8]| canonicaliser.form_at(self.kernel, batch.rows.boards.size, cells);
        for index in selected(&batch.verdicts.statuses, Selection::Valid) {
            let board = batch.board(index).expect("a valid row has a board");
            let form = match self.matching {
                Matching::Exact => None,
                Matching::Symmetry => analyses
                    .canonical_forms
                    .get(index)
                    .cloned()
                    .flatten()
                    .or_else(|| Some(form_of(board))),
                Matching::Solution => {
                    Some(form_of(analyses.solution(index).expect("a valid row has one solution")))
                }
            };
            let map = if key_maker.has_maps { batch.rule_of(index).map() } else { Vec::new() };
            let key = key_maker.key(form.as_deref().unwrap_or(board), &map, packed);
            keys[key.shard()].push((index, key));
        }
    }
}

impl Stage for Analysing<'_> {
    fn order(&self) -> Order {
        Order::Any
    }

    fn run(&self, job: &mut Job) -> Flow {
        let questions = self.questions[usize::from(job.is_against())];
        let Job { batch, analyses, canonicaliser, .. } = job;
        analyses.solutions.clear();
        analyses.sized_solutions.clear();
        analyses.grades.clear();
        analyses.canonical_forms.clear();
        if questions.first_repeat {
            locate_repeats(self.kernel, batch, analyses);
        }
        if questions.canonical {
            let form = |(index, status): (usize, &Status)| {
                let board = batch.board(index).ok().filter(|_| *status != Status::Invalid)?;
                Some(canonicaliser.form_at(self.kernel, batch.rows.boards.size, board))
            };
            analyses.canonical_forms.extend(batch.verdicts.statuses.iter().enumerate().map(form));
        }
        if job.is_against() {
            forgive_bad_solutions(&mut job.batch);
        }
        if questions.unique_solution || questions.solution || questions.difficulty {
            if job.batch.is_classic_nine() {
                self.solve(questions, job);
            } else {
                solve_sized(self.kernel, questions, self.options, job);
            }
        }
        if job.is_against() {
            trust_own_solutions(job);
        }
        if let Some(key_maker) = &self.key_maker {
            self.make_keys(key_maker, job);
        }
        Flow::Continue
    }
}

/// A puzzle to compare with has been seen, whatever stands beside it.
fn forgive_bad_solutions(batch: &mut Batch) {
    let statuses = batch.verdicts.statuses.iter_mut();
    statuses.filter(|it| **it == Status::BadSolution).for_each(|it| *it = Status::Valid);
}

/// A puzzle to compare with that has several solutions is matched by the one in its row, if that is right.
fn trust_own_solutions(Job { batch, analyses, .. }: &mut Job) {
    for index in (0..batch.rows.count()).filter(|_| batch.rows.has_solutions) {
        let own = batch.solution(index);
        let is_right = |puzzle| SolutionProblem::find(&batch.rule_of(index), puzzle, own).is_none();
        if batch.verdicts.statuses[index] == Status::Ambiguous
            && batch.board(index).is_ok_and(is_right)
        {
            let own = own.ok();
            match analyses.solutions.get_mut(index) {
                Some(slot) => *slot = own.and_then(|cells| cells.try_into().ok()),
                None => analyses.sized_solutions[index] = own.map(Vec::from),
            }
            batch.verdicts.statuses[index] = Status::Valid;
        }
    }
}

/// Solves boards of another size, or under another rule.
fn solve_sized(
    kernel: Kernel,
    questions: Questions,
    options: &Options,
    Job { batch, analyses, .. }: &mut Job,
) {
    analyses.cells.resize(batch.rows.count(), Cell::of_81(0));
    let keeps_solutions = questions.solution || options.matching == Matching::Solution;
    let mut last: Option<(Rule, SizedSolver)> = None;
    analyses.sized_solutions.resize(if keeps_solutions { batch.rows.count() } else { 0 }, None);
    for index in (0..batch.rows.count()).take_while(|_| !options.is_cancelled()) {
        let status = batch.verdicts.statuses[index];
        let is_solved =
            status == Status::Valid || (questions.solution && status == Status::BadSolution);
        let Some(board) = batch.board(index).ok().filter(|_| is_solved) else { continue };
        let rule = batch.rule_of(index);
        last.take_if(|(known, _)| *known != *rule);
        let (_, solver) =
            last.get_or_insert_with(|| ((*rule).clone(), SizedSolver::new(&rule, kernel)));
        solver.cancel.clone_from(&options.cancel);
        let answer = solver.solve(board);
        let (status, cell) = match &answer {
            _ if !questions.unique_solution || status != Status::Valid => (status, None),
            Err(Undecided) => (Status::Undecided, None),
            Ok((Solutions::None, _)) => (Status::Unsolvable, None),
            Ok((Solutions::Several { differ_at }, _)) => (Status::Ambiguous, Some(*differ_at)),
            Ok((Solutions::One, _)) => {
                match questions
                    .minimal
                    .then(|| solver.unneeded_clues(board, || options.is_cancelled()).next())
                    .flatten()
                {
                    None => (Status::Valid, None),
                    Some(Ok(clue)) => (Status::NotMinimal, Some(clue)),
                    Some(Err(Undecided)) => (Status::Undecided, None),
                }
            }
        };
        batch.verdicts.statuses[index] = status;
        analyses.cells[index] = cell.unwrap_or(analyses.cells[index]);
        if let (Some(slot), Ok((_, solution))) = (analyses.sized_solutions.get_mut(index), answer) {
            *slot = solution;
        }
    }
}

/// Finds the first repeat of each invalid board, a full set of lanes at a time.
pub fn locate_repeats(kernel: Kernel, batch: &Batch, analyses: &mut Analyses) {
    let statuses = &batch.verdicts.statuses;
    let mut invalid = selected(statuses, Selection::Problems)
        .filter(|&index| statuses[index] == Status::Invalid)
        .peekable();
    analyses.conflicts.resize(statuses.len(), Conflict::UNUSED);
    if !batch.is_classic_nine() {
        for index in invalid {
            let first = batch
                .board(index)
                .ok()
                .and_then(|cells| batch.rule_of(index).first_conflict(cells));
            analyses.conflicts[index] = first.expect("the kernel saw a repeat");
        }
        return;
    }
    let mut indices = [0; LANES];
    let mut lanes = [EMPTY_BOARD; LANES];
    while invalid.peek().is_some() {
        let mut count = 0;
        for index in invalid.by_ref().take(LANES) {
            indices[count] = index;
            lanes[count] = batch.nine(index);
            count += 1;
        }
        let repeats = kernel.first_repeats(&lanes);
        kernel.vectorised(
            #[inline(always)]
            |kernel| {
                for lane in 0..count {
                    analyses.conflicts[indices[lane]] =
                        conflict::at(kernel, lanes[lane], Cell::of_81(repeats[lane]))
                            .expect("the kernel saw a repeat");
                }
            },
        );
    }
}
