//! Chooses the quickest way to count that fits in memory.
//!
//! The two *dense* methods, by rows and by ranks, keep three bits for every state. The *sparse* one stores the states
//! that it meets.

use deosil_base::Budget;
use deosil_base::wording::grouped;
use num_bigint::BigUint;

use super::cosets::Cosets;
use super::layers::{Halt, Layers, MAX_DEPTH};
use super::ranked::Ranked;
use super::ranking::Ranking;
use super::rows::Rows;
use super::sparse::Sparse;
use crate::compile::Colouring;
use crate::group::approximately;
use crate::space::Space;
use crate::sphere::Sphere;
use crate::tuning::Tuning;

/// Below this many states, setting up a dense index takes longer than it saves.
const LEAST_DENSE: f64 = 5000.0;
/// First layers are stored if the puzzle has so many times their states. With a lower ratio, storing is slower than a
/// dense census. With a higher one, a few layers wait for an index of the whole puzzle.
const SPARSE_RATIO: f64 = 200.0;
/// A ranking may number so many times as many arrangements as can be reached. With more, scanning its empty bitmaps
/// is slower than storing the states.
const MOST_RANKS_PER_STATE: f64 = 256.0;
/// What a whole sparse census needs against its keys, since it also copies its frontier. If it is too high, a census
/// is refused that would fit. If it is too low, one fails late.
const SPARSE_OVERHEAD: f64 = 1.4;
/// What a dense census needs against its bits, since it also has an index. It only words the refusal.
const DENSE_OVERHEAD: f64 = 1.1;
/// From here on a count is given as a power of ten, since nobody would read its digits.
const LEAST_ROUNDED_COUNT: f64 = 1e30;

pub(super) fn choose<'a>(
    space: &'a Space,
    goals: &[Colouring],
    states: Option<&BigUint>,
    max_depth: Option<usize>,
    tuning: Tuning,
    budget: &Budget,
) -> Result<Box<dyn Layers + 'a>, Halt> {
    let sparse = || -> Result<Box<dyn Layers>, Halt> { Ok(Box::new(Sparse::new(space, goals))) };
    let Some(exact_states) = states else { return sparse() };
    let states = approximately(exact_states);
    let memory = budget.memory() as f64;
    let keys = |states: f64| states / space.symmetries.len().max(1) as f64;
    let keys_within_depth = match max_depth {
        Some(depth) => keys(goals.len() as f64 * space.turns.sequences(depth.min(MAX_DEPTH))),
        None => f64::INFINITY,
    };
    let is_sparse_quicker = keys_within_depth * SPARSE_RATIO < states
        && keys_within_depth * Sphere::bytes_per_key(space) < memory;
    if states < LEAST_DENSE || is_sparse_quicker {
        return sparse();
    }
    // The bytes of the smallest method so far.
    let mut needed = keys(states) * SPARSE_OVERHEAD * Sphere::bytes_per_key(space);
    let dense_bytes = states * 3.0 / 8.0;
    if dense_bytes > memory {
        needed = needed.min(dense_bytes * DENSE_OVERHEAD);
    } else {
        budget.report(|| "indexing the positions".to_owned());
        let index_bytes = budget.memory() - dense_bytes as usize;
        if let Some(cosets) = Cosets::new(space, goals, states as usize, index_bytes, budget)? {
            return Ok(Box::new(Rows::new(space, cosets, tuning.row_chunk_words)?));
        }
        if let Some(ranking) = Ranking::new(space, &goals[0])
            && ranking.size as f64 <= MOST_RANKS_PER_STATE * states
        {
            if ranking.bytes() <= budget.memory() {
                return Ok(Box::new(Ranked::new(
                    space,
                    ranking,
                    goals,
                    states as u64,
                    tuning.ranked_chunk_words,
                )?));
            }
            needed = needed.min(ranking.bytes() as f64);
        }
    }
    if max_depth.is_none() && needed > memory {
        let count = if states < LEAST_ROUNDED_COUNT {
            grouped(exact_states)
        } else {
            format!("over 10^{}", exact_states.to_string().len() - 1)
        };
        return Err(Halt::needing(&format!("counting all {count} positions"), needed, budget));
    }
    sparse()
}
