//! What the sums of the weights rule out, whatever the shape of the map.

use deosil_base::wording::counted;

use crate::model::{Bounds, Decimal, Map, Problem};

pub(super) fn wrong_sums(map: &Map, problem: &Problem<'_>) -> Option<String> {
    let graph = problem.graph;
    let total = map.weight();
    let places = map.places(0);
    if let Some(part) = problem.bounds.iter().position(|bounds| bounds.least > bounds.most) {
        let Bounds { least, most } = problem.bounds[part];
        let ideal = equal_share(map, problem).unwrap_or_else(|| {
            format!("part {part} should have between {} and {}", map.weighed(most), map.weighed(least))
        });
        let number = match places {
            0 => "whole number".to_owned(),
            _ => format!("multiple of {}", Decimal::new(1, places)),
        };
        return Some(format!("{ideal}, and no {number} lies within the tolerance of that"));
    }
    let together = problem.bounds.iter().fold(Bounds::default(), |sum, &bounds| sum.plus(bounds, 1));
    if together.miss(total) > 0 {
        let sum = together.in_words(places);
        return Some(match equal_share(map, problem) {
            Some(share) => {
                let each = problem.bounds[0].in_words(places);
                format!("{share}, but within the tolerance a part has {each}, and they add up to {sum}")
            }
            None => format!(
                "within the tolerance the parts add up to {sum}, but the map has size {}",
                map.weighed(total)
            ),
        });
    }
    let most = problem.extremes().most;
    if let Some(cell) = graph.all().find(|&cell| graph.weight(cell) > most) {
        let weight = map.weighed(graph.weight(cell));
        return Some(format!(
            "{} alone weighs {weight}, and no part may weigh over {}",
            map.mention(cell),
            map.weighed(most)
        ));
    }
    let part = (0..problem.parts())
        .find(|&part| graph.weight_of(&problem.pins[part]) > problem.bounds[part].most)?;
    let weight = map.weighed(graph.weight_of(&problem.pins[part]));
    let bounds = problem.bounds[part].in_words(places);
    Some(format!("the cells pinned to part {part} have size {weight}, but it must have {bounds}"))
}

/// "99 cells in 4 parts is 24.75 each", if the parts are alike.
fn equal_share(map: &Map, problem: &Problem<'_>) -> Option<String> {
    /// The share has so many places more than the weights. With more, it could pass 64 bits.
    const MORE_PLACES: u8 = 3;
    if problem.bounds.iter().any(|&bounds| bounds != problem.bounds[0]) {
        return None;
    }
    let whole = if map.is_weighed() {
        format!("a weight of {}", map.weighed(map.weight()))
    } else {
        counted(map.cells(), "cell")
    };
    let parts = problem.parts() as u64;
    let units = map.weight() * 10u64.pow(MORE_PLACES.into());
    let share = Decimal::new((units + parts / 2) / parts, map.places(0) + MORE_PLACES).grouped();
    let about = if units.is_multiple_of(parts) { "" } else { "about " };
    Some(format!("{whole} in {} is {about}{share} each", counted(parts, "part")))
}
