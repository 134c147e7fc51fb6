//! No part crosses the sea.

use fastrand::Rng;

use super::some_of;
use crate::islands::{Allotment, allot_parts};
use crate::model::{GoOn, Map, Problem};

pub(super) fn unfillable(map: &Map, problem: &Problem<'_>, go_on: GoOn<'_>) -> Option<String> {
    let Allotment::Impossible = allot_parts(problem, &mut Rng::with_seed(0), go_on) else { return None };
    let sizes = some_of(problem.islands.iter().map(|cells| map.weighed(problem.graph.weight_of(cells))));
    let pins = if problem.has_pins() { ", each on the island of its pins," } else { "" };
    Some(format!(
        "the islands have sizes {sizes}, and the parts{pins} cannot be shared out so that they fill each one. {}",
        named(map, problem)
    ))
}

/// A sentence that names each island but the one with the most cells. The lightest come first.
pub(crate) fn named(map: &Map, problem: &Problem<'_>) -> String {
    let mut islands: Vec<_> =
        problem.islands.iter().map(|cells| (problem.graph.weight_of(cells), cells.len(), cells[0])).collect();
    islands.sort_unstable_by_key(|&(weight, cells, _)| (cells, weight));
    islands.pop();
    islands.sort_unstable();
    let name = |&(_, cells, first): &(u64, usize, u32)| match cells {
        1 => map.mention(first),
        _ => format!("the island of {}", map.mention(first)),
    };
    let verb = if islands.len() == 1 { "lies" } else { "lie" };
    format!("Off the mainland {verb} {}", some_of(islands.iter().map(name)))
}
