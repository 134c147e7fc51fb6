//! A neck is a cell whose loss splits its island. Only the part that holds it can cross it, so every other part
//! lies within one side, and the neck's part must take up all that they leave.

use deosil_base::wording::grouped;

use super::some_of;
use crate::Map;
use crate::build::GoOn;
use crate::model::{Bounds, NONE, Problem};

/// Beyond this many runs of weights, gaps between them are forgotten.
const MAX_RUNS: usize = 4096;
const MAX_PACKED_PARTS: usize = 16;

pub(super) fn tight_neck(map: &Map, problem: &Problem<'_>, go_on: GoOn<'_>) -> Option<String> {
    let (fillable, most) = (fillable_weights(problem, go_on)?, problem.extremes().most);
    let leftover = |side: &u64| {
        side.saturating_sub(fillable[fillable.partition_point(|run| run.least <= *side) - 1].most)
    };
    let mut sizes: Vec<u64> = problem.bounds.iter().map(|bounds| bounds.least).collect();
    sizes.sort_unstable_by(|a, b| b.cmp(a));
    let mut steps = 1 << 20;
    let mut judge = |neck: u32, sides: &mut [u64]| {
        let taken = problem.graph.weight(neck) + sides.iter().map(leftover).sum::<u64>();
        let consequence = if taken > most {
            format!(
                "Whole parts leave at least {} of them over, so the part that holds the neck has size {} or more, but none may pass {}",
                some_of(sides.iter().map(|side| grouped(leftover(side)))),
                grouped(taken),
                grouped(most)
            )
        } else if problem.islands.len() == 1
            && sizes.len() <= MAX_PACKED_PARTS
            && !packs(&sizes[1..], sides, &mut steps)
        {
            format!(
                "Only one part can cross it, and not even the smallest {} parts fit within the sides",
                sizes.len() - 1
            )
        } else {
            return None;
        };
        let sides = some_of(sides.iter().map(grouped));
        Some(format!("{} is a neck between sides of size {sides}. {consequence}", map.mention(neck)))
    };
    find_neck(problem, &mut judge)
}

/// Sorted runs that hold every weight which some parts can have together.
fn fillable_weights(problem: &Problem<'_>, go_on: GoOn<'_>) -> Option<Vec<Bounds>> {
    let mut runs = vec![Bounds::default()];
    for parts in problem.kinds() {
        let (bounds, mut left, mut batch) = (problem.bounds[parts[0] as usize], parts.len(), 1);
        while left > 0 {
            let count = left.min(batch);
            (left, batch) = (left - count, 2 * batch);
            let mut all: Vec<Bounds> = runs.iter().flat_map(|&run| [run, run.plus(bounds, count)]).collect();
            all.sort_unstable();
            runs.clear();
            for run in all {
                let is_full = runs.len() >= MAX_RUNS;
                match runs.last_mut() {
                    Some(last) if is_full || run.least <= last.most.saturating_add(1) => {
                        last.most = last.most.max(run.most)
                    }
                    _ => runs.push(run),
                }
            }
        }
        go_on().then_some(())?;
    }
    Some(runs)
}

/// Whether the sizes fit in the rooms. Once `steps` run out, it says that they do.
fn packs(sizes: &[u64], rooms: &mut [u64], steps: &mut usize) -> bool {
    let Some((&size, rest)) = sizes.split_first().filter(|_| *steps > 0) else { return true };
    *steps = steps.saturating_sub(rooms.len());
    (0..rooms.len()).any(|room| {
        let before = rooms[room];
        let Some(after) = before.checked_sub(size) else { return false };
        rooms[room] = after;
        let fits = packs(rest, rooms, steps);
        rooms[room] = before;
        fits
    })
}

/// Shows `judge` each neck and the weights of its sides, by Tarjan's depth-first search, until it has a verdict.
fn find_neck(
    problem: &Problem<'_>,
    judge: &mut dyn FnMut(u32, &mut [u64]) -> Option<String>,
) -> Option<String> {
    struct Visit {
        cell: u32,
        done: u32,
        /// The least depth that an edge from this branch reaches.
        low: u32,
        /// Where this cell's sides begin in the list of sides.
        first_side: u32,
        weight: u64,
    }
    let graph = problem.graph;
    let (mut depths, mut sides) = (vec![NONE; graph.cells()], Vec::new());
    for island in &problem.islands {
        let total = graph.weight_of(island);
        let mut path =
            vec![Visit { cell: island[0], done: 0, low: 0, first_side: 0, weight: graph.weight(island[0]) }];
        depths[island[0] as usize] = 0;
        while let (depth, Some(visit)) = (path.len() as u32, path.last_mut()) {
            if let Some(&next) = graph.around(visit.cell).get(visit.done as usize) {
                visit.done += 1;
                visit.low = visit.low.min(depths[next as usize]);
                if depths[next as usize] == NONE {
                    depths[next as usize] = depth;
                    path.push(Visit {
                        cell: next,
                        done: 0,
                        low: depth,
                        first_side: sides.len() as u32,
                        weight: graph.weight(next),
                    });
                }
                continue;
            }
            let Visit { cell, low, first_side, weight, .. } = path.pop()?;
            let first = first_side as usize;
            if !path.is_empty() {
                sides.push(total - graph.weight(cell) - sides[first..].iter().sum::<u64>());
            }
            if sides.len() > first + 1
                && let Some(verdict) = judge(cell, &mut sides[first..])
            {
                return Some(verdict);
            }
            sides.truncate(first);
            if let Some(parent) = path.last_mut() {
                (parent.low, parent.weight) = (parent.low.min(low), parent.weight + weight);
                sides.extend((low + 2 >= depth).then_some(weight));
            }
        }
    }
    None
}
