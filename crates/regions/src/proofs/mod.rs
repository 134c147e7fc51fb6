//! Proofs that there is no division, each with a reason that a person can verify.

mod arithmetic;
mod colours;
mod cut_vertices;
mod islands;
mod matching;
mod pins;

use deosil_base::Budget;
use deosil_base::wording::{grouped, listed, quoted};
pub(crate) use islands::named as named_islands;
pub(crate) use matching::{Pairing, pair_up};

use crate::model::{GoOn, Map, Problem};

/// The first of the quick proofs that applies, to any of the weights.
pub(crate) fn obstacle(map: &Map, problem: &Problem<'_>, budget: &Budget) -> Option<String> {
    let go_on = || budget.check().is_ok();
    if !problem.has_further_weights() {
        return obstacle_to_first_weight(map, problem, &go_on);
    }
    let pins = problem.pins.iter().enumerate();
    let pins =
        Vec::from_iter(pins.flat_map(|(part, cells)| cells.iter().map(move |&cell| (cell as usize, part))));
    (0..map.graph.scales()).find_map(|scale| {
        let map = map.on_scale(scale);
        let problem = Problem::new(&map.graph, problem.bounds_on(scale).to_vec(), &pins);
        let reason = obstacle_to_first_weight(&map, &problem, &go_on)?;
        Some(format!("by the weight {}, {reason}", quoted(&map.weight_names().concat())))
    })
}

fn obstacle_to_first_weight(map: &Map, problem: &Problem<'_>, go_on: GoOn<'_>) -> Option<String> {
    arithmetic::wrong_sums(map, problem)
        .or_else(|| pins::too_far_apart(map, problem, go_on))
        .or_else(|| islands::unfillable(map, problem, go_on))
        .or_else(|| colours::imbalance(map, problem))
        .or_else(|| cut_vertices::bottleneck(map, problem, go_on))
}

/// A list that is cut short if it is long.
fn some_of(items: impl ExactSizeIterator<Item = String>) -> String {
    const SHOWN: usize = 12;
    let more = items.len().saturating_sub(SHOWN);
    let mut shown: Vec<String> = items.take(SHOWN).collect();
    if more > 0 {
        shown.push(format!("{} more", grouped(more)));
    }
    listed(shown)
}
