//! A cut vertex, which messages call a neck, is a cell whose loss splits its island into sides. Only the part that holds
//! it can cross it, so every other part lies within one side, and the neck's part must take up all that they leave.

use super::some_of;
use crate::model::{Bounds, GoOn, Map, NONE, Problem};

/// Beyond this many runs of weights, gaps between them are forgotten. More prove more, and take longer.
const MAX_RUNS: usize = 4096;
/// Up to so many parts, it also tries to pack them into the sides, for so many steps over all necks. Packing takes
/// exponential time, so higher values prove a little more and hold up every map that has a division.
const MAX_PACKED_PARTS: usize = 16;
const MAX_PACKING_STEPS: usize = 1 << 20;

pub(super) fn bottleneck(map: &Map, problem: &Problem<'_>, go_on: GoOn<'_>) -> Option<String> {
    let fillable = fillable_weights(problem, go_on)?;
    let most = problem.extremes().most;
    // The least of a side that whole parts leave over.
    let leftover = |&side: &u64| {
        let last_that_fits = fillable.partition_point(|run| run.least <= side) - 1;
        side.saturating_sub(fillable[last_that_fits].most)
    };
    let mut sizes: Vec<u64> = problem.bounds.iter().map(|bounds| bounds.least).collect();
    sizes.sort_unstable_by(|a, b| b.cmp(a));
    let tries_packing = problem.islands.len() == 1 && sizes.len() <= MAX_PACKED_PARTS;
    let mut steps = MAX_PACKING_STEPS;
    let mut judge = |neck: u32, sides: &mut [u64]| {
        let taken = problem.graph.weight(neck) + sides.iter().map(leftover).sum::<u64>();
        let consequence = if taken > most {
            format!(
                "Whole parts leave at least {} of them over, so the part that holds the neck has size {} or more, but none may pass {}",
                some_of(sides.iter().map(|side| map.weighed(leftover(side)))),
                map.weighed(taken),
                map.weighed(most)
            )
        } else if tries_packing && !packs(&sizes[1..], sides, &mut steps) {
            format!(
                "Only one part can cross it, and not even the smallest {} parts fit within the sides",
                sizes.len() - 1
            )
        } else {
            return None;
        };
        let sides = some_of(sides.iter().map(|&side| map.weighed(side)));
        Some(format!("{} is a neck between sides of size {sides}. {consequence}", map.mention(neck)))
    };
    each_cut_vertex(problem, &mut judge)
}

/// Sorted runs that hold every weight which some parts can have together: the subset sums.
fn fillable_weights(problem: &Problem<'_>, go_on: GoOn<'_>) -> Option<Vec<Bounds>> {
    let mut runs = vec![Bounds::default()];
    for parts in problem.kinds() {
        let bounds = problem.bounds[parts[0] as usize];
        // Batches of 1, 2, 4 and so on, each taken or not, make up every count.
        let mut left = parts.len();
        let mut batch = 1;
        while left > 0 {
            let count = left.min(batch);
            left -= count;
            batch *= 2;
            runs = merged(runs.iter().flat_map(|&run| [run, run.plus(bounds, count)]).collect());
        }
        if !go_on() {
            return None;
        }
    }
    Some(runs)
}

/// Sorts the runs, and joins those that touch.
fn merged(mut all: Vec<Bounds>) -> Vec<Bounds> {
    all.sort_unstable();
    let mut runs: Vec<Bounds> = Vec::new();
    for run in all {
        let is_full = runs.len() >= MAX_RUNS;
        match runs.last_mut() {
            Some(last) if is_full || run.least <= last.most.saturating_add(1) => {
                last.most = last.most.max(run.most)
            }
            _ => runs.push(run),
        }
    }
    runs
}

/// Whether the sizes fit in the rooms. Once `steps` run out, it says that they do.
fn packs(sizes: &[u64], rooms: &mut [u64], steps: &mut usize) -> bool {
    let Some((&size, rest)) = sizes.split_first() else { return true };
    if *steps == 0 {
        return true;
    }
    *steps = steps.saturating_sub(rooms.len());
    for room in 0..rooms.len() {
        if rooms[room] >= size {
            rooms[room] -= size;
            let fits = packs(rest, rooms, steps);
            rooms[room] += size;
            if fits {
                return true;
            }
        }
    }
    false
}

/// Shows `judge` each cut vertex and the weights of its sides, by Tarjan's depth-first search, until it has a verdict.
fn each_cut_vertex(
    problem: &Problem<'_>,
    judge: &mut dyn FnMut(u32, &mut [u64]) -> Option<String>,
) -> Option<String> {
    struct Visit {
        cell: u32,
        /// How many of its neighbours have been looked at.
        done: u32,
        /// The least depth that an edge from this branch reaches.
        low: u32,
        /// Where this cell's sides begin in the list of sides.
        first_side: u32,
        /// Of the branch so far.
        weight: u64,
    }
    let graph = problem.graph;
    let mut depths = vec![NONE; graph.cells()];
    let mut sides = Vec::new();
    for island in &problem.islands {
        let total = graph.weight_of(island);
        let mut path =
            vec![Visit { cell: island[0], done: 0, low: 0, first_side: 0, weight: graph.weight(island[0]) }];
        depths[island[0] as usize] = 0;
        while !path.is_empty() {
            let depth = path.len() - 1;
            let visit = &mut path[depth];
            let depth = depth as u32;
            if let Some(&next) = graph.around(visit.cell).get(visit.done as usize) {
                visit.done += 1;
                visit.low = visit.low.min(depths[next as usize]);
                if depths[next as usize] == NONE {
                    depths[next as usize] = depth + 1;
                    path.push(Visit {
                        cell: next,
                        done: 0,
                        low: depth + 1,
                        first_side: sides.len() as u32,
                        weight: graph.weight(next),
                    });
                }
                continue;
            }
            let Visit { cell, low, first_side, weight, .. } = path.pop()?;
            let first = first_side as usize;
            if !path.is_empty() {
                // The rest of the island is the side towards the root.
                sides.push(total - graph.weight(cell) - sides[first..].iter().sum::<u64>());
            }
            if sides.len() > first + 1
                && let Some(verdict) = judge(cell, &mut sides[first..])
            {
                return Some(verdict);
            }
            sides.truncate(first);
            if let Some(parent) = path.last_mut() {
                parent.low = parent.low.min(low);
                parent.weight += weight;
                // A branch with no edge to above its parent is one of the parent's sides.
                if low >= depth - 1 {
                    sides.push(weight);
                }
            }
        }
    }
    None
}
