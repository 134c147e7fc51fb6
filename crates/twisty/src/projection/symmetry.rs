//! Symmetries, as far as tables need them: what the moves become, and a renaming of the points that proves it.

use super::frame::Move;
use crate::perm::{Perm, identity, orbits};

const UNMAPPED: u16 = u16::MAX;

pub(crate) struct Symmetry {
    /// What each move becomes.
    pub(super) moves: Perm,
    pub(crate) points: Perm,
}

impl Symmetry {
    pub(super) fn identity(points: usize, moves: usize) -> Self {
        Self { moves: identity(moves), points: identity(points) }
    }

    /// Finds a renaming of the points that turns each of `moves` into its one of `images`, if there is one.
    pub(crate) fn realising(moves: &[Move], images: Perm) -> Option<Self> {
        let mut sorted = images.clone();
        sorted.sort_unstable();
        let keeps_cost = |(own, &image): (&Move, &u16)| own.cost == moves[usize::from(image)].cost;
        if sorted != identity(moves.len()) || !moves.iter().zip(&images).all(keeps_cost) {
            return None;
        }
        let perms: Vec<Perm> = moves.iter().map(|own| own.perm.clone()).collect();
        let count = perms.first()?.len();
        let mut points = vec![UNMAPPED; count];
        for orbit in orbits(&perms, count) {
            points = (0..count).find_map(|image| extended(&points, orbit[0], image, &perms, &images))?;
        }
        Some(Self { moves: images, points })
    }

    /// The same symmetry for a subgroup, if it keeps that. `images` are what each of the subgroup's moves becomes.
    pub(crate) fn for_moves(&self, images: Perm) -> Self {
        Self { moves: images, points: self.points.clone() }
    }

    /// Whether points with equal `labels` become points with equal labels. The moves that keep the labels in place
    /// then become such moves too, which is all that a table relies on.
    pub(crate) fn keeps<Label: Eq>(&self, labels: &[Label]) -> bool {
        let image = |point: usize| &labels[usize::from(self.points[point])];
        (0..labels.len()).all(|point| {
            let first_alike = labels.iter().position(|label| *label == labels[point]).unwrap_or(point);
            image(first_alike) == image(point)
        })
    }
}

/// `points` with `first` mapped to `image`, which forces the rest of its orbit. `None` if that leads to a clash.
fn extended(points: &[u16], first: usize, image: usize, perms: &[Perm], images: &[u16]) -> Option<Perm> {
    let mut points = points.to_vec();
    let mut waiting = vec![(first, image as u16)];
    while let Some((point, image)) = waiting.pop() {
        if points[point] == image {
            continue;
        }
        if points[point] != UNMAPPED || points.contains(&image) {
            return None;
        }
        points[point] = image;
        for (perm, &other) in perms.iter().zip(images) {
            waiting.push((perm[point].into(), perms[usize::from(other)][usize::from(image)]));
        }
    }
    Some(points)
}
