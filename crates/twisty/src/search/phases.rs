//! Says what each part of a solution is for, so that a person can follow it.

use deosil_base::wording::listed;

use crate::model::{Position, Puzzle};
use crate::short::Stage;
use crate::space::Space;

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

pub(super) fn describe(puzzle: &Puzzle, position: &Position, space: &Space, stages: &[Stage]) -> Vec<Phase> {
    let (transforms, mut state) = (puzzle.generator_transforms(), position.state.clone());
    let phase = |(at, stage): (usize, &Stage)| {
        let turns = || stage.turns.iter().map(|&turn| &space.turns.all[usize::from(turn)]);
        turns().for_each(|turn| state = transforms[turn.generator].power(&turn.power.into()).apply(&state));
        let misses = puzzle.goals_of(position).iter().map(|goal| state.misses(goal)).min().unwrap_or(0);
        let purpose = match &stage.purpose[..] {
            "" if misses <= position.wildcards => "the rest".to_owned(),
            "" => match narrower_moves(puzzle, space, &stages[at + 1..]) {
                Some(moves) => format!("until only {moves} are needed"),
                None => "a coarser goal, which the later phases keep".to_owned(),
            },
            purpose => purpose.to_owned(),
        };
        Phase { length: stage.turns.len(), purpose, solved: puzzle.slots() - misses }
    };
    stages.iter().enumerate().map(phase).collect()
}

/// The moves that make all of `stages`, if they are several but not all that there are.
fn narrower_moves(puzzle: &Puzzle, space: &Space, stages: &[Stage]) -> Option<String> {
    let mut powers = vec![0; puzzle.generators.len()];
    for turn in stages.iter().flat_map(|stage| &stage.turns).map(|&turn| &space.turns.all[usize::from(turn)])
    {
        powers[turn.generator] = num_integer::gcd(powers[turn.generator], turn.power);
    }
    let used = puzzle.generators.iter().zip(&powers).filter(|(_, power)| **power != 0);
    let moves: Vec<String> = used.map(|(&generator, &power)| puzzle.spell(generator, power)).collect();
    (powers.iter().any(|&power| power != 1) && (2..=12).contains(&moves.len())).then(|| listed(moves))
}
