//! What a census counts from: every goal, with each way to fill its open slots.
//!
//! Open slots can be filled in ways that no puzzle in a person's hand could reach, such as with one twisted corner. So
//! each goal has a *seed*: itself, with the puzzle's own pieces in its open slots. Only what moves connect with a seed counts.

use std::collections::{BTreeMap, BTreeSet};

use deosil_base::{Budget, Stop};

use super::aim::MAX_GOAL_SLOTS;
use super::{Aim, Goals, slot_orbits};
use crate::model::{Label, Piece, Puzzle, State};

/// States with only the distinctions that the goals ask for.
pub(crate) struct Seeds {
    /// One for each goal, without repeats.
    pub(crate) seeds: Vec<State>,
    /// All states of the seeds' pieces that satisfy a goal, and perhaps some of other pieces. `None` if they are too many.
    pub(crate) goals: Option<Vec<State>>,
}

impl Seeds {
    pub(crate) fn of(puzzle: &Puzzle, budget: &Budget) -> Result<Self, Stop> {
        let filled = puzzle.filled_goals();
        if filled == puzzle.goals {
            return Ok(Self { seeds: without_repeats(filled.clone()), goals: Some(without_repeats(filled)) });
        }
        let orbits: Vec<Vec<usize>> = slot_orbits(puzzle).into_iter().map(|orbit| orbit.slots).collect();
        let mut seeds = Vec::new();
        let mut goals = Some(Vec::new());
        // Seeds with the same pieces in each orbit have the same exact goals, and forget the same.
        let mut mergers: BTreeMap<Vec<Vec<Label>>, Merger> = BTreeMap::new();
        for seed in &filled {
            let contents: Vec<Vec<Label>> = orbits.iter().map(|slots| sorted_labels(seed, slots)).collect();
            if !mergers.contains_key(&contents) {
                if !mergers.is_empty() {
                    budget.check()?;
                }
                let aim = Aim::new(puzzle, seed, &puzzle.goals);
                mergers.insert(contents.clone(), Merger::between(seed, &aim.start, &orbits));
                goals = match (goals, aim.goals) {
                    (Some(all), Goals::Exact(own)) => Some(without_repeats([all, own].concat())),
                    _ => None,
                };
                let room = (MAX_GOAL_SLOTS / puzzle.slots()).max(filled.len());
                goals = goals.filter(|goals| goals.len() <= room);
            }
            seeds.push(mergers[&contents].merge(seed, &orbits));
        }
        Ok(Self { seeds: without_repeats(seeds), goals })
    }
}

/// For each orbit, what is left of the pieces of each label.
struct Merger(Vec<BTreeMap<Label, Piece>>);

impl Merger {
    fn between(whole: &State, merged: &State, orbits: &[Vec<usize>]) -> Self {
        let of_orbit =
            |slots: &Vec<usize>| slots.iter().map(|&slot| (whole.0[slot].label, merged.0[slot])).collect();
        Self(orbits.iter().map(of_orbit).collect())
    }

    fn merge(&self, state: &State, orbits: &[Vec<usize>]) -> State {
        let mut merged = state.clone();
        for (slots, images) in orbits.iter().zip(&self.0) {
            for &slot in slots {
                let Piece { label, modulus, .. } = images[&state.0[slot].label];
                merged.0[slot] = Piece { label, ..state.0[slot].with_modulus(modulus) };
            }
        }
        merged
    }
}

fn sorted_labels(state: &State, slots: &[usize]) -> Vec<Label> {
    let mut labels: Vec<Label> = slots.iter().map(|&slot| state.0[slot].label).collect();
    labels.sort_unstable();
    labels
}

/// It keeps the order, on which checkpoints depend.
fn without_repeats(mut states: Vec<State>) -> Vec<State> {
    let mut seen = BTreeSet::new();
    states.retain(|state| seen.insert(state.clone()));
    states
}
