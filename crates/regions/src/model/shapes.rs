//! The polygons of a map's cells.

use std::ops::Range;

/// East and north.
pub(crate) type Point = [f64; 2];

#[derive(Clone, Debug, Default)]
pub(crate) struct Shapes {
    points: Vec<Point>,
    rings: Vec<Span>,
    /// For each cell, where its rings end.
    ends: Vec<usize>,
    /// For each cell, what its file says besides.
    pub(crate) features: Vec<Feature>,
    /// What stands beside the features in GeoJSON, such as `crs`. Each member is followed by a comma.
    pub(crate) members: String,
    /// Whether the file says that its coordinates are no degrees.
    pub(crate) is_projected: bool,
}

#[derive(Clone, Debug)]
struct Span {
    points: Range<usize>,
    is_hole: bool,
}

/// Members of JSON objects, each followed by a comma.
#[derive(Clone, Debug, Default)]
pub(crate) struct Feature {
    /// All but `part`.
    pub(crate) properties: String,
    /// The others of a GeoJSON feature as they were written, with its geometry. Empty for a shapefile.
    pub(crate) members: String,
}

/// A closed line with the land on its left. Its last point is joined to its first.
#[derive(Clone, Copy)]
pub(crate) struct Ring<'a> {
    pub(crate) points: &'a [Point],
    /// Whether it is a hole in the last ring before it that is none.
    pub(crate) is_hole: bool,
}

/// Each side of a closed line.
pub(crate) fn sides(ring: &[Point]) -> impl Iterator<Item = [Point; 2]> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&a, &b)| [a, b])
}

/// It is negative if the ring runs clockwise.
pub(crate) fn signed_area(ring: &[Point]) -> f64 {
    let Some(&[x, y]) = ring.first() else { return 0.0 };
    sides(ring).map(|[a, b]| (a[0] - x) * (b[1] - y) - (b[0] - x) * (a[1] - y)).sum::<f64>() / 2.0
}

/// The least and the greatest of each coordinate.
pub(crate) fn extent(points: impl IntoIterator<Item = Point>) -> [Point; 2] {
    points.into_iter().fold([[f64::MAX; 2], [f64::MIN; 2]], |[low, high], [x, y]| {
        [[low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]]
    })
}

/// Turns longitude and latitude into coordinates that measure alike both ways. Any others stay as they are.
pub(crate) fn flattening(points: &[Point], may_be_degrees: bool) -> impl Fn(Point) -> Point + use<> {
    let [[west, south], [east, north]] = extent(points.iter().copied());
    let are_degrees = may_be_degrees && west >= -180.0 && east <= 360.0 && south >= -90.0 && north <= 90.0;
    let narrowing = if are_degrees { south.midpoint(north).to_radians().cos().max(0.1) } else { 1.0 };
    let crosses_date_line =
        are_degrees && west < -90.0 && east > 90.0 && points.iter().all(|point| point[0].abs() > 45.0);
    move |[x, y]| [narrowing * if crosses_date_line && x < 0.0 { x + 360.0 } else { x }, y]
}

impl Shapes {
    /// Adds a ring to the cell that is being read, and says whether it had the three corners for that.
    pub(crate) fn push_ring(&mut self, mut ring: Vec<Point>, is_hole: bool) -> bool {
        ring.dedup();
        if ring.first() == ring.last() {
            ring.pop();
        }
        if ring.len() < 3 {
            return false;
        }
        if (signed_area(&ring) < 0.0) != is_hole {
            ring[1..].reverse();
        }
        let start = self.points.len();
        // Adding 0 turns -0 into 0, so that equal points have equal bits.
        self.points.extend(ring.into_iter().map(|point| point.map(|value| value + 0.0)));
        self.rings.push(Span { points: start..self.points.len(), is_hole });
        true
    }

    /// Ends the cell that is being read, and says whether it has a ring.
    pub(crate) fn end_cell(&mut self, feature: Feature) -> bool {
        let has_ring = self.ends.last().copied().unwrap_or(0) < self.rings.len();
        self.ends.push(self.rings.len());
        self.features.push(feature);
        has_ring
    }

    pub(crate) fn cells(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn points(&self) -> &[Point] {
        &self.points
    }

    pub(crate) fn rings(&self, cell: usize) -> impl Iterator<Item = Ring<'_>> {
        let start = cell.checked_sub(1).map_or(0, |before| self.ends[before]);
        let spans = self.rings[start..self.ends[cell]].iter();
        spans.map(|span| Ring { points: &self.points[span.points.clone()], is_hole: span.is_hole })
    }

    /// The side of a square with the area of `cell`.
    pub(crate) fn width(&self, cell: usize) -> f64 {
        self.rings(cell).map(|ring| signed_area(ring.points)).sum::<f64>().abs().sqrt()
    }

    pub(crate) fn flattening(&self) -> impl Fn(Point) -> Point + use<> {
        flattening(&self.points, !self.is_projected)
    }

    pub(crate) fn bytes(&self) -> usize {
        let text: usize = self.features.iter().map(|own| own.properties.len() + own.members.len()).sum();
        text + size_of_val(&self.points[..]) + size_of_val(&self.rings[..]) + size_of_val(&self.features[..])
    }
}
