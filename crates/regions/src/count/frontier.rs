//! The order in which cells are placed, and what each step does to the frontier.

use crate::Map;
use crate::model::{Graph, NONE};

/// The most cells on the frontier.
pub(super) const MAX_WIDTH: usize = 20;
/// A slot for each cell of the frontier, and one for the cell that is placed.
pub(super) const SLOTS: usize = MAX_WIDTH + 1;
const FAR: u16 = u16::MAX / 2;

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
pub(super) fn steps(map: &Map) -> Option<Vec<Step>> {
    let graph = &map.graph;
    let mut orders: Vec<Vec<u32>> = vec![graph.all().collect()];
    match &map.grid {
        Some(grid) => {
            orders.push(orders[0].clone());
            orders[1].sort_by_key(|&cell| grid.place(cell as usize));
        }
        None => orders.extend(
            graph.all().step_by(graph.cells().div_ceil(32)).filter_map(|start| greedy_order(graph, start)),
        ),
    }
    let cost =
        |frontiers: &Vec<Vec<u32>>| frontiers.iter().map(|cells| 1u64 << (2 * cells.len())).sum::<u64>();
    let (order, frontiers) = (orders.into_iter())
        .filter_map(|order| frontiers(map, &order).map(|frontiers| (order, frontiers)))
        .min_by_key(|(_, frontiers)| cost(frontiers))?;
    let mut is_placed = vec![false; graph.cells()];
    let step = |(&cell, pair): (&u32, &[Vec<u32>])| {
        is_placed[cell as usize] = true;
        let slot = |other: &u32| pair[0].iter().position(|known| known == other);
        Step {
            width: pair[0].len(),
            touched: graph.around(cell).iter().filter_map(slot).collect(),
            kept: pair[1].iter().map(|other| slot(other).unwrap_or(pair[0].len())).collect(),
            gaps: pair[1].iter().map(|&start| gaps(graph, start, &pair[1], &is_placed)).collect(),
        }
    };
    Some(order.iter().zip(frontiers.windows(2)).map(step).collect())
}

/// The frontier before each step and after the last. On a grid it runs from one side to the other.
fn frontiers(map: &Map, order: &[u32]) -> Option<Vec<Vec<u32>>> {
    let graph = &map.graph;
    let mut unplaced: Vec<usize> = graph.all().map(|cell| graph.around(cell).len()).collect();
    let mut all = vec![Vec::new()];
    for &cell in order {
        graph.around(cell).iter().for_each(|&next| unplaced[next as usize] -= 1);
        let mut frontier: Vec<u32> = all[all.len() - 1]
            .iter()
            .copied()
            .chain([cell])
            .filter(|&cell| unplaced[cell as usize] > 0)
            .collect();
        if let Some(grid) = &map.grid {
            let is_by_rows = order.is_sorted();
            frontier.sort_by_key(|&cell| {
                if is_by_rows { grid.place(cell as usize).0 } else { grid.place(cell as usize).1 }
            });
        }
        all.push(Some(frontier).filter(|frontier| frontier.len() <= MAX_WIDTH)?);
    }
    Some(all)
}

/// Always places the cell that leaves the smallest frontier.
fn greedy_order(graph: &Graph, start: u32) -> Option<Vec<u32>> {
    let mut unplaced: Vec<usize> = graph.all().map(|cell| graph.around(cell).len()).collect();
    let (mut is_placed, mut order, mut frontier) = (vec![false; graph.cells()], Vec::new(), Vec::new());
    let mut next = Some(start);
    while let Some(cell) = next {
        is_placed[cell as usize] = true;
        order.push(cell);
        frontier.push(cell);
        graph.around(cell).iter().for_each(|&other| unplaced[other as usize] -= 1);
        frontier.retain(|&cell| unplaced[cell as usize] > 0);
        if frontier.len() > MAX_WIDTH {
            return None;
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
    Some(order)
}

fn gaps(graph: &Graph, start: u32, frontier: &[u32], is_placed: &[bool]) -> [u16; SLOTS] {
    let (mut gaps, mut missing) = ([FAR; SLOTS], frontier.len());
    let (mut distances, mut queue, mut done) = (vec![NONE; graph.cells()], vec![start], 0);
    distances[start as usize] = 0;
    while let Some(&cell) = queue.get(done).filter(|_| missing > 0) {
        done += 1;
        for &next in graph.around(cell) {
            if !is_placed[next as usize] && distances[next as usize] == NONE {
                distances[next as usize] = distances[cell as usize] + 1;
                queue.push(next);
            } else if let Some(slot) = frontier
                .iter()
                .position(|&known| known == next)
                .filter(|&slot| cell != start && gaps[slot] == FAR)
            {
                (gaps[slot], missing) = (distances[cell as usize] as u16, missing - 1);
            }
        }
    }
    gaps
}
