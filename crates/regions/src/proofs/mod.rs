//! Proofs that there is no division, each with a reason that a person can verify.

mod arithmetic;
mod colours;
mod cut_vertices;
mod matching;
mod pins;

use deosil_base::Budget;
use deosil_base::wording::{grouped, listed};
use fastrand::Rng;
pub(crate) use matching::{Pairing, pair_up};

use crate::islands::{Allotment, allot_parts};
use crate::model::{GoOn, Map, Problem};

/// The first of the quick proofs that applies.
pub(crate) fn obstacle(map: &Map, problem: &Problem<'_>, budget: &Budget) -> Option<String> {
    let go_on = || budget.check().is_ok();
    arithmetic::wrong_sums(map, problem)
        .or_else(|| pins::too_far_apart(map, problem, &go_on))
        .or_else(|| unfillable_islands(problem, &go_on))
        .or_else(|| colours::imbalance(map, problem))
        .or_else(|| cut_vertices::bottleneck(map, problem, &go_on))
}

fn unfillable_islands(problem: &Problem<'_>, go_on: GoOn<'_>) -> Option<String> {
    let Allotment::Impossible = allot_parts(problem, &mut Rng::with_seed(0), go_on) else { return None };
    let sizes = some_of(problem.islands.iter().map(|cells| grouped(problem.graph.weight_of(cells))));
    let pins = if problem.has_pins() { ", each on the island of its pins," } else { "" };
    Some(format!(
        "the islands have sizes {sizes}, and the parts{pins} cannot be shared out so that they fill each one"
    ))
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
