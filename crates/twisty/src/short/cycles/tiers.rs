//! Decides in what order orbits are mended.
//!
//! The cycles of the last tier must leave everything else alone. Those of an earlier tier may disturb the later ones,
//! which makes them far shorter and easier to find: `[R, U]` cycles three edges of a cube whose corners can wait.

use std::sync::Arc;

use deosil_base::{Budget, Stop};
use fastrand::Rng;

use super::find::Finder;
use super::table::Cycles;
use crate::short::board::Board;
use crate::short::in_parallel;
use crate::short::words::Algebra;

/// Cycles longer than this are worth a longer search for shorter ones.
const SHORT_ENOUGH: f64 = 12.5;
/// An orbit waits for an earlier tier if its cycles are this much longer than the tier's best.
const PATIENCE: f64 = 1.3;
/// About the turns that each bit of the core costs, once it is too large for a ladder.
const CORE_COST: f64 = 200.0;

/// The last tier comes first. Each has some orbits, by their numbers, and their cycles.
#[derive(Default)]
pub(super) struct Tiers(pub(super) Vec<Vec<(usize, Arc<Cycles>)>>);

impl Tiers {
    /// Searches for about `work` nanoseconds. What is good enough in `self` is kept.
    pub(super) fn improved(
        &self,
        board: &Board,
        algebra: &Algebra,
        work: f64,
        rng: &mut Rng,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let good =
            self.0.iter().take_while(|tier| tier.iter().all(|(_, table)| table.mean_length <= SHORT_ENOUGH));
        let (mut tiers, mut room) = (Self(good.cloned().collect()), budget.memory());
        loop {
            let is_later = tiers.is_cycled(board);
            let mut fits = |at: usize| {
                room.checked_sub(Cycles::bytes(&board.orbits[at])).map(|left| room = left).is_some()
            };
            let open: Vec<usize> = (0..is_later.len())
                .filter(|&at| !is_later[at] && board.orbits[at].pieces() > 3 && fits(at))
                .collect();
            let finder = Finder::new(board, algebra, &is_later, budget);
            let build = |seeds: &[Vec<_>]| -> Result<Vec<(usize, Arc<Cycles>)>, Stop> {
                let table = |task: usize| {
                    Cycles::new(board, algebra, &board.orbits[open[task]], seeds[task].clone(), budget)
                };
                let tables = open.iter().zip(in_parallel(open.len(), budget, table)?);
                Ok(tables.filter_map(|(&at, table)| Some((at, Arc::new(table?)))).collect())
            };
            let mut tier =
                if open.is_empty() { Vec::new() } else { build(&finder.commutators(&open, work, rng)?)? };
            if tier.is_empty() {
                let (seed, each) = (rng.u64(..), work * budget.threads() as f64 / open.len() as f64);
                let bred = |task: usize| {
                    finder.breed(open[task], each, &mut Rng::with_seed(seed.wrapping_add(task as u64)))
                };
                tier = build(&in_parallel(open.len(), budget, bred)?)?;
            }
            let Some(best) = tier.iter().map(|(_, table)| table.mean_length).min_by(f64::total_cmp) else {
                return Ok(tiers);
            };
            tier.retain(|(_, table)| table.mean_length <= (PATIENCE * best).min(SHORT_ENOUGH.max(best)));
            room += open
                .iter()
                .filter(|&&at| tier.iter().all(|own| own.0 != at))
                .map(|&at| Cycles::bytes(&board.orbits[at]))
                .sum::<usize>();
            tiers.0.push(tier);
        }
    }

    pub(super) fn tables(&self) -> impl Iterator<Item = &Cycles> {
        self.0.iter().flatten().map(|(_, table)| &**table)
    }

    pub(super) fn is_cycled(&self, board: &Board) -> Vec<bool> {
        let mut is_cycled = vec![false; board.orbits.len()];
        self.0.iter().flatten().for_each(|&(at, _)| is_cycled[at] = true);
        is_cycled
    }

    /// About how long a solution would be.
    pub(super) fn cost(&self, board: &Board) -> f64 {
        let core = board.orbits.iter().zip(self.is_cycled(board)).filter(|(_, is_cycled)| !is_cycled);
        let bits: f64 = core.map(|(orbit, _)| orbit.bits(&board.goal)).sum();
        let cycles: f64 =
            self.tables().map(|table| table.mean_length * table.orbit.pieces() as f64 / 2.0).sum();
        cycles + bits / 2.0 + CORE_COST * (bits - 45.0).max(0.0)
    }
}
