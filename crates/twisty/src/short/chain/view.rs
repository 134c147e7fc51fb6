//! What a listed coordinate looks at in a state.

use super::keys::{NOISE, scatter};
use super::sifter::Sifter;

pub(super) enum View {
    /// Where each of these sets of points lies, in any order.
    Sets(Vec<Vec<u8>>),
    /// Where these points lie, but for what a subgroup can do to them. It numbers them from 0.
    Coset(Vec<u8>, Sifter),
    /// Whether each of some sets of pieces is in an odd order, but for what some `flips` of those bits can do. A
    /// set has one point of each piece.
    Parities { sets: Vec<Vec<u8>>, flips: Vec<u64> },
}

impl View {
    /// The parities of at most 64 `sets`, which every move keeps, but for what the `kept` moves can do to them.
    pub(super) fn parities<'a>(sets: Vec<Vec<u8>>, kept: impl Iterator<Item = &'a [u8]>) -> Self {
        let mut flips = Vec::new();
        for carry in kept {
            let places: Vec<u8> = sets.iter().flatten().map(|&point| carry[usize::from(point)]).collect();
            flips.push(parities(&sets, &flips, &places));
        }
        Self::Parities { sets, flips }
    }

    pub(super) fn points(&self) -> Vec<u8> {
        match self {
            Self::Sets(sets) | Self::Parities { sets, .. } => sets.concat(),
            Self::Coset(points, _) => points.clone(),
        }
    }

    /// A hash that is the same for states that look alike, from the places of its points. It spoils those.
    pub(super) fn key(&self, places: &mut [u8]) -> u64 {
        let noise = |place: &u8| NOISE[usize::from(*place)];
        match self {
            Self::Sets(sets) => {
                let mut noises = places.iter().map(noise);
                let add_set = |key, set: &Vec<u8>| {
                    noises.by_ref().take(set.len()).fold(scatter(key), u64::wrapping_add)
                };
                sets.iter().fold(0, add_set)
            }
            Self::Coset(_, sifter) => {
                sifter.reduce(places);
                places.iter().fold(0, |key, place| key.rotate_left(5).wrapping_add(noise(place)))
            }
            Self::Parities { sets, flips } => scatter(parities(sets, flips, places)),
        }
    }
}

/// A bit for each set, made as small as it can be by the `flips`, each of which is so for those before it.
fn parities(sets: &[Vec<u8>], flips: &[u64], mut places: &[u8]) -> u64 {
    let mut bits = 0;
    for set in sets {
        let own;
        (own, places) = places.split_at(set.len());
        let inversions = |at: usize| own[..at].iter().filter(|&&earlier| earlier > own[at]).count();
        bits = (bits << 1) | ((0..own.len()).map(inversions).sum::<usize>() % 2) as u64;
    }
    flips.iter().fold(bits, |bits, flip| bits.min(bits ^ flip))
}
