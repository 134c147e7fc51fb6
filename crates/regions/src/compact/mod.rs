//! The least cut, by a memetic search in turns with the searches for a proof.
//!
//! Threads breed a small population of divisions. Each child is annealed from coarse cells down to fine ones. On
//! maps of few cells, parts from different divisions are also fitted together. The longer the best division stands, the
//! more of the work goes to proving it least.

mod anneal;
mod breed;
mod coarsen;
mod cover;
mod loads;
mod multilevel;
mod pool;
mod population;
mod record;
mod worker;

use std::convert::Infallible;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

pub(crate) use anneal::{Annealer, Schedule};
pub(crate) use breed::{Breeder, log_uniform, tries_a_cell};
use deosil_base::{Budget, Stop};
use population::Population;
pub(crate) use record::Record;
use worker::Worker;

use crate::model::Problem;
use crate::prove::Proof;

/// The search ends so much early for each cell, since checking and writing its answer take time too. It trades a
/// shorter cut against overrunning the time limit.
const MARGIN_A_CELL: Duration = Duration::from_nanos(100);

pub(crate) struct LeastCut {
    pub(crate) parts: Vec<u32>,
    /// No division cuts less.
    pub(crate) lower_bound: u64,
    /// `None` if the cut is proved least.
    pub(crate) stop: Option<Stop>,
}

/// Improves on the division `first`, until it is proved least or the time ends.
pub(crate) fn least_cut(problem: &Problem<'_>, first: Vec<u32>, budget: &Budget) -> LeastCut {
    let margin = MARGIN_A_CELL * problem.graph.cells() as u32;
    let budget = &budget.clone().within(budget.time_left().unwrap_or(Duration::MAX).saturating_sub(margin));
    let proof = Proof::new(problem, &first, budget);
    let population = Population::new(problem.graph, first.clone());
    let workers = AtomicU64::new(0);
    let Ok(()) = budget.on_every_thread::<Infallible>(|| {
        Worker::new(problem, &proof, &population, workers.fetch_add(1, Ordering::Relaxed), budget).run();
        Ok(())
    });
    let stop = (!proof.is_complete()).then(|| budget.check().err().unwrap_or(Stop::Time));
    LeastCut { lower_bound: proof.lower_bound(), parts: proof.best.into_parts().unwrap_or(first), stop }
}
