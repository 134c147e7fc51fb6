//! Builds a ladder for each thread, as large as the work allows, and keeps them for a batch.

use deosil_base::Stop;
use fastrand::Rng;

use super::{Ladder, Plan};
use crate::short::words::Word;
use crate::short::{Job, in_parallel};

/// More ladders than this gain less than their memory would in larger ones.
const MAX_LADDERS: usize = 4;

/// What serves every position with one goal.
pub(in crate::short) struct Climber {
    plans: Vec<Plan>,
    ladders: Vec<Ladder>,
    /// Whether the present position has climbed them.
    are_climbed: bool,
    /// How far apart the rungs are. It falls whenever a climb fails.
    daring: f64,
}

impl Climber {
    pub(in crate::short) fn new() -> Self {
        Self { plans: Vec::new(), ladders: Vec::new(), are_climbed: false, daring: 1.0 }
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
        if self.plans.is_empty() || work > 5e7 {
            self.plans = in_parallel(count, budget, |at| {
                Ok(Plan::new(board, algebra, &mut Rng::with_seed(seeds[at]), budget))
            })?;
        }
        let size = self.pool_size(job, count, entry_bytes);
        let built = self.ladders.first().map_or(0, |ladder| ladder.size);
        // Climbing takes half as long as building and climbing.
        if built > 2 * size || (self.are_climbed && size < built) {
            return Ok(None);
        }
        if self.are_climbed || 2 * built < size {
            self.ladders.clear();
            // Small ladders fail where large ones would not, so every other one stays bold.
            let daring = |at: usize| {
                if at % 2 == 1 { 1.0 } else { self.daring * (1.0 - 0.1 * Rng::with_seed(seeds[at]).f64()) }
            };
            let build = |at: usize| {
                Ladder::new(board, algebra, &self.plans[at % self.plans.len()], size, daring(at), budget)
            };
            self.ladders = in_parallel(count, budget, build)?;
        }
        self.are_climbed = true;
        let solutions = in_parallel(self.ladders.len(), budget, |at| {
            self.ladders[at].climb(board, algebra, start, 1, budget)
        })?;
        self.daring = if solutions.iter().all(Vec::is_empty) {
            (0.9 * self.daring).max(0.3)
        } else {
            (1.12 * self.daring).min(1.0)
        };
        Ok(solutions.into_iter().flatten().min_by_key(|phases| algebra.tidy(phases.concat()).len()))
    }

    /// The size of pool for which `count` ladders fit in the work and the memory.
    fn pool_size(
        &self,
        Job { algebra, work, budget, .. }: Job<'_>,
        count: usize,
        entry_bytes: usize,
    ) -> usize {
        let (mut size, entry_work) = (1 << 14, 250.0 + 2.0 * entry_bytes as f64);
        // The size and the height depend on each other.
        for _ in 0..3 {
            let height = Ladder::height(&self.plans[0], size, self.daring).max(1);
            let by_memory = budget.memory() / 2 / count / ((height + 3) * entry_bytes + 160);
            size = ((work / entry_work) as usize / height)
                .min(by_memory)
                .min(1 << 28)
                .max(4 * algebra.turns() + 2048);
        }
        size
    }
}
