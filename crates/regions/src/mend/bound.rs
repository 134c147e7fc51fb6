//! What is wrong with a plan, and how many more cells must move at least.
//!
//! A part that keeps any of its cells can only gain cells that are connected to it, so the first of them lies at its
//! border, the second at most one step further, and so on. The heaviest such cells bound the weight that so many moves
//! can shift. A part so small that it could lose all its cells may start anew anywhere.

use std::collections::BinaryHeap;

use super::state::{Pieces, State, pieces};
use crate::model::NONE;

/// What a division cannot have.
#[derive(Clone, Copy)]
pub(super) enum Flaw {
    /// This cell is in no part.
    Homeless(u32),
    InPieces(u32),
    /// A part, and the scale on which it needs more. An empty part is light.
    Light(u32, usize),
    Heavy(u32, usize),
}

pub(super) struct Survey {
    pub(super) pieces: Pieces,
    /// The parts that could lose all their cells.
    pub(super) rootless: Vec<u32>,
    /// The one to branch on.
    pub(super) flaw: Option<Flaw>,
    /// If there is a division within the moves that were allowed, it takes at least so many.
    pub(super) moves: usize,
    /// The passes over the map that this took.
    pub(super) passes: u64,
}

pub(super) fn survey(state: &State<'_>, allowed: usize) -> Survey {
    let (problem, graph) = (state.problem, state.problem.graph);
    let pieces = pieces(problem, &state.parts);
    let parts = 0..problem.parts() as u32;
    let rootless: Vec<u32> =
        parts.clone().filter(|&part| state.may_vanish(&pieces[part as usize], allowed)).collect();
    let homeless: Vec<u32> = graph.all().filter(|&cell| state.part(cell) == NONE).collect();
    let mut passes = 1;
    // No move serves two parts that must gain, nor two that must lose.
    let mut gains = 0;
    let mut losses = homeless.len();
    let mut worst: Option<(usize, Flaw)> = None;
    for (part, own) in parts.clone().zip(&pieces) {
        let mut gain = usize::from(own.is_empty());
        let mut loss = 0;
        if own.is_empty() {
            worst = worst.or(Some((1, Flaw::Light(part, 0))));
        }
        for scale in 0..graph.scales() {
            let weight: u64 = own.iter().flatten().map(|&cell| graph.weight_on(scale, cell)).sum();
            let bounds = problem.bounds_on(scale)[part as usize];
            let miss = bounds.miss(weight);
            // Once the moves are too few, the bound need not be any higher.
            if miss == 0 || gains.max(losses) > allowed {
                continue;
            }
            passes += 1;
            let (moves, flaw) = if weight < bounds.least {
                let first = first_gains(state, own, part, rootless.contains(&part));
                let moves = fewest(state, first, |cell| state.may_join(cell, part), scale, miss, allowed);
                gain = gain.max(moves);
                (moves, Flaw::Light(part, scale))
            } else {
                let first = first_losses(state, own, part, &rootless);
                let may_leave = |cell| state.part(cell) == part && state.is_free(cell);
                let moves = fewest(state, first, may_leave, scale, miss, allowed);
                loss = loss.max(moves);
                (moves, Flaw::Heavy(part, scale))
            };
            if worst.is_none_or(|(most, _)| moves > most) {
                worst = Some((moves, flaw));
            }
        }
        gains += gain;
        losses += loss;
    }
    let broken = parts.clone().find(|&part| pieces[part as usize].len() > 1).map(Flaw::InPieces);
    let flaw = homeless.first().copied().map(Flaw::Homeless).or(broken).or(worst.map(|(_, flaw)| flaw));
    let moves =
        gains.max(losses).max(strays(state, &pieces, &homeless, allowed)).max(usize::from(flaw.is_some()));
    Survey { pieces, rootless, flaw, moves, passes }
}

/// If `part` gains cells, one of these is among them.
pub(super) fn first_gains(state: &State<'_>, own: &[Vec<u32>], part: u32, is_rootless: bool) -> Vec<u32> {
    if is_rootless {
        return state.problem.graph.all().filter(|&cell| state.may_join(cell, part)).collect();
    }
    state.frontier(own.iter().flatten(), part)
}

/// If `part` loses cells, one of these is among them.
pub(super) fn first_losses(state: &State<'_>, own: &[Vec<u32>], part: u32, rootless: &[u32]) -> Vec<u32> {
    if rootless.iter().any(|&other| other != part) {
        return own.iter().flatten().copied().filter(|&cell| state.is_free(cell)).collect();
    }
    state.edge(own)
}

/// The fewest open cells that weigh `amount`, if the n-th lies within n - 1 steps of one of the `first`. It counts no
/// further than one beyond what is `allowed`.
fn fewest(
    state: &State<'_>,
    first: Vec<u32>,
    is_open: impl Fn(u32) -> bool,
    scale: usize,
    amount: u64,
    allowed: usize,
) -> usize {
    let graph = state.problem.graph;
    let mut is_seen = vec![false; graph.cells()];
    for &cell in &first {
        is_seen[cell as usize] = true;
    }
    let mut layer = first;
    let mut within_reach = BinaryHeap::new();
    let mut shifted = 0;
    for moves in 1..=allowed {
        within_reach.extend(layer.iter().map(|&cell| graph.weight_on(scale, cell)));
        let Some(heaviest) = within_reach.pop() else { break };
        shifted += heaviest;
        if shifted >= amount {
            return moves;
        }
        let around = layer.iter().flat_map(|&cell| graph.around(cell)).copied();
        layer = around
            .filter(|&next| !std::mem::replace(&mut is_seen[next as usize], true) && is_open(next))
            .collect();
    }
    allowed + 1
}

/// A stray piece needs a move in it or beside it, unless the largest piece of its part goes. This counts such places
/// that do not meet, with the cells that have no part.
fn strays(state: &State<'_>, pieces: &Pieces, homeless: &[u32], allowed: usize) -> usize {
    let mut is_used = vec![false; state.parts.len()];
    for &cell in homeless {
        is_used[cell as usize] = true;
    }
    let mut count = homeless.len();
    for (part, own) in (0..).zip(pieces) {
        if own.len() < 2 || state.may_vanish(&own[..1], allowed) {
            continue;
        }
        for piece in own[1..].iter().rev() {
            let mut place = state.frontier(piece, part);
            if state.may_vanish(std::slice::from_ref(piece), allowed) {
                place.push(piece[0]);
            }
            if place.iter().all(|&cell| !is_used[cell as usize]) {
                count += 1;
                for cell in place {
                    is_used[cell as usize] = true;
                }
            }
        }
    }
    count
}
