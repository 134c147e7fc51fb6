//! Divisions near the plan, for the annealing to start from.

use std::cmp::Reverse;
use std::collections::VecDeque;

use fastrand::Rng;
use foldhash::HashMap;

use super::state::pieces;
use crate::model::{GoOn, NONE, Problem};

/// The plan with every part in one piece that holds its pins, whatever it then weighs.
///
/// Each part keeps its largest piece. Pins, and some of the other pieces, are tied to that by a shortest path. What is
/// left goes to the nearest part.
pub(super) fn connected(
    problem: &Problem<'_>,
    homes: &[u32],
    rng: &mut Rng,
    go_on: GoOn<'_>,
) -> Option<Vec<u32>> {
    let graph = problem.graph;
    let pinned_or_home =
        |cell: u32| if problem.is_pinned(cell) { problem.pin(cell) } else { homes[cell as usize] };
    let mut parts: Vec<u32> = graph.all().map(pinned_or_home).collect();
    for (part, own) in (0..).zip(pieces(problem, &parts)) {
        let Some((main, strays)) = own.split_first() else {
            parts[rng.usize(..homes.len())] = part;
            continue;
        };
        for stray in strays {
            let is_worth_a_path = rng.usize(..=stray.len()) > 1;
            if go_on() && (is_worth_a_path || stray.iter().any(|&cell| problem.is_pinned(cell))) {
                for cell in path(problem, part, stray, main) {
                    parts[cell as usize] = part;
                }
            }
        }
    }
    let mut kept = vec![NONE; homes.len()];
    let mut waiting = VecDeque::new();
    for (part, own) in (0..).zip(pieces(problem, &parts)) {
        let pinned = own.iter().find(|piece| piece.iter().any(|&cell| problem.is_pinned(cell)));
        for &cell in pinned.or(own.first())? {
            kept[cell as usize] = part;
            waiting.push_back(cell);
        }
    }
    rng.shuffle(waiting.make_contiguous());
    while let Some(cell) = waiting.pop_front() {
        for &next in graph.around(cell) {
            if kept[next as usize] == NONE {
                kept[next as usize] = kept[cell as usize];
                waiting.push_back(next);
            }
        }
    }
    let is_placed =
        |cell: u32| kept[cell as usize] != NONE && [NONE, kept[cell as usize]].contains(&problem.pin(cell));
    graph.all().all(is_placed).then_some(kept)
}

/// A shortest path between two pieces of `part` around the pins of others. It is empty if there is none.
fn path(problem: &Problem<'_>, part: u32, from: &[u32], to: &[u32]) -> Vec<u32> {
    let mut is_goal = vec![false; problem.graph.cells()];
    for &cell in to {
        is_goal[cell as usize] = true;
    }
    let mut came_from: HashMap<u32, u32> = from.iter().map(|&cell| (cell, NONE)).collect();
    let mut waiting = VecDeque::from(from.to_vec());
    while let Some(cell) = waiting.pop_front() {
        if is_goal[cell as usize] {
            let before = |cell: &u32| Some(came_from[cell]).filter(|&before| before != NONE);
            return std::iter::successors(Some(cell), before).collect();
        }
        for &next in problem.graph.around(cell) {
            if [NONE, part].contains(&problem.pin(next)) && !came_from.contains_key(&next) {
                came_from.insert(next, cell);
                waiting.push_back(next);
            }
        }
    }
    Vec::new()
}

/// Gives each part the number of the plan's part that it covers most, where they could take each other's place.
pub(super) fn renamed(problem: &Problem<'_>, homes: &[u32], parts: Vec<u32>) -> Vec<u32> {
    let mut kinds = problem.kinds();
    let mut kind_of = vec![0; problem.parts()];
    for (kind, members) in kinds.iter().enumerate() {
        for &part in members {
            kind_of[part as usize] = kind;
        }
    }
    let mut overlaps: HashMap<(u32, u32), usize> = HashMap::default();
    for (&part, &home) in parts.iter().zip(homes) {
        if kind_of.get(home as usize) == Some(&kind_of[part as usize]) {
            *overlaps.entry((part, home)).or_default() += 1;
        }
    }
    let mut overlaps = Vec::from_iter(overlaps);
    overlaps.sort_unstable_by_key(|&(pair, cells)| (Reverse(cells), pair));
    let mut numbers = vec![NONE; problem.parts()];
    let mut is_taken = vec![false; problem.parts()];
    for ((part, home), _) in overlaps {
        if numbers[part as usize] == NONE && !is_taken[home as usize] {
            numbers[part as usize] = home;
            is_taken[home as usize] = true;
        }
    }
    for members in &mut kinds {
        members.retain(|&part| !is_taken[part as usize]);
    }
    for (number, kind) in numbers.iter_mut().zip(kind_of).filter(|(number, _)| **number == NONE) {
        *number = kinds[kind].pop().expect("a kind has a number for each of its parts");
    }
    parts.into_iter().map(|part| numbers[part as usize]).collect()
}
