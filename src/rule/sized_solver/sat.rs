//! Hands a board that the search could not finish to a SAT solver, with a variable for each open candidate.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};

use super::Sought;
use super::constraints::{Candidate, Geometry};
use crate::rule::bits::ones;
use crate::rule::cell::character_of;

pub struct Budget {
    /// How many are left. Each teaches the solver one clause.
    pub conflicts: u32,
    pub cancel: Option<Arc<AtomicBool>>,
}

impl Callbacks for Budget {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        self.conflicts = self.conflicts.saturating_sub(matches!(kind, ClauseKind::Learnt).into());
    }

    fn stop(&self) -> bool {
        self.conflicts == 0 || self.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
    }
}

/// Adds to what is `sought`, starting from settled masks. Returns whether it came to an end within its budget.
pub fn solve(geometry: &Geometry, masks: &[u32], budget: Budget, sought: &mut Sought) -> bool {
    let mut solver = Solver::new(SolverOpts::default(), budget);
    let is_open = |&constraint: &usize| masks[constraint].count_ones() > 1;
    let (side, cells) = (geometry.size.side(), geometry.size.cells());
    let index =
        |Candidate { cell, digit }: Candidate| usize::from(cell) * side + usize::from(digit);
    let candidates_of = |constraint: usize| {
        ones(masks[constraint]).map(move |bit| geometry.candidate(constraint, bit))
    };
    let open: Vec<Candidate> = (0..cells).filter(is_open).flat_map(candidates_of).collect();
    let mut literals = vec![Lit::UNDEF; cells * side];
    for &candidate in &open {
        literals[index(candidate)] = Lit::new(solver.new_var_default(), true);
    }
    for constraint in (0..masks.len()).filter(is_open) {
        let mut one_of: Vec<Lit> =
            candidates_of(constraint).map(|it| literals[index(it)]).collect();
        for (later, &second) in one_of.iter().enumerate() {
            for &first in &one_of[..later] {
                solver.add_clause_reuse(&mut vec![!first, !second]);
            }
        }
        if constraint < geometry.required {
            solver.add_clause_reuse(&mut one_of);
        }
    }
    while !sought.is_complete() {
        // Rules out the solution that is known, if one is.
        for known in &sought.solutions {
            let is_in_it =
                |it: &&Candidate| known[usize::from(it.cell)] == character_of(it.digit + 1);
            solver.add_clause_reuse(
                &mut open.iter().filter(is_in_it).map(|&it| !literals[index(it)]).collect(),
            );
        }
        let answer = solver.solve_limited(&[]);
        if answer != lbool::TRUE {
            return answer == lbool::FALSE;
        }
        let mut solution = geometry.solution(masks);
        for &candidate in
            open.iter().filter(|&&it| solver.value_lit(literals[index(it)]) == lbool::TRUE)
        {
            solution[usize::from(candidate.cell)] = character_of(candidate.digit + 1);
        }
        sought.solutions.push(solution);
    }
    true
}
