//! Finds a division, with no proof that there is none: a rough one first, and then repairs.

mod bisect;
mod grow;
mod plan;
mod recombine;
mod repair;
mod snake;
mod sweep;

use fastrand::Rng;
use plan::Plan;
use recombine::Recombiner;
#[cfg(feature = "unstable-benchmarks")]
pub use recombine::recombination_chain;
pub(crate) use snake::snake;
use sweep::Sweeper;

use crate::islands::{Allotment, allot_parts};
use crate::model::{GoOn, Problem};

/// One thread's means of building.
pub(crate) struct Builder<'a> {
    problem: &'a Problem<'a>,
    sweeper: Sweeper,
    recombiner: Recombiner,
}

impl<'a> Builder<'a> {
    pub(crate) fn new(problem: &'a Problem<'a>) -> Self {
        Self { problem, sweeper: Sweeper::new(problem.graph.cells()), recombiner: Recombiner::default() }
    }

    /// One try at a valid division.
    pub(crate) fn attempt(&mut self, effort: u64, rng: &mut Rng, go_on: GoOn<'_>) -> Option<Vec<u32>> {
        let parts = self.rough(rng, go_on)?;
        self.repaired(parts, effort, rng, go_on)
    }

    /// Connected parts that hold their pins, and weigh about what they should.
    pub(crate) fn rough(&mut self, rng: &mut Rng, go_on: GoOn<'_>) -> Option<Vec<u32>> {
        let Allotment::Found(parts_by_island) = allot_parts(self.problem, rng, go_on) else { return None };
        if self.problem.has_pins() {
            grow::grow(self.problem, &parts_by_island, rng, go_on)
        } else {
            bisect::bisect(self.problem, parts_by_island, &mut self.sweeper, rng, go_on)
        }
    }

    /// Brings the weights of connected parts within their bounds. Only the first weight is worked on.
    pub(crate) fn repaired(
        &mut self,
        parts: Vec<u32>,
        effort: u64,
        rng: &mut Rng,
        go_on: GoOn<'_>,
    ) -> Option<Vec<u32>> {
        let mut plan = Plan::new(self.problem, parts);
        let is_valid = self.repair(&mut plan, effort, rng, go_on) && plan.suits_further_weights();
        is_valid.then_some(plan.parts)
    }

    /// Divides a few neighbouring parts anew.
    pub(crate) fn perturbed(&mut self, parts: Vec<u32>, steps: usize, rng: &mut Rng) -> Vec<u32> {
        let mut plan = Plan::new(self.problem, parts);
        let mut part = rng.u32(..self.problem.parts() as u32);
        for _ in 0..steps {
            let Some(other) = rng.choice(plan.neighbours(part)) else { break };
            self.recombiner.recombine(&mut plan, [part, other], u64::MAX, rng);
            let stays = rng.bool();
            if !stays {
                part = other;
            }
        }
        plan.parts
    }
}
