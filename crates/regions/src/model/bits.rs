//! A set of cells of a small map.

use std::ops::{BitAnd, BitOr, Sub};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Bits<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Bits<WORDS> {
    pub(crate) const EMPTY: Self = Self([0; WORDS]);
    pub(crate) const CAPACITY: usize = 64 * WORDS;

    pub(crate) fn of(cells: impl IntoIterator<Item = usize>) -> Self {
        cells.into_iter().fold(Self::EMPTY, Self::toggled)
    }

    pub(crate) fn toggled(mut self, cell: usize) -> Self {
        self.0[cell / 64] ^= 1 << (cell % 64);
        self
    }

    pub(crate) fn has(self, cell: usize) -> bool {
        self.0[cell / 64] >> (cell % 64) & 1 != 0
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        self & other != Self::EMPTY
    }

    pub(crate) fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub(crate) fn first(self) -> Option<usize> {
        (0..WORDS).find(|&at| self.0[at] != 0).map(|at| 64 * at + self.0[at].trailing_zeros() as usize)
    }

    pub(crate) fn cells(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let cell = self.first()?;
            self = self.toggled(cell);
            Some(cell)
        })
    }

    fn combined(self, other: Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|at| operation(self.0[at], other.0[at])))
    }
}

impl<const WORDS: usize> BitAnd for Bits<WORDS> {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        self.combined(other, |a, b| a & b)
    }
}

impl<const WORDS: usize> BitOr for Bits<WORDS> {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        self.combined(other, |a, b| a | b)
    }
}

impl<const WORDS: usize> Sub for Bits<WORDS> {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self.combined(other, |a, b| a & !b)
    }
}
