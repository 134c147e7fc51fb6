//! Fits the method to its work: how hard to look for cycles, and how large a core to solve. What it finds is kept for
//! a batch.

use deosil_base::Stop;
use fastrand::Rng;

use super::cache;
use super::complete::{Completion, complete};
use super::core::Core;
use super::skeleton::skeletons;
use super::tiers::Tiers;
use crate::board::Board;
use crate::short::job::Job;
use crate::short::minkwitz::WordTable;
use crate::short::words::{Word, after};

/// Cycles are looked for again when the work has grown by this factor. Less repeats searches that find the same, and
/// more keeps long cycles for longer.
const SEARCH_AGAIN_GROWTH: f64 = 2.0;
/// Cycles that an attempt of less work has found are not saved in the cache, where they would spare little.
const LEAST_SAVED_WORK: f64 = 3e7;
/// The search for each tier, and Minkwitz's table, get the work divided by these. With less the attempt overruns,
/// and with more the first solution of a hard puzzle needs more rounds.
const SEARCH_WORK_DIVISOR: f64 = 3.0;
const MINKWITZ_WORK_DIVISOR: f64 = 2.0;

/// The work and the memory that are allowed for each entry of a pool of the core's ladder. More of either makes the
/// pools smaller and the skeleton longer, and less takes from the insertions.
const POOL_ENTRY_WORK: f64 = 1500.0;
const POOL_ENTRY_BYTES: usize = 4096;
/// Smaller pools hardly ever succeed, and larger ones shorten only a small part of the solution.
const LEAST_POOL_SIZE: usize = 1 << 10;
const MAX_POOL_SIZE: usize = 1 << 20;
/// The core may grow to a multiple of the logarithm of the pools' size. It is drawn from the least to so much more,
/// since the best is not known: a larger core saves cycles, but needs more phases and may fail.
const LEAST_CORE_FACTOR: f64 = 2.0;
const CORE_FACTOR_SPREAD: f64 = 2.5;

/// The mean cycles' worth of turns that a wrong piece adds: a cycle places two pieces, and cancels in part. More turns
/// down near misses that would have won, and less completes hopeless ones.
const CYCLES_A_PIECE: f64 = 0.3;
/// A near miss is completed if its estimate is less than one part in so many above the best length. Fewer parts
/// allow for a worse estimate, and waste more work.
const PROMISE_PARTS: usize = 8;
/// The most near misses that are completed. More spread the tries over less promising ones.
const MAX_NEAR_MISSES: usize = 16;

/// What serves every position with one goal.
#[derive(Default)]
pub(in crate::short) struct CycleSolver {
    tiers: Tiers,
    /// The work of the attempt that last looked for cycles.
    searched: f64,
    has_asked_cache: bool,
    /// It is made when it is first needed, and again when the tiers change.
    least_core: Option<LeastCore>,
}

/// The core with only the orbits that have no cycles, and its table of last resort.
struct LeastCore {
    core: Core,
    words: WordTable,
}

impl LeastCore {
    fn new(job: Job<'_>, tiers: &Tiers) -> Self {
        let core = Core::new(job.board, job.algebra, &tiers.is_cycled(job.board));
        Self { words: WordTable::new(&core.board), core }
    }
}

impl CycleSolver {
    /// It uses the cache only with a `title`, which names the puzzle there.
    pub(in crate::short) fn solve(
        &mut self,
        job: Job<'_>,
        title: Option<&str>,
        rng: &mut Rng,
    ) -> Result<Option<Completion>, Stop> {
        if title.is_some() && !self.has_asked_cache {
            (self.tiers, self.searched) = cache::load(job)?.unwrap_or_default();
            self.has_asked_cache = true;
        }
        if job.work > SEARCH_AGAIN_GROWTH * self.searched {
            self.look_for_cycles(job, rng)?;
            if let Some(title) = title.filter(|_| job.work >= LEAST_SAVED_WORK && !self.tiers.is_empty()) {
                cache::save(&self.tiers, self.searched, title, job);
            }
        }
        let skeletons = self.find_skeletons(job, rng)?;
        if skeletons.is_empty() {
            // The core is too hard, so the next attempt should try again to make it smaller.
            self.searched = 0.0;
        }
        Ok(complete(job, &self.tiers, &skeletons, rng.u64(..)))
    }

