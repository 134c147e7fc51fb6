//! One shuffle at a time, for permutations of up to 256 points.

use fearless_simd::Level;

use super::{VECTOR_WIDTHS, vector};

#[derive(Clone, Copy)]
pub(crate) struct Picker {
    level: Level,
    points: usize,
    width: usize,
}

impl Picker {
    pub(crate) fn new(points: usize) -> Option<Self> {
        let width = VECTOR_WIDTHS.into_iter().find(|&width| points <= width)?;
        Some(Self { level: Level::new(), points, width })
    }

    pub(crate) fn width(self) -> usize {
        self.width
    }

    /// The bytes that hold the points, in whole words.
    pub(crate) fn used(self) -> usize {
        self.points.next_multiple_of(8)
    }

    /// The padding stays where it is.
    pub(crate) fn perm(self, perm: &[u16]) -> Vec<u8> {
        (0..self.width).map(|at| perm.get(at).map_or(at as u8, |&source| source as u8)).collect()
    }

    /// The padding repeats the first colour of the goal, which is 0.
    pub(crate) fn colouring(self, colours: &[u16]) -> Vec<u8> {
        (0..self.width).map(|at| colours.get(at).map_or(0, |&colour| colour as u8)).collect()
    }

    /// `picked[i] = from[indices[i]]`.
    #[inline]
    pub(crate) fn pick(self, from: &[u8], indices: &[u8], picked: &mut [u8]) {
        vector::pick(self.level, from, indices, picked);
    }

    /// As [`Picker::pick`] for each pair of `from` and `indices`, with the results end to end.
    #[inline]
    pub(crate) fn pick_each<'a>(self, pairs: impl Iterator<Item = (&'a [u8], &'a [u8])>, picked: &mut [u8]) {
        vector::pick_each(self.level, self.width, pairs, picked);
    }
}
