//! Says what each part of a solution is for, so that a person can follow it.

use deosil_base::wording::listed;

use crate::model::{Position, Puzzle};
use crate::search::SavedPhase;
use crate::short::Stage;
use crate::space::Space;

/// A phase is described by the moves that are left after it only if they are no more than this. A longer list would
/// not help a person.
const MOST_NAMED_MOVES: usize = 12;

/// Part of a solution that is not proved shortest.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Phase {
    /// How many of the moves it has.
    pub length: usize,
    /// What they are for.
    pub purpose: String,
    /// How many slots are as the goal asks after them.
    pub solved: usize,
}

impl Phase {
    pub(super) fn from_saved((length, purpose, solved): SavedPhase) -> Self {
        Self { length, purpose, solved }
    }
}

pub(super) fn describe(
    puzzle: &Puzzle,
    position: &Position,
    space: &Space,
    stages: &[Stage],
) -> Vec<SavedPhase> {
    let transforms = puzzle.generator_transforms();
    let mut state = position.state.clone();
    let mut phases = Vec::new();
    for (at, stage) in stages.iter().enumerate() {
        for &turn in &stage.turns {
            let turn = &space.turns.all[usize::from(turn)];
            state = transforms[turn.generator].power(&turn.power.into()).apply(&state);
        }
        let misses = puzzle.goals_of(position).iter().map(|goal| state.misses(goal)).min().unwrap_or(0);
        let purpose = if !stage.purpose.is_empty() {
            stage.purpose.clone()
        } else if misses <= position.wildcards {
            "the rest".to_owned()
        } else if let Some(moves) = narrower_moves(puzzle, space, &stages[at + 1..]) {
            format!("until only {moves} are needed")
        } else {
            "a coarser goal, which the later phases keep".to_owned()
        };
        phases.push((stage.turns.len(), purpose, puzzle.slots() - misses));
    }
    phases
}

/// The moves that make all of `stages`, if they are several but not all that there are.
fn narrower_moves(puzzle: &Puzzle, space: &Space, stages: &[Stage]) -> Option<String> {
    // For each generator, the greatest power of which all its turns are multiples, or 0 if it has none.
    let mut powers = vec![0; puzzle.generators.len()];
    for &turn in stages.iter().flat_map(|stage| &stage.turns) {
        let turn = &space.turns.all[usize::from(turn)];
        powers[turn.generator] = num_integer::gcd(powers[turn.generator], turn.power);
    }
    let used = puzzle.generators.iter().zip(&powers).filter(|(_, power)| **power != 0);
    let moves: Vec<String> = used.map(|(&generator, &power)| puzzle.spell(generator, power)).collect();
    let is_narrower = powers.iter().any(|&power| power != 1);
    (is_narrower && (2..=MOST_NAMED_MOVES).contains(&moves.len())).then(|| listed(moves))
}
