//! Solves a small core of the puzzle first, and mends all the rest with 3-cycles. The work and the length grow
//! only about as fast as the pieces, so this is what solves the largest puzzles.

mod core;
mod find;
mod insert;
mod table;
mod tiers;

use std::sync::{Mutex, PoisonError};

use self::core::Core;
use deosil_base::Stop;
use fastrand::Rng;
use insert::Inserter;
use table::Cycles;
use tiers::Tiers;

use super::board::Board;
use super::ladder::{Ladder, Plan};
use super::words::{Word, after};
use super::{Job, sift};

/// A cycle mends two pieces, and cancels in part.
const CYCLES_A_PIECE: f64 = 0.3;

/// What serves every position with one goal.
#[derive(Default)]
pub(super) struct Cycler {
    tiers: Tiers,
    searched: f64,
    /// The core of the orbits that have no cycles, and its table of last resort.
    fallback: Option<(Core, sift::Table)>,
}

/// A solution, and the length of the opening that the cycles were put into.
pub(super) type Mended = (Word, usize);

impl Cycler {
    pub(super) fn solve(&mut self, job: Job<'_>, rng: &mut Rng) -> Result<Option<Mended>, Stop> {
        let Job { board, algebra, start, work, budget } = job;
        if work > 2.0 * self.searched {
            let tiers = self.tiers.improved(board, algebra, work / 3.0, rng, budget)?;
            if tiers.cost(board) < self.tiers.cost(board) {
                (self.tiers, self.fallback) = (tiers, None);
            }
            self.searched = work;
        }
        let size = ((work / 1500.0) as usize).min(budget.memory() / 4096).clamp(1 << 10, 1 << 20);
        let mut openings = match self.wider_core(board, (size as f64).log2() * (2.0 + 2.5 * rng.f64())) {
            Some(is_cycled) => open(&Core::new(board, algebra, &is_cycled), job, size, rng)?,
            None => Vec::new(),
        };
        if openings.is_empty() {
            let (core, table) = self.fallback(job);
            openings = open(core, job, size, rng)?;
            if let Some(start) = core.encode(start).filter(|_| openings.is_empty()) {
                openings.extend(table.solve(&core.board, algebra, &start, work / 2.0, rng, budget)?);
            }
        }
        if openings.is_empty() {
            self.searched = 0.0;
        }
        Ok(self.complete(job, &openings, rng.u64(..)))
    }

    /// From the most promising of `openings` that leave nothing but 3-cycles to do, if it may come near `best`.
    pub(super) fn finish(
        &mut self,
        job: Job<'_>,
        openings: Vec<Word>,
        best: Option<usize>,
        rng: &mut Rng,
    ) -> Option<Mended> {
        self.tiers.tables().next()?;
        self.fallback(job);
        let ((core, _), board) = (self.fallback.as_ref()?, job.board);
        let affordable = 1 + job.work as usize / (1 + openings.first()?.len() * board.points());
        let promise = |opening: Word| {
            let end = after(job.start, &board.turns, &opening);
            let cost = |table: &Cycles| {
                let wrong =
                    table.orbit.points.clone().filter(|&point| end[point] != board.goal[point]).count();
                CYCLES_A_PIECE * table.mean_length * (wrong / table.orbit.twists) as f64
            };
            let length = opening.len() + self.tiers.tables().map(cost).sum::<f64>() as usize;
            (best.is_none_or(|best| length < best + best / 8) && core.encode(&end)? == core.board.goal)
                .then_some((length, opening))
        };
        let mut openings: Vec<(usize, Word)> =
            openings.into_iter().take(affordable).filter_map(promise).collect();
        openings.sort_unstable();
        let openings: Vec<Word> = openings.into_iter().take(16).map(|(_, opening)| opening).collect();
        self.complete(job, &openings, rng.u64(..))
    }

    fn fallback(&mut self, Job { board, algebra, .. }: Job<'_>) -> &mut (Core, sift::Table) {
        self.fallback.get_or_insert_with(|| {
            let core = Core::new(board, algebra, &self.tiers.is_cycled(board));
            let table = sift::Table::new(&core.board);
            (core, table)
        })
    }

