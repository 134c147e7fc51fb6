//! Divides the goals into the parts of a census, between which no moves lead.

use deosil_base::{Budget, Error, Result, Stop};

use crate::compile::Seeds;
use crate::group::{Component, Effort, components};
use crate::model::{Puzzle, State};

/// A stop that came before the parts were known.
pub(super) struct Unparted {
    pub(super) stop: Stop,
    /// The number of states at distance 0, if that was known by then.
    pub(super) goals: Option<usize>,
}

/// The outer error is the puzzle's fault, and the inner one the budget's.
pub(super) fn parts(puzzle: &Puzzle, budget: &Budget) -> Result<Result<Vec<Component>, Unparted>> {
    let uncounted = |stop| Ok(Err(Unparted { stop, goals: None }));
    let Seeds { seeds, goals } = match Seeds::of(puzzle, budget) {
        Ok(seeds) => seeds,
        Err(stop) => return uncounted(stop),
    };
    let Some(mut goals) = goals else {
        return Err(Error::limit("the goal stands for more positions than the limit for a census")
            .with_help("leave fewer slots open"));
    };
    goals.retain(|goal| puzzle.illegal_piece(goal).is_none());
    let mut sorted_seeds: Vec<&State> = seeds.iter().collect();
    sorted_seeds.sort_unstable();
    if goals.iter().any(|goal| sorted_seeds.binary_search(&goal).is_err()) {
        // The counts rest on this, so it gets all the effort that it needs.
        goals = match connected_with(puzzle, goals, &seeds, &mut Effort::full(budget)) {
            Ok(goals) => goals,
            Err(stop) => return uncounted(stop),
        };
    }
    // With bandages, the group does not say which states are reached.
    if !puzzle.bandages.any() {
        if let Ok(parts) = components(puzzle, &goals, Some(&mut Effort::brief(budget))) {
            return Ok(Ok(parts));
        }
        // A group that is only too hard leaves a slower census with the same counts.
        // After a stop, only a checkpoint still has more counts to give.
        if let Err(stop) = budget.check()
            && budget.checkpoint().is_none()
        {
            return Ok(Err(Unparted { stop, goals: Some(goals.len()) }));
        }
    }
    Ok(components(puzzle, &goals, None).map_err(|stop| Unparted { stop, goals: Some(goals.len()) }))
}

/// The goals that moves connect with a seed, bandages aside.
fn connected_with(
    puzzle: &Puzzle,
    goals: Vec<State>,
    seeds: &[State],
    effort: &mut Effort<'_>,
) -> Result<Vec<State>, Stop> {
    let classes = components(puzzle, seeds, Some(effort))?;
    let mut connected = Vec::new();
    for goal in goals {
        for class in &classes {
            if class.may_hold(&goal, Some(effort))? {
                connected.push(goal);
                break;
            }
        }
    }
    Ok(connected)
}
