//! Grows parts outwards from their pins. The part that is furthest behind its size always grows next.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use fastrand::Rng;

use super::GoOn;
use crate::model::{NONE, Problem};

/// `shares` lists the parts of each island. It fails if the paths between one part's pins wall in another's.
pub(super) fn grow(
    problem: &Problem<'_>,
    shares: &[Vec<u32>],
    rng: &mut Rng,
    go_on: GoOn<'_>,
) -> Option<Vec<u32>> {
    let graph = problem.graph;
    let mut owners: Vec<u32> = graph.all().map(|cell| problem.pin(cell)).collect();
    let mut order: Vec<usize> = (0..problem.parts()).filter(|&part| problem.pins[part].len() > 1).collect();
    rng.shuffle(&mut order);
    let mut came_from = vec![NONE; graph.cells()];
    for part in order {
        join_pins(problem, part, &mut owners, &mut came_from, rng, go_on)?;
    }
    for (island, parts) in problem.islands.iter().zip(shares) {
        let mut free: Vec<u32> =
            island.iter().copied().filter(|&cell| owners[cell as usize] == NONE).collect();
        for &part in parts.iter().filter(|&&part| problem.pins[part as usize].is_empty()) {
            let seed = (!free.is_empty()).then(|| free.swap_remove(rng.usize(..free.len())))?;
            owners[seed as usize] = part;
        }
    }
    let (mut borders, mut weights) = (vec![VecDeque::new(); problem.parts()], vec![0; problem.parts()]);
    for cell in graph.all().filter(|&cell| owners[cell as usize] != NONE) {
        borders[owners[cell as usize] as usize].push_back(cell);
        weights[owners[cell as usize] as usize] += graph.weight(cell);
    }
    let mut queue: BinaryHeap<_> = (0..problem.parts()).map(|part| Reverse((0, part))).collect();
    while let Some(Reverse((_, part))) = queue.pop() {
        let Some(cell) = borders[part].pop_front() else { continue };
        for &next in graph.around(cell) {
            if owners[next as usize] == NONE {
                owners[next as usize] = part as u32;
                weights[part] += graph.weight(next);
                borders[part].push_back(next);
            }
        }
        let progress = weights[part] as f64 / problem.bounds[part].middle().max(1) as f64;
        queue.push(Reverse((progress.to_bits(), part)));
    }
    Some(owners)
}

/// Claims a path from the first pin of `part` to each of its others. `came_from` is scratch.
fn join_pins(
    problem: &Problem<'_>,
    part: usize,
    owners: &mut [u32],
    came_from: &mut [u32],
    rng: &mut Rng,
    go_on: GoOn<'_>,
) -> Option<()> {
    let pins = &problem.pins[part];
    let first = pins[rng.usize(..pins.len())];
    let (mut seen, mut done, mut missing) = (vec![first], 0, pins.len() - 1);
    came_from[first as usize] = first;
    // Short paths can cross, so some attempts wander.
    let disorder = 1 << (3 * rng.u32(..4));
    while missing > 0 {
        if done == seen.len() || (done % 4096 == 0 && !go_on()) {
            return None;
        }
        let other = rng.usize(done..seen.len().min(done + disorder));
        seen.swap(done, other);
        let cell = seen[done];
        done += 1;
        for &next in problem.graph.around(cell) {
            if came_from[next as usize] == NONE && [NONE, part as u32].contains(&owners[next as usize]) {
                came_from[next as usize] = cell;
                missing -= usize::from(problem.pin(next) != NONE);
                seen.push(next);
            }
        }
    }
    for &pin in pins {
        let mut cell = came_from[pin as usize];
        while std::mem::replace(&mut owners[cell as usize], part as u32) == NONE {
            cell = came_from[cell as usize];
        }
    }
    seen.into_iter().for_each(|cell| came_from[cell as usize] = NONE);
    Some(())
}
