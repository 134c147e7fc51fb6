//! Where the slots of two rings lie.

use std::f64::consts::{PI, TAU};

use serde::Serialize;

const MAX_SLOTS: usize = 1000;
/// From a figure's edge to the middle of its outermost marks.
pub(super) const MARGIN: f64 = 0.7;
/// The most that a crossing lies off the line between the centres, in radians.
const WIDEST_CROSSING: f64 = 1.05;
/// The distance between the middles of the two nearest gems, which are 1 wide.
const CLEARANCE: f64 = 1.05;
/// Gems that lie nearer than this before zooming may touch, or the figure would be huge.
const LEAST_GAP: f64 = 0.25;

/// One ring as the left one. The right one is the same, turned half way round.
pub(super) struct Ring {
    /// Clockwise from the upper crossing.
    pub(super) slots: Vec<usize>,
    /// The steps from there to the lower crossing.
    gap: usize,
}

impl Ring {
    fn new(slots: &[usize], first: usize, second: usize) -> Self {
        let place =
            |slots: &[usize], wanted: usize| slots.iter().position(|&slot| slot == wanted).unwrap_or(0);
        let mut slots = slots.to_vec();
        let start = place(&slots, first);
        slots.rotate_left(start);
        // The short way between the crossings is drawn inside, even if the ring then turns anticlockwise.
        if 2 * place(&slots, second) > slots.len() {
            slots[1..].reverse();
        }
        Self { gap: place(&slots, second), slots }
    }

    pub(super) fn radius(&self) -> f64 {
        self.slots.len() as f64 / TAU
    }

    /// Half the distance between the crossings, if its slots were evenly spaced. Circles that cross at
    /// opposite points would be one circle, so that is eased.
    pub(super) fn half_chord(&self) -> f64 {
        self.radius() * (PI * self.gap as f64 / self.slots.len() as f64).min(WIDEST_CROSSING).sin()
    }

    /// The angle of the slot at `step`, with the crossings at `(0, ±half_chord)`.
    fn angle(&self, step: f64, half_chord: f64) -> f64 {
        let inner = (half_chord / self.radius()).asin();
        let gap = self.gap as f64;
        if step < gap {
            inner - 2.0 * inner * step / gap
        } else {
            -inner - (TAU - 2.0 * inner) * (step - gap) / (self.slots.len() as f64 - gap)
        }
    }

    pub(super) fn point(&self, step: f64, half_chord: f64) -> (f64, f64) {
        let inner = (half_chord / self.radius()).asin();
        let angle = self.angle(step, half_chord);
        (self.radius() * (angle.cos() - inner.cos()), self.radius() * angle.sin())
    }
}

/// Each ring, and 1 if it lies on the left or -1 if on the right.
pub(super) fn arranged([left, right]: &[Vec<usize>; 2]) -> Option<[(Ring, f64); 2]> {
    let shared: Vec<usize> = left.iter().copied().filter(|slot| right.contains(slot)).collect();
    let mut upper = *shared.first()?;
    let mut lower = *shared.last()?;
    // The left ring is to turn clockwise.
    let after_upper = left[(left.iter().position(|&slot| slot == upper)? + 1) % left.len()];
    if Ring::new(left, upper, lower).slots[1] != after_upper {
        std::mem::swap(&mut upper, &mut lower);
    }
    Some([(Ring::new(left, upper, lower), 1.0), (Ring::new(right, lower, upper), -1.0)])
}

/// One ring in a figure whose gems are 1 wide, with y running down.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Circle {
    pub(super) centre: [f64; 2],
    pub(super) radius: f64,
    /// In the order in which the ring's move carries a piece.
    pub(super) slots: Vec<usize>,
    /// The angle of each of those, and then that of the first again after a whole turn.
    pub(super) angles: Vec<f64>,
}

impl Circle {
    /// Where a piece lies that has gone `steps` from the first slot.
    pub(super) fn point(&self, steps: f64) -> [f64; 2] {
        let steps = steps.rem_euclid(self.slots.len() as f64);
        let whole = (steps as usize).min(self.slots.len() - 1);
        let angle =
            self.angles[whole] + (self.angles[whole + 1] - self.angles[whole]) * (steps - whole as f64);
        [self.centre[0] + self.radius * angle.cos(), self.centre[1] + self.radius * angle.sin()]
    }

    /// Where a piece lies after a `fraction` of the shorter way between two slots.
    pub(super) fn between(&self, from: usize, to: usize, fraction: f64) -> [f64; 2] {
        let [from, to] =
            [from, to].map(|slot| self.slots.iter().position(|&own| own == slot).unwrap_or(0) as f64);
        let count = self.slots.len() as f64;
        let forward = (to - from).rem_euclid(count);
        let shorter = if 2.0 * forward > count { forward - count } else { forward };
        self.point(from + fraction * shorter)
    }
}

/// The rings as circles, as large as they must be for no gems to touch.
pub(super) fn circles(slots: &[Vec<usize>; 2]) -> Option<[Circle; 2]> {
    let rings = arranged(slots).filter(|_| slots[0].len() + slots[1].len() <= MAX_SLOTS)?;
    let half_chord = rings[0].0.half_chord().min(rings[1].0.half_chord());
    let mut circles = [0, 1].map(|at| {
        let (ring, side) = &rings[at];
        let mut angles: Vec<f64> = (0..=ring.slots.len())
            .map(|step| -ring.angle(step as f64, half_chord) + at as f64 * PI)
            .collect();
        let mut own = ring.slots.clone();
        if slots[at].iter().cycle().skip_while(|&&slot| slot != own[0]).nth(1) != Some(&own[1]) {
            own[1..].reverse();
            angles.reverse();
        }
        let offset = (ring.radius().powi(2) - half_chord.powi(2)).sqrt();
        Circle { centre: [-side * offset, 0.0], radius: ring.radius(), slots: own, angles }
    });
    let points: Vec<(usize, [f64; 2])> = circles
        .iter()
        .flat_map(|circle| {
            (0..circle.slots.len()).map(|step| (circle.slots[step], circle.point(step as f64)))
        })
        .collect();
    let gaps = points.iter().flat_map(|(slot, a)| {
        points.iter().filter(move |other| other.0 > *slot).map(move |(_, b)| (a[0] - b[0]).hypot(a[1] - b[1]))
    });
    let zoom = CLEARANCE / gaps.fold(1.0, f64::min).max(LEAST_GAP);
    let left = circles.iter().map(|circle| circle.centre[0] - circle.radius).fold(0.0, f64::min);
    let top = circles[0].radius.max(circles[1].radius);
    for circle in &mut circles {
        circle.centre = [MARGIN + zoom * (circle.centre[0] - left), MARGIN + zoom * top];
        circle.radius *= zoom;
    }
    Some(circles)
}
