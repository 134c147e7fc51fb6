//! Any stretch of a path is connected, so one path through every cell divides a map into any sizes.

use crate::model::{Map, Problem};

/// A division along a path that runs down and up the columns in turn, if there is such a path.
pub(crate) fn snake(map: &Map, problem: &Problem<'_>) -> Option<Vec<u32>> {
    let mut sizes: Vec<u64> = problem.bounds.iter().map(|bounds| bounds.least.max(1)).collect();
    // The cells beyond the least sizes are spread evenly.
    let mut unplaced = (map.cells() as u64).checked_sub(sizes.iter().sum())?;
    for (at, (size, bounds)) in sizes.iter_mut().zip(&problem.bounds).enumerate() {
        let more = unplaced.div_ceil((problem.parts() - at) as u64).min(bounds.most.checked_sub(*size)?);
        *size += more;
        unplaced -= more;
    }
    if unplaced > 0 || problem.has_pins() {
        return None;
    }
    let path = column_path(map, 0).or_else(|| column_path(map, 1))?;
    let mut parts = vec![0; map.cells()];
    let stretches = (0..).zip(sizes).flat_map(|(part, size)| std::iter::repeat_n(part, size as usize));
    for (cell, part) in path.into_iter().zip(stretches) {
        parts[cell as usize] = part;
    }
    Some(parts)
}

fn column_path(map: &Map, upward_parity: usize) -> Option<Vec<u32>> {
    let (width, height) = map.size()?;
    let mut path = Vec::new();
    for x in 0..width {
        let start = path.len();
        path.extend((0..height).filter_map(|y| map.cell_at(x, y)).map(|cell| cell as u32));
        if x % 2 == upward_parity {
            path[start..].reverse();
        }
        if !path[start.saturating_sub(1)..]
            .windows(2)
            .all(|step| map.graph.around(step[0]).contains(&step[1]))
        {
            return None;
        }
    }
    Some(path)
}
