//! Other states that are exactly as hard as a given one: its symmetric images, and its inverse.

use super::sifter::{bytes, inverse};
use super::subgroup::Move;
use crate::board::Board;
use crate::perm::Perm;
use crate::projection::{self, MoveSet, Symmetry, members, set_of};

#[derive(Clone)]
pub(super) struct Image {
    /// What each point becomes.
    points: Vec<u8>,
    /// For each of all the moves, the one that becomes it.
    pub(super) origins: Vec<u8>,
    pub(super) is_inverse: bool,
}

impl Image {
    /// The identity, and then the symmetries that keep the goal. `turn_images` say what each makes of the turns.
    pub(super) fn symmetries(board: &Board, all: &[Move], turn_images: Vec<Perm>) -> Vec<Self> {
        let turns: Vec<_> =
            board.turns.iter().map(|turn| projection::Move { perm: turn.clone(), cost: 1 }).collect();
        let realise = |images: Perm| {
            let symmetry = Symmetry::realising(&turns, images).filter(|own| own.keeps(&board.goal))?;
            let points: Vec<u8> = symmetry.points.iter().map(|&point| point as u8).collect();
            let back = inverse(&points);
            let origin = |own: &Move| {
                let carry = points.iter().map(|&point| back[usize::from(own.carry[usize::from(point)])]);
                let origin = all.iter().position(|other| carry.clone().eq(other.carry.iter().copied()))?;
                Some(origin as u8)
            };
            Some(Self { origins: all.iter().map(origin).collect::<Option<_>>()?, points, is_inverse: false })
        };
        let identity =
            Self { points: bytes(0..board.points()), origins: bytes(0..all.len()), is_inverse: false };
        // If two moves do the same, the powers of an axis may not become those of one other.
        let do_moves_differ =
            (0..all.len()).all(|at| all[..at].iter().all(|other| other.carry != all[at].carry));
        let others = turn_images.into_iter().filter(|_| do_moves_differ).filter_map(realise);
        std::iter::once(identity).chain(others).collect()
    }

    /// Those of `symmetries` that keep the `upper` subgroup, one for each that they can put in the place of the
    /// `lower`. The identity stays first.
    pub(super) fn distinct(
        symmetries: &[Self],
        upper: MoveSet,
        lower: MoveSet,
        has_inverses: bool,
    ) -> Vec<Self> {
        let mut images: Vec<Self> = Vec::new();
        for symmetry in symmetries.iter().filter(|symmetry| symmetry.origins_of(upper) == upper) {
            if images.iter().all(|image| image.origins_of(lower) != symmetry.origins_of(lower)) {
                images.push(symmetry.clone());
            }
        }
        // The inverse of a state is exactly as far from the goal, so the last phase gains nothing by it.
        if has_inverses && lower != 0 {
            images.extend(images.clone().into_iter().map(|image| Self { is_inverse: true, ..image }));
        }
        images
    }

    pub(super) fn apply(&self, places: &[u8], image: &mut [u8]) {
        for (&point, &place) in self.points.iter().zip(places) {
            let place = self.points[usize::from(place)];
            let (point, place) = if self.is_inverse { (place, point) } else { (point, place) };
            image[usize::from(point)] = place;
        }
    }

    /// The moves that become those of `set`.
    pub(super) fn origins_of(&self, set: MoveSet) -> MoveSet {
        set_of(members(set).map(|at| self.origins[at].into()))
    }
}
