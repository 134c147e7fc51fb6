//! Builds a ladder for each thread, as large as the work allows, and keeps them for a batch.

use deosil_base::Stop;
use fastrand::Rng;

use super::climb::Ladder;
use super::plan::Plan;
use crate::short::job::{Job, in_parallel};
use crate::short::words::Word;

/// More ladders than this gain less than their memory would in larger ones. Fewer leave threads idle.
const MAX_LADDERS: usize = 4;
/// An attempt with more work makes new plans, which may be luckier. If this is too small, planning eats the attempt.
const REPLAN_WORK: f64 = 5e7;
/// Ladders that are built serve a new position if their pools are within this factor of the size that the work
/// allows. Climbing takes half as long as building and climbing, so larger ones would overrun.
const REUSE_FACTOR: usize = 2;

/// The spacing of the rungs is multiplied by the first when every climb fails, and by the second when one succeeds.
/// Further from 1 they adapt in fewer attempts, and overshoot into longer solutions or more failures.
const SPACING_AFTER_FAILURE: f64 = 0.9;
const SPACING_AFTER_SUCCESS: f64 = 1.12;
/// Closer rungs than this mostly add phases, and wider ones than [`FULL_SPACING`] leave too few matches.
const LEAST_SPACING: f64 = 0.3;
const FULL_SPACING: f64 = 1.0;
/// Each ladder's spacing is cut by up to this part at random. More varies the rungs, and lengthens solutions.
const SPACING_JITTER: f64 = 0.1;

/// The work of an entry of both pools of a phase: once, and for each of its bytes.
const ENTRY_WORK: f64 = 250.0;
const BYTE_WORK: f64 = 2.0;
/// The ladders get the memory divided by this. The rest is for the other methods.
const MEMORY_DIVISOR: usize = 2;
/// Beside the goal's pools, a climb holds about so many pools' worth of memory, and so many bytes of matches for each
/// entry. More of either makes the pools smaller than they could be, and less overruns the memory.
const CLIMBING_POOLS: usize = 3;
const MATCH_BYTES: usize = 160;
/// Entries are numbered in 32 bits, and there are several matches for each.
const MAX_POOL_SIZE: usize = 1 << 28;
/// A pool has at least so many entries, and so many for each turn, whatever the work. Smaller ones hardly ever
/// succeed, and larger ones overrun the first rounds.
const LEAST_POOL_SIZE: usize = 2048;
const LEAST_ENTRIES_A_TURN: usize = 4;
/// The pools' size and the number of phases depend on each other, so each is worked out so many times from this
/// first guess. The phases go by the size's logarithm, and settle soon.
const SIZING_ROUNDS: usize = 3;
const GUESSED_POOL_SIZE: usize = 1 << 14;

/// What serves every position with one goal.
pub(in crate::short) struct LadderSolver {
    plans: Vec<Plan>,
    ladders: Vec<Ladder>,
    /// Whether the present position has climbed them.
    are_climbed: bool,
    /// How far apart the rungs are: see [`Plan::rungs`].
    spacing: f64,
}

impl LadderSolver {
    pub(in crate::short) fn new() -> Self {
        Self { plans: Vec::new(), ladders: Vec::new(), are_climbed: false, spacing: FULL_SPACING }
    }

    /// Lets the next position climb the ladders that are already built.
    pub(in crate::short) fn next_position(&mut self) {
        self.are_climbed = false;
    }

    /// The shortest solution that any ladder finds, as a word for each phase.
    pub(in crate::short) fn solve(&mut self, job: Job<'_>, rng: &mut Rng) -> Result<Option<Vec<Word>>, Stop> {
        let Job { board, algebra, start, work, budget } = job;
        let Some(entry_bytes) = Ladder::entry_bytes(board) else { return Ok(None) };
        let count = budget.threads().min(MAX_LADDERS);
        let seeds: Vec<u64> = (0..count).map(|_| rng.u64(..)).collect();
        if self.plans.is_empty() || work > REPLAN_WORK {
            let plan = |at: usize| Ok(Plan::new(board, algebra, &mut Rng::with_seed(seeds[at]), budget));
            self.plans = in_parallel(count, budget, plan)?;
        }

        let size = self.pool_size(job, count, entry_bytes);
        let built_size = self.ladders.first().map_or(0, |ladder| ladder.pool_size);
        let are_too_large = built_size > REUSE_FACTOR * size;
        let has_tried_larger = self.are_climbed && built_size > size;
        if are_too_large || has_tried_larger {
            return Ok(None);
        }
        if self.are_climbed || REUSE_FACTOR * built_size < size {
            self.rebuild(job, size, &seeds)?;
        }

        self.are_climbed = true;
        let climb = |at: usize| self.ladders[at].climb(board, algebra, start, 1, budget);
        let solutions = in_parallel(self.ladders.len(), budget, climb)?.into_iter().flatten();
        let best = solutions.min_by_key(|phases| algebra.tidy(phases.concat()).len());
        self.spacing = if best.is_some() {
            (SPACING_AFTER_SUCCESS * self.spacing).min(FULL_SPACING)
        } else {
            (SPACING_AFTER_FAILURE * self.spacing).max(LEAST_SPACING)
        };
        Ok(best)
    }

    /// Builds a ladder for each of `seeds`.
    fn rebuild(&mut self, job: Job<'_>, pool_size: usize, seeds: &[u64]) -> Result<(), Stop> {
        let Job { board, algebra, budget, .. } = job;
        // The old ones must free their memory first.
        self.ladders.clear();
        self.ladders = in_parallel(seeds.len(), budget, |at| {
            // Small ladders fail where large ones would not, so every other one ignores the failures so far.
            let spacing = if at % 2 == 1 {
                FULL_SPACING
            } else {
                self.spacing * (1.0 - SPACING_JITTER * Rng::with_seed(seeds[at]).f64())
            };
            Ladder::new(board, algebra, &self.plans[at % self.plans.len()], pool_size, spacing, budget)
        })?;
        Ok(())
    }

    /// The size of pool for which `count` ladders fit in the work and the memory.
    fn pool_size(&self, job: Job<'_>, count: usize, entry_bytes: usize) -> usize {
        let entry_work = ENTRY_WORK + BYTE_WORK * entry_bytes as f64;
        let ladder_bytes = job.budget.memory() / MEMORY_DIVISOR / count;
        let least = LEAST_POOL_SIZE + LEAST_ENTRIES_A_TURN * job.algebra.turns();
        let mut size = GUESSED_POOL_SIZE;
        for _ in 0..SIZING_ROUNDS {
            let phases = self.plans[0].phases(size, self.spacing).max(1);
            let by_work = (job.work / entry_work) as usize / phases;
            let by_memory = ladder_bytes / ((phases + CLIMBING_POOLS) * entry_bytes + MATCH_BYTES);
            size = by_work.min(by_memory).min(MAX_POOL_SIZE).max(least);
        }
        size
    }
}
