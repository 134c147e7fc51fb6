//! Holds the neighbours and the links equal to comparing all pairs, on seeded random maps.

use std::collections::BTreeSet;

use deosil_base::Allowance;
use fastrand::Rng;

use super::neighbours;
use crate::model::{Feature, Map, Meter, Point, Shapes};

/// Left, bottom, right and top.
type Brick = [u32; 4];

/// Splits a square again and again, which makes many corners lie on a neighbour's side.
fn random_bricks(rng: &mut Rng) -> Vec<Brick> {
    let mut bricks = vec![[0, 0, 24, 24]];
    for _ in 0..80 {
        let (at, axis) = (rng.usize(..bricks.len()), rng.usize(..2));
        let mut other: Brick = bricks[at];
        if other[axis + 2] - other[axis] > 1 {
            other[axis] = rng.u32(other[axis] + 1..other[axis + 2]);
            bricks[at][axis + 2] = other[axis];
            bricks.push(other);
        }
    }
    bricks.retain(|_| rng.u32(..8) > 0);
    bricks
}

fn share_a_stretch(a: Brick, b: Brick) -> bool {
    let overlap = |axis: usize| i64::from(a[axis + 2].min(b[axis + 2])) - i64::from(a[axis].max(b[axis]));
    overlap(0).min(overlap(1)) == 0 && overlap(0).max(overlap(1)) > 0
}

#[test]
fn neighbours_share_a_stretch_however_the_map_is_turned_and_rounded() {
    let mut rng = Rng::with_seed(1);
    for case in 0..150 {
        let bricks = random_bricks(&mut rng);
        let (sine, cosine) = if case % 3 == 0 { (0.0, 1.0) } else { (7.0 * rng.f64()).sin_cos() };
        let place = |[x, y]: [u32; 2]| {
            let [x, y] = [x, y].map(|value| f64::from(value) / 70.0);
            let turned = [x * cosine - y * sine - 93.0, x * sine + y * cosine + 42.0];
            if case % 2 == 0 { turned } else { turned.map(|value| (value * 1e6).round() / 1e6) }
        };
        let mut shapes = Shapes::default();
        for &[left, bottom, right, top] in &bricks {
            let mut ring = [[left, bottom], [right, bottom], [right, top], [left, top]].map(place).to_vec();
            if rng.bool() {
                ring.reverse();
            }
            assert!(shapes.push_ring(ring, false) && shapes.end_cell(Feature::default()));
        }
        let all = (0..bricks.len() as u32).flat_map(|b| (0..b).map(move |a| (a, b)));
        let expected: BTreeSet<_> =
            all.filter(|&(a, b)| share_a_stretch(bricks[a as usize], bricks[b as usize])).collect();
        let found = neighbours(&shapes, &mut Meter::default()).unwrap().pairs;
        assert_eq!(BTreeSet::from_iter(found), expected, "case {case}");
    }
}

#[test]
fn the_links_are_a_shortest_spanning_tree() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..40 {
        let cells = rng.usize(2..120);
        let edges = Vec::from_iter((0..cells / 2).map(|_| (rng.usize(..cells), rng.usize(..cells))));
        let mut map = Map::graph(vec![1; cells], &edges).unwrap();
        let points: Vec<Point> = (0..cells).map(|_| [rng.f64(), rng.f64()]).collect();
        let distance = |a: u32, b: u32| {
            let [a, b] = [a, b].map(|cell| points[cell as usize]);
            (a[0] - b[0]).hypot(a[1] - b[1])
        };
        // Prim's method, an island at a time.
        let mut islands = map.graph.islands();
        let mut joined = islands.pop().unwrap();
        let mut least = 0.0;
        while !islands.is_empty() {
            let gap = |island: &Vec<u32>| {
                island
                    .iter()
                    .flat_map(|&a| joined.iter().map(move |&b| distance(a, b)))
                    .fold(f64::MAX, f64::min)
            };
            let (at, gap) = islands.iter().map(gap).enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
            least += gap;
            joined.extend(islands.swap_remove(at));
        }
        map.points.clone_from(&points);
        map.join_islands(&Allowance::default()).unwrap();
        assert_eq!(map.islands(), 1);
        assert!((map.links.iter().map(|&(a, b)| distance(a, b)).sum::<f64>() - least).abs() < 1e-9);
    }
}
