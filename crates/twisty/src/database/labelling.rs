//! One orbit of pieces, with only some classes of colours told apart.

use deosil_base::Budget;

use super::pieces::Pieces;
use crate::board::Orbit;
use crate::group::glance_at_states;
use crate::perm::{Perm, joined};
use crate::projection::Symmetry;

/// The labels at the first points of the pieces, as the digits of two numbers: one for each half of the pieces.
pub(super) type Key = [u16; 2];

/// A *pattern* is one of its states: a label for each point of the orbit, counted from the orbit's first.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Labelling {
    pub(super) orbit: Orbit,
    /// The pattern of the goal. Labels are numbered in the order in which they first occur.
    pub(super) goal: Vec<u16>,
}

/// What a symmetry does to the patterns of a labelling that it keeps.
pub(super) struct Mirror {
    points: Perm,
    labels: Perm,
}

impl Mirror {
    pub(super) fn image(&self, pattern: &[u16], image: &mut Vec<u16>) {
        image.resize(pattern.len(), 0);
        for (&point, &label) in self.points.iter().zip(pattern) {
            image[usize::from(point)] = self.labels[usize::from(label)];
        }
    }
}

impl Labelling {
    fn new(orbit: &Orbit, classes: &[u16]) -> Self {
        let mut seen = Vec::new();
        let mut number = |class: &u16| {
            seen.iter().position(|other| other == class).unwrap_or_else(|| {
                seen.push(*class);
                seen.len() - 1
            })
        };
        Self { orbit: orbit.clone(), goal: classes.iter().map(|class| number(class) as u16).collect() }
    }

    /// All that the goals tell apart in an orbit.
    pub(super) fn finest(pieces: &Pieces, orbit: &Orbit) -> Self {
        Self::new(orbit, &pieces.classes[orbit.points.clone()])
    }

    /// It looks at nothing, and has one pattern.
    pub(super) fn empty() -> Self {
        Self { orbit: Orbit { points: 0..0, twists: 1 }, goal: Vec::new() }
    }

    pub(super) fn labels(&self) -> usize {
        self.goal.iter().max().map_or(1, |&last| usize::from(last) + 1)
    }

    /// The finest labelling within this one in which each of these pairs of points has one label.
    pub(super) fn joining(&self, pairs: &[(usize, u16)]) -> Self {
        Self::new(&self.orbit, &joined(&self.goal, pairs.iter().copied()))
    }

    /// Whether the patterns of `other` can be combined with its own in every way, if no law binds them.
    pub(super) fn is_independent_of(&self, other: &Self) -> bool {
        if self.orbit != other.orbit {
            return true;
        }
        let pairs: Vec<u16> =
            self.goal.iter().zip(&other.goal).map(|(own, theirs)| own << 8 | theirs).collect();
        Self::new(&self.orbit, &pairs).bits() > self.bits() + other.bits() - 1e-6
    }

    /// The logarithm of the number of its patterns, if no law binds them.
    pub(super) fn bits(&self) -> f64 {
        Orbit { points: 0..self.goal.len(), twists: self.orbit.twists }.bits(&self.goal)
    }

    /// How many patterns the turns make, unless that is hard to tell.
    pub(super) fn patterns(&self, pieces: &Pieces, budget: &Budget) -> Option<f64> {
        let generators: Vec<Perm> =
            pieces.generators.iter().map(|&turn| self.orbit.local(&pieces.turns()[turn])).collect();
        glance_at_states(&generators, &self.goal, budget)
    }

    /// Whether the label at one point of a piece tells those at its others, as a key needs. A symmetry that does not
    /// carry pieces onto pieces can join labels so that it does not.
    pub(super) fn follows_pieces(&self, pieces: &Pieces) -> bool {
        let twisted = self.orbit.local(&pieces.twisted);
        let mut next_labels = vec![None; self.labels()];
        self.goal.iter().zip(twisted).all(|(&label, next)| {
            let next = self.goal[usize::from(next)];
            *next_labels[usize::from(label)].get_or_insert(next) == next
        })
    }

    /// For each point, the half of the key that its label counts in, and by how much. `None` if the keys are too long.
    pub(super) fn place_values(&self) -> Option<Vec<(usize, u16)>> {
        let mut values = vec![(0, 0); self.goal.len()];
        let mut next = [1usize; 2];
        for piece in 0..self.orbit.pieces() {
            let half = 2 * piece / self.orbit.pieces();
            values[piece * self.orbit.twists] = (half, next[half].try_into().ok()?);
            next[half] *= self.labels();
        }
        next.iter().all(|&keys| keys <= 1 << u16::BITS).then_some(values)
    }

    /// The label that the goal has at a point of the board, if that is in the orbit.
    pub(super) fn label_at(&self, point: usize) -> Option<u16> {
        self.goal.get(point.checked_sub(self.orbit.points.start)?).copied()
    }

    /// Whether a turn leaves the goal's pattern as it is.
    pub(super) fn is_kept_by_turn(&self, turn: &[u16]) -> bool {
        self.orbit.points.clone().all(|point| self.label_at(turn[point].into()) == self.label_at(point))
    }

    /// `None` unless the symmetry carries its patterns onto each other.
    pub(super) fn mirror(&self, symmetry: &Symmetry) -> Option<Mirror> {
        let mut labels = vec![None; self.labels()];
        for (point, &label) in self.orbit.points.clone().zip(&self.goal) {
            let image = self.label_at(symmetry.points[point].into())?;
            if *labels[usize::from(label)].get_or_insert(image) != image {
                return None;
            }
        }
        Some(Mirror {
            points: self.orbit.local(&symmetry.points),
            labels: labels.into_iter().flatten().collect(),
        })
    }
}
