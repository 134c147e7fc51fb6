//! Any stretch of a path is connected, so one path through every cell divides a map into any sizes.

use crate::Map;

/// A path through all cells that runs down and up the columns in turn, if either start allows one.
pub(crate) fn column_snake(map: &Map) -> Option<Vec<usize>> {
    [0, 1].into_iter().find_map(|upward_parity| {
        let mut path = Vec::with_capacity(map.cells());
        for x in 0..map.width {
            let column_start = path.len();
            path.extend((0..map.height).filter_map(|y| map.cell_at(x, y)));
            if x % 2 == upward_parity {
                path[column_start..].reverse();
            }
        }
        path.windows(2).all(|step| map.neighbours(step[0]).any(|next| next == step[1])).then_some(path)
    })
}
