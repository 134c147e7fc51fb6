//! Grows parts outwards from their pins. The part that is furthest behind its size always grows next.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use fastrand::Rng;

use crate::model::{GoOn, NONE, Problem};

/// Short paths between pins can cross, so the search for them takes each cell from among the next 1, 8, 64 and so on, up
/// to so many choices of that. Wider windows wander round other pins, and use up more of the part's size.
const WINDOW_SIZES: u32 = 4;
/// It trades a prompt stop against reading the clock.
const CELLS_A_CHECK: usize = 4096;

/// It fails if the paths between one part's pins wall in another's.
pub(super) fn grow(
    problem: &Problem<'_>,
    parts_by_island: &[Vec<u32>],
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
    for (island, parts) in problem.islands.iter().zip(parts_by_island) {
        let mut free: Vec<u32> =
            island.iter().copied().filter(|&cell| owners[cell as usize] == NONE).collect();
        for &part in parts.iter().filter(|&&part| problem.pins[part as usize].is_empty()) {
            if free.is_empty() {
                return None;
            }
            let seed = free.swap_remove(rng.usize(..free.len()));
            owners[seed as usize] = part;
        }
    }
    let mut borders = vec![VecDeque::new(); problem.parts()];
    let mut weights = vec![0; problem.parts()];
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
        // The bits of a float that is not negative order as the number does.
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
    let mut seen = vec![first];
    let mut done = 0;
    let mut missing = pins.len() - 1;
    came_from[first as usize] = first;
    let window = 1 << (3 * rng.u32(..WINDOW_SIZES));
    while missing > 0 {
        if done == seen.len() || (done % CELLS_A_CHECK == 0 && !go_on()) {
            return None;
        }
        let other = rng.usize(done..seen.len().min(done + window));
        seen.swap(done, other);
        let cell = seen[done];
        done += 1;
        for &next in problem.graph.around(cell) {
            if came_from[next as usize] == NONE && [NONE, part as u32].contains(&owners[next as usize]) {
                came_from[next as usize] = cell;
                missing -= usize::from(problem.is_pinned(next));
                seen.push(next);
            }
        }
    }
    for &pin in pins {
        let mut cell = came_from[pin as usize];
        while owners[cell as usize] == NONE {
            owners[cell as usize] = part as u32;
            cell = came_from[cell as usize];
        }
    }
    for cell in seen {
        came_from[cell as usize] = NONE;
    }
    Some(())
}
