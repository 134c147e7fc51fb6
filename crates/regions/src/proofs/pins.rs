//! A part must hold a path between any two of its pins.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::model::{GoOn, Map, NONE, Problem};

/// Two pins of one part that no part of its size can join.
pub(super) fn too_far_apart(map: &Map, problem: &Problem<'_>, go_on: GoOn<'_>) -> Option<String> {
    for (part, pins) in problem.pins.iter().enumerate().filter(|(_, pins)| pins.len() > 1) {
        if !go_on() {
            break;
        }
        if let Some(far) = pin_out_of_reach(problem, part) {
            return Some(format!(
                "{} and {} are pinned to part {part}, but no path of size {} or less joins them and avoids other parts' pins",
                map.mention(pins[0]),
                map.mention(far),
                map.weighed(problem.bounds[part].most)
            ));
        }
    }
    None
}

/// Dijkstra's method from the first pin of `part`, as far as its weight allows, around the pins of others.
fn pin_out_of_reach(problem: &Problem<'_>, part: usize) -> Option<u32> {
    let graph = problem.graph;
    let pins = &problem.pins[part];
    let mut queue = BinaryHeap::from([(Reverse(graph.weight(pins[0])), pins[0])]);
    let mut is_reached = vec![false; graph.cells()];
    is_reached[pins[0] as usize] = true;
    let mut missing = pins.len();
    while missing > 0
        && let Some((Reverse(weight), cell)) = queue.pop()
    {
        if problem.pin(cell) == part as u32 {
            missing -= 1;
        }
        for &next in graph.around(cell) {
            let is_open = [NONE, part as u32].contains(&problem.pin(next));
            let next_weight = weight + graph.weight(next);
            if is_open && next_weight <= problem.bounds[part].most && !is_reached[next as usize] {
                is_reached[next as usize] = true;
                queue.push((Reverse(next_weight), next));
            }
        }
    }
    pins.iter().copied().find(|&pin| !is_reached[pin as usize])
}
