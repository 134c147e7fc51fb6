//! Fits a beam to its work: its heuristic, width and depth. The heuristics are kept for a batch.

use std::cell::OnceCell;

use deosil_base::Stop;
use fastrand::Rng;

use super::distances::{self, PIECE};
use super::heuristic::Heuristic;
use super::learn::Learner;
use super::search::{Beam, Ending};
use crate::board::Board;
use crate::compile::Colouring;
use crate::short::job::Attempt;
use crate::space::Space;

/// The settings of a heuristic that is not learned. All are counted in wrong pieces.
struct Recipe {
    /// What a piece counts more if it is as far from home as can be. More gives a gradient where no piece can be
    /// placed soon, but makes the beam shy of turning a ring away from home.
    slope: f64,
    /// What two wrong pieces count less if they can change rings together. With too much, pairing them up pays as
    /// well as placing one. With too little, the beam does not see the use of it.
    rebate: f64,
    /// The penalty each time that a crowd doubles. More keeps the beam diverse, and less keeps it greedy.
    crowding: f64,
}

const WRONG_PIECES: Recipe = Recipe { slope: 0.0, rebate: 0.7, crowding: 0.6 };
const DISTANCES: Recipe = Recipe { slope: 1.0, rebate: 0.9, crowding: 0.3 };

/// The size that is assumed for a puzzle with no board, such as a bandaged one. More makes the first beams narrow
/// and deep, and less may stop them short.
const ASSUMED_BITS: f64 = 60.0;
/// The least that one turn is taken to tell. Less lets a puzzle with hardly any choice of turns expect endless depth.
const LEAST_BITS_A_TURN: f64 = 0.5;
/// A beam is expected to go so many times the counting bound, and at least [`LEAST_EXPECTED_DEPTH`]. More of either
/// makes it narrower than its work allows, and less makes it overrun.
const EXPECTED_DEPTH_FACTOR: usize = 2;
const LEAST_EXPECTED_DEPTH: usize = 10;
/// It is stopped at so many times the expected depth and [`EXTRA_DEPTH`] more, or one part in [`BEYOND_BEST_PARTS`]
/// beyond the best solution. Going on costs time, but a beam that is stopped never shows the race how near it was.
const MAX_DEPTH_FACTOR: usize = 3;
const EXTRA_DEPTH: usize = 40;
const BEYOND_BEST_PARTS: usize = 2;

/// Slots are taken to be mere stickers if there are more than so many for each piece. If this is too small, a puzzle
/// of pieces pays for partners that it does not need. If it is too large, one of stickers gets too few.
const STICKERS_A_PIECE: f64 = 1.5;
/// Training takes this part of an attempt's work on top of the search, up to [`MAX_TRAINING_WORK`]. More of either
/// improves the heuristic, on one thread and in time that could have widened the beam.
const TRAINING_PART: f64 = 0.25;
const MAX_TRAINING_WORK: f64 = 1e9;
/// A heuristic with less training is not saved in the cache, where it would take room and spare little.
const LEAST_SAVED_WORK: f64 = 5e7;
/// A beam gets the memory divided by this. The rest is for the other methods' tables, and for going deeper than
/// expected.
const MEMORY_DIVISOR: usize = 2;

/// The work of one state of the beam: for each term that is read, for each child that is ranked, and once to make it
/// and look it up, which is dearer with symmetries.
const TERM_WORK: f64 = 1.2;
const CHILD_WORK: f64 = 12.0;
const LOOKUP_WORK: f64 = 150.0;
const SYMMETRIC_LOOKUP_WORK: f64 = 600.0;

/// Which heuristic a beam follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::short) enum Guidance {
    WrongPieces,
    Distances,
    Learned,
}

impl Guidance {
    const COUNT: usize = 3;

    fn recipe(self) -> Option<Recipe> {
        match self {
            Self::WrongPieces => Some(WRONG_PIECES),
            Self::Distances => Some(DISTANCES),
            Self::Learned => None,
        }
    }
}

/// A heuristic is made when it is first wanted, and is `None` if the puzzle cannot have it.
#[derive(Default)]
pub(in crate::short) struct BeamSolver {
    /// For each guidance that has a recipe.
    heuristics: [OnceCell<Option<Heuristic>>; Guidance::COUNT],
    learner: OnceCell<Option<Learner>>,
    /// For each guidance, how deep its last beam went.
    depths: [usize; Guidance::COUNT],
}