    /// Takes for skeletons the most promising of `near_misses` that leave nothing but 3-cycles to do, if they may come
    /// near the `best` length.
    pub(in crate::short) fn complete_near_misses(
        &mut self,
        job: Job<'_>,
        near_misses: Vec<Word>,
        best: Option<usize>,
        rng: &mut Rng,
    ) -> Option<Completion> {
        let Job { board, start, work, .. } = job;
        let tiers = &self.tiers;
        if tiers.is_empty() {
            return None;
        }
        let core = &self.least_core.get_or_insert_with(|| LeastCore::new(job, tiers)).core;
        let replay_work = 1 + near_misses.first()?.len() * board.points();
        let affordable = 1 + work as u64 / replay_work as u64;
        let mut by_estimate: Vec<(usize, Word)> = Vec::new();
        for word in near_misses.into_iter().take(affordable.try_into().unwrap_or(usize::MAX)) {
            let end = after(start, &board.turns, &word);
            let estimate = word.len() + insertion_estimate(tiers, board, &end);
            let is_promising = best.is_none_or(|best| estimate < best + best / PROMISE_PARTS);
            if is_promising && core.is_solved_in(&end) {
                by_estimate.push((estimate, word));
            }
        }
        by_estimate.sort_unstable();
        let skeletons: Vec<Word> =
            by_estimate.into_iter().take(MAX_NEAR_MISSES).map(|(_, word)| word).collect();
        complete(job, tiers, &skeletons, rng.u64(..))
    }

    fn look_for_cycles(&mut self, job: Job<'_>, rng: &mut Rng) -> Result<(), Stop> {
        let tiers = self.tiers.improved(Job { work: job.work / SEARCH_WORK_DIVISOR, ..job }, rng)?;
        if tiers.cost(job.board) < self.tiers.cost(job.board) {
            self.tiers = tiers;
            self.least_core = None;
        }
        self.searched = job.work;
        Ok(())
    }

    /// By the first that succeeds: a ladder on a wider core, a ladder on the least core, or Minkwitz's table.
    fn find_skeletons(&mut self, job: Job<'_>, rng: &mut Rng) -> Result<Vec<Word>, Stop> {
        let Job { board, algebra, start, work, budget } = job;
        let pool_size = ((work / POOL_ENTRY_WORK) as usize)
            .min(budget.memory() / POOL_ENTRY_BYTES)
            .clamp(LEAST_POOL_SIZE, MAX_POOL_SIZE);
        let core_bits = (pool_size as f64).log2() * (LEAST_CORE_FACTOR + CORE_FACTOR_SPREAD * rng.f64());
        let is_cycled = self.tiers.is_cycled_beside_core(board, core_bits);
        if is_cycled != self.tiers.is_cycled(board) {
            let found = skeletons(&Core::new(board, algebra, &is_cycled), job, pool_size, rng)?;
            if !found.is_empty() {
                return Ok(found);
            }
        }

        let LeastCore { core, words } =
            self.least_core.get_or_insert_with(|| LeastCore::new(job, &self.tiers));
        let mut found = skeletons(core, job, pool_size, rng)?;
        if found.is_empty()
            && let Some(start) = core.encode(start)
        {
            let job = Job { board: &core.board, start: &start, work: work / MINKWITZ_WORK_DIVISOR, ..job };
            found.extend(words.solve(job, rng)?);
        }
        Ok(found)
    }
}

/// About the turns that insertions add to a skeleton with this `end`.
fn insertion_estimate(tiers: &Tiers, board: &Board, end: &[u16]) -> usize {
    let mut turns = 0.0;
    for table in tiers.tables() {
        let wrong_points =
            table.orbit.points.clone().filter(|&point| end[point] != board.goal[point]).count();
        turns += CYCLES_A_PIECE * table.mean_length * (wrong_points / table.orbit.twists) as f64;
    }
    turns as usize
}
