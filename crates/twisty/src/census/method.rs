//! Chooses the quickest way to count that fits in memory.

use deosil_base::Budget;
use deosil_base::wording::grouped;

use super::{CensusOptions, Halt, Layers, MAX_DEPTH, cosets, ranked, rows, sparse};
use crate::compile::Colouring;
use crate::group::approximately;
use crate::space::Space;
use crate::sphere::Sphere;

/// Below this many states, setting up a dense index takes longer than it saves.
const LEAST_DENSE: f64 = 5000.0;

pub(super) fn choose<'a>(
    space: &'a Space,
    goals: &[Colouring],
    states: Option<&num_bigint::BigUint>,
    options: CensusOptions,
    budget: &Budget,
) -> Result<Box<dyn Layers + 'a>, Halt> {
    let sparse = || -> Result<Box<dyn Layers>, Halt> { Ok(Box::new(sparse::Sparse::new(space, goals))) };
    let Some(exact_states) = states else { return sparse() };
    let states = approximately(exact_states);
    let classes = |states: f64| states / space.symmetries.len().max(1) as f64;
    let within_depth = options
        .max_depth
        .map_or(f64::INFINITY, |depth| goals.len() as f64 * space.turns.sequences(depth.min(MAX_DEPTH)));
    let is_sparse_quicker = classes(within_depth) * 200.0 < states
        && classes(within_depth) * Sphere::bytes_per_key(space) < budget.memory() as f64;
    if states < LEAST_DENSE || is_sparse_quicker {
        return sparse();
    }
    let mut needed = classes(states) * 1.4 * Sphere::bytes_per_key(space);
    let dense_bytes = states * 3.0 / 8.0;
    if dense_bytes > budget.memory() as f64 {
        needed = needed.min(dense_bytes * 1.1);
    } else {
        budget.report(|| "indexing the positions".to_owned());
        if let Some(cosets) = cosets::Cosets::new(
            space,
            goals,
            states as usize,
            budget.memory() - dense_bytes as usize,
            budget,
        )? {
            return Ok(Box::new(rows::Rows::new(space, cosets)?));
        }
        if let Some(ranking) =
            ranked::Ranking::new(space, &goals[0]).filter(|ranking| ranking.size as f64 <= 256.0 * states)
        {
            if ranking.bytes() <= budget.memory() {
                return Ok(Box::new(ranked::Ranked::new(space, ranking, goals, states as u64)?));
            }
            needed = needed.min(ranking.bytes() as f64);
        }
    }
    if options.max_depth.is_none() && needed > budget.memory() as f64 {
        let count = if states < 1e30 {
            grouped(exact_states)
        } else {
            format!("over 10^{}", exact_states.to_string().len() - 1)
        };
        return Err(Halt::needing(&format!("counting all {count} positions"), needed, budget));
    }
    sparse()
}
