//! Colours the map like a chessboard. A small connected part cannot have many more cells of one colour.

use deosil_base::wording::grouped;

use crate::model::{Bounds, Map, NONE, Problem};

/// With more neighbours than this, the argument shows too little to be worth its time.
const MAX_DEGREE: u64 = 16;

pub(super) fn imbalance(map: &Map, problem: &Problem<'_>) -> Option<String> {
    let graph = problem.graph;
    let degree = graph.all().map(|cell| graph.around(cell).len() as u64).max()?.max(2);
    if graph.has_weights() || degree > MAX_DEGREE {
        return None;
    }
    // A tree with `few` cells of one colour has at most `(degree - 1) * few + 1` of the other.
    let excess = |size: u64| size - 2 * size.saturating_sub(1).div_ceil(degree);
    // The excess grows with every `degree` cells, so only the largest sizes need a look.
    let most_excess = |bounds: &Bounds| {
        let smallest = bounds.least.max(bounds.most.saturating_sub(degree));
        (smallest..=bounds.most).map(excess).max().unwrap_or(0)
    };
    let allowed: u64 = problem.bounds.iter().map(most_excess).sum();
    let mut distances = vec![NONE; graph.cells()];
    let mut many = 0;
    let mut few = 0;
    for island in &problem.islands {
        let cells = graph.measure(island[0], &mut distances);
        let odd = cells.iter().filter(|&&cell| distances[cell as usize] % 2 == 1).count();
        let even = cells.len() - odd;
        many += odd.max(even);
        few += odd.min(even);
    }
    if (many - few) as u64 <= allowed {
        return None;
    }
    let is_bipartite = graph.edges().all(|(a, b, _)| distances[a as usize] != distances[b as usize]);
    if !is_bipartite {
        return None;
    }
    let board = if map.grid.is_some() && map.links.is_empty() {
        "like a chessboard"
    } else {
        "so that neighbours differ"
    };
    let each = if problem.islands.len() > 1 { ", with each island's commoner colour black" } else { "" };
    let limit = match allowed {
        0 => "each part has as many of one as of the other".to_owned(),
        _ => format!(
            "connected parts of these sizes have at most {} more of one colour in all",
            grouped(allowed)
        ),
    };
    Some(format!(
        "coloured {board}{each}, the map has {} black cells and {} white, but {limit}",
        grouped(many),
        grouped(few)
    ))
}
