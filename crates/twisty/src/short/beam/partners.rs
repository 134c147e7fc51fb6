//! Chooses the pairs of slots that a learned heuristic looks at.
//!
//! A slot's *partners* are those whose colours tell most about its own along random walks, such as its neighbours
//! on a ring.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::walk::walk;
use crate::compile::Colouring;
use crate::space::Space;

/// The states that are sampled. More tell partners from chance more surely, and take longer for every pair of slots.
const SAMPLES: usize = 1500;
/// Samples come from up to so many thirds of a training walk. Further out all slots are independent, and nearer in
/// too few pieces have moved.
const SAMPLED_THIRDS: usize = 2;
/// With more colours than this, each slot gets a term of its own too: a pair of colours is seldom seen, and single
/// slots learn sooner. If this is too small, those terms cost time and tell nothing that the pairs do not.
const MANY_COLOURS: usize = 50;

/// Each slot with each of its `partners`, for training walks of `walk_length`. A colour must fit in a byte.
pub(super) fn pairs(
    space: &Space,
    goals: &[Colouring],
    walk_length: usize,
    partners: usize,
    rng: &mut Rng,
) -> BTreeSet<[usize; 2]> {
    let slots = space.layout.keys;
    let mut pairs = BTreeSet::new();
    if space.layout.colours.len() > MANY_COLOURS {
        pairs.extend((0..slots).map(|slot| [slot, slot]));
    }
    let columns = sample(space, goals, walk_length, rng);
    for (a, dependence) in dependences(&columns).iter().enumerate() {
        let mut others: Vec<usize> = (0..slots).filter(|&b| b != a).collect();
        others.sort_by(|&b, &c| dependence[c].total_cmp(&dependence[b]));
        pairs.extend(others.into_iter().take(partners).map(|b| [a.min(b), a.max(b)]));
    }
    pairs
}

/// For each slot, its colour in each sample.
fn sample(space: &Space, goals: &[Colouring], walk_length: usize, rng: &mut Rng) -> Vec<Vec<u8>> {
    let mut columns = vec![Vec::new(); space.layout.keys];
    for _ in 0..SAMPLES {
        let length = rng.usize(1..=walk_length * SAMPLED_THIRDS / 3 + 1);
        walk(space, goals, length, rng, |state, turns| {
            if turns == length {
                for (column, &colour) in columns.iter_mut().zip(state) {
                    column.push(colour);
                }
            }
        });
    }
    columns
}

/// For each two slots, how often samples agree in both, against how often they would if the slots were independent.
/// All have the same constant factor.
fn dependences(columns: &[Vec<u8>]) -> Vec<Vec<f64>> {
    let mut counts = vec![0; 1 << (2 * u8::BITS)];
    let alone: Vec<f64> = columns.iter().map(|column| agreements(column, column, &mut counts)).collect();
    let mut dependences = vec![vec![0.0; columns.len()]; columns.len()];
    for a in 0..columns.len() {
        for b in 0..a {
            let dependence = agreements(&columns[a], &columns[b], &mut counts) / (alone[a] * alone[b]);
            dependences[a][b] = dependence;
            dependences[b][a] = dependence;
        }
    }
    dependences
}

/// How many pairs of samples agree in both columns, and 1 more so that it can divide. `counts` has a 0 for each two
/// colours, and is left so.
fn agreements(one: &[u8], other: &[u8], counts: &mut [u32]) -> f64 {
    let cells = || one.iter().zip(other).map(|(&a, &b)| usize::from(u16::from_be_bytes([a, b])));
    let mut pairs = 0;
    for cell in cells() {
        pairs += counts[cell];
        counts[cell] += 1;
    }
    for cell in cells() {
        counts[cell] = 0;
    }
    f64::from(pairs + 1)
}
