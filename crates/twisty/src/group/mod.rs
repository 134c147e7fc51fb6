//! The group that the moves generate: its order, what it can reach, and random elements.

mod backtrack;
mod chain;
mod components;
mod effort;
mod giants;
mod laws;
mod obstacle;
mod repair;

use deosil_base::{Budget, Stop};
use fastrand::Rng;
use num_bigint::BigUint;

pub(crate) use chain::Chain;
pub(crate) use components::{Component, components};
pub(crate) use effort::Effort;
pub(crate) use laws::{Law, Laws};
pub(crate) use obstacle::Obstacles;

use backtrack::Stabiliser;
use giants::Giants;

use crate::perm::{Perm, compose, identity};

/// A permutation group on stickers, with one colouring of them in mind.
pub(crate) struct Group {
    giants: Giants,
    /// The group with each giant orbit shrunk to its parity.
    chain: Chain,
    colouring: Vec<u16>,
    /// The elements of `chain` that leave the colouring as it is.
    stabiliser: Stabiliser,
}

impl Group {
    pub(crate) fn new(generators: &[Perm], colouring: &[u16], effort: &mut Effort<'_>) -> Result<Self, Stop> {
        let giants = Giants::find(generators, colouring.len(), effort)?;
        let shrunk = giants.shrink_colouring(colouring);
        let generators: Vec<Perm> = generators.iter().map(|generator| giants.shrink(generator)).collect();
        let chain = Chain::new(&generators, &backtrack::base_order(&shrunk), effort)?;
        let stabiliser = Stabiliser::new(&chain, &shrunk, effort)?;
        Ok(Self { giants, chain, colouring: colouring.to_vec(), stabiliser })
    }

    pub(crate) fn order(&self) -> BigUint {
        self.chain.order() * self.giants.even_arrangements(&identity(self.colouring.len()))
    }

    /// How many colourings the group can make of its own.
    pub(crate) fn states(&self) -> BigUint {
        self.chain.order() / self.stabiliser.order() * self.giants.even_arrangements(&self.colouring)
    }

    /// Whether the group connects its colouring with `other`, which has the same colours in each orbit.
    pub(crate) fn reaches(&self, other: &[u16], effort: &mut Effort<'_>) -> Result<bool, Stop> {
        Ok(self.stabiliser.way_from(&self.chain, &self.giants.shrink_colouring(other), effort)?.is_some())
    }

    /// An element that turns `other` into the group's colouring, if there is one.
    pub(crate) fn element(&self, other: &[u16], effort: &mut Effort<'_>) -> Result<Option<Perm>, Stop> {
        let shrunk = self.stabiliser.way_from(&self.chain, &self.giants.shrink_colouring(other), effort)?;
        Ok(shrunk.map(|shrunk| self.giants.expand_between(&shrunk, other, &self.colouring)))
    }

    /// One of those colourings, each as likely as any other.
    pub(crate) fn random_state(&self, rng: &mut Rng) -> Vec<u16> {
        compose(&self.colouring, &self.giants.expand_at_random(&self.chain.random(rng), rng))
    }
}

/// The number of ways to arrange items of which `counts[i]` are alike.
pub(crate) fn arrangements(counts: impl IntoIterator<Item = usize>) -> BigUint {
    let mut ways = BigUint::from(1u8);
    let mut placed = 0usize;
    for nth_alike in counts.into_iter().flat_map(|count| 1..=count) {
        placed += 1;
        ways = ways * placed / nth_alike;
    }
    ways
}

/// A large number, roughly. It may be infinite.
pub(crate) fn approximately(number: &BigUint) -> f64 {
    number.iter_u64_digits().rev().fold(0.0, |high, digit| high * 2f64.powi(64) + digit as f64)
}

#[cfg(test)]
mod tests;

/// How many colourings `moves` make of one, unless that takes more than a glance.
pub(crate) fn glance_at_states(moves: &[Perm], colouring: &[u16], budget: &Budget) -> Option<f64> {
    let group = Group::new(moves, colouring, &mut Effort::glance(budget)).ok()?;
    Some(approximately(&group.states()))
}