    /// Which orbits are still cycled if the earliest and dearest join the core, as far as it stays within `bits`.
    fn wider_core(&self, board: &Board, mut bits: f64) -> Option<Vec<bool>> {
        let (size, mut is_cycled) =
            (|at: usize| board.orbits[at].bits(&board.goal), self.tiers.is_cycled(board));
        bits -= (0..is_cycled.len()).filter(|&at| !is_cycled[at]).map(size).sum::<f64>();
        for tier in self.tiers.0.iter().rev() {
            let mut orbits: Vec<(f64, usize)> = tier
                .iter()
                .map(|(at, table)| (table.mean_length * table.orbit.pieces() as f64 / size(*at), *at))
                .collect();
            orbits.sort_by(|a, b| b.0.total_cmp(&a.0));
            for (_, at) in orbits {
                if size(at) <= bits {
                    (is_cycled[at], bits) = (false, bits - size(at));
                }
            }
            // This tier's cycles would undo what the core did for later ones.
            if tier.iter().any(|&(at, _)| is_cycled[at]) {
                break;
            }
        }
        (is_cycled != self.tiers.is_cycled(board)).then_some(is_cycled)
    }

    /// The shortest of as many completions as fit in the work.
    fn complete(
        &self,
        Job { board, algebra, start, work, budget }: Job<'_>,
        openings: &[Word],
        seed: u64,
    ) -> Option<Mended> {
        let cycles = self.tiers.tables().map(|table| table.orbit.pieces() / 2).sum::<usize>() as f64 + 1.0;
        let inserted: f64 =
            self.tiers.tables().map(|table| table.mean_length * table.orbit.pieces() as f64 / 6.0).sum();
        // Trying one moment for one cycle takes a few microseconds.
        let moments = work / 3000.0 / cycles;
        let attempts = (moments / (openings.first()?.len() as f64 + inserted + 1.0)) as usize;
        let attempts =
            if self.tiers.0.is_empty() { 1 } else { budget.threads() * attempts.clamp(1, 1 << 20) };
        let (inserter, best) = (Inserter { algebra, span: moments as usize, budget }, Mutex::new(None));
        let _: Result<(), Stop> = budget.share(attempts, |attempt| {
            let (mut rng, opening) =
                (Rng::with_seed(seed.wrapping_add(attempt as u64)), &openings[attempt % openings.len()]);
            let mut word = opening.clone();
            for tier in self.tiers.0.iter().rev() {
                let (end, mut tables) = (
                    after(start, &board.turns, &word),
                    tier.iter().map(|(_, table)| table).collect::<Vec<_>>(),
                );
                // The dearest cycles go late, when there are the most moments to choose from.
                tables.sort_by_cached_key(|table| (table.mean_length * (4.0 + rng.f64())) as u64);
                for table in tables {
                    let points = table.orbit.points.clone();
                    if !inserter.mend(
                        table,
                        &mut word,
                        end[points.clone()].to_vec(),
                        &board.goal[points],
                        &mut rng,
                    )? {
                        return Ok(());
                    }
                }
            }
            let mut best = best.lock().unwrap_or_else(PoisonError::into_inner);
            if best.as_ref().is_none_or(|(best, _): &Mended| word.len() < best.len()) {
                *best = Some((word, opening.len()));
            }
            Ok(())
        });
        best.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Some short solutions of the core, by a ladder with pools of about `size`.
fn open(
    core: &Core,
    Job { algebra, start, budget, .. }: Job<'_>,
    size: usize,
    rng: &mut Rng,
) -> Result<Vec<Word>, Stop> {
    let Some(start) = core.encode(start) else { return Ok(Vec::new()) };
    if start == core.board.goal {
        return Ok(vec![Vec::new()]);
    }
    if Ladder::entry_bytes(&core.board).is_none() {
        return Ok(Vec::new());
    }
    let plan = Plan::new(&core.board, algebra, rng, budget);
    let size = size.min(1 << (core.board.bits(&core.board.goal) as usize / 2 + 6).min(30));
    for daring in [0.95, 0.7, 0.5] {
        let size = (2 * size / Ladder::height(&plan, size, daring).max(2)).max(4 * algebra.turns());
        let solutions = Ladder::new(&core.board, algebra, &plan, size, daring, budget)?.climb(
            &core.board,
            algebra,
            &start,
            16,
            budget,
        )?;
        if !solutions.is_empty() {
            return Ok(solutions.into_iter().map(|phases| algebra.tidy(phases.concat())).collect());
        }
    }
    Ok(Vec::new())
}
