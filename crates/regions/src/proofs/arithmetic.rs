//! What the sums of the weights rule out, whatever the shape of the map.

use deosil_base::wording::grouped;

use crate::model::{Bounds, Map, Problem};

pub(super) fn wrong_sums(map: &Map, problem: &Problem<'_>) -> Option<String> {
    let graph = problem.graph;
    let total = map.weight();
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
    let weight = grouped(graph.weight_of(&problem.pins[part]));
    let bounds = problem.bounds[part];
    Some(format!("the cells pinned to part {part} have size {weight}, but it must have {bounds}"))
}
