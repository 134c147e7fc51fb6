//! The order in which cells are placed, and what each step does to the frontier.

use deosil_base::{Budget, Stop};

use crate::model::{Graph, Map, NONE};

/// The most cells on the frontier.
pub(super) const MAX_WIDTH: usize = 20;
/// A slot for each cell of the frontier, and one for the cell that is placed.
pub(super) const SLOTS: usize = MAX_WIDTH + 1;
/// The gap between slots that no path joins.
const FAR: u16 = u16::MAX / 2;
/// On a graph, a greedy order is tried from about so many cells. More may find a narrower frontier, and take longer.
const GREEDY_STARTS: usize = 32;

/// The cell that is placed takes the slot after the frontier's.
pub(super) struct Step {
    pub(super) width: usize,
    /// The slots that the cell touches.
    pub(super) touched: Vec<usize>,
    /// The slots that make the next frontier.
    pub(super) kept: Vec<usize>,
    /// The fewest unplaced cells that join two slots of the next frontier.
    pub(super) gaps: Vec<[u16; SLOTS]>,
}

/// `None` if no order that is tried keeps the frontier within [`MAX_WIDTH`].
pub(super) fn steps(map: &Map, budget: &Budget) -> Result<Option<Vec<Step>>, Stop> {
    let graph = &map.graph;
    // The states are taken to grow fourfold with each cell of a frontier.
    let cost = |frontiers: &[Vec<u32>]| frontiers.iter().map(|cells| 1u64 << (2 * cells.len())).sum::<u64>();
    let narrow_enough =
        orders(map, budget)?.into_iter().filter_map(|order| Some((frontiers(map, &order)?, order)));
    let Some((frontiers, order)) = narrow_enough.min_by_key(|(frontiers, _)| cost(frontiers)) else {
        return Ok(None);
    };
    let mut is_placed = vec![false; graph.cells()];
    let mut steps = Vec::with_capacity(order.len());
    for (at, &cell) in order.iter().enumerate() {
        budget.check()?;
        is_placed[cell as usize] = true;
        let before = &frontiers[at];
        let after = &frontiers[at + 1];
        let slot = |other: &u32| before.iter().position(|known| known == other);
        steps.push(Step {
            width: before.len(),
            touched: graph.around(cell).iter().filter_map(slot).collect(),
            kept: after.iter().map(|other| slot(other).unwrap_or(before.len())).collect(),
            gaps: after.iter().map(|&start| gaps(graph, start, after, &is_placed)).collect(),
        });
    }
    Ok(Some(steps))
}

/// A grid goes by rows or by columns. A graph goes by its own numbers, or greedily from one of several cells.
fn orders(map: &Map, budget: &Budget) -> Result<Vec<Vec<u32>>, Stop> {
    let graph = &map.graph;
    let mut orders: Vec<Vec<u32>> = vec![graph.all().collect()];
    if let Some(grid) = &map.grid {
        let mut by_columns: Vec<u32> = graph.all().collect();
        by_columns.sort_by_key(|&cell| grid.place(cell as usize));
        orders.push(by_columns);
    } else {
        for start in graph.all().step_by(graph.cells().div_ceil(GREEDY_STARTS)) {
            orders.extend(greedy_order(graph, start, budget)?);
        }
    }
    Ok(orders)
}

/// The frontier before each step and after the last. On a grid it runs from one side to the other.
fn frontiers(map: &Map, order: &[u32]) -> Option<Vec<Vec<u32>>> {
    let graph = &map.graph;
    let is_by_rows = order.is_sorted();
    // For each cell, its neighbours that are not placed yet.
    let mut unplaced: Vec<usize> = graph.all().map(|cell| graph.around(cell).len()).collect();
    let mut frontier = Vec::new();
    let mut all = vec![Vec::new()];
    for &cell in order {
        for &next in graph.around(cell) {
            unplaced[next as usize] -= 1;
        }
        frontier.push(cell);
        frontier.retain(|&cell| unplaced[cell as usize] > 0);
        if frontier.len() > MAX_WIDTH {
            return None;
        }
        if let Some(grid) = &map.grid {
            frontier.sort_by_key(|&cell| {
                let (x, y) = grid.place(cell as usize);
                if is_by_rows { x } else { y }
            });
        }
        all.push(frontier.clone());
    }
    Some(all)
}

/// Always places the cell that leaves the smallest frontier.
fn greedy_order(graph: &Graph, start: u32, budget: &Budget) -> Result<Option<Vec<u32>>, Stop> {
    let mut unplaced: Vec<usize> = graph.all().map(|cell| graph.around(cell).len()).collect();
    let mut is_placed = vec![false; graph.cells()];
    let mut order = Vec::new();
    let mut frontier = Vec::new();
    let mut next = Some(start);
    while let Some(cell) = next {
        budget.check()?;
        is_placed[cell as usize] = true;
        order.push(cell);
        frontier.push(cell);
        for &other in graph.around(cell) {
            unplaced[other as usize] -= 1;
        }
        frontier.retain(|&cell| unplaced[cell as usize] > 0);
        if frontier.len() > MAX_WIDTH {
            return Ok(None);
        }
        let growth = |&cell: &u32| {
            let freed = graph
                .around(cell)
                .iter()
                .filter(|&&other| is_placed[other as usize] && unplaced[other as usize] == 1);
            (i64::from(unplaced[cell as usize] > 0) - freed.count() as i64, unplaced[cell as usize])
        };
        let is_open = |cell: &u32| !is_placed[*cell as usize];
        let near =
            frontier.iter().flat_map(|&cell| graph.around(cell)).copied().filter(is_open).min_by_key(growth);
        next = near.or_else(|| graph.all().find(is_open));
    }
    Ok(Some(order))
}

/// For each slot of `frontier`, the fewest unplaced cells that join it to `start`.
fn gaps(graph: &Graph, start: u32, frontier: &[u32], is_placed: &[bool]) -> [u16; SLOTS] {
    let mut gaps = [FAR; SLOTS];
    let mut missing = frontier.len();
    let mut distances = vec![NONE; graph.cells()];
    let mut queue = vec![start];
    let mut done = 0;
    distances[start as usize] = 0;
    while missing > 0
        && let Some(&cell) = queue.get(done)
    {
        done += 1;
        for &next in graph.around(cell) {
            if !is_placed[next as usize] && distances[next as usize] == NONE {
                distances[next as usize] = distances[cell as usize] + 1;
                queue.push(next);
            } else if cell != start
                && let Some(slot) = frontier.iter().position(|&known| known == next)
                && gaps[slot] == FAR
            {
                gaps[slot] = distances[cell as usize] as u16;
                missing -= 1;
            }
        }
    }
    gaps
}
