//! How one thread shares its time between breeding, flows and exhaustive search.
//!
//! Work is counted and not timed, so that one seed gives one answer.

use std::cell::RefCell;

use deosil_base::wording::grouped;
use deosil_base::{Budget, Stopwatch};
use fastrand::Rng;

use super::breed::{Breeder, child_work};
use super::population::Population;
use crate::build::Builder;
use crate::exhaustive::{Exhaustive, Goal, WORK_A_CHECK};
use crate::model::Problem;
use crate::prove::{Proof, Prover, Targets};

/// Exhaustive search gets a real chance on maps up to this size. On larger ones it hardly ever finishes.
const EXHAUSTIBLE_CELLS: usize = 128;
/// Its work beside that of the other methods, on a larger map and on such a one.
const EXHAUSTIVE_SHARES: [f64; 2] = [0.01, 5.0];
/// The flows get as much work as the breeding, once the best division has stood for so many children. With fewer, a cut
/// is proved sooner, and a large map has less time to improve.
const STALE_CHILDREN: f64 = 16.0;
/// And at most so many times as much, since breeding may still find what they would take long to.
const MOST_FLOW_SHARE: f64 = 8.0;

pub(super) struct Worker<'a> {
    problem: &'a Problem<'a>,
    proof: &'a Proof<'a>,
    population: &'a Population,
    number: u64,
    budget: &'a Budget,
    rng: Rng,
    builder: Builder<'a>,
    breeder: Breeder<'a>,
    prover: Prover<'a>,
    /// The cut and the bound when it last looked, and its children since that cut was new.
    seen: (u64, u64),
    stale_children: f64,
    /// The nanoseconds that the flows are owed.
    flow_credit: f64,
    stopwatch: Stopwatch,
}

impl<'a> Worker<'a> {
    pub(super) fn new(
        problem: &'a Problem<'a>,
        proof: &'a Proof<'a>,
        population: &'a Population,
        number: u64,
        budget: &'a Budget,
    ) -> Self {
        Self {
            problem,
            proof,
            population,
            number,
            budget,
            rng: Rng::with_seed(budget.seed().wrapping_add(number << 32)),
            builder: Builder::new(problem),
            breeder: Breeder::new(problem, budget),
            prover: Prover::new(proof, budget),
            seen: (u64::MAX, 0),
            stale_children: 0.0,
            flow_credit: 0.0,
            stopwatch: Stopwatch::start(),
        }
    }

    pub(super) fn run(mut self) {
        if let Some(exhaustive) = Exhaustive::new(self.problem, self.budget) {
            self.exhaust(exhaustive);
        }
        while self.may_go_on() {
            self.take_turn();
        }
    }

    fn may_go_on(&self) -> bool {
        !self.proof.is_complete() && self.budget.check().is_ok()
    }

    /// Rules out ever larger cuts in its share of the divisions. That search cannot be left and resumed, so the others get their turns within it.
    fn exhaust(&mut self, mut exhaustive: Exhaustive<'_>) {
        let (proof, budget) = (self.proof, self.budget);
        let (index, count) = (self.number as usize, budget.threads());
        let share = EXHAUSTIVE_SHARES[usize::from(self.problem.graph.cells() <= EXHAUSTIBLE_CELLS)];
        // With the nanoseconds that the others are owed. A very small map is settled before their first turn.
        let others = RefCell::new((-child_work(self.problem, proof.best.cut()) / share.max(1.0), self));
        let go_on = || {
            let (credit, worker) = &mut *others.borrow_mut();
            *credit += WORK_A_CHECK / share;
            while *credit > 0.0 && worker.may_go_on() {
                *credit -= worker.take_turn();
            }
            worker.may_go_on()
        };
        let mut targets = Targets::new(proof.lower_bound());
        loop {
            let (most, steps) = (targets.present(), exhaustive.steps());
            if !exhaustive.run(&proof.best, Goal::LeastCut { most, index, count }, u64::MAX, &go_on) {
                return;
            }
            proof.exhaust_share(index, most);
            if most.saturating_add(1) >= proof.best.cut() || proof.is_complete() {
                return;
            }
            targets.advance(exhaustive.steps() - steps, proof.lower_bound(), proof.best.cut(), budget);
        }
    }

    /// Makes a child or lets the flows have a round, and says about how many nanoseconds that took.
    fn take_turn(&mut self) -> f64 {
        self.report();
        if self.flow_credit > 0.0
            && let Some(work) = self.prover.round()
        {
            self.flow_credit -= work;
            return work;
        }
        let (proof, budget, graph) = (self.proof, self.budget, self.problem.graph);
        let go_on = || !proof.is_complete() && budget.check().is_ok();
        let cut = proof.best.cut();
        if let Some(child) =
            self.breeder.breed(self.population, cut, &mut self.builder, &mut self.rng, &go_on)
        {
            let cut = graph.cut(&child);
            proof.best.offer(cut, &child);
            self.population.admit(graph, child, cut);
        }
        let work = child_work(self.problem, cut);
        self.stale_children += 1.0;
        self.flow_credit =
            self.flow_credit.min(0.0) + work * (self.stale_children / STALE_CHILDREN).min(MOST_FLOW_SHARE);
        work
    }

    fn report(&mut self) {
        let (cut, bound) = (self.proof.best.cut(), self.proof.lower_bound());
        if cut < self.seen.0 {
            self.stale_children = 0.0;
        }
        if std::mem::replace(&mut self.seen, (cut, bound)) != (cut, bound) && self.number == 0 {
            let time = self.stopwatch.elapsed();
            self.budget
                .report(|| format!("cut {}, at least {}, after {time:.1?}", grouped(cut), grouped(bound)));
        }
    }
}
