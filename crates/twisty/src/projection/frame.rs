//! Three coordinates that are moved together.

use super::coordinate::{Coordinate, Projection};
use super::symmetry::Symmetry;
use crate::perm::Perm;
use crate::tables::prefetch;

/// Three of 16 bits each are as much as a search with tables can cross. Unused ones have a single value.
pub(crate) const COORDINATES: usize = 3;
/// Points and colours are bytes.
pub(crate) const MAX_POINTS: usize = 256;
pub(crate) const MAX_MOVES: usize = MoveSet::BITS as usize;

/// A value of each coordinate.
pub(crate) type Values = [u16; COORDINATES];
pub(crate) const GOAL: Values = [0; COORDINATES];

/// A bit for each move.
pub(crate) type MoveSet = u64;

pub(crate) fn set_of(numbers: impl Iterator<Item = usize>) -> MoveSet {
    numbers.fold(0, |set, number| set | 1 << number)
}

/// The numbers of the moves in a set.
#[inline]
pub(crate) fn members(mut set: MoveSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}

pub(crate) struct Move {
    /// Point `i` takes the colour of point `perm[i]`.
    pub(crate) perm: Perm,
    /// At least 1.
    pub(crate) cost: u8,
}

/// Coordinates, with the moves, the goal and the symmetries that they share.
pub(crate) struct Frame {
    pub(super) coordinates: [Coordinate; COORDINATES],
    pub(super) moves: Vec<Move>,
    pub(super) costs: [u8; MAX_MOVES],
    pub(super) goal: Vec<u16>,
    /// The identity is first.
    pub(super) symmetries: Vec<Symmetry>,
}

/// The values after each move from one state.
#[derive(Clone, Copy)]
pub(crate) struct Children<'a> {
    values: [&'a [u16]; COORDINATES],
}

impl Children<'_> {
    #[inline]
    pub(crate) fn get(&self, number: usize) -> Values {
        let [first, second, third] = self.values;
        [first[number], second[number], third[number]]
    }
}

impl Frame {
    /// Each coordinate joins some projections. `None` if one has too many states, or the puzzle is too large.
    pub(crate) fn new(
        projections: [Vec<Projection>; COORDINATES],
        moves: Vec<Move>,
        goal: &[u16],
        symmetries: impl IntoIterator<Item = Symmetry>,
    ) -> Option<Self> {
        if moves.len() > MAX_MOVES || goal.len() > MAX_POINTS {
            return None;
        }
        let coordinates = projections.into_iter().map(|joined| Coordinate::new(joined, &moves, goal));
        let coordinates = coordinates.collect::<Option<Vec<_>>>()?.try_into().ok()?;
        let costs = std::array::from_fn(|number| moves.get(number).map_or(0, |known| known.cost));
        let mut all = vec![Symmetry::identity(goal.len(), moves.len())];
        for symmetry in symmetries {
            if all.iter().all(|known| known.moves != symmetry.moves) {
                all.push(symmetry);
            }
        }
        Some(Self { coordinates, moves, costs, goal: goal.to_vec(), symmetries: all })
    }

    /// How many values each coordinate has.
    pub(crate) fn sizes(&self) -> [usize; COORDINATES] {
        self.coordinates.each_ref().map(Coordinate::len)
    }

    /// `None` if some coordinate shows that no moves bring `colouring` to the goal.
    #[inline]
    pub(crate) fn values(&self, colouring: &[u8]) -> Option<Values> {
        let [first, second, third] = &self.coordinates;
        Some([first.value(colouring)?, second.value(colouring)?, third.value(colouring)?])
    }

    #[inline]
    pub(crate) fn children(&self, values: Values) -> Children<'_> {
        let [first, second, third] = &self.coordinates;
        let values = [first.after(values[0]), second.after(values[1]), third.after(values[2])];
        Children { values }
    }

    /// Starts loading what [`Frame::children`] will read.
    #[inline]
    pub(crate) fn prefetch(&self, values: Values) {
        for (coordinate, value) in self.coordinates.iter().zip(values) {
            prefetch(&coordinate.successors, usize::from(value) * self.moves.len());
        }
    }

    #[inline]
    pub(crate) fn cost(&self, number: usize) -> u8 {
        self.costs[number]
    }

    /// Whether `symmetry` carries the states of these coordinates, taken together, onto each other.
    pub(super) fn is_kept(&self, coordinates: &[usize], symmetry: &Symmetry) -> bool {
        let mut labels = vec![Vec::new(); self.goal.len()];
        let projections = coordinates.iter().flat_map(|&at| &self.coordinates[at].projections);
        for (number, projection) in projections.enumerate() {
            for &point in &projection.points {
                labels[point].push((number, projection.class(self.goal[point])));
            }
        }
        symmetry.keeps(&labels)
    }
}
