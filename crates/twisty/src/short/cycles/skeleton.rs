//! Skeletons: sequences that solve the core, and so leave nothing that 3-cycles cannot do.

use deosil_base::Stop;
use fastrand::Rng;

use super::core::Core;
use crate::short::job::Job;
use crate::short::ladder::{Ladder, Plan};
use crate::short::words::Word;

/// The most that one climb gives. More offer insertions a wider choice, and each gets fewer tries.
const MAX_SKELETONS: usize = 16;
/// The spacings of rungs that are tried in turn. Wide ones give short skeletons, and close ones seldom fail.
const SPACINGS: [f64; 3] = [0.95, 0.7, 0.5];
/// Pools of the square root of the core's states solve it in one phase. They get at most so many bits more, which
/// give more matches to choose from, and take longer.
const SPARE_POOL_BITS: usize = 6;
/// Keeps the size within 32 bits.
const MAX_POOL_BITS: usize = 30;
/// A ladder of more phases than this gets smaller pools, so that it takes the same work.
const PLANNED_PHASES: usize = 2;
/// A pool has at least so many entries for each turn. With fewer, it has no room for products.
const LEAST_ENTRIES_A_TURN: usize = 4;

/// Some short ones, by a ladder with pools of about `pool_size`. There are none if that fails.
pub(super) fn skeletons(
    core: &Core,
    job: Job<'_>,
    pool_size: usize,
    rng: &mut Rng,
) -> Result<Vec<Word>, Stop> {
    let Job { algebra, budget, .. } = job;
    let board = &core.board;
    let Some(start) = core.encode(job.start) else { return Ok(Vec::new()) };
    if start == board.goal {
        return Ok(vec![Word::new()]);
    }
    if Ladder::entry_bytes(board).is_none() {
        return Ok(Vec::new());
    }
    let plan = Plan::new(board, algebra, rng, budget);
    let useful_bits = (board.goal_bits() as usize / 2 + SPARE_POOL_BITS).min(MAX_POOL_BITS);
    let pool_size = pool_size.min(1 << useful_bits);
    for spacing in SPACINGS {
        let phases = plan.phases(pool_size, spacing).max(PLANNED_PHASES);
        let size = (PLANNED_PHASES * pool_size / phases).max(LEAST_ENTRIES_A_TURN * algebra.turns());
        let ladder = Ladder::new(board, algebra, &plan, size, spacing, budget)?;
        let solutions = ladder.climb(board, algebra, &start, MAX_SKELETONS, budget)?;
        if !solutions.is_empty() {
            return Ok(solutions.into_iter().map(|phases| algebra.tidy(phases.concat())).collect());
        }
    }
    Ok(Vec::new())
}
