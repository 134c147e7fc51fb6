//! What a move or a sequence does to the slots.

use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;

use super::{Set, State};

/// How one slot is refilled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Arrival {
    source: u16,
    twist: u8,
    /// The twists of the slot's set.
    twists: u8,
}

/// Slot `i` receives the piece of slot `source(i)`, and twists it by `twist(i)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Transform(Vec<Arrival>);

impl Transform {
    pub(crate) fn identity(sets: &[Set]) -> Self {
        let still = |set: &Set| {
            let twists = set.twists as u8;
            set.slots.clone().map(move |slot| Arrival { source: slot as u16, twist: 0, twists })
        };
        Self(sets.iter().flat_map(still).collect())
    }

    /// For a puzzle of one set without twists. `sources` is a permutation of its slots.
    pub(crate) fn untwisted(sources: &[usize]) -> Self {
        Self(sources.iter().map(|&source| Arrival { source: source as u16, twist: 0, twists: 1 }).collect())
    }

    /// Refills one slot. The caller sees to it that the whole stays a permutation within each set.
    pub(crate) fn set(&mut self, slot: usize, source: usize, twist: usize) {
        let twists = self.0[slot].twists;
        self.0[slot] = Arrival { source: source as u16, twist: (twist % usize::from(twists)) as u8, twists };
    }

    pub(crate) fn source(&self, slot: usize) -> usize {
        self.0[slot].source.into()
    }

    pub(crate) fn twist(&self, slot: usize) -> usize {
        self.0[slot].twist.into()
    }

    pub(crate) fn changes(&self, slot: usize) -> bool {
        self.source(slot) != slot || self.twist(slot) != 0
    }

    pub(crate) fn apply(&self, state: &State) -> State {
        State((0..self.0.len()).map(|slot| state.0[self.source(slot)].twisted(self.twist(slot))).collect())
    }

    /// This, and after it `next`.
    pub(crate) fn then(&self, next: &Self) -> Self {
        let both = |second: &Arrival| {
            let first = self.0[usize::from(second.source)];
            let twist = (u16::from(first.twist) + u16::from(second.twist)) % u16::from(first.twists);
            Arrival { twist: twist as u8, ..first }
        };
        Self(next.0.iter().map(both).collect())
    }

    pub(crate) fn inverse(&self) -> Self {
        let mut inverse = self.clone();
        for (slot, arrival) in self.0.iter().enumerate() {
            inverse.set(arrival.source.into(), slot, usize::from(arrival.twists - arrival.twist));
        }
        inverse
    }

    pub(crate) fn power(&self, exponent: &BigInt) -> Self {
        let base = if exponent.sign() == Sign::Minus { self.inverse() } else { self.clone() };
        let times = exponent.magnitude();
        let Some(top_bit) = times.bits().checked_sub(1) else { return base.then(&base.inverse()) };
        (0..top_bit).rev().fold(base.clone(), |power, bit| {
            let square = power.then(&power);
            if times.bit(bit) { square.then(&base) } else { square }
        })
    }

    /// The cycles of the slots that it changes. Each lists the slots in the order that a piece visits them.
    pub(crate) fn cycles(&self) -> Vec<Vec<usize>> {
        let onward = self.inverse();
        let mut seen = vec![false; self.0.len()];
        let mut cycles = Vec::new();
        for first in (0..self.0.len()).filter(|&slot| self.changes(slot)) {
            let slots = std::iter::successors(Some(first), |&slot| Some(onward.source(slot)));
            let cycle: Vec<usize> =
                slots.take_while(|&slot| !std::mem::replace(&mut seen[slot], true)).collect();
            cycles.extend((!cycle.is_empty()).then_some(cycle));
        }
        cycles
    }

    /// The least positive power that changes nothing.
    pub(crate) fn order(&self) -> BigUint {
        self.cycles().iter().fold(BigUint::from(1u8), |order, cycle| {
            let twists = usize::from(self.0[cycle[0]].twists);
            let twist: usize = cycle.iter().map(|&slot| self.twist(slot)).sum();
            order.lcm(&(cycle.len() * twists / twists.gcd(&twist)).into())
        })
    }
}
