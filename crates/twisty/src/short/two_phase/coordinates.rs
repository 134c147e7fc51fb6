//! Splits what a phase must solve into a few coordinates.
//!
//! Pieces that the phase's moves carry into each other make one projection. If that is too large, their twists make
//! one, and the places of as many kinds as fit make each of the others.

use deosil_base::Budget;

use crate::board::{Board, Orbit, period, twist};
use crate::group::glance_at_states;
use crate::perm::{Perm, orbits, restricted};
use crate::projection::{COORDINATES, MAX_VALUES, Projection};

/// Projections that are taken together, and at most how many states they have.
struct Part {
    projections: Vec<Projection>,
    states: f64,
}

/// Pieces that the moves carry into each other.
struct Pieces<'a> {
    board: &'a Board,
    orbit: &'a Orbit,
    points: Vec<usize>,
    /// What the moves do to those points.
    moves: Vec<Perm>,
    budget: &'a Budget,
}

/// Projections that together tell the `classes` of colours apart wherever `moves` change them, unless they are too
/// many or too large.
pub(super) fn split(
    board: &Board,
    moves: &[Perm],
    classes: &[u16],
    budget: &Budget,
) -> Option<[Vec<Projection>; COORDINATES]> {
    let mut parts = Vec::new();
    for orbit in &board.orbits {
        let on_pieces = |perm: &Perm| -> Perm {
            orbit
                .local(perm)
                .into_iter()
                .step_by(orbit.twists)
                .map(|point| point / orbit.twists as u16)
                .collect()
        };
        for pieces in orbits(&moves.iter().map(on_pieces).collect::<Vec<_>>(), orbit.pieces()) {
            let firsts = pieces.iter().map(|piece| orbit.points.start + piece * orbit.twists);
            let points: Vec<usize> = firsts.flat_map(|first| first..first + orbit.twists).collect();
            let moves = moves.iter().map(|perm| restricted(perm, &points)).collect();
            parts.extend(Pieces { board, orbit, points, moves, budget }.parts(classes)?);
        }
    }
    parts.retain(|part| part.states > 1.0);
    while parts.len() > COORDINATES {
        parts.sort_by(|a, b| b.states.total_cmp(&a.states));
        let (smallest, next) = (parts.pop()?, parts.last_mut()?);
        next.projections.extend(smallest.projections);
        next.states *= smallest.states;
    }
    parts.iter().all(Part::fits).then(|| {
        std::array::from_fn(|at| parts.get(at).map_or_else(Vec::new, |part| part.projections.clone()))
    })
}

impl Part {
    fn fits(&self) -> bool {
        self.states <= MAX_VALUES as f64
    }
}

impl Pieces<'_> {
    fn parts(&self, classes: &[u16]) -> Option<Vec<Part>> {
        let class = |point: usize| classes[usize::from(self.board.goal[point])];
        let whole = self.part(|point| class(point).into())?;
        if whole.fits() {
            return Some(vec![whole]);
        }
        let nth_of_piece = |point: usize| (point - self.orbit.points.start) % self.orbit.twists;
        let piece = |point: usize| -> Vec<u16> {
            (point - nth_of_piece(point)..).take(self.orbit.twists).map(class).collect()
        };
        let twists = self.part(|point| {
            let piece = piece(point);
            let period = period(&piece);
            period * piece.len() + (nth_of_piece(point) + piece.len() - twist(&piece)) % period
        })?;

        let kind = |point: usize| piece(point).into_iter().min().map_or(0, usize::from);
        let places = |kinds: &[usize]| {
            self.part(|point| Some(kind(point)).filter(|kind| kinds.contains(kind)).unwrap_or(usize::MAX))
        };
        let mut kinds: Vec<usize> = self.points.iter().map(|&point| kind(point)).collect();
        kinds.sort_unstable();
        kinds.dedup();
        // The last kind lies wherever the others do not.
        let mut left = &kinds[..kinds.len() - 1];
        let mut parts = vec![twists];
        while !left.is_empty() {
            let fitting = (1..=left.len()).map_while(|count| places(&left[..count]).filter(Part::fits));
            let (last, part) = fitting.enumerate().last()?;
            parts.push(part);
            left = &left[last + 1..];
        }
        Some(parts)
    }

    /// The projection that tells colours apart by the `label` of their points in the goal.
    fn part(&self, label: impl Fn(usize) -> usize) -> Option<Part> {
        let goal = &self.board.goal;
        let keys = self.points.iter().copied().step_by(self.orbit.twists).collect();
        let projection = Projection::new(goal, self.points.clone(), keys, label)?;
        let colouring: Vec<u16> = self.points.iter().map(|&point| projection.class(goal[point])).collect();
        Some(Part {
            states: glance_at_states(&self.moves, &colouring, self.budget)?,
            projections: vec![projection],
        })
    }
}
