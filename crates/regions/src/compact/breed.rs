//! Makes one new division from nothing, from one parent or from two.

use deosil_base::Budget;
use fastrand::Rng;

use super::anneal::{Annealer, Schedule};
use super::multilevel::Hierarchy;
use super::pool::PartPool;
use super::population::Population;
use super::record::Record;
use crate::build::Builder;
use crate::model::{GoOn, Problem};

/// So many of a thread's first children start from nothing. More vary the population, and delay its improvement.
const FRESH_STARTS: u64 = 12;
/// How later children start: each entry is as likely. Fresh starts and perturbations explore, and the others improve on
/// what there is.
const ORIGINS: [Origin; 8] = [
    Origin::Fresh,
    Origin::Fresh,
    Origin::Crossover,
    Origin::Crossover,
    Origin::Copy,
    Origin::Perturbed,
    Origin::Perturbed,
    Origin::Perturbed,
];
/// A perturbation divides up to so many pairs of parts anew. More lose what was good in the parent, and fewer anneal
/// back to it.
const MOST_RECOMBINATIONS: usize = 3;

/// The pool is first searched after so many children, then whenever they have doubled, and at least every so many.
/// Sooner, it has too few new parts to pay for the search, and later, good covers lie unused.
const FIRST_COVER_AFTER: u64 = 16;
const COVER_EVERY: u64 = 128;

/// Each child draws its own schedule from these ranges, since no one schedule suits every map. A hotter start forgets
/// more of the parent. A higher penalty keeps the weights right, and a lower one lets borders move.
const USUAL: Ranges = Ranges {
    first_temperature: [0.4, 1.1],
    last_temperature: 0.25,
    first_penalty: [0.1, 1.0],
    last_penalty: [1.0, 8.0],
};
/// The pool gains most from a division that is held near its weights while it is still hot.
const FOR_THE_POOL: Ranges = Ranges {
    first_temperature: [0.6, 1.2],
    last_temperature: 0.5,
    first_penalty: [0.7, 2.0],
    last_penalty: [1.0, 4.0],
};
/// With several weights, each child draws a vigour from this range. It multiplies the step of the prices, and its roots
/// multiply the penalties and the temperatures. More of it meets the weights more often, and leaves a longer cut.
const VIGOUR: [f64; 2] = [1.0, 30.0];
const LEAST_PRICE_STEP: f64 = 0.01;
/// Coarsening ends at a number of clusters for each part that is drawn from this range. Fewer can move whole lobes of
/// a part, but are too heavy to get its weight right.
const CLUSTERS_A_PART: [f64; 2] = [8.0, 40.0];
/// Each cell on a border gets this many tries divided by the map's cells, within the limits below. More anneal a child
/// better, and leave time for fewer children.
const TRIES_TIMES_CELLS: usize = 30_000_000;
const LEAST_TRIES: usize = 64;
const MOST_TRIES: usize = 2000;
/// About the nanoseconds that a child takes for each try at each cut edge, and for coarsening each cell.
const WORK_A_TRY: f64 = 100.0;
const WORK_A_CELL: f64 = 500.0;

#[derive(Clone, Copy)]
enum Origin {
    Fresh,
    /// A parent, on clusters that also keep to the borders of a second one.
    Crossover,
    Copy,
    Perturbed,
}

struct Ranges {
    first_temperature: [f64; 2],
    last_temperature: f64,
    first_penalty: [f64; 2],
    last_penalty: [f64; 2],
}

impl Ranges {
    fn draw(&self, tries: usize, rng: &mut Rng) -> Schedule {
        Schedule {
            first_temperature: log_uniform(self.first_temperature, rng),
            last_temperature: self.last_temperature,
            first_penalty: log_uniform(self.first_penalty, rng),
            last_penalty: log_uniform(self.last_penalty, rng),
            price_step: 0.0,
            tries,
        }
    }
}

pub(crate) fn tries_a_cell(problem: &Problem<'_>) -> usize {
    (TRIES_TIMES_CELLS / problem.graph.cells()).clamp(LEAST_TRIES, MOST_TRIES)
}

pub(crate) fn log_uniform([low, high]: [f64; 2], rng: &mut Rng) -> f64 {
    low * (high / low).powf(rng.f64())
}

/// About the nanoseconds that one child takes, if divisions have about this cut.
pub(super) fn child_work(problem: &Problem<'_>, cut: u64) -> f64 {
    let graph = problem.graph;
    let cut_edges =
        if graph.has_costs() { ((graph.cells() * problem.parts()) as f64).sqrt() } else { cut as f64 };
    (cut_edges + 1.0) * tries_a_cell(problem) as f64 * WORK_A_TRY + graph.cells() as f64 * WORK_A_CELL
}

/// One thread's means of finding good divisions.
pub(crate) struct Breeder<'a> {
    problem: &'a Problem<'a>,
    pool: Option<PartPool<'a>>,
    children: u64,
}

impl<'a> Breeder<'a> {
    pub(crate) fn new(problem: &'a Problem<'a>, budget: &Budget) -> Self {
        Self { problem, pool: PartPool::new(problem, budget), children: 0 }
    }

