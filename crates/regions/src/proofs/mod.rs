//! Proofs that there is no division, each with a reason that a person can verify.

mod colours;
mod islands;
mod necks;
mod pairs;

use deosil_base::Budget;
use deosil_base::wording::{grouped, listed};
use fastrand::Rng;
pub(crate) use islands::{Sharing, share_islands};
pub(crate) use pairs::{Pairing, pair_up};

use crate::Map;
use crate::model::{Bounds, Problem};

pub(crate) fn obstacle(map: &Map, problem: &Problem<'_>, budget: &Budget) -> Option<String> {
    let go_on = || budget.check().is_ok();
    arithmetic(map, problem)
        .or_else(|| scattered_pins(map, problem, budget))
        .or_else(|| {
            matches!(share_islands(problem, &mut Rng::with_seed(0), &go_on), Sharing::Impossible).then(|| {
                let sizes = some_of(problem.islands.iter().map(|cells| grouped(problem.graph.weight_of(cells))));
                let pins = if problem.has_pins() { ", each on the island of its pins," } else { "" };
                format!("the islands have sizes {sizes}, and the parts{pins} cannot be shared out so that they fill each one")
            })
        })
        .or_else(|| colours::imbalance(map, problem))
        .or_else(|| necks::tight_neck(map, problem, &go_on))
}

/// A list that is cut short if it is long.
fn some_of(items: impl ExactSizeIterator<Item = String>) -> String {
    const SHOWN: usize = 12;
    let more = items.len().checked_sub(SHOWN).filter(|&more| more > 0);
    listed(items.take(SHOWN).chain(more.map(|more| format!("{} more", grouped(more)))))
}

fn arithmetic(map: &Map, problem: &Problem<'_>) -> Option<String> {
    let (graph, total) = (problem.graph, map.weight());
    if let Some(part) = problem.bounds.iter().position(|bounds| bounds.least > bounds.most) {
        return Some(format!("no whole number lies within the tolerance of the ideal size of part {part}"));
    }
    let together = problem.bounds.iter().fold(Bounds::default(), |sum, &bounds| sum.plus(bounds, 1));
    if together.miss(total) > 0 {
        return Some(format!(
            "within the tolerance the parts add up to {together}, but the map has size {}",
            grouped(total)
        ));
    }
    let most = problem.extremes().most;
    if let Some(cell) = graph.all().find(|&cell| graph.weight(cell) > most) {
        let weight = grouped(graph.weight(cell));
        return Some(format!(
            "{} alone weighs {weight}, and no part may weigh over {}",
            map.mention(cell),
            grouped(most)
        ));
    }
    let part = (0..problem.parts())
        .find(|&part| graph.weight_of(&problem.pins[part]) > problem.bounds[part].most)?;
    let (weight, bounds) = (grouped(graph.weight_of(&problem.pins[part])), problem.bounds[part]);
    Some(format!("the cells pinned to part {part} have size {weight}, but it must have {bounds}"))
}

/// Two pins of one part that no part of its size can join.
fn scattered_pins(map: &Map, problem: &Problem<'_>, budget: &Budget) -> Option<String> {
    let several = problem.pins.iter().enumerate().filter(|(_, pins)| pins.len() > 1);
    several.take_while(|_| budget.check().is_ok()).find_map(|(part, pins)| {
        let (graph, most) = (problem.graph, problem.bounds[part].most);
        // Dijkstra's method, as far as the part's weight allows, around the pins of others.
        let mut queue = std::collections::BinaryHeap::from([(std::cmp::Reverse(graph.weight(pins[0])), pins[0])]);
        let (mut reached, mut missing) = (vec![false; graph.cells()], pins.len());
        reached[pins[0] as usize] = true;
        while let Some((std::cmp::Reverse(weight), cell)) = queue.pop().filter(|_| missing > 0) {
            missing -= usize::from(problem.pin(cell) == part as u32);
            for &next in graph.around(cell) {
                let is_open = [crate::model::NONE, part as u32].contains(&problem.pin(next));
                if is_open && weight + graph.weight(next) <= most && !std::mem::replace(&mut reached[next as usize], true) {
                    queue.push((std::cmp::Reverse(weight + graph.weight(next)), next));
                }
            }
        }
        let [near, far] = [pins[0], *pins.iter().find(|&&pin| !reached[pin as usize])?].map(|pin| map.mention(pin));
        Some(format!(
            "{near} and {far} are pinned to part {part}, but no path of size {} or less joins them and avoids other parts' pins",
            grouped(most)
        ))
    })
}
