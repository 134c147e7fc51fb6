//! The least cut.
//!
//! Threads breed a small population of divisions. Each child is annealed from coarse cells down to fine ones. On
//! maps of few cells, parts from different divisions are also fitted together, and exhaustive search tries for a proof.

mod anneal;
mod best;
mod coarsen;
mod explore;
mod population;
mod stock;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

pub(crate) use best::Best;
use deosil_base::wording::grouped;
use deosil_base::{Budget, Stop};
pub(crate) use explore::Explorer;
use fastrand::Rng;
use population::Population;

use crate::build::Builder;
use crate::exhaustive::Exhaustive;
use crate::model::Problem;

/// Exhaustive search gets more than a glance on maps up to this size.
const PROVABLE_CELLS: usize = 100;

/// Improves on the division `first` until the time ends. It also gives the stop, unless the cut is proved least.
pub(crate) fn least_cut(problem: &Problem<'_>, first: Vec<u32>, budget: &Budget) -> (Vec<u32>, Option<Stop>) {
    let (graph, best) = (problem.graph, Best::default());
    best.offer(graph.cut(&first), &first);
    // Each part beyond one for each island needs an edge cut.
    let cheapest = graph.edges().map(|edge| edge.2).min().unwrap_or(0);
    let floor = cheapest * (problem.parts() - problem.islands.len()) as u64;
    let is_exhausted = AtomicBool::new(false);
    let is_proved = || is_exhausted.load(Ordering::Relaxed) || best.cut() <= floor;
    // What follows the search takes time too.
    let margin = Duration::from_nanos(100 * graph.cells() as u64);
    let budget = &budget.clone().within(budget.time_left().unwrap_or(Duration::MAX).saturating_sub(margin));
    let go_on = || !is_proved() && budget.check().is_ok();
    let (population, workers) = (Population::new(graph, first.clone()), AtomicU64::new(0));
    let _: Result<(), ()> = budget.on_every_thread(|| {
        let worker = workers.fetch_add(1, Ordering::Relaxed);
        let mut rng = Rng::with_seed(budget.seed().wrapping_add(worker << 32));
        let (mut builder, mut explorer) = (Builder::new(problem), Explorer::new(problem, budget));
        let mut exhaustive = Exhaustive::new(problem, budget).filter(|_| worker == 0);
        let (began, mut generation) = (Instant::now(), 0u64);
        while go_on() {
            generation += 1;
            if let Some(child) = explorer.breed(&population, best.cut(), &mut builder, &mut rng, &go_on) {
                let cut = graph.cut(&child);
                if best.offer(cut, &child) {
                    budget.report(|| format!("cut {}, after {:.1?}", grouped(cut), began.elapsed()));
                }
                population.admit(graph, child, cut);
            }
            if let Some(exhaustive) = exhaustive.as_mut().filter(|_| generation.is_power_of_two()) {
                let steps = generation * if graph.cells() <= PROVABLE_CELLS { 50_000 } else { 100 };
                is_exhausted.fetch_or(exhaustive.run(&best, false, steps, &go_on), Ordering::Relaxed);
            }
        }
        Ok(())
    });
    let stop = if is_proved() { None } else { Some(budget.check().err().unwrap_or(Stop::Time)) };
    (best.into_parts().unwrap_or(first), stop)
}
