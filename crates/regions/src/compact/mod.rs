//! The least cut, by a memetic search.
//!
//! Threads breed a small population of divisions. Each child is annealed from coarse cells down to fine ones. On
//! maps of few cells, parts from different divisions are also fitted together, and exhaustive search tries for a proof.

mod anneal;
mod breed;
mod coarsen;
mod cover;
mod loads;
mod multilevel;
mod pool;
mod population;
mod record;

use std::convert::Infallible;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

pub(crate) use anneal::{Annealer, Schedule};
pub(crate) use breed::{Breeder, log_uniform, tries_a_cell};
use deosil_base::wording::grouped;
use deosil_base::{Budget, Stop, Stopwatch};
use fastrand::Rng;
use population::Population;
pub(crate) use record::Record;

use crate::build::Builder;
use crate::exhaustive::{Exhaustive, Goal};
use crate::model::{Incumbent, Problem};

/// Exhaustive search gets a real chance on maps up to this size. On larger ones it would take time from the breeding,
/// and hardly ever finish.
const PROVABLE_CELLS: usize = 100;
/// Its steps for each generation so far, on such a map and on a larger one. More prove a cut least sooner, and leave
/// less time to find it.
const STEPS_IF_PROVABLE: u64 = 50_000;
const STEPS_OTHERWISE: u64 = 100;
/// The search ends so much early for each cell, since checking and writing its answer take time too. It trades a
/// shorter cut against overrunning the time limit.
const MARGIN_A_CELL: Duration = Duration::from_nanos(100);

/// Improves on the division `first` until the time ends. It also gives the stop, unless the cut is proved least.
pub(crate) fn least_cut(problem: &Problem<'_>, first: Vec<u32>, budget: &Budget) -> (Vec<u32>, Option<Stop>) {
    let graph = problem.graph;
    let best = Incumbent::default();
    best.offer(graph.cut(&first), &first);
    // Each part beyond one for each island needs an edge cut.
    let cheapest = graph.edges().map(|(_, _, cost)| cost).min().unwrap_or(0);
    let lower_bound = cheapest * (problem.parts() - problem.islands.len()) as u64;
    let is_exhausted = AtomicBool::new(false);
    let is_proved = || is_exhausted.load(Ordering::Relaxed) || best.cut() <= lower_bound;
    let margin = MARGIN_A_CELL * graph.cells() as u32;
    let budget = &budget.clone().within(budget.time_left().unwrap_or(Duration::MAX).saturating_sub(margin));
    let go_on = || !is_proved() && budget.check().is_ok();
    let steps_a_generation =
        if graph.cells() <= PROVABLE_CELLS { STEPS_IF_PROVABLE } else { STEPS_OTHERWISE };
    let population = Population::new(graph, first.clone());
    let workers = AtomicU64::new(0);
    let Ok(()) = budget.on_every_thread::<Infallible>(|| {
        let worker = workers.fetch_add(1, Ordering::Relaxed);
        let mut rng = Rng::with_seed(budget.seed().wrapping_add(worker << 32));
        let mut builder = Builder::new(problem);
        let mut breeder = Breeder::new(problem, budget);
        let mut exhaustive = if worker == 0 { Exhaustive::new(problem, budget) } else { None };
        let stopwatch = Stopwatch::start();
        let mut generation = 0u64;
        while go_on() {
            generation += 1;
            if let Some(child) = breeder.breed(&population, best.cut(), &mut builder, &mut rng, &go_on) {
                let cut = graph.cut(&child);
                if best.offer(cut, &child) {
                    budget.report(|| format!("cut {}, after {:.1?}", grouped(cut), stopwatch.elapsed()));
                }
                population.admit(graph, child, cut);
            }
            // Exhaustive search starts afresh each time, so its turns double in length and in spacing.
            if generation.is_power_of_two()
                && let Some(exhaustive) = &mut exhaustive
            {
                let is_complete =
                    exhaustive.run(&best, Goal::LeastCut, generation * steps_a_generation, &go_on);
                is_exhausted.fetch_or(is_complete, Ordering::Relaxed);
            }
        }
        Ok(())
    });
    let stop = if is_proved() { None } else { Some(budget.check().err().unwrap_or(Stop::Time)) };
    (best.into_parts().unwrap_or(first), stop)
}