    /// One try at a valid division, for weights that are too coarse to be repaired.
    pub(crate) fn find_any(
        &mut self,
        builder: &mut Builder<'_>,
        rng: &mut Rng,
        go_on: GoOn<'_>,
    ) -> Option<Vec<u32>> {
        self.children += 1;
        if let Some(parts) = self.cover_if_due(u64::MAX, go_on) {
            return Some(parts);
        }
        let start = builder.rough(rng, go_on)?;
        self.refine(start, None, builder, rng, go_on)
    }

    pub(super) fn breed(
        &mut self,
        population: &Population,
        best_cut: u64,
        builder: &mut Builder<'_>,
        rng: &mut Rng,
        go_on: GoOn<'_>,
    ) -> Option<Vec<u32>> {
        self.children += 1;
        if let Some(child) = self.cover_if_due(best_cut, go_on) {
            return Some(child);
        }
        let parent = population.pick(rng).to_vec();
        let mut other_parent = None;
        let start = match self.origin(population, rng) {
            Origin::Fresh => builder.rough(rng, go_on)?,
            Origin::Crossover => {
                other_parent = Some(population.pick(rng));
                parent
            }
            Origin::Copy => parent,
            Origin::Perturbed => builder.perturbed(parent, rng.usize(1..=MOST_RECOMBINATIONS), rng),
        };
        self.refine(start, other_parent.as_deref(), builder, rng, go_on)
    }

    fn origin(&self, population: &Population, rng: &mut Rng) -> Origin {
        let drawn = ORIGINS[rng.u32(..ORIGINS.len() as u32) as usize];
        if population.is_single() {
            return if self.children == 1 { Origin::Fresh } else { Origin::Copy };
        }
        if self.children <= FRESH_STARTS { Origin::Fresh } else { drawn }
    }

    /// Now and then, looks in the pool for parts that beat `best_cut` together.
    fn cover_if_due(&mut self, best_cut: u64, go_on: GoOn<'_>) -> Option<Vec<u32>> {
        let has_doubled = self.children >= FIRST_COVER_AFTER && self.children.is_power_of_two();
        if !has_doubled && !self.children.is_multiple_of(COVER_EVERY) {
            return None;
        }
        self.pool.as_mut()?.assemble(best_cut, go_on)
    }

    /// Anneals `start` on ever finer clusters, and at last on the cells.
    fn refine(
        &mut self,
        start: Vec<u32>,
        other_parent: Option<&[u32]>,
        builder: &mut Builder<'_>,
        rng: &mut Rng,
        go_on: GoOn<'_>,
    ) -> Option<Vec<u32>> {
        let problem = self.problem;
        let tries = tries_a_cell(problem);
        let mut schedule = USUAL.draw(tries, rng);
        let fewest_clusters = (problem.parts() as f64 * log_uniform(CLUSTERS_A_PART, rng)) as usize;
        // Half of the children serve the pool.
        if self.pool.is_some() && rng.f64() > 0.5 {
            schedule = FOR_THE_POOL.draw(tries, rng);
        }
        if problem.has_further_weights() {
            let vigour = log_uniform(VIGOUR, rng);
            schedule.price_step = LEAST_PRICE_STEP * vigour;
            schedule.first_penalty *= vigour.cbrt();
            schedule.last_penalty *= vigour.sqrt();
            schedule.first_temperature *= vigour.sqrt().cbrt();
            schedule.last_temperature *= vigour.sqrt().sqrt();
        }
        let is_pinned: Vec<bool> = problem.graph.all().map(|cell| problem.is_pinned(cell)).collect();
        let hierarchy = Hierarchy::new(problem, &is_pinned, start, other_parent, fewest_clusters, rng, go_on);
        let parts = hierarchy.anneal_down(&mut schedule, rng, go_on);
        let annealer = Annealer::new(problem.graph, problem, &is_pinned, parts);
        self.finish(annealer, schedule, builder, rng, go_on)
    }

    /// Anneals the cells themselves, and gives the best valid division that came up.
    fn finish(
        &mut self,
        mut annealer: Annealer<'_>,
        schedule: Schedule,
        builder: &mut Builder<'_>,
        rng: &mut Rng,
        go_on: GoOn<'_>,
    ) -> Option<Vec<u32>> {
        let mut best = Record::new(&annealer);
        if let Some(pool) = &mut self.pool {
            pool.follow(&annealer.parts);
        }
        annealer.run(schedule, rng, go_on, |now, cell, from| {
            if let Some(pool) = &mut self.pool {
                pool.note(cell, [from, now.parts[cell as usize]], &now.weights);
            }
            best.note(now, cell);
        });
        // It may have ended on a shorter cut with wrong weights. Where there is a pool, they are too coarse to repair.
        if annealer.cut < best.cut()
            && self.pool.is_none()
            && let Some(repaired) = builder.repaired(annealer.parts, 1, rng, go_on)
            && self.problem.graph.cut(&repaired) < best.cut()
        {
            return Some(repaired);
        }
        best.into_parts()
    }
}
