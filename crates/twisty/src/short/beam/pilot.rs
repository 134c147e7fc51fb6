//! Fits a beam to its work: its guide, width and depth. The guides are kept for a batch.

use std::cell::OnceCell;

use deosil_base::Stop;
use fastrand::Rng;

use super::guide::{Guide, PIECE};
use super::learn::Learner;
use super::{Beam, Ending};
use crate::compile::Colouring;
use crate::short::Attempt;
use crate::short::board::Board;

/// For a guide that goes by distances.
struct Recipe {
    slope: f64,
    rebate: f64,
    /// The fine for crowding, in wrong pieces.
    crowding: f64,
}

const RECIPES: [Recipe; 2] =
    [Recipe { slope: 0.0, rebate: 0.7, crowding: 0.6 }, Recipe { slope: 1.0, rebate: 0.9, crowding: 0.3 }];

#[derive(Default)]
pub(in crate::short) struct Pilot {
    guides: [OnceCell<Option<Guide>>; RECIPES.len()],
    learner: Option<Option<Learner>>,
    /// How deep each beam went last.
    depths: [usize; RECIPES.len() + 1],
}

impl Pilot {
    /// The number of the guide that is learned. Those below it follow the [`RECIPES`].
    pub(in crate::short) const LEARNED: usize = RECIPES.len();

    /// Runs a beam with the guide of this `number`, if the puzzle can have that guide.
    pub(in crate::short) fn search(
        &mut self,
        number: usize,
        attempt: &Attempt<'_>,
        goals: &[Colouring],
        board: Option<&Board>,
        rng: &mut Rng,
    ) -> Result<Option<Ending>, Stop> {
        let Attempt { finish, start, work, best, budget } = *attempt;
        let (space, recipe) = (finish.space, RECIPES.get(number));
        let bits = board.map_or(60.0, |board| board.bits(&board.goal));
        // Counting shows that most positions need about this many turns, or more.
        let least = bits / space.turns.growth().log2().max(0.5);
        let expected = self.depths[number].max(2 * least as usize).min(best.unwrap_or(usize::MAX)).max(10);
        let guide = match recipe {
            _ if goals.is_empty() => None,
            Some(recipe) => self.guides[number]
                .get_or_init(|| Guide::by_distances(space, goals, recipe.slope, recipe.rebate))
                .as_ref(),
            None => {
                let are_stickers =
                    board.is_some_and(|board| 3 * board.pieces().count() < 2 * space.layout.keys);
                let learner =
                    self.learner.get_or_insert_with(|| Learner::new(space, goals, least, are_stickers, rng));
                let Some(learner) = learner else { return Ok(None) };
                learner.study(space, goals, (work / 4.0).min(1e9), rng, budget)?;
                Some(&learner.guide)
            }
        };
        let Some(guide) = guide else { return Ok(None) };
        let state_work = 1.2 * guide.work() as f64
            + 12.0 * space.turns.len() as f64
            + if space.symmetries.is_empty() { 150.0 } else { 600.0 };
        let width = (work * budget.threads() as f64 / state_work / expected as f64) as usize;
        let width = width.min(budget.memory() / 2 / Beam::state_bytes(finish, expected)).max(1);
        let deepest = best.map_or(usize::MAX, |best| best + best / 2).min(3 * expected + 40);
        let crowding =
            recipe.filter(|_| space.turns.are_steps()).map_or(0.0, |recipe| (PIECE * recipe.crowding) as f32);
        let beam = Beam { finish, guide, crowding, expected, width, deepest, seed: rng.u32(..), budget };
        let ending = beam.search(&space.kernel.pack(start))?;
        self.depths[number] = match &ending {
            Ending::Solved([approach, _]) => approach.len(),
            Ending::Stalled(depth, _) => *depth,
        };
        Ok(Some(ending))
    }
}
