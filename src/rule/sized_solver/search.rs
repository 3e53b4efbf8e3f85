//! Guesses and backtracks, for a limited number of steps.
//!
//! It guesses at the constraint with the fewest candidates for its weight, and a constraint gains weight
//! each time it is a dead end. That keeps the search where the dead ends are.

use super::Sought;
use super::constraints::{Candidate, DeadEnd, Geometry, Propagator};

/// Adds to what is `sought`, starting from settled masks. Returns whether it came to an end within `steps`.
#[inline(always)]
pub fn search(geometry: &Geometry, start: &[u32], steps: u32, sought: &mut Sought) -> bool {
    let mut propagator = Propagator::new(geometry);
    let mut weights = vec![1u32; geometry.required];
    // The masks before each open guess, and then the current ones.
    let (mut stack, mut guesses) = (start.to_vec(), Vec::<Candidate>::new());
    let mut outcome = Ok(());
    for _ in 0..steps {
        let top = guesses.len() * start.len();
        let masks = &mut stack[top..];
        match outcome.and_then(|()| propagator.settle(masks)).map(|()| most_urgent(masks, &weights))
        {
            Ok(Some(constraint)) => {
                let guess =
                    geometry.candidate(constraint, masks[constraint].trailing_zeros() as usize);
                guesses.push(guess);
                stack.extend_from_within(top..);
                outcome = propagator.place(&mut stack[top + start.len()..], guess);
                continue;
            }
            Ok(None) => sought.solutions.push(geometry.solution(masks)),
            Err(DeadEnd(constraint)) => weights[constraint] += 1,
        }
        let Some(wrong) = guesses.pop().filter(|_| !sought.is_complete()) else { return true };
        stack.truncate(top);
        outcome = propagator.remove(&mut stack[top - start.len()..], wrong);
    }
    false
}

/// The open constraint with the highest weight for each candidate, of the first 4096 that have a weight.
/// `None` if all are settled.
#[inline(always)]
fn most_urgent(masks: &[u32], weights: &[u32]) -> Option<usize> {
    // The score has the constraint in its lowest twelve bits, so that one maximum finds both.
    let mut best = 0;
    for ((&mask, &weight), constraint) in masks.iter().zip(weights).zip((0..4096u32).rev()) {
        let share = (weight.min(8000) * 64) as f32 / mask.count_ones() as i32 as f32;
        // The bits of a positive float rise with its value.
        let score = share.to_bits() & !4095 | constraint;
        best = best.max(if mask & mask.wrapping_sub(1) == 0 { 0 } else { score });
    }
    (best != 0).then(|| 4095 - (best & 4095) as usize)
}
