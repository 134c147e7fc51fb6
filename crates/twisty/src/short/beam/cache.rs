//! A learned heuristic in the cache, so that the next run goes on with its training. It only ranks states, so no
//! solution rests on it.

use deosil_base::{Budget, Fingerprint};
use serde::{Deserialize, Serialize};

use super::heuristic::Heuristic;
use super::learn::Learner;
use crate::compile::Colouring;
use crate::space::Space;
use crate::tables::read_body;

/// It must change whenever the order of the weights or what they are fitted to does.
const KIND: &str = "learned heuristic 1";

#[derive(Deserialize, Serialize)]
struct Notes {
    /// The slots of each term.
    pairs: Vec<[usize; 2]>,
    trained: f64,
}

impl Learner {
    /// The one from the budget's cache for walks of this length, unless it is missing there or damaged.
    pub(super) fn load(
        space: &Space,
        goals: &[Colouring],
        walk_length: usize,
        budget: &Budget,
    ) -> Option<Self> {
        let mut record = budget.cache()?.open(&key(space, goals, walk_length))?;
        let Notes { pairs, trained } = serde_json::from_str(&record.notes).ok()?;
        let heuristic = Heuristic::over(space, pairs)?;
        let mut weights = vec![0f32; heuristic.weights.len()];
        let is_whole = read_body(&mut record, bytemuck::cast_slice_mut(&mut weights), budget).ok()?;
        let is_sound = is_whole && trained > 0.0 && weights.iter().all(|weight| weight.is_finite());
        let mut learner = is_sound.then_some(Self { heuristic, weights, walk_length, trained })?;
        learner.round_weights();
        Some(learner)
    }

    /// Keeps it in the budget's cache, if there is one. `title` names the puzzle, for people.
    pub(super) fn save(&self, space: &Space, goals: &[Colouring], title: &str, budget: &Budget) {
        let Some(cache) = budget.cache() else { return };
        let pairs = self.heuristic.terms.iter().map(|term| term.slots.map(usize::from)).collect();
        if let Ok(notes) = serde_json::to_string(&Notes { pairs, trained: self.trained }) {
            let title = format!("{title}: a learned heuristic");
            cache.save(
                &key(space, goals, self.walk_length),
                &title,
                &notes,
                bytemuck::cast_slice(&self.weights),
            );
        }
    }
}

/// Names all that the walks and the order of the weights depend on.
fn key(space: &Space, goals: &[Colouring], walk_length: usize) -> String {
    let mut print = Fingerprint::of(KIND);
    print.numbers([walk_length, space.turns.len()]);
    for list in space.turns.all.iter().map(|turn| &turn.shuffle).chain(goals) {
        print.bytes(bytemuck::cast_slice::<u16, u8>(list));
    }
    print.numbers(space.layout.orbits().flat_map(|orbit| [orbit.keys.end, orbit.colours.end]));
    print.finish()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use deosil_base::Cache;

    use super::*;
    use crate::model::{Metric, Puzzle};
    use crate::short::tests::Case;
    use crate::testing::{MemoryCache, rng};

    #[test]
    fn a_heuristic_loads_as_it_was_saved_unless_it_is_damaged() {
        let rng = &mut rng();
        let Case { space, puzzle, .. } =
            &Case::new(Puzzle::builtin("hungarian-rings").unwrap(), Metric::Turn, rng).unwrap();
        let goals = &[space.layout.encode(puzzle.goal())];
        let cache = Arc::new(MemoryCache::default());
        let budget = &Budget::default().with_cache(cache.clone());
        let mut learner = Learner::new(space, goals, 10.0, false, None, rng).unwrap();
        learner.train(space, goals, 1e6, rng, budget).unwrap();
        learner.save(space, goals, "test", budget);
        let loaded = Learner::new(space, goals, 10.0, false, Some(budget), rng).unwrap();
        assert_eq!((&loaded.heuristic.weights, loaded.trained), (&learner.heuristic.weights, 1e6));

        let key = key(space, goals, learner.walk_length);
        let notes = cache.open(&key).unwrap().notes;
        let body: &[u8] = bytemuck::cast_slice(&learner.weights);
        let wrong_slot = notes.replacen("[[", "[[70000", 1);
        let (no_numbers, too_long) = (vec![u8::MAX; body.len()], [body, &[0]].concat());
        for (notes, body) in [
            ("{}", body),
            (&wrong_slot, body),
            (&notes, &body[1..]),
            (&notes, &no_numbers),
            (&notes, &too_long),
        ] {
            cache.save(&key, "test", notes, body);
            assert!(Learner::load(space, goals, learner.walk_length, budget).is_none());
        }
    }
}
