//! No part crosses the sea, so the parts must be shared among the islands and fill each one.

use fastrand::Rng;
use foldhash::HashSet;

use crate::build::GoOn;
use crate::model::{Bounds, NONE, Problem};

const MAX_STEPS: usize = 1 << 22;
/// The dead ends that are remembered for one island.
const MAX_DEAD_ENDS: usize = 1 << 19;

pub(crate) enum Sharing {
    /// The parts of each island.
    Found(Vec<Vec<u32>>),
    Impossible,
    Undecided,
}

struct Island {
    number: usize,
    weight: u64,
    cells: usize,
    /// The parts that are pinned to it, and later the others too.
    parts: Vec<u32>,
    /// What those may weigh together.
    filled: Bounds,
}

/// The search gives `count` parts of one kind to one island, with these counts still to try.
struct Choice {
    island: usize,
    kind: usize,
    count: usize,
    untried: Vec<usize>,
    /// How many fillings of the island had been found before this choice.
    fillings: usize,
}

/// A random way to share the parts, found by a depth-first search over the counts of each kind on each island.
pub(crate) fn share_islands(problem: &Problem<'_>, rng: &mut Rng, go_on: GoOn<'_>) -> Sharing {
    if problem.islands.len() == 1 {
        return Sharing::Found(vec![(0..problem.parts() as u32).collect()]);
    }
    let Some(mut islands) = with_pinned_parts(problem).filter(|islands| islands.len() <= problem.parts())
    else {
        return Sharing::Impossible;
    };
    // The largest island takes what is left, so it needs no search.
    islands.sort_by_key(|island| island.weight);
    let mut kinds = problem.kinds();
    kinds.retain(|parts| problem.pins[parts[0] as usize].is_empty());
    if rng.bool() {
        rng.shuffle(&mut kinds);
    }
    let bounds: Vec<Bounds> = kinds.iter().map(|parts| problem.bounds[parts[0] as usize]).collect();
    let mut choices: Vec<Choice> = Vec::new();
    let mut dead_ends: Vec<HashSet<(usize, Bounds, usize)>> = vec![HashSet::default(); islands.len()];
    let mut fillings = vec![0; islands.len()];
    let (mut at, mut kind) = (0, 0);
    for step in 0..MAX_STEPS {
        if step % 4096 == 4095 && !go_on() {
            break;
        }
        let Some(island) = islands.get(at) else {
            islands.sort_by_key(|island| island.number);
            return Sharing::Found(islands.into_iter().map(|island| island.parts).collect());
        };
        let key =
            |island: &Island, kind: usize| (kind, island.filled, island.parts.len().min(island.cells + 1));
        if kind == kinds.len() {
            if island.filled.miss(island.weight) == 0 && (1..=island.cells).contains(&island.parts.len()) {
                fillings[at] += 1;
                (at, kind) = (at + 1, 0);
                dead_ends.get_mut(at).into_iter().for_each(HashSet::clear);
                continue;
            }
        } else if island.filled.least <= island.weight && !dead_ends[at].contains(&key(island, kind)) {
            let left = kinds[kind].len();
            let most = (island.weight - island.filled.least)
                .checked_div(bounds[kind].least)
                .map_or(left, |fit| left.min(fit as usize));
            let mut untried: Vec<usize> =
                if at + 1 == islands.len() { vec![left] } else { (0..=most).collect() };
            if kind + 1 == kinds.len() {
                untried.retain(|&count| island.filled.plus(bounds[kind], count).miss(island.weight) == 0);
            }
            rng.shuffle(&mut untried);
            choices.push(Choice { island: at, kind, count: 0, untried, fillings: fillings[at] });
        }
        loop {
            let Some(choice) = choices.last_mut() else { return Sharing::Impossible };
            let (island, spare) = (&mut islands[choice.island], &mut kinds[choice.kind]);
            spare.extend(island.parts.drain(island.parts.len() - choice.count..));
            let (each, given) = (bounds[choice.kind], choice.count as u64);
            island.filled = Bounds {
                least: island.filled.least - each.least * given,
                most: island.filled.most - each.most * given,
            };
            if let Some(count) = choice.untried.pop() {
                choice.count = count;
                island.parts.extend(spare.drain(spare.len() - count..));
                island.filled = island.filled.plus(each, count);
                (at, kind) = (choice.island, choice.kind + 1);
                break;
            }
            // If a later island failed, other parts of the same weight might yet do.
            if fillings[choice.island] == choice.fillings && dead_ends[choice.island].len() < MAX_DEAD_ENDS {
                dead_ends[choice.island].insert(key(island, choice.kind));
            }
            choices.pop();
        }
    }
    Sharing::Undecided
}

/// `None` if a part is pinned to two islands.
fn with_pinned_parts(problem: &Problem<'_>) -> Option<Vec<Island>> {
    let mut homes = vec![None; problem.parts()];
    let island = |(number, cells): (usize, &Vec<u32>)| {
        let weight = problem.graph.weight_of(cells);
        let mut island =
            Island { number, weight, cells: cells.len(), parts: Vec::new(), filled: Bounds::default() };
        for part in cells.iter().map(|&cell| problem.pin(cell)).filter(|&part| part != NONE) {
            match homes[part as usize].replace(number) {
                None => {
                    island.parts.push(part);
                    island.filled = island.filled.plus(problem.bounds[part as usize], 1);
                }
                Some(home) if home != number => return None,
                Some(_) => {}
            }
        }
        Some(island)
    };
    problem.islands.iter().enumerate().map(island).collect()
}
