//! Where a graph's nodes go in a picture.

use super::SIDE;
use crate::model::{Graph, Map, NONE, extent};

const MARGIN: f64 = 20.0;

/// Of a node's dot.
pub(super) fn radius(map: &Map) -> f64 {
    (100.0 / (map.cells() as f64).sqrt()).clamp(1.0, 12.0)
}

/// A graph's nodes in a picture, and its size.
pub(super) fn laid_out(map: &Map) -> (Vec<[f64; 2]>, [f64; 2]) {
    let points = if map.points.is_empty() {
        by_distances(&map.graph)
    } else {
        map.points.iter().map(|&[x, y]| [x, -y]).collect()
    };
    let [[left, top], [right, bottom]] = extent(points.iter().copied());
    let scale = (SIDE - 2.0 * MARGIN) / (right - left).max(bottom - top).max(1e-9);
    let place = |[x, y]: [f64; 2]| [MARGIN + (x - left) * scale, MARGIN + (y - top) * scale];
    (points.iter().copied().map(place).collect(), place([right, bottom]).map(|end| (end + MARGIN).ceil()))
}

/// Places nodes by their distances from four that lie far apart, with the islands side by side.
fn by_distances(graph: &Graph) -> Vec<[f64; 2]> {
    let mut points = vec![[0.0; 2]; graph.cells()];
    let mut offset = 0.0;
    let mut distances = [(); 4].map(|()| vec![NONE; graph.cells()]);
    for island in graph.islands() {
        for pole in 0..4 {
            let remoteness = |&cell: &u32| distances[..pole].iter().map(|from| from[cell as usize]).min();
            let start = island.iter().copied().max_by_key(remoteness).unwrap_or(0);
            graph.measure(start, &mut distances[pole]);
        }
        let reach =
            island.iter().map(|&cell| f64::from(distances[0][cell as usize])).fold(0.0, f64::max) + 1.0;
        for &cell in &island {
            let [a, b, c, d] = [0, 1, 2, 3].map(|pole| f64::from(distances[pole][cell as usize]));
            // The golden angle parts nodes that have the same distances.
            let (sine, cosine) = (f64::from(cell) * 2.4).sin_cos();
            points[cell as usize] = [offset + reach + a - b + 0.4 * cosine, c - d + 0.4 * sine];
        }
        offset += 2.0 * reach;
    }
    points
}