impl BeamSolver {
    /// Runs a beam, if the puzzle can have that `guidance`. It uses the cache only with a `title`, which names the
    /// puzzle there.
    pub(in crate::short) fn search(
        &mut self,
        guidance: Guidance,
        attempt: &Attempt<'_>,
        goals: &[Colouring],
        board: Option<&Board>,
        title: Option<&str>,
        rng: &mut Rng,
    ) -> Result<Option<Ending>, Stop> {
        if goals.is_empty() {
            return Ok(None);
        }
        let Attempt { finish, start, best, budget, .. } = *attempt;
        let space = finish.space;
        let expected_depth = self.depths[guidance as usize]
            .max(EXPECTED_DEPTH_FACTOR * counting_bound(space, board) as usize)
            .min(best.unwrap_or(usize::MAX))
            .max(LEAST_EXPECTED_DEPTH);
        let mut max_depth = MAX_DEPTH_FACTOR * expected_depth + EXTRA_DEPTH;
        if let Some(best) = best {
            max_depth = max_depth.min(best + best / BEYOND_BEST_PARTS);
        }
        let crowding = match guidance.recipe() {
            Some(recipe) if space.turns.are_steps() => (PIECE * recipe.crowding) as f32,
            _ => 0.0,
        };
        let heuristic = match guidance.recipe() {
            Some(Recipe { slope, rebate, .. }) => self.heuristics[guidance as usize]
                .get_or_init(|| distances::heuristic(space, goals, slope, rebate))
                .as_ref(),
            None => self.train(attempt, goals, board, title, rng)?,
        };
        let Some(heuristic) = heuristic else { return Ok(None) };

        let width = affordable_width(attempt, heuristic, expected_depth);
        let seed = rng.u32(..);
        let beam = Beam { finish, heuristic, crowding, width, expected_depth, max_depth, seed, budget };
        let ending = beam.search(&space.kernel.pack(start))?;
        self.depths[guidance as usize] = match &ending {
            Ending::Solved { approach, .. } => approach.len(),
            Ending::Stalled { depth, .. } => *depth,
        };
        Ok(Some(ending))
    }

    /// The learned heuristic, after some more training.
    fn train(
        &mut self,
        attempt: &Attempt<'_>,
        goals: &[Colouring],
        board: Option<&Board>,
        title: Option<&str>,
        rng: &mut Rng,
    ) -> Result<Option<&Heuristic>, Stop> {
        let space = attempt.finish.space;
        self.learner.get_or_init(|| {
            let slots = space.layout.keys as f64;
            let are_stickers =
                board.is_some_and(|board| slots > STICKERS_A_PIECE * board.pieces().count() as f64);
            Learner::new(
                space,
                goals,
                counting_bound(space, board),
                are_stickers,
                title.map(|_| attempt.budget),
                rng,
            )
        });
        let Some(Some(learner)) = self.learner.get_mut() else { return Ok(None) };
        let work = (attempt.work * TRAINING_PART).min(MAX_TRAINING_WORK);
        let before = learner.trained;
        learner.train(space, goals, work, rng, attempt.budget)?;
        if let Some(title) = title.filter(|_| learner.trained > before.max(LEAST_SAVED_WORK)) {
            learner.save(space, goals, title, attempt.budget);
        }
        Ok(Some(&learner.heuristic))
    }
}

/// Most positions need about this many turns or more, since there are too few shorter sequences.
fn counting_bound(space: &Space, board: Option<&Board>) -> f64 {
    let bits = board.map_or(ASSUMED_BITS, Board::goal_bits);
    bits / space.turns.growth().log2().max(LEAST_BITS_A_TURN)
}

/// The widest beam to this `depth` that fits in the work and the memory.
fn affordable_width(attempt: &Attempt<'_>, heuristic: &Heuristic, depth: usize) -> usize {
    let Attempt { finish, work, budget, .. } = *attempt;
    let space = finish.space;
    let lookup_work = if space.symmetries.is_empty() { LOOKUP_WORK } else { SYMMETRIC_LOOKUP_WORK };
    let state_work =
        TERM_WORK * heuristic.terms_per_state() as f64 + CHILD_WORK * space.turns.len() as f64 + lookup_work;
    let by_work = (work * budget.threads() as f64 / state_work / depth as f64) as usize;
    let by_memory = budget.memory() / MEMORY_DIVISOR / Beam::bytes_per_state(finish, depth);
    by_work.min(by_memory).max(1)
}
