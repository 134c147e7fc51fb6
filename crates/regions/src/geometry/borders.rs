//! Polygons are neighbours if they share a stretch of border.
//!
//! Sorting brings together the segments that two polygons both have. The others are coast, or run along a border that
//! has its corners elsewhere. Where two of those overlap, one has an end on the other, which a tree of the ends finds.

use deosil_base::wording::grouped;
use deosil_base::{Error, Result};

use super::segment::{Segment, Stretch};
use super::tree::Tree;
use crate::model::{Meter, Point, Shapes, sides};

/// Points closer than this share of the largest coordinate differ only by the errors of floating point.
const NOISE: f64 = 1e-13;
/// A stretch counts if it is so many times as long as the gap that is forgiven. A shorter one could be a mere corner.
const LENGTH_A_GAP: f64 = 100.0;
/// Rounding moves a point and the line that it lay on apart by at most so many units of the last decimal place.
const ROUNDING_UNITS: f64 = 1.5;
/// Coordinates with fewer decimal places are taken as exact.
const LEAST_ROUNDED_PLACES: i32 = 2;
/// More polygons than this on one segment are copies of each other, and their pairs would be too many.
const MAX_STACKED: usize = 32;
/// A pair of neighbours in its list, and at both ends in the graph.
const BYTES_A_PAIR: usize = 16;

/// Two cells, with the lower first.
pub(super) type Pair = (u32, u32);

pub(crate) struct Neighbours {
    pub(crate) pairs: Vec<Pair>,
    /// How many of them meet only if the rounding of the coordinates is forgiven.
    pub(crate) rounded: usize,
}

pub(crate) fn neighbours(shapes: &Shapes, meter: &mut Meter) -> Result<Neighbours> {
    let (mut pairs, open) = shared_and_open(shapes, meter)?;
    let largest = shapes.points().as_flattened().iter().fold(0.0, |most, value| value.abs().max(most));
    let noise = NOISE * largest;
    let rounding = noise + ROUNDING_UNITS * last_place(shapes.points(), noise);
    let cells: Vec<u32> = (0..shapes.cells() as u32).collect();
    let mut doubtful = Vec::new();
    each_stretch(
        &open,
        &cells,
        |_| rounding,
        meter,
        |a, b, stretch| {
            let is_within = |gap: f64| stretch.gap <= gap && stretch.length > LENGTH_A_GAP * gap;
            if is_within(noise) {
                pairs.push(pair(a, b));
            } else if is_within(rounding) && (a.is_slanted() || b.is_slanted()) {
                // Rounding keeps the points of a level or upright line in line.
                doubtful.push(pair(a, b));
            }
        },
    )?;
    for list in [&mut pairs, &mut doubtful] {
        list.sort_unstable();
        list.dedup();
    }
    doubtful.retain(|pair| pairs.binary_search(pair).is_err());
    pairs.extend(&doubtful);
    meter.step(pairs.len() * BYTES_A_PAIR)?;
    Ok(Neighbours { pairs, rounded: doubtful.len() })
}

pub(super) fn pair(a: &Segment, b: &Segment) -> Pair {
    (a.cell.min(b.cell), a.cell.max(b.cell))
}

/// The pairs of cells that have a segment in common, and the segments that have no twin on their other side.
pub(super) fn shared_and_open(shapes: &Shapes, meter: &mut Meter) -> Result<(Vec<Pair>, Vec<Segment>)> {
    meter.step(shapes.points().len() * size_of::<Segment>())?;
    let mut segments = Vec::with_capacity(shapes.points().len());
    for cell in 0..shapes.cells() {
        let all = shapes.rings(cell).flat_map(|ring| sides(ring.points));
        segments.extend(all.map(|ends| Segment { ends, cell: cell as u32 }));
    }
    let key = |segment: &Segment| {
        let [a, b] = segment.ends.map(|[x, y]| u128::from(x.to_bits()) << 64 | u128::from(y.to_bits()));
        (a.min(b), a.max(b))
    };
    segments.sort_unstable_by_key(key);
    let mut pairs = Vec::new();
    let mut open = Vec::new();
    for twins in segments.chunk_by(|a, b| key(a) == key(b)) {
        meter.step(0)?;
        if twins.len() > MAX_STACKED {
            let [x, y] = twins[0].ends[0];
            let count = grouped(twins.len());
            let message =
                format!("{count} polygons share the border at {x}, {y}, beyond the limit of {MAX_STACKED}");
            return Err(Error::limit(message).with_help("remove the copies that lie on top of each other"));
        }
        for (at, own) in twins.iter().enumerate() {
            pairs.extend(twins[..at].iter().map(|other| pair(own, other)));
            if !twins.iter().any(|other| other.cell != own.cell && other.ends != own.ends) {
                open.push(*own);
            }
        }
    }
    Ok((pairs, open))
}

/// Shows `visit` where two segments of different groups run side by side within the `reach` of the first. It comes up
/// for each end of the second that is so near.
pub(super) fn each_stretch(
    segments: &[Segment],
    groups: &[u32],
    reach: impl Fn(&Segment) -> f64,
    meter: &mut Meter,
    mut visit: impl FnMut(&Segment, &Segment, Stretch),
) -> Result<()> {
    let both_ways = segments.iter().flat_map(|&segment| [segment, segment.reversed()]).collect();
    let mut ends = Tree::new(both_ways, |segment| [segment.ends[0]; 2], meter)?;
    ends.group(groups);
    // In the tree's order, one search follows another through the same boxes.
    for own in ends.segments().iter().filter(|segment| segment.ends[0] < segment.ends[1]) {
        let distance = own.distance_to_box();
        ends.search(own, groups, reach(own), &mut |other, &mut reach| {
            if distance(&[other.ends[0]; 2]) <= reach
                && let Some(stretch) = own.stretch(other)
            {
                visit(own, other, stretch);
            }
            meter.step(0)
        })?;
    }
    Ok(())
}

/// A unit of the decimal place to which all coordinates are rounded, or 0 if they seem exact.
fn last_place(points: &[Point], noise: f64) -> f64 {
    let units = (0..).map(|places| (places, 0.1f64.powi(places)));
    let is_multiple = |value: f64, unit: f64| (value - (value / unit).round() * unit).abs() <= noise / 10.0;
    units
        .take_while(|&(_, unit)| unit > noise)
        .find(|&(_, unit)| points.as_flattened().iter().all(|&value| is_multiple(value, unit)))
        .filter(|&(places, _)| places >= LEAST_ROUNDED_PLACES)
        .map_or(0.0, |(_, unit)| unit)
}
