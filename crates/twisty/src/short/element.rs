//! A word together with its permutation, so that a product of long words is not replayed turn by turn.

use fastrand::Rng;

use super::words::{Algebra, Word, product};
use crate::perm::{Perm, compose, inverse};

#[derive(Clone)]
pub(super) struct Element {
    pub(super) word: Word,
    pub(super) perm: Perm,
}

impl Element {
    /// From 1 to `longest` random turns, which may then cancel. `turns` are what each turn does.
    pub(super) fn random(algebra: &Algebra, turns: &[Perm], longest: usize, rng: &mut Rng) -> Self {
        let length = rng.usize(1..=longest);
        let word = algebra.tidy((0..length).map(|_| algebra.random_turn(rng)));
        Self { perm: product(turns, &word), word }
    }

    /// `self other`.
    pub(super) fn then(&self, other: &Self, algebra: &Algebra) -> Self {
        Self {
            word: algebra.tidy(self.word.iter().chain(&other.word).copied()),
            perm: compose(&self.perm, &other.perm),
        }
    }

    /// `self inner self'`.
    pub(super) fn conjugate(&self, inner: &Self, algebra: &Algebra) -> Self {
        Self { word: algebra.conjugate(&self.word, &inner.word), perm: self.conjugate_perm(&inner.perm) }
    }

    /// `self other self' other'`.
    pub(super) fn commutator(&self, other: &Self, algebra: &Algebra) -> Self {
        Self {
            word: algebra.commutator(&self.word, &other.word),
            perm: compose(&self.conjugate_perm(&other.perm), &inverse(&other.perm)),
        }
    }

    fn conjugate_perm(&self, inner: &[u16]) -> Perm {
        compose(&compose(&self.perm, inner), &inverse(&self.perm))
    }
}
