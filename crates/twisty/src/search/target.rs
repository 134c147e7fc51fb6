//! How a search tells a solved state.

use crate::model::State;
use crate::space::Space;

pub(super) enum Target {
    /// The goals as packed states, in rising order.
    Exact(Vec<Vec<u8>>),
    /// A state may differ from one of the patterns in `wildcards` slots.
    Open { patterns: Vec<State>, wildcards: usize },
    /// The same for one goal that has the start's pieces and no twists, which is quicker to test.
    Near { goal: Vec<u8>, wildcards: usize },
}

impl Target {
    /// Only exact goals have a pruning table.
    #[inline]
    pub(super) fn is_exact(&self) -> bool {
        matches!(self, Self::Exact(_))
    }

    /// The states at distance 0 of the pruning table.
    pub(super) fn exact_goals(&self) -> &[Vec<u8>] {
        match self {
            Self::Exact(goals) => goals,
            Self::Open { .. } | Self::Near { .. } => &[],
        }
    }

    #[inline]
    pub(super) fn holds(&self, space: &Space, state: &[u8]) -> bool {
        match self {
            Self::Exact(goals) => goals.binary_search_by(|goal| goal[..].cmp(state)).is_ok(),
            Self::Near { goal, wildcards } => {
                let misses: u32 = goal.iter().zip(state).map(|(a, b)| u32::from(a != b)).sum();
                misses as usize <= *wildcards
            }
            Self::Open { patterns, wildcards } => {
                let state = space.decode(state);
                patterns.iter().any(|pattern| state.misses(pattern) <= *wildcards)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile::Layout;
    use crate::model::{Metric, Puzzle};
    use crate::testing::rng;

    #[test]
    fn the_quick_test_for_wildcards_equals_the_plain_one() {
        let puzzle = Puzzle::builtin("rings").unwrap();
        let space = Space::new(&puzzle, Layout::new(&puzzle, puzzle.goal()), Metric::Step).unwrap();
        let mut state = space.pack(puzzle.goal());
        let goal = state[..space.layout.keys].to_vec();
        let mut rng = rng();
        let mut held = 0;
        for _ in 0..500 {
            state = space.after(&state, rng.usize(..space.turns.len()));
            let wildcards = rng.usize(..=14);
            let plain = Target::Open { patterns: puzzle.goals.clone(), wildcards }.holds(&space, &state);
            assert_eq!(Target::Near { goal: goal.clone(), wildcards }.holds(&space, &state), plain);
            held += usize::from(plain);
        }
        assert!((50..450).contains(&held));
    }
}
