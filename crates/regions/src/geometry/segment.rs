//! A straight piece of a cell's border.

use crate::model::{Point, extent};

#[derive(Clone, Copy)]
pub(super) struct Segment {
    pub(super) ends: [Point; 2],
    pub(super) cell: u32,
}

/// Where two segments run side by side.
pub(super) struct Stretch {
    pub(super) length: f64,
    /// The furthest that they are apart there.
    pub(super) gap: f64,
}

fn hypotenuse(x: f64, y: f64) -> f64 {
    (x * x + y * y).sqrt()
}

impl Segment {
    pub(super) fn length(&self) -> f64 {
        let [a, b] = self.ends;
        hypotenuse(b[0] - a[0], b[1] - a[1])
    }

    pub(super) fn reversed(self) -> Self {
        Self { ends: [self.ends[1], self.ends[0]], ..self }
    }

    pub(super) fn is_slanted(&self) -> bool {
        let [a, b] = self.ends;
        a[0] != b[0] && a[1] != b[1]
    }

    /// A step of length 1 along it. A segment that is a point runs east.
    fn direction(&self) -> Point {
        let ([a, b], length) = (self.ends, self.length());
        if length > 0.0 { [(b[0] - a[0]) / length, (b[1] - a[1]) / length] } else { [1.0, 0.0] }
    }

    /// How far each of `points` lies along it, and how far to its left.
    fn bearings(&self, points: [Point; 2]) -> [Point; 2] {
        let ([x, y], [east, north]) = (self.ends[0], self.direction());
        points.map(|[px, py]| [(px - x) * east + (py - y) * north, (py - y) * east - (px - x) * north])
    }

    pub(super) fn stretch(&self, other: &Self) -> Option<Stretch> {
        let (long, short) = if self.length() >= other.length() { (self, other) } else { (other, self) };
        let [[along_a, left_a], [along_b, left_b]] = long.bearings(short.ends);
        let from = along_a.min(along_b).max(0.0);
        let to = along_a.max(along_b).min(long.length());
        let gap_at =
            |along: f64| (left_a + (left_b - left_a) * (along - along_a) / (along_b - along_a)).abs();
        (from < to).then(|| Stretch { length: to - from, gap: gap_at(from).max(gap_at(to)) })
    }

    pub(super) fn distance(&self, other: &Self) -> f64 {
        let mut least = f64::MAX;
        let mut do_cross = true;
        for (base, ends) in [(self, other.ends), (other, self.ends)] {
            let bearings = base.bearings(ends);
            do_cross &= bearings[0][1] * bearings[1][1] < 0.0;
            for [along, left] in bearings {
                least = least.min(hypotenuse(along - along.clamp(0.0, base.length()), left));
            }
        }
        if do_cross { 0.0 } else { least }
    }

    /// Gives a distance from it that nothing in a box beats.
    pub(super) fn distance_to_box(&self) -> impl Fn(&[Point; 2]) -> f64 + use<> {
        let [own_low, own_high] = extent(self.ends);
        let ([x, y], [east, north]) = (self.ends[0], self.direction());
        move |&[low, high]| {
            let [apart_x, apart_y] =
                [0, 1].map(|axis| (low[axis] - own_high[axis]).max(own_low[axis] - high[axis]).max(0.0));
            // A long slanted segment has a large box of its own, but its line passes most others by.
            let left = ((low[1] + high[1]) / 2.0 - y) * east - ((low[0] + high[0]) / 2.0 - x) * north;
            let radius = ((high[1] - low[1]) * east.abs() + (high[0] - low[0]) * north.abs()) / 2.0;
            hypotenuse(apart_x, apart_y).max(left.abs() - radius)
        }
    }
}
